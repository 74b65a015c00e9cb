//! Running a programme through all its steps.

use std::collections::BTreeMap;
use std::hash::Hash;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::kernel::Kernel;
use super::layer::Sieve;
use super::parts::{Parked, first_part, least};
use super::paths::{Paths, Record, Trail};
use crate::limits::{Checkpoint, Claim, Key, Limited, Limits, Shard, Stop};

/// A sweep that still lacks memory after so many halvings is hopeless, as its parts grow again.
const MOST_HALVINGS: u32 = 8;
/// About how much longer a sweep takes once it is in parts, since they repeat each other's work.
const COST_OF_PARTS: u64 = 8;
/// Shards divide a layer whose records have more words than this, which takes about 200 MB to
/// expand. A smaller sweep is quick. Tests divide far sooner.
const SHARED_WORDS: usize = if cfg!(test) { 1 << 6 } else { 1 << 21 };

/// Which final scores are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// The best score, provided that it is no worse than this one. A tight limit prunes most.
    Best(Option<usize>),
    /// Every score from the first to the second, inclusive.
    Scores(usize, usize),
}

/// How far a sweep has come, as it is about to take a step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub nodes: usize,
    /// What the programme says that the step will cost.
    pub effort: u64,
    pub steps_left: usize,
    /// What to multiply any guess at the work ahead by. It is 1 until the sweep goes into parts.
    pub weight: u64,
}

/// What an overseer wants of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    GoOn,
    /// Go on, but scores worse than this are no longer wanted.
    Tighten(usize),
    GiveUp,
}

/// Is consulted before every step, by a caller that has other ways to solve the problem.
pub(crate) type Overseer<'a> = dyn FnMut(Pace) -> Limited<Verdict> + 'a;

/// A sweep that its overseer ended. It says nothing of which paths there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GaveUp;

/// What a sweep found that went to its end and dropped nothing, so that it is exact.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Swept {
    /// The number of paths with each wanted score that has any.
    pub counts: BTreeMap<usize, BigUint>,
    /// The recorded paths with those scores, if there are any.
    pub paths: Option<Paths>,
    /// Nodes expanded.
    pub work: u64,
}

impl Swept {
    pub(crate) fn count(&self, score: usize) -> BigUint {
        self.counts.get(&score).cloned().unwrap_or_default()
    }
}

/// How to run a programme.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    goal: Goal,
    record: Record,
    shard: Shard,
    name: Option<Key>,
    beam: usize,
}

impl Sweep {
    pub(crate) fn new(goal: Goal) -> Sweep {
        Sweep { goal, record: Record::Nothing, shard: Shard::WHOLE, name: None, beam: usize::MAX }
    }

    pub(crate) fn recording(self, record: Record) -> Sweep {
        Sweep { record, ..self }
    }

    /// Finds only this shard's share of the counts. With [`Goal::Best`], the shares add up only at
    /// the best score of all.
    pub(crate) fn sharing(self, shard: Shard) -> Sweep {
        Sweep { shard, ..self }
    }

    /// Saves the sweep as it goes, if there is a checkpoint. The programme's states and steps must
    /// depend on nothing but `name`.
    pub(crate) fn named(self, name: impl Hash, limits: &Limits) -> Sweep {
        Sweep { name: limits.checkpoint().map(|_| Key::of(name)), ..self }
    }

    pub(crate) fn run(self, kernel: &mut dyn Kernel, limits: &Limits) -> Limited<Swept> {
        let swept = self.run_overseen(kernel, &mut |_| Ok(Verdict::GoOn), limits)?;
        Ok(swept.expect("only an overseer gives up"))
    }

