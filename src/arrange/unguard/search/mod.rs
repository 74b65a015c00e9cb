//! Walking a tree of branches: to count, find, draw or list its sets, or to estimate its size.

pub(super) mod bitset;
pub(super) mod branch;
pub(super) mod priced;
pub(super) mod pricing;
pub(super) mod tree;
pub(super) mod worker;

use std::collections::BinaryHeap;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;

use super::conflicts::Vertex;
use super::effort::{Dice, ENDLESS, Effort, Meter};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::shared::counts::{Counts, Window, by_size};
use crate::arrange::shared::jobs::{Job, Jobs, SUBJOBS, Tally, Wanted};
use crate::arrange::shared::product::Sets;
use crate::frontier::random_below;
use crate::limits::Limited;
use branch::Branch;
use tree::{Branches, Searcher, Tree};
use worker::Worker;

/// The fewest and the most branches that an estimate follows at each depth.
const PROBES: (usize, usize) = (16, 2048);
/// A second estimate costs a small share of the first one's result, or of this.
const CLOSEST_LOOK: Effort = 200_000_000;
/// What it costs to make a batch's children one by one.
const EXPANSION_EFFORT: Effort = 1000;
const BRANCHES_PER_SHARD: usize = 16;
/// Threads share a branch for about so much effort, but no more than so many branches.
const BRANCH_EFFORT: Effort = 100_000;
const MOST_BRANCHES: usize = 8192;
/// A branch that is still symmetric with so many pieces goes faster without the symmetry.
const DEEPEST_SYMMETRY: usize = 10;
/// The number of branches that a sample is drawn among at each turn.
const SAMPLE_SPREAD: usize = 64;

/// A search for the independent sets whose weight is in a window.
pub(super) trait Search: Send + Sync {
    /// The likely effort of a count; or `ENDLESS` if that is above `limit`, or if to tell would take
    /// more than `limit / thrift`.
    fn estimate(&self, window: Window, limit: Effort, thrift: Effort, run: &Run)
    -> Limited<Effort>;

    /// `likely` is the estimate, which says how finely to cut the work.
    fn count(&self, window: Window, likely: Effort, shard: Shard, run: &Run) -> Limited<Counts>;

    fn first(&self, window: Window, likely: Effort, run: &Run) -> Limited<Option<Vec<Vertex>>>;

    /// A set, if one turns up within the budget.
    fn dive(&self, window: Window, budget: Effort, run: &Run) -> Limited<Option<Vec<Vertex>>>;

    /// The window must be of one weight.
    fn sample(
        &self,
        window: Window,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Vec<Vertex>>>;

    fn sets<'a>(&'a self, window: Window, run: &'a Run) -> Sets<'a>;
}

impl<T: Tree> Searcher<T> {
    /// Expands the branches with the most open vertices, until there are enough or too few remain.
    fn split(
        &self,
        mut fresh: Branches<T>,
        enough: usize,
        worker: &mut Worker,
    ) -> Limited<Branches<T>> {
        let (mut all, mut queue, mut leaves) = (Vec::new(), BinaryHeap::new(), Vec::new());
        for _ in 0..4 * enough {
            for branch in fresh.drain(..) {
                queue.push((self.tree.open_count(&branch.open), all.len()));
                all.push(Some(branch));
            }
            if queue.is_empty() || queue.len() >= enough || worker.is_over() {
                break;
            }
            let largest = std::iter::from_fn(|| all[queue.pop()?.1].take());
            let mut batch: Branches<T> = largest.take(T::BATCH).collect();
            self.finish_small(&mut batch, worker)?;
            let (nodes, effort) =
                (batch.len(), self.expand(batch, worker.window, &mut fresh, &mut leaves));
            leaves.drain(..).for_each(|leaf| worker.record(leaf));
            worker.meter.spend(nodes as u64, effort)?;
        }
        worker.meter.flush()?;
        fresh
            .extend(queue.into_sorted_vec().into_iter().rev().filter_map(|(_, at)| all[at].take()));
        Ok(fresh)
    }

    /// Removes and tallies the branches that need no more branching.
    fn finish_small(&self, batch: &mut Branches<T>, worker: &mut Worker) -> Limited<()> {
        for at in (0..batch.len()).rev() {
            if self.tree.last_effort(&batch[at], worker.window).is_some()
                && self.tree.finish(&batch[at], worker)?
            {
                batch.remove(at);
            }
        }
        Ok(())
    }

