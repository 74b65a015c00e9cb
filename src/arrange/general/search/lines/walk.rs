//! The tree of one question. Each fork tries the open sites of an unused line, or those from which
//! a piece can get a guardian that it lacks.

use super::Lines;
use crate::arrange::general::search::tree::Tree;
use crate::arrange::general::search::{Question, Search};
use crate::arrange::problem::placement::Arrangement;

/// The first and last places of the pieces on a line that has none.
const UNUSED: (u16, u16) = (u16::MAX, 0);

pub(super) struct Walk<'a> {
    pub search: &'a Lines,
    pub question: Question<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Open,
    Closed,
    Occupied,
}

#[derive(Clone, Copy)]
struct LineState {
    open: u16,
    /// The places of its first piece and its last.
    span: (u16, u16),
}

/// A new piece never takes a guardian away, so a site that is closed stays closed.
#[derive(Clone)]
pub(super) struct Branch {
    /// How each site stands, and its number of guardians.
    sites: Vec<(Standing, u8)>,
    lines: Vec<LineState>,
    /// For each family, its unused lines that have an open site.
    unused: Vec<usize>,
    pieces: Arrangement,
    mutual_guards: usize,
}

impl Walk<'_> {
    fn close(&self, branch: &mut Branch, site: u32) {
        let (layout, standing) = (&self.search.layout, &mut branch.sites[site as usize].0);
        if *standing == Standing::Open {
            *standing = Standing::Closed;
            for (family, (line, _)) in layout.through(site).enumerate() {
                let line = &mut branch.lines[line];
                line.open -= 1;
                branch.unused[family] -= usize::from(line.open == 0 && line.span == UNUSED);
            }
        }
    }

    /// The sites beyond a piece, either way along one of its lines, where no other is in the way.
    fn rays(&self, branch: &Branch, (line, place): (usize, u16)) -> [&[u32]; 2] {
        let (sites, LineState { open, span }) =
            (&self.search.layout.lines[line], branch.lines[line]);
        let [is_first, is_last] = [span.0, span.1].map(|end| open > 0 && end == place);
        let place = usize::from(place);
        [
            if is_first { &sites[..place] } else { &[] },
            if is_last { &sites[place + 1..] } else { &[] },
        ]
    }

    /// Puts a piece down, and says whether the site was open.
    fn place(&self, branch: &mut Branch, site: u32) -> bool {
        let Lines { layout, most, .. } = self.search;
        if branch.sites[site as usize].0 != Standing::Open {
            return false;
        }
        let mut guarded = smallvec::SmallVec::<[u32; 16]>::from_elem(site, 1);
        for (family, (line, place)) in layout.through(site).enumerate() {
            let (sites, (first, last)) = (&layout.lines[line], branch.lines[line].span);
            branch.lines[line].span = (first.min(place), last.max(place));
            // Between two pieces, a site has two guardians on the line however many there are.
            let gaining = if (first, last) == UNUSED {
                branch.unused[family] -= 1;
                &sites[..]
            } else {
                branch.mutual_guards += 1;
                match place {
                    _ if place < first => &sites[place.into()..=first.into()],
                    _ if place > last => &sites[last.into()..=place.into()],
                    _ => &[],
                }
            };
            for &other in gaining.iter().filter(|&&other| other != site) {
                let (standing, guardians) = &mut branch.sites[other as usize];
                *guardians += 1;
                match standing {
                    Standing::Occupied => guarded.push(other),
                    _ if *guardians > *most => self.close(branch, other),
                    _ => {}
                }
            }
        }
        self.close(branch, site);
        branch.sites[site as usize].0 = Standing::Occupied;
        branch.pieces.push(site);
        for piece in guarded {
            if branch.sites[piece as usize].1 == *most {
                for line in layout.through(piece) {
                    let rays = self.rays(branch, line);
                    rays.into_iter().flatten().for_each(|&other| self.close(branch, other));
                }
            }
        }
        true
    }

    /// The mutual guards to spare, once the pieces to come have filled every unused line.
    fn slack(&self, branch: &Branch, lacking: usize) -> Option<usize> {
        let forced: usize = branch.unused.iter().map(|&lines| lacking.saturating_sub(lines)).sum();
        self.search.most_guards(self.question.score).checked_sub(branch.mutual_guards + forced)
    }

    /// The sites to try, and whether an arrangement may have none of them. `None` if the branch is
    /// hopeless.
    fn fork(&self, branch: &mut Branch, lacking: usize) -> Option<(Vec<u32>, bool)> {
        let Lines { layout, least, .. } = self.search;
        if self.slack(branch, lacking)? == 0 {
            for (line, sites) in layout.lines.iter().enumerate() {
                let LineState { open, span } = branch.lines[line];
                if open > 0 && span != UNUSED && branch.unused[layout.family_of[line]] >= lacking {
                    sites.iter().for_each(|&site| self.close(branch, site));
                }
            }
        }
        let slack = self.slack(branch, lacking)?;
        // A line is a good choice if it has few open sites, and few of its family can go unused.
        let breadth = |&(number, line): &(usize, &LineState)| {
            let idle = branch.unused[layout.family_of[number]].saturating_sub(lacking) + slack;
            (line.span != UNUSED, 2 * usize::from(line.open) + idle)
        };
        let open_lines = branch.lines.iter().enumerate().filter(|(_, line)| line.open > 0);
        let narrowest = open_lines.min_by_key(breadth)?;
        let is_open = |&site: &u32| branch.sites[site as usize].0 == Standing::Open;
        let (mut fewest, mut needy) = (breadth(&narrowest), None);
        let rays = |piece| layout.through(piece).flat_map(|line| self.rays(branch, line));
        for &piece in &branch.pieces {
            let Some(wanting @ 1..) = least.checked_sub(branch.sites[piece as usize].1) else {
                continue;
            };
            let counts = rays(piece).map(|ray| ray.iter().copied().filter(is_open).count());
            let (sites, ways) = counts.fold((0, 0), |(all, ways), n| (all + n, ways + n.min(1)));
            if ways.min(lacking) < wanting.into() {
                return None;
            }
            if (false, 2 * sites) < fewest {
                (fewest, needy) = ((false, 2 * sites), Some(piece));
            }
        }
        Some(match needy {
            Some(piece) => (rays(piece).flatten().copied().filter(is_open).collect(), false),
            None => (layout.lines[narrowest.0].iter().copied().filter(is_open).collect(), true),
        })
    }
}

