//! The ways to move a board onto itself, shifts round a cylinder or torus included.

use super::cell::Cell;
use super::shape::Board;
use super::symmetry::Symmetry;

/// A rotation or reflection, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    pub symmetry: Symmetry,
    /// Files and ranks, each less than the board has, and 0 where its edges are not joined.
    pub shift: (u32, u32),
}

impl From<Symmetry> for Motion {
    fn from(symmetry: Symmetry) -> Motion {
        Motion { symmetry, shift: (0, 0) }
    }
}

impl Motion {
    /// Those of the board as it would be without holes.
    pub(crate) fn all(board: &Board) -> impl Iterator<Item = Motion> + '_ {
        let symmetries = Symmetry::ALL.into_iter().filter(|symmetry| symmetry.fits(board));
        symmetries
            .flat_map(|symmetry| Motion::shifts(board).map(move |by| Motion { symmetry, ..by }))
    }

    /// Those that only shift, rank by rank.
    pub(crate) fn shifts(board: &Board) -> impl Iterator<Item = Motion> + use<> {
        let files = if board.wraps_files() { board.width() } else { 1 };
        let ranks = if board.wraps_ranks() { board.height() } else { 1 };
        let shifts = (0..ranks).flat_map(move |y| (0..files).map(move |x| (x, y)));
        shifts.map(|shift| Motion { symmetry: Symmetry::Identity, shift })
    }

    /// The symmetry must fit the board.
    pub(crate) fn of_cell(self, cell: Cell, board: &Board) -> Cell {
        let (cell, (files, ranks)) = (self.symmetry.of_cell(cell, board), self.shift);
        Cell::new((cell.file() + files) % board.width(), (cell.rank() + ranks) % board.height())
    }

    pub(crate) fn after(self, first: Motion, board: &Board) -> Motion {
        let (x, y) = self.symmetry.of_vector((first.shift.0.into(), first.shift.1.into()));
        let add = |a: i64, b: u32, length: u32| (a + i64::from(b)).rem_euclid(length.into()) as u32;
        Motion {
            symmetry: self.symmetry.after(first.symmetry),
            shift: (add(x, self.shift.0, board.width()), add(y, self.shift.1, board.height())),
        }
    }

    /// Whether it maps the board, with its holes and joined edges, onto itself.
    pub(crate) fn preserves(self, board: &Board) -> bool {
        self.symmetry.fits(board)
            && board.holes().all(|hole| board.is_hole(board.index(self.of_cell(hole, board))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Topology::{Cylinder, Flat, Torus};

    #[test]
    fn motions_compose_as_they_move_cells() {
        let boards =
            [(3, Flat, 8), (2, Flat, 4), (3, Cylinder, 12), (2, Torus, 24), (3, Torus, 72)];
        for (height, topology, count) in boards {
            let board = &Board::new(3, height).unwrap().with_topology(topology);
            let all: Vec<Motion> = Motion::all(board).collect();
            assert_eq!(all.len(), count);
            for (a, b) in all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))) {
                let both = a.after(b, board);
                let agrees = |at| both.of_cell(at, board) == a.of_cell(b.of_cell(at, board), board);
                assert!(all.contains(&both) && board.cells().all(agrees), "{a:?} after {b:?}");
            }
        }
    }

    #[test]
    fn a_motion_preserves_a_board_only_if_it_keeps_the_holes() {
        let board = Board::new(4, 2).unwrap().with_topology(Cylinder);
        let board = board.with_holes([Cell::new(0, 0), Cell::new(2, 0)]).unwrap();
        let kept = Motion::all(&board).filter(|motion| motion.preserves(&board));
        let kept = Vec::from_iter(kept.map(|motion| (motion.symmetry, motion.shift.0)));
        use Symmetry::{Identity, MirrorFiles};
        assert_eq!(kept, [(Identity, 0), (Identity, 2), (MirrorFiles, 1), (MirrorFiles, 3)]);
        assert!(!Motion::from(Symmetry::QuarterTurn).preserves(&Board::new(4, 2).unwrap()));
    }
}
