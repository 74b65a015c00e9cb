//! The engine's answers, from the components of the problem.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use super::components::{Components, Product};
use super::conflicts::Vertex;
use super::method::Method;
use crate::arrange::driver::engine::Engine;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::{GraphProblem, Rule};
use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::arrange::shared::counts::{Counts, Window};
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

/// The engine of this name, or `None` if it declines the problem. With no name, one that chooses a
/// method for each component, and whose `name` says afterwards which did most.
pub(crate) fn engine(problem: Arc<GraphProblem>, name: Option<&str>) -> Option<Box<dyn Engine>> {
    debug_assert_eq!(problem.rule, Rule::Unguard);
    let Some(name) = name else {
        return Some(Box::new(Unguard { problem, forced: None, components: None }));
    };
    let method = name.parse().ok()?;
    let run = Run::unlimited(true);
    let mut components = Components::new(&problem, Some(method), &run).ok()?;
    let mut parts = components.iter_mut().flat_map(|components| &mut components.pool.parts);
    let accepts = parts.all(|part| part.strategy.can_use(method, &run) == Ok(true));
    accepts.then(|| {
        Box::new(Unguard { problem, forced: Some(method), components: Some(components) }) as _
    })
}

struct Unguard {
    problem: Arc<GraphProblem>,
    forced: Option<Method>,
    /// The components are made when first needed, under that run's limits. `Some(None)` means no
    /// solution.
    components: Option<Option<Components>>,
}

impl Unguard {
    fn components(&mut self, run: &Run) -> Limited<Option<&mut Components>> {
        if self.components.is_none() {
            self.components = Some(Components::new(&self.problem, self.forced, run)?);
        }
        Ok(self.components.as_mut().and_then(Option::as_mut))
    }

    /// Answers a question about the scores in a window. `answer` is told the window for the pieces
    /// that are not given, and is not asked if the window is out of reach.
    fn ask<T: Default>(
        &mut self,
        (scores, may_share): (Window, bool),
        orbits: &Orbits,
        run: &Run,
        answer: impl FnOnce(&Product, &mut Components, Window) -> Limited<T>,
    ) -> Limited<T> {
        let _claim = run.claim(Components::bytes(&self.problem))?;
        let window = scores.less(self.problem.given.len());
        let (Some(window), Some(components)) = (window, self.components(run)?) else {
            return Ok(T::default());
        };
        if 2 * window.least.min(usize::MAX / 2) > components.ceiling() {
            components.lower_ceilings(run)?;
        }
        if window.least > components.ceiling() {
            return Ok(T::default());
        }
        answer(&components.product(window.least, may_share, orbits, run)?, components, window)
    }

    /// The counts of unguards, by the number of pieces that are not given.
    fn counts(&mut self, scores: Window, orbits: &Orbits, run: &Run) -> Limited<Counts> {
        self.ask((scores, true), orbits, run, |product, components, window| {
            product.count(window, &mut components.pool, run)
        })
    }
}

fn with_given(mut set: Vec<Vertex>, problem: &GraphProblem) -> Arrangement {
    set.extend(&problem.given);
    set.sort_unstable();
    set.dedup();
    set
}

impl Engine for Unguard {
    fn name(&self) -> &'static str {
        let parts = self.components.iter().flatten().flat_map(|components| &components.pool.parts);
        let largest = parts.max_by_key(|part| part.strategy.graph.len());
        // A set that meets the partition's bound needs no further search.
        let chosen = largest.map_or(Method::Matching, |part| part.used().unwrap_or(Method::Priced));
        self.forced.unwrap_or(chosen).into()
    }

    fn best(&mut self, _will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        let problem = self.problem.clone();
        let _claim = run.claim(Components::bytes(&problem))?;
        let Some(components) = self.components(run)? else { return Ok(None) };
        components.optimise(None, run, |components| {
            let best = with_given(components.best(), &problem);
            run.found(best.len(), &best);
            run.proved(components.ceiling() + problem.given.len());
        })?;
        Ok(Some(with_given(components.best(), &problem)))
    }

    fn assume_best(&mut self, score: usize, run: &Run) -> Limited<()> {
        let size = score.saturating_sub(self.problem.given.len());
        self.components(run)?.into_iter().for_each(|components| components.assume(size));
        Ok(())
    }

    /// Any part of an unguard is one, so the search stops at the first set that is large enough.
    fn example(&mut self, score: usize, _: usize, run: &Run) -> Limited<Option<Arrangement>> {
        let problem = self.problem.clone();
        let _claim = run.claim(Components::bytes(&problem))?;
        let size =
            score.checked_sub(problem.given.len()).filter(|&size| size <= problem.guards.len());
        let (Some(size), Some(components)) = (size, self.components(run)?) else { return Ok(None) };
        components.optimise(Some(size), run, |_| ())?;
        Ok(components.best().get(..size).map(|set| with_given(set.to_vec(), &problem)))
    }

    fn count(&mut self, score: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint> {
        Ok(self.counts(Window::only(score), orbits, run)?.into_values().sum())
    }

    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        let mut each = vec![BigUint::ZERO; most + 1];
        for (size, count) in self.counts(Window { least: 0, most }, orbits, run)? {
            each[size + self.problem.given.len()] = count;
        }
        Ok(each)
    }

    fn list(
        &mut self,
        score: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        // Many callers want just one, which is found much faster than a listing is begun.
        let mut first = None;
        if orbits.is_trivial() {
            first = self.example(score, self.problem.guards.len(), run)?;
            if first.as_ref().is_none_or(|first| visit(first).is_break()) {
                return Ok(());
            }
        }
        let problem = self.problem.clone();
        self.ask((Window::only(score), false), orbits, run, |product, components, window| {
            product.list(window.most, &mut components.pool, run, |mut set| {
                if !orbits.is_trivial() {
                    let mates = set.iter().flat_map(|&v| &orbits.members()[orbits.orbit_of(v)]);
                    set = mates.copied().collect();
                }
                let arrangement = with_given(set, &problem);
                match first.take_if(|first| *first == arrangement) {
                    Some(_) => ControlFlow::Continue(()),
                    None => visit(&arrangement),
                }
            })
        })
    }

    fn sample(
        &mut self,
        score: usize,
        placements: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let set = self.ask(
            (Window::only(score), false),
            &Orbits::trivial(placements),
            run,
            |product, components, window| {
                product.sample(window.most, &mut components.pool, rng, run)
            },
        )?;
        Ok(set.map(|set| with_given(set, &self.problem)))
    }
}
