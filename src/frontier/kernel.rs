//! A programme with its present layer, behind a trait, so that only the hot loops are compiled
//! for each width of state.

use super::counts::Column;
use super::layer::{Layer, Sieve, Stepper, prospect};
use super::paths::Edge;
use super::programme::{Node, Packable, Programme};
use crate::limits::{Claim, Limited, Limits};

/// The programme that `make` gives, ready to be swept. It is made again for each part of a sweep.
pub(crate) fn kernel<'a, P: Programme + 'a>(make: impl Fn() -> P + 'a) -> Box<dyn Kernel + 'a> {
    let programme = make();
    let nodes = vec![Node { state: programme.start(), score: 0 }];
    let layer = Layer { nodes, counts: Column::one(), edges: Vec::new() };
    Box::new(Loaded { make: Box::new(make), programme, layer, stepper: Stepper::default() })
}

/// A *record* is a node as words: its state, and then its score.
pub(crate) trait Kernel {
    fn most_is_best(&self) -> bool;

    fn steps(&self) -> usize;

    fn record_words(&self) -> usize;

    /// The nodes in the layer.
    fn len(&self) -> usize;

    /// Prepares the step, and gives its effort.
    fn prepare(&mut self, step: usize) -> u64;

    /// Replaces the layer by the next, whose edges it gives. If it fails the layer is as it was.
    fn advance(
        &mut self,
        step: usize,
        sieve: Sieve,
        room: (&Limits, &mut Claim),
    ) -> Limited<&[Edge]>;

    /// For each node, the best final score that it may reach from just after `step`.
    fn prospects(&self, step: usize) -> Vec<i64>;

    fn touched(&self, step: usize) -> Vec<u64>;

    fn records(&self) -> Vec<u64>;

    fn counts(&self) -> &Column;

    /// Drops the nodes that are not marked.
    fn keep(&mut self, is_kept: &[bool]);

    /// Starts afresh, with a layer that is about to take `step`.
    fn load(&mut self, step: usize, records: &[u64], counts: Column);
}

struct Loaded<'a, P: Programme> {
    make: Box<dyn Fn() -> P + 'a>,
    programme: P,
    layer: Layer<P::State>,
    stepper: Stepper<P::State>,
}

impl<P: Programme> Kernel for Loaded<'_, P> {
    fn most_is_best(&self) -> bool {
        self.programme.most_is_best()
    }

    fn steps(&self) -> usize {
        self.programme.steps()
    }

    fn record_words(&self) -> usize {
        P::State::WORDS + 1
    }

    fn len(&self) -> usize {
        self.layer.nodes.len()
    }

    fn prepare(&mut self, step: usize) -> u64 {
        self.programme.prepare(step, &self.layer.nodes);
        self.programme.effort(self.len())
    }

    fn advance(
        &mut self,
        step: usize,
        sieve: Sieve,
        room: (&Limits, &mut Claim),
    ) -> Limited<&[Edge]> {
        let advanced = self.stepper.advance(&self.programme, step, sieve, &mut self.layer, room);
        if advanced.is_err() {
            self.stepper = Stepper::default();
        }
        advanced.map(|()| &self.layer.edges[..])
    }

    fn prospects(&self, step: usize) -> Vec<i64> {
        self.layer.nodes.iter().map(|node| prospect(&self.programme, step, node)).collect()
    }

    fn touched(&self, step: usize) -> Vec<u64> {
        let mut words = Vec::new();
        self.programme.touched(step).pack(&mut words);
        words
    }

    fn records(&self) -> Vec<u64> {
        let mut words = Vec::with_capacity(self.len() * self.record_words());
        for node in &self.layer.nodes {
            node.state.pack(&mut words);
            words.push(node.score.into());
        }
        words
    }

    fn counts(&self) -> &Column {
        &self.layer.counts
    }

    fn keep(&mut self, is_kept: &[bool]) {
        let mut marks = is_kept.iter();
        self.layer.nodes.retain(|_| marks.next() == Some(&true));
        self.layer.counts = self.layer.counts.kept(is_kept);
    }

    fn load(&mut self, step: usize, records: &[u64], counts: Column) {
        self.programme = (self.make)();
        (0..step).for_each(|done| self.programme.prepare(done, &[]));
        let node = |record: &[u64]| Node {
            state: P::State::unpack(record),
            score: record[P::State::WORDS] as u32,
        };
        let nodes = records.chunks(self.record_words()).map(node).collect();
        (self.layer, self.stepper) =
            (Layer { nodes, counts, edges: Vec::new() }, Stepper::default());
    }
}
