//! Whether a problem with one kind of piece can ignore blocking.

use rustc_hash::FxHashMap;

use crate::board::Symmetry;
use crate::eval::automaton::{AutomatonNode, Leg};
use crate::eval::content::Content;
use crate::eval::demands::{Aim, VACANT};
use crate::eval::meter::Meter;
use crate::eval::mover::Mover;
use crate::lang::Junction;
use crate::limits::{Limited, Limits, unlimited};

/// The most demands kept, over the whole board, in finding out.
const MAX_DEMANDS: usize = 50_000_000;

/// Which problems are the same with the guards of the empty board as with the true ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Blocking {
    /// Whatever blocks a route is guarded instead. This settles independent coverings too, since
    /// nothing is blocked in an unguard.
    pub harmless_to_unguards: bool,
    /// Whatever blocks a route guards the target instead. This settles total coverings too.
    pub harmless_to_coverings: bool,
}

impl Mover {
    /// The cells guarded on the empty board, in rising order.
    pub(crate) fn guards_alone(&self, origin: usize) -> Vec<usize> {
        self.guards(origin, &|_| Content::Vacant)
    }

    pub(crate) fn blocking(&self) -> Blocking {
        unlimited(|limits| self.blocking_within(limits))
    }

    /// What blocking does on a board where every piece is this one. A `false` may only mean that no
    /// proof was found.
    pub(crate) fn blocking_within(&self, limits: &Limits) -> Limited<Blocking> {
        let by_form = self.blocking_by_form();
        if by_form.harmless_to_coverings {
            return Ok(by_form);
        }
        let by_routes = self.blocking_by_routes(limits)?;
        let harmless_to_unguards = by_form.harmless_to_unguards || by_routes.harmless_to_unguards;
        Ok(Blocking { harmless_to_unguards, ..by_routes })
    }

    /// Gives that part of `blocking` alone, often much more quickly.
    pub(crate) fn blocking_is_harmless_to_unguards(&self) -> bool {
        self.blocking_by_form().harmless_to_unguards || self.blocking().harmless_to_unguards
    }

    /// Proves blocking harmless from the automaton alone, at no cost for each cell. So it holds
    /// whatever the other pieces are.
    pub(crate) fn blocking_by_form(&self) -> Blocking {
        let nodes = &self.automaton.nodes;
        let takes =
            |node: &AutomatonNode| node.legs.iter().any(|leg| leg.junction == Junction::Take);
        let may_seize = |node: &AutomatonNode| node.ends.iter().any(|end| end.modes.seize);
        let captures = self.automaton.leading_to(|node| may_seize(node) || takes(node));
        let legs_of = |node: usize| nodes[node].legs.iter().filter(|leg| captures[leg.to as usize]);
        let stages = || (1..nodes.len()).filter(|&node| captures[node]);

        let is_plain = |leg: &Leg| leg.test.is_none() && leg.junction == Junction::Then;
        let seizes_freely =
            |node: usize| nodes[node].ends.iter().any(|e| e.modes.seize && e.test.is_none());
        let harmless_to_unguards = !nodes.iter().any(takes)
            && legs_of(0).all(|leg| leg.test.is_none())
            && stages().all(|node| seizes_freely(node) && legs_of(node).all(is_plain));

        // Either a route goes straight on, or each of its legs could as well be its first.
        let goes_straight = |first: &Leg| {
            let mut node = first.to as usize;
            for _ in 0..nodes.len() {
                match legs_of(node).collect::<Vec<_>>()[..] {
                    [leg] if leg.vector == first.vector && leg.to as usize != node => {
                        node = leg.to as usize
                    }
                    [leg] => return leg.vector == first.vector,
                    ref legs => return legs.is_empty(),
                }
            }
            true
        };
        let could_be_first = |leg: &Leg| {
            nodes[0].legs.binary_search(&Leg { junction: Junction::Via, ..*leg }).is_ok()
        };
        // Past a twisted seam a route goes on mirrored, so a blocker there needs the mirror image.
        let routes = self.piece.routes();
        let goes_on_alike = !self.board.topology().is_twisted()
            || routes.transformed(Symmetry::MIRROR_RANKS) == *routes;
        let harmless_to_coverings = harmless_to_unguards
            && goes_on_alike
            && (legs_of(0).all(goes_straight)
                || stages().all(|node| legs_of(node).all(could_be_first)));
        Blocking { harmless_to_unguards, harmless_to_coverings }
    }

    /// Proves blocking harmless by induction on the number of cells that the shortest route to each
    /// target passes.
    fn blocking_by_routes(&self, limits: &Limits) -> Limited<Blocking> {
        let mut passed: FxHashMap<(usize, usize), Vec<usize>> = FxHashMap::default();
        let (mut demands, mut claim) = (0, limits.claim(0)?);
        for origin in self.board.indices() {
            limits.tick(0)?;
            let Some(routes) = self.routes_within(origin, Aim::Guard, &[self.tenant()], limits)?
            else {
                return Ok(Blocking::default());
            };
            for alike in routes.chunk_by(|a, b| a.target == b.target) {
                let mut open = alike
                    .iter()
                    .filter(|r| r.demands.iter().all(|&(_, allowed)| allowed == VACANT));
                let Some(shortest) = open.next() else { return Ok(Blocking::default()) };
                demands += 8 + shortest.demands.len();
                passed.insert(
                    (origin, shortest.target),
                    shortest.demands.iter().map(|&(cell, _)| cell).collect(),
                );
            }
            if demands > MAX_DEMANDS {
                return Ok(Blocking::default());
            }
            claim.resize(2 * demands * size_of::<usize>())?;
        }
        let each_blocker = |instead: fn(usize, usize, usize) -> (usize, usize)| {
            let mut meter = Meter::new(limits);
            for (&(origin, target), cells) in &passed {
                meter.spend(1 + cells.len(), || 0)?;
                let has_shorter = |&blocker: &usize| {
                    let other = passed.get(&instead(origin, blocker, target));
                    other.is_some_and(|other| other.len() < cells.len())
                };
                if !cells.iter().all(has_shorter) {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        Ok(Blocking {
            harmless_to_unguards: each_blocker(|origin, blocker, _| (origin, blocker))?,
            harmless_to_coverings: each_blocker(|_, blocker, target| (blocker, target))?,
        })
    }
}