impl Tree for Walk<'_> {
    type Branch = Branch;

    fn root(&self) -> Option<Branch> {
        let Lines { problem, layout, .. } = self.search;
        let unused = |sites: &Vec<u32>| LineState { open: sites.len() as u16, span: UNUSED };
        let mut root = Branch {
            sites: vec![(Standing::Open, 0); problem.cells.len()],
            lines: layout.lines.iter().map(unused).collect(),
            unused: layout.sizes.clone(),
            pieces: Vec::new(),
            mutual_guards: 0,
        };
        let site = |cell| problem.placement_at(0, cell);
        problem.forbidden.iter().for_each(|&cell| self.close(&mut root, site(cell)));
        let is_possible = !self.search.rules_out(self.question.score)
            && problem.given.iter().all(|&(cell, _)| self.place(&mut root, site(cell)));
        is_possible.then_some(root)
    }

    fn expand(&self, mut branch: Branch, children: &mut Vec<Branch>) -> Option<Arrangement> {
        let Question { score, orbits } = self.question;
        let lacking = score.checked_sub(branch.pieces.len())?;
        if lacking == 0 {
            let has_enough = |&piece: &u32| branch.sites[piece as usize].1 >= self.search.least;
            branch.pieces.sort_unstable();
            return branch.pieces.iter().all(has_enough).then_some(branch.pieces);
        }
        let (sites, may_pass) = self.fork(&mut branch, lacking)?;
        for site in sites {
            let (orbit, mut child) = (&orbits.members()[orbits.orbit_of(site)], branch.clone());
            if orbit.iter().all(|&mate| self.place(&mut child, mate)) {
                children.push(child);
            }
            orbit.iter().for_each(|&mate| self.close(&mut branch, mate));
        }
        if may_pass {
            children.push(branch);
        }
        None
    }

    fn cost(&self) -> (u64, usize) {
        let (sites, lines) = (self.search.problem.cells.len(), self.search.layout.lines.len());
        (1 + sites as u64 / 256, 256 + 3 * sites + lines * size_of::<LineState>())
    }
}
