//! Gates and counters as clauses, in a solver that heeds the run's limits.

use std::cell::Cell;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};

use crate::arrange::driver::run::Run;
use crate::limits::{Claim, Limited};

/// What a decision of the solver costs, with the propagation that follows it.
const NODES_PER_DECISION: u64 = 256;
const DECISIONS_PER_TICK: u64 = 64;
/// Each with its share of the variables and the watch lists.
const BYTES_PER_CLAUSE: usize = 96;
/// The solver forgets learnt clauses as it goes, and keeps about so many bytes of them.
const LEARNT_BYTES: usize = 1 << 20;

/// Stops the solver when its decisions are spent, or when the run stops.
struct Meter<'a> {
    run: &'a Run,
    decisions: Cell<u64>,
}

impl Callbacks for Meter<'_> {
    fn stop(&self) -> bool {
        let left = self.decisions.get().saturating_sub(1);
        let is_stopped = left.is_multiple_of(DECISIONS_PER_TICK)
            && (left == 0 || self.run.tick(DECISIONS_PER_TICK).is_err());
        self.decisions.set(if is_stopped { 0 } else { left });
        is_stopped
    }
}

/// Every gate is equivalent to its inputs, so that a model is settled by the free variables.
pub(super) struct SatFormula<'a> {
    solver: Solver<Meter<'a>>,
    pub truth: Lit,
    claim: Claim,
}

impl<'a> SatFormula<'a> {
    pub(super) fn new(nodes: u64, run: &'a Run) -> Limited<SatFormula<'a>> {
        let meter = Meter { run, decisions: Cell::new(nodes / NODES_PER_DECISION) };
        let mut solver = Solver::new(SolverOpts::default(), meter);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Ok(SatFormula { solver, truth, claim: run.claim(LEARNT_BYTES)? })
    }

    /// Call it after each batch of clauses.
    pub(super) fn heed_limits(&mut self) -> Limited<()> {
        self.claim.resize(LEARNT_BYTES + self.solver.num_clauses() as usize * BYTES_PER_CLAUSE)?;
        self.solver.cb().run.tick(0)
    }

    /// Whether there is a model, or `None` if the effort is spent.
    pub(super) fn solve(&mut self) -> Limited<Option<bool>> {
        let verdict = self.solver.solve_limited(&[]);
        self.heed_limits()?;
        Ok((verdict != lbool::UNDEF).then(|| verdict == lbool::TRUE))
    }

    /// Whether a literal is true in the last model.
    pub(super) fn is_true(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    pub(super) fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// One at least of these is true.
    pub(super) fn require(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut Vec::from_iter(literals));
    }

    pub(super) fn any(&mut self, mut literals: Vec<Lit>) -> Lit {
        literals.retain(|&literal| literal != !self.truth);
        match literals[..] {
            _ if literals.contains(&self.truth) => self.truth,
            [] => !self.truth,
            [only] => only,
            _ => {
                let gate = self.variable();
                literals.iter().for_each(|&literal| self.require([!literal, gate]));
                self.require(literals.into_iter().chain([!gate]));
                gate
            }
        }
    }

    pub(super) fn all(&mut self, literals: Vec<Lit>) -> Lit {
        !self.any(literals.into_iter().map(|literal| !literal).collect())
    }

    /// Counts the true literals as far as `most`, by Bailleux and Boufkhad's totalizer.
    pub(super) fn count(&mut self, literals: &[Lit], most: usize) -> Limited<UnaryCounter> {
        let truth = self.truth;
        if literals.len() <= 1 || most == 0 {
            return Ok(UnaryCounter {
                truth,
                above: literals.iter().take(most).copied().collect(),
            });
        }
        let (first, second) = literals.split_at(literals.len() / 2);
        let (first, second) = (self.count(first, most)?, self.count(second, most)?);
        let above = (0..most.min(literals.len())).map(|_| self.variable()).collect();
        let sum = UnaryCounter { truth, above };
        for one in 0..=first.above.len() {
            for other in 0..=second.above.len().min(most - one) {
                let both = one + other;
                self.require([!first.at_least(one), !second.at_least(other), sum.at_least(both)]);
                if both < most {
                    let more = [first.at_least(one + 1), second.at_least(other + 1)];
                    self.require([more[0], more[1], !sum.at_least(both + 1)]);
                }
            }
        }
        self.heed_limits().map(|()| sum)
    }

    pub(super) fn require_exactly(&mut self, literals: &[Lit], count: usize) -> Limited<()> {
        let counter = self.count(literals, count + 1)?;
        self.require([counter.at_least(count)]);
        self.require([!counter.at_least(count + 1)]);
        Ok(())
    }

    /// The numbers of true literals in two lists, of which neither has over `most`, differ by
    /// `lead` at most.
    pub(super) fn require_level(
        &mut self,
        lists: [&[Lit]; 2],
        most: usize,
        lead: usize,
    ) -> Limited<()> {
        let counters = [self.count(lists[0], most)?, self.count(lists[1], most)?];
        for count in lead + 1..=most {
            for (one, other) in [(0, 1), (1, 0)] {
                self.require([
                    !counters[one].at_least(count),
                    counters[other].at_least(count - lead),
                ]);
            }
        }
        Ok(())
    }
}

/// A number in unary.
pub(super) struct UnaryCounter {
    truth: Lit,
    /// Whether it is above 0, above 1, and so on.
    above: Vec<Lit>,
}

impl UnaryCounter {
    /// The count must be no more than the number was counted to.
    pub(super) fn at_least(&self, count: usize) -> Lit {
        let above = |less: usize| self.above.get(less).copied().unwrap_or(!self.truth);
        count.checked_sub(1).map_or(self.truth, above)
    }
}
