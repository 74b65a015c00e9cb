//! One definition on every lattice.
//!
//! Routes are worked out for square cells, where sums and filters are folded into lists of vectors.
//! That forgets what was written, so each set of routes also keeps its recipe, and a board of other
//! cells has the recipe followed again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expand::MAX_SIZE;
use super::routes::{Bend, Form, Routes};
use super::vector::Vector;
use crate::board::Lattice;

/// The most operators and vectors in one piece on any lattice. A leap in a box has up to six times
/// as many orientations as on squares.
const MAX_FITTED_SIZE: usize = 6 * MAX_SIZE;

/// What a set of routes was made from. The vectors are numbers as the definition gives them.
#[derive(Clone)]
pub(super) enum Recipe {
    /// An operator, before anything was folded. Its own leaps are each a `step`.
    Form(Form),
    /// A vector in every orientation, each repeated on its own up to a range.
    Ride(Vector, Option<u32>),
    Symmetric(Routes),
    /// Routes that exist on squares alone, and the words that made them.
    OnSquares(Routes, Arc<str>),
}

/// What a piece has that a lattice does not, as the end of a sentence.
pub(super) type LatticeMisfit = String;

impl Recipe {
    /// Whether the routes as they were first worked out are right for square cells.
    pub(super) fn suits_squares(&self) -> bool {
        match self {
            Recipe::Form(Form::Leaps(vectors)) => vectors.iter().all(|vector| vector.z == 0),
            Recipe::Form(Form::Turn(Bend::Twelfths(_), _)) => false,
            Recipe::Form(Form::Toward(direction, _)) if direction.z != 0 => false,
            Recipe::Form(form) => {
                let mut all_suit = true;
                form.with_parts(|part| {
                    all_suit &= part.suits_squares();
                    part.clone()
                });
                all_suit
            }
            Recipe::Ride(leap, _) => in_plane(*leap).is_some(),
            Recipe::Symmetric(inner) | Recipe::OnSquares(inner, _) => inner.suits_squares(),
        }
    }
}

impl Routes {
    /// `ride(a,b,range)`, which with a range of 1 is `leap(a,b)`.
    pub(super) fn ridden(leap: Vector, range: Option<u32>) -> Routes {
        let vectors = in_plane(leap).unwrap_or(leap).orientations(Lattice::Square);
        Routes::rides(vectors, range).made_by(Recipe::Ride(leap, range))
    }

    /// These routes in every orientation.
    pub(super) fn symmetric(&self) -> Routes {
        self.images(Lattice::Square).made_by(Recipe::Symmetric(self.clone()))
    }

    /// The same routes, which other lattices refuse in these words.
    pub(super) fn only_on_squares(&self, words: &str) -> Routes {
        self.made_by(Recipe::OnSquares(self.clone(), words.into()))
    }

    /// The routes that the same definition gives on a lattice.
    pub(super) fn fitted(&self, lattice: Lattice) -> Result<Routes, LatticeMisfit> {
        Fitter { lattice, done: FxHashMap::default() }.fit(self)
    }

    fn images(&self, lattice: Lattice) -> Routes {
        let mut sum = self.clone();
        for symmetry in lattice.symmetries() {
            // Nested in a box, 48 images of 48 images would fill the memory before any check.
            if sum.facts().size <= MAX_FITTED_SIZE {
                sum = Routes::sum([sum, self.transformed(symmetry)]);
            }
        }
        sum
    }
}

/// The two numbers of a leap that is left when a zero is dropped from three.
fn in_plane(Vector { x, y, z }: Vector) -> Option<Vector> {
    match (x, y, z) {
        (a, b, 0) | (a, 0, b) | (0, a, b) => Some(Vector::new(a, b)),
        _ => None,
    }
}

struct Fitter {
    lattice: Lattice,
    /// The parts fitted so far, by their addresses, since a definition may use one many times.
    done: FxHashMap<usize, Routes>,
}

