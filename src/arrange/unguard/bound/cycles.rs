//! Odd cycles: one of 2k + 1 vertices holds k pieces at most, which no cliques can say.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::packing::{PackingRow, UNIT};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::unguard::conflicts::{Conflicts, Vertex};
use crate::arrange::unguard::effort::Dice;
use crate::limits::Limited;

/// Every edge is lengthened by between one and two times this, to prefer short and varied cycles.
const TOLL: u64 = UNIT / 64;

/// Cycles that these shares overfill, with their images: the worst through each vertex.
///
/// If an edge is as long as its ends' shares fall short of 1, they are the odd cycles shorter than 1.
pub(crate) fn overfull(
    graph: &Conflicts,
    shares: &[u64],
    symmetries: &[Permutation],
    dice: &mut Dice,
    run: &Run,
) -> Limited<Vec<PackingRow>> {
    let mut cycles = BTreeSet::new();
    for start in graph.vertices() {
        if symmetries.iter().all(|symmetry| symmetry[start as usize] >= start) {
            run.tick(0)?;
            let Some(cycle) = shortest_odd_cycle(graph, shares, start, dice) else { continue };
            let images =
                symmetries.iter().map(|map| cycle.iter().map(|&v| map[v as usize]).collect());
            for mut image in [cycle.clone()].into_iter().chain(images) {
                image.sort_unstable();
                cycles.insert(image);
            }
        }
    }
    // A walk that meets itself is no cycle.
    cycles.retain(|members| members.windows(2).all(|two| two[0] < two[1]));
    Ok(cycles
        .into_iter()
        .map(|members| PackingRow { capacity: members.len() as u32 / 2, members })
        .collect())
}

/// Dijkstra's method on two copies of each vertex, for walks of even and of odd length.
fn shortest_odd_cycle(
    graph: &Conflicts,
    shares: &[u64],
    start: Vertex,
    dice: &mut Dice,
) -> Option<Vec<Vertex>> {
    let mut reached = vec![(UNIT, 0); 2 * graph.len()];
    reached[2 * start as usize].0 = 0;
    let mut queue = BinaryHeap::from([(Reverse(0), 2 * start)]);
    while let Some((Reverse(length), copy)) = queue.pop() {
        if copy == 2 * start + 1 {
            let back = std::iter::successors(Some(copy), |&copy| Some(reached[copy as usize].1));
            return Some(back.take_while(|&copy| copy != 2 * start).map(|copy| copy / 2).collect());
        }
        if length == reached[copy as usize].0 {
            for &other in graph.around(copy / 2) {
                let shortfall =
                    UNIT.saturating_sub(shares[copy as usize / 2] + shares[other as usize]);
                let length = length + shortfall + TOLL + dice.below(TOLL as usize) as u64;
                let next = 2 * other + 1 - copy % 2;
                if length < reached[next as usize].0 {
                    reached[next as usize] = (length, copy);
                    queue.push((Reverse(length), next));
                }
            }
        }
    }
    None
}
