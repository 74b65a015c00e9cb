//! One arrangement, as it is shown.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::subject::{Measure, Subject};
use crate::arrange::{Class, Guardians, PointGroup, Problem, Specimen};
use crate::board::{Board, Cell, Side, Topology};
use crate::eval::Position;
use crate::formats::diagram::{Diagram, DiagramGroup, DrawnPiece, Gallery, Mark};
use crate::text::{counted, one_line};

/// An arrangement of pieces that the evaluator has checked. It displays as a diagram, and
/// serialises as `--list --json` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    pub(super) subject: Arc<Subject>,
    pub(super) placing: Placing,
}

/// What is known of an arrangement beyond its problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Placing {
    /// Each with the number of its kind, kind by kind and then rank by rank.
    pub pieces: Vec<(Cell, usize)>,
    pub score: usize,
    pub class: PointGroup,
    pub forms: usize,
    /// The pieces that are guarded.
    pub guarded: Vec<Cell>,
    /// The safe cells, where the score counts cells.
    pub safe: Vec<Cell>,
}

/// The cells of one kind of piece.
#[derive(Serialize)]
pub(crate) struct Troop<'a> {
    pub piece: &'a str,
    pub side: SideName,
    pub cells: Vec<Cell>,
}

/// More than two sides have numbers, from 1, and not colours.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum SideName {
    Colour(Side),
    Number(usize),
}

impl Placing {
    pub(super) fn new(problem: &Problem, specimen: Specimen) -> Placing {
        let Specimen { placements, score, class, forms } = specimen;
        let pieces = placements.iter().map(|&at| (problem.cell_of(at), problem.squad_of(at)));
        let (mut guarded, mut safe) = (Vec::new(), Vec::new());
        let counts_cells = !problem.goal.counts_pieces();
        if counts_cells || problem.occupied != Guardians::NONE {
            let mut held = vec![None; problem.cells.len()];
            placements
                .iter()
                .for_each(|&at| held[problem.site_of(at)] = Some(problem.squad_of(at)));
            for (site, guardians) in problem.guardians(&held).into_iter().enumerate() {
                match (held[site], guardians) {
                    (Some(_), 1..) => guarded.push(problem.cells[site]),
                    (None, 0) if counts_cells => safe.push(problem.cells[site]),
                    _ => {}
                }
            }
        }
        Placing { pieces: pieces.collect(), score, class, forms, guarded, safe }
    }
}

impl Arrangement {
    /// The board that it is on.
    pub fn board(&self) -> &Board {
        &self.subject.board
    }

    /// Every piece: its cell, its name and its side.
    pub fn pieces(&self) -> impl Iterator<Item = (Cell, &str, Side)> {
        self.placing.pieces.iter().map(|&(cell, kind)| {
            let kind = &self.subject.kinds[kind];
            (cell, kind.name.as_str(), kind.side)
        })
    }

    /// The number, from 1, of the side whose piece is on a cell. This tells three or more sides
    /// apart, whose pieces all face as White's do.
    pub fn side_on(&self, cell: Cell) -> Option<usize> {
        let (_, kind) = self.placing.pieces.iter().find(|(at, _)| *at == cell)?;
        Some(self.subject.side_number(*kind))
    }

    /// The occupied cells.
    pub fn cells(&self) -> Vec<Cell> {
        self.placing.pieces.iter().map(|&(cell, _)| cell).collect()
    }

    /// The arrangement as a position, to ask further questions of.
    pub fn position(&self) -> crate::error::Result<Position> {
        let mut position = Position::new(self.board().clone());
        for &(cell, kind) in &self.placing.pieces {
            let kind = &self.subject.kinds[kind];
            let piece = kind.piece.as_ref().expect("`Problem::merge` gives shards their pieces");
            position.place(cell, piece, kind.side)?;
        }
        Ok(position)
    }

    /// The arrangement's symmetry class. On hexagons or in a box, the highest class that its
    /// [`point_group`](Arrangement::point_group) contains.
    pub fn class(&self) -> Class {
        self.placing.class.class()
    }

    /// The arrangement's symmetry, on any lattice.
    pub fn point_group(&self) -> PointGroup {
        self.placing.class
    }

    /// A diagram of it, as the text of an SVG file.
    pub fn svg(&self) -> String {
        self.diagram().svg()
    }

    /// A measure of its memory.
    pub(crate) fn cells_named(&self) -> usize {
        let Placing { pieces, guarded, safe, .. } = &self.placing;
        pieces.len() + guarded.len() + safe.len()
    }

