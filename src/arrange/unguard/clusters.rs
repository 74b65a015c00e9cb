//! Counts the sets of a few pieces from the clusters of vertices that conflict, not set by set.
//!
//! Let I(G) be the polynomial that counts the independent sets by weight. For a vertex v of weight
//! w, the ratio R = x^w I(G − v − its neighbours) / I(G − v) is x^w over the product of 1 + R' for
//! the neighbours in turn, each in the graph that lacks v and the neighbours before it. That is
//! Weitz's tree of self-avoiding walks. As a power series up to x^k it needs walks of under k steps
//! only, so its cost follows the degree of the graph and not its size. The sum of w R / (1 + R)
//! over all the vertices is x I'/I, and Newton's identities give I from that.

use std::sync::Mutex;

use multiversion::multiversion;
use num_bigint::BigInt;

use super::conflicts::{Conflicts, Vertex};
use super::effort::{Dice, ENDLESS, Effort, Meter};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::shared::counts::{Counts, Window, by_size};
use crate::limits::{Limited, in_parallel, locked};

/// The most terms of a series.
const TERMS: usize = 24;
/// Threads share the vertices in so many batches.
const BATCHES: usize = 256;
const PROBES: usize = 32;
/// What a walk costs, and each word of the neighbours at its end.
const WALK_EFFORT: Effort = 4;
const WORD_EFFORT: Effort = 1;

/// The coefficients of a power series, from the constant up.
type Series = [i64; TERMS];

/// A set of vertices, as the numbers and the bits of its words that are not empty.
type Words = Vec<(u32, u64)>;

pub(super) struct Clusters<'a> {
    graph: &'a Conflicts,
    /// One vertex of each orbit of the symmetries, with the size of the orbit.
    roots: Vec<(Vertex, usize)>,
    /// The greatest weight of a set.
    most: usize,
}

impl<'a> Clusters<'a> {
    /// Prepares to count sets of up to `most` vertices. `None` if a coefficient might not fit a
    /// word. With a greatest degree of d, that of x^k is under a few times (e(d + 1))^(k − 1),
    /// which counts the subtrees of a tree of that degree.
    pub(super) fn new(graph: &'a Conflicts, group: &[Permutation], most: usize) -> Option<Self> {
        let growth = 3 * (graph.links.iter().map(Vec::len).max()? as u64 + 1);
        let largest = growth.checked_pow(most.min(TERMS).saturating_sub(1) as u32);
        largest.filter(|&largest| largest < 1 << 58 && most < TERMS)?;
        let mut sizes = vec![0; graph.len()];
        for vertex in graph.vertices() {
            sizes[group.iter().map(|map| map[vertex as usize]).fold(vertex, Vertex::min)
                as usize] += 1;
        }
        let roots = graph.vertices().zip(sizes).filter(|&(_, size)| size > 0).collect();
        Some(Clusters { graph, roots, most })
    }

    /// The likely effort, from some random walks.
    pub(super) fn effort(&self) -> Effort {
        let (graph, mut dice, mut total) = (self.graph, Dice::new(), 0.0);
        for _ in 0..PROBES {
            let mut vertex = self.roots[dice.below(self.roots.len())].0;
            let (mut gone, mut left, mut walks) =
                (vec![vertex], self.most, self.roots.len() as f64);
            while let Some(rest @ 1..) = left.checked_sub(graph.weight(vertex)) {
                let around = graph.around(vertex);
                let words = around.chunk_by(|one, other| one / 64 == other / 64).count() as Effort;
                total += walks * (WALK_EFFORT + words * WORD_EFFORT) as f64;
                gone.sort_unstable();
                let open = Vec::from_iter(around.iter().filter(|v| gone.binary_search(v).is_err()));
                if open.is_empty() {
                    break;
                }
                let turn = dice.below(open.len());
                gone.extend(open[..=turn].iter().copied());
                (vertex, left, walks) = (*open[turn], rest, walks * open.len() as f64);
            }
        }
        ((total / PROBES as f64) as Effort).min(ENDLESS)
    }

    /// Roughly the fewest branches that a search would have: the sets that lack one vertex.
    pub(super) fn rival_branches(&self) -> Effort {
        let (graph, vertices) = (self.graph, self.graph.len() as f64);
        let heaviest = graph.weights.iter().max().map_or(1, |&weight| weight as usize);
        let open_share = 1.0 - (graph.ends() as f64 / vertices + 1.0) / vertices;
        let (mut open, mut sets) = (vertices, self.roots.len() as f64 / vertices);
        for member in 1..self.most / heaviest {
            (sets, open) = (sets * open / member as f64, open * open_share);
        }
        sets as Effort
    }

