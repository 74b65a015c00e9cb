//! What a position's text says besides where the pieces stand.

use crate::board::{Cell, Side};
use crate::lang::Piece;

/// The state as it was written. Only a game can say what it means, or whether it can arise.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WrittenState {
    pub turn: Option<Side>,
    /// The rights to castle. `None` if the text has no such field, and empty for `-`.
    pub castling: Option<Vec<(Side, CastlingMark)>>,
    /// The cells of pieces that may not castle, where the text lists those instead.
    pub no_castling: Vec<Cell>,
    /// The cells that the last move passed over.
    pub en_passant: Vec<Cell>,
    /// The pieces in hand, each as often as it is held.
    pub hands: Vec<(Side, Piece)>,
    /// The cells of the pieces written as `Q~` or `+R`.
    pub promoted: Vec<Cell>,
    /// The cells of the neutral pieces, which stand in the position as White's.
    pub neutral: Vec<Cell>,
    /// The cells of the pieces that are marked as royal.
    pub royal: Vec<Cell>,
    /// The half-moves since a capture or a pawn's move.
    pub clock: Option<u32>,
    pub move_number: Option<u32>,
    /// The moves after the word `moves` in UCI's `position` command.
    pub moves: Vec<String>,
    /// The names of the rules that a Popeye file asks for.
    pub rules: Vec<String>,
    /// SFEN gives the name Black to the upper-case side, which moves up the board. That side is
    /// `Side::White` in the position and in every field here.
    pub is_sfen: bool,
}

impl WrittenState {
    /// What the text calls a side of the position, and the other way round.
    pub(crate) fn side_name(&self, side: Side) -> Side {
        if self.is_sfen { side.opponent() } else { side }
    }

    /// The note for a report whose sides have their names in SFEN.
    pub(crate) fn note(&self) -> Option<&'static str> {
        self.is_sfen.then_some("SFEN, so Black is upper case and moves up")
    }
}

/// One letter of a FEN's castling field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingMark {
    /// `K`: towards the last file.
    KingSide,
    /// `Q`: towards the a-file.
    QueenSide,
    /// Any other letter: with the piece on this file, counted from 0.
    File(u32),
}
