//! Sizes, holes, wrapping, cells, cell sets and symmetries.

mod bits;
mod cell;
mod motion;
mod shape;
mod symmetry;

pub(crate) use bits::{Bits, with_words};
pub use cell::{Cell, Side};
pub(crate) use motion::Motion;
pub(crate) use shape::MAX_CELLS;
pub use shape::{Board, Topology};
pub(crate) use symmetry::Symmetry;
