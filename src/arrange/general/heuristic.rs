//! Simulated annealing, for a good arrangement where the best cannot be proved.

use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::ways::{Ways, holding};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::Problem;
use crate::arrange::problem::placement::Arrangement;
use crate::eval::{Contents, VACANT};
use crate::limits::Limited;

/// What a point of score is worth, and the least and most that a fault costs.
const POINT: i64 = 2;
const CHEAP: i64 = 3;
const DEAR: i64 = 12;
/// The odds of taking a change for each unit that it is worse, at the start and at the end.
const HOT: f64 = 0.35;
const COLD: f64 = 0.02;

/// A position, with its guardians kept up to date.
struct GuardedBoard<'a> {
    problem: &'a Problem,
    held: Vec<Option<usize>>,
    /// For each site, the ways that ask something of it, and what.
    askers: Vec<Vec<(u32, Contents)>>,
    /// For each way, its demands that are not met, and the number of its guard.
    ways: Vec<(u32, u32)>,
    /// For each pair of a piece and a target, its open ways and the target.
    guards: Vec<(u32, u32)>,
    guardians: Vec<usize>,
    /// The number of pieces of each squad, on each colour.
    counts: Vec<[usize; 2]>,
    balances: Vec<Vec<i64>>,
    faults: i64,
    score: i64,
    work: u64,
}

fn content(squad: Option<usize>) -> Contents {
    squad.map_or(VACANT, holding)
}

