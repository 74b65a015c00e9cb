//! The fast generator: the laws compiled to sets of cells, for boards of up to 256.
//!
//! `table` holds each piece's routes as sets, forwards and backwards. `term` compiles criteria, and
//! `plan` specialises every clause to one piece on one cell, which leaves most of them nothing to
//! do. `guards` reads the routes backwards to find check, pins and checking moves. `moves` takes
//! whatever touches none of those as legal, and has `effects` play the rest. `census` counts in bulk.
//! For problems, `flights` and `distances` rule out what cannot lead to mate.

mod census;
mod compiled;
mod distances;
mod effects;
mod evaluate;
mod flights;
mod guards;
mod loans;
mod moves;
mod packed;
mod plan;
mod preferences;
mod table;
mod term;

use std::cell::{Cell, RefCell};

use super::generator::{Allowance, Focus, Generator, Visitor};
use super::state::State;
use crate::limits::{Attempt, Halt, Limits};
use census::{Census, census, count_unranked};
pub(super) use compiled::Compiled;
use moves::{Candidates, any_candidate, list, list_last};
pub(super) use packed::Packed;

/// The positions visited between two looks at the limits: about a millisecond's worth.
const TICK: u64 = 2048;

/// One thread's use of a compiled game.
pub(super) struct Runner<'g, const W: usize> {
    game: &'g Compiled<W>,
    limits: &'g Limits,
    halt: RefCell<Option<Halt>>,
    is_halted: Cell<bool>,
    lookahead: Cell<usize>,
    nodes: Cell<u64>,
}

impl<'g, const W: usize> Runner<'g, W> {
    pub(super) fn new(game: &'g Compiled<W>, limits: &'g Limits) -> Runner<'g, W> {
        let (halt, is_halted, lookahead, nodes) = Default::default();
        Runner { game, limits, halt, is_halted, lookahead, nodes }
    }

    #[inline]
    fn count_from(&self, position: &Packed<W>, census: Option<&Census<W>>) -> u64 {
        if self.has_ended(position) {
            return 0;
        }
        let in_force = self.preferences(position);
        if in_force.is_empty() {
            return count_unranked(self, position, census);
        }
        let (mut best, mut count) = (Candidates::default(), 0);
        if !self.preferred(position, &in_force, &mut best) {
            self.any_ranked(position, &in_force, &mut |_, _| {
                count += 1;
                false
            });
        }
        let simple = best.batches.iter().map(|batch| self.tally(position, batch, false));
        let others = best.others.iter().map(|attempt| self.tally_one(position, attempt, false));
        count + simple.chain(others).sum::<u64>()
    }

    #[cold]
    fn stop(&self, halt: impl Into<Halt>) {
        self.is_halted.set(true);
        self.halt.borrow_mut().get_or_insert_with(|| halt.into());
    }

    #[inline(always)]
    fn count_node(&self) -> bool {
        self.nodes.set(self.nodes.get() + 1);
        if self.nodes.get() == TICK
            && let Err(stop) = self.limits.tick(self.nodes.take())
        {
            self.stop(stop);
        }
        self.is_halted.get()
    }
}

impl<const W: usize> Generator for Runner<'_, W> {
    type Position = Packed<W>;

    fn pack(&self, state: &State) -> Packed<W> {
        Packed::new(state)
    }

    fn unpack(&self, position: &Packed<W>) -> State {
        position.unpacked(self.game.laws.empty_state())
    }

    fn any(&self, position: &Packed<W>, focus: Focus, visitor: Visitor<Packed<W>>) -> bool {
        if self.has_ended(position) {
            return false;
        }
        let (in_force, mut candidates) = (self.preferences(position), Candidates::default());
        match focus {
            Focus::Last { is_check } if in_force.is_empty() => {
                list_last(self, position, is_check, &mut candidates);
            }
            _ if in_force.is_empty() => list(self, position, focus, &mut candidates),
            Focus::Hint(_) => return false,
            _ if self.preferred(position, &in_force, &mut candidates) => {}
            _ => return self.any_ranked(position, &in_force, visitor),
        }
        !(candidates.batches.is_empty() && candidates.others.is_empty())
            && any_candidate(self, position, &candidates, visitor)
    }

    #[inline]
    fn count(&self, position: &Packed<W>) -> u64 {
        self.count_from(position, None)
    }

    fn count_replies(&self, position: &Packed<W>) -> u64 {
        let has_preferences = !self.game.sides[position.turn() ^ 1].preferences.is_empty();
        let (census, mut count) = ((!has_preferences).then(|| census(self, position)), 0);
        self.any(position, Focus::All, &mut |_, after| {
            count += self.count_from(after, census.as_ref());
            self.count_node()
        });
        count
    }

    #[inline]
    fn has_move(&self, position: &Packed<W>) -> bool {
        !self.is_stuck(position)
    }

    fn is_hopeless(&self, position: &Packed<W>, allowance: Allowance) -> bool {
        self.is_too_far(position, allowance) == Some(true)
    }

    #[inline]
    fn is_check(&self, position: &Packed<W>) -> bool {
        self.is_in_check(position, position.turn())
    }

    fn is_exposed(&self, position: &Packed<W>) -> bool {
        self.is_in_check(position, position.turn() ^ 1)
    }

    fn is_over(&self, position: &Packed<W>) -> bool {
        self.has_ended(position)
    }

    fn is_occupied(&self, position: &Packed<W>, cell: usize) -> bool {
        position.occupied().contains(cell)
    }

    fn passed(&self, position: &Packed<W>) -> Packed<W> {
        let mut passed = *position;
        passed.hand_to(position.turn() ^ 1);
        passed
    }

    #[inline]
    fn key(&self, position: &Packed<W>) -> [u64; 2] {
        position.key(self.game.kinds, self.game.has_hands)
    }

    #[inline]
    fn must_stop(&self) -> bool {
        self.count_node()
    }

    #[inline]
    fn has_halted(&self) -> bool {
        self.is_halted.get()
    }

    fn finished<T>(&self, value: T) -> Attempt<T> {
        self.is_halted.set(false);
        let ticked = self.limits.tick(self.nodes.take());
        self.halt.take().map_or(Ok(()), Err)?;
        ticked?;
        Ok(value)
    }
}
