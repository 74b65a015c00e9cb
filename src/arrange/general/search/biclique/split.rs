//! The tree of one question. Each fork takes two groups of sites that all clash, and closes the
//! first group to the first set or else the second to the second.

use std::sync::Arc;

use multiversion::multiversion;

use super::{Biclique, Pair, bound, pair};
use crate::arrange::general::search::Question;
use crate::arrange::general::search::tree::Tree;
use crate::arrange::problem::placement::Arrangement;
use crate::board::Bits;

/// Images are noted down to this depth less the binary logarithm of the group's order, and are
/// compared for some levels more. Both were fitted on peaceable queens up to 12×12.
const NOTING_DEPTH: u32 = 17;
const COMPARING_LEVELS: u32 = 8;
/// Single sites are not worth examining while a line has so many clashes and both sets so many
/// sites to spare.
const LONG_LINE: usize = 30;
const MANY_SPARE: usize = 8;

pub(super) struct Split<'a, const W: usize> {
    graph: &'a Biclique<W>,
    score: usize,
    /// Whether any one arrangement will do. Then forks may overlap, and images are skipped.
    wants_one: bool,
    needs: Option<[usize; 2]>,
    /// The question's orbits that have several members.
    orbits: Vec<Pair<W>>,
}

#[derive(Clone)]
pub(super) struct Branch<const W: usize> {
    /// The sites that each set may have, with those that it has taken.
    open: Pair<W>,
    taken: Pair<W>,
    depth: u32,
    /// Groups in which the first set has a site, since an earlier branch had all the other cases.
    duties: Option<Arc<Duty<W>>>,
    /// Images of earlier branches. A branch that lies within one has nothing new.
    images: Option<Arc<[Pair<W>]>>,
}

struct Duty<const W: usize> {
    sites: Bits<W>,
    earlier: Option<Arc<Duty<W>>>,
}

impl<'a, const W: usize> Split<'a, W> {
    pub(super) fn new(graph: &'a Biclique<W>, question: Question, wants_one: bool) -> Self {
        let (problem, Question { score, orbits }) = (&*graph.problem, question);
        let needs = graph.needs(score);
        let shared = orbits.members().iter().filter(|orbit| orbit.len() > 1);
        let mut orbits: Vec<Pair<W>> =
            shared.map(|orbit| pair(orbit.iter().copied(), problem.cells.len())).collect();
        if problem.sides == 1 {
            // The safe cells of a symmetric arrangement are symmetric too.
            orbits = orbits.iter().flat_map(|&[own, none]| [[own, none], [none, own]]).collect();
        }
        Split { graph, score, wants_one: wants_one && orbits.is_empty(), needs, orbits }
    }

    /// Closes what cannot be used, and chooses the groups of the next fork: empty ones if nothing
    /// clashes any more. `None` if the branch is hopeless.
    #[inline(always)]
    fn examine(&self, branch: &mut Branch<W>, needs: [usize; 2]) -> Option<Pair<W>> {
        let (Biclique { clashes, lines, .. }, open) = (self.graph, &mut branch.open);
        loop {
            for orbit in &self.orbits {
                if !is_within(orbit, open) {
                    *open = [open[0] - orbit[0], open[1] - orbit[1]];
                }
            }
            let spare =
                [open[0].len().checked_sub(needs[0])?, open[1].len().checked_sub(needs[1])?];
            let images = branch.images.as_deref().unwrap_or_default();
            if images.iter().any(|image| is_within(open, image))
                || bound::refutes(clashes, open, needs)
            {
                return None;
            }
            let (mut most, mut groups, before) = (0, [Bits::EMPTY; 2], *open);
            for &line in lines {
                let count = (line & open[0]).len() * (line & open[1]).len();
                if count > most {
                    (most, groups) = (count, [line; 2]);
                }
            }
            if most >= LONG_LINE && spare[0].min(spare[1]) >= MANY_SPARE {
                return Some(groups);
            }
            for (own, other) in [(0, 1), (1, 0)] {
                let room = open[other].len().checked_sub(needs[other])?;
                for site in open[own].iter() {
                    let count = (clashes[own][site] & open[other]).len();
                    if count > room {
                        open[own].remove(site);
                    } else if count > most {
                        (most, groups[own], groups[other]) =
                            (count, Bits::one(site), clashes[own][site]);
                    }
                }
            }
            if *open == before {
                return Some(groups);
            }
        }
    }

    #[inline(always)]
    fn fork(&self, branch: Branch<W>, groups: Pair<W>, needs: [usize; 2]) -> [Branch<W>; 2] {
        let (open, depth) = (branch.open, branch.depth + 1);
        let (mut first, mut second) = (branch.clone(), branch);
        (first.open[0], first.depth) = (open[0] - groups[0], depth);
        (second.open[1], second.depth) = (open[1] - groups[1], depth);
        if !self.wants_one {
            second.duties = Some(Arc::new(Duty { sites: groups[0], earlier: second.duties }));
            return [first, second];
        }
        let promise = |open: Pair<W>| {
            let spare = |set: usize| 1 + open[set].len().saturating_sub(needs[set]);
            spare(0) * spare(1)
        };
        if promise(first.open) < promise(second.open) {
            std::mem::swap(&mut first, &mut second);
        }
        let noting = NOTING_DEPTH - (self.graph.symmetries.len() + 1).ilog2();
        if depth <= noting {
            self.note_images(&first.open, &mut second, needs);
        } else if depth == noting + COMPARING_LEVELS {
            (first.images, second.images) = (None, None);
        }
        [first, second]
    }

