//! A piece's routes from one cell, as lists of what other cells must hold.

use rustc_hash::FxHashMap;

use super::content::Content;
use super::lists::{List, Lists};
use super::meter::{Meter, growing};
use super::mover::{Mover, Place};
use crate::board::{Board, Side};
use crate::lang::{Condition, Junction, Kind};
use crate::limits::{Claim, Limited, Limits, unlimited};

/// The most legs followed, and demands compared, in listing the routes from one cell.
fn max_work(board: &Board) -> usize {
    (10_000 * board.area()).clamp(250_000, 4_000_000)
}

/// A kind of piece that may stand on the board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tenant {
    pub side: Side,
    pub kind: Kind,
}

/// A set of what a cell may hold: bit 0 for nothing, and bit `k + 1` for tenant `k`.
pub(crate) type Contents = u64;

pub(crate) const VACANT: Contents = 1;

/// Nothing, or any of these tenants. There must be at most 63.
pub(super) fn any_content(tenants: &[Tenant]) -> Contents {
    Contents::MAX >> (63 - tenants.len())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Guard,
    Move,
}

/// The piece guards, or can move to, the target if every demand is met.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Route {
    pub target: usize,
    /// By rising cell, each cell once. It may name the target, but never the piece's own cell.
    pub demands: Vec<(usize, Contents)>,
}

impl Route {
    /// Whether this route is open whenever the other is.
    pub(super) fn covers(&self, other: &Route) -> bool {
        are_looser(&self.demands, &other.demands)
    }
}

/// A whole play, quiet or capturing, among pieces that are really there. The piece can make it if
/// every demand is met.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way {
    pub landing: usize,
    /// The victims, in the order taken. The landing cell is the last, if the piece captures there.
    pub victims: Vec<usize>,
    /// The cells gone over, in order; only the last, for a piece that may hop more than four.
    pub hurdles: Vec<usize>,
    /// By rising cell, each cell once. The landing cell and the victims are among them, but never
    /// the piece's own cell.
    pub demands: Vec<(usize, Contents)>,
}

/// A piece's ways from each cell of the board.
pub(crate) struct WaysByCell {
    pub ways: Vec<Vec<Way>>,
    claim: Claim,
}

impl Way {
    fn outcome(&self) -> (usize, &[usize], &[usize]) {
        (self.landing, &self.victims, &self.hurdles)
    }
}

/// Whether the first demands are met whenever the second are. Both come by rising cell.
fn are_looser(ours: &[(usize, Contents)], theirs: &[(usize, Contents)]) -> bool {
    let mut theirs = theirs.iter();
    ours.iter().all(|&(cell, allowed)| {
        theirs
            .find(|(at, _)| *at >= cell)
            .is_some_and(|&(at, given)| at == cell && given & !allowed == 0)
    })
}

/// What one visit demands of a cell: as it stands, and if its piece is made an enemy to be captured.
/// Nothing meets the second on a hurdle, which is how a route is kept from capturing one.
#[derive(Clone, Copy)]
struct Demand {
    cell: usize,
    as_it_is: Contents,
    as_target: Contents,
}

impl Demand {
    /// Whether it is met whenever these are, which come by rising cell.
    fn follows_from(&self, others: &[Demand]) -> bool {
        let found = others.binary_search_by_key(&self.cell, |other| other.cell);
        found.is_ok_and(|at| {
            others[at].as_it_is & !self.as_it_is == 0 && others[at].as_target & !self.as_target == 0
        })
    }
}

/// One leg of a route, in a tree of them.
#[derive(Clone, Copy)]
struct RouteStep {
    parent: Option<usize>,
    /// What the leg asks of the cell that it left.
    demand: Option<Demand>,
    node: u32,
    place: Place,
    victims: List,
    hurdles: List,
}

