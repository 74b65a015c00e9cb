//! A slow walker of the definition itself, written to be plainly right. The tests hold the
//! evaluator to it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Board, Point, Side};
use crate::eval::content::{Content, holds};
use crate::eval::walk::MAX_LISTED_HURDLES;
use crate::lang::{Bend, Condition, Form, Junction, Mode, Routes, Vector};

/// How far the walker follows a subtracted part beyond the displacement in question. That is enough
/// for the short ranges of random pieces. `eval/tests/reference.rs` has the longer detours.
const MARGIN: i64 = 12;
/// How many times as far again, since one repeat may go far out and another come back.
const DETOUR: i64 = 4;
/// The most legs that one walker tries. A few random pieces would take it minutes.
const MAX_LEGS: u32 = 100_000;

/// A route so far.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Trail {
    /// The displacement from the start, as White sees it, and not wrapped.
    at: Point,
    heading: Option<Vector>,
    victims: Vec<usize>,
    hurdles: Vec<usize>,
    /// The enemies among all its hurdles, which it may not capture.
    spared: BTreeSet<usize>,
    takes: usize,
    cannot_land: bool,
    cannot_seize: bool,
    /// Whether its last leg was a `return`.
    has_returned: bool,
}

impl Trail {
    fn since(&self, earlier: &Trail) -> Vector {
        Vector::from(self.at) - earlier.at.into()
    }
}

/// What bears on the first leg of a part.
#[derive(Clone, Default)]
struct Opening<'a> {
    junction: Option<Junction>,
    conditions: Vec<&'a Condition>,
    span: Option<Vector>,
    bends: Vec<(Bend, &'a Routes)>,
    /// Whether some operator around the part measures its displacement.
    is_measured: bool,
}

/// A landing cell, its victims and its hurdles.
pub(crate) type Play = (usize, Vec<usize>, Vec<usize>);

type Displacements = BTreeSet<(Point, Mode)>;

pub(crate) struct Walker<'a> {
    board: &'a Board,
    side: Side,
    legs: Cell<u32>,
    /// The displacements of each subtracted part, by its address and how far it was followed.
    subtracted: RefCell<BTreeMap<(usize, i64), Displacements>>,
}

#[derive(Clone, Copy)]
enum World<'w, 'a> {
    Position {
        origin: usize,
        contents: &'w [Content<'a>],
        lists_every_hurdle: bool,
    },
    /// No edges and no contents, out to this distance.
    Endless(i64),
}

