//! Pieces on a board, and what they do there.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::content::{Content, Ground};
use super::mover::Mover;
use crate::board::{Bits, Board, Cell, Side};
use crate::error::{Error, Result};
use crate::lang::Piece;
use crate::limits::{Attempt, Limited, Limits, unlimited, unlimited_attempt};

/// The walks between two looks at the limits, where each may be too short to look for itself.
const WALKS_BETWEEN_TICKS: usize = 64;

/// Pieces on a board.
///
/// ```
/// use leaprider::{Board, Library, Position, Side};
///
/// let library = Library::standard();
/// let mut position = Position::new(Board::new(4, 1)?);
/// position.place("a1".parse()?, &library.piece("grasshopper")?, Side::White)?;
/// position.place("b1".parse()?, &library.piece("dummy")?, Side::Black)?;
///
/// assert_eq!(position.reach("a1".parse()?).unwrap().guards, ["c1".parse()?]);
/// assert_eq!(position.safe_cells(None), ["d1".parse()?]);
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    board: Board,
    movers: Vec<Arc<Mover>>,
    /// For each cell, 0 if it is vacant, or else one more than its piece's place in `movers`.
    grid: Vec<u16>,
}

/// What one piece does in a position. Each list runs rank by rank from `a1`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The cells, vacant or not, where it could capture an enemy if one stood there.
    pub guards: Vec<Cell>,
    /// The vacant cells that it reaches without capturing.
    pub moves: Vec<Cell>,
    /// The cells of the enemies that it can capture now.
    pub captures: Vec<Cell>,
}

impl Position {
    /// An empty board.
    pub fn new(board: Board) -> Position {
        Position { grid: vec![0; board.area()], movers: Vec::new(), board }
    }

    /// Adds a piece. Fails if the cell is taken or not on the board, or if the piece has too many
    /// routes on this board.
    pub fn place(&mut self, cell: Cell, piece: &Piece, side: Side) -> Result<()> {
        unlimited_attempt(|limits| self.place_within(cell, piece, side, limits))
    }

    pub(crate) fn place_within(
        &mut self,
        cell: Cell,
        piece: &Piece,
        side: Side,
        limits: &Limits,
    ) -> Attempt<()> {
        let mover =
            match self.movers.iter().find(|mover| mover.side == side && mover.piece == *piece) {
                Some(mover) => mover.clone(),
                None => Arc::new(Mover::within(piece, side, &self.board, limits)?),
            };
        Ok(self.put(cell, &mover)?)
    }

    /// The mover must be one for this board.
    pub(crate) fn put(&mut self, cell: Cell, mover: &Arc<Mover>) -> Result<()> {
        let index = self.board.checked_index(cell)?;
        if let Some(there) = self.mover_at(index) {
            return Err(Error::new(format!(
                "{cell} is given two pieces: {} and {}",
                there.piece, mover.piece
            )));
        }
        let known = self.movers.iter().position(|known| Arc::ptr_eq(known, mover));
        self.grid[index] = u16::try_from(known.unwrap_or(self.movers.len()) + 1)
            .map_err(|_| Error::new(format!("over the limit of {} kinds of piece", u16::MAX)))?;
        if known.is_none() {
            self.movers.push(mover.clone());
        }
        Ok(())
    }

    /// The board that it is on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Every piece, rank by rank from `a1`.
    pub fn pieces(&self) -> impl Iterator<Item = (Cell, &Piece, Side)> {
        self.occupants().map(|(index, mover)| (self.board.cell(index), &mover.piece, mover.side))
    }

    /// What the piece on a cell does, or `None` if there is none.
    pub fn reach(&self, cell: Cell) -> Option<Reach> {
        unlimited(|limits| self.reach_within(cell, limits))
    }

    pub(crate) fn reach_within(&self, cell: Cell, limits: &Limits) -> Limited<Option<Reach>> {
        limits.tick(0)?;
        let Ok(origin) = self.board.checked_index(cell) else { return Ok(None) };
        let Some(mover) = self.mover_at(origin) else { return Ok(None) };
        let guards = mover.guards_within(origin, &self.ground(), limits)?;
        // On an enemy's cell the imagined enemy is the real one.
        let captures = guards.iter().filter(|&&index| self.ground()(index).is_enemy_of(mover.side));
        Ok(Some(Reach {
            captures: self.cells(captures.copied()),
            moves: self.cells(mover.moves_within(origin, &self.ground(), limits)?),
            guards: self.cells(guards),
        }))
    }

