//! The sides of a problem, and the ways to exchange them.

use super::Statement;
use crate::board::Side;
use crate::eval::Tenant;

/// The group of symmetries grows with the factorial of this.
pub(crate) const MAX_SIDES: usize = 5;

/// The side that each side becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recolouring([u8; MAX_SIDES]);

impl Recolouring {
    pub(crate) const NONE: Recolouring = Recolouring([0, 1, 2, 3, 4]);

    /// Every permutation of so many sides, the identity first.
    pub(crate) fn all(sides: usize) -> Vec<Recolouring> {
        let mut all = vec![Recolouring::NONE];
        for last in 1..sides {
            let known = all.len();
            for (other, number) in (0..last).flat_map(|other| (0..known).map(move |n| (other, n))) {
                let mut next = all[number];
                next.0.swap(other, last);
                all.push(next);
            }
        }
        all
    }

    pub(crate) fn of(self, side: usize) -> usize {
        self.0[side].into()
    }

    pub(crate) fn after(self, first: Recolouring) -> Recolouring {
        Recolouring(first.0.map(|side| self.0[usize::from(side)]))
    }
}

impl Statement {
    /// The number of a squad's side, from 0.
    pub(crate) fn side_of(&self, squad: usize) -> usize {
        match self.sides {
            1 => 0,
            2 => usize::from(self.squads[squad].mover.side == Side::Black),
            sides => squad / (self.squads.len() / sides),
        }
    }

    /// Whether a piece of the first squad is no guardian of one of the second.
    pub(crate) fn spares(&self, squad: usize, other: usize) -> bool {
        self.sides > 1 && self.side_of(squad) == self.side_of(other)
    }

    /// The colour that one squad's routes take another's pieces to have. The evaluator knows two
    /// colours, so with more sides each sees itself as White and all the others as Black.
    pub(super) fn colour_seen(&self, by: usize, squad: usize) -> Side {
        match self.sides {
            3.. if !self.spares(by, squad) => Side::Black,
            _ => self.squads[squad].mover.side,
        }
    }

    /// Every squad, as the routes of one of them see it.
    pub(crate) fn tenants(&self, seen_by: usize) -> Vec<Tenant> {
        let tenant = |squad: usize| Tenant {
            side: self.colour_seen(seen_by, squad),
            ..self.squads[squad].mover.tenant()
        };
        (0..self.squads.len()).map(tenant).collect()
    }

    /// Weights for the squads. In every arrangement, each list gives the pieces a total of 0.
    pub(crate) fn balances(&self) -> Vec<Vec<i64>> {
        let difference = |part_of: &dyn Fn(usize) -> usize, (first, second): (usize, usize)| {
            let weight = |part| i64::from(part == first) - i64::from(part == second);
            (0..self.squads.len()).map(|squad| weight(part_of(squad))).collect()
        };
        let sides = (1..self.sides).map(|side| difference(&|squad| self.side_of(squad), (0, side)));
        sides.chain(self.ties.iter().map(|&tie| difference(&|squad| squad, tie))).collect()
    }

    /// The numbers of the squads in each army that has so many pieces in all, up to `most` armies.
    pub(crate) fn musters(&self, pieces: usize, most: usize) -> Vec<Vec<usize>> {
        let mut musters = Vec::new();
        if pieces.is_multiple_of(self.sides) {
            let mut left = vec![pieces / self.sides; self.sides];
            self.muster_on(&mut Vec::new(), &mut left, most, &mut musters);
        }
        musters
    }

    /// Tries each number for the next squad. `left` has the pieces that each side still lacks.
    fn muster_on(
        &self,
        counts: &mut Vec<usize>,
        left: &mut [usize],
        most: usize,
        musters: &mut Vec<Vec<usize>>,
    ) {
        let squad = counts.len();
        if squad == self.squads.len() {
            if left.iter().all(|&left| left == 0) {
                musters.push(counts.clone());
            }
            return;
        }
        let side = self.side_of(squad);
        let is_later_own = |&later: &usize| later > squad && self.side_of(later) == side;
        let later =
            || (0..self.squads.len()).filter(is_later_own).map(|own| self.squads[own].count);
        let Some(room) = later().flatten().try_fold(left[side], usize::checked_sub) else { return };
        let tied = self.ties.iter().find(|tie| tie.1 == squad).map(|tie| counts[tie.0]);
        let numbers = match self.squads[squad].count.or(tied) {
            Some(count) => count..=count.min(room),
            None if later().any(|count| count.is_none()) => 0..=room,
            None => room..=room,
        };
        for count in numbers.rev() {
            if musters.len() == most {
                break;
            }
            counts.push(count);
            left[side] -= count;
            self.muster_on(counts, left, most, musters);
            left[side] += count;
            counts.pop();
        }
    }
}
