//! The parts met so far, so that graphs alike but for a turn or a reflection are solved once.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::anchor::Automorphisms;
use super::part::Part;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};
use crate::arrange::unguard::method::Method;
use crate::limits::Limited;

/// A piece of the problem that no conflict joins to the rest.
#[derive(Clone)]
pub(crate) struct Factor {
    /// The part's place in the pool.
    pub part: usize,
    /// The pieces for each unit of the part's weight.
    pub scale: usize,
    /// For each of the part's vertices, the first cell of its orbit.
    pub leaders: Vec<Vertex>,
}

#[derive(Default)]
pub(crate) struct Pool {
    pub parts: Vec<Part>,
    by_hash: FxHashMap<u64, usize>,
    /// The numbers of vertices and edges of the parts.
    sizes: FxHashSet<(usize, usize)>,
}

fn shape(graph: &Conflicts) -> (&[Vec<Vertex>], &[u32]) {
    (&graph.links, &graph.weights)
}

impl Pool {
    pub(crate) fn factor(
        &mut self,
        (mut graph, leaders): (Conflicts, Vec<Vertex>),
        problem: &GraphProblem,
        group: impl FnOnce() -> Automorphisms,
        forced: Option<Method>,
        run: &Run,
    ) -> Limited<Factor> {
        let scale = graph.weights.iter().copied().fold(0, num_integer::gcd).max(1);
        graph.weights.iter_mut().for_each(|weight| *weight /= scale);
        let scale = scale as usize;
        if !self.sizes.insert((graph.len(), graph.ends())) {
            let mut numbers = vec![NONE; graph.len()];
            for symmetry in &problem.symmetries {
                run.tick(0)?;
                let mut order: Vec<Vertex> = graph.vertices().collect();
                order.sort_by_cached_key(|&vertex| symmetry[leaders[vertex as usize] as usize]);
                let turned = graph.induced(&order, &mut numbers);
                if let Some(&part) = self.by_hash.get(&FxBuildHasher.hash_one(shape(&turned)))
                    && shape(&self.parts[part].strategy.graph) == shape(&turned)
                {
                    let leaders = order.iter().map(|&vertex| leaders[vertex as usize]).collect();
                    return Ok(Factor { part, scale, leaders });
                }
            }
        }
        let (hash, part) = (FxBuildHasher.hash_one(shape(&graph)), self.parts.len());
        self.parts.push(Part::new(graph, group(), forced, run)?);
        self.by_hash.insert(hash, part);
        Ok(Factor { part, scale, leaders })
    }
}
