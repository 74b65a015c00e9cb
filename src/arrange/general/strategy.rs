//! The choice between a sweep and the searches.
//!
//! The size of a search can be estimated, and that of a sweep cannot. So a sweep is given about
//! the time that the quickest search would take, and that search is made if it is not enough.
//! Where one arrangement is wanted and the search would be long, heuristics take turns with sweeps
//! first, at growing efforts.

use std::sync::Arc;

use super::frontier::Sweeper;
use super::method::Method;
use super::search::{self, Guess, Question, Search};
use super::ways::Ways;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::Arrangement;
use crate::arrange::shared::jobs::Wanted;
use crate::arrange::symmetry::orbits::Orbits;
use crate::frontier::{Record, Sweep, Swept};
use crate::limits::{Limited, Stop};

/// A search of fewer nodes is over before a sweep could be made ready.
const SMALL: u64 = 20_000;
/// Making a sweeper costs about a node for so many bytes of ways.
const BYTES_PER_NODE: u64 = 8;
/// About how much more a score costs than the next better one.
pub(super) const GROWTH: u64 = 4;
/// A search of more nodes is no way out for a sweep that has run out of memory.
const ENDLESS: u64 = 1 << 44;

/// A search of more nodes is worth some heuristics first.
pub(super) const LONG: u64 = 20_000_000;
/// A search of fewer nodes is over before another could be estimated.
const QUICK: f64 = 100_000.0;
/// In a count, a node of the searches by lines and bicliques costs about so many of the bit sets'. A sweep gets
/// no more time for that, since it seldom suits what they do.
const DEAR_NODE: f64 = 8.0;
/// The nodes of each turn that the heuristics have.
const TURNS: [u64; 5] = [1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30];
const NANOSECONDS_PER_NODE: u64 = 100;

/// The search for a question, if any accepts the problem.
pub(super) struct Offer {
    search: Option<Arc<dyn Search>>,
    /// About how many nodes it would take, and so how many a sweep may.
    pub budget: u64,
}

impl Offer {
    /// With no search, a problem that no sweep takes is too large to hold.
    pub(super) fn search(&self) -> Limited<&dyn Search> {
        self.search.as_deref().ok_or(Stop::Memory)
    }
}

pub(super) struct Strategy {
    pub problem: Arc<Problem>,
    pub ways: Arc<Ways>,
    pub searches: Vec<Arc<dyn Search>>,
    forced: Option<Method>,
    made: Option<Made>,
    /// About the nodes that it takes to make a sweeper.
    preparation: u64,
    /// The nodes of the last sweep with no symmetry.
    pub work: u64,
}

/// The last attempt to make a sweeper.
struct Made {
    orbits: Orbits,
    budget: u64,
    expected: u64,
    sweeper: Option<Arc<Sweeper>>,
}

impl Strategy {
    pub(super) fn new(
        problem: &Arc<Problem>,
        forced: Option<Method>,
        run: &Run,
    ) -> Limited<Strategy> {
        let ways = Arc::new(Ways::new(problem, run)?);
        let searches = search::searches(problem, &ways, forced, run)?;
        let (problem, preparation) = (problem.clone(), ways.bytes() as u64 / BYTES_PER_NODE);
        Ok(Strategy { problem, ways, searches, forced, made: None, preparation, work: 0 })
    }

