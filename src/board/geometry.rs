//! Where cells lie on the lattice: points, distances, colours and edges.

use super::{Board, Lattice, Shape, Side, Topology};

/// A place on the lattice, or the difference of two. Beyond a joined edge the board repeats.
pub(crate) type Point = [i64; 3];

impl Board {
    /// No coordinate of a cell is below 0, or above this point's.
    #[inline]
    pub(crate) fn far_corner(&self) -> Point {
        let [x, y, z] = self.size().map(|length| i64::from(length) - 1);
        match self.shape() {
            Shape::Rectangle(..) | Shape::Box(..) => [x, y, z],
            Shape::Hexagon(_) | Shape::Triangle(_) => [x, y, x],
            Shape::Rhombus(..) => [x, y, x + y],
        }
    }

    /// For each axis whose ends are joined, how far a route goes along it before it is back on its
    /// cell and the same way up. That is twice round a twisted board.
    #[inline]
    pub(crate) fn periods(&self) -> [Option<i64>; 3] {
        let [width, height, levels] = self.size().map(|length| Some(i64::from(length)));
        let twice = width.map(|width| 2 * width);
        match self.topology() {
            Topology::Flat => [None; 3],
            Topology::Cylinder => [width, None, None],
            Topology::Torus => [width, height, levels.filter(|_| self.lattice() == Lattice::Cubic)],
            Topology::Moebius => [twice, None, None],
            Topology::Klein => [twice, height, None],
        }
    }

    /// The y of a file's first rank.
    #[inline]
    fn foot(&self, x: i64) -> i64 {
        if let Shape::Hexagon(side) = self.shape() { (i64::from(side) - 1 - x).max(0) } else { 0 }
    }

    #[inline]
    pub(crate) fn point(&self, index: usize) -> Point {
        let [x, rank, level] = self.coordinates(index).map(i64::from);
        let y = rank + self.foot(x);
        match self.shape() {
            Shape::Rectangle(..) | Shape::Box(..) => [x, y, level],
            Shape::Hexagon(side) => [x, y, 3 * (i64::from(side) - 1) - x - y],
            Shape::Triangle(_) | Shape::Rhombus(..) => [x, y, self.far_corner()[2] - x - y],
        }
    }

    /// The point within one period of the origin that a route cannot tell from this one.
    #[inline]
    pub(crate) fn wrapped(&self, point: Point) -> Point {
        if self.topology() == Topology::Flat {
            return point;
        }
        let periods = self.periods();
        [0, 1, 2].map(|axis| match periods[axis] {
            Some(period) if !(0..period).contains(&point[axis]) => point[axis].rem_euclid(period),
            _ => point[axis],
        })
    }

    /// The cell or hole at a point, or `None` off the board.
    #[inline]
    pub(crate) fn index_at(&self, point: Point) -> Option<usize> {
        self.index_at_wrapped(self.wrapped(point))
    }

    /// The index of the cell at a point that is already wrapped.
    #[inline(always)]
    pub(crate) fn index_at_wrapped(&self, [mut x, mut y, z]: Point) -> Option<usize> {
        let [width, height, _] = self.size().map(i64::from);
        if x >= width && self.topology().is_twisted() {
            (x, y) = (x - width, height - 1 - y);
        }
        match self.shape() {
            Shape::Rectangle(..) => {
                let is_on = (0..width).contains(&x) && (0..height).contains(&y);
                is_on.then(|| (y * width + x) as usize)
            }
            Shape::Box(..) => self.index_in_any_shape([x, y, z]),
            _ => self.index_in_any_shape([x, y, 0]),
        }
    }

    /// The slow part of `index_at_wrapped`, kept out of the walks' loops.
    fn index_in_any_shape(&self, [x, y, level]: Point) -> Option<usize> {
        let [file, rank, level] = [x, y - self.foot(x), level].map(|at| u32::try_from(at).ok());
        self.index_on([file?, rank?, level?])
    }

    /// The square of the shortest distance between two cells, where neighbours are 1 apart.
    pub(crate) fn squared_distance(&self, from: usize, to: usize) -> u64 {
        let (from, to, periods) = (self.point(from), self.point(to), self.periods());
        let squared = |to: Point| {
            let apart = [0, 1, 2].map(|axis| {
                let direct = (to[axis] - from[axis]).abs();
                periods[axis].map_or(direct, |period| direct.min(period - direct))
            });
            (apart.iter().map(|by| by * by).sum::<i64>() / self.lattice().squared_step()) as u64
        };
        let [right, top, _] = self.far_corner();
        let mirrored = [to[0] + right + 1, top - to[1], to[2]];
        squared(to).min(squared(if self.topology().is_twisted() { mirrored } else { to }))
    }

    /// A number that rises with a cell's distance from the middle of the shape.
    pub(crate) fn distance_from_middle(&self, index: usize) -> i64 {
        // Half the far corner lies off a triangle's plane, but straight above its middle.
        let (point, far) = (self.point(index), self.far_corner());
        (0..3).map(|axis| (2 * point[axis] - far[axis]).pow(2)).sum()
    }

    /// The fewest colours with which neighbours differ: 2, or 3 on hexagons.
    pub(crate) fn colours(&self) -> u8 {
        if self.lattice() == Lattice::Hexagonal { 3 } else { 2 }
    }

    /// 0 for the colour of a1, which is dark, 1 for that of a2, and on hexagons 2 for that of a3.
    pub(crate) fn colour(&self, index: usize) -> u8 {
        let [x, y, z] = self.point(index);
        let steps = if self.colours() == 3 { y - x - self.foot(0) } else { x + y + z };
        steps.rem_euclid(self.colours().into()) as u8
    }

    /// Whether a step from a cell can leave the shape. A hole makes no edge.
    pub(crate) fn is_on_edge(&self, index: usize) -> bool {
        let (point, far, periods) = (self.point(index), self.far_corner(), self.periods());
        let axes = if self.lattice() == Lattice::Square { 2 } else { 3 };
        (0..axes).any(|axis| periods[axis].is_none() && [0, far[axis]].contains(&point[axis]))
    }

    /// The file of a cell, counted from 0 at a side's left.
    pub(crate) fn file_of(&self, index: usize, side: Side) -> u32 {
        seen_by(side, self.coordinates(index)[0], self.width())
    }

    /// The rank of a cell, counted from 0 at a side's end of its file.
    pub(crate) fn rank_of(&self, index: usize, side: Side) -> u32 {
        seen_by(side, self.coordinates(index)[1], self.ranks_at(index))
    }

    /// The level of a cell, counted from 0 at the bottom for White and at the top for Black.
    pub(crate) fn level_of(&self, index: usize, side: Side) -> u32 {
        seen_by(side, self.coordinates(index)[2], self.levels())
    }

    /// The number of ranks on the file of a cell.
    pub(crate) fn ranks_at(&self, index: usize) -> u32 {
        self.ranks_on(self.coordinates(index)[0])
    }
}

fn seen_by(side: Side, line: u32, lines: u32) -> u32 {
    if side == Side::White { line } else { lines - 1 - line }
}
