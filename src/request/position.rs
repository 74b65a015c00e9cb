//! A position, as a request describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::board::BoardSpec;
use crate::board::{Cell, Side};
use crate::error::{Error, Result};
use crate::eval::Position;
use crate::formats::diagram::{Diagram, DrawnPiece};
use crate::formats::{PositionReader, ReadPosition};
use crate::lang::{Library, Piece};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PositionSpec {
    pub board: BoardSpec,
    /// A board of letters, a FEN or a list in Popeye's form.
    pub text: Option<String>,
    /// The name of a legend for the letters.
    pub letters: Option<String>,
    /// Instead of `text`: each side's pieces, as `leap(1,2) d4 e5, ride(0,1) a1`.
    pub white: Option<String>,
    pub black: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neutral: Option<String>,
    /// The cells of pieces that are royal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub royal: Vec<Cell>,
}

impl PositionSpec {
    /// A reader of boards of text, with this legend, topology and holes.
    pub(crate) fn reader<'a>(&self, library: &'a Library) -> Result<PositionReader<'a>> {
        PositionReader::new(library, self.letters.as_deref(), &self.board.frame()?)
    }

    pub(crate) fn read(&self, library: &Library) -> Result<ReadPosition> {
        self.read_with(self.reader(library)?)
    }

    pub(crate) fn read_with(&self, mut reader: PositionReader) -> Result<ReadPosition> {
        let lists = [&self.white, &self.black, &self.neutral].map(Option::as_deref);
        let read = match (&self.text, lists) {
            (Some(text), [None, None, None]) => reader.read_one("board", text),
            (Some(_), _) => Err(Error::new("give either a board or lists of pieces, not both")),
            (None, lists) => {
                let [white, black, neutral] = lists.map(Option::unwrap_or_default);
                reader.read_lists(white, black, neutral)
            }
        };
        read?.with_royal(&self.royal)
    }

    /// Text that changes whenever a piece in the position, or its definition, does.
    pub(crate) fn meaning(&self, library: &Library) -> Result<String> {
        let position = self.read(library)?.position;
        let mut kinds = BTreeMap::new();
        let placed = position.pieces().map(|(cell, piece, side)| {
            kinds.entry(piece.name()).or_insert_with(|| piece.fingerprint());
            format!("{side} {piece} {cell};")
        });
        let placed: String = placed.collect();
        Ok(format!("{placed} {kinds:?}"))
    }
}

pub(crate) fn drawn_piece(cell: Cell, piece: &Piece, side: Side) -> DrawnPiece {
    DrawnPiece {
        cell,
        side,
        name: piece.name().to_owned(),
        letter: piece.letter(),
        symbol: piece.symbol(),
    }
}

/// The pieces, with no marks.
pub(crate) fn position_diagram(position: &Position) -> Diagram {
    let pieces =
        position.pieces().map(|(cell, piece, side)| drawn_piece(cell, piece, side)).collect();
    Diagram { pieces, ..Diagram::new(position.board().clone()) }
}
