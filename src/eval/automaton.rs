//! A piece compiled for a size of board: a graph of legs, in which a rider is a loop.

use rustc_hash::FxHashSet;

use crate::board::{Board, Point};
use crate::lang::{Condition, Junction, Mode, Vector};

/// How a route may end on its last cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Modes {
    /// Whether it may end on a vacant cell.
    pub land: bool,
    /// Whether it may end on an enemy.
    pub seize: bool,
}

impl Modes {
    pub(super) fn has(self, mode: Mode) -> bool {
        if mode == Mode::Move { self.land } else { self.seize }
    }

    /// Adds the other's modes, and says whether any was new.
    pub(super) fn add(&mut self, other: Modes) -> bool {
        let both = Modes { land: self.land || other.land, seize: self.seize || other.seize };
        std::mem::replace(self, both) != both
    }
}

/// A position in `Automaton::conditions`, or `None` for no condition.
pub(super) type Test = Option<u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct End {
    pub test: Test,
    pub modes: Modes,
}

/// The test and the junction are about the cell that the leg leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leg {
    pub test: Test,
    pub junction: Junction,
    /// The displacement, as White sees it.
    pub vector: Vector,
    pub to: u32,
}

/// What a piece may do on reaching a cell.
#[derive(Clone, Debug, Default)]
pub(super) struct AutomatonNode {
    pub ends: Vec<End>,
    pub legs: Vec<Leg>,
    /// No place is reached twice at this node, so a walk need not remember where it has been.
    pub is_unique: bool,
    /// The leg to this node is a `return`, so a route may end on the cell that it left.
    pub is_return: bool,
}

#[derive(Debug)]
pub(super) struct Automaton {
    /// The first is the start. Each other is first named by a leg of an earlier one.
    pub nodes: Vec<AutomatonNode>,
    pub conditions: Vec<Condition>,
    /// Whether a route might touch one cell twice.
    pub revisits: bool,
}

impl Automaton {
    pub(super) fn new(
        nodes: Vec<AutomatonNode>,
        conditions: Vec<Condition>,
        board: &Board,
    ) -> Automaton {
        let mut automaton = Automaton { nodes, conditions, revisits: true };
        let alive = automaton.leading_to(|node| !node.ends.is_empty());
        for node in &mut automaton.nodes {
            node.legs.retain(|leg| alive[leg.to as usize]);
        }
        automaton.mark_unique(board);
        automaton.revisits = board.wraps_files() || !automaton.always_advances();
        automaton
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = |node: &AutomatonNode| {
            node.legs.capacity() * size_of::<Leg>() + node.ends.capacity() * size_of::<End>()
        };
        self.nodes.capacity() * size_of::<AutomatonNode>()
            + self.nodes.iter().map(lists).sum::<usize>()
    }

    /// For each node, whether it or one that follows it passes the test.
    pub(super) fn leading_to(&self, goal: impl Fn(&AutomatonNode) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            node.legs.iter().for_each(|leg| sources[leg.to as usize].push(from));
        }
        let mut leads: Vec<bool> = self.nodes.iter().map(goal).collect();
        let mut pending: Vec<usize> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = pending.pop() {
            let news =
                sources[node].iter().filter(|&&from| !std::mem::replace(&mut leads[from], true));
            pending.extend(news);
        }
        leads
    }

    fn mark_unique(&mut self, board: &Board) {
        let count = self.nodes.len();
        let (mut entries, mut source) = (vec![0; count], vec![0; count]);
        for (from, node) in self.nodes.iter().enumerate() {
            for leg in node.legs.iter().filter(|leg| leg.to as usize != from) {
                entries[leg.to as usize] += 1;
                source[leg.to as usize] = from;
            }
        }
        let periods = board.periods();
        let runs_out =
            |v: Vector| (0..3).any(|axis| Point::from(v)[axis] != 0 && periods[axis].is_none());
        // Whether a walk comes to the node at most once, on whatever cell.
        let mut is_single = vec![false; count];
        (is_single[0], self.nodes[0].is_unique) = (true, true);
        for node in (1..count).filter(|&node| entries[node] == 1) {
            let mut loops = self.nodes[node].legs.iter().filter(|leg| leg.to as usize == node);
            (is_single[node], self.nodes[node].is_unique) = match (loops.next(), loops.next()) {
                (None, _) => (is_single[source[node]], self.nodes[source[node]].is_unique),
                (Some(leg), None) => (false, is_single[source[node]] && runs_out(leg.vector)),
                _ => (false, false),
            };
        }
    }

    /// Whether the legs of each route all point into one open half of the plane.
    fn always_advances(&self) -> bool {
        // A box is seen aslant, so that few of its lines look alike. What advances there truly does.
        let flat = |leg: &Leg| {
            Vector::new(leg.vector.x + 7 * leg.vector.z, leg.vector.y + 17 * leg.vector.z)
        };
        if self.nodes.iter().flat_map(|node| &node.legs).any(|leg| flat(leg) == Vector::ZERO) {
            return false;
        }
        let mut seen = FxHashSet::default();
        let first_legs = self.nodes[0].legs.iter();
        let mut pending: Vec<_> = first_legs.map(|leg| (leg.to, flat(leg), flat(leg))).collect();
        // The legs so far lie between `low` and, anticlockwise of it, `high`.
        while let Some((node, low, high)) = pending.pop() {
            for (vector, to) in self.nodes[node as usize].legs.iter().map(|leg| (flat(leg), leg.to))
            {
                let state = match (low.cross(vector).signum(), high.cross(vector).signum()) {
                    (1, 1) => (to, low, vector),
                    (-1, -1) => (to, vector, high),
                    (0, 0) if low.dot(vector) < 0 => return false,
                    (0 | 1, 0 | -1) => (to, low, high),
                    _ => return false,
                };
                if seen.insert(state) {
                    pending.push(state);
                }
            }
            if seen.len() > 16 * self.nodes.len() {
                return false;
            }
        }
        true
    }
}