struct Listing<'a> {
    mover: &'a Mover,
    origin: usize,
    /// What the routes are for, or `None` if whole plays are listed.
    aim: Option<Aim>,
    /// What each bit of a `Contents` stands for.
    contents: Vec<Content<'a>>,
    anything: Contents,
    steps: Vec<RouteStep>,
    /// For each state that several routes may reach, the demands of those that have.
    arrivals: FxHashMap<(u32, Place, List, List), Vec<Vec<Demand>>>,
    lists: Lists,
    /// With an aim, each has its target as its landing cell, and no victims or hurdles.
    found: Vec<Way>,
    /// What `gather` left.
    gathered: Vec<Demand>,
    work: usize,
    /// The number of demands in `arrivals` and `found`.
    demands_kept: usize,
}

impl Mover {
    pub(crate) fn tenant(&self) -> Tenant {
        Tenant { side: self.side, kind: self.piece.kind().clone() }
    }

    /// A tenant of each side for every kind that these pieces tell apart, and for any other kind.
    pub(crate) fn telling_tenants(movers: &[&Mover]) -> Vec<Tenant> {
        let mut kinds = vec![Kind::Inert];
        for condition in movers.iter().flat_map(|mover| &mover.automaton.conditions) {
            condition.mentions(&mut |part| {
                match part {
                    Condition::Kind(Kind::Inert) => kinds.push(Kind::Expression("".into())),
                    Condition::Kind(kind) => kinds.push(kind.clone()),
                    _ => {}
                }
                false
            });
        }
        kinds.sort();
        kinds.dedup();
        let both_sides =
            |kind: Kind| [Side::White, Side::Black].map(|side| Tenant { side, kind: kind.clone() });
        kinds.into_iter().flat_map(both_sides).collect()
    }

    /// Every route from a cell, on a board that holds only these tenants: by rising target, the
    /// shortest first, and none that another makes needless. `None` if there are too many to list,
    /// or more than 63 tenants.
    pub(crate) fn routes(&self, origin: usize, aim: Aim, tenants: &[Tenant]) -> Option<Vec<Route>> {
        unlimited(|limits| self.routes_within(origin, aim, tenants, limits))
    }

    pub(crate) fn routes_within(
        &self,
        origin: usize,
        aim: Aim,
        tenants: &[Tenant],
        limits: &Limits,
    ) -> Limited<Option<Vec<Route>>> {
        let route = |way: Way| Route { target: way.landing, demands: way.demands };
        let ways = self.list(origin, Some(aim), tenants, limits)?;
        Ok(ways.map(|ways| ways.into_iter().map(route).collect()))
    }

    /// Every whole play from a cell, on a board that holds only these tenants: by landing cell,
    /// victims and hurdles, and none that another with the same of those makes needless. `None` if
    /// there are too many to list, or more than 63 tenants.
    pub(crate) fn ways_within(
        &self,
        origin: usize,
        tenants: &[Tenant],
        limits: &Limits,
    ) -> Limited<Option<Vec<Way>>> {
        self.list(origin, None, tenants, limits)
    }

    /// The ways from each of these cells. `None` if they are too many to list or outnumber `room`,
    /// which they use up.
    pub(crate) fn ways_from(
        &self,
        cells: impl Iterator<Item = usize>,
        tenants: &[Tenant],
        room: &mut usize,
        limits: &Limits,
    ) -> Limited<Option<WaysByCell>> {
        let mut listed =
            WaysByCell { ways: vec![Vec::new(); self.board.area()], claim: limits.claim(0)? };
        for cell in cells {
            let ways = self.ways_within(cell, tenants, limits)?;
            let Some(ways) = ways.filter(|ways| ways.len() <= *room) else { return Ok(None) };
            let bytes = |way: &Way| size_of::<Way>() + size_of_val(&way.demands[..]);
            listed.claim.resize(listed.claim.bytes() + ways.iter().map(bytes).sum::<usize>())?;
            *room -= ways.len();
            listed.ways[cell] = ways;
        }
        Ok(Some(listed))
    }

