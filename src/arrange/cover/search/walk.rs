//! Depth-first search. Each fork tries the guardians of one target in turn, and rules out each
//! after its turn, so that every cover is met once.

use multiversion::multiversion;

use super::tables::Tables;
use super::weighing::{Amounts, Balance, Remainder, Weigher};
use crate::board::Bits;
use crate::limits::{Claim, Limited};

/// The weigher's steps at a node with room for three more sites, for four, and for more. It starts
/// from the parent's weights, so only the root needs many.
const STEPS: [usize; 3] = [5, 14, 24];
const ROOT_STEPS: usize = 200;
/// The work between looks at the limits: about a millisecond.
const TICK: u64 = 1 << 20;

/// What a search looks for.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Quest {
    /// The most that a cover may cost.
    pub limit: usize,
    /// Whether a cover goes on taking sites until it costs just that.
    pub is_exact: bool,
    /// Whether only the first of each set of symmetric covers is met.
    pub skips_images: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Branch<const W: usize> {
    pub taken: Bits<W>,
    /// The sites that may still be taken.
    pub live: Bits<W>,
    needed: Bits<W>,
    pub budget: usize,
}

/// The sites to try, and how many have had their turn or are having it.
#[derive(Clone, Default)]
struct Fork {
    sites: Vec<u32>,
    tried: usize,
}

/// A subtree, with the forks that lead to it.
#[derive(Clone)]
pub(super) struct Subtree<const W: usize> {
    node: Branch<W>,
    balance: Balance<W>,
    forks: Vec<Fork>,
}

impl<const W: usize> Subtree<W> {
    pub(super) fn root(tables: &Tables<W>, quest: Quest) -> Subtree<W> {
        let (live, needed) =
            ((0..tables.covers.len()).collect(), (0..tables.guardians.len()).collect());
        let node = Branch { taken: Bits::EMPTY, live, needed, budget: quest.limit };
        Subtree {
            node,
            balance: Balance { shares: Amounts::ZERO, weights: Amounts::ZERO },
            forks: Vec::new(),
        }
    }
}

pub(super) struct Walk<'a, const W: usize> {
    tables: &'a Tables<'a, W>,
    quest: Quest,
    /// The depth of the job's node, which is first in `nodes` and `balances`.
    base: usize,
    /// The level of the node that was opened last, once one has been.
    level: Option<usize>,
    nodes: Vec<Branch<W>>,
    balances: Vec<Balance<W>>,
    /// The forks that lead here from the root.
    forks: Vec<Fork>,
    weigher: Box<Weigher<W>>,
    claim: Claim,
    /// The work done, in about nanoseconds.
    pub work: u64,
    next_tick: u64,
    opened: u64,
}

impl<'a, const W: usize> Walk<'a, W> {
    pub(super) fn new(tables: &'a Tables<'a, W>, quest: Quest) -> Limited<Self> {
        Ok(Walk {
            tables,
            quest,
            base: 0,
            level: None,
            nodes: Vec::new(),
            balances: Vec::new(),
            forks: Vec::new(),
            weigher: Weigher::new(),
            claim: tables.run.claim(0)?,
            work: 0,
            next_tick: 0,
            opened: 0,
        })
    }

    /// The next cover in the subtree that was loaded. It gives up if `goes_on`, which is asked
    /// about once a millisecond, says so.
    pub(super) fn next_cover(&mut self, goes_on: &dyn Fn() -> bool) -> Limited<Option<&Branch<W>>> {
        loop {
            let mut level = 0;
            if let Some(last) = self.level {
                level = last;
                while !self.enter(level)? {
                    let Some(above) = level.checked_sub(1) else {
                        return self.tick().map(|()| None);
                    };
                    level = above;
                }
                level += 1;
            }
            self.level = Some(level);
            if self.work >= self.next_tick && !self.tick().map(|()| goes_on())? {
                return Ok(None);
            }
            if open(self, level) {
                return Ok(Some(&self.nodes[level]));
            }
        }
    }

