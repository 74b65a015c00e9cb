//! Arrangement problems: from a [`problem`] to P, T, G, classes and arrangements.
//!
//! The [`driver`] chooses an engine and puts the questions to it, and [`symmetry`] makes G from the
//! counts. An engine belongs to one of three families: [`unguard`] and [`cover`] on a fixed graph,
//! and [`general`] for the rest. Each family has the same names for the same jobs:
//!
//! | Module | Job |
//! |---|---|
//! | `method` | Names the family's methods. |
//! | `strategy` | Chooses among them. |
//! | `optimum` | Finds the best score. |
//! | `heuristic` | Finds good arrangements, with no proof. |
//! | `bound` | Proves that none is better. |
//! | `frontier` | Counts by dynamic programming. |
//! | `search` | Branches and bounds. |
//! | `components` | Solves independent parts apart. |
//!
//! [`domination`] adds minimal and connected coverings, and [`shared`] has what several families
//! use. See docs/engines.md.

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
