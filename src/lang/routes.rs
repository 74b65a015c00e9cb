//! The checked form of a piece: a set of routes, with every name and parameter replaced.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::condition::Condition;
use super::facts::Facts;
use super::recipe::Recipe;
use super::vector::Vector;
use crate::board::Symmetry;

/// What a route demands of the cell where one part ends and the next begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Junction {
    /// Nothing may stand there.
    Then,
    /// A hurdle.
    Over,
    /// An enemy, which is captured.
    Take,
    /// Nothing: it may even be a hole, or off the board.
    Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mode {
    Move,
    Capture,
}

/// How a leg lies to the one before it. The first leg of a move has none, and passes any bend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Bend {
    /// So many eighths of a circle, either way.
    Angle(u8),
    Clockwise,
    Anticlockwise,
    /// No other first leg of the same routes turns less.
    Least,
    /// So many twelfths of a circle, either way, where that is no number of eighths.
    Twelfths(u8),
}

impl Bend {
    /// The angle, if the bend is by a fixed one.
    pub(crate) fn degrees(self) -> Option<u8> {
        match self {
            Bend::Angle(eighths) => Some(45 * eighths),
            Bend::Twelfths(twelfths) => Some(30 * twelfths),
            _ => None,
        }
    }

    /// `Least` depends on the other legs too, so on its own it allows any.
    pub(crate) fn allows(self, last: Vector, next: Vector) -> bool {
        match self {
            Bend::Clockwise => last.cross(next) < 0,
            Bend::Anticlockwise => last.cross(next) > 0,
            _ => self.degrees().is_none_or(|degrees| last.is_at_angle(next, degrees)),
        }
    }
}

/// A size of a displacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Measure {
    /// The square of its length as the crow flies.
    Distance,
    /// How many times it holds the shortest vector in its direction.
    Steps,
}

impl Measure {
    pub(crate) fn of(self, vector: Vector) -> i128 {
        match self {
            Measure::Distance => {
                [vector.x, vector.y, vector.z].map(|side| i128::from(side).pow(2)).iter().sum()
            }
            Measure::Steps => vector.common_factor().into(),
        }
    }
}

/// The operators. Every piece is built from these alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Form {
    /// One leg, along any of these vectors: sorted, and none of them zero.
    Leaps(Vec<Vector>),
    /// One leg, along any vector that fits the board, or only the shortest in each direction.
    Anywhere {
        shortest: bool,
    },
    Sum(Vec<Routes>),
    Minus(Routes, Routes),
    Join(Routes, Junction, Routes),
    /// Once or more, through vacant cells, perhaps at most so many times.
    Repeat(Routes, Option<u32>),
    Only(Mode, Routes),
    Turn(Bend, Routes),
    /// The routes whose displacement is this multiple of that of the part before.
    Again(i64, Routes),
    /// The routes whose displacement has a part along this vector.
    Toward(Vector, Routes),
    From(Arc<Condition>, Routes),
    To(Arc<Condition>, Routes),
    /// One leg, to the cell where the move began. Only this lets a route end there.
    Return,
    /// A repeat through another junction than `then`.
    RepeatThrough(Junction, Routes, Option<u32>),
    /// The routes whose displacement is of the same size as that of the part before.
    Same(Measure, Routes),
    /// Routes that Black has as White's reflected, and not as White's rotated.
    Mirrored(Routes),
    /// Routes that go the same way over the board for both sides.
    Unturned(Routes),
}

impl Form {
    /// The same operator, with each set of routes in it replaced.
    pub(super) fn with_parts(&self, mut map: impl FnMut(&Routes) -> Routes) -> Form {
        match self {
            Form::Leaps(_) | Form::Anywhere { .. } | Form::Return => self.clone(),
            Form::Sum(terms) => Form::Sum(terms.iter().map(map).collect()),
            Form::Minus(kept, dropped) => Form::Minus(map(kept), map(dropped)),
            Form::Join(first, junction, second) => Form::Join(map(first), *junction, map(second)),
            Form::Repeat(body, limit) => Form::Repeat(map(body), *limit),
            Form::RepeatThrough(junction, body, limit) => {
                Form::RepeatThrough(*junction, map(body), *limit)
            }
            Form::Same(measure, inner) => Form::Same(*measure, map(inner)),
            Form::Mirrored(inner) => Form::Mirrored(map(inner)),
            Form::Unturned(inner) => Form::Unturned(map(inner)),
            Form::Only(mode, inner) => Form::Only(*mode, map(inner)),
            Form::Turn(bend, inner) => Form::Turn(*bend, map(inner)),
            Form::Again(factor, inner) => Form::Again(*factor, map(inner)),
            Form::Toward(direction, inner) => Form::Toward(*direction, map(inner)),
            Form::From(condition, inner) => Form::From(condition.clone(), map(inner)),
            Form::To(condition, inner) => Form::To(condition.clone(), map(inner)),
        }
    }
}

