//! Joins rules that read the same steps, which tightens the bound and shortens the states.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::diagram::{BROKEN, DecisionDiagram, Forest};
use crate::arrange::driver::run::Run;
use crate::limits::Limited;

/// Joins pairs, round by round, while no automaton grows past `largest`.
pub(super) fn joined(
    forest: &mut Forest,
    rules: Vec<DecisionDiagram>,
    largest: usize,
    run: &Run,
) -> Limited<Vec<Automaton>> {
    let laid_out = |forest: &Forest, rule| (rule, Automaton::new(forest, rule, true));
    let mut open: Vec<_> = rules.into_iter().map(|rule| laid_out(forest, rule)).collect();
    let mut done = Vec::new();
    while !open.is_empty() {
        let pairs = closest_pairs(&open, largest);
        let mut unpaired: Vec<_> = std::mem::take(&mut open).into_iter().map(Some).collect();
        for (a, b) in pairs {
            let (Some((one, _)), Some((other, _))) = (&unpaired[a], &unpaired[b]) else { continue };
            run.tick(0)?;
            let both = forest.add(*one, *other, BROKEN).map(|both| laid_out(forest, both));
            let parts = [a, b].map(|rule| unpaired[rule].take());
            match both.filter(|(_, both)| both.size() <= largest) {
                Some(both) => open.push(both),
                None => done.extend(parts.into_iter().flatten().map(|(_, rule)| rule)),
            }
        }
        let rest = unpaired.into_iter().flatten();
        if open.is_empty() {
            done.extend(rest.map(|(_, rule)| rule));
        } else {
            open.extend(rest);
        }
    }
    Ok(done)
}

/// The pairs that share two steps or more and may be small enough, those that share most first.
fn closest_pairs(rules: &[(DecisionDiagram, Automaton)], largest: usize) -> Vec<(usize, usize)> {
    let mut readers = FxHashMap::<usize, Vec<usize>>::default();
    let mut ranked = Vec::new();
    for (number, (_, rule)) in rules.iter().enumerate().filter(|(_, r)| 4 * r.1.size() <= largest) {
        let mut shared = FxHashMap::<usize, usize>::default();
        for stage in &rule.stages {
            let others = readers.entry(stage.step).or_default();
            others.iter().for_each(|&other| *shared.entry(other).or_default() += 1);
            others.push(number);
        }
        for (other, shared) in shared.into_iter().filter(|&(_, shared)| shared > 1) {
            let steps = rule.stages.len() + rules[other].1.stages.len();
            ranked.push((Reverse(1000 * shared / steps), other, number));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, a, b)| (a, b)).collect()
}
