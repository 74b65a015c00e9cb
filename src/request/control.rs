//! Limits on any work, and a way to watch or cancel it from another thread.

use std::io;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, mpsc};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use super::memory::{address_space, default_limit};
use super::solve::{Arrangement, Solving};
use crate::arrange::Phase;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::limits::{Limits, Stop, locked};

const MAX_THREADS: usize = 1024;
/// The stack of every thread that answers requests: more than a main thread has.
pub(crate) const STACK_BYTES: usize = 16 << 20;
/// The address space that a thread takes: its stack, and an arena of the C library's allocator.
const THREAD_BYTES: usize = STACK_BYTES + (64 << 20);
/// How long work may go on past a limit, in a step that does not look at the limits.
const GRACE: Duration = Duration::from_millis(500);

/// The limits and threads of any work. A clone, on any thread, can watch it or cancel it.
///
/// ```
/// use std::time::Duration;
/// use leaprider::{Control, Library, SolveRequest, Stop};
///
/// let control = Control::new().with_time_limit(Duration::from_millis(50)).with_threads(1);
/// let report = SolveRequest::cover("queen", "40").solve(&Library::standard(), &control)?;
/// assert_eq!(report.stopped(), Some(Stop::Time));
/// assert_eq!(report.total(), None);
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control {
    time_limit: Option<Duration>,
    /// When the time began, if that was before the call.
    start: Option<Instant>,
    memory_limit: Option<usize>,
    threads: Option<usize>,
    cancelled: Arc<AtomicBool>,
    watched: Arc<Mutex<Option<Arc<Watched>>>>,
}

/// Work whose progress a control can see.
#[derive(Debug)]
pub(super) enum Watched {
    Search(Solving),
    Work(Limits),
}

/// How far some work has come.
///
/// ```
/// use leaprider::{Board, Control, Library, Problem};
///
/// let problem = Problem::cover(&Library::standard().piece("queen")?, &Board::new(24, 24)?);
/// let control = Control::new().with_threads(1);
/// std::thread::scope(|scope| {
///     scope.spawn(|| problem.solve(&control));
///     while control.progress().is_none_or(|progress| progress.nodes == 0) {
///         std::thread::sleep(std::time::Duration::from_millis(5));
///     }
///     let [least, most] = control.progress().unwrap().bounds.unwrap();
///     control.cancel();
///     assert!(least <= 13 && 13 <= most);
/// });
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The board of an arrangement problem, which may be one of a range.
    #[serde(skip)]
    pub board: Option<Board>,
    /// What is being done.
    pub phase: Phase,
    /// The jobs of the present stage that are done.
    pub done: u64,
    /// All the jobs of the present stage. There are none if it is not split into jobs.
    pub jobs: u64,
    /// The positions or partial arrangements visited so far.
    pub nodes: u64,
    /// In an arrangement problem, the bounds of P or of the goal's number of cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[usize; 2]>,
}

impl Progress {
    pub(super) fn of(limits: &Limits) -> Progress {
        let ([done, jobs], nodes) = (limits.jobs(), limits.nodes());
        Progress { board: None, phase: Phase::Searching, done, jobs, nodes, bounds: None }
    }
}

/// The limits of one call, which may solve many boards.
pub(super) struct Allowance {
    /// The control, with its time begun.
    control: Control,
    pub pool: ThreadPool,
}

impl Control {
    /// No time limit, every core, and a memory limit below what the machine allows.
    pub fn new() -> Control {
        Control::default()
    }

    /// The time for each call, with all its boards together.
    #[must_use]
    pub fn with_time_limit(self, limit: Duration) -> Control {
        Control { time_limit: Some(limit), start: None, ..self }
    }

