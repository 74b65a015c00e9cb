//! A search that is cut into numbered jobs, for threads, shards and the checkpoint.
//!
//! The jobs are started in order and their results are added in order, so the answer is the same
//! for any number of threads.

use std::hash::Hash;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits::{Checkpoint, Key, Limited, Limits, Shard, in_parallel, locked};

/// A job that takes too long to save is cut into about so many.
pub(crate) const SUBJOBS: usize = 64;
/// A job is not cut again after so many times, in case cutting does not shorten it.
const MOST_CUTS: usize = 8;
/// A shorter search is done again on resuming, rather than kept.
const WORTH_KEEPING: Duration = Duration::from_millis(5);

/// What a search, or a job of it, has found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The counts of finds, by whatever numbers the search tells them apart. No search lasts long
    /// enough to overflow a count, since none adds more than 2^70 at a time.
    pub counts: FxHashMap<Vec<usize>, u128>,
    /// The first find.
    pub example: Option<Vec<u32>>,
    pub nodes: u64,
}

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, kind: &[usize], count: u128) {
        match self.counts.get_mut(kind) {
            Some(sum) => *sum += count,
            None => _ = self.counts.insert(kind.to_vec(), count),
        }
    }

    pub(crate) fn total(&self) -> u128 {
        self.counts.values().sum()
    }

    /// These finds, and then the `later` ones.
    pub(crate) fn then(mut self, later: Tally) -> Tally {
        later.counts.iter().for_each(|(kind, &count)| self.add(kind, count));
        Tally { example: self.example.or(later.example), nodes: self.nodes + later.nodes, ..self }
    }
}

/// What is wanted of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wanted {
    /// The first example, after which no job matters.
    First,
    /// The finds of this shard's jobs.
    Count(Shard),
}

/// The jobs of a search, or of one of its jobs.
#[derive(Clone, Copy)]
pub(crate) struct Jobs<'a> {
    pub wanted: Wanted,
    limits: &'a Limits,
    saving: Option<(&'a Checkpoint, Key)>,
    parent: Option<&'a Job<'a>>,
    is_small: bool,
}

/// What the checkpoint holds of a job.
#[derive(Serialize, Deserialize)]
enum SavedJob {
    Done(Tally),
    Cut,
}

impl<'a> Jobs<'a> {
    pub(crate) fn new(wanted: Wanted, limits: &'a Limits) -> Jobs<'a> {
        Jobs { wanted, limits, saving: None, parent: None, is_small: false }
    }

    /// Saves the jobs, if there is a checkpoint. The tree must depend on nothing but `name`.
    pub(crate) fn named(self, name: impl Hash) -> Jobs<'a> {
        Jobs { saving: self.limits.checkpoint().map(|file| (file, Key::of(name))), ..self }
    }

