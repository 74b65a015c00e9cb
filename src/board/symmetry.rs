//! The rotations and reflections of a rectangle.

use super::{Board, Cell, Topology};

/// One of the eight symmetries of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symmetry {
    Identity,
    /// Anticlockwise.
    QuarterTurn,
    HalfTurn,
    ThreeQuarterTurn,
    /// Swaps left and right.
    MirrorFiles,
    /// Swaps top and bottom.
    MirrorRanks,
    /// Fixes the diagonal through a1.
    MirrorDiagonal,
    MirrorAntidiagonal,
}

use Symmetry::*;

impl Symmetry {
    pub(crate) const ALL: [Symmetry; 8] = [
        Identity,
        QuarterTurn,
        HalfTurn,
        ThreeQuarterTurn,
        MirrorFiles,
        MirrorRanks,
        MirrorDiagonal,
        MirrorAntidiagonal,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Identity => "identity",
            QuarterTurn => "quarter turn",
            HalfTurn => "half turn",
            ThreeQuarterTurn => "three-quarter turn",
            MirrorFiles => "left-right mirror",
            MirrorRanks => "top-bottom mirror",
            MirrorDiagonal => "diagonal mirror",
            MirrorAntidiagonal => "antidiagonal mirror",
        }
    }

    pub(crate) fn of_vector(self, (x, y): (i64, i64)) -> (i64, i64) {
        match self {
            Identity => (x, y),
            QuarterTurn => (-y, x),
            HalfTurn => (-x, -y),
            ThreeQuarterTurn => (y, -x),
            MirrorFiles => (-x, y),
            MirrorRanks => (x, -y),
            MirrorDiagonal => (y, x),
            MirrorAntidiagonal => (-y, -x),
        }
    }

    /// The image of a cell. The board must be square if this symmetry swaps the axes.
    pub(crate) fn of_cell(self, cell: Cell, board: &Board) -> Cell {
        // Doubled coordinates put the centre of any board on a lattice point.
        let (right, top) = (i64::from(board.width()) - 1, i64::from(board.height()) - 1);
        let centred = (2 * i64::from(cell.file()) - right, 2 * i64::from(cell.rank()) - top);
        let (x, y) = self.of_vector(centred);
        Cell::new(((x + right) / 2) as u32, ((y + top) / 2) as u32)
    }

    pub(crate) fn after(self, first: Symmetry) -> Symmetry {
        // No two symmetries agree on an oblique vector.
        let wanted = self.of_vector(first.of_vector((1, 2)));
        let found = Symmetry::ALL.into_iter().find(|symmetry| symmetry.of_vector((1, 2)) == wanted);
        found.expect("the eight symmetries form a group")
    }

    /// Whether it maps the rectangle and its joined edges onto themselves, whatever the holes.
    pub(crate) fn fits(self, board: &Board) -> bool {
        let axes_alike = board.width() == board.height() && board.topology() != Topology::Cylinder;
        let keeps_axes = self.of_vector((1, 0)).1 == 0;
        axes_alike || keeps_axes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_symmetry_carries_a_cell_where_its_name_says() {
        let board = Board::new(5, 5).unwrap();
        let images = Symmetry::ALL.map(|symmetry| {
            format!("{} {}", symmetry.name(), symmetry.of_cell(Cell::new(1, 0), &board))
        });
        let expected = [
            "identity b1",
            "quarter turn e2",
            "half turn d5",
            "three-quarter turn a4",
            "left-right mirror d1",
            "top-bottom mirror b5",
            "diagonal mirror a2",
            "antidiagonal mirror e4",
        ];
        assert_eq!(images, expected);
        assert_eq!(HalfTurn.of_cell(Cell::new(2, 1), &Board::new(4, 7).unwrap()), Cell::new(1, 5));
    }
}
