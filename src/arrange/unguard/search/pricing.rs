//! Fits the rows' prices to many branches at once, one in each lane of a vector.
//!
//! It is an augmented Lagrangian method: a pass moves each price by how overfull its row is,
//! then each vertex's share of a piece follows its profit. Floating point only proposes prices;
//! the bound is worked out from them in integers, and holds for any prices that are not negative.

use multiversion::multiversion;

pub(crate) const WIDTH: usize = 16;

/// The integer that stands for the weight of the heaviest vertex, at most.
pub(crate) const FULL: i32 = 1 << 20;

/// How far a share moves in one pass, for a profit of `FULL`.
const PACE: f32 = 3.0;

/// The share of a row's excess that one change of its price removes. Much above 1 it diverges.
const DAMPING: f32 = 0.9;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Each<T>(pub [T; WIDTH]);

impl<T: Copy> Each<T> {
    #[inline(always)]
    pub(crate) fn all(value: T) -> Each<T> {
        Each([value; WIDTH])
    }

    #[inline(always)]
    fn with<U: Copy>(mut self, other: &Each<U>, combine: impl Fn(T, U) -> T) -> Each<T> {
        for lane in 0..WIDTH {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// The vertices that are open in any of the branches, and the rows among them.
#[derive(Default)]
pub(crate) struct Market {
    /// For each vertex, its weight on the scale of `FULL`; 0 where it is closed.
    pub worths: Vec<Each<i32>>,
    pub shares: Vec<Each<f32>>,
    /// The members of all the rows, and where each ends.
    pub members: Vec<u32>,
    pub ends: Vec<usize>,
    pub capacities: Vec<u32>,
    /// The price of each row, on the scale where the heaviest vertex weighs 1.
    pub prices: Vec<Each<f32>>,
}

/// No independent set of open vertices is worth more than `bounds`. It falls short of that by the
/// price of each row that it misses, by the loss of each vertex that it has, and by the profit
/// of each open vertex that it lacks.
pub(crate) struct Accounts {
    pub bounds: Each<i64>,
    pub prices: Vec<Each<i32>>,
    pub profits: Vec<Each<i32>>,
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

impl Market {
    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&[u32], u32)> {
        let mut start = 0;
        let members = move |&end| &self.members[std::mem::replace(&mut start, end)..end];
        self.ends.iter().map(members).zip(self.capacities.iter().copied())
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn settle(market: &mut Market, passes: usize) -> Accounts {
    let (mut prices, mut shares) =
        (std::mem::take(&mut market.prices), std::mem::take(&mut market.shares));
    // A vertex's demand is the share that it would move to, were that allowed to be negative.
    let mut demands = shares.clone();
    for (demand, worth) in demands.iter_mut().zip(&market.worths) {
        *demand = demand.with(worth, |share, worth| {
            if worth > 0 { share + worth as f32 * (PACE / FULL as f32) } else { -1e9 }
        });
    }
    let mut steps = Vec::with_capacity(prices.len());
    for ((row, _), price) in market.rows().zip(&mut prices) {
        let mut open = Each::all(0.0f32);
        for &member in row {
            open = open.with(&market.worths[member as usize], |open, worth| {
                open + if worth > 0 { 1.0 } else { 0.0 }
            });
        }
        *price = price.with(&open, |price, open| if open > 0.0 { price * PACE } else { 0.0 });
        steps.push(
            Each::all(DAMPING).with(&open, |step, open| step / if open > 1.0 { open } else { 1.0 }),
        );
        for &member in row {
            demands[member as usize] =
                demands[member as usize].with(price, |demand, price| demand - price);
        }
    }
    for _ in 0..passes {
        for (((row, capacity), price), step) in market.rows().zip(&mut prices).zip(&steps) {
            let mut excess = Each::all(-(capacity as f32));
            for &member in row {
                excess =
                    excess.with(&demands[member as usize], |sum, demand| sum + positive(demand));
            }
            let rise = excess
                .with(step, |excess, step| excess * step)
                .with(price, |rise, price| if rise > -price { rise } else { -price });
            *price = price.with(&rise, |price, rise| price + rise);
            for &member in row {
                demands[member as usize] =
                    demands[member as usize].with(&rise, |demand, rise| demand - rise);
            }
        }
        for (demand, share) in demands.iter_mut().zip(&mut shares) {
            let moved =
                share.with(demand, |_, demand| if demand < 1.0 { positive(demand) } else { 1.0 });
            *demand = demand
                .with(&moved.with(share, |new, old| new - old), |demand, change| demand + change);
            *share = moved;
        }
    }

    let mut accounts = Accounts {
        bounds: Each::all(0),
        prices: Vec::with_capacity(prices.len()),
        profits: market.worths.clone(),
    };
    for ((row, capacity), price) in market.rows().zip(&mut prices) {
        *price =
            price.with(price, |price, _| if price < PACE { positive(price) / PACE } else { 1.0 });
        // Adding 8 leaves a number from 0 to 1 in the low bits, as a multiple of 1 / FULL.
        let exact =
            Each::all(0).with(price, |_, price| (price + 8.0).to_bits() as i32 & (2 * FULL - 1));
        accounts.bounds = accounts
            .bounds
            .with(&exact, |bound, price| bound + i64::from(price) * i64::from(capacity));
        for &member in row {
            // Flooring a loss only weakens what is drawn from it.
            let profit = &mut accounts.profits[member as usize];
            *profit = profit.with(&exact, |profit, price| (profit - price).max(i32::MIN / 2));
        }
        accounts.prices.push(exact);
    }
    for profit in &accounts.profits {
        accounts.bounds =
            accounts.bounds.with(profit, |bound, profit| bound + i64::from(profit.max(0)));
    }
    (market.prices, market.shares) = (prices, shares);
    accounts
}
