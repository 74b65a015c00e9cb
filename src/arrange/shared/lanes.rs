//! A depth-first search that can be put down and taken up again, so that it can race a sweep.
//!
//! The open nodes lie in a fixed number of stacks, called lanes. In a round each lane expands a set
//! number of nodes, on any thread. Between rounds the empty lanes take nodes from the others. So
//! nothing that is found depends on the number of threads.

use std::ops::ControlFlow;

use multiversion::multiversion;

use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::{Arrangement, Placement, Visitor};
use crate::limits::{Limited, each_in_parallel};

const LANES: usize = 32;
/// A lane's nodes in the first round. Short rounds spread the work, and long ones waste less.
const SHORTEST_ROUND: u64 = 8;
const LONGEST_ROUND: u64 = 2048;
const NODES_PER_TICK: u64 = 256;

/// A search tree. Mark `expand` `#[inline(always)]`, so that it has the processor's bit instructions.
pub(crate) trait LaneTree: Send + Sync + 'static {
    type Node: Send;

    /// Pushes a node's children, the most promising last, and gives any arrangement at it.
    fn expand(&self, node: Self::Node, children: &mut Vec<Self::Node>, found: &mut Harvest);
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    First,
    Counts,
    Each,
}

/// What a search has found so far.
pub(crate) struct Harvest {
    want: Want,
    /// The arrangements found with each number of pieces.
    counts: Vec<u64>,
    /// The first arrangement or, in a listing, all that were not yet visited.
    pub kept: Vec<Arrangement>,
}

impl Harvest {
    pub(crate) fn new(want: Want) -> Harvest {
        Harvest { want, counts: Vec::new(), kept: Vec::new() }
    }

    /// Takes an arrangement of so many pieces, whose placements come in rising order.
    pub(crate) fn add(&mut self, pieces: usize, placements: impl Iterator<Item = usize>) {
        self.counts.resize(self.counts.len().max(pieces + 1), 0);
        self.counts[pieces] += 1;
        if self.want == Want::Each || self.kept.is_empty() {
            self.kept.push(placements.map(|placement| placement as Placement).collect());
        }
    }

    pub(crate) fn count(&self, pieces: usize) -> u64 {
        self.counts.get(pieces).copied().unwrap_or(0)
    }

    fn is_enough(&self) -> bool {
        self.want == Want::First && !self.kept.is_empty()
    }

    fn absorb(&mut self, other: Harvest) {
        self.counts.resize(self.counts.len().max(other.counts.len()), 0);
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum += count);
        let room = if self.want == Want::Each { usize::MAX } else { 1 - self.kept.len() };
        self.kept.extend(other.kept.into_iter().take(room));
    }
}

/// A search in progress, whatever its tree.
pub(crate) trait Exploration: Send {
    /// Goes on for about so many nodes, and says whether the search is over.
    fn advance(&mut self, nodes: u64, run: &Run) -> Limited<bool>;

    fn harvest(&mut self) -> &mut Harvest;

    /// Visits all that a search for `Want::Each` has still to give.
    fn list(&mut self, run: &Run, visit: &mut Visitor) -> Limited<()> {
        loop {
            let is_over = self.advance(1, run)?;
            let visited = self.harvest().kept.drain(..).try_for_each(|one| visit(&one));
            if is_over || visited == ControlFlow::Break(()) {
                return Ok(());
            }
        }
    }
}

pub(crate) fn explore<T: LaneTree>(tree: T, root: T::Node, want: Want) -> Box<dyn Exploration> {
    let mut lanes: Vec<Vec<T::Node>> = (0..LANES).map(|_| Vec::new()).collect();
    lanes[0].push(root);
    Box::new(Lanes { tree, lanes, round: SHORTEST_ROUND, credit: 0, harvest: Harvest::new(want) })
}

struct Lanes<T: LaneTree> {
    tree: T,
    lanes: Vec<Vec<T::Node>>,
    round: u64,
    /// Nodes granted and not yet expanded. It is negative after a round that overran.
    credit: i128,
    harvest: Harvest,
}

impl<T: LaneTree> Lanes<T> {
    fn is_over(&self) -> bool {
        self.harvest.is_enough() || self.lanes.iter().all(Vec::is_empty)
    }

    /// Gives each empty lane the oldest node of the fullest, which has the most work below it.
    fn rebalance(&mut self) {
        for lane in 0..LANES {
            if self.lanes[lane].is_empty()
                && let Some(fullest) = self.lanes.iter_mut().max_by_key(|stack| stack.len())
                && fullest.len() > 1
            {
                let node = fullest.remove(0);
                self.lanes[lane].push(node);
            }
        }
    }
}

impl<T: LaneTree> Exploration for Lanes<T> {
    fn advance(&mut self, nodes: u64, run: &Run) -> Limited<bool> {
        self.credit += i128::from(nodes);
        if self.harvest.want == Want::Each {
            self.credit = self.credit.max(1);
        }
        while self.credit > 0 && !self.is_over() {
            let (tree, round, want) = (&self.tree, self.round, self.harvest.want);
            let lanes = self.lanes.iter_mut().map(|stack| (stack, (0, Harvest::new(want))));
            let mut lanes = Vec::from_iter(lanes);
            each_in_parallel(&mut lanes, &|_, (stack, done)| {
                *done = work_lane(tree, stack, round, want, run)?;
                Ok(())
            })?;
            for (_, (spent, harvest)) in lanes {
                self.credit -= i128::from(spent);
                self.harvest.absorb(harvest);
            }
            self.rebalance();
            self.round = (round + round / 4).min(LONGEST_ROUND);
        }
        Ok(self.is_over())
    }

    fn harvest(&mut self) -> &mut Harvest {
        &mut self.harvest
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn work_lane<T: LaneTree>(
    tree: &T,
    stack: &mut Vec<T::Node>,
    round: u64,
    want: Want,
    run: &Run,
) -> Limited<(u64, Harvest)> {
    let (mut spent, mut harvest) = (0, Harvest::new(want));
    while spent < round && !harvest.is_enough() {
        let Some(node) = stack.pop() else { break };
        tree.expand(node, stack, &mut harvest);
        spent += 1;
        if spent % NODES_PER_TICK == 0 {
            run.tick(NODES_PER_TICK)?;
        }
    }
    run.tick(spent % NODES_PER_TICK)?;
    Ok((spent, harvest))
}