    fn explore(&self, mut stack: Branches<T>, worker: &mut Worker, run: &Run) -> Limited<()> {
        let mut leaves = Vec::new();
        let (mut claim, mut claimed) = (run.claim(0)?, 0);
        while !stack.is_empty() && !worker.is_over() {
            if stack.len() > claimed {
                claimed = stack.len() + T::BATCH;
                claim.resize((claimed + 4 * T::BATCH) * self.tree.branch_bytes())?;
            }
            let mut batch = Vec::new();
            while batch.len() < T::BATCH
                && let Some(branch) = stack.pop()
            {
                let is_symmetric = branch.group > 1 && branch.taken.len() < DEEPEST_SYMMETRY;
                if is_symmetric || !self.tree.finish(&branch, worker)? {
                    batch.push(branch);
                }
            }
            batch.reverse();
            let (nodes, effort) =
                (batch.len(), self.expand(batch, worker.window, &mut stack, &mut leaves));
            leaves.drain(..).for_each(|leaf| worker.record(leaf));
            worker.meter.spend(nodes as u64, effort)?;
        }
        worker.meter.flush()
    }

    /// Searches the whole tree, or a shard's branches of it. How the work is cut does not depend on
    /// the number of threads.
    fn work(&self, window: Window, likely: Effort, wanted: Wanted, run: &Run) -> Limited<Tally> {
        let (mut own, mut branches) = (Worker::new(window, wanted, run), vec![self.root()]);
        let (shard, of_branches) = match wanted {
            Wanted::Count(shard) => (shard, Wanted::Count(Shard::WHOLE)),
            Wanted::First => (Shard::WHOLE, wanted),
        };
        if shard != Shard::WHOLE {
            let enough = BRANCHES_PER_SHARD.saturating_mul(shard.count).min(1 << 18);
            let _claim = run.claim(enough * self.tree.branch_bytes())?;
            let all = self.split(branches, enough, &mut own)?.into_iter().enumerate();
            branches = all.filter(|&(at, _)| shard.owns(at)).map(|(_, branch)| branch).collect();
            if !shard.owns(0) {
                own.tally.counts.clear();
            }
        }
        // Boards too large to finish get fewer jobs, so that memory does not stop them first.
        let room = (run.memory_left() / 4).min(1 << 25);
        let worthwhile = likely / shard.count as Effort / BRANCH_EFFORT / T::BATCH as Effort;
        let most = (room / self.tree.branch_bytes()).clamp(1, MOST_BRANCHES);
        let enough = (worthwhile + 4).min(most as Effort) as usize;
        let name = (self.tree.graph(), self.tree.name(), &self.symmetries, window, shard);
        let jobs = Jobs::new(of_branches, run).named(name);
        Ok(own.tally.then(self.share_out(branches, enough, window, jobs, run)?))
    }

    /// Cuts these branches into about `enough`, and searches them as jobs.
    fn share_out(
        &self,
        branches: Branches<T>,
        enough: usize,
        window: Window,
        jobs: Jobs,
        run: &Run,
    ) -> Limited<Tally> {
        let mut own = Worker::new(window, jobs.wanted, run);
        let branches = self.split(branches, enough, &mut own)?;
        if own.is_over() {
            return Ok(own.tally);
        }
        let _claim = run.claim(branches.len() * self.tree.branch_bytes())?;
        let stacks: Vec<_> = branches.chunks(T::BATCH.div_ceil(4)).collect();
        let wanted = jobs.wanted;
        let explored = |job: &Job| {
            let stack = stacks[job.number].to_vec();
            if let Some(jobs) = job.subjobs() {
                return self.share_out(stack, SUBJOBS, window, jobs, run);
            }
            let mut worker = Worker::new(window, wanted, run);
            worker.job = Some(job);
            self.explore(stack, &mut worker, run).map(|()| worker.tally)
        };
        Ok(own.tally.then(jobs.run(stacks.len(), enough, &explored)?))
    }

    /// Knuth's estimate, following several branches at once to steady it.
    fn probe(
        &self,
        window: Window,
        probes: usize,
        (limit, allowance): (Effort, Effort),
        meter: &mut Meter,
    ) -> Limited<Effort> {
        let (mut level, mut scale, mut total) = (vec![self.root()], 1.0, 0.0);
        let mut dice = Dice::new();
        while !level.is_empty() {
            let mut effort = 0;
            level.retain(|branch| {
                self.tree.last_effort(branch, window).map(|last| effort += last).is_none()
            });
            let mut children = Vec::new();
            while !level.is_empty() {
                let batch = level.split_off(level.len().saturating_sub(T::BATCH));
                // A batch that stands for many would be filled in a real search.
                let filled = if scale > 1.0 { batch.len() } else { T::BATCH };
                let spent = self.expand(batch, window, &mut children, &mut Vec::new());
                meter.spend(0, spent + EXPANSION_EFFORT)?;
                effort += spent * filled as Effort / T::BATCH as Effort;
            }
            total += scale * effort as f64;
            if total > limit as f64 || meter.spent() > allowance {
                return Ok(ENDLESS);
            }
            // Every so many children are kept, which spreads them over their parents.
            let (all, kept) = (children.len(), children.len().min(probes));
            let offset = dice.below(all);
            let is_kept = |&(at, _): &(usize, _)| (at * kept + offset) % all < kept;
            level =
                children.into_iter().enumerate().filter(is_kept).map(|(_, child)| child).collect();
            scale *= all as f64 / kept.max(1) as f64;
        }
        Ok(total as Effort)
    }
}

impl<T: Tree> Search for Searcher<T> {
    /// A long search is worth a closer look.
    fn estimate(
        &self,
        window: Window,
        limit: Effort,
        thrift: Effort,
        run: &Run,
    ) -> Limited<Effort> {
        let _claim = run.claim((2 * PROBES.0 + 4 * T::BATCH) * self.tree.branch_bytes())?;
        let mut meter = Meter::new(run);
        let rough = self.probe(window, PROBES.0, (limit, limit / thrift), &mut meter)?;
        let affordable = rough.min(CLOSEST_LOOK) / thrift / 8 / meter.spent().max(1);
        if rough == ENDLESS || affordable < 3 {
            return Ok(rough);
        }
        self.probe(
            window,
            (PROBES.0 * affordable as usize).min(PROBES.1),
            (limit, ENDLESS),
            &mut meter,
        )
    }

