//! Random problems, and a check of everything that an engine answers against the plain engine.

use std::collections::BTreeSet;
use std::ops::{Add, ControlFlow};
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arrange::driver::engine::Engine;
use crate::arrange::driver::plain::Plain;
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::graph::{GraphProblem, Rule};
use crate::arrange::problem::judge::Judge;
use crate::arrange::problem::placement::{Arrangement, Permutation, Placement, image};
use crate::arrange::symmetry::orbits::Orbits;
use crate::board::{Board, Cell, Motion, Symmetry, Topology};

/// A piece, as vectors with the most times that each is repeated. Nothing blocks it but a hole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lines(Vec<((i64, i64), usize)>);

impl Lines {
    pub(crate) fn leap(x: i64, y: i64) -> Lines {
        Lines::ride_at_most(x, y, 1)
    }

    pub(crate) fn ride(x: i64, y: i64) -> Lines {
        Lines::ride_at_most(x, y, usize::MAX)
    }

    pub(crate) fn ride_at_most(x: i64, y: i64, steps: usize) -> Lines {
        Lines(
            Symmetry::SQUARE
                .map(|symmetry| {
                    let [x, y, _] = symmetry.of_vector([x, y, 0]);
                    ((x, y), steps)
                })
                .to_vec(),
        )
    }

    fn targets(&self, board: &Board, from: Cell) -> BTreeSet<Cell> {
        let mut targets = BTreeSet::new();
        for &((x, y), steps) in &self.0 {
            let step = |at: &Cell| {
                let to = wrap(board, i64::from(at.file()) + x, i64::from(at.rank()) + y)?;
                (to != from && !board.is_hole(board.index(to))).then_some(to)
            };
            targets.extend(std::iter::successors(step(&from), step).take(steps));
        }
        targets
    }
}

impl Add for Lines {
    type Output = Lines;

    fn add(self, other: Lines) -> Lines {
        Lines([self.0, other.0].concat())
    }
}

/// The problem for this piece, with all its symmetries and shifts.
pub(crate) fn problem(rule: Rule, board: &Board, piece: &Lines) -> GraphProblem {
    restricted_problem(rule, board, piece, Vec::new(), Vec::new())
}

pub(crate) fn restricted_problem(
    rule: Rule,
    board: &Board,
    piece: &Lines,
    given: Vec<Placement>,
    forbidden: Vec<Placement>,
) -> GraphProblem {
    let cells: Vec<Cell> = board.cells().collect();
    let vertex = |cell: Cell| {
        let found = cells.binary_search_by_key(&board.index(cell), |&other| board.index(other));
        found.ok().map(|vertex| vertex as Placement)
    };
    let guards: Vec<Vec<Placement>> = cells
        .iter()
        .map(|&from| sorted(piece.targets(board, from).into_iter().filter_map(vertex)))
        .collect();
    let permutation = |moved: &dyn Fn(Cell) -> Option<Cell>| {
        let map: Permutation = cells.iter().map(|&c| vertex(moved(c)?)).collect::<Option<_>>()?;
        let keeps_guards =
            guards.iter().zip(&map).all(|(set, &to)| image(&map, set) == guards[to as usize]);
        let keeps = |set: &[Placement]| image(&map, set) == sorted(set.iter().copied());
        (keeps_guards && keeps(&given) && keeps(&forbidden)).then_some(map)
    };
    let symmetries = Symmetry::SQUARE
        .into_iter()
        .filter(|&symmetry| Motion::from(symmetry).preserves(board))
        .filter_map(|symmetry| {
            permutation(&|cell| Some(Motion::from(symmetry).of_cell(cell, board)))
        })
        .collect();
    let shifts = [(1, 0), (0, 1)]
        .into_iter()
        .filter_map(|(x, y)| {
            permutation(&|cell| wrap(board, i64::from(cell.file()) + x, i64::from(cell.rank()) + y))
        })
        .collect();
    let points = board.indices().map(|index| board.point(index)).collect();
    GraphProblem { rule, guards, points, given, forbidden, symmetries, shifts }
}

fn wrap(board: &Board, x: i64, y: i64) -> Option<Cell> {
    board.index_at([x, y, 0]).map(|index| board.cell(index))
}

fn sorted(placements: impl Iterator<Item = Placement>) -> Arrangement {
    let mut placements: Arrangement = placements.collect();
    placements.sort_unstable();
    placements
}