/// A set of routes. Cheap to clone. Two are equal if their forms are, whatever their recipes.
#[derive(Clone)]
pub(crate) struct Routes(Arc<Shared>);

struct Shared {
    folded: (Form, Facts),
    recipe: Recipe,
    suits_squares: bool,
}

impl PartialEq for Routes {
    fn eq(&self, other: &Routes) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.folded == other.0.folded
    }
}

impl Eq for Routes {}

impl PartialOrd for Routes {
    fn partial_cmp(&self, other: &Routes) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Routes {
    fn cmp(&self, other: &Routes) -> Ordering {
        self.0.folded.cmp(&other.0.folded)
    }
}

impl Hash for Routes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.folded.hash(state);
    }
}

impl fmt::Debug for Routes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Routes").field(&self.0.folded).finish()
    }
}

impl Routes {
    /// Puts sums in one order and folds filters into single legs, so that most ways of writing
    /// one piece give equal values.
    pub(crate) fn new(form: Form) -> Routes {
        let recipe = Recipe::Form(form.clone());
        let form = match form {
            Form::Leaps(mut vectors) => {
                vectors.sort_unstable();
                vectors.dedup();
                Form::Leaps(vectors)
            }
            Form::Sum(terms) => match <[Routes; 1]>::try_from(flattened(terms)) {
                Ok([only]) => return only.made_by(recipe),
                Err(terms) if terms.is_empty() => Form::Leaps(Vec::new()),
                Err(terms) => Form::Sum(terms),
            },
            Form::Minus(ref kept, ref dropped) => match (kept.form(), dropped.form()) {
                (Form::Leaps(kept), Form::Leaps(dropped)) => {
                    leaps_where(kept, |vector| dropped.binary_search(&vector).is_err())
                }
                _ => form,
            },
            Form::Toward(direction, ref inner) => match inner.form() {
                Form::Leaps(vectors) => leaps_where(vectors, |vector| vector.dot(direction) > 0),
                _ => form,
            },
            Form::Repeat(body, Some(1)) | Form::RepeatThrough(_, body, Some(1)) => return body,
            _ => form,
        };
        let facts = Facts::of(&form);
        Routes::of((form, facts), recipe)
    }

    fn of(folded: (Form, Facts), recipe: Recipe) -> Routes {
        Routes(Arc::new(Shared { folded, suits_squares: recipe.suits_squares(), recipe }))
    }

    /// The same routes, with another recipe.
    pub(super) fn made_by(&self, recipe: Recipe) -> Routes {
        Routes::of(self.0.folded.clone(), recipe)
    }

    pub(super) fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    pub(super) fn suits_squares(&self) -> bool {
        self.0.suits_squares
    }

    pub(crate) fn leaps(vectors: impl IntoIterator<Item = Vector>) -> Routes {
        Routes::new(Form::Leaps(vectors.into_iter().collect()))
    }

    pub(crate) fn sum(terms: impl IntoIterator<Item = Routes>) -> Routes {
        Routes::new(Form::Sum(terms.into_iter().collect()))
    }

    /// Each vector, repeated on its own.
    pub(crate) fn rides(vectors: impl IntoIterator<Item = Vector>, limit: Option<u32>) -> Routes {
        Routes::sum(vectors.into_iter().map(|vector| Routes::leaps([vector]).repeated(limit)))
    }

    pub(crate) fn repeated(self, limit: Option<u32>) -> Routes {
        Routes::new(Form::Repeat(self, limit))
    }

    pub(crate) fn joined(self, junction: Junction, next: Routes) -> Routes {
        Routes::new(Form::Join(self, junction, next))
    }

    pub(crate) fn form(&self) -> &Form {
        &self.0.folded.0
    }

    pub(crate) fn facts(&self) -> Facts {
        self.0.folded.1
    }

    /// The terms of a sum, or else these routes alone.
    pub(crate) fn terms(&self) -> &[Routes] {
        match self.form() {
            Form::Sum(terms) => terms,
            _ => std::slice::from_ref(self),
        }
    }

    /// The vector, if these routes are one leg along one vector.
    pub(crate) fn only_vector(&self) -> Option<Vector> {
        match self.form() {
            Form::Leaps(vectors) if vectors.len() == 1 => Some(vectors[0]),
            _ => None,
        }
    }

    /// Tells this value from all others that are alive, without a walk of the tree.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// How far a route may go, with each repeat that has no range counted twice.
    pub(crate) fn extent(&self) -> i64 {
        let extent = match self.form() {
            Form::Leaps(_) | Form::Anywhere { .. } | Form::Return => self.facts().reach,
            Form::Sum(terms) => terms.iter().map(Routes::extent).max().unwrap_or(0),
            Form::Minus(first, second) | Form::Join(first, _, second) => {
                first.extent() + second.extent()
            }
            Form::Repeat(body, limit) | Form::RepeatThrough(_, body, limit) => {
                body.extent() * i64::from(limit.unwrap_or(2))
            }
            Form::Only(_, inner)
            | Form::Turn(_, inner)
            | Form::Again(_, inner)
            | Form::Same(_, inner)
            | Form::Mirrored(inner)
            | Form::Unturned(inner)
            | Form::Toward(_, inner)
            | Form::From(_, inner)
            | Form::To(_, inner) => inner.extent(),
        };
        extent.min(1 << 30)
    }

