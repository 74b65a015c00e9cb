//! A game's laws compiled for its board.

use std::sync::{Arc, OnceLock};

use super::Runner;
use super::distances::Distances;
use super::effects::Act;
use super::loans::{Lending, rerouted};
use super::packed::{MAX_KINDS, NO_KIND, Packed, SIDES};
use super::plan::Plan;
use super::preferences::{Measure, Preferred};
use super::table::{Sources, Table, Tenancy};
use super::term::{Known, Op, Term};
use crate::board::{Bits, Motion};
use crate::eval::{Content, Mover, Way, WaysByCell};
use crate::lang::{Action, Clause, Criterion, Formula, Kind, Operation, Preference, Reads};
use crate::limits::{Claim, Limited, Limits};
use crate::play::laws::{IN_PLAY, Laws, Level, length};

/// A set of walks is the bits of one word.
const MAX_WALKS: usize = 64;
/// The most routes in all tables. A piece with more, such as one that captures in chains of any
/// length, is walked sooner than it is looked up.
const MAX_ROUTES: usize = 2_000_000;

pub(in crate::play) struct Compiled<const W: usize> {
    pub(in crate::play) laws: Arc<Laws>,
    pub(super) area: usize,
    pub(super) kinds: usize,
    /// The cells that are not holes at the start.
    pub(super) all: Bits<W>,
    /// One of them, on which statements are evaluated.
    pub(super) first: Bits<W>,
    pub(super) array: Packed<W>,
    pub(super) tenancy: Tenancy,
    pub(super) sides: [SideRules<W>; 2],
    /// By kind and side, with the loans that do not vary.
    tables: Vec<Arc<Table<W>>>,
    /// The tables of the walks as they are, by side, if the rules use them.
    pub(super) walks: Vec<Option<[Arc<Table<W>>; 2]>>,
    /// What each walk guards on an empty board, by side and cell, if a rule asks.
    pub(super) reaches: Vec<[Arc<[Bits<W>]>; 2]>,
    /// The `sources` of all tables, by side, then target, then kind.
    sources: Vec<Sources<W>>,
    /// By kind, side and origin, the cells on which its table might capture.
    targets: Vec<Bits<W>>,
    /// By side and target, the cells from which a borrower might guard it.
    pub(super) in_range: [Vec<Bits<W>>; 2],
    /// By side, origin and target, the walks that might guard it, if any loan varies.
    pub(super) walks_between: [Vec<u64>; 2],
    /// By kind, side and cell, with one more for the hand.
    pub(super) plans: Vec<OnceLock<Box<Plan<W>>>>,
    pub(super) distances: Distances<W>,
    pub(super) betweens: Vec<OnceLock<Bits<W>>>,
    /// By origin and landing cell, if a preference asks.
    pub(super) lengths: Vec<f64>,
    /// Holds once the game has ended for another reason than a lack of moves.
    pub(super) ending: Option<Term<W>>,
    /// The least level at which some rule takes routes away.
    narrowing: Option<Level>,
    /// Whether all the captures in the kinds' tables are simple.
    pub(super) is_simple: bool,
    /// Whether they are, and no rule narrows or lends routes, so that any open one is check.
    pub(super) is_direct: bool,
    pub(super) check_needs_effects: bool,
    pub(super) has_borrowers: bool,
    /// Whether a rule may make a piece go on from its landing cell.
    pub(super) goes_on: bool,
    pub(super) has_hands: bool,
    pub(super) has_imitators: bool,
    /// Whether a borrower's routes may begin on another cell than its own, by any loan.
    pub(super) lends_starts: bool,
    pub(super) tracks_promotion: bool,
    /// Limits that never stop, for asking the plain generator about regions, which is quick.
    pub(super) unlimited: Limits,
    claim: Claim,
}

