//! Arrangement problems as front ends ask them, and their reports.
//!
//! A [`SolveRequest`] is read into a `Plan`, which poses a problem on each board. What the solver
//! answers becomes a [`SolveReport`], which needs neither the library nor the problem any more.

mod amounts;
mod answering;
mod army;
mod arrangement;
mod boards;
mod control;
mod export;
mod json;
mod memory;
mod plan;
mod prose;
mod report;
mod request;
mod rows;
mod shard;
mod subject;
#[cfg(test)]
mod tests;
mod wording;

pub use crate::arrange::{Class, Selection, Stop};
pub(crate) use amounts::{read_memory, read_seconds};
pub use arrangement::Arrangement;
pub(crate) use arrangement::gallery;
pub(crate) use boards::Boards;
pub use control::Control;
pub(crate) use control::{Progress, STACK_BYTES};
pub(crate) use export::{GraphFormat, GuardGraph};
pub use report::SolveReport;
pub use request::{Objective, ProblemKind, SolveRequest};
pub(crate) use rows::{Figure, Layout};
pub(crate) use shard::{merge, read_shard};
