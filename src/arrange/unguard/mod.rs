//! Unguards on a fixed graph, which are its independent sets.
//!
//! The graph falls into [`components`]. The largest sets of a bipartite one come from a
//! [`matching`]. For anything else [`strategy`] chooses among a [`frontier`] sweep, a [`search`]
//! and a count by [`clusters`], and [`optimum`] finds the best size. See docs/engines-unguard.md.

mod bound;
mod clusters;
mod components;
mod conflicts;
mod effort;
mod engine;
mod frontier;
mod heuristic;
mod matching;
mod method;
mod optimum;
mod search;
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use engine::engine;
pub(crate) use method::ENGINES;
