//! Plays a move out. One that leaves choices open is played again for each way of making them.

use smallvec::SmallVec;

use super::evaluate::{AFTER, BEFORE, Scene, Subject, Trace, Traces};
use super::packed::{GROUND, MARKED, Man, PROMOTED, Packed, ROYAL, UNMOVED};
use super::plan::{EffectStep, HAND, Programme};
use super::table::{CAPTURE, Complex};
use super::term::{Known, Term};
use super::{Compiled, Runner};
use crate::board::Bits;
use crate::lang::{Action, Duty, Piece, Ware};
use crate::play::plain::{MAX_OUTCOMES, hand_error, outcomes_error};

/// A move before its effects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Attempted<const W: usize> {
    /// `HAND` for a drop.
    pub origin: usize,
    pub landing: usize,
    pub man: Man,
    pub victims: Bits<W>,
    pub hurdle: Option<usize>,
    /// The cells that a second piece leaves and reaches.
    pub partner: Option<(usize, usize)>,
    /// Whether the plan of its cell has a programme for it.
    pub is_simple: bool,
}

impl<const W: usize> Attempted<W> {
    #[inline(always)]
    pub(super) fn simple(position: &Packed<W>, origin: usize, landing: usize, mode: usize) -> Self {
        Attempted::of(position.man(origin), origin, landing, mode)
    }

    #[inline(always)]
    pub(super) fn of(man: Man, origin: usize, landing: usize, mode: usize) -> Self {
        let victims = Bits::one(landing).only_if(mode == CAPTURE);
        Attempted { origin, landing, man, victims, hurdle: None, partner: None, is_simple: true }
    }

    pub(super) fn by(self, route: &Complex<W>) -> Self {
        let Complex { landing, victims, hurdle, .. } = *route;
        Attempted { landing, victims, hurdle, is_simple: false, ..self }
    }

    #[inline(always)]
    pub(super) fn subject(&self) -> Subject {
        Subject {
            cell: if self.origin == HAND { self.landing } else { self.origin },
            kind: self.man.kind,
        }
    }

    #[inline(always)]
    pub(super) fn traces(&self) -> Traces<W> {
        let mut traces = Traces::NONE;
        // `HAND` is past every word of a set.
        traces[Trace::Origin] = Bits::one(self.origin);
        traces[Trace::Landing] = Bits::one(self.landing);
        traces[Trace::Victims] = self.victims;
        traces[Trace::Hurdle] = Bits::one(self.hurdle.unwrap_or(HAND));
        traces[Trace::Partner] = Bits::one(self.partner.map_or(HAND, |(from, _)| from));
        traces
    }
}

/// A move as far as it has been played.
pub(super) struct MoveOutcome<const W: usize> {
    pub after: Packed<W>,
    pub traces: Traces<W>,
    pub landing: usize,
}

impl<const W: usize> MoveOutcome<W> {
    #[inline(always)]
    pub(super) fn scene<'s>(&'s self, before: &'s Packed<W>) -> Scene<'s, W> {
        Scene { before, after: &self.after, traces: &self.traces }
    }

    fn shift(&mut self, from: usize, to: usize, man: Man) {
        self.after.lift(from);
        self.after.set_down(to, man);
        let arrived = &mut self.traces[Trace::Arrived];
        *arrived = (*arrived - Bits::one(from) - Bits::one(to))
            | Bits::one(to).only_if(arrived.contains(from));
        self.traces[Trace::Vacated].insert(from);
    }
}

/// The choices made in one playing of a move, counted through as the digits of an odometer.
#[derive(Default)]
struct Choices {
    /// Each choice with the number of its options.
    digits: SmallVec<[(u16, u16); 8]>,
    next: usize,
}

impl Choices {
    fn among<const W: usize>(&mut self, options: Bits<W>) -> Option<usize> {
        let mut members = options.iter();
        let first = members.next()?;
        if members.next().is_none() {
            return Some(first);
        }
        if self.next == self.digits.len() {
            self.digits.push((0, options.len() as u16));
        }
        self.next += 1;
        options.iter().nth(self.digits[self.next - 1].0.into())
    }

