//! Holds the fast generator and the search to plain ones, for tests.

use std::sync::Arc;

use super::engine::{PlayEngine, fast_engine, plain_engine};
use super::generator::{Allowance, Ends, Focus};
use super::problem::{SharedSearch, Solution, Stage, Stipulation, Wanted, solve_with};
use super::{Laws, Referee, State};
use crate::limits::{Attempt, Limits};

pub(crate) struct Generators {
    laws: Arc<Laws>,
    fast: Arc<dyn PlayEngine>,
}

impl Generators {
    /// Both generators of some laws. `None` if the fast one does not compile them.
    pub(crate) fn new(laws: &Arc<Laws>) -> Option<Generators> {
        Some(Generators { laws: laws.clone(), fast: fast_engine(laws, &Limits::none()).unwrap()? })
    }

    /// Panics unless every way of asking the fast one agrees with the plain one. Gives the positions
    /// after the legal moves.
    pub(crate) fn compare(&self, state: &State, context: &str) -> Attempt<Vec<State>> {
        let limits = Limits::none();
        let referee = Referee::new(&self.laws, &limits);
        let mut plain = plain_engine(&self.laws).successors(state, Focus::All, &limits)?;
        let found = |focus| self.fast.successors(state, focus, &limits).unwrap();
        let mut fast = found(Focus::All);
        plain.sort();
        fast.sort();
        let only = |ours: &[(Ends, State)], theirs: &[(Ends, State)]| {
            Vec::from_iter(ours.iter().filter(|one| !theirs.contains(one)).map(|(ends, _)| *ends))
        };
        assert!(
            fast == plain,
            "{context}\nonly fast: {:?}\nonly plain: {:?}",
            only(&fast, &plain),
            only(&plain, &fast)
        );
        assert_eq!(self.fast.perft(state, 1, &limits).unwrap(), plain.len() as u64, "{context}");
        let replies = plain.iter().map(|(_, after)| self.fast.perft(after, 1, &limits));
        assert_eq!(
            self.fast.perft(state, 2, &limits)?,
            replies.sum::<Attempt<u64>>()?,
            "{context}"
        );
        let last = [false, true].map(|is_check| found(Focus::Last { is_check }));
        let before_last = [false, true].map(|is_check| found(Focus::BeforeLast { is_check }));
        assert!(
            last.iter().chain(&before_last).all(|some| only(some, &plain).is_empty()),
            "{context}"
        );
        // Whether a side that has no move is in check.
        let stuck_in = |state: &State| -> Attempt<Option<usize>> {
            let is_stuck = self.fast.perft(state, 1, &limits)? == 0 && !referee.is_over(state)?;
            Ok(if is_stuck {
                Some(referee.check(state, state.turn)?.is_some().into())
            } else {
                None
            })
        };
        for one @ (ends, after) in &plain {
            assert!(
                stuck_in(after)?.is_none_or(|check| last[check].contains(one)),
                "{context}\nthe last move {ends:?} is missed"
            );
            if before_last.iter().any(|some| !some.contains(one)) {
                for (_, reply) in self.fast.successors(after, Focus::All, &limits)? {
                    let is_kept =
                        stuck_in(&reply)?.is_none_or(|check| before_last[check].contains(one));
                    assert!(is_kept, "{context}\nthe move before the last, {ends:?}, is missed");
                }
            }
            assert!(
                only(&found(Focus::Hint(*ends)), &plain).is_empty(),
                "{context}\nby the hint {ends:?}"
            );
        }
        Ok(plain.into_iter().map(|(_, after)| after).collect())
    }

    /// Plays at random, and panics if a position that led to a mate or a stalemate is taken to be
    /// too far from one. Gives the number of those positions, and of the ones that a move fewer for
    /// either side would make hopeless.
    pub(crate) fn compare_distances(
        &self,
        state: &State,
        choose: &mut dyn FnMut(usize) -> usize,
        context: &str,
    ) -> Attempt<[usize; 2]> {
        const MOVES: usize = 30;
        const LOOKED_BACK: usize = 8;
        let (limits, mut line, mut counts) = (Limits::none(), vec![state.clone()], [0; 2]);
        let referee = Referee::new(&self.laws, &limits);
        while let Some(last) = line.last().filter(|_| line.len() < MOVES) {
            let mut next = Vec::new();
            for (_, after) in self.fast.successors(last, Focus::All, &limits)? {
                if self.fast.perft(&after, 1, &limits)? > 0 {
                    next.push(after);
                    continue;
                }
                let is_check = referee.check(&after, after.turn)?.is_some();
                let looked_back = if referee.is_over(&after)? { 0 } else { LOOKED_BACK };
                for (halves, earlier) in (1u32..).zip(line.iter().rev().take(looked_back)) {
                    let is_hopeless = |moves| {
                        let allowance =
                            Allowance { attacker_moves: halves % 2 == 1, moves, is_check };
                        self.fast.is_hopeless(earlier, allowance)
                    };
                    let [attacks, defences] = [halves.div_ceil(2), halves / 2];
                    assert!(!is_hopeless([attacks, defences]), "{context}\n{earlier:?}\n{after:?}");
                    let is_tight = is_hopeless([attacks - 1, defences]);
                    counts = [counts[0] + 1, counts[1] + usize::from(is_tight)];
                }
            }
            if next.is_empty() {
                break;
            }
            line.push(next.swap_remove(choose(next.len())));
        }
        Ok(counts)
    }

