//! The size of a tree, and its parts.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::starts::Start;
use super::walk::{Tree, Walker};
use crate::arrange::driver::run::Run;
use crate::limits::Limited;

/// A tree is cut no deeper than this.
pub(super) const JOB_DEPTH: usize = 12;
const PROBES: usize = 24;
/// A tree that seems smaller than this after a few probes is neither probed further nor cut.
const TINY: f64 = 300.0;
const FEW_PROBES: usize = 3;

/// A start, and the branches that lead from it to a subtree.
pub(super) type Subtree = (usize, Vec<usize>);

/// About how many nodes there are.
pub(super) fn size<const W: usize>(tree: &Tree<W>, starts: &[Start], run: &Run) -> Limited<f64> {
    let rough = probed(tree, starts, FEW_PROBES, run)?;
    if rough < TINY { Ok(rough) } else { probed(tree, starts, PROBES, run) }
}

fn probed<const W: usize>(
    tree: &Tree<W>,
    starts: &[Start],
    probes: usize,
    run: &Run,
) -> Limited<f64> {
    let (mut walker, mut rng) = (Walker::new(tree), ChaCha8Rng::seed_from_u64(0));
    let starts: Vec<_> = starts.iter().filter(|start| walker.go_to(start, &[]).is_some()).collect();
    let mut total = 0.0;
    for probe in (0..probes).filter(|_| !starts.is_empty()) {
        total += walker.probe(starts[probe * starts.len() / probes], &mut rng, run)?;
    }
    Ok(total * starts.len() as f64 / probes as f64)
}

/// The whole tree of each start, and how deep they are worth cutting.
pub(super) fn roots<const W: usize>(
    tree: &Tree<W>,
    starts: &[Start],
    run: &Run,
) -> Limited<(Vec<Subtree>, usize)> {
    // A tiny tree is cut once all the same, in case the probes were unlucky.
    let depth = if probed(tree, starts, FEW_PROBES, run)? < TINY { 1 } else { JOB_DEPTH };
    Ok(((0..starts.len()).map(|start| (start, Vec::new())).collect(), depth))
}

/// Cuts subtrees until there are `enough`, or by `depth` levels. They stay in the order of a walk.
pub(super) fn cut<const W: usize>(
    tree: &Tree<W>,
    starts: &[Start],
    mut jobs: Vec<Subtree>,
    (enough, depth): (usize, usize),
    run: &Run,
) -> Limited<Vec<Subtree>> {
    let mut walker = Walker::new(tree);
    for _ in 0..depth {
        if jobs.len() >= enough {
            break;
        }
        for (start, path) in std::mem::take(&mut jobs) {
            run.tick(0)?;
            let longer = |next| (start, [&path[..], &[next]].concat());
            match walker.go_to(&starts[start], &path) {
                None => {}
                Some(0) => jobs.push((start, path)),
                Some(_) if walker.counts_in_bulk(path.len(), 2) => jobs.push((start, path)),
                Some(branches) => jobs.extend((0..branches).map(longer)),
            }
        }
    }
    Ok(jobs)
}
