//! Branches on the sources of an uncovered cell, while every piece keeps a private cell.
//!
//! This is Murakami and Uno's MMCS method for minimal hitting sets. A new piece never gives
//! another a private cell, so a set that fails once has no minimal extension.

use std::ops::RangeInclusive;

use crate::arrange::domination::Covering;
use crate::arrange::domination::sets::Sets;
use crate::arrange::shared::lanes::{self, Exploration, Harvest, LaneTree, Want};
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::{Bits, with_words};

pub(crate) fn explore(
    covering: &Covering,
    sizes: RangeInclusive<usize>,
    orbits: &Orbits,
    want: Want,
) -> Option<Box<dyn Exploration>> {
    with_words!(covering.vertices(), W in [1, 4, 16] => {
        let tree = Minimal::<W> { sets: Sets::new(covering, orbits), sizes, widest: covering.widest() };
        let empty = Partial { pieces: Bits::EMPTY, open: tree.sets.free, once: Bits::EMPTY, twice: Bits::EMPTY };
        let root = tree.with(empty, tree.sets.given);
        Some(lanes::explore(tree, root, want))
    }, else None)
}

struct Minimal<const W: usize> {
    sets: Sets<W>,
    sizes: RangeInclusive<usize>,
    widest: usize,
}

#[derive(Clone, Copy)]
struct Partial<const W: usize> {
    pieces: Bits<W>,
    open: Bits<W>,
    /// The cells that are covered at least once, and at least twice.
    once: Bits<W>,
    twice: Bits<W>,
}

impl<const W: usize> Minimal<W> {
    #[inline(always)]
    fn with(&self, mut node: Partial<W>, pieces: Bits<W>) -> Partial<W> {
        node.pieces |= pieces;
        for piece in pieces.iter() {
            node.twice |= node.once & self.sets.covers[piece];
            node.once |= self.sets.covers[piece];
        }
        node
    }
}

impl<const W: usize> LaneTree for Minimal<W> {
    type Node = Partial<W>;

    #[inline(always)]
    fn expand(&self, mut node: Partial<W>, children: &mut Vec<Partial<W>>, found: &mut Harvest) {
        let (sets, size) = (&self.sets, node.pieces.len());
        let uncovered = sets.all - node.once;
        // Each piece to come needs a private cell among those not yet covered.
        let (fewest, most) = (uncovered.len().div_ceil(self.widest), uncovered.len());
        if size + fewest > *self.sizes.end() || size + most < *self.sizes.start() {
            return;
        }
        if uncovered.is_empty() {
            return found.add(size, node.pieces.iter());
        }
        for source in sets.scarcest_sources(uncovered, node.open).iter() {
            if !node.open.contains(source) {
                continue;
            }
            node.open -= sets.orbit[source];
            let child = self.with(node, sets.orbit[source]);
            let is_needed = |piece: usize| !sets.covers[piece].is_subset(&child.twice);
            if (child.pieces - sets.given).iter().all(is_needed) {
                children.push(child);
            }
        }
    }
}
