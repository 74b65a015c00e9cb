//! The ways to move a board onto itself, shifts round its joined edges included.

use super::{Board, Cell, Point, Symmetry};

/// A rotation or reflection, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    pub symmetry: Symmetry,
    /// Files, ranks and levels, each less than the board has, and 0 where its edges are not joined.
    pub shift: [u32; 3],
}

impl From<Symmetry> for Motion {
    fn from(symmetry: Symmetry) -> Motion {
        Motion { symmetry, ..Motion::REST }
    }
}

impl Motion {
    pub(crate) const REST: Motion = Motion { symmetry: Symmetry::IDENTITY, shift: [0; 3] };

    /// The motions of the board as it would be without holes.
    pub(crate) fn all(board: &Board) -> impl Iterator<Item = Motion> + '_ {
        let symmetries = board.symmetries().into_iter();
        symmetries
            .flat_map(|symmetry| Motion::shifts(board).map(move |by| Motion { symmetry, ..by }))
    }

    /// The motions that only shift, rank by rank and then level by level.
    pub(crate) fn shifts(board: &Board) -> impl Iterator<Item = Motion> + use<> {
        let (periods, size) = (board.periods(), board.size());
        let [files, ranks, levels] = [0, 1, 2].map(|axis| periods[axis].map_or(1, |_| size[axis]));
        // Beyond a twisted seam a shift up is a shift down, so the two must come to the same.
        let is_twisted = board.topology().is_twisted();
        let ups = (0..ranks).filter(move |y| !is_twisted || 2 * y % ranks == 0);
        let rows = (0..levels).flat_map(move |z| ups.clone().map(move |y| (y, z)));
        let shifts = rows.flat_map(move |(y, z)| (0..files).map(move |x| [x, y, z]));
        shifts.map(|shift| Motion { shift, ..Motion::REST })
    }

    #[inline]
    fn shifted(self, point: Point) -> Point {
        [0, 1, 2].map(|axis| point[axis] + i64::from(self.shift[axis]))
    }

    /// The image of a cell or hole. The symmetry must fit the board.
    #[inline]
    pub(crate) fn of_index(self, index: usize, board: &Board) -> usize {
        let image = self.shifted(self.symmetry.of_point(board.point(index), board));
        board.index_at(image).expect("the symmetry fits the board")
    }

    pub(crate) fn of_cell(self, cell: Cell, board: &Board) -> Cell {
        board.cell(self.of_index(board.index(cell), board))
    }

    pub(crate) fn after(self, first: Motion, board: &Board) -> Motion {
        let shift = self.shifted(self.symmetry.of_vector(first.shift.map(i64::from)));
        let (mut symmetry, size) =
            (self.symmetry.after(first.symmetry), board.size().map(i64::from));
        // A shift once round a twisted board is a reflection.
        if board.topology().is_twisted() && shift[0].div_euclid(size[0]) % 2 != 0 {
            symmetry = Symmetry::MIRROR_RANKS.after(symmetry);
        }
        Motion { symmetry, shift: [0, 1, 2].map(|axis| shift[axis].rem_euclid(size[axis]) as u32) }
    }

    /// Whether it maps the board, with its holes and joined edges, onto itself.
    pub(crate) fn preserves(self, board: &Board) -> bool {
        self.symmetry.fits(board)
            && board.holes().all(|hole| board.is_hole(self.of_index(board.index(hole), board)))
    }
}
