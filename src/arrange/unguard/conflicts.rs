//! The undirected graph whose independent sets are the unguards.

use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::shared::graph::{components, transpose};
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::Point;
use crate::limits::Limited;

pub(super) type Vertex = u32;

/// Stands for no vertex.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Conflicts {
    /// The neighbours of each vertex, in rising order.
    pub links: Vec<Vec<Vertex>>,
    /// The pieces that each vertex stands for.
    pub weights: Vec<u32>,
    pub points: Vec<Point>,
    /// Whether the board that it comes from is much longer than it is wide.
    pub is_oblong: bool,
}

impl Conflicts {
    /// The conflicts among the cells where a further piece may stand, and which cells those are.
    /// The other cells have no links. `None` if the given pieces break the rule by themselves.
    pub(super) fn of(problem: &GraphProblem, run: &Run) -> Limited<Option<(Conflicts, Vec<bool>)>> {
        let mut links = both_ways(&problem.guards, run)?;
        let mut is_free = vec![true; links.len()];
        let guarded = problem.given.iter().flat_map(|&piece| &links[piece as usize]);
        guarded.chain(&problem.forbidden).for_each(|&cell| is_free[cell as usize] = false);
        if problem.given.iter().any(|&piece| !is_free[piece as usize]) {
            return Ok(None);
        }
        problem.given.iter().for_each(|&piece| is_free[piece as usize] = false);
        if is_free.contains(&false) {
            for (own, &free) in links.iter_mut().zip(&is_free) {
                own.retain(|&other| free && is_free[other as usize]);
            }
        }
        let (weights, points) = (vec![1; links.len()], problem.points.clone());
        let extent = |axis: usize| {
            let places = points.iter().map(|point| point[axis]);
            (places.clone().max().unwrap_or(0) - places.min().unwrap_or(0) + 1) as usize
        };
        let is_oblong = (0..3).any(|axis| 2 * extent(axis).pow(2) >= 3 * points.len());
        Ok(Some((Conflicts { links, weights, points, is_oblong }, is_free)))
    }

    pub(super) fn len(&self) -> usize {
        self.links.len()
    }

    pub(super) fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.len() as Vertex
    }

    /// Twice the number of edges.
    pub(super) fn ends(&self) -> usize {
        self.links.iter().map(Vec::len).sum()
    }

    pub(super) fn around(&self, vertex: Vertex) -> &[Vertex] {
        &self.links[vertex as usize]
    }

    pub(super) fn weight(&self, vertex: Vertex) -> usize {
        self.weights[vertex as usize] as usize
    }

    pub(super) fn are_linked(&self, one: Vertex, other: Vertex) -> bool {
        self.around(one).binary_search(&other).is_ok()
    }

    pub(super) fn is_unweighted(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 1)
    }

    /// The independent subsets of a few vertices, as masks.
    pub(super) fn independent_sets(&self, vertices: &[Vertex]) -> Vec<u32> {
        let mut sets = vec![0];
        for (bit, &vertex) in vertices.iter().enumerate() {
            let earlier = (0..bit).filter(|&other| self.are_linked(vertex, vertices[other]));
            let linked = earlier.fold(0, |mask, other| mask | 1 << other);
            for set in 0..sets.len() {
                if sets[set] & linked == 0 {
                    sets.push(sets[set] | 1 << bit);
                }
            }
        }
        sets
    }

    /// The graph on these vertices, numbered in this order. `numbers` is scratch space with a
    /// `NONE` for each vertex, and is left so.
    pub(super) fn induced(&self, kept: &[Vertex], numbers: &mut [u32]) -> Conflicts {
        (0..).zip(kept).for_each(|(number, &vertex)| numbers[vertex as usize] = number);
        let graph = self.renumbered(kept, numbers);
        kept.iter().for_each(|&vertex| numbers[vertex as usize] = NONE);
        graph
    }

    fn renumbered(&self, kept: &[Vertex], numbers: &[u32]) -> Conflicts {
        let renumbered = |&vertex: &Vertex| {
            let mut own: Vec<_> =
                self.around(vertex).iter().map(|&v| numbers[v as usize]).collect();
            own.retain(|&number| number != NONE);
            own.sort_unstable();
            own.dedup();
            own
        };
        Conflicts {
            links: kept.iter().map(renumbered).collect(),
            weights: kept.iter().map(|&vertex| self.weights[vertex as usize]).collect(),
            points: kept.iter().map(|&vertex| self.points[vertex as usize]).collect(),
            is_oblong: self.is_oblong,
        }
    }

    /// The graph on the orbits of these vertices, less the orbits that guard themselves, and the
    /// first member of each. `numbers` is as for `induced`.
    pub(super) fn quotient(
        &self,
        vertices: &[Vertex],
        orbits: &Orbits,
        numbers: &mut [u32],
    ) -> (Conflicts, Vec<Vertex>) {
        let orbit = |vertex: Vertex| &orbits.members()[orbits.orbit_of(vertex)];
        let mut leaders: Vec<Vertex> = (vertices.iter().copied())
            .filter(|&v| orbit(v)[0] == v && self.around(v).iter().all(|&w| orbit(w)[0] != v))
            .collect();
        leaders.sort_unstable();
        let members =
            || (0..).zip(&leaders).flat_map(|(n, &v)| orbit(v).iter().map(move |&m| (n, m)));
        members().for_each(|(number, member)| numbers[member as usize] = number);
        let mut graph = self.renumbered(&leaders, numbers);
        members().for_each(|(_, member)| numbers[member as usize] = NONE);
        graph.weights = leaders.iter().map(|&leader| orbit(leader).len() as u32).collect();
        (graph, leaders)
    }

    /// The connected components of these vertices, each in rising order.
    pub(super) fn components(&self, starts: impl Iterator<Item = Vertex>) -> Vec<Vec<Vertex>> {
        components(starts, &mut vec![true; self.len()], |v| self.around(v).iter().copied())
    }

    /// The vertices, sorted by a function of their points.
    pub(super) fn sorted_by(&self, key: &dyn Fn(Point) -> (i64, i64)) -> Vec<Vertex> {
        let keyed = |(vertex, &point): (Vertex, &Point)| (key(point), vertex);
        let mut order: Vec<_> = (0..).zip(&self.points).map(keyed).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, vertex)| vertex).collect()
    }
}

fn both_ways(guards: &[Vec<Vertex>], run: &Run) -> Limited<Vec<Vec<Vertex>>> {
    let mut links = transpose(guards, guards.len());
    run.tick(0)?;
    for (guardians, own) in links.iter_mut().zip(guards).filter(|(guardians, own)| guardians != own)
    {
        guardians.extend(own);
        guardians.sort_unstable();
        guardians.dedup();
    }
    Ok(links)
}
