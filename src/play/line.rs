//! A line of play that can be made and unmade move by move.

use std::sync::Arc;

use super::engine::{GeneratorSource, engine};
use super::generator::{Ends, Focus, Generator};
use super::laws::Laws;
use super::state::State;
use crate::board::Side;
use crate::limits::{Attempt, Limits};

pub(crate) trait Line: Send + Sync {
    /// The legal moves of the last position.
    fn moves(&self) -> &[Ends];

    /// Plays the move with this place in `moves`.
    fn make(&mut self, index: usize) -> Attempt<()>;

    /// Takes back the last move, and says whether there was one.
    fn unmake(&mut self) -> bool;

    /// Tells the last position from others.
    fn key(&self) -> u64;

    fn turn(&self) -> Side;

    fn is_check(&self) -> bool;

    /// The last position, or the one after the move with this place in `moves`.
    fn state(&self, after: Option<usize>) -> State;

    /// The places of the moves made, each among those of its position.
    fn made(&self) -> Vec<usize>;
}

pub(crate) fn line(laws: &Arc<Laws>, state: &State) -> Attempt<Box<dyn Line>> {
    engine(laws, &Limits::none())?.line(state)
}

/// The moves of every position on the line are kept end to end, so that once the lists have grown
/// to the depth in use, nothing more is allocated.
pub(super) struct Stack<S: GeneratorSource> {
    source: Arc<S>,
    limits: Limits,
    moves: Vec<Ends>,
    /// What each of `moves` leads to. The first is the start, and has no real move.
    positions: Vec<S::Position>,
    frames: Vec<Ply>,
    first_turn: Side,
}

#[derive(Clone, Copy)]
struct Ply {
    /// The places in the lists of its position, and of its first move.
    position: usize,
    first: usize,
    key: u64,
    is_check: bool,
}

impl<S: GeneratorSource> Stack<S> {
    pub(super) fn new(source: Arc<S>, state: &State) -> Attempt<Stack<S>> {
        let limits = Limits::none();
        let positions = vec![source.generator(&limits).pack(state)];
        let mut stack = Stack {
            source,
            limits,
            moves: vec![Ends::default()],
            positions,
            frames: Vec::new(),
            first_turn: state.turn,
        };
        stack.enter(0)?;
        Ok(stack)
    }

    fn enter(&mut self, index: usize) -> Attempt<()> {
        let (generator, position) =
            (self.source.generator(&self.limits), self.positions[index].clone());
        let first = self.moves.len();
        generator.any(&position, Focus::All, &mut |ends, after| {
            self.moves.push(ends);
            self.positions.push(after.clone());
            false
        });
        let (key, is_check) = (generator.key(&position)[0], generator.is_check(&position));
        let frame = generator.finished(Ply { position: index, first, key, is_check }).inspect_err(
            |_| {
                self.moves.truncate(first);
                self.positions.truncate(first);
            },
        )?;
        self.frames.push(frame);
        Ok(())
    }

    fn top(&self) -> Ply {
        self.frames[self.frames.len() - 1]
    }
}

impl<S: GeneratorSource> Line for Stack<S> {
    fn moves(&self) -> &[Ends] {
        &self.moves[self.top().first..]
    }

    fn make(&mut self, index: usize) -> Attempt<()> {
        self.enter(self.top().first + index)
    }

    fn unmake(&mut self) -> bool {
        let (first, has_moved) = (self.top().first, self.frames.len() > 1);
        if has_moved {
            self.frames.pop();
            self.moves.truncate(first);
            self.positions.truncate(first);
        }
        has_moved
    }

    fn key(&self) -> u64 {
        self.top().key
    }

    fn turn(&self) -> Side {
        if self.frames.len() % 2 == 1 { self.first_turn } else { self.first_turn.opponent() }
    }

    fn is_check(&self) -> bool {
        self.top().is_check
    }

    fn state(&self, after: Option<usize>) -> State {
        let index = after.map_or(self.top().position, |index| self.top().first + index);
        self.source.generator(&self.limits).unpack(&self.positions[index])
    }

    fn made(&self) -> Vec<usize> {
        self.frames.windows(2).map(|pair| pair[1].position - pair[0].first).collect()
    }
}
