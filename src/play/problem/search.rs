//! Decides whether play from a position can meet a stipulation.
//!
//! The search is depth first and cuts off nothing that could hold a solution. It is quick by a
//! table of positions, by trying first the move that worked in like positions, by looking only at
//! checks where a move has to mate, and by dropping positions that are too far from any mate.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::stipulation::{End, Form, Goal, Stipulation};
use super::table::{Bounds, Table};
use crate::limits::{Limited, Limits};
use crate::play::generator::{Ends, Focus, Generator};

/// Distances are not worth working out for a search of fewer positions than this.
const FEW_POSITIONS: u32 = if cfg!(test) { 0 } else { 1000 };

/// A position that the distances drop pays for so many tests of them, of which so many can be saved.
const TESTS_PER_DROP: u32 = 16;
const MOST_TESTS_SAVED: u32 = 256;
/// Where they have not been paying, one position in so many is still tested.
const UNPAID_PERIOD: u32 = 16;

/// What all threads know of one stipulation.
pub(in crate::play) struct SharedSearch {
    stipulation: Stipulation,
    table: Table,
    /// The positions searched, counted until they are no longer few.
    searched: AtomicU32,
}

impl SharedSearch {
    pub(in crate::play) fn new(stipulation: Stipulation, limits: &Limits) -> Limited<SharedSearch> {
        Ok(SharedSearch { stipulation, table: Table::new(limits)?, searched: AtomicU32::new(0) })
    }
}

/// What is asked of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::play) enum Stage {
    /// The stipulation's play succeeds within this length.
    Play(u32),
    /// In opposed play, the attacker has just moved, and succeeds within so many more moves.
    Defence(u32),
    /// A move of a series has just been made, and the series succeeds within so many more.
    Series(u32),
    /// The last move has brought about the stipulation's end.
    End,
    /// The last move has reached its goal.
    Goal,
}

pub(in crate::play) fn solves<G: Generator>(
    generator: &G,
    search: &SharedSearch,
    position: &G::Position,
    stage: Stage,
) -> bool {
    let Stipulation { play, end, goal, .. } = search.stipulation;
    let credits = std::array::from_fn(|_| Cell::new(TESTS_PER_DROP * UNPAID_PERIOD));
    let solver = Solver { generator, search, end, goal, hints: Hints::new(), credits };
    match (stage, play) {
        (Stage::Goal, _) => solver.is_goal(position),
        (Stage::End, _) => solver.is_end(position, Ends::default()),
        (Stage::Defence(left), _) => solver.defence(position, Ends::default(), left),
        (Stage::Series(left), _) => solver.series_goes_on(position, left),
        (Stage::Play(0), _) => false,
        (Stage::Play(length), Form::Opposed) => solver.attack(position, length),
        (Stage::Play(length), Form::Help) => solver.help(position, length),
        (Stage::Play(length), Form::Series) => solver.series(position, length),
    }
}

/// The defences that last worked: against each move, and at each depth.
struct Hints {
    against: [Cell<Ends>; 512],
    by_depth: [[Cell<Ends>; 2]; 16],
}

impl Hints {
    fn new() -> Hints {
        Hints { against: std::array::from_fn(|_| Cell::default()), by_depth: Default::default() }
    }

    fn slots(&self, last: Ends, left: u32) -> [&Cell<Ends>; 3] {
        let code = (last.origin << 16 | last.landing) ^ left << 10;
        let against = code.wrapping_mul(0x9e37_79b1) as usize >> 23;
        let [first, second] = &self.by_depth[left as usize % self.by_depth.len()];
        [&self.against[against], first, second]
    }
}

struct Solver<'s, G> {
    generator: &'s G,
    search: &'s SharedSearch,
    end: End,
    goal: Goal,
    hints: Hints,
    /// By the length left, what the distances have earned, in `UNPAID_PERIOD`ths of a test.
    credits: [Cell<u32>; 16],
}

