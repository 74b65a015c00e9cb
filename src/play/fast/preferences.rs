//! The choice among moves that `prefer` clauses make.

use smallvec::SmallVec;

use super::Runner;
use super::effects::{Attempted, MoveOutcome};
use super::evaluate::{Scene, Subject};
use super::moves::{Batch, Candidates, list};
use super::packed::Packed;
use super::plan::HAND;
use super::term::Term;
use crate::board::Bits;
use crate::play::generator::{Ends, Focus, Visitor};
use crate::play::laws::length;

/// A `prefer` clause compiled for one side.
pub(super) struct Preferred<const W: usize> {
    pub when: Term<W>,
    pub measure: Measure<W>,
    /// Whether a move's rank is known before it is played.
    pub is_foreseen: bool,
}

pub(super) enum Measure<const W: usize> {
    Holding(Term<W>),
    /// The length times this sign.
    Length(f64),
}

/// The places of the preferences in force among those of their side.
pub(super) type InForce = SmallVec<[usize; 4]>;

impl<'g, const W: usize> Runner<'g, W> {
    #[inline(always)]
    pub(super) fn preferences(&self, position: &Packed<W>) -> InForce {
        let mut in_force = InForce::new();
        for (index, preferred) in self.game.sides[position.turn()].preferences.iter().enumerate() {
            if self.holds(&preferred.when, &Scene::of(position), Subject::NONE) {
                in_force.push(index);
            }
        }
        in_force
    }

    fn rank(
        &self,
        preferred: &Preferred<W>,
        scene: &Scene<W>,
        attempt: &Attempted<W>,
        landing: usize,
    ) -> f64 {
        match &preferred.measure {
            Measure::Holding(holds) => f64::from(self.holds(holds, scene, attempt.subject())),
            Measure::Length(sign) => {
                let own = (attempt.origin != HAND).then_some((attempt.origin, landing));
                sign * length(&self.game.laws.board, own, attempt.partner)
            }
        }
    }

    /// The highest rank under a ceiling in a batch, and the landing cells that have it.
    fn best_of(
        &self,
        position: &Packed<W>,
        index: usize,
        batch: &Batch<W>,
        ceiling: f64,
    ) -> (f64, Bits<W>) {
        let (game, mut best) = (self.game, (f64::MIN, Bits::EMPTY));
        let mut offer = |rank: f64, cells: Bits<W>| {
            if rank < ceiling && rank >= best.0 && !cells.is_empty() {
                best = (rank, cells | best.1.only_if(rank == best.0));
            }
        };
        match game.sides[position.turn()].preferences[index].measure {
            Measure::Length(_) if batch.origin == HAND => offer(0.0, batch.landings),
            Measure::Length(sign) => {
                for landing in batch.landings.iter() {
                    offer(
                        sign * game.lengths[batch.origin * game.area + landing],
                        Bits::one(landing),
                    );
                }
            }
            Measure::Holding(_) => {
                let cell = if batch.origin == HAND { 0 } else { batch.origin };
                let (scene, subject) = (Scene::of(position), Subject { cell, kind: batch.kind });
                let by_mode = [position.vacant(), position.occupied()]
                    .into_iter()
                    .zip(&batch.plan.programmes);
                let favoured = by_mode.fold(Bits::EMPTY, |found, (cells, programme)| {
                    let term = programme.favoured[index].as_ref().expect("it is foreseen");
                    found | self.cells(term, &scene, subject, batch.landings & cells)
                });
                offer(1.0, favoured);
                offer(0.0, batch.landings - favoured);
            }
        }
        best
    }

    /// The candidates of the highest rank that has a legal move, if one foreseen preference decides.
    pub(super) fn preferred(
        &self,
        position: &Packed<W>,
        in_force: &[usize],
        best: &mut Candidates<'g, W>,
    ) -> bool {
        let preferences = &self.game.sides[position.turn()].preferences;
        let &[index] = in_force else { return false };
        if !preferences[index].is_foreseen {
            return false;
        }
        let mut all = Candidates::default();
        list(self, position, Focus::All, &mut all);
        let rank_of = |attempt: &Attempted<W>| {
            let traces = attempt.traces();
            self.rank(
                &preferences[index],
                &Scene { traces: &traces, ..Scene::of(position) },
                attempt,
                attempt.landing,
            )
        };
        let mut ceiling = f64::MAX;
        loop {
            let mut top = all
                .others
                .iter()
                .map(rank_of)
                .filter(|&rank| rank < ceiling)
                .fold(f64::MIN, f64::max);
            best.batches.clear();
            for batch in &all.batches {
                let (rank, landings) = self.best_of(position, index, batch, ceiling);
                if rank > top {
                    best.batches.clear();
                    top = rank;
                }
                if rank == top && !landings.is_empty() {
                    best.batches.push(Batch { landings, sure: batch.sure & landings, ..*batch });
                }
            }
            best.others =
                all.others.iter().filter(|attempt| rank_of(attempt) == top).copied().collect();
            if top == f64::MIN
                || best.batches.iter().any(|batch| self.tally(position, batch, true) > 0)
                || best.others.iter().any(|attempt| self.tally_one(position, attempt, true) > 0)
            {
                return true;
            }
            ceiling = top;
        }
    }

    /// Plays every move to rank it, and then visits the best.
    pub(super) fn any_ranked(
        &self,
        position: &Packed<W>,
        in_force: &[usize],
        visitor: Visitor<Packed<W>>,
    ) -> bool {
        let preferences = &self.game.sides[position.turn()].preferences;
        let (mut all, mut best) = (Candidates::default(), Vec::new());
        list(self, position, Focus::All, &mut all);
        let mut top = SmallVec::<[f64; 4]>::new();
        let mut judge = |attempt: &Attempted<W>, outcome: &MoveOutcome<W>| {
            let rank = |&index: &usize| {
                self.rank(&preferences[index], &outcome.scene(position), attempt, outcome.landing)
            };
            let ranks: SmallVec<[f64; 4]> = in_force.iter().map(rank).collect();
            if ranks > top {
                best.clear();
                top.clone_from(&ranks);
            }
            if ranks == top {
                best.push((
                    Ends::new(attempt.origin, attempt.landing, outcome.landing),
                    outcome.after,
                ));
            }
            false
        };
        let simple = all.batches.iter().flat_map(|batch| {
            batch.landings.iter().map(|landing| {
                (self.attempt(position, batch, landing), batch.sure.contains(landing))
            })
        });
        for (attempt, is_sure) in simple.chain(all.others.iter().map(|attempt| (*attempt, false))) {
            self.any_legal(position, &attempt, is_sure, &mut judge);
        }
        best.iter().any(|(ends, after)| visitor(*ends, after))
    }
}
