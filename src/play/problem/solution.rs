//! Builds the solutions of a problem, move by move.
//!
//! The search says which moves lead anywhere. Each of those is then replayed by the plain generator,
//! which names it, and confirms every mate and stalemate.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::search::{SharedSearch, Stage};
use super::stipulation::{End, Form, Goal, Stipulation};
use crate::board::Side;
use crate::error::Result;
use crate::limits::{Attempt, Claim, Limits, Stop, attempt_each, locked, stop_of};
use crate::play::engine::{PlayEngine, engine};
use crate::play::generator::{Ends, Focus, disagreement};
use crate::play::notation::named;
use crate::play::{Laws, Named, Referee, State, algebraic};

/// The most lines that are given, though all are counted.
pub(crate) const MAX_LINES: usize = 1000;
/// The most moves of variations that are given, in all.
const MAX_VARIATIONS: usize = 2000;

/// A move of a solution, and those that may follow it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct SolutionNode {
    /// The move's spelling. `None` for a turn that is passed: before a threat or set play, or
    /// within a series.
    #[serde(rename = "move")]
    pub spelling: Option<String>,
    /// Long algebraic notation, with `+`, `#` or `=` for check, mate or stalemate.
    pub notation: String,
    pub side: Side,
    pub next: Vec<SolutionNode>,
}

impl SolutionNode {
    fn pass(side: Side, next: Vec<SolutionNode>) -> SolutionNode {
        SolutionNode { spelling: None, notation: String::new(), side, next }
    }

    /// A move with nothing after it yet. `may_end` is false if the other side is known to have a move.
    pub(in crate::play) fn of(
        referee: &Referee,
        state: &State,
        named: &Named,
        may_end: bool,
    ) -> Attempt<SolutionNode> {
        let after = &named.play.after;
        let sign = match (
            referee.check(after, after.turn)?.is_some(),
            may_end && is_stuck(referee, after)?,
        ) {
            (true, true) => "#",
            (true, false) => "+",
            (false, true) => " =",
            (false, false) => "",
        };
        let notation = algebraic(referee.laws(), state, &named.play) + sign;
        Ok(SolutionNode {
            spelling: Some(named.spelling.clone()),
            notation,
            side: state.turn,
            next: Vec::new(),
        })
    }
}

/// Whether the side to move has no move, in a game that has not otherwise ended.
fn is_stuck(referee: &Referee, state: &State) -> Attempt<bool> {
    Ok(!referee.is_over(state)? && !referee.has_move(state)?)
}

/// A legal move, as the search's generator gives it.
struct SolutionStep {
    ends: Ends,
    after: State,
    /// How many moves before it have the same ends and outcome.
    twin: usize,
}

/// A first move that fails to one defence alone.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Try {
    #[serde(flatten)]
    pub play: SolutionNode,
    pub refutation: SolutionNode,
}

/// What is wanted besides the keys or the lines.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    pub variations: bool,
    pub set_play: bool,
    pub tries: bool,
}

#[derive(Default)]
pub(crate) struct Solution {
    /// The solutions found: first moves, or whole lines.
    pub count: BigUint,
    /// Whether there is no other.
    pub is_whole: bool,
    /// The stipulation that the shortest solution meets.
    pub shortest: Option<Stipulation>,
    pub keys: Vec<String>,
    pub tree: Vec<SolutionNode>,
    /// The set play, which begins with a passed turn.
    pub set_play: Option<SolutionNode>,
    pub tries: Vec<Try>,
    /// Whether lines or variations were left out, for their number.
    pub is_abridged: bool,
    pub stopped: Option<Stop>,
}

/// The lines that succeed from one position. Transpositions share them.
#[derive(Default)]
struct Lines {
    count: BigUint,
    /// The least length of their play.
    shortest: u32,
    branches: Vec<Branch>,
}

/// A move, with any moves that end the play after it, and the lines that go on from it.
struct Branch {
    node: SolutionNode,
    /// The number of lines that end with `node`.
    ending: usize,
    onward: Option<Arc<Lines>>,
}