    /// Tells a branch of the images of the one before it, as far as they can matter to it.
    #[inline(never)]
    fn note_images(&self, earlier: &Pair<W>, branch: &mut Branch<W>, needs: [usize; 2]) {
        let sites = self.graph.problem.cells.len();
        let members = Vec::from_iter(earlier[0].iter().chain(earlier[1].iter().map(|s| s + sites)));
        let fresh = (self.graph.symmetries.iter())
            .map(|map| pair(members.iter().map(|&member| map[member]), sites));
        let known = branch.images.iter().flat_map(|images| images.iter().copied());
        let mut images: Vec<Pair<W>> = (known.chain(fresh))
            .map(|image| [image[0] & branch.open[0], image[1] & branch.open[1]])
            .filter(|image| image[0].len() >= needs[0] && image[1].len() >= needs[1])
            .collect();
        images.sort_unstable();
        images.dedup();
        branch.images = Some(images.into());
    }

    /// Where nothing clashes, takes the first open site with its orbit, or closes them.
    #[inline(never)]
    fn choose(
        &self,
        mut branch: Branch<W>,
        needs: [usize; 2],
        children: &mut Vec<Branch<W>>,
    ) -> Option<Arrangement> {
        let sets = 0..self.graph.problem.sides;
        let Some(set) = sets.clone().find(|&set| branch.taken[set].len() < needs[set]) else {
            return self.arrangement(&branch);
        };
        let mut sites = [Bits::EMPTY; 2];
        sites[set].insert((branch.open[set] - branch.taken[set]).first()?);
        let orbit = *self.orbits.iter().find(|orbit| is_within(&sites, orbit)).unwrap_or(&sites);
        let taken = [branch.taken[0] | orbit[0], branch.taken[1] | orbit[1]];
        branch.images = None;
        if sets.clone().all(|set| taken[set].len() <= needs[set]) {
            children.push(Branch { taken, ..branch.clone() });
        }
        branch.open = [branch.open[0] - orbit[0], branch.open[1] - orbit[1]];
        children.push(branch);
        None
    }

    fn arrangement(&self, branch: &Branch<W>) -> Option<Arrangement> {
        let Biclique { problem, clashes, .. } = self.graph;
        let held = [0, 1].map(|set| branch.taken[set] | self.graph.given[set]);
        let spoiled = held[0].iter().fold(Bits::EMPTY, |all, site| all | clashes[0][site]);
        let has_score = problem.sides == 2 || problem.cells.len() - spoiled.len() == self.score;
        let placed = |set: usize| held[set].iter().map(move |site| problem.placement(set, site));
        (self.wants_one || has_score && branch.meets_duties(branch.taken[0]))
            .then(|| placed(0).chain(placed(1)).collect())
    }
}

impl<const W: usize> Branch<W> {
    #[inline(always)]
    fn meets_duties(&self, sites: Bits<W>) -> bool {
        std::iter::successors(self.duties.as_deref(), |duty| duty.earlier.as_deref())
            .all(|duty| duty.sites.intersects(&sites))
    }
}

impl<const W: usize> Tree for Split<'_, W> {
    type Branch = Branch<W>;

    fn root(&self) -> Option<Branch<W>> {
        let (Biclique { problem, clashes, .. }, given) = (self.graph, self.graph.given);
        let mut open: Pair<W> = [(0..problem.cells.len()).collect(); 2];
        for set in 0..2 {
            given[set].iter().for_each(|site| open[1 - set] -= clashes[set][site]);
        }
        if !is_within(&given, &open) {
            return None;
        }
        for &cell in &problem.forbidden {
            let site = problem.site_of(problem.placement_at(0, cell));
            open[..problem.sides].iter_mut().for_each(|open| open.remove(site));
        }
        let needs = self.needs?;
        let open = [0, 1].map(|set| (open[set] - given[set]).only_if(needs[set] > 0));
        Some(Branch { open, taken: [Bits::EMPTY; 2], depth: 0, duties: None, images: None })
    }

    fn expand(&self, branch: Branch<W>, children: &mut Vec<Branch<W>>) -> Option<Arrangement> {
        expand(self, branch, children)
    }

    fn cost(&self) -> (u64, usize) {
        (W.div_ceil(4) as u64, 2 * size_of::<Branch<W>>())
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn expand<const W: usize>(
    split: &Split<'_, W>,
    mut branch: Branch<W>,
    children: &mut Vec<Branch<W>>,
) -> Option<Arrangement> {
    let needs = split.needs?;
    let groups = split.examine(&mut branch, needs)?;
    if !branch.meets_duties(branch.open[0]) {
        return None;
    }
    if groups[0].is_empty() {
        return split.choose(branch, needs, children);
    }
    children.extend(split.fork(branch, groups, needs));
    None
}

#[inline(always)]
fn is_within<const W: usize>(inner: &Pair<W>, outer: &Pair<W>) -> bool {
    inner[0].is_subset(&outer[0]) && inner[1].is_subset(&outer[1])
}
