//! The choice between the frontier and the search, for one part.
//!
//! The sweep starts, and the work ahead of it is projected from the size of its layer. Each time
//! that the projection grows severalfold, a small share of it goes to the heuristics and to an
//! estimate of the search. The sweep gives up if that is the smaller. All this goes by counts of
//! work and never by the clock, so the choice is the same on every run.

use super::bound::Bounds;
use super::components::Split;
use super::frontier::{Layout, MOST_BITS, best_layout};
use super::method::Method;
use super::search::{MOST_SITES, Quest, Search, search};
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::graph::GraphProblem;
use crate::arrange::shared::counts::Window;
use crate::arrange::symmetry::orbits::Orbits;
use crate::frontier::{Goal, Pace, Record, Sweep, Swept, Verdict};
use crate::limits::{Limited, Stop};

/// The projection, in nanoseconds, at which the choice is first reviewed, and its growth between
/// reviews.
const FIRST_REVIEW: u64 = 200_000;
const REVIEW_GROWTH: u64 = 3;
/// Each heuristic gets this fraction of the projection.
const SHARE: u64 = 48;
/// The heuristics' last effort on a part that neither method can take on.
const LAST_EFFORT: u64 = 1 << 33;

impl Method {
    /// Whether the method's bit sets hold every part of the problem.
    pub(super) fn accepts(self, problem: &GraphProblem) -> bool {
        let cells = problem.guards.len();
        if 2 * cells <= MOST_BITS || self == Method::Search && cells <= MOST_SITES {
            return true;
        }
        let run = Run::unlimited(false);
        let split = super::components::split(problem, &Orbits::trivial(cells), &run);
        split.into_iter().flatten().flat_map(|split| split.parts).all(|part| match self {
            Method::Frontier => matches!(best_layout(&part, &run), Ok(Some(_))),
            Method::Search => part.cover.sites().max(part.cover.targets()) <= MOST_SITES,
        })
    }
}

/// What is asked of a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// The cheapest covers, if they cost no more than this.
    Cheapest { limit: usize },
    /// A cheapest cover, if it is cheaper than the example.
    Cheaper,
    /// The covers of each cost from the first to the second.
    Costs(usize, usize),
}

impl Question {
    /// The question of the covers with these costs, where none costs less than `least`.
    pub(super) fn of_costs(least: usize, costs: Window) -> Question {
        match costs.most == least {
            true => Question::Cheapest { limit: least },
            false => Question::Costs(costs.least, costs.most),
        }
    }

    /// Whether a cheaper example would narrow it.
    fn is_open(self) -> bool {
        !matches!(self, Question::Costs(..))
    }

    fn quest(self, limit: usize) -> Quest {
        if self.is_open() { Quest::distinct(limit) } else { Quest::all(limit) }
    }
}

pub(super) enum Winner<'a> {
    /// The sweep has finished.
    Frontier(Swept, Layout),
    /// The search is yet to be made.
    Search(Box<dyn Search + 'a>),
    /// The bounds have met, so nothing is cheaper than the example or within the limit.
    Bounds,
}

/// The search, once an attempt has been made to set it up.
type Rival<'a> = Option<Option<Box<dyn Search + 'a>>>;

pub(super) struct Strategy<'a, 'b> {
    pub split: &'a Split,
    pub orbits: &'b Orbits,
    pub bounds: &'b mut Bounds,
    pub part: usize,
    pub only: Option<Method>,
    /// The shard whose share of a count is wanted.
    pub shard: Shard,
    pub run: &'a Run,
}

impl<'a, 'b> Strategy<'a, 'b> {
    /// The strategy for the whole of one part, and not a shard's share.
    pub(super) fn new(
        (split, orbits, only): (&'a Split, &'b Orbits, Option<Method>),
        bounds: &'b mut Bounds,
        part: usize,
        run: &'a Run,
    ) -> Self {
        Strategy { split, orbits, bounds, part, only, shard: Shard::WHOLE, run }
    }

