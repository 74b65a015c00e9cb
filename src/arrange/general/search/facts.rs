//! What holds of a few pieces wherever the others stand.
//!
//! A piece in the way spoils a route, but often makes a shorter one that does as well. So the ways
//! are taken shortest first, and each fact is proved from those before it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::arrange::driver::run::Run;
use crate::arrange::general::ways::{Way, Ways, holding};
use crate::arrange::problem::Problem;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::Placement;
use crate::eval::{Contents, VACANT};
use crate::limits::Limited;

pub(super) struct Facts<'a> {
    problem: &'a Problem,
    /// For each placement, the sites that it could ever guard.
    pub reach: Vec<FixedBitSet>,
    /// For each placement, the sites that it leaves guarded, by some piece, if they are vacant.
    pub sure: Vec<FixedBitSet>,
    /// For each placement, those that no arrangement has as well.
    pub clashes: Vec<FixedBitSet>,
    /// Sites, in rising order, that no arrangement of a lone squad fills.
    pub triples: FxHashSet<[Placement; 3]>,
    /// Whether the range on occupied cells is met by avoiding those pairs and triples.
    pub settles_occupied: bool,
}

impl<'a> Facts<'a> {
    pub(super) fn new(problem: &'a Problem, ways: &Ways, run: &Run) -> Limited<Facts<'a>> {
        let sets = |size| vec![FixedBitSet::with_capacity(size); problem.placements()];
        let (reach, clashes) = (sets(problem.cells.len()), sets(problem.placements()));
        let (sure, triples) = (reach.clone(), FxHashSet::default());
        let mut facts = Facts { problem, reach, sure, clashes, triples, settles_occupied: true };
        let is_unguard = problem.occupied.most == Some(0);
        facts.settles_occupied = is_unguard || problem.occupied.most.is_none();
        facts.settles_occupied &= problem.occupied.least == 0;
        for squad in (0..problem.squads.len()).filter(|&squad| !ways.is_listed[squad]) {
            facts.add_unlisted(squad, is_unguard, run)?;
        }
        let mut by_length: Vec<&Way> = ways.all.iter().collect();
        by_length.sort_by_cached_key(|way| way.demands.len());
        for (done, way) in by_length.into_iter().enumerate() {
            run.tick_every(1024, done)?;
            facts.reach[way.piece as usize].insert(way.target);
            facts.add_sure(way);
            if is_unguard {
                facts.settles_occupied &= facts.add_clashes(way);
            }
        }
        Ok(facts)
    }

    fn add_unlisted(&mut self, squad: usize, is_unguard: bool, run: &Run) -> Limited<()> {
        let (problem, mover) = (self.problem, &self.problem.squads[squad].mover);
        let is_plain = mover.blocking_by_form().harmless_to_unguards;
        let clashes = is_unguard && is_plain && problem.sides == 1;
        self.settles_occupied &= clashes || !is_unguard;
        for site in 0..problem.cells.len() {
            run.tick(0)?;
            let piece = problem.placement(squad, site);
            if !is_plain {
                self.reach[piece as usize].insert_range(..);
                self.reach[piece as usize].remove(site);
                continue;
            }
            for index in mover.guards_alone(problem.index_of(site)) {
                let target = problem.site_at(index);
                self.reach[piece as usize].insert(target);
                for victim in self.pieces(target, Contents::MAX).filter(|_| clashes) {
                    self.add_clash(piece, victim);
                }
            }
        }
        Ok(())
    }

    /// The placements on a site of the squads in a set.
    fn pieces(&self, site: usize, set: Contents) -> impl Iterator<Item = Placement> + use<'a> {
        let problem = self.problem;
        let squads = (0..problem.squads.len()).filter(move |&squad| set & holding(squad) != 0);
        squads.map(move |squad| problem.placement(squad, site))
    }

    /// The placements that would spoil a way.
    fn blockers(&self, way: &Way) -> impl Iterator<Item = Placement> {
        let passed = way.demands.iter().filter(|(_, allowed)| allowed & VACANT != 0);
        passed.flat_map(|&(site, allowed)| self.pieces(site, !allowed))
    }

    fn add_sure(&mut self, way: &Way) {
        let is_sure = way.victims & VACANT != 0
            && way.demands.iter().all(|(_, allowed)| allowed & VACANT != 0)
            && self.blockers(way).all(|blocker| self.sure[blocker as usize][way.target]);
        if is_sure {
            self.sure[way.piece as usize].insert(way.target);
        }
    }

    fn clash(&self, a: Placement, b: Placement) -> bool {
        self.clashes[a as usize][b as usize]
    }

    fn add_clash(&mut self, a: Placement, b: Placement) {
        self.clashes[a as usize].insert(b as usize);
        self.clashes[b as usize].insert(a as usize);
    }

    /// Whether a pair or triple now rules out every use of the way against a piece.
    fn add_clashes(&mut self, way: &Way) -> bool {
        let problem = self.problem;
        let has_triples = problem.squads.len() == 1;
        let mut hurdles = way.demands.iter().filter(|(_, allowed)| allowed & VACANT == 0);
        let hurdles = [hurdles.next(), hurdles.next()];
        let sorted = |mut triple: [Placement; 3]| {
            triple.sort_unstable();
            triple
        };
        let mut is_settled = true;
        for victim in self.pieces(way.target, way.victims) {
            match hurdles {
                _ if self.clash(way.piece, victim) => {}
                [None, _]
                    if self
                        .blockers(way)
                        .all(|b| self.clash(b, way.piece) || self.clash(b, victim)) =>
                {
                    self.add_clash(way.piece, victim);
                }
                [Some(&(hurdle, _)), None] if has_triples => {
                    let trio = [way.piece, hurdle as Placement, victim];
                    let is_no_help = |blocker| {
                        (0..3).any(|one| {
                            let triple = sorted([trio[one], trio[(one + 1) % 3], blocker]);
                            self.clash(trio[one], blocker) || self.triples.contains(&triple)
                        })
                    };
                    if self.blockers(way).all(is_no_help) {
                        self.triples.insert(sorted(trio));
                    } else {
                        is_settled = false;
                    }
                }
                _ => is_settled = false,
            }
        }
        is_settled
    }
}