    /// The bytes that the work's tables may take.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Control {
        Control { memory_limit: Some(bytes), ..self }
    }

    /// The number of threads, from 1 to 1024. The answer is the same for any number.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Control {
        Control { threads: Some(threads), ..self }
    }

    /// Stops every search under this control or a clone of it, now and later.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// A control with these limits. `None` leaves a limit as `new` has it.
    pub(crate) fn limited(
        time_limit: Option<Duration>,
        memory_limit: Option<usize>,
        threads: Option<usize>,
    ) -> Control {
        Control { time_limit, memory_limit, threads, ..Control::default() }
    }

    pub(crate) fn threads(&self) -> Result<usize> {
        static USUAL: LazyLock<usize> = LazyLock::new(|| {
            // Under `ulimit -v`, half is for the tables and a quarter for the threads.
            let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
            cores.min(address_space() / 4 / THREAD_BYTES).clamp(1, MAX_THREADS)
        });
        let threads = self.threads.unwrap_or_else(|| *USUAL);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::new(format!(
                "the number of threads must be from 1 to {MAX_THREADS}"
            )));
        }
        Ok(threads)
    }

    /// The same control, with its time running from now for all the calls that follow.
    pub(crate) fn started(&self) -> Control {
        Control { start: self.start.or(Some(Instant::now())), ..self.clone() }
    }

    /// The same control, with its memory divided among so many searches that run at once.
    pub(crate) fn shared_by(&self, searches: usize) -> Control {
        self.clone().with_memory_limit(self.memory_limit() / searches.max(1))
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.memory_limit.unwrap_or_else(default_limit).min(address_space() / 2)
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// How far the work has come. `None` unless some is running under this control or a clone of
    /// it.
    pub fn progress(&self) -> Option<Progress> {
        let watched = locked(&self.watched).clone()?;
        Some(match &*watched {
            Watched::Search(search) => search.progress(),
            Watched::Work(limits) => Progress::of(limits),
        })
    }

    /// The best arrangement that the running search has met.
    pub fn best_so_far(&self) -> Option<Arrangement> {
        let watched = locked(&self.watched).clone()?;
        let Watched::Search(search) = &*watched else { return None };
        search.clone().best_so_far()
    }

    /// The limits of one call that works on the caller's thread.
    pub(crate) fn limits(&self) -> Limits {
        let start = self.start.unwrap_or_else(Instant::now);
        let deadline = self.time_limit.and_then(|limit| start.checked_add(limit));
        let (space, threads) = (address_space(), self.threads().unwrap_or(1));
        let room = space.saturating_sub(threads * THREAD_BYTES).max(space / 4) / 2;
        let memory = self.memory_limit().min(room);
        Limits::new(deadline, memory).with_cancel_flag(self.cancelled.clone())
    }

    /// Does some work within the limits, where rayon has the control's threads and `progress` can
    /// see the nodes and jobs that it records.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce(&Limits) -> Result<T> + Send) -> Result<T> {
        let mut outcome = None;
        self.run_boxed(Box::new(|limits| outcome = Some(work(limits))))?;
        outcome.expect("the work was done")
    }

    /// The part of `run` that is compiled once for all work.
    fn run_boxed(&self, work: Box<dyn FnOnce(&Limits) + Send + '_>) -> Result<()> {
        let allowance = self.allowance()?;
        let limits = allowance.limits();
        limits.tick(0)?;
        allowance.watch(Watched::Work(limits.clone()), || allowance.pool.install(|| work(&limits)));
        Ok(())
    }

    pub(super) fn allowance(&self) -> Result<Allowance> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads()?).stack_size(STACK_BYTES);
        let refused = |cause| Error::io("cannot start the threads", &io::Error::other(cause));
        Ok(Allowance { control: self.started(), pool: pool.build().map_err(refused)? })
    }
}

impl Allowance {
    /// The limits of one board: the call's deadline, and the whole of its memory.
    pub(super) fn limits(&self) -> Limits {
        self.control.limits()
    }

    /// Does the work on the pool. If it outlasts a limit, it is left to end by itself.
    pub(super) fn within_limits<T: Send + 'static>(
        &self,
        limits: &Limits,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> std::result::Result<T, Stop> {
        let (sender, receiver) = mpsc::channel();
        self.pool.spawn(move || _ = sender.send(panic::catch_unwind(AssertUnwindSafe(work))));
        let mut stopped: Option<Instant> = None;
        loop {
            if let Ok(outcome) = receiver.recv_timeout(GRACE / 10) {
                return Ok(outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            match limits.tick(0) {
                Err(stop) if stopped.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                    return Err(stop);
                }
                _ => {}
            }
        }
    }

    /// Lets the control see some work for as long as it lasts.
    pub(super) fn watch<T>(&self, watched: Watched, work: impl FnOnce() -> T) -> T {
        let ours = Arc::new(watched);
        *locked(&self.control.watched) = Some(ours.clone());
        let outcome = work();
        locked(&self.control.watched).take_if(|watched| Arc::ptr_eq(watched, &ours));
        outcome
    }
}
