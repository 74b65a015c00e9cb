//! How a piece fares among others that stand at random.

use std::cell::{Cell, RefCell};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::content::Content;
use crate::eval::demands::{Aim, Contents, Route, Tenant};
use crate::eval::mover::Mover;
use crate::lang::Kind;
use crate::limits::{Limited, Limits};

/// The most demands examined for an exact answer.
const MAX_WORK: usize = 20_000_000;
/// About how many positions an estimate rests on, over all cells.
const SAMPLES: usize = 20_000;
/// An estimate rests on fewer positions if its walks would look at more cells than this, which
/// takes about a second.
const MAX_LOOKS: usize = 10_000_000;
/// The fewest positions for each cell, unless the board is so large that `SAMPLES` gives fewer.
const LEAST_SAMPLES_EACH: usize = 4;
const ENEMY: Contents = 0b100;

type Demands = Vec<(usize, Contents)>;

/// The expected number of moves and captures from each cell that is not a hole.
pub(crate) struct CellMobility {
    pub by_cell: Vec<f64>,
    /// If not, it comes from a sample of positions.
    pub is_exact: bool,
}

impl Mover {
    /// An inert friend and an inert enemy.
    pub(crate) fn bystanders(&self) -> [Tenant; 2] {
        [self.side, self.side.opponent()].map(|side| Tenant { side, kind: Kind::Inert })
    }

    /// Each other cell is occupied with this chance, by a friend or an enemy alike.
    pub(crate) fn mobility(&self, crowding: f64, limits: &Limits) -> Limited<CellMobility> {
        let mut odds =
            Odds { of_content: [1.0 - crowding, crowding / 2.0, crowding / 2.0], work: 0 };
        let mut by_cell = Vec::new();
        for origin in self.board.indices() {
            limits.tick(0)?;
            let routes = |aim| self.routes_within(origin, aim, &self.bystanders(), limits);
            let lists = routes(Aim::Move)?.zip(routes(Aim::Guard)?);
            let Some(mean) = lists.and_then(|(moves, guards)| odds.expected(&moves, &guards))
            else {
                return Ok(CellMobility {
                    by_cell: self.sampled(crowding, limits)?,
                    is_exact: false,
                });
            };
            by_cell.push(mean);
        }
        Ok(CellMobility { by_cell, is_exact: true })
    }

    pub(in crate::eval) fn sampled(&self, crowding: f64, limits: &Limits) -> Limited<Vec<f64>> {
        let rng = RefCell::new(ChaCha8Rng::seed_from_u64(0));
        let looks = Cell::new(0);
        let plays = |origin| {
            // Only the cells that a walk looks at are drawn.
            let drawn = RefCell::new(FxHashMap::default());
            let ground = |index| {
                looks.set(looks.get() + 1);
                *drawn.borrow_mut().entry(index).or_insert_with(|| {
                    match rng.borrow_mut().random::<f64>() {
                        draw if draw >= crowding => Content::Vacant,
                        draw if draw < crowding / 2.0 => Content::Piece(self.side, &Kind::Inert),
                        _ => Content::Piece(self.side.opponent(), &Kind::Inert),
                    }
                })
            };
            limits.tick(0)?;
            // The cells moved to are vacant and those of victims are not, so one set counts both.
            let mut targets = FxHashSet::default();
            self.for_each_play_within(origin, &ground, limits, &mut |landing, victims, _| {
                targets.extend(
                    if victims.is_empty() { std::slice::from_ref(&landing) } else { victims }
                        .iter()
                        .copied(),
                );
            })?;
            Ok(targets.len())
        };
        let mut samples = SAMPLES.div_ceil(self.board.area());
        if samples > LEAST_SAMPLES_EACH {
            // A trial round shows what the walks cost. It is not counted, which would bias the mean.
            self.board.indices().try_for_each(|origin| plays(origin).map(drop))?;
            samples = samples.min(MAX_LOOKS / looks.get().max(1)).max(LEAST_SAMPLES_EACH);
            rng.replace(ChaCha8Rng::seed_from_u64(0));
        }
        let mean = |origin| {
            let total: Limited<usize> = (0..samples).map(|_| plays(origin)).sum();
            Ok(total? as f64 / samples as f64)
        };
        self.board.indices().map(mean).collect()
    }
}

struct Odds {
    /// The odds that a cell is vacant, holds a friend, and holds an enemy.
    of_content: [f64; 3],
    work: usize,
}

impl Odds {
    /// The expected number of moves and captures, from the lists of one cell's routes.
    fn expected(&mut self, moves: &[Route], guards: &[Route]) -> Option<f64> {
        let mut total = 0.0;
        for (aim, routes) in [(Aim::Move, moves), (Aim::Guard, guards)] {
            for alike in routes.chunk_by(|a, b| a.target == b.target) {
                let lists: Vec<Demands> = alike.iter().map(|route| route.demands.clone()).collect();
                total += match aim {
                    Aim::Move => self.of_any(&lists)?,
                    Aim::Guard => {
                        self.of_content[2] * self.of_any(&given(&lists, alike[0].target, ENEMY))?
                    }
                };
            }
        }
        Some(total)
    }

    fn of_set(&self, allowed: Contents) -> f64 {
        (0..3).filter(|bit| allowed >> bit & 1 == 1).map(|bit| self.of_content[bit]).sum()
    }

    /// The chance that at least one of these lists of demands is met.
    fn of_any(&mut self, lists: &[Demands]) -> Option<f64> {
        // Each level of the recursion settles one cell.
        const MOST_CELLS: usize = 400;
        let size: usize = lists.iter().map(Vec::len).sum();
        self.work += 1 + size;
        match lists {
            _ if self.work > MAX_WORK => None,
            [] => Some(0.0),
            [only] => Some(only.iter().map(|&(_, allowed)| self.of_set(allowed)).product()),
            _ if lists.iter().any(Vec::is_empty) => Some(1.0),
            _ if size > MOST_CELLS => None,
            [first, ..] => {
                let cell = first[0].0;
                let [vacant, friend, enemy] = [0, 1, 2].map(|bit| given(lists, cell, 1 << bit));
                let with_friend = self.of_any(&friend)?;
                let with_enemy = if enemy == friend { with_friend } else { self.of_any(&enemy)? };
                let chances = [self.of_any(&vacant)?, with_friend, with_enemy];
                Some(chances.iter().zip(self.of_content).map(|(chance, odds)| chance * odds).sum())
            }
        }
    }
}

/// What is left to demand once the content of one cell is known.
fn given(lists: &[Demands], cell: usize, content: Contents) -> Vec<Demands> {
    let open = lists
        .iter()
        .filter(|list| list.iter().all(|&(at, allowed)| at != cell || allowed & content != 0));
    open.map(|list| list.iter().copied().filter(|&(at, _)| at != cell).collect()).collect()
}