    /// The subtrees just below this one, or `None` if it is a cover.
    pub(super) fn children(&mut self, subtree: &Subtree<W>) -> Limited<Option<Vec<Subtree<W>>>> {
        self.load(subtree);
        let is_cover = open(self, 0);
        self.tick()?;
        let mut children = Vec::new();
        while self.enter(0)? {
            let forks = self.forks[..=self.base].iter();
            let forks =
                forks.map(|fork| Fork { sites: fork.sites[..fork.tried].to_vec(), ..*fork });
            children.push(Subtree {
                node: self.nodes[1],
                balance: self.balances[0],
                forks: forks.collect(),
            });
        }
        Ok((!is_cover).then_some(children))
    }

    fn tick(&mut self) -> Limited<()> {
        self.next_tick = self.work + TICK;
        self.tables.run.tick(std::mem::take(&mut self.opened))
    }

    pub(super) fn load(&mut self, subtree: &Subtree<W>) {
        (self.base, self.level) = (subtree.forks.len(), None);
        self.forks.clone_from(&subtree.forks);
        self.forks.push(Fork::default());
        self.nodes.clear();
        self.nodes.push(subtree.node);
        self.balances.clear();
        self.balances.push(subtree.balance);
    }

    /// Makes the next child of the node at this level, if it has one.
    #[inline(always)]
    fn enter(&mut self, level: usize) -> Limited<bool> {
        let (tables, fork) = (self.tables, &mut self.forks[self.base + level]);
        let Some(site) = fork.sites.get(fork.tried).map(|&site| site as usize) else {
            return Ok(false);
        };
        fork.tried += 1;
        if self.nodes.len() == level + 1 {
            self.claim.resize((level + 2) * size_of::<Subtree<W>>())?;
            self.nodes.push(self.nodes[level]);
            self.balances.push(self.balances[level]);
            self.forks.push(Fork::default());
        }
        self.nodes[level].live.remove(site);
        let mut child = self.nodes[level];
        child.taken.insert(site);
        child.live -= tables.excludes[site];
        child.needed -= tables.covers[site];
        child.budget -= tables.costs[site] as usize;
        self.nodes[level + 1] = child;
        if child.budget >= 3 * tables.cheapest {
            self.balances.copy_within(level..=level, level + 1);
        }
        Ok(true)
    }

    /// Rules out whatever would make an image of a cover that an earlier turn has dealt with.
    /// False if the node is such an image already.
    #[inline(always)]
    fn rule_out_images(&mut self, level: usize) -> bool {
        let (node, forks) = (&mut self.nodes[level], &self.forks[..self.base + level]);
        self.work += self.tables.symmetries.len() as u64;
        for map in &self.tables.symmetries {
            for (depth, Fork { sites, tried }) in forks.iter().enumerate() {
                // The images of the root's earlier sites are ruled out once, just below it.
                if depth > 0 || forks.len() == 1 {
                    for image in sites[..tried - 1].iter().map(|&site| map[site as usize] as usize)
                    {
                        if node.taken.contains(image) {
                            return false;
                        }
                        node.live.remove(image);
                    }
                }
                if !node.taken.contains(map[sites[tried - 1] as usize] as usize) {
                    break;
                }
            }
        }
        true
    }

