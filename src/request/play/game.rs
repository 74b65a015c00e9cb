//! A game with its rules, and the positions that can be set up in it.

use serde::{Deserialize, Serialize};

use super::setting::Setting;
use crate::board::{Board, Side};
use crate::error::{Error, Result};
use crate::eval::Position;
use crate::formats::{BoardFrame, PositionReader, ReadPosition};
use crate::lang::{Diagnostic, Legend, Library, Piece, Rulebook};
use crate::limits::Limits;
use crate::request::PositionSpec;

/// The word that stands for a game's starting position.
const START: &str = "start";

/// A position, and the rules under which it is played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlaySpec {
    /// With no text and no lists, or with the text `start`, it is the game's starting position.
    pub position: PositionSpec,
    pub game: Option<String>,
    /// Each is the name of a rule, or any list of clauses.
    pub rules: Vec<String>,
    pub turn: Option<Side>,
    /// Moves to play first, with spaces between them.
    pub after: Option<String>,
}

impl PlaySpec {
    pub(crate) fn game(&self, library: &Library) -> Result<Game> {
        Game::new(library, self.game.as_deref(), &self.rules)
    }

    /// The position after its moves. `first` is the side to move, unless `turn` is given, the
    /// position has Black to move, or there are moves to play.
    pub(crate) fn setting(
        &self,
        library: &Library,
        first: Option<Side>,
        limits: &Limits,
    ) -> Result<Setting> {
        let game = self.game(library)?;
        let read = game.read(&self.position)?;
        let moves = self.after.as_deref().unwrap_or_default();
        let first =
            first.filter(|_| read.state.turn != Some(Side::Black) && moves.trim().is_empty());
        let mut setting = game.setting(read, self.turn.or(first), limits)?;
        setting.play_all(moves, limits)?;
        Ok(setting)
    }

    /// Text that changes whenever a definition that play from here rests on does.
    pub(crate) fn meaning(&self, library: &Library) -> Result<String> {
        let game = self.game(library)?;
        let read = game.read(&self.position)?;
        Ok(game.laws(&read, &Limits::none())?.fingerprint())
    }
}

/// A game from a [`Library`], with any rules added to it.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) library: Library,
    pub(super) book: Rulebook,
    /// A game that was not named is played on any board, and with any letters.
    pub(super) name: Option<String>,
    pub(super) rules: Vec<String>,
}

impl Game {
    pub(crate) fn new(library: &Library, name: Option<&str>, rules: &[String]) -> Result<Game> {
        let book = library.rulebook(name, rules)?;
        let name = name.filter(|name| !Library::is_default_game(name));
        let (name, rules) = (name.map(|name| name.trim().to_owned()), rules.to_vec());
        Ok(Game { library: library.clone(), book, name, rules })
    }

    /// The only board on which it is played, if it was named.
    pub(super) fn own_board(&self) -> Option<&Board> {
        self.book.board.as_ref().filter(|_| self.name.is_some())
    }

    /// The game's letters, and those of the user's files that it leaves free.
    pub(super) fn legend(&self) -> Result<Option<Legend>> {
        self.book.legend.clone().map(|legend| self.library.with_free_letters(legend)).transpose()
    }

