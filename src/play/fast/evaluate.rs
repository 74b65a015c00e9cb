//! The cells for which a compiled criterion holds.

use super::Runner;
use super::packed::{GROUND, NO_KIND, PLANES, Packed};
use super::table::{QUIET, View};
use super::term::{Meet, Op, Sort, Term};
use crate::board::Bits;
use crate::play::plain::between;

// The positions that a term can ask about.
pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;
pub(super) const ARRAY: usize = 2;

/// The sets of cells that describe a move.
#[derive(Clone, Copy)]
pub(super) enum Trace {
    Origin,
    Landing,
    Victims,
    Hurdle,
    Partner,
    Arrived,
    Vacated,
}

#[derive(Clone, Copy)]
pub(super) struct Traces<const W: usize>([Bits<W>; 7]);

impl<const W: usize> Traces<W> {
    pub(super) const NONE: Traces<W> = Traces([Bits::EMPTY; 7]);
}

impl<const W: usize> std::ops::Index<Trace> for Traces<W> {
    type Output = Bits<W>;

    #[inline(always)]
    fn index(&self, trace: Trace) -> &Bits<W> {
        &self.0[trace as usize]
    }
}

impl<const W: usize> std::ops::IndexMut<Trace> for Traces<W> {
    #[inline(always)]
    fn index_mut(&mut self, trace: Trace) -> &mut Bits<W> {
        &mut self.0[trace as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scene<'s, const W: usize> {
    pub before: &'s Packed<W>,
    pub after: &'s Packed<W>,
    pub traces: &'s Traces<W>,
}

impl<'s, const W: usize> Scene<'s, W> {
    /// A position with no move in it.
    #[inline(always)]
    pub(super) fn of(position: &'s Packed<W>) -> Scene<'s, W> {
        Scene { before: position, after: position, traces: &Traces::NONE }
    }
}

/// The cell and the kind in question.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub cell: usize,
    pub kind: usize,
}

impl Subject {
    /// The subject of terms that ask about none, which the reader of rules makes sure of.
    pub(super) const NONE: Subject = Subject { cell: 0, kind: NO_KIND };

    #[inline(always)]
    pub(super) fn on<const W: usize>(position: &Packed<W>, cell: usize) -> Subject {
        Subject { cell, kind: position.kind_on(cell) }
    }
}

#[inline(always)]
pub(super) fn such<const W: usize>(among: Bits<W>, mut test: impl FnMut(usize) -> bool) -> Bits<W> {
    among.iter().fold(Bits::EMPTY, |found, cell| found | Bits::one(cell).only_if(test(cell)))
}

impl<const W: usize> Runner<'_, W> {
    #[inline(always)]
    fn position<'s>(&'s self, scene: &Scene<'s, W>, at: usize) -> &'s Packed<W> {
        match at {
            BEFORE => scene.before,
            AFTER => scene.after,
            _ => &self.game.array,
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, statement: &Term<W>, scene: &Scene<W>, subject: Subject) -> bool {
        !self.cells(statement, scene, subject, self.game.first).is_empty()
    }

    #[inline(always)]
    pub(super) fn whole(&self, term: &Term<W>, scene: &Scene<W>, subject: Subject) -> Bits<W> {
        self.cells(term, scene, subject, self.game.all)
    }

    /// The cells among these for which a term holds. The commonest terms need no call.
    #[inline(always)]
    pub(super) fn cells(
        &self,
        term: &Term<W>,
        scene: &Scene<W>,
        subject: Subject,
        among: Bits<W>,
    ) -> Bits<W> {
        if let Some(Meet { cells, is_after, planes, holds_if_any }) = &term.meet {
            let position = if *is_after { scene.after } else { scene.before };
            let plane = |index: usize| position.planes[usize::from(planes[index]) % PLANES];
            let met = *cells & plane(0) & plane(1) & plane(2);
            return holds_if_any
                .map_or(met & among, |wanted| among.only_if(met.is_empty() != wanted));
        }
        match term.op {
            Op::Const(cells) => cells & among,
            _ => self.compound(term, scene, subject, among),
        }
    }

    fn compound(
        &self,
        term: &Term<W>,
        scene: &Scene<W>,
        subject: Subject,
        among: Bits<W>,
    ) -> Bits<W> {
        let part = |index: usize| self.whole(&term.parts[index], scene, subject);
        match &term.op {
            Op::All => {
                let mut left = among;
                for part in &term.parts {
                    left = self.cells(part, scene, subject, left);
                    if left.is_empty() {
                        break;
                    }
                }
                left
            }
            Op::Any => {
                let mut left = among;
                for part in &term.parts {
                    left -= self.cells(part, scene, subject, left);
                    if left.is_empty() {
                        break;
                    }
                }
                among - left
            }
            Op::Trace(trace) => scene.traces[*trace] & among,
            Op::Plane { at, plane } => self.position(scene, *at).planes[*plane] & among,
            Op::Not => among - self.cells(&term.parts[0], scene, subject, among),
            Op::AtLeast(1) => among.only_if(!part(0).is_empty()),
            Op::AtLeast(least) => among.only_if(part(0).len() >= *least),
            Op::Vacant { at } => self.position(scene, *at).vacant() & among,
            Op::Here => Bits::one(subject.cell) & among,
            Op::Spread(table) => part(0).iter().fold(Bits::EMPTY, |to, c| to | table[c]) & among,
            _ => self.rarer(term, scene, subject, among),
        }
    }

    /// Apart from `compound`, so that the commoner terms have a small frame on the stack.
    #[inline(never)]
    fn rarer(&self, term: &Term<W>, scene: &Scene<W>, subject: Subject, among: Bits<W>) -> Bits<W> {
        let (game, position) = (self.game, |at: usize| self.position(scene, at));
        let part = |index: usize| self.whole(&term.parts[index], scene, subject);
        let join = |cells: Bits<W>, each: &dyn Fn(usize) -> Bits<W>| {
            cells.iter().fold(Bits::EMPTY, |found, cell| found | each(cell)) & among
        };
        if among.is_empty() {
            return among;
        }
        match term.op {
            Op::OwnKind { at } => position(at).of_kind(subject.kind) & among,
            Op::Otherwise => match part(0) {
                first if first.is_empty() => self.cells(&term.parts[1], scene, subject, among),
                first => first & among,
            },
            Op::Between => {
                let (firsts, seconds) = (part(0), part(1));
                join(firsts, &|first| join(seconds, &|second| self.between(first, second)))
            }
            Op::Is(ref cells) => among.only_if(cells[subject.kind].contains(subject.cell)),
            Op::Wherever { at } => such(among, |cell| {
                self.holds(&term.parts[0], scene, Subject::on(position(at), cell))
            }),
            Op::ToMove { at, side } => among.only_if(position(at).turn() == side),
            Op::Checked { at, side } => among.only_if(self.is_in_check(position(at), side)),
            Op::Stuck { at, side } => {
                among.only_if(position(at).turn() == side && self.is_stuck(position(at)))
            }
            Op::Threatened { at, side } => such(among & position(at).planes[GROUND], |cell| {
                let mut moved = *position(at);
                let stands = [position(at), scene.before].into_iter().map(|p| p.man(subject.cell));
                let Some(man) = stands.into_iter().find(|man| man.kind == subject.kind) else {
                    return false;
                };
                moved.lift(subject.cell);
                man.kind != NO_KIND && {
                    moved.replace(cell, man);
                    self.is_capturable(&moved, side ^ 1, cell)
                }
            }),
            Op::Sight { at, side, walk } => join(part(0), &|origin| {
                let (table, view) = (game.walk(walk, side), View::of(position(at), side));
                let targets = among & table.spots[origin].potential & position(at).planes[GROUND];
                let view = view.without(origin);
                such(targets, |target| {
                    let mut paths = table.paths(origin, target).iter();
                    paths.any(|path| {
                        self.is_open(position(at), side, &view, table, origin, target, path)
                    })
                })
            }),
            Op::MovesOf { at, side } => join(part(0) & scene.before.occupied(), &|lender| {
                let man = scene.before.man(lender);
                let side = man.plays_for(side ^ 1);
                join(scene.traces[Trace::Landing], &|start| {
                    let spot = &game.walk(man.kind, side).spots[start];
                    let view = View::of(position(at), side).without(start);
                    let among = (position(at), &game.tenancy, side);
                    let quiet = spot.complex.iter().filter(|route| route.victims.is_empty());
                    let open = quiet.filter(|route| route.is_open(among, &view, Bits::EMPTY));
                    spot.landings(&view)[QUIET] | open.map(|route| route.landing).collect()
                })
            }),
            Op::Guardians { at, side, level } => {
                part(0).iter().fold(Bits::EMPTY, |found, target| {
                    found | self.guardians(position(at), side, target, among - found, level, false)
                })
            }
            Op::Observed { at, side, level, by_own_kind } => {
                self.observed(position(at), side, level, part(0), by_own_kind, among)
            }
            Op::EachLanding(sort) => such(among, |landing| {
                let mut traces = *scene.traces;
                traces[Trace::Landing] = Bits::one(landing);
                traces[Trace::Victims] = Bits::one(landing).only_if(sort == Sort::Capture);
                let cell = if sort == Sort::Drop { landing } else { subject.cell };
                let scene = Scene { traces: &traces, ..*scene };
                self.holds(&term.parts[0], &scene, Subject { cell, ..subject })
            }),
            Op::Tabulated(ref table) => {
                let entry = &table[subject.kind.min(game.kinds) * game.area + subject.cell];
                *entry.get_or_init(|| part(0)) & among
            }
            _ => self.cells(term, scene, subject, among),
        }
    }

    fn between(&self, first: usize, second: usize) -> Bits<W> {
        let game = self.game;
        *game.betweens[first * game.area + second]
            .get_or_init(|| such(game.all, |cell| between(&game.laws.board, first, second, cell)))
    }
}
