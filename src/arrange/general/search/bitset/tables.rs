//! The facts of a problem as bit sets of sites.

use fixedbitset::FixedBitSet;

use crate::arrange::general::search::facts::Facts;
use crate::arrange::general::ways::Ways;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::{Goal, Guardians, Problem};
use crate::board::Bits;
use crate::eval::VACANT;

/// Guardians are counted up to this many. A cell that needs more is left to the last check.
pub(super) const DEPTH: usize = 4;
const MAX_SHADOW_BYTES: usize = 1 << 25;
/// With no more pieces than this, nearly every pair is allowed.
const FEW_PIECES: usize = 5;
const MAX_CROWDED_SITES: usize = 256;

/// The guardians that cells need, as far as the search prunes by it.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub vacant: usize,
    pub occupied: usize,
    /// Whether as many cells as the score may go without.
    pub is_soft: bool,
}

impl Needs {
    fn of(problem: &Problem) -> Needs {
        let [vacant, occupied] = [problem.vacant, problem.occupied].map(|r| r.least.min(DEPTH));
        match problem.goal {
            Goal::FewestSafe if vacant == 0 => Needs { vacant: 1, occupied: 0, is_soft: true },
            Goal::FewestUnguarded if vacant == 0 => Needs { vacant: 1, occupied: 1, is_soft: true },
            _ => Needs { vacant, occupied, is_soft: false },
        }
    }

    pub(super) fn most(self) -> usize {
        self.vacant.max(self.occupied)
    }
}

/// Each table is by placement, unless it says otherwise.
pub(super) struct Tables<const W: usize> {
    pub sites: usize,
    pub board: Bits<W>,
    pub needs: Needs,
    pub reach: Vec<Bits<W>>,
    /// Where a piece of the placement's squad could stand to guard its site.
    pub sources: Vec<Bits<W>>,
    /// By placement and then site: what a piece on that site hides. Empty if it is of no use.
    pub shadows: Vec<Bits<W>>,
    /// The sites that cannot be safe. Empty unless the most safe cells are wanted.
    pub spoiled: Vec<Bits<W>>,
    /// By squad and then placement: the sites that it closes to that squad.
    pub clashes: Vec<Vec<Bits<W>>>,
    pub has_clashes: bool,
    /// By pair of sites: those that they close together. Empty if there are none.
    pub triples: Vec<Bits<W>>,
    /// Whether every arrangement that avoids clashes and triples is valid, and scores its pieces.
    pub is_exact: bool,
}

impl<const W: usize> Tables<W> {
    pub(super) fn new(problem: &Problem, ways: &Ways, facts: &Facts) -> Tables<W> {
        let (sites, needs) = (problem.cells.len(), Needs::of(problem));
        let reach: Vec<Bits<W>> = facts.reach.iter().map(|set| set.ones().collect()).collect();
        let mut sources = vec![Bits::EMPTY; reach.len()];
        for (piece, targets) in reach.iter().enumerate() {
            let site = piece % sites;
            targets.iter().for_each(|target| sources[piece - site + target].insert(site));
        }
        let spoiled =
            |(piece, set): (usize, &FixedBitSet)| set.ones().chain([piece % sites]).collect();
        let sure = facts.sure.iter().enumerate().filter(|_| problem.goal == Goal::MostSafe);
        let mut clashes = vec![vec![Bits::EMPTY; reach.len()]; problem.squads.len()];
        for (piece, others) in facts.clashes.iter().enumerate() {
            others.ones().for_each(|other| clashes[other / sites][piece].insert(other % sites));
            clashes.iter_mut().for_each(|own| own[piece].insert(piece % sites));
        }
        let mut triples = vec![Bits::EMPTY; Self::triples(problem, facts)];
        for triple in &facts.triples {
            let [a, b, c] = triple.map(|site| site as usize);
            for (a, b, c) in [(a, b, c), (b, c, a), (c, a, b)] {
                triples[a * sites + b].insert(c);
                triples[b * sites + a].insert(c);
            }
        }
        Tables {
            sites,
            board: (0..sites).collect(),
            needs,
            reach,
            sources,
            shadows: if needs.most() > 0 { shadows(problem, ways) } else { Vec::new() },
            spoiled: sure.map(spoiled).collect(),
            clashes,
            has_clashes: !triples.is_empty() || facts.clashes.iter().any(|set| !set.is_clear()),
            triples,
            is_exact: facts.settles_occupied
                && problem.vacant == Guardians::ANY
                && !problem.has_global_demands()
                && problem.goal.counts_pieces(),
        }
    }

    /// The number of sets in the table of triples.
    pub(super) fn triples(problem: &Problem, facts: &Facts) -> usize {
        if facts.triples.is_empty() { 0 } else { problem.cells.len().pow(2) }
    }

    /// Whether there are triples, and so many pieces that it pays to keep track at each node of
    /// the pairs that they rule out.
    pub(super) fn is_crowded(&self, pieces: usize) -> bool {
        !self.triples.is_empty() && pieces > FEW_PIECES && self.sites <= MAX_CROWDED_SITES
    }

    pub(super) fn bytes(&self) -> usize {
        let sets =
            self.reach.len() * (3 + self.clashes.len()) + self.shadows.len() + self.triples.len();
        sets * size_of::<Bits<W>>()
    }
}

fn shadows<const W: usize>(problem: &Problem, ways: &Ways) -> Vec<Bits<W>> {
    let (sites, mut shadows) = (problem.cells.len(), Vec::new());
    if problem.placements() * sites * size_of::<Bits<W>>() > MAX_SHADOW_BYTES {
        return shadows;
    }
    for guard in ways.guards() {
        let passed = guard.iter().map(|way| -> Bits<W> {
            way.demands.iter().filter(|&&(_, may)| may == VACANT).map(|&(site, _)| site).collect()
        });
        for blocker in passed.reduce(|a, b| a & b).iter().flat_map(Bits::iter) {
            shadows.resize(problem.placements() * sites, Bits::EMPTY);
            shadows[guard[0].piece as usize * sites + blocker].insert(guard[0].target);
        }
    }
    shadows
}
