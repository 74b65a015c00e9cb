//! Borrowed routes. A loan that the borrower's kind and cell settle goes into its kind's table, and
//! any other is worked out in each position.

use smallvec::{SmallVec, smallvec};

use super::evaluate::{Scene, Subject};
use super::packed::{KINDS, NO_KIND, Packed};
use super::term::{Known, Op, SUBJECT, Term};
use super::{Compiled, Runner};
use crate::board::Bits;
use crate::eval::{VACANT, Way};
use crate::lang::{Clause, Criterion, Formula, Lender, Loan, Mode, Reads, Word};
use crate::play::laws::Level;

/// The routes of one walk, as a piece may use them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Routing {
    pub walk: usize,
    pub start: usize,
    /// Whether it may move, and whether it may capture.
    pub modes: [bool; 2],
}

pub(super) type Routings = SmallVec<[Routing; 4]>;

/// A loan compiled for one side.
pub(super) struct Lending<const W: usize> {
    clause: usize,
    pub who: Term<W>,
    adds: bool,
    modes: [bool; 2],
    lender: LoanSource<W>,
    from: Option<Term<W>>,
    /// A bit for each kind whose table does not have it.
    varies_for: u32,
}

enum LoanSource<const W: usize> {
    Itself,
    Walk(usize),
    LastMover,
    ThoseOn(Term<W>),
    /// The lenders are those among these pieces that guard the borrower, for the other side if the
    /// number is 1.
    Guardians(Term<W>, usize),
}

impl<const W: usize> Lending<W> {
    pub(super) fn imitates(&self) -> bool {
        matches!(self.lender, LoanSource::LastMover)
    }

    pub(super) fn lends_starts(&self) -> bool {
        self.from.is_some()
    }

    /// Gives a piece the routes of some walks, which begin on its own cell or on these others.
    fn lend(&self, routings: &mut Routings, cell: usize, walks: u64, starts: Option<Bits<W>>) {
        let narrowed = |own: &Routing| Routing {
            modes: [0, 1].map(|m| own.modes[m] && self.modes[m]),
            ..*own
        };
        let mut borrowed: Routings = match self.lender {
            LoanSource::Itself => routings.iter().map(narrowed).collect(),
            _ => Bits([walks])
                .iter()
                .map(|walk| Routing { walk, start: cell, modes: self.modes })
                .collect(),
        };
        if borrowed.is_empty() {
            return;
        }
        if let Some(starts) = starts {
            let moved = |start| borrowed.iter().map(move |routing| Routing { start, ..*routing });
            borrowed = starts.iter().flat_map(moved).collect();
        }
        for own in routings.iter_mut().filter(|_| !self.adds) {
            own.modes = [0, 1].map(|mode| own.modes[mode] && !self.modes[mode]);
        }
        routings.retain(|routing| routing.modes != [false; 2]);
        for routing in borrowed {
            if !routings.contains(&routing) {
                routings.push(routing);
            }
        }
    }
}

impl<const W: usize> Compiled<W> {
    /// The cells on which a piece of a side and kind is among `who`, if nothing else matters.
    fn borrows_on(&self, who: &Criterion, kind: usize, side: usize) -> Option<Bits<W>> {
        let parts =
            || who.formula().parts().into_iter().map(|part| self.borrows_on(part, kind, side));
        match who.formula() {
            Formula::Word(Word::Friend) => Some(self.all),
            Formula::All(_) if parts().any(|part| part == Some(Bits::EMPTY)) => Some(Bits::EMPTY),
            Formula::All(_) => parts().try_fold(self.all, |meet, part| Some(meet & part?)),
            Formula::Any(_) => parts().try_fold(Bits::EMPTY, |join, part| Some(join | part?)),
            Formula::Not(_) => parts().try_fold(self.all, |all, inner| Some(all - inner?)),
            _ => who.is_of_kinds_and_regions().then(|| self.where_is(who, kind, side)),
        }
    }

    fn loans(&self) -> impl Iterator<Item = (usize, &Loan)> {
        self.laws.clauses().filter_map(|(index, clause)| match clause {
            Clause::Loan(loan) => Some((index, loan)),
            _ => None,
        })
    }
}

