//! Finds the best score by refuting each better one in turn.
//!
//! A tight limit prunes most, so the last score costs more than all those before it. Meanwhile
//! heuristics come from the other side, with a share of the effort.

use num_bigint::BigUint;

use super::heuristic::anneal;
use super::method::Method;
use super::search::{Question, Search};
use super::strategy::{GROWTH, LONG, Strategy};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Placement};
use crate::arrange::shared::jobs::Wanted;
use crate::arrange::symmetry::orbits::Orbits;
use crate::frontier::{GaveUp, Goal, Record, Sweep};
use crate::limits::{Limited, Stop};

/// A board with more sites than this is annealed at once.
const LARGE: u64 = 100;
const MIN_ANNEALING: u64 = 400_000;
const MAX_ANNEALING: u64 = 1_000_000_000;
const NARROW_BEAM: u64 = 48;

pub(super) struct Optimum {
    pub score: usize,
    pub example: Arrangement,
    /// The number of arrangements with the score, if it was found on the way.
    pub count: Option<BigUint>,
}

pub(super) struct Optimiser<'a> {
    strategy: &'a mut Strategy,
    run: &'a Run,
    orbits: Orbits,
    will_count: bool,
    /// The scores that are not refuted, the best last.
    unrefuted: Vec<usize>,
    best: Option<(usize, Arrangement)>,
    /// How many scores the next sweep should take.
    stride: usize,
    /// The nodes of the last search. Estimates tend to be low, and each score costs more.
    searched: u64,
    /// The nodes of all the searches so far.
    spent: u64,
    annealed: u64,
    pub used: Method,
}

