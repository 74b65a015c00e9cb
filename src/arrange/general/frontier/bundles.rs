//! Groups of guards that are followed together.
//!
//! A *star* is all the guards on one site. A *line* is all the guards that lie within one set of
//! sites, as a rider's or a hopper's do. Lines have fewer states, but a site is on several, so the
//! step that decides it must promise how many guardians each will give.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::arrange::general::ways::{Way, Ways};
use crate::arrange::problem::{Guardians, Problem};

/// With more lines than this on a site, stars are better.
const MAX_LINES: usize = 6;
const MAX_PROMISES: usize = 64;

#[derive(Default)]
pub(super) struct Bundle<'a> {
    /// All that its guards depend on, in rising order.
    pub sites: Vec<usize>,
    /// By target: the ways of each piece that may guard it.
    pub guards: BTreeMap<usize, Vec<&'a [Way]>>,
}

fn sites_of<'a>(problem: &Problem, ways: impl IntoIterator<Item = &'a Way>) -> Vec<usize> {
    let mut sites = Vec::new();
    for way in ways {
        sites.extend([problem.site_of(way.piece), way.target]);
        sites.extend(way.demands.iter().map(|&(site, _)| site));
    }
    sites.sort_unstable();
    sites.dedup();
    sites
}

pub(super) fn stars<'a>(problem: &Problem, ways: &'a Ways) -> Vec<Bundle<'a>> {
    let mut aimed = vec![Vec::new(); problem.cells.len()];
    ways.guards().for_each(|guard| aimed[guard[0].target].push(guard));
    let star = |(target, guards): (usize, Vec<&'a [Way]>)| Bundle {
        sites: sites_of(problem, guards.iter().copied().flatten()),
        guards: BTreeMap::from([(target, guards)]),
    };
    aimed.into_iter().enumerate().map(star).collect()
}

/// Bundles the guards by lines. `None` if the guards do not fall into a few lines through each
/// site.
pub(super) fn lines<'a>(problem: &Problem, ways: &'a Ways) -> Option<Vec<Bundle<'a>>> {
    let mut guards: Vec<_> = ways.guards().map(|guard| (sites_of(problem, guard), guard)).collect();
    guards.sort_by_cached_key(|(sites, _)| Reverse(sites.len()));
    let mut lines: Vec<Bundle> = Vec::new();
    let mut through = vec![Vec::<usize>::new(); problem.cells.len()];
    for (sites, guard) in guards {
        let target = guard[0].target;
        let holds =
            |&line: &usize| sites.iter().all(|site| lines[line].sites.binary_search(site).is_ok());
        let line = through[target].iter().copied().find(holds).unwrap_or(lines.len());
        if line == lines.len() {
            sites.iter().for_each(|&site| through[site].push(line));
            if sites.iter().any(|&site| through[site].len() > MAX_LINES) {
                return None;
            }
            lines.push(Bundle { sites, guards: BTreeMap::new() });
        }
        lines[line].guards.entry(target).or_default().push(guard);
    }
    Some(lines)
}

/// Ranges for each of some bundles, such that guardians whose sum is in `range` meet exactly one
/// list. `most` is how many each bundle could give. `None` if there are too many lists.
pub(super) fn promises(range: Guardians, most: &[usize]) -> Option<Vec<Vec<Guardians>>> {
    let total: usize = most.iter().sum();
    let range = Guardians { most: range.most.filter(|&most| most < total), ..range };
    if range.least > total {
        return Some(Vec::new());
    }
    if range == Guardians::ANY || most.len() == 1 {
        return Some(vec![vec![range; most.len()]]);
    }
    let mut lists = Vec::new();
    for given in 0..=range.most.unwrap_or(range.least).min(most[0]) {
        let is_enough = range.most.is_none() && given == range.least;
        let promise = Guardians { least: given, most: (!is_enough).then_some(given) };
        let least = range.least.saturating_sub(given);
        let rest = Guardians { least, most: range.most.map(|most| most - given) };
        lists.extend(
            promises(rest, &most[1..])?.iter().map(|rest| [&[promise], &rest[..]].concat()),
        );
    }
    (lists.len() <= MAX_PROMISES).then_some(lists)
}