/// A random piece on a random board of at most `most_cells` cells.
pub(crate) fn random_problem(rule: Rule, most_cells: u32, seed: u64) -> GraphProblem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: u32| rng.next_u32() % bound;

    let side = most_cells.isqrt();
    let (width, height) = match below(4) {
        0 => (side, side),
        1 => (1 + below(side), 1 + below(side)),
        shape => {
            let short = 1 + below(side);
            let long = (most_cells / short).saturating_sub(below(2)).max(1);
            if shape == 2 { (short, long) } else { (long, short) }
        }
    };
    let topologies = [Topology::default(), Topology::Cylinder, Topology::Torus];
    let topology = topologies[below(5).saturating_sub(2) as usize];
    let whole = Board::new(width, height).unwrap().with_topology(topology);

    // Cells are drawn with or without their images, so that some symmetries often survive.
    let mut some_cells = |one_time_in: u32| -> BTreeSet<Cell> {
        if below(one_time_in) > 0 {
            return BTreeSet::new();
        }
        let mirror = Symmetry::SQUARE[below(8) as usize];
        let mirror = if mirror.fits(&whole) { mirror } else { Symmetry::HALF_TURN };
        let drawn = (0..1 + below(2)).map(|_| Cell::new(below(width), below(height)));
        drawn.flat_map(|cell| [cell, Motion::from(mirror).of_cell(cell, &whole)]).collect()
    };
    let (holes, given, forbidden) = (some_cells(5), some_cells(5), some_cells(5));
    let board = whole.clone().with_holes(holes).unwrap_or(whole);
    let vertices = |set: &BTreeSet<Cell>| -> Vec<Placement> {
        (0..).zip(board.cells()).filter(|(_, cell)| set.contains(cell)).map(|(v, _)| v).collect()
    };

    let mut piece = Lines::default();
    for _ in 0..[1, 1, 2, 2, 3][below(5) as usize] {
        let y = [1, 1, 1, 2, 2, 3][below(6) as usize];
        let steps = [1, 1, 1, 2, usize::MAX, usize::MAX][below(6) as usize];
        let mut lines = Lines::ride_at_most(below(y + 1).into(), y.into(), steps);
        match below(8) {
            0 => lines.0.retain(|((_, y), _)| *y > 0),
            1 => lines.0.retain(|_| below(3) == 0),
            _ => {}
        }
        piece = piece + lines;
    }
    restricted_problem(rule, &board, &piece, vertices(&given), vertices(&(&forbidden - &given)))
}

pub(crate) fn subgroups(problem: &GraphProblem) -> Vec<Orbits> {
    orbits_under(&Vec::from_iter(&problem.symmetries), &problem.shifts)
}

/// The orbits of every subgroup with two generators, and of some groups that have shifts.
pub(crate) fn orbits_under(symmetries: &[&Permutation], shifts: &[Permutation]) -> Vec<Orbits> {
    let mut all = Vec::new();
    let mut add = |generators: &[&Permutation]| {
        let orbits = Orbits::new(symmetries[0].len(), generators);
        all.extend((!all.contains(&orbits)).then_some(orbits));
    };
    for first in symmetries {
        symmetries.iter().for_each(|second| add(&[first, second]));
        for shift in shifts {
            add(&[&first.iter().map(|&image| shift[image as usize]).collect()]);
        }
    }
    all
}

/// Asserts that the engine agrees with the plain one. Returns false if it declines the problem.
pub(crate) fn check(
    problem: GraphProblem,
    make: &(dyn Fn(Arc<GraphProblem>) -> Option<Box<dyn Engine>> + Sync),
) -> bool {
    let problem = Arc::new(problem);
    let accepts = make(problem.clone()).is_some();
    if accepts {
        let fresh = || make(problem.clone()).unwrap();
        check_judged(problem.clone(), &subgroups(&problem), &fresh, &format!("{problem:?}"));
    }
    accepts
}

