//! Decision diagrams: functions from the choices at each step to small numbers.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A node or a leaf. Equal functions are equal diagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DecisionDiagram(u32);

const LEAF: u32 = 1 << 31;

/// The value of choices that break a rule.
pub(super) const BROKEN: u32 = LEAF - 1;

impl DecisionDiagram {
    pub(super) fn leaf(value: u32) -> DecisionDiagram {
        DecisionDiagram(LEAF | value)
    }

    pub(super) fn value(self) -> Option<u32> {
        (self.0 & LEAF != 0).then_some(self.0 & !LEAF)
    }
}

/// Holds diagrams. Whatever makes one gives `None` once the allowance of work is spent.
pub(super) struct Forest {
    /// The number of choices at each step.
    arities: Vec<usize>,
    /// Each node's step, and where its children start.
    nodes: Vec<(u32, u32)>,
    children: Vec<DecisionDiagram>,
    unique: HashTable<u32>,
    allowance: usize,
}

impl Forest {
    pub(super) fn new(arities: Vec<usize>, allowance: usize) -> Forest {
        let (nodes, children, unique) = Default::default();
        Forest { arities, nodes, children, unique, allowance }
    }

    pub(super) fn bytes(&self) -> usize {
        2 * (size_of_val(&self.nodes[..]) + size_of_val(&self.children[..]))
    }

    pub(super) fn arity(&self, step: usize) -> usize {
        self.arities[step]
    }

    /// The first step that the diagram depends on, or `usize::MAX` for a leaf.
    pub(super) fn step(&self, diagram: DecisionDiagram) -> usize {
        diagram.value().map_or_else(|| self.nodes[diagram.0 as usize].0 as usize, |_| usize::MAX)
    }

    /// What is left of a diagram after a choice at a step no later than its first.
    pub(super) fn after(
        &self,
        diagram: DecisionDiagram,
        step: usize,
        choice: usize,
    ) -> DecisionDiagram {
        if self.step(diagram) != step {
            return diagram;
        }
        self.children[self.nodes[diagram.0 as usize].1 as usize + choice]
    }

    pub(super) fn node(
        &mut self,
        step: usize,
        wanted: &[DecisionDiagram],
    ) -> Option<DecisionDiagram> {
        self.allowance = self.allowance.checked_sub(wanted.len())?;
        if wanted.iter().all(|&child| child == wanted[0]) {
            return Some(wanted[0]);
        }
        let Forest { arities, nodes, children, unique, .. } = self;
        let key = |&node: &u32| {
            let (step, first) = nodes[node as usize];
            (step as usize, &children[first as usize..][..arities[step as usize]])
        };
        let hash = FxBuildHasher.hash_one((step, wanted));
        if let Some(&node) = unique.find(hash, |node| key(node) == (step, wanted)) {
            return Some(DecisionDiagram(node));
        }
        let node = nodes.len() as u32;
        unique.insert_unique(hash, node, |node| FxBuildHasher.hash_one(key(node)));
        nodes.push((step as u32, children.len() as u32));
        children.extend_from_slice(wanted);
        Some(DecisionDiagram(node))
    }

    /// The sum, or `cap` if that is less.
    pub(super) fn add(
        &mut self,
        a: DecisionDiagram,
        b: DecisionDiagram,
        cap: u32,
    ) -> Option<DecisionDiagram> {
        self.combine(a, b, &|a, b| match (a.value(), b.value()) {
            (Some(a), Some(b)) => Some(DecisionDiagram::leaf((a + b).min(cap))),
            (Some(value), _) | (_, Some(value)) if value == cap => Some(DecisionDiagram::leaf(cap)),
            (Some(0), _) => Some(b),
            (_, Some(0)) => Some(a),
            _ => None,
        })
    }

    /// `settle` gives the result where it is plain, as it must be for two leaves.
    pub(super) fn combine(
        &mut self,
        a: DecisionDiagram,
        b: DecisionDiagram,
        settle: &impl Fn(DecisionDiagram, DecisionDiagram) -> Option<DecisionDiagram>,
    ) -> Option<DecisionDiagram> {
        self.combine_parts(a, b, settle, &mut FxHashMap::default(), &mut Vec::new())
    }

    fn combine_parts(
        &mut self,
        a: DecisionDiagram,
        b: DecisionDiagram,
        settle: &impl Fn(DecisionDiagram, DecisionDiagram) -> Option<DecisionDiagram>,
        known: &mut FxHashMap<(DecisionDiagram, DecisionDiagram), DecisionDiagram>,
        parts: &mut Vec<DecisionDiagram>,
    ) -> Option<DecisionDiagram> {
        if let Some(result) = settle(a, b).or_else(|| known.get(&(a, b)).copied()) {
            return Some(result);
        }
        let (step, first) = (self.step(a).min(self.step(b)), parts.len());
        for choice in 0..self.arities[step] {
            let (a, b) = (self.after(a, step, choice), self.after(b, step, choice));
            let part = self.combine_parts(a, b, settle, known, parts)?;
            parts.push(part);
        }
        let result = self.node(step, &parts[first..])?;
        parts.truncate(first);
        known.insert((a, b), result);
        Some(result)
    }

    /// A diagram that is 0 where the amounts of the choices add up to between `least` and `most`,
    /// and broken elsewhere.
    pub(super) fn total(
        &mut self,
        amounts: &[Vec<i64>],
        least: i64,
        most: i64,
    ) -> Option<DecisionDiagram> {
        let span = |own: &Vec<i64>| Some((*own.iter().min()?, *own.iter().max()?));
        let spans: Vec<(i64, i64)> = amounts.iter().map(span).collect::<Option<_>>()?;
        let mut reached = spans.iter().fold((0, 0), |sum, span| (sum.0 + span.0, sum.1 + span.1));
        let (mut first, broken) = (least, DecisionDiagram::leaf(BROKEN));
        let mut layer = vec![DecisionDiagram::leaf(0); (most - least + 1) as usize];
        let at = |layer: &[DecisionDiagram], index: i64| {
            usize::try_from(index)
                .ok()
                .and_then(|index| layer.get(index).copied())
                .unwrap_or(broken)
        };
        for (step, &(low, high)) in spans.iter().enumerate().rev() {
            reached = (reached.0 - low, reached.1 - high);
            let start = (first - high).max(reached.0);
            let end = (first + layer.len() as i64 - 1 - low).min(reached.1);
            let node = |sum: i64| {
                let children = amounts[step].iter().map(|amount| at(&layer, sum + amount - first));
                self.node(step, &children.collect::<Vec<_>>())
            };
            (layer, first) = ((start..=end).map(node).collect::<Option<_>>()?, start);
        }
        Some(at(&layer, -first))
    }
}
