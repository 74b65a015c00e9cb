//! Rotations and reflections.

use super::{Board, Lattice, Point};

/// One of the 48 symmetries of a cube, which include those of the other lattices. For each axis it
/// holds the axis that is carried there, counted from 1, and negative if it is reversed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symmetry([i8; 3]);

impl Symmetry {
    pub(crate) const IDENTITY: Symmetry = Symmetry([1, 2, 3]);
    /// Anticlockwise.
    pub(crate) const QUARTER_TURN: Symmetry = Symmetry([-2, 1, 3]);
    pub(crate) const HALF_TURN: Symmetry = Symmetry([-1, -2, 3]);
    /// Reverses every vector, on any lattice.
    pub(crate) const REVERSAL: Symmetry = Symmetry([-1, -2, -3]);
    pub(crate) const THREE_QUARTER_TURN: Symmetry = Symmetry([2, -1, 3]);
    /// Swaps left and right.
    pub(crate) const MIRROR_FILES: Symmetry = Symmetry([-1, 2, 3]);
    /// Swaps top and bottom.
    pub(crate) const MIRROR_RANKS: Symmetry = Symmetry([1, -2, 3]);
    /// Fixes the diagonal through a1.
    pub(crate) const MIRROR_DIAGONAL: Symmetry = Symmetry([2, 1, 3]);
    pub(crate) const MIRROR_ANTIDIAGONAL: Symmetry = Symmetry([-2, -1, 3]);
    /// Reverses every vector. On hexagons it is the half turn.
    pub(super) const INVERSION: Symmetry = Symmetry([-1, -2, -3]);
    pub(super) const HEXAGONAL_MIRROR_RANKS: Symmetry = Symmetry([1, 3, 2]);

    /// The eight symmetries of a square.
    pub(crate) const SQUARE: [Symmetry; 8] = [
        Symmetry::IDENTITY,
        Symmetry::QUARTER_TURN,
        Symmetry::HALF_TURN,
        Symmetry::THREE_QUARTER_TURN,
        Symmetry::MIRROR_FILES,
        Symmetry::MIRROR_RANKS,
        Symmetry::MIRROR_DIAGONAL,
        Symmetry::MIRROR_ANTIDIAGONAL,
    ];

    pub(super) fn of_cube() -> impl Iterator<Item = Symmetry> {
        let orders = [[1, 2, 3], [2, 3, 1], [3, 1, 2], [2, 1, 3], [1, 3, 2], [3, 2, 1]];
        orders.into_iter().flat_map(|axes: [i8; 3]| {
            (0..8).map(move |signs| {
                Symmetry(
                    [0, 1, 2].map(|to| if signs >> to & 1 == 1 { -axes[to] } else { axes[to] }),
                )
            })
        })
    }

    /// Whether it reverses all three axes or none, and so keeps the plane of the hexagons.
    pub(super) fn has_one_sign(self) -> bool {
        self.0.iter().all(|axis| axis.signum() == self.0[0].signum())
    }

    /// The axis that is carried to this one.
    fn source(self, axis: usize) -> usize {
        usize::from(self.0[axis].unsigned_abs()) - 1
    }

    #[inline]
    pub(crate) fn of_vector(self, vector: Point) -> Point {
        [0, 1, 2].map(|axis| vector[self.source(axis)] * i64::from(self.0[axis].signum()))
    }

    /// The image of a point, about the centre of a board that this symmetry fits.
    #[inline]
    pub(super) fn of_point(self, point: Point, board: &Board) -> Point {
        let (image, far) = (self.of_vector(point), board.far_corner());
        [0, 1, 2].map(|axis| image[axis] + if self.0[axis] < 0 { far[axis] } else { 0 })
    }

    pub(crate) fn after(self, first: Symmetry) -> Symmetry {
        Symmetry([0, 1, 2].map(|axis| first.0[self.source(axis)] * self.0[axis].signum()))
    }

    /// The least number of times that it must be done to move nothing.
    pub(crate) fn order(self) -> usize {
        let next = |&power: &Symmetry| (power != Symmetry::IDENTITY).then(|| self.after(power));
        std::iter::successors(Some(self), next).count()
    }

    /// Whether it swaps clockwise and anticlockwise, or in a box the left hand and the right.
    pub(crate) fn reflects(self, lattice: Lattice) -> bool {
        let swaps_two_axes = (self.source(0) + 1) % 3 != self.source(1);
        let reversed = self.0.iter().filter(|&&axis| axis < 0).count();
        swaps_two_axes != (lattice != Lattice::Hexagonal && reversed % 2 == 1)
    }

    /// Whether it reflects in a line, or in a box in a plane.
    pub(crate) fn is_mirror(self, lattice: Lattice) -> bool {
        self.reflects(lattice) && self.order() == 2 && self != Symmetry::INVERSION
    }

    /// Whether it maps the shape and its joined edges onto themselves, whatever the holes. It must
    /// be a symmetry of the board's lattice.
    pub(crate) fn fits(self, board: &Board) -> bool {
        let (far, periods) = (board.far_corner(), board.periods());
        let keeps = |axis: usize| {
            let source = self.source(axis);
            // The twist tells the ranks from the levels, which it does not reverse.
            far[axis] == far[source]
                && periods[axis] == periods[source]
                && (axis == source || !board.topology().is_twisted())
        };
        // A triangle has the extent of a hexagon, but its half turn points the other way.
        let sum = |point: Point| point.iter().sum::<i64>();
        let keeps_plane = board.lattice() != Lattice::Hexagonal
            || sum(self.of_point(board.point(0), board)) == sum(board.point(0));
        (0..3).all(keeps) && keeps_plane
    }

    pub(crate) fn name(self, lattice: Lattice) -> String {
        const ON_SQUARES: [&str; 8] = [
            "identity",
            "quarter turn",
            "half turn",
            "three-quarter turn",
            "left-right mirror",
            "top-bottom mirror",
            "diagonal mirror",
            "antidiagonal mirror",
        ];
        match lattice {
            _ if self == Symmetry::IDENTITY => ON_SQUARES[0].to_owned(),
            Lattice::Square => {
                let place = Symmetry::SQUARE.iter().position(|&other| other == self);
                ON_SQUARES[place.expect("it is a symmetry of the square")].to_owned()
            }
            Lattice::Hexagonal => self.name_on_hexagons(),
            Lattice::Cubic => {
                let part = |axis: usize| {
                    let sign = if self.0[axis] < 0 { "-" } else { "" };
                    format!("{sign}{}", ["x", "y", "z"][self.source(axis)])
                };
                format!("({})", [0, 1, 2].map(part).join(","))
            }
        }
    }

    fn name_on_hexagons(self) -> String {
        // The six steps, anticlockwise from forward.
        const STEPS: [Point; 6] =
            [[0, 1, -1], [-1, 1, 0], [-1, 0, 1], [0, -1, 1], [1, -1, 0], [1, 0, -1]];
        let sixths = STEPS.iter().position(|&step| step == self.of_vector(STEPS[0]));
        match (self.reflects(Lattice::Hexagonal), sixths.expect("it is a symmetry of hexagons")) {
            (false, 3) => "half turn".to_owned(),
            (false, sixths) => format!("{}° turn", 60 * sixths),
            (true, 0) => "left-right mirror".to_owned(),
            (true, 3) => "top-bottom mirror".to_owned(),
            (true, sixths) => format!("mirror at {}° to the files", 30 * sixths),
        }
    }
}

impl Board {
    /// The rotations and reflections of the board as it would be without holes, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let mut all = self.lattice().symmetries();
        all.retain(|symmetry| symmetry.fits(self));
        all
    }
}
