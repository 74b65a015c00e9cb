//! The problem as clauses, for a clause-learning solver. It finds an arrangement among tangled
//! demands where the other searches are lost, but it counts only by listing.

mod formula;

use std::ops::ControlFlow;
use std::sync::Arc;

use batsat::Lit;
use formula::SatFormula;
use rustc_hash::FxHashMap;

use super::{Guess, Method, Question, Search, musters};
use crate::arrange::driver::run::Run;
use crate::arrange::general::ways::{Ways, holding};
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Placement, Visitor, go_on_if};
use crate::arrange::problem::{Goal, Problem};
use crate::arrange::shared::jobs::{Tally, Wanted};
use crate::arrange::symmetry::orbits::Orbits;
use crate::eval::{Contents, VACANT};
use crate::limits::Limited;

/// The counters of a larger problem have too many clauses.
const MOST_PLACEMENTS: usize = 2048;
const MOST_WAYS: usize = 200_000;

struct Sat {
    problem: Arc<Problem>,
    ways: Arc<Ways>,
}

pub(super) fn new(problem: &Arc<Problem>, ways: &Arc<Ways>) -> Option<Arc<dyn Search>> {
    let accepts = ways.is_complete()
        && !problem.has_global_demands()
        && problem.placements() <= MOST_PLACEMENTS
        && ways.all.len() <= MOST_WAYS;
    accepts.then(|| Arc::new(Sat { problem: problem.clone(), ways: ways.clone() }) as _)
}

/// A question as clauses.
struct Encoding<'a> {
    problem: &'a Problem,
    formula: SatFormula<'a>,
    /// The literal that each placement is made. Placements of one orbit share a variable.
    placed: Vec<Lit>,
    /// Whether a site holds a piece of one of some squads.
    holds: FxHashMap<(usize, Contents), Lit>,
}

