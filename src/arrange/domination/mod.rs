//! Minimal coverings and connected ones, on a fixed graph.
//!
//! Each kind has a sweep, which suits short moves and large counts, and a search, which suits a few
//! strong pieces. Neither's cost can be told in advance, so they race: the search is advanced
//! between the steps of the sweep, and the first to finish answers.

mod connected;
mod minimal;
mod sets;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use sets::MAX_VERTICES;
use steps::Steps;

use super::cover::Method;
use super::driver::engine::Engine;
use super::driver::run::Run;
use super::problem::graph::{GraphProblem, Rule};
use super::problem::placement::{Arrangement, Placement, Visitor};
use super::shared::lanes::{Exploration, Want};
use super::shared::random::one_of;
use super::symmetry::orbits::Orbits;
use crate::frontier::{Goal, Overseer, Pace, Record, Sweep, Swept, Verdict};
use crate::limits::{Limited, Stop};

/// The nodes of the sweep for each that the search is given, whose nodes cost more.
const SWEPT_PER_SEARCHED: usize = 4;

/// What is asked of a covering beyond its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Minimal,
    Connected,
}

/// The engine of this name, or one that races both. `None` if it declines the problem.
pub(crate) fn engine(
    graph: Arc<GraphProblem>,
    property: Property,
    most_is_best: bool,
    name: Option<&str>,
) -> Option<Box<dyn Engine>> {
    let forced = name.map(str::parse).transpose().ok()?;
    let accepts = forced != Some(Method::Search) || graph.guards.len() <= MAX_VERTICES;
    let covering = Covering::new(graph, most_is_best);
    let used = forced.unwrap_or(Method::Search);
    accepts.then(|| Box::new(Domination { covering, property, forced, used, best: None }) as _)
}

/// A covering problem, with the tables that every method reads.
struct Covering {
    graph: Arc<GraphProblem>,
    most_is_best: bool,
    /// The vertices that a piece on each vertex guards or, unless the covering is total, stands on.
    covers: Vec<Vec<Placement>>,
    /// The vertices that each guards or is guarded by.
    links: Vec<Vec<Placement>>,
}

impl Covering {
    fn new(graph: Arc<GraphProblem>, most_is_best: bool) -> Covering {
        let (mut covers, mut links) = (graph.guards.clone(), graph.guards.clone());
        for (vertex, targets) in (0..).zip(&graph.guards) {
            targets.iter().for_each(|&target| links[target as usize].push(vertex));
            if graph.rule != Rule::TotalCover {
                covers[vertex as usize].push(vertex);
            }
        }
        for own in &mut links {
            own.sort_unstable();
            own.dedup();
        }
        Covering { graph, most_is_best, covers, links }
    }

    fn vertices(&self) -> usize {
        self.covers.len()
    }

    /// The most vertices that one piece covers.
    fn widest(&self) -> usize {
        self.covers.iter().map(Vec::len).max().unwrap_or(0).max(1)
    }
}

struct Domination {
    covering: Covering,
    property: Property,
    forced: Option<Method>,
    used: Method,
    /// The best size once it is known, with its count if that is.
    best: Option<(usize, Option<BigUint>)>,
}

impl Domination {
    fn search(
        &self,
        sizes: RangeInclusive<usize>,
        orbits: &Orbits,
        want: Want,
    ) -> Option<Box<dyn Exploration>> {
        match self.property {
            _ if self.forced == Some(Method::Frontier) => None,
            Property::Minimal => minimal::search::explore(&self.covering, sizes, orbits, want),
            Property::Connected => connected::search::explore(&self.covering, sizes, orbits, want),
        }
    }

    /// Sweeps the coverings, and gives the steps too. `None` if the sweep gave up, or cannot be
    /// made in the memory.
    fn sweep(
        &self,
        sweep: Sweep,
        orbits: &Orbits,
        overseer: &mut Overseer,
        run: &Run,
    ) -> Limited<Option<(Steps, Swept)>> {
        if self.forced == Some(Method::Search) {
            return Ok(None);
        }
        let (covering, steps) = (&self.covering, Steps::new(&self.covering, orbits, run)?);
        let swept = match self.property {
            Property::Minimal => {
                minimal::frontier::sweep(covering, &steps, orbits, sweep, overseer, run)
            }
            Property::Connected => {
                connected::frontier::sweep(covering, &steps, sweep, overseer, run)
            }
        };
        match swept {
            Err(Stop::Memory) => Ok(None),
            swept => Ok(swept?.map(|swept| (steps, swept))),
        }
    }

    /// Sweeps, unless the search ends first or the sweep cannot be made.
    fn race(
        &self,
        sweep: Sweep,
        orbits: &Orbits,
        search: &mut Option<Box<dyn Exploration>>,
        run: &Run,
    ) -> Limited<Option<(Steps, Swept)>> {
        let mut overseer = |pace: Pace| {
            let Some(search) = search else { return Ok(Verdict::GoOn) };
            let is_over = search.advance(pace.nodes.div_ceil(SWEPT_PER_SEARCHED) as u64, run)?;
            Ok(if is_over { Verdict::GiveUp } else { Verdict::GoOn })
        };
        self.sweep(sweep, orbits, &mut overseer, run)
    }

    /// At the best size, a state needs only its best past.
    fn sweep_for(&self, sizes: &RangeInclusive<usize>) -> Sweep {
        Sweep::new(match &self.best {
            Some((best, _)) if *sizes == (*best..=*best) => Goal::Best(Some(*best)),
            _ => Goal::Scores(*sizes.start(), *sizes.end()),
        })
    }

