//! Chooses the generator for a game, and hides which it is from the questions that use it.

use std::sync::Arc;

use super::fast::{Compiled, Runner};
use super::generator::{Ends, Focus, Generator, Plain};
use super::laws::Laws;
use super::line::{Line, Stack};
use super::perft::count_series;
use super::problem::{SharedSearch, Stage, solves};
use super::state::State;
use crate::board::with_words;
use crate::limits::{Attempt, Limited, Limits};

/// Laws that can make a generator for each thread.
pub(super) trait GeneratorSource: Send + Sync + 'static {
    type Position: Clone + Send + Sync;

    fn generator<'g>(&'g self, limits: &'g Limits) -> impl Generator<Position = Self::Position>;
}

impl GeneratorSource for Arc<Laws> {
    type Position = State;

    fn generator<'g>(&'g self, limits: &'g Limits) -> impl Generator<Position = State> {
        Plain::new(self, limits)
    }
}

impl<const W: usize> GeneratorSource for Compiled<W> {
    type Position = super::fast::Packed<W>;

    fn generator<'g>(&'g self, limits: &'g Limits) -> impl Generator<Position = Self::Position> {
        Runner::new(self, limits)
    }
}

/// Is given a legal move, and a test for the cells that are occupied after it.
type Surveyor<'v> = &'v mut dyn FnMut(Ends, &dyn Fn(usize) -> bool);

pub(super) trait PlayEngine: Send + Sync {
    fn perft(&self, state: &State, depth: u32, limits: &Limits) -> Attempt<u64>;

    fn solves(
        &self,
        search: &SharedSearch,
        state: &State,
        stage: Stage,
        limits: &Limits,
    ) -> Attempt<bool>;

    /// Legal moves, each with the position that it leads to.
    fn successors(
        &self,
        state: &State,
        focus: Focus,
        limits: &Limits,
    ) -> Attempt<Vec<(Ends, State)>>;

    /// Whether the side that has just moved is out of check. If so, the visitor is given the legal
    /// moves.
    fn survey(&self, state: &State, limits: &Limits, visitor: Surveyor) -> Attempt<bool>;

    fn line(self: Arc<Self>, state: &State) -> Attempt<Box<dyn Line>>;

    #[cfg(test)]
    fn is_hopeless(&self, state: &State, allowance: super::generator::Allowance) -> bool;
}

impl<S: GeneratorSource> PlayEngine for S {
    fn perft(&self, state: &State, depth: u32, limits: &Limits) -> Attempt<u64> {
        let generator = self.generator(limits);
        generator.finished(count_series(&generator, &generator.pack(state), depth))
    }

    fn solves(
        &self,
        search: &SharedSearch,
        state: &State,
        stage: Stage,
        limits: &Limits,
    ) -> Attempt<bool> {
        let generator = self.generator(limits);
        generator.finished(solves(&generator, search, &generator.pack(state), stage))
    }

    fn successors(
        &self,
        state: &State,
        focus: Focus,
        limits: &Limits,
    ) -> Attempt<Vec<(Ends, State)>> {
        let (generator, mut successors) = (self.generator(limits), Vec::new());
        generator.any(&generator.pack(state), focus, &mut |ends, after| {
            successors.push((ends, generator.unpack(after)));
            false
        });
        generator.finished(successors)
    }

    fn survey(&self, state: &State, limits: &Limits, visitor: Surveyor) -> Attempt<bool> {
        let generator = self.generator(limits);
        let position = generator.pack(state);
        let can_arise = !generator.is_exposed(&position);
        if can_arise {
            generator.any(&position, Focus::All, &mut |ends, after| {
                visitor(ends, &|cell| generator.is_occupied(after, cell));
                false
            });
        }
        generator.finished(can_arise)
    }

    fn line(self: Arc<Self>, state: &State) -> Attempt<Box<dyn Line>> {
        Ok(Box::new(Stack::new(self, state)?))
    }

    #[cfg(test)]
    fn is_hopeless(&self, state: &State, allowance: super::generator::Allowance) -> bool {
        let limits = Limits::none();
        let generator = self.generator(&limits);
        generator.is_hopeless(&generator.pack(state), allowance)
    }
}

/// The fast generator if it can compile these laws.
pub(super) fn fast_engine(
    laws: &Arc<Laws>,
    limits: &Limits,
) -> Limited<Option<Arc<dyn PlayEngine>>> {
    Ok(with_words!(laws.board.area(), W in [1, 2, 4] => {
        Compiled::<W>::new(laws, limits)?.map(|game| Arc::new(game) as Arc<dyn PlayEngine>)
    }, else None))
}

pub(super) fn plain_engine(laws: &Arc<Laws>) -> Arc<dyn PlayEngine> {
    Arc::new(laws.clone())
}

pub(super) fn engine(laws: &Arc<Laws>, limits: &Limits) -> Limited<Arc<dyn PlayEngine>> {
    Ok(fast_engine(laws, limits)?.unwrap_or_else(|| plain_engine(laws)))
}
