//! Positions as people write them: grids of letters, FEN, and lists of pieces.

mod batch;
mod block;
mod diagram;
mod doubts;
mod fields;
mod grammar;
mod grid;
mod line;
mod list;
mod popeye;
mod row;
mod source;
mod state;

pub(crate) use batch::{BoardText, BoardTexts};
pub(crate) use list::{piece_and_cells, read_cells};
pub(crate) use popeye::{PopeyeProblem, Twin};
pub(crate) use state::{CastlingMark, WrittenState};

use self::batch::Body;
use self::line::Alphabet;
use super::frame::BoardFrame;
use crate::board::{Cell, Side};
use crate::error::{Error, Result};
use crate::eval::{MoverCache, Position};
use crate::lang::{Legend, Library};
use crate::text::{Lines, excerpt};

/// A position, and how it was understood.
pub(crate) struct ReadPosition {
    pub position: Position,
    /// The legend of its letters, if it had any.
    pub legend: Option<String>,
    pub title: Option<String>,
    pub state: WrittenState,
}

impl ReadPosition {
    /// A position that no text gave.
    pub(crate) fn new(position: Position) -> ReadPosition {
        ReadPosition { position, legend: None, title: None, state: WrittenState::default() }
    }

    /// Marks the pieces on these cells as royal.
    pub(crate) fn with_royal(mut self, cells: &[Cell]) -> Result<ReadPosition> {
        for &cell in cells {
            if self.position.is_vacant(self.position.board().checked_index(cell)?) {
                return Err(Error::new(format!("there is no piece on {cell} to make royal")));
            }
        }
        self.state.royal.extend(cells);
        Ok(self)
    }

    /// Refuses what only play can give a meaning.
    fn without_play(self) -> Result<ReadPosition> {
        let WrittenState { neutral, moves, rules, .. } = &self.state;
        let cause = match (neutral.first(), moves.first(), rules.first()) {
            (_, _, Some(rule)) => format!("the condition `{rule}` is a rule of play"),
            (Some(cell), ..) => {
                format!("the neutral piece on {cell} has no side until someone moves")
            }
            (_, Some(played), _) => format!("`{}` would have to be played first", excerpt(played)),
            _ => return Ok(self),
        };
        Err(Error::new(format!("{cause}: ask `moves` or `solve`")))
    }
}

/// Reads any number of positions with one library.
pub(crate) struct PositionReader<'a> {
    library: &'a Library,
    /// The legend that the user or the game chose outright.
    chosen: Option<Legend>,
    /// Whether the user chose it, and so means it for Popeye's lists too.
    has_own_letters: bool,
    /// The default legends: for a board with a vacant letter in it, for other boards, and for
    /// lists.
    defaults: [Legend; 3],
    frame: BoardFrame,
    movers: MoverCache,
    /// Whether the caller takes account of neutral pieces and of moves to be played.
    is_for_play: bool,
}

impl<'a> PositionReader<'a> {
    pub(crate) fn new(
        library: &'a Library,
        letters: Option<&str>,
        frame: &BoardFrame,
    ) -> Result<Self> {
        let chosen = letters.map(|name| library.legend(name)).transpose()?;
        let defaults =
            [library.legend("chesscover")?, library.legend("fen")?, library.legend("problemist")?];
        Ok(PositionReader {
            library,
            has_own_letters: letters
                .is_some_and(|name| !name.trim().eq_ignore_ascii_case("problemist")),
            chosen,
            defaults,
            frame: frame.clone(),
            movers: MoverCache::default(),
            is_for_play: false,
        })
    }

    /// Lets positions have neutral pieces and moves to be played. A game's legend is used unless
    /// the user chose one.
    pub(crate) fn for_play(self, legend: Option<&Legend>) -> Self {
        PositionReader { chosen: self.chosen.or(legend.cloned()), is_for_play: true, ..self }
    }

    fn admit(&self, read: ReadPosition) -> Result<ReadPosition> {
        if self.is_for_play { Ok(read) } else { read.without_play() }
    }

    /// The boards in some lines. With `blank_line_splits`, a blank line always ends one.
    pub(crate) fn split<'l>(&self, lines: Lines<'l>, blank_line_splits: bool) -> BoardTexts<'l> {
        let legends = self.defaults[..2].iter().chain(&self.chosen);
        let entries = legends.flat_map(|legend| &legend.letters);
        let vacant =
            entries.clone().filter(|(_, piece)| piece.is_none()).map(|(&letter, _)| letter);
        let alphabet = Alphabet {
            vacant: vacant.collect(),
            letters: entries.map(|(&letter, _)| letter).collect(),
        };
        BoardTexts::new(lines, alphabet, self.frame.board(), blank_line_splits)
    }

    pub(crate) fn read(&mut self, text: BoardText) -> Result<ReadPosition> {
        let read = match text.body {
            Body::Grid(grid) => self.read_grid(grid, text.title.as_deref())?,
            Body::Popeye(twin) => self.read_twin(&twin)?,
        };
        self.admit(ReadPosition { title: text.title, ..read })
    }

    /// The one position in a text.
    pub(crate) fn read_one(&mut self, name: &str, text: &str) -> Result<ReadPosition> {
        let mut boards = self.split(Lines::new(name, text.as_bytes())?, false);
        match (boards.next().transpose()?, boards.next().transpose()?) {
            (Some(only), None) => self.read(only),
            _ => Err(Error::new(format!("{name}: expected one board, but there are several"))),
        }
    }

    /// The position with these lists of pieces, such as `leap(1,2) d4 e5, ride(0,1) a1`.
    pub(crate) fn read_lists(
        &mut self,
        white: &str,
        black: &str,
        neutral: &str,
    ) -> Result<ReadPosition> {
        let (mut position, mut legend) = (Position::new(self.frame.board()?), None);
        let used = self.place_list(&mut position, Side::White, neutral);
        legend = used.map_err(|error| error.at("the neutral pieces"))?.or(legend);
        let neutral = position.pieces().map(|(cell, ..)| cell).collect();
        let state = WrittenState { neutral, ..WrittenState::default() };
        for (side, list) in [(Side::White, white), (Side::Black, black)] {
            let used = self.place_list(&mut position, side, list);
            legend = used.map_err(|error| error.at(format_args!("{side}'s pieces")))?.or(legend);
        }
        self.admit(ReadPosition { position, legend, title: None, state })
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
        let mut reader = PositionReader::new(library, None, &BoardFrame::default())?;
        Ok(reader.read_one("board", text)?.position)
    }
}
