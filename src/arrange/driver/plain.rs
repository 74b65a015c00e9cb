//! The engine that tries every arrangement. It is slow, and the others are tested against it.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::engine::Engine;
use super::run::Run;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Placement, Visitor};
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

pub(crate) const NAME: &str = "plain";

const STEPS_PER_TICK: u64 = 256;
const EVERY_SCORE: [usize; 2] = [0, usize::MAX];

pub(crate) struct Plain<J> {
    judge: Arc<J>,
}

impl<J: Judge> Plain<J> {
    pub(crate) fn new(judge: Arc<J>) -> Plain<J> {
        Plain { judge }
    }

    /// Visits every valid union of orbits, with its score.
    pub(crate) fn each(
        &self,
        orbits: &Orbits,
        run: &Run,
        visit: impl FnMut(usize, &[Placement]) -> ControlFlow<()>,
    ) -> Limited<()> {
        self.each_within(&Cell::new(EVERY_SCORE), orbits, run, visit)
    }

    /// Visits the arrangements, but may pass over those whose scores are outside `wanted`. The
    /// visitor may narrow that range.
    fn each_within(
        &self,
        wanted: &Cell<[usize; 2]>,
        orbits: &Orbits,
        run: &Run,
        mut visit: impl FnMut(usize, &[Placement]) -> ControlFlow<()>,
    ) -> Limited<()> {
        let is_unwanted = |pieces: usize, decided: usize| {
            let [least, most] = wanted.get();
            let left = self.judge.placements() - decided;
            self.judge.counts_pieces() && (pieces > most || pieces + left < least)
        };
        let leader = |placement| orbits.members()[orbits.orbit_of(placement)][0];
        let mut chosen = Arrangement::new();
        let mut decided = 0;
        let mut steps = 0;
        loop {
            if steps % STEPS_PER_TICK == 0 {
                run.tick(steps.min(STEPS_PER_TICK))?;
            }
            steps += 1;
            if !is_unwanted(chosen.len(), decided) && !self.judge.is_hopeless(&chosen, decided) {
                if decided < self.judge.placements() {
                    // An orbit is taken at first, and its other members follow its leader.
                    let next = decided as Placement;
                    if leader(next) == next || chosen.binary_search(&leader(next)).is_ok() {
                        chosen.push(next);
                    }
                    decided += 1;
                    continue;
                }
                if self.judge.score(&chosen).is_some_and(|score| visit(score, &chosen).is_break()) {
                    return Ok(());
                }
            }
            // Go on without the orbit that was taken last.
            let Some(last) = chosen.iter().rposition(|&taken| leader(taken) == taken) else {
                return Ok(());
            };
            decided = chosen[last] as usize + 1;
            chosen.truncate(last);
        }
    }
}

impl<J: Judge> Engine for Plain<J> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn best(&mut self, _will_count: bool, run: &Run) -> Limited<Option<Arrangement>> {
        let most_is_best = self.judge.most_is_best();
        let mut best: Option<(usize, Arrangement)> = None;
        let (wanted, orbits) = (Cell::new(EVERY_SCORE), Orbits::trivial(self.judge.placements()));
        self.each_within(&wanted, &orbits, run, |score, arrangement| {
            let beats = |known| if most_is_best { score > known } else { score < known };
            if best.as_ref().is_none_or(|(known, _)| beats(*known)) {
                run.found(score, arrangement);
                best = Some((score, arrangement.to_vec()));
                wanted.set(match most_is_best {
                    true => [score + 1, usize::MAX],
                    false => [0, score.saturating_sub(1)],
                });
            }
            ControlFlow::Continue(())
        })?;
        Ok(best.map(|(score, arrangement)| {
            run.proved(score);
            arrangement
        }))
    }

    fn count(&mut self, score: usize, orbits: &Orbits, run: &Run) -> Limited<BigUint> {
        let mut count = BigUint::ZERO;
        if run.shard().owns(0) {
            self.list(score, orbits, run, &mut |_| {
                count += 1u32;
                ControlFlow::Continue(())
            })?;
        }
        Ok(count)
    }

    fn count_each(&mut self, most: usize, orbits: &Orbits, run: &Run) -> Limited<Vec<BigUint>> {
        let mut counts = vec![BigUint::ZERO; most + 1];
        if run.shard().owns(0) {
            self.each(orbits, run, |score, _| {
                if let Some(count) = counts.get_mut(score) {
                    *count += 1u32;
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(counts)
    }

    fn list(
        &mut self,
        score: usize,
        orbits: &Orbits,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        self.each_within(&Cell::new([score; 2]), orbits, run, |found, arrangement| {
            if found == score { visit(arrangement) } else { ControlFlow::Continue(()) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrange::problem::graph::Rule;
    use crate::arrange::tests::agreement::{self, Lines};
    use crate::board::Board;

    #[test]
    fn counts_arrangements_on_a_path_by_size() {
        let board = Board::new(4, 1).unwrap();
        let expected = [[1, 4, 3, 0, 0], [0, 0, 4, 4, 1], [0, 0, 1, 2, 1], [0, 0, 3, 0, 0]];
        for (rule, expected) in Rule::ALL.into_iter().zip(expected) {
            let problem = agreement::problem(rule, &board, &Lines::leap(0, 1));
            let run = Run::unlimited(problem.most_is_best());
            let counts = Plain::new(Arc::new(problem)).count_each(4, &Orbits::trivial(4), &run);
            assert_eq!(counts.unwrap(), expected.map(|count: u32| BigUint::from(count)));
        }
    }

    /// The check finds symmetric arrangements by filtering, so it also tests the walk over orbits.
    #[test]
    fn keeps_the_contract_of_an_engine() {
        for (seed, rule) in (0..60).zip(Rule::ALL.into_iter().cycle()) {
            let problem = agreement::random_problem(rule, 9, seed);
            assert!(agreement::check(problem, &|problem| Some(Box::new(Plain::new(problem)))));
        }
    }
}
