//! The plain generator: it follows every route, plays it, and looks at the result.

mod criteria;
mod effects;
mod routes;
mod symmetry;

use std::cell::{Cell, RefCell};

use super::laws::{IN_PLAY, Laws};
use super::state::{Cells, Owner, State, Unit};
use crate::board::Side;
use crate::error::Error;
use crate::lang::{Clause, Offer, Preference, Reads, Verdict};
use crate::limits::{Attempt, Halt, Limited, Limits};
use criteria::Scene;
pub(super) use criteria::{between, block, flipped};

/// The most moves ahead that rules which ask `stuck` may look, each asking about the next.
pub(super) const MAX_LOOKAHEAD: usize = 24;
/// The most outcomes that the choices in one move may have.
pub(super) const MAX_OUTCOMES: usize = 4096;

pub(super) fn lookahead_error() -> Error {
    Error::new(format!(
        "whether a move is legal cannot be decided here: it depends on a reply, and that on another, \
         for over the limit of {MAX_LOOKAHEAD} moves"
    ))
}

pub(super) fn outcomes_error() -> Error {
    Error::new(format!("the choices in one move come to over the limit of {MAX_OUTCOMES}"))
}

pub(crate) fn hand_error() -> Error {
    Error::new(format!("a hand comes to over the limit of {} pieces of one kind", u8::MAX))
}

/// A move before its effects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Attempted {
    pub unit: Unit,
    /// The cell that the piece leaves, or `None` for a drop.
    pub origin: Option<usize>,
    pub landing: usize,
    /// The victims' cells, in rising order.
    pub victims: Vec<usize>,
    /// The last piece hopped, if any rule asks.
    pub hurdle: Option<usize>,
    /// The cells that a second piece leaves and reaches.
    pub partner: Option<(usize, usize)>,
    /// The clause that offers it, if it follows no route.
    pub offer: Option<usize>,
}

/// One thing that an effect did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    /// A piece became another by its player's move, so that the move is spelt with the new kind.
    Promoted(usize, Unit),
    Changed(usize, Unit),
    Put(usize, Unit),
    Shifted(usize, usize),
    Removed(usize),
    Holed(usize),
}

/// A whole move, and the position that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Play {
    pub attempted: Attempted,
    /// Where the piece's own route ends, which is past `attempted.landing` if it goes on.
    pub landing: usize,
    pub events: Vec<Event>,
    pub after: State,
    arrived: Cells,
    vacated: Cells,
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Won(Side),
    Drawn,
}

/// Why a piece cannot go to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    NoRoute,
    /// The clause with this index refuses it.
    Clause(usize),
    /// The piece on the first cell could then capture the royal piece on the second.
    Check(Unit, usize, usize),
}

pub(crate) struct Referee<'g> {
    laws: &'g Laws,
    limits: &'g Limits,
    /// Once there is one, all work winds up at once and its results are thrown away.
    halt: RefCell<Option<Halt>>,
    lookahead: Cell<usize>,
    work: Cell<usize>,
}

