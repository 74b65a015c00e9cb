//! Drives an engine from a problem to its best score, an example and the counts.

use std::sync::Arc;

use num_bigint::BigUint;

use super::dispatch::Choice;
use super::engine::Engine;
use super::run::{Phase, Run, Shard};
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::judge::failed_check;
use crate::arrange::problem::placement::{Arrangement, Placement, fixes};
use crate::arrange::problem::{Problem, Statement};
use crate::arrange::symmetry::burnside::{Census, Fixer, Formula};
use crate::arrange::symmetry::group::Group;
use crate::arrange::symmetry::motions::Motions;
use crate::arrange::symmetry::orbits::Orbits;
use crate::error::{Error, Result};
use crate::limits::{Attempt, Halt, Stop, stop_of};

/// What is wanted of a problem.
#[derive(Clone, Debug, Default)]
pub(crate) struct SolverQuery {
    /// The number of pieces, of both sides, where the problem leaves it open and the best is not
    /// what is wanted.
    pub size: Option<usize>,
    pub counting: Counting,
    /// Whether arrangements that differ by a shift count as one.
    pub up_to_shifts: bool,
    /// Whether T is counted without G.
    pub skips_symmetry: bool,
    pub engine: Option<String>,
    /// The best score as the user gives it, which the first shard proves and the rest take on trust.
    pub claimed_best: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Counting {
    Nothing,
    #[default]
    OneScore,
    EveryScore,
}

/// What a search found before it ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    pub stop: Option<Stop>,
    /// The best score, or the one asked for, once an arrangement is known to have it.
    pub score: Option<usize>,
    /// Where the score lies, if the search stopped.
    pub bounds: [usize; 2],
    /// An arrangement that the evaluator has checked, with its score. With no `score`, it is the
    /// best so far.
    pub example: Option<(usize, Arrangement)>,
    /// How G follows from the counts. `None` if G was not wanted.
    pub formula: Option<Formula>,
    /// For each subgroup of the formula that was finished, the arrangements that it fixes: at the
    /// one score, or at each from 0. In a shard, only its share of them.
    pub fixed: Vec<Vec<BigUint>>,
    pub engine: Option<String>,
}

impl Answer {
    /// The answer of a search that was stopped before it began.
    pub(crate) fn unstarted(statement: &Statement, query: &SolverQuery, stop: Stop) -> Answer {
        let widest = [0, statement.board.cells().count()];
        let bounds = set_size(statement, query).map_or(widest, |size| [size; 2]);
        Answer { stop: Some(stop), bounds, ..Answer::default() }
    }

    /// The answer of a search that is still running, and will not be waited for.
    pub(crate) fn abandoned(
        problem: &Problem,
        query: &SolverQuery,
        run: &Run,
        stop: Stop,
    ) -> Result<Answer> {
        let answer = Answer { stop: Some(stop), ..Answer::default() };
        answer.with_findings(problem, set_size(problem, query), run)
    }

    /// With bounds and the best so far, if the search stopped before the score was known.
    fn with_findings(
        mut self,
        problem: &Problem,
        size: Option<usize>,
        run: &Run,
    ) -> Result<Answer> {
        self.bounds = match self.score.or(size) {
            Some(score) => [score; 2],
            None => run.bounds(problem.cells.len()),
        };
        if self.stop.is_some() && self.score.is_none() {
            let [low, high] = self.bounds;
            let best = best_so_far(problem, run)?;
            self.example = best.filter(|(score, _)| size.is_none_or(|size| size == *score));
            self.score = (low == high && self.example.is_some()).then_some(low);
        }
        Ok(self)
    }
}

pub(crate) fn solve(problem: &Arc<Problem>, query: &SolverQuery, run: &Run) -> Result<Answer> {
    Solver::answer(problem, query, run, |solver, answer| solver.solve(query, answer))
}

/// The scores at which arrangements are counted.
#[derive(Clone, Copy)]
enum Scores {
    /// There is no arrangement.
    None,
    Only(usize),
    UpTo(usize),
}

pub(crate) struct Solver<'a> {
    pub problem: &'a Problem,
    pub engine: Box<dyn Engine>,
    pub run: &'a Run,
    /// The number of pieces, where it is the score and is set in advance.
    pub size: Option<usize>,
    choice: Choice,
}

