//! From a graph to sites and targets, less all that is forced or implied.

use crate::arrange::driver::run::Run;
use crate::arrange::problem::graph::{GraphProblem, Rule};
use crate::arrange::shared::graph::transpose;
use crate::arrange::symmetry::orbits::Orbits;
use crate::limits::Limited;

/// What remains to be chosen. Sites are numbered as the orbits are.
pub(crate) struct Reduced {
    /// Sites that every covering takes.
    pub forced: Vec<u32>,
    /// Whether each site is neither forced nor ruled out.
    pub is_open: Vec<bool>,
    /// The open guardians of each target that still matters.
    pub guardians: Vec<Vec<u32>>,
    pub conflicts: Vec<Vec<u32>>,
}

/// Settles the orbits that every covering takes or leaves. `None` if this alone shows that no union
/// of the orbits is a covering.
pub(crate) fn reduce(
    problem: &GraphProblem,
    orbits: &Orbits,
    run: &Run,
) -> Limited<Option<Reduced>> {
    let sites = orbits.members().len();
    let mut covers = Vec::with_capacity(sites);
    let mut is_open = vec![true; sites];
    for (members, site) in orbits.members().iter().zip(0..) {
        let guarded = problem.guards[members[0] as usize].iter();
        let mut targets: Vec<u32> = guarded.map(|&cell| orbits.orbit_of(cell) as u32).collect();
        is_open[site as usize] = problem.rule != Rule::IndependentCover || !targets.contains(&site);
        if problem.rule != Rule::TotalCover {
            targets.push(site);
        }
        targets.sort_unstable();
        targets.dedup();
        covers.push(targets);
        run.tick_every(64, site as usize)?;
    }
    let guardians = transpose(&covers, sites);
    let mut conflicts = vec![Vec::new(); sites];
    if problem.rule == Rule::IndependentCover {
        for (site, others) in conflicts.iter_mut().enumerate() {
            others.extend(
                covers[site]
                    .iter()
                    .chain(&guardians[site])
                    .filter(|&&other| other as usize != site),
            );
            others.sort_unstable();
            others.dedup();
            run.tick_every(64, site)?;
        }
    }
    problem.forbidden.iter().for_each(|&cell| is_open[orbits.orbit_of(cell)] = false);
    let given = problem.given.iter().map(|&cell| orbits.orbit_of(cell) as u32).collect();
    let mut reduced = Reduced { forced: Vec::new(), is_open, guardians, conflicts };
    if !reduced.take_forced(given, &covers) {
        return Ok(None);
    }
    reduced.drop_implied_targets(run)?;
    Ok(Some(reduced))
}

impl Reduced {
    /// Takes these sites, and then every target's last guardian. False on a contradiction.
    fn take_forced(&mut self, mut pending: Vec<u32>, covers: &[Vec<u32>]) -> bool {
        let Reduced { forced, is_open, guardians, conflicts } = self;
        let open_count =
            |sites: &Vec<u32>| sites.iter().filter(|&&site| is_open[site as usize]).count();
        let mut left: Vec<usize> = guardians.iter().map(open_count).collect();
        let mut scarce: Vec<usize> = (0..left.len()).filter(|&target| left[target] <= 1).collect();
        let (mut is_covered, mut is_taken) = (vec![false; left.len()], vec![false; covers.len()]);
        loop {
            while let Some(site) = pending.pop() {
                if std::mem::replace(&mut is_taken[site as usize], true) {
                    continue;
                }
                if !std::mem::take(&mut is_open[site as usize]) {
                    return false;
                }
                forced.push(site);
                covers[site as usize].iter().for_each(|&target| is_covered[target as usize] = true);
                for &other in &conflicts[site as usize] {
                    if std::mem::take(&mut is_open[other as usize]) {
                        for &target in &covers[other as usize] {
                            left[target as usize] -= 1;
                            if left[target as usize] == 1 {
                                scarce.push(target as usize);
                            }
                        }
                    }
                }
            }
            let Some(target) = scarce.pop() else { break };
            if !is_covered[target] {
                let Some(&last) = guardians[target].iter().find(|&&site| is_open[site as usize])
                else {
                    return false;
                };
                pending.push(last);
            }
        }
        let mut is_covered = is_covered.into_iter();
        guardians.retain(|_| is_covered.next() == Some(false));
        for sites in guardians.iter_mut().chain(conflicts) {
            sites.retain(|&site| is_open[site as usize]);
        }
        true
    }

    /// A target whose guardians include all those of another is covered whenever that one is.
    fn drop_implied_targets(&mut self, run: &Run) -> Limited<()> {
        self.guardians.sort_unstable();
        self.guardians.dedup();
        let covers = transpose(&self.guardians, self.is_open.len());
        let mut is_implied = vec![false; self.guardians.len()];
        for (target, sites) in self.guardians.iter().enumerate() {
            for &other in &covers[sites[0] as usize] {
                let others = &self.guardians[other as usize];
                // Going backwards meets a difference sooner, since the first site is shared.
                is_implied[other as usize] |= others.len() > sites.len()
                    && sites.iter().rev().all(|site| others.binary_search(site).is_ok());
            }
            run.tick_every(64, target)?;
        }
        let mut is_implied = is_implied.into_iter();
        self.guardians.retain(|_| is_implied.next() == Some(false));
        Ok(())
    }
}
