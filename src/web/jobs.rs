//! Searches that run in the background while the page asks after them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;

use super::limits::{MAX_SEARCHES, PATIENCE, SEARCH_MEMORY, SEARCH_TIME};
use super::refusal::Refusal;
use super::work::{Task, Work};
use crate::formats::json_line;
use crate::lang::Library;
use crate::limits::locked;
use crate::request::Control;

/// How long a poll waits for the outcome before it reports progress instead.
const POLL_TIME: Duration = Duration::from_millis(250);

pub(super) struct PageJobs {
    room: Arc<Semaphore>,
    next_number: AtomicU64,
    /// A job stays until its outcome is collected or it is abandoned.
    open: Arc<Mutex<BTreeMap<u64, Arc<PageJob>>>>,
}

struct PageJob {
    control: Control,
    polled: Arc<Notify>,
    /// The running work. `None` once the outcome has been collected.
    work: tokio::sync::Mutex<Option<Work>>,
}

impl PageJobs {
    pub(super) fn numbered_from(first: u64) -> PageJobs {
        let room = Arc::new(Semaphore::new(MAX_SEARCHES));
        PageJobs { room, next_number: first.into(), open: Arc::default() }
    }

    /// Gives the job's number.
    pub(super) fn start(&self, task: Task, library: &Library) -> Result<String, Refusal> {
        let permit = Arc::clone(&self.room).try_acquire_owned().map_err(|_| {
            let message =
                format!("{MAX_SEARCHES} searches are running already: cancel one, or wait");
            Refusal::new(503, message)
        })?;
        let control = Control::new().with_time_limit(SEARCH_TIME).with_memory_limit(SEARCH_MEMORY);
        let work = Some(Work::start(task, library, &control, permit)).into();
        let (number, polled) = (self.next_number.fetch_add(1, Relaxed), Arc::new(Notify::new()));
        locked(&self.open)
            .insert(number, Arc::new(PageJob { control, polled: polled.clone(), work }));
        let open = Arc::clone(&self.open);
        tokio::spawn(async move {
            while timeout(PATIENCE, polled.notified()).await.is_ok() {}
            locked(&open).remove(&number);
        });
        Ok(number.to_string())
    }

    pub(super) async fn poll(&self, number: u64) -> Result<String, Refusal> {
        let gone = || Refusal::new(404, "the search was dropped while the page or server was away");
        let job = locked(&self.open).get(&number).cloned().ok_or_else(gone)?;
        job.polled.notify_one();
        let mut work = job.work.lock().await;
        let Ok(outcome) = timeout(POLL_TIME, work.as_mut().ok_or_else(gone)?.outcome()).await
        else {
            return Ok(format!(r#"{{"progress":{}}}"#, json_line(&job.control.progress())));
        };
        *work = None;
        locked(&self.open).remove(&number);
        Ok(format!(r#"{{"done":{}}}"#, outcome?))
    }

    /// The next polls give what had been found. A job that has ended needs no cancelling.
    pub(super) fn cancel(&self, number: u64) {
        if let Some(job) = locked(&self.open).get(&number) {
            job.control.cancel();
        }
    }
}
