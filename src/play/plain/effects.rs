//! Plays a move out, through every choice that its effects leave open.

use super::criteria::Scene;
use super::{Attempted, Event, MAX_OUTCOMES, Play, Referee, hand_error, outcomes_error};
use crate::board::Side;
use crate::lang::{Action, Clause, Criterion, Duty, Lender, Loan, Piece, Reads, Ware};
use crate::play::laws::IN_PLAY;
use crate::play::state::{Owner, State, Unit};

/// What an action did in one outcome.
#[derive(Clone, Copy, Default)]
struct ActionProgress {
    did_some: bool,
    missed_some: bool,
}

impl Referee<'_> {
    /// A piece that comes from off the board.
    pub(in crate::play) fn new_unit(&self, kind: usize, owner: Owner, cell: usize) -> Unit {
        let side = owner.or(Side::White);
        let is_royal = self.laws.royalty().is_some_and(|who| self.is(who, kind, side, cell));
        Unit { kind, owner, is_royal, is_unmoved: false, is_promoted: false }
    }

    /// Whether the rules keep track of this piece's first move.
    pub(crate) fn remembers(&self, unit: Unit, cell: usize) -> bool {
        self.laws.clauses().any(|(_, clause)| {
            matches!(clause, Clause::Remember(who) if self.is(who, unit.kind, unit.owner.or(Side::White), cell))
        })
    }

    /// A piece counts as unmoved when it is set down where the game's array has one like it. A
    /// neutral piece is like those of both sides.
    pub(crate) fn settled(&self, unit: Unit, cell: usize) -> Unit {
        let is_at_home = self.laws.array.units[cell].is_some_and(|first| {
            first.kind == unit.kind && unit.owner.serves(first.owner.or(Side::White))
        });
        Unit { is_unmoved: is_at_home && self.remembers(unit, cell), ..unit }
    }

    /// The outcomes of an attempt that no clause forbids, or else a clause that leaves it none.
    pub(super) fn possible(
        &self,
        state: &State,
        side: Side,
        attempt: &Attempted,
    ) -> Result<Vec<Play>, usize> {
        if let Some(clause) = self.prohibition(state, side, attempt, IN_PLAY) {
            return Err(clause);
        }
        let mut plays = vec![self.bare(state, side, attempt)];
        let mut stage = |clause: usize, step: &dyn Fn(Play) -> Vec<Play>| {
            plays = self.each(std::mem::take(&mut plays), step);
            if plays.is_empty() { Err(clause) } else { Ok(()) }
        };
        for (index, clause) in self.laws.clauses() {
            if let Clause::GoOn { when, to } = clause {
                stage(index, &|play| self.going_on(state, play, when, to))?;
            }
        }
        if attempt.origin.is_some() {
            stage(0, &|play| self.promoted(play.landing, side, play))?;
        }
        for (index, clause) in self.laws.clauses() {
            if let Clause::Effect { when, duty, action } = clause {
                stage(index, &|play| self.affected(state, play, when, *duty, action))?;
            }
        }
        for (index, clause) in self.laws.clauses() {
            if let Clause::Forbid(when) = clause
                && self.laws.reads[index].meets(Reads::OUTCOME)
            {
                stage(index, &|play| match self.holds(when, self.judging(state, &play, index)) {
                    true => Vec::new(),
                    false => vec![play],
                })?;
            }
        }
        Ok(plays)
    }

    /// Takes each of some outcomes one step further.
    fn each<T>(&self, outcomes: Vec<T>, step: impl Fn(T) -> Vec<T>) -> Vec<T> {
        let next: Vec<T> = outcomes.into_iter().flat_map(step).take(MAX_OUTCOMES + 1).collect();
        if next.len() > MAX_OUTCOMES {
            self.stop(outcomes_error());
            return Vec::new();
        }
        next
    }

    /// The move with no effects.
    fn bare(&self, state: &State, side: Side, attempt: &Attempted) -> Play {
        let mut after = State { turn: side.opponent(), marked: self.none(), ..state.clone() };
        let (mut arrived, mut vacated) = (self.none(), self.none());
        let partner = attempt.partner.and_then(|(from, to)| Some((to, state.units[from]?)));
        let lifted = attempt.origin.into_iter().chain(attempt.partner.map(|(from, _)| from));
        for cell in lifted.chain(attempt.victims.iter().copied()) {
            after.units[cell] = None;
            vacated.insert(cell);
        }
        for (cell, unit) in [(attempt.landing, attempt.unit)].into_iter().chain(partner) {
            after.units[cell] = Some(Unit { is_unmoved: false, ..unit });
            arrived.insert(cell);
        }
        if attempt.origin.is_none() {
            after.hands[side as usize][attempt.unit.kind] -= 1;
        }
        let mut imitators = self
            .laws
            .clauses()
            .filter_map(|(index, clause)| match clause {
                Clause::Loan(Loan { who, lender: Lender::LastMover, .. }) => Some((index, who)),
                _ => None,
            })
            .peekable();
        // An imitator passes on the kind that it imitated.
        let imitates = |(index, who)| {
            attempt.origin.is_some_and(|origin| {
                self.contains(who, self.scene(state, side).at_level(index), origin)
            })
        };
        if imitators.peek().is_some() && !imitators.any(imitates) {
            after.last_mover = Some(attempt.unit.kind);
        }
        let (attempted, landing) = (attempt.clone(), attempt.landing);
        Play { attempted, landing, events: Vec::new(), after, arrived, vacated }
    }

    fn during<'s>(&self, state: &'s State, play: &'s Play) -> Scene<'s> {
        let scene = self.scene(state, play.after.turn.opponent());
        scene.making(&play.attempted).with_outcome(play).afterwards()
    }

    /// The cells of a criterion to which the piece on a cell could be moved.
    fn room(&self, to: &Criterion, scene: Scene, play: &Play, own: Option<usize>) -> Vec<usize> {
        let cells = self.cells(to, scene, &self.laws.cells);
        cells.ones().filter(|&cell| Some(cell) == own || play.after.is_vacant(cell)).collect()
    }

    fn going_on(&self, state: &State, play: Play, when: &Criterion, to: &Criterion) -> Vec<Play> {
        let scene = self.during(state, &play);
        if !self.holds(when, scene) {
            return vec![play];
        }
        let go = |landing| Play { landing, ..shifted(&play, play.landing, landing) };
        self.room(to, scene, &play, Some(play.landing)).into_iter().map(go).collect()
    }

    /// The kinds that a piece of this side on this cell may become, by the last clause about it.
    pub(crate) fn promotions(&self, kind: usize, side: Side, cell: usize) -> Vec<usize> {
        let choices = self.laws.clauses().rev().find_map(|(_, clause)| match clause {
            Clause::Promote { who, choices } if self.is(who, kind, side, cell) => Some(choices),
            _ => None,
        });
        choices.map_or(Vec::new(), |choices| self.kinds_among(choices, side, cell))
    }

    fn kinds_among(&self, choices: &Criterion, side: Side, cell: usize) -> Vec<usize> {
        (0..self.laws.kinds.len()).filter(|&kind| self.is(choices, kind, side, cell)).collect()
    }

    /// Promotes the piece that has just come to a cell, if it is due. A neutral one plays for `side`.
    fn promoted(&self, cell: usize, side: Side, play: Play) -> Vec<Play> {
        let Some(unit) = play.after.units[cell] else { return vec![play] };
        let unit = Unit { is_promoted: self.laws.reads(Reads::PROMOTED), ..unit };
        let kinds = self.promotions(unit.kind, unit.owner.or(side), cell);
        if kinds.is_empty() {
            return vec![play];
        }
        kinds
            .into_iter()
            .map(|kind| self.changed(&play, cell, unit, kind, Event::Promoted))
            .collect()
    }

    fn changed(
        &self,
        play: &Play,
        cell: usize,
        old: Unit,
        kind: usize,
        event: fn(usize, Unit) -> Event,
    ) -> Play {
        let is_royal = old.is_royal || self.new_unit(kind, old.owner, cell).is_royal;
        let unit = self.settled(Unit { kind, is_royal, ..old }, cell);
        let mut play = play.clone();
        play.after.units[cell] = Some(unit);
        play.events.push(event(cell, unit));
        play
    }

    fn affected(
        &self,
        state: &State,
        play: Play,
        when: &Criterion,
        duty: Duty,
        action: &Action,
    ) -> Vec<Play> {
        if !self.holds(when, self.during(state, &play)) {
            return vec![play];
        }
        let mut outcomes = vec![(play.clone(), ActionProgress::default())];
        for (cell, unit) in self.objects(state, &play, action) {
            outcomes = self.each(outcomes, |(play, progress)| {
                match self.act(state, &play, action, cell, unit) {
                    done if done.is_empty() => {
                        vec![(play, ActionProgress { missed_some: true, ..progress })]
                    }
                    done => done
                        .into_iter()
                        .map(|play| (play, ActionProgress { did_some: true, ..progress }))
                        .collect(),
                }
            });
        }
        outcomes.retain(|(_, progress)| match duty {
            Duty::IfPossible => true,
            Duty::May => progress.did_some,
            Duty::Must => progress.did_some && !progress.missed_some,
        });
        let declined = (duty == Duty::May).then_some(play);
        declined.into_iter().chain(outcomes.into_iter().map(|(play, _)| play)).collect()
    }

    /// The cells that an action is done to, in rising order, each with its piece.
    fn objects(&self, state: &State, play: &Play, action: &Action) -> Vec<(usize, Option<Unit>)> {
        let (scene, attempt) = (self.during(state, play), &play.attempted);
        let (criterion, scene, position) = match action {
            Action::Put(Ware::Piece(_), _) | Action::Keep(Ware::Piece(_)) => {
                return vec![(attempt.origin.unwrap_or(attempt.landing), Some(attempt.unit))];
            }
            Action::Put(Ware::Former(cells), _) | Action::Keep(Ware::Former(cells)) => {
                (cells, scene.before(), state)
            }
            Action::Remove(cells)
            | Action::Shift(cells, _)
            | Action::Change(cells, _)
            | Action::Climb(cells, _)
            | Action::Turn(cells)
            | Action::Hole(cells)
            | Action::Mark(cells) => (cells, scene, &play.after),
        };
        let cells = self.cells(criterion, scene, &self.laws.cells);
        let is_object = |&cell: &usize| match action {
            Action::Hole(_) => position.is_vacant(cell),
            Action::Mark(_) => true,
            _ => position.units[cell].is_some(),
        };
        cells.ones().filter(is_object).map(|cell| (cell, position.units[cell])).collect()
    }

    /// Each way of doing an action to one cell.
    fn act(
        &self,
        state: &State,
        play: &Play,
        action: &Action,
        cell: usize,
        unit: Option<Unit>,
    ) -> Vec<Play> {
        let (side, scene) =
            (play.after.turn.opponent(), self.during(state, play).about(cell, unit));
        let kind_of = |piece: &Piece| self.laws.meant(piece.kind()).expect("it is in play");
        let mut next = play.clone();
        match (action, unit) {
            (Action::Hole(_), _) => {
                next.after.holes.insert(cell);
                next.events.push(Event::Holed(cell));
            }
            (Action::Mark(_), _) => next.after.marked.insert(cell),
            (_, None) => return Vec::new(),
            (Action::Remove(_), _) => {
                next.after.units[cell] = None;
                next.arrived.remove(cell);
                next.vacated.insert(cell);
                next.events.push(Event::Removed(cell));
            }
            (Action::Keep(ware), Some(unit)) => {
                let kind = if let Ware::Piece(piece) = ware { kind_of(piece) } else { unit.kind };
                let held = &mut next.after.hands[side as usize][kind];
                *held = held.checked_add(1).unwrap_or_else(|| {
                    self.stop(hand_error());
                    0
                });
            }
            (Action::Turn(_), Some(unit)) => {
                let Owner::Side(owner) = unit.owner else { return Vec::new() };
                let unit =
                    self.settled(Unit { owner: Owner::Side(owner.opponent()), ..unit }, cell);
                next.after.units[cell] = Some(unit);
                next.events.push(Event::Changed(cell, unit));
            }
            (Action::Change(_, choices), Some(unit)) => {
                let kinds = self.kinds_among(choices, side, cell).into_iter();
                return kinds
                    .map(|kind| self.changed(play, cell, unit, kind, Event::Promoted))
                    .collect();
            }
            (Action::Climb(_, rungs), Some(unit)) => {
                let step = rungs.windows(2).find(|pair| kind_of(&pair[0]) == unit.kind);
                let climb =
                    |pair: &[_]| self.changed(play, cell, unit, kind_of(&pair[1]), Event::Changed);
                return step.map(climb).into_iter().collect();
            }
            (Action::Put(ware, to), Some(unit)) => {
                let put = |target: usize| {
                    let (unit, plays_for) = match ware {
                        Ware::Piece(piece) => {
                            (self.new_unit(kind_of(piece), Owner::Side(side), target), side)
                        }
                        Ware::Former(_) => (unit, side.opponent()),
                    };
                    let (mut next, unit) = (play.clone(), self.settled(unit, target));
                    next.after.units[target] = Some(unit);
                    next.events.push(Event::Put(target, unit));
                    self.promoted(target, plays_for, next)
                };
                return self.room(to, scene, play, None).into_iter().flat_map(put).collect();
            }
            (Action::Shift(_, to), Some(unit)) => {
                let shift = |target: usize| {
                    let mut next = shifted(play, cell, target);
                    next.after.units[target] = Some(self.settled(unit, target));
                    next.events.push(Event::Shifted(cell, target));
                    self.promoted(target, side, next)
                };
                return self
                    .room(to, scene, play, Some(cell))
                    .into_iter()
                    .flat_map(shift)
                    .collect();
            }
        }
        vec![next]
    }
}

fn shifted(play: &Play, from: usize, to: usize) -> Play {
    let mut next = play.clone();
    next.after.units.swap(from, to);
    next.arrived.remove(from);
    next.arrived.set(to, play.arrived[from]);
    next.vacated.insert(from);
    next
}
