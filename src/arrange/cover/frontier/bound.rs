//! A lower bound on the cost that is still to come, from several sets of weights at once.
//!
//! Each set of weights has a lane of a vector, and gives a bound that is linear in the bits of a
//! state. The bound is the best lane's. Now and then a lane is fitted again to the mean of the
//! states that it serves best, as in k-means clustering. The first lane keeps a greedy packing.

use super::layout::{BitMove, Step};
use crate::arrange::cover::bound::relaxation::{PIECE, Relaxation, packed_weights, reduced_costs};
use crate::arrange::cover::set_cover::SetCover;
use crate::board::Bits;
use crate::frontier::{Node, UNIT};

const LANES: usize = 16;
/// A lane counts in this many parts of a piece. It saturates, which only weakens the bound.
const LANE_PIECE: i64 = 512;
/// The states to which a lane is fitted.
const SAMPLE: usize = 256;
const FITTING_STEPS: usize = 45;
/// The nodes that pay for one fitting, for each pair of a site and a target.
const NODES_PER_FITTING: usize = 12;

type Sums = [u16; LANES];

/// Where a target or a site stands in the sweep.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// A target not yet met, or a site that nothing can have blocked.
    Ahead,
    Slot(u32),
    Behind,
}

struct Weighting {
    relaxation: Relaxation,
    weights: Vec<i64>,
    reduced_costs: Vec<i64>,
    /// The bound for a state with no bit set.
    base: i64,
    /// What each bit adds to it.
    slots: Vec<i64>,
}

pub(super) struct Bound<'a> {
    cover: &'a SetCover,
    size: usize,
    lanes: Vec<Weighting>,
    targets: Vec<Standing>,
    sites: Vec<Standing>,
    credit: usize,
    fittings: usize,
    /// The bound is `floor` plus the best lane of `bases` and the bits' `slots`.
    floor: i64,
    bases: Sums,
    slots: Vec<Sums>,
    /// The sum of `slots` for each value of each byte of a state, when the layer repays it.
    bytes: Vec<[Sums; 256]>,
}