    fn counts(
        &mut self,
        sizes: RangeInclusive<usize>,
        orbits: &Orbits,
        run: &Run,
    ) -> Limited<Vec<BigUint>> {
        if !run.shard().owns(0) {
            return Ok(sizes.map(|_| BigUint::ZERO).collect());
        }
        let mut search = self.search(sizes.clone(), orbits, Want::Counts);
        let swept = self.race(self.sweep_for(&sizes), orbits, &mut search, run)?;
        if orbits.is_trivial() {
            self.used = if swept.is_some() { Method::Frontier } else { Method::Search };
        }
        if let Some((_, swept)) = swept {
            return Ok(sizes.map(|size| swept.count(size)).collect());
        }
        let mut search = search.ok_or(Stop::Memory)?;
        search.advance(u64::MAX, run)?;
        Ok(sizes.map(|size| search.harvest().count(size).into()).collect())
    }
}

/// A search for ever better arrangements.
struct Improvement<'a> {
    engine: &'a Domination,
    orbits: &'a Orbits,
    search: Option<Box<dyn Exploration>>,
    best: Option<Arrangement>,
}

impl Improvement<'_> {
    /// Whether it has shown that nothing is better than its best.
    fn advance(&mut self, nodes: u64, run: &Run) -> Limited<bool> {
        while let Some(search) = &mut self.search {
            if !search.advance(nodes, run)? {
                break;
            }
            let Some(found) = search.harvest().kept.pop() else { return Ok(true) };
            let covering = &self.engine.covering;
            let better = match covering.most_is_best {
                true => found.len() + 1..=covering.vertices(),
                false => 0..=found.len() - 1,
            };
            run.found(found.len(), &found);
            self.search = self.engine.search(better, self.orbits, Want::First);
            self.best = Some(found);
        }
        Ok(false)
    }
}

impl Engine for Domination {
    fn name(&self) -> &'static str {
        self.used.into()
    }

    fn best(&mut self, _will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        let vertices = self.covering.vertices();
        if !self.covering.most_is_best {
            run.proved(vertices.div_ceil(self.covering.widest()));
        }
        let orbits = &Orbits::trivial(vertices);
        let search = self.search(0..=vertices, orbits, Want::First);
        let mut improvement = Improvement { engine: self, orbits, search, best: None };
        let mut overseer = |pace: Pace| {
            let is_over =
                improvement.advance(pace.nodes.div_ceil(SWEPT_PER_SEARCHED) as u64, run)?;
            Ok(match &improvement.best {
                _ if is_over => Verdict::GiveUp,
                Some(best) => Verdict::Tighten(best.len()),
                None => Verdict::GoOn,
            })
        };
        let sweep = Sweep::new(Goal::Best(None)).recording(Record::Example);
        let (example, count, used) = match self.sweep(sweep, orbits, &mut overseer, run)? {
            Some((steps, swept)) => {
                let example = swept.paths.map(|paths| steps.arrangement(paths.first()));
                (example, swept.counts.into_values().next(), Method::Frontier)
            }
            None if improvement.advance(u64::MAX, run)? => (improvement.best, None, Method::Search),
            None => return Err(Stop::Memory),
        };
        (self.best, self.used) = (example.as_ref().map(|best| (best.len(), count)), used);
        Ok(example)
    }

    fn example(&mut self, size: usize, vertices: usize, run: &Run) -> Limited<Option<Arrangement>> {
        let (orbits, sizes) = (Orbits::trivial(vertices), size..=size);
        let sweep = self.sweep_for(&sizes).recording(Record::Example);
        let mut search = self.search(sizes, &orbits, Want::First);
        if let Some((steps, swept)) = self.race(sweep, &orbits, &mut search, run)? {
            return Ok(swept.paths.map(|paths| steps.arrangement(paths.first())));
        }
        let mut search = search.ok_or(Stop::Memory)?;
        search.advance(u64::MAX, run)?;
        Ok(search.harvest().kept.pop())
    }

    fn count(&mut self, size: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint> {
        match &self.best {
            Some((best, Some(count)))
                if *best == size && orbits.is_trivial() && run.shard().owns(0) =>
            {
                Ok(count.clone())
            }
            _ => Ok(self.counts(size..=size, orbits, run)?.swap_remove(0)),
        }
    }

    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        self.counts(0..=most, orbits, run)
    }

    fn list(
        &mut self,
        size: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        let mut probe = self.search(size..=size, orbits, Want::Counts);
        let sweep = self.sweep_for(&(size..=size)).recording(Record::All);
        let Some((steps, swept)) = self.race(sweep, orbits, &mut probe, run)? else {
            return self
                .search(size..=size, orbits, Want::Each)
                .ok_or(Stop::Memory)?
                .list(run, visit);
        };
        let Some(paths) = swept.paths else { return Ok(()) };
        let (_claim, mut cursor) = (run.claim(paths.bytes())?, paths.cursor());
        while visit(&steps.arrangement(cursor.choices())).is_continue() && cursor.advance() {
            run.tick(1)?;
        }
        Ok(())
    }

    fn sample(
        &mut self,
        size: usize,
        vertices: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let orbits = Orbits::trivial(vertices);
        let mut probe = self.search(size..=size, &orbits, Want::Counts);
        let sweep = self.sweep_for(&(size..=size)).recording(Record::All);
        if let Some((steps, swept)) = self.race(sweep, &orbits, &mut probe, run)? {
            let path = swept.paths.map(|paths| paths.sample(rng, run)).transpose()?;
            return Ok(path.map(|path| steps.arrangement(path)));
        }
        let mut search = self.search(size..=size, &orbits, Want::Each).ok_or(Stop::Memory)?;
        one_of(rng, |visit| search.list(run, visit))
    }
}