/// The rules as they are for one side.
#[derive(Default)]
pub(super) struct SideRules<const W: usize> {
    /// By kind, the cells on which a new piece is royal.
    pub royal: Vec<Bits<W>>,
    /// By kind, the cells on which a piece that is set down counts as unmoved.
    pub homes: Vec<Bits<W>>,
    /// By kind, the cells on which it promotes.
    pub zones: Vec<Bits<W>>,
    /// By kind and cell, the kinds that it may become, as bits.
    pub promotions: Vec<u32>,
    pub loans: Vec<Lending<W>>,
    /// The kinds, as bits, whose tables have a loan.
    pub with_fixed_loans: u32,
    /// The least level that obeys a loan which varies, and the pieces that may have one.
    pub borrowers: Option<(Level, Term<W>)>,
    /// Whether a piece may become one of those by moving.
    pub borrows_by_cell: bool,
    /// For each offer, the planes that must not be empty, and the pieces that it is made to.
    pub offers: Vec<(u32, Term<W>)>,
    /// What each clause does, compiled.
    pub acts: Vec<Option<Act<W>>>,
    pub preferences: Vec<Preferred<W>>,
}

impl<const W: usize> SideRules<W> {
    /// The pieces whose tables have a loan.
    pub(super) fn with_loans(&self, position: &Packed<W>) -> Bits<W> {
        let kinds = Bits([self.with_fixed_loans.into()]).iter();
        kinds.fold(Bits::EMPTY, |cells, kind| cells | position.of_kind(kind))
    }
}

impl<const W: usize> Compiled<W> {
    /// Compiles some laws. `None` for those that only the plain generator plays.
    pub(in crate::play) fn new(laws: &Arc<Laws>, limits: &Limits) -> Limited<Option<Compiled<W>>> {
        let (area, kinds) = (laws.board.area(), laws.kinds.len());
        let movers: Vec<&Mover> = laws.movers.iter().flatten().collect();
        let has = |test: fn(&Clause) -> bool| laws.clauses().any(|(_, clause)| test(clause));
        // The evaluator's lists do not say what a route makes of a hole where it tests for a piece.
        let makes_holes =
            has(|clause| matches!(clause, Clause::Effect { action: Action::Hole(_), .. }));
        if kinds > MAX_KINDS
            || laws.movers.len() > MAX_WALKS
            || makes_holes && movers.iter().any(|mover| mover.tests_contents_on_the_way())
        {
            return Ok(None);
        }
        let Some(tenancy) = tenancy(laws, &movers) else { return Ok(None) };
        let all: Bits<W> = laws.cells.ones().collect();
        let mut game = Compiled {
            laws: laws.clone(),
            area,
            kinds,
            all,
            first: all.first().into_iter().collect(),
            array: Packed::new(&laws.array),
            tenancy,
            sides: Default::default(),
            tables: Vec::new(),
            walks: Vec::new(),
            reaches: Vec::new(),
            sources: Vec::new(),
            targets: Vec::new(),
            in_range: Default::default(),
            walks_between: Default::default(),
            plans: (0..kinds * 2 * (area + 1)).map(|_| OnceLock::new()).collect(),
            distances: Distances::new(kinds, area),
            betweens: (0..area * area).map(|_| OnceLock::new()).collect(),
            lengths: Vec::new(),
            ending: None,
            narrowing: None,
            is_simple: false,
            is_direct: false,
            check_needs_effects: laws.check_needs_effects(),
            has_borrowers: false,
            goes_on: has(|clause| matches!(clause, Clause::GoOn { .. })),
            has_hands: laws.has_hands(),
            has_imitators: false,
            lends_starts: false,
            tracks_promotion: laws.reads(Reads::PROMOTED),
            unlimited: Limits::none(),
            claim: limits.claim(area * area * size_of::<OnceLock<Bits<W>>>())?,
        };
        game.reaches = game.new_reaches(limits)?;
        game.sides = [0, 1].map(|side| Runner::new(&game, limits).new_side_rules(side));
        game.has_borrowers = game.sides.iter().any(|rules| rules.borrowers.is_some());
        if !game.set_tables(limits)? {
            return Ok(None);
        }
        let forbids = laws.clauses().filter(|(_, clause)| matches!(clause, Clause::Forbid(_)));
        let levels = forbids.map(|(index, _)| game.least_level(index));
        game.narrowing = levels.chain(game.check_needs_effects.then_some(IN_PLAY)).min();
        let loans = || game.sides.iter().flat_map(|rules| &rules.loans);
        (game.has_imitators, game.lends_starts) = (
            loans().any(Lending::imitates),
            game.has_borrowers && loans().any(Lending::lends_starts),
        );
        game.is_simple = game.tables.iter().all(|table| table.is_simple());
        game.is_direct = game.is_simple && game.narrowing.is_none() && !game.has_borrowers;
        game.set_ranges();
        game.ending = Runner::new(&game, limits).new_ending();
        if has(|clause| {
            matches!(
                clause,
                Clause::Prefer { preference: Preference::Longest | Preference::Shortest, .. }
            )
        }) {
            let pairs = (0..area * area).map(|pair| (pair / area, pair % area));
            game.lengths = pairs.map(|pair| length(&laws.board, Some(pair), None)).collect();
        }
        Ok(Some(game))
    }