    fn list(
        &self,
        origin: usize,
        aim: Option<Aim>,
        tenants: &[Tenant],
        limits: &Limits,
    ) -> Limited<Option<Vec<Way>>> {
        if tenants.len() >= Contents::BITS as usize {
            return Ok(None);
        }
        let pieces = tenants.iter().map(|tenant| Content::Piece(tenant.side, &tenant.kind));
        let contents = [Content::Vacant].into_iter().chain(pieces).collect();
        let (place, victims, hurdles) = (self.place(origin), List::EMPTY, List::EMPTY);
        let steps =
            vec![RouteStep { parent: None, demand: None, node: 0, place, victims, hurdles }];
        let mut listing = Listing {
            mover: self,
            origin,
            aim,
            contents,
            anything: any_content(tenants),
            steps,
            arrivals: FxHashMap::default(),
            lists: Lists::default(),
            found: Vec::with_capacity(64),
            gathered: Vec::new(),
            work: 0,
            demands_kept: 0,
        };
        let (mut meter, mut next) = (Meter::new(limits), 0);
        while next < listing.steps.len() && listing.work <= max_work(&self.board) {
            let before = listing.work;
            listing.extend(next);
            meter.spend(1 + listing.work - before, || listing.bytes())?;
            next += 1;
        }
        Ok(listing.finish())
    }
}

