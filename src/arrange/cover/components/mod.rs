//! Parts of a problem that share no site or target, with alike ones kept once.

pub(super) mod product;
pub(super) mod reduce;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::set_cover::SetCover;
use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::shared::graph::{self, transpose};
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::Point;
use crate::limits::Limited;
use reduce::{Reduced, reduce};

/// The most that set-up holds for each guard of the graph.
const BYTES_PER_GUARD: usize = 32;

pub(super) struct Part {
    pub cover: SetCover,
    /// Roughly where each site lies.
    pub points: Vec<Point>,
    /// Permutations of the sites that may map the part onto itself. They are not yet checked.
    pub likely_symmetries: Vec<Permutation>,
    /// For each place where the part occurs, the orbit of each site.
    pub copies: Vec<Vec<u32>>,
}

/// A covering is the forced orbits with a cover of each copy of each part.
pub(super) struct Split {
    pub forced: Vec<u32>,
    /// The smallest first.
    pub parts: Vec<Part>,
}

/// Reduces a problem and cuts it into independent parts. `None` if there is plainly no covering.
pub(super) fn split(problem: &GraphProblem, orbits: &Orbits, run: &Run) -> Limited<Option<Split>> {
    let _claim = run.claim(problem.guards.iter().map(Vec::len).sum::<usize>() * BYTES_PER_GUARD)?;
    let Some(reduced) = reduce(problem, orbits, run)? else { return Ok(None) };
    let mut parts: Vec<Part> = Vec::new();
    let mut known: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, (sites, cover)) in components(&reduced, orbits).enumerate() {
        run.tick_every(64, index)?;
        let views = Views { problem, orbits };
        let (sites, cover, print) = views.standard(&sites, &cover, run)?;
        let alike = known.entry(print).or_default();
        if let Some(&part) = alike.iter().find(|&&part| parts[part].cover == cover) {
            parts[part].copies.push(sites);
            continue;
        }
        alike.push(parts.len());
        let point = |&site: &u32| problem.points[orbits.members()[site as usize][0] as usize];
        let maps = problem.symmetries.iter().chain(&problem.shifts);
        parts.push(Part {
            cover,
            points: sites.iter().map(point).collect(),
            likely_symmetries: views.restricted(maps, &sites),
            copies: vec![sites],
        });
    }
    parts.sort_by_cached_key(|part| part.cover.sites());
    Ok(Some(Split { forced: reduced.forced, parts }))
}

/// The connected components, each with its orbits.
fn components(reduced: &Reduced, orbits: &Orbits) -> impl Iterator<Item = (Vec<u32>, SetCover)> {
    let Reduced { is_open, guardians, conflicts, .. } = reduced;
    // The targets are vertices too, numbered after the sites.
    let (first_target, covers) = (is_open.len() as u32, transpose(guardians, is_open.len()));
    let neighbours = |vertex: u32| {
        let (sites, targets) = match vertex.checked_sub(first_target) {
            Some(target) => (&guardians[target as usize], &[][..]),
            None => (&conflicts[vertex as usize], &covers[vertex as usize][..]),
        };
        sites.iter().copied().chain(targets.iter().map(|target| first_target + target))
    };
    let mut open = [&is_open[..], &vec![true; guardians.len()]].concat();
    let mut numbers = vec![0; is_open.len()];
    graph::components(0..first_target, &mut open, neighbours).into_iter().map(move |mut sites| {
        let targets = sites.split_off(sites.partition_point(|&vertex| vertex < first_target));
        sites.iter().zip(0..).for_each(|(&site, number)| numbers[site as usize] = number);
        let numbered =
            |sites: &Vec<u32>| sites.iter().map(|&site| numbers[site as usize]).collect();
        let cover = SetCover::new(
            sites.iter().map(|&site| orbits.members()[site as usize].len() as u32).collect(),
            targets.iter().map(|&at| numbered(&guardians[(at - first_target) as usize])).collect(),
            sites.iter().map(|&site| numbered(&conflicts[site as usize])).collect(),
        );
        (sites, cover)
    })
}

/// Looks at a component through the problem's symmetries.
struct Views<'a> {
    problem: &'a GraphProblem,
    orbits: &'a Orbits,
}

impl Views<'_> {
    /// The orbit that holds the image of this one's first cell.
    fn image(&self, site: u32, map: &Permutation) -> u32 {
        self.orbits.orbit_of(map[self.orbits.members()[site as usize][0] as usize]) as u32
    }

    /// Numbers the sites rank by rank, on the board as turned to give the least fingerprint, so
    /// that components which differ by a turn or a slide come out equal.
    fn standard(
        &self,
        sites: &[u32],
        cover: &SetCover,
        run: &Run,
    ) -> Limited<(Vec<u32>, SetCover, u64)> {
        let mut best: Option<(u64, Vec<u32>)> = None;
        let turns = self.problem.symmetries.iter().skip(1).map(Some);
        for turn in [None].into_iter().chain(turns) {
            let mut order: Vec<usize> = (0..sites.len()).collect();
            order.sort_by_cached_key(|&at| {
                turn.map_or(sites[at], |turn| self.image(sites[at], turn))
            });
            let mut numbers = vec![0; sites.len()];
            order.iter().zip(0..).for_each(|(&at, number)| numbers[at] = number);
            let print = fingerprint(cover, &numbers);
            if best.as_ref().is_none_or(|(least, _)| print < *least) {
                best = Some((print, numbers));
            }
            if sites.len() > 1000 {
                run.tick(0)?;
            }
        }
        let (print, numbers) = best.unwrap_or_default();
        let mut ordered = sites.to_vec();
        numbers.iter().zip(sites).for_each(|(&number, &site)| ordered[number as usize] = site);
        Ok((ordered, cover.renumbered(&numbers), print))
    }

    /// The maps that permute these sites, as permutations of their positions.
    fn restricted<'m>(
        &self,
        maps: impl Iterator<Item = &'m Permutation>,
        sites: &[u32],
    ) -> Vec<Permutation> {
        let positions: FxHashMap<u32, u32> = sites.iter().copied().zip(0..).collect();
        let restrict = |map| {
            let mut is_hit = vec![false; sites.len()];
            let images = sites.iter().map(|&site| {
                let position = *positions.get(&self.image(site, map))?;
                (!std::mem::replace(&mut is_hit[position as usize], true)).then_some(position)
            });
            images.collect()
        };
        maps.filter_map(restrict).collect()
    }
}

/// A hash of the renumbered cover that needs no sorting.
fn fingerprint(cover: &SetCover, numbers: &[u32]) -> u64 {
    let scramble = |value: u64| FxBuildHasher.hash_one(FxBuildHasher.hash_one(value ^ value >> 31));
    let keys: Vec<u64> = numbers
        .iter()
        .zip(&cover.costs)
        .map(|(&number, &cost)| scramble(u64::from(number) << 32 | u64::from(cost)))
        .collect();
    let key_sum =
        |sites: &[u32]| sites.iter().fold(0u64, |sum, &site| sum.wrapping_add(keys[site as usize]));
    let targets = cover.guardians.iter().map(|sites| key_sum(sites));
    let sites = cover
        .conflicts
        .iter()
        .zip(&keys)
        .map(|(others, key)| key_sum(others) ^ key.rotate_left(17));
    targets.chain(sites).map(scramble).fold(0, u64::wrapping_add)
}