impl Fitter {
    fn fit(&mut self, routes: &Routes) -> Result<Routes, LatticeMisfit> {
        if self.lattice == Lattice::Square && routes.suits_squares() {
            return Ok(routes.clone());
        }
        if let Some(known) = self.done.get(&routes.address()) {
            return Ok(known.clone());
        }
        let fitted = match routes.recipe() {
            Recipe::Form(form) => Routes::new(self.form(form)?),
            Recipe::Ride(leap, range) => {
                Routes::rides(self.leap(*leap)?.orientations(self.lattice), *range)
            }
            Recipe::Symmetric(inner) => self.fit(inner)?.images(self.lattice),
            Recipe::OnSquares(_, words) => return Err(self.lacks(words, "")),
        };
        if fitted.facts().size > MAX_FITTED_SIZE {
            let cells = self.lattice;
            return Err(format!(
                "on {cells} cells it has over the limit of {MAX_FITTED_SIZE} parts"
            ));
        }
        self.done.insert(routes.address(), fitted.clone());
        Ok(fitted)
    }

    fn form(&mut self, form: &Form) -> Result<Form, LatticeMisfit> {
        let mut misfit = None;
        let form = form.with_parts(|part| {
            if misfit.is_some() {
                return part.clone();
            }
            self.fit(part).map_err(|why| misfit = Some(why)).unwrap_or_else(|()| part.clone())
        });
        misfit.map_or(Ok(()), Err)?;
        Ok(match form {
            Form::Leaps(steps) => {
                Form::Leaps(steps.iter().map(|&step| self.step(step)).collect::<Result<_, _>>()?)
            }
            Form::Toward(direction, inner) => Form::Toward(self.direction(direction)?, inner),
            Form::Turn(bend, inner) => Form::Turn(self.bend(bend)?, inner),
            form => form,
        })
    }

    fn lacks(&self, words: &str, advice: &str) -> LatticeMisfit {
        format!("`{words}` has no meaning on {} cells{advice}", self.lattice)
    }

    fn leap(&self, leap: Vector) -> Result<Vector, LatticeMisfit> {
        match (self.lattice, in_plane(leap)) {
            (Lattice::Cubic, _) => Ok(leap),
            (Lattice::Square, Some(leap)) => Ok(leap),
            (Lattice::Hexagonal, Some(leap)) => Ok(Vector::hexagonal(leap.x.abs(), leap.y.abs())),
            (_, None) => Err(self.needs_a_box("leap", leap)),
        }
    }

    /// On hexagons a step goes `y` cells along the file, and `x` along the next line to that side.
    fn step(&self, step: Vector) -> Result<Vector, LatticeMisfit> {
        let Vector { x, y, z } = step;
        match self.lattice {
            Lattice::Cubic => Ok(step),
            _ if z != 0 => Err(self.needs_a_box("step", step)),
            Lattice::Square => Ok(step),
            Lattice::Hexagonal if y == 0 => {
                Err(self.lacks(&format!("step({x},0)"), ", where no line runs straight across"))
            }
            Lattice::Hexagonal if (x < 0) == (y < 0) => Ok(Vector::hexagonal(x, y)),
            Lattice::Hexagonal => Ok(Vector::hexagonal(x, y - x)),
        }
    }

    fn direction(&self, direction: Vector) -> Result<Vector, LatticeMisfit> {
        match self.lattice {
            Lattice::Cubic => Ok(direction),
            _ if direction.z != 0 => Err(self.needs_a_box("toward", direction)),
            Lattice::Hexagonal if direction.y == 0 => {
                Ok(Vector::hexagonal(2, -1) * direction.x.signum())
            }
            _ => self.step(direction),
        }
    }

    fn needs_a_box(&self, operator: &str, Vector { x, y, z }: Vector) -> LatticeMisfit {
        self.lacks(&format!("{operator}({x},{y},{z})"), "; it needs a box, such as 4x4x4")
    }

    fn bend(&self, bend: Bend) -> Result<Bend, LatticeMisfit> {
        let turn = |angles: &str| {
            let degrees = bend.degrees().unwrap_or_default();
            self.lacks(
                &format!("turn({degrees}, …)"),
                &format!(", where a turn is by a multiple of {angles}"),
            )
        };
        match (self.lattice, bend) {
            (Lattice::Square, Bend::Twelfths(_)) => Err(turn("45 degrees")),
            (Lattice::Hexagonal, Bend::Angle(1 | 3)) => Err(turn("30 degrees")),
            (Lattice::Cubic, Bend::Clockwise) => Err(self.lacks("clockwise", "")),
            (Lattice::Cubic, Bend::Anticlockwise) => Err(self.lacks("anticlockwise", "")),
            _ => Ok(bend),
        }
    }
}