impl Listing<'_> {
    fn bytes(&self) -> usize {
        growing::<RouteStep>(self.steps.capacity() + self.arrivals.capacity())
            + growing::<Way>(self.found.capacity())
            + 2 * self.demands_kept * size_of::<Demand>()
            + self.lists.bytes()
    }

    /// What a test asks of a step's cell. `None` if the test cannot pass, and `Some(None)` if it
    /// passes whatever the position.
    fn demand(
        &self,
        step: &RouteStep,
        test: impl Fn(Option<usize>, Content) -> bool,
    ) -> Option<Option<Demand>> {
        let (cell, index) = self.mover.locate(step.place);
        let Some(index) = index else { return test(cell, Content::Void).then_some(None) };
        if index == self.origin || self.lists.contains(step.victims, index) {
            return test(cell, Content::Vacant).then_some(None);
        }
        let (mut as_it_is, mut as_target) = (0, 0);
        for (bit, &content) in self.contents.iter().enumerate() {
            as_it_is |= Contents::from(test(cell, content)) << bit;
            as_target |= Contents::from(test(cell, content.imagined(self.mover.side))) << bit;
        }
        (as_it_is | as_target != 0).then_some(Some(Demand { cell: index, as_it_is, as_target }))
    }

    fn extend(&mut self, at: usize) {
        let (mover, step) = (self.mover, self.steps[at]);
        let node = &mover.automaton.nodes[step.node as usize];
        let here =
            mover.locate(step.place).1.filter(|&index| index != self.origin || node.is_return);
        if let Some(here) = here.filter(|_| !node.ends.is_empty()) {
            let ends = |cell, content: Content| mover.may_end(node, cell, content);
            let lands = |cell, content: Content| content == Content::Vacant && ends(cell, content);
            let seizes = |cell, content: Content| content != Content::Vacant && ends(cell, content);
            match self.aim {
                Some(Aim::Move) => self.add(at, here, None, self.demand(&step, lands)),
                Some(Aim::Guard) => {
                    self.add(at, here, Some(here), self.demand(&step, seizes));
                    for victim in self.lists.to_vec(step.victims) {
                        self.add(at, here, Some(victim), self.demand(&step, ends));
                    }
                }
                None => {
                    self.add(at, here, None, self.demand(&step, lands));
                    self.add(at, here, Some(here), self.demand(&step, seizes));
                }
            }
        }
        for leg in &node.legs {
            self.work += 8;
            if leg.junction == Junction::Take && self.aim == Some(Aim::Move) {
                continue;
            }
            let Some(demand) =
                self.demand(&step, |cell, content| mover.may_follow(leg, cell, content))
            else {
                continue;
            };
            let is_hurdle = leg.junction == Junction::Over;
            let demand =
                demand.map(|d| Demand { as_target: if is_hurdle { 0 } else { d.as_target }, ..d });
            let (mut victims, mut hurdles) = (step.victims, step.hurdles);
            match here {
                Some(victim) if leg.junction == Junction::Take => {
                    victims = self.lists.and(victims, victim);
                }
                Some(hurdle) if is_hurdle && self.aim.is_none() => {
                    hurdles = mover.with_hurdle(&mut self.lists, hurdles, hurdle);
                }
                _ => {}
            }
            let next = RouteStep {
                parent: Some(at),
                demand,
                node: leg.to,
                place: mover.follow(step.place, leg),
                victims,
                hurdles,
            };
            if mover.automaton.nodes[leg.to as usize].is_unique || self.is_new(&next) {
                self.steps.push(next);
            }
        }
    }

    /// Whether a route is worth following. It is not if an earlier one came to the same state and
    /// demanded no more on its way.
    fn is_new(&mut self, step: &RouteStep) -> bool {
        self.gather(step.parent, step.demand);
        let demands = &self.gathered;
        let state = (step.node, step.place, step.victims, step.hurdles);
        let earlier = self.arrivals.entry(state).or_default();
        self.work += earlier.len();
        let is_new =
            !earlier.iter().any(|looser| looser.iter().all(|own| own.follows_from(demands)));
        if is_new {
            self.demands_kept += demands.len();
            earlier.push(demands.clone());
        }
        is_new
    }

    /// Gathers the demands up to a step, and one more: by rising cell, each cell once.
    fn gather(&mut self, step: Option<usize>, last: Option<Demand>) {
        let steps = std::iter::successors(step, |&at| self.steps[at].parent);
        let demands = &mut self.gathered;
        demands.clear();
        demands.extend(last);
        for at in steps {
            demands.extend(self.steps[at].demand);
            self.work += 1;
        }
        demands.sort_unstable_by_key(|demand| demand.cell);
        demands.dedup_by(|more, kept| {
            let is_same = more.cell == kept.cell;
            if is_same {
                kept.as_it_is &= more.as_it_is;
                kept.as_target &= more.as_target;
            }
            is_same
        });
    }

    /// Notes a route that ends after a step. `captured` is the cell guarded, or for a whole play
    /// the landing cell if it captures there.
    fn add(
        &mut self,
        at: usize,
        landing: usize,
        captured: Option<usize>,
        last: Option<Option<Demand>>,
    ) {
        let Some(last) = last else { return };
        let step = self.steps[at];
        let imagined = captured.filter(|_| self.aim.is_some());
        self.gather(Some(at), last);
        let allowed = |Demand { cell, as_it_is, as_target }| {
            if Some(cell) == imagined {
                (cell, as_target)
            } else if cell == landing || self.lists.contains(step.victims, cell) {
                (cell, as_it_is & (as_target | VACANT))
            } else {
                (cell, as_it_is)
            }
        };
        let mut demands: Vec<_> = self.gathered.iter().copied().map(allowed).collect();
        demands.retain(|&(_, allowed)| allowed != self.anything);
        if demands.iter().any(|&(_, allowed)| allowed == 0) {
            return;
        }
        let mut victims = Vec::new();
        if self.aim.is_none() {
            self.lists.write(step.victims, &mut victims);
            victims.extend(captured);
        }
        let (landing, hurdles) = (imagined.unwrap_or(landing), self.lists.to_vec(step.hurdles));
        self.demands_kept += demands.len();
        self.found.push(Way { landing, victims, hurdles, demands });
    }

    fn finish(mut self) -> Option<Vec<Way>> {
        if self.work > max_work(&self.mover.board) {
            return None;
        }
        let strictness = |way: &Way| {
            let barred = way.demands.iter().map(|(_, allowed)| allowed.count_zeros());
            (way.demands.len(), barred.sum::<u32>())
        };
        self.found.sort_by(|a, b| {
            a.outcome().cmp(&b.outcome()).then_with(|| strictness(a).cmp(&strictness(b)))
        });
        let (mut kept, mut first_rival) = (Vec::<Way>::with_capacity(self.found.len()), 0);
        for way in self.found {
            if kept.last().is_some_and(|last| last.outcome() != way.outcome()) {
                first_rival = kept.len();
            }
            let rivals = &kept[first_rival..];
            self.work += rivals.len();
            if self.work > max_work(&self.mover.board) {
                return None;
            }
            if !rivals.iter().any(|other| are_looser(&other.demands, &way.demands)) {
                kept.push(way);
            }
        }
        Some(kept)
    }
}
