//! The routes of one piece from every cell, as sets of cells, and the same read backwards.
//!
//! The evaluator lists each route as what other cells must hold. A route that ends on its only
//! victim, and asks of other cells only whether they are vacant, is *simple*: such routes are found
//! many at a time, as leaps, lines and gates. Any other is tested by itself.

use super::packed::Packed;
use crate::board::Bits;
use crate::eval::{Contents, Tenant, VACANT, Way};

/// Sets of cells for quiet moves and for captures.
pub(super) type ByMode<const W: usize> = [Bits<W>; 2];
pub(super) const QUIET: usize = 0;
pub(super) const CAPTURE: usize = 1;

/// How a game's kinds appear in the evaluator's lists.
pub(super) struct Tenancy {
    pub tenants: Vec<Tenant>,
    /// The bit of each kind and side. `NO_KIND` is the piece that is imagined on a vacant cell.
    pub bits: Vec<[Contents; 2]>,
    /// Whether a rule tells routes apart by their hurdles.
    pub names_hurdles: bool,
}

impl Tenancy {
    fn of_side(&self, side: usize) -> Contents {
        let own = self.tenants.iter().enumerate().filter(|(_, t)| t.side as usize == side);
        own.map(|(index, _)| 2 << index).sum()
    }
}

/// What a moving piece meets, once it has been lifted.
#[derive(Clone, Copy)]
pub(super) struct View<const W: usize> {
    pub vacant: Bits<W>,
    pub occupied: Bits<W>,
    pub enemies: Bits<W>,
}

impl<const W: usize> View<W> {
    #[inline(always)]
    pub(super) fn of(position: &Packed<W>, side: usize) -> View<W> {
        let (vacant, occupied) = (position.vacant(), position.occupied());
        View { vacant, occupied, enemies: position.army(side ^ 1) }
    }

    #[inline(always)]
    pub(super) fn without(self, lifted: usize) -> View<W> {
        let one = Bits::one(lifted);
        View {
            vacant: self.vacant | one,
            occupied: self.occupied - one,
            enemies: self.enemies - one,
        }
    }
}

/// The cells that a route needs to be vacant, and those that it needs to hold a piece.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Needs<const W: usize> {
    pub vacant: Bits<W>,
    pub occupied: Bits<W>,
}

impl<const W: usize> Needs<W> {
    #[inline(always)]
    pub(super) fn are_met(&self, view: &View<W>) -> bool {
        ((self.vacant - view.vacant) | (self.occupied - view.occupied)).is_empty()
    }
}

/// Two rays, each open as far as its first piece: one by rising cells, and one by falling cells.
#[derive(Clone, Copy, Default)]
struct RayPair<const W: usize> {
    rays: [Bits<W>; 2],
    landings: ByMode<W>,
}

impl<const W: usize> RayPair<W> {
    #[inline(always)]
    fn open(&self, view: &View<W>) -> Bits<W> {
        let [rising, falling] = self.rays;
        rising & (rising - view.vacant).up_to_first()
            | falling & (falling - view.vacant).last_onwards()
    }
}

#[derive(Clone, Copy)]
struct Gate<const W: usize> {
    needs: Needs<W>,
    landings: ByMode<W>,
}

/// A route that is not simple.
#[derive(Clone)]
pub(super) struct Complex<const W: usize> {
    pub landing: usize,
    pub victims: Bits<W>,
    pub hurdle: Option<usize>,
    needs: Needs<W>,
    /// The demands that `needs` does not say in full.
    finer: Vec<(usize, Contents)>,
}

impl<const W: usize> Complex<W> {
    /// `target` is a cell on which an enemy is imagined, if it is not empty.
    #[inline]
    pub(super) fn is_open(
        &self,
        (position, tenancy, side): (&Packed<W>, &Tenancy, usize),
        view: &View<W>,
        target: Bits<W>,
    ) -> bool {
        let (occupied, enemies) = (view.occupied | target, view.enemies | target);
        let meets = |&(cell, allowed): &(usize, Contents)| match occupied.contains(cell) {
            true => {
                let owner = side ^ usize::from(enemies.contains(cell));
                allowed & tenancy.bits[position.kind_on(cell)][owner] != 0
            }
            false => allowed & VACANT != 0 && view.vacant.contains(cell),
        };
        self.needs.are_met(&View { vacant: view.vacant - target, occupied, enemies })
            && self.finer.iter().all(meets)
    }
}