    /// A first leg that turns least from `heading`. The routes must not open unclearly.
    pub(crate) fn least_turn(&self, heading: Vector) -> Option<Vector> {
        self.first_legs(heading).into_iter().min_by(|&a, &b| heading.compare_angles(a, b))
    }

    pub(super) fn first_legs(&self, heading: Vector) -> Vec<Vector> {
        match self.form() {
            Form::Leaps(vectors) => vectors.clone(),
            Form::Anywhere { .. } | Form::Return => Vec::new(),
            Form::Sum(terms) => terms.iter().flat_map(|term| term.first_legs(heading)).collect(),
            Form::Turn(bend, inner) => {
                let mut legs = inner.first_legs(heading);
                legs.retain(|&leg| bend.allows(heading, leg));
                let least = legs.iter().copied().min_by(|&a, &b| heading.compare_angles(a, b));
                if let (Bend::Least, Some(least)) = (bend, least) {
                    legs.retain(|&leg| heading.compare_angles(leg, least).is_eq());
                }
                legs
            }
            Form::Minus(first, _)
            | Form::Join(first, ..)
            | Form::Repeat(first, _)
            | Form::Only(_, first)
            | Form::Again(_, first)
            | Form::Same(_, first)
            | Form::Mirrored(first)
            | Form::Unturned(first)
            | Form::RepeatThrough(_, first, _)
            | Form::Toward(_, first)
            | Form::From(_, first)
            | Form::To(_, first) => first.first_legs(heading),
        }
    }

    /// The routes with no `mirrored` or `unturned` left in them. `mirror` swaps left and right, and is given only
    /// for Black. `is_inside` says that a `mirrored` lies round these routes.
    pub(super) fn with_mirrors_settled(&self, mirror: Option<Symmetry>, is_inside: bool) -> Routes {
        if !self.facts().has_mirror && !is_inside {
            return self.clone();
        }
        if let Form::Unturned(inner) = self.form() {
            // A walk reverses all Black's vectors, which this undoes.
            let inner = inner.with_mirrors_settled(mirror, is_inside);
            return if mirror.is_some() { inner.transformed(Symmetry::REVERSAL) } else { inner };
        }
        if let Form::Mirrored(inner) = self.form() {
            let inner = inner.with_mirrors_settled(mirror, mirror.is_some());
            return match mirror {
                Some(mirror) if !is_inside => inner.transformed(mirror),
                _ => inner,
            };
        }
        Routes::new(
            match self.form().with_parts(|part| part.with_mirrors_settled(mirror, is_inside)) {
                Form::From(cells, inner) if is_inside => Form::From(cells.mirrored().into(), inner),
                Form::To(cells, inner) if is_inside => Form::To(cells.mirrored().into(), inner),
                form => form,
            },
        )
    }

    /// The routes rotated or reflected by a symmetry of the lattice that they are for. Conditions on
    /// cells stay as they are.
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Routes {
        let image = |vector: Vector| vector.transformed(symmetry);
        // These two show a reflection on squares too, whose symmetries leave z alone.
        let reflects = image(Vector::hexagonal(1, 0)).cross(image(Vector::hexagonal(0, 1))) < 0;
        Routes::new(match self.form().with_parts(|part| part.transformed(symmetry)) {
            Form::Leaps(vectors) => Form::Leaps(vectors.into_iter().map(image).collect()),
            Form::Turn(Bend::Clockwise, inner) if reflects => {
                Form::Turn(Bend::Anticlockwise, inner)
            }
            Form::Turn(Bend::Anticlockwise, inner) if reflects => {
                Form::Turn(Bend::Clockwise, inner)
            }
            Form::Toward(direction, inner) => Form::Toward(image(direction), inner),
            form => form,
        })
    }
}

fn leaps_where(vectors: &[Vector], keep: impl Fn(Vector) -> bool) -> Form {
    Form::Leaps(vectors.iter().copied().filter(|&vector| keep(vector)).collect())
}

/// The terms of a sum in order, each once, with inner sums opened and all single legs as one term.
fn flattened(terms: Vec<Routes>) -> Vec<Routes> {
    let (mut vectors, mut others) = (Vec::new(), Vec::new());
    for term in &terms {
        for part in term.terms() {
            match part.form() {
                Form::Leaps(more) => vectors.extend(more),
                _ => others.push(part.clone()),
            }
        }
    }
    if !vectors.is_empty() {
        others.push(Routes::leaps(vectors));
    }
    others.sort_unstable();
    others.dedup();
    others
}