    /// Goes on to the next way of playing the move, and says whether there is one.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((chosen, options)) = self.digits.pop() {
            if chosen + 1 < options {
                self.digits.push((chosen + 1, options));
                return true;
            }
        }
        false
    }
}

/// An action compiled for one side.
pub(super) struct Act<const W: usize> {
    /// The cells that it is done to, or `None` if it is done once, with the mover as its subject.
    objects: Option<Term<W>>,
    deed: Deed<W>,
}

impl<const W: usize> Act<W> {
    /// For each cell, the kinds that it may change a piece there to, as bits.
    pub(super) fn choices(&self) -> Option<Vec<u32>> {
        match &self.deed {
            Deed::Change(kinds) => Some(kinds.clone()),
            Deed::Climb(next) => {
                Some(vec![next.iter().flatten().fold(0, |all, kind| all | 1 << kind); 64 * W])
            }
            _ => None,
        }
    }
}

/// A kind that is given is that of a new piece, and otherwise the object's is meant.
enum Deed<const W: usize> {
    Remove,
    Put(Option<usize>, Term<W>),
    Shift(Term<W>),
    /// The kinds to choose from on each cell, as bits.
    Change(Vec<u32>),
    /// The next kind after each.
    Climb(Vec<Option<usize>>),
    Turn,
    Hole,
    Keep(Option<usize>),
    Mark,
}

impl<const W: usize> Compiled<W> {
    /// A piece that comes from off the board.
    #[inline(always)]
    pub(super) fn new_man(&self, kind: usize, side: usize, cell: usize) -> Man {
        Man { kind, planes: 1 << side }.with(ROYAL, self.sides[side].royal[kind].contains(cell))
    }

    fn settled(&self, man: Man, cell: usize) -> Man {
        let is_at_home =
            |side: usize| man.is(side) && self.sides[side].homes[man.kind].contains(cell);
        man.with(UNMOVED, is_at_home(0) || is_at_home(1))
    }

    fn changed(&self, old: Man, kind: usize, cell: usize) -> Man {
        let is_royal = old.is(ROYAL) || self.new_man(kind, old.plays_for(0), cell).is(ROYAL);
        self.settled(Man { kind, ..old }.with(ROYAL, is_royal), cell)
    }

    /// Promotes the piece that has just come to a cell, if it is due. A neutral one plays for `side`.
    #[inline]
    fn promote(&self, after: &mut Packed<W>, cell: usize, side: usize, choices: &mut Choices) {
        let man = after.man(cell);
        let kinds = self.sides[man.plays_for(side)].promotions[man.kind * self.area + cell];
        if let Some(kind) = choices.among(Bits([kinds.into()])) {
            after
                .replace(cell, self.changed(man.with(PROMOTED, self.tracks_promotion), kind, cell));
        }
    }
}