impl Lines {
    fn new(branches: Vec<Branch>) -> Lines {
        let onward = || branches.iter().filter_map(|branch| branch.onward.as_deref());
        let ending: usize = branches.iter().map(|branch| branch.ending).sum();
        let count = onward().map(|lines| &lines.count).sum::<BigUint>() + ending;
        let rest =
            if ending > 0 { 0 } else { onward().map(|lines| lines.shortest).min().unwrap_or(0) };
        Lines { count, shortest: rest + 1, branches }
    }

    /// The lines as a tree, with as many of them as there is room for.
    fn tree(&self, is_series: bool, room: &mut usize) -> Vec<SolutionNode> {
        let mut nodes = Vec::new();
        for Branch { node, ending, onward } in &self.branches {
            if *room == 0 {
                break;
            }
            let mut node = node.clone();
            *room = room.saturating_sub(*ending);
            match onward.as_ref().map(|lines| lines.tree(is_series, room)) {
                Some(next) if is_series && !next.is_empty() => {
                    node.next.push(SolutionNode::pass(node.side.opponent(), next));
                }
                next => node.next.extend(next.into_iter().flatten()),
            }
            nodes.push(node);
        }
        nodes
    }
}

/// The lines found, by position and length.
struct Known {
    lines: FxHashMap<(State, u32), Arc<Lines>>,
    claim: Claim,
}

struct Builder<'b> {
    laws: &'b Laws,
    engine: &'b dyn PlayEngine,
    search: SharedSearch,
    stipulation: Stipulation,
    limits: &'b Limits,
    known: Mutex<Known>,
    /// The moves of variations that may still be given.
    room: AtomicUsize,
}

pub(crate) fn solve(
    laws: &Arc<Laws>,
    state: &State,
    stipulation: Stipulation,
    wanted: Wanted,
    limits: &Limits,
) -> Result<Solution> {
    match engine(laws, limits) {
        Ok(engine) => solve_with(&*engine, laws, state, stipulation, wanted, limits),
        Err(stop) => Ok(Solution { stopped: Some(stop), ..Solution::default() }),
    }
}

pub(in crate::play) fn solve_with(
    engine: &dyn PlayEngine,
    laws: &Laws,
    state: &State,
    stipulation: Stipulation,
    wanted: Wanted,
    limits: &Limits,
) -> Result<Solution> {
    let mut solution = Solution::default();
    let mut build = || {
        let (search, known) = (
            SharedSearch::new(stipulation, limits)?,
            Known { lines: FxHashMap::default(), claim: limits.claim(0)? },
        );
        let (known, room) = (Mutex::new(known), AtomicUsize::new(MAX_VARIATIONS));
        let builder = Builder { laws, engine, search, stipulation, limits, known, room };
        match stipulation.play {
            Form::Opposed => builder.opposed(state, wanted, &mut solution),
            _ => builder.cooperative(state, wanted, &mut solution),
        }
    };
    solution.stopped = stop_of(build())?;
    Ok(solution)
}

