//! Counts, lists and draws the ranks that a setup allows.

use num_bigint::BigUint;
use num_integer::binomial;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::referee::{Cells, Referee, Scene, bits};
use crate::error::{Error, Result};
use crate::lang::{KindGroup, Member, Test};
use crate::limits::Limits;

/// The most work in a count, or in finding one rank. A step is one part of a rule on one rank.
const MAX_STEPS: u64 = 2_000_000_000;
/// What working out guards costs, for each rank of the board.
const STEPS_FOR_GUARDS: u64 = 25;
/// After so many draws in vain it is worth asking whether there is any rank to find.
const PATIENCE: u64 = 100_000;

/// The rules that need only the order of the pieces, and those that need the evaluator.
fn tests(referee: &Referee) -> (Vec<&Test>, Vec<&Test>) {
    referee.setup.rules.iter().map(|rule| &rule.test).partition(|test| !test.needs_position())
}

fn steps(referee: &Referee, tests: &[&Test]) -> u64 {
    let guards = u64::from(referee.setup.board.height()) * STEPS_FOR_GUARDS;
    let parts: usize = tests.iter().map(|test| test.parts().len()).sum();
    parts as u64 + if tests.iter().any(|test| test.needs_position()) { guards } else { 0 }
}

/// The ways to put these members on so many cells.
fn ways<'a>(mut cells: usize, members: impl Iterator<Item = &'a Member>) -> BigUint {
    let choose = |member: &Member| {
        cells -= member.count;
        binomial((cells + member.count) as u64, member.count as u64)
    };
    members.map(choose).product()
}

pub(crate) fn count(referee: &Referee, limits: &Limits) -> Result<BigUint> {
    let (plain, evaluated) = tests(referee);
    let army = &referee.setup.army;
    let afford = |ranks: &BigUint, tests: &[&Test]| {
        if ranks * steps(referee, tests) <= MAX_STEPS.into() {
            return Ok(());
        }
        Err(Error::new(format!(
            "counting `{}` means trying {ranks} ranks, which is over the limit of {MAX_STEPS} \
             steps; its ranks can still be checked, listed and drawn at random",
            referee.setup.name
        )))
    };
    // Pieces that no rule speaks of need not be placed: every order of them is as good.
    let mut order: Vec<usize> = Vec::new();
    let mut placed: KindGroup = 0;
    for test in &plain {
        order.extend(bits(test.subjects() & !placed));
        placed |= test.subjects();
    }
    let rest: Vec<usize> = (0..army.len()).filter(|member| placed >> member & 1 == 0).collect();
    afford(&ways(referee.width(), order.iter().map(|&member| &army[member])), &plain)?;
    let free = rest.iter().map(|&member| army[member].count).sum();
    let passing = RankSearch::count(referee, &order, &plain, limits)?
        * ways(free, rest.iter().map(|&member| &army[member]));
    if evaluated.is_empty() {
        return Ok(passing);
    }
    afford(&passing, &evaluated)?;
    order.extend(rest);
    Ok(RankSearch::count(referee, &order, &[plain, evaluated].concat(), limits)?.into())
}

/// Places one member of the army after another, and judges each test as soon as it can be.
struct RankSearch<'a> {
    referee: &'a Referee,
    /// Each member, and the tests that are due once it is placed.
    stages: &'a [(usize, Vec<&'a Test>)],
    places: Vec<Cells>,
    tried: u64,
    limits: &'a Limits,
}

impl RankSearch<'_> {
    fn count(referee: &Referee, order: &[usize], tests: &[&Test], limits: &Limits) -> Result<u64> {
        let mut stages: Vec<_> = order.iter().map(|&member| (member, Vec::new())).collect();
        for &test in tests {
            let needed = if test.needs_position() { KindGroup::MAX } else { test.subjects() };
            let due = stages.iter_mut().rfind(|(member, _)| needed >> *member & 1 == 1);
            due.expect("a test speaks of some piece").1.push(test);
        }
        let places = vec![0; referee.setup.army.len()];
        let mut search = RankSearch { referee, stages: &stages, places, tried: 0, limits };
        search
            .stage(0, referee.first_rank())
            .ok_or_else(|| limits.tick(0).expect_err("only a limit ends the search").into())
    }

    fn stage(&mut self, stage: usize, free: Cells) -> Option<u64> {
        let Some(&(member, _)) = self.stages.get(stage) else { return Some(1) };
        self.choose(stage, free, free, self.referee.setup.army[member].count as u32)
    }

    /// Puts `left` more pieces of this stage's member on cells among `open`.
    fn choose(&mut self, stage: usize, free: Cells, mut open: Cells, left: u32) -> Option<u64> {
        let (member, due) = &self.stages[stage];
        if left == 0 {
            self.tried += 1;
            if self.tried.is_multiple_of(1 << 12) && self.limits.tick(0).is_err() {
                return None;
            }
            let holds = all_hold(self.referee, &self.places, due);
            return if holds { self.stage(stage + 1, free) } else { Some(0) };
        }
        let mut found = 0;
        while open.count_ones() >= left {
            let cell = open & open.wrapping_neg();
            open ^= cell;
            self.places[*member] ^= cell;
            found += self.choose(stage, free ^ cell, open, left - 1)?;
            self.places[*member] ^= cell;
        }
        Some(found)
    }
}