    /// The vacant cells that no piece guards, or no piece of side `by`; rank by rank from `a1`.
    pub fn safe_cells(&self, by: Option<Side>) -> Vec<Cell> {
        self.cells_left_safe(&self.guarded(by))
    }

    /// The vacant cells that are not among these.
    pub(crate) fn cells_left_safe(&self, guarded: &FixedBitSet) -> Vec<Cell> {
        self.cells(self.board.indices().filter(|&index| self.is_vacant(index) && !guarded[index]))
    }

    pub(crate) fn guarded(&self, by: Option<Side>) -> FixedBitSet {
        unlimited(|limits| self.guarded_within(by, limits))
    }

    /// The indices of the cells, vacant or not, that some piece guards.
    pub(crate) fn guarded_within(&self, by: Option<Side>, limits: &Limits) -> Limited<FixedBitSet> {
        let mut guarded = FixedBitSet::with_capacity(self.board.area());
        let first_cells = self.grid.iter().take(64).enumerate();
        let occupied = first_cells.fold(0, |word, (bit, &held)| word | u64::from(held != 0) << bit);
        let mut from_tables = 0;
        let guardians = self.occupants().filter(|(_, mover)| by.is_none_or(|by| by == mover.side));
        for (turn, (origin, mover)) in (1..).zip(guardians) {
            limits.tick_every(WALKS_BETWEEN_TICKS, turn)?;
            match mover.table_if_busy() {
                Some(table) => from_tables |= table.guards(origin, occupied),
                None => mover.for_each_guard_within(origin, &self.ground(), limits, |index| {
                    guarded.insert(index)
                })?,
            }
        }
        guarded.extend(Bits([from_tables]).iter());
        Ok(guarded)
    }

    /// The cells where the piece on a cell can end a capture that it makes elsewhere.
    pub(crate) fn landings(&self, cell: Cell, limits: &Limits) -> Limited<Vec<Cell>> {
        let (origin, mut landings) = (self.board.index(cell), BTreeSet::new());
        if let Some(mover) = self.mover_at(origin).filter(|it| it.piece.routes().facts().takes > 0)
        {
            mover.for_each_play_within(
                origin,
                &self.ground(),
                limits,
                &mut |landing, victims, _| {
                    if victims.last().is_some_and(|&victim| victim != landing) {
                        landings.insert(landing);
                    }
                },
            )?;
        }
        Ok(self.cells(landings))
    }

    /// The pieces that the one on a cell hops: those without which it would lose a move or a guard.
    pub(crate) fn hurdles(&self, cell: Cell, limits: &Limits) -> Limited<Vec<Cell>> {
        let origin = self.board.index(cell);
        let others = self.occupants().map(|(index, _)| index).filter(|&index| index != origin);
        let mut others = others.peekable();
        let Some(mover) = self.mover_at(origin).filter(|_| others.peek().is_some()) else {
            return Ok(Vec::new());
        };
        let targets = |without: Option<usize>| {
            limits.tick(0)?;
            let ground =
                |index| if Some(index) == without { Content::Vacant } else { self.ground()(index) };
            let moves = mover.moves_within(origin, &ground, limits)?;
            Ok([moves, mover.guards_within(origin, &ground, limits)?])
        };
        let (before, mut hurdles) = (targets(None)?, Vec::new());
        for other in others {
            let lost = |(before, after): (&Vec<usize>, Vec<usize>)| {
                before.iter().any(|index| *index != other && after.binary_search(index).is_err())
            };
            if before.iter().zip(targets(Some(other))?).any(lost) {
                hurdles.push(other);
            }
        }
        Ok(self.cells(hurdles))
    }

    pub(crate) fn is_vacant(&self, index: usize) -> bool {
        self.grid[index] == 0
    }

    fn occupants(&self) -> impl Iterator<Item = (usize, &Mover)> {
        (0..self.grid.len()).filter_map(|index| Some((index, self.mover_at(index)?)))
    }

    #[inline]
    fn mover_at(&self, index: usize) -> Option<&Mover> {
        usize::from(self.grid[index]).checked_sub(1).map(|mover| &*self.movers[mover])
    }

    fn ground(&self) -> impl Ground<'_> {
        |index| self.mover_at(index).map_or(Content::Vacant, Mover::content)
    }

    fn cells(&self, indices: impl IntoIterator<Item = usize>) -> Vec<Cell> {
        indices.into_iter().map(|index| self.board.cell(index)).collect()
    }
}