impl<const W: usize> Runner<'_, W> {
    pub(super) fn compile_action<'a>(&self, action: &'a Action, side: usize) -> Act<W> {
        let game = self.game;
        let compile = |criterion, at| self.compile(criterion, Known::side(side).at(at));
        let kind_of = |piece: &Piece| game.laws.meant(piece.kind()).expect("it is in play");
        let ware = |ware: &'a Ware| match ware {
            Ware::Piece(piece) => (None, Some(kind_of(piece))),
            Ware::Former(cells) => (Some(compile(cells, BEFORE)), None),
        };
        let (objects, deed) = match action {
            Action::Put(put, to) => {
                let (objects, kind) = ware(put);
                return Act { objects, deed: Deed::Put(kind, compile(to, AFTER)) };
            }
            Action::Keep(kept) => {
                let (objects, kind) = ware(kept);
                return Act { objects, deed: Deed::Keep(kind) };
            }
            Action::Remove(cells) => (cells, Deed::Remove),
            Action::Shift(cells, to) => (cells, Deed::Shift(compile(to, AFTER))),
            Action::Change(cells, choices) => {
                (cells, Deed::Change(game.kinds_among(choices, side)))
            }
            Action::Climb(cells, rungs) => {
                let above = |kind| rungs.windows(2).find(|pair| kind_of(&pair[0]) == kind);
                let next = (0..game.kinds).map(|kind| Some(kind_of(&above(kind)?[1])));
                (cells, Deed::Climb(next.collect()))
            }
            Action::Turn(cells) => (cells, Deed::Turn),
            Action::Hole(cells) => (cells, Deed::Hole),
            Action::Mark(cells) => (cells, Deed::Mark),
        };
        Act { objects: Some(compile(objects, AFTER)), deed }
    }

    /// Whether the test holds of some outcome of an attempt, which it is given with its number.
    pub(super) fn any_outcome(
        &self,
        before: &Packed<W>,
        side: usize,
        attempt: &Attempted<W>,
        programme: &Programme<W>,
        test: &mut dyn FnMut(usize, &MoveOutcome<W>) -> bool,
    ) -> bool {
        let mut choices = Choices::default();
        for number in 0..=MAX_OUTCOMES {
            let mut outcome =
                MoveOutcome { after: *before, traces: attempt.traces(), landing: attempt.landing };
            self.play_bare(before, side, attempt, &mut outcome);
            let mut steps = programme.steps.iter();
            if steps.all(|step| self.take(step, before, attempt, &mut outcome, &mut choices))
                && test(number, &outcome)
            {
                return true;
            }
            if !choices.advance() {
                return false;
            }
        }
        self.stop(outcomes_error());
        false
    }

    #[inline(always)]
    fn play_bare(
        &self,
        before: &Packed<W>,
        side: usize,
        attempt: &Attempted<W>,
        outcome: &mut MoveOutcome<W>,
    ) {
        let MoveOutcome { after, traces, .. } = outcome;
        after.hand_to(side ^ 1);
        traces[Trace::Vacated] = traces[Trace::Origin] | traces[Trace::Partner] | attempt.victims;
        traces[Trace::Arrived] = traces[Trace::Landing];
        if attempt.is_simple && attempt.origin != HAND {
            after.step(attempt.origin, attempt.landing);
        } else {
            traces[Trace::Vacated].iter().for_each(|cell| after.lift(cell));
            after.set_down(attempt.landing, attempt.man.with(UNMOVED, false));
        }
        if let Some((from, to)) = attempt.partner {
            after.set_down(to, before.man(from).with(UNMOVED, false));
            traces[Trace::Arrived].insert(to);
        }
        if attempt.origin == HAND {
            after.hands[side][attempt.man.kind] -= 1;
        }
        if self.game.has_imitators {
            // An imitator passes on the kind that it imitated.
            let mut loans = self.game.sides[side].loans.iter().filter(|loan| loan.imitates());
            let (scene, origin) = (Scene::of(before), traces[Trace::Origin]);
            if loans.all(|loan| self.cells(&loan.who, &scene, Subject::NONE, origin).is_empty()) {
                after.last_mover = attempt.man.kind as u8;
            }
        }
    }

    /// Takes one step. False if that leaves the move with no outcome by these choices.
    #[inline(always)]
    fn take(
        &self,
        step: &EffectStep<W>,
        before: &Packed<W>,
        attempt: &Attempted<W>,
        outcome: &mut MoveOutcome<W>,
        choices: &mut Choices,
    ) -> bool {
        let (scene, subject, side) =
            (outcome.scene(before), attempt.subject(), outcome.after.turn() ^ 1);
        match step {
            EffectStep::Forbid(when) => !self.holds(when, &scene, subject),
            EffectStep::Promote => {
                if attempt.origin != HAND {
                    self.game.promote(&mut outcome.after, outcome.landing, side, choices);
                }
                true
            }
            EffectStep::GoOn { when, .. } | EffectStep::Effect { when, .. }
                if !self.holds(when, &scene, subject) =>
            {
                true
            }
            EffectStep::GoOn { to, .. } => {
                let (from, room) =
                    (outcome.landing, outcome.after.vacant() | Bits::one(outcome.landing));
                let Some(to) = choices.among(self.cells(to, &scene, subject, room)) else {
                    return false;
                };
                outcome.shift(from, to, outcome.after.man(from));
                (outcome.landing, outcome.traces[Trace::Landing]) = (to, Bits::one(to));
                true
            }
            EffectStep::Effect { duty: Duty::May, .. }
                if choices.among(Bits([0b11])) == Some(0) =>
            {
                true
            }
            EffectStep::Effect { duty, clause, .. } => {
                let act = self.game.sides[side].acts[*clause].as_ref().expect("an effect has one");
                let [did_some, missed_some] = self.act(act, before, attempt, outcome, choices);
                match duty {
                    Duty::IfPossible => true,
                    Duty::May => did_some,
                    Duty::Must => did_some && !missed_some,
                }
            }
        }
    }

    /// Whether the action was done to some object, and whether it could not be done to some.
    fn act(
        &self,
        Act { objects, deed }: &Act<W>,
        before: &Packed<W>,
        attempt: &Attempted<W>,
        outcome: &mut MoveOutcome<W>,
        choices: &mut Choices,
    ) -> [bool; 2] {
        let (game, side, mover) = (self.game, outcome.after.turn() ^ 1, attempt.subject());
        let is_former = matches!(deed, Deed::Put(..) | Deed::Keep(_));
        let among = match deed {
            Deed::Hole => outcome.after.vacant(),
            Deed::Mark => game.all,
            _ if is_former => before.occupied(),
            _ => outcome.after.occupied(),
        };
        let cells = match objects {
            Some(objects) => self.cells(objects, &outcome.scene(before), mover, among),
            None => Bits::one(mover.cell),
        };
        let mut progress = [false; 2];
        for cell in cells.iter() {
            let man = match objects {
                None => attempt.man,
                Some(_) if is_former => before.man(cell),
                Some(_) => outcome.after.man(cell),
            };
            let room = |to, outcome: &MoveOutcome<W>, own: Bits<W>| {
                let subject = Subject { cell, kind: man.kind };
                self.cells(to, &outcome.scene(before), subject, outcome.after.vacant() | own)
            };
            let after = &mut outcome.after;
            let mut is_possible = true;
            match deed {
                Deed::Hole => after.planes[GROUND].remove(cell),
                Deed::Mark => after.planes[MARKED].insert(cell),
                Deed::Remove => {
                    outcome.traces[Trace::Arrived].remove(cell);
                    outcome.traces[Trace::Vacated].insert(cell);
                    after.lift(cell);
                }
                Deed::Keep(kind) => match &mut after.hands[side][kind.unwrap_or(man.kind)] {
                    &mut u8::MAX => self.stop(hand_error()),
                    held => *held += 1,
                },
                Deed::Turn if man.is_neutral() => is_possible = false,
                Deed::Turn => after
                    .replace(cell, game.settled(Man { planes: man.planes ^ 0b11, ..man }, cell)),
                Deed::Change(kinds) => match choices.among(Bits([kinds[cell].into()])) {
                    Some(kind) => after.replace(cell, game.changed(man, kind, cell)),
                    None => is_possible = false,
                },
                Deed::Climb(next) => match next[man.kind] {
                    Some(kind) => after.replace(cell, game.changed(man, kind, cell)),
                    None => is_possible = false,
                },
                Deed::Put(kind, to) => match choices.among(room(to, outcome, Bits::EMPTY)) {
                    Some(target) => {
                        let put = kind.map_or(man, |kind| game.new_man(kind, side, target));
                        outcome.after.set_down(target, game.settled(put, target));
                        let plays_for = side ^ usize::from(kind.is_none());
                        game.promote(&mut outcome.after, target, plays_for, choices);
                    }
                    None => is_possible = false,
                },
                Deed::Shift(to) => match choices.among(room(to, outcome, Bits::one(cell))) {
                    Some(target) => {
                        outcome.shift(cell, target, game.settled(man, target));
                        game.promote(&mut outcome.after, target, side, choices);
                    }
                    None => is_possible = false,
                },
            }
            progress[usize::from(!is_possible)] = true;
        }
        progress
    }
}