impl<const W: usize> Runner<'_, W> {
    pub(super) fn compile_loans(&self, side: usize) -> Vec<Lending<W>> {
        let (game, laws) = (self.game, &*self.game.laws);
        // Once routes begin elsewhere, which of them a piece has depends on the position.
        let mut displaced = 0;
        let compile = |(clause, loan): (usize, &Loan)| {
            let compile = |criterion| self.compile(criterion, Known::side(side).at_level(clause));
            let lender = match &loan.lender {
                Lender::Itself => LoanSource::Itself,
                Lender::Piece(piece) => LoanSource::Walk(laws.walk_of(piece)),
                Lender::LastMover => LoanSource::LastMover,
                Lender::ThoseOn(cells) => LoanSource::ThoseOn(compile(cells)),
                Lender::Attackers(among) => LoanSource::Guardians(compile(among), 1),
                Lender::Defenders(among) => LoanSource::Guardians(compile(among), 0),
            };
            let from = loan.from.as_ref().map(compile);
            let is_fixed = matches!(lender, LoanSource::Itself | LoanSource::Walk(_))
                && from.as_ref().is_none_or(|from| from.depends & !SUBJECT == 0)
                && !laws.reads[clause].meets(Reads::GUARDS | Reads::OUTCOME);
            let mut varies_for = 0;
            for kind in 0..game.kinds {
                match game.borrows_on(&loan.who, kind, side) {
                    Some(cells) if cells.is_empty() => {}
                    Some(_) if is_fixed && displaced >> kind & 1 == 0 => {
                        displaced |= u32::from(from.is_some()) << kind;
                    }
                    _ => varies_for |= 1 << kind,
                }
            }
            let modes = [loan.mode != Some(Mode::Capture), loan.mode != Some(Mode::Move)];
            Lending {
                clause,
                who: compile(&loan.who),
                adds: loan.adds,
                modes,
                lender,
                from,
                varies_for,
            }
        };
        game.loans().map(compile).collect()
    }

    /// The least level that obeys a loan which varies, and the pieces that may have such a loan.
    pub(super) fn compile_borrowers(&self, loans: &[Lending<W>]) -> Option<(Level, Term<W>)> {
        let varying = || loans.iter().filter(|loan| loan.varies_for != 0);
        let borrowers = |loan: &Lending<W>| {
            let kinds = Bits([loan.varies_for.into()]);
            let planes = kinds.iter().map(|kind| self.plane(0, KINDS + kind)).collect();
            match kinds.len() == self.game.kinds {
                true => self.widened(&loan.who),
                false => {
                    self.term(Op::All, vec![self.term(Op::Any, planes), self.widened(&loan.who)])
                }
            }
        };
        let least = varying().map(|loan| self.game.least_level(loan.clause)).min()?;
        Some((least, self.term(Op::Any, varying().map(borrowers).collect())))
    }

    /// The kinds, as bits, that have some loan which varies.
    pub(super) fn borrowing_kinds(loans: &[Lending<W>]) -> u32 {
        loans.iter().fold(0, |kinds, loan| kinds | loan.varies_for)
    }

    /// The routings of a kind on each cell by the loans that do not vary, or none if it has no such.
    pub(super) fn fixed_routings(&self, side: usize, kind: usize) -> Vec<Routings> {
        let (game, mut by_cell) = (self.game, Vec::new());
        let fixed = game.sides[side].loans.iter().zip(game.loans());
        for (loan, (_, stated)) in fixed.filter(|(loan, _)| loan.varies_for >> kind & 1 == 0) {
            for cell in game.borrows_on(&stated.who, kind, side).unwrap_or_default().iter() {
                let own = |start| smallvec![Routing { walk: kind, start, modes: [true; 2] }];
                by_cell.extend((by_cell.len()..game.area).map(own));
                let (scene, subject) = (Scene::of(&game.array), Subject { cell, kind });
                let starts = loan.from.as_ref().map(|from| self.whole(from, &scene, subject));
                let walks = if let LoanSource::Walk(walk) = loan.lender { 1 << walk } else { 0 };
                loan.lend(&mut by_cell[cell], cell, walks, starts);
            }
        }
        by_cell
    }

    /// The routings of a piece. Ones whose walks are not among the `wanted` may be right or wrong.
    pub(super) fn routings(
        &self,
        position: &Packed<W>,
        (side, cell): (usize, usize),
        wanted: u64,
        level: Level,
    ) -> Routings {
        let (game, scene, subject) = (self.game, Scene::of(position), Subject::on(position, cell));
        let mut routings: Routings =
            smallvec![Routing { walk: subject.kind, start: cell, modes: [true; 2] }];
        for (index, loan) in game.sides[side].loans.iter().enumerate() {
            if level < game.least_level(loan.clause)
                || self.cells(&loan.who, &scene, subject, Bits::one(cell)).is_empty()
            {
                continue;
            }
            let walks = match &loan.lender {
                LoanSource::Itself => 0,
                LoanSource::Walk(walk) => 1 << walk,
                LoanSource::LastMover => 1 << position.last_mover & !(1 << NO_KIND),
                LoanSource::ThoseOn(cells) => {
                    let lenders = self.cells(cells, &scene, subject, position.occupied());
                    lenders.iter().fold(0, |walks, at| walks | 1 << position.kind_on(at))
                }
                LoanSource::Guardians(..) => {
                    // Any walk that is lent takes the earlier ones away, wanted or not.
                    let displaces =
                        !loan.adds && routings.iter().any(|own| wanted >> own.walk & 1 == 1);
                    let walks =
                        self.walks_in_play(position) & if displaces { u64::MAX } else { wanted };
                    self.lent(position, index, side, cell, walks, &mut SmallVec::new())
                }
            };
            let room = position.vacant() | Bits::one(cell);
            let starts = loan.from.as_ref().map(|from| self.cells(from, &scene, subject, room));
            loan.lend(&mut routings, cell, walks, starts);
        }
        routings
    }

    /// The walks with which a chain of loans could begin.
    fn walks_in_play(&self, position: &Packed<W>) -> u64 {
        if self.game.sides[0].loans.len() > 1 {
            return u64::MAX;
        }
        let is_present = |kind: usize| u64::from(!position.of_kind(kind).is_empty());
        (0..self.game.kinds).fold(0, |walks, kind| walks | is_present(kind) << kind)
    }

    /// The `wanted` walks by which a lender guards the borrower on a cell: its own, or ones that it
    /// has borrowed in the same way along a chain that begins with a real piece.
    fn lent(
        &self,
        position: &Packed<W>,
        index: usize,
        side: usize,
        cell: usize,
        wanted: u64,
        visited: &mut SmallVec<[(usize, usize, u64); 8]>,
    ) -> u64 {
        let (game, scene) = (self.game, Scene::of(position));
        let loan = &game.sides[side].loans[index];
        let (LoanSource::Guardians(among, other), level) = (&loan.lender, loan.clause) else {
            return 0;
        };
        visited.push((cell, side, wanted));
        let lending = side ^ other;
        let near = (position.army(lending) & game.in_range[lending][cell]) - Bits::one(cell);
        let lenders = self.cells(among, &scene, Subject::on(position, cell), near);
        let guards =
            |at, routing: &Routing| self.guards_by(position, lending, at, routing, cell, level);
        let (_, sources) = game.sources(position, lending, cell);
        let unusual =
            self.borrowers(position, lending, level) | game.sides[lending].with_loans(position);
        let mut found = 0;
        for at in (lenders & (sources | unusual)).iter() {
            for own in self.routings(position, (lending, at), wanted & !found, level) {
                found |= u64::from((wanted & !found) >> own.walk & 1 == 1 && guards(at, &own))
                    << own.walk;
            }
        }
        let who = &game.sides[lending].loans[index].who;
        for at in self.cells(who, &scene, Subject::NONE, lenders.only_if(loan.modes[1])).iter() {
            let seen = visited.iter().filter(|seen| (seen.0, seen.1) == (at, lending));
            let open = wanted & !found & !seen.fold(0, |walks, seen| walks | seen.2);
            let in_range = Bits([open & game.walks_between[lending][at * game.area + cell]]);
            let by = |&walk: &usize| guards(at, &Routing { walk, start: at, modes: [false, true] });
            let walks = in_range.iter().filter(by).fold(0, |walks, walk| walks | 1 << walk);
            if walks != 0 {
                found |= self.lent(position, index, lending, at, walks, visited);
            }
        }
        found
    }

    #[inline]
    pub(super) fn guards_by(
        &self,
        position: &Packed<W>,
        side: usize,
        origin: usize,
        routing: &Routing,
        target: usize,
        level: Level,
    ) -> bool {
        let table = self.game.walk(routing.walk, side);
        routing.modes[1]
            && self.guards_from(position, side, [origin, routing.start, target], table, level)
    }
}

/// A walk's route from a routing's start, as one of the piece on `origin`, if it can be.
pub(super) fn rerouted(way: &Way, routing: &Routing, origin: usize) -> Option<Way> {
    if !routing.modes[usize::from(!way.victims.is_empty())] {
        return None;
    }
    let mut way = way.clone();
    if routing.start != origin {
        if way.demands.iter().any(|&(cell, allowed)| cell == origin && allowed & VACANT == 0) {
            return None;
        }
        way.demands.retain(|&(cell, _)| cell != origin);
        way.demands.push((routing.start, VACANT));
    }
    Some(way)
}