impl<'a> Optimiser<'a> {
    pub(super) fn new(strategy: &'a mut Strategy, will_count: bool, run: &'a Run) -> Optimiser<'a> {
        let problem = &strategy.problem;
        let mut unrefuted: Vec<usize> = (0..=problem.cells.len()).collect();
        unrefuted.retain(|&score| !super::search::musters(problem, score, 1).is_empty());
        unrefuted.retain(|&score| !strategy.searches.iter().any(|search| search.rules_out(score)));
        if !problem.most_is_best() {
            unrefuted.reverse();
        }
        let orbits = Orbits::trivial(problem.placements());
        let will_count = will_count && run.shard() == Shard::WHOLE;
        let (best, used) = (None, strategy.searches.first().map_or(Method::Bitset, |s| s.method()));
        Optimiser {
            strategy,
            run,
            orbits,
            will_count,
            unrefuted,
            best,
            stride: 1,
            searched: 0,
            spent: 0,
            annealed: 0,
            used,
        }
    }

    /// `Ok(None)` if there is no arrangement. Stops for memory if no method can go on.
    pub(super) fn optimise(&mut self) -> Limited<Option<Optimum>> {
        while let Some(&score) = self.unrefuted.last() {
            self.run.proved(score);
            if let Some(optimum) = self.reached(score) {
                return Ok(Some(optimum));
            }
            match self.try_score(score) {
                Ok(None) => {}
                Ok(Some(optimum)) => {
                    self.run.found(optimum.score, &optimum.example);
                    self.run.proved(optimum.score);
                    return Ok(Some(optimum));
                }
                Err(Stop::Memory) => {
                    self.anneal(MAX_ANNEALING)?;
                    return self.reached(score).map(Some).ok_or(Stop::Memory);
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(None)
    }

    fn reached(&self, score: usize) -> Option<Optimum> {
        let (_, example) = self.best.as_ref().filter(|(best, _)| *best == score)?;
        Some(Optimum { score, example: example.clone(), count: None })
    }

    fn is_better(&self, score: usize, other: usize) -> bool {
        score != other && (score > other) == self.strategy.problem.most_is_best()
    }

    fn offer(&mut self, score: usize, example: &[Placement]) {
        if self.best.as_ref().is_none_or(|(best, _)| self.is_better(score, *best)) {
            self.run.found(score, example);
            self.best = Some((score, example.to_vec()));
        }
    }

    /// Drops the scores that are better than this score.
    fn refute_beyond(&mut self, bound: usize) {
        while self.unrefuted.last().is_some_and(|&score| self.is_better(score, bound)) {
            self.unrefuted.pop();
        }
    }

    /// Anneals, unless that has been done with nearly as much effort.
    fn anneal(&mut self, effort: u64) -> Limited<()> {
        let sites = self.strategy.problem.cells.len() as u64;
        let effort = effort.min(MAX_ANNEALING).min(sites * sites * 20_000);
        if effort >= MIN_ANNEALING && effort / 4 > self.annealed {
            self.annealed = effort;
            let found = anneal(&self.strategy.problem, &self.strategy.ways, effort, self.run)?;
            found.into_iter().for_each(|(score, example)| self.offer(score, &example));
        }
        Ok(())
    }

    /// Settles the score, or else makes some headway: refutes scores or reaches one.
    fn try_score(&mut self, score: usize) -> Limited<Option<Optimum>> {
        let (run, orbits) = (self.run, self.orbits.clone());
        let question = Question { score, orbits: &orbits };
        let sites = self.strategy.problem.cells.len() as u64;
        // On a large board even the estimates add up, and there are many scores.
        self.spent += if sites > LARGE { sites * sites } else { 0 };
        let offer = self.strategy.offer(question, Wanted::First, run)?;
        let finds_better = offer.search().is_ok_and(|search| search.finds_better());
        let floor = self.searched.saturating_mul(GROWTH).max(self.spent);
        let budget = if finds_better { offer.budget } else { offer.budget.max(floor) };
        let first_look = if sites > LARGE || budget > LONG { 100 * sites * sites } else { 0 };
        self.anneal(first_look.max(GROWTH * (self.spent + self.strategy.work)))?;
        if let Some(search) = offer.search().ok().filter(|_| budget > LONG) {
            // There may be a great many arrangements.
            search.dive(question, run)?.into_iter().for_each(|found| self.offer(score, &found));
        }
        if self.reached(score).is_some() {
            return Ok(None);
        }
        let is_set = self.strategy.problem.has_fixed_score();
        for nodes in self.strategy.turns(budget, is_set) {
            if let Ok(verdict) = self.sweep(score, nodes)? {
                return Ok(verdict);
            }
            if let Some((method, example)) = self.strategy.guess(score, nodes, is_set, run)? {
                self.used = method;
                self.unrefuted.pop();
                return Ok(example.map(|example| Optimum { score, example, count: None }));
            }
        }
        // A search that strides has a try at each stride, and most of those are wasted.
        if let Ok(verdict) =
            self.sweep(score, if finds_better { budget / GROWTH } else { budget })?
        {
            return Ok(verdict);
        }
        if budget > LONG {
            self.anneal(budget)?;
            if self.reached(score).is_some() {
                return Ok(None);
            }
        }
        let search = offer.search()?;
        self.used = search.method();
        if finds_better {
            return self.stride_down(search, question).map(|()| None);
        }
        // A long count must not keep back the example, in case it is stopped.
        let counts = self.will_count && budget <= LONG;
        let wanted = if counts { Wanted::Count(Shard::WHOLE) } else { Wanted::First };
        let found = search.explore(question, wanted, run)?;
        self.unrefuted.pop();
        self.searched = found.nodes;
        self.spent += found.nodes;
        let count = counts.then(|| found.total().into());
        Ok(found.example.map(|example| Optimum { score, example, count }))
    }

    /// Settles several scores at once, with a search that finds better ones than it is asked for.
    /// Its cost grows slowly from score to score, so to take each in turn would repeat much work.
    fn stride_down(&mut self, search: &dyn Search, mut question: Question) -> Limited<()> {
        let allowed = GROWTH as f64 * search.size(question, Wanted::First, self.run)?;
        for &score in self.unrefuted.iter().rev().skip(1) {
            let easier = Question { score, ..question };
            if self.best.as_ref().is_some_and(|(best, _)| *best >= score)
                || search.size(easier, Wanted::First, self.run)? > allowed
            {
                break;
            }
            question = easier;
        }
        let found = search.explore(question, Wanted::First, self.run)?;
        self.spent += found.nodes;
        match found.example {
            Some(example) => {
                // The driver reports an example that the evaluator rejects.
                let score = self.strategy.problem.score(&example).unwrap_or(0);
                self.offer(score.max(question.score), &example);
            }
            None => self.unrefuted.retain(|&score| score < question.score),
        }
        Ok(())
    }

    /// Tries a score by a sweep, and answers as `try_score` does, unless it gives way to the search.
    fn sweep(&mut self, score: usize, budget: u64) -> Limited<Result<Option<Optimum>, GaveUp>> {
        let (run, is_fixed) = (self.run, self.strategy.problem.has_fixed_score());
        let Some(sweeper) = self.strategy.sweeper(&self.orbits, budget, run)? else {
            return Ok(Err(GaveUp));
        };
        let searching = std::mem::replace(&mut self.used, Method::Frontier);
        if let Some(bound) =
            sweeper.bound().filter(|&bound| !is_fixed && self.is_better(score, bound))
        {
            self.refute_beyond(bound);
            return Ok(Ok(None));
        }
        let goal = |limit: Option<usize>| {
            if is_fixed { Goal::Scores(score, score) } else { Goal::Best(limit) }
        };
        let beam = (self.strategy.work / sweeper.steps() as u64 / 4).max(NARROW_BEAM);
        let known = self.best.as_ref().map(|&(best, _)| best);
        if let Some((found, example)) = sweeper.beam(goal(known), beam as usize, run)? {
            self.offer(found, &example);
            if found == score {
                return Ok(Ok(None));
            }
        }
        let known = self.best.as_ref().map(|&(best, _)| best);
        let open = self.unrefuted.iter().rev().take(self.stride);
        let limit =
            open.take_while(|&&open| Some(open) != known).last().map_or(score, |&open| open);
        let before = self.strategy.work;
        let exact = Sweep::new(goal(Some(limit))).recording(Record::Example);
        let Some((sweeper, swept)) = self.strategy.sweep(exact, &self.orbits, budget, run)? else {
            (self.stride, self.used) = (1, searching);
            return Ok(Err(GaveUp));
        };
        // Once the limit hardly prunes, more scores cost no more than one.
        self.stride = if swept.work < before + before / 2 { 2 * self.stride } else { 1 };
        self.refute_beyond(limit);
        self.unrefuted.pop();
        Ok(Ok(swept.paths.zip(swept.counts.into_iter().next()).map(|(paths, (score, count))| {
            Optimum { score, example: sweeper.arrangement(paths.first()), count: Some(count) }
        })))
    }
}
