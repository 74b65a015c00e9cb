//! What a report says of its problem. It is plain data, so that a shard can carry it.

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::request::ProblemKind;
use super::size::Size;
use super::wording;
use crate::arrange::{Goal, Statement};
use crate::board::{Board, Cell, Side, Topology};
use crate::error::Error;
use crate::lang::Piece;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject {
    /// The piece, or the army with its numbers.
    pub piece: String,
    pub problem: ProblemKind,
    /// The problem in words, less the board.
    pub question: String,
    #[serde(with = "board")]
    pub board: Board,
    /// The kinds of piece, by the numbers of the problem's squads.
    pub kinds: Vec<Kind>,
    pub measure: Measure,
    /// The number of pieces a side, where it was set in advance.
    pub size: Option<usize>,
    pub every_size: bool,
    pub counts: bool,
    pub two_sided: bool,
    pub up_to_shifts: bool,
    /// The number of sides, if there are more than two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub many_sides: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub minimal: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub connected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skips_symmetry: bool,
}

/// The like pieces of one side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Kind {
    pub name: String,
    pub side: Side,
    pub count: Option<usize>,
    pub letter: Option<char>,
    pub symbol: Option<(char, u16)>,
    /// The piece, or `None` in a shard that has been read, which holds no definitions.
    #[serde(skip)]
    pub piece: Option<Piece>,
}

/// What the score counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Measure {
    Pieces,
    Safe,
    Unguarded,
}

impl Subject {
    pub(super) fn new(problem: &Problem, statement: &Statement) -> Subject {
        let kinds = statement.squads.iter().map(|squad| {
            let piece = &squad.mover.piece;
            Kind {
                name: piece.name().to_owned(),
                side: squad.mover.side,
                count: squad.count,
                letter: piece.letter(),
                symbol: piece.symbol(),
                piece: Some(piece.clone()),
            }
        });
        let mut counts = problem.army.members().iter().map(|(_, count)| *count);
        let army = counts.try_fold(0usize, |sum, count| Some(sum.saturating_add(count?)));
        Subject {
            piece: wording::army(&problem.army),
            problem: problem.kind,
            question: wording::question(problem, statement),
            board: statement.board.clone(),
            kinds: kinds.collect(),
            measure: match statement.goal {
                Goal::Most | Goal::Fewest => Measure::Pieces,
                Goal::MostSafe | Goal::FewestSafe => Measure::Safe,
                Goal::FewestUnguarded => Measure::Unguarded,
            },
            size: problem.size.on(&statement.board).ok().flatten().or(army),
            every_size: problem.size == Size::Every,
            counts: problem.counts,
            two_sided: statement.sides == 2,
            many_sides: (statement.sides > 2).then_some(statement.sides),
            minimal: statement.minimal,
            connected: statement.connected,
            within: problem.within.as_ref().map(|region| region.text.clone()),
            rules: problem.rules.names(),
            skips_symmetry: problem.skips_symmetry,
            up_to_shifts: problem.up_to_shifts,
        }
    }

    /// A score as reports give it: a number of pieces is for each side.
    pub(super) fn shown(&self, score: usize) -> usize {
        if self.measure == Measure::Pieces { score / self.sides() } else { score }
    }

    pub(super) fn sides(&self) -> usize {
        self.many_sides.unwrap_or(1 + usize::from(self.two_sided)).max(1)
    }

    /// The number, from 1, of the side that has this kind.
    pub(super) fn side_number(&self, kind: usize) -> usize {
        kind * self.sides() / self.kinds.len() + 1
    }

    /// Whether G is counted.
    pub(super) fn has_distinct(&self) -> bool {
        self.counts && !self.skips_symmetry
    }

    /// Whether G is divided into classes.
    pub(super) fn has_classes(&self) -> bool {
        self.has_distinct() && !self.up_to_shifts && self.many_sides.is_none()
    }

    /// In a mixed army with one open count: that piece's name, and the number of the others.
    pub(super) fn open_kind(&self) -> Option<(&str, usize)> {
        let army = &self.kinds[..self.kinds.len() / self.sides()];
        let open: Vec<&Kind> = army.iter().filter(|kind| kind.count.is_none()).collect();
        let ([open], 2..) = (&open[..], army.len()) else { return None };
        Some((&open.name, army.iter().filter_map(|kind| kind.count).fold(0, usize::saturating_add)))
    }

    /// One line that is true of every board in a range.
    pub(super) fn caption(&self) -> String {
        let Subject { piece, board, question, .. } = self;
        match board.in_words().replacen(&board.to_string(), "", 1).trim() {
            "" => format!("{piece}. {question}"),
            shape => format!("{piece} ({shape}). {question}"),
        }
    }

    /// A title such as `leap(1,2) on 8x8 torus`.
    pub(super) fn title(&self) -> String {
        format!("{} on {}", self.piece, self.board.in_words())
    }
}

mod board {
    use serde::{Deserializer, Serializer, de};

    use super::*;
    use crate::board::Shape;

    /// A rectangle keeps the form that it had when it was the only shape.
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Parts {
        Rectangle(u32, u32, Topology, Vec<Cell>),
        Other(String, Topology, Vec<Cell>),
    }

    pub(super) fn serialize<S: Serializer>(board: &Board, to: S) -> Result<S::Ok, S::Error> {
        let holes = board.holes().collect();
        let parts = match board.shape() {
            Shape::Rectangle(files, ranks) => {
                Parts::Rectangle(files, ranks, board.topology(), holes)
            }
            shape => Parts::Other(shape.to_string(), board.topology(), holes),
        };
        parts.serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Board, D::Error> {
        let (board, topology, holes) = match Parts::deserialize(from)? {
            Parts::Rectangle(files, ranks, topology, holes) => {
                (Board::new(files, ranks), topology, holes)
            }
            Parts::Other(size, topology, holes) => (size.parse(), topology, holes),
        };
        let board = board.and_then(|board| board.with_holes(holes));
        board.map(|board| board.with_topology(topology)).map_err(|e: Error| de::Error::custom(e))
    }
}
