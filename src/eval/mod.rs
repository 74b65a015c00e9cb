//! The evaluator: piece x board -> automaton and tables; positions; guards, moves and safe cells.

#[cfg(any(test, fuzzing))]
pub(crate) mod agreement;
mod assertions;
mod automaton;
mod colouring;
mod compare;
mod compile;
mod content;
mod demands;
mod fixed;
mod frame;
mod horizon;
mod mobility;
mod mover;
mod notation;
#[cfg(any(test, fuzzing))]
pub(crate) mod plain;
mod position;
#[cfg(any(test, fuzzing))]
pub(crate) mod random;
mod table;
mod tabulate;
#[cfg(test)]
mod tests;
mod travel;
mod walk;

pub(crate) use assertions::failed_assertions;
pub(crate) use colouring::Colouring;
pub(crate) use compare::Difference;
pub(crate) use content::Content;
pub(crate) use demands::{Aim, Contents, Route, Tenant, VACANT};
pub(crate) use fixed::Blocking;
pub(crate) use mover::{Mover, MoverCache};
pub(crate) use notation::betza_of;
pub use position::{Position, Reach};
pub use table::GuardTable;
pub(crate) use travel::MoveGraph;
