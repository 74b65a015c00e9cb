//! What every engine answers.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use super::run::Run;
use crate::arrange::problem::placement::{Arrangement, Visitor};
use crate::arrange::shared::random::one_of;
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

/// A method of solving, bound to one problem.
///
/// The *score* of an arrangement is its number of pieces, given ones included, unless the problem
/// is about safe cells; then it is their number. Every answer, the examples and the order of a
/// listing included, is the same for any number of threads.
pub(crate) trait Engine: Send {
    /// The name that `--engine` takes.
    fn name(&self) -> &'static str;

    /// An arrangement with the best score, or `None` if the problem has no solution. Tells `run`
    /// of each better arrangement and bound on the way. `will_count` says that the count at that
    /// score is wanted next, for engines that find both in one pass.
    fn best(&mut self, will_count: bool, run: &Run) -> Limited<Option<Arrangement>>;

    /// Takes it on trust that this is the best score, since another shard proves it. If it is not,
    /// later counts may be anything.
    fn assume_best(&mut self, _score: usize, _run: &Run) -> Limited<()> {
        Ok(())
    }

    /// Any one arrangement with this score. The default is the first of the listing; an engine with
    /// a quicker way to one overrides it.
    fn example(
        &mut self,
        score: usize,
        placements: usize,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        let mut first = None;
        self.list(score, &Orbits::trivial(placements), run, &mut |arrangement| {
            first = Some(arrangement.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// The number of arrangements with this score that are unions of these orbits. Only this
    /// method heeds `run.shard()`: the counts of all shards add up to the whole.
    fn count(&mut self, score: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint>;

    /// The count of every score from 0 to `most`.
    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        (0..=most).map(|score| self.count(score, orbits, run)).collect()
    }

    /// Streams the arrangements that `count` counts. The first comes without a count of the rest,
    /// where the method allows.
    fn list(
        &mut self,
        score: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()>;

    /// One arrangement with this score, uniformly at random. The default draws from the listing;
    /// an engine that counts without listing overrides it.
    fn sample(
        &mut self,
        score: usize,
        placements: usize,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Arrangement>> {
        one_of(rng, |visit| self.list(score, &Orbits::trivial(placements), run, visit))
    }
}
