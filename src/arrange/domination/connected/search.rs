//! Takes or refuses one cell at a time, for the need that fewest cells can meet.
//!
//! Each uncovered cell needs a guardian, and each connected part of the pieces needs a neighbour if
//! the arrangement is to grow.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::arrange::domination::Covering;
use crate::arrange::domination::sets::{Sets, set_of};
use crate::arrange::shared::lanes::{self, Exploration, Harvest, LaneTree, Want};
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::{Bits, with_words};

/// Gains are sorted by counting, and any above this is taken to be the greatest.
const GAINS_TOLD_APART: usize = 64;

pub(crate) fn explore(
    covering: &Covering,
    sizes: RangeInclusive<usize>,
    orbits: &Orbits,
    want: Want,
) -> Option<Box<dyn Exploration>> {
    with_words!(covering.vertices(), W in [1, 4, 16] => {
        let sets = Sets::<W>::new(covering, orbits);
        let root = Partial { pieces: sets.given, open: sets.free, is_new: true };
        let links = covering.links.iter().map(|own| set_of(own)).collect();
        let is_mutual = covering.links == covering.graph.guards;
        Some(lanes::explore(Connected { sets, links, is_mutual, sizes }, root, want))
    }, else None)
}

struct Connected<const W: usize> {
    sets: Sets<W>,
    links: Vec<Bits<W>>,
    /// Whether every guard is returned.
    is_mutual: bool,
    sizes: RangeInclusive<usize>,
}

#[derive(Clone, Copy)]
struct Partial<const W: usize> {
    pieces: Bits<W>,
    open: Bits<W>,
    /// Whether it has a piece that its parent lacked.
    is_new: bool,
}

#[inline(always)]
fn union<const W: usize>(table: &[Bits<W>], of: Bits<W>) -> Bits<W> {
    of.iter().fold(Bits::EMPTY, |all, vertex| all | table[vertex])
}

/// Sets of cells, each of which must get a piece.
type Needs<const W: usize> = SmallVec<[Bits<W>; 32]>;

/// The number of needs that a piece meets.
#[inline(always)]
fn gain<const W: usize>(piece: usize, covered: Bits<W>, borders: &[Bits<W>]) -> usize {
    covered.len() + borders.iter().filter(|border| border.contains(piece)).count()
}

/// The number of needs, taken in order, that share no cell. Each takes a piece of its own.
#[inline(always)]
fn disjoint<const W: usize>(needs: &[Bits<W>]) -> usize {
    let mut used = Bits::EMPTY;
    let is_apart = |&&need: &&Bits<W>| {
        let is_apart = (need & used).is_empty();
        if is_apart {
            used |= need;
        }
        is_apart
    };
    needs.iter().filter(is_apart).count()
}

impl<const W: usize> Connected<W> {
    /// What can be reached from `seeds` in so many links, passing only through `within`.
    #[inline(always)]
    fn flood(&self, seeds: Bits<W>, within: Bits<W>, links: usize) -> Bits<W> {
        let (mut reached, mut fresh) = (seeds, seeds);
        for _ in 0..links {
            fresh = (union(&self.links, fresh) & within) - reached;
            if fresh.is_empty() {
                break;
            }
            reached |= fresh;
        }
        reached
    }

    /// For each connected part of these pieces, the open cells next to it.
    #[inline(always)]
    fn borders(&self, mut pieces: Bits<W>, open: Bits<W>) -> Needs<W> {
        let mut borders = Needs::new();
        while let Some(first) = pieces.first() {
            let part = self.flood([first].into_iter().collect(), pieces, usize::MAX);
            pieces -= part;
            borders.push(union(&self.links, part) & open);
        }
        borders
    }

    /// Whether `room` more pieces could cover what is left and touch each border, if no two met the
    /// same need.
    #[inline(always)]
    fn could_cover(
        &self,
        uncovered: Bits<W>,
        borders: &[Bits<W>],
        open: Bits<W>,
        mut room: usize,
    ) -> bool {
        // Where guards are mutual, a piece's own cell is covered by the piece that it is joined to.
        let table = if self.is_mutual { &self.links } else { &self.sets.covers };
        let (mut with_gain, mut greatest) = ([0u16; GAINS_TOLD_APART + 1], 0);
        for piece in open.iter() {
            let gain = gain(piece, table[piece] & uncovered, borders);
            with_gain[gain.min(GAINS_TOLD_APART)] += 1;
            greatest = greatest.max(gain);
        }
        let (top, mut sum) = (greatest.min(GAINS_TOLD_APART), 0);
        for gain in (1..=top).rev() {
            let taken = room.min(with_gain[gain].into());
            sum += taken * if gain == top { greatest } else { gain };
            room -= taken;
        }
        sum >= uncovered.len() + borders.len()
    }
}

impl<const W: usize> LaneTree for Connected<W> {
    type Node = Partial<W>;

    #[inline(always)]
    fn expand(&self, node: Partial<W>, children: &mut Vec<Partial<W>>, found: &mut Harvest) {
        let (sets, Partial { pieces, mut open, is_new }) = (&self.sets, node);
        let Some(room) = self.sizes.end().checked_sub(pieces.len()) else { return };
        let uncovered = sets.all - union(&sets.covers, pieces);
        let Some(first) = pieces.first() else {
            for source in sets.scarcest_sources(uncovered, open).iter() {
                if open.contains(source) {
                    open -= sets.orbit[source];
                    children.push(Partial { pieces: sets.orbit[source], open, is_new: true });
                }
            }
            return;
        };
        let part = self.flood([first].into_iter().collect(), pieces, usize::MAX);
        if is_new && part == pieces && uncovered.is_empty() && self.sizes.contains(&pieces.len()) {
            found.add(pieces.len(), pieces.iter());
        }
        let reached = self.flood(part, open | pieces, room + (pieces - part).len());
        open &= reached;
        let is_hopeful = room > 0
            && pieces.is_subset(&reached)
            && reached.len() >= *self.sizes.start()
            && uncovered.is_subset(&union(&sets.covers, open));
        if !is_hopeful {
            return;
        }
        let borders = self.borders(pieces - part, open);
        if !self.could_cover(uncovered, &borders, open, room) {
            return;
        }
        let sources = if self.is_mutual { &self.links } else { &sets.sources };
        let mut needs = borders.clone();
        needs.push(union(&self.links, part) & open);
        needs.extend(uncovered.iter().map(|target| sources[target] & open));
        needs.sort_by_key(|need| need.len());
        let gain = |&piece: &usize| gain(piece, sets.covers[piece] & uncovered, &borders);
        if disjoint(&needs) <= room
            && let Some(next) = needs[0].iter().max_by_key(gain)
        {
            open -= sets.orbit[next];
            children.push(Partial { pieces, open, is_new: false });
            children.push(Partial { pieces: pieces | sets.orbit[next], open, is_new: true });
        }
    }
}
