//! The depth-first walk below a start.

use std::ops::ControlFlow;

use multiversion::multiversion;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::needs::{Appraiser, Outlook};
use super::node::{Branch, Decision};
use super::starts::{Company, Start};
use super::tables::Tables;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Placement;
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::Bits;
use crate::limits::Limited;

const NODES_PER_TICK: u64 = 2048;

/// What the walks of one search share.
pub(super) struct Tree<'a, const W: usize> {
    pub tables: &'a Tables<W>,
    pub companies: &'a [Company<W>],
    /// The orbits of which an arrangement must be a union. `None` for the trivial group.
    pub orbits: Option<&'a Orbits>,
    pub score: usize,
}

/// What a walk tells of its course. Any of these can end it.
pub(super) trait Listener<const W: usize> {
    fn tick(&mut self, nodes: u64) -> ControlFlow<()>;

    /// A complete arrangement that the search could not rule out.
    fn leaf(&mut self, node: &Branch<W>) -> ControlFlow<()>;

    /// Offers a node that lacks one piece, and answers whether it has dealt with all its leaves.
    fn twig(&mut self, _node: &Branch<W>) -> bool {
        false
    }
}

pub(super) struct Walker<'a, const W: usize> {
    tree: &'a Tree<'a, W>,
    nodes: Vec<Branch<W>>,
    appraiser: Appraiser,
}

impl<const W: usize> Tree<'_, W> {
    fn branch_of(&self, piece: Placement) -> Option<Decision> {
        let (squad, site) =
            (piece as usize / self.tables.sites, piece as usize % self.tables.sites);
        let holds = |company: &Company<W>| company.squad == squad && company.region.contains(site);
        Some(Decision::new(self.companies.iter().position(holds)?, site))
    }

    fn mates(&self, orbits: &Orbits, branch: Decision) -> impl Iterator<Item = Decision> {
        let squad = self.companies[usize::from(branch.company)].squad;
        let piece = (squad * self.tables.sites + usize::from(branch.site)) as Placement;
        orbits.members()[orbits.orbit_of(piece)].iter().filter_map(|&mate| self.branch_of(mate))
    }
}

