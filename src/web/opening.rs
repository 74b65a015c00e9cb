//! The position from which the page plays or solves, and its rules.

use serde::Deserialize;

use super::limits::{check_size, check_size_for_play};
use super::placed::{Placed, PlacedArmy};
use crate::board::Side;
use crate::error::{Error, Result};
use crate::lang::Library;
use crate::request::play::PlaySpec;

#[derive(Deserialize)]
pub(super) struct Opening {
    play: PlaySpec,
    /// The pieces that were set up by hand, if the position is not the one that `play` gives.
    pieces: Option<Vec<Placed>>,
}

impl Opening {
    /// The position and rules, as the command line would be given them. A board over the limit is
    /// refused.
    pub(super) fn spec(self, library: &Library) -> Result<PlaySpec> {
        let Opening { mut play, pieces } = self;
        let board = play.position.board.board()?;
        check_size(&board)?;
        if let Some(pieces) = pieces {
            // Empty lists would mean the game's start.
            if pieces.is_empty() {
                return Err(Error::new("The board is empty: place some pieces."));
            }
            let army = PlacedArmy::new(&pieces, &board, Ok(library))?;
            play.position.white = Some(army.list(Side::White)?);
            play.position.black = Some(army.list(Side::Black)?);
        }
        check_size_for_play(play.game(library)?.read(&play.position)?.position.board())?;
        Ok(play)
    }
}