    pub(crate) fn run_overseen(
        self,
        kernel: &mut dyn Kernel,
        overseer: &mut Overseer,
        limits: &Limits,
    ) -> Limited<Result<Swept, GaveUp>> {
        let key = self.name.map(|name| Key::of((name, self.goal, self.record, self.shard)));
        let limit = match self.goal {
            Goal::Best(limit) => limit,
            Goal::Scores(least, most) => Some(if kernel.most_is_best() { least } else { most }),
        };
        let mut course = Course {
            sweep: self,
            kernel,
            overseer,
            limits,
            saving: limits.checkpoint().zip(key),
            paces: Vec::new(),
            progress: SweepProgress { limit, ..SweepProgress::default() },
            step: 0,
            halvings: 0,
            trail: Trail::default(),
            stepping: limits.claim(0)?,
            kept: limits.claim(0)?,
        };
        match course.resume().and_then(|is_done| if is_done { Ok(()) } else { course.run() }) {
            Ok(()) => Ok(Ok(course.progress.swept)),
            Err(Ended::GaveUp) => course.save_paces().map(|()| Err(GaveUp)),
            Err(Ended::Stopped(stop)) => Err(stop),
        }
    }

    /// Looks for one wanted path, keeping only the `width` most promising nodes of each layer, and
    /// gives its score and choices. To find none proves nothing.
    pub(crate) fn beam(
        self,
        kernel: &mut dyn Kernel,
        width: usize,
        limits: &Limits,
    ) -> Limited<Option<(usize, Vec<u32>)>> {
        let sweep = Sweep { beam: width.max(1), record: Record::Example, name: None, ..self };
        let Swept { counts, paths, .. } = sweep.run(kernel, limits)?;
        Ok(counts.into_keys().next().zip(paths.map(|paths| paths.first())))
    }
}

enum Ended {
    GaveUp,
    Stopped(Stop),
}

impl From<Stop> for Ended {
    fn from(stop: Stop) -> Ended {
        Ended::Stopped(stop)
    }
}

/// What a sweep has found, and what it has left, apart from the present layer.
#[derive(Default, Serialize, Deserialize)]
struct SweepProgress {
    swept: Swept,
    /// The worst final score that the caller and the overseer want.
    limit: Option<usize>,
    parked: Vec<Parked>,
    /// Whether the overseer has had its last say. Shards must all choose alike, so they may not
    /// give up once their layers can differ.
    is_committed: bool,
}

/// A sweep under way.
struct Course<'a, 'o> {
    /// The sweep, whose shard is this run's place among the shards that have the same layer.
    sweep: Sweep,
    kernel: &'a mut dyn Kernel,
    overseer: &'a mut Overseer<'o>,
    limits: &'a Limits,
    saving: Option<(&'a Checkpoint, Key)>,
    /// What the overseer has been told, if the sweep is being saved.
    paces: Vec<Pace>,
    progress: SweepProgress,
    step: usize,
    halvings: u32,
    trail: Trail,
    /// The memory for taking a step, and that for the trail and the parked parts.
    stepping: Claim,
    kept: Claim,
}

impl Course<'_, '_> {
    fn run(&mut self) -> Result<(), Ended> {
        loop {
            if self.sweep.beam == usize::MAX {
                self.limits.start_stage(self.kernel.steps() - self.step);
            }
            while self.step < self.kernel.steps() && self.kernel.len() > 0 {
                if self.saving.is_some_and(|(file, _)| file.is_due()) {
                    self.save()?;
                }
                self.take_step()?;
            }
            self.gather();
            if !self.unpark()? {
                let Some((file, key)) = self.saving else { return Ok(()) };
                return Ok(file.note(key, &(&self.paces, Some((&self.progress, None::<Parked>))))?);
            }
        }
    }

