//! A board, as a request describes it.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, Topology};
use crate::error::Result;
use crate::formats::{BoardFrame, read_outline};
use crate::text::plain_text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BoardSpec {
    /// The size, as `10x8` or `8`. With no size and no outline the board is 8x8.
    pub size: Option<String>,
    pub topology: Topology,
    pub holes: Vec<Cell>,
    /// Rows of `.` for a cell and `#` for a hole.
    pub outline: Option<String>,
}

impl BoardSpec {
    pub(crate) fn board(&self) -> Result<Board> {
        self.frame()?.board()
    }

    pub(super) fn frame(&self) -> Result<BoardFrame> {
        let sized =
            self.size.as_deref().map(|size| plain_text(size).parse::<Board>()).transpose()?;
        let drawn =
            self.outline.as_deref().map(|text| read_outline("outline", text)).transpose()?;
        let mut frame =
            BoardFrame { shape: sized, topology: self.topology, holes: self.holes.clone() };
        if let Some(drawn) = drawn {
            frame.shape = Some(frame.fit(drawn).map_err(|error| error.at("outline"))?);
        }
        Ok(frame)
    }
}
