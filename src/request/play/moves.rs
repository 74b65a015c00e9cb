//! The legal moves of a position, check, and the result.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::game::PlaySpec;
use super::setting::Setting;
use crate::board::{Cell, Side};
use crate::error::Result;
use crate::formats::diagram::{Diagram, Mark};
use crate::lang::Library;
use crate::limits::Limits;
use crate::play::{Ending, Event, Named, Owner, State, algebraic, named_moves};
use crate::request::{Control, Question, Report};
use crate::text::counted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MovesRequest {
    pub play: PlaySpec,
}

impl Question for MovesRequest {
    type Report = MovesReport;
    const COLUMNS: &[&str] = &["count", "check", "result"];

    fn meaning(&self, library: &Library) -> Result<String> {
        self.play.meaning(library)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<MovesReport> {
        control.run(|limits| MovesReport::new(&self.play.setting(library, None, limits)?, limits))
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct MovesReport {
    pub turn: Side,
    pub check: bool,
    /// `1-0`, `0-1` or `1/2-1/2` once the game is over.
    pub result: Option<&'static str>,
    pub count: usize,
    pub legal: Vec<String>,
    pub fen: Option<String>,
    pub board: String,
    pub pieces: Vec<Placed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hands: Vec<Held>,
    /// The holes that were made in play.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Cell>,
    /// The moves of `legal`, in the same order.
    pub details: Vec<MoveDetails>,
    #[serde(skip)]
    diagram: Diagram,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Placed {
    pub cell: Cell,
    pub piece: String,
    /// The piece's side, or `None` for a neutral piece.
    pub side: Option<Side>,
    pub royal: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Held {
    pub side: Side,
    pub piece: String,
    pub count: u8,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MoveDetails {
    #[serde(rename = "move")]
    pub spelling: String,
    pub notation: String,
    pub piece: String,
    /// The cell that the piece leaves, or `None` for a drop.
    pub from: Option<Cell>,
    pub to: Cell,
    pub victims: Vec<Cell>,
    /// The cell of a second piece that moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partner: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub becomes: Option<String>,
}

impl Ending {
    pub(crate) fn score(self) -> &'static str {
        match self {
            Ending::Won(Side::White) => "1-0",
            Ending::Won(Side::Black) => "0-1",
            Ending::Drawn => "1/2-1/2",
        }
    }
}

impl Setting {
    pub(crate) fn placed(&self) -> Vec<Placed> {
        let placed = self.state.occupants().map(|(cell, unit)| Placed {
            cell: self.laws.board.cell(cell),
            piece: self.laws.kinds[unit.kind].name().to_owned(),
            side: (unit.owner != Owner::Neutral).then(|| unit.owner.or(Side::White)),
            royal: unit.is_royal,
        });
        placed.collect()
    }

    pub(crate) fn held(&self) -> Vec<Held> {
        let hand = |side: Side| {
            let held = self.state.hands[side as usize].iter().zip(&self.laws.kinds);
            held.map(move |(&count, piece)| Held { side, piece: piece.name().to_owned(), count })
        };
        hand(Side::White).chain(hand(Side::Black)).filter(|held| held.count > 0).collect()
    }

    /// A move that is legal in some state under these laws.
    pub(crate) fn details(&self, state: &State, Named { spelling, play }: &Named) -> MoveDetails {
        let (laws, attempt) = (&self.laws, &play.attempted);
        let (cell, name) =
            (|index| laws.board.cell(index), |kind: usize| laws.kinds[kind].name().to_owned());
        MoveDetails {
            spelling: spelling.clone(),
            notation: algebraic(laws, state, play),
            piece: name(attempt.unit.kind),
            from: attempt.origin.map(cell),
            to: cell(play.landing),
            victims: attempt.victims.iter().copied().map(cell).collect(),
            partner: attempt.partner.map(|(from, _)| cell(from)),
            becomes: play.events.iter().find_map(|event| match event {
                Event::Promoted(_, unit) => Some(name(unit.kind)),
                _ => None,
            }),
        }
    }
}

impl MovesReport {
    pub(crate) fn new(setting: &Setting, limits: &Limits) -> Result<MovesReport> {
        let (referee, state, board) =
            (setting.referee(limits), &setting.state, &setting.laws.board);
        let moves = named_moves(&referee, state)?;
        let holes = state.holes.ones().filter(|&cell| !board.is_hole(cell));
        Ok(MovesReport {
            turn: state.turn,
            check: referee.check(state, state.turn)?.is_some(),
            result: referee.ending(state, !moves.is_empty())?.map(Ending::score),
            count: moves.len(),
            legal: moves.iter().map(|named| named.spelling.clone()).collect(),
            fen: setting.fen(moves.iter().map(|named| &named.play), limits)?,
            board: board.to_string(),
            pieces: setting.placed(),
            hands: setting.held(),
            holes: holes.map(|cell| board.cell(cell)).collect(),
            details: moves.iter().map(|named| setting.details(state, named)).collect(),
            diagram: setting.diagram(),
        })
    }

    /// The position, with the landing cells and the victims of the piece on a cell.
    pub(crate) fn diagram_of(&self, focus: Cell) -> Result<Diagram> {
        let board = &self.diagram.board;
        let focus = board.cell(board.checked_index(focus)?);
        let mut diagram = self.diagram.clone();
        for details in self.details.iter().filter(|details| details.from == Some(focus)) {
            diagram.mark(Mark::Move, Some(details.to).filter(|to| !details.victims.contains(to)));
            diagram.mark(Mark::Capture, details.victims.iter().copied());
        }
        Ok(diagram)
    }
}

impl Report for MovesReport {
    fn text(&self) -> String {
        const WIDTH: usize = 96;
        let side = if self.turn == Side::White { "White" } else { "Black" };
        let mut text = match (self.result, self.check) {
            (Some(score), true) => format!("The game is over, with {side} in check: {score}\n"),
            (Some(score), false) => format!("The game is over: {score}\n"),
            (None, true) => {
                format!("{side} is in check, and has {}:\n", counted(self.count, "legal move"))
            }
            (None, false) => format!("{side} has {}:\n", counted(self.count, "legal move")),
        };
        let longest = self.legal.iter().map(String::len).max().unwrap_or(0);
        for line in self.legal.chunks((WIDTH / (longest + 1)).max(1)) {
            _ = writeln!(text, "  {}", line.join(" "));
        }
        text.extend(self.fen.as_ref().map(|fen| format!("{fen}\n")));
        text
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.diagram.clone())
    }
}
