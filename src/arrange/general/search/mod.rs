//! Searches for the arrangements with one score.
//!
//! [`bitset`] takes any problem. [`lines`] and [`biclique`] each take one kind of problem, on which
//! they prune far more. [`sat`] hands a problem to a clause-learning solver, which is good at
//! finding one arrangement where there are few.

mod biclique;
pub(super) mod bitset;
mod facts;
mod lines;
mod sat;
mod tree;

use std::ops::ControlFlow;
use std::sync::Arc;

use facts::Facts;

use super::method::Method;
use super::ways::Ways;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::arrange::shared::jobs::{Tally, Wanted};
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

/// The arrangements that are wanted.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub score: usize,
    pub orbits: &'a Orbits,
}

/// What a limited effort has shown of a question.
pub(super) enum Guess {
    Found(Arrangement),
    Impossible,
    Unsettled,
}

/// Effort is counted in *nodes*, each of which takes well under a microsecond.
pub(super) trait Search: Send + Sync {
    fn method(&self) -> Method;

    /// About how many nodes it would take to explore the whole tree.
    fn size(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<f64>;

    fn explore(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Tally>;

    /// Lists until told to stop, or until about `budget` nodes are spent.
    fn list(&self, question: Question, budget: u64, run: &Run, visit: &mut Visitor) -> Limited<()>;

    /// Whether, asked for one arrangement, it looks for any with that score or a better one.
    fn finds_better(&self) -> bool {
        false
    }

    /// Whether the score is impossible for a reason that needs no search.
    fn rules_out(&self, _score: usize) -> bool {
        false
    }

    /// Looks for one arrangement by a heuristic, if it has one.
    fn guess(&self, _score: usize, _nodes: u64, _run: &Run) -> Limited<Guess> {
        Ok(Guess::Unsettled)
    }

    /// The first arrangement, if the walk comes to one at once.
    fn dive(&self, question: Question, run: &Run) -> Limited<Option<Arrangement>> {
        let mut found = None;
        self.list(question, 1, run, &mut |example| {
            found = Some(example.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(found)
    }
}

/// The searches that suit the problem, or only the one that is `forced`.
pub(super) fn searches(
    problem: &Arc<Problem>,
    ways: &Arc<Ways>,
    forced: Option<Method>,
    run: &Run,
) -> Limited<Vec<Arc<dyn Search>>> {
    let is_wanted = |method| forced.is_none_or(|only| only == method || only == Method::Frontier);
    let mut searches: Vec<Arc<dyn Search>> = Vec::new();
    if is_wanted(Method::Lines) {
        searches.extend(lines::new(problem, forced == Some(Method::Lines), run)?);
    }
    if bitset::accepts(problem) {
        let _claim = run.claim(problem.placements() * problem.placements() / 2)?;
        let facts = Facts::new(problem, ways, run)?;
        if is_wanted(Method::Bitset) {
            searches.extend(bitset::new(problem, ways, &facts, run)?);
        }
        if is_wanted(Method::Biclique) {
            searches.extend(biclique::new(problem, ways, &facts));
        }
    }
    if is_wanted(Method::Sat) {
        searches.extend(sat::new(problem, ways));
    }
    Ok(searches)
}

/// The numbers of the squads in up to `most` of the armies that an arrangement with this score
/// could have.
pub(super) fn musters(problem: &Problem, score: usize, most: usize) -> Vec<Vec<usize>> {
    let army = problem.squads.iter().filter_map(|squad| squad.count).fold(0, usize::saturating_add);
    let pieces = if problem.goal.counts_pieces() { score } else { army };
    if pieces <= problem.cells.len() { problem.musters(pieces, most) } else { Vec::new() }
}