    pub(super) fn decide(mut self, question: Question, record: Record) -> Limited<Winner<'a>> {
        if self.limit(question).is_none() {
            return Ok(Winner::Bounds);
        }
        let mut rival = None;
        if self.only != Some(Method::Search) {
            match self.sweep(question, record, &mut rival) {
                Ok(Some(winner)) => return Ok(winner),
                Ok(None) => {}
                Err(Stop::Memory) if self.may_fall_back() => {}
                Err(stop) => return Err(stop),
            }
        }
        if self.limit(question).is_none() {
            return Ok(Winner::Bounds);
        }
        // If the search lacked memory beside the sweep, it may not now.
        let rival = match rival.flatten() {
            None => self.search()?,
            rival => rival,
        };
        // With no sweep to pace them, the heuristics get their share of the search.
        let mut effort = FIRST_REVIEW;
        while let Some(limit) =
            self.limit(question).filter(|_| question.is_open() && effort < LAST_EFFORT)
        {
            let time =
                rival.as_ref().map(|rival| rival.estimate(question.quest(limit), 8)).transpose()?;
            if time.is_some_and(|time| time < (effort * SHARE) as f64) {
                break;
            }
            self.ponder(effort, None)?;
            effort *= REVIEW_GROWTH;
        }
        match self.limit(question) {
            Some(_) => rival.map(Winner::Search).ok_or(Stop::Memory),
            None => Ok(Winner::Bounds),
        }
    }

    /// Tries to answer by a sweep, in a race with the rival. `None` if the sweep gives up.
    fn sweep(
        &mut self,
        question: Question,
        record: Record,
        rival: &mut Rival<'a>,
    ) -> Limited<Option<Winner<'a>>> {
        let (part, run) = (&self.split.parts[self.part], self.run);
        let Some(layout) = best_layout(part, run)? else { return Ok(None) };
        let goal = match question {
            Question::Costs(least, most) => Goal::Scores(least, most),
            _ => Goal::Best(self.limit(question)),
        };
        let plan = Sweep::new(goal).recording(record).sharing(self.shard);
        let mut next_review = if layout.is_narrow() { u64::MAX } else { FIRST_REVIEW };
        let mut last_nodes = [1; 4];
        let mut overseer = |pace: Pace| {
            let earlier = std::mem::replace(&mut last_nodes[pace.steps_left % 4], pace.nodes);
            let ahead = (pace.nodes as u64 * pace.steps_left as u64)
                .saturating_mul(layout.node_time() * pace.weight);
            if ahead < next_review {
                return Ok(Verdict::GoOn);
            }
            next_review = ahead.saturating_mul(REVIEW_GROWTH);
            if question.is_open() {
                self.ponder(ahead / pace.weight / SHARE, Some(&layout))?;
            }
            let Some(limit) = self.limit(question) else { return Ok(Verdict::GiveUp) };
            // A layer that is growing fast, with bits to spare, has further to grow.
            let has_room = layout.width > 3 * pace.nodes.ilog2() as usize;
            let growth =
                if has_room { (pace.nodes as f64 / earlier as f64).clamp(1.0, 6.0) } else { 1.0 };
            let to_beat = ahead as f64 * growth;
            let is_beaten = self.only.is_none()
                && self.search_is_quicker(rival, question.quest(limit), to_beat, ahead / SHARE)?;
            Ok(if is_beaten { Verdict::GiveUp } else { Verdict::Tighten(limit) })
        };
        let swept = layout.sweep(&part.cover, plan, &mut overseer, run)?;
        Ok(swept.ok().map(|swept| Winner::Frontier(swept, layout)))
    }

    /// Whether the search should take less than `time`, as far as this effort can tell.
    fn search_is_quicker(
        &self,
        rival: &mut Rival<'a>,
        quest: Quest,
        time: f64,
        effort: u64,
    ) -> Limited<bool> {
        let sites = self.split.parts[self.part].cover.sites() as u64;
        let probe_time = quest.limit as u64 * sites * 60 + 1;
        let breadth = (effort / probe_time).min(256) as usize;
        if breadth < 2 {
            return Ok(false);
        }
        if rival.is_none() {
            *rival = Some(self.search()?);
        }
        let Some(Some(search)) = rival else { return Ok(false) };
        // A small sample of a lopsided tree is mostly too hopeful, so a larger one must agree.
        let is_quicker = |breadth| search.estimate(quest, breadth).map(|estimate| estimate < time);
        Ok(is_quicker(breadth)? && is_quicker(4 * breadth)?)
    }

    fn search(&self) -> Limited<Option<Box<dyn Search + 'a>>> {
        match search(&self.split.parts[self.part], self.run) {
            Err(Stop::Memory) if self.may_fall_back() => Ok(None),
            outcome => outcome,
        }
    }

    /// Shards must agree on the method, whatever memory each has.
    fn may_fall_back(&self) -> bool {
        self.only.is_none() && self.run.shard().count == 1
    }

    /// The most that a cover of interest costs, unless the bounds show that there is none.
    fn limit(&self, question: Question) -> Option<usize> {
        let (cover, known) = (&self.split.parts[self.part].cover, &self.bounds.parts[self.part]);
        let example = known.example.as_ref().map(|sites| cover.cost(sites));
        let limit = match question {
            Question::Cheapest { limit } => limit.min(example.unwrap_or(limit)),
            Question::Cheaper => example.map_or(Some(usize::MAX), |cost| cost.checked_sub(1))?,
            Question::Costs(_, most) => most,
        };
        Some(limit.min(cover.total_cost())).filter(|&limit| limit >= known.least)
    }

    /// Gives the heuristics this effort. Later parts have as much again between them, in case this
    /// one is never solved.
    fn ponder(&mut self, effort: u64, layout: Option<&Layout>) -> Limited<()> {
        let (split, run, effort) = (self.split, self.run, self.run.unsaved(effort));
        let later = self.part + 1..split.parts.len();
        let mut outcome = self.bounds.ponder(split, self.part, effort, run);
        if let Some(layout) = layout {
            outcome = outcome.and_then(|()| self.beam(layout, effort));
        }
        if self.bounds.reports && effort > FIRST_REVIEW * split.parts.len() as u64 {
            for part in later.clone() {
                outcome = outcome.and_then(|()| {
                    self.bounds.ponder(split, part, effort / later.len() as u64, run)
                });
            }
            self.bounds.report(split, self.orbits, run);
        }
        outcome
    }

    fn beam(&mut self, layout: &Layout, effort: u64) -> Limited<()> {
        let (cover, known) =
            (&self.split.parts[self.part].cover, &mut self.bounds.parts[self.part]);
        let beam = effort / (2 * layout.node_time() * cover.sites() as u64);
        let to_beat = known.example.as_ref().map_or(usize::MAX, |sites| cover.cost(sites));
        if beam >= 32 && to_beat > known.least {
            layout.beam(cover, to_beat - 1, beam as usize, &mut known.example, self.run)?;
        }
        Ok(())
    }
}
