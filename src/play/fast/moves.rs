//! The legal moves of a position.
//!
//! The simple moves of one piece come as a set of landing cells. Most are known to be legal without
//! being played: they open no route to a royal piece, and no rule does anything eventful to them.

use multiversion::multiversion;
use smallvec::SmallVec;

use super::Runner;
use super::effects::{Attempted, MoveOutcome};
use super::evaluate::{Scene, Subject, such};
use super::guards::Openings;
use super::packed::{PLANES, Packed, ROYAL};
use super::plan::{HAND, Offered, Plan};
use super::table::{ByMode, CAPTURE, QUIET, Spot, View};
use crate::board::Bits;
use crate::play::generator::{Ends, Focus, Visitor};
use crate::play::laws::IN_PLAY;
use crate::play::plain::{MAX_LOOKAHEAD, lookahead_error};

/// Simple moves of one piece, or drops of one kind.
#[derive(Clone, Copy)]
pub(super) struct Batch<'g, const W: usize> {
    pub origin: usize,
    pub kind: usize,
    pub plan: &'g Plan<W>,
    pub landings: Bits<W>,
    /// The landings that are legal in all their outcomes.
    pub sure: Bits<W>,
}

/// The moves that are not simple.
pub(super) type Others<const W: usize> = SmallVec<[Attempted<W>; 2]>;

/// The moves of a position that no clause bans, less some that leave a royal piece in check.
#[derive(Default)]
pub(super) struct Candidates<'g, const W: usize> {
    pub batches: SmallVec<[Batch<'g, W>; 24]>,
    pub others: Others<W>,
}

/// Is given a legal outcome, and its attempt.
pub(super) type Judge<'v, const W: usize> =
    &'v mut dyn FnMut(&Attempted<W>, &MoveOutcome<W>) -> bool;

impl<'g, const W: usize> Runner<'g, W> {
    /// What exposes the royal pieces of the side to move.
    #[inline(always)]
    pub(super) fn exposures(&self, position: &Packed<W>) -> Openings<W> {
        let (side, mut openings) = (position.turn(), Openings::new());
        for royal in (position.planes[ROYAL] & position.army(side)).iter() {
            self.add_openings(position, side ^ 1, royal, &mut openings);
        }
        openings
    }

