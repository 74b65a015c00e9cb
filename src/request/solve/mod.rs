//! Arrangement problems as front ends ask them, and their reports.
//!
//! A [`SolveRequest`] is read into a typed [`Problem`], which poses a statement to the solver. What
//! that answers becomes a [`SolveReport`], which needs neither the library nor the problem any more.

mod answering;
mod army;
mod arrangement;
mod boards;
mod conjecture;
mod json;
mod listing;
mod outcome;
mod problem;
mod prose;
mod reading;
mod report;
mod request;
mod rows;
mod shard;
mod size;
mod subject;
#[cfg(test)]
mod tests;
mod wording;

pub use crate::arrange::{Class, PointGroup, Selection, Stop};
pub(super) use answering::Solving;
pub use army::Army;
pub use arrangement::Arrangement;
pub(crate) use arrangement::gallery;
pub(crate) use boards::Boards;
pub(crate) use conjecture::{Fitting, FormulaRequest};
pub(super) use listing::{ListRequest, RandomRequest};
pub use outcome::Outcome;
pub use problem::Problem;
pub use report::SolveReport;
pub use request::{Objective, ProblemKind, SolveRequest};
pub(crate) use rows::{Figure, Layout};
pub use shard::Shard;
pub(crate) use shard::{merge, read_shard};
