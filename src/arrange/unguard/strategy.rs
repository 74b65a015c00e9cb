//! Chooses among the sweep, the two searches and the count by clusters, for one graph and one window of weights.
//!
//! A search's effort can be estimated beforehand. A sweep's cannot, so the sweep is tried with a
//! share of that estimate as its budget.

use std::sync::Arc;

use super::bound::Relaxation;
use super::bound::cliques::{self, Clique};
use super::clusters::Clusters;
use super::conflicts::Conflicts;
use super::effort::{ENDLESS, Effort};
use super::frontier::order::Order;
use super::method::Method;
use super::search::Search;
use super::search::bitset;
use super::search::priced::Priced;
use super::search::tree::Searcher;
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::placement::Permutation;
use crate::arrange::shared::counts::{Counts, Window};
use crate::arrange::symmetry::group::small_group;
use crate::frontier::{GaveUp, Goal, Record, Sweep, Swept, frontier_widths, narrowest_order};
use crate::limits::{Limited, Stop};

/// A search that would take longer than this, some hours, does not replace a sweep that has run
/// out of memory.
const LONGEST_FALLBACK: Effort = 10_000_000_000_000;

/// A count by clusters is neither shared out nor saved. So in a shard or with a checkpoint, it is
/// made only if it takes less than this, some seconds.
const LONGEST_UNSHARED: Effort = 20_000_000_000;

/// Odd cycles are not sought in larger graphs, where the relaxation is slow to solve.
const MOST_VERTICES_FOR_CYCLES: usize = 1000;

/// A search tries every way to fill an orbit, so a larger group would cost more than it saves.
const MOST_SYMMETRIES: usize = 12;

/// A graph is a strip if its frontier has no more vertices than this, and its sets are twice as large.
const WIDEST_STRIP: usize = 24;
/// A graph is also a strip with a frontier up to this wide, if it has `LONG_STRIP` vertices for
/// each of those. The seam of a wrapped strip doubles its frontier.
const WIDEST_LONG_STRIP: usize = 32;
const LONG_STRIP: usize = 7;
/// A tree with fewer levels is small, or is estimated well.
const SHORTEST_STRIP: usize = 12;

pub(super) enum Plan {
    /// The bounds leave no set in the window.
    Nothing,
    /// The counts, which serve only a question that records nothing.
    Counted(Counts),
    Swept(Swept, Arc<Order>),
    /// With the window, cut down to the ceiling, and the likely effort.
    Search(Arc<dyn Search>, Window, Effort),
}

/// What a plan is wanted for.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub window: Window,
    /// Whether only the heaviest sets in the window are wanted.
    pub heaviest_only: bool,
    pub record: Record,
    /// The most that a sweep may spend.
    pub budget: Effort,
    /// The shard whose share is wanted. Every shard must make the same plan.
    pub shard: Shard,
}

impl Question {
    /// What the effort spent on choosing is divided by, since every shard spends it again.
    fn thrift(self) -> Effort {
        if self.shard.count == 1 { 1 } else { 8 * self.shard.count.min(1 << 16) as Effort }
    }
}

#[derive(Clone)]
struct Offer {
    effort: Effort,
    method: Method,
    search: Arc<dyn Search>,
}

pub(super) struct Strategy {
    pub graph: Arc<Conflicts>,
    /// No independent set weighs more.
    pub ceiling: usize,
    /// The method of the latest plan.
    pub used: Option<Method>,
    /// The method that the user chose. It is never `Clusters`, which can only count, and leaves the
    /// other questions to any method.
    forced: Option<Method>,
    prefers_clusters: bool,
    symmetries: Vec<Permutation>,
    partition: Vec<Clique>,
    lanes: Option<Arc<dyn Search>>,
    relaxation: Option<Arc<Relaxation>>,
    order: Option<Option<Arc<Order>>>,
    /// The width of the narrowest frontier.
    width: Option<usize>,
    priced: Option<Arc<dyn Search>>,
    /// The priced search with odd cycles too, if they help.
    cyclic: Option<Option<Arc<dyn Search>>>,
    /// The better search for the latest window that both were estimated on.
    latest: Option<(Window, Offer)>,
}

impl Strategy {
    pub(super) fn new(
        graph: Arc<Conflicts>,
        mut symmetries: Vec<Permutation>,
        forced: Option<Method>,
        run: &Run,
    ) -> Limited<Strategy> {
        if symmetries.len() > MOST_SYMMETRIES {
            symmetries = small_group(graph.len(), &symmetries, MOST_SYMMETRIES);
        }
        let partition = cliques::partition(&graph, run)?;
        Ok(Strategy {
            ceiling: cliques::capacity(&graph, &partition),
            lanes: bitset::search(&graph, &partition, &symmetries),
            used: None,
            relaxation: None,
            order: None,
            width: None,
            priced: None,
            cyclic: None,
            latest: None,
            graph,
            forced: forced.filter(|&method| method != Method::Clusters),
            prefers_clusters: forced == Some(Method::Clusters),
            symmetries,
            partition,
        })
    }