impl<'a> Bound<'a> {
    pub(super) fn new(cover: &'a SetCover, width: usize) -> Bound<'a> {
        let mut outlook = Bound {
            cover,
            size: cover.size(),
            lanes: Vec::new(),
            targets: vec![Standing::Ahead; cover.targets()],
            sites: vec![Standing::Ahead; cover.sites()],
            credit: 0,
            fittings: 0,
            floor: 0,
            bases: [0; LANES],
            slots: vec![[0; LANES]; width.next_multiple_of(8)],
            bytes: Vec::new(),
        };
        outlook.lanes.push(outlook.lane(Relaxation::new(cover), packed_weights(cover)));
        outlook
    }

    #[inline(always)]
    pub(super) fn bound<const W: usize>(&self, state: &Bits<W>) -> i64 {
        let best = self.sums(state).into_iter().fold(0, u16::max);
        self.floor + i64::from(best) * (UNIT / LANE_PIECE)
    }

    #[inline(always)]
    fn sums<const W: usize>(&self, state: &Bits<W>) -> Sums {
        let mut sums = self.bases;
        if self.bytes.is_empty() {
            for slot in state.iter() {
                sums = add(sums, &self.slots[slot]);
            }
        }
        for (index, table) in self.bytes.iter().enumerate() {
            let byte = (state.0[index / 8 % W] >> (index % 8 * 8)) as u8;
            sums = add(sums, &table[usize::from(byte)]);
        }
        sums
    }

    /// Fits lanes to these nodes, as often as the work so far has paid for.
    pub(super) fn fit<const W: usize>(&mut self, nodes: &[Node<Bits<W>>]) {
        let price = self.size * NODES_PER_FITTING + 1;
        self.credit += nodes.len();
        let fittings = (self.credit / price).min(LANES - 1).max(usize::from(self.fittings == 0));
        if fittings == 0 || nodes.is_empty() {
            return;
        }
        self.credit %= price;
        let sample = nodes.iter().step_by(nodes.len().div_ceil(SAMPLE)).map(|node| node.state);
        let sample: Vec<(Bits<W>, Sums)> = sample.map(|state| (state, self.sums(&state))).collect();
        for _ in 0..fittings {
            let lane = 1 + self.fittings % (LANES - 1);
            let serves_best =
                |sums: &Sums| lane < self.lanes.len() && sums.iter().all(|&sum| sum <= sums[lane]);
            let mut served: Vec<Bits<W>> = sample
                .iter()
                .filter(|(_, sums)| serves_best(sums))
                .map(|(state, _)| *state)
                .collect();
            if served.len() < 3 {
                let seed = sample[self.fittings * 97 % sample.len()].0;
                served = sample.iter().map(|(state, _)| *state).collect();
                served.sort_by_cached_key(|&state| (state ^ seed).len());
                served.truncate(sample.len().div_ceil(self.lanes.len()));
            }
            let mut means = vec![0.0; self.slots.len()];
            served
                .iter()
                .flat_map(Bits::iter)
                .for_each(|slot| means[slot] += 1.0 / served.len() as f32);
            self.fit_lane(lane, &means);
            self.fittings += 1;
        }
    }

    fn fit_lane(&mut self, lane: usize, means: &[f32]) {
        let amounts = |places: &[Standing], in_slot: fn(f32) -> f32| -> Vec<f32> {
            let amount = |place: &Standing| match *place {
                Standing::Ahead => 1.0,
                Standing::Slot(slot) => in_slot(means[slot as usize]),
                Standing::Behind => 0.0,
            };
            places.iter().map(amount).collect()
        };
        let demands = amounts(&self.targets, |uncovered| uncovered);
        let supplies = amounts(&self.sites, |blocked| (1.0 - blocked).max(0.01));
        let mut relaxation = self.lanes[lane.min(self.lanes.len() - 1)].relaxation.clone();
        let steps = if self.fittings == 0 { 2 * FITTING_STEPS } else { FITTING_STEPS };
        let weights = relaxation.improve(self.cover, &demands, &supplies, steps);
        let fitted = self.lane(relaxation, weights);
        match self.lanes.get_mut(lane) {
            Some(lane) => *lane = fitted,
            None => self.lanes.push(fitted),
        }
    }

    /// The weights must be zero on the targets that are behind.
    fn lane(&self, relaxation: Relaxation, weights: Vec<i64>) -> Weighting {
        let reduced_costs = reduced_costs(self.cover, &weights);
        let (mut base, mut slots) = (0, vec![0; self.slots.len()]);
        for (place, &weight) in self.targets.iter().zip(&weights) {
            match *place {
                Standing::Ahead => base += weight,
                Standing::Slot(slot) => slots[slot as usize] += weight,
                Standing::Behind => {}
            }
        }
        for (&place, &cost) in self.sites.iter().zip(&reduced_costs) {
            base += if place == Standing::Behind { 0 } else { cost.min(0) };
            if let Standing::Slot(slot) = place {
                slots[slot as usize] = -cost.min(0);
            }
        }
        Weighting { relaxation, weights, reduced_costs, base, slots }
    }

    /// Moves on to the states that follow this step, of which there will be about `nodes`.
    pub(super) fn advance(&mut self, step: &Step, nodes: usize) {
        self.sites[step.site as usize] = Standing::Behind;
        step.blocked
            .iter()
            .for_each(|&(slot, site)| self.sites[site as usize] = Standing::Slot(slot));
        for &BitMove { target, to, is_absorbed, .. } in &step.moves {
            self.targets[target as usize] =
                to.filter(|_| !is_absorbed).map_or(Standing::Behind, Standing::Slot);
        }
        let mut carried = Vec::new();
        for Weighting { weights, reduced_costs, base, slots, .. } in &mut self.lanes {
            *base -= reduced_costs[step.site as usize].min(0);
            step.blocker.inspect(|&slot| slots[slot as usize] = 0);
            // The last target to leave a slot takes along the weight of those that it absorbed:
            // whatever covers it covers them.
            for &BitMove { target, from, to, frees, .. } in &step.moves {
                let source = from.map_or(&mut *base, |slot| &mut slots[slot as usize]);
                let weight = if frees { *source } else { weights[target as usize] };
                *source -= weight;
                carried.extend(to.map(|slot| (slot, weight)));
            }
            carried.drain(..).for_each(|(slot, weight)| slots[slot as usize] += weight);
            for &(slot, site) in &step.blocked {
                slots[slot as usize] = -reduced_costs[site as usize].min(0);
            }
        }
        self.tabulate(nodes);
    }

    fn tabulate(&mut self, nodes: usize) {
        let coarse = |weight: i64| weight.div_euclid(PIECE / LANE_PIECE);
        let floor = self.lanes.iter().map(|lane| coarse(lane.base)).max().unwrap_or(0) - (1 << 14);
        self.floor = floor * (UNIT / LANE_PIECE);
        for (index, lane) in self.lanes.iter().enumerate() {
            // A lane that lies below the floor cannot be shown, and is left at zero.
            let base = u16::try_from(coarse(lane.base) - floor).ok();
            self.bases[index] = base.unwrap_or(0);
            for (sums, &weight) in self.slots.iter_mut().zip(&lane.slots) {
                sums[index] = base.map_or(0, |_| u16::try_from(coarse(weight)).unwrap_or(u16::MAX));
            }
        }
        let tables = if nodes < 128 { 0 } else { self.slots.len() / 8 };
        self.bytes.resize(tables, [[0; LANES]; 256]);
        for (table, slots) in self.bytes.iter_mut().zip(self.slots.chunks(8)) {
            for byte in 1..256usize {
                table[byte] = add(table[byte & (byte - 1)], &slots[byte.trailing_zeros() as usize]);
            }
        }
    }
}

#[inline(always)]
fn add(mut sums: Sums, added: &Sums) -> Sums {
    for lane in 0..LANES {
        sums[lane] = sums[lane].saturating_add(added[lane]);
    }
    sums
}
