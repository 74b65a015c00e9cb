//! What is asked of a board before its text is read.

use crate::board::{Board, Cell, Topology};
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct BoardFrame {
    /// The size and outline, if they were given.
    pub shape: Option<Board>,
    pub topology: Topology,
    pub holes: Vec<Cell>,
}

impl BoardFrame {
    /// The board for a text that does not show its size.
    pub(crate) fn board(&self) -> Result<Board> {
        self.fit(self.shape.clone().unwrap_or_else(Board::standard))
    }

    /// A board that a text shows, with the topology and holes asked for.
    pub(crate) fn fit(&self, shown: Board) -> Result<Board> {
        if let Some(shape) = self.shape.as_ref().filter(|shape| shape.shape() != shown.shape()) {
            return Err(Error::new(format!("this board is {shown}, but {shape} was asked for")));
        }
        let holes = self.shape.iter().flat_map(Board::holes).chain(self.holes.iter().copied());
        let board = shown.with_topology(self.topology);
        board.check_edges()?;
        board.with_holes(holes)
    }
}