impl Builder<'_> {
    fn referee(&self) -> Referee<'_> {
        Referee::new(self.laws, self.limits)
    }

    fn solves(&self, state: &State, stage: Stage) -> Attempt<bool> {
        self.engine.solves(&self.search, state, stage, self.limits)
    }

    /// Whether the goal has been reached, on which the plain generator must agree.
    fn is_goal(&self, state: &State) -> Attempt<bool> {
        let (referee, is_mate) = (self.referee(), self.stipulation.goal == Goal::Mate);
        let is_goal = self.solves(state, Stage::Goal)?;
        if is_goal
            && (referee.check(state, state.turn)?.is_some() != is_mate
                || !is_stuck(&referee, state)?)
        {
            return Err(disagreement().into());
        }
        Ok(is_goal)
    }

    fn steps(&self, state: &State) -> Attempt<Vec<SolutionStep>> {
        let mut steps: Vec<SolutionStep> = Vec::new();
        let mut successors = self.engine.successors(state, Focus::All, self.limits)?;
        successors.sort_by_key(|(ends, _)| *ends);
        for (ends, after) in successors {
            let alike = steps.iter().rev().take_while(|step| step.ends == ends);
            let twin = alike.filter(|step| step.after == after).count();
            steps.push(SolutionStep { ends, after, twin });
        }
        Ok(steps)
    }

    /// Replays a move with the plain generator.
    fn named(&self, state: &State, step: &SolutionStep) -> Attempt<Named> {
        let referee = self.referee();
        let plays = step.ends.origin().map_or_else(
            || referee.legal(state),
            |origin| referee.legal_between(state, origin, step.ends.reached()),
        )?;
        let is_same = |named: &Named| step.ends.are_of(&named.play, &step.after);
        Ok(named(self.laws, plays)
            .into_iter()
            .filter(is_same)
            .nth(step.twin)
            .ok_or_else(disagreement)?)
    }

    fn node(
        &self,
        state: &State,
        step: &SolutionStep,
        next: Vec<SolutionNode>,
    ) -> Attempt<SolutionNode> {
        let may_end = self.engine.perft(&step.after, 1, self.limits)? == 0;
        Ok(SolutionNode {
            next,
            ..SolutionNode::of(&self.referee(), state, &self.named(state, step)?, may_end)?
        })
    }

    /// Asks something of each legal move, on all threads. Gives what was found even if it halts.
    fn each_move<T: Send + Sync>(
        &self,
        state: &State,
        shows_progress: bool,
        ask: impl Fn(&SolutionStep) -> Attempt<Option<T>> + Sync,
    ) -> (Vec<(SolutionStep, T)>, Attempt<()>) {
        let steps = match self.steps(state) {
            Ok(steps) => steps,
            Err(halt) => return (Vec::new(), Err(halt)),
        };
        if shows_progress {
            self.limits.start_stage(steps.len());
        }
        let found: Vec<OnceLock<T>> = steps.iter().map(|_| OnceLock::new()).collect();
        let done = attempt_each(steps.len(), &|index| {
            ask(&steps[index])?.into_iter().for_each(|answer| _ = found[index].set(answer));
            if shows_progress {
                self.limits.finish_job();
            }
            Ok(())
        });
        let found = steps.into_iter().zip(found);
        (found.filter_map(|(step, found)| Some((step, found.into_inner()?))).collect(), done)
    }

    /// The position with the other side to move, if that can be.
    fn passed(&self, state: &State) -> Attempt<Option<State>> {
        let referee = self.referee();
        let may_pass = referee.check(state, state.turn)?.is_none() && !referee.is_over(state)?;
        Ok(may_pass.then(|| state.passed()))
    }

    fn cooperative(&self, state: &State, wanted: Wanted, solution: &mut Solution) -> Attempt<()> {
        let (stipulation, length) = (self.stipulation, self.stipulation.length());
        let (found, done) = self.each_move(state, true, |step| self.branch(state, step, length));
        let lines = Lines::new(found.into_iter().map(|(_, branch)| branch).collect());
        solution.keys =
            lines.branches.iter().filter_map(|branch| branch.node.spelling.clone()).collect();
        solution.tree = lines.tree(stipulation.is_series(), &mut { MAX_LINES });
        solution.is_abridged = lines.count > MAX_LINES.into();
        solution.shortest =
            (!lines.branches.is_empty()).then(|| stipulation.of_length(lines.shortest));
        solution.count = lines.count;
        done?;
        solution.is_whole = true;
        if wanted.set_play
            && let Some(passed) = self.passed(state)?
        {
            let next = match stipulation.play {
                Form::Help if length > 1 => {
                    self.lines(&passed, length - 1)?.tree(false, &mut { MAX_LINES })
                }
                _ => self.last_moves(&passed)?.unwrap_or_default(),
            };
            solution.set_play = (!next.is_empty()).then(|| SolutionNode::pass(state.turn, next));
        }
        Ok(())
    }

    /// The moves that reach the goal, if a position is at the stipulation's end.
    fn last_moves(&self, state: &State) -> Attempt<Option<Vec<SolutionNode>>> {
        if self.stipulation.end == End::Reached {
            return Ok(self.is_goal(state)?.then(Vec::new));
        }
        if !self.solves(state, Stage::End)? {
            return Ok(None);
        }
        let mut nodes = Vec::new();
        for step in self.steps(state)? {
            if self.is_goal(&step.after)? {
                nodes.push(self.node(state, &step, Vec::new())?);
            }
        }
        if self.stipulation.end == End::Forced && self.referee().legal(state)?.len() != nodes.len()
        {
            return Err(disagreement().into());
        }
        Ok(Some(nodes))
    }

    fn branch(&self, state: &State, step: &SolutionStep, length: u32) -> Attempt<Option<Branch>> {
        let (Stipulation { play, end, .. }, after) = (self.stipulation, &step.after);
        let last =
            if play == Form::Series || length % 2 == 1 { self.last_moves(after)? } else { None };
        let next = match play {
            _ if length == 1 || last.is_some() && end != End::Allowed => None,
            Form::Series if !self.solves(after, Stage::Series(length - 1))? => None,
            Form::Series => Some(self.passed(after)?.ok_or_else(disagreement)?),
            _ => self.solves(after, Stage::Play(length - 1))?.then(|| after.clone()),
        };
        let onward = next.map(|next| self.lines(&next, length - 1)).transpose()?;
        let ending =
            last.as_ref().map_or(0, |last| if end == End::Allowed { last.len() } else { 1 });
        if ending == 0 && onward.is_none() {
            return Ok(None);
        }
        Ok(Some(Branch { node: self.node(state, step, last.unwrap_or_default())?, ending, onward }))
    }

    fn lines(&self, state: &State, length: u32) -> Attempt<Arc<Lines>> {
        let key = (state.clone(), length);
        if let Some(lines) = locked(&self.known).lines.get(&key) {
            return Ok(lines.clone());
        }
        let (found, done) = self.each_move(state, false, |step| self.branch(state, step, length));
        done?;
        let lines = Arc::new(Lines::new(found.into_iter().map(|(_, branch)| branch).collect()));
        let Known { lines: known, claim } = &mut *locked(&self.known);
        let bytes =
            size_of_val(&state.units[..]) + (2 + lines.branches.len()) * 2 * size_of::<Branch>();
        claim.resize(claim.bytes() + bytes)?;
        Ok(known.entry(key).or_insert(lines).clone())
    }

    fn opposed(&self, state: &State, wanted: Wanted, solution: &mut Solution) -> Attempt<()> {
        let length = self.stipulation.length();
        let (keys, done) = self.each_move(state, true, |step| {
            let left = self.least(0..length, Stage::Defence, &step.after)?;
            left.map(|left| Ok((left, self.node(state, step, Vec::new())?))).transpose()
        });
        solution.count = keys.len().into();
        solution.tree = keys.iter().map(|(_, (_, key))| key.clone()).collect();
        solution.keys = solution.tree.iter().filter_map(|key| key.spelling.clone()).collect();
        let shortest = keys.iter().map(|(_, (left, _))| left + 1).min();
        solution.shortest = shortest.map(|length| self.stipulation.of_length(length));
        done?;
        solution.is_whole = true;
        for ((step, (left, _)), key) in
            keys.iter().zip(&mut solution.tree).filter(|_| wanted.variations)
        {
            key.next = self.variations(&step.after, *left)?;
        }
        if wanted.set_play
            && let Some(passed) = self.passed(state)?
        {
            let next = self.defences(&passed, length - 1, &[])?;
            solution.set_play = (!next.is_empty()).then(|| SolutionNode::pass(state.turn, next));
        }
        if wanted.tries {
            let (tries, done) =
                self.each_move(state, true, |step| self.sole_refutation(&step.after, length - 1));
            done?;
            for (step, refutation) in tries {
                let next = if wanted.variations {
                    self.variations(&step.after, length - 1)?
                } else {
                    Vec::new()
                };
                let refutation = self.node(&step.after, &refutation, Vec::new())?;
                solution.tries.push(Try { play: self.node(state, &step, next)?, refutation });
            }
        }
        solution.is_abridged = self.room.load(Relaxed) == 0;
        Ok(())
    }

    /// The least of some lengths for which a stage succeeds.
    fn least(
        &self,
        lengths: std::ops::Range<u32>,
        stage: fn(u32) -> Stage,
        state: &State,
    ) -> Attempt<Option<u32>> {
        for length in lengths {
            if self.solves(state, stage(length))? {
                return Ok(Some(length));
            }
        }
        Ok(None)
    }

    /// Whether the defender's last move was the one that a selfmate forces.
    fn has_given_in(&self, state: &State) -> Attempt<bool> {
        Ok(self.stipulation.end == End::Forced && self.is_goal(state)?)
    }

    fn sole_refutation(&self, state: &State, left: u32) -> Attempt<Option<SolutionStep>> {
        let mut refutation = None;
        if left == 0 && self.stipulation.end == End::Reached {
            return Ok(None);
        }
        for step in self.steps(state)? {
            let refutes =
                !self.has_given_in(&step.after)? && !self.solves(&step.after, Stage::Play(left))?;
            if refutes && refutation.replace(step).is_some() {
                return Ok(None);
            }
        }
        Ok(refutation)
    }

    /// What follows an attacker's move: the threat, and the defences that parry it.
    fn variations(&self, state: &State, left: u32) -> Attempt<Vec<SolutionNode>> {
        if self.stipulation.end == End::Reached && self.is_goal(state)? {
            return Ok(Vec::new());
        }
        let (mut nodes, mut threats) = (Vec::new(), Vec::new());
        if let Some(passed) = self.passed(state)?
            && let Some(length) = self.least(1..left + 1, Stage::Play, &passed)?
        {
            let steps = self.winning(&passed, length)?;
            threats.extend(steps.iter().map(|step| (step.ends, length)));
            nodes
                .push(SolutionNode::pass(state.turn, self.continuations(&passed, &steps, length)?));
        }
        nodes.extend(self.defences(state, left, &threats)?);
        Ok(nodes)
    }

    /// The defences that fail, each with its shortest answers, but for those that a threat answers.
    fn defences(
        &self,
        state: &State,
        left: u32,
        threats: &[(Ends, u32)],
    ) -> Attempt<Vec<SolutionNode>> {
        let mut nodes = Vec::new();
        for step in self.steps(state)? {
            let after = &step.after;
            if self.room.load(Relaxed) == 0 {
                break;
            } else if self.has_given_in(after)? {
                nodes.push(self.node(state, &step, Vec::new())?);
            } else if !self.allows_any(after, threats)?
                && let Some(length) = self.least(1..left + 1, Stage::Play, after)?
            {
                let next = self.continuations(after, &self.winning(after, length)?, length)?;
                nodes.push(self.node(state, &step, next)?);
            }
        }
        Ok(nodes)
    }

    fn allows_any(&self, state: &State, threats: &[(Ends, u32)]) -> Attempt<bool> {
        for step in self.steps(state)? {
            let threat = threats.iter().find(|(ends, _)| *ends == step.ends);
            if let Some((_, length)) = threat
                && self.solves(&step.after, Stage::Defence(length - 1))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The attacker's moves that succeed in some length.
    fn winning(&self, state: &State, length: u32) -> Attempt<Vec<SolutionStep>> {
        let wins = |step: &SolutionStep| {
            Ok(self.solves(&step.after, Stage::Defence(length - 1))?.then_some(()))
        };
        let (found, done) = self.each_move(state, false, wins);
        done.map(|()| found.into_iter().map(|(step, ())| step).collect())
    }

    fn continuations(
        &self,
        state: &State,
        steps: &[SolutionStep],
        length: u32,
    ) -> Attempt<Vec<SolutionNode>> {
        let continuation = |step: &SolutionStep| {
            let has_room =
                self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1)).is_ok();
            let next =
                if has_room { self.variations(&step.after, length - 1)? } else { Vec::new() };
            self.node(state, step, next)
        };
        steps.iter().map(continuation).collect()
    }
}
