//! Play: the legal moves of a game under its rules, and the questions that build on them.
//!
//! `plain` reads a rulebook's clauses as they stand, and is the meaning of the language. It lists
//! and names moves, and says why one is illegal. `fast` compiles the same clauses for counting and
//! searching, and is held to `plain` by the tests.

#[cfg(test)]
pub(crate) mod agreement;
mod ending;
mod engine;
mod fast;
mod generator;
mod laws;
mod line;
mod notation;
mod perft;
mod plain;
mod problem;
mod state;

pub(crate) use ending::{MAX_PIECES, solve_ending};
pub(crate) use generator::{Ends, disagreement};
pub(crate) use laws::{Array, Laws};
pub(crate) use line::{Line, line};
pub(crate) use notation::{Named, algebraic, named_moves, read_move};
pub(crate) use perft::perft;
pub(crate) use plain::{Ending, Event, Play, Referee, hand_error};
pub(crate) use problem::{MAX_LINES, Solution, SolutionNode, Stipulation, Try, Wanted, solve};
pub(crate) use state::{Owner, State, Unit};