/// The routes from one cell.
#[derive(Clone, Default)]
pub(super) struct Spot<const W: usize> {
    pub leaps: ByMode<W>,
    lines: Vec<RayPair<W>>,
    /// The gates that need no cell to be occupied.
    gates: Vec<Gate<W>>,
    /// The cells for which `hops` has gates.
    hurdles: Bits<W>,
    /// For each of `hurdles` in turn, gates that need a piece there.
    hops: Vec<Vec<Gate<W>>>,
    /// The cells that its leaps and gates depend on.
    off_lines: Bits<W>,
    pub complex: Vec<Complex<W>>,
    /// Where simple routes may land, and the victims of any route.
    pub potential: Bits<W>,
}

impl<const W: usize> Spot<W> {
    /// Where its simple routes land.
    #[inline(always)]
    pub(super) fn landings(&self, view: &View<W>) -> ByMode<W> {
        let [mut quiet, mut captures] = self.leaps;
        for line @ RayPair { landings, .. } in &self.lines {
            let open = line.open(view);
            quiet |= landings[QUIET] & open;
            captures |= landings[CAPTURE] & open;
        }
        let mut pass = |gates: &[Gate<W>]| {
            for Gate { needs, landings } in gates {
                let is_open = needs.are_met(view);
                quiet |= landings[QUIET].only_if(is_open);
                captures |= landings[CAPTURE].only_if(is_open);
            }
        };
        pass(&self.gates);
        for hurdle in (self.hurdles & view.occupied).iter() {
            pass(&self.hops[(self.hurdles & Bits::one(hurdle).up_to_first()).len() - 1]);
        }
        [quiet & view.vacant, captures & view.enemies]
    }

    /// The cells of which one has to change for `landings` to.
    #[inline(always)]
    pub(super) fn watched(&self, view: &View<W>) -> Bits<W> {
        self.lines.iter().fold(self.off_lines, |cells, line| cells | line.open(view))
    }

    /// Adds a route that needs only vacant cells to a line, if it lies along one or can begin one.
    fn joins_line(&mut self, vacant: Bits<W>, landing: usize, mode: usize) -> bool {
        let one = Bits::one(landing);
        let before = [one.up_to_first() - one, one.last_onwards() - one];
        let Some(way) = before.iter().position(|before| vacant.is_subset(before)) else {
            return false;
        };
        let lies_along = |line: &RayPair<W>| line.rays[way] & (before[way] | one) == vacant | one;
        let has_room = |line: &RayPair<W>| {
            line.rays[way].is_empty() && !line.rays[way ^ 1].intersects(&(vacant | one))
        };
        let index = match self.lines.iter().position(lies_along) {
            Some(index) => index,
            None if vacant.len() < 2 => return false,
            None => {
                let index = self.lines.iter().position(has_room).unwrap_or(self.lines.len());
                self.lines.resize_with(self.lines.len().max(index + 1), RayPair::default);
                self.lines[index].rays[way] = vacant | one;
                index
            }
        };
        self.lines[index].landings[mode] |= one;
        true
    }

    /// `routes` have their needs, their landing cell and their mode.
    fn set_simple(&mut self, mut routes: Vec<(Needs<W>, usize, usize)>) {
        // The longest route of a ray begins its line.
        routes.sort_by_cached_key(|(needs, ..)| std::cmp::Reverse(needs.vacant.len()));
        self.hurdles = routes.iter().filter_map(|(needs, ..)| needs.occupied.first()).collect();
        self.hops = vec![Vec::new(); self.hurdles.len()];
        for (needs, landing, mode) in routes {
            self.potential.insert(landing);
            let gates = match needs.occupied.first() {
                Some(hurdle) => {
                    &mut self.hops[self.hurdles.iter().take_while(|&cell| cell < hurdle).count()]
                }
                None if needs.vacant.is_empty() => {
                    self.leaps[mode].insert(landing);
                    continue;
                }
                None if self.joins_line(needs.vacant, landing, mode) => continue,
                None => &mut self.gates,
            };
            let index = gates.iter().position(|gate| gate.needs == needs).unwrap_or_else(|| {
                gates.push(Gate { needs, landings: Default::default() });
                gates.len() - 1
            });
            gates[index].landings[mode].insert(landing);
            self.off_lines |= needs.vacant | needs.occupied | Bits::one(landing);
        }
        self.off_lines |= self.leaps[QUIET] | self.leaps[CAPTURE];
    }
}

/// One route by which a piece captures on some cell.
#[derive(Clone, Copy)]
pub(super) struct Path<const W: usize> {
    /// What the route needs of other cells than the victim's.
    pub needs: Needs<W>,
    /// The route's place among the complex routes of its spot, if it is one.
    pub complex: Option<u32>,
}

