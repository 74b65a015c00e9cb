//! The lines of a piece, read off its routes.

use crate::arrange::driver::run::Run;
use crate::arrange::general::ways::holding;
use crate::arrange::problem::Problem;
use crate::eval::{Aim, Route, VACANT};
use crate::limits::{Claim, Limited};

/// A piece has at most two guardians from each family, and they are counted in a byte.
const MOST_FAMILIES: usize = 64;
/// A branch of the search holds a few bytes for each site.
const MOST_SITES: usize = 10_000;

/// Lines of which no two share a pair of sites, in *families* that each hold every site once.
pub(super) struct Layout {
    /// The sites of each, in order. A site that a family would miss is a line by itself.
    pub lines: Vec<Vec<u32>>,
    pub family_of: Vec<usize>,
    pub families: usize,
    /// The number of lines in each family.
    pub sizes: Vec<usize>,
    /// For each site and then each family, its line and its place on it.
    places: Vec<(u32, u16)>,
    _claim: Claim,
}

impl Layout {
    /// Finds the lines. `None` unless one piece guards another exactly when they are next to each
    /// other on a line.
    pub(super) fn new(problem: &Problem, run: &Run) -> Limited<Option<Layout>> {
        let (sites, mut rays, mut claim) = (problem.cells.len(), Vec::new(), run.claim(0)?);
        if sites > MOST_SITES {
            return Ok(None);
        }
        for site in 0..sites {
            run.tick(0)?;
            let Some(own) = rays_from(problem, site) else { return Ok(None) };
            claim
                .resize(claim.bytes() + own.iter().map(|ray| 64 + 4 * ray.len()).sum::<usize>())?;
            rays.push(own);
        }
        Ok(lines_of(&rays).and_then(|lines| Layout::in_families(problem, lines, claim)))
    }

    /// Puts each line in the first family that has its direction and none of its sites.
    fn in_families(problem: &Problem, mut lines: Vec<Vec<u32>>, claim: Claim) -> Option<Layout> {
        let sites = problem.cells.len();
        let point = |site: u32| problem.board.point(problem.index_of(site as usize));
        let (mut families, mut family_of) = (Vec::<(_, Vec<bool>)>::new(), Vec::new());
        for line in &lines {
            let direction = [0, 1, 2].map(|axis| point(line[1])[axis] - point(line[0])[axis]);
            let fits = |(own, holds): &(_, Vec<bool>)| {
                *own == direction && line.iter().all(|&site| !holds[site as usize])
            };
            let family = families.iter().position(fits).unwrap_or(families.len());
            if family == families.len() {
                (family < MOST_FAMILIES).then(|| families.push((direction, vec![false; sites])))?;
            }
            line.iter().for_each(|&site| families[family].1[site as usize] = true);
            family_of.push(family);
        }
        for (family, (_, holds)) in families.iter().enumerate() {
            lines.extend((0..sites).filter(|&site| !holds[site]).map(|site| vec![site as u32]));
            family_of.resize(lines.len(), family);
        }
        let families = Some(families.len()).filter(|&families| families > 0)?;
        let (mut places, mut sizes) = (vec![(0, 0); sites * families], vec![0; families]);
        for (number, (line, &family)) in (0..).zip(lines.iter().zip(&family_of)) {
            sizes[family] += 1;
            for (place, &site) in (0..).zip(line) {
                places[site as usize * families + family] = (number, place);
            }
        }
        Some(Layout { lines, family_of, families, sizes, places, _claim: claim })
    }

    /// Each line through a site, with the site's place on it.
    #[inline]
    pub(super) fn through(&self, site: u32) -> impl Iterator<Item = (usize, u16)> + Clone {
        let places = &self.places[site as usize * self.families..][..self.families];
        places.iter().map(|&(line, place)| (line as usize, place))
    }
}

/// Runs of sites on each of which the piece guards the first that is occupied. `None` if it guards
/// in any other way, or a site by two routes.
fn rays_from(problem: &Problem, site: usize) -> Option<Vec<Vec<u32>>> {
    let mover = &problem.squads[0].mover;
    let mut routes = mover.routes(problem.index_of(site), Aim::Guard, &problem.tenants(0))?;
    routes.retain_mut(|Route { target, demands }| {
        let own = demands.iter().position(|(index, _)| index == target);
        own.is_none_or(|own| demands.remove(own).1 & holding(0) != 0)
    });
    if routes.windows(2).any(|pair| pair[0].target == pair[1].target) {
        return None;
    }
    routes.sort_by_cached_key(|route| route.demands.len());
    let mut rays: Vec<Vec<u32>> = Vec::new();
    for Route { target, demands } in routes {
        let is_passed =
            |&site: &u32| demands.binary_search(&(problem.index_of(site as usize), VACANT)).is_ok();
        if demands.is_empty() {
            rays.push(Vec::new());
        }
        let leads_up =
            |ray: &&mut Vec<u32>| ray.len() == demands.len() && ray.iter().all(is_passed);
        rays.iter_mut().find(leads_up)?.push(problem.site_at(target) as u32);
    }
    Some(rays)
}

/// The lines whose parts, seen from each of their sites either way, are exactly these rays.
fn lines_of(rays: &[Vec<Vec<u32>>]) -> Option<Vec<Vec<u32>>> {
    let has = |site: u32, sites: &mut dyn Iterator<Item = &u32>| {
        let sites = Vec::from_iter(sites.copied());
        sites.is_empty() || rays[site as usize].contains(&sites)
    };
    let mut lines = Vec::new();
    for (start, own) in (0..).zip(rays) {
        for ray in own.iter().filter(|ray| ray.last().is_some_and(|&end| start < end)) {
            let line = [&[start], &ray[..]].concat();
            let is_whole = (0..line.len()).rev().all(|place| {
                has(line[place], &mut line[..place].iter().rev())
                    && has(line[place], &mut line[place + 1..].iter())
            });
            if is_whole {
                lines.push(line);
            }
        }
    }
    let parts: usize = lines.iter().map(|line| 2 * (line.len() - 1)).sum();
    (parts == rays.iter().map(Vec::len).sum::<usize>()).then_some(lines)
}
