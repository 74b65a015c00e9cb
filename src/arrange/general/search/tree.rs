//! Walks any tree whose nodes stand alone: to estimate its size, share it out as jobs, or list it.

use std::hash::Hash;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::{Arrangement, Visitor, go_on_if};
use crate::arrange::shared::jobs::{Job, Jobs, SUBJOBS, Tally, Wanted};
use crate::limits::Limited;

/// The branches of each level that an estimate follows.
const BREADTH: usize = 96;
/// A tree is cut until there are this many jobs, or by so many levels.
const JOBS: usize = 512;
const JOB_DEPTH: usize = 32;
/// Fewer jobs are not worth waking the other threads for.
const FEW_JOBS: usize = 64;
const NODES_PER_TICK: u64 = 2048;

pub(super) trait Tree: Sync {
    type Branch: Clone + Send + Sync;

    /// The branch that holds every arrangement. `None` if there is plainly no arrangement.
    fn root(&self) -> Option<Self::Branch>;

    /// Gives the branch's arrangement if it is a leaf, and otherwise adds its children in order.
    fn expand(&self, branch: Self::Branch, children: &mut Vec<Self::Branch>)
    -> Option<Arrangement>;

    /// What one branch costs, in nodes and in bytes.
    fn cost(&self) -> (u64, usize);

    /// About how many nodes there are, from a random sample of each level.
    fn size(&self, run: &Run) -> Limited<f64> {
        let (mut level, mut stands_for, mut branches) = (Vec::from_iter(self.root()), 1.0, 0.0);
        let (mut rng, mut claim) = (ChaCha8Rng::seed_from_u64(0), run.claim(0)?);
        while !level.is_empty() {
            branches += stands_for * level.len() as f64;
            stands_for *= level.len() as f64 / level.len().min(BREADTH) as f64;
            level.shuffle(&mut rng);
            level.truncate(BREADTH);
            for branch in std::mem::take(&mut level) {
                self.expand(branch, &mut level);
                claim.resize((BREADTH + level.len()) * self.cost().1)?;
            }
            run.tick(0)?;
        }
        Ok(branches * self.cost().0 as f64)
    }

    /// The tree must depend on nothing but `name`, under which a checkpoint saves its jobs.
    fn explore(&self, name: impl Hash, wanted: Wanted, run: &Run) -> Limited<Tally> {
        share_out(self, Vec::from_iter(self.root()), JOBS, Jobs::new(wanted, run).named(name), run)
    }

    /// Lists until told to stop, or until about `budget` nodes are spent.
    fn list(&self, mut budget: u64, run: &Run, visit: &mut Visitor) -> Limited<()> {
        let mut goes_on = || {
            budget = budget.saturating_sub(NODES_PER_TICK);
            budget > 0
        };
        walk(self, Vec::from_iter(self.root()), &mut goes_on, run, visit).map(drop)
    }
}

/// Cuts these branches into about `enough`, in the order of a walk, and walks them as jobs.
fn share_out<T: Tree + ?Sized>(
    tree: &T,
    mut branches: Vec<T::Branch>,
    enough: usize,
    jobs: Jobs,
    run: &Run,
) -> Limited<Tally> {
    let mut claim = run.claim(0)?;
    for _ in 0..JOB_DEPTH {
        if branches.len() >= enough {
            break;
        }
        run.tick(0)?;
        for branch in std::mem::take(&mut branches) {
            if branches.len() >= enough || tree.expand(branch.clone(), &mut branches).is_some() {
                branches.push(branch);
            }
            claim.resize(2 * branches.len() * tree.cost().1)?;
        }
    }
    let explored = |job: &Job| {
        let top = vec![branches[job.number].clone()];
        if let Some(jobs) = job.subjobs() {
            return share_out(tree, top, SUBJOBS, jobs, run);
        }
        let mut tally = Tally::default();
        tally.nodes = walk(tree, top, &mut || job.goes_on(), run, &mut |arrangement| {
            tally.add(&[], 1);
            tally.example.get_or_insert_with(|| arrangement.to_vec());
            go_on_if(jobs.wanted != Wanted::First)
        })?;
        Ok(tally)
    };
    jobs.small(branches.len() < FEW_JOBS).run(branches.len(), enough, &explored)
}

/// Walks depth first from the branches on the stack, and gives the nodes spent.
fn walk<T: Tree + ?Sized>(
    tree: &T,
    mut stack: Vec<T::Branch>,
    goes_on: &mut dyn FnMut() -> bool,
    run: &Run,
    visit: &mut Visitor,
) -> Limited<u64> {
    let ((cost, bytes), mut claim) = (tree.cost(), run.claim(0)?);
    let (mut spent, mut ticked) = (0, 0);
    while let Some(branch) = stack.pop() {
        let below = stack.len();
        let leaf = tree.expand(branch, &mut stack);
        stack[below..].reverse();
        spent += cost;
        if leaf.is_some_and(|leaf| visit(&leaf) == ControlFlow::Break(())) {
            break;
        }
        if spent - ticked >= NODES_PER_TICK {
            run.tick(spent - std::mem::replace(&mut ticked, spent))?;
            claim.resize(stack.len() * bytes)?;
            if !goes_on() {
                break;
            }
        }
    }
    run.tick(spent - ticked).map(|()| spent)
}