    /// The search that promises to be quickest.
    pub(super) fn offer(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Offer> {
        if let Some(method) = self.forced {
            let budget = if method == Method::Frontier { u64::MAX } else { 0 };
            return Ok(Offer { search: self.searches.first().cloned(), budget });
        }
        let (mut offer, mut least) = (Offer { search: None, budget: u64::MAX }, f64::INFINITY);
        for search in self.searches.iter().filter(|search| search.method() != Method::Sat) {
            if least > QUICK {
                let nodes = search.size(question, wanted, run)?;
                let time = match (search.method(), wanted) {
                    // The bit sets' tree is so lopsided near the best score that its estimate is far too low.
                    (Method::Bitset, Wanted::First) => nodes * GROWTH as f64,
                    (Method::Bitset, _) | (_, Wanted::First) => nodes,
                    _ => nodes * DEAR_NODE,
                };
                if offer.search.is_none() || time < least {
                    (offer, least) =
                        (Offer { search: Some(search.clone()), budget: nodes as u64 }, time);
                }
            }
        }
        Ok(offer)
    }

    /// The efforts at which heuristics and sweeps should take turns, before a search with this
    /// budget. Clauses are poor at proving a score too good, so they are tried only where it `is_set`.
    pub(super) fn turns(&self, budget: u64, is_set: bool) -> impl Iterator<Item = u64> + use<> {
        let helps = self.guessers(is_set).next().is_some() && self.forced.is_none();
        TURNS.into_iter().filter(move |&nodes| helps && budget > LONG && nodes < budget / GROWTH)
    }

    fn guessers(&self, is_set: bool) -> impl Iterator<Item = &Arc<dyn Search>> {
        self.searches.iter().filter(move |search| {
            search.method() == Method::Lines || is_set && search.method() == Method::Sat
        })
    }

    /// Gives the heuristics one turn, and says which settled the score, if any did.
    pub(super) fn guess(
        &self,
        score: usize,
        nodes: u64,
        is_set: bool,
        run: &Run,
    ) -> Limited<Option<(Method, Option<Arrangement>)>> {
        let nodes = run.unsaved(nodes * NANOSECONDS_PER_NODE) / NANOSECONDS_PER_NODE;
        for search in self.guessers(is_set) {
            match search.guess(score, nodes, run) {
                Ok(Guess::Unsettled) => {}
                Err(Stop::Memory) if !run.refusals_are_final() => {}
                Err(stop) => return Err(stop),
                Ok(Guess::Found(example)) => return Ok(Some((search.method(), Some(example)))),
                Ok(Guess::Impossible) => return Ok(Some((search.method(), None))),
            }
        }
        Ok(None)
    }

    /// Any arrangement that a question about a number of pieces asks for, and what settled it.
    pub(super) fn example(
        &mut self,
        question: Question,
        sweep: Sweep,
        run: &Run,
    ) -> Limited<(Method, Option<Arrangement>)> {
        let offer = self.offer(question, Wanted::First, run)?;
        let swept = |strategy: &mut Strategy, nodes| {
            let swept =
                strategy.sweep(sweep.recording(Record::Example), question.orbits, nodes, run)?;
            Ok(swept.map(|(sweeper, swept)| {
                (Method::Frontier, swept.paths.map(|paths| sweeper.arrangement(paths.first())))
            }))
        };
        if let Some(search) = offer.search().ok().filter(|_| self.forced != Some(Method::Frontier))
            && let Some(example) = search.dive(question, run)?
        {
            return Ok((search.method(), Some(example)));
        }
        for nodes in self.turns(offer.budget, true) {
            if let Some(settled) = swept(self, nodes)? {
                return Ok(settled);
            }
            if let Some(settled) = self.guess(question.score, nodes, true, run)? {
                return Ok(settled);
            }
        }
        match swept(self, offer.budget) {
            Ok(Some(settled)) => Ok(settled),
            // A search may never end, but it needs no memory.
            Ok(None) | Err(Stop::Memory) => {
                let search = offer.search()?;
                Ok((search.method(), search.explore(question, Wanted::First, run)?.example))
            }
            Err(stop) => Err(stop),
        }
    }

    /// A sweeper, if one can be made and is worth making.
    pub(super) fn sweeper(
        &mut self,
        orbits: &Orbits,
        budget: u64,
        run: &Run,
    ) -> Limited<Option<Arc<Sweeper>>> {
        let expected = if orbits.is_trivial() { GROWTH * self.work } else { 0 };
        self.sweeper_for(orbits, budget, expected, run)
    }

    fn sweeper_for(
        &mut self,
        orbits: &Orbits,
        budget: u64,
        expected: u64,
        run: &Run,
    ) -> Limited<Option<Arc<Sweeper>>> {
        if budget < SMALL.max(self.preparation)
            || self.forced.is_some_and(|method| method != Method::Frontier)
        {
            return Ok(None);
        }
        let expected = expected.clamp(SMALL, budget);
        let serves = |made: &Made| {
            made.orbits == *orbits
                && match &made.sweeper {
                    Some(sweeper) => !sweeper.may_tighten || expected / GROWTH < made.expected,
                    None => budget.min(ENDLESS) / 16 < made.budget,
                }
        };
        if !self.made.as_ref().is_some_and(serves) {
            let sweeper = Sweeper::new(&self.problem, &self.ways, orbits, budget, expected, run)?;
            self.made = Some(Made {
                orbits: orbits.clone(),
                budget,
                expected,
                sweeper: sweeper.map(Arc::new),
            });
        }
        Ok(self.made.as_ref().and_then(|made| made.sweeper.clone()))
    }

    /// Sweeps, unless the search should be made instead.
    pub(super) fn sweep(
        &mut self,
        sweep: Sweep,
        orbits: &Orbits,
        budget: u64,
        run: &Run,
    ) -> Limited<Option<(Arc<Sweeper>, Swept)>> {
        match self.sweep_tightening(sweep, orbits, budget, run) {
            Err(Stop::Memory) if budget < ENDLESS => Ok(None),
            swept => swept,
        }
    }

    /// Sweeps for one shard of a count. All shards must choose alike, so the choice may not depend
    /// on the memory, or on what was asked before.
    pub(super) fn sweep_alike(
        &mut self,
        sweep: Sweep,
        orbits: &Orbits,
        budget: u64,
        run: &Run,
    ) -> Limited<Option<(Arc<Sweeper>, Swept)>> {
        (self.made, self.work) = (None, 0);
        self.sweep_tightening(sweep, orbits, budget, run)
    }

    /// Starts again with a tighter bound whenever a sweep is much longer than was expected.
    fn sweep_tightening(
        &mut self,
        sweep: Sweep,
        orbits: &Orbits,
        budget: u64,
        run: &Run,
    ) -> Limited<Option<(Arc<Sweeper>, Swept)>> {
        let mut expected = if orbits.is_trivial() { GROWTH * self.work } else { 0 };
        let most = budget.saturating_mul(2);
        while let Some(sweeper) = self.sweeper_for(orbits, budget, expected, run)? {
            expected = expected.max(SMALL).saturating_mul(GROWTH * GROWTH);
            let allowed = if sweeper.may_tighten { expected.min(most) } else { most };
            if let Ok(swept) = sweeper.run(sweep, allowed, run)? {
                if orbits.is_trivial() {
                    self.work = swept.work;
                }
                return Ok(Some((sweeper, swept)));
            }
            if allowed == most {
                break;
            }
        }
        Ok(None)
    }
}