/// The same for any kind of problem. `label` says which it is when an assertion fails.
pub(crate) fn check_judged<J: Judge>(
    judge: Arc<J>,
    subgroups: &[Orbits],
    fresh: &(dyn Fn() -> Box<dyn Engine> + Sync),
    label: &str,
) {
    static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
        [1, 3].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
    });
    let counts_pieces = judge.counts_pieces();
    let oracle = Oracle::new(judge, label);
    let [alone, together] = POOLS.each_ref().map(|pool| {
        pool.install(|| {
            let mut shown = vec![oracle.check_best(&mut *fresh(), false)];
            let mut engine = fresh();
            shown.push(oracle.check_best(&mut *engine, true));
            for orbits in subgroups {
                shown.extend(oracle.check_counts(&mut *engine, orbits));
            }
            // A caller that wants a given size never asks for the best.
            shown.push(oracle.check_samples(&mut *fresh()));
            if counts_pieces {
                shown.push(oracle.check_examples(&mut *fresh()));
            }
            shown
        })
    });
    assert_eq!(alone, together, "threads change the arrangements or their order: {label}");
    for orbits in subgroups.iter().take(3) {
        oracle.check_shards(fresh, orbits);
    }
}

/// Every valid arrangement, by score.
struct Oracle<'a> {
    by_score: Vec<BTreeSet<Arrangement>>,
    most_is_best: bool,
    placements: usize,
    label: &'a str,
}

