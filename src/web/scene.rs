//! The position on the page's board, evaluated and drawn.

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::{MAX_ARROWS, check_size};
use super::placed::{Placed, PlacedArmy};
use super::refusal::brief;
use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::eval::Position;
use crate::formats::ReadPosition;
use crate::formats::diagram::{Diagram, Mark, Parts};
use crate::lang::{Library, Piece};
use crate::limits::Limits;
use crate::request::Control;
use crate::request::play::Rules;
use crate::request::{BoardSpec, GuardsReport, Report, SafeReport, position_diagram};
use crate::text::counted;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum View {
    Moves,
    Safe,
    Counts,
    /// The moves of the selected piece, and none if there is none.
    Selected,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    source: EditorSource,
    board: BoardSpec,
    pieces: Vec<Placed>,
    selected: Option<Cell>,
    view: View,
    arrows: bool,
}

#[derive(Serialize)]
pub(super) struct Shown {
    parts: Parts,
    facts: Option<Facts>,
    /// What the selected piece does, in words.
    selected: Option<String>,
    /// Why there are no facts. The pieces are drawn all the same, so that the cause can be mended.
    fault: Option<String>,
}

#[derive(Serialize)]
struct Facts {
    safe: usize,
    guarded_pieces: usize,
    is_unguard: bool,
    is_covering: bool,
    /// What the selected piece does, as in `Shown`, for programs that look for it here.
    selected: Option<String>,
}

impl Scene {
    pub(super) fn show(self, base: &Library, control: &Control) -> Result<Shown> {
        let (board, library) = (self.board()?, self.source.load(base));
        let army = PlacedArmy::new(&self.pieces, &board, library.as_ref().map_err(Error::clone))?;
        let loaded = library.map_err(|_| Error::new("No moves until the editor is mended."));
        Ok(
            match loaded
                .and_then(|library| self.evaluate(&library, &board, &army, &control.limits()))
            {
                Ok((diagram, facts)) => {
                    let fault = army.check().err().map(|unknown| {
                        format!(
                            "{unknown}\nUntil that is mended, it blocks others and has no moves."
                        )
                    });
                    let (parts, selected) = (diagram.svg_parts(), facts.selected.clone());
                    Shown { parts, facts: fault.is_none().then_some(facts), selected, fault }
                }
                Err(fault) => {
                    let parts = Diagram { pieces: army.drawn(), ..Diagram::new(board) }.svg_parts();
                    Shown { parts, facts: None, selected: None, fault: Some(brief(&fault)) }
                }
            },
        )
    }

    pub(super) fn svg(self, base: &Library, control: &Control) -> Result<String> {
        let (board, library) = (self.board()?, self.source.load(base)?);
        let army = PlacedArmy::new(&self.pieces, &board, Ok(&library))?;
        army.check()?;
        Ok(self.evaluate(&library, &board, &army, &control.limits())?.0.svg())
    }

    fn board(&self) -> Result<Board> {
        let board = self.board.board()?;
        check_size(&board).map(|()| board)
    }

    /// A piece whose name is unknown is marked as a fault, and has no moves.
    fn evaluate(
        &self,
        library: &Library,
        board: &Board,
        army: &PlacedArmy,
        limits: &Limits,
    ) -> Result<(Diagram, Facts)> {
        let (mut position, inert) = (Position::new(board.clone()), Piece::inert());
        for one in &self.pieces {
            let placed =
                position.place_within(one.at, army.piece(one).unwrap_or(&inert), one.side, limits);
            placed
                .map_err(|error| Error::new(format!("On {}: {}", one.at, brief(&error.into()))))?;
        }
        let unknown = self.pieces.iter().filter(|one| army.piece(one).is_none());
        let unknown: Vec<Cell> = unknown.map(|one| one.at).collect();
        // No rule is named, but a piece may bring its own.
        let rules = Rules::new(library, &[]);
        let report = GuardsReport::under(&rules, ReadPosition::new(position.clone()), limits)?;
        let selected = self.selected.filter(|cell| !unknown.contains(cell));
        let selected = report.pieces.iter().find(|piece| Some(piece.at) == selected);
        let diagram = match (self.view, selected) {
            (View::Moves | View::Selected, Some(piece)) => {
                Some(report.diagram_of(piece.at, limits)?)
            }
            (View::Selected, None) => Some(position_diagram(&position)),
            (View::Moves, None) => Some(all_moves(&report)),
            (View::Safe, _) => {
                SafeReport::under(&rules, ReadPosition::new(position), None, limits)?.diagram()
            }
            (View::Counts, _) => report.diagram(),
        };
        let mut diagram = diagram.expect("both reports have a diagram");
        diagram.pieces = army.drawn();
        diagram.arrows = if self.arrows { arrows(&report)? } else { Vec::new() };
        diagram.mark(Mark::Fault, unknown);
        let guarded = report.pieces.iter().filter(|piece| !piece.guarded_by.is_empty());
        let facts = Facts {
            safe: report.safe_cells.len(),
            guarded_pieces: guarded.count(),
            is_unguard: report.is_unguard,
            is_covering: report.is_covering,
            selected: selected.map(|piece| {
                format!(
                    "The {} {} on {} guards {}, and has {} and {}.",
                    piece.side,
                    piece.piece,
                    piece.at,
                    counted(piece.guards.len(), "cell"),
                    counted(piece.moves.len(), "move"),
                    counted(piece.captures.len(), "capture"),
                )
            }),
        };
        Ok((diagram, facts))
    }
}

fn all_moves(report: &GuardsReport) -> Diagram {
    let (board, mut diagram) = (report.position.board(), position_diagram(&report.position));
    // Many pieces may reach a cell, and one mark is enough.
    let mut marked = vec![[false; 3]; board.area()];
    for piece in &report.pieces {
        let lists = [
            (Mark::Move, &piece.moves),
            (Mark::Guard, &piece.guards),
            (Mark::Capture, &piece.captures),
        ];
        for (kind, (mark, cells)) in lists.into_iter().enumerate() {
            let is_new =
                |&cell: &Cell| !std::mem::replace(&mut marked[board.index(cell)][kind], true);
            diagram.mark(mark, cells.iter().copied().filter(is_new));
        }
    }
    diagram
}

fn arrows(report: &GuardsReport) -> Result<Vec<(Cell, Cell)>> {
    let all = report
        .pieces
        .iter()
        .flat_map(|piece| piece.guarded_by.iter().map(|&from| (from, piece.at)));
    let arrows: Vec<_> = all.take(MAX_ARROWS + 1).collect();
    if arrows.len() > MAX_ARROWS {
        return Err(Error::new(format!("over the playground's limit of {MAX_ARROWS} arrows")));
    }
    Ok(arrows)
}