impl<'a> Encoding<'a> {
    fn new(sat: &'a Sat, question: Question, nodes: u64, run: &'a Run) -> Limited<Encoding<'a>> {
        let (problem, orbits, mut formula) =
            (&*sat.problem, question.orbits, SatFormula::new(nodes, run)?);
        let variables = Vec::from_iter(orbits.members().iter().map(|_| formula.variable()));
        let placed = (0..problem.placements() as Placement).map(|p| variables[orbits.orbit_of(p)]);
        let mut encoding =
            Encoding { problem, formula, placed: placed.collect(), holds: FxHashMap::default() };
        encoding.require_places();
        encoding.require_numbers(question.score)?;
        encoding.require_guards(&sat.ways, question.score)?;
        Ok(encoding)
    }

    fn piece(&self, squad: usize, site: usize) -> Lit {
        self.placed[self.problem.placement(squad, site) as usize]
    }

    /// Whether a site holds one of these contents.
    fn holds(&mut self, site: usize, contents: Contents) -> Lit {
        let may_be_vacant = contents & VACANT != 0;
        let named = if may_be_vacant { !contents } else { contents };
        let literal = self.holds.get(&(site, named)).copied().unwrap_or_else(|| {
            let squads =
                (0..self.problem.squads.len()).filter(|&squad| named & holding(squad) != 0);
            let pieces = squads.map(|squad| self.piece(squad, site)).collect();
            self.formula.any(pieces)
        });
        self.holds.insert((site, named), literal);
        if may_be_vacant { !literal } else { literal }
    }

    /// The placements of the squads and sites that pass a test.
    fn pieces(&self, test: impl Fn(usize, usize) -> bool) -> Vec<Lit> {
        let passes = |&(piece, _): &(Placement, &Lit)| {
            test(self.problem.squad_of(piece), self.problem.site_of(piece))
        };
        (0..).zip(&self.placed).filter(passes).map(|(_, &literal)| literal).collect()
    }

    fn require_places(&mut self) {
        let problem = self.problem;
        for (site, cell) in problem.cells.iter().enumerate() {
            for squad in 0..problem.squads.len() {
                let piece = self.piece(squad, site);
                for other in 0..squad {
                    self.formula.require([!piece, !self.piece(other, site)]);
                }
                if problem.given.binary_search(&(*cell, squad)).is_ok() {
                    self.formula.require([piece]);
                } else if problem.forbidden.binary_search(cell).is_ok() {
                    self.formula.require([!piece]);
                }
            }
        }
    }

    fn require_numbers(&mut self, score: usize) -> Limited<()> {
        let problem = self.problem;
        let Some(muster) = musters(problem, score, 1).pop() else {
            self.formula.require([]);
            return Ok(());
        };
        let each_side = muster.iter().sum::<usize>() / problem.sides;
        let of_squad = |encoding: &Self, squad| encoding.pieces(|own, _| own == squad);
        for side in 0..problem.sides {
            let pieces = self.pieces(|squad, _| problem.side_of(squad) == side);
            self.formula.require_exactly(&pieces, each_side)?;
        }
        for (number, squad) in problem.squads.iter().enumerate() {
            if let Some(count) = squad.count {
                self.formula.require_exactly(&of_squad(self, number), count)?;
            }
            if problem.is_split[number] {
                let [dark, light] = [0, 1].map(|colour| {
                    self.pieces(|squad, site| squad == number && problem.colour(site) == colour)
                });
                self.formula.require_level([&dark, &light], each_side, 1)?;
            }
        }
        for &(one, other) in &problem.ties {
            let [one, other] = [one, other].map(|squad| of_squad(self, squad));
            self.formula.require_level([&one, &other], each_side, 0)?;
        }
        Ok(())
    }

    fn require_guards(&mut self, ways: &Ways, score: usize) -> Limited<()> {
        let problem = self.problem;
        let mut guardians = vec![Vec::new(); problem.cells.len()];
        // Where no piece may be guarded and nothing else matters, each way is simply ruled out.
        let is_unguard = problem.occupied.most == Some(0)
            && problem.goal.counts_pieces()
            && (problem.vacant.least, problem.vacant.most) == (0, None);
        for guard in ways.guards() {
            let mut open = Vec::new();
            for way in guard {
                let victims = if is_unguard { way.victims & !VACANT } else { way.victims };
                let mut needs =
                    vec![self.placed[way.piece as usize], self.holds(way.target, victims)];
                needs.extend(way.demands.iter().map(|&(site, allowed)| self.holds(site, allowed)));
                if is_unguard {
                    self.formula.require(needs.into_iter().map(|need| !need));
                } else {
                    open.push(self.formula.all(needs));
                }
            }
            if !is_unguard {
                guardians[guard[0].target].push(self.formula.any(open));
            }
            self.formula.heed_limits()?;
        }
        let ranges = [problem.vacant, problem.occupied];
        let limits = ranges.iter().flat_map(|range| [range.least, range.most.map_or(1, above)]);
        let (highest, mut scoring) = (limits.fold(1, usize::max), Vec::new());
        for (site, guardians) in guardians.iter().enumerate() {
            let (vacant, counter) =
                (self.holds(site, VACANT), self.formula.count(guardians, highest)?);
            for (range, applies) in ranges.iter().zip([vacant, !vacant]) {
                self.formula.require([!applies, counter.at_least(range.least)]);
                if let Some(most) = range.most {
                    self.formula.require([!applies, !counter.at_least(above(most))]);
                }
            }
            scoring.push(match problem.goal {
                Goal::FewestUnguarded => !counter.at_least(1),
                _ => self.formula.all(vec![vacant, !counter.at_least(1)]),
            });
        }
        if problem.goal.counts_pieces() {
            Ok(())
        } else {
            self.formula.require_exactly(&scoring, score)
        }
    }

    /// An arrangement that has not been given yet.
    fn next(&mut self) -> Limited<Guess> {
        let Some(is_possible) = self.formula.solve()? else { return Ok(Guess::Unsettled) };
        if !is_possible {
            return Ok(Guess::Impossible);
        }
        let is_placed = |&piece: &Placement| self.formula.is_true(self.placed[piece as usize]);
        let found: Arrangement = (0..self.placed.len() as Placement).filter(is_placed).collect();
        // Every arrangement has as many pieces, so any other lacks one of these.
        self.formula.require(found.iter().map(|&piece| !self.placed[piece as usize]));
        Ok(Guess::Found(found))
    }
}

fn above(most: usize) -> usize {
    most.saturating_add(1)
}

impl Search for Sat {
    fn method(&self) -> Method {
        Method::Sat
    }

    /// Nothing tells in advance, so it is never the choice for a count.
    fn size(&self, _: Question, _: Wanted, _: &Run) -> Limited<f64> {
        Ok(f64::INFINITY)
    }

    fn explore(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Tally> {
        let mut tally = Tally::default();
        if !matches!(wanted, Wanted::Count(shard) if !shard.owns(0)) {
            self.list(question, u64::MAX, run, &mut |arrangement| {
                tally.add(&[], 1);
                tally.example.get_or_insert_with(|| arrangement.to_vec());
                go_on_if(wanted != Wanted::First)
            })?;
        }
        Ok(tally)
    }

    fn list(&self, question: Question, budget: u64, run: &Run, visit: &mut Visitor) -> Limited<()> {
        let mut encoding = Encoding::new(self, question, budget, run)?;
        while let Guess::Found(arrangement) = encoding.next()? {
            if visit(&arrangement) == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }

    fn guess(&self, score: usize, nodes: u64, run: &Run) -> Limited<Guess> {
        let orbits = &Orbits::trivial(self.problem.placements());
        Encoding::new(self, Question { score, orbits }, nodes, run)?.next()
    }
}
