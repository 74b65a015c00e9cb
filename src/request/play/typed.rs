//! Play for Rust programs: games, their positions, problems and endings.

use std::sync::Arc;

use num_bigint::BigUint;

use super::ending::EndingReport;
use super::export::ExportReport;
use super::game::Game;
use super::moves::MovesReport;
use super::perft::PerftReport;
use super::setting::Setting;
use super::stipulation::StipulationReport;
use crate::board::{Board, Cell, Side};
use crate::error::{Error, Result};
use crate::eval::Position;
use crate::formats::ReadPosition;
use crate::formats::diagram::Diagram;
use crate::lang::{Library, Piece};
use crate::limits::{Limits, Stop};
use crate::play::{Ends, Line, Named, Wanted, disagreement, line, named_moves, read_move};
use crate::request::{Control, PositionSpec, Report};

impl Game {
    /// The game of this name.
    ///
    /// ```
    /// use leaprider::{Control, Game, Library};
    ///
    /// let game = Game::named(&Library::standard(), "chess")?.with_rule("nightrider for knight")?;
    /// assert_eq!(game.start_state()?.perft(3, &Control::new())?, 15586);
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn named(library: &Library, name: &str) -> Result<Game> {
        Game::new(library, Some(name), &[])
    }

    /// Chess by the problemists' conventions, on any board and with any pieces.
    pub fn conventional(library: &Library) -> Result<Game> {
        Game::new(library, None, &[])
    }

    /// The same game with one more rule, given by its name or as clauses.
    pub fn with_rule(&self, rule: &str) -> Result<Game> {
        Game::new(
            &self.library,
            self.name.as_deref(),
            &[&self.rules[..], &[rule.to_owned()]].concat(),
        )
    }

    /// The starting position.
    pub fn start_state(&self) -> Result<GameState> {
        GameState::new(self.setting(self.read(&PositionSpec::default())?, None, &Limits::none())?)
    }

    /// A position written as a FEN, or in any other form that the command line takes.
    pub fn read_state(&self, text: &str) -> Result<GameState> {
        let read =
            self.read(&PositionSpec { text: Some(text.to_owned()), ..PositionSpec::default() })?;
        GameState::new(self.setting(read, None, &Limits::none())?)
    }

    /// These pieces, with one side to move. Those on their first cells count as unmoved.
    pub fn state(&self, position: &Position, turn: Side) -> Result<GameState> {
        if let Some(board) = self.own_board().filter(|own| own.shape() != position.board().shape())
        {
            return Err(Error::new(format!(
                "the game is played on {board}, not on {}",
                position.board()
            )));
        }
        GameState::new(self.setting(
            ReadPosition::new(position.clone()),
            Some(turn),
            &Limits::none(),
        )?)
    }

    /// Solves every position of some material on a board. A limit that stops it is an error.
    ///
    /// ```
    /// use leaprider::{Board, Control, Game, Library};
    ///
    /// let library = Library::standard();
    /// let [king, rook] = [library.piece("king")?, library.piece("rook")?];
    /// let game = Game::conventional(&library)?;
    /// let ending = game.ending(&[&king, &rook], &[&king], &Board::new(8, 8)?, &Control::new())?;
    /// assert_eq!((ending.wins(), ending.longest()), (ending.positions(), Some(16)));
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn ending(
        &self,
        white: &[&Piece],
        black: &[&Piece],
        board: &Board,
        control: &Control,
    ) -> Result<Endgame> {
        let of = |pieces: &[&Piece], side| {
            Vec::from_iter(pieces.iter().map(|&piece| (piece.clone(), side)))
        };
        let material = [of(white, Side::White), of(black, Side::Black)].concat();
        control.run(|limits| EndingReport::new(self, &material, board, limits)).map(Endgame)
    }

    /// The game as a section of Fairy-Stockfish's `variants.ini`, which calls it `name`. A game that
    /// the engine would play differently is refused.
    ///
    /// ```
    /// use leaprider::{Control, Game, Library};
    ///
    /// let game = Game::named(&Library::standard(), "chess")?.with_rule("camel for knight")?;
    /// assert!(game.export("camels", &Control::new())?.contains("customPiece1 = n:C"));
    /// assert!(game.with_rule("circe")?.export("camels", &Control::new()).is_err());
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn export(&self, name: &str, control: &Control) -> Result<String> {
        Ok(ExportReport::new(self, Some(name), control)?.ini)
    }
}

