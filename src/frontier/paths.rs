//! The paths of a sweep, as a layered graph that can be listed and sampled.

use std::ops::Range;

use num_bigint::BigUint;
use rand::Rng;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::limits::{Limited, Limits};

/// A trail with no more edges is not worth clearing of dead ends.
const FEW_EDGES: usize = 1 << 20;

/// A choice that leads from a node of one layer to a node of the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub choice: u32,
}

impl Edge {
    /// Sorts edges by the nodes that they lead to. Its generic caller would compile a sort for each
    /// width of state.
    pub(super) fn sort_by_end(edges: &mut [Edge]) {
        edges.sort_by_key(|edge| edge.to);
    }
}

/// The edges of a sweep in progress: for each step, ordered by the nodes that they lead to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    steps: Vec<Vec<Edge>>,
    edges: usize,
    /// The edges that were left when dead ends were last cleared.
    cleared: usize,
}

impl Trail {
    pub(super) fn push(&mut self, edges: &[Edge]) {
        self.edges += edges.len();
        self.steps.push(edges.to_vec());
        if self.edges > FEW_EDGES.max(2 * self.cleared) {
            self.clear_dead_ends();
            self.cleared = self.cleared.max(self.edges);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.edges * size_of::<Edge>()
    }

    /// Drops the nodes of the last layer that are not marked, and renumbers the rest.
    pub(super) fn keep(&mut self, is_kept: &[bool]) {
        let Some(last) = self.steps.last_mut() else { return };
        let numbers = is_kept.iter().scan(0, |next, &is_kept| {
            *next += u32::from(is_kept);
            Some(is_kept.then(|| *next - 1))
        });
        let numbers: Vec<Option<u32>> = numbers.collect();
        self.edges -= last.len();
        last.retain_mut(|edge| numbers[edge.to as usize].map(|to| edge.to = to).is_some());
        last.shrink_to_fit();
        self.edges += last.len();
    }

    /// The paths to the nodes of the last layer that are marked in `ends`. One at least is.
    pub(super) fn into_paths(mut self, ends: &[bool]) -> Paths {
        if let Some(last) = self.steps.last_mut() {
            last.retain(|edge| ends[edge.to as usize]);
            last.iter_mut().for_each(|edge| edge.to = 0);
        }
        self.clear_dead_ends();
        Paths { steps: self.steps }
    }

    /// Drops the nodes that do not lead to the last layer, and renumbers the rest.
    pub(super) fn clear_dead_ends(&mut self) {
        for step in (1..self.steps.len()).rev() {
            let (earlier, later) = self.steps.split_at_mut(step);
            let (arriving, leaving) = (&mut earlier[step - 1], &mut later[0]);
            let mut renumbered = vec![None; arriving.last().map_or(0, |edge| edge.to as usize + 1)];
            leaving.iter().for_each(|edge| renumbered[edge.from as usize] = Some(0));
            renumbered.iter_mut().flatten().zip(0..).for_each(|(number, next)| *number = next);
            for edge in leaving {
                edge.from = renumbered[edge.from as usize].unwrap_or_default();
            }
            arriving
                .retain_mut(|edge| renumbered[edge.to as usize].map(|to| edge.to = to).is_some());
            arriving.shrink_to_fit();
        }
        self.edges = self.steps.iter().map(Vec::len).sum();
    }
}

/// One path or more, each told as the choice made at every step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Paths {
    /// The edges of each step, as in a trail, with no dead ends and a single last node.
    steps: Vec<Vec<Edge>>,
}

impl Paths {
    /// The memory held, which whoever keeps the paths should claim.
    pub(crate) fn bytes(&self) -> usize {
        self.steps.iter().map(|edges| size_of_val(&edges[..]) + size_of_val(edges)).sum()
    }

    pub(crate) fn first(&self) -> Vec<u32> {
        self.cursor().choices().collect()
    }

    /// A cursor on the first path.
    pub(crate) fn cursor(&self) -> Cursor<'_> {
        let mut cursor = Cursor { paths: self, edges: vec![0..0; self.steps.len()] };
        cursor.rewind(self.steps.len(), 0);
        cursor
    }

    /// One path, uniformly at random.
    pub(crate) fn sample(&self, rng: &mut ChaCha8Rng, limits: &Limits) -> Limited<Vec<u32>> {
        let mut ways = vec![vec![BigUint::from(1u8)]];
        let (mut claim, mut bytes) = (limits.claim(0)?, 0);
        for (step, edges) in self.steps.iter().enumerate() {
            let sum =
                |edges: &[Edge]| edges.iter().map(|edge| &ways[step][edge.from as usize]).sum();
            let layer: Vec<BigUint> = edges.chunk_by(|a, b| a.to == b.to).map(sum).collect();
            bytes += layer.iter().map(|count| 40 + count.bits() as usize / 8).sum::<usize>();
            claim.resize(bytes)?;
            limits.tick(layer.len() as u64)?;
            ways.push(layer);
        }
        let mut rank = random_below(&ways[self.steps.len()][0], rng);
        let (mut choices, mut node) = (vec![0; self.steps.len()], 0);
        for step in (0..self.steps.len()).rev() {
            for edge in &self.steps[step][self.arriving(step, node)] {
                let through = &ways[step][edge.from as usize];
                if rank < *through {
                    (choices[step], node) = (edge.choice, edge.from);
                    break;
                }
                rank -= through;
            }
        }
        Ok(choices)
    }

    fn arriving(&self, step: usize, node: u32) -> Range<usize> {
        let edges = &self.steps[step];
        edges.partition_point(|edge| edge.to < node)..edges.partition_point(|edge| edge.to <= node)
    }
}

/// Visits every path in turn, like an odometer.
#[derive(Clone, Debug)]
pub(crate) struct Cursor<'a> {
    paths: &'a Paths,
    /// For each step, the present edge and those still to be taken to the same node.
    edges: Vec<Range<usize>>,
}

impl Cursor<'_> {
    /// The choices of the present path, step by step.
    pub(crate) fn choices(&self) -> impl Iterator<Item = u32> {
        self.edges.iter().zip(&self.paths.steps).map(|(at, edges)| edges[at.start].choice)
    }

    /// Moves to the next path. After the last it returns to the first, and answers false.
    pub(crate) fn advance(&mut self) -> bool {
        let Some(step) = self.edges.iter().position(|edges| edges.len() > 1) else {
            self.rewind(self.edges.len(), 0);
            return false;
        };
        self.edges[step].start += 1;
        self.rewind(step, self.paths.steps[step][self.edges[step].start].from);
        true
    }

    /// Takes the first path of so many steps to this node.
    fn rewind(&mut self, steps: usize, mut node: u32) {
        for step in (0..steps).rev() {
            self.edges[step] = self.paths.arriving(step, node);
            node = self.paths.steps[step][self.edges[step].start].from;
        }
    }
}

/// A uniform number below `bound`, which is not 0. It uses only the raw ChaCha stream, so that a
/// published seed keeps its meaning.
pub(crate) fn random_below(bound: &BigUint, rng: &mut ChaCha8Rng) -> BigUint {
    let words = bound.bits().div_ceil(32);
    loop {
        let digits = (0..words).map(|_| rng.next_u32()).collect();
        let drawn = BigUint::new(digits) >> (32 * words - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}

/// How much is remembered of the paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Record {
    Nothing,
    /// One path to each final state.
    Example,
    All,
}
