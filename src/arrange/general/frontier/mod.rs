//! Dynamic programming over the sites, whose state is what is left of each rule.
//!
//! The guards are grouped in [`bundles`], and each bundle becomes a minimal automaton, so that
//! pasts which leave every rule the same are merged. [`bound`] bounds the score from any state.

mod automaton;
mod bound;
mod bundles;
mod diagram;
mod joining;
mod product;
mod rules;
mod steps;

use automaton::Automaton;
use diagram::DecisionDiagram;
use product::{ProductAutomaton, Running};
use rules::Rules;
use steps::{Choice, Step};

use super::ways::Ways;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::Arrangement;
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::with_words;
use crate::frontier::{GaveUp, Goal, Kernel, Pace, Sweep, Swept, UNIT, Verdict, kernel};
use crate::limits::Limited;

const MAX_SITES: usize = 4096;
const MAX_WORDS: usize = 16;
/// The most edges of diagrams that are ever made.
const MAX_ALLOWANCE: u64 = 24_000_000;
/// The most edges of an automaton that is made by joining rules.
const MAX_JOINED: u64 = 150_000;
/// Passes of pricing, and the most edges that they visit in all.
const FEW_PASSES: u64 = 64;
const MANY_PASSES: u64 = 160;
const MAX_PRICING: u64 = 200_000_000;

/// A problem and a group, ready to be swept.
pub(super) struct Sweeper {
    steps: Vec<Step>,
    /// All the rules as one automaton. `None` if some step has no choice.
    product: Option<ProductAutomaton>,
    /// Whether expecting more nodes would give a much better bound.
    pub may_tighten: bool,
}

impl Sweeper {
    /// Compiles a problem for sweeping, with a bound as tight as suits a sweep of `expected` nodes.
    /// `None` if the rules are too large, or would take longer to make than `budget` nodes.
    pub(super) fn new(
        problem: &Problem,
        ways: &Ways,
        orbits: &Orbits,
        budget: u64,
        expected: u64,
        run: &Run,
    ) -> Limited<Option<Sweeper>> {
        if !ways.is_complete() || problem.has_global_demands() || problem.cells.len() > MAX_SITES {
            return Ok(None);
        }
        let suits_lines = problem.goal.counts_pieces() && problem.vacant.least == 0;
        let lines = suits_lines.then(|| bundles::lines(problem, ways)).flatten();
        let stars = std::iter::once_with(|| bundles::stars(problem, ways));
        // Listing the ways has cost in proportion to their size, so as much again is well spent.
        let allowance =
            budget.saturating_mul(4).max(ways.bytes() as u64).min(MAX_ALLOWANCE) as usize;
        for bundles in lines.into_iter().chain(stars) {
            let steps =
                steps::ordered(steps::steps(problem, orbits), problem, ways, &bundles, run)?;
            let Some(mut rules) = Rules::new(problem, steps, &bundles, allowance) else { continue };
            if rules.steps.iter().any(|step| step.choices.is_empty()) {
                return Ok(Some(Sweeper { steps: rules.steps, product: None, may_tighten: false }));
            }
            let Some((guards, numbers)) = rules.of_bundles(&bundles).zip(rules.of_numbers()) else {
                continue;
            };
            let binds = |rule: &DecisionDiagram| *rule != DecisionDiagram::leaf(0);
            let largest = (expected / bundles.len().max(1) as u64 / 8).min(MAX_JOINED);
            let guards = guards.into_iter().filter(binds).collect();
            let mut automata = joining::joined(&mut rules.forest, guards, largest as usize, run)?;
            // Prices on the numbers of a fixed army would only prove how many pieces it has.
            let laid_out = |rule| Automaton::new(&rules.forest, rule, !problem.has_fixed_score());
            automata.extend(numbers.into_iter().filter(binds).map(laid_out));
            let _claim = run.claim(rules.forest.bytes())?;
            let size = automata.iter().map(Automaton::size).sum::<usize>() as u64 + 1;
            let passes = (expected.saturating_mul(4) / size).clamp(FEW_PASSES, MANY_PASSES);
            let passes = passes.min(budget.saturating_mul(8).min(MAX_PRICING) / size) as usize;
            if let Some(product) = Self::multiply(problem, &rules.steps, &automata, passes, run)? {
                let may_tighten =
                    largest < MAX_JOINED && bundles.iter().all(|b| b.guards.len() == 1);
                return Ok(Some(Sweeper {
                    steps: rules.steps,
                    product: Some(product),
                    may_tighten,
                }));
            }
        }
        Ok(None)
    }

