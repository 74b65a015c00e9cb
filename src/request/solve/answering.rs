//! Answers a problem: solves it, lists its arrangements or draws one at random.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;

use super::arrangement::{Arrangement, Placing};
use super::boards::Boards;
use super::outcome::Outcome;
use super::problem::Problem;
use super::report::{Findings, SolveReport, Timing};
use super::size::Size;
use super::subject::Subject;
use crate::arrange::{
    self, Answer, Classifier, Run, Selection, Shard, SolverQuery, Stop, best_so_far,
};
use crate::error::{Error, Result};
use crate::limits::{Attempt, Checkpoint, Halt, Limits};
use crate::request::control::{Allowance, Control, Progress, Watched};

/// The memory for each kind of piece on each cell that is needed whatever the engine: its images
/// under the symmetries, its orbit and the evaluator's check.
const BYTES_PER_PLACEMENT: usize = 160;

impl Problem {
    /// Finds P, an example, and T and G unless they are not wanted.
    ///
    /// Only a problem that makes no sense is an error: one that has no solution, and a search that a
    /// limit stops, are outcomes.
    pub fn solve(&self, control: &Control) -> Result<Outcome> {
        self.report(control).map(Outcome::from)
    }

    /// Streams the arrangements, in constant memory, to a visitor on another thread. The outcome
    /// has P and no counts, and is `Stopped` if a limit cut the listing short.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use leaprider::{Board, Class, Control, Library, Problem, Selection};
    ///
    /// let problem = Problem::unguard(&Library::standard().piece("fers")?, &Board::new(8, 8)?);
    /// let mut selection = Selection::default();
    /// (selection.distinct, selection.class) = (true, Some(Class::Birotary));
    /// let mut found = Vec::new();
    /// problem.list(&Control::new(), selection, |arrangement| {
    ///     found.push(arrangement.cells());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(found.len(), 3);
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn list(
        &self,
        control: &Control,
        selection: Selection,
        visit: impl FnMut(Arrangement) -> ControlFlow<()> + Send,
    ) -> Result<Outcome> {
        self.list_and_report(control, selection, visit).map(Outcome::from)
    }

    /// An outcome with no counts, whose example is drawn uniformly from all T arrangements. The same
    /// problem and seed give the same one. If a limit stops the search, it is not a random one.
    ///
    /// ```
    /// use leaprider::{Board, Control, Library, Problem};
    ///
    /// let problem = Problem::unguard(&Library::standard().piece("rook")?, &Board::new(6, 6)?);
    /// let draw = |seed| problem.random(&Control::new(), seed);
    /// assert_eq!(draw(7)?, draw(7)?);
    /// assert_ne!(draw(7)?.report().example(), draw(8)?.report().example());
    /// # Ok::<(), leaprider::Error>(())
    /// ```
    pub fn random(&self, control: &Control, seed: u64) -> Result<Outcome> {
        self.draw_and_report(control, seed).map(Outcome::from)
    }

    pub(crate) fn report(&self, control: &Control) -> Result<SolveReport> {
        self.work(&control.allowance()?, Shard::WHOLE, &mut solve)?.report()
    }