fn all_hold(referee: &Referee, places: &[Cells], tests: &[&Test]) -> bool {
    let mut scene = Scene::new(referee, places);
    tests.iter().all(|test| scene.faults(test).is_none())
}

/// Tries whole ranks, each written as the members that stand on its files.
struct Trial<'a> {
    referee: &'a Referee,
    /// The cheap tests and then the dear ones, each with their cost.
    rounds: [(Vec<&'a Test>, u64); 2],
    rank: Vec<usize>,
    /// The ranks tried since the last one that passed.
    tried: u64,
    spent: u64,
    /// All the ranks that have been judged, by which the limits are looked at.
    turns: usize,
    limits: &'a Limits,
}

impl<'a> Trial<'a> {
    fn new(referee: &'a Referee, limits: &'a Limits) -> Trial<'a> {
        let members = referee.setup.army.iter().enumerate();
        let rank = members.flat_map(|(index, member)| vec![index; member.count]).collect();
        let rounds = <[_; 2]>::from(tests(referee)).map(|tests| {
            let cost = steps(referee, &tests) + referee.width() as u64;
            (tests, cost)
        });
        Trial { referee, rounds, rank, tried: 0, spent: 0, turns: 0, limits }
    }

    /// The letters of the rank, if it passes.
    fn judge(&mut self) -> Result<Option<String>> {
        self.tried += 1;
        self.turns += 1;
        self.limits.tick_every(1 << 10, self.turns)?;
        if self.spent > MAX_STEPS {
            return Err(Error::new(format!(
                "no rank of `{}` came in {} tries, which is the limit of {MAX_STEPS} steps",
                self.referee.setup.name, self.tried
            )));
        }
        let mut places = [0; 32];
        self.rank.iter().enumerate().for_each(|(file, &member)| places[member] |= 1 << file);
        let army = &self.referee.setup.army;
        for (tests, cost) in &self.rounds {
            self.spent += cost;
            if !all_hold(self.referee, &places[..army.len()], tests) {
                return Ok(None);
            }
        }
        (self.tried, self.spent) = (0, 0);
        Ok(Some(self.rank.iter().map(|&member| army[member].letter).collect()))
    }
}

/// Every rank, in alphabetical order.
pub(crate) fn listing<'a>(
    referee: &'a Referee,
    limits: &'a Limits,
) -> impl Iterator<Item = Result<String>> + 'a {
    let (mut trial, mut has_more) = (Trial::new(referee, limits), true);
    std::iter::from_fn(move || {
        while has_more {
            let verdict = trial.judge();
            has_more = verdict.is_ok() && next_permutation(&mut trial.rank);
            if let Some(found) = verdict.transpose() {
                return Some(found);
            }
        }
        None
    })
}

fn next_permutation(items: &mut [usize]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&item| item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}

/// Independent draws without end, with every rank equally likely.
pub(crate) fn sample<'a>(
    referee: &'a Referee,
    seed: u64,
    limits: &'a Limits,
) -> impl Iterator<Item = Result<String>> + 'a {
    let (mut trial, mut random) = (Trial::new(referee, limits), ChaCha8Rng::seed_from_u64(seed));
    let mut has_found = false;
    std::iter::repeat_with(move || {
        loop {
            // Shuffled here, since rand's way may change, and a seed must give the same ranks.
            for file in 1..trial.rank.len() {
                trial.rank.swap(file, (random.next_u64() % (file as u64 + 1)) as usize);
            }
            if let Some(letters) = trial.judge()? {
                has_found = true;
                return Ok(letters);
            }
            if !has_found && trial.tried == PATIENCE && count(referee, limits) == Ok(BigUint::ZERO)
            {
                return Err(Error::new(format!("`{}` allows no rank", referee.setup.name)));
            }
        }
    })
}
