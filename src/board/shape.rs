//! A board: its shape, size and holes, and the order of its cells.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Cell, Lattice, Topology};
use crate::error::{Error, Result};
use crate::text::{counted, excerpt};

/// The most cells that a board may have.
pub(crate) const MAX_CELLS: u64 = 1 << 22;

/// The outline of a board, with the numbers that users give for its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Rectangle(u32, u32),
    Box(u32, u32, u32),
    Hexagon(u32),
    /// A triangle whose a-file is the longest, so that it points to the right.
    Triangle(u32),
    /// Each file begins half a cell above the one before.
    Rhombus(u32, u32),
}

impl Shape {
    pub(crate) fn numbers(self) -> Vec<u32> {
        match self {
            Shape::Hexagon(side) | Shape::Triangle(side) => vec![side],
            Shape::Rectangle(files, ranks) | Shape::Rhombus(files, ranks) => vec![files, ranks],
            Shape::Box(files, ranks, levels) => vec![files, ranks, levels],
        }
    }

    fn cells(self) -> u128 {
        let wide = u128::from;
        match self {
            Shape::Rectangle(files, ranks) | Shape::Rhombus(files, ranks) => {
                wide(files) * wide(ranks)
            }
            Shape::Box(files, ranks, levels) => wide(files) * wide(ranks) * wide(levels),
            Shape::Hexagon(0) => 0,
            Shape::Hexagon(side) => 3 * wide(side) * wide(side - 1) + 1,
            Shape::Triangle(side) => wide(side) * (wide(side) + 1) / 2,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Shape::Rectangle(files, ranks) => format!("{files}x{ranks}"),
            Shape::Box(files, ranks, levels) => format!("{files}x{ranks}x{levels}"),
            Shape::Hexagon(side) => format!("hexagon:{side}"),
            Shape::Triangle(side) => format!("triangle:{side}"),
            Shape::Rhombus(files, ranks) if files == ranks => format!("rhombus:{files}"),
            Shape::Rhombus(files, ranks) => format!("rhombus:{files}x{ranks}"),
        })
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shape> {
        let (name, size) = text.split_once(':').unwrap_or(("", text));
        let numbers: Option<Vec<u32>> =
            size.split(['x', 'X', '×']).map(|number| number.trim().parse().ok()).collect();
        match (name.trim().to_lowercase().as_str(), &numbers.unwrap_or_default()[..]) {
            ("", &[side]) => Ok(Shape::Rectangle(side, side)),
            ("", &[files, ranks]) => Ok(Shape::Rectangle(files, ranks)),
            ("", &[files, ranks, levels]) => Ok(Shape::Box(files, ranks, levels)),
            ("hexagon", &[side]) => Ok(Shape::Hexagon(side)),
            ("triangle", &[side]) => Ok(Shape::Triangle(side)),
            ("rhombus", &[side]) => Ok(Shape::Rhombus(side, side)),
            ("rhombus", &[files, ranks]) => Ok(Shape::Rhombus(files, ranks)),
            _ => Err(Error::new(format!(
                "`{}` is not a board size: write files x ranks, as in 10x8, 8 for a square, 4x4x4 for \
                 a box, or hexagon:6, triangle:8, rhombus:5 or rhombus:5x6 for hexagonal cells",
                excerpt(text)
            ))),
        }
    }
}

/// Cells in a rectangle, a box or a shape of hexagons, perhaps with holes, perhaps with joined edges.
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
    shape: Shape,
    /// Files, the ranks of the longest file, and levels.
    size: [u32; 3],
    area: u32,
    topology: Topology,
    holes: Option<Arc<FixedBitSet>>,
}

impl Board {
    /// A flat board of so many files and ranks. Fails if it is empty or over the size limit.
    pub fn new(width: u32, height: u32) -> Result<Board> {
        Board::of_shape(Shape::Rectangle(width, height))
    }

    pub(crate) fn of_shape(shape: Shape) -> Result<Board> {
        let area = match shape.cells() {
            0 => return Err(Error::new(format!("a {shape} board has no cells"))),
            cells if cells <= MAX_CELLS.into() => cells as u32,
            _ => {
                let message = format!("a {shape} board is over the limit of {MAX_CELLS} cells");
                return Err(Error::new(message));
            }
        };
        let size = match shape {
            Shape::Rectangle(files, ranks) | Shape::Rhombus(files, ranks) => [files, ranks, 1],
            Shape::Box(files, ranks, levels) => [files, ranks, levels],
            Shape::Hexagon(side) => [2 * side - 1, 2 * side - 1, 1],
            Shape::Triangle(side) => [side, side, 1],
        };
        Ok(Board { shape, size, area, topology: Topology::Flat, holes: None })
    }

    /// The flat 8x8 board.
    pub fn standard() -> Board {
        Board::new(8, 8).expect("it is within the limit")
    }

