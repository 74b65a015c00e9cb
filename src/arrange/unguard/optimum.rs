//! The search for a largest set.
//!
//! Heuristics raise the best set while exact methods lower the ceiling. Both get more effort
//! whenever neither gets anywhere, so both bounds are good whenever the run is stopped.

use super::conflicts::Vertex;
use super::effort::{ENDLESS, Effort};
use super::heuristic::LocalSearch;
use super::strategy::{Plan, Question, Strategy};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::shared::counts::{Counts, Window};
use crate::frontier::Record;
use crate::limits::Limited;

pub(super) struct Optimiser {
    local: LocalSearch,
    effort: Effort,
    /// Whether the local search has had its turn at this effort.
    has_wandered: bool,
    /// How many sizes, from the ceiling down, the next exact attempt looks at.
    stride: usize,
}

impl Optimiser {
    pub(super) fn new(strategy: &Strategy) -> Optimiser {
        let (local, effort) = (LocalSearch::new(&strategy.graph), 8 * strategy.set_up_effort());
        Optimiser { local, effort, has_wandered: false, stride: 1 }
    }

    pub(super) fn best(&self) -> &[Vertex] {
        &self.local.best
    }

    /// One turn, while the best set is below the ceiling. A sweep that finds a largest set also
    /// gives their number. With a `goal` between the two, all that matters is whether it is reached.
    pub(super) fn advance(
        &mut self,
        strategy: &mut Strategy,
        goal: Option<usize>,
        run: &Run,
    ) -> Limited<Option<Counts>> {
        let (graph, ceiling) = (strategy.graph.clone(), strategy.ceiling);
        if !std::mem::replace(&mut self.has_wandered, true) {
            return self
                .local
                .improve(&graph, goal.unwrap_or(ceiling), run.unsaved(self.effort / 8), run)
                .map(|()| None);
        }
        let better = self.best().len() + 1;
        let least = goal.unwrap_or((ceiling + 1).saturating_sub(self.stride).max(better));
        let question = Question {
            window: Window { least, most: ceiling },
            heaviest_only: true,
            record: Record::Example,
            budget: self.effort,
            shard: Shard::WHOLE,
        };
        let plan = strategy.plan(question, run);
        strategy.ceiling = strategy.relaxed_ceiling();
        let (found, counts) = match plan? {
            Plan::Nothing => (None, None),
            Plan::Counted(_) => unreachable!("the example is recorded"),
            Plan::Swept(swept, order) => {
                let found = swept.paths.map(|paths| order.vertices(paths.first()));
                strategy.ceiling = found.as_ref().map_or(strategy.ceiling, Vec::len);
                (found, Some(swept.counts).filter(|counts| !counts.is_empty()))
            }
            Plan::Search(search, window, likely) if likely / 4 <= self.effort => {
                (search.first(window, likely, run)?, None)
            }
            Plan::Search(..) if self.stride > 1 => {
                self.stride = 1;
                return Ok(None);
            }
            Plan::Search(search, window, _) => {
                match search.dive(
                    Window { least: better, ..window },
                    run.unsaved(self.effort / 4),
                    run,
                )? {
                    Some(set) => self.local.offer(&graph, set),
                    None => {
                        (self.effort, self.has_wandered) =
                            ((4 * self.effort).min(ENDLESS / 8), false)
                    }
                }
                return Ok(None);
            }
        };
        match found {
            Some(set) => self.local.offer(&graph, set),
            None => {
                strategy.ceiling = strategy.ceiling.min(least - 1);
                self.stride = (2 * self.stride).min(ceiling + 1 - better);
            }
        }
        Ok(counts)
    }
}