    #[inline(always)]
    pub(super) fn table(&self, kind: usize, side: usize) -> &Table<W> {
        &self.tables[kind * 2 + side]
    }

    #[inline(always)]
    pub(super) fn walk(&self, walk: usize, side: usize) -> &Table<W> {
        &self.walks[walk].as_ref().expect("the rules use it")[side]
    }

    /// The pieces, of either side, that would guard a target for this side by a leap of their
    /// table, and those that might by any of its routes.
    #[inline(always)]
    pub(super) fn sources(
        &self,
        position: &Packed<W>,
        side: usize,
        target: usize,
    ) -> (Bits<W>, Bits<W>) {
        let sources = &self.sources[(side * self.area + target) * self.kinds..][..self.kinds];
        let planes = &position.planes[super::packed::KINDS..];
        sources.iter().zip(planes).fold(Default::default(), |(leapers, all), (sources, &pieces)| {
            (leapers | sources.leaps & pieces, all | sources.all & pieces)
        })
    }

    #[inline(always)]
    pub(super) fn targets(&self, side: usize, kind: usize, origin: usize) -> Bits<W> {
        self.targets[(kind * 2 + side) * self.area + origin]
    }

    #[inline(always)]
    pub(super) fn narrows_at(&self, level: Level) -> bool {
        self.narrowing.is_some_and(|least| level >= least)
    }

    /// The least level of observation that obeys a clause.
    #[inline]
    pub(super) fn least_level(&self, clause: usize) -> Level {
        match self.laws.reads[clause] {
            reads if reads.meets(Reads::OUTCOME) => IN_PLAY,
            reads if reads.meets(Reads::GUARDS) => clause + 1,
            _ => 0,
        }
    }

    /// For each cell, the kinds of which a criterion of kinds and regions holds there, as bits.
    pub(super) fn kinds_among(&self, choices: &Criterion, side: usize) -> Vec<u32> {
        let mut kinds = vec![0; self.area];
        for kind in 0..self.kinds {
            self.where_is(choices, kind, side).iter().for_each(|cell| kinds[cell] |= 1 << kind);
        }
        kinds
    }

    /// The cells on which a piece of a kind may be among `who`.
    pub(super) fn may_be(&self, who: &Criterion, kind: usize, side: usize) -> Bits<W> {
        match who.formula() {
            Formula::All(parts) => {
                parts.iter().fold(self.all, |meet, part| meet & self.may_be(part, kind, side))
            }
            _ if who.is_of_kinds_and_regions() => self.where_is(who, kind, side),
            _ => self.all,
        }
    }

    fn visit_operations(&self, mut visitor: impl FnMut(&Operation)) {
        for (_, clause) in self.laws.clauses() {
            clause.visit(|formula| {
                if let Formula::Apply(operation, _) = formula {
                    visitor(operation);
                }
            });
        }
    }

    fn new_reaches(&self, limits: &Limits) -> Limited<Vec<[Arc<[Bits<W>]>; 2]>> {
        let mut is_asked = vec![false; self.laws.movers.len()];
        self.visit_operations(|operation| {
            if let Operation::Reach(piece) = operation {
                is_asked[self.laws.walk_of(piece)] = true;
            }
        });
        let reach = |mover: &Mover, is_asked: bool| -> Limited<Arc<[Bits<W>]>> {
            let guards = |cell| match self.all.contains(cell) {
                true => Ok(mover
                    .guards_within(cell, &|_| Content::Vacant, limits)?
                    .into_iter()
                    .collect()),
                false => Ok(Bits::EMPTY),
            };
            (0..if is_asked { self.area } else { 0 }).map(guards).collect()
        };
        let walks = self.laws.movers.iter().zip(is_asked);
        walks
            .map(|([white, black], is_asked)| {
                Ok([reach(white, is_asked)?, reach(black, is_asked)?])
            })
            .collect()
    }

