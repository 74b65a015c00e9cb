//! Criteria compiled for one side and, where they are known, one piece, cell and sort of move.
//!
//! Whatever those settle is worked out once, so that most clauses come to nothing for most pieces.

use std::sync::{Arc, OnceLock};

use super::Runner;
use super::evaluate::{AFTER, ARRAY, BEFORE, Scene, Subject, Trace};
use super::packed::{KINDS, MARKED, NO_KIND, PROMOTED, ROYAL, SIDES, UNMOVED};
use crate::board::Bits;
use crate::lang::{Criterion, Formula, Operation, Word};
use crate::play::laws::{IN_PLAY, Level};
use crate::play::plain::{block, flipped};

// What a term depends on.
pub(super) const POSITION: u8 = 1;
pub(super) const CELL: u8 = 2;
pub(super) const KIND: u8 = 4;
/// The landing cell, or the victim of a simple capture.
pub(super) const LANDING: u8 = 8;
pub(super) const MOVE: u8 = 16;
pub(super) const SUBJECT: u8 = CELL | KIND;

#[derive(Clone)]
pub(super) struct Term<const W: usize> {
    pub op: Op<W>,
    pub parts: Vec<Term<W>>,
    pub depends: u8,
    pub meet: Option<Meet<W>>,
}

/// The commonest shape of term, which is evaluated without a call: the cells of a fixed set that
/// are in up to three planes, or the statement that there are some, or that there are none.
#[derive(Clone, Copy)]
pub(super) struct Meet<const W: usize> {
    pub cells: Bits<W>,
    pub is_after: bool,
    /// One is repeated if there are fewer.
    pub planes: [u8; 3],
    pub holds_if_any: Option<bool>,
}

impl<const W: usize> Meet<W> {
    fn of(op: &Op<W>, parts: &[Term<W>], all: Bits<W>) -> Option<Meet<W>> {
        match (op, parts) {
            (&Op::Plane { at: at @ (BEFORE | AFTER), plane }, _) => Some(Meet {
                cells: all,
                is_after: at == AFTER,
                planes: [plane as u8; 3],
                holds_if_any: None,
            }),
            (Op::AtLeast(1), [Term { meet: Some(set @ Meet { holds_if_any: None, .. }), .. }]) => {
                Some(Meet { holds_if_any: Some(true), ..*set })
            }
            (Op::Not, [Term { meet: Some(inner), .. }]) => {
                Some(Meet { holds_if_any: Some(!inner.holds_if_any?), ..*inner })
            }
            (Op::All, _) => {
                let cells = parts.first()?.value();
                let planes = &parts[usize::from(cells.is_some())..];
                let mut meet = Meet { cells: cells.unwrap_or(all), ..planes.first()?.meet? };
                for (index, part) in planes.iter().enumerate() {
                    let own = part.meet.filter(|own| {
                        matches!(part.op, Op::Plane { .. }) && own.is_after == meet.is_after
                    })?;
                    *meet.planes.get_mut(index)? = own.planes[0];
                }
                Some(meet)
            }
            _ => None,
        }
    }
}

/// `at` says which of a scene's positions is meant.
#[derive(Clone)]
pub(super) enum Op<const W: usize> {
    Const(Bits<W>),
    Plane {
        at: usize,
        plane: usize,
    },
    Vacant {
        at: usize,
    },
    OwnKind {
        at: usize,
    },
    Here,
    Trace(Trace),
    Not,
    All,
    Any,
    Otherwise,
    Between,
    AtLeast(usize),
    /// The cells on which it holds of each kind.
    Is(Arc<[Bits<W>]>),
    /// The cells to which each cell of its part leads.
    Spread(Arc<[Bits<W>]>),
    Wherever {
        at: usize,
    },
    ToMove {
        at: usize,
        side: usize,
    },
    Checked {
        at: usize,
        side: usize,
    },
    Stuck {
        at: usize,
        side: usize,
    },
    Threatened {
        at: usize,
        side: usize,
    },
    Sight {
        at: usize,
        side: usize,
        walk: usize,
    },
    MovesOf {
        at: usize,
        side: usize,
    },
    /// The pieces of a side that guard a cell of its part.
    Guardians {
        at: usize,
        side: usize,
        level: Level,
    },
    /// The cells that a piece of a side on a cell of its part guards, perhaps only one of their kind.
    Observed {
        at: usize,
        side: usize,
        level: Level,
        by_own_kind: bool,
    },
    /// The landing cells for which its part holds.
    EachLanding(Sort),
    /// A table of its part's value for each kind and cell of the subject, filled as they are
    /// needed.
    Tabulated(Arc<[OnceLock<Bits<W>>]>),
}

