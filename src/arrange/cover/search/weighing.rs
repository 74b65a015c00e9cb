//! The bound of `relaxation`, fitted afresh at a node of the search.
//!
//! It takes the same primal-dual steps, from where the parent node left off, but in 16-bit lanes
//! on a dense matrix, so that a step is a few hundred vector instructions.

use crate::arrange::cover::set_cover::SetCover;
use crate::board::Bits;

/// A whole share of a site, and the cost of the dearest one.
const ONE: i16 = 1 << 12;
/// How many times faster shares move than weights. Much more, and the steps diverge.
const SHARE_PACE: i16 = 22;

/// Whether each of 64 sites or targets meets one of the other kind: all ones, or zero.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Incidence([i16; 64]);

/// A number for each site or target, in blocks of 64.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Amounts<const W: usize>([[i16; 64]; W]);

impl<const W: usize> Amounts<W> {
    pub(super) const ZERO: Self = Amounts([[0; 64]; W]);

    #[inline(always)]
    pub(super) fn get(&self, item: usize) -> i16 {
        self.0.as_flattened()[item]
    }

    #[inline(always)]
    fn set(&mut self, item: usize, value: i16) {
        self.0.as_flattened_mut()[item] = value;
    }
}

/// A point of the linear relaxation and one of its dual.
#[derive(Clone, Copy)]
pub(super) struct Balance<const W: usize> {
    pub shares: Amounts<W>,
    pub weights: Amounts<W>,
}

/// What does not change during a search.
pub(super) struct Scales<const W: usize> {
    /// The weight of one piece.
    pub piece: i64,
    /// For each block of targets, a row for each site.
    of_sites: [Vec<Incidence>; W],
    /// For each block of sites, a row for each target.
    of_targets: [Vec<Incidence>; W],
    /// A weight's step, for a row with so many entries, in 65536ths.
    strides: Vec<i16>,
}

impl<const W: usize> Scales<W> {
    pub(super) fn new(cover: &SetCover) -> Self {
        let matrix = |lists: &[Vec<u32>]| {
            let mut blocks = std::array::from_fn(|_| vec![Incidence([0; 64]); lists.len()]);
            for (row, items) in lists.iter().enumerate() {
                items
                    .iter()
                    .for_each(|&item| blocks[item as usize / 64][row].0[item as usize % 64] = -1);
            }
            blocks
        };
        let dearest = cover.costs.iter().copied().max().unwrap_or(1);
        Scales {
            piece: i64::from(ONE) / i64::from(dearest),
            of_sites: matrix(&cover.covers),
            of_targets: matrix(&cover.guardians),
            strides: (0..=64 * W)
                .map(|entries| ((1 << 14) / entries.max(1)).max(1) as i16)
                .collect(),
        }
    }
}

/// One side of the problem that remains at a node: its sites, or its targets.
struct Half<const W: usize> {
    /// For each block of the other side, the items that meet it.
    meeting: [Vec<u16>; W],
    /// How far each item's value moves in a step, which is 0 if the item is not in play.
    strides: Amounts<W>,
    /// The blocks with an item in play.
    blocks: Vec<usize>,
}

impl<const W: usize> Half<W> {
    fn new() -> Self {
        Half {
            meeting: std::array::from_fn(|_| Vec::new()),
            strides: Amounts::ZERO,
            blocks: Vec::new(),
        }
    }

    #[inline(always)]
    fn set(
        &mut self,
        items: &Bits<W>,
        rows: &[Bits<W>],
        others: &Bits<W>,
        strides: &[i16],
        values: &mut Amounts<W>,
    ) {
        self.blocks.clear();
        self.blocks.extend((0..W).filter(|&block| items.0[block] != 0));
        self.strides = Amounts::ZERO;
        let mut lengths = [0; W];
        self.meeting.iter_mut().for_each(|list| list.resize(rows.len() + 1, 0));
        for item in items.iter() {
            let row = rows[item] & *others;
            self.strides.set(item, strides[row.len()]);
            for ((list, length), word) in self.meeting.iter_mut().zip(&mut lengths).zip(row.0) {
                list[*length] = item as u16;
                *length += usize::from(word != 0);
            }
        }
        self.meeting.iter_mut().zip(lengths).for_each(|(list, length)| list.truncate(length));
        for (values, strides) in values.0.iter_mut().zip(&self.strides.0) {
            for lane in 0..64 {
                values[lane] = if strides[lane] == 0 { 0 } else { values[lane] };
            }
        }
    }

    /// For each item of a block of the other side, the sum of the values that meet it.
    #[inline(always)]
    fn sums(&self, block: usize, matrix: &[Vec<Incidence>; W], values: &Amounts<W>) -> [i16; 64] {
        let (mut sums, rows) = ([0i16; 64], &matrix[block][..]);
        for &item in &self.meeting[block] {
            let (value, row) = (values.get(item.into()), &rows[usize::from(item)].0);
            for lane in 0..64 {
                sums[lane] = sums[lane].saturating_add(value & row[lane]);
            }
        }
        sums
    }
}

/// Room to weigh nodes in, and the result of the last weighing.
pub(super) struct Weigher<const W: usize> {
    sites: Half<W>,
    targets: Half<W>,
    /// The most that a lane holds for a site that is not in play, so that it adds no excess.
    costs: Amounts<W>,
    leads: Amounts<W>,
    trial: Amounts<W>,
    /// Each site's cost less its load, under the weights that gave the best bound.
    pub reduced_costs: Amounts<W>,
    /// The work done, in about nanoseconds.
    pub work: u64,
}