    /// Says whether the jobs are too little work to wake other threads for.
    pub(crate) fn small(self, is_small: bool) -> Jobs<'a> {
        Jobs { is_small, ..self }
    }

    /// Does `count` jobs. `fineness` is whatever number, besides the tree, decided the cut.
    pub(crate) fn run(
        self,
        count: usize,
        fineness: usize,
        work: &(dyn Fn(&Job) -> Limited<Tally> + Sync),
    ) -> Limited<Tally> {
        let cut = (self.wanted, count, fineness);
        let saving = self.saving.map(|(file, name)| (file, Key::of((name, cut))));
        if let Some(tally) = saving.and_then(|(file, key)| file.recall(key)) {
            return Ok(tally);
        }
        let shard = if let Wanted::Count(shard) = self.wanted { shard } else { Shard::WHOLE };
        let owned: Vec<usize> = (0..count).filter(|&number| shard.owns(number)).collect();
        if self.parent.is_none() {
            self.limits.start_stage(owned.len());
        }
        let (start, end, done) = (Instant::now(), AtomicUsize::new(count), Mutex::new(Vec::new()));
        let task = |place: usize| {
            let number = owned[place];
            let saving = saving.map(|(file, key)| (file, Key::of((key, number))));
            let tally = Job::finish(number, &end, Jobs { saving, ..self }, work);
            let tally = tally.inspect_err(|_| end.store(0, Relaxed))?;
            if self.wanted == Wanted::First && tally.example.is_some() {
                end.fetch_min(number + 1, Relaxed);
            }
            if self.parent.is_none() {
                self.limits.finish_job();
            }
            locked(&done).push((number, tally));
            Ok(())
        };
        match self.is_small {
            true => (0..owned.len()).try_for_each(task)?,
            false => in_parallel(owned.len(), &task)?,
        }
        let mut done = std::mem::take(&mut *locked(&done));
        done.sort_by_cached_key(|&(number, _)| number);
        let tally = done.into_iter().map(|(_, tally)| tally).fold(Tally::default(), Tally::then);
        // The jobs of a parent that is no longer needed were cut short.
        if let Some((file, key)) = saving.filter(|_| self.parent.is_none_or(Job::is_needed)) {
            owned.iter().for_each(|number| file.forget(Key::of((key, number))));
            if self.parent.is_none() && start.elapsed() >= WORTH_KEEPING.min(file.period) {
                file.note(key, &tally)?;
            }
        }
        Ok(tally)
    }
}

/// One job, as the search that does it sees it.
pub(crate) struct Job<'a> {
    pub number: usize,
    /// The first of its fellows that is no longer needed.
    end: &'a AtomicUsize,
    /// The jobs of which it is one, under its own name.
    jobs: Jobs<'a>,
    /// When it will have taken too long to be lost.
    due: Option<Instant>,
    is_too_long: AtomicBool,
}

impl<'a> Job<'a> {
    fn finish(
        number: usize,
        end: &'a AtomicUsize,
        jobs: Jobs<'a>,
        work: &(dyn Fn(&Job) -> Limited<Tally> + Sync),
    ) -> Limited<Tally> {
        let is_too_long = AtomicBool::new(false);
        let mut job = Job { number, end, jobs, due: None, is_too_long };
        if !job.is_needed() {
            return Ok(Tally::default());
        }
        let Some((file, key)) = jobs.saving else { return work(&job) };
        let cuts = std::iter::successors(jobs.parent, |parent| parent.jobs.parent).count();
        let whole = match file.recall(key) {
            Some(SavedJob::Done(tally)) => return Ok(tally),
            Some(SavedJob::Cut) => None,
            None => {
                job.due = (cuts < MOST_CUTS).then(|| Instant::now() + 2 * file.period);
                Some(work(&job)?).filter(|_| !job.is_too_long.load(Relaxed))
            }
        };
        let tally = match whole {
            Some(tally) => tally,
            None => {
                file.note(key, &SavedJob::Cut)?;
                (job.due, job.is_too_long) = (None, AtomicBool::new(true));
                work(&job)?
            }
        };
        if job.is_needed() {
            file.note(key, &SavedJob::Done(tally.clone()))?;
        }
        Ok(tally)
    }

    /// Whether to go on. Ask about once a millisecond, and return at once if not.
    #[inline]
    pub(crate) fn goes_on(&self) -> bool {
        if self.due.is_some_and(|due| Instant::now() > due) {
            self.is_too_long.store(true, Relaxed);
            return false;
        }
        self.is_needed()
    }

    /// Ask first. `Some` if the job has proved too long to lose, and must be cut into these.
    pub(crate) fn subjobs(&self) -> Option<Jobs<'_>> {
        let wanted = match self.jobs.wanted {
            Wanted::First => Wanted::First,
            Wanted::Count(_) => Wanted::Count(Shard::WHOLE),
        };
        let jobs = Jobs { wanted, parent: Some(self), is_small: false, ..self.jobs };
        self.is_too_long.load(Relaxed).then_some(jobs)
    }

    fn is_needed(&self) -> bool {
        self.number < self.end.load(Relaxed) && self.jobs.parent.is_none_or(Job::is_needed)
    }
}
