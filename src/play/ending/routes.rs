//! The moves of a whole row at once, from the pieces' routes, where no rule changes those.

use smallvec::SmallVec;

use super::space::{Link, Placing, Space};
use crate::board::{Bits, Motion, Side};
use crate::eval::{Contents, Mover, Tenant, VACANT, Way, WaysByCell};
use crate::limits::{Claim, Limited, Limits};
use crate::play::laws::Laws;
use crate::play::state::Unit;

/// The routes of each piece of an ending from each cell, as the evaluator lists them.
pub(super) struct Listed {
    by_piece: Vec<WaysByCell>,
    /// Each piece's bit in a `Contents`.
    bits: Vec<Contents>,
}

impl Listed {
    /// Lists the pieces' routes. `None` if some piece has too many routes to list.
    pub(super) fn new(laws: &Laws, pieces: &[Unit], limits: &Limits) -> Limited<Option<Listed>> {
        let movers: Vec<&Mover> =
            pieces.iter().map(|unit| laws.mover(unit.kind, unit.owner.or(Side::White))).collect();
        let tenants: Vec<Tenant> = movers.iter().map(|mover| mover.tenant()).collect();
        let (mut by_piece, mut room) = (Vec::new(), usize::MAX);
        for mover in movers {
            let ways = mover.ways_from(laws.cells.ones(), &tenants, &mut room, limits)?;
            let Some(ways) = ways else { return Ok(None) };
            by_piece.push(ways);
        }
        Ok(Some(Listed { by_piece, bits: (0..pieces.len()).map(|piece| 2 << piece).collect() }))
    }

    fn ways(&self) -> impl Iterator<Item = &Vec<Vec<Way>>> {
        self.by_piece.iter().map(|listed| &listed.ways)
    }

    /// The board's symmetries under which every piece keeps its routes.
    pub(super) fn symmetries(&self, laws: &Laws, limits: &Limits) -> Limited<Vec<Vec<usize>>> {
        let (board, mut kept) = (&laws.board, Vec::new());
        for motion in Motion::all(board).filter(|motion| motion.preserves(board)) {
            let images: Vec<usize> =
                (0..board.area()).map(|cell| motion.of_index(cell, board)).collect();
            let carried = |ways: &[Way], image: &dyn Fn(usize) -> usize| {
                let carry = |way: &Way| {
                    let mut victims = Vec::from_iter(way.victims.iter().map(|&cell| image(cell)));
                    let mut demands =
                        Vec::from_iter(way.demands.iter().map(|&(cell, held)| (image(cell), held)));
                    victims.sort_unstable();
                    demands.sort_unstable();
                    (image(way.landing), victims, demands)
                };
                ways.iter().map(carry).collect::<std::collections::BTreeSet<_>>()
            };
            let mut is_kept = !kept.contains(&images);
            for (ways, cell) in
                self.ways().flat_map(|ways| laws.cells.ones().map(move |cell| (ways, cell)))
            {
                if !is_kept || motion == Motion::REST {
                    break;
                }
                limits.tick(0)?;
                is_kept = carried(&ways[cell], &|cell| images[cell])
                    == carried(&ways[images[cell]], &|cell| cell);
            }
            if is_kept {
                kept.push(images);
            }
        }
        kept.sort();
        Ok(kept)
    }
}

struct RowRoute<const W: usize> {
    origin: usize,
    landing: usize,
    vacant: Bits<W>,
    /// The route's other demands.
    demands: SmallVec<[(usize, Contents); 1]>,
    victims: SmallVec<[usize; 1]>,
}

/// The routes of one piece.
struct PieceRoutes<const W: usize> {
    side: Side,
    is_royal: bool,
    /// The quiet routes, by origin. The last piece has them all in the first list, less its leaps.
    quiet: Vec<Vec<RowRoute<W>>>,
    /// The captures, by origin. The last piece has them by their first victim.
    captures: Vec<Vec<RowRoute<W>>>,
    /// By origin, the first victims of its captures.
    targets: Vec<Bits<W>>,
}

pub(super) struct RowRoutes<const W: usize> {
    pieces: Vec<PieceRoutes<W>>,
    bits: Vec<Contents>,
    /// The last piece's quiet leaps: what each adds to its cell, and the cells that have it.
    leaps: Vec<(i32, Bits<W>)>,
    all: Bits<W>,
    _claim: Claim,
}

