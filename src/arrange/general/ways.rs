//! Every way in which a piece of the army can count as a guardian.

use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::Placement;
use crate::eval::{Aim, Contents, Route};
use crate::limits::Limited;

/// The most routes of one squad, with their demands, that are kept.
const MAX_SIZE: usize = 8_000_000;
/// With more routes than this to the average site, the evaluator is quicker than a list.
const MAX_PER_TARGET: usize = 32;

/// The bit of a squad in a set of [`Contents`].
pub(super) fn holding(squad: usize) -> Contents {
    2 << squad
}

/// A piece is a guardian of the target if all of this holds.
#[derive(Debug)]
pub(super) struct Way {
    pub piece: Placement,
    pub target: usize,
    /// What the target may hold.
    pub victims: Contents,
    /// What other sites must hold.
    pub demands: Vec<(usize, Contents)>,
}

pub(super) struct Ways {
    /// By piece, and then by target.
    pub all: Vec<Way>,
    /// For each squad, whether its ways are there. Some pieces have too many routes.
    pub is_listed: Vec<bool>,
    /// Nothing, or a piece of any squad.
    pub anything: Contents,
}

impl Ways {
    pub(super) fn new(problem: &Problem, run: &Run) -> Limited<Ways> {
        let anything = holding(problem.squads.len()) - 1;
        let mut ways = Ways { all: Vec::new(), is_listed: Vec::new(), anything };
        for squad in 0..problem.squads.len() {
            let before = ways.all.len();
            let is_listed = ways.add(problem, squad, run)?;
            ways.is_listed.push(is_listed);
            if !is_listed {
                ways.all.truncate(before);
            }
        }
        Ok(ways)
    }

    fn add(&mut self, problem: &Problem, squad: usize, run: &Run) -> Limited<bool> {
        let (mover, tenants) = (&problem.squads[squad].mover, problem.tenants(squad));
        let is_friend = |&other: &usize| problem.spares(squad, other);
        let friends: Contents = (0..tenants.len()).filter(is_friend).map(holding).sum();
        let (mut size, mut claim) = (0, run.claim(0)?);
        for site in 0..problem.cells.len() {
            run.tick(0)?;
            let Some(routes) = mover.routes(problem.index_of(site), Aim::Guard, &tenants) else {
                return Ok(false);
            };
            size += routes.iter().map(|route| 3 + route.demands.len()).sum::<usize>();
            if size > MAX_SIZE || routes.len() > MAX_PER_TARGET * problem.cells.len() {
                return Ok(false);
            }
            claim.resize(size * size_of::<(usize, Contents)>())?;
            for Route { target, mut demands } in routes {
                let own = demands.iter().position(|&(index, _)| index == target);
                let victims = own.map_or(self.anything, |own| demands.remove(own).1) & !friends;
                demands.iter_mut().for_each(|(index, _)| *index = problem.site_at(*index));
                let (piece, target) = (problem.placement(squad, site), problem.site_at(target));
                if victims != 0 {
                    self.all.push(Way { piece, target, victims, demands });
                }
            }
        }
        Ok(true)
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.is_listed.contains(&false)
    }

    /// The ways of one piece to one target, for each such pair.
    pub(super) fn guards(&self) -> impl Iterator<Item = &[Way]> {
        self.all.chunk_by(|a, b| (a.piece, a.target) == (b.piece, b.target))
    }

    pub(super) fn bytes(&self) -> usize {
        self.all.iter().map(|way| size_of::<Way>() + size_of_val(&way.demands[..])).sum()
    }
}
