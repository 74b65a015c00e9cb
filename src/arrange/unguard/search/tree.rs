//! How a search branches, with the graph's symmetries used to skip branches that are alike.

use super::branch::Branch;
use super::worker::Worker;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::shared::counts::Window;
use crate::arrange::unguard::bound::cliques::Clique;
use crate::arrange::unguard::bound::packing::PackingRow;
use crate::arrange::unguard::conflicts::{Conflicts, Vertex};
use crate::arrange::unguard::effort::Effort;
use crate::limits::Limited;

/// A way to hold open vertices, to bound their weight and to choose among them.
pub(crate) trait Tree: Send + Sync {
    type Open: Clone + Send + Sync;

    /// The number of branches that are best assessed together.
    const BATCH: usize;

    fn graph(&self) -> &Conflicts;

    /// Tells this tree from any other on the same graph, for the checkpoint.
    fn name(&self) -> &[PackingRow];

    fn all_open(&self) -> Self::Open;

    /// About the memory that a branch holds.
    fn branch_bytes(&self) -> usize;

    fn is_open(&self, open: &Self::Open, vertex: Vertex) -> bool;

    fn open_count(&self, open: &Self::Open) -> usize;

    fn close(&self, open: &mut Self::Open, vertex: Vertex);

    fn close_neighbours(&self, open: &mut Self::Open, vertex: Vertex);

    /// For each branch, `None` if it has no set of weight `least` or more; else a clique of open
    /// vertices to branch on, empty only if none is open. It may take or close vertices where that
    /// loses no such set. Also gives the effort that a search spends on this.
    fn assess(
        &self,
        batch: &mut [Branch<Self::Open>],
        least: usize,
    ) -> (Vec<Option<Clique>>, Effort);

    /// Tallies the whole branch, if there is a faster way than branching; else answers false.
    fn finish(&self, branch: &Branch<Self::Open>, worker: &mut Worker) -> Limited<bool>;

    /// The effort of `finish` on a branch that needs no more branching, in an estimate.
    fn last_effort(&self, branch: &Branch<Self::Open>, window: Window) -> Option<Effort>;

    fn take(&self, branch: &mut Branch<Self::Open>, vertex: Vertex) {
        self.close(&mut branch.open, vertex);
        self.close_neighbours(&mut branch.open, vertex);
        branch.taken.push(vertex);
        branch.weight += self.graph().weight(vertex);
    }
}

pub(crate) struct Searcher<T> {
    pub tree: T,
    /// A small group, the identity first; or none.
    pub symmetries: Vec<Permutation>,
}

pub(crate) type Branches<T> = Vec<Branch<<T as Tree>::Open>>;

impl<T: Tree> Searcher<T> {
    pub(crate) fn root(&self) -> Branch<T::Open> {
        let group = (1 << self.symmetries.len()) - 1;
        Branch { open: self.tree.all_open(), taken: Vec::new(), weight: 0, copies: 1, group }
    }

    /// Turns a batch into its children and its wanted sets.
    pub(crate) fn expand(
        &self,
        mut batch: Branches<T>,
        window: Window,
        children: &mut Branches<T>,
        leaves: &mut Branches<T>,
    ) -> Effort {
        leaves.extend(batch.extract_if(.., |branch| branch.weight == window.most));
        let (verdicts, effort) = self.tree.assess(&mut batch, window.least);
        for (mut branch, clique) in batch.into_iter().zip(verdicts) {
            let Some(clique) = clique.filter(|_| branch.weight <= window.most) else { continue };
            let fits = |child: &Branch<T::Open>| child.weight <= window.most;
            if clique.is_empty() {
                leaves.extend(Some(branch).filter(|leaf| leaf.weight >= window.least));
            } else if branch.group > 1 {
                children
                    .extend(self.orbit_children(&branch, clique[clique.len() / 2]).filter(fits));
            } else {
                clique.iter().for_each(|&vertex| self.tree.close(&mut branch.open, vertex));
                let first = children.len();
                children.extend(
                    clique
                        .iter()
                        .rev()
                        .map(|&vertex| {
                            let mut child = branch.clone();
                            self.tree.take(&mut child, vertex);
                            child
                        })
                        .filter(fits),
                );
                children.insert(first, branch);
            }
        }
        effort
    }

    /// Decides the whole orbit of a vertex, in one way out of each class of symmetric ways.
    fn orbit_children(
        &self,
        branch: &Branch<T::Open>,
        vertex: Vertex,
    ) -> impl Iterator<Item = Branch<T::Open>> {
        let group: Vec<usize> =
            (0..self.symmetries.len()).filter(|at| branch.group >> at & 1 == 1).collect();
        let mut orbit: Vec<Vertex> =
            group.iter().map(|&at| self.symmetries[at][vertex as usize]).collect();
        orbit.sort_unstable();
        orbit.dedup();
        // A member that is no longer open is in every wanted set or in none, and so are the others.
        let is_taken = orbit.iter().any(|member| branch.taken.contains(member));
        let is_open = orbit.iter().all(|&member| self.tree.is_open(&branch.open, member));
        let mut ways = self.tree.graph().independent_sets(&orbit);
        ways.retain(|&way| is_open || way == if is_taken { (1 << orbit.len()) - 1 } else { 0 });
        ways.into_iter().filter_map(move |way| {
            let members =
                || (0..orbit.len()).filter(|bit| way >> bit & 1 == 1).map(|bit| orbit[bit]);
            let mut stabiliser = 0u32;
            for &at in &group {
                let bit =
                    |member| orbit.partition_point(|&v| v < self.symmetries[at][member as usize]);
                let image = members().fold(0, |image, member| image | 1 << bit(member));
                if image < way {
                    return None;
                }
                stabiliser |= u32::from(image == way) << at;
            }
            let mut child = branch.clone();
            child.group = stabiliser;
            child.copies *= group.len() as u32 / stabiliser.count_ones();
            for member in members().filter(|member| !branch.taken.contains(member)) {
                self.tree
                    .is_open(&child.open, member)
                    .then(|| self.tree.take(&mut child, member))?;
            }
            orbit.iter().for_each(|&member| self.tree.close(&mut child.open, member));
            Some(child)
        })
    }
}