impl<const W: usize> RowRoutes<W> {
    pub(super) fn new(
        listed: Listed,
        space: &Space,
        all: Bits<W>,
        limits: &Limits,
    ) -> Limited<RowRoutes<W>> {
        let count: usize = listed.ways().flatten().map(Vec::len).sum();
        let claim = limits.claim(count * size_of::<RowRoute<W>>())?;
        let (mut pieces, mut leaps) = (Vec::new(), Vec::<(i32, Bits<W>)>::new());
        for (unit, ways) in space.pieces.iter().zip(listed.ways()) {
            let (is_last, lists) = (pieces.len() + 1 == space.pieces.len(), || {
                ways.iter().map(|_| Vec::new()).collect()
            });
            let (side, targets) = (unit.owner.or(Side::White), vec![Bits::EMPTY; ways.len()]);
            let mut piece = PieceRoutes {
                side,
                is_royal: unit.is_royal,
                quiet: lists(),
                captures: lists(),
                targets,
            };
            for (origin, way) in ways
                .iter()
                .enumerate()
                .flat_map(|(cell, ways)| ways.iter().map(move |way| (cell, way)))
            {
                let (vacant, demands): (Vec<_>, Vec<_>) =
                    way.demands.iter().partition(|(_, held)| *held == VACANT);
                let route = RowRoute {
                    origin,
                    landing: way.landing,
                    vacant: vacant.iter().map(|(cell, _)| *cell).collect(),
                    demands: demands.into(),
                    victims: way.victims[..].into(),
                };
                match way.victims.first() {
                    None if is_last && way.demands == [(way.landing, VACANT)] => {
                        let shift = way.landing as i32 - origin as i32;
                        let known = leaps.iter().position(|&(other, _)| other == shift);
                        if known.is_none() {
                            leaps.push((shift, Bits::EMPTY));
                        }
                        let place = known.unwrap_or(leaps.len() - 1);
                        leaps[place].1.insert(origin);
                    }
                    None => piece.quiet[if is_last { 0 } else { origin }].push(route),
                    Some(&victim) => {
                        piece.targets[origin].insert(victim);
                        piece.captures[if is_last { victim } else { origin }].push(route);
                    }
                }
            }
            pieces.push(piece);
        }
        Ok(RowRoutes { pieces, bits: listed.bits, leaps, all, _claim: claim })
    }

    /// The last piece's cells for which a route of any piece is open.
    #[inline(always)]
    fn opening(&self, route: &RowRoute<W>, placing: &[usize], occupied: Bits<W>) -> Bits<W> {
        if route.vacant.intersects(&occupied) {
            return Bits::EMPTY;
        }
        let mut cells = self.all - route.vacant;
        for &(cell, allowed) in &route.demands {
            let allows = |piece: usize| allowed & self.bits[piece] != 0;
            let there = Bits::one(cell);
            cells &= match placing.iter().position(|&at| at == cell) {
                Some(piece) => self.all.only_if(allows(piece)),
                None => {
                    there.only_if(allows(placing.len()))
                        | (self.all - there).only_if(allowed & VACANT != 0)
                }
            };
        }
        cells
    }

    fn occupied(space: &Space, placing: &[usize]) -> Bits<W> {
        placing.iter().copied().filter(|&cell| cell != space.off).collect()
    }

    /// The positions of a row that may arise with White to move, and with Black.
    pub(super) fn legal(&self, space: &Space, placing: &[usize]) -> [Bits<W>; 2] {
        let (occupied, last) = (Self::occupied(space, placing), placing.len());
        let mut legal = [self.all - occupied; 2];
        let is_royal = |cell: &usize| {
            placing.iter().position(|at| at == cell).is_none_or(|p| self.pieces[p].is_royal)
        };
        for (index, piece) in self.pieces.iter().enumerate() {
            let lists = if index == last { placing } else { &placing[index..=index] };
            for route in lists.iter().flat_map(|&cell| piece.captures.get(cell)).flatten() {
                if route.victims.iter().any(is_royal) {
                    let mover = if index == last { Bits::one(route.origin) } else { self.all };
                    legal[piece.side as usize] -= self.opening(route, placing, occupied) & mover;
                }
            }
        }
        legal
    }

    /// Gives the links of a side to rows that are `wanted`, until the visitor has had enough. They
    /// may lead to positions that cannot arise.
    #[inline(always)]
    pub(super) fn links(
        &self,
        space: &Space,
        row: usize,
        side: Side,
        wanted: impl Fn(usize) -> bool,
        mut visitor: impl FnMut(&Link<W>) -> bool,
    ) -> bool {
        let placing = space.placing(row);
        let (occupied, last) = (Self::occupied(space, &placing), placing.len());
        if side == Side::Black
            && wanted(row)
            && self
                .leaps
                .iter()
                .any(|&(shift, from)| visitor(&Link { row, symmetry: 0, shift, from }))
        {
            return true;
        }
        let mut follow = |index: usize, route: &RowRoute<W>, (row, symmetry): (usize, u32)| {
            wanted(row) && {
                let from = self.opening(route, &placing, occupied);
                visitor(&match index == last {
                    true => {
                        let shift = route.landing as i32 - route.origin as i32;
                        Link { row, symmetry, shift, from: from & Bits::one(route.origin) }
                    }
                    false => Link { row, symmetry, shift: 0, from },
                })
            }
        };
        let after_capture = |index: usize, route: &RowRoute<W>| {
            let mut after: Placing = placing.clone();
            for victim in &route.victims {
                after[placing.iter().position(|cell| cell == victim)?] = space.off;
            }
            after.get_mut(index).into_iter().for_each(|cell| *cell = route.landing);
            Some(space.row(&after))
        };
        for (index, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.side == side)
        {
            let origin = placing.get(index).copied().unwrap_or(0);
            if origin == space.off {
                continue;
            }
            for route in &piece.quiet[origin] {
                let to = if index == last {
                    (row, 0)
                } else {
                    space.moved(row, &placing, index, route.landing)
                };
                if follow(index, route, to) {
                    return true;
                }
            }
            let lists = if index == last { &placing[..] } else { &placing[index..=index] };
            if index != last && !piece.targets[origin].intersects(&occupied) {
                continue;
            }
            for route in lists.iter().flat_map(|&cell| piece.captures.get(cell)).flatten() {
                if occupied.contains(route.victims[0])
                    && after_capture(index, route).is_some_and(|to| follow(index, route, to))
                {
                    return true;
                }
            }
        }
        false
    }
}
