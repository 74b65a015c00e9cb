//! Asks whether some material can force mate.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::{Game, PlaySpec};
use super::score::line_text;
use super::setting::Setting;
use crate::board::{Board, Side};
use crate::error::{Error, Result};
use crate::eval::Position;
use crate::formats::ReadPosition;
use crate::formats::diagram::Diagram;
use crate::lang::{Library, Piece};
use crate::limits::Limits;
use crate::play::{Laws, MAX_PIECES, SolutionNode, solve_ending};
use crate::request::{BoardSpec, Control, PositionSpec, Question, Report};
use crate::text::{counted, plain_text, split_list};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EndingRequest {
    /// Each side's pieces, as `king, bishop 2`.
    pub white: String,
    pub black: String,
    #[serde(default)]
    pub board: BoardSpec,
    #[serde(default)]
    pub rules: Vec<String>,
}

/// Each piece, with its side.
pub(super) type Material = Vec<(Piece, Side)>;

impl EndingRequest {
    fn material(&self, library: &Library) -> Result<Material> {
        let mut material = Vec::new();
        for (side, list) in [(Side::White, &self.white), (Side::Black, &self.black)] {
            for entry in split_list(&plain_text(list)) {
                let counted = entry.trim().rsplit_once(char::is_whitespace);
                let counted =
                    counted.and_then(|(piece, count)| Some((piece, count.parse::<usize>().ok()?)));
                let (piece, count) = counted.unwrap_or((entry, 1));
                let piece = library.piece(piece).map_err(|error| error.at(side))?;
                material.extend(std::iter::repeat_n((piece, side), count.min(MAX_PIECES + 1)));
            }
        }
        Ok(material)
    }

    /// The answer on one board, which may be one of a range.
    pub(crate) fn answer_on(
        &self,
        board: &Board,
        library: &Library,
        control: &Control,
    ) -> Result<EndingReport> {
        let (game, material) = (Game::new(library, None, &self.rules)?, self.material(library)?);
        control.run(|limits| EndingReport::new(&game, &material, board, limits))
    }
}

impl Question for EndingRequest {
    type Report = EndingReport;
    const COLUMNS: &[&str] = &["positions", "wins", "longest"];

    fn meaning(&self, library: &Library) -> Result<String> {
        let (game, material) = (Game::new(library, None, &self.rules)?, self.material(library)?);
        Ok(laws(&game, &material, &self.board.board()?, &Limits::none())?.fingerprint())
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<EndingReport> {
        self.answer_on(&self.board.board()?, library, control)
    }
}

fn laws(game: &Game, material: &Material, board: &Board, limits: &Limits) -> Result<Laws> {
    if material.len() > MAX_PIECES {
        return Err(Error::too_large(format!(
            "the material is over the limit of {MAX_PIECES} pieces"
        )));
    } else if material.len() > board.indices().count() {
        return Err(Error::new(format!(
            "{} do not fit on {board}",
            counted(material.len(), "piece")
        )));
    }
    for side in [Side::White, Side::Black] {
        if material.iter().all(|(_, owner)| *owner != side) {
            return Err(Error::new(format!("{side} has no pieces")));
        }
    }
    let mut position = Position::new(board.clone());
    for ((piece, side), cell) in material.iter().zip(board.indices()) {
        position.place(board.cell(cell), piece, *side)?;
    }
    game.laws(&ReadPosition::new(position), limits)
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct EndingReport {
    pub board: String,
    pub positions: u64,
    pub wins: u64,
    /// The length of the longest mate, in White's moves.
    pub longest: Option<usize>,
    /// A position from which mate takes that long.
    pub play: Option<PlaySpec>,
    pub line: Vec<SolutionNode>,
    #[serde(skip)]
    pub(super) setting: Option<Setting>,
}

impl EndingReport {
    pub(super) fn new(
        game: &Game,
        material: &Material,
        board: &Board,
        limits: &Limits,
    ) -> Result<EndingReport> {
        let material: Material = material
            .iter()
            .map(|(piece, side)| {
                (game.book.substitute(piece.kind()).unwrap_or(piece).clone(), *side)
            })
            .collect();
        let laws = Arc::new(laws(game, &material, board, limits)?);
        let kinds: Vec<_> =
            material.iter().map(|(piece, side)| (laws.kind_of(piece), *side)).collect();
        let verdicts = solve_ending(&laws, &kinds, limits)?;
        let (state, line) = verdicts.longest.unzip();
        let setting = state.map(|state| Setting { laws, state, clock: 0, move_number: 1 });
        Ok(EndingReport {
            board: board.to_string(),
            positions: verdicts.positions,
            wins: verdicts.wins,
            longest: line.as_ref().map(|line| line.len().div_ceil(2)),
            play: setting.as_ref().map(|setting| spec(setting, &game.rules)),
            line: line.unwrap_or_default(),
            setting,
        })
    }

    /// The figures, in one line.
    pub(crate) fn summary(&self) -> String {
        // Rounded down, and so never 100 unless every position is won.
        let hundredths = u128::from(self.wins) * 10_000 / u128::from(self.positions.max(1));
        let longest = self.longest.map(|moves| format!(", in at most {}", counted(moves, "move")));
        format!(
            "{}: White mates from {} of {} ({}.{:02}%){}\n",
            self.board,
            self.wins,
            counted(self.positions, "position"),
            hundredths / 100,
            hundredths % 100,
            longest.unwrap_or_default()
        )
    }
}

/// A position of an ending, as another request would take it.
fn spec(setting: &Setting, rules: &[String]) -> PlaySpec {
    let (board, placed) = (&setting.laws.board, setting.placed());
    let list = |side| {
        let own = placed.iter().filter(|placed| placed.side == Some(side));
        Some(
            own.map(|placed| format!("{} {}", placed.piece, placed.cell))
                .collect::<Vec<_>>()
                .join(", "),
        )
    };
    let spec = BoardSpec {
        size: Some(board.to_string()),
        topology: board.topology(),
        holes: board.holes().collect(),
        outline: None,
    };
    let position = PositionSpec {
        board: spec,
        white: list(Side::White),
        black: list(Side::Black),
        ..PositionSpec::default()
    };
    PlaySpec { position, rules: rules.to_vec(), ..PlaySpec::default() }
}

impl Report for EndingReport {
    fn text(&self) -> String {
        const MOVES_IN_ROW: usize = 5;
        let longest = self
            .diagram()
            .map(|diagram| format!("\n{diagram}\n{}", line_text(&self.line, MOVES_IN_ROW)));
        self.summary() + &longest.unwrap_or_default()
    }

    fn diagram(&self) -> Option<Diagram> {
        let caption = format!("White mates in {}", self.longest?);
        Some(self.setting.as_ref()?.diagram().with_caption(&caption))
    }
}
