//! Arrangement problems: problem -> engine -> P, T, G, classes and arrangements.
//!
//! `solver` and `stream` drive an engine, which `choice` picks. See docs/engines.md.

mod cover;
mod domination;
mod driver;
mod general;
mod problem;
mod shared;
mod symmetry;
#[cfg(test)]
mod tests;
mod unguard;

pub use crate::limits::Stop;
pub(crate) use driver::dispatch::{checked_engine_name, engine_names};
pub use driver::list::Selection;
pub(crate) use driver::list::{Classifier, Specimen, draw, list};
pub use driver::run::Phase;
pub(crate) use driver::run::{Run, Shard};
pub(crate) use driver::solve::{Answer, Counting, SolverQuery, best_so_far, solve};
pub(crate) use problem::graph::{Rule, guard_graph};
pub(crate) use problem::placement::{Placement, go_on_if};
pub(crate) use problem::sides::MAX_SIDES;
pub(crate) use problem::{Arbiter, Goal, Guardians, Problem, Squad, Statement};
pub(crate) use symmetry::burnside::Formula;
pub use symmetry::class::Class;
pub use symmetry::point_group::PointGroup;
