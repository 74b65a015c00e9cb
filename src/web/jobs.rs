//! Searches that run in the background while the page asks after them.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::limits::{MAX_SEARCHES, PATIENCE, SEARCH_MEMORY, SEARCH_TIME, Slots};
use super::refusal::Refusal;
use crate::error::Error;
use crate::formats::json_line;
use crate::lang::Library;
use crate::request::solve::{Control, STACK_BYTES};

/// How long a poll waits for the outcome before it reports progress instead.
const POLL_TIME: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Jobs {
    slots: Slots<MAX_SEARCHES>,
    issued: AtomicU64,
    /// A job stays until its outcome is collected or it is abandoned.
    open: Arc<Mutex<BTreeMap<u64, Arc<Job>>>>,
}

struct Job {
    control: Control,
    last_polled: Mutex<Instant>,
    outcome: Mutex<Option<Result<String, Refusal>>>,
    finished: Condvar,
}

impl Jobs {
    /// Gives the job's number.
    pub(super) fn start<Asked: Send + 'static, Reply: Serialize + 'static>(
        &self,
        asked: Asked,
        library: &Library,
        answer: fn(Asked, &Library, &Control) -> Result<Reply, Error>,
    ) -> Result<String, Refusal> {
        let slot = self.slots.take().ok_or_else(|| {
            Refusal::new(
                503,
                format!("{MAX_SEARCHES} searches are running already: cancel one, or wait"),
            )
        })?;
        let job = Arc::new(Job {
            control: Control::new().with_time_limit(SEARCH_TIME).with_memory_limit(SEARCH_MEMORY),
            last_polled: Mutex::new(Instant::now()),
            outcome: Mutex::default(),
            finished: Condvar::new(),
        });
        let number = self.issued.fetch_add(1, Relaxed);
        self.open_until_abandoned(number, &job)?;
        let library = library.clone();
        spawn(move || {
            let outcome =
                match catch_unwind(AssertUnwindSafe(|| answer(asked, &library, &job.control))) {
                    Ok(Ok(reply)) => Ok(format!(r#"{{"done":{}}}"#, json_line(&reply))),
                    Ok(Err(error)) => Err(error.into()),
                    Err(_) => Err(Refusal::crashed()),
                };
            // Whoever sees the outcome may start another search at once.
            drop(slot);
            *lock(&job.outcome) = Some(outcome);
            job.finished.notify_all();
        })?;
        Ok(number.to_string())
    }

    pub(super) fn poll(&self, number: u64) -> Result<String, Refusal> {
        let job = lock(&self.open).get(&number).cloned();
        let job =
            job.ok_or_else(|| Refusal::new(404, "the search was dropped while the page was away"))?;
        *lock(&job.last_polled) = Instant::now();
        let waited = job
            .finished
            .wait_timeout_while(lock(&job.outcome), POLL_TIME, |outcome| outcome.is_none());
        let outcome = waited.unwrap_or_else(PoisonError::into_inner).0.take();
        let Some(outcome) = outcome else {
            return Ok(format!(r#"{{"progress":{}}}"#, json_line(&job.control.progress())));
        };
        lock(&self.open).remove(&number);
        outcome
    }

    /// The next polls give what had been found. A job that has ended needs no cancelling.
    pub(super) fn cancel(&self, number: u64) {
        if let Some(job) = lock(&self.open).get(&number) {
            job.control.cancel();
        }
    }

    fn open_until_abandoned(&self, number: u64, job: &Arc<Job>) -> Result<(), Refusal> {
        let (open, watched) = (Arc::clone(&self.open), Arc::downgrade(job));
        spawn(move || {
            while let Some(job) = watched.upgrade() {
                if lock(&job.last_polled).elapsed() > PATIENCE {
                    job.control.cancel();
                    lock(&open).remove(&number);
                }
                drop(job);
                thread::sleep(POLL_TIME);
            }
        })?;
        lock(&self.open).insert(number, Arc::clone(job));
        Ok(())
    }
}

pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Refusal> {
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    spawned.map(drop).map_err(|cause| Refusal::new(503, format!("cannot start a thread: {cause}")))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
