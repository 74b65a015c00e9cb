//! What one request may ask for. The command line has higher limits.

use std::time::Duration;

use crate::board::Board;
use crate::error::{Error, Result};

/// Further connections wait their turn. It is below the least usual limit on open files, 256.
pub(super) const MAX_CONNECTIONS: usize = 200;
/// A connection that has not sent its headers by then is closed.
pub(super) const HEADER_TIME: Duration = Duration::from_secs(5);
pub(super) const CONNECTION_TIME: Duration = Duration::from_secs(60);
/// Browsers send every local server the cookies of all the others, so this is generous.
pub(super) const MAX_HEADER_BYTES: usize = 256 << 10;
pub(super) const MAX_REQUEST_BYTES: usize = 1 << 20;
pub(super) const MAX_SIDE: u32 = 256;
/// The most cells on a board. Only a box can have more within that side.
const MAX_CELLS: usize = 1 << 16;
/// Each kind is compiled for the board.
pub(super) const MAX_KINDS: usize = 200;
pub(super) const MAX_ARROWS: usize = 20_000;
/// Each legal move holds the whole position after it, so a board for play is smaller.
const MAX_CELLS_IN_PLAY: usize = 1024;
/// The moves of one game or solution, which are played again for each picture.
pub(super) const MAX_LINE: usize = 2000;

/// Requests other than searches. Further ones wait their turn, within the same time.
pub(super) const MAX_QUESTIONS: usize = 8;
pub(super) const QUESTION_TIME: Duration = Duration::from_secs(20);
pub(super) const QUESTION_MEMORY: usize = 512 << 20;

pub(super) const MAX_SEARCHES: usize = 2;
pub(super) const SEARCH_TIME: Duration = Duration::from_secs(600);
pub(super) const SEARCH_MEMORY: usize = 1 << 30;
pub(super) const MAX_PAGE_SIZE: usize = 24;
/// The most problems in one Popeye file, each twin counted. All their solutions are sent at once.
pub(super) const MAX_PROBLEMS: usize = 100;
/// A search that nobody has asked after for this long is stopped.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn check_size(board: &Board) -> Result<()> {
    let limit = if board.longest_side() > MAX_SIDE {
        format!("{MAX_SIDE} cells a side")
    } else if board.area() > MAX_CELLS {
        format!("{MAX_CELLS} cells")
    } else {
        return board.check_edges();
    };
    Err(Error::too_large(format!("a {board} board is over the playground's limit of {limit}")))
}

pub(super) fn check_size_for_play(board: &Board) -> Result<()> {
    if board.area() > MAX_CELLS_IN_PLAY {
        return Err(Error::too_large(format!(
            "a {board} board is over the playground's limit of {MAX_CELLS_IN_PLAY} cells for play"
        )));
    }
    check_size(board)
}
