//! Covers by branch and bound on bit sets, shared out among threads and shards.

mod tables;
mod walk;
mod weighing;

use std::collections::BTreeSet;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use tables::Tables;
pub(super) use walk::Quest;
use walk::{Branch, Subtree, Walk};

use super::components::Part;
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::placement::image;
use crate::arrange::shared::counts::{Counts, Window, multiply, subsets};
use crate::arrange::shared::jobs::{Job, Jobs, SUBJOBS, Tally, Wanted};
use crate::arrange::shared::product::Sets;
use crate::board::with_words;
use crate::limits::Limited;

/// The most sites, and the most targets.
pub(super) const MOST_SITES: usize = 8192;
/// A search is cut into so many jobs or a few more, whatever the threads and shards.
const JOBS: usize = 1024;

pub(super) trait Search {
    /// About how many nanoseconds the quest would take, from a sample of so many nodes a level.
    fn estimate(&self, quest: Quest, breadth: usize) -> Limited<f64>;

    /// The first cover that costs at most `limit`.
    fn find(&self, limit: usize) -> Limited<Option<Vec<u32>>>;

    /// The number of covers of this cost, and the first of them. None may be cheaper.
    fn count_cheapest(&self, cost: usize, shard: Shard) -> Limited<(BigUint, Option<Vec<u32>>)>;

    /// The number of covers of each cost up to `limit`.
    fn count_each(&self, limit: usize, shard: Shard) -> Limited<Counts>;

    /// Streams the covers of this cost.
    fn covers(&self, cost: usize) -> Sets<'_>;
}

/// The search of a part, at the width that holds it. `None` if the part is too large.
pub(super) fn search<'a>(part: &'a Part, run: &'a Run) -> Limited<Option<Box<dyn Search + 'a>>> {
    Ok(with_words!(part.cover.sites().max(part.cover.targets()), W in [1, 2, 3, 4, 12, 128] => {
        Some(Box::new(Tables::<W>::new(part, run)?))
    }, else None))
}

impl Quest {
    /// A quest for one cover at least of each set of symmetric ones, up to this cost.
    pub(super) fn distinct(limit: usize) -> Quest {
        Quest { limit, is_exact: false, skips_images: true }
    }

    pub(super) fn all(limit: usize) -> Quest {
        Quest { skips_images: false, ..Quest::distinct(limit) }
    }
}

impl<const W: usize> Search for Tables<'_, W> {
    fn estimate(&self, quest: Quest, breadth: usize) -> Limited<f64> {
        let mut walk = Walk::new(self, quest)?;
        let (mut level, mut stands_for, mut total) = (vec![Subtree::root(self, quest)], 1.0, 0.0);
        // A wide bit set makes each node dear, in time and in memory.
        let breadth = (breadth * 4 / W.max(4)).max(1);
        let mut rng = ChaCha8Rng::seed_from_u64(breadth as u64);
        while !level.is_empty() {
            // Most nodes are dead ends, so the draw goes on until enough are not.
            let (before, size, mut children, mut fertile) = (walk.work, level.len(), Vec::new(), 0);
            while fertile < breadth && !level.is_empty() {
                let job = level.swap_remove(rng.next_u32() as usize % level.len());
                let below = walk.children(&job)?.unwrap_or_default();
                fertile += usize::from(!below.is_empty());
                children.extend(below);
            }
            stands_for *= size as f64 / (size - level.len()) as f64;
            total += stands_for * (walk.work - before) as f64;
            level = children;
        }
        Ok(total)
    }

    fn find(&self, limit: usize) -> Limited<Option<Vec<u32>>> {
        Ok(self.explore(Quest::distinct(limit), Wanted::First)?.example)
    }

    fn count_cheapest(&self, cost: usize, shard: Shard) -> Limited<(BigUint, Option<Vec<u32>>)> {
        let tally = self.explore(Quest::distinct(cost), Wanted::Count(shard))?;
        Ok((tally.total().into(), tally.example))
    }

    fn count_each(&self, limit: usize, shard: Shard) -> Limited<Counts> {
        let tally = self.explore(Quest::all(limit), Wanted::Count(shard))?.counts;
        let mut counts = Counts::new();
        for (kind, count) in tally {
            let budget = kind[self.by_cost.len()];
            let mut ways = Counts::from([(limit - budget, count.into())]);
            for (&(cost, _), &sites) in self.by_cost.iter().zip(&kind) {
                let window = Window { least: 0, most: limit };
                ways = multiply(&ways, &subsets(sites, cost, budget), window, self.run)?;
            }
            ways.into_iter().for_each(|(cost, ways)| *counts.entry(cost).or_default() += ways);
        }
        Ok(counts)
    }

    fn covers(&self, cost: usize) -> Sets<'_> {
        let quest = Quest { is_exact: true, ..Quest::distinct(cost) };
        let mut walk = match Walk::new(self, quest) {
            Ok(walk) => walk,
            Err(stop) => return Box::new(std::iter::once(Err(stop))),
        };
        walk.load(&Subtree::root(self, quest));
        let mut images = BTreeSet::new();
        let mut next = move || {
            if images.is_empty()
                && let Some(cover) = walk.next_cover(&|| true)?
            {
                let taken = sites(cover);
                images.extend(self.symmetries.iter().map(|map| image(map, &taken)));
                images.insert(taken);
            }
            Ok(images.pop_first())
        };
        Box::new(std::iter::from_fn(move || next().transpose()))
    }
}

