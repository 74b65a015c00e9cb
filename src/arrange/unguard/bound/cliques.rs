//! Cliques: sets of vertices that hold one piece at most.

use crate::arrange::driver::run::Run;
use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};
use crate::board::Point;
use crate::limits::Limited;

pub(crate) type Clique = Vec<Vertex>;

/// Listing gives up beyond so many members of cliques for each vertex.
const MOST_PER_VERTEX: usize = 400;
const MOST_MEMBERS: usize = 2_000_000;

pub(crate) fn heaviest(graph: &Conflicts, clique: &[Vertex]) -> usize {
    clique.iter().map(|&vertex| graph.weight(vertex)).max().unwrap_or(0)
}

/// No independent set weighs more than this.
pub(crate) fn capacity(graph: &Conflicts, partition: &[Clique]) -> usize {
    partition.iter().map(|clique| heaviest(graph, clique)).sum()
}

/// The greedy partition, along ranks, files or diagonals, that has the least capacity.
pub(crate) fn partition(graph: &Conflicts, run: &Run) -> Limited<Vec<Clique>> {
    let mut best = (usize::MAX, Vec::new());
    for (by_file, by_rank) in [(0, 1), (1, 0), (1, 1), (-1, 1)] {
        let key = |[file, rank, _]: Point| (by_file * file + by_rank * rank, file);
        let cliques = partition_along(graph, &graph.sorted_by(&key), run)?;
        if capacity(graph, &cliques) < best.0 {
            best = (capacity(graph, &cliques), cliques);
        }
    }
    Ok(best.1)
}

fn partition_along(graph: &Conflicts, order: &[Vertex], run: &Run) -> Limited<Vec<Clique>> {
    let mut places = vec![NONE; order.len()];
    (0..).zip(order).for_each(|(place, &vertex)| places[vertex as usize] = place);
    let mut grower = Grower::new(graph);
    let mut cliques = Vec::new();
    for &first in order {
        if places[first as usize] != NONE {
            run.tick_every(256, cliques.len())?;
            let mut candidates = graph.around(first).to_vec();
            candidates.retain(|&other| places[other as usize] != NONE);
            candidates.sort_unstable_by_key(|&other| places[other as usize]);
            let clique = grower.grow(first, candidates);
            clique.iter().for_each(|&member| places[member as usize] = NONE);
            cliques.push(clique);
        }
    }
    Ok(cliques)
}

struct Grower<'a> {
    graph: &'a Conflicts,
    /// The last member that each vertex was seen to be linked to.
    linked_to: Vec<Vertex>,
}

impl<'a> Grower<'a> {
    fn new(graph: &'a Conflicts) -> Grower<'a> {
        Grower { graph, linked_to: vec![NONE; graph.len()] }
    }

    /// Adds each candidate, a neighbour of `first`, that is linked to all the members so far.
    fn grow(&mut self, first: Vertex, mut candidates: Vec<Vertex>) -> Clique {
        let mut clique = vec![first];
        while let Some(&member) = candidates.first() {
            clique.push(member);
            self.graph.around(member).iter().for_each(|&v| self.linked_to[v as usize] = member);
            candidates.retain(|&other| self.linked_to[other as usize] == member);
        }
        clique.sort_unstable();
        clique
    }
}

/// Maximal cliques that hold every vertex and edge: all of them, unless there are too many.
pub(crate) fn maximal(graph: &Conflicts, run: &Run) -> Limited<Vec<Clique>> {
    match all_maximal(graph, run)? {
        Some(cliques) => Ok(cliques),
        None => along_lines(graph, run),
    }
}

/// Bron and Kerbosch's method, within the neighbourhood of each clique's first vertex.
fn all_maximal(graph: &Conflicts, run: &Run) -> Limited<Option<Vec<Clique>>> {
    if graph.links.iter().any(|own| own.len() >= u128::BITS as usize) {
        return Ok(None);
    }
    let room = (MOST_PER_VERTEX * graph.len()).min(MOST_MEMBERS + 8 * graph.len());
    let mut lister =
        Lister { around: &[], links: Vec::new(), clique: Vec::new(), found: Vec::new(), room };
    let mut bits = vec![0u128; graph.len()];
    for first in graph.vertices() {
        run.tick_every(64, first as usize)?;
        let around = graph.around(first);
        (0..).zip(around).for_each(|(bit, &other)| bits[other as usize] = 1 << bit);
        let links = |&v: &Vertex| graph.around(v).iter().fold(0, |set, &w| set | bits[w as usize]);
        (lister.around, lister.clique) = (around, vec![first]);
        lister.links = around.iter().map(links).collect();
        around.iter().for_each(|&other| bits[other as usize] = 0);
        let earlier = (1 << around.partition_point(|&other| other < first)) - 1;
        if lister.extend((1 << around.len()) - 1 - earlier, earlier).is_none() {
            return Ok(None);
        }
    }
    Ok(Some(lister.found))
}

struct Lister<'a> {
    around: &'a [Vertex],
    links: Vec<u128>,
    clique: Clique,
    found: Vec<Clique>,
    room: usize,
}

impl Lister<'_> {
    fn extend(&mut self, mut candidates: u128, mut passed: u128) -> Option<()> {
        let reach = |&bit: &usize| (self.links[bit] & candidates).count_ones();
        let Some(pivot) = members(candidates | passed).max_by_key(reach) else {
            self.room = self.room.checked_sub(self.clique.len())?;
            self.found.push(self.clique.clone());
            return Some(());
        };
        for bit in members(candidates & !self.links[pivot]) {
            self.clique.push(self.around[bit]);
            self.extend(candidates & self.links[bit], passed & self.links[bit])?;
            self.clique.pop();
            candidates &= !(1 << bit);
            passed |= 1 << bit;
        }
        Some(())
    }
}

fn members(set: u128) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)));
    sets.take_while(|&set| set != 0).map(|set| set.trailing_zeros() as usize)
}

/// Grows a clique from each edge that is in none yet, first along the edge's own line.
fn along_lines(graph: &Conflicts, run: &Run) -> Limited<Vec<Clique>> {
    let mut cliques: Vec<Clique> = Vec::new();
    let mut cliques_of = vec![Vec::new(); graph.len()];
    let mut shares_with = vec![NONE; graph.len()];
    let mut grower = Grower::new(graph);
    for first in graph.vertices() {
        run.tick_every(16, first as usize)?;
        let offset = |other: Vertex| {
            let [from, to] = [first, other].map(|vertex| graph.points[vertex as usize]);
            [0, 1, 2].map(|axis| to[axis] - from[axis])
        };
        for &clique in &cliques_of[first as usize] {
            let members: &Clique = &cliques[clique];
            members.iter().for_each(|&member| shares_with[member as usize] = first);
        }
        if graph.around(first).is_empty() {
            cliques.push(vec![first]);
        }
        for &second in graph.around(first) {
            if shares_with[second as usize] == first {
                continue;
            }
            let [x, y, z] = offset(second);
            let is_off_line = |[u, v, w]: Point| u * y != v * x || u * z != w * x || v * z != w * y;
            let mut candidates = graph.around(first).to_vec();
            candidates.sort_by_key(|&v| (v != second, is_off_line(offset(v))));
            let clique = grower.grow(first, candidates);
            for &member in &clique {
                shares_with[member as usize] = first;
                cliques_of[member as usize].push(cliques.len());
            }
            cliques.push(clique);
        }
    }
    Ok(cliques)
}
