//! A game as a section of Fairy-Stockfish's variants.ini.
//!
//! That engine has a switch for each rule that it knows. `clauses` finds the switches by the form of
//! the game's clauses, and `pieces` finds the engine's pieces by what the game's do, so no name
//! plays a part. Whatever is left over is refused.

mod clauses;
mod pattern;
mod pieces;

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::game::{Game, PlaySpec};
use super::setting::Setting;
use crate::board::{Board, Lattice, Side, Topology};
use crate::error::{Error, Result};
use crate::lang::{DEFAULT_GAME, Library};
use crate::limits::Limits;
use crate::play::{Laws, Referee};
use crate::request::{Control, PositionSpec, Question, Report};
use crate::text::{excerpt, listed, one_line};
use pattern::{Patterns, Region};
use pieces::Roster;

/// The files and ranks of the engine's largest board, when it is built with `largeboards=yes`.
const LARGEST_BOARD: [u32; 2] = [12, 10];
const SIDES: [(Side, &str); 2] = [(Side::White, "White"), (Side::Black, "Black")];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExportRequest {
    pub game: String,
    #[serde(default)]
    pub rules: Vec<String>,
    /// What the engine is to call the variant.
    pub name: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct ExportReport {
    pub name: String,
    pub ini: String,
}

impl Report for ExportReport {
    fn text(&self) -> String {
        self.ini.clone()
    }
}

impl Question for ExportRequest {
    type Report = ExportReport;
    const COLUMNS: &[&str] = &["name", "ini"];

    fn meaning(&self, library: &Library) -> Result<String> {
        let (game, rules) = (Some(self.game.clone()), self.rules.clone());
        PlaySpec { game, rules, ..PlaySpec::default() }.meaning(library)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<ExportReport> {
        let game = Game::new(library, Some(&self.game), &self.rules)?;
        ExportReport::new(&game, self.name.as_deref(), control)
    }
}

impl ExportReport {
    pub(super) fn new(game: &Game, name: Option<&str>, control: &Control) -> Result<ExportReport> {
        let source = game.name.as_deref().unwrap_or(DEFAULT_GAME);
        let name = variant_name(source, name)?;
        let options = control.run(|limits| {
            let start = game.setting(game.read(&PositionSpec::default())?, None, limits)?;
            Section::of(&game.library, &start, limits)
        })?;
        let source = [source].into_iter().chain(game.rules.iter().map(String::as_str));
        let source = Vec::from_iter(source.map(|text| one_line(text.trim()))).join(", ");
        let mut ini = format!("# Written by leaprider: {source}\n[{name}]\n");
        options.iter().for_each(|(key, value)| _ = writeln!(ini, "{key} = {value}"));
        Ok(ExportReport { name, ini })
    }
}

/// The engine keeps its own variant where a file has one of the same name, hence the prefix.
fn variant_name(game: &str, given: Option<&str>) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let game = game.trim().to_lowercase().replace(|c| !is_plain(c), "_");
    match given {
        None => Ok(format!("leaprider-{game}")),
        Some(name) if !name.is_empty() && name.chars().all(is_plain) => Ok(name.to_owned()),
        Some(name) => Err(Error::new(format!(
            "`{}` cannot name a variant: use ASCII letters, digits, - and _",
            excerpt(name)
        ))),
    }
}

fn refusal(what: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot export {what}"))
}

/// The section, as it is being worked out.
struct Section<'s> {
    start: &'s Setting,
    laws: &'s Laws,
    referee: &'s Referee<'s>,
    roster: Roster,
    options: Vec<(String, String)>,
    /// What the side with no move gets, out of check and in it.
    when_stuck: [&'static str; 2],
    /// The cells from which a pawn's double step may be answered en passant.
    passable: Option<Region>,
    /// The kinds that go to a captor's hand.
    kept: Vec<usize>,
    /// Each kind that is promoted as in shogi, with the kind that it becomes.
    promotable: Vec<(usize, usize)>,
}

impl Section<'_> {
    fn of(library: &Library, start: &Setting, limits: &Limits) -> Result<Vec<(String, String)>> {
        let (laws, referee) = (&*start.laws, &start.referee(limits));
        let board = &laws.board;
        check_board(board)?;
        let mut section = Section {
            start,
            laws,
            referee,
            roster: Roster::new(library, start, limits)?,
            options: Vec::new(),
            when_stuck: ["draw"; 2],
            passable: None,
            kept: Vec::new(),
            promotable: Vec::new(),
        };
        section.read_clauses(&Patterns::new(referee)?)?;
        let fen = start.fen(referee.legal(&start.state)?.iter(), limits)?;
        let fen = fen.ok_or_else(|| refusal("a start that a FEN cannot say"))?;
        let mut options = vec![
            ("maxFile".to_owned(), board.width().to_string()),
            ("maxRank".to_owned(), board.height().to_string()),
            ("startFen".to_owned(), fen),
        ];
        if laws.book.is_shuffled {
            options.push(("chess960".to_owned(), "true".to_owned()));
        }
        options.extend(section.roster.options(board));
        Ok([options, section.options].concat())
    }

    /// Sets an option. It fails if that already has another value, since the engine has room for
    /// only one.
    #[must_use]
    fn set(&mut self, key: &str, value: impl ToString) -> bool {
        let value = value.to_string();
        match self.get(key) {
            Some(had) => had == value,
            None => {
                self.options.push((key.to_owned(), value));
                true
            }
        }
    }

    #[must_use]
    fn set_all(&mut self, options: &[(&str, &str)]) -> bool {
        options.iter().all(|(key, value)| self.set(key, value))
    }

    /// Sets the pair of options that give a region for each side.
    #[must_use]
    fn set_regions(&mut self, key: &str, cells: impl Fn(Side) -> Vec<usize>) -> bool {
        SIDES.into_iter().all(|(side, name)| {
            self.set(&format!("{key}{name}"), bitboard(&self.laws.board, &cells(side)))
        })
    }

    fn set_default(&mut self, key: &str, value: &str) {
        _ = self.set(key, value);
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }
}

fn check_board(board: &Board) -> Result<()> {
    let [files, ranks] = LARGEST_BOARD;
    let is_plain = board.lattice() == Lattice::Square
        && board.topology() == Topology::Flat
        && !board.has_holes();
    if is_plain && board.width() <= files && board.height() <= ranks {
        return Ok(());
    }
    Err(refusal(format_args!(
        "a game on {}: Fairy-Stockfish has flat rectangles of up to {files}x{ranks}",
        board.in_words()
    )))
}

/// Cells as the engine lists them, where `*2` is a whole rank.
fn bitboard(board: &Board, cells: &[usize]) -> String {
    let ranks = cells.chunk_by(|&a, &b| board.cell(a).rank() == board.cell(b).rank());
    let words = ranks.map(|rank| match rank.len() == board.width() as usize {
        true => format!("*{}", board.cell(rank[0]).rank() + 1),
        false => listed(rank.iter().map(|&cell| board.cell(cell))),
    });
    if cells.is_empty() { "-".to_owned() } else { listed(words) }
}