/// The cells from which a piece may capture on one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Sources<const W: usize> {
    pub all: Bits<W>,
    /// The origins from which it captures there whatever else stands on the board.
    pub leaps: Bits<W>,
}

pub(super) struct Table<const W: usize> {
    pub spots: Vec<Spot<W>>,
    /// The origins of captures, by the cell of the victim.
    pub sources: Vec<Sources<W>>,
    /// Where the paths of each pair of cells begin, by origin and then by victim.
    starts: Vec<u32>,
    paths: Vec<Path<W>>,
}

impl<const W: usize> Table<W> {
    /// `ways` has those of a piece of this side from each cell.
    pub(super) fn new(ways: &[Vec<Way>], side: usize, tenancy: &Tenancy) -> Table<W> {
        let area = ways.len();
        let (enemies, pieces) =
            (tenancy.of_side(side ^ 1), tenancy.of_side(0) | tenancy.of_side(1));
        let mut table = Table {
            spots: Vec::with_capacity(area),
            sources: vec![Sources::default(); area],
            starts: Vec::with_capacity(area * area + 1),
            paths: Vec::new(),
        };
        let mut paths: Vec<(usize, Path<W>)> = Vec::new();
        for (origin, ways) in ways.iter().enumerate() {
            let (mut spot, mut simple) = (Spot::default(), Vec::new());
            for way in ways {
                let victims: Bits<W> = way.victims.iter().copied().collect();
                let (landing, mut needs, mut finer) = (way.landing, Needs::default(), Vec::new());
                for &(cell, allowed) in &way.demands {
                    needs.vacant |= Bits::one(cell).only_if(allowed == VACANT);
                    needs.occupied |= Bits::one(cell).only_if(allowed & VACANT == 0);
                    if allowed != VACANT && allowed != pieces {
                        finer.push((cell, allowed));
                    }
                }
                let hurdle = way.hurdles.last().copied().filter(|_| tenancy.names_hurdles);
                let is_simple = (victims - Bits::one(landing)).is_empty()
                    && landing != origin
                    && hurdle.is_none()
                    && finer.iter().all(|&demand| demand == (landing, enemies));
                let apart_from = |cell| Needs {
                    vacant: needs.vacant - Bits::one(cell),
                    occupied: needs.occupied - Bits::one(cell),
                };
                let complex = (!is_simple).then_some(spot.complex.len() as u32);
                for victim in victims.iter() {
                    let path = Path { needs: apart_from(victim), complex };
                    let sources = &mut table.sources[victim];
                    sources.all.insert(origin);
                    if is_simple && path.needs == Needs::default() {
                        sources.leaps.insert(origin);
                    }
                    paths.push((victim, path));
                }
                spot.potential |= victims;
                match is_simple {
                    true => simple.push((apart_from(landing), landing, victims.len())),
                    false => spot.complex.push(Complex { landing, victims, hurdle, needs, finer }),
                }
            }
            spot.set_simple(simple);
            table.spots.push(spot);
            paths.sort_by_cached_key(|(victim, _)| *victim);
            let mut paths = paths.drain(..).peekable();
            for victim in 0..area {
                table.starts.push(table.paths.len() as u32);
                while let Some((_, path)) = paths.next_if(|(next, _)| *next == victim) {
                    table.paths.push(path);
                }
            }
        }
        table.starts.push(table.paths.len() as u32);
        table
    }

    #[inline(always)]
    pub(super) fn paths(&self, origin: usize, victim: usize) -> &[Path<W>] {
        let pair = origin * self.spots.len() + victim;
        &self.paths[self.starts[pair] as usize..self.starts[pair + 1] as usize]
    }

    /// Whether the `needs` of some path are met.
    #[inline(always)]
    pub(super) fn is_clear(&self, origin: usize, victim: usize, view: &View<W>) -> bool {
        for path in self.paths(origin, victim) {
            if path.needs.are_met(view) {
                return true;
            }
        }
        false
    }

    /// Whether all its captures are simple.
    pub(super) fn is_simple(&self) -> bool {
        self.paths.iter().all(|path| path.complex.is_none())
    }

    /// The memory that it takes, roughly.
    pub(super) fn bytes(&self) -> usize {
        self.starts.len() * size_of::<u32>()
            + self.spots.len() * size_of::<Spot<W>>()
            + self.paths.len() * (size_of::<Path<W>>() + size_of::<Complex<W>>())
    }
}
