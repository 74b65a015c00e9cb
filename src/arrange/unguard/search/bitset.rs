//! Bit-set search over a partition into cliques, for dense graphs.
//!
//! Each clique is one lane of a vector, with a bit for each open vertex. Taking a vertex is one
//! `and`; the bound is the capacity of the lanes that are not empty; the search branches on the
//! lane with the fewest open vertices.

use std::hint::black_box;
use std::sync::Arc;

use multiversion::multiversion;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingSub};

use super::Search;
use super::branch::Branch;
use super::tree::{Searcher, Tree};
use super::worker::Worker;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::shared::counts::Window;
use crate::arrange::unguard::bound::cliques::{self, Clique};
use crate::arrange::unguard::bound::packing::PackingRow;
use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};
use crate::arrange::unguard::effort::Effort;
use crate::limits::Limited;

const NODES_PER_TICK: u64 = 1 << 14;
const BLOCK: usize = 64;

/// The search on the narrowest vectors that hold the partition, if any do.
pub(crate) fn search(
    graph: &Arc<Conflicts>,
    partition: &[Clique],
    symmetries: &[Permutation],
) -> Option<Arc<dyn Search>> {
    fn fitted<L: Lane, const N: usize>(
        graph: &Arc<Conflicts>,
        partition: &[Clique],
        symmetries: &[Permutation],
    ) -> Option<Arc<dyn Search>> {
        let tree = BitsetTree::<L, N>::new(graph, partition)?;
        Some(Arc::new(Searcher { tree, symmetries: symmetries.to_vec() }))
    }
    let widths = [fitted::<u16, 16>, fitted::<u32, 24>, fitted::<u32, 48>, fitted::<u64, 64>];
    widths.into_iter().find_map(|fitted| fitted(graph, partition, symmetries))
}

trait Lane: PrimInt + WrappingAdd + WrappingSub + AsPrimitive<usize> + Send + Sync + 'static {
    const BITS: usize = 8 * size_of::<Self>();

    fn of(value: u32) -> Self;
}

macro_rules! lane {
    ($($word:ty),+) => {$(
        impl Lane for $word {
            #[inline(always)]
            fn of(value: u32) -> Self {
                value as $word
            }
        }
    )+};
}
lane!(u16, u32, u64);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct LaneVector<L, const N: usize>([L; N]);

impl<L: Lane, const N: usize> LaneVector<L, N> {
    #[inline(always)]
    fn and(mut self, other: &Self) -> Self {
        for lane in 0..N {
            self.0[lane] = self.0[lane] & other.0[lane];
        }
        self
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.0.iter().fold(L::zero(), |sum, lane| sum.wrapping_add(&L::of(lane.count_ones()))).as_()
    }

    /// The sum of the capacities of the lanes that are not empty.
    #[inline(always)]
    fn reach(&self, capacities: &Self) -> usize {
        let mut sum = L::zero();
        for lane in 0..N {
            let mask = L::zero().wrapping_sub(&self.0[lane].min(L::one()));
            sum = sum.wrapping_add(&(mask & capacities.0[lane]));
        }
        sum.as_()
    }

    /// The lane with the fewest members, of those that have any.
    #[inline(always)]
    fn tightest(&self, numbers: &Self) -> usize {
        let mut least = L::max_value();
        for lane in 0..N {
            let others = L::of(self.0[lane].count_ones()).wrapping_sub(&L::one());
            least = least.min(others << 8 | numbers.0[lane]);
        }
        least.as_() & 0xff
    }
}

#[derive(Clone, Copy)]
struct VertexPlace<L, const N: usize> {
    /// The places that a piece here leaves open.
    spared: LaneVector<L, N>,
    weight: usize,
    vertex: Vertex,
}

struct BitsetTree<L, const N: usize> {
    graph: Arc<Conflicts>,
    /// For each vertex, its lane times the bits in a lane, plus its bit.
    places: Vec<usize>,
    by_place: Vec<VertexPlace<L, N>>,
    all: LaneVector<L, N>,
    capacities: LaneVector<L, N>,
    numbers: LaneVector<L, N>,
    /// 1 if that is every vertex's weight; else 0.
    even_weight: usize,
}