    /// Solves it on each board. It ends early after a report that the time limit or a cancellation
    /// stopped.
    pub(crate) fn report_each(
        &self,
        boards: &Boards,
        control: &Control,
        visit: &mut dyn FnMut(SolveReport) -> ControlFlow<()>,
    ) -> Result<()> {
        let allowance = control.allowance()?;
        for board in boards.iter() {
            let report = self.on(&board).work(&allowance, Shard::WHOLE, &mut solve)?.report()?;
            let is_last = matches!(report.stopped(), Some(Stop::Time | Stop::Cancelled));
            if visit(report).is_break() || is_last {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn list_and_report(
        &self,
        control: &Control,
        selection: Selection,
        mut visit: impl FnMut(Arrangement) -> ControlFlow<()> + Send,
    ) -> Result<SolveReport> {
        if self.up_to_shifts && (!selection.distinct || selection.symmetry().is_some()) {
            return Err(Error::new(
                "a listing up to shifts must be of the distinct arrangements, and of no one class",
            ));
        }
        self.check_one_size("a listing")?;
        // The visitor is borrowed, so a listing is always waited for.
        let mut list = |allowance: &Allowance, search: &Solving, query: &SolverQuery| {
            let Solving { subject, problem, run } = search;
            allowance.pool.install(|| {
                arrange::list(problem, query, selection, run, &mut |specimen| {
                    let placing = Placing::new(problem, specimen);
                    visit(Arrangement { subject: subject.clone(), placing })
                })
            })
        };
        self.work(&control.allowance()?, Shard::WHOLE, &mut list)?.report()
    }

    pub(crate) fn draw_and_report(&self, control: &Control, seed: u64) -> Result<SolveReport> {
        if self.up_to_shifts {
            return Err(Error::new("shifts change only G, and a random draw is from all T"));
        }
        self.check_one_size("a random draw")?;
        let mut draw = |allowance: &Allowance, search: &Solving, query: &SolverQuery| {
            let draw =
                move |problem: &_, query: &_, run: &_| arrange::draw(problem, query, seed, run);
            answer_within_limits(allowance, search, query, draw)
        };
        let mut report = self.work(&control.allowance()?, Shard::WHOLE, &mut draw)?.report()?;
        let is_drawn = report.stopped().is_none() && report.example().is_some();
        report.seed = is_drawn.then_some(seed);
        Ok(report)
    }

    fn check_one_size(&self, question: &str) -> Result<()> {
        if self.size == Size::Every {
            return Err(Error::new(format!("{question} is of one size, not of all")));
        }
        Ok(())
    }
}

/// A problem that is being solved.
#[derive(Clone, Debug)]
pub(crate) struct Solving {
    subject: Arc<Subject>,
    problem: Arc<arrange::Problem>,
    run: Arc<Run>,
}

impl Solving {
    pub(crate) fn progress(&self) -> Progress {
        let Solving { subject, problem, run } = self;
        let set = subject.size.filter(|_| problem.goal.counts_pieces()).map(|size| [size; 2]);
        let bounds = run.bounds(problem.cells.len()).map(|end| subject.shown(end));
        Progress {
            board: Some(subject.board.clone()),
            phase: run.phase(),
            bounds: Some(set.unwrap_or(bounds)),
            ..Progress::of(run)
        }
    }

    pub(crate) fn best_so_far(self) -> Option<Arrangement> {
        let Solving { subject, problem, run } = self;
        let (score, best) = best_so_far(&problem, &run).ok()??;
        let placing = Placing::new(&problem, Classifier::new(&problem).specimen(&best, score));
        Some(Arrangement { subject, placing })
    }
}

pub(super) fn solve(
    allowance: &Allowance,
    search: &Solving,
    query: &SolverQuery,
) -> Result<Answer> {
    answer_within_limits(allowance, search, query, arrange::solve)
}

fn answer_within_limits(
    allowance: &Allowance,
    search: &Solving,
    query: &SolverQuery,
    answer: impl FnOnce(&Arc<arrange::Problem>, &SolverQuery, &Run) -> Result<Answer> + Send + 'static,
) -> Result<Answer> {
    let (Solving { problem, run, .. }, asked) = (search.clone(), query.clone());
    let answer = allowance.within_limits(&search.run, move || answer(&problem, &asked, &run));
    answer.unwrap_or_else(|stop| Answer::abandoned(&search.problem, query, &search.run, stop))
}

/// What the work on one board gave.
pub(super) struct Worked {
    pub subject: Arc<Subject>,
    pub findings: Findings,
    pub fixed: Vec<Vec<BigUint>>,
    pub timing: Option<Timing>,
}

impl Worked {
    fn report(self) -> Result<SolveReport> {
        let mut report = SolveReport::new(self.subject, self.findings, &self.fixed)?;
        report.timing = self.timing;
        Ok(report)
    }
}

impl Problem {
    pub(super) fn work(
        &self,
        allowance: &Allowance,
        shard: Shard,
        work: &mut dyn FnMut(&Allowance, &Solving, &SolverQuery) -> Result<Answer>,
    ) -> Result<Worked> {
        let start = Instant::now();
        let (statement, query) = self.outline()?;
        let subject = Arc::new(Subject::new(self, &statement));
        let checkpoint = self.checkpoint.as_ref().map(|path| {
            let fingerprint = format!("{} {}/{}", self.fingerprint()?, shard.index, shard.count);
            Checkpoint::open(path, subject.title(), fingerprint).map(Arc::new)
        });
        let limits = allowance.limits().with_checkpoint(checkpoint.transpose()?);
        let run = Run::unlimited(statement.goal.most_is_best()).with_limits(limits);
        let run = Arc::new(run.with_shard(shard));
        let bytes =
            (statement.squads.len() * self.board.area()).saturating_mul(BYTES_PER_PLACEMENT);
        let (asked, limits) = (self.clone(), Limits::clone(&run));
        let prepare = move || -> Attempt<_> {
            let claim = limits.claim(bytes)?;
            Ok((arrange::Problem::new(asked.pose(&limits)?)?, claim))
        };
        let prepared = allowance.within_limits(&run, prepare);
        let (answer, example) = match prepared.unwrap_or_else(|stop| Err(stop.into())) {
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Stopped(stop)) => (Answer::unstarted(&statement, &query, stop), None),
            Ok((problem, _claim)) => {
                let problem = Arc::new(problem);
                let search = Solving { subject: subject.clone(), problem, run: run.clone() };
                let answer = allowance
                    .watch(Watched::Search(search.clone()), || work(allowance, &search, &query))?;
                let problem = &search.problem;
                let example = answer.example.as_ref().map(|(score, example)| {
                    Placing::new(problem, Classifier::new(problem).specimen(example, *score))
                });
                (answer, example)
            }
        };
        run.checkpoint().map_or(Ok(()), Checkpoint::write)?;
        let Answer { stop, score, bounds, formula, fixed, engine, .. } = answer;
        let timing = Timing { seconds: start.elapsed().as_secs_f64(), nodes: run.nodes(), engine };
        Ok(Worked {
            subject,
            findings: Findings { stop, score, bounds, example, formula },
            fixed,
            timing: self.is_timed.then_some(timing),
        })
    }
}