    /// The same board with these edges joined. A board of hexagons has no edges that can be, and
    /// then refuses every piece.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Board {
        Board { topology, ..self }
    }

    /// Fails if the shape has no such edges as the topology joins.
    pub(crate) fn check_edges(&self) -> Result<()> {
        if self.lattice() == Lattice::Hexagonal && self.topology != Topology::Flat {
            return Err(Error::new(format!(
                "{self} cannot have the topology {}: only square and cubic cells have joined edges",
                self.topology
            )));
        }
        Ok(())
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
            holes.insert(self.index_in_shape(cell)?);
        }
        if holes.is_full() {
            return Err(Error::new("the board has no cells, only holes"));
        }
        Ok(Board { holes: Some(Arc::new(holes)), ..self })
    }

    /// The number of files.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The number of ranks: on hexagons, of the longest file.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The number of levels, which is 1 except in a box.
    pub fn levels(&self) -> u32 {
        self.size[2]
    }

    /// The kind of cell.
    #[inline]
    pub fn lattice(&self) -> Lattice {
        match self.shape {
            Shape::Rectangle(..) => Lattice::Square,
            Shape::Box(..) => Lattice::Cubic,
            Shape::Hexagon(_) | Shape::Triangle(_) | Shape::Rhombus(..) => Lattice::Hexagonal,
        }
    }

    /// Which edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Every cell that is not a hole, rank by rank from `a1`, and in a box level by level.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.indices().map(|index| self.cell(index))
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// The board's width, height and levels.
    #[inline]
    pub(crate) fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The first number in its size, which is the number of files except on a hexagon.
    pub(crate) fn side(&self) -> u32 {
        self.shape.numbers()[0]
    }

    /// The most cells on one line of a flat board.
    pub(crate) fn longest_side(&self) -> u32 {
        self.width().max(self.height()).max(self.levels())
    }

    /// The board in words, as `8x8` or `8x8 torus with 2 holes`.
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

    /// The number of cells and holes. Indices run below this.
    pub(crate) fn area(&self) -> usize {
        self.area as usize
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
        matches!(self.topology, Topology::Torus | Topology::Klein)
    }

    /// The indices of each rank of each level, holes included, in the order of a FEN: last first.
    pub(crate) fn rows(&self) -> Vec<Range<usize>> {
        let start = |row: u32| self.start_of_row(row) as usize;
        (0..self.height() * self.levels()).rev().map(|row| start(row)..start(row + 1)).collect()
    }

    /// The number of ranks that a file has.
    #[inline]
    pub(crate) fn ranks_on(&self, file: u32) -> u32 {
        match self.shape {
            Shape::Hexagon(side) => self.height() - file.abs_diff(side - 1),
            Shape::Triangle(side) => side - file,
            _ => self.height(),
        }
    }

    /// The first file that is long enough to have a rank.
    #[inline]
    fn first_file(&self, rank: u32) -> u32 {
        if let Shape::Hexagon(side) = self.shape { (rank + 1).saturating_sub(side) } else { 0 }
    }

    /// The number of cells before a rank, with the ranks of all the levels counted together.
    #[inline]
    fn start_of_row(&self, row: u32) -> u32 {
        let missing = match self.shape {
            Shape::Hexagon(_) => self.first_file(row) * self.first_file(row).saturating_sub(1),
            Shape::Triangle(_) => row * row.saturating_sub(1) / 2,
            _ => 0,
        };
        row * self.width() - missing
    }

    /// The file, rank and level of an index, each counted from 0 with no gaps.
    #[inline]
    pub(crate) fn coordinates(&self, index: usize) -> [u32; 3] {
        let (index, [width, height, _]) = (index as u32, self.size);
        let (file, mut row) = (index % width, index / width);
        match self.shape {
            Shape::Rectangle(..) | Shape::Rhombus(..) => [file, row, 0],
            Shape::Box(..) => [file, row % height, row / height],
            Shape::Hexagon(_) | Shape::Triangle(_) => {
                let mut beyond = height;
                while beyond - row > 1 {
                    let middle = row.midpoint(beyond);
                    *if self.start_of_row(middle) <= index { &mut row } else { &mut beyond } =
                        middle;
                }
                [self.first_file(row) + index - self.start_of_row(row), row, 0]
            }
        }
    }

    /// The index of the cell or hole on a file, rank and level, if there is one.
    #[inline]
    pub(crate) fn index_on(&self, [file, rank, level]: [u32; 3]) -> Option<usize> {
        (file < self.width() && rank < self.ranks_on(file) && level < self.levels()).then(|| {
            let start = self.start_of_row(level * self.height() + rank);
            (start + file - self.first_file(rank)) as usize
        })
    }
}

/// The shape and size alone, as `8x8` or `hexagon:6`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.shape.fmt(f)
    }
}

/// Reads a size: `10x8`, `8` for a square, `4x4x4` for a box, or `hexagon:6`, `triangle:8`,
/// `rhombus:5` or `rhombus:5x6` for hexagonal cells.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        Board::of_shape(text.parse()?)
    }
}