    fn take_step(&mut self) -> Result<(), Ended> {
        let effort = self.kernel.prepare(self.step);
        let (nodes, steps_left) = (self.kernel.len(), self.kernel.steps() - self.step);
        let weight = if self.halvings == 0 { 1 } else { COST_OF_PARTS };
        let pace = Pace { nodes, effort, steps_left, weight };
        let in_parts =
            |parts: usize| Pace { effort: 0, weight: COST_OF_PARTS * parts as u64, ..pace };
        self.progress.swept.work += nodes as u64;
        self.consult(pace).map_err(|ended| self.saved_before(ended))?;
        let is_large = |kernel: &dyn Kernel| kernel.len() * kernel.record_words() > SHARED_WORDS;
        if self.limits.refusals_are_final() && is_large(self.kernel) {
            self.consult(in_parts(self.sweep.shard.count.div_ceil(COST_OF_PARTS as usize)))?;
            self.progress.is_committed = true;
        }
        while self.sweep.shard.count > 1 && is_large(self.kernel) {
            self.part_from_shards();
        }
        loop {
            let sieve = self.sieve();
            let edges = self.kernel.advance(self.step, sieve, (self.limits, &mut self.stepping));
            let is_recorded = sieve.record != Record::Nothing;
            match edges.map(|edges| is_recorded.then(|| self.trail.push(edges))) {
                Ok(_) => break,
                Err(Stop::Memory) if self.may_halve() => {
                    self.consult(in_parts(1))?;
                    self.halve()?;
                }
                Err(Stop::Memory) => return Err(self.limits.refusal().into()),
                Err(stop) => return Err(self.saved_before(stop.into())),
            }
        }
        if self.sweep.beam == usize::MAX {
            self.limits.finish_job();
        } else if self.kernel.len() > self.sweep.beam {
            let sign = if self.kernel.most_is_best() { -1 } else { 1 };
            let prospects = self.kernel.prospects(self.step).into_iter();
            self.keep(&least(prospects.map(|score| score.saturating_mul(sign)), self.sweep.beam));
        }
        self.step += 1;
        Ok(self.claim_kept()?)
    }

    fn consult(&mut self, pace: Pace) -> Result<(), Ended> {
        if self.progress.is_committed {
            return Ok(());
        }
        let verdict = (self.overseer)(pace)?;
        if self.saving.is_some() {
            self.paces.push(pace);
        }
        match verdict {
            Verdict::GoOn => {}
            Verdict::Tighten(limit) => self.progress.limit = Some(limit),
            Verdict::GiveUp => return Err(Ended::GaveUp),
        }
        Ok(())
    }

    fn sieve(&self) -> Sieve {
        let (most_is_best, SweepProgress { limit, swept, .. }) =
            (self.kernel.most_is_best(), &self.progress);
        let (best_only, ceiling) = match self.sweep.goal {
            Goal::Best(_) => (true, usize::MAX),
            Goal::Scores(_, most) => (false, most),
        };
        // A part need only match the best of the parts before it.
        let limits = swept.counts.keys().take(usize::from(best_only)).chain(limit).copied();
        let limit = if most_is_best { limits.max() } else { limits.min() };
        // Scores are 32-bit, so this changes nothing but keeps the limit's `UNIT`s in range.
        let limit = limit.map(|limit| limit.min(1 << 32));
        Sieve { most_is_best, best_only, limit, ceiling, record: self.sweep.record }
    }

    /// Adds the paths of the part that has just ended to those found.
    fn gather(&mut self) {
        let Sieve { most_is_best, best_only, limit, .. } = self.sieve();
        let (records, width) = (self.kernel.records(), self.kernel.record_words());
        let scores = records.chunks(width).map(|record| record[width - 1] as usize);
        let known = scores.clone().chain(limit);
        let best = if most_is_best { known.max() } else { known.min() };
        let is_wanted = |score| match self.sweep.goal {
            Goal::Scores(least, most) => (least..=most).contains(&score),
            Goal::Best(_) => Some(score) == best,
        };
        let swept = &mut self.progress.swept;
        if best_only && !swept.counts.keys().copied().all(is_wanted) {
            (swept.counts, swept.paths) = Default::default();
        }
        // Shards that never parted have the same paths, which the first of them counts.
        let is_own = self.sweep.shard.owns(0);
        let ends: Vec<bool> = scores.clone().map(|score| is_own && is_wanted(score)).collect();
        for (index, score) in scores.enumerate().filter(|&(index, _)| ends[index]) {
            *swept.counts.entry(score).or_default() += self.kernel.counts().value(index);
        }
        if self.sweep.record != Record::Nothing && swept.paths.is_none() && ends.contains(&true) {
            swept.paths = Some(std::mem::take(&mut self.trail).into_paths(&ends));
        }
    }

    fn keep(&mut self, is_kept: &[bool]) {
        self.kernel.keep(is_kept);
        self.trail.keep(is_kept);
    }