    fn count(&self, window: Window, likely: Effort, shard: Shard, run: &Run) -> Limited<Counts> {
        let counts = self.work(window, likely, Wanted::Count(shard), run)?.counts;
        Ok(by_size(counts.into_iter().map(|(weight, count)| (weight[0], count.into()))))
    }

    fn first(&self, window: Window, likely: Effort, run: &Run) -> Limited<Option<Vec<Vertex>>> {
        Ok(self.work(window, likely, Wanted::First, run)?.example)
    }

    fn dive(&self, window: Window, budget: Effort, run: &Run) -> Limited<Option<Vec<Vertex>>> {
        let mut worker = Worker::new(window, Wanted::First, run);
        worker.budget = budget;
        self.explore(vec![Branch { group: 0, ..self.root() }], &mut worker, run)?;
        Ok(worker.tally.example)
    }

    /// Draws a branch in proportion to its count, again and again, then a symmetry of the result.
    fn sample(
        &self,
        window: Window,
        rng: &mut ChaCha8Rng,
        run: &Run,
    ) -> Limited<Option<Vec<Vertex>>> {
        let mut drawn = self.root();
        while drawn.weight < window.most {
            let mut branches = vec![drawn];
            let mut leaves = Vec::new();
            while (1..SAMPLE_SPREAD).contains(&branches.len()) {
                let batch: Branches<T> = branches.drain(..branches.len().min(T::BATCH)).collect();
                run.tick(batch.len() as u64)?;
                self.expand(batch, window, &mut branches, &mut leaves);
            }
            branches.extend(leaves);
            let all = Wanted::Count(Shard::WHOLE);
            let tally = Jobs::new(all, run).run(branches.len(), 0, &|job| {
                let (mut worker, mut tally) = (Worker::new(window, all, run), Tally::default());
                self.explore(vec![branches[job.number].clone()], &mut worker, run)?;
                tally.add(&[job.number], worker.tally.total());
                Ok(tally)
            })?;
            let counts: Vec<u128> = (0..branches.len()).map(|at| tally.counts[&[at][..]]).collect();
            let total = tally.total();
            if total == 0 {
                return Ok(None);
            }
            let (lot, mut passed) = (random_below(&total.into(), rng), BigUint::ZERO);
            let at = counts
                .iter()
                .take_while(|&&count| {
                    passed += count;
                    passed <= lot
                })
                .count();
            drawn = branches.swap_remove(at);
        }
        if !self.symmetries.is_empty() {
            let lot = random_below(&self.symmetries.len().into(), rng);
            let symmetry = &self.symmetries[lot.iter_u32_digits().next().unwrap_or(0) as usize];
            drawn.taken.iter_mut().for_each(|vertex| *vertex = symmetry[*vertex as usize]);
        }
        Ok(Some(drawn.taken))
    }

    fn sets<'a>(&'a self, window: Window, run: &'a Run) -> Sets<'a> {
        let (mut stack, mut leaves) = (vec![Branch { group: 0, ..self.root() }], Vec::new());
        let mut meter = Meter::new(run);
        Box::new(std::iter::from_fn(move || {
            while leaves.is_empty() && !stack.is_empty() {
                let batch = stack.split_off(stack.len().saturating_sub(T::BATCH));
                let (nodes, effort) =
                    (batch.len(), self.expand(batch, window, &mut stack, &mut leaves));
                let fits = run.claim(stack.len() * self.tree.branch_bytes()).map(drop);
                if let Err(stop) = fits.and_then(|()| meter.spend(nodes as u64, effort)) {
                    return Some(Err(stop));
                }
            }
            leaves.pop().map(|leaf| Ok(leaf.taken))
        }))
    }
}
