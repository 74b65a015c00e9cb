//! Engines for the general problem, in which a new piece can make a guard or remove one.
//!
//! They work from [`ways`], each piece's routes as demands on other cells. A [`frontier`] sweep
//! suits many arrangements, and a [`search`] few; [`strategy`] chooses, and [`optimum`] finds the
//! best score, with annealing to help. See docs/engines-general.md.

mod frontier;
mod heuristic;
mod method;
mod optimum;
mod search;
mod strategy;
#[cfg(test)]
mod tests;
mod ways;

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

pub(crate) use method::ENGINES;
use method::Method;
use optimum::Optimiser;
use search::Question;
use strategy::Strategy;

use super::driver::engine::Engine;
use super::driver::plain::{self, Plain};
use super::driver::run::{Run, Shard};
use super::problem::Problem;
use super::problem::judge::Judge;
use super::problem::placement::{Arrangement, Visitor};
use super::shared::jobs::Wanted;
use super::symmetry::orbits::Orbits;
use crate::frontier::random_below;
use crate::frontier::{Goal, Record, Sweep};
use crate::limits::{Limited, Stop};

/// The engine of this name, or the most suitable. `None` if it declines the problem.
pub(crate) fn engine(problem: Arc<Problem>, name: Option<&str>) -> Option<Box<dyn Engine>> {
    if name == Some(plain::NAME) {
        return Some(Box::new(Plain::new(problem)));
    }
    let mut general =
        General { problem, forced: None, strategy: None, used: Method::Bitset, optimum: None };
    let Some(name) = name else { return Some(Box::new(general)) };
    let method = name.parse().ok()?;
    general.forced = Some(method);
    let (run, orbits) = (Run::unlimited(true), Orbits::trivial(general.problem.placements()));
    let accepts = match method {
        Method::Frontier => {
            general.strategy(&run).ok()?.sweeper(&orbits, u64::MAX, &run).ok()?.is_some()
        }
        Method::Bitset => search::bitset::accepts(&general.problem),
        _ => !general.strategy(&run).ok()?.searches.is_empty(),
    };
    accepts.then(|| Box::new(general) as _)
}

struct General {
    problem: Arc<Problem>,
    forced: Option<Method>,
    /// The strategy is made at the first question, under that question's limits.
    strategy: Option<Strategy>,
    used: Method,
    /// The best score once it is known, with its count if that is.
    optimum: Option<(usize, Option<BigUint>)>,
}

impl General {
    fn strategy(&mut self, run: &Run) -> Limited<&mut Strategy> {
        let strategy = match self.strategy.take() {
            Some(strategy) => strategy,
            None => Strategy::new(&self.problem, self.forced, run)?,
        };
        Ok(self.strategy.insert(strategy))
    }

    /// At the best score, a state needs only its best past.
    fn sweep_for(&self, score: usize) -> Sweep {
        let is_best = self.optimum.as_ref().is_some_and(|(best, _)| *best == score);
        let may_drop = is_best && !self.problem.has_fixed_score();
        Sweep::new(if may_drop { Goal::Best(Some(score)) } else { Goal::Scores(score, score) })
    }

    /// Counts of the scores from `least` to `most`.
    fn counts(
        &mut self,
        least: usize,
        most: usize,
        orbits: &Orbits,
        run: &Run,
    ) -> Limited<Vec<BigUint>> {
        let sweep = if least == most {
            self.sweep_for(most)
        } else {
            Sweep::new(Goal::Scores(least, most))
        };
        let (shard, strategy) = (run.shard(), self.strategy(run)?);
        let offer = |score| strategy.offer(Question { score, orbits }, Wanted::Count(shard), run);
        let offers = (least..=most).map(offer).collect::<Limited<Vec<_>>>()?;
        let budget = offers.iter().fold(0, |sum, offer| offer.budget.saturating_add(sum));
        let swept = match shard == Shard::WHOLE {
            true => strategy.sweep(sweep, orbits, budget, run)?,
            false => strategy.sweep_alike(sweep.sharing(shard), orbits, budget, run)?,
        };
        let mut counts = Vec::new();
        for (score, offer) in (least..).zip(offers) {
            let (method, count) = match &swept {
                Some((_, swept)) => (Method::Frontier, swept.count(score)),
                None => {
                    let (search, question) = (offer.search()?, Question { score, orbits });
                    (
                        search.method(),
                        search.explore(question, Wanted::Count(shard), run)?.total().into(),
                    )
                }
            };
            if orbits.is_trivial() {
                self.used = method;
            }
            counts.push(count);
        }
        Ok(counts)
    }
}