impl<'g> Referee<'g> {
    pub(crate) fn new(laws: &'g Laws, limits: &'g Limits) -> Referee<'g> {
        let (halt, lookahead, work) = Default::default();
        Referee { laws, limits, halt, lookahead, work }
    }

    pub(crate) fn laws(&self) -> &'g Laws {
        self.laws
    }

    /// The legal moves. There are none if the game is over.
    pub(crate) fn legal(&self, state: &State) -> Attempt<Vec<Play>> {
        self.finished(self.legal_plays(state))
    }

    /// At least the legal moves from one cell to another, and any that could be spelt like those.
    pub(crate) fn legal_between(
        &self,
        state: &State,
        origin: usize,
        landing: usize,
    ) -> Attempt<Vec<Play>> {
        if self.preferences(state).next().is_some() || self.verdict(state, false).is_some() {
            return self.legal(state);
        }
        let attempts = self.attempts_from(state, Some(origin));
        let has_partners = attempts.iter().any(|attempt| attempt.partner.is_some());
        let plays = attempts
            .iter()
            .flat_map(|attempt| self.possible(state, state.turn, attempt).unwrap_or_default());
        let plays = plays.filter(|play| has_partners || play.landing == landing);
        self.finished(plays.filter(|play| self.fault(state, play).is_none()).collect())
    }

    pub(crate) fn has_move(&self, state: &State) -> Attempt<bool> {
        self.finished(!self.is_stuck(state))
    }

    /// An attacker's cell and that of the royal piece of this side which it could capture.
    pub(crate) fn check(&self, state: &State, side: Side) -> Attempt<Option<(usize, usize)>> {
        self.finished(self.checker(state, side))
    }

    /// How the game has ended, if it has, given whether the side to move has a legal move.
    pub(crate) fn ending(&self, state: &State, has_moves: bool) -> Attempt<Option<Ending>> {
        let stuck = || self.verdict(state, true).unwrap_or(Ending::Drawn);
        self.finished(self.verdict(state, false).or_else(|| (!has_moves).then(stuck)))
    }

    /// Whether the game has ended for some other reason than a lack of moves.
    pub(crate) fn is_over(&self, state: &State) -> Attempt<bool> {
        self.finished(self.verdict(state, false).is_some())
    }

    /// The cells where the piece on a cell could capture an enemy, if one stood there.
    pub(crate) fn guards(&self, state: &State, origin: usize, side: Side) -> Attempt<Vec<usize>> {
        let routes = self.routes(state, side, origin, IN_PLAY);
        let mut near = self.none();
        for route in routes.iter().filter(|route| route.captures) {
            let ground = self.ground_without(state, side, origin);
            near.extend(self.laws.mover(route.walk, side).guards_within(
                route.start,
                &ground,
                self.limits,
            )?);
        }
        let guards = |&target: &usize| {
            routes.iter().any(|route| self.guards_by(state, side, origin, route, target, IN_PLAY))
        };
        self.finished(near.ones().filter(guards).collect())
    }

    /// What the piece on a cell can do for a side, with no regard to check or to a choice among moves.
    pub(crate) fn plays_of(&self, state: &State, origin: usize, side: Side) -> Attempt<Vec<Play>> {
        let state = State { turn: side, ..state.clone() };
        let attempts = self.attempts_from(&state, Some(origin));
        let plays = attempts
            .iter()
            .flat_map(|attempt| self.possible(&state, side, attempt).unwrap_or_default());
        let plays = plays.filter(|play| self.rejection(&state, play).is_none()).collect();
        self.finished(plays)
    }

    /// Why no legal move goes from one cell to another. A drop has no origin.
    pub(crate) fn refusal(
        &self,
        state: &State,
        origin: Option<usize>,
        landing: usize,
    ) -> Attempt<Refusal> {
        let mut refusal = Refusal::NoRoute;
        for attempt in self.attempts(state).iter().filter(|attempt| attempt.origin == origin) {
            match self.possible(state, state.turn, attempt) {
                Err(clause) if attempt.landing == landing => refusal = Refusal::Clause(clause),
                Err(_) => {}
                Ok(plays) => {
                    for play in plays.iter().filter(|play| play.landing == landing) {
                        let preference = self.preferences(state).next_back();
                        let outranked = preference.map(|(index, _)| Refusal::Clause(index));
                        refusal = self.fault(state, play).or(outranked).unwrap_or(refusal);
                    }
                }
            }
        }
        self.finished(refusal)
    }

    /// The pairs of pieces that could move together, were the way clear.
    pub(crate) fn partnerships(&self, state: &State, side: Side) -> Attempt<Vec<(usize, usize)>> {
        let (mut pairs, all) = (Vec::new(), &self.laws.cells);
        for (_, clause) in self.laws.clauses() {
            let Clause::Offer(Offer { who, partner: Some((partners, _)), .. }) = clause else {
                continue;
            };
            let leaders = self.cells(who, self.scene(state, side), all);
            for (leader, unit) in state.army(side).filter(|(cell, _)| leaders[*cell]) {
                let partners =
                    self.cells(partners, self.scene(state, side).about(leader, Some(unit)), all);
                pairs.extend(
                    state
                        .army(side)
                        .filter(|(cell, _)| partners[*cell])
                        .map(|(cell, _)| (leader, cell)),
                );
            }
        }
        self.finished(pairs)
    }

    /// The kinds that can be partners in the game's array.
    pub(crate) fn partner_kinds(&self) -> Attempt<Vec<usize>> {
        let mut array = self.laws.array.clone();
        for (cell, unit) in self.laws.array.occupants() {
            array.units[cell] = Some(self.settled(unit, cell));
        }
        let pairs =
            [self.partnerships(&array, Side::White)?, self.partnerships(&array, Side::Black)?];
        let cells = pairs.concat().into_iter().flat_map(|(leader, partner)| [leader, partner]);
        Ok(cells.filter_map(|cell| Some(array.units[cell]?.kind)).collect())
    }

    pub(crate) fn ever_promotes(&self, kind: usize) -> bool {
        self.laws.clauses().any(|(_, clause)| {
            matches!(clause, Clause::Promote { who, .. }
                if !self.where_is(who, Some(kind), Side::White, &self.laws.cells).is_clear())
        })
    }

    fn finished<T>(&self, value: T) -> Attempt<T> {
        self.halt.take().map_or(Ok(value), Err)
    }

    fn stop(&self, halt: impl Into<Halt>) {
        self.halt.borrow_mut().get_or_insert_with(|| halt.into());
    }

    fn unless_stopped<T: Default>(&self, result: Limited<T>) -> T {
        result.map_err(|stop| self.stop(stop)).unwrap_or_default()
    }

    /// Counts a step of work, and says whether to give up.
    fn must_stop(&self) -> bool {
        self.work.set(self.work.get() + 1);
        if let Err(stop) = self.limits.tick_every(256, self.work.get()) {
            self.stop(stop);
        }
        self.halt.borrow().is_some()
    }

    fn legal_plays(&self, state: &State) -> Vec<Play> {
        if self.verdict(state, false).is_some() {
            return Vec::new();
        }
        let mut plays: Vec<Play> = self.unranked_plays(state).collect();
        for (index, preference) in self.preferences(state) {
            let rank = |play: &Play| match preference {
                Preference::Holding(criterion) => {
                    f64::from(self.holds(criterion, self.judging(state, play, index)))
                }
                Preference::Longest => self.length(play),
                Preference::Shortest => -self.length(play),
            };
            let ranked: Vec<_> = plays.into_iter().map(|play| (rank(&play), play)).collect();
            let best = ranked.iter().map(|(rank, _)| *rank).fold(f64::MIN, f64::max);
            plays = ranked.into_iter().filter(|(rank, _)| *rank == best).map(|r| r.1).collect();
        }
        plays
    }

    /// The moves that are legal unless another is preferred.
    fn unranked_plays<'s>(&'s self, state: &'s State) -> impl Iterator<Item = Play> + 's {
        let attempts = self.attempts(state).into_iter();
        attempts
            .flat_map(|attempt| self.possible(state, state.turn, &attempt).unwrap_or_default())
            .filter(|play| self.fault(state, play).is_none())
    }

    fn preferences<'s>(
        &'s self,
        state: &'s State,
    ) -> impl DoubleEndedIterator<Item = (usize, &'g Preference)> + 's {
        self.laws.clauses().filter_map(|(index, clause)| match clause {
            Clause::Prefer { preference, when }
                if self.holds(when, self.scene(state, state.turn)) =>
            {
                Some((index, preference))
            }
            _ => None,
        })
    }

    fn length(&self, play: &Play) -> f64 {
        let own = play.attempted.origin.map(|origin| (origin, play.landing));
        super::laws::length(&self.laws.board, own, play.attempted.partner)
    }

    fn fault(&self, state: &State, play: &Play) -> Option<Refusal> {
        if let Some((attacker, royal)) = self.checker(&play.after, state.turn) {
            return play.after.units[attacker].map(|unit| Refusal::Check(unit, attacker, royal));
        }
        self.rejection(state, play).map(Refusal::Clause)
    }

    fn rejection(&self, state: &State, play: &Play) -> Option<usize> {
        let rejects = |&(index, clause): &(usize, &Clause)| matches!(clause, Clause::Reject(when) if self.holds(when, self.judging(state, play, index)));
        self.laws.clauses().find(rejects).map(|(index, _)| index)
    }

    fn checker(&self, state: &State, side: Side) -> Option<(usize, usize)> {
        let mut royals = state.army(side).filter(|(_, unit)| unit.is_royal);
        royals.find_map(|(royal, _)| Some((self.captor(state, side.opponent(), royal)?, royal)))
    }

    /// A piece of this side that could capture the one on a cell.
    fn captor(&self, state: &State, side: Side, target: usize) -> Option<usize> {
        state
            .army(side)
            .map(|(cell, _)| cell)
            .find(|&c| self.guards_cell(state, side, c, target, IN_PLAY))
    }

    fn is_stuck(&self, state: &State) -> bool {
        if self.lookahead.get() == MAX_LOOKAHEAD {
            self.stop(lookahead_error());
            return true;
        }
        self.lookahead.set(self.lookahead.get() + 1);
        let is_stuck =
            self.verdict(state, false).is_some() || self.unranked_plays(state).next().is_none();
        self.lookahead.set(self.lookahead.get() - 1);
        is_stuck
    }

    /// By the last clause that holds, among those that ask `stuck` or those that do not.
    fn verdict(&self, state: &State, when_stuck: bool) -> Option<Ending> {
        self.laws.clauses().rev().find_map(|(index, clause)| {
            let Clause::End { verdict, when } = clause else { return None };
            if self.laws.reads[index].meets(Reads::LEGAL_MOVES) != when_stuck {
                return None;
            }
            let sides = [state.turn.opponent(), state.turn];
            let side = sides.into_iter().find(|&side| self.holds(when, self.scene(state, side)))?;
            Some(match verdict {
                Verdict::Win => Ending::Won(side),
                Verdict::Lose => Ending::Won(side.opponent()),
                Verdict::Draw => Ending::Drawn,
            })
        })
    }

    /// Every route, offer and drop of the side to move, each once.
    fn attempts(&self, state: &State) -> Vec<Attempted> {
        self.attempts_from(state, None)
    }

    /// The moves before their effects, or with a cell only those of the piece there.
    fn attempts_from(&self, state: &State, only: Option<usize>) -> Vec<Attempted> {
        let (side, mut attempts) = (state.turn, Vec::new());
        for (origin, _) in state.army(side).filter(|&(at, _)| only.is_none_or(|only| only == at)) {
            for route in self.routes(state, side, origin, IN_PLAY) {
                let ground = self.ground_without(state, side, origin);
                attempts.extend(self.attempts_by(state, side, origin, &route, &ground));
            }
        }
        for (index, clause) in self.laws.clauses() {
            if let Clause::Offer(offer) = clause {
                self.add_offers(state, index, offer, &mut attempts);
            }
        }
        self.add_drops(state, &mut attempts);
        attempts.retain(|attempt| only.is_none() || attempt.origin == only);
        attempts.sort();
        attempts
            .dedup_by(|later, first| Attempted { offer: first.offer, ..later.clone() } == *first);
        attempts
    }

    fn add_offers(
        &self,
        state: &State,
        index: usize,
        offer: &Offer,
        attempts: &mut Vec<Attempted>,
    ) {
        let (side, all) = (state.turn, &self.laws.cells);
        let movers = self.cells(&offer.who, self.scene(state, side), all);
        for (origin, unit) in state.army(side).filter(|(cell, _)| movers[*cell]) {
            let scene = self.scene(state, side).about(origin, Some(unit));
            let cells = |criterion| self.cells(criterion, scene, all);
            let mut victims = Vec::new();
            if let Some(taking) = &offer.taking {
                let taken = cells(taking);
                let enemies = state.army(side.opponent()).map(|(cell, _)| cell);
                victims.extend(enemies.filter(|&cell| taken[cell] && cell != origin));
                if victims.is_empty() {
                    continue;
                }
            }
            let partners = offer.partner.as_ref().map_or(vec![None], |(who, to)| {
                let (who, to) = (cells(who), cells(to));
                let others = state.army(side).map(|(cell, _)| cell);
                let others =
                    others.filter(|cell| who[*cell] && *cell != origin && !victims.contains(cell));
                others.flat_map(|from| to.ones().map(move |to| Some((from, to)))).collect()
            });
            for landing in cells(&offer.to).ones() {
                for &partner in &partners {
                    let is_free = |cell: usize| {
                        let leaves =
                            cell == origin || partner.is_some_and(|(from, _)| from == cell);
                        state.is_vacant(cell) || leaves || victims.contains(&cell)
                    };
                    let (origin, victims, offered) = (Some(origin), victims.clone(), Some(index));
                    let attempt = Attempted {
                        unit,
                        origin,
                        landing,
                        victims,
                        hurdle: None,
                        partner,
                        offer: offered,
                    };
                    if is_free(landing)
                        && partner.is_none_or(|(_, to)| to != landing && is_free(to))
                        && self.holds(&offer.when, scene.making(&attempt))
                    {
                        attempts.push(attempt);
                    }
                }
            }
        }
    }

    fn add_drops(&self, state: &State, attempts: &mut Vec<Attempted>) {
        let hand = state.hands[state.turn as usize].iter().enumerate();
        for (kind, _) in hand.filter(|(_, count)| **count > 0 && self.laws.has_hands()) {
            for landing in self.laws.cells.ones().filter(|&cell| state.is_vacant(cell)) {
                let unit = self.new_unit(kind, Owner::Side(state.turn), landing);
                let scene = self.scene(state, state.turn).about(landing, Some(unit));
                let allows = |(_, clause): (usize, &Clause)| match clause {
                    Clause::Drop(cells) => self.contains(cells, scene, landing),
                    _ => true,
                };
                if self.laws.clauses().all(allows) {
                    let (origin, victims, hurdle, partner, offer) = Default::default();
                    attempts.push(Attempted {
                        unit,
                        origin,
                        landing,
                        victims,
                        hurdle,
                        partner,
                        offer,
                    });
                }
            }
        }
    }

    /// The scene in which a clause judges a whole move.
    fn judging<'s>(&self, state: &'s State, play: &'s Play, clause: usize) -> Scene<'s> {
        let scene = self
            .scene(state, play.after.turn.opponent())
            .making(&play.attempted)
            .with_outcome(play);
        match self.laws.book.clauses[clause].clause {
            Clause::Forbid(_) => scene.at_level(clause),
            _ => scene,
        }
    }
}
