//! The legs of one Betza term, and the routes that they make.

use super::directions::Turns;
use crate::lang::expand::MAX_SIZE;
use crate::lang::routes::{Bend, Form, Junction, Mode, Routes};
use crate::lang::vector::Vector;

/// What a route may do where it ends.
#[derive(Clone, Copy)]
pub(super) struct Modes {
    pub moves: bool,
    pub captures: bool,
}

impl Modes {
    pub(super) fn applied(self, routes: Routes) -> Routes {
        match (self.moves, self.captures) {
            (true, true) => routes,
            (true, false) => Routes::new(Form::Only(Mode::Move, routes)),
            (false, true) => Routes::new(Form::Only(Mode::Capture, routes)),
            (false, false) => Routes::leaps([]),
        }
    }
}

#[derive(Clone)]
pub(super) struct Leg {
    /// The vectors that it may begin with, and all those of its atom.
    pub vectors: Vec<Vector>,
    pub all: Vec<Vector>,
    pub manner: Option<char>,
    pub limit: Option<u32>,
    /// The turns that it may make from the leg before. `None` if it may take any of its vectors,
    /// whatever came before.
    pub turns: Option<Turns>,
    /// What a route may do if it ends here. `None` if a route must go on after it.
    pub ending: Option<Modes>,
    /// The ways of going on after it.
    pub junctions: Vec<Junction>,
}

impl Leg {
    fn turned(&self, routes: Routes) -> Routes {
        let Some(turns) = &self.turns else { return routes };
        let bent = |inner, &bend| Routes::new(Form::Turn(bend, inner));
        Routes::sum(turns.iter().map(|bends| bends.iter().fold(routes.clone(), bent)))
    }

    fn routes(&self) -> Routes {
        let each = |&vector| travel(self.manner, vector, &self.all, self.limit);
        self.turned(Routes::sum(self.vectors.iter().map(each)))
    }

    /// The vectors with which it may follow a leg that went this way.
    pub(super) fn after(&self, heading: Vector) -> Vec<Vector> {
        self.turned(Routes::leaps(self.vectors.iter().copied())).first_legs(heading)
    }

    /// Routes that end with this leg, and then others.
    fn joined(&self, before: &Routes, next: &Routes) -> Routes {
        let join = |&junction| before.clone().joined(junction, next.clone());
        Routes::sum(self.junctions.iter().map(join))
    }
}

/// The routes along these legs, or `None` if they have too many parts.
pub(super) fn chained(legs: &[Leg]) -> Option<Routes> {
    let mut stops = Vec::from_iter(there_and_back(legs));
    let mut so_far: Option<(Routes, &Leg)> = None;
    for leg in legs {
        let extended = |next: Routes| match &so_far {
            Some((before, last)) => last.joined(before, &next),
            None => next,
        };
        stops.extend(leg.ending.map(|modes| extended(modes.applied(leg.routes()))));
        let routes = extended(leg.routes());
        if routes.facts().size > MAX_SIZE {
            return None;
        }
        so_far = Some((routes, leg));
    }
    Some(Routes::sum(stops))
}

/// The routes whose second leg retraces the first and ends there, which takes `return`.
fn there_and_back(legs: &[Leg]) -> Option<Routes> {
    let [out, back, ..] = legs else { return None };
    let may_return = back.ending.is_some_and(|modes| modes.moves);
    let vectors = out.vectors.iter().filter(|&&vector| back.after(vector).contains(&-vector));
    let vectors: Vec<Vector> = vectors.copied().collect();
    (may_return && out.manner.or(back.manner).is_none() && !vectors.is_empty()).then(|| {
        let limit = out.limit.into_iter().chain(back.limit).min();
        out.joined(&Routes::rides(vectors, limit), &Routes::new(Form::Return))
    })
}

/// The routes that begin with one vector of an atom.
fn travel(manner: Option<char>, vector: Vector, all: &[Vector], limit: Option<u32>) -> Routes {
    let step = Routes::leaps([vector]);
    let ride = |limit| step.clone().repeated(limit);
    let curves = [Bend::Clockwise, Bend::Anticlockwise]
        .map(|way| Routes::new(Form::Turn(way, Routes::leaps(all.iter().copied()))));
    // So many rounds of the body after the start, if the limit leaves any.
    let times = |legs: u32, each: u32| limit.map(|limit| limit.saturating_sub(legs) / each);
    let repeated =
        |body: Routes, times: Option<u32>| (times != Some(0)).then(|| body.repeated(times));
    let onward: Vec<Routes> = match manner {
        None => return ride(limit),
        Some('n') => return lame(vector).repeated(limit),
        Some('p') => return cannon(vector, limit),
        Some('j') if limit.is_none() => return step.clone().joined(Junction::Via, ride(None)),
        Some('j') => {
            let half = Routes::leaps([vector.reduced()]);
            return half.clone().joined(Junction::Over, half);
        }
        Some('g') => return ride(None).joined(Junction::Over, step),
        Some('q') => curves
            .into_iter()
            .filter_map(|curve| repeated(Routes::new(Form::Turn(Bend::Least, curve)), times(1, 1)))
            .map(|arc| step.clone().joined(Junction::Then, arc))
            .collect(),
        _ => curves
            .iter()
            .flat_map(|curve| {
                let pair =
                    step.clone().joined(Junction::Then, Routes::leaps(curve.least_turn(vector)));
                let odd = repeated(pair.clone(), times(1, 2))
                    .map(|pairs| pairs.joined(Junction::Then, step.clone()));
                repeated(pair, times(0, 2)).into_iter().chain(odd)
            })
            .collect(),
    };
    Routes::sum(onward.into_iter().chain([step]))
}

/// Over one hurdle, to at most `limit` steps from where the piece began. A limit is at least 2.
fn cannon(vector: Vector, limit: Option<u32>) -> Routes {
    let step = Routes::leaps([vector]);
    let ride = |limit| step.clone().repeated(limit);
    let Some(limit) = limit else { return ride(None).joined(Junction::Over, ride(None)) };
    // The first step stands outside the `-`, so that a turn before it can see which way it goes.
    let farther = (limit > 2).then(|| {
        let part = ride(Some(limit - 2));
        let too_far = Routes::leaps([vector * i64::from(limit - 1)]);
        let too_far = too_far.joined(Junction::Via, part.clone());
        let hop = Routes::new(Form::Minus(part.clone().joined(Junction::Over, part), too_far));
        step.clone().joined(Junction::Then, hop)
    });
    let near = step.clone().joined(Junction::Over, ride(Some(limit - 1)));
    Routes::sum(farther.into_iter().chain([near]))
}

/// Single steps through vacant cells: the straight ones, then the diagonal ones.
fn lame(vector: Vector) -> Routes {
    let (mut rest, mut route): (_, Option<Routes>) = (vector, None);
    while rest != Vector::ZERO {
        let toward =
            |along: i64, across: i64| if along.abs() >= across.abs() { along.signum() } else { 0 };
        let step = Vector::new(toward(rest.x, rest.y), toward(rest.y, rest.x));
        let leg = Routes::leaps([step]);
        route = Some(route.map_or(leg.clone(), |route| route.joined(Junction::Then, leg)));
        rest = rest - step;
    }
    Routes::sum(route)
}