/// A legal move of one position of a [`GameState`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    origin: Option<Cell>,
    landing: Cell,
    /// The move's place among the moves of the position with this key.
    index: usize,
    key: u64,
}

impl Move {
    /// The cell that its piece leaves, or `None` for a drop.
    pub fn origin(self) -> Option<Cell> {
        self.origin
    }

    /// The cell where its piece's own route ends.
    pub fn landing(self) -> Cell {
        self.landing
    }
}

/// A position of a game, with the moves that led to it.
///
/// Listing, making and unmaking moves allocate nothing once the state has been as deep before, on
/// boards of up to 256 cells.
///
/// ```
/// use leaprider::{Game, Library};
///
/// let mut state = Game::named(&Library::standard(), "chess")?.start_state()?;
/// for text in ["f2f3", "e7e5", "g2g4", "d8h4"] {
///     state.make(state.read_move(text)?)?;
/// }
/// assert!(state.is_check() && state.moves().len() == 0);
/// assert_eq!(state.result()?, Some("0-1"));
/// state.unmake();
/// assert_eq!(state.moves().len(), 30);
/// # Ok::<(), leaprider::Error>(())
/// ```
pub struct GameState {
    start: Setting,
    line: Box<dyn Line>,
}

impl std::fmt::Debug for GameState {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("GameState")
            .field("pieces", &self.setting().placed())
            .finish_non_exhaustive()
    }
}

impl GameState {
    fn new(start: Setting) -> Result<GameState> {
        Ok(GameState { line: line(&start.laws, &start.state)?, start })
    }

    /// The present position, with the counters of the first.
    fn setting(&self) -> Setting {
        Setting { laws: Arc::clone(&self.start.laws), state: self.line.state(None), ..self.start }
    }