impl<'a, const W: usize> Walker<'a, W> {
    pub(super) fn new(tree: &'a Tree<'a, W>) -> Walker<'a, W> {
        let appraiser = Appraiser::new(tree.companies.len(), tree.tables.sites);
        Walker { tree, nodes: Vec::new(), appraiser }
    }

    /// Goes down from a start by the branches with these numbers. Gives the number of branches
    /// where it arrives, which is 0 at a leaf, or `None` if the way is hopeless.
    pub(super) fn go_to(&mut self, start: &Start, path: &[usize]) -> Option<usize> {
        let tree = self.tree;
        let mut root = Branch::root(tree.tables, tree.companies, &start.counts);
        start
            .banned
            .iter()
            .filter_map(|&piece| tree.branch_of(piece))
            .for_each(|at| root.close(at));
        for &piece in &start.taken {
            root.place(tree.tables, tree.branch_of(piece)?).then_some(())?;
        }
        self.nodes.clear();
        self.nodes.push(root);
        self.examine_once(0).then_some(())?;
        for (depth, &number) in path.iter().enumerate() {
            (0..number).for_each(|_| self.pass_over(depth));
            self.descend_once(depth).then_some(())?;
        }
        Some(self.nodes[path.len()].branches.len())
    }

    /// Whether the node at this depth lacks so few pieces, of which the last is not placed on each
    /// site in turn.
    pub(super) fn counts_in_bulk(&self, depth: usize, lacking: usize) -> bool {
        self.nodes[depth].lacking <= lacking
            && self.tree.tables.is_exact
            && self.tree.orbits.is_none()
    }

    /// Walks all that is below where `go_to` arrived, at this depth.
    pub(super) fn walk(&mut self, depth: usize, listener: &mut dyn Listener<W>) -> ControlFlow<()> {
        walk_below(self, depth, listener)
    }

    /// Knuth's estimate of the number of nodes below the start, from one random path. The path
    /// leans toward nodes with many branches, since a few of those hold most of the tree.
    pub(super) fn probe(&mut self, start: &Start, rng: &mut ChaCha8Rng, run: &Run) -> Limited<f64> {
        let (mut size, mut peers, mut depth) = (1.0, 1.0, 0);
        if self.go_to(start, &[]).is_none() {
            return Ok(size);
        }
        loop {
            let (branches, mut alive, mut kept) = (self.nodes[depth].branches.len(), 0u64, None);
            run.tick(0)?;
            if self.counts_in_bulk(depth, 1) {
                return Ok(size + peers);
            }
            size += peers * branches as f64;
            for _ in 0..branches {
                if self.descend_once(depth) {
                    let child = &self.nodes[depth + 1];
                    let promise =
                        1 + (child.branches.len() as u64).pow(child.lacking.min(3) as u32);
                    alive += promise;
                    if rng.random_range(0..alive) < promise {
                        kept = Some((child.clone(), promise));
                    }
                }
            }
            let Some((kept, promise)) = kept else { return Ok(size) };
            depth += 1;
            peers *= alive as f64 / promise as f64;
            self.nodes[depth] = kept;
        }
    }

    // These keep the hot code from being copied into every caller.
    #[inline(never)]
    fn descend_once(&mut self, depth: usize) -> bool {
        self.take(depth) && self.examine_once(depth + 1)
    }

    #[inline(never)]
    fn examine_once(&mut self, depth: usize) -> bool {
        self.examine(depth)
    }

    #[inline(always)]
    fn pass_over(&mut self, depth: usize) {
        let node = &mut self.nodes[depth];
        let branch = node.branches[node.next];
        node.next += 1;
        match self.tree.orbits {
            _ if branch == Decision::PASS => {}
            None => node.close(branch),
            Some(orbits) => self.tree.mates(orbits, branch).for_each(|mate| node.close(mate)),
        }
    }

    /// Makes the child on a node's next branch. False if there is none.
    #[inline(always)]
    fn take(&mut self, depth: usize) -> bool {
        if self.nodes.len() == depth + 1 {
            self.nodes.push(self.nodes[depth].clone());
        }
        let [node, child, ..] = &mut self.nodes[depth..] else { return false };
        let (tree, branch) = (self.tree, node.branches[node.next]);
        child.copy(node);
        let is_placed = match tree.orbits {
            _ if branch == Decision::PASS => true,
            None => child.place(tree.tables, branch),
            Some(orbits) => tree.mates(orbits, branch).all(|mate| child.place(tree.tables, mate)),
        };
        self.pass_over(depth);
        is_placed
    }

    /// Prunes a node and chooses its branches. False if it is hopeless.
    #[inline(always)]
    fn examine(&mut self, depth: usize) -> bool {
        let (Tree { tables, companies, score, .. }, node) = (self.tree, &mut self.nodes[depth]);
        node.branches.clear();
        node.next = 0;
        if !tables.spoiled.is_empty() && !node.keep_safe(tables, *score) {
            return false;
        }
        if tables.needs.most() > 0 {
            let spare = if tables.needs.is_soft { *score } else { 0 };
            let verdict = self.appraiser.branch(node, tables, spare);
            if verdict != Outlook::Free {
                return verdict == Outlook::Branched && !node.branches.is_empty();
            }
        }
        node.branch_on_room(tables, companies)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn walk_below<const W: usize>(
    walker: &mut Walker<'_, W>,
    top: usize,
    listener: &mut dyn Listener<W>,
) -> ControlFlow<()> {
    if walker.nodes[top].lacking == 0 {
        return listener.leaf(&walker.nodes[top]);
    }
    let (mut depth, mut nodes) = (top, 0);
    loop {
        let node = &walker.nodes[depth];
        if node.next == node.branches.len() {
            if depth == top {
                return listener.tick(nodes + 1);
            }
            depth -= 1;
            continue;
        }
        nodes += 1;
        if nodes == NODES_PER_TICK {
            listener.tick(std::mem::take(&mut nodes))?;
        }
        if !walker.take(depth) {
            continue;
        }
        let child = &walker.nodes[depth + 1];
        if child.lacking == 1 && walker.counts_in_bulk(depth + 1, 1) && listener.twig(child) {
            continue;
        }
        if walker.examine(depth + 1) {
            match &walker.nodes[depth + 1] {
                child if child.lacking == 0 => listener.leaf(child)?,
                _ => depth += 1,
            }
        }
    }
}

impl<const W: usize> Branch<W> {
    /// The squad of the one piece that is lacking, and its open sites.
    pub(super) fn last_reserve(&self) -> (usize, Bits<W>) {
        let reserve = self.reserves.iter().find(|reserve| reserve.count > 0);
        reserve.map_or((0, Bits::EMPTY), |reserve| (reserve.squad, reserve.open))
    }
}
