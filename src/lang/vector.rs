//! Displacements.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;

use crate::board::{Board, Lattice, Point, Symmetry};

/// A displacement as White sees it: `x` files to the right and `y` cells forward. In a box `z` is
/// up, on squares it is 0, and on hexagons it is `-x - y`, which makes angles come out right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Vector {
    pub x: i64,
    pub y: i64,
    pub z: i64,
}

impl Vector {
    pub(crate) const ZERO: Vector = Vector::new(0, 0);

    pub(crate) const fn new(x: i64, y: i64) -> Vector {
        Vector { x, y, z: 0 }
    }

    pub(crate) const fn hexagonal(x: i64, y: i64) -> Vector {
        Vector { x, y, z: -x - y }
    }

    /// Every vector of a board's lattice, zero included, that is no larger than the board.
    pub(crate) fn spanning(board: &Board) -> impl Iterator<Item = Vector> + use<> {
        let ([right, top, up], lattice) = (board.far_corner(), board.lattice());
        let flat = (-right..=right).flat_map(move |x| (-top..=top).map(move |y| (x, y)));
        flat.flat_map(move |(x, y)| {
            let heights = match lattice {
                Lattice::Hexagonal => (-x - y).max(-up)..=(-x - y).min(up),
                Lattice::Square | Lattice::Cubic => -up..=up,
            };
            heights.map(move |z| Vector { x, y, z })
        })
    }

    pub(crate) fn transformed(self, symmetry: Symmetry) -> Vector {
        symmetry.of_vector(self.into()).into()
    }

    /// The vector's different images under the symmetries of its lattice, in order.
    pub(crate) fn orientations(self, lattice: Lattice) -> Vec<Vector> {
        let images = lattice.symmetries().into_iter().map(|symmetry| self.transformed(symmetry));
        let mut all: Vec<Vector> = images.collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The longest of its sides.
    pub(crate) fn length(self) -> i64 {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }

    /// Whether none of its sides is longer than the other's.
    pub(crate) fn is_within(self, room: Vector) -> bool {
        self.x.abs() <= room.x && self.y.abs() <= room.y && self.z.abs() <= room.z
    }

    pub(crate) fn common_factor(self) -> i64 {
        self.x.gcd(&self.y).gcd(&self.z)
    }

    /// The shortest vector in the same direction. This one must not be zero.
    pub(crate) fn reduced(self) -> Vector {
        let factor = self.common_factor();
        Point::from(self).map(|side| side / factor).into()
    }

    pub(crate) fn dot(self, other: Vector) -> i64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// On squares and hexagons, positive if `other` points anticlockwise of this vector.
    pub(crate) fn cross(self, other: Vector) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// On squares, the shortest vector that points so many eighths of a circle anticlockwise.
    pub(crate) fn turned(self, eighths: u8) -> Vector {
        (0..eighths).fold(self, |v, _| Vector::new(v.x - v.y, v.x + v.y)).reduced()
    }

    /// Whether the angle to another vector is this one, which is a multiple of 30 or 45 degrees.
    pub(crate) fn is_at_angle(self, other: Vector, degrees: u8) -> bool {
        // Four times the square of the cosine.
        let quarters = match degrees.min(180 - degrees) {
            0 => 4,
            30 => 3,
            45 => 2,
            60 => 1,
            _ => 0,
        };
        let dot = i128::from(self.dot(other));
        dot.cmp(&0) == 90.cmp(&degrees)
            && 4 * dot * dot == quarters * i128::from(self.dot(self)) * i128::from(other.dot(other))
    }

    /// Compares the angles, either way round, that two vectors make with this one.
    pub(crate) fn compare_angles(self, first: Vector, second: Vector) -> Ordering {
        let (along_1, along_2) = (self.dot(first), self.dot(second));
        // The squares of the cosines, over one denominator.
        let scaled = |along: i64, other: Vector| {
            u128::from(along.unsigned_abs()).pow(2) * u128::from(other.dot(other).unsigned_abs())
        };
        let by_size = scaled(along_2, first).cmp(&scaled(along_1, second));
        let by_sign = along_2.signum().cmp(&along_1.signum());
        by_sign.then(if along_1 < 0 { by_size.reverse() } else { by_size })
    }
}

/// A `z` of 0 is left out, since saved shards hold a digest of this text.
impl fmt::Debug for Vector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = f.debug_struct("Vector");
        text.field("x", &self.x).field("y", &self.y);
        if self.z != 0 {
            text.field("z", &self.z);
        }
        text.finish()
    }
}

impl From<Point> for Vector {
    fn from([x, y, z]: Point) -> Vector {
        Vector { x, y, z }
    }
}

impl From<Vector> for Point {
    fn from(vector: Vector) -> Point {
        [vector.x, vector.y, vector.z]
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        self + -other
    }
}

impl Neg for Vector {
    type Output = Vector;

    fn neg(self) -> Vector {
        self * -1
    }
}

impl Mul<i64> for Vector {
    type Output = Vector;

    fn mul(self, factor: i64) -> Vector {
        Point::from(self).map(|side| side * factor).into()
    }
}