    /// How many arrangements count as the same one, itself included.
    pub(crate) fn forms(&self) -> usize {
        self.placing.forms
    }

    /// The number of pieces a side, or of the cells that the goal counts.
    pub(crate) fn score(&self) -> usize {
        self.subject.shown(self.placing.score)
    }

    /// The cells of each kind of piece. `None` if all the pieces are of one kind.
    pub(crate) fn army(&self) -> Option<Vec<Troop<'_>>> {
        let troops = self.subject.kinds.iter().enumerate().map(|(number, kind)| {
            let pieces = self.placing.pieces.iter().filter(|&&(_, kind)| kind == number);
            let cells = pieces.map(|&(cell, _)| cell).collect();
            let side = match self.subject.many_sides {
                Some(_) => SideName::Number(self.subject.side_number(number)),
                None => SideName::Colour(kind.side),
            };
            Troop { piece: &kind.name, side, cells }
        });
        (self.subject.kinds.len() > 1).then(|| troops.collect())
    }

    /// Two lines: the pieces and the board, and then the problem in words.
    pub(crate) fn heading(&self) -> String {
        heading(&self.subject)
    }

    /// A diagram of it, whose caption is its class.
    pub fn diagram(&self) -> Diagram {
        let drawn = self.placing.pieces.iter().map(|&(cell, number)| {
            let kind = &self.subject.kinds[number];
            let (name, letter, symbol) = match self.subject.many_sides {
                None => (kind.name.clone(), kind.letter, kind.symbol),
                Some(_) => {
                    let name =
                        format!("{} of side {}", kind.name, self.subject.side_number(number));
                    (name, ('A'..='Z').nth(number), None)
                }
            };
            DrawnPiece { cell, side: kind.side, name, letter, symbol }
        });
        let mut diagram = Diagram {
            pieces: drawn.collect(),
            caption: self.point_group().to_string(),
            ..Diagram::new(self.board().clone())
        };
        diagram.mark(Mark::Guard, self.placing.guarded.iter().copied());
        diagram.mark(Mark::Safe, self.placing.safe.iter().copied());
        diagram
    }
}

pub(super) fn heading(subject: &Subject) -> String {
    format!("{}\n{}\n", one_line(&subject.title()), subject.question)
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagram().fmt(f)
    }
}

impl Serialize for Arrangement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            piece: &'a str,
            board: String,
            topology: Topology,
            problem: &'a str,
            pieces: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            safe: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            unguarded: Option<usize>,
            class: PointGroup,
            forms: usize,
            cells: Vec<Cell>,
            #[serde(skip_serializing_if = "Option::is_none")]
            army: Option<Vec<Troop<'a>>>,
        }
        let subject = &self.subject;
        let score_if = |measure| (subject.measure == measure).then(|| self.score());
        Fields {
            piece: &subject.piece,
            board: subject.board.to_string(),
            topology: subject.board.topology(),
            problem: subject.problem.name(),
            pieces: self.placing.pieces.len() / subject.sides(),
            safe: score_if(Measure::Safe),
            unguarded: score_if(Measure::Unguarded),
            class: self.point_group(),
            forms: self.forms(),
            cells: self.cells(),
            army: self.army(),
        }
        .serialize(serializer)
    }
}

/// A sheet with a group for each board and class, the most symmetric first.
pub(crate) fn gallery(arrangements: &[Arrangement]) -> Gallery {
    let boards: Vec<&[Arrangement]> =
        arrangements.chunk_by(|a, b| a.board() == b.board()).collect();
    let mut groups = Vec::new();
    for (on_board, class) in boards
        .iter()
        .flat_map(|all| PointGroup::on(all[0].board().lattice()).map(move |class| (all, class)))
    {
        let members = on_board.iter().filter(|arrangement| arrangement.point_group() == class);
        let diagrams: Vec<Diagram> =
            members.map(|one| Diagram { caption: String::new(), ..one.diagram() }).collect();
        if !diagrams.is_empty() {
            let place =
                if boards.len() > 1 { format!("{}: ", on_board[0].board()) } else { String::new() };
            let what = counted(diagrams.len(), &format!("{class} arrangement"));
            groups.push(DiagramGroup { title: place + &what, diagrams });
        }
    }
    let title = arrangements.first().map(|Arrangement { subject, .. }| {
        let name = if boards.len() > 1 { subject.piece.clone() } else { subject.title() };
        format!("{name}. {}", subject.question)
    });
    Gallery { title: title.unwrap_or_else(|| "No arrangements".to_owned()), groups }
}
