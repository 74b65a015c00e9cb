//! A rule laid out for sweeping: its states between the steps that it reads.

use rustc_hash::FxHashMap;

use super::diagram::{BROKEN, DecisionDiagram, Forest};

/// Where a choice leads that breaks the rule.
pub(super) const NOWHERE: u32 = u32::MAX;

/// What one step does to a rule.
pub(super) struct Stage {
    pub step: usize,
    pub choices: usize,
    /// By state and then choice, the state in the next stage.
    pub next: Vec<u32>,
}

impl Stage {
    pub(super) fn states(&self) -> usize {
        self.next.len() / self.choices
    }

    /// Each state, choice and next state that the rule allows.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.next.chunks(self.choices).enumerate().flat_map(|(state, row)| {
            let open = row.iter().enumerate().filter(|&(_, &next)| next != NOWHERE);
            open.map(move |(choice, &next)| (state, choice, next as usize))
        })
    }
}

pub(super) struct Automaton {
    /// The stages, of which there is at least one. The first has one state.
    pub stages: Vec<Stage>,
    /// What each state after the last stage adds to the score.
    pub points: Vec<u32>,
    /// Whether it takes part in the bound.
    pub is_priced: bool,
}

impl Automaton {
    pub(super) fn new(forest: &Forest, rule: DecisionDiagram, is_priced: bool) -> Automaton {
        let (mut states, mut stages) = (vec![rule], Vec::new());
        let mut numbers = FxHashMap::default();
        let mut step = if rule.value().is_some() { 0 } else { forest.step(rule) };
        while step != usize::MAX {
            let (choices, mut next) = (forest.arity(step), Vec::new());
            numbers.clear();
            for state in std::mem::take(&mut states) {
                for rest in (0..choices).map(|choice| forest.after(state, step, choice)) {
                    if rest.value() == Some(BROKEN) {
                        next.push(NOWHERE);
                        continue;
                    }
                    next.push(*numbers.entry(rest).or_insert_with(|| {
                        states.push(rest);
                        states.len() as u32 - 1
                    }));
                }
            }
            stages.push(Stage { step, choices, next });
            step = states.iter().map(|&state| forest.step(state)).min().unwrap_or(usize::MAX);
        }
        let points = states.iter().filter_map(|state| state.value()).collect();
        Automaton { stages, points, is_priced }
    }

    /// The bits that its state needs.
    pub(super) fn bits(&self) -> u32 {
        self.stages
            .iter()
            .map(|stage| stage.states().next_power_of_two().ilog2())
            .max()
            .unwrap_or(0)
    }

    pub(super) fn size(&self) -> usize {
        self.stages.iter().map(|stage| stage.next.len()).sum()
    }
}
