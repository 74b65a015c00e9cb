//! Two sets of cells with no guard from one to the other: two sides at peace, or pieces and the
//! cells that they leave safe. Such a pair is a biclique in the graph of cells that do not clash.
//!
//! The search gives whole lines to one set or the other, and so settles many cells at each branch.

mod bound;
mod split;

use std::sync::Arc;

use split::Split;

use super::facts::Facts;
use super::tree::Tree;
use super::{Method, Question, Search, musters};
use crate::arrange::driver::run::Run;
use crate::arrange::general::ways::{Way, Ways};
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Permutation, Visitor};
use crate::arrange::problem::{Goal, Guardians, Problem};
use crate::arrange::shared::jobs::{Tally, Wanted};
use crate::arrange::symmetry::group::small_group;
use crate::board::{Bits, with_words};
use crate::limits::Limited;

/// Each symmetry is consulted at every branch near the root, so a larger group is cut down.
const MOST_SYMMETRIES: usize = 512;

/// Sites for the first set, which holds pieces, and for the second.
type Pair<const W: usize> = [Bits<W>; 2];

struct Biclique<const W: usize> {
    problem: Arc<Problem>,
    given: Pair<W>,
    /// For each set and site, the sites that the other set cannot have if this one has it.
    clashes: [Vec<Bits<W>>; 2],
    /// Groups of three or more sites, of which only one of the two sets can have any.
    lines: Vec<Bits<W>>,
    /// The symmetries, less the identity. They number the sites of the second set after those of
    /// the first.
    symmetries: Vec<Permutation>,
}

/// The search for two armies at peace. `None` unless a fixed graph of clashes settles the problem.
pub(super) fn new(problem: &Arc<Problem>, ways: &Ways, facts: &Facts) -> Option<Arc<dyn Search>> {
    let is_peace = problem.sides == 2
        && problem.squads.len() == 2
        && problem.side_of(0) != problem.side_of(1)
        && problem.goal.counts_pieces()
        && problem.occupied == Guardians::NONE
        && facts.settles_occupied;
    let is_safety = problem.sides == 1
        && problem.squads.len() == 1
        && problem.goal == Goal::MostSafe
        && problem.occupied == Guardians::ANY
        && facts.sure == facts.reach;
    let is_plain = problem.vacant == Guardians::ANY
        && !problem.has_global_demands()
        && !problem.opposite_colours;
    if !(is_plain && ways.is_complete() && (is_peace || is_safety)) {
        return None;
    }
    with_words!(problem.cells.len(), W in [2, 4, 16] => {
        Some(Arc::new(Biclique::<W>::new(problem, ways, facts)))
    }, else None)
}

impl<const W: usize> Biclique<W> {
    /// The sites that each set needs besides the given ones. `None` if no army has the score.
    fn needs(&self, score: usize) -> Option<[usize; 2]> {
        let (muster, given) = (musters(&self.problem, score, 1).pop()?, self.given);
        let second = muster.get(1).unwrap_or(&score);
        Some([muster[0].checked_sub(given[0].len())?, second.checked_sub(given[1].len())?])
    }

    fn new(problem: &Arc<Problem>, ways: &Ways, facts: &Facts) -> Self {
        let sites = problem.cells.len();
        let mut clashes = [vec![Bits::EMPTY; sites], vec![Bits::EMPTY; sites]];
        for site in 0..sites {
            let closed = if problem.sides == 2 { &facts.clashes[site] } else { &facts.sure[site] };
            for other in closed.ones().map(|other| other % sites).chain([site]) {
                clashes[0][site].insert(other);
                clashes[1][other].insert(site);
            }
        }
        let maps = problem.shifts.iter().chain(problem.symmetries.iter().map(|m| &m.permutation));
        let mut symmetries = small_group(problem.placements(), maps, MOST_SYMMETRIES).split_off(1);
        for map in symmetries.iter_mut().filter(|_| problem.sides == 1) {
            map.extend_from_within(..);
            map[sites..].iter_mut().for_each(|image| *image += sites as u32);
        }
        let placed = problem.given.iter().map(|&(cell, squad)| problem.placement_at(squad, cell));
        Biclique {
            problem: problem.clone(),
            given: pair(placed, sites),
            lines: lines(problem, ways, &clashes[0]),
            clashes,
            symmetries,
        }
    }
}

/// The two sets, from numbers that count the sites of the second after those of the first.
fn pair<const W: usize>(members: impl Iterator<Item = u32>, sites: usize) -> Pair<W> {
    let mut pair = [Bits::EMPTY; 2];
    for member in members.map(|member| member as usize) {
        let set = usize::from(member >= sites);
        pair[set].insert(member - set * sites);
    }
    pair
}

/// The longest routes whose sites all clash with one another.
fn lines<const W: usize>(problem: &Problem, ways: &Ways, clashes: &[Bits<W>]) -> Vec<Bits<W>> {
    let mut long: Vec<&Way> = ways.all.iter().filter(|way| !way.demands.is_empty()).collect();
    long.sort_by_cached_key(|way| std::cmp::Reverse(way.demands.len()));
    let (mut lines, mut through) =
        (Vec::<Bits<W>>::new(), vec![Vec::<usize>::new(); clashes.len()]);
    for way in long {
        let ends = [problem.site_of(way.piece), way.target];
        let line: Bits<W> = way.demands.iter().map(|&(site, _)| site).chain(ends).collect();
        let is_new = through[way.target].iter().all(|&known| !line.is_subset(&lines[known]));
        if is_new && line.iter().all(|site| line.is_subset(&clashes[site])) {
            line.iter().for_each(|site| through[site].push(lines.len()));
            lines.push(line);
        }
    }
    lines
}

impl<const W: usize> Search for Biclique<W> {
    fn method(&self) -> Method {
        Method::Biclique
    }

    fn size(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<f64> {
        Split::new(self, question, wanted == Wanted::First).size(run)
    }

    fn explore(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Tally> {
        let name =
            (self.method(), format!("{:?}", **self.problem), question.score, question.orbits);
        Split::new(self, question, wanted == Wanted::First).explore(name, wanted, run)
    }

    fn list(&self, question: Question, budget: u64, run: &Run, visit: &mut Visitor) -> Limited<()> {
        Split::new(self, question, false).list(budget, run, visit)
    }

    fn rules_out(&self, score: usize) -> bool {
        self.needs(score).is_none()
    }

    /// Two sides at peace stay so when each loses a piece that is not given.
    fn finds_better(&self) -> bool {
        self.problem.goal.most_is_best() && !self.problem.has_fixed_score()
    }
}