impl<'a> Solver<'a> {
    /// Chooses an engine, and lets `work` fill in an answer.
    pub(crate) fn answer(
        problem: &'a Arc<Problem>,
        query: &SolverQuery,
        run: &'a Run,
        work: impl FnOnce(&mut Solver<'a>, &mut Answer) -> Attempt<()>,
    ) -> Result<Answer> {
        let size = set_size(problem, query);
        let mut answer = Answer::default();
        let attempt = Choice::new(problem, size, query, run);
        let attempt = attempt.and_then(|choice| {
            let mut solver = Solver { problem, engine: choice.engine()?, run, size, choice };
            let attempt = work(&mut solver, &mut answer);
            answer.engine = Some(solver.choice.name_of(&*solver.engine));
            attempt
        });
        problem.arbiter.iter().try_for_each(|arbiter| arbiter.check())?;
        answer.stop = stop_of(attempt)?;
        answer.with_findings(problem, size, run)
    }

    fn solve(&mut self, query: &SolverQuery, answer: &mut Answer) -> Attempt<()> {
        if query.counting == Counting::Nothing {
            return self.find_example(false, answer);
        }
        if let Some(best) = query.claimed_best {
            self.rely_on(best, answer)?;
            return self.count_all(Scores::Only(best), query, answer);
        }
        // A shard of a set size counts first, or each would search the whole for an example.
        let counts_first = match self.size {
            Some(size) => self.run.shard() != Shard::WHOLE && size <= self.problem.cells.len(),
            None => false,
        };
        let found = if counts_first { Ok(()) } else { self.find_example(true, answer) };
        let score = match found {
            // Counting may take less memory than listing, so it is still worth trying.
            Err(Halt::Stopped(Stop::Memory)) if self.size.is_some() => self.size,
            Ok(()) if counts_first => self.size,
            found => found.map(|()| answer.score)?,
        };
        let scores = match (score, query.counting) {
            (None, _) => Scores::None,
            (Some(best), Counting::EveryScore) if self.problem.most_is_best() => Scores::UpTo(best),
            (Some(_), Counting::EveryScore) => Scores::UpTo(self.problem.cells.len()),
            (Some(score), _) => Scores::Only(score),
        };
        self.count_all(scores, query, answer)?;
        if answer.score.is_some() || is_nothing(&answer.fixed[0]) {
            return Ok(());
        }
        answer.score = score;
        if counts_first {
            // A new engine finds the example that an unsharded search does.
            self.engine = self.choice.engine()?;
            self.find_example(false, answer)?;
        }
        Ok(())
    }

    /// Makes ready to count at a score that is said to be the best. The first shard fails unless it
    /// is, and no merge can do without that shard.
    fn rely_on(&mut self, best: usize, answer: &mut Answer) -> Attempt<()> {
        let sides = if self.problem.goal.counts_pieces() { self.problem.sides } else { 1 };
        let untrue = |cause: String| {
            Err(Error::new(format!("the best is not {}: {cause}", best / sides)).into())
        };
        if best > self.problem.cells.len() {
            return untrue("the board has too few cells".to_owned());
        }
        if self.run.shard().owns(0) {
            self.find_example(false, answer)?;
            match answer.score {
                None => return untrue("there is no arrangement".to_owned()),
                Some(score) if score != best => return untrue(format!("it is {}", score / sides)),
                // What the proof has taught this engine would make it cut the work unlike the rest.
                Some(_) => self.engine = self.choice.engine()?,
            }
        }
        Ok(self.engine.assume_best(best, self.run)?)
    }

    fn count_all(
        &mut self,
        scores: Scores,
        query: &SolverQuery,
        answer: &mut Answer,
    ) -> Attempt<()> {
        if !query.skips_symmetry {
            return self.take_census(scores, query.up_to_shifts, answer);
        }
        self.run.enter(Phase::Counting);
        let total = self.count(scores, &Fixer::default())?;
        self.run.check_refusals()?;
        answer.fixed.push(total);
        Ok(())
    }

    /// Sets the score and the example, unless there is no arrangement.
    pub(crate) fn find_example(&mut self, will_count: bool, answer: &mut Answer) -> Attempt<()> {
        self.run.enter(Phase::Searching);
        let is_whole_army = self.problem.squads.iter().all(|squad| squad.count.is_some());
        let example = match self.size {
            None => self.engine.best(will_count, self.run)?,
            Some(size) if size > self.problem.cells.len() => None,
            Some(_) if is_whole_army && self.choice.is_general() => {
                self.engine.best(false, self.run)?
            }
            Some(size) => self.engine.example(size, self.problem.placements(), self.run)?,
        };
        if let Some(example) = example {
            let score = checked_score(self.problem, &example, self.size)?;
            self.run.found(score, &example);
            self.run.proved(score);
            (answer.score, answer.example) = (Some(score), Some((score, example)));
        }
        Ok(())
    }

    fn take_census(&mut self, scores: Scores, shifts: bool, answer: &mut Answer) -> Attempt<()> {
        let (problem, run) = (self.problem, self.run);
        let group = Group::of(problem);
        let census = match shifts {
            true => Census::of_orbits(Motions::of(problem, run)?.representatives(run)?),
            false if problem.has_classes() => Census::of_classes(&group),
            false => Census::of_orbits(group.representatives()),
        };
        answer.formula = Some(census.formula);
        // A shard's share says nothing of the whole, so it can skip no count.
        let is_whole = run.shard() == Shard::WHOLE;
        let mut all_there_are: Option<Vec<Arrangement>> = None;
        for (number, subgroup) in census.subgroups.iter().enumerate() {
            run.enter(if number == 0 { Phase::Counting } else { Phase::Classifying });
            let known = &answer.fixed;
            let barren = subgroup.contains.iter().find(|&&n| is_whole && is_nothing(&known[n]));
            let counts = match (subgroup.same_as.or(barren.copied()), &all_there_are) {
                (Some(earlier), _) => known[earlier].clone(),
                (None, Some(all)) => vec![count_among(all, subgroup)],
                (None, None) => self.count(scores, subgroup)?,
            };
            if let (0, true, Scores::Only(_), Some((_, example))) =
                (number, is_whole, scores, &answer.example)
            {
                all_there_are = forms_if_all(&group, example, &counts[0])?;
            }
            run.check_refusals()?;
            answer.fixed.push(counts);
        }
        Ok(())
    }

    fn count(&mut self, scores: Scores, subgroup: &Fixer) -> Attempt<Vec<BigUint>> {
        let generators: Vec<_> = subgroup.generators.iter().map(AsRef::as_ref).collect();
        let orbits = || Orbits::new(self.problem.placements(), &generators);
        Ok(match scores {
            Scores::None => vec![BigUint::ZERO],
            Scores::Only(score) => vec![self.engine.count(score, &orbits(), self.run)?],
            Scores::UpTo(most) => self.engine.count_each(most, &orbits(), self.run)?,
        })
    }
}

fn set_size(problem: &Statement, query: &SolverQuery) -> Option<usize> {
    let add = |sum: usize, count: Option<usize>| Some(sum.saturating_add(count?));
    let army = problem.squads.iter().map(|squad| squad.count).try_fold(0, add);
    query.size.or(army).filter(|_| problem.goal.counts_pieces())
}

fn is_nothing(counts: &[BigUint]) -> bool {
    counts.iter().all(|count| *count == BigUint::ZERO)
}

/// The forms of the example, if there are no other arrangements.
fn forms_if_all(
    group: &Group,
    example: &[Placement],
    total: &BigUint,
) -> Result<Option<Vec<Arrangement>>> {
    if *total > group.order().into() {
        return Ok(None);
    }
    let forms = group.forms(example);
    if *total < forms.len().into() {
        return Err(failed_check("the example has more forms than were counted"));
    }
    Ok((*total == forms.len().into()).then_some(forms))
}

fn count_among(all: &[Arrangement], subgroup: &Fixer) -> BigUint {
    let is_fixed = |one: &&Arrangement| subgroup.generators.iter().all(|by| fixes(by, one));
    all.iter().filter(is_fixed).count().into()
}

/// The score that the evaluator gives an arrangement, which must be valid and as expected.
pub(crate) fn checked_score(
    problem: &Problem,
    arrangement: &[Placement],
    expected: Option<usize>,
) -> Result<usize> {
    let score = problem.score(arrangement);
    score
        .filter(|&score| expected.is_none_or(|expected| expected == score))
        .ok_or_else(|| failed_check("the evaluator rejects an arrangement that an engine found"))
}

/// The best arrangement that a search has met, checked by the evaluator.
pub(crate) fn best_so_far(problem: &Problem, run: &Run) -> Result<Option<(usize, Arrangement)>> {
    let Some((score, best)) = run.findings().best.clone() else { return Ok(None) };
    checked_score(problem, &best, Some(score))?;
    Ok(Some((score, best)))
}