    pub(super) fn count(&self, window: Window, run: &Run) -> Limited<Counts> {
        let (graph, most) = (self.graph, self.most);
        let _claim = run.claim(32 * graph.ends() + 48 * graph.len())?;
        let words = |keeps: &dyn Fn(Vertex) -> bool| -> Vec<Words> {
            let word = |own: &[Vertex]| {
                let bits = own.iter().filter(|&&v| keeps(v)).map(|v| 1 << (v % 64)).sum();
                (own[0] / 64, bits)
            };
            let row = |own: &Vec<Vertex>| own.chunk_by(|a, b| a / 64 == b / 64).map(word).collect();
            graph.links.iter().map(row).collect()
        };
        let (around, light) = (words(&|_| true), words(&|vertex| graph.weight(vertex) == 1));
        let sums = Mutex::new([0i128; TERMS]);
        let batches = Vec::from_iter(self.roots.chunks(self.roots.len().div_ceil(BATCHES)));
        run.start_stage(batches.len());
        in_parallel(batches.len(), &|batch| {
            let present = vec![u64::MAX; graph.len().div_ceil(64)];
            let (gone, meter) = (Vec::new(), Meter::new(run));
            let mut walk = Walk { graph, around: &around, light: &light, present, gone, meter };
            for &(root, copies) in batches[batch] {
                let weight = graph.weight(root);
                let Some(degree) = most.checked_sub(weight) else { continue };
                walk.present[root as usize / 64] ^= 1 << (root % 64);
                let ratio = ratio(&mut walk, root, degree)?;
                walk.present[root as usize / 64] ^= 1 << (root % 64);
                let mut share = ratio;
                divide(&mut share, degree, &ratio, weight);
                for (sum, &term) in locked(&sums)[weight..=most].iter_mut().zip(&share) {
                    *sum += i128::from(term) * (weight * copies) as i128;
                }
            }
            run.finish_job();
            walk.meter.flush()
        })?;
        let (sums, mut sets) = (*locked(&sums), vec![BigInt::from(1)]);
        for weight in 1..=most {
            let total: BigInt = (1..=weight).map(|part| &sets[weight - part] * sums[part]).sum();
            sets.push(total / weight);
        }
        let counts = sets.into_iter().map(|count| count.into_parts().1).enumerate();
        Ok(by_size(counts.filter(|(weight, count)| window.contains(*weight) && count.bits() > 0)))
    }
}

struct Walk<'a> {
    graph: &'a Conflicts,
    around: &'a [Words],
    /// The neighbours of weight 1.
    light: &'a [Words],
    present: Vec<u64>,
    /// The vertices that are not present, in the order that they went.
    gone: Vec<Vertex>,
    meter: Meter<'a>,
}

impl Walk<'_> {
    #[inline(always)]
    fn light_neighbours(&self, vertex: Vertex) -> i64 {
        let count = |&(word, bits): &(u32, u64)| (self.present[word as usize] & bits).count_ones();
        self.light[vertex as usize].iter().map(count).sum::<u32>().into()
    }
}

/// R / x^w for a vertex that has just been taken out, up to x^degree.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn ratio(walk: &mut Walk<'_>, vertex: Vertex, degree: usize) -> Limited<Series> {
    let (mut series, mark) = ([0; TERMS], walk.gone.len());
    series[0] = 1;
    if degree <= 1 {
        series[1] = -walk.light_neighbours(vertex);
        return Ok(series);
    }
    let around = &walk.around[vertex as usize];
    for &(word, bits) in around {
        let mut open = walk.present[word as usize] & bits;
        while open != 0 {
            let (next, bit) = (word * 64 + open.trailing_zeros(), open & open.wrapping_neg());
            open ^= bit;
            walk.present[word as usize] ^= bit;
            walk.gone.push(next);
            match (degree, walk.graph.weight(next)) {
                // Nearly all walks end here, so the division by 1 + x − cx² is written out.
                (2, 1) => {
                    series[1] -= 1;
                    series[2] += walk.light_neighbours(next) - series[1];
                }
                (_, weight) if weight > degree => {}
                (_, weight) => {
                    divide(&mut series, degree, &ratio(walk, next, degree - weight)?, weight)
                }
            }
        }
    }
    let walks = (walk.gone.len() - mark) as u64;
    for gone in walk.gone.drain(mark..) {
        walk.present[gone as usize / 64] |= 1 << (gone % 64);
    }
    walk.meter.spend(walks, walks * (WALK_EFFORT + around.len() as Effort * WORD_EFFORT))?;
    Ok(series)
}

/// Divides a series by 1 + x^shift · other, up to x^degree.
#[inline(always)]
fn divide(series: &mut Series, degree: usize, other: &Series, shift: usize) {
    for term in shift..=degree {
        let known = (0..=term - shift).map(|part| other[part] * series[term - shift - part]);
        series[term] -= known.sum::<i64>();
    }
}
