//! The roots of a search: each with an exact number of pieces in every company.

use std::cmp::Reverse;

use super::tables::Tables;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::{Permutation, Placement};
use crate::board::Bits;

/// The pieces of one squad that stand in one region.
#[derive(Clone)]
pub(super) struct Company<const W: usize> {
    pub squad: usize,
    pub region: Bits<W>,
    /// For each site, a limit to its pieces on that site and later ones. Empty if none is known.
    pub room: Vec<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Start {
    /// The number of pieces in each company.
    pub counts: Vec<usize>,
    pub taken: Vec<Placement>,
    pub banned: Vec<Placement>,
    /// How many arrangements each one found stands for, if it has at most one piece in `pivots`.
    pub weight: u64,
    /// The images of the last piece taken, if symmetry was used to choose it.
    pub pivots: Vec<Placement>,
}

/// One company for each squad, or one for each colour of a split squad; the widest reach first.
pub(super) fn companies<const W: usize>(problem: &Problem, tables: &Tables<W>) -> Vec<Company<W>> {
    let mut squads: Vec<usize> = (0..problem.squads.len()).collect();
    let reach = |squad| tables.reach[squad * tables.sites..][..tables.sites].iter().map(Bits::len);
    squads.sort_by_cached_key(|&squad| Reverse(reach(squad).sum::<usize>()));
    let coloured = |colour| (0..tables.sites).filter(|&s| problem.colour(s) == colour).collect();
    let of_squad = |squad: usize| {
        let regions = if problem.is_split[squad] {
            vec![coloured(0), coloured(1)]
        } else {
            vec![tables.board]
        };
        regions.into_iter().map(move |region| Company { squad, region, room: Vec::new() })
    };
    squads.into_iter().flat_map(of_squad).collect()
}

/// A start with the given and forbidden cells, and no counts.
pub(super) fn blank(problem: &Problem) -> Start {
    let taken = problem.given.iter().map(|&(cell, squad)| problem.placement_at(squad, cell));
    let on = |&cell| (0..problem.squads.len()).map(move |squad| problem.placement_at(squad, cell));
    let banned = problem.forbidden.iter().flat_map(on).collect();
    Start { taken: taken.collect(), banned, weight: 1, ..Start::default() }
}

/// One start for each way to share the odd pieces between the colours.
pub(super) fn plain<const W: usize>(
    problem: &Problem,
    companies: &[Company<W>],
    muster: &[usize],
) -> Vec<Start> {
    let mut starts = vec![blank(problem)];
    for own in companies.chunk_by(|a, b| a.squad == b.squad) {
        let count = muster[own[0].squad];
        let (fewer, more) = (count / 2, count.div_ceil(2));
        let mut shares = if own.len() == 1 {
            vec![vec![count]]
        } else {
            vec![vec![fewer, more], vec![more, fewer]]
        };
        shares.dedup();
        let extended = |start: &Start| -> Vec<Start> {
            let with =
                |share| Start { counts: [&start.counts[..], share].concat(), ..start.clone() };
            shares.iter().map(|share| with(share)).collect()
        };
        starts = starts.iter().flat_map(extended).collect();
    }
    starts
}

/// Splits the starts by the first orbit that a squad stands on, and puts it on that orbit's first
/// site. The squad must have a piece that is not given.
pub(super) fn pivoted(
    starts: &[Start],
    problem: &Problem,
    squad: usize,
    group: &[&Permutation],
) -> Vec<Start> {
    let (mut pivoted, mut banned) = (Vec::new(), Vec::new());
    for piece in (0..problem.cells.len()).map(|site| problem.placement(squad, site)) {
        let mut pivots: Vec<Placement> = group.iter().map(|map| map[piece as usize]).collect();
        pivots.sort_unstable();
        pivots.dedup();
        if pivots[0] != piece || starts[0].taken.contains(&piece) {
            continue;
        }
        pivoted.extend(starts.iter().map(|start| Start {
            counts: start.counts.clone(),
            taken: [&start.taken[..], &[piece]].concat(),
            banned: [&start.banned[..], &banned].concat(),
            weight: pivots.len() as u64,
            pivots: pivots.clone(),
        }));
        banned.extend(pivots);
    }
    pivoted
}

/// The first half of the sites, the middle one if any, and the half that a half turn makes of it.
pub(super) fn halves<const W: usize>(sites: usize) -> Vec<Company<W>> {
    let regions = [0..sites / 2, sites / 2..sites.div_ceil(2), sites.div_ceil(2)..sites];
    regions.map(|sites| Company { squad: 0, region: sites.collect(), room: Vec::new() }).to_vec()
}

/// Starts for [`halves`] in which the first has no fewer pieces than the second.
pub(super) fn halved(problem: &Problem, count: usize) -> Vec<Start> {
    let mut starts = Vec::new();
    for middle in 0..=(problem.cells.len() % 2).min(count) {
        let rest = count - middle;
        starts.extend((rest.div_ceil(2)..=rest).rev().map(|first| Start {
            counts: vec![first, middle, rest - first],
            weight: if 2 * first == rest { 1 } else { 2 },
            ..blank(problem)
        }));
    }
    starts
}
