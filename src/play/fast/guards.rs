//! Who guards whom, and which moves could expose a royal piece or give check.

use smallvec::SmallVec;

use super::Runner;
use super::effects::Attempted;
use super::evaluate::{Scene, Subject};
use super::packed::{GROUND, Packed, ROYAL};
use super::table::{CAPTURE, Path, Table, View};
use crate::board::Bits;
use crate::play::laws::{IN_PLAY, Level};

/// Simple moves that would open a route to a royal piece: those of `movers` to `landings`.
#[derive(Clone, Copy)]
pub(super) struct Opening<const W: usize> {
    pub movers: Bits<W>,
    pub landings: Bits<W>,
    /// Whether a drop on those cells would too.
    pub by_drops: bool,
    /// Whether an open route is sure to be check. If not, the move has to be played to know.
    pub is_check: bool,
}

pub(super) type Openings<const W: usize> = SmallVec<[Opening<W>; 4]>;

impl<const W: usize> Runner<'_, W> {
    #[inline(always)]
    pub(super) fn is_in_check(&self, position: &Packed<W>, side: usize) -> bool {
        let royals = position.planes[ROYAL] & position.army(side);
        for royal in royals.iter() {
            if self.is_capturable(position, side ^ 1, royal) {
                return true;
            }
        }
        false
    }

    /// Whether a side could capture the piece on a cell.
    #[inline(always)]
    pub(super) fn is_capturable(&self, position: &Packed<W>, side: usize, target: usize) -> bool {
        let (game, view) = (self.game, View::of(position, side));
        (game.has_borrowers || self.is_attacked(position, side, target, &view, position.army(side)))
            && (game.is_direct
                || !self.guardians(position, side, target, game.all, IN_PLAY, true).is_empty())
    }

    /// Whether one of these pieces has a route of its kind's table to a cell whose `needs` are met.
    #[inline(always)]
    pub(super) fn is_attacked(
        &self,
        position: &Packed<W>,
        side: usize,
        target: usize,
        view: &View<W>,
        among: Bits<W>,
    ) -> bool {
        let (leapers, others) = self.game.sources(position, side, target);
        if leapers.intersects(&among) {
            return true;
        }
        for origin in (others & among).iter() {
            if self.game.table(position.kind_on(origin), side).is_clear(origin, target, view) {
                return true;
            }
        }
        false
    }

    /// The pieces among these that guard a target for a side; any one of them, if `one_will_do`.
    pub(super) fn guardians(
        &self,
        position: &Packed<W>,
        side: usize,
        target: usize,
        among: Bits<W>,
        level: Level,
        one_will_do: bool,
    ) -> Bits<W> {
        let game = self.game;
        let among = (among & position.army(side)) - Bits::one(target);
        if among.is_empty() || !position.planes[GROUND].contains(target) {
            return Bits::EMPTY;
        }
        let borrowers = self.borrowers(position, side, level) & among;
        let (_, sources) = game.sources(position, side, target);
        let mut found = Bits::EMPTY;
        for origin in
            (sources & (among - borrowers) | borrowers & game.in_range[side][target]).iter()
        {
            let guards = match borrowers.contains(origin) {
                true => {
                    let walks = self.clear_walks(position, side, origin, target);
                    let guards =
                        |routing| self.guards_by(position, side, origin, routing, target, level);
                    walks != 0
                        && self.routings(position, (side, origin), walks, level).iter().any(guards)
                }
                false => {
                    let table = game.table(position.kind_on(origin), side);
                    self.guards_from(position, side, [origin, origin, target], table, level)
                }
            };
            found |= Bits::one(origin).only_if(guards);
            if guards && one_will_do {
                break;
            }
        }
        found
    }

    /// The walks by which a borrower might guard a target, as the pieces stand.
    #[inline]
    fn clear_walks(&self, position: &Packed<W>, side: usize, origin: usize, target: usize) -> u64 {
        let (game, view) = (self.game, View::of(position, side).without(origin));
        if game.lends_starts {
            return u64::MAX;
        }
        let in_range = Bits([game.walks_between[side][origin * game.area + target]]).iter();
        let clear = in_range.filter(|&walk| game.walk(walk, side).is_clear(origin, target, &view));
        clear.fold(0, |walks, walk| walks | 1 << walk)
    }

    /// The cells among these that a side guards with one of `observers`.
    pub(super) fn observed(
        &self,
        position: &Packed<W>,
        side: usize,
        level: Level,
        observers: Bits<W>,
        by_own_kind: bool,
        among: Bits<W>,
    ) -> Bits<W> {
        let observers = observers & position.army(side);
        let borrowers = self.borrowers(position, side, level);
        let among = if by_own_kind { among & position.occupied() } else { among };
        let (game, view, mut found) = (self.game, View::of(position, side), Bits::EMPTY);
        let is_direct = game.is_simple && borrowers.is_empty() && !game.narrows_at(level);
        for target in (among & position.planes[GROUND]).iter() {
            let (kind, mut observers) = (position.kind_on(target), observers);
            if by_own_kind {
                observers &= position.of_kind(kind)
                    & (game.table(kind, side).sources[target].all | borrowers);
            }
            let is_observed = !observers.is_empty()
                && match is_direct {
                    true => self.is_attacked(position, side, target, &view, observers),
                    false => {
                        !self.guardians(position, side, target, observers, level, true).is_empty()
                    }
                };
            found |= Bits::one(target).only_if(is_observed);
        }
        found
    }

    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "a struct of them would be built for each path")]
    pub(super) fn is_open(
        &self,
        position: &Packed<W>,
        side: usize,
        view: &View<W>,
        table: &Table<W>,
        start: usize,
        target: usize,
        path: &Path<W>,
    ) -> bool {
        path.needs.are_met(view)
            && path.complex.is_none_or(|index| {
                let among = (position, &self.game.tenancy, side);
                table.spots[start].complex[index as usize].is_open(among, view, Bits::one(target))
            })
    }

    /// Whether the piece on `origin` guards the target by a table's routes from `start`.
    #[inline]
    pub(super) fn guards_from(
        &self,
        position: &Packed<W>,
        side: usize,
        [origin, start, target]: [usize; 3],
        table: &Table<W>,
        level: Level,
    ) -> bool {
        let view = View::of(position, side).without(origin);
        table.paths(start, target).iter().any(|path| {
            self.is_open(position, side, &view, table, start, target, path)
                && (!self.game.narrows_at(level) || {
                    let mut attempt = Attempted::simple(position, origin, target, CAPTURE);
                    if let Some(index) = path.complex {
                        attempt = attempt.by(&table.spots[start].complex[index as usize]);
                    }
                    self.may_capture(position, side, &attempt, level)
                })
        })
    }

    /// Whether the rules that an observation at this level obeys leave a route of capture.
    fn may_capture(
        &self,
        position: &Packed<W>,
        side: usize,
        attempt: &Attempted<W>,
        level: Level,
    ) -> bool {
        let programme = self.programme(side, attempt);
        let (traces, subject) = (attempt.traces(), attempt.subject());
        let (scene, landing) =
            (Scene { traces: &traces, ..Scene::of(position) }, Bits::one(attempt.landing));
        let mut bans =
            programme.bans.iter().filter(|ban| ban.least_level <= level && ban.is_forbid);
        bans.all(|ban| self.cells(&ban.landings, &scene, subject, landing).is_empty())
            && (level != IN_PLAY
                || !self.game.check_needs_effects
                || self.any_outcome(position, side, attempt, programme, &mut |_, _| true))
    }

    /// Adds the simple moves of the side to move after which a piece of side `by`, that has not
    /// moved itself, has an open route to the target.
    #[inline(always)]
    pub(super) fn add_openings(
        &self,
        position: &Packed<W>,
        by: usize,
        target: usize,
        openings: &mut Openings<W>,
    ) {
        let game = self.game;
        let (view, movers) = (View::of(position, by), position.army(position.turn()));
        let mut add = |origin: usize, table: &Table<W>, is_direct: bool| {
            for Path { needs, complex } in table.paths(origin, target) {
                let (blockers, missing) =
                    (needs.vacant - view.vacant, needs.occupied - view.occupied);
                if !blockers.is_subset(&movers) || blockers.has_several() || missing.has_several() {
                    continue;
                }
                openings.push(Opening {
                    movers: if blockers.is_empty() { movers - needs.occupied } else { blockers },
                    landings: match missing.is_empty() {
                        true => game.all - needs.vacant - Bits::one(origin),
                        false => missing,
                    },
                    by_drops: blockers.is_empty(),
                    is_check: is_direct && complex.is_none(),
                });
            }
        };
        let borrowers = self.borrowers(position, by, IN_PLAY);
        let (_, sources) = game.sources(position, by, target);
        for origin in (sources & (position.army(by) - borrowers)).iter() {
            add(origin, game.table(position.kind_on(origin), by), !game.narrows_at(IN_PLAY));
        }
        if borrowers.is_empty() {
            return;
        }
        for origin in (borrowers & game.in_range[by][target]).iter() {
            game.walks.iter().flatten().for_each(|tables| add(origin, &tables[by], false));
        }
        if game.lends_starts {
            openings.push(Opening { movers, landings: game.all, by_drops: true, is_check: false });
        }
    }

    /// The pieces of a side whose routes may not be those of their kind's table.
    #[inline(always)]
    pub(super) fn borrowers(&self, position: &Packed<W>, side: usize, level: Level) -> Bits<W> {
        let rules = &self.game.sides[side & 1];
        match &rules.borrowers {
            Some((least, term)) if level >= *least => {
                self.cells(term, &Scene::of(position), Subject::NONE, position.army(side))
            }
            _ => Bits::EMPTY,
        }
    }
}