impl<L: Lane, const N: usize> BitsetTree<L, N> {
    const NODE_EFFORT: Effort = 10 + (N * L::BITS * L::BITS / 1536) as Effort;

    fn new(graph: &Arc<Conflicts>, partition: &[Clique]) -> Option<Self> {
        if partition.len() > N
            || partition.iter().any(|clique| clique.len() > L::BITS)
            || cliques::capacity(graph, partition) > u16::MAX.into()
        {
            return None;
        }
        let empty = LaneVector([L::zero(); N]);
        let (mut all, mut capacities) = (empty, empty);
        let mut places = vec![0; graph.len()];
        for (lane, clique) in partition.iter().enumerate() {
            capacities.0[lane] = L::of(cliques::heaviest(graph, clique) as u32);
            for (bit, &vertex) in clique.iter().enumerate() {
                all.0[lane] = all.0[lane] | L::one() << bit;
                places[vertex as usize] = lane * L::BITS + bit;
            }
        }
        let unused = VertexPlace { spared: all, weight: 0, vertex: NONE };
        let mut by_place = vec![unused; partition.len() * L::BITS];
        for (vertex, &place) in (0..).zip(&places) {
            let mut spared = all;
            graph.around(vertex).iter().for_each(|&v| clear(&mut spared, places[v as usize]));
            clear(&mut spared, place);
            by_place[place] = VertexPlace { spared, weight: graph.weight(vertex), vertex };
        }
        let even_weight = usize::from(graph.is_unweighted());
        let (graph, numbers) =
            (graph.clone(), LaneVector(std::array::from_fn(|lane| L::of(lane as u32))));
        Some(BitsetTree { graph, places, by_place, all, capacities, numbers, even_weight })
    }
}

fn clear<L: Lane, const N: usize>(open: &mut LaneVector<L, N>, place: usize) {
    open.0[place / L::BITS] = open.0[place / L::BITS] & !(L::one() << (place % L::BITS));
}

impl<L: Lane, const N: usize> Tree for BitsetTree<L, N> {
    type Open = LaneVector<L, N>;

    const BATCH: usize = 1;

    fn graph(&self) -> &Conflicts {
        &self.graph
    }

    fn name(&self) -> &[PackingRow] {
        &[]
    }

    fn all_open(&self) -> Self::Open {
        self.all
    }

    fn branch_bytes(&self) -> usize {
        size_of::<Branch<Self::Open>>() + 4 * N
    }

    fn is_open(&self, open: &Self::Open, vertex: Vertex) -> bool {
        let place = self.places[vertex as usize];
        !(open.0[place / L::BITS] >> (place % L::BITS) & L::one()).is_zero()
    }

    fn open_count(&self, open: &Self::Open) -> usize {
        open.len()
    }

    fn close(&self, open: &mut Self::Open, vertex: Vertex) {
        clear(open, self.places[vertex as usize]);
    }

    fn close_neighbours(&self, open: &mut Self::Open, vertex: Vertex) {
        *open = open.and(&self.by_place[self.places[vertex as usize]].spared);
    }

    fn assess(
        &self,
        batch: &mut [Branch<Self::Open>],
        least: usize,
    ) -> (Vec<Option<Clique>>, Effort) {
        let verdict = |Branch { open, weight, .. }: &Branch<Self::Open>| {
            (weight + open.reach(&self.capacities) >= least).then(|| {
                let lane = open.tightest(&self.numbers);
                let bits = (0..L::BITS).filter(|&bit| !(open.0[lane] >> bit & L::one()).is_zero());
                bits.map(|bit| self.by_place[lane * L::BITS + bit].vertex).collect()
            })
        };
        (batch.iter().map(verdict).collect(), batch.len() as Effort * Self::NODE_EFFORT)
    }

