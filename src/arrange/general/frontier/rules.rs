//! A problem as rules, each a decision diagram on some of the steps.

use super::bundles::{Bundle, promises};
use super::diagram::{BROKEN, DecisionDiagram, Forest};
use super::steps::{Choice, Step, numbers};
use crate::arrange::general::ways::{Way, holding};
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::Placement;
use crate::eval::Contents;

/// A rule's value is [`BROKEN`], or else what it adds to the score.
pub(super) struct Rules<'a> {
    problem: &'a Problem,
    pub steps: Vec<Step>,
    step_of: Vec<usize>,
    pub forest: Forest,
}

impl<'a> Rules<'a> {
    /// Splits each choice by what it promises. `None` if there would be too many.
    pub(super) fn new(
        problem: &'a Problem,
        mut steps: Vec<Step>,
        bundles: &[Bundle],
        allowance: usize,
    ) -> Option<Rules<'a>> {
        let mut most = vec![Vec::new(); problem.cells.len()];
        for (&target, guards) in bundles.iter().flat_map(|bundle| &bundle.guards) {
            most[target].push(guards.len());
        }
        for step in &mut steps {
            for Choice { pieces, .. } in std::mem::take(&mut step.choices) {
                let range = if pieces.is_empty() { problem.vacant } else { problem.occupied };
                let choice = |promises| Choice { pieces: pieces.clone(), promises };
                step.choices.extend(promises(range, &most[step.sites[0]])?.into_iter().map(choice));
            }
        }
        let forest = Forest::new(steps.iter().map(|step| step.choices.len()).collect(), allowance);
        Some(Rules { problem, step_of: numbers(&steps, problem.cells.len()), steps, forest })
    }

    /// For each bundle, that it keeps the promises made for it. Only stars can score cells.
    pub(super) fn of_bundles(&mut self, bundles: &[Bundle]) -> Option<Vec<DecisionDiagram>> {
        let mut met = vec![0; self.problem.cells.len()];
        let mut rules = Vec::new();
        for bundle in bundles {
            let mut rule = DecisionDiagram::leaf(0);
            for (&target, guards) in &bundle.guards {
                if self.steps[self.step_of[target]].sites[0] == target {
                    let part = self.keeping(target, met[target], guards)?;
                    rule = self.forest.add(rule, part, BROKEN)?;
                }
                met[target] += 1;
            }
            rules.push(rule);
        }
        Some(rules)
    }

    fn keeping(
        &mut self,
        target: usize,
        promise: usize,
        guards: &[&[Way]],
    ) -> Option<DecisionDiagram> {
        let (problem, number) = (self.problem, self.step_of[target]);
        let scores_cells = !problem.goal.counts_pieces();
        let ranges = self.steps[number].choices.iter().map(|choice| choice.promises[promise]);
        let telling = ranges.map(|range| range.most.map_or(range.least, |most| most + 1));
        let cap = telling.fold(usize::from(scores_cells), usize::max) as u32;
        let mut guardians = DecisionDiagram::leaf(0);
        // Pieces on one site exclude each other, and are best joined before they are counted.
        let mut guards = guards.to_vec();
        guards.sort_by_cached_key(|ways| problem.site_of(ways[0].piece));
        for alike in
            guards.chunk_by(|a, b| problem.site_of(a[0].piece) == problem.site_of(b[0].piece))
        {
            let mut guards = DecisionDiagram::leaf(0);
            for way in alike.iter().copied().flatten().filter(|_| cap > 0) {
                let is_open = self.is_open(way)?;
                guards = self.forest.add(guards, is_open, 1)?;
            }
            guardians = self.forest.add(guardians, guards, cap)?;
        }
        let step = &self.steps[number];
        let choices: Vec<DecisionDiagram> =
            (0..step.choices.len() as u32).map(DecisionDiagram::leaf).collect();
        let choice = self.forest.node(number, &choices)?;
        self.forest.combine(guardians, choice, &|guardians, choice| {
            let choice = &step.choices[choice.value()? as usize];
            let guardians = guardians.value()? as usize;
            let points = problem.points(!choice.pieces.is_empty(), guardians) * step.sites.len();
            let points = if scores_cells { points as u32 } else { 0 };
            let is_kept = choice.promises[promise].contains(guardians);
            Some(DecisionDiagram::leaf(if is_kept { points } else { BROKEN }))
        })
    }

    /// 1 where the way is open, and 0 elsewhere.
    fn is_open(&mut self, way: &Way) -> Option<DecisionDiagram> {
        let problem = self.problem;
        let piece = (problem.site_of(way.piece), holding(problem.squad_of(way.piece)));
        let mut demands: Vec<(usize, Contents)> = vec![piece, (way.target, way.victims)];
        demands.extend(&way.demands);
        demands.sort_unstable_by_key(|&(site, _)| self.step_of[site]);
        let mut rest = DecisionDiagram::leaf(1);
        for together in demands.chunk_by(|a, b| self.step_of[a.0] == self.step_of[b.0]).rev() {
            let step = self.step_of[together[0].0];
            let child = |choice: &Choice| {
                let is_met =
                    together.iter().all(|&(at, may)| choice.content(problem, at) & may != 0);
                if is_met { rest } else { DecisionDiagram::leaf(0) }
            };
            let children: Vec<DecisionDiagram> =
                self.steps[step].choices.iter().map(child).collect();
            rest = self.forest.node(step, &children)?;
        }
        Some(rest)
    }

    /// The rules that the numbers of pieces are right: of each squad, on each colour and on each
    /// side.
    pub(super) fn of_numbers(&mut self) -> Option<Vec<DecisionDiagram>> {
        let problem = self.problem;
        let mut rules = Vec::new();
        let sign = |is_plus: bool| if is_plus { 1 } else { -1 };
        for squad in 0..problem.squads.len() {
            let one = |piece| i64::from(problem.squad_of(piece) == squad);
            if let Some(count) = problem.squads[squad].count {
                let count = count.min(problem.cells.len() + 1) as i64;
                rules.push(self.total(one, count, count)?);
            }
            if problem.is_split[squad] {
                let excess = |piece| one(piece) * sign(problem.colour(problem.site_of(piece)) == 0);
                rules.push(self.total(excess, -1, 1)?);
            }
        }
        for weights in problem.balances() {
            rules.push(self.total(|piece| weights[problem.squad_of(piece)], 0, 0)?);
        }
        Some(rules)
    }

    fn total(
        &mut self,
        amount: impl Fn(Placement) -> i64,
        least: i64,
        most: i64,
    ) -> Option<DecisionDiagram> {
        let of_choice = |choice: &Choice| choice.pieces.iter().map(|&piece| amount(piece)).sum();
        let of_step = |step: &Step| step.choices.iter().map(of_choice).collect();
        self.forest.total(&self.steps.iter().map(of_step).collect::<Vec<_>>(), least, most)
    }
}