    /// The legal moves. There are none once the game is over.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + '_ {
        let (board, key) = (&self.start.laws.board, self.line.key());
        self.line.moves().iter().enumerate().map(move |(index, ends)| Move {
            origin: ends.origin().map(|cell| board.cell(cell)),
            landing: board.cell(ends.reached()),
            index,
            key,
        })
    }

    fn index_of(&self, played: Move) -> Result<usize> {
        let is_own = played.key == self.line.key() && played.index < self.line.moves().len();
        is_own
            .then_some(played.index)
            .ok_or_else(|| Error::new("the move is one of another position"))
    }

    /// Plays one of [`moves`](Self::moves).
    pub fn make(&mut self, played: Move) -> Result<()> {
        Ok(self.line.make(self.index_of(played)?)?)
    }

    /// Takes the last move back. False if there is none.
    pub fn unmake(&mut self) -> bool {
        self.line.unmake()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.line.turn()
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.line.is_check()
    }

    /// `1-0`, `0-1` or `1/2-1/2`, once the game is over.
    pub fn result(&self) -> Result<Option<&'static str>> {
        let (setting, limits) = (self.setting(), Limits::none());
        let ending = setting.referee(&limits).ending(&setting.state, self.moves().len() > 0)?;
        Ok(ending.map(|ending| ending.score()))
    }

    /// The plain generator's moves, in the order of `moves`.
    fn named(&self) -> Result<Vec<Named>> {
        let (setting, limits) = (self.setting(), Limits::none());
        let mut left = named_moves(&setting.referee(&limits), &setting.state)?;
        let own = |(index, &ends): (usize, &Ends)| {
            let after = self.line.state(Some(index));
            let place = left.iter().position(|named| ends.are_of(&named.play, &after));
            place.map(|place| left.remove(place)).ok_or_else(disagreement)
        };
        self.line.moves().iter().enumerate().map(own).collect()
    }

    /// A move as the command line spells it, such as `e7e8q`.
    pub fn spell(&self, played: Move) -> Result<String> {
        Ok(self.named()?.swap_remove(self.index_of(played)?).spelling)
    }

    /// The move that a text spells. The error says why an illegal one is.
    pub fn read_move(&self, text: &str) -> Result<Move> {
        let (setting, limits) = (self.setting(), Limits::none());
        let read = read_move(&setting.referee(&limits), &setting.state, text)?;
        let mut moves = self.named()?.into_iter().zip(self.moves());
        let found = moves.find(|(named, _)| named.spelling == read.spelling);
        found.map(|(_, played)| played).ok_or_else(disagreement)
    }

    /// The pieces on the board. A neutral one is given as White's.
    pub fn position(&self) -> Result<Position> {
        let Setting { laws, state, .. } = self.setting();
        let holes = state.holes.ones().map(|cell| laws.board.cell(cell));
        let mut position = Position::new(laws.board.clone().with_holes(holes)?);
        for (cell, unit) in state.occupants() {
            position.place(
                laws.board.cell(cell),
                &laws.kinds[unit.kind],
                unit.owner.or(Side::White),
            )?;
        }
        Ok(position)
    }

    /// The position as a FEN. `None` if a FEN cannot say it all, as when a piece has no letter in
    /// the game.
    pub fn fen(&self) -> Result<Option<String>> {
        let (mut replay, limits) = (GameState::new(self.start.clone())?, Limits::none());
        let mut setting = self.start.clone();
        for index in self.line.made() {
            setting.play(&replay.named()?[index].play, &limits);
            replay.line.make(index)?;
        }
        Ok(MovesReport::new(&setting, &limits)?.fen)
    }

    /// The board and its pieces.
    pub fn diagram(&self) -> Diagram {
        self.setting().diagram()
    }

    /// The number of series of exactly so many legal moves. A limit that stops it is an error.
    pub fn perft(&self, depth: u32, control: &Control) -> Result<u64> {
        let report =
            control.run(|limits| PerftReport::new(&self.setting(), depth, false, limits))?;
        report.stopped.map_or(Ok(report.nodes.unwrap_or_default()), |stop| Err(stop.into()))
    }

    /// Solves a stipulation such as `h#2`. The side to move begins.
    ///
    /// ```
    /// use leaprider::{Control, Game, Library};
    ///
    /// let state = Game::conventional(&Library::standard())?.read_state("white Kc8 Ra1 Pb6 black Ka8 Bb8 Pa7b7")?;
    /// assert_eq!(state.solve("#2", &Control::new())?.keys(), ["a1a6"]);
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn solve(&self, stipulation: &str, control: &Control) -> Result<Solutions> {
        let (stipulation, wanted) =
            (stipulation.parse()?, Wanted { variations: true, ..Wanted::default() });
        control
            .run(|limits| StipulationReport::new(&self.setting(), stipulation, wanted, limits))
            .map(Solutions)
    }
}

/// The answer to a chess problem. It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Solutions(StipulationReport);

impl Solutions {
    /// First moves in direct and self play, and otherwise whole lines. `None` if a limit stopped
    /// the search for them.
    pub fn count(&self) -> Option<&BigUint> {
        self.0.solutions.as_ref().map(|count| &count.0)
    }

    /// The first moves of the solutions found, as [`GameState::read_move`] takes them.
    pub fn keys(&self) -> &[String] {
        &self.0.keys
    }

    /// A shorter stipulation that some solution meets.
    pub fn shorter(&self) -> Option<&str> {
        self.0.shorter.as_deref()
    }

    /// The limit that cut the work short.
    pub fn stopped(&self) -> Option<Stop> {
        self.0.stopped
    }
}

impl std::fmt::Display for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.text())
    }
}

/// What is known of every position of an ending. It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Endgame(EndingReport);

impl Endgame {
    /// The number of positions with all the pieces on the board, White to move, and Black not in
    /// check.
    pub fn positions(&self) -> u64 {
        self.0.positions
    }

    /// The positions from which White can force mate.
    pub fn wins(&self) -> u64 {
        self.0.wins
    }

    /// The most moves that it takes.
    pub fn longest(&self) -> Option<usize> {
        self.0.longest
    }

    /// A position from which it takes that many.
    pub fn longest_state(&self) -> Result<Option<GameState>> {
        self.0.setting.clone().map(GameState::new).transpose()
    }

    /// The best play from there, as [`GameState::read_move`] takes it.
    pub fn best_play(&self) -> impl Iterator<Item = &str> {
        self.0.line.iter().filter_map(|node| node.spelling.as_deref())
    }
}

impl std::fmt::Display for Endgame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.text())
    }
}