    /// Lists the routes of every walk, and says whether they were few enough.
    fn set_tables(&mut self, limits: &Limits) -> Limited<bool> {
        let laws = self.laws.clone();
        let runner = Runner::new(self, limits);
        let routings: Vec<Vec<_>> =
            (0..self.kinds * 2).map(|index| runner.fixed_routings(index % 2, index / 2)).collect();
        let varies = self.has_borrowers;
        let mut is_used: Vec<bool> =
            (0..laws.movers.len()).map(|walk| varies || walk < self.kinds).collect();
        self.visit_operations(|operation| {
            if let Operation::Sight(piece) = operation {
                is_used[laws.walk_of(piece)] = true;
            }
        });
        let mut is_lent = vec![false; laws.movers.len()];
        routings.iter().flatten().flatten().for_each(|routing| is_lent[routing.walk] = true);

        let (tenancy, claim) = (&self.tenancy, &mut self.claim);
        let mut table = |ways: &[Vec<Way>], side: usize| -> Limited<Arc<Table<W>>> {
            let table = Table::new(ways, side, tenancy);
            limits.tick(0)?;
            claim.resize(claim.bytes() + table.bytes())?;
            Ok(Arc::new(table))
        };
        // By walk and side. They are kept only to be lent.
        let (mut ways, mut room) = (Vec::<Option<WaysByCell>>::new(), MAX_ROUTES);
        for ((movers, is_used), is_lent) in laws.movers.iter().zip(is_used).zip(is_lent) {
            let mut tables: Vec<Arc<Table<W>>> = Vec::new();
            for (side, mover) in movers.iter().enumerate().filter(|_| is_used || is_lent) {
                // A table says nothing of colours, unless some route of it is complex.
                if let [white] = &tables[..]
                    && !is_lent
                    && white.spots.iter().all(|spot| spot.complex.is_empty())
                    && movers[0].maps_by_form(mover, Motion::REST)
                {
                    tables.push(white.clone());
                    continue;
                }
                let listed =
                    mover.ways_from(self.all.iter(), &tenancy.tenants, &mut room, limits)?;
                let Some(listed) = listed else { return Ok(false) };
                tables.push(table(&listed.ways, side)?);
                if is_lent {
                    ways.push(Some(listed));
                }
            }
            self.walks.push(tables.try_into().ok());
            ways.resize_with(2 * self.walks.len(), || None);
        }
        for (index, routings) in routings.iter().enumerate() {
            let (kind, side) = (index / 2, index % 2);
            if routings.is_empty() {
                self.tables.extend(self.walks[kind].as_ref().map(|tables| tables[side].clone()));
                continue;
            }
            let lent = routings.iter().enumerate().map(|(cell, routings)| {
                let of = |routing| {
                    let super::loans::Routing { walk, start, .. } = routing;
                    (ways[walk * 2 + side].iter().flat_map(move |listed| &listed.ways[start]))
                        .filter_map(move |way| rerouted(way, &routing, cell))
                };
                routings.iter().copied().flat_map(of).collect()
            });
            self.tables.push(table(&lent.collect::<Vec<_>>(), side)?);
            self.sides[side].with_fixed_loans |= 1 << kind;
        }
        Ok(true)
    }

    fn set_ranges(&mut self) {
        let (area, kinds) = (self.area, self.kinds);
        let sources = |index: usize| {
            self.table(index % kinds, index / kinds / area).sources[index / kinds % area]
        };
        self.sources = (0..2 * area * kinds).map(sources).collect();
        self.targets = vec![Bits::EMPTY; 2 * kinds * area];
        for (table, targets) in self.tables.iter().zip(self.targets.chunks_mut(area)) {
            for (target, sources) in table.sources.iter().enumerate() {
                sources.all.iter().for_each(|origin| targets[origin].insert(target));
            }
        }
        for side in 0..2 {
            self.in_range[side] = vec![self.all.only_if(self.lends_starts); area];
            if !self.has_borrowers {
                continue;
            }
            self.walks_between[side] = vec![0; area * area];
            for target in 0..area {
                for walk in 0..self.walks.len() {
                    let origins = self.walk(walk, side).sources[target].all;
                    self.in_range[side][target] |= origins;
                    origins.iter().for_each(|origin| {
                        self.walks_between[side][origin * area + target] |= 1 << walk
                    });
                }
                for kind in 0..kinds {
                    let origins = self.table(kind, side).sources[target].all;
                    self.in_range[side][target] |= origins;
                }
            }
        }
    }
}

