//! Positions in; diagrams and JSON out.

pub(crate) mod datum;
pub(crate) mod diagram;
pub(crate) mod formula;
mod frame;
mod json;
mod outline;
mod position;
pub(crate) mod table;

pub(crate) use frame::BoardFrame;
pub(crate) use json::{Count, json_line};
pub(crate) use outline::read_outline;
pub(crate) use position::{
    CastlingMark, PopeyeProblem, PositionReader, ReadPosition, Twin, WrittenState, piece_and_cells,
    read_cells,
};
