//! The engine's answers, from a subproblem for each group of symmetries that is asked about.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use super::method::Method;
use super::optimum::Subproblem;
use crate::arrange::driver::engine::Engine;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::arrange::shared::counts::Window;
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

pub(super) struct Coverings {
    problem: Arc<GraphProblem>,
    only: Option<Method>,
    /// The subproblem for single cells, kept for what it has proved.
    whole: Option<Subproblem>,
}

impl Coverings {
    pub(super) fn new(problem: Arc<GraphProblem>, only: Option<Method>) -> Coverings {
        Coverings { problem, only, whole: None }
    }

    fn cells(&self) -> usize {
        self.problem.guards.len()
    }

    /// Asks the subproblem for these orbits. If there is plainly no covering, the answer is empty.
    fn ask<T: Default>(
        &mut self,
        orbits: &Orbits,
        run: &Run,
        question: impl FnOnce(&mut Subproblem) -> Limited<T>,
    ) -> Limited<T> {
        if orbits.is_trivial()
            && let Some(whole) = &mut self.whole
        {
            return question(whole);
        }
        let Some(mut subproblem) = Subproblem::new(&self.problem, orbits, self.only, run)? else {
            return Ok(T::default());
        };
        if orbits.is_trivial() {
            return question(self.whole.insert(subproblem));
        }
        self.whole.iter().for_each(|whole| subproblem.inherit(whole));
        question(&mut subproblem)
    }
}

impl Engine for Coverings {
    fn name(&self) -> &'static str {
        let chief =
            self.whole.as_ref().and_then(|subproblem| subproblem.chief).map(|(_, method)| method);
        self.only.or(chief).unwrap_or(Method::Frontier).into()
    }

    fn best(&mut self, will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        self.ask(&Orbits::trivial(self.cells()), run, |subproblem| subproblem.best(will_count, run))
    }

    fn assume_best(&mut self, score: usize, run: &Run) -> Limited<()> {
        self.ask(&Orbits::trivial(self.cells()), run, |subproblem| subproblem.assume(score, run))
    }

    fn count(&mut self, score: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint> {
        if score > self.cells() {
            return Ok(BigUint::ZERO);
        }
        let counts =
            self.ask(orbits, run, |subproblem| subproblem.counts(Window::only(score), run));
        Ok(counts?.into_values().sum())
    }

    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        let scores = Window { least: 0, most: most.min(self.cells()) };
        let mut counts = self.ask(orbits, run, |subproblem| subproblem.counts(scores, run))?;
        Ok((0..=most).map(|score| counts.remove(&score).unwrap_or_default()).collect())
    }

    fn list(
        &mut self,
        score: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        if score > self.cells() {
            return Ok(());
        }
        self.ask(orbits, run, |subproblem| subproblem.list(score, run, visit))
    }

    fn sample(
        &mut self,
        score: usize,
        _: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        if score > self.cells() {
            return Ok(None);
        }
        self.ask(&Orbits::trivial(self.cells()), run, |subproblem| {
            subproblem.sample(score, rng, run)
        })
    }
}