    /// Reads a position in the game's letters and, unless it says otherwise, on the game's board.
    pub(crate) fn read(&self, spec: &PositionSpec) -> Result<ReadPosition> {
        let spec = &self.with_lists_apart(spec);
        let mut frame = spec.board.frame()?;
        let lists = [&spec.white, &spec.black, &spec.neutral];
        let is_listed =
            lists.iter().any(|list| list.as_ref().is_some_and(|list| !list.trim().is_empty()));
        let is_start =
            spec.text.as_ref().is_none_or(|text| text.trim().eq_ignore_ascii_case(START));
        if let Some(board) = self.own_board() {
            if let Some(other) = frame.shape.as_ref().filter(|other| other.shape() != board.shape())
            {
                return Err(Error::new(format!(
                    "the game is played on {board}, but {other} was asked for; define a game with that `board`"
                )));
            }
            frame.shape.get_or_insert(board.clone());
            if frame.topology == Default::default() {
                frame.topology = board.topology();
            }
        }
        if is_start && !is_listed {
            let start = self
                .start(&frame)?
                .ok_or_else(|| Error::new("this game has no `start`; give a position"))?;
            return start.with_royal(&spec.royal);
        }
        let legend = self.legend()?;
        // Lists in the default game are in the problemists' letters.
        let is_own = self.name.is_some() || !self.book.substitutions.is_empty() && !is_listed;
        let reader = PositionReader::new(&self.library, spec.letters.as_deref(), &frame)?;
        self.with_substitutes(spec.read_with(reader.for_play(legend.as_ref().filter(|_| is_own)))?)
    }

    /// Lets the name of a piece that the game has replaced stand for its substitute, as in clauses.
    fn with_substitutes(&self, read: ReadPosition) -> Result<ReadPosition> {
        let own = Vec::from_iter(self.book.legend.iter().flat_map(Legend::pieces).map(Piece::kind));
        let substitute = |piece: &Piece| {
            self.book.substitute(piece.kind()).filter(|_| !own.contains(&piece.kind()))
        };
        if read.position.pieces().all(|(_, piece, _)| substitute(piece).is_none()) {
            return Ok(read);
        }
        let mut position = Position::new(read.position.board().clone());
        for (cell, piece, side) in read.position.pieces() {
            position.place(cell, substitute(piece).unwrap_or(piece), side)?;
        }
        Ok(ReadPosition { position, ..read })
    }

    /// Cuts a text such as `white knight g1, joker a1 black joker a8` into the sides' lists. Only
    /// Popeye's lists begin the same way, and they have codes where this has names.
    fn with_lists_apart(&self, spec: &PositionSpec) -> PositionSpec {
        const OWNERS: [&str; 3] = ["white", "black", "neutral"];
        const LONGEST_CODE: usize = 2;
        let owner = |word: &str| OWNERS.iter().position(|owner| owner.eq_ignore_ascii_case(word));
        let words = Vec::from_iter(spec.text.iter().flat_map(|text| text.split_whitespace()));
        let names_piece = |word: &&str| {
            word.contains('(')
                || word.len() > LONGEST_CODE
                    && self.library.entry(word).is_some()
                    && self.library.piece(word).is_ok()
        };
        let has_lists = [&spec.white, &spec.black, &spec.neutral].iter().any(|list| list.is_some());
        let first = words.first().and_then(|word| owner(word));
        let Some(mut list) = first.filter(|_| !has_lists && words.iter().any(names_piece)) else {
            return spec.clone();
        };
        let mut lists: [String; 3] = Default::default();
        for word in words {
            match owner(word) {
                Some(next) => {
                    list = next;
                    lists[list].push(',');
                }
                None => lists[list].extend([" ", word]),
            }
        }
        let [white, black, neutral] = lists.map(Some);
        PositionSpec { text: None, white, black, neutral, ..spec.clone() }
    }

    pub(super) fn start(&self, frame: &BoardFrame) -> Result<Option<ReadPosition>> {
        let Some(start) = &self.book.start else { return Ok(None) };
        let mut reader =
            PositionReader::new(&self.library, None, frame)?.for_play(self.legend()?.as_ref());
        let blame = |error: Error| match error.stop() {
            Some(_) => error,
            None => Diagnostic::new(start, error.to_string()).into(),
        };
        let text = Some(start.text().to_owned());
        let read = match self.with_lists_apart(&PositionSpec { text, ..PositionSpec::default() }) {
            PositionSpec { text: Some(text), .. } => reader.read_one(START, &text),
            lists => lists.read_with(reader),
        };
        read.and_then(|read| self.with_substitutes(read)).map(Some).map_err(blame)
    }
}