    fn last_effort(&self, branch: &Branch<Self::Open>, window: Window) -> Option<Effort> {
        (branch.weight + self.even_weight >= window.most).then_some(Self::NODE_EFFORT)
    }

    fn finish(&self, branch: &Branch<Self::Open>, worker: &mut Worker) -> Limited<bool> {
        descend(self, branch, worker)
    }
}

/// The sets that add open vertices to one that has been counted.
#[derive(Clone, Copy)]
struct Pending<L, const N: usize> {
    open: LaneVector<L, N>,
    weight: usize,
    /// The weight, and the capacity of the lanes that are not empty.
    bound: usize,
}

/// Tallies a branch. If one set is wanted, it stops and answers false on seeing that there is one.
///
/// A step takes or closes one vertex. Both results are always written to the stack, whose top then
/// passes over those worth keeping, and a block of steps is done at a time. So the processor has
/// few jumps to guess and always has independent work, which is faster than recursion.
/// `black_box` keeps the compiler from pulling the vectors apart.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn descend<L: Lane, const N: usize>(
    lanes: &BitsetTree<L, N>,
    branch: &Branch<LaneVector<L, N>>,
    worker: &mut Worker,
) -> Limited<bool> {
    let Some(Window { least, most }) = worker.window.less(branch.weight) else { return Ok(true) };
    let root =
        Pending { open: branch.open, weight: 0, bound: branch.open.reach(&lanes.capacities) };
    // With one piece to go, the open vertices are counted and not tried.
    let last = most.saturating_sub(lanes.even_weight);
    let notable = least.min(last);
    let mut counts = vec![0u128; root.bound + 2];
    counts[0] = 1;
    let (mut stack, mut top) = (vec![root], usize::from(root.bound >= least.max(1)));
    let (mut picks, mut results, mut nodes) = ([0u8; BLOCK], Vec::new(), 0);
    loop {
        if worker.wants_one() && counts.iter().take(most + 1).skip(least).any(|&count| count > 0) {
            return Ok(false);
        }
        if top == 0 || nodes >= NODES_PER_TICK {
            worker.meter.spend(nodes, nodes * BitsetTree::<L, N>::NODE_EFFORT)?;
            nodes = 0;
            if top == 0 || worker.is_over() {
                break;
            }
        }
        let size = top.min(BLOCK);
        stack.resize(stack.len().max(top + size), root);
        top -= size;
        nodes += size as u64;
        let block = &stack[top..top + size];
        for (pick, pending) in picks.iter_mut().zip(block) {
            *pick = black_box(pending).open.tightest(&lanes.numbers) as u8;
        }
        results.resize(results.len().max(size), [root; 2]);
        for ((pending, &lane), [closed, taken]) in block.iter().zip(&picks).zip(&mut results) {
            let lane = usize::from(lane).min(N - 1);
            let members = pending.open.0[lane];
            let others = members & members.wrapping_sub(&L::one());
            let lost =
                lanes.capacities.0[lane].as_() & usize::from(!others.is_zero()).wrapping_sub(1);
            *closed = Pending { bound: pending.bound - lost, ..*pending };
            closed.open.0[lane] = others;
            let place = &lanes.by_place[lane * L::BITS + members.trailing_zeros() as usize];
            (taken.open, taken.weight) =
                (pending.open.and(&place.spared), pending.weight + place.weight);
        }
        for [_, taken] in &mut results[..size] {
            let Pending { open, weight, bound } = black_box(taken);
            *bound = *weight + open.reach(black_box(&lanes.capacities));
            if *weight >= notable {
                counts[*weight] += 1;
                if *weight >= last {
                    counts[*weight + 1] += black_box(open).len() as u128;
                    *bound = 0;
                }
            }
        }
        for result in results[..size].as_flattened() {
            stack[top] = *result;
            top += usize::from(result.bound >= least.max(result.weight + 1));
        }
    }
    for (weight, count) in (branch.weight..).zip(counts) {
        worker.add(weight, count * u128::from(branch.copies));
    }
    Ok(true)
}
