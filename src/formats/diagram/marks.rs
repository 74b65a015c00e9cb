//! Reduces the marks on each cell to the signs that are drawn there.

use super::{Diagram, DrawnPiece, Mark};
use crate::board::{Board, Cell};

/// What a cell shows. Where marks compete for a cell, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sign {
    Safe,
    /// A guarded vacant cell, in a diagram that does not show moves.
    Guarded,
    GuardOnly,
    MoveOnly,
    MoveAndGuard,
    GuardedPiece,
    Hurdle,
    Capture,
    Fault,
    /// A landing cell. Its sign competes with none, since it is drawn round whatever else is there.
    Landing,
}

impl Sign {
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Sign::Safe => "safe",
            Sign::Guarded => "guarded",
            Sign::GuardOnly => "guard only",
            Sign::MoveOnly => "move only",
            Sign::MoveAndGuard => "move and guard",
            Sign::GuardedPiece => "guarded piece",
            Sign::Hurdle => "hurdle",
            Sign::Capture => "capture",
            Sign::Fault => "fault",
            Sign::Landing => "landing after a capture",
        }
    }
}

pub(super) const COUNT_MEANING: &str = "times guarded";

/// Everything on one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents<'a> {
    pub piece: Option<&'a DrawnPiece>,
    /// How many pieces guard it, if that is shown, or else 0.
    pub count: u32,
    /// Whether it is guarded, whatever is shown.
    pub guarded: bool,
    /// A piece can be both a hurdle and a victim, so this is kept beside the sign.
    pub hurdle: bool,
    pub landing: bool,
    pub sign: Option<Sign>,
}

/// The contents of every cell, by the board's index.
pub(super) struct Grid<'a> {
    pub board: &'a Board,
    pub cells: Vec<Contents<'a>>,
}

impl<'a> Grid<'a> {
    pub(super) fn of(diagram: &'a Diagram) -> Grid<'a> {
        let board = &diagram.board;
        let mut cells = vec![Contents::default(); board.area()];
        for piece in &diagram.pieces {
            cells[board.index(piece.cell)].piece = Some(piece);
        }
        for &(_, target) in &diagram.arrows {
            cells[board.index(target)].guarded = true;
        }
        for &(cell, mark) in &diagram.marks {
            let contents = &mut cells[board.index(cell)];
            match mark {
                Mark::Guard | Mark::Capture => contents.guarded = true,
                Mark::Count(count @ 1..) => (contents.count, contents.guarded) = (count, true),
                Mark::Hurdle => contents.hurdle = true,
                Mark::Landing => contents.landing = true,
                _ => {}
            }
        }
        let shows_moves = diagram.marks.iter().any(|&(_, mark)| mark == Mark::Move);
        for &(cell, mark) in &diagram.marks {
            let contents = &mut cells[board.index(cell)];
            let sign = match mark {
                Mark::Fault => Sign::Fault,
                Mark::Hurdle => Sign::Hurdle,
                Mark::Capture if contents.piece.is_some() => Sign::Capture,
                Mark::Count(_) | Mark::Landing => continue,
                _ if contents.count > 0 => continue,
                Mark::Guard if contents.piece.is_some() => Sign::GuardedPiece,
                _ if contents.piece.is_some() => continue,
                Mark::Guard | Mark::Capture if shows_moves => Sign::GuardOnly,
                Mark::Guard | Mark::Capture => Sign::Guarded,
                Mark::Move if contents.guarded => Sign::MoveAndGuard,
                Mark::Move => Sign::MoveOnly,
                Mark::Safe => Sign::Safe,
            };
            contents.sign = contents.sign.max(Some(sign));
        }
        Grid { board, cells }
    }

    pub(super) fn at(&self, cell: Cell) -> &Contents<'a> {
        &self.cells[self.board.index(cell)]
    }

    pub(super) fn has_counts(&self) -> bool {
        self.cells.iter().any(|contents| contents.count > 0)
    }
}

impl Contents<'_> {
    pub(super) fn signs(&self) -> impl Iterator<Item = Sign> + use<> {
        let hidden_hurdle = self.hurdle && self.piece.is_some() && self.sign != Some(Sign::Hurdle);
        let signs = [
            hidden_hurdle.then_some(Sign::Hurdle),
            self.sign,
            self.landing.then_some(Sign::Landing),
        ];
        signs.into_iter().flatten()
    }
}
