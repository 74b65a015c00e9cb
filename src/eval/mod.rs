//! The evaluator: it compiles a piece for a board, and says what the piece does in a position.
//!
//! `proofs` builds on it to say what holds in every position, and `oracles` checks it in tests.

mod assertions;
mod automaton;
mod compile;
mod content;
mod demands;
mod index;
mod lists;
mod meter;
mod mover;
#[cfg(any(test, fuzzing))]
mod oracles;
mod position;
mod proofs;
mod table;
mod tabulate;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use assertions::failed_assertions;
pub(crate) use content::{Content, Ground, holds};
pub(crate) use demands::{Aim, Contents, Route, Tenant, VACANT, Way, WaysByCell};
pub(crate) use mover::{Mover, MoverCache};
#[cfg(any(test, fuzzing))]
pub(crate) use oracles::{agreement, plain, random};
pub use position::{Position, Reach};
pub use proofs::Colouring;
pub(crate) use proofs::{Blocking, Difference, MoveGraph, betza_of, idle_terms};
pub use table::GuardTable;