impl<const W: usize> Tables<'_, W> {
    fn explore(&self, quest: Quest, wanted: Wanted) -> Limited<Tally> {
        // A shard is told of the same memory as every other, so they all cut alike.
        let enough = JOBS.min(self.run.memory_left() / size_of::<Subtree<W>>() / 32);
        let jobs = Jobs::new(wanted, self.run).named((self.cover, &self.symmetries, quest));
        self.share_out(Subtree::root(self, quest), enough, quest, jobs)
    }

    /// Cuts a subtree into about `enough`, in the order of the tree, and searches them as jobs.
    fn share_out(
        &self,
        top: Subtree<W>,
        enough: usize,
        quest: Quest,
        jobs: Jobs,
    ) -> Limited<Tally> {
        let (mut walk, mut claim) = (Walk::new(self, quest)?, self.run.claim(0)?);
        let (mut subtrees, mut has_split) = (vec![top], true);
        while subtrees.len() < enough && std::mem::take(&mut has_split) {
            let mut finer = Vec::new();
            for subtree in subtrees {
                let children =
                    if finer.len() < 2 * enough { walk.children(&subtree)? } else { None };
                has_split |= children.is_some();
                finer.extend(children.unwrap_or_else(|| vec![subtree]));
                claim.resize(2 * size_of_val(&finer[..]))?;
            }
            subtrees = finer;
        }
        let wants_all = jobs.wanted != Wanted::First;
        let explored = |job: &Job| {
            let subtree = &subtrees[job.number];
            if let Some(jobs) = job.subjobs() {
                return self.share_out(subtree.clone(), SUBJOBS, quest, jobs);
            }
            let (mut tally, mut kind) = (Tally::default(), Vec::new());
            let mut walk = Walk::new(self, quest)?;
            walk.load(subtree);
            while (wants_all || tally.example.is_none())
                && let Some(cover) = walk.next_cover(&|| job.goes_on())?
            {
                tally.example.get_or_insert_with(|| sites(cover));
                if quest.skips_images {
                    tally.add(&[], self.images(cover));
                } else {
                    // Any of the live sites may be added to a cover, so it is tallied by how many
                    // it has of each cost, and by its budget.
                    kind.clear();
                    kind.extend(self.by_cost.iter().map(|(_, sites)| (*sites & cover.live).len()));
                    kind.push(cover.budget);
                    tally.add(&kind, 1);
                }
            }
            Ok(tally)
        };
        jobs.small(!has_split).run(subtrees.len(), enough, &explored)
    }

    /// The number of covers that are images of this one, itself included.
    fn images(&self, Branch { taken, .. }: &Branch<W>) -> u128 {
        let fixes = |map: &&Vec<u32>| taken.iter().all(|site| taken.contains(map[site] as usize));
        let fixing = self.symmetries.iter().filter(fixes).count();
        ((self.symmetries.len() + 1) / (fixing + 1)) as u128
    }
}

fn sites<const W: usize>(cover: &Branch<W>) -> Vec<u32> {
    cover.taken.iter().map(|site| site as u32).collect()
}
