//! Finds large independent sets quickly, with no proof: periodic patterns, then a tabu search.

use super::conflicts::{Conflicts, Vertex};
use super::effort::{Dice, Effort, Meter};
use crate::arrange::driver::run::Run;
use crate::arrange::shared::sparse_set::SparseSet;
use crate::limits::Limited;

/// The longest period of the patterns that are tried.
const LONGEST_PERIOD: i64 = 13;

pub(super) struct LocalSearch {
    pub best: Vec<Vertex>,
    taken: SparseSet,
    /// The vertices not taken that have no neighbour taken, and those that have one.
    by_blockers: [SparseSet; 2],
    blockers: Vec<u32>,
    /// The move from which each vertex may be taken again.
    banned_until: Vec<u64>,
    moves: u64,
    /// When the set was last as large as the best, and when it was last shaken.
    level_at: u64,
    shaken_at: u64,
    /// Patterns still to try: the period, and the multipliers of file and rank.
    patterns: Vec<(i64, i64, i64)>,
    dice: Dice,
}

impl LocalSearch {
    pub(super) fn new(graph: &Conflicts) -> LocalSearch {
        let slopes = |period| (0..period).map(move |by| (period, 1, by)).chain([(period, 0, 1)]);
        let mut search = LocalSearch {
            best: Vec::new(),
            taken: SparseSet::new(graph.len()),
            by_blockers: [SparseSet::new(graph.len()), SparseSet::new(graph.len())],
            blockers: vec![0; graph.len()],
            banned_until: vec![0; graph.len()],
            moves: 0,
            level_at: 0,
            shaken_at: 0,
            patterns: (2..=LONGEST_PERIOD).rev().flat_map(slopes).collect(),
            dice: Dice::new(),
        };
        graph.vertices().for_each(|vertex| search.by_blockers[0].insert(vertex));
        let mut by_degree: Vec<Vertex> = graph.vertices().collect();
        search.offer(graph, greedy(graph, &by_degree));
        by_degree.sort_by_cached_key(|&vertex| graph.around(vertex).len());
        search.offer(graph, greedy(graph, &by_degree));
        search
    }

    /// Goes on from this independent set, if it is the best yet.
    pub(super) fn offer(&mut self, graph: &Conflicts, set: Vec<Vertex>) {
        if set.len() > self.best.len() {
            self.best = set;
            self.return_to_best(graph);
        }
    }

    fn return_to_best(&mut self, graph: &Conflicts) {
        self.taken.members.clone().into_iter().for_each(|vertex| self.release(graph, vertex));
        self.best.clone().into_iter().for_each(|vertex| self.take(graph, vertex));
        self.level_at = self.moves;
    }

    /// Works until the effort is spent or the best set has `enough` members.
    pub(super) fn improve(
        &mut self,
        graph: &Conflicts,
        enough: usize,
        effort: Effort,
        run: &Run,
    ) -> Limited<()> {
        let mut meter = Meter::new(run);
        let move_effort = (30 + 6 * graph.ends() / graph.len().max(1)) as Effort;
        while meter.spent() < effort / 2
            && self.best.len() < enough
            && let Some((period, by_file, by_rank)) = self.patterns.pop()
        {
            let order = graph.sorted_by(&|[x, y, z]| ((x * by_file + y * by_rank + z) % period, 0));
            self.offer(graph, greedy(graph, &order));
            meter.spend(0, 60 * graph.len() as Effort)?;
        }
        while meter.spent() < effort && self.best.len() < enough {
            self.step(graph);
            meter.spend(0, move_effort)?;
        }
        Ok(())
    }

    fn step(&mut self, graph: &Conflicts) {
        self.moves += 1;
        let patience = 4 * self.best.len() as u64 + 20;
        let is_stale = self.moves - self.shaken_at > patience;
        let easy = self.pick(0).or_else(|| if is_stale { None } else { self.pick(1) });
        let vertex = easy.unwrap_or_else(|| {
            self.shaken_at = self.moves;
            self.dice.below(graph.len()) as Vertex
        });
        if self.taken.contains(vertex) {
            return;
        }
        for &other in graph.around(vertex) {
            if self.taken.contains(other) {
                self.release(graph, other);
                self.banned_until[other as usize] = self.moves + 2 + self.dice.below(8) as u64;
            }
        }
        self.take(graph, vertex);
        if self.taken.members.len() > self.best.len() {
            self.best.clone_from(&self.taken.members);
        }
        if self.taken.members.len() + 1 >= self.best.len() {
            self.level_at = self.moves;
        } else if self.moves - self.level_at > 50 * patience {
            self.return_to_best(graph);
        }
    }

    /// A vertex that is not banned and has so many neighbours taken.
    fn pick(&mut self, blockers: usize) -> Option<Vertex> {
        let members = &self.by_blockers[blockers].members;
        let (before, after) = members.split_at(self.dice.below(members.len()));
        after.iter().chain(before).copied().find(|&v| self.banned_until[v as usize] <= self.moves)
    }

    fn take(&mut self, graph: &Conflicts, vertex: Vertex) {
        self.by_blockers[0].remove(vertex);
        self.taken.insert(vertex);
        graph.around(vertex).iter().for_each(|&other| self.recount(other, 1));
    }

    fn release(&mut self, graph: &Conflicts, vertex: Vertex) {
        self.taken.remove(vertex);
        self.by_blockers[0].insert(vertex);
        graph.around(vertex).iter().for_each(|&other| self.recount(other, -1));
    }

    #[inline]
    fn recount(&mut self, vertex: Vertex, change: i32) {
        let blockers = &mut self.blockers[vertex as usize];
        if let Some(bag) = self.by_blockers.get_mut(*blockers as usize) {
            bag.remove(vertex);
        }
        *blockers = blockers.wrapping_add_signed(change);
        if let Some(bag) = self.by_blockers.get_mut(*blockers as usize) {
            bag.insert(vertex);
        }
    }
}

fn greedy(graph: &Conflicts, order: &[Vertex]) -> Vec<Vertex> {
    let mut is_blocked = vec![false; graph.len()];
    let mut set = Vec::new();
    for &vertex in order {
        if !is_blocked[vertex as usize] {
            set.push(vertex);
            graph.around(vertex).iter().for_each(|&other| is_blocked[other as usize] = true);
        }
    }
    set
}
