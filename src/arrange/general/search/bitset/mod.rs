//! Bit-set search for the arrangements with one score, piece by piece.
//!
//! It prunes only by [`Facts`] that hold wherever the other pieces stand, and checks each complete
//! arrangement unless those facts settle it. So it is right for any piece.

mod jobs;
mod needs;
mod node;
mod room;
mod starts;
mod tables;
mod tally;
mod walk;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use jobs::{JOB_DEPTH, Subtree};
use starts::{Company, Start};
use tables::Tables;
use tally::{Counter, Referee};
use walk::{Tree, Walker};

use super::facts::Facts;
use super::{Method, Question, Search, musters};
use crate::arrange::driver::run::Run;
use crate::arrange::general::ways::Ways;
use crate::arrange::problem::Problem;
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Placement, Visitor, go_on_if};
use crate::arrange::problem::sides::Recolouring;
use crate::arrange::shared::jobs::{Job, Jobs, SUBJOBS, Tally, Wanted};
use crate::board::{Bits, with_words};
use crate::limits::Limited;

const MAX_SITES: usize = 1024;
/// The most squads that are split between the colours, since each may double the starts.
const MAX_SPLIT: usize = 8;
/// The most ways to share the pieces among the open counts, since each has starts of its own.
const MAX_MUSTERS: usize = 50_000;
/// A tree is cut until there are this many jobs.
const JOBS: usize = 200;
/// Fewer jobs are not worth waking the other threads for.
const FEW_JOBS: usize = 32;

pub(crate) fn accepts(problem: &Problem) -> bool {
    problem.cells.len() <= MAX_SITES
        && problem.is_split.iter().filter(|&&is_split| is_split).count() <= MAX_SPLIT
        && (0..=problem.cells.len())
            .rev()
            .take(problem.squads.len())
            .all(|score| musters(problem, score, MAX_MUSTERS).len() < MAX_MUSTERS)
}

pub(super) fn new(
    problem: &Arc<Problem>,
    ways: &Arc<Ways>,
    facts: &Facts,
    run: &Run,
) -> Limited<Option<Arc<dyn Search>>> {
    with_words!(problem.cells.len(), W in [1, 2, 4, 16] => {
        Ok(Some(Arc::new(Searcher::<W>::new(problem, ways, facts, run)?)))
    }, else Ok(None))
}

struct Searcher<const W: usize> {
    problem: Arc<Problem>,
    ways: Arc<Ways>,
    spans: Vec<Range<usize>>,
    tables: Tables<W>,
    companies: Vec<Company<W>>,
    /// Other companies, for a lone squad that is packed on a board where a symmetry, such as the
    /// half turn, reverses the order of the sites.
    halves: Option<Vec<Company<W>>>,
}

impl<const W: usize> Searcher<W> {
    fn new(problem: &Arc<Problem>, ways: &Arc<Ways>, facts: &Facts, run: &Run) -> Limited<Self> {
        let _claim = run.claim(Tables::<W>::triples(problem, facts) * size_of::<Bits<W>>())?;
        let tables = Tables::new(problem, ways, facts);
        let first_way = |piece| ways.all.partition_point(|way| (way.piece as usize) < piece);
        let spans = (0..problem.placements()).map(|p| first_way(p)..first_way(p + 1)).collect();
        let companies = starts::companies(problem, &tables);
        let has_halves = companies.len() == 1
            && tables.is_crowded(problem.squads[0].count.unwrap_or(usize::MAX))
            && tables.needs.most() + tables.spoiled.len() == 0
            && problem
                .symmetries
                .iter()
                .any(|mapping| mapping.permutation.iter().rev().is_sorted());
        let mut halves = has_halves.then(|| starts::halves(tables.sites));
        for half in halves.iter_mut().flatten() {
            room::measure(&tables, half, run)?;
        }
        Ok(Searcher {
            problem: problem.clone(),
            ways: ways.clone(),
            spans,
            tables,
            companies,
            halves,
        })
    }

