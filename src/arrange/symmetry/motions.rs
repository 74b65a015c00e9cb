//! All the symmetries of a problem on a cylinder or torus: rotations and reflections, each
//! followed by any shift.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::{Arrangement, Permutation, Placement, image};
use crate::arrange::problem::sides::Recolouring;
use crate::arrange::shared::graph::closure;
use crate::board::{Board, Motion};
use crate::limits::{Attempt, Claim, Limited};

/// The memory that each motion may take, in all the sets that hold it.
const BYTES_PER_MOTION: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Member {
    motion: Motion,
    recolouring: Recolouring,
}

const REST: Member = Member { motion: Motion::REST, recolouring: Recolouring::NONE };

impl Member {
    fn after(self, first: Member, board: &Board) -> Member {
        let motion = self.motion.after(first.motion, board);
        Member { motion, recolouring: self.recolouring.after(first.recolouring) }
    }

    /// The member's powers, from itself to the identity.
    fn powers(self, board: &Board) -> Vec<Member> {
        let next = |&power: &Member| (power != REST).then(|| self.after(power, board));
        std::iter::successors(Some(self), next).collect()
    }

    fn inverse(self, board: &Board) -> Member {
        self.powers(board).into_iter().nth_back(1).unwrap_or(REST)
    }

    fn permutation(self, problem: &Problem) -> Permutation {
        problem.permutation(self.motion, self.recolouring)
    }
}

/// The group of the motions that map a problem onto itself.
pub(crate) struct Motions<'p> {
    problem: &'p Problem,
    generators: Vec<(Member, Permutation)>,
    /// The identity first.
    members: Vec<Member>,
    _claim: Claim,
}

impl<'p> Motions<'p> {
    pub(crate) fn of(problem: &'p Problem, run: &'p Run) -> Attempt<Motions<'p>> {
        let board = &problem.board;
        let claim =
            run.claim(board.area() * board.lattice().symmetries().len() * BYTES_PER_MOTION)?;
        let (mut generators, mut members) = (Vec::new(), vec![REST]);
        let mut settled = FxHashSet::from_iter([REST]);
        let sides = Recolouring::all(problem.sides).into_iter();
        let with =
            |recolouring| Motion::all(board).map(move |motion| Member { motion, recolouring });
        for candidate in sides.flat_map(with) {
            if settled.contains(&candidate) {
                continue;
            }
            run.tick(0)?;
            if problem.is_kept_by(candidate.motion, candidate.recolouring)? {
                generators.push((candidate, candidate.permutation(problem)));
                members = closure(vec![REST], usize::MAX, |known| {
                    generators.iter().map(|(by, _)| by.after(*known, board)).collect()
                });
                settled.extend(&members);
            } else {
                settled.extend(members.iter().map(|&known| candidate.after(known, board)));
            }
        }
        Ok(Motions { problem, generators, members, _claim: claim })
    }

    /// One member for all that generate the same subgroup or a conjugate of it, with their number.
    pub(crate) fn representatives(&self, run: &Run) -> Limited<Vec<(Permutation, u64)>> {
        let board = &self.problem.board;
        let inverses: Vec<_> =
            self.generators.iter().map(|&(by, _)| (by, by.inverse(board))).collect();
        let (mut seen, mut representatives) = (FxHashSet::default(), Vec::new());
        for &member in &self.members {
            if seen.contains(&member) {
                continue;
            }
            run.tick(0)?;
            let powers = member.powers(board);
            let is_generator = |(exponent, _): &(usize, _)| exponent.gcd(&powers.len()) == 1;
            let generators = (1..).zip(&powers).filter(is_generator).map(|(_, &power)| power);
            let alike = closure(generators.collect(), usize::MAX, |known| {
                let conjugate = |&(by, inverse): &(Member, Member)| {
                    by.after(known.after(inverse, board), board)
                };
                inverses.iter().map(conjugate).collect()
            });

            representatives.push((member.permutation(self.problem), alike.len() as u64));
            seen.extend(alike);
        }
        Ok(representatives)
    }

    /// The different forms of an arrangement, in rising order.
    pub(crate) fn forms(&self, arrangement: &[Placement]) -> Vec<Arrangement> {
        let mut forms = closure(vec![arrangement.to_vec()], usize::MAX, |form| {
            self.generators.iter().map(|(_, permutation)| image(permutation, form)).collect()
        });
        forms.sort_unstable();
        forms
    }

    pub(crate) fn order(&self) -> usize {
        self.members.len()
    }
}