    /// Finds the moves of the pieces on `origins`, and drops if `with_drops`, until `found` says
    /// to stop. `wanted` gives the landing cells that matter for a piece's simple moves. Without
    /// `exposures`, none is sure. `others` must hold the offers made to those pieces.
    #[inline(always)]
    pub(super) fn scan(
        &self,
        position: &Packed<W>,
        (origins, with_drops): (Bits<W>, bool),
        exposures: Option<&Openings<W>>,
        others: &mut Others<W>,
        wanted: impl Fn(usize, usize, &Plan<W>) -> Bits<W>,
        mut found: impl FnMut(Batch<'g, W>) -> bool,
    ) -> bool {
        let (game, side) = (self.game, position.turn());
        let (view, origins) = (View::of(position, side), origins & position.army(side));
        let borrowers = self.borrowers(position, side, IN_PLAY);
        let unusual =
            others.iter().fold(borrowers, |cells, offered| cells | Bits::one(offered.origin));
        // A royal piece may go into check, and a neutral one may give it.
        let unsure = match exposures {
            Some(_) => position.planes[ROYAL] | position.army(side ^ 1),
            None => game.all,
        };
        let exposures = exposures.map_or(&[][..], |exposures| exposures);
        for origin in origins.iter() {
            let kind = position.kind_on(origin);
            let plan = self.plan(side, kind, origin);
            let wanted = wanted(kind, origin, plan);
            let [mut quiet, mut captures] = if plan.spot.complex.is_empty()
                && !unusual.contains(origin)
            {
                if !wanted.intersects(&plan.possible) {
                    continue;
                }
                plan.spot.landings(&view)
            } else {
                self.unusual_landings(position, origin, plan, borrowers.contains(origin), others)
            };
            if plan.has_bans {
                let subject = Subject { cell: origin, kind };
                quiet = self.unbanned(position, subject, plan, QUIET, quiet & wanted);
                captures = self.unbanned(position, subject, plan, CAPTURE, captures & wanted);
            }
            let mut landings = (quiet | captures) & wanted;
            let mut doubts = quiet & plan.eventful[QUIET] | captures & plan.eventful[CAPTURE];
            if unsure.contains(origin) {
                doubts = landings;
            } else if !exposures.is_empty() {
                let events = doubts;
                for opening in exposures.iter().filter(|opening| opening.movers.contains(origin)) {
                    doubts |= opening.landings;
                    landings -= (opening.landings - events).only_if(opening.is_check);
                }
            }
            if found(Batch { origin, kind, plan, landings, sure: landings - doubts }) {
                return true;
            }
        }
        if !others.is_empty() {
            self.sift(position, others);
        }
        if !(with_drops && game.has_hands) {
            return false;
        }
        for kind in (0..game.kinds).filter(|&kind| position.hands[side][kind] > 0) {
            let plan = self.plan(side, kind, HAND);
            let vacant = view.vacant & wanted(kind, HAND, plan);
            let mut landings =
                self.unbanned(position, Subject { kind, ..Subject::NONE }, plan, QUIET, vacant);
            let events = plan.eventful[QUIET] | game.sides[side].royal[kind];
            let mut doubts = if unsure == game.all { unsure } else { events };
            for opening in exposures.iter().filter(|opening| opening.by_drops) {
                doubts |= opening.landings;
                landings -= (opening.landings - events).only_if(opening.is_check);
            }
            if found(Batch { origin: HAND, kind, plan, landings, sure: landings - doubts }) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn unbanned(
        &self,
        position: &Packed<W>,
        subject: Subject,
        plan: &Plan<W>,
        mode: usize,
        mut landings: Bits<W>,
    ) -> Bits<W> {
        for ban in &plan.programmes[mode].bans {
            if !landings.is_empty() {
                landings -= self.cells(&ban.landings, &Scene::of(position), subject, landings);
            }
        }
        landings
    }

    /// The simple moves of a piece that has complex routes, loans or offers, bans aside. Its other moves
    /// are added to `others`, and any of those that is simple after all is taken from there.
    #[inline(never)]
    fn unusual_landings(
        &self,
        position: &Packed<W>,
        origin: usize,
        plan: &Plan<W>,
        may_borrow: bool,
        others: &mut Others<W>,
    ) -> ByMode<W> {
        let (game, side, mut landings) = (self.game, position.turn(), [Bits::EMPTY; 2]);
        let view = View::of(position, side).without(origin);
        let mut add = |spot: &Spot<W>, modes: [bool; 2]| {
            let found = spot.landings(&view);
            for mode in [QUIET, CAPTURE].into_iter().filter(|&mode| modes[mode]) {
                landings[mode] |= found[mode];
            }
            for route in
                spot.complex.iter().filter(|route| modes[usize::from(!route.victims.is_empty())])
            {
                if route.is_open((position, &game.tenancy, side), &view, Bits::EMPTY) {
                    others.push(Attempted::simple(position, origin, origin, QUIET).by(route));
                }
            }
        };
        if may_borrow {
            for routing in self.routings(position, (side, origin), u64::MAX, IN_PLAY) {
                add(&game.walk(routing.walk, side).spots[routing.start], routing.modes);
            }
        } else {
            add(&plan.spot, [true; 2]);
        }
        // A route that begins elsewhere may end where the piece stands.
        if landings[QUIET].contains(origin) {
            landings[QUIET].remove(origin);
            others.push(Attempted {
                is_simple: false,
                ..Attempted::simple(position, origin, origin, QUIET)
            });
        }
        others.retain(|attempt| {
            let landing = Bits::one(attempt.landing);
            let is_simple = attempt.origin == origin
                && (attempt.hurdle, attempt.partner) == (None, None)
                && attempt.victims.is_subset(&landing)
                && (plan.possible - Bits::one(origin)).intersects(&landing);
            landings[usize::from(!attempt.victims.is_empty())] |= landing.only_if(is_simple);
            !is_simple
        });
        landings
    }

    /// Leaves each move once, unless it is banned.
    #[inline(never)]
    fn sift(&self, position: &Packed<W>, others: &mut Others<W>) {
        others.sort_unstable();
        others.dedup();
        others.retain(|attempt| {
            let mut bans = self.programme(position.turn(), attempt).bans.iter();
            let traces = attempt.traces();
            let scene = Scene { traces: &traces, ..Scene::of(position) };
            !bans.any(|ban| self.holds(&ban.landings, &scene, attempt.subject()))
        });
    }

    #[inline(always)]
    pub(super) fn add_offers(
        &self,
        position: &Packed<W>,
        origins: Bits<W>,
        others: &mut Others<W>,
    ) {
        let side = position.turn();
        'offers: for (index, (needed, who)) in self.game.sides[side].offers.iter().enumerate() {
            for plane in Bits([u64::from(*needed)]).iter() {
                if position.planes[plane % PLANES].is_empty() {
                    continue 'offers;
                }
            }
            let movers = origins & position.army(side);
            for origin in self.cells(who, &Scene::of(position), Subject::NONE, movers).iter() {
                for (own, offer) in &self.plan(side, position.kind_on(origin), origin).offers {
                    if *own == index && self.has_room(position, origin, offer) {
                        self.add_offer(position, origin, offer, others);
                    }
                }
            }
        }
    }

    /// Whether the pieces of an offer with a partner may have somewhere to go. They seldom do.
    #[inline(always)]
    fn has_room(&self, position: &Packed<W>, origin: usize, offer: &Offered<W>) -> bool {
        let (Some([who, to]), None) = (&offer.partner, &offer.taking) else { return true };
        let (scene, subject) = (Scene::of(position), Subject::on(position, origin));
        let partners = self.cells(who, &scene, subject, position.army(position.turn()));
        let free = position.vacant() | Bits::one(origin) | partners;
        !partners.is_empty()
            && !self.cells(to, &scene, subject, free).is_empty()
            && !self.cells(&offer.to, &scene, subject, free).is_empty()
    }

    #[inline(never)]
    fn add_offer(
        &self,
        position: &Packed<W>,
        origin: usize,
        offer: &Offered<W>,
        others: &mut Others<W>,
    ) {
        let (side, scene, own) = (position.turn(), Scene::of(position), Bits::one(origin));
        let cells = |term, among| self.cells(term, &scene, Subject::on(position, origin), among);
        let victims =
            offer.taking.as_ref().map(|taking| cells(taking, position.army(side ^ 1) - own));
        if victims == Some(Bits::EMPTY) {
            return;
        }
        let victims = victims.unwrap_or_default();
        let mut add = |partner: Option<(usize, usize)>, free: Bits<W>| {
            for landing in cells(&offer.to, free).iter() {
                let simple = Attempted::simple(position, origin, landing, QUIET);
                let attempt = Attempted { victims, partner, is_simple: false, ..simple };
                let traces = attempt.traces();
                if self.holds(&offer.when, &Scene { traces: &traces, ..scene }, attempt.subject()) {
                    others.push(attempt);
                }
            }
        };
        let free = position.vacant() | own | victims;
        let Some([who, to]) = &offer.partner else { return add(None, free) };
        for from in cells(who, position.army(side) - own - victims).iter() {
            let free = free | Bits::one(from);
            cells(to, free).iter().for_each(|to| add(Some((from, to)), free - Bits::one(to)));
        }
    }

    /// Whether the judge says yes to a legal outcome of an attempt that is not banned.
    #[inline]
    pub(super) fn any_legal(
        &self,
        position: &Packed<W>,
        attempt: &Attempted<W>,
        is_sure: bool,
        judge: Judge<W>,
    ) -> bool {
        let side = position.turn();
        let programme = self.programme(side, attempt);
        self.any_outcome(position, side, attempt, programme, &mut |_, outcome| {
            let is_rejected = |when| self.holds(when, &outcome.scene(position), attempt.subject());
            (is_sure
                || !self.is_in_check(&outcome.after, side)
                    && !programme.rejections.iter().any(is_rejected))
                && judge(attempt, outcome)
        })
    }

    #[inline(always)]
    pub(super) fn attempt(
        &self,
        position: &Packed<W>,
        batch: &Batch<W>,
        landing: usize,
    ) -> Attempted<W> {
        let man = match batch.origin {
            HAND => self.game.new_man(batch.kind, position.turn(), landing),
            origin => position.man(origin),
        };
        Attempted::of(
            man,
            batch.origin,
            landing,
            usize::from(position.occupied().contains(landing)),
        )
    }

    /// The landing cells of a batch for which a move is more than lifting a piece and setting it down.
    #[inline(always)]
    fn noted(&self, position: &Packed<W>, batch: &Batch<W>) -> Bits<W> {
        if batch.origin == HAND || self.game.has_imitators {
            return self.game.all;
        }
        let Plan { programmes: [quiet, captures], eventful, .. } = batch.plan;
        let occupied = position.occupied();
        ((quiet.noted | eventful[QUIET]) - occupied)
            | (captures.noted | eventful[CAPTURE]) & occupied
    }

    /// Whether a simple move to which no rule does anything leaves its side out of check.
    #[inline(always)]
    fn is_safe(&self, position: &Packed<W>, origin: usize, landing: usize) -> bool {
        let (side, one) = (position.turn(), Bits::one(landing));
        if !self.game.has_borrowers
            && position.planes[ROYAL] & position.army(side) == Bits::one(origin)
        {
            let view = View::of(position, side ^ 1).without(origin);
            let attackers = position.army(side ^ 1) - one - Bits::one(origin);
            let is_attacked = self.is_attacked(position, side ^ 1, landing, &view, attackers);
            if !is_attacked || self.game.is_direct {
                return !is_attacked;
            }
        }
        let mut after = *position;
        after.step(origin, landing);
        after.hand_to(side ^ 1);
        !self.is_in_check(&after, side)
    }

    /// The number of a batch's legal moves; or any number but 0 if there is one and `one_will_do`.
    #[inline(always)]
    pub(super) fn tally(&self, position: &Packed<W>, batch: &Batch<W>, one_will_do: bool) -> u64 {
        let (mut count, doubts) = (batch.sure.len() as u64, batch.landings - batch.sure);
        for &(mode, cells, more) in &batch.plan.multiples {
            let of_mode = if mode == QUIET { position.vacant() } else { position.occupied() };
            count += (batch.sure & cells & of_mode).len() as u64 * more;
        }
        if doubts.is_empty() {
            return count;
        }
        let noted = self.noted(position, batch);
        for landing in doubts.iter() {
            if one_will_do && count > 0 {
                break;
            } else if noted.contains(landing) {
                count +=
                    self.tally_one(position, &self.attempt(position, batch, landing), one_will_do);
            } else {
                count += u64::from(self.is_safe(position, batch.origin, landing));
            }
        }
        count
    }

    #[inline(never)]
    pub(super) fn tally_one(
        &self,
        position: &Packed<W>,
        attempt: &Attempted<W>,
        one_will_do: bool,
    ) -> u64 {
        let mut count = 0;
        self.any_legal(position, attempt, false, &mut |_, _| {
            count += 1;
            one_will_do
        });
        count
    }

    /// Whether the side to move has no move that is legal unless another is preferred.
    pub(super) fn is_stuck(&self, position: &Packed<W>) -> bool {
        if self.lookahead.get() == MAX_LOOKAHEAD {
            self.stop(lookahead_error());
        }
        if self.lookahead.get() > 0 && self.count_node() || self.is_halted.get() {
            return true;
        }
        self.lookahead.set(self.lookahead.get() + 1);
        let is_stuck = self.has_ended(position) || !has_unranked(self, position);
        self.lookahead.set(self.lookahead.get() - 1);
        is_stuck
    }

    /// Whether the game has ended for some other reason than a lack of moves.
    #[inline(always)]
    pub(super) fn has_ended(&self, position: &Packed<W>) -> bool {
        self.game
            .ending
            .as_ref()
            .is_some_and(|when| self.holds(when, &Scene::of(position), Subject::NONE))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn has_unranked<const W: usize>(runner: &Runner<'_, W>, position: &Packed<W>) -> bool {
    let (game, side) = (runner.game, position.turn());
    // Most checks are answered by a step of the royal piece, which needs no thought about pins.
    for origin in (position.planes[ROYAL]
        & (position.army(side) - runner.borrowers(position, side, IN_PLAY)))
    .iter()
    {
        let kind = position.kind_on(origin);
        let plan = runner.plan(side, kind, origin);
        let [quiet, captures] = plan.spot.landings(&View::of(position, side));
        let batch = Batch { origin, kind, plan, landings: quiet | captures, sure: Bits::EMPTY };
        if !plan.has_bans && runner.tally(position, &batch, true) > 0 {
            return true;
        }
    }
    let (exposures, mut others) = (runner.exposures(position), Others::new());
    runner.add_offers(position, game.all, &mut others);
    runner.scan(
        position,
        (game.all, true),
        Some(&exposures),
        &mut others,
        |_, _, _| game.all,
        #[inline(always)]
        |batch| runner.tally(position, &batch, true) > 0,
    ) || others.iter().any(|attempt| runner.tally_one(position, attempt, true) > 0)
}

/// Lists the candidates that a focus asks for, and perhaps others.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(super) fn list<'g, const W: usize>(
    runner: &Runner<'g, W>,
    position: &Packed<W>,
    focus: Focus,
    Candidates { batches, others }: &mut Candidates<'g, W>,
) {
    let (all, side, occupied) = (runner.game.all, position.turn(), position.occupied());
    let one = |cell: u32| Bits::one(cell as usize) & all;
    // All moves from `free` are wanted, and those to `landings`, and any that a rule has a part in.
    let (origins, free, landings) = match focus {
        Focus::Hint(ends) => (one(ends.origin), Bits::EMPTY, one(ends.landing)),
        Focus::BeforeLast { is_check } => match runner.blocks(position, is_check) {
            Some([royal, blocks]) => (all, royal | position.army(side ^ 1), blocks),
            None => (all, all, all),
        },
        _ => (all, all, all),
    };
    let is_hint = matches!(focus, Focus::Hint(_));
    let wanted = |_, origin: usize, plan: &Plan<W>| {
        let [quiet, captures] = &plan.programmes;
        let noted = ((quiet.noted - occupied) | captures.noted & occupied).only_if(!is_hint);
        landings | noted | all.only_if(free.intersects(&Bits::one(origin)))
    };
    runner.add_offers(position, origins, others);
    // Thought about pins pays only if there are many moves.
    let exposures = (landings == all).then(|| runner.exposures(position));
    runner.scan(
        position,
        (origins, !is_hint || origins.is_empty()),
        exposures.as_ref(),
        others,
        wanted,
        #[inline(always)]
        |batch| {
            if !batch.landings.is_empty() {
                batches.push(batch);
            }
            false
        },
    );
}

/// Lists at least the candidates that leave the other side no move, with check or without.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(super) fn list_last<'g, const W: usize>(
    runner: &Runner<'g, W>,
    position: &Packed<W>,
    is_check: bool,
    Candidates { batches, others }: &mut Candidates<'g, W>,
) {
    let (game, side, occupied) = (runner.game, position.turn(), position.occupied());
    let altering =
        |plan: &Plan<W>| (plan.altering[QUIET] - occupied) | plan.altering[CAPTURE] & occupied;
    let (flights, mut origins) = (runner.flights(position, side, is_check), game.all);
    let closing = |kind: usize, origin: usize| match &flights {
        Some(flights) if origin != HAND => runner.closing(flights, kind, origin)[0],
        _ => game.all,
    };
    for origin in position.army(side).only_if(flights.is_some()).iter() {
        let kind = position.kind_on(origin);
        let plan = runner.plan(side, kind, origin);
        let may_close = (closing(kind, origin) | altering(plan)).intersects(&plan.possible)
            || !plan.spot.complex.is_empty()
            || runner.may_be_offered(position, side, plan, true);
        origins -= Bits::one(origin).only_if(!may_close);
    }
    if !origins.intersects(&position.army(side)) && !game.has_hands {
        return;
    }
    let (royals, mut openings) =
        (position.planes[ROYAL] & position.army(side ^ 1), Openings::new());
    for royal in royals.only_if(is_check).iter() {
        runner.add_openings(position, side, royal, &mut openings);
    }
    // A neutral royal piece may itself walk into check, and a borrower has routes of any walk.
    let free = royals | runner.borrowers(position, side, IN_PLAY);
    let is_any = !is_check || game.sides[side].borrows_by_cell;
    // The moves that need not check from where they land.
    let indirect = |origin: usize, plan: &Plan<W>| {
        let is_free = if origin == HAND { game.has_borrowers } else { free.contains(origin) };
        let mut cells = game.all.only_if(is_any || is_free);
        for opening in &openings {
            let applies =
                opening.movers.intersects(&Bits::one(origin)) || origin == HAND && opening.by_drops;
            cells |= opening.landings.only_if(applies);
        }
        cells | altering(plan)
    };
    let wanted = |kind: usize, origin: usize, plan: &Plan<W>| {
        let sources = &game.table(kind, side).sources;
        let checks =
            royals.iter().fold(indirect(origin, plan), |cells, royal| cells | sources[royal].all);
        checks & (closing(kind, origin) | altering(plan))
    };
    let view = View::of(position, side);
    runner.add_offers(position, origins, others);
    runner.scan(
        position,
        (origins, true),
        None,
        others,
        wanted,
        #[inline(always)]
        |mut batch| {
            if batch.landings.is_empty() {
                return false;
            }
            let (table, view) = (game.table(batch.kind, side), view.without(batch.origin));
            let direct = batch.landings - indirect(batch.origin, batch.plan);
            batch.landings -= such(direct, |landing| {
                !royals.iter().any(|royal| table.is_clear(landing, royal, &view))
            });
            if !batch.landings.is_empty() {
                batches.push(batch);
            }
            false
        },
    );
}

/// Whether the visitor says yes to a legal move among the candidates.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(super) fn any_candidate<const W: usize>(
    runner: &Runner<'_, W>,
    position: &Packed<W>,
    candidates: &Candidates<'_, W>,
    visitor: Visitor<'_, Packed<W>>,
) -> bool {
    let side = position.turn();
    let play = |attempt: &Attempted<W>, is_sure: bool, visitor: Visitor<Packed<W>>| {
        runner.any_legal(position, attempt, is_sure, &mut |attempt, outcome| {
            visitor(Ends::new(attempt.origin, attempt.landing, outcome.landing), &outcome.after)
        })
    };
    for batch in &candidates.batches {
        let noted = runner.noted(position, batch);
        for landing in batch.landings.iter() {
            let is_sure = batch.sure.contains(landing);
            let is_wanted = if noted.contains(landing) {
                play(&runner.attempt(position, batch, landing), is_sure, visitor)
            } else {
                let mut after = *position;
                after.step(batch.origin, landing);
                after.hand_to(side ^ 1);
                (is_sure || !runner.is_in_check(&after, side))
                    && visitor(Ends::new(batch.origin, landing, landing), &after)
            };
            if is_wanted {
                return true;
            }
        }
    }
    candidates.others.iter().any(|attempt| play(attempt, false, visitor))
}
