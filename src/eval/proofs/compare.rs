//! Whether two pieces, or a piece and its image under a symmetry, play alike in every position.

use std::collections::BTreeMap;

use crate::board::{Motion, Symmetry};
use crate::error::{Error, Result};
use crate::eval::content::{Content, holds};
use crate::eval::demands::{Aim, Contents, Route, Tenant, VACANT, any_content};
use crate::eval::meter::Meter;
use crate::eval::mover::Mover;
use crate::lang::Condition;
use crate::limits::{Attempt, Halt, Limits, Stop, unlimited_attempt};
use crate::text::excerpt;

/// The most routes examined in comparing those to one cell.
const MAX_WORK: usize = 20_000_000;

/// A position in which two pieces play differently.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub origin: usize,
    pub others: Vec<(usize, Tenant)>,
}

/// Why a comparison has no verdict.
enum Undecided {
    TooLarge,
    Stopped(Stop),
}

impl From<Stop> for Undecided {
    fn from(stop: Stop) -> Undecided {
        Undecided::Stopped(stop)
    }
}

impl Undecided {
    fn or_refusal(self, message: impl FnOnce() -> String) -> Halt {
        match self {
            Undecided::TooLarge => Error::new(message()).into(),
            Undecided::Stopped(stop) => stop.into(),
        }
    }
}

type Compared<T> = std::result::Result<T, Undecided>;

impl Mover {
    /// The rotations and reflections that the board shares with the piece, as it moves and guards
    /// on that board.
    pub(crate) fn symmetries(&self, limits: &Limits) -> Attempt<Vec<Symmetry>> {
        let mut shared = Vec::new();
        for symmetry in self.board.symmetries() {
            if self.maps_onto_within(self, symmetry.into(), limits)? {
                shared.push(symmetry);
            }
        }
        Ok(shared)
    }

    pub(crate) fn maps_onto(&self, other: &Mover, motion: Motion) -> Result<bool> {
        unlimited_attempt(|limits| self.maps_onto_within(other, motion, limits))
    }

    /// Whether the motion keeps the board, and turns this piece's play into the other's. If the
    /// other is of the other side, every piece changes sides as it is carried over.
    pub(crate) fn maps_onto_within(
        &self,
        other: &Mover,
        motion: Motion,
        limits: &Limits,
    ) -> Attempt<bool> {
        let board = &self.board;
        if !motion.preserves(board) {
            return Ok(false);
        }
        if self.maps_by_form(other, motion) {
            return Ok(true);
        }
        let image = |index| motion.of_index(index, board);
        let origins = Vec::from_iter(board.indices());
        let difference = self.compare(other, &origins, &image, limits).map_err(|undecided| {
            undecided.or_refusal(|| format!(
                "cannot tell which symmetries `{}` has on {board}, as it has too many routes to \
                 compare; write it with `symmetric`, or with the same form in each direction",
                excerpt(self.piece.name())
            ))
        })?;
        Ok(difference.is_none())
    }

    /// A proof from the definitions alone, which lists no routes.
    pub(crate) fn maps_by_form(&self, other: &Mover, motion: Motion) -> bool {
        let board = &self.board;
        let facing =
            if self.side == other.side { Symmetry::IDENTITY } else { board.lattice().reversal() };
        let mut is_moved = |part: &Condition| {
            let at = |side, cell| holds(part, board, side, Some(cell), Content::Vacant);
            (0..board.area())
                .any(|cell| at(self.side, cell) != at(other.side, motion.of_index(cell, board)))
        };
        let maps = |symmetry| {
            self.piece.routes().transformed(facing.after(symmetry)) == *other.piece.routes()
        };
        // A piece that is shifted across a twisted seam arrives mirrored.
        let crosses_twist = board.topology().is_twisted() && motion.shift[0] != 0;
        maps(motion.symmetry)
            && (!crosses_twist || maps(Symmetry::MIRROR_RANKS.after(motion.symmetry)))
            && !self.automaton.conditions.iter().any(|condition| condition.mentions(&mut is_moved))
    }

    /// A position in which the other piece, starting from one of these cells, has another move,
    /// guard, landing cell or set of victims. `None` is a proof that there is none.
    pub(crate) fn difference(
        &self,
        other: &Mover,
        origins: impl Iterator<Item = usize>,
    ) -> Result<Option<Difference>> {
        unlimited_attempt(|limits| self.difference_within(other, origins, limits))
    }

    pub(crate) fn difference_within(
        &self,
        other: &Mover,
        origins: impl Iterator<Item = usize>,
        limits: &Limits,
    ) -> Attempt<Option<Difference>> {
        if self.piece.routes() == other.piece.routes() {
            return Ok(None);
        }
        let origins = Vec::from_iter(origins);
        let compared = self.compare(other, &origins, &|index| index, limits).and_then(|found| {
            if found.is_some() { Ok(found) } else { self.compare_outcomes(other, &origins, limits) }
        });
        compared.map_err(|undecided| {
            undecided.or_refusal(|| format!(
                "`{}` and `{}` agree on the empty {} board, but have too many routes to compare in \
                 every position; try a smaller board",
                excerpt(self.piece.name()),
                excerpt(other.piece.name()),
                self.board
            ))
        })
    }

