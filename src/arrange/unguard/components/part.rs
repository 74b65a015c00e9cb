//! One weighted graph, solved on its own: its largest set, its counts and its sets.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::anchor::{self, Automorphisms};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::shared::counts::{Counts, Window, by_size};
use crate::arrange::shared::product::{Sets, spelt};
use crate::arrange::unguard::conflicts::{Conflicts, Vertex};
use crate::arrange::unguard::effort::{ENDLESS, Effort};
use crate::arrange::unguard::method::Method;
use crate::arrange::unguard::optimum::Optimiser;
use crate::arrange::unguard::strategy::{Plan, Question, Strategy};
use crate::frontier::Record;
use crate::limits::Limited;

/// How long a listing may wait for a sweep, before a search starts to stream instead.
const LISTING_BUDGET: Effort = 5_000_000_000;

pub(crate) struct Part {
    pub strategy: Strategy,
    /// If shifts carry vertex 0 to every vertex: what a piece there leaves open.
    anchored: Option<(Box<Part>, Vec<Vertex>)>,
    known: FxHashMap<Window, Counts>,
    optimiser: Option<Optimiser>,
}

impl Part {
    pub(crate) fn new(
        graph: Conflicts,
        group: Automorphisms,
        forced: Option<Method>,
        run: &Run,
    ) -> Limited<Part> {
        let anchored = match anchor::anchored(&graph, &group) {
            Some((rest, vertices, group)) => {
                Some((Box::new(Part::new(rest, group, forced, run)?), vertices))
            }
            None => None,
        };
        let strategy = Strategy::new(Arc::new(graph), group.symmetries, forced, run)?;
        Ok(Part { strategy, anchored, known: FxHashMap::default(), optimiser: None })
    }

    pub(crate) fn used(&self) -> Option<Method> {
        self.anchored.as_ref().and_then(|(rest, _)| rest.used()).or(self.strategy.used)
    }

    /// The largest set found by `optimise`.
    pub(crate) fn best(&self) -> Vec<Vertex> {
        match &self.anchored {
            Some((rest, vertices)) => {
                rest.best().iter().map(|&v| vertices[v as usize]).chain([0]).collect()
            }
            None => {
                self.optimiser.as_ref().map_or(Vec::new(), |optimiser| optimiser.best().to_vec())
            }
        }
    }

    /// Makes some progress toward a largest set of an unweighted graph, or toward knowing whether
    /// there is one of size `goal`. True once a largest is found.
    pub(crate) fn optimise(&mut self, goal: Option<usize>, run: &Run) -> Limited<bool> {
        let strategy = &mut self.strategy;
        if let Some((rest, _)) = &mut self.anchored {
            let is_done = rest.optimise(goal.map(|goal| goal.saturating_sub(1)), run)?;
            strategy.ceiling = strategy.ceiling.min(rest.strategy.ceiling + 1);
            return Ok(is_done || rest.best().len() + 1 == strategy.ceiling);
        }
        match &mut self.optimiser {
            None => self.optimiser = Some(Optimiser::new(strategy)),
            Some(optimiser) if optimiser.best().len() < strategy.ceiling => {
                let goal =
                    goal.map(|goal| goal.clamp(optimiser.best().len() + 1, strategy.ceiling));
                if let Some(counts) = optimiser.advance(strategy, goal, run)? {
                    self.known.insert(Window::only(strategy.ceiling), counts);
                }
            }
            Some(_) => {}
        }
        Ok(self
            .optimiser
            .as_ref()
            .is_some_and(|optimiser| optimiser.best().len() == strategy.ceiling))
    }

    pub(crate) fn count(&mut self, window: Window, shard: Shard, run: &Run) -> Limited<Counts> {
        let window = window.up_to(self.strategy.ceiling);
        if let Some(counts) = self.known.get(&window).filter(|_| shard == Shard::WHOLE) {
            return Ok(counts.clone());
        }
        // Each set of k pieces has k of the vertices; but a shard's share may not divide by k.
        let vertices = self.strategy.graph.len();
        let divides = shard == Shard::WHOLE
            || (window.least.max(1)..=window.most).all(|k| vertices.is_multiple_of(k));
        let counts = match (&mut self.anchored, window.less(1)) {
            (Some((rest, _)), Some(others)) if divides && !window.is_empty() => {
                let anchored = rest.count(others, shard, run)?.into_iter();
                let counts =
                    anchored.map(|(others, count)| (others + 1, count * vertices / (others + 1)));
                let has_empty = window.least == 0 && shard.owns(0);
                by_size(counts.chain(has_empty.then(|| (0, 1u8.into()))))
            }
            _ => match self.plan(window, Record::Nothing, ENDLESS, shard, run)? {
                Plan::Swept(swept, _) => swept.counts,
                Plan::Search(search, window, likely) => search.count(window, likely, shard, run)?,
                Plan::Counted(counts) => counts,
                Plan::Nothing => Counts::new(),
            },
        };
        if shard == Shard::WHOLE {
            self.known.insert(window, counts.clone());
        }
        Ok(counts)
    }

    fn plan(
        &mut self,
        window: Window,
        record: Record,
        budget: Effort,
        shard: Shard,
        run: &Run,
    ) -> Limited<Plan> {
        self.strategy.plan(Question { window, heaviest_only: false, record, budget, shard }, run)
    }

    /// A plan whose `sets` are those of this weight.
    pub(crate) fn listing(&mut self, weight: usize, run: &Run) -> Limited<Plan> {
        self.plan(Window::only(weight), Record::All, LISTING_BUDGET, Shard::WHOLE, run)
    }

    pub(crate) fn sample(
        &mut self,
        weight: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Vec<Vertex>>> {
        match self.plan(Window::only(weight), Record::All, ENDLESS, Shard::WHOLE, run)? {
            Plan::Nothing => Ok(None),
            Plan::Counted(_) => unreachable!("a sample is recorded"),
            Plan::Swept(swept, order) => {
                swept.paths.map(|paths| Ok(order.vertices(paths.sample(rng, run)?))).transpose()
            }
            Plan::Search(search, window, _) => search.sample(window, rng, run),
        }
    }
}

impl Plan {
    pub(crate) fn sets<'a>(&'a self, run: &'a Run) -> Sets<'a> {
        match self {
            Plan::Nothing => Box::new(std::iter::empty()),
            Plan::Counted(_) => unreachable!("a listing is recorded"),
            Plan::Search(search, window, _) => search.sets(*window, run),
            Plan::Swept(swept, order) => spelt(swept.paths.as_ref(), |path| order.vertices(path)),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Plan::Swept(swept, _) => swept.paths.as_ref().map_or(0, |paths| paths.bytes()),
            _ => 0,
        }
    }
}