impl<'a> Walker<'a> {
    pub(crate) fn new(board: &'a Board, side: Side) -> Walker<'a> {
        Walker { board, side, legs: Cell::new(0), subtracted: RefCell::default() }
    }

    /// If so, its answers mean nothing.
    pub(crate) fn gave_up(&self) -> bool {
        self.legs.get() >= MAX_LEGS
    }

    pub(crate) fn plays(
        &self,
        routes: &Routes,
        origin: usize,
        contents: &[Content],
    ) -> BTreeSet<Play> {
        let lists_every_hurdle = routes.facts().hops <= MAX_LISTED_HURDLES;
        let world = World::Position { origin, contents, lists_every_hurdle };
        let play = |mut trail: Trail| {
            let (end, content) = self.look(&trail, origin, contents);
            let end = end.filter(|&end| end != origin || trail.has_returned)?;
            if content.is_enemy_of(self.side) && !trail.cannot_seize {
                trail.victims.push(end);
            } else if content != Content::Vacant || trail.cannot_land {
                return None;
            }
            let is_fair = trail.victims.iter().all(|victim| !trail.spared.contains(victim));
            is_fair.then_some((end, trail.victims, trail.hurdles))
        };
        let trails = routes.terms().iter().flat_map(|term| {
            let opening = Opening { is_measured: term.facts().has_return, ..Opening::default() };
            self.walk(term, &Trail::default(), opening, world)
        });
        trails.filter_map(play).collect()
    }

    pub(crate) fn moves(&self, routes: &Routes, origin: usize, contents: &[Content]) -> Vec<usize> {
        let quiet =
            self.plays(routes, origin, contents).into_iter().filter(|play| play.1.is_empty());
        quiet.map(|play| play.0).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(crate) fn guards(
        &self,
        routes: &Routes,
        origin: usize,
        contents: &[Content],
    ) -> Vec<usize> {
        let is_guarded = |&target: &usize| {
            let mut imagined = contents.to_vec();
            imagined[target] = contents[target].imagined(self.side);
            self.plays(routes, origin, &imagined).iter().any(|play| play.1.contains(&target))
        };
        self.board.indices().filter(is_guarded).collect()
    }

    fn place(&self, trail: &Trail, origin: usize) -> Point {
        let sign = if self.side == Side::White { 1 } else { -1 };
        self.board.wrapped((Vector::from(trail.at) * sign + self.board.point(origin).into()).into())
    }

    fn cell(&self, trail: &Trail, origin: usize) -> Option<usize> {
        self.board.index_at(self.place(trail, origin))
    }

    fn look<'c>(
        &self,
        trail: &Trail,
        origin: usize,
        contents: &[Content<'c>],
    ) -> (Option<usize>, Content<'c>) {
        match self.cell(trail, origin) {
            Some(index) if index == origin || trail.victims.contains(&index) => {
                (Some(index), Content::Vacant)
            }
            Some(index) if !self.board.is_hole(index) => (Some(index), contents[index]),
            _ => (None, Content::Void),
        }
    }

    fn satisfies(&self, trail: &Trail, condition: &Condition, world: World) -> bool {
        let World::Position { origin, contents, .. } = world else { return true };
        let content = self.look(trail, origin, contents).1;
        holds(condition, self.board, self.side, self.cell(trail, origin), content)
    }

    fn walk<'r>(
        &self,
        routes: &'r Routes,
        from: &Trail,
        mut opening: Opening<'r>,
        world: World,
    ) -> BTreeSet<Trail> {
        let measured = Opening { is_measured: true, ..opening.clone() };
        let inside = |inner, opening| self.walk(inner, from, opening, world).into_iter();
        let took = |trail: &Trail| {
            trail.takes > from.takes + usize::from(opening.junction == Some(Junction::Take))
        };
        let trails: Vec<Trail> = match routes.form() {
            Form::Leaps(vectors) => {
                vectors.iter().filter_map(|&v| self.leg(v, from, &opening, world)).collect()
            }
            Form::Anywhere { shortest } => {
                let all = Vector::spanning(self.board);
                all.filter(
                    |v| if *shortest { v.common_factor() == 1 } else { v.common_factor() > 0 },
                )
                .filter_map(|vector| self.leg(vector, from, &opening, world))
                .collect()
            }
            Form::Return => {
                let trail = self.leg(-Vector::from(from.at), from, &opening, world);
                Vec::from_iter(trail.map(|trail| Trail {
                    has_returned: true,
                    cannot_seize: true,
                    ..trail
                }))
            }
            Form::Mirrored(_) | Form::Unturned(_) => {
                unreachable!("a mover's piece has been given its side")
            }
            Form::Sum(terms) => {
                terms.iter().flat_map(|term| inside(term, opening.clone())).collect()
            }
            Form::Minus(kept, dropped) => inside(kept, measured)
                .map(|mut trail| {
                    let has = |mode| self.has_displacement(dropped, trail.since(from), mode);
                    let (landing, seizing) = (
                        has(if took(&trail) { Mode::Capture } else { Mode::Move }),
                        has(Mode::Capture),
                    );
                    trail.cannot_land |= landing;
                    trail.cannot_seize |= seizing;
                    trail
                })
                .collect(),
            Form::Join(first, junction, second) => {
                let is_measured = opening.is_measured;
                inside(first, if second.facts().needs_span { measured } else { opening })
                    .flat_map(|trail| {
                        let span = Some(trail.since(from));
                        let opening = Opening {
                            junction: Some(*junction),
                            span,
                            is_measured,
                            ..Opening::default()
                        };
                        self.walk(second, &trail, opening, world)
                    })
                    .collect()
            }
            Form::Repeat(body, limit) => {
                self.repeat((Junction::Then, body, *limit), from, opening, world)
            }
            Form::RepeatThrough(junction, body, limit) => {
                self.repeat((*junction, body, *limit), from, opening, world)
            }
            Form::Only(Mode::Move, inner) => inside(inner, opening.clone())
                .filter(|trail| !took(trail))
                .map(|trail| Trail { cannot_seize: true, ..trail })
                .collect(),
            Form::Only(Mode::Capture, inner) => inside(inner, opening.clone())
                .map(|trail| Trail { cannot_land: trail.cannot_land || !took(&trail), ..trail })
                .collect(),
            Form::Turn(bend, inner) => {
                opening.bends.push((*bend, inner));
                inside(inner, opening).collect()
            }
            Form::Again(factor, inner) => match opening.span {
                Some(span) => inside(inner, measured)
                    .filter(|trail| trail.since(from) == span * *factor)
                    .collect(),
                None => inside(inner, opening).collect(),
            },
            Form::Same(measure, inner) => match opening.span {
                Some(span) => inside(inner, measured)
                    .filter(|trail| measure.of(trail.since(from)) == measure.of(span))
                    .collect(),
                None => inside(inner, opening).collect(),
            },
            Form::Toward(direction, inner) => inside(inner, measured)
                .filter(|trail| trail.since(from).dot(*direction) > 0)
                .collect(),
            Form::From(condition, inner) => {
                opening.conditions.push(condition);
                inside(inner, opening).collect()
            }
            Form::To(condition, inner) => inside(inner, opening)
                .filter(|trail| self.satisfies(trail, condition, world))
                .collect(),
        };
        trails.into_iter().filter(|trail| !(trail.cannot_land && trail.cannot_seize)).collect()
    }

    fn leg(&self, vector: Vector, from: &Trail, opening: &Opening, world: World) -> Option<Trail> {
        if self.gave_up() {
            return None;
        }
        self.legs.set(self.legs.get() + 1);
        let bends_so = |heading: Vector, (bend, routes): &(Bend, &Routes)| match bend {
            Bend::Least => routes
                .least_turn(heading)
                .is_some_and(|v| heading.compare_angles(v, vector).is_eq()),
            _ => vector != Vector::ZERO && bend.allows(heading, vector),
        };
        let junction = opening.junction.unwrap_or(Junction::Via);
        let Trail { mut victims, mut hurdles, mut spared, .. } = from.clone();
        let is_open = match world {
            World::Position { origin, contents, lists_every_hurdle } => {
                let (index, content) = self.look(from, origin, contents);
                if junction == Junction::Over {
                    if !lists_every_hurdle {
                        hurdles.clear();
                    }
                    hurdles.extend(index);
                    spared.extend(index.filter(|_| content.is_enemy_of(self.side)));
                }
                victims.extend(index.filter(|_| junction == Junction::Take));
                content.meets(junction, self.side)
            }
            World::Endless(distance) => from.since(&Trail::default()).length() <= distance,
        };
        let allowed = is_open
            && !(junction == Junction::Then && from.cannot_land)
            && !(junction == Junction::Take && from.cannot_seize)
            && opening.conditions.iter().all(|condition| self.satisfies(from, condition, world))
            && from
                .heading
                .is_none_or(|heading| opening.bends.iter().all(|bend| bends_so(heading, bend)));
        let (at, takes) = (
            (vector + from.at.into()).into(),
            from.takes + usize::from(junction == Junction::Take),
        );
        allowed.then(|| Trail {
            at,
            heading: Some(vector).filter(|&vector| vector != Vector::ZERO),
            victims,
            hurdles,
            spared,
            takes,
            ..Trail::default()
        })
    }

    fn repeat<'r>(
        &self,
        (junction, body, limit): (Junction, &'r Routes, Option<u32>),
        from: &Trail,
        opening: Opening<'r>,
        world: World,
    ) -> Vec<Trail> {
        let origin = match world {
            World::Position { origin, .. } => Some(origin),
            World::Endless(_) => None,
        };
        let (counts_laps, needs_span) = (opening.is_measured, body.facts().needs_span);
        let is_measured = counts_laps || needs_span;
        let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
        let mut round = vec![(from.clone(), Opening { is_measured, ..opening })];
        for _ in 0..limit.unwrap_or(u32::MAX) {
            for (start, opening) in std::mem::take(&mut round) {
                for trail in self.walk(body, &start, opening, world) {
                    all.push(trail.clone());
                    let span = needs_span.then(|| trail.since(&start));
                    let place = |trail| origin.map(|origin| self.place(trail, origin));
                    let cell = place(&trail).filter(|&place| self.board.index_at(place).is_some());
                    let is_back = cell.is_some() && cell == place(from);
                    let at = cell.filter(|_| !counts_laps).unwrap_or(trail.at);
                    let has_lapped = counts_laps && is_back && trail.at != from.at;
                    let is_off = origin.is_some() && cell.is_none();
                    // All that matters of the count is whether it has grown, beyond a first junction.
                    let takes = trail.takes.min(from.takes + 2);
                    if !has_lapped
                        && !is_off
                        && seen.insert((Trail { at, takes, ..trail.clone() }, span, cell))
                    {
                        let junction = Some(junction);
                        round.push((
                            trail,
                            Opening { junction, span, is_measured, ..Opening::default() },
                        ));
                    }
                }
            }
            if round.is_empty() {
                break;
            }
        }
        all
    }

    fn has_displacement(&self, routes: &Routes, displacement: Vector, mode: Mode) -> bool {
        let distance = (displacement.length() / MARGIN + 2) * MARGIN * DETOUR;
        let key = (routes.address(), distance);
        if !self.subtracted.borrow().contains_key(&key) {
            let mut found = Displacements::new();
            for trail in
                self.walk(routes, &Trail::default(), Opening::default(), World::Endless(distance))
            {
                found.extend(
                    (trail.takes == 0 && !trail.cannot_land).then_some((trail.at, Mode::Move)),
                );
                found.extend(
                    (trail.takes > 0 || !trail.cannot_seize).then_some((trail.at, Mode::Capture)),
                );
            }
            self.subtracted.borrow_mut().insert(key, found);
        }
        self.subtracted.borrow()[&key].contains(&(displacement.into(), mode))
    }
}