    /// Drops the sites that the bound rules out, and forks on the target that promises least work.
    #[inline(always)]
    fn fork_by_weight(&mut self, level: usize) {
        let (tables, node) = (self.tables, &mut self.nodes[level]);
        let sites = &mut self.forks[self.base + level].sites;
        let balance = &mut self.balances[level];
        let scarce = scarcest(tables, node);
        self.work += 3 * node.needed.len() as u64;
        if scarce.len() <= 1 {
            sites.extend(scarce.iter().map(|site| site as u32));
            return;
        }
        let Branch { live, needed, budget, .. } = *node;
        let rest = Remainder {
            live,
            needed,
            costs: tables.costs,
            covers: &tables.covers,
            guardians: &tables.guardians,
        };
        let room = (budget / tables.cheapest - 3).min(STEPS.len() - 1);
        let steps = if node.taken.is_empty() { ROOT_STEPS } else { STEPS[room] };
        let mut slack = self.weigher.slack(&tables.scales, &rest, balance, budget, steps);
        self.work += 500 + std::mem::take(&mut self.weigher.work);
        if slack < 0 {
            return;
        }
        let burdens = self.weigher.burdens(&tables.scales, slack);
        let mut lightest = (i32::MAX, 0);
        for target in needed.iter() {
            let burden =
                i32::from(burdens.get(target)) * 512 - i32::from(balance.weights.get(target));
            lightest = lightest.min((burden, target));
        }
        let reduced_cost = |site: usize| i64::from(self.weigher.reduced_costs.get(site));
        node.live = live.iter().filter(|&site| reduced_cost(site) <= slack).collect();
        let scarce = tables.guardians[lightest.1] & node.live;
        sites.extend(scarce.iter().map(|site| site as u32));
        sites.sort_unstable_by_key(|&site| {
            (4 * reduced_cost(site as usize) - i64::from(balance.shares.get(site as usize)), site)
        });
        // Ruling out a site that is overloaded takes its excess off the slack.
        let is_open = |&site: &u32| {
            let cost = reduced_cost(site as usize);
            let fits = cost.max(0) <= slack;
            slack += cost.min(0);
            fits
        };
        sites.retain(is_open);
    }

    /// With room for two sites at most, keeps only the guardians that a second one completes.
    #[inline(always)]
    fn fork_on_pair(&mut self, level: usize) {
        let (tables, node) = (self.tables, &mut self.nodes[level]);
        let scarce = scarcest(tables, node);
        self.work += (2 * node.needed.len() + 10 * scarce.len()) as u64;
        for site in scarce.iter() {
            let needed = node.needed - tables.covers[site];
            if needed.is_empty()
                || !finishers(tables, needed, node.live - tables.excludes[site]).is_empty()
            {
                self.forks[self.base + level].sites.push(site as u32);
            } else {
                node.live.remove(site);
            }
        }
    }

    /// With all covered and budget to spare, forks on the next site to add.
    fn fork_on_spare(&mut self, level: usize) {
        let (costs, node) = (self.tables.costs, &self.nodes[level]);
        let mut left: usize = node.live.iter().map(|site| costs[site] as usize).sum();
        for site in node.live.iter() {
            if left >= node.budget {
                self.forks[self.base + level].sites.push(site as u32);
            }
            left -= costs[site] as usize;
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn open<const W: usize>(walk: &mut Walk<'_, W>, level: usize) -> bool {
    let (tables, fork) = (walk.tables, &mut walk.forks[walk.base + level]);
    fork.sites.clear();
    fork.tried = 0;
    walk.work += 20;
    walk.opened += 1;
    if walk.quest.skips_images && !walk.rule_out_images(level) {
        return false;
    }
    let node = &mut walk.nodes[level];
    node.live = tables.affordable(node.live, node.budget);
    if node.needed.is_empty() {
        if !walk.quest.is_exact || node.budget == 0 {
            return true;
        }
        walk.fork_on_spare(level);
    } else if node.budget < 2 * tables.cheapest {
        let last = finishers(tables, node.needed, node.live);
        walk.forks[walk.base + level].sites.extend(last.iter().map(|site| site as u32));
    } else if node.budget < 3 * tables.cheapest {
        walk.fork_on_pair(level);
    } else {
        walk.fork_by_weight(level);
    }
    false
}

/// The live guardians of the needed target that has fewest.
#[inline(always)]
fn scarcest<const W: usize>(tables: &Tables<W>, node: &Branch<W>) -> Bits<W> {
    let mut least = u64::MAX;
    for target in node.needed.iter() {
        let count = (tables.guardians[target] & node.live).len() as u64;
        least = least.min(count << 16 | target as u64);
    }
    tables.guardians[least as u16 as usize] & node.live
}

/// The sites that cover all these targets alone.
#[inline(always)]
fn finishers<const W: usize>(tables: &Tables<W>, targets: Bits<W>, mut sites: Bits<W>) -> Bits<W> {
    for target in targets.iter() {
        sites &= tables.guardians[target];
        if sites.is_empty() {
            break;
        }
    }
    sites
}