    /// Whether a direct stipulation has a solution.
    pub(crate) fn wins(&self, state: &State, moves: u32) -> bool {
        let (stipulation, limits) = (format!("#{moves}").parse().unwrap(), Limits::none());
        let search = SharedSearch::new(stipulation, &limits).unwrap();
        self.fast.solves(&search, state, Stage::Play(moves), &limits).unwrap()
    }

    pub(crate) fn solve(&self, state: &State, stipulation: Stipulation) -> Solution {
        let wanted = Wanted { variations: true, set_play: true, tries: true };
        solve_with(&*self.fast, &self.laws, state, stipulation, wanted, &Limits::none()).unwrap()
    }
}

/// Counts the solutions of a stipulation by playing every line, with nothing remembered or skipped.
pub(crate) fn every_line(laws: &Laws, state: &State, stipulation: &str) -> u64 {
    let limits = Limits::none();
    let (form, moves) = stipulation.split_once(['#', '=']).unwrap();
    let (search, moves) = (
        Everything(Referee::new(laws, &limits), stipulation.contains('#')),
        moves.parse::<f64>().unwrap(),
    );
    match form {
        "" | "s" => search
            .after(state)
            .iter()
            .filter(|after| search.wins(after, moves as u32, form == "s"))
            .count() as u64,
        "h" => search.help(state, (2.0 * moves) as u32, &|after| search.is_goal(after)),
        "hs" => search.help(state, (2.0 * moves) as u32 - 1, &|after| search.wins(after, 1, true)),
        _ => search.series(state, moves as u32, form),
    }
}

/// A referee, and whether the goal is mate.
struct Everything<'g>(Referee<'g>, bool);

impl Everything<'_> {
    fn after(&self, state: &State) -> Vec<State> {
        self.0.legal(state).unwrap().into_iter().map(|play| play.after).collect()
    }

    fn is_check(&self, state: &State) -> bool {
        self.0.check(state, state.turn).unwrap().is_some()
    }

    fn is_goal(&self, state: &State) -> bool {
        self.is_check(state) == self.1
            && !self.0.is_over(state).unwrap()
            && self.after(state).is_empty()
    }

    /// The attacker has just made the first of so many moves.
    fn wins(&self, state: &State, moves: u32, is_self: bool) -> bool {
        if !is_self && moves == 1 {
            return self.is_goal(state);
        }
        let fails = |after: &State| {
            is_self && self.is_goal(after)
                || moves > 1
                    && self.after(after).iter().any(|next| self.wins(next, moves - 1, is_self))
        };
        let defences = self.after(state);
        if defences.is_empty() {
            !is_self && self.is_goal(state)
        } else {
            defences.iter().all(fails)
        }
    }

    fn help(&self, state: &State, halves: u32, is_end: &dyn Fn(&State) -> bool) -> u64 {
        let lines = |after: &State| match halves {
            _ if halves % 2 == 1 && is_end(after) => 1,
            1 => 0,
            _ => self.help(after, halves - 1, is_end),
        };
        self.after(state).iter().map(lines).sum()
    }

    fn series(&self, state: &State, moves: u32, form: &str) -> u64 {
        let lines = |after: &State| {
            let ends = match form {
                "ser-" => u64::from(self.is_goal(after)),
                "ser-s" => u64::from(self.wins(after, 1, true)),
                _ => self.help(after, 1, &|last| self.is_goal(last)),
            };
            let goes_on = moves > 1 && !self.is_check(after) && (ends == 0 || form == "ser-h");
            ends + if goes_on { self.series(&after.passed(), moves - 1, form) } else { 0 }
        };
        self.after(state).iter().map(lines).sum()
    }
}
