//! Coverings on a fixed graph, which are set covers: choose *sites* (orbits of cells that may hold
//! pieces) so that every *target* (an orbit of cells that must be guarded) has a chosen guardian.
//!
//! The problem is reduced, and falls into [`components`]. For each, [`strategy`] races a
//! [`frontier`] sweep against a [`search`]. Both prune by a linear [`bound`] and by the covers that
//! a [`heuristic`] finds, and [`optimum`] finds the least cost. See docs/engines-cover.md.

mod bound;
mod components;
mod engine;
mod frontier;
mod heuristic;
mod method;
mod optimum;
mod search;
mod set_cover;
mod strategy;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::driver::engine::Engine;
use super::problem::graph::GraphProblem;
pub(crate) use method::{ENGINES, Method};

/// The named engine, unless it declines. With no name, each part of the problem goes to the
/// method that promises to be quicker.
pub(crate) fn engine(problem: Arc<GraphProblem>, name: Option<&str>) -> Option<Box<dyn Engine>> {
    let method: Option<Method> = name.map(str::parse).transpose().ok()?;
    if method.is_some_and(|method| !method.accepts(&problem)) {
        return None;
    }
    Some(Box::new(engine::Coverings::new(problem, method)))
}