    pub(super) fn can_use(&mut self, method: Method, run: &Run) -> Limited<bool> {
        Ok(match method {
            Method::Matching => false,
            Method::Frontier => self.order(run)?.is_some(),
            Method::Bitset => self.lanes.is_some(),
            Method::Priced | Method::Clusters => true,
        })
    }

    /// About the effort of solving the relaxation.
    pub(super) fn set_up_effort(&self) -> Effort {
        20_000 + 150 * self.graph.ends() as Effort
    }

    pub(super) fn relax(&mut self, run: &Run) -> Limited<Arc<Relaxation>> {
        let relaxation = match self.relaxation.take() {
            Some(known) => known,
            None => {
                let _claim = run.claim(32 * self.graph.ends())?;
                Arc::new(Relaxation::new(&self.graph, &self.partition, run)?)
            }
        };

        Ok(self.relaxation.insert(relaxation).clone())
    }

    /// The ceiling, lowered by the relaxation if that has been solved.
    pub(super) fn relaxed_ceiling(&self) -> usize {
        self.relaxation.iter().map(|relaxation| relaxation.ceiling()).fold(self.ceiling, usize::min)
    }

    fn order(&mut self, run: &Run) -> Limited<Option<Arc<Order>>> {
        if self.order.is_none() {
            let relaxation = self.relax(run)?;
            self.order = Some(Order::new(&self.graph, &relaxation, run)?.map(Arc::new));
        }
        Ok(self.order.clone().flatten())
    }

    /// Shards must agree, though one may have made plans that another had no need of. So a plan
    /// leaves the ceiling alone, and a shard's plan owes nothing to earlier ones.
    pub(super) fn plan(&mut self, mut question: Question, run: &Run) -> Limited<Plan> {
        question.window = question.window.up_to(self.ceiling);
        if question.window.is_empty() {
            return Ok(Plan::Nothing);
        }
        if let Some(plan) = self.try_clusters(question, run)? {
            return Ok(plan);
        }
        let budget = self.strip_budget(question.window, run)?;
        if budget > 0 {
            self.relax(run)?;
            let window = question.window.up_to(self.relaxed_ceiling());
            if window.is_empty() {
                return Ok(Plan::Nothing);
            }
            if let Some(plan) =
                self.try_sweep(Question { window, ..question }, budget, true, run)?
            {
                return Ok(plan);
            }
        }
        let lanes = self.lanes_offer(question, run)?;
        let stake = lanes.as_ref().map_or(ENDLESS, |offer| offer.effort) / question.thrift();
        let is_settled = self.forced.is_some() || stake < 4 * self.set_up_effort();
        if let Some(offer) = lanes.clone().filter(|_| is_settled) {
            return Ok(self.accept(offer, question.window));
        }

        self.relax(run)?;
        question.window = question.window.up_to(self.relaxed_ceiling());
        if question.window.is_empty() {
            return Ok(Plan::Nothing);
        }
        let key = (question.shard.count == 1).then_some(question.window);
        let known =
            self.latest.take().filter(|(latest, _)| Some(*latest) == key).map(|(_, offer)| offer);
        // A short sweep costs less than an estimate of the priced search.
        let short = match self.forced {
            None if known.is_none() => (stake / 2).min(10 * self.set_up_effort()),
            Some(Method::Frontier) => ENDLESS,
            _ => 0,
        };
        if let Some(plan) = self.try_sweep(question, short, short < ENDLESS, run)? {
            return Ok(plan);
        }
        let offer = known.map_or_else(|| self.better_search(lanes, question, run), Ok)?;
        self.latest = key.map(|window| (window, offer.clone()));
        let long = (offer.effort / 2 / question.thrift()).min(question.budget);
        let may_fall_back = offer.effort < LONGEST_FALLBACK || question.budget < ENDLESS;
        if self.forced.is_none()
            && long > short
            && let Some(plan) = self.try_sweep(question, long, may_fall_back, run)?
        {
            return Ok(plan);
        }
        Ok(self.accept(offer, question.window))
    }

    /// Counts by clusters if no search could be as quick, unless a sweep proves quicker still.
    fn try_clusters(&mut self, question: Question, run: &Run) -> Limited<Option<Plan>> {
        let (graph, Question { window, shard, .. }) = (self.graph.clone(), question);
        let is_count = question.record == Record::Nothing && !question.heaviest_only;
        let clusters = (is_count && self.forced.is_none())
            .then(|| Clusters::new(&graph, &self.symmetries, window.most));
        let Some(clusters) = clusters.flatten() else { return Ok(None) };
        let (rival, is_preferred) = (clusters.rival_branches(), self.prefers_clusters);
        if rival < self.set_up_effort() && !is_preferred {
            return Ok(None);
        }
        let is_alone = shard.count == 1 && run.checkpoint().is_none();
        let effort = clusters.effort();
        if effort > if is_alone { LONGEST_FALLBACK } else { LONGEST_UNSHARED }
            || effort / 4 > rival && !is_preferred
        {
            return Ok(None);
        }
        if effort > 100 * self.set_up_effort()
            && !is_preferred
            && let Some(plan) = self.try_sweep(question, effort / 2, true, run)?
        {
            return Ok(Some(plan));
        }
        self.used = Some(Method::Clusters);
        let counts = if shard.owns(0) { clusters.count(window, run)? } else { Counts::new() };
        Ok(Some(Plan::Counted(counts)))
    }

