//! Chess problems: `search` decides where play succeeds, and `solution` writes that play out.

mod search;
mod solution;
mod stipulation;
mod table;

pub(super) use search::{SharedSearch, Stage, solves};
#[cfg(test)]
pub(super) use solution::solve_with;
pub(crate) use solution::{MAX_LINES, Solution, SolutionNode, Try, Wanted, solve};
pub(crate) use stipulation::Stipulation;