/// The problem that remains at a node.
pub(super) struct Remainder<'a, const W: usize> {
    pub live: Bits<W>,
    pub needed: Bits<W>,
    pub costs: &'a [u32],
    pub covers: &'a [Bits<W>],
    pub guardians: &'a [Bits<W>],
}

impl<const W: usize> Weigher<W> {
    pub(super) fn new() -> Box<Self> {
        let (sites, targets, zero) = (Half::new(), Half::new(), Amounts::ZERO);
        Box::new(Weigher {
            sites,
            targets,
            costs: zero,
            leads: zero,
            trial: zero,
            reduced_costs: zero,
            work: 0,
        })
    }

    /// Takes up to so many steps, and returns by how much the best bound falls short of `budget`,
    /// in the scales' units. It stops as soon as that is negative.
    #[inline(always)]
    pub(super) fn slack(
        &mut self,
        scales: &Scales<W>,
        rest: &Remainder<W>,
        balance: &mut Balance<W>,
        budget: usize,
        steps: usize,
    ) -> i64 {
        self.sites.set(&rest.live, rest.covers, &rest.needed, &scales.strides, &mut balance.shares);
        self.targets.set(
            &rest.needed,
            rest.guardians,
            &rest.live,
            &scales.strides,
            &mut balance.weights,
        );
        self.costs = Amounts([[i16::MAX; 64]; W]);
        for site in rest.live.iter() {
            self.costs.set(site, (i64::from(rest.costs[site]) * scales.piece) as i16);
        }
        let rows: usize =
            self.sites.meeting.iter().chain(&self.targets.meeting).map(Vec::len).sum();
        let (budget, mut best) = (budget as i64 * scales.piece, -1);
        self.reduced_costs = self.costs;
        for step in 0..steps {
            self.work += rows as u64 + 50 * W as u64;
            let bound = self.step_shares(scales, balance);
            if bound > best {
                (best, self.reduced_costs) = (bound, self.trial);
            }
            if best > budget || step + 1 == steps {
                break;
            }
            self.step_weights(scales, balance);
        }
        budget - best.max(0)
    }

    /// For each target, roughly how much search it would take to try all its guardians. One is
    /// cheap if it uses up much of the slack.
    #[inline(always)]
    pub(super) fn burdens(&mut self, scales: &Scales<W>, slack: i64) -> &Amounts<W> {
        let slack = slack.min(i16::MAX.into()) as i16;
        let twelfths = ((12 << 16) / (i32::from(slack) + 25)) as i16;
        for &block in &self.sites.blocks {
            let (costs, burdens) = (&self.reduced_costs.0[block], &mut self.leads.0[block]);
            for lane in 0..64 {
                let left = slack - costs[lane].max(0);
                let part = scaled(left.max(0), twelfths);
                burdens[lane] = if left >= 0 { 50 + part * part } else { 0 };
            }
        }
        for &block in &self.targets.blocks {
            self.trial.0[block] = self.sites.sums(block, &scales.of_sites, &self.leads);
        }
        &self.trial
    }

    /// Returns the bound that the present weights give, or -1 if a load is too large to be exact.
    #[inline(always)]
    fn step_shares(&mut self, scales: &Scales<W>, balance: &mut Balance<W>) -> i64 {
        let (mut excess, mut is_saturated) = (0i32, false);
        for &block in &self.sites.blocks {
            let loads = self.targets.sums(block, &scales.of_targets, &balance.weights);
            let (costs, strides) = (&self.costs.0[block], &self.sites.strides.0[block]);
            let (shares, leads) = (&mut balance.shares.0[block], &mut self.leads.0[block]);
            let reduced = &mut self.trial.0[block];
            for lane in 0..64 {
                reduced[lane] = costs[lane] - loads[lane];
                let share = shares[lane]
                    .saturating_sub(scaled(reduced[lane], strides[lane]).wrapping_mul(SHARE_PACE))
                    .clamp(0, ONE);
                leads[lane] = 2 * share - shares[lane];
                shares[lane] = share;
            }
            let least = reduced.iter().fold(0, |least, &cost| cost.min(least));
            is_saturated |= least <= ONE - i16::MAX;
            excess += reduced.iter().map(|&cost| i32::from(cost.min(0))).sum::<i32>();
        }
        let mut total = 0i32;
        for &block in &self.targets.blocks {
            total += balance.weights.0[block].iter().map(|&weight| i32::from(weight)).sum::<i32>();
        }
        if is_saturated { -1 } else { i64::from(total + excess) }
    }

    #[inline(always)]
    fn step_weights(&mut self, scales: &Scales<W>, balance: &mut Balance<W>) {
        for &block in &self.targets.blocks {
            let coverage = self.sites.sums(block, &scales.of_sites, &self.leads);
            let (weights, strides) =
                (&mut balance.weights.0[block], &self.targets.strides.0[block]);
            for lane in 0..64 {
                let lack = ONE.saturating_sub(coverage[lane]);
                weights[lane] =
                    weights[lane].saturating_add(scaled(lack, strides[lane])).clamp(0, 2 * ONE);
            }
        }
    }
}

#[inline(always)]
fn scaled(value: i16, stride: i16) -> i16 {
    ((i32::from(value) * i32::from(stride)) >> 16) as i16
}