    /// What a sweep may spend before any search is estimated. On a strip the sweep is linear in the
    /// length, while the tree is so deep and lopsided that an estimate can be a million times too low.
    fn strip_budget(&mut self, window: Window, run: &Run) -> Limited<Effort> {
        let Conflicts { links, points, is_oblong, .. } = &*self.graph;
        let is_sparse = self.graph.ends() <= WIDEST_STRIP * links.len();
        if self.forced.is_some() || !is_oblong || !is_sparse || window.most < SHORTEST_STRIP {
            return Ok(0);
        }
        let width = match self.width {
            Some(width) => width,
            None => {
                let widths = frontier_widths(links, &narrowest_order(links, points, run)?);
                *self.width.insert(widths.into_iter().max().unwrap_or(0))
            }
        };
        let widest =
            if links.len() >= LONG_STRIP * width { WIDEST_LONG_STRIP } else { WIDEST_STRIP };
        let is_strip = width <= widest && window.most >= 2 * width;
        let states = || (0..width.min(WIDEST_STRIP)).fold(16, |states, _| states * 3 / 2);
        Ok(if is_strip {
            10 * self.set_up_effort() + 50 * states() * links.len() as Effort
        } else {
            0
        })
    }

    fn accept(&mut self, offer: Offer, window: Window) -> Plan {
        self.used = Some(offer.method);
        Plan::Search(offer.search, window, offer.effort)
    }

    fn lanes_offer(&self, question: Question, run: &Run) -> Limited<Option<Offer>> {
        let is_allowed = self.forced.is_none_or(|method| method == Method::Bitset);
        let Some(search) = self.lanes.clone().filter(|_| is_allowed) else { return Ok(None) };
        let effort = search.estimate(question.window, ENDLESS, 4 * question.thrift(), run)?;
        Ok(Some(Offer { effort, method: Method::Bitset, search }))
    }

    fn better_search(
        &mut self,
        lanes: Option<Offer>,
        question: Question,
        run: &Run,
    ) -> Limited<Offer> {
        // Prices seldom improve on a partition whose every clique must hold a piece.
        let is_tight = question.window.least == cliques::capacity(&self.graph, &self.partition);
        let thrift = question.thrift() * if is_tight { 32 } else { 2 };
        let limit = lanes.as_ref().map_or(ENDLESS, |offer| offer.effort);
        if let Some(offer) = lanes.clone().filter(|_| limit / thrift < 2 * self.set_up_effort()) {
            return Ok(offer);
        }
        let relaxation = self.relax(run)?;
        let (graph, symmetries) = (&self.graph, &self.symmetries);
        let searcher = |relaxation: &Relaxation| -> Arc<dyn Search> {
            Arc::new(Searcher {
                tree: Priced::new(graph, relaxation),
                symmetries: symmetries.clone(),
            })
        };
        let search = self.priced.get_or_insert_with(|| searcher(&relaxation)).clone();
        let effort = search.estimate(question.window, limit, thrift, run)?;
        let priced = Offer { effort, method: Method::Priced, search };
        let best = lanes.filter(|lanes| lanes.effort <= effort).unwrap_or(priced);
        if graph.len() > MOST_VERTICES_FOR_CYCLES
            || best.effort / thrift < 15 * self.set_up_effort()
        {
            return Ok(best);
        }
        if self.cyclic.is_none() {
            self.cyclic =
                Some(relaxation.with_cycles(graph, symmetries, run)?.as_ref().map(searcher));
        }
        let Some(search) = self.cyclic.clone().flatten() else { return Ok(best) };
        let effort = search.estimate(question.window, best.effort, thrift, run)?;
        Ok(if effort < best.effort {
            Offer { effort, method: Method::Priced, search }
        } else {
            best
        })
    }

    fn try_sweep(
        &mut self,
        question: Question,
        budget: Effort,
        may_fall_back: bool,
        run: &Run,
    ) -> Limited<Option<Plan>> {
        if budget == 0 {
            return Ok(None);
        }
        let Some(order) = self.order(run)? else { return Ok(None) };
        let Window { least, most } = question.window;
        let is_top = question.heaviest_only || least == self.relaxed_ceiling();
        let goal = if is_top { Goal::Best(Some(least)) } else { Goal::Scores(least, most) };
        let sweep = Sweep::new(goal).recording(question.record).sharing(question.shard);
        let relaxation = self.relax(run)?;
        match order.sweep(&self.graph, &relaxation, sweep, budget, run) {
            Ok(Ok(swept)) => {
                self.used = Some(Method::Frontier);
                Ok(Some(Plan::Swept(swept, order)))
            }
            // Shards may have different amounts of memory, so they cannot choose by it.
            Err(Stop::Memory) if may_fall_back && question.shard.count == 1 => Ok(None),
            Ok(Err(GaveUp)) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
