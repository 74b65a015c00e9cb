//! Rules out moves that cannot leave a lone royal piece without a flight.
//!
//! A flight that no enemy could guard even on an empty board is a legal move. So the last move must
//! bring its piece within range of every flight that the others are not, and the move before it can
//! help only by blocking one flight or by moving the royal piece. Moves to which a rule does
//! something are never ruled out.

use super::Runner;
use super::packed::{MARKED, Packed, ROYAL};
use super::plan::Plan;
use super::table::{CAPTURE, QUIET};
use crate::board::Bits;

pub(super) struct Flights<const W: usize> {
    /// The side that has to guard them.
    side: usize,
    royal: Bits<W>,
    /// The flights, with the royal piece's own cell if it has to be in check.
    cells: Bits<W>,
    /// The flights on which the royal piece could also capture.
    takeable: Bits<W>,
    /// The cells that are within range of some piece, and of at least two.
    in_range: [Bits<W>; 2],
}

impl<const W: usize> Runner<'_, W> {
    /// The flights of the other side's royal piece, if it has just one and they can be known.
    #[inline(always)]
    pub(super) fn flights(
        &self,
        position: &Packed<W>,
        side: usize,
        with_check: bool,
    ) -> Option<Flights<W>> {
        let (army, royal) = (position.army(side), position.planes[ROYAL] & position.army(side ^ 1));
        if self.game.has_borrowers || royal.len() != 1 || royal.intersects(&army) {
            return None;
        }
        let cell = royal.first()?;
        let plan = self.plan(side ^ 1, position.kind_on(cell), cell);
        let [quiet, captures] = plan.sure_leaps();
        let (takeable, mut in_range) = (quiet & captures, [Bits::EMPTY; 2]);
        for origin in army.iter() {
            let targets = self.game.targets(side, position.kind_on(origin), origin);
            in_range = [in_range[0] | targets, in_range[1] | in_range[0] & targets];
        }
        let cells = quiet & position.vacant() | takeable & army | royal.only_if(with_check);
        Some(Flights { side, royal, cells, takeable, in_range })
    }

    /// The flights that only the piece on a cell could guard, if any could.
    #[inline(always)]
    fn left_to(&self, flights: &Flights<W>, kind: usize, origin: usize) -> Bits<W> {
        let [some, two] = flights.in_range;
        flights.cells - two - (some - self.game.targets(flights.side, kind, origin))
    }

    /// The cells from which a piece would be within range of all that is left to it, and of all
    /// but one.
    #[inline(always)]
    pub(super) fn closing(&self, flights: &Flights<W>, kind: usize, origin: usize) -> [Bits<W>; 2] {
        let sources = &self.game.table(kind, flights.side).sources;
        self.left_to(flights, kind, origin).iter().fold(
            [self.game.all; 2],
            |[all, most], flight| {
                let cells = sources[flight].all | (Bits::one(flight) - flights.takeable);
                [all & cells, most & cells | all]
            },
        )
    }

    /// Whether an offer might be made to a piece, here or after a move that does nothing but move.
    #[inline(always)]
    pub(super) fn may_be_offered(
        &self,
        position: &Packed<W>,
        side: usize,
        plan: &Plan<W>,
        has_marks: bool,
    ) -> bool {
        plan.offers.iter().any(|(index, _)| {
            let mut needed = Bits([self.game.sides[side].offers[*index].0.into()]).iter();
            needed.all(|plane| !position.planes[plane].is_empty() && (has_marks || plane != MARKED))
        })
    }

    /// The royal piece of the side to move, and the cells to which any other of its own has to go
    /// for the other side then to leave it no move.
    #[inline(always)]
    pub(super) fn blocks(&self, position: &Packed<W>, with_check: bool) -> Option<[Bits<W>; 2]> {
        let side = position.turn() ^ 1;
        let flights = self.flights(position, side, with_check).filter(|_| !self.game.has_hands)?;
        let mut blocks = Bits::EMPTY;
        for origin in position.army(side).iter() {
            let kind = position.kind_on(origin);
            let plan = self.plan(side, kind, origin);
            if (plan.altering[QUIET] | plan.altering[CAPTURE]).intersects(&plan.possible)
                || !plan.spot.complex.is_empty()
                || self.may_be_offered(position, side, plan, false)
            {
                return None;
            }
            let ([all, most], left) =
                (self.closing(&flights, kind, origin), self.left_to(&flights, kind, origin));
            if all.intersects(&plan.possible) {
                return None;
            }
            for landing in (most & plan.possible).iter() {
                blocks |= left - self.game.targets(side, kind, landing);
            }
        }
        Some([flights.royal, blocks])
    }
}
