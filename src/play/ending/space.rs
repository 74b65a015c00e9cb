//! Numbers the positions of an ending, up to symmetry.
//!
//! A *row* is a placing of every piece but the last, which is a royal piece of Black's. The
//! positions of a row are the bits of one set: the cells on which that piece stands. A piece that has
//! been captured stands on a cell past the board's last, so one table holds every smaller ending too.

use smallvec::SmallVec;

use crate::board::Bits;
use crate::play::state::{State, Unit};

/// The cells of a row's pieces.
pub(super) type Placing = SmallVec<[usize; 8]>;

/// Moves of one side from some positions of a row, which all lead to one other row.
#[derive(Clone, Copy)]
pub(super) struct Link<const W: usize> {
    pub row: usize,
    /// The symmetry that turns the positions after the move into that row's.
    pub symmetry: u32,
    /// What is added to the last piece's cell.
    pub shift: i32,
    /// The last piece's cells before the move.
    pub from: Bits<W>,
}

pub(super) struct Space {
    pub pieces: Vec<Unit>,
    /// The cell of a captured piece.
    pub off: usize,
    /// What one step of each piece adds to the row. The first piece counts in its `pivots`.
    strides: Vec<usize>,
    /// The cells to which symmetry can bring the first piece, each with the size of its orbit.
    pivots: Vec<(usize, u64)>,
    /// For each cell, the place of its pivot, and a symmetry that takes it there.
    to_pivot: Vec<(usize, u32)>,
    /// The image of each cell, and of `off`. The first is the identity.
    symmetries: Vec<Vec<usize>>,
    inverses: Vec<Vec<usize>>,
}

impl Space {
    /// `symmetries` must be a group. Gives `None` if the rows are too many to number.
    pub(super) fn new(pieces: Vec<Unit>, mut symmetries: Vec<Vec<usize>>) -> Option<Space> {
        let off = symmetries[0].len();
        symmetries.iter_mut().for_each(|images| images.push(off));
        let (mut pivots, mut to_pivot) = (Vec::<(usize, u64)>::new(), Vec::new());
        for cell in 0..=off {
            let (pivot, symmetry) = symmetries.iter().map(|images| images[cell]).zip(0..).min()?;
            if pivot == cell {
                pivots.push((cell, 0));
            }
            let place = pivots.binary_search_by_key(&pivot, |&(cell, _)| cell).ok()?;
            pivots[place].1 += 1;
            to_pivot.push((place, symmetry));
        }
        let strides = (0..pieces.len() as u32 - 1).rev().map(|power| (off + 1).checked_pow(power));
        let strides: Vec<usize> = strides.collect::<Option<_>>()?;
        strides[0].checked_mul(pivots.len())?;
        let inverse = |images: &Vec<usize>| {
            let mut sources = Vec::from_iter(0..=off);
            sources.sort_by_cached_key(|&cell| images[cell]);
            sources
        };
        let inverses = symmetries.iter().map(inverse).collect();
        Some(Space { pieces, off, strides, pivots, to_pivot, symmetries, inverses })
    }

    pub(super) fn rows(&self) -> usize {
        self.pivots.len() * self.strides[0]
    }

    pub(super) fn placing(&self, row: usize) -> Placing {
        let mut rest = row;
        let mut digit = |&stride: &usize| {
            let digit = rest / stride;
            rest -= digit * stride;
            digit
        };
        let mut placing: Placing = self.strides.iter().map(&mut digit).collect();
        placing[0] = self.pivots[placing[0]].0;
        placing
    }

    /// How many placings a row stands for, if no piece has been captured in it.
    pub(super) fn weight(&self, row: usize) -> u64 {
        u64::from(!self.placing(row).contains(&self.off)) * self.pivots[row / self.strides[0]].1
    }

    /// The row of a placing, and the symmetry that takes it there.
    #[inline]
    pub(super) fn row(&self, placing: &[usize]) -> (usize, u32) {
        let (pivot, symmetry) = self.to_pivot[placing[0]];
        let images = &self.symmetries[symmetry as usize];
        let rest = placing.iter().zip(&self.strides).skip(1);
        (
            pivot * self.strides[0]
                + rest.map(|(&cell, stride)| images[cell] * stride).sum::<usize>(),
            symmetry,
        )
    }

    /// The row and the symmetry once one piece of a row has gone to another cell.
    #[inline(always)]
    pub(super) fn moved(
        &self,
        row: usize,
        placing: &[usize],
        piece: usize,
        to: usize,
    ) -> (usize, u32) {
        match (piece, self.to_pivot[to]) {
            (0, (pivot, 0)) => {
                (row - self.to_pivot[placing[0]].0 * self.strides[0] + pivot * self.strides[0], 0)
            }
            (0, _) => {
                let mut placing = Placing::from_slice(placing);
                placing[0] = to;
                self.row(&placing)
            }
            _ => (row - placing[piece] * self.strides[piece] + to * self.strides[piece], 0),
        }
    }

    /// The positions from which a link leads to one of these in its row.
    #[inline(always)]
    pub(super) fn leading_to<const W: usize>(&self, link: &Link<W>, cells: Bits<W>) -> Bits<W> {
        link.from
            & match (link.symmetry, link.shift) {
                (0, 0) => cells,
                (0, shift) => cells.lowered(shift),
                (symmetry, _) => {
                    cells.iter().map(|cell| self.inverses[symmetry as usize][cell]).collect()
                }
            }
    }

    /// Puts the pieces of a row, and the last on a cell, on an empty board.
    pub(super) fn set_up(&self, state: &mut State, placing: &[usize], last: usize) {
        for (&cell, &unit) in placing.iter().chain([&last]).zip(&self.pieces) {
            if cell != self.off {
                state.units[cell] = Some(unit);
            }
        }
    }

    /// The row of a position, and its bit there.
    pub(super) fn locate(&self, state: &State) -> (usize, usize) {
        let mut standing: Vec<(usize, Unit)> = state.occupants().collect();
        let cell_of = |piece: &Unit| {
            let place = standing.iter().position(|(_, unit)| unit == piece);
            place.map_or(self.off, |place| standing.remove(place).0)
        };
        let mut cells: Placing = self.pieces.iter().rev().map(cell_of).collect();
        let last = cells.remove(0);
        cells.reverse();
        let (row, symmetry) = self.row(&cells);
        (row, self.symmetries[symmetry as usize][last])
    }
}