/// Gives a bit to each kind that the pieces tell apart. `None` if there are too many.
fn tenancy(laws: &Laws, movers: &[&Mover]) -> Option<Tenancy> {
    let tenants = Mover::telling_tenants(movers);
    if tenants.len() >= u64::BITS as usize {
        return None;
    }
    let bit = |kind: &Kind, side| {
        let place = |kind: &Kind| tenants.iter().position(|t| t.kind == *kind && t.side == side);
        let any_other = || place(&Kind::Expression("".into())).or_else(|| place(&Kind::Inert));
        place(kind).or_else(any_other).map_or(0, |index| 2 << index)
    };
    let kinds =
        (0..=NO_KIND).map(|kind| laws.kinds.get(kind).map_or(&Kind::Inert, |piece| piece.kind()));
    let bits = kinds.map(|kind| SIDES.map(|side| bit(kind, side))).collect();
    Some(Tenancy { bits, names_hurdles: laws.reads(Reads::HURDLE), tenants })
}

impl<const W: usize> Runner<'_, W> {
    fn new_side_rules(&self, side: usize) -> SideRules<W> {
        let (game, known) = (self.game, Known::side(side));
        let (laws, none) = (&*game.laws, || vec![Bits::EMPTY; game.kinds]);
        let loans = self.compile_loans(side);
        let borrowers = self.compile_borrowers(&loans);
        let mut rules = SideRules {
            royal: none(),
            homes: none(),
            zones: none(),
            promotions: vec![0; game.kinds * game.area],
            borrows_by_cell: borrowers.as_ref().is_some_and(|(_, who)| who.has_regions(game.all)),
            borrowers,
            loans,
            ..SideRules::default()
        };
        for (index, clause) in laws.clauses() {
            let by_kind =
                |who| (0..game.kinds).map(move |kind| (kind, game.where_is(who, kind, side)));
            rules.acts.push(None);
            match clause {
                Clause::Royal(who) => rules.royal = by_kind(who).map(|(_, cells)| cells).collect(),
                Clause::Remember(who) => {
                    for (kind, cells) in by_kind(who) {
                        rules.homes[kind] |=
                            cells & game.array.of_kind(kind) & game.array.army(side);
                    }
                }
                Clause::Promote { who, choices } => {
                    let choices = game.kinds_among(choices, side);
                    for (kind, cells) in by_kind(who) {
                        rules.zones[kind] |= cells;
                        cells.iter().for_each(|cell| {
                            rules.promotions[kind * game.area + cell] = choices[cell]
                        });
                    }
                }
                Clause::Offer(offer) => {
                    let who = self.compile(&offer.who, known);
                    rules.offers.push((who.needed_planes(), who));
                }
                Clause::Effect { action, .. } => {
                    rules.acts[index] = Some(self.compile_action(action, side))
                }
                Clause::Prefer { preference, when } => rules.preferences.push(Preferred {
                    when: self.compile(when, known),
                    measure: match preference {
                        Preference::Holding(holds) => Measure::Holding(self.compile(holds, known)),
                        Preference::Longest => Measure::Length(1.0),
                        Preference::Shortest => Measure::Length(-1.0),
                    },
                    is_foreseen: !game.goes_on && !laws.reads[index].meets(Reads::OUTCOME),
                }),
                _ => {}
            }
        }
        rules
    }

    fn new_ending(&self) -> Option<Term<W>> {
        let laws = &self.game.laws;
        let verdicts = laws.clauses().filter_map(|(index, clause)| match clause {
            Clause::End { when, .. } if !laws.reads[index].meets(Reads::LEGAL_MOVES) => Some(when),
            _ => None,
        });
        let for_both = |when| [0, 1].map(|side| self.compile(when, Known::side(side)));
        Some(self.term(Op::Any, verdicts.flat_map(for_both).collect()))
            .filter(|when| !when.is_never())
    }
}
