//! The limits of one search, and what it has found so far.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;

use crate::arrange::problem::placement::{Arrangement, Placement};
pub(crate) use crate::limits::Shard;
use crate::limits::{Limits, locked};

const PLANNED_SHARD_MEMORY: usize = 1 << 30;
const MOST_UNSAVED_EFFORT: u64 = 1 << 31;

/// What a search is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Working out what each piece guards from each cell.
    #[default]
    Preparing,
    /// Looking for the best arrangement, or for solutions.
    Searching,
    /// Finding T.
    Counting,
    /// Counting the symmetric arrangements, to find G.
    Classifying,
    /// Listing the arrangements.
    Listing,
}

/// What is known of the best score before the search ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// The best valid arrangement met, with its score.
    pub best: Option<(usize, Arrangement)>,
    /// A score that no arrangement is better than.
    pub bound: Option<usize>,
}

/// Shared by all the threads of a search.
#[derive(Debug)]
pub(crate) struct Run {
    most_is_best: bool,
    limits: Limits,
    shard: Shard,
    phase: Mutex<Phase>,
    findings: Mutex<Findings>,
}

impl Run {
    pub(crate) fn unlimited(most_is_best: bool) -> Run {
        Run {
            most_is_best,
            limits: Limits::none(),
            shard: Shard::WHOLE,
            phase: Mutex::default(),
            findings: Mutex::default(),
        }
    }

    pub(crate) fn with_limits(self, limits: Limits) -> Run {
        Run { limits, ..self }
    }

    /// Shards add up only if all divide the work alike, whatever their limits. So one that is
    /// refused memory must stop, even if its engine finds another way.
    pub(crate) fn with_shard(self, shard: Shard) -> Run {
        let limits = self.limits.with_final_refusals(shard != Shard::WHOLE);
        Run { shard, limits, ..self }
    }

    pub(crate) fn shard(&self) -> Shard {
        self.shard
    }

    pub(crate) fn enter(&self, phase: Phase) {
        *locked(&self.phase) = phase;
        self.start_stage(0);
    }

    pub(crate) fn phase(&self) -> Phase {
        *locked(&self.phase)
    }

    /// The memory to plan for. Every shard is told the same, so that all plan alike.
    pub(crate) fn memory_left(&self) -> usize {
        if self.shard != Shard::WHOLE {
            return PLANNED_SHARD_MEMORY;
        }
        self.limits.memory_left()
    }

    /// Limits the effort of a heuristic, in nanoseconds, if there is a checkpoint. Such work is not
    /// saved, so every resumed run does it again.
    pub(crate) fn unsaved(&self, effort: u64) -> u64 {
        if self.checkpoint().is_some() { effort.min(MOST_UNSAVED_EFFORT) } else { effort }
    }

    /// Records a valid arrangement for the whole problem.
    pub(crate) fn found(&self, score: usize, arrangement: &[Placement]) {
        let mut findings = self.findings();
        if findings.best.as_ref().is_none_or(|(best, _)| self.is_better(score, *best)) {
            findings.best = Some((score, arrangement.to_vec()));
        }
    }

    /// Records a proof that no arrangement for the whole problem is better than this.
    pub(crate) fn proved(&self, bound: usize) {
        let mut findings = self.findings();
        if findings.bound.is_none_or(|known| self.is_better(known, bound)) {
            findings.bound = Some(bound);
        }
    }

    pub(crate) fn findings(&self) -> MutexGuard<'_, Findings> {
        locked(&self.findings)
    }

    /// The least and the most that the best score can be, if there is a solution.
    pub(crate) fn bounds(&self, highest_score: usize) -> [usize; 2] {
        let findings = self.findings();
        let best = findings.best.as_ref().map(|(score, _)| *score);
        let (low, high) =
            if self.most_is_best { (best, findings.bound) } else { (findings.bound, best) };
        [low.unwrap_or(0), high.unwrap_or(usize::MAX)].map(|bound| bound.min(highest_score))
    }

    fn is_better(&self, score: usize, other: usize) -> bool {
        if self.most_is_best { score > other } else { score < other }
    }
}

impl Deref for Run {
    type Target = Limits;

    fn deref(&self) -> &Limits {
        &self.limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Stop;

    #[test]
    fn only_a_shard_stays_stopped_once_memory_is_refused() {
        for (count, afterwards) in [(1, Ok(())), (2, Err(Stop::Memory))] {
            let run = Run::unlimited(true)
                .with_limits(Limits::new(None, 10))
                .with_shard(Shard { index: 0, count });
            assert_eq!(run.claim(11).err(), Some(Stop::Memory));
            assert_eq!(run.tick(0), afterwards);
        }
    }
}
