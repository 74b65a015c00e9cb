//! The shape of a board: its size, holes and wrapping.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::Cell;
use crate::error::{Error, Result};
use crate::text::{counted, excerpt};

/// The most cells that a board may have.
pub(crate) const MAX_CELLS: u64 = 1 << 22;

/// Which edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// None are.
    #[default]
    Flat,
    /// The a-file meets the last file.
    Cylinder,
    /// So does the first rank meet the last.
    Torus,
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Topology::Flat => "flat",
            Topology::Cylinder => "cylinder",
            Topology::Torus => "torus",
        })
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Topology> {
        match text.trim().to_lowercase().as_str() {
            "flat" => Ok(Topology::Flat),
            "cylinder" => Ok(Topology::Cylinder),
            "torus" => Ok(Topology::Torus),
            _ => Err(Error::new(format!(
                "`{}` is not a topology: write flat, cylinder or torus",
                excerpt(text)
            ))),
        }
    }
}

/// A rectangle of cells, perhaps with holes, perhaps with joined edges.
///
/// ```
/// use leaprider::{Board, Topology};
///
/// let board = Board::new(10, 8)?.with_topology(Topology::Cylinder);
/// assert_eq!(board.cells().count(), 80);
/// assert_eq!("8".parse::<Board>()?, Board::new(8, 8)?);
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: u32,
    height: u32,
    topology: Topology,
    holes: Option<Arc<FixedBitSet>>,
}

impl Board {
    /// A flat board of so many files and ranks. Fails if it is empty or over the size limit.
    pub fn new(width: u32, height: u32) -> Result<Board> {
        match u64::from(width) * u64::from(height) {
            0 => Err(Error::new(format!("a {width}x{height} board has no cells"))),
            1..=MAX_CELLS => Ok(Board { width, height, topology: Topology::Flat, holes: None }),
            _ => Err(Error::new(format!(
                "a {width}x{height} board is over the limit of {MAX_CELLS} cells"
            ))),
        }
    }

    /// The flat 8x8 board.
    pub fn standard() -> Board {
        Board { width: 8, height: 8, topology: Topology::Flat, holes: None }
    }

    /// The same board with these edges joined.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Board {
        Board { topology, ..self }
    }

    /// The same board less these cells. A hole blocks a rider and can be leapt.
    pub fn with_holes(self, cells: impl IntoIterator<Item = Cell>) -> Result<Board> {
        let mut cells = cells.into_iter().peekable();
        if cells.peek().is_none() {
            return Ok(self);
        }
        let none = || FixedBitSet::with_capacity(self.area());
        let mut holes = self.holes.as_deref().map_or_else(none, Clone::clone);
        for cell in cells {
            holes.insert(self.index_in_frame(cell)?);
        }
        if holes.is_full() {
            return Err(Error::new("the board has no cells, only holes"));
        }
        Ok(Board { holes: Some(Arc::new(holes)), ..self })
    }

    /// The number of files.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of ranks.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Which edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Every cell that is not a hole, rank by rank from `a1`.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.indices().map(|index| self.cell(index))
    }

    /// As `8x8`, or `8x8 torus with 2 holes`.
    pub(crate) fn in_words(&self) -> String {
        let topology = self.wraps_files().then(|| format!(" {}", self.topology));
        let holes =
            self.has_holes().then(|| format!(" with {}", counted(self.holes().count(), "hole")));
        format!("{self}{}{}", topology.unwrap_or_default(), holes.unwrap_or_default())
    }

    /// The index of every cell that is not a hole.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.area()).filter(|&index| !self.is_hole(index))
    }

    /// Files times ranks. Indices run below this, holes included.
    pub(crate) fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn holes(&self) -> impl Iterator<Item = Cell> + '_ {
        self.holes.iter().flat_map(|holes| holes.ones()).map(|index| self.cell(index))
    }

    pub(crate) fn has_holes(&self) -> bool {
        self.holes.is_some()
    }

    #[inline]
    pub(crate) fn is_hole(&self, index: usize) -> bool {
        self.holes.as_ref().is_some_and(|holes| holes.contains(index))
    }

    pub(crate) fn wraps_files(&self) -> bool {
        self.topology != Topology::Flat
    }

    pub(crate) fn wraps_ranks(&self) -> bool {
        self.topology == Topology::Torus
    }

    #[inline]
    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell::new(index as u32 % self.width, index as u32 / self.width)
    }

    /// The index of a cell that is known to lie within the rectangle.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.rank() as usize * self.width as usize + cell.file() as usize
    }

    /// The index of a cell that a user named.
    pub(crate) fn checked_index(&self, cell: Cell) -> Result<usize> {
        let index = self.index_in_frame(cell)?;
        if self.is_hole(index) {
            return Err(Error::new(format!("{cell} is a hole in the board")));
        }
        Ok(index)
    }

    fn index_in_frame(&self, cell: Cell) -> Result<usize> {
        if cell.file() >= self.width || cell.rank() >= self.height {
            let last = Cell::new(self.width - 1, self.height - 1);
            return Err(Error::new(format!(
                "{cell} is off the {self} board, which ends at {last}"
            )));
        }
        Ok(self.index(cell))
    }

    /// The cell or hole at these coordinates after wrapping, or `None` off the board.
    #[inline]
    pub(crate) fn wrap(&self, x: i64, y: i64) -> Option<Cell> {
        let fold = |at: i64, length: u32, wraps: bool| match at {
            _ if (0..i64::from(length)).contains(&at) => Some(at as u32),
            _ if wraps => Some(at.rem_euclid(i64::from(length)) as u32),
            _ => None,
        };
        let file = fold(x, self.width, self.wraps_files())?;
        Some(Cell::new(file, fold(y, self.height, self.wraps_ranks())?))
    }
}

/// The size alone, as `8x8`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

/// Reads a size: `10x8`, or `8` for a square.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Board::new(width, height),
            _ => Err(Error::new(format!(
                "`{}` is not a board size: write files x ranks, as in 10x8, or 8 for a square",
                excerpt(text)
            ))),
        }
    }
}
