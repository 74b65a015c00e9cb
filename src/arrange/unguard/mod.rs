//! Unguards on a fixed graph, which are its independent sets. See docs/engines-unguard.md.

mod anchor;
mod branch;
mod climb;
mod cliques;
mod closed;
mod conflicts;
mod cycles;
mod effort;
mod engine;
mod job;
mod lanes;
mod layout;
mod local;
mod matching;
mod method;
mod part;
mod planner;
mod pool;
mod priced;
mod pricing;
mod product;
mod relaxation;
mod route;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod window;

pub(crate) use engine::engine;
pub(crate) use method::ENGINES;
