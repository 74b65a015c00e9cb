//! Limits on time and memory, and cancelling, for any long piece of work.
//!
//! Work calls [`Limits::tick`] as it goes and [`Limits::claim`] before it allocates, and passes
//! on the [`Stop`] that either returns.

mod checkpoint;
mod halt;
mod shard;
mod threads;

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::error::Error;

pub(crate) use checkpoint::{Checkpoint, Key};
pub(crate) use halt::{Attempt, Halt, stop_of};
pub(crate) use shard::Shard;
pub(crate) use threads::{attempt_each, each_in_parallel, in_parallel};

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// The search reached the time limit.
    Time,
    /// The search would have gone over the memory limit.
    Memory,
    /// The search was cancelled, as by Ctrl-C.
    Cancelled,
}

/// The result of work that only a limit can stop.
pub(crate) type Limited<T> = Result<T, Stop>;

/// Does some work with no limits, so that it cannot be stopped.
#[inline]
pub(crate) fn unlimited<T>(work: impl FnOnce(&Limits) -> Limited<T>) -> T {
    static NONE: LazyLock<Limits> = LazyLock::new(Limits::none);
    work(&NONE).expect("there is no limit to stop it")
}

/// Does work that may fail, with no limits to stop it.
pub(crate) fn unlimited_attempt<T>(work: impl FnOnce(&Limits) -> Attempt<T>) -> Result<T, Error> {
    unlimited(|limits| match work(limits) {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Failed(error)) => Ok(Err(error)),
        Err(Halt::Stopped(stop)) => Err(stop),
    })
}

/// The limits of one piece of work. Its clones share the memory held and the count of nodes.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    memory_limit: usize,
    refusals_are_final: bool,
    usage: Arc<Usage>,
    checkpoint: Option<Arc<Checkpoint>>,
}

#[derive(Debug, Default)]
struct Usage {
    bytes: AtomicUsize,
    nodes: AtomicU64,
    /// Jobs done and jobs in all, in the present stage.
    progress: [AtomicU64; 2],
    /// Whether a claim has been refused where refusals are final.
    is_starved: AtomicBool,
}

impl Limits {
    pub(crate) fn none() -> Limits {
        Limits::new(None, usize::MAX)
    }

    pub(crate) fn new(deadline: Option<Instant>, memory_limit: usize) -> Limits {
        let (cancelled, usage, checkpoint) = Default::default();
        Limits { deadline, cancelled, memory_limit, refusals_are_final: false, usage, checkpoint }
    }

    /// The work stops once the flag is set.
    pub(crate) fn with_cancel_flag(self, cancelled: Arc<AtomicBool>) -> Limits {
        Limits { cancelled, ..self }
    }

    /// Whether one refused claim makes every later tick fail.
    pub(crate) fn with_final_refusals(self, refusals_are_final: bool) -> Limits {
        Limits { refusals_are_final, ..self }
    }

    pub(crate) fn refusals_are_final(&self) -> bool {
        self.refusals_are_final
    }

    pub(crate) fn with_checkpoint(self, checkpoint: Option<Arc<Checkpoint>>) -> Limits {
        Limits { checkpoint, ..self }
    }

    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_deref()
    }

    /// Records work done, and fails if it must stop. Call it about once a millisecond.
    pub(crate) fn tick(&self, nodes: u64) -> Limited<()> {
        self.usage.nodes.fetch_add(nodes, Relaxed);
        if self.cancelled.load(Relaxed) {
            return Err(Stop::Cancelled);
        }
        self.check_refusals()?;
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Ticks on one turn in `period`, for loops whose turns are short.
    #[inline]
    pub(crate) fn tick_every(&self, period: usize, turn: usize) -> Limited<()> {
        if turn.is_multiple_of(period) { self.tick(0) } else { Ok(()) }
    }

    /// Fails if a claim has been refused and refusals are final.
    pub(crate) fn check_refusals(&self) -> Limited<()> {
        if self.usage.is_starved.load(Relaxed) { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Records that the work lacks memory, and has no way to do with less.
    pub(crate) fn refusal(&self) -> Stop {
        self.usage.is_starved.store(self.refusals_are_final, Relaxed);
        Stop::Memory
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.usage.nodes.load(Relaxed)
    }

    /// Starts a stage of so many jobs, for the progress bar.
    pub(crate) fn start_stage(&self, jobs: usize) {
        self.usage.progress[0].store(0, Relaxed);
        self.usage.progress[1].store(jobs as u64, Relaxed);
    }

    pub(crate) fn finish_job(&self) {
        self.usage.progress[0].fetch_add(1, Relaxed);
    }

    /// Jobs done and jobs in all. There are none if the stage is not split into jobs.
    pub(crate) fn jobs(&self) -> [u64; 2] {
        self.usage.progress.each_ref().map(|jobs| jobs.load(Relaxed))
    }

    /// Claims memory before it is allocated, until the claim is dropped.
    pub(crate) fn claim(&self, bytes: usize) -> Limited<Claim> {
        let mut claim = Claim { limits: self.clone(), bytes: 0 };
        claim.resize(bytes)?;
        Ok(claim)
    }

    pub(crate) fn memory_left(&self) -> usize {
        self.memory_limit.saturating_sub(self.usage.bytes.load(Relaxed))
    }
}

/// Memory that counts against the limit. Keep it beside the table that it is for.
#[derive(Debug)]
pub(crate) struct Claim {
    limits: Limits,
    bytes: usize,
}

impl Claim {
    pub(crate) fn resize(&mut self, bytes: usize) -> Limited<()> {
        self.try_resize(bytes).map_err(|_| self.limits.refusal())
    }

    /// Resizes the claim for work that can do with less, so that a refusal is never final.
    pub(crate) fn try_resize(&mut self, bytes: usize) -> Limited<()> {
        let Limits { memory_limit, usage, .. } = &self.limits;
        let resized =
            |held: usize| (held - self.bytes).checked_add(bytes).filter(|sum| sum <= memory_limit);
        usage.bytes.fetch_update(Relaxed, Relaxed, resized).map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.limits.usage.bytes.fetch_sub(self.bytes, Relaxed);
    }
}

/// Locks a mutex even if a thread panicked with it, since that panic is reported by itself.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
