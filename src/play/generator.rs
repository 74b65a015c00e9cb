//! What counting and searching need of a generator of moves, so that they work with either one.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::plain::{Play, Referee};
use super::state::State;
use crate::board::Side;
use crate::error::Error;
use crate::limits::{Attempt, Halt, Limits};

/// The cells that a move leaves and reaches, by which a search recalls one that worked before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ends {
    /// `u32::MAX` for a drop.
    pub(super) origin: u32,
    pub(super) landing: u32,
    /// Where its piece ends, which is past `landing` if it goes on.
    reached: u32,
}

impl Ends {
    /// The origin of a drop is `usize::MAX`.
    #[inline(always)]
    pub(super) fn new(origin: usize, landing: usize, reached: usize) -> Ends {
        Ends { origin: origin as u32, landing: landing as u32, reached: reached as u32 }
    }

    pub(crate) fn of(play: &Play) -> Ends {
        Ends::new(play.attempted.origin.unwrap_or(usize::MAX), play.attempted.landing, play.landing)
    }

    /// Whether a move of the plain generator's has these ends and this outcome.
    pub(crate) fn are_of(self, play: &Play, after: &State) -> bool {
        Ends::of(play) == self && play.after == *after
    }

    pub(crate) fn origin(self) -> Option<usize> {
        (self.origin != u32::MAX).then_some(self.origin as usize)
    }

    pub(crate) fn reached(self) -> usize {
        self.reached as usize
    }
}

/// The error for an answer that the plain generator does not confirm, and so must not be shown.
pub(crate) fn disagreement() -> Error {
    Error::new(
        "two of the program's methods disagree on this position, so no answer is given; please report it",
    )
}

/// What is left of a problem's play.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// Whether the side to move is the one that must mate or stalemate.
    pub attacker_moves: bool,
    /// The most moves of that side, and of the other.
    pub moves: [u32; 2],
    pub is_check: bool,
}

/// The legal moves that a search wants.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Focus {
    All,
    /// At least the moves that leave the other side no move, in check or not as this says.
    Last {
        is_check: bool,
    },
    /// At least the moves after which the other side has such a move.
    BeforeLast {
        is_check: bool,
    },
    /// Some or none of those with these ends, if they can be had cheaply.
    Hint(Ends),
}

pub(super) type Visitor<'v, P> = &'v mut dyn FnMut(Ends, &P) -> bool;

/// Once a generator has halted, its answers mean nothing, and `finished` says why.
pub(super) trait Generator {
    type Position: Clone;

    fn pack(&self, state: &State) -> Self::Position;
    fn unpack(&self, position: &Self::Position) -> State;

    /// Whether the visitor says yes to a legal move, given with the position that it leads to.
    fn any(
        &self,
        position: &Self::Position,
        focus: Focus,
        visitor: Visitor<Self::Position>,
    ) -> bool;

    fn count(&self, position: &Self::Position) -> u64;

    /// The number of series of two legal moves.
    fn count_replies(&self, position: &Self::Position) -> u64 {
        let mut count = 0;
        self.any(position, Focus::All, &mut |_, after| {
            count += self.count(after);
            self.must_stop()
        });
        count
    }

    fn has_move(&self, position: &Self::Position) -> bool;

    /// Whether it is proved that not even both sides together could bring about the goal.
    fn is_hopeless(&self, _position: &Self::Position, _allowance: Allowance) -> bool {
        false
    }

    /// Whether the side to move is in check.
    fn is_check(&self, position: &Self::Position) -> bool;

    /// Whether the side that is not to move is in check.
    fn is_exposed(&self, position: &Self::Position) -> bool;

    /// Whether the game has ended for some other reason than a lack of moves.
    fn is_over(&self, position: &Self::Position) -> bool;

    fn is_occupied(&self, position: &Self::Position, cell: usize) -> bool;

    /// The same position with the other side to move.
    fn passed(&self, position: &Self::Position) -> Self::Position;

    /// A hash of 128 bits.
    fn key(&self, position: &Self::Position) -> [u64; 2];

    /// Counts a position visited, and says whether the generator has halted.
    fn must_stop(&self) -> bool;

    fn has_halted(&self) -> bool;

    fn finished<T>(&self, value: T) -> Attempt<T>;
}

/// The plain generator, for whatever the fast one does not compile.
pub(super) struct Plain<'g> {
    referee: Referee<'g>,
    limits: &'g Limits,
    halt: RefCell<Option<Halt>>,
}

impl<'g> Plain<'g> {
    pub(super) fn new(laws: &'g super::Laws, limits: &'g Limits) -> Plain<'g> {
        Plain { referee: Referee::new(laws, limits), limits, halt: RefCell::new(None) }
    }

    fn unless_halted<T: Default>(&self, work: impl FnOnce() -> Attempt<T>) -> T {
        if self.has_halted() {
            return T::default();
        }
        work().map_err(|halt| self.halt.replace(Some(halt))).unwrap_or_default()
    }

    fn legal(&self, state: &State) -> Vec<Play> {
        self.unless_halted(|| self.referee.legal(state))
    }

    fn is_in_check(&self, state: &State, side: Side) -> bool {
        self.unless_halted(|| self.referee.check(state, side)).is_some()
    }
}

impl Generator for Plain<'_> {
    type Position = State;

    fn pack(&self, state: &State) -> State {
        state.clone()
    }

    fn unpack(&self, state: &State) -> State {
        state.clone()
    }

    fn any(&self, state: &State, focus: Focus, visitor: Visitor<State>) -> bool {
        !matches!(focus, Focus::Hint(_))
            && self.legal(state).iter().any(|play| visitor(Ends::of(play), &play.after))
    }

    fn count(&self, state: &State) -> u64 {
        self.legal(state).len() as u64
    }

    fn has_move(&self, state: &State) -> bool {
        self.unless_halted(|| self.referee.has_move(state))
    }

    fn is_check(&self, state: &State) -> bool {
        self.is_in_check(state, state.turn)
    }

    fn is_exposed(&self, state: &State) -> bool {
        self.is_in_check(state, state.turn.opponent())
    }

    fn is_over(&self, state: &State) -> bool {
        self.unless_halted(|| self.referee.is_over(state))
    }

    fn is_occupied(&self, state: &State, cell: usize) -> bool {
        state.units[cell].is_some()
    }

    fn passed(&self, state: &State) -> State {
        state.passed()
    }

    fn key(&self, state: &State) -> [u64; 2] {
        [0_u8, 1].map(|half| BuildHasherDefault::<DefaultHasher>::default().hash_one((half, state)))
    }

    fn must_stop(&self) -> bool {
        self.unless_halted(|| Ok(self.limits.tick(1)?));
        self.has_halted()
    }

    fn has_halted(&self) -> bool {
        self.halt.borrow().is_some()
    }

    fn finished<T>(&self, value: T) -> Attempt<T> {
        self.halt.take().map_or(Ok(value), Err)
    }
}