impl<'a> Oracle<'a> {
    fn new<J: Judge>(judge: Arc<J>, label: &'a str) -> Oracle<'a> {
        let (most_is_best, placements) = (judge.most_is_best(), judge.placements());
        let mut by_score = vec![BTreeSet::new(); placements + 2];
        let run = Run::unlimited(most_is_best);
        let walk = Plain::new(judge).each(&Orbits::trivial(placements), &run, |score, found| {
            by_score[score].insert(found.to_vec());
            ControlFlow::Continue(())
        });
        walk.unwrap();
        Oracle { by_score, most_is_best, placements, label }
    }

    fn run(&self) -> Run {
        Run::unlimited(self.most_is_best)
    }

    fn best(&self) -> Option<usize> {
        let mut scores = (0..self.by_score.len()).filter(|&s| !self.by_score[s].is_empty());
        if self.most_is_best { scores.next_back() } else { scores.next() }
    }

    /// The best score, its neighbours, one well short of it, and 0.
    fn telling_scores(&self) -> BTreeSet<usize> {
        let best = self.best().unwrap_or(1);
        let poor = if self.most_is_best { best / 2 } else { best + 2 };
        let scores = [0, poor, best.saturating_sub(1), best, best + 1];
        scores.into_iter().filter(|&score| score < self.by_score.len()).collect()
    }

    fn fixed(&self, score: usize, orbits: &Orbits) -> Vec<Arrangement> {
        let is_fixed = |arrangement: &&Arrangement| {
            let mut orbit_mates =
                arrangement.iter().flat_map(|&piece| &orbits.members()[orbits.orbit_of(piece)]);
            orbit_mates.all(|mate| arrangement.contains(mate))
        };
        self.by_score[score].iter().filter(is_fixed).cloned().collect()
    }

    fn check_best(&self, engine: &mut dyn Engine, will_count: bool) -> Vec<Arrangement> {
        let (run, label) = (self.run(), self.label);
        let example = engine.best(will_count, &run).unwrap();
        let findings = run.findings().clone();
        if let Some((score, found)) = &findings.best {
            assert!(self.by_score[*score].contains(found), "reported {found:?}: {label}");
        }
        let Some(best) = self.best() else {
            assert_eq!(example, None, "there is no solution: {label}");
            return Vec::new();
        };
        let is_best = example.as_ref().is_some_and(|found| self.by_score[best].contains(found));
        assert!(is_best, "the best score is {best}, but the example is {example:?}: {label}");
        if let Some(bound) = findings.bound {
            let holds = if self.most_is_best { bound >= best } else { bound <= best };
            assert!(holds, "the bound {bound} rules out the best score, {best}: {label}");
        }
        Vec::from_iter(example)
    }

    fn check_examples(&self, engine: &mut dyn Engine) -> Vec<Arrangement> {
        let example = |score: usize| {
            let (all, example) = (
                &self.by_score[score],
                engine.example(score, self.placements, &self.run()).unwrap(),
            );
            let is_right = example.as_ref().map_or(all.is_empty(), |found| all.contains(found));
            assert!(is_right, "the example of score {score} is {example:?}: {}", self.label);
            example
        };
        self.telling_scores().into_iter().filter_map(example).collect()
    }

    /// Returns the listings.
    fn check_counts(&self, engine: &mut dyn Engine, orbits: &Orbits) -> Vec<Vec<Arrangement>> {
        let run = self.run();
        let context = || format!("under {:?}: {}", orbits.members(), self.label);
        let mut listings = Vec::new();
        for score in self.telling_scores() {
            let expected = self.fixed(score, orbits);
            let count = engine.count(score, orbits, &run).unwrap();
            assert_eq!(count, expected.len().into(), "count of score {score} {}", context());

            let mut listed = Vec::new();
            let listing = engine.list(score, orbits, &run, &mut |arrangement| {
                listed.push(arrangement.to_vec());
                ControlFlow::Continue(())
            });
            listing.unwrap();
            listings.push(listed.clone());
            listed.sort_unstable();
            assert_eq!(listed, expected, "list of score {score} {}", context());

            let mut visits = 0;
            let listing = engine.list(score, orbits, &run, &mut |_| {
                visits += 1;
                ControlFlow::Break(())
            });
            listing.unwrap();
            assert_eq!(visits, expected.len().min(1), "a list goes on when told to stop");
        }
        for most in [self.placements / 3, self.placements] {
            let expected: Vec<BigUint> =
                (0..=most).map(|score| self.fixed(score, orbits).len().into()).collect();
            let counts = engine.count_each(most, orbits, &run).unwrap();
            assert_eq!(counts, expected, "counts of each score {}", context());
        }
        listings
    }

    /// Where there are few arrangements, draws enough to see that each comes about equally often.
    fn check_samples(&self, engine: &mut dyn Engine) -> Vec<Arrangement> {
        const MEAN: usize = 40;
        let (run, label) = (self.run(), self.label);
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut shown = Vec::new();
        for score in self.telling_scores() {
            let all = &self.by_score[score];
            let is_few = Some(score) == self.best() && (2..=4).contains(&all.len());
            let drawn: Vec<Arrangement> = (0..if is_few { MEAN * all.len() } else { 1 })
                .filter_map(|_| engine.sample(score, self.placements, &mut rng, &run).unwrap())
                .collect();
            assert_eq!(drawn.is_empty(), all.is_empty(), "sample of score {score}: {label}");
            assert!(drawn.iter().all(|one| all.contains(one)), "drew {drawn:?}: {label}");
            for one in all.iter().filter(|_| is_few) {
                let times = drawn.iter().filter(|&other| other == one).count();
                assert!(times.abs_diff(MEAN) < 24, "drew {one:?} {times} times: {label}");
            }
            shown.extend(drawn);
        }
        shown
    }

    /// Each shard has an engine of its own, as it would on another machine.
    fn check_shards(&self, fresh: &dyn Fn() -> Box<dyn Engine>, orbits: &Orbits) {
        const COUNT: usize = 3;
        let score = self.best().unwrap_or(0);
        let (mut sum, mut trusted) = (BigUint::ZERO, BigUint::ZERO);
        let mut sums = vec![BigUint::ZERO; score + 1];
        for index in 0..COUNT {
            let run = self.run().with_shard(Shard { index, count: COUNT });
            let mut engine = fresh();
            let example = engine.best(true, &run).unwrap();
            let is_best = example.is_some_and(|found| self.by_score[score].contains(&found));
            assert_eq!(is_best, self.best().is_some(), "best in a shard: {}", self.label);
            sum += engine.count(score, orbits, &run).unwrap();
            let mut trusting = fresh();
            self.best().inspect(|&best| trusting.assume_best(best, &run).unwrap());
            trusted += trusting.count(score, orbits, &run).unwrap();
            // A wrong guess may give any count, but no panic.
            let mut misled = fresh();
            misled.assume_best(score + index - score.min(1), &run).unwrap();
            misled.count(score + index - score.min(1), orbits, &run).unwrap();
            let parts = engine.count_each(score, orbits, &run).unwrap();
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
        }
        let expected: Vec<BigUint> =
            (0..=score).map(|score| self.fixed(score, orbits).len().into()).collect();
        assert_eq!(sum, expected[score], "sum of shards: {}", self.label);
        assert_eq!(trusted, sum, "sum of shards that assume the best: {}", self.label);
        assert_eq!(sums, expected, "sums of shards for each score: {}", self.label);
    }
}