    /// Compares this piece's moves and guards, carried over by `image`, with the other's.
    fn compare(
        &self,
        other: &Mover,
        origins: &[usize],
        image: &dyn Fn(usize) -> usize,
        limits: &Limits,
    ) -> Compared<Option<Difference>> {
        let carried = |cells: Vec<usize>| {
            let mut cells: Vec<usize> = cells.into_iter().map(image).collect();
            cells.sort_unstable();
            cells
        };
        let empty = |_| Content::Vacant;
        for &from in origins {
            limits.tick(0)?;
            if carried(self.moves_within(from, &empty, limits)?)
                != other.moves_within(image(from), &empty, limits)?
                || carried(self.guards_within(from, &empty, limits)?)
                    != other.guards_within(image(from), &empty, limits)?
            {
                return Ok(Some(Difference { origin: image(from), others: Vec::new() }));
            }
        }
        let tenants = Mover::telling_tenants(&[self, other]);
        let mut carried_tenants = tenants.clone();
        if self.side != other.side {
            carried_tenants.iter_mut().for_each(|tenant| tenant.side = tenant.side.opponent());
        }
        for (from, aim) in origins.iter().flat_map(|&from| [(from, Aim::Guard), (from, Aim::Move)])
        {
            let origin = image(from);
            let mut ours =
                self.routes_within(from, aim, &tenants, limits)?.ok_or(Undecided::TooLarge)?;
            for route in &mut ours {
                route.target = image(route.target);
                route.demands.iter_mut().for_each(|(cell, _)| *cell = image(*cell));
                route.demands.sort_unstable();
            }
            ours.sort_by_cached_key(|route| route.target);
            let theirs = other.routes_within(origin, aim, &carried_tenants, limits)?;
            let lists = [ours, theirs.ok_or(Undecided::TooLarge)?];
            if let Some(others) = telling_position(&lists, &tenants, limits)? {
                return Ok(Some(Difference { origin, others }));
            }
        }
        Ok(None)
    }

    /// Compares the landing cells and victims of two pieces that move and guard alike.
    fn compare_outcomes(
        &self,
        other: &Mover,
        origins: &[usize],
        limits: &Limits,
    ) -> Compared<Option<Difference>> {
        // Without a `take`, a piece lands on its only victim, so its guards say everything.
        if [self, other].iter().all(|mover| mover.piece.routes().facts().takes == 0) {
            return Ok(None);
        }
        let tenants = Mover::telling_tenants(&[self, other]);
        for &origin in origins {
            // Each outcome gets a number, which stands as the target of its routes.
            let (mut outcomes, mut lists) = (BTreeMap::new(), [Vec::new(), Vec::new()]);
            for (mover, routes) in [self, other].into_iter().zip(&mut lists) {
                let ways = mover.ways_within(origin, &tenants, limits)?;
                for mut way in ways.ok_or(Undecided::TooLarge)? {
                    way.victims.sort_unstable();
                    let next = outcomes.len();
                    let target = *outcomes.entry((way.landing, way.victims)).or_insert(next);
                    routes.push(Route { target, demands: way.demands });
                }
                routes.sort_by_cached_key(|route| route.target);
            }
            if let Some(others) = telling_position(&lists, &tenants, limits)? {
                return Ok(Some(Difference { origin, others }));
            }
        }
        Ok(None)
    }
}

/// The pieces of a position in which only one of the two lists reaches some target.
fn telling_position(
    [ours, theirs]: &[Vec<Route>; 2],
    tenants: &[Tenant],
    limits: &Limits,
) -> Compared<Option<Vec<(usize, Tenant)>>> {
    limits.tick(0)?;
    for (first, second) in [(ours, theirs), (theirs, ours)] {
        if let Some(position) = open_only_to(first, second, any_content(tenants), limits)? {
            let occupied = position.into_iter().filter(|(_, allowed)| allowed & VACANT == 0);
            let tenant = |allowed: Contents| tenants[allowed.trailing_zeros() as usize - 1].clone();
            return Ok(Some(occupied.map(|(cell, allowed)| (cell, tenant(allowed))).collect()));
        }
    }
    Ok(None)
}

/// What each cell may hold. One that is not named may hold anything.
type Positions = BTreeMap<usize, Contents>;

/// Positions in which some target is reached by the first routes and not by the second. Both lists
/// are in the order of their targets.
fn open_only_to(
    first: &[Route],
    second: &[Route],
    anything: Contents,
    limits: &Limits,
) -> Compared<Option<Positions>> {
    let mut meter = Meter::new(limits);
    for route in first {
        let start = second.partition_point(|rival| rival.target < route.target);
        let end = second.partition_point(|rival| rival.target <= route.target);
        let rivals = &second[start..end];
        meter.spend(rivals.len(), || 0)?;
        if rivals.iter().any(|rival| rival.covers(route)) {
            continue;
        }
        // Split the positions until each part either opens a rival or closes them all.
        let mut pending = vec![Positions::from_iter(route.demands.iter().copied())];
        let mut work = 0;
        while let Some(positions) = pending.pop() {
            work += rivals.len() + positions.len();
            meter.spend(rivals.len() + positions.len(), || 0)?;
            if work > MAX_WORK {
                return Err(Undecided::TooLarge);
            }
            let given = |cell: &usize| positions.get(cell).copied();
            let mut possible = rivals.iter().filter(|rival| {
                rival
                    .demands
                    .iter()
                    .all(|(cell, allowed)| given(cell).is_none_or(|g| g & allowed != 0))
            });
            let Some(rival) = possible.next() else { return Ok(Some(positions)) };
            let mut met = positions.clone();
            for &(cell, allowed) in &rival.demands {
                let given = met.get(&cell).copied().unwrap_or(anything);
                if given & !allowed != 0 {
                    pending
                        .push(met.clone().into_iter().chain([(cell, given & !allowed)]).collect());
                }
                met.insert(cell, given & allowed);
            }
        }
    }
    Ok(None)
}