/// What is known of a move's victims and partner.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Quiet,
    /// A move whose one victim is on its landing cell.
    Capture,
    Drop,
    Any,
}

/// What is known when a criterion is compiled.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub side: usize,
    pub at: usize,
    pub level: Level,
    /// The subject's.
    pub kind: Option<usize>,
    pub cell: Option<usize>,
    pub origin: Option<usize>,
    pub sort: Sort,
}

impl Known {
    pub(super) fn side(side: usize) -> Known {
        let (kind, cell, origin) = (None, None, None);
        Known { side, at: BEFORE, level: IN_PLAY - 1, kind, cell, origin, sort: Sort::Any }
    }

    pub(super) fn at_level(self, level: Level) -> Known {
        Known { level, ..self }
    }

    pub(super) fn at(self, at: usize) -> Known {
        Known { at, ..self }
    }
}

impl<const W: usize> Term<W> {
    pub(super) fn constant(cells: Bits<W>) -> Term<W> {
        Term { op: Op::Const(cells), parts: Vec::new(), depends: 0, meet: None }
    }

    pub(super) fn value(&self) -> Option<Bits<W>> {
        if let Op::Const(cells) = self.op { Some(cells) } else { None }
    }

    pub(super) fn is_never(&self) -> bool {
        self.value() == Some(Bits::EMPTY)
    }

    /// Cells outside which it never holds.
    pub(super) fn at_most(&self, all: Bits<W>) -> Bits<W> {
        let parts = self.parts.iter().map(|part| part.at_most(all));
        match self.op {
            Op::Const(cells) => cells,
            Op::All => parts.fold(all, |meet, part| meet & part),
            Op::Any => parts.fold(Bits::EMPTY, |join, part| join | part),
            _ => all,
        }
    }

    /// Whether it is a set that holds only cells of a plane, as that is before the move.
    pub(super) fn lies_in(&self, plane: usize) -> bool {
        match self.op {
            Op::Plane { at: BEFORE, plane: own } => own == plane,
            Op::All => self.parts.iter().any(|part| part.lies_in(plane)),
            _ => false,
        }
    }

    /// Whether it is a statement that holds only if a side's piece on `origin` guards the landing cell.
    pub(super) fn needs_guard_from(&self, side: usize, origin: usize) -> bool {
        let is_origin = |part: &Term<W>| part.value() == Some(Bits::one(origin));
        let is_guardian = |part: &Term<W>| {
            matches!(part.op, Op::Guardians { at: BEFORE, side: own, .. } if own == side)
                && matches!(part.parts[0].op, Op::Trace(Trace::Landing))
        };
        match (&self.op, &self.parts[..]) {
            (Op::All, parts) => parts.iter().any(|part| part.needs_guard_from(side, origin)),
            (Op::AtLeast(1..), [Term { op: Op::All, parts, .. }]) => {
                parts.iter().any(is_origin) && parts.iter().any(is_guardian)
            }
            _ => false,
        }
    }

    /// Whether some part of it is a fixed set other than all the cells.
    pub(super) fn has_regions(&self, all: Bits<W>) -> bool {
        self.value().is_some_and(|cells| cells != all)
            || self.parts.iter().any(|part| part.has_regions(all))
    }

    /// A bit for each plane without whose members it holds nowhere.
    pub(super) fn needed_planes(&self) -> u32 {
        let parts = self.parts.iter().map(Term::needed_planes);
        match self.op {
            Op::Plane { at: BEFORE, plane } => 1 << plane,
            Op::All | Op::Guardians { .. } | Op::Spread(_) | Op::AtLeast(1..) => {
                parts.fold(0, |all, part| all | part)
            }
            Op::Any => parts.fold(u32::MAX, |all, part| all & part),
            _ => 0,
        }
    }

