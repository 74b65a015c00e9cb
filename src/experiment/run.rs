//! Answers an experiment's queries in parallel, and saves each answer as it comes.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use super::plan::{Plan, QueryJob};
use super::store::Store;
use crate::error::{Error, Result};
use crate::formats::json_line;
use crate::lang::Library;
use crate::limits::Stop;
use crate::request::{Control, Query, STACK_BYTES};

pub(crate) struct Run {
    pub plan: Plan,
    /// For each job, its report in JSON.
    pub(super) answers: Vec<Option<Result<String>>>,
    pub(super) reused: usize,
    store: Option<Store>,
}

/// Where an experiment's results are kept unless another place is named.
pub(crate) fn usual_store(experiment: &Path) -> PathBuf {
    experiment.with_extension("results.jsonl")
}

/// Work that a limit stops with nothing to show is still a row of its table, and not a fault.
pub(crate) fn answer_in_json(
    query: &Query,
    library: &Library,
    control: &Control,
) -> Result<String> {
    let stopped = |stop: Stop| json_line(&json!({ "exact": false, "stopped": stop }));
    let answer = query.answer(library, control).map(|answer| answer.to_json());
    answer.or_else(|error| error.stop().map(stopped).ok_or(error))
}

fn stop_of(json: &str) -> Option<Stop> {
    #[derive(Deserialize)]
    struct Stopped {
        stopped: Option<Stop>,
    }
    serde_json::from_str::<Stopped>(json).ok()?.stopped
}

impl Run {
    /// Takes what it can from the store, unless the run is to be fresh.
    pub(crate) fn start(plan: Plan, store: Option<&Path>, is_fresh: bool) -> Result<Run> {
        let mut answers = vec![None; plan.jobs.len()];
        let keys = plan.jobs.iter().map(|job| job.key.as_str());
        let numbers: FxHashMap<&str, usize> = keys.zip(0..).collect();
        let found = |key: &str, json: &str| {
            if let Some(&job) = numbers.get(key).filter(|_| !is_fresh) {
                answers[job] = Some(Ok(json.to_owned()));
            }
        };
        let store = store.map(|path| Store::open(path, found)).transpose()?;
        let reused = answers.iter().flatten().count();
        Ok(Run { plan, answers, reused, store })
    }

    /// The numbers of the jobs that have no answer.
    pub(crate) fn pending(&self) -> Vec<usize> {
        (0..self.answers.len()).filter(|&job| self.answers[job].is_none()).collect()
    }

    /// A job's query in JSON, for another process to answer.
    #[cfg(feature = "python")]
    pub(crate) fn query(&self, job: usize) -> String {
        json_line(&self.plan.jobs[job].query)
    }

    /// Takes an answer that was found elsewhere.
    #[cfg(feature = "python")]
    pub(crate) fn record(&mut self, job: usize, answer: Result<String>) -> Result<()> {
        save(&mut self.store, &self.plan.jobs[job], &answer)?;
        self.answers[job] = Some(answer);
        Ok(())
    }

    /// Answers every pending job, and calls `finished` after each. Fails only if it cannot save.
    /// The control's time limit is for each job, and stands in for that of the file.
    pub(crate) fn work(&mut self, control: &Control, finished: &dyn Fn()) -> Result<()> {
        let threads = control.threads()?;
        let mut jobs = self.pending();
        let workers = threads.min(jobs.len());
        self.share_out(&jobs, control, (workers, threads), finished)?;
        // What did not fit in its share of the memory may fit in the whole.
        let is_cramped = |json: &String| stop_of(json) == Some(Stop::Memory);
        jobs.retain(|&job| {
            workers > 1 && matches!(&self.answers[job], Some(Ok(json)) if is_cramped(json))
        });
        self.share_out(&jobs, control, (1, threads), &|| ())
    }

    fn share_out(
        &mut self,
        jobs: &[usize],
        control: &Control,
        (workers, threads): (usize, usize),
        finished: &dyn Fn(),
    ) -> Result<()> {
        let Run { plan, answers, store, .. } = self;
        let (plan, next) = (&*plan, &AtomicUsize::new(0));
        let control = &match control.time_limit().or(plan.time_limit) {
            Some(limit) => control.shared_by(workers.max(1)).with_time_limit(limit),
            None => control.shared_by(workers.max(1)),
        };
        // With no room in the channel, no answer waits unsaved while its worker goes on.
        let (sender, receiver) = mpsc::sync_channel(0);
        thread::scope(|scope| {
            for _ in 0..workers {
                let sender = sender.clone();
                let work = move || {
                    let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for turn in
                        turns.take_while(|&turn| turn < jobs.len() && !control.is_cancelled())
                    {
                        // The last jobs take up the threads that the others will leave.
                        let control = control
                            .clone()
                            .with_threads((threads / workers.min(jobs.len() - turn)).max(1));
                        let answer =
                            answer_in_json(&plan.jobs[jobs[turn]].query, &plan.library, &control);
                        _ = sender.send((jobs[turn], answer));
                    }
                };
                let started =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                if let Err(cause) = started {
                    control.cancel();
                    drop(receiver);
                    return Err(Error::io("cannot start the threads", &cause));
                }
            }
            drop(sender);
            for (job, answer) in receiver {
                save(store, &plan.jobs[job], &answer).inspect_err(|_| control.cancel())?;
                answers[job] = Some(answer);
                finished();
            }
            Ok(())
        })
    }
}

/// Saves an answer if it is whole, so that a search that a limit stopped is tried again.
fn save(store: &mut Option<Store>, job: &QueryJob, answer: &Result<String>) -> Result<()> {
    match (store, answer) {
        (Some(store), Ok(json)) if stop_of(json).is_none() => {
            store.append(&job.key, &json_line(&job.query), json)
        }
        _ => Ok(()),
    }
}
