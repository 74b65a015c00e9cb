//! The rules as they bear on one kind of piece on one cell, compiled when it first stands there.

use std::sync::OnceLock;

use super::Runner;
use super::effects::{Act, Attempted};
use super::evaluate::AFTER;
use super::table::{ByMode, CAPTURE, QUIET, Spot};
use super::term::{CELL, Known, LANDING, Op, Sort, Term};
use crate::board::Bits;
use crate::lang::{Action, Clause, Criterion, Duty, Formula, Offer, Preference, Reads, Word};
use crate::play::laws::Level;
use crate::play::plain::MAX_OUTCOMES;

/// The origin of a drop.
pub(super) const HAND: usize = usize::MAX;

pub(super) struct Plan<const W: usize> {
    /// A copy of its table's, to have it close by.
    pub spot: Spot<W>,
    /// The landing cells for which its programmes are right.
    pub possible: Bits<W>,
    /// By mode, for simple moves. For a piece in hand, the first is for drops and the second for
    /// every move of the kind that is not simple.
    pub programmes: [Programme<W>; 2],
    /// The landing cells of simple moves that have to be played to know their legal outcomes.
    pub eventful: ByMode<W>,
    /// The landings of moves that may change the board by more than the move itself.
    pub altering: ByMode<W>,
    /// The landings of other moves with several outcomes, each with its mode and the outcomes past
    /// one.
    pub multiples: Vec<(usize, Bits<W>, u64)>,
    pub has_bans: bool,
    /// Whether its routes are simple, and no rule changes the board after them but to promote.
    pub is_ordinary: bool,
    /// If all its routes are simple, the landing cells of those that may not be just one legal move
    /// for some other reason than check.
    pub special: Option<ByMode<W>>,
    /// Each with its place among the side's offers.
    pub offers: Vec<(usize, Offered<W>)>,
}

impl<const W: usize> Plan<W> {
    /// The leaps that are legal unless they leave a royal piece in check.
    #[inline(always)]
    pub(super) fn sure_leaps(&self) -> ByMode<W> {
        [QUIET, CAPTURE].map(|mode| {
            (self.spot.leaps[mode] - self.eventful[mode])
                .only_if(self.programmes[mode].bans.is_empty())
        })
    }
}

/// What the rules do to one sort of move.
#[derive(Default)]
pub(super) struct Programme<const W: usize> {
    pub bans: Vec<Ban<W>>,
    pub steps: Vec<EffectStep<W>>,
    /// The landing cells on which some step may do something.
    pub noted: Bits<W>,
    /// The `reject` clauses that look at the outcome.
    pub rejections: Vec<Term<W>>,
    /// For each preference, the landing cells that it favours, if those alone decide.
    pub favoured: Vec<Option<Term<W>>>,
}

/// A `forbid`, `reject` or `drop on` clause that does not look at the outcome.
pub(super) struct Ban<const W: usize> {
    pub landings: Term<W>,
    pub is_forbid: bool,
    /// The least level of observation that obeys it.
    pub least_level: Level,
}

pub(super) enum EffectStep<const W: usize> {
    GoOn {
        when: Term<W>,
        to: Term<W>,
    },
    Promote,
    /// The action is that of the clause with this index.
    Effect {
        when: Term<W>,
        duty: Duty,
        clause: usize,
    },
    Forbid(Term<W>),
}

/// What a step means for a move's legality.
enum Bearing {
    /// The step changes no piece on the board.
    None,
    /// The step only changes the mover's kind, to none that is royal, in so many ways by landing
    /// cell.
    Kind(Vec<u64>),
    /// The step changes nothing, but may rule the move out.
    Test,
    Any,
}

/// What a programme does to simple moves, by landing cell.
struct Summary<const W: usize> {
    eventful: Bits<W>,
    altering: Bits<W>,
    outcomes: Vec<u64>,
    is_ordinary: bool,
}

pub(super) struct Offered<const W: usize> {
    pub to: Term<W>,
    pub taking: Option<Term<W>>,
    pub partner: Option<[Term<W>; 2]>,
    pub when: Term<W>,
}

