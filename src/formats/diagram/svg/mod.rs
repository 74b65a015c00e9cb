//! Diagrams as SVG. A cell is 100 units square, and a board's top left corner is the origin.

mod board;
mod canvas;
mod figures;
mod font;
mod gallery;
mod hexagons;
mod position;
mod signs;
mod style;

pub(crate) use board::{cell_outline, centre};
pub(crate) use gallery::{DiagramGroup, Gallery};
pub(crate) use position::Parts;
