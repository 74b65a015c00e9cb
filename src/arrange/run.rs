//! The limits of one search, and what it has found so far.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::placement::{Arrangement, Placement};

const PLANNED_SHARD_MEMORY: usize = 1 << 30;

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// It reached the time limit.
    Time,
    /// It would have gone over the memory limit.
    Memory,
    /// It was cancelled, as by Ctrl-C.
    Cancelled,
}

/// What a search is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    #[default]
    Preparing,
    Searching,
    Counting,
    Classifying,
    Listing,
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// One of `count` deterministic parts of a count, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Whether the job with this number is this shard's. Work that does not split is job 0.
    pub(crate) fn owns(self, job: usize) -> bool {
        job % self.count == self.index
    }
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
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    memory_limit: usize,
    shard: Shard,
    memory_held: AtomicUsize,
    /// Whether a shard has been refused memory.
    is_starved: AtomicBool,
    nodes: AtomicU64,
    /// Jobs done and jobs in all, in the present stage.
    progress: [AtomicU64; 2],
    phase: Mutex<Phase>,
    findings: Mutex<Findings>,
}

impl Run {
    pub(crate) fn unlimited(most_is_best: bool) -> Run {
        Run {
            most_is_best,
            deadline: None,
            cancelled: Arc::default(),
            memory_limit: usize::MAX,
            shard: Shard::WHOLE,
            memory_held: AtomicUsize::new(0),
            is_starved: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            progress: Default::default(),
            phase: Mutex::default(),
            findings: Mutex::default(),
        }
    }

    pub(crate) fn with_limits(self, deadline: Option<Instant>, memory_limit: usize) -> Run {
        Run { deadline, memory_limit, ..self }
    }

    /// The search stops once the flag is set.
    pub(crate) fn with_cancel_flag(self, cancelled: Arc<AtomicBool>) -> Run {
        Run { cancelled, ..self }
    }

    pub(crate) fn with_shard(self, shard: Shard) -> Run {
        Run { shard, ..self }
    }

    pub(crate) fn shard(&self) -> Shard {
        self.shard
    }

    /// Records work done, and fails if the search must stop. Call it about once a millisecond.
    pub(crate) fn tick(&self, nodes: u64) -> Outcome<()> {
        self.nodes.fetch_add(nodes, Relaxed);
        if self.cancelled.load(Relaxed) {
            return Err(Stop::Cancelled);
        }
        self.check_share()?;
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Ticks on one turn in `period`, for loops whose turns are short.
    #[inline]
    pub(crate) fn tick_every(&self, period: usize, turn: usize) -> Outcome<()> {
        if turn.is_multiple_of(period) { self.tick(0) } else { Ok(()) }
    }

    /// Shards add up only if all divide the work alike, whatever their limits. So one that was
    /// refused memory must stop, even if its engine found another way.
    pub(super) fn check_share(&self) -> Outcome<()> {
        if self.is_starved.load(Relaxed) { Err(Stop::Memory) } else { Ok(()) }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Starts a stage of so many jobs, for the progress bar.
    pub(crate) fn start_stage(&self, jobs: usize) {
        self.progress[0].store(0, Relaxed);
        self.progress[1].store(jobs as u64, Relaxed);
    }

    pub(crate) fn finish_job(&self) {
        self.progress[0].fetch_add(1, Relaxed);
    }

    /// Jobs done and jobs in all. There are none if the stage is not split into jobs.
    pub(crate) fn jobs(&self) -> [u64; 2] {
        self.progress.each_ref().map(|jobs| jobs.load(Relaxed))
    }

    pub(super) fn enter(&self, phase: Phase) {
        *self.phase.lock().unwrap_or_else(PoisonError::into_inner) = phase;
        self.start_stage(0);
    }

    pub(crate) fn phase(&self) -> Phase {
        *self.phase.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Claims memory before it is allocated, until the claim is dropped.
    pub(crate) fn claim(&self, bytes: usize) -> Outcome<Claim<'_>> {
        let mut claim = Claim { run: self, bytes: 0 };
        claim.resize(bytes)?;
        Ok(claim)
    }

    /// For planning. Every shard is told the same, so that all plan alike.
    pub(crate) fn memory_left(&self) -> usize {
        if self.shard != Shard::WHOLE {
            return PLANNED_SHARD_MEMORY;
        }
        self.memory_limit.saturating_sub(self.memory_held.load(Relaxed))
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
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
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

/// Memory that counts against the limit.
#[derive(Debug)]
pub(crate) struct Claim<'a> {
    run: &'a Run,
    bytes: usize,
}

impl Claim<'_> {
    pub(crate) fn resize(&mut self, bytes: usize) -> Outcome<()> {
        let limit = self.run.memory_limit;
        let resized = |held: usize| (held - self.bytes).checked_add(bytes).filter(|&n| n <= limit);
        if self.run.memory_held.fetch_update(Relaxed, Relaxed, resized).is_err() {
            self.run.is_starved.store(self.run.shard != Shard::WHOLE, Relaxed);
            return Err(Stop::Memory);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.run.memory_held.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shard_stays_stopped_once_memory_is_refused() {
        for (count, afterwards) in [(1, Ok(())), (2, Err(Stop::Memory))] {
            let run =
                Run::unlimited(true).with_limits(None, 10).with_shard(Shard { index: 0, count });
            assert_eq!(run.claim(11).err(), Some(Stop::Memory));
            assert_eq!(run.tick(0), afterwards);
        }
    }
}
