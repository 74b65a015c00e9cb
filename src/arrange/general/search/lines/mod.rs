//! One kind of piece with a limit on each piece's guardians, where the guards run along lines.
//!
//! On a line, each piece guards the next one either way, so m pieces make m − 1 mutual guards.
//! The limit allows only so many of those in all, and so the pieces must use many different lines.

mod heuristic;
mod layout;
mod walk;

use std::sync::Arc;

use layout::Layout;
use walk::Walk;

use super::tree::Tree;
use super::{Guess, Method, Question, Search, musters};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Visitor;
use crate::arrange::problem::{Guardians, Problem};
use crate::arrange::shared::jobs::{Tally, Wanted};
use crate::limits::Limited;

/// Where every line is shorter than this, counting lines prunes too little to be worth it.
const LONG_LINE: usize = 4;

struct Lines {
    problem: Arc<Problem>,
    layout: Layout,
    /// The guardians that a piece may have, cut down to what the lines allow.
    least: u8,
    most: u8,
}

/// The search by lines. `None` if it cannot take the problem or, unless `is_forced`, if the other
/// searches suit it better.
pub(super) fn new(
    problem: &Arc<Problem>,
    is_forced: bool,
    run: &Run,
) -> Limited<Option<Arc<dyn Search>>> {
    let is_plain = problem.squads.len() == 1
        && problem.sides == 1
        && problem.goal.counts_pieces()
        && problem.vacant == Guardians::ANY
        && !problem.has_global_demands()
        && !problem.opposite_colours;
    let most = problem.occupied.most.filter(|&most| is_plain && (is_forced || most > 0));
    let Some(most) = most else { return Ok(None) };
    let suits = |layout: &Layout| is_forced || layout.lines.iter().any(|l| l.len() >= LONG_LINE);
    Ok(Layout::new(problem, run)?.filter(suits).map(|layout| {
        let most = most.min(2 * layout.families) as u8;
        let least = problem.occupied.least.min(u8::MAX.into()) as u8;
        Arc::new(Lines { problem: problem.clone(), layout, least, most }) as _
    }))
}

impl Lines {
    /// The most mutual guards that so many pieces can have.
    fn most_guards(&self, pieces: usize) -> usize {
        pieces * usize::from(self.most) / 2
    }
}

impl Search for Lines {
    fn method(&self) -> Method {
        Method::Lines
    }

    fn size(&self, question: Question, _: Wanted, run: &Run) -> Limited<f64> {
        Walk { search: self, question }.size(run)
    }

    fn explore(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Tally> {
        let name =
            (self.method(), format!("{:?}", **self.problem), question.score, question.orbits);
        Walk { search: self, question }.explore(name, wanted, run)
    }

    fn list(&self, question: Question, budget: u64, run: &Run, visit: &mut Visitor) -> Limited<()> {
        Walk { search: self, question }.list(budget, run, visit)
    }

    /// Each mutual guard gives two pieces a guardian, so their number can also be wrong by parity.
    fn rules_out(&self, pieces: usize) -> bool {
        let forced: usize = self.layout.sizes.iter().map(|&size| pieces.saturating_sub(size)).sum();
        let needed = (pieces * usize::from(self.least)).div_ceil(2);
        forced.max(needed) > self.most_guards(pieces)
            || musters(&self.problem, pieces, 1).is_empty()
    }

    fn guess(&self, pieces: usize, nodes: u64, run: &Run) -> Limited<Guess> {
        if self.rules_out(pieces) {
            return Ok(Guess::Impossible);
        }
        Ok(heuristic::slide(self, pieces, nodes, run)?.map_or(Guess::Unsettled, Guess::Found))
    }
}