    /// Divides the shards that have this layer in two, and keeps the nodes of this one's half.
    fn part_from_shards(&mut self) {
        let Shard { index, count } = self.sweep.shard;
        let (lower, is_lower) = (count / 2, index < count / 2);
        let first = first_part(self.kernel, self.step, self.kernel.len() * lower / count);
        self.keep(&Vec::from_iter(first.into_iter().map(|is_first| is_first == is_lower)));
        self.sweep.shard = match is_lower {
            true => Shard { index, count: lower },
            false => Shard { index: index - lower, count: count - lower },
        };
    }

    /// A listing needs all its paths at once, and a shard may act on its memory only when alone.
    fn may_halve(&self) -> bool {
        let is_alone = !self.limits.refusals_are_final() || self.progress.is_committed;
        (self.sweep.record != Record::All && self.sweep.beam == usize::MAX)
            && (is_alone && self.sweep.shard.count == 1)
            && (self.halvings < MOST_HALVINGS && self.kernel.len() > 1)
    }

    /// Parks half of the layer.
    fn halve(&mut self) -> Limited<()> {
        self.halvings += 1;
        let first = first_part(self.kernel, self.step, self.kernel.len() / 2);
        let second = Vec::from_iter(first.iter().map(|is_first| !is_first));
        let mut part = self.parked();
        let records = part.records.chunks(self.kernel.record_words()).zip(&second);
        part.records = records
            .filter(|(_, is_kept)| **is_kept)
            .flat_map(|(words, _)| words)
            .copied()
            .collect();
        part.counts = part.counts.kept(&second);
        part.trail.keep(&second);
        part.trail.clear_dead_ends();
        self.progress.parked.push(part);
        self.keep(&first);
        self.trail.clear_dead_ends();
        self.stepping.resize(0)?;
        self.claim_kept()
    }

    fn parked(&self) -> Parked {
        let (records, counts) = (self.kernel.records(), self.kernel.counts().clone());
        Parked {
            step: self.step,
            halvings: self.halvings,
            records,
            counts,
            trail: self.trail.clone(),
        }
    }

    /// Takes up the part that was parked last, if there is one.
    fn unpark(&mut self) -> Limited<bool> {
        let Some(part) = self.progress.parked.pop() else { return Ok(false) };
        self.kernel.load(part.step, &part.records, part.counts);
        (self.step, self.halvings, self.trail) = (part.step, part.halvings, part.trail);
        self.stepping.resize(0)?;
        self.claim_kept().map(|()| true)
    }

    fn claim_kept(&mut self) -> Limited<()> {
        let parked: usize = self.progress.parked.iter().map(Parked::bytes).sum();
        self.kept.resize(parked + self.trail.bytes())
    }

    /// A resumed sweep fits its bounds anew, and so prunes a little differently. Shards must have
    /// equal layers until they part, so they save none before that.
    fn save(&self) -> Limited<()> {
        let is_alone = !self.limits.refusals_are_final() || self.progress.is_committed;
        match self.saving.filter(|_| is_alone && self.sweep.shard.count == 1) {
            Some((file, key)) => {
                file.note(key, &(&self.paces, Some((&self.progress, Some(self.parked())))))
            }
            None => Ok(()),
        }
    }

    fn saved_before(&self, ended: Ended) -> Ended {
        if matches!(ended, Ended::Stopped(_)) {
            // The checkpoint reports a write that fails.
            _ = self.save();
        }
        ended
    }

    fn save_paces(&self) -> Limited<()> {
        self.saving.map_or(Ok(()), |(file, key)| file.note(key, &(&self.paces, None::<()>)))
    }

    /// Takes up a saved sweep, and says whether it was finished. The overseer is told all that it
    /// was told before, since the saved layer is right only for the limit that it set.
    fn resume(&mut self) -> Result<bool, Ended> {
        type Saved = (Vec<Pace>, Option<(SweepProgress, Option<Parked>)>);
        let saved = self.saving.and_then(|(file, key)| file.recall::<Saved>(key));
        let Some((paces, saved)) = saved else { return Ok(false) };
        paces.into_iter().try_for_each(|pace| self.consult(pace))?;
        let Some((progress, layer)) = saved.filter(|(own, _)| own.limit == self.progress.limit)
        else {
            return Ok(false);
        };
        (self.progress, self.sweep.shard) = (progress, Shard::WHOLE);
        self.progress.parked.extend(layer);
        Ok(!self.unpark()?)
    }
}