    fn multiply(
        problem: &Problem,
        steps: &[Step],
        automata: &[Automaton],
        passes: usize,
        run: &Run,
    ) -> Limited<Option<ProductAutomaton>> {
        let fields = product::fields(automata);
        let size = automata.iter().map(Automaton::size).sum::<usize>() as u64;
        if fields.iter().any(|&(word, _)| word >= MAX_WORDS) || size > MAX_ALLOWANCE {
            return Ok(None);
        }
        let _claim = run.claim(size as usize * 48)?;
        // A fixed army is bounded on the side where it is pressed.
        let most_is_best = match problem.has_fixed_score() {
            true => problem.vacant.least == 0,
            false => problem.goal.most_is_best(),
        };
        let sign = if most_is_best { -1 } else { 1 };
        let gain =
            |choice: &Choice| choice.pieces.len() as u32 * u32::from(problem.goal.counts_pieces());
        let gains: Vec<Vec<u32>> =
            steps.iter().map(|s| s.choices.iter().map(gain).collect()).collect();
        let costs_of = |own: &Vec<u32>| own.iter().map(|&gain| sign * i64::from(gain)).collect();
        let costs: Vec<Vec<i64>> = gains.iter().map(costs_of).collect();
        let bound = bound::bound(automata, &costs, sign, passes, run)?;
        let product = ProductAutomaton::new(automata, &fields, gains, &bound, most_is_best);
        Ok(product)
    }

    pub(super) fn steps(&self) -> usize {
        self.steps.len()
    }

    /// A score that none is better than, if the score is not fixed.
    pub(super) fn bound(&self) -> Option<usize> {
        let product = self.product.as_ref()?;
        let rounding = if product.most_is_best { 0 } else { UNIT - 1 };
        Some(((product.limit().max(0) + rounding) / UNIT) as usize)
    }

    /// Gives up once a layer shows that it would take more than about `budget` nodes.
    pub(super) fn run(
        &self,
        sweep: Sweep,
        budget: u64,
        run: &Run,
    ) -> Limited<Result<Swept, GaveUp>> {
        let Some(product) = &self.product else { return Ok(Ok(Swept::default())) };
        let (_claim, mut spent) = (run.claim(product.bytes())?, 0);
        let mut overseer = |Pace { nodes, effort, steps_left, weight }| {
            spent += effort;
            let to_come = (nodes * steps_left / 4) as u64 * weight;
            Ok(if spent.max(to_come) > budget { Verdict::GiveUp } else { Verdict::GoOn })
        };
        sweep.named(product, run).run_overseen(&mut *running(product), &mut overseer, run)
    }

    /// An arrangement and its score, if a beam of this width meets one.
    pub(super) fn beam(
        &self,
        goal: Goal,
        width: usize,
        run: &Run,
    ) -> Limited<Option<(usize, Arrangement)>> {
        let Some(product) = &self.product else { return Ok(None) };
        let _claim = run.claim(product.bytes())?;
        let found = Sweep::new(goal).beam(&mut *running(product), width, run)?;
        Ok(found.map(|(score, choices)| (score, self.arrangement(choices))))
    }

    pub(super) fn arrangement(&self, path: impl IntoIterator<Item = u32>) -> Arrangement {
        let choices =
            self.steps.iter().zip(path).map(|(step, choice)| &step.choices[choice as usize]);
        let mut pieces: Arrangement = choices.flat_map(|choice| &choice.pieces).copied().collect();
        pieces.sort_unstable();
        pieces
    }
}

fn running(product: &ProductAutomaton) -> Box<dyn Kernel + '_> {
    with_words!(product.words * 64, WORDS in [1, 2, 4, 16] => {
        kernel(move || Running::<WORDS> { product })
    }, else unreachable!("a product has at most `MAX_WORDS`"))
}