    /// A guess at the time that it takes, by which the parts of `and` and `or` are ordered.
    fn cost(&self) -> usize {
        let own = match self.op {
            Op::Const(_) => 0,
            Op::Stuck { .. } => 10_000,
            Op::Checked { .. } | Op::Threatened { .. } | Op::Guardians { .. } => 100,
            Op::Wherever { .. } | Op::EachLanding(_) | Op::Observed { .. } => 100,
            Op::Sight { .. } | Op::MovesOf { .. } => 20,
            _ => 1,
        };
        own + self.parts.iter().map(Term::cost).sum::<usize>()
    }

    /// Whether it may ask for the legal moves of some position, which can fail or lead on and on.
    fn looks_ahead(&self) -> bool {
        matches!(self.op, Op::Stuck { .. }) || self.parts.iter().any(Term::looks_ahead)
    }
}

impl<const W: usize> Runner<'_, W> {
    /// The parts of the result that depend on the subject alone are looked up, if it is not known.
    pub(super) fn compile(&self, criterion: &Criterion, known: Known) -> Term<W> {
        let mut term = self.translate(criterion, known);
        if known.cell.is_none() {
            self.tabulate(&mut term);
        }
        term
    }

    fn tabulate(&self, term: &mut Term<W>) {
        const CHEAP: usize = 3;
        if term.depends & !SUBJECT != 0 {
            term.parts.iter_mut().for_each(|part| self.tabulate(part));
        } else if term.cost() > CHEAP {
            let entries = (self.game.kinds + 1) * self.game.area;
            let op = Op::Tabulated((0..entries).map(|_| OnceLock::new()).collect());
            let inner = std::mem::replace(term, Term::constant(Bits::EMPTY));
            *term = Term { op, depends: inner.depends, parts: vec![inner], meet: None };
        }
    }

    fn truth(&self, holds: bool) -> Term<W> {
        Term::constant(self.game.all.only_if(holds))
    }

    pub(super) fn plane(&self, at: usize, plane: usize) -> Term<W> {
        self.term(Op::Plane { at, plane }, Vec::new())
    }

    fn translate(&self, criterion: &Criterion, known: Known) -> Term<W> {
        let (game, Known { at, side, .. }) = (self.game, known);
        let of_parts = |op| {
            let parts = criterion.formula().parts().into_iter();
            self.term(op, parts.map(|part| self.translate(part, known)).collect())
        };
        match criterion.formula() {
            Formula::Region(_) => Term::constant(game.where_is(criterion, NO_KIND, side)),
            Formula::Kind(named) => match game.laws.meant(named) {
                Some(kind) => self.plane(at, KINDS + kind),
                None => self.truth(false),
            },
            Formula::Word(word) => self.word(*word, known),
            Formula::Not(_) => of_parts(Op::Not),
            Formula::All(parts) => {
                // Most clauses are ruled out by their first part, which saves compiling the rest.
                let mut terms = Vec::new();
                for part in parts {
                    match self.translate(part, known) {
                        never if never.is_never() => return never,
                        term => terms.push(term),
                    }
                }
                self.term(Op::All, terms)
            }
            Formula::Any(_) => of_parts(Op::Any),
            Formula::Otherwise(..) => of_parts(Op::Otherwise),
            Formula::Between(..) => of_parts(Op::Between),
            Formula::Apply(operation, inner) => self.operation(operation, inner, known),
        }
    }

    fn here(&self, known: Known) -> Term<W> {
        known.cell.map_or_else(|| self.term(Op::Here, Vec::new()), |c| Term::constant(Bits::one(c)))
    }

    fn word(&self, word: Word, known: Known) -> Term<W> {
        let (game, Known { at, side, sort, .. }) = (self.game, known);
        let leaf = |op| self.term(op, Vec::new());
        let trace =
            |trace, depends| Term { op: Op::Trace(trace), parts: Vec::new(), depends, meet: None };
        let unless_simple = |traced| match sort {
            Sort::Any => trace(traced, MOVE),
            _ => self.truth(false),
        };
        match word {
            Word::Vacant => leaf(Op::Vacant { at }),
            Word::Friend => self.plane(at, side),
            Word::Enemy => self.plane(at, side ^ 1),
            Word::Neutral => self.term(Op::All, vec![self.plane(at, 0), self.plane(at, 1)]),
            Word::Royal => self.plane(at, ROYAL),
            Word::Unmoved => self.plane(at, UNMOVED),
            Word::Promoted => self.plane(at, PROMOTED),
            Word::Marked => self.plane(at, MARKED),
            Word::Guest => {
                let guests = (0..game.kinds).filter(|&kind| game.laws.is_guest[kind]);
                self.term(Op::Any, guests.map(|kind| self.plane(at, KINDS + kind)).collect())
            }
            Word::Origin => match known.origin {
                Some(origin) => Term::constant(Bits::one(origin)),
                None => unless_simple(Trace::Origin),
            },
            Word::Landing => trace(Trace::Landing, LANDING),
            Word::Victim if sort == Sort::Capture => trace(Trace::Victims, LANDING),
            Word::Victim => unless_simple(Trace::Victims),
            Word::Hurdle => unless_simple(Trace::Hurdle),
            Word::Partner => unless_simple(Trace::Partner),
            Word::Arrived => trace(Trace::Arrived, MOVE),
            Word::Vacated => trace(Trace::Vacated, MOVE),
            Word::Here => self.here(known),
            Word::OwnKind => match known.kind {
                Some(kind) => self.plane(at, KINDS + kind),
                None => leaf(Op::OwnKind { at }),
            },
            Word::Block(files, ranks) => {
                let block = |cell| block(&game.laws.board, cell, files, ranks);
                let of = |here| game.all.iter().filter(|&c| block(c) == block(here)).collect();
                self.spread(self.here(known), of)
            }
            Word::Threatened => leaf(Op::Threatened { at, side }),
            Word::White => self.truth(side == 0),
            Word::ToMove => leaf(Op::ToMove { at, side }),
            Word::Dropping => {
                let has_origin = self.term(Op::AtLeast(1), vec![self.word(Word::Origin, known)]);
                self.term(Op::Not, vec![has_origin])
            }
            Word::Checked => leaf(Op::Checked { at, side }),
            Word::Stuck => leaf(Op::Stuck { at, side }),
        }
    }

    fn spread(&self, from: Term<W>, leads_to: impl Fn(usize) -> Bits<W>) -> Term<W> {
        let all = self.game.all;
        if let Some(cells) = from.value() {
            return Term::constant(cells.iter().fold(Bits::EMPTY, |to, cell| to | leads_to(cell)));
        }
        let entry = |cell| if all.contains(cell) { leads_to(cell) } else { Bits::EMPTY };
        self.term(Op::Spread((0..self.game.area).map(entry).collect()), vec![from])
    }

    fn operation(&self, operation: &Operation, inner: &Criterion, known: Known) -> Term<W> {
        let (game, Known { at, side, level, .. }) = (self.game, known);
        let given = |known| self.translate(inner, known);
        let apply = |op| self.term(op, vec![given(known)]);
        match operation {
            Operation::AtLeast(least) => match (given(known), known.origin.zip(known.kind)) {
                (set, Some((origin, kind))) if set.at_most(game.all) == Bits::one(origin) => {
                    self.term(Op::AtLeast(*least), vec![self.on_origin(&set, kind)])
                }
                (set, _) => self.term(Op::AtLeast(*least), vec![set]),
            },
            Operation::Is => match known.kind {
                Some(kind) => match game.where_is(inner, kind, side) {
                    cells if cells == game.all => self.truth(true),
                    cells => {
                        let is_there = vec![self.here(known), Term::constant(cells)];
                        self.term(Op::AtLeast(1), vec![self.term(Op::All, is_there)])
                    }
                },
                None => {
                    let cells = (0..=NO_KIND).map(|kind| game.where_is(inner, kind, side));
                    self.term(Op::Is(cells.collect()), Vec::new())
                }
            },
            Operation::Wherever => {
                self.wherever(at, given(Known { kind: None, cell: None, ..known }))
            }
            Operation::Before => given(known.at(BEFORE)),
            Operation::Afterwards => given(known.at(AFTER)),
            Operation::Array => given(known.at(ARRAY)),
            Operation::OtherSide => given(Known { side: side ^ 1, ..known }),
            Operation::AsWhite => given(Known { side: 0, ..known }),
            Operation::Attackers => apply(Op::Guardians { at, side: side ^ 1, level }),
            Operation::Defenders => apply(Op::Guardians { at, side, level }),
            Operation::Reach(piece) => {
                let reach = &game.reaches[game.laws.walk_of(piece)][side];
                match given(known) {
                    from if from.value().is_some() => self.spread(from, |cell| reach[cell]),
                    from => self.term(Op::Spread(reach.clone()), vec![from]),
                }
            }
            Operation::Sight(piece) => {
                apply(Op::Sight { at, side, walk: game.laws.walk_of(piece) })
            }
            Operation::MovesOf => {
                self.term(Op::MovesOf { at, side }, vec![given(known.at(BEFORE))])
            }
            Operation::FlipFiles | Operation::FlipRanks => {
                let of_files = matches!(operation, Operation::FlipFiles);
                let image = |cell| flipped(&game.laws.board, cell, of_files).into_iter().collect();
                self.spread(given(known), |cell| game.all & image(cell))
            }
        }
    }

    /// A set as it is on the cell that a piece of this kind moves from.
    fn on_origin(&self, set: &Term<W>, kind: usize) -> Term<W> {
        match set.op {
            Op::Plane { at: BEFORE, plane: plane @ KINDS.. } => self.truth(plane == KINDS + kind),
            Op::Not | Op::All | Op::Any => self.term(
                set.op.clone(),
                set.parts.iter().map(|part| self.on_origin(part, kind)).collect(),
            ),
            _ => set.clone(),
        }
    }

    /// Asks who guards a set of cells all at once, if that is what is asked of each.
    fn wherever(&self, at: usize, statement: Term<W>) -> Term<W> {
        let observed = || {
            let (Op::AtLeast(1), [set]) = (&statement.op, &statement.parts[..]) else {
                return None;
            };
            let mut parts =
                if matches!(set.op, Op::All) { set.parts.clone() } else { vec![set.clone()] };
            let guard_here = |part: &Term<W>| {
                matches!(part.op, Op::Guardians { .. }) && matches!(part.parts[0].op, Op::Here)
            };
            let guardians = parts.remove(parts.iter().position(guard_here)?);
            let Op::Guardians { at: there, side, level } = guardians.op else { return None };
            let count = parts.len();
            parts.retain(|part| !matches!(part.op, Op::OwnKind { at: there } if there == at));
            let op = Op::Observed { at, side, level, by_own_kind: parts.len() < count };
            let among = self.term(Op::All, parts);
            (there == at && among.depends & SUBJECT == 0).then(|| self.term(op, vec![among]))
        };
        observed().unwrap_or_else(|| self.term(Op::Wherever { at }, vec![statement]))
    }

    /// Makes a term in its simplest form, which is a constant if it depends on nothing.
    pub(super) fn term(&self, op: Op<W>, mut parts: Vec<Term<W>>) -> Term<W> {
        let all = self.game.all;
        match (&op, &mut parts[..]) {
            (Op::All | Op::Any, _) => {
                let is_meet = matches!(op, Op::All);
                let (neutral, mut open) = (all.only_if(is_meet), Vec::new());
                let mut settled = neutral;
                let is_same = |part: &Term<W>| {
                    matches!((&part.op, is_meet), (Op::All, true) | (Op::Any, false))
                };
                for part in
                    parts.into_iter().flat_map(|p| if is_same(&p) { p.parts } else { vec![p] })
                {
                    match part.value() {
                        Some(cells) if is_meet => settled &= cells,
                        Some(cells) => settled |= cells,
                        None => open.push(part),
                    }
                }
                if open.is_empty() || settled == all ^ neutral {
                    return Term::constant(settled);
                }
                // What guards a look ahead, as `checked and` does, stays before it.
                if !open.iter().any(Term::looks_ahead) {
                    open.sort_by_cached_key(Term::cost);
                }
                parts = open;
                if settled != neutral {
                    parts.insert(0, Term::constant(settled));
                }
                if parts.len() == 1 {
                    return parts.remove(0);
                }
            }
            (Op::Not, [Term { op: Op::Not, parts, .. }]) => return parts.remove(0),
            (Op::AtLeast(1), [Term { op: Op::Trace(_), depends: LANDING, .. }]) => {
                return self.truth(true);
            }
            (Op::Guardians { .. } | Op::Observed { .. } | Op::MovesOf { .. }, [of])
                if of.is_never() =>
            {
                return self.truth(false);
            }
            (Op::Between, [first, second]) if first.is_never() || second.is_never() => {
                return self.truth(false);
            }
            _ => {}
        }
        let inner = parts.iter().fold(0, |all, part| all | part.depends);
        let position = |at: usize| if at == ARRAY { 0 } else { POSITION };
        let depends = match op {
            Op::Plane { at, .. } | Op::Vacant { at } | Op::ToMove { at, .. } => position(at),
            Op::OwnKind { at } => position(at) | KIND,
            Op::Here => CELL,
            Op::Is(_) => SUBJECT,
            Op::Wherever { at } => inner & !SUBJECT | position(at),
            Op::Threatened { .. } => POSITION | SUBJECT,
            Op::MovesOf { .. } => inner | POSITION | LANDING,
            Op::Checked { .. } | Op::Stuck { .. } | Op::Sight { .. } => inner | POSITION,
            Op::Guardians { .. } | Op::Observed { .. } => inner | POSITION,
            _ => inner,
        };
        let term = Term { meet: Meet::of(&op, &parts, all), op, parts, depends };
        match depends {
            0 => {
                Term::constant(self.cells(&term, &Scene::of(&self.game.array), Subject::NONE, all))
            }
            _ => term,
        }
    }

    /// The landing cells for which a statement about a simple move or a drop holds. It is right
    /// only among the `possible` ones.
    pub(super) fn landings(&self, statement: &Term<W>, known: Known, possible: Bits<W>) -> Term<W> {
        // The subject of a drop stands on its landing cell.
        let varying = if known.sort == Sort::Drop { LANDING | CELL } else { LANDING };
        if statement.depends & varying == 0 {
            return statement.clone();
        }
        if let Op::Not | Op::All | Op::Any = statement.op {
            let parts = statement.parts.iter().map(|part| self.landings(part, known, possible));
            return self.term(statement.op.clone(), parts.collect());
        }
        if let (Op::AtLeast(1), [set]) = (&statement.op, &statement.parts[..])
            && let Some(there) = self.with_landing(set, varying, true)
            && let Some(elsewhere) = self.with_landing(set, varying, false)
        {
            return self.term(Op::Any, vec![there, self.term(Op::AtLeast(1), vec![elsewhere])]);
        }
        let (op, depends) = (Op::EachLanding(known.sort), statement.depends & !varying);
        let each = Term { op, parts: vec![statement.clone()], depends, meet: None };
        match depends {
            0 => {
                let subject = Subject { kind: known.kind.unwrap_or(NO_KIND), ..Subject::NONE };
                Term::constant(self.cells(&each, &Scene::of(&self.game.array), subject, possible))
            }
            _ => each,
        }
    }

    /// A set as it is on the landing cell, or on any other, if only `and` and `or` join it to that.
    fn with_landing(&self, set: &Term<W>, varying: u8, is_there: bool) -> Option<Term<W>> {
        match set.op {
            _ if set.depends & varying == 0 => Some(set.clone()),
            Op::Trace(_) | Op::Here => Some(self.truth(is_there)),
            Op::All | Op::Any => {
                let parts = set.parts.iter().map(|part| self.with_landing(part, varying, is_there));
                Some(self.term(set.op.clone(), parts.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    /// A set that holds at least the pieces of a term, here and after any simple move by the
    /// other side.
    pub(super) fn widened(&self, term: &Term<W>) -> Term<W> {
        match term.op {
            Op::Const(_) | Op::Plane { plane: ..MARKED | KINDS.., .. } => term.clone(),
            Op::All | Op::Any => {
                self.term(term.op.clone(), term.parts.iter().map(|p| self.widened(p)).collect())
            }
            _ => self.truth(true),
        }
    }
}

impl<const W: usize> super::Compiled<W> {
    /// The cells on which a criterion of kinds and regions holds of a kind, or of `NO_KIND`.
    pub(super) fn where_is(&self, criterion: &Criterion, kind: usize, side: usize) -> Bits<W> {
        let parts =
            || criterion.formula().parts().into_iter().map(|p| self.where_is(p, kind, side));
        let laws = &*self.laws;
        match criterion.formula() {
            Formula::Kind(named) => self.all.only_if(laws.meant(named) == Some(kind)),
            Formula::Word(Word::Guest) => self.all.only_if(laws.is_guest.get(kind) == Some(&true)),
            Formula::Not(_) => parts().fold(self.all, |all, inner| all - inner),
            Formula::All(_) => parts().fold(self.all, |meet, part| meet & part),
            Formula::Any(_) => parts().fold(Bits::EMPTY, |join, part| join | part),
            _ => {
                let referee = crate::play::Referee::new(laws, &self.unlimited);
                referee.where_is(criterion, None, SIDES[side], &laws.cells).ones().collect()
            }
        }
    }
}