impl<'g, const W: usize> Runner<'g, W> {
    #[inline(always)]
    pub(super) fn plan(&self, side: usize, kind: usize, origin: usize) -> &'g Plan<W> {
        let slot = &self.plans(side, kind)[origin.min(self.game.area)];
        match slot.get() {
            Some(plan) => plan,
            None => self.first_plan(slot, side, kind, origin),
        }
    }

    /// By cell, and last for the hand.
    #[inline(always)]
    pub(super) fn plans(&self, side: usize, kind: usize) -> &'g [OnceLock<Box<Plan<W>>>] {
        let slots = self.game.area + 1;
        &self.game.plans[(kind * 2 + side) * slots..][..slots]
    }

    #[cold]
    #[inline(never)]
    fn first_plan(
        &self,
        slot: &'g OnceLock<Box<Plan<W>>>,
        side: usize,
        kind: usize,
        origin: usize,
    ) -> &'g Plan<W> {
        slot.get_or_init(|| Box::new(self.new_plan(side, kind, origin)))
    }

    #[inline(always)]
    pub(super) fn programme(&self, side: usize, attempt: &Attempted<W>) -> &'g Programme<W> {
        match attempt.is_simple {
            true => {
                let mode = usize::from(!attempt.victims.is_empty());
                &self.plan(side, attempt.man.kind, attempt.origin).programmes[mode]
            }
            false => &self.plan(side, attempt.man.kind, HAND).programmes[1],
        }
    }

    fn new_plan(&self, side: usize, kind: usize, origin: usize) -> Plan<W> {
        let (game, cell) = (self.game, Some(origin).filter(|&origin| origin != HAND));
        let spot = cell.map_or_else(Spot::default, |c| game.table(kind, side).spots[c].clone());
        let may_borrow = Self::borrowing_kinds(&game.sides[side].loans) >> kind & 1 == 1;
        let possible = if cell.is_none() || may_borrow { game.all } else { spot.potential };
        let known = Known { kind: Some(kind), cell, origin: cell, ..Known::side(side) };
        let sorts =
            if cell.is_some() { [Sort::Quiet, Sort::Capture] } else { [Sort::Drop, Sort::Any] };
        let [(quiet, first), (captures, second)] =
            sorts.map(|sort| self.new_programme(Known { sort, ..known }, kind, possible));
        let (programmes, summaries) = ([quiet, captures], [first, second]);
        let eventful = summaries.each_ref().map(|summary| summary.eventful);
        let altering = summaries.each_ref().map(|summary| summary.altering);
        let mut multiples: Vec<(usize, Bits<W>, u64)> = Vec::new();
        for mode in [QUIET, CAPTURE].into_iter().take(if cell.is_some() { 2 } else { 1 }) {
            for landing in (possible & (altering[mode] - eventful[mode])).iter() {
                let more = summaries[mode].outcomes[landing] - 1;
                match multiples.iter_mut().find(|known| (known.0, known.2) == (mode, more)) {
                    Some((_, cells, _)) => cells.insert(landing),
                    None if more > 0 => multiples.push((mode, Bits::one(landing), more)),
                    None => {}
                }
            }
        }
        let stated = game.laws.clauses().filter_map(|(_, clause)| match clause {
            Clause::Offer(offer) => Some(offer),
            _ => None,
        });
        let may_be_offered =
            |offer: &Offer| cell.is_some() && game.may_be(&offer.who, kind, side).contains(origin);
        let offers = stated.enumerate().filter(|(_, offer)| may_be_offered(offer));
        let offers = offers.map(|(index, offer)| {
            let compile = |criterion| self.compile(criterion, known);
            let offered = Offered {
                to: compile(&offer.to),
                taking: offer.taking.as_ref().map(compile),
                partner: offer.partner.as_ref().map(|(who, to)| [compile(who), compile(to)]),
                when: compile(&offer.when),
            };
            (index, offered)
        });
        let has_bans = programmes.iter().any(|programme| !programme.bans.is_empty());
        let special = spot.complex.is_empty().then(|| {
            [QUIET, CAPTURE].map(|mode| {
                let banned = programmes[mode].bans.iter().map(|ban| ban.landings.at_most(game.all));
                let several = multiples.iter().filter(|one| one.0 == mode).map(|one| one.1);
                banned.chain(several).fold(eventful[mode], |all, cells| all | cells)
            })
        });
        let offers = offers.collect();
        Plan {
            is_ordinary: spot.complex.is_empty() && summaries.iter().all(|own| own.is_ordinary),
            spot,
            possible,
            programmes,
            eventful,
            altering,
            multiples,
            has_bans,
            special,
            offers,
        }
    }

    /// The bearing of a change of the mover's kind to one of those that each cell has, as bits.
    fn change(&self, side: usize, kinds: &[u32], ways: impl Fn(u64) -> u64) -> Bearing {
        let mut new = Bits([kinds.iter().fold(0, |all, &kinds| all | u64::from(kinds))]).iter();
        match new.all(|kind| self.game.sides[side].royal[kind].is_empty()) {
            true => {
                Bearing::Kind(kinds.iter().map(|kinds| ways(kinds.count_ones().into())).collect())
            }
            false => Bearing::Any,
        }
    }

    /// `is_known` says whether the landing cell alone decides that the effect happens.
    fn bearing(
        &self,
        side: usize,
        clause: usize,
        action: &Action,
        duty: Duty,
        is_known: bool,
    ) -> Bearing {
        let game = self.game;
        let is_mover = |cells: &Criterion| {
            matches!(cells.formula(), Formula::Word(Word::Landing | Word::Arrived))
        };
        let choices = game.sides[side].acts[clause].as_ref().and_then(Act::choices);
        match (action, duty, choices) {
            (Action::Mark(_) | Action::Keep(_), Duty::IfPossible, _) => Bearing::None,
            (Action::Climb(cells, _), Duty::IfPossible, Some(kinds)) if is_mover(cells) => {
                self.change(side, &kinds, |_| 1)
            }
            (Action::Change(cells, _), Duty::IfPossible | Duty::May, Some(kinds))
                if is_mover(cells) && is_known =>
            {
                self.change(side, &kinds, |choices| (choices + u64::from(duty == Duty::May)).max(1))
            }
            _ => Bearing::Any,
        }
    }

    fn new_programme(
        &self,
        known: Known,
        kind: usize,
        possible: Bits<W>,
    ) -> (Programme<W>, Summary<W>) {
        let (game, side, mut programme) = (self.game, known.side, Programme::default());
        let mut summary = Summary {
            eventful: Bits::EMPTY,
            altering: Bits::EMPTY,
            outcomes: vec![1; game.area],
            is_ordinary: true,
        };
        let landings = |statement: &Term<W>| match known.sort {
            Sort::Any => statement.clone(),
            _ => self.landings(statement, known, possible),
        };
        let at_most = |statement: &Term<W>| landings(statement).at_most(game.all);
        // Each step, with its stage, where it may happen, and its bearing.
        let mut steps: Vec<(u8, EffectStep<W>, Bits<W>, Bearing)> = Vec::new();
        let zone = game.sides[known.side].zones[kind];
        if known.sort != Sort::Drop && !zone.is_empty() {
            let kinds = &game.sides[side].promotions[kind * game.area..][..game.area];
            steps.push((
                1,
                EffectStep::Promote,
                zone,
                self.change(side, kinds, |choices| choices.max(1)),
            ));
        }
        for (index, clause) in game.laws.clauses() {
            let needs_outcome = game.laws.reads[index].meets(Reads::OUTCOME);
            let mut ban = |landings: Term<W>, is_forbid| {
                if !landings.is_never() {
                    programme.bans.push(Ban {
                        landings,
                        is_forbid,
                        least_level: game.least_level(index),
                    });
                }
            };
            match clause {
                Clause::Forbid(when) => match self.compile(when, known.at_level(index)) {
                    when if !needs_outcome => ban(landings(&when), true),
                    when => {
                        let cells = at_most(&when);
                        steps.push((3, EffectStep::Forbid(when), cells, Bearing::Test));
                    }
                },
                // It is the cell where a piece ends that a `reject` clause calls its landing.
                Clause::Reject(when) => match self.compile(when, known) {
                    when if !(needs_outcome || game.goes_on && when.depends & LANDING != 0) => {
                        ban(landings(&when), false)
                    }
                    when if when.is_never() => {}
                    when => {
                        summary.eventful |= at_most(&when);
                        programme.rejections.push(when);
                    }
                },
                Clause::Drop(cells) if known.sort == Sort::Drop => {
                    let mut allowed = self.compile(cells, known);
                    if allowed.depends & CELL != 0 {
                        let is_here =
                            self.term(Op::All, vec![self.term(Op::Here, Vec::new()), allowed]);
                        allowed = landings(&self.term(Op::AtLeast(1), vec![is_here]));
                    }
                    ban(self.term(Op::Not, vec![allowed]), false);
                }
                Clause::GoOn { when, to } => {
                    let [when, to] = [when, to].map(|part| self.compile(part, known.at(AFTER)));
                    let cells = at_most(&when);
                    steps.push((0, EffectStep::GoOn { when, to }, cells, Bearing::Any));
                }
                Clause::Effect { when, duty, action } => {
                    let when = self.compile(when, known.at(AFTER));
                    if !when.is_never() {
                        let cells = landings(&when);
                        let bearing =
                            self.bearing(side, index, action, *duty, cells.value().is_some());
                        let step = EffectStep::Effect { when, duty: *duty, clause: index };
                        steps.push((2, step, cells.at_most(game.all), bearing));
                    }
                }
                Clause::Prefer { preference, .. } => programme.favoured.push(match preference {
                    Preference::Holding(holds) if !needs_outcome => {
                        Some(landings(&self.compile(holds, known)))
                    }
                    _ => None,
                }),
                _ => {}
            }
        }
        steps.sort_by_cached_key(|(stage, ..)| *stage);
        // A piece that goes on may end anywhere, so that no later step is ruled out by its landing.
        let goes_on = steps.iter().any(|(stage, _, cells, _)| *stage == 0 && !cells.is_empty());
        for (_, step, cells, bearing) in steps {
            if !goes_on && !cells.intersects(&possible) {
                continue;
            }
            summary.is_ordinary &= matches!(
                (&step, &bearing),
                (_, Bearing::None | Bearing::Test) | (EffectStep::Promote, Bearing::Kind(_))
            );
            programme.noted |= cells;
            programme.steps.push(step);
            summary.eventful |= cells.only_if(matches!(bearing, Bearing::Test | Bearing::Any));
            summary.altering |= cells.only_if(matches!(bearing, Bearing::Kind(_) | Bearing::Any));
            for cell in cells.iter() {
                if let Bearing::Kind(ways) = &bearing {
                    summary.outcomes[cell] = summary.outcomes[cell].saturating_mul(ways[cell]);
                    // Playing the move out is what refuses one with too many outcomes.
                    summary.eventful |=
                        Bits::one(cell).only_if(summary.outcomes[cell] > MAX_OUTCOMES as u64);
                }
            }
        }
        (programme, summary)
    }
}