impl<'a> GuardedBoard<'a> {
    fn empty(problem: &'a Problem, ways: &Ways) -> GuardedBoard<'a> {
        let sites = problem.cells.len();
        let mut board = GuardedBoard {
            problem,
            held: vec![None; sites],
            askers: vec![Vec::new(); sites],
            ways: Vec::new(),
            guards: Vec::new(),
            guardians: vec![0; sites],
            counts: vec![[0; 2]; problem.squads.len()],
            balances: problem.balances(),
            faults: 0,
            score: 0,
            work: 0,
        };
        for guard in ways.guards() {
            for way in guard {
                let piece = (problem.site_of(way.piece), holding(problem.squad_of(way.piece)));
                let mut unmet = 0;
                for &(site, allowed) in
                    way.demands.iter().chain(&[piece, (way.target, way.victims)])
                {
                    if allowed != ways.anything {
                        board.askers[site].push((board.ways.len() as u32, allowed));
                        unmet += u32::from(allowed & VACANT == 0);
                    }
                }
                board.ways.push((unmet, board.guards.len() as u32));
            }
            board.guards.push((0, guard[0].target as u32));
        }
        (0..sites).for_each(|site| board.account(site, 1));
        board
    }

    /// Adds a site's faults and points to the totals, or takes them away.
    fn account(&mut self, site: usize, sign: i64) {
        let (problem, guardians) = (self.problem, self.guardians[site]);
        let is_occupied = self.held[site].is_some();
        let range = if is_occupied { problem.occupied } else { problem.vacant };
        let excess = range.most.map_or(0, |most| guardians.saturating_sub(most));
        let lack = range.least.min(self.held.len()).saturating_sub(guardians);
        self.faults += sign * (excess + lack) as i64;
        self.score += sign * problem.points(is_occupied, guardians) as i64;
    }

    fn set(&mut self, site: usize, squad: Option<usize>) {
        let (old, colour) = (self.held[site], self.problem.colour(site));
        old.into_iter().for_each(|old| self.counts[old][colour] -= 1);
        squad.into_iter().for_each(|new| self.counts[new][colour] += 1);
        self.account(site, -1);
        self.held[site] = squad;
        self.account(site, 1);
        self.work += 16 + self.askers[site].len() as u64;
        let (before, after) = (content(old), content(squad));
        for index in 0..self.askers[site].len() {
            let (way, allowed) = self.askers[site][index];
            let change = i32::from(allowed & after != 0) - i32::from(allowed & before != 0);
            let (unmet, guard) = &mut self.ways[way as usize];
            let was_open = *unmet == 0;
            *unmet = unmet.wrapping_add_signed(-change);
            if was_open == (*unmet == 0) {
                continue;
            }
            let (open, target) = &mut self.guards[*guard as usize];
            *open = open.wrapping_add_signed(change);
            if *open == u32::from(!was_open) {
                let target = *target as usize;
                self.account(target, -1);
                self.guardians[target] =
                    self.guardians[target].wrapping_add_signed(change as isize);
                self.account(target, 1);
            }
        }
    }

    /// All the faults, with those of the balance between the colours and the sides.
    fn all_faults(&self) -> i64 {
        let splits =
            self.counts.iter().zip(&self.problem.is_split).filter(|(_, is_split)| **is_split);
        let uneven =
            splits.map(|([dark, light], _)| dark.abs_diff(*light).saturating_sub(1) as i64);
        let leads = self.balances.iter().map(|weights| {
            let weighted = weights.iter().zip(&self.counts);
            weighted
                .map(|(weight, [dark, light])| weight * (dark + light) as i64)
                .sum::<i64>()
                .abs()
        });
        self.faults + uneven.chain(leads).sum::<i64>()
    }

    fn merit(&self) -> i64 {
        if self.problem.goal.most_is_best() { self.score } else { -self.score }
    }

    fn cost(&self, fault: i64) -> i64 {
        fault * self.all_faults() - POINT * self.merit()
    }

    fn arrangement(&self) -> Arrangement {
        let piece =
            |(site, squad): (usize, &Option<usize>)| Some(self.problem.placement((*squad)?, site));
        let mut pieces: Arrangement = self.held.iter().enumerate().filter_map(piece).collect();
        pieces.sort_unstable();
        pieces
    }

    /// Places the given pieces and the rest of each exact squad. Gives the sites that may change.
    fn scatter(&mut self, rng: &mut ChaCha8Rng) -> Option<Vec<usize>> {
        let problem = self.problem;
        for &(cell, squad) in &problem.given {
            self.set(problem.site_of(problem.placement_at(squad, cell)), Some(squad));
        }
        let is_allowed =
            |site: usize| problem.forbidden.binary_search(&problem.cells[site]).is_err();
        let free: Vec<usize> = (0..self.held.len())
            .filter(|&site| self.held[site].is_none() && is_allowed(site))
            .collect();
        let mut unused = free.clone();
        unused.shuffle(rng);
        for (number, squad) in problem.squads.iter().enumerate() {
            for _ in self.counts[number].iter().sum()..squad.count.unwrap_or(0) {
                self.set(unused.pop()?, Some(number));
            }
        }
        Some(free)
    }
}

/// The best arrangement met in about `effort` updates. Each better one is also told to `run`.
pub(super) fn anneal(
    problem: &Problem,
    ways: &Ways,
    effort: u64,
    run: &Run,
) -> Limited<Option<(usize, Arrangement)>> {
    if !ways.is_complete() || problem.has_global_demands() {
        return Ok(None);
    }
    let _claim = run.claim(2 * ways.bytes())?;
    let (mut board, mut rng) =
        (GuardedBoard::empty(problem, ways), ChaCha8Rng::seed_from_u64(effort));
    let Some(free) = board.scatter(&mut rng) else { return Ok(None) };
    let is_open =
        |squad: &Option<usize>| squad.is_none_or(|squad| problem.squads[squad].count.is_none());
    let open: Vec<_> = (0..problem.squads.len()).map(Some).chain([None]).filter(is_open).collect();
    let (mut best, mut best_merit) = (None, i64::MIN);
    let (mut fault, mut was_valid, period) = (CHEAP, false, 8 * free.len() as u64);
    for round in 0u64.. {
        if board.all_faults() == 0 {
            was_valid = true;
            if board.merit() > best_merit {
                let (score, pieces) = (board.score as usize, board.arrangement());
                run.found(score, &pieces);
                (best, best_merit) = (Some((score, pieces)), board.merit());
            }
        }
        if board.work >= effort || free.is_empty() {
            break;
        }
        run.tick_every(256, round as usize)?;
        board.work += 4;
        let heat = 1.0 - board.work as f64 / effort as f64;
        // Cheap faults let pieces through, but a large board is then never free of them all.
        if round % period == 0 && heat < 0.6 {
            fault =
                (fault + if std::mem::take(&mut was_valid) { -1 } else { 1 }).clamp(CHEAP, DEAR);
        }
        let (one, other) = (rng.random_range(0..free.len()), rng.random_range(0..free.len()));
        let (site, mate) = (free[one], free[other]);
        let (was, mate_was, cost) = (board.held[site], board.held[mate], board.cost(fault));
        let swaps = open.len() == 1 || !is_open(&was) || round % 2 == 0;
        let now = if swaps { mate_was } else { open[rng.random_range(0..open.len())] };
        if now == was {
            continue;
        }
        board.set(site, now);
        if swaps {
            board.set(mate, was);
        }
        let odds = COLD + (HOT - COLD) * heat * heat;
        if !(cost..board.cost(fault)).all(|_| rng.random_bool(odds)) {
            if swaps {
                board.set(mate, mate_was);
            }
            board.set(site, was);
        }
    }
    Ok(best)
}
