//! Positions as people write them: grids of letters, FEN, and lists of pieces.

mod batch;
mod grid;
mod list;
mod rows;

use std::collections::BTreeSet;

pub(crate) use batch::{BoardText, BoardTexts};
pub(crate) use list::{piece_and_cells, read_cells};

use super::frame::Frame;
use crate::board::Side;
use crate::error::{Error, Result};
use crate::eval::{MoverCache, Position};
use crate::lang::{Legend, Library};
use crate::text::Lines;

/// A position, and how it was understood.
pub(crate) struct ReadPosition {
    pub position: Position,
    /// The legend of its letters, if it had any.
    pub legend: Option<String>,
    pub title: Option<String>,
}

/// Reads any number of positions with one library.
pub(crate) struct PositionReader<'a> {
    library: &'a Library,
    /// The legend that the user chose outright.
    chosen: Option<Legend>,
    /// For a board with a vacant letter in it, for other boards, and for lists.
    defaults: [Legend; 3],
    frame: Frame,
    movers: MoverCache,
}

impl<'a> PositionReader<'a> {
    pub(crate) fn new(library: &'a Library, letters: Option<&str>, frame: &Frame) -> Result<Self> {
        let chosen = letters.map(|name| library.legend(name)).transpose()?;
        let defaults =
            [library.legend("chesscover")?, library.legend("fen")?, library.legend("problemist")?];
        Ok(PositionReader {
            library,
            chosen,
            defaults,
            frame: frame.clone(),
            movers: MoverCache::default(),
        })
    }

    /// The boards in some lines. With `blank_line_splits`, a blank line always ends one.
    pub(crate) fn split<'l>(&self, lines: Lines<'l>, blank_line_splits: bool) -> BoardTexts<'l> {
        let legends = self.defaults[..2].iter().chain(&self.chosen);
        let letters: BTreeSet<char> =
            legends.flat_map(|legend| legend.letters.keys().copied()).collect();
        BoardTexts::new(lines, letters, blank_line_splits)
    }

    pub(crate) fn read(&mut self, text: &BoardText) -> Result<ReadPosition> {
        let (position, legend) =
            if text.is_list { self.read_popeye(text)? } else { self.read_grid(text)? };
        Ok(ReadPosition { position, legend: Some(legend), title: text.title.clone() })
    }

    /// The one position in a text.
    pub(crate) fn read_one(&mut self, name: &str, text: &str) -> Result<ReadPosition> {
        let mut boards = self.split(Lines::new(name, text.as_bytes())?, false);
        match (boards.next().transpose()?, boards.next().transpose()?) {
            (Some(only), None) => self.read(&only),
            _ => Err(Error::new(format!("{name}: expected one board, but there are several"))),
        }
    }

    /// The position with these lists of pieces, such as `leap(1,2) d4 e5, ride(0,1) a1`.
    pub(crate) fn read_lists(&mut self, white: &str, black: &str) -> Result<ReadPosition> {
        let (mut position, mut legend) = (Position::new(self.frame.board()?), None);
        for (side, list) in [(Side::White, white), (Side::Black, black)] {
            let used = self.place_list(&mut position, side, list);
            legend = used.map_err(|error| error.at(format_args!("{side}'s pieces")))?.or(legend);
        }
        Ok(ReadPosition { position, legend, title: None })
    }
}

impl Position {
    /// Reads a board of letters. One with a `U` in it is in ChessCover's letters, and any other in
    /// FEN's. Rows run from the top, joined by `/` or one to a line.
    ///
    /// ```
    /// use leaprider::{Library, Position, Side};
    ///
    /// let position = Position::read(&Library::standard(), "k2/3/R2 w - - 0 1")?;
    /// assert_eq!(position.safe_cells(Some(Side::White)).len(), 4);
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn read(library: &Library, text: &str) -> Result<Position> {
        let mut reader = PositionReader::new(library, None, &Frame::default())?;
        Ok(reader.read_one("board", text)?.position)
    }
}