    fn referee(&self, score: usize) -> Referee<'_> {
        let keeping_sides = self
            .problem
            .symmetries
            .iter()
            .filter(|mapping| mapping.recolouring == Recolouring::NONE);
        Referee {
            problem: &self.problem,
            ways: &self.ways,
            spans: &self.spans,
            group: keeping_sides.map(|mapping| &mapping.permutation).collect(),
            score: (!self.tables.is_exact).then_some(score),
        }
    }

    /// With `may_fold`, an arrangement found may stand for others that are its images.
    fn plan<'a>(&'a self, question: Question<'a>, may_fold: bool) -> (Tree<'a, W>, Vec<Start>) {
        let (problem, Question { score, orbits }) = (&*self.problem, question);
        let orbits = (!orbits.is_trivial()).then_some(orbits);
        let tree = Tree { tables: &self.tables, companies: &self.companies, orbits, score };
        let (musters, group) = (musters(problem, score, usize::MAX), self.referee(score).group);
        let folds = may_fold && orbits.is_none() && group.len() > 1;
        if let (true, Some(halves), [muster]) = (folds, &self.halves, &musters[..])
            && self.tables.is_crowded(muster[0])
        {
            return (Tree { companies: halves, ..tree }, starts::halved(problem, muster[0]));
        }
        let given = |squad| problem.given.iter().filter(|&&(_, of)| of == squad).count();
        let starts_for = |muster: &Vec<usize>| {
            let starts = starts::plain(problem, &self.companies, muster);
            let mut squads = self.companies.iter().map(|company| company.squad);
            match squads.find(|&squad| folds && muster[squad] > given(squad)) {
                Some(squad) => starts::pivoted(&starts, problem, squad, &group),
                None => starts,
            }
        };
        (tree, musters.iter().flat_map(starts_for).collect())
    }
}

/// The trees of one question, one for each start.
struct Forest<'a, const W: usize> {
    tree: Tree<'a, W>,
    starts: Vec<Start>,
    referee: Referee<'a>,
    run: &'a Run,
}

impl<const W: usize> Forest<'_, W> {
    /// Cuts these subtrees into `enough`, or by `depth` levels, and searches them as jobs.
    fn share_out(
        &self,
        subtrees: Vec<Subtree>,
        (enough, depth): (usize, usize),
        jobs: Jobs,
    ) -> Limited<Tally> {
        let Forest { tree, starts, referee, run } = self;
        let subtrees = jobs::cut(tree, starts, subtrees, (enough, depth), run)?;
        let wants_one = jobs.wanted == Wanted::First;
        let explored = |job: &Job| {
            let subtree @ (start, path) = &subtrees[job.number];
            if let Some(jobs) = job.subjobs() {
                return self.share_out(vec![subtree.clone()], (SUBJOBS, JOB_DEPTH), jobs);
            }
            let (mut walker, mut tally, mut outcome) =
                (Walker::new(tree), Tally::default(), run.tick(0));
            if outcome.is_ok() && walker.go_to(&starts[*start], path).is_some() {
                let mut pace = |nodes| {
                    (outcome, tally.nodes) = (run.tick(nodes), tally.nodes + nodes);
                    go_on_if(outcome.is_ok() && job.goes_on())
                };
                let mut stop = |_: &[Placement]| ControlFlow::Break(());
                let visit = wants_one.then_some(&mut stop as &mut Visitor);
                let mut counter = Counter::new(referee, &starts[*start], &mut pace, visit);
                let _ = walker.walk(path.len(), &mut counter);
                let Counter { count, example, .. } = counter;
                tally.add(&[], count);
                tally.example = example;
            }
            outcome.map(|()| tally)
        };
        jobs.small(subtrees.len() < FEW_JOBS).run(subtrees.len(), enough, &explored)
    }
}

impl<const W: usize> Search for Searcher<W> {
    fn method(&self) -> Method {
        Method::Bitset
    }

    fn size(&self, question: Question, _: Wanted, run: &Run) -> Limited<f64> {
        let (tree, starts) = self.plan(question, true);
        jobs::size(&tree, &starts, run)
    }

    fn explore(&self, question: Question, wanted: Wanted, run: &Run) -> Limited<Tally> {
        let _claim = run.claim(self.tables.bytes())?;
        let ((tree, starts), referee) = (self.plan(question, true), self.referee(question.score));
        let (subtrees, depth) = jobs::roots(&tree, &starts, run)?;
        let name = (format!("{:?}", **self.problem), question.score, question.orbits);
        let jobs = Jobs::new(wanted, run).named(name);
        Forest { tree, starts, referee, run }.share_out(subtrees, (JOBS, depth), jobs)
    }

    fn list(
        &self,
        question: Question,
        mut budget: u64,
        run: &Run,
        visit: &mut Visitor,
    ) -> Limited<()> {
        let ((tree, starts), referee) = (self.plan(question, false), self.referee(question.score));
        let (mut walker, mut outcome) = (Walker::new(&tree), Ok(()));
        for start in &starts {
            let mut pace = |nodes| {
                (outcome, budget) = (run.tick(nodes), budget.saturating_sub(nodes));
                go_on_if(outcome.is_ok() && budget > 0)
            };
            let mut tally = Counter::new(&referee, start, &mut pace, Some(visit));
            if walker.go_to(start, &[]).is_some() && walker.walk(0, &mut tally).is_break() {
                break;
            }
        }
        outcome
    }
}