impl<G: Generator> Solver<'_, G> {
    #[inline]
    fn is_goal(&self, position: &G::Position) -> bool {
        let generator = self.generator;
        generator.is_check(position) == (self.goal == Goal::Mate)
            && !generator.has_move(position)
            && !generator.is_over(position)
    }

    fn reaches_goal(&self, position: &G::Position) -> bool {
        let focus = Focus::Last { is_check: self.goal == Goal::Mate };
        !self.generator.must_stop()
            && self.generator.any(position, focus, &mut |_, after| self.is_goal(after))
    }

    fn is_end(&self, position: &G::Position, last: Ends) -> bool {
        match self.end {
            End::Reached => self.is_goal(position),
            End::Forced => self.every_defence(position, last, 0),
            End::Allowed => self.reaches_goal(position),
        }
    }

    /// Whether some move lets the other side reach the goal.
    fn allows_goal(&self, position: &G::Position) -> bool {
        let focus = Focus::BeforeLast { is_check: self.goal == Goal::Mate };
        self.generator.any(position, focus, &mut |_, after| self.reaches_goal(after))
    }

    /// Whether one move brings about the end.
    fn ends(&self, position: &G::Position) -> bool {
        let forces = &mut |ends, after: &G::Position| self.every_defence(after, ends, 0);
        match self.end {
            End::Reached => self.reaches_goal(position),
            End::Forced => self.generator.any(position, Focus::All, forces),
            End::Allowed => self.allows_goal(position),
        }
    }

    fn is_hopeless(&self, position: &G::Position, length: u32) -> bool {
        let SharedSearch { stipulation, searched, .. } = self.search;
        if (0..FEW_POSITIONS).contains(&searched.load(Relaxed)) {
            searched.fetch_add(1, Relaxed);
            return false;
        }
        // The last two moves have quicker tests of their own.
        let allowance = stipulation.allowance(length);
        let credit = &self.credits[length as usize % self.credits.len()];
        credit.set(credit.get().saturating_add(1));
        if allowance.moves.iter().sum::<u32>() <= 2 || credit.get() < UNPAID_PERIOD {
            return false;
        }
        let is_hopeless = self.generator.is_hopeless(position, allowance);
        let earned = if is_hopeless { TESTS_PER_DROP * UNPAID_PERIOD } else { 0 };
        credit.set(
            (credit.get() - UNPAID_PERIOD)
                .saturating_add(earned)
                .min(MOST_TESTS_SAVED * UNPAID_PERIOD),
        );
        is_hopeless
    }

    /// Looks a position up, or else searches it, knowing the length at which it has failed before.
    fn remembered(
        &self,
        position: &G::Position,
        length: u32,
        search: impl FnOnce(u32) -> bool,
    ) -> bool {
        let key = self.generator.key(position);
        let bounds: Bounds = self.search.table.bounds(key);
        bounds.verdict(length).unwrap_or_else(|| {
            let succeeds = !self.generator.must_stop()
                && !self.is_hopeless(position, length)
                && search(bounds.fails);
            if !self.generator.has_halted() {
                self.search.table.record(key, length, succeeds);
            }
            succeeds
        })
    }

    fn attack(&self, position: &G::Position, length: u32) -> bool {
        if length == 1 && self.end == End::Reached {
            return self.reaches_goal(position);
        }
        self.remembered(position, length, |fails| {
            // A shorter win is far cheaper to find, and most wins are short.
            if length > fails + 1 && self.attack(position, length - 1) {
                return true;
            }
            self.generator
                .any(position, Focus::All, &mut |ends, after| self.defence(after, ends, length - 1))
        })
    }

    fn defence(&self, position: &G::Position, last: Ends, left: u32) -> bool {
        match self.end {
            End::Reached => {
                left > 0 && self.every_defence(position, last, left) || self.is_goal(position)
            }
            _ => self.every_defence(position, last, left),
        }
    }

    /// Whether the defender has a move, and none that escapes the attacker's next `left`.
    fn every_defence(&self, position: &G::Position, last: Ends, left: u32) -> bool {
        let generator = self.generator;
        if generator.must_stop() {
            return false;
        }
        let refutes = |after: &G::Position| {
            !(self.end == End::Forced && self.is_goal(after)
                || left > 0 && self.attack(after, left))
        };
        let slots = self.hints.slots(last, left);
        let hints = slots.map(Cell::get);
        let note = |ends: Ends| {
            slots[0].set(ends);
            if ends != hints[1] {
                slots[1].set(ends);
                slots[2].set(hints[1]);
            }
            true
        };
        let is_shallow = left <= u32::from(self.end == End::Reached);
        let mut has_move = false;
        if is_shallow {
            for (index, &hint) in hints.iter().enumerate() {
                let is_new = hint != Ends::default() && !hints[..index].contains(&hint);
                if is_new
                    && generator.any(position, Focus::Hint(hint), &mut |ends, after| {
                        refutes(after) && note(ends)
                    })
                {
                    return false;
                }
            }
            let is_refuted = generator.any(position, Focus::All, &mut |ends, after| {
                has_move = true;
                refutes(after) && note(ends)
            });
            return has_move && !is_refuted;
        }
        // The defences that leave the attacker fewest moves are the cheapest to prove.
        let mut defences = Vec::with_capacity(32);
        let is_refuted = generator.any(position, Focus::All, &mut |ends, after| {
            let bounds = self.search.table.bounds(generator.key(after));
            let (is_known, mut cost) = (bounds.verdict(left), 4 * generator.count(after) + 4);
            cost -= cost / 2 * u64::from(hints[..2].contains(&ends) || bounds.fails > 0);
            defences.push((cost, ends, after.clone()));
            is_known == Some(false) && refutes(after)
        });
        let mut order: Vec<_> = defences.iter().collect();
        order.sort_by_key(|(cost, ..)| *cost);
        !is_refuted
            && !order.is_empty()
            && !order.iter().any(|(_, ends, after)| refutes(after) && note(*ends))
    }

    /// The side that brings about the end moves when `length` is odd.
    fn help(&self, position: &G::Position, length: u32) -> bool {
        if length == 1 {
            return self.ends(position);
        }
        self.remembered(position, length, |fails| {
            if length == 2 && self.end == End::Reached {
                return self.allows_goal(position);
            }
            length % 2 == 1 && fails == 0 && self.ends(position)
                || self
                    .generator
                    .any(position, Focus::All, &mut |_, after| self.help(after, length - 1))
        })
    }

    fn series(&self, position: &G::Position, length: u32) -> bool {
        self.remembered(position, length, |fails| {
            let goes_on = &mut |_, after: &G::Position| self.series_goes_on(after, length - 1);
            fails == 0 && self.ends(position)
                || length > 1 && self.generator.any(position, Focus::All, goes_on)
        })
    }

    fn series_goes_on(&self, position: &G::Position, left: u32) -> bool {
        let generator = self.generator;
        !generator.is_check(position)
            && !generator.is_over(position)
            && self.series(&generator.passed(position), left)
    }
}
