//! Local search for cheap covers.
//!
//! It keeps a choice of sites just cheaper than the best cover, swaps sites to cover a target that
//! is left, and makes targets heavier for as long as they stay uncovered (the row weighting of
//! Gao, Yao, Weise and Li).

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::set_cover::SetCover;
use crate::arrange::driver::run::Run;
use crate::arrange::shared::sparse_set::SparseSet;
use crate::limits::Limited;

/// How many chosen sites are compared to find one to drop.
const TOURNAMENT: usize = 48;

pub(super) struct LocalSearch {
    chosen: SparseSet,
    cost: usize,
    uncovered: SparseSet,
    weights: Vec<i64>,
    /// For each target, how many chosen sites cover it, and the xor of their numbers.
    coverage: Vec<(u32, u32)>,
    /// The weight that a chosen site alone covers, or that another site would newly cover.
    worth: Vec<i64>,
    /// The move at which each site last came or went.
    moved_at: Vec<u64>,
    moves: u64,
    work: u64,
    rng: ChaCha8Rng,
}

impl LocalSearch {
    pub(super) fn new(cover: &SetCover) -> LocalSearch {
        let mut uncovered = SparseSet::new(cover.targets());
        (0..cover.targets() as u32).for_each(|target| uncovered.insert(target));
        LocalSearch {
            chosen: SparseSet::new(cover.sites()),
            cost: 0,
            uncovered,
            weights: vec![1; cover.targets()],
            coverage: vec![(0, 0); cover.targets()],
            worth: cover.covers.iter().map(|targets| targets.len() as i64).collect(),
            moved_at: vec![0; cover.sites()],
            moves: 1,
            work: 0,
            rng: ChaCha8Rng::seed_from_u64(0),
        }
    }

    /// Replaces `best` by any cheaper cover met in about `effort` nanoseconds' work. It stops early
    /// at the cost `least`.
    pub(super) fn improve(
        &mut self,
        cover: &SetCover,
        best: &mut Option<Vec<u32>>,
        least: usize,
        effort: u64,
        run: &Run,
    ) -> Limited<()> {
        let mut to_beat = best.as_ref().map_or(usize::MAX, |sites| cover.cost(sites));
        let (end, mut next_tick) = (self.work.saturating_add(effort), self.work);
        while to_beat > least && self.work < end {
            if self.work >= next_tick {
                run.tick(0)?;
                next_tick = self.work + (1 << 19);
            }
            self.moves += 1;
            if self.uncovered.members.is_empty() {
                self.drop_idle(cover);
                if self.cost < to_beat {
                    (to_beat, *best) = (self.cost, Some(self.chosen.members.clone()));
                }
                if !self.drop_one(cover) {
                    break;
                }
                continue;
            }
            self.add_one(cover);
            while self.cost >= to_beat && self.drop_one(cover) {}
            // The first cover is built greedily, unless conflicts get in the way.
            if best.is_some() || self.moves > cover.targets() as u64 {
                self.weigh_uncovered(cover);
            }
        }
        Ok(())
    }

    fn add_one(&mut self, cover: &SetCover) {
        let target = any_of(&self.uncovered, &mut self.rng);
        let mut best = (false, f32::MIN, 0, 0);
        for &site in &cover.guardians[target as usize] {
            let conflicts = &cover.conflicts[site as usize];
            let evicted = conflicts.iter().filter(|&&other| self.chosen.contains(other));
            let lost: i64 = evicted.map(|&other| self.worth[other as usize]).sum();
            let age = self.moves - self.moved_at[site as usize];
            let rate =
                (self.worth[site as usize] - lost) as f32 / cover.costs[site as usize] as f32;
            let merit = (age > 2 + (self.moves & 1), rate, age, site);
            if merit > best {
                best = merit;
            }
            self.work += 6 + conflicts.len() as u64;
        }
        for &other in &cover.conflicts[best.3 as usize] {
            if self.chosen.contains(other) {
                self.flip(cover, other);
            }
        }
        self.flip(cover, best.3);
    }

    /// Drops the site that is least missed, sparing the newest if it can. False if there is none.
    fn drop_one(&mut self, cover: &SetCover) -> bool {
        let mut best = None;
        let size = self.chosen.members.len();
        for index in 0..size.min(TOURNAMENT) {
            let site = if size > TOURNAMENT {
                any_of(&self.chosen, &mut self.rng)
            } else {
                self.chosen.members[index]
            };
            let moved_at = self.moved_at[site as usize];
            let rate = self.worth[site as usize] as f32 / cover.costs[site as usize] as f32;
            let loss = (moved_at == self.moves, rate, moved_at, site);
            if best.is_none_or(|least| loss < least) {
                best = Some(loss);
            }
            self.work += 4;
        }
        best.map(|(.., site)| self.flip(cover, site)).is_some()
    }

    fn drop_idle(&mut self, cover: &SetCover) {
        for site in self.chosen.members.clone() {
            if self.worth[site as usize] == 0 {
                self.flip(cover, site);
            }
        }
        self.work += self.chosen.members.len() as u64;
    }

    fn weigh_uncovered(&mut self, cover: &SetCover) {
        for &target in &self.uncovered.members {
            self.weights[target as usize] += 1;
            let sites = &cover.guardians[target as usize];
            sites.iter().for_each(|&site| self.worth[site as usize] += 1);
            self.work += 4 + sites.len() as u64;
        }
    }

    fn flip(&mut self, cover: &SetCover, site: u32) {
        let is_added = !self.chosen.contains(site);
        if is_added {
            self.chosen.insert(site);
            self.cost += cover.costs[site as usize] as usize;
        } else {
            self.chosen.remove(site);
            self.cost -= cover.costs[site as usize] as usize;
        }
        self.moved_at[site as usize] = self.moves;
        let worth = self.worth[site as usize];
        for &target in &cover.covers[site as usize] {
            let (count, xor) = &mut self.coverage[target as usize];
            let (others, other) = if is_added { (*count, *xor) } else { (*count - 1, *xor ^ site) };
            (*count, *xor) = (others + u32::from(is_added), *xor ^ site);
            let weight = self.weights[target as usize];
            let change = if is_added { -weight } else { weight };
            if others == 1 {
                self.worth[other as usize] += change;
            } else if others == 0 {
                let sites = &cover.guardians[target as usize];
                sites.iter().for_each(|&site| self.worth[site as usize] += change);
                if is_added {
                    self.uncovered.remove(target)
                } else {
                    self.uncovered.insert(target)
                }
                self.work += 8 + sites.len() as u64;
            }
            self.work += 6;
        }
        self.worth[site as usize] = worth;
    }
}

fn any_of(bag: &SparseSet, rng: &mut ChaCha8Rng) -> u32 {
    bag.members[((u64::from(rng.next_u32()) * bag.members.len() as u64) >> 32) as usize]
}
