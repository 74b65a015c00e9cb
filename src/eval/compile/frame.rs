//! The operators that a route is in the middle of.

use std::hash::{Hash, Hasher};

use crate::lang::{Condition, Junction, Measure, Mode, Routes, Vector};

/// A part of the definition, told from others by its address.
#[derive(Clone, Copy)]
pub(super) struct Subexpression<'r>(pub &'r Routes);

impl PartialEq for Subexpression<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }
}

impl Eq for Subexpression<'_> {}

impl Hash for Subexpression<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.address().hash(state);
    }
}

/// What is to be done when the part inside an operator ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task<'r> {
    /// Go on with the second part.
    Join(Junction, Subexpression<'r>),
    /// Stop, or go round again, at most so many more times.
    Repeat(Junction, Subexpression<'r>, Option<u32>),
    /// Lies under a `Repeat`, and ends it once it has been round a wrapped board.
    Lap,
    Only(Mode),
    Minus(Subexpression<'r>),
    Toward(Vector),
    /// Come to a displacement of zero, having begun at up to so many times the board's size.
    Again(i64),
    /// Come to a displacement of this size.
    Same(Measure, i128),
    To(&'r Condition),
    /// Nothing. It lies under a whole move, and measures the way back for a `return`.
    Whole,
    /// Note the displacement, for an operator that subtracts this part.
    Record,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Frame<'r> {
    pub task: Task<'r>,
    /// The displacement since the part began, if the task needs it. Each value is then a node of
    /// its own, which unrolls any loops inside. A filter that has none lets every route pass.
    pub travelled: Option<Vector>,
    /// Whether the part has taken a piece, if the task needs to know.
    pub took: bool,
}

impl<'r> Frame<'r> {
    pub(super) fn new(task: Task<'r>) -> Frame<'r> {
        let is_measured = match task {
            Task::Join(_, next) | Task::Repeat(_, next, _) => next.0.facts().needs_span,
            Task::Only(_) | Task::To(_) => false,
            _ => true,
        };
        Frame { task, travelled: is_measured.then_some(Vector::ZERO), took: false }
    }

    pub(super) fn advanced(self, vector: Vector) -> Frame<'r> {
        Frame { travelled: self.travelled.map(|so_far| so_far + vector), ..self }
    }

    pub(super) fn forgotten(self) -> Frame<'r> {
        Frame { travelled: None, ..self }
    }

    /// Whether this is a filter of displacements that drops a part that ends here.
    pub(super) fn rejects(&self) -> bool {
        self.travelled.is_some_and(|travelled| match self.task {
            Task::Toward(direction) => travelled.dot(direction) <= 0,
            Task::Again(_) => travelled != Vector::ZERO,
            Task::Same(measure, size) => measure.of(travelled) != size,
            _ => false,
        })
    }

    /// Whether the displacement is one that a part could have within this room.
    pub(super) fn fits(&self, room: Vector) -> bool {
        let times = if let Task::Again(factor) = self.task { factor + 1 } else { 1 };
        self.travelled.is_none_or(|travelled| travelled.is_within(room * times))
    }

    pub(super) fn after(self, junction: Junction) -> Frame<'r> {
        let cares = matches!(self.task, Task::Only(_) | Task::Minus(_) | Task::Record);
        Frame { took: self.took || cares && junction == Junction::Take, ..self }
    }

    pub(super) fn needs_heading(&self) -> bool {
        matches!(self.task, Task::Join(_, next) | Task::Repeat(_, next, _) if next.0.facts().needs_heading)
    }
}