impl Engine for General {
    fn name(&self) -> &'static str {
        self.forced.unwrap_or(self.used).into()
    }

    fn best(&mut self, will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        let mut optimiser = Optimiser::new(self.strategy(run)?, will_count, run);
        let (optimum, used) = (optimiser.optimise(), optimiser.used);
        self.used = used;
        Ok(optimum?.map(|optimum| {
            self.optimum = Some((optimum.score, optimum.count));
            optimum.example
        }))
    }

    fn assume_best(&mut self, score: usize, _: &Run) -> Limited<()> {
        self.optimum = Some((score, None));
        Ok(())
    }

    fn example(
        &mut self,
        score: usize,
        placements: usize,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let (orbits, sweep) = (Orbits::trivial(placements), self.sweep_for(score));
        let (method, example) =
            self.strategy(run)?.example(Question { score, orbits: &orbits }, sweep, run)?;
        self.used = method;
        Ok(example)
    }

    fn count(&mut self, score: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint> {
        match &self.optimum {
            Some((best, Some(count)))
                if *best == score && orbits.is_trivial() && run.shard() == Shard::WHOLE =>
            {
                Ok(count.clone())
            }
            _ => Ok(self.counts(score, score, orbits, run)?.swap_remove(0)),
        }
    }

    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        self.counts(0, most, orbits, run)
    }

    fn list(
        &mut self,
        score: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        let (question, sweep) = (Question { score, orbits }, self.sweep_for(score));
        let strategy = self.strategy(run)?;
        let offer = strategy.offer(question, Wanted::Count(Shard::WHOLE), run)?;
        let swept = match strategy.sweep(sweep.recording(Record::All), orbits, offer.budget, run) {
            // A search may never end, but it needs no memory and a listing may not have to.
            Err(Stop::Memory) => None,
            swept => swept?,
        };
        let Some((sweeper, swept)) = swept else {
            return offer.search()?.list(question, u64::MAX, run, visit);
        };
        let Some(paths) = swept.paths else { return Ok(()) };
        let (_claim, mut cursor) = (run.claim(paths.bytes())?, paths.cursor());
        while visit(&sweeper.arrangement(cursor.choices())).is_continue() && cursor.advance() {
            run.tick(1)?;
        }
        Ok(())
    }

    fn sample(
        &mut self,
        score: usize,
        placements: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let (orbits, sweep) = (Orbits::trivial(placements), self.sweep_for(score));
        let (question, strategy) = (Question { score, orbits: &orbits }, self.strategy(run)?);
        let offer = strategy.offer(question, Wanted::Count(Shard::WHOLE), run)?;
        if let Some((sweeper, swept)) =
            strategy.sweep(sweep.recording(Record::All), &orbits, offer.budget, run)?
        {
            let path = swept.paths.map(|paths| paths.sample(rng, run)).transpose()?;
            return Ok(path.map(|path| sweeper.arrangement(path)));
        }
        let search = offer.search()?;
        let count = search.explore(question, Wanted::Count(Shard::WHOLE), run)?.total();
        let mut drawn = None;
        if count > 0 {
            let mut before = random_below(&count.into(), rng);
            search.list(question, u64::MAX, run, &mut |arrangement| {
                if before == BigUint::ZERO {
                    drawn = Some(arrangement.to_vec());
                    return ControlFlow::Break(());
                }
                before -= 1u32;
                ControlFlow::Continue(())
            })?;
        }
        Ok(drawn)
    }
}
