use std::ops::Range;

use rand::RngExt;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::search::Guess;
use super::ways::Ways;
use super::*;
use crate::arrange::problem::placement::Permutation;
use crate::arrange::problem::{Goal, Guardians, Squad, Statement};
use crate::arrange::tests::agreement::{check_judged, orbits_under};
use crate::board::{Board, Side};
use crate::eval::{Mover, random};
use crate::lang::Library;

/// Random expressions seldom make the kinds of piece that the engines know most about.
const USUAL: [&str; 10] = [
    "leap(1,2)",
    "leap(0,1) + leap(1,1)",
    "ride(0,1)",
    "ride(1,1)",
    "ride(0,1) + ride(1,1)",
    "(ride(0,1) + ride(1,1)) over turn(0, leap(0,1) + leap(1,1))",
    "ride(0,1) over turn(0, ride(0,1))",
    "leap(0,1) then turn(45, leap(1,1))",
    "ride(0,1) - ride(0,2)",
    "step(1,1) + step(-1,1)",
];

fn squad(text: &str, side: Side, board: &Board, count: Option<usize>) -> Option<Squad> {
    let piece = Library::standard().piece(text).ok()?;
    Some(Squad { mover: Arc::new(Mover::new(&piece, side, board).ok()?), count })
}

fn random_range(rng: &mut ChaCha8Rng) -> Guardians {
    let least = rng.random_range(0..3);
    let most = rng.random_bool(0.6).then(|| least + rng.random_range(0..2));
    let usual = [Guardians::ANY, Guardians::ANY, Guardians::NONE, Guardians::SOME];
    *usual.get(rng.random_range(0..5)).unwrap_or(&Guardians { least, most })
}

/// `None` if the problem is refused, or too large to try every arrangement.
fn random_problem(seed: u64) -> Option<Arc<Problem>> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let board = random::board(rng, 4);
    let goals = [Goal::MostSafe, Goal::FewestSafe, Goal::FewestUnguarded];
    let goal = *[*goals.choose(rng)?, Goal::Most, Goal::Fewest].choose(rng)?;
    let (two_sided, kinds) = (rng.random_bool(0.25), *[1, 1, 2, 3].choose(rng)?);
    let mut squads = Vec::new();
    for kind in 0..kinds {
        let text = match rng.random_range(0..4) {
            depth @ (1 | 2) => random::expression(rng, depth),
            _ => USUAL.choose(rng)?.to_string(),
        };
        let is_open = kind == 0 && goal.counts_pieces() && rng.random_bool(0.8);
        let count = (!is_open).then(|| rng.random_range(0..=5 - kinds));
        squads.push(squad(&text, Side::White, &board, count)?);
        if two_sided {
            let text = if rng.random_bool(0.8) { &text } else { *USUAL.choose(rng)? };
            squads.push(squad(text, Side::Black, &board, count)?);
        }
    }
    let cells: Vec<_> = board.cells().collect();
    let ways = |squad: &Squad| {
        squad.count.map_or(1 << cells.len(), |n| num_integer::binomial(cells.len(), n))
    };
    if squads.iter().map(ways).fold(1, usize::saturating_mul) > 2500 {
        return None;
    }
    // Routes that wander take long to list, and have a test of their own.
    let wanders = |squad: &Squad| {
        squad.mover.piece.name().contains("repeat") || squad.mover.piece.name().contains("anywhere")
    };
    if cells.len() > 6 && squads.iter().any(wanders) {
        return None;
    }
    let mut statement = Statement::new(board, squads, goal);
    (statement.occupied, statement.vacant) = match rng.random_range(0..4) {
        0 => (Guardians::NONE, Guardians::ANY),
        1 => (Guardians::ANY, if goal.counts_pieces() { Guardians::SOME } else { Guardians::ANY }),
        _ => (random_range(rng), random_range(rng)),
    };
    statement.sides = 1 + usize::from(two_sided);
    statement.given.extend(rng.random_bool(0.15).then_some((*cells.choose(rng)?, 0)));
    statement.forbidden.extend(rng.random_bool(0.15).then_some(*cells.choose(rng)?));
    let split = Statement { opposite_colours: rng.random_bool(0.5), ..statement.clone() };
    let is_trifling = cells.len() < 5 && rng.random_bool(0.9);
    Problem::new(split)
        .or_else(|_| Problem::new(statement))
        .ok()
        .filter(|_| !is_trifling)
        .map(Arc::new)
}

fn random_problems(seeds: Range<u64>) -> impl Iterator<Item = Arc<Problem>> {
    let scale = std::env::var("LEAPRIDER_TEST_SCALE").map_or(1, |text| text.parse().unwrap());
    (seeds.start * scale..seeds.end * scale).filter_map(random_problem)
}

fn subgroups(problem: &Problem) -> Vec<Orbits> {
    let symmetries = problem.symmetries.iter().map(|one| &one.permutation);
    orbits_under(&Vec::from_iter(symmetries), problem.shifts.get(..1).unwrap_or_default())
}

/// False if the engine declines.
fn check(problem: &Arc<Problem>, name: Option<&str>) -> bool {
    let accepts = engine(problem.clone(), name).is_some();
    if accepts {
        let fresh = || engine(problem.clone(), name).unwrap();
        let label = format!("{name:?} on {:?}", ***problem);
        check_judged(problem.clone(), &subgroups(problem), &fresh, &label);
    }
    accepts
}

#[test]
fn the_sweep_agrees_with_the_plain_engine() {
    let checked = random_problems(0..160).filter(|problem| check(problem, Some("frontier")));
    assert!(checked.count() > 25);
}

#[test]
fn the_search_agrees_with_the_plain_engine() {
    let checked = random_problems(400..640).filter(|problem| check(problem, Some("bitset")));
    assert!(checked.count() > 40);
}

#[test]
fn the_clauses_agree_with_the_plain_engine() {
    let checked = random_problems(700..860).filter(|problem| check(problem, Some("sat")));
    assert!(checked.count() > 25);
}

/// A problem of the kind that `lines` or `biclique` takes, if its piece and board allow.
fn special_problem(name: &str, seed: u64, cells: Range<usize>) -> Option<Arc<Problem>> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut boards = std::iter::repeat_with(|| random::board(rng, 6));
    let board = boards.find(|board| cells.contains(&board.cells().count()))?;
    let mut text =
        || USUAL[..5].sample(rng, 1 + seed as usize % 2).copied().collect::<Vec<_>>().join("+");
    let (own, other) = (text(), if seed.is_multiple_of(5) { text() } else { String::new() });
    let own = if seed.is_multiple_of(7) { USUAL.choose(rng)?.to_string() } else { own };
    let is_safety = name == "biclique" && rng.random_bool(0.5);
    let count = is_safety.then(|| rng.random_range(0..5));
    let goal = if is_safety { Goal::MostSafe } else { Goal::Most };
    let mut statement =
        Statement::new(board.clone(), vec![squad(&own, Side::White, &board, count)?], goal);
    if name == "lines" {
        let most = rng.random_range(0..4);
        statement.occupied = Guardians { least: rng.random_range(0..=most), most: Some(most) };
    } else if !is_safety {
        let text = if other.is_empty() { &own } else { &other };
        statement.squads.push(squad(text, Side::Black, &board, None)?);
        (statement.sides, statement.occupied) = (2, Guardians::NONE);
    }
    let cells: Vec<_> = board.cells().collect();
    for squad in 0..statement.squads.len() {
        statement.given.extend(rng.random_bool(0.15).then_some((*cells.choose(rng)?, squad)));
    }
    statement.forbidden.extend(rng.random_bool(0.15).then_some(*cells.choose(rng)?));
    Problem::new(statement).ok().map(Arc::new)
}

#[test]
fn the_lines_and_the_bicliques_agree_with_the_plain_engine() {
    for (name, cells) in [("lines", 6..11), ("biclique", 4..8)] {
        let problems = (0..60).filter_map(|seed| special_problem(name, seed, cells.clone()));
        let checked = problems.filter(|problem| check(problem, Some(name))).count();
        assert!(checked > 20, "{name} accepted only {checked}");
    }
}

#[test]
fn the_lines_and_the_bicliques_agree_with_the_sweep_on_larger_boards() {
    let scale = std::env::var("LEAPRIDER_TEST_SCALE").map_or(1, |text| text.parse().unwrap());
    for (name, cells) in [("lines", 14..21), ("biclique", 14..26)] {
        let mut compared = 0;
        for problem in (0..60 * scale).filter_map(|seed| special_problem(name, seed, cells.clone()))
        {
            if [name, "frontier"].iter().all(|name| engine(problem.clone(), Some(name)).is_some()) {
                let [searched, swept] =
                    [name, "frontier"].map(|name| answers(&problem, Some(name)));
                assert_eq!(searched, swept, "{name} on {:?}", **problem);
                compared += 1;
            }
        }
        assert!(compared > 15, "{name} accepted only {compared}");
    }
}

#[test]
fn the_heuristics_find_only_valid_arrangements() {
    let mut found = 0;
    for problem in (0..80).filter_map(|seed| special_problem("lines", seed, 14..21)) {
        let (run, best) = (Run::unlimited(true), answers(&problem, None).map(|(best, _)| best));
        let strategy = Strategy::new(&problem, None, &run).unwrap();
        for search in strategy.searches.iter().filter(|search| search.method() == Method::Lines) {
            for score in best.into_iter().flat_map(|best| [best, best + 1]) {
                match search.guess(score, 4000, &run).unwrap() {
                    Guess::Found(example) => {
                        assert_eq!(problem.score(&example), Some(score), "{:?}", **problem);
                        found += 1;
                    }
                    Guess::Impossible => assert_ne!(Some(score), best, "{:?}", **problem),
                    Guess::Unsettled => {}
                }
            }
        }
    }
    assert!(found > 5, "only {found}");
}

#[test]
fn annealing_finds_valid_arrangements_and_mostly_the_best() {
    let (mut solvable, mut solved) = (0, 0);
    for problem in random_problems(900..1100) {
        let run = Run::unlimited(problem.most_is_best());
        let best = Plain::new(problem.clone()).best(false, &run).unwrap();
        let ways = Ways::new(&problem, &run).unwrap();
        let found = heuristic::anneal(&problem, &ways, 20_000, &run).unwrap();
        solvable += usize::from(best.is_some());
        if let Some((score, example)) = found {
            assert_eq!(problem.score(&example), Some(score), "{:?}", **problem);
            solved += usize::from(problem.score(&best.unwrap()) == Some(score));
        }
    }
    assert!(solvable > 20 && solved * 4 > solvable * 3, "{solved} of {solvable}");
}

#[test]
fn symmetries_form_a_group_that_keeps_the_score() {
    let mut swaps = 0;
    for problem in random_problems(1300..1600) {
        let maps: Vec<&Permutation> =
            problem.symmetries.iter().map(|one| &one.permutation).collect();
        let image = |set: &[u32], map: &Permutation| -> Vec<u32> {
            set.iter().map(|&piece| map[piece as usize]).collect()
        };
        assert!(maps.iter().all(|a| maps.iter().all(|b| maps.contains(&&image(a, b)))));
        swaps += usize::from(problem.symmetries.iter().any(|one| one.recolouring.of(0) != 0));
        let (orbits, run) = (Orbits::trivial(problem.placements()), Run::unlimited(true));
        let walk = Plain::new(problem.clone()).each(&orbits, &run, |score, pieces| {
            for map in maps.iter().copied().chain(&problem.shifts) {
                assert_eq!(problem.score(&image(pieces, map)), Some(score), "{:?}", **problem);
            }
            ControlFlow::Continue(())
        });
        walk.unwrap();
    }
    assert!(swaps > 2);
}

fn lone(
    text: &str,
    side: u32,
    count: Option<usize>,
    goal: Goal,
    ranges: [Guardians; 2],
) -> Arc<Problem> {
    let board = Board::new(side, side).unwrap();
    let squads = vec![squad(text, Side::White, &board, count).unwrap()];
    let [occupied, vacant] = ranges;
    Arc::new(
        Problem::new(Statement { occupied, vacant, ..Statement::new(board, squads, goal) })
            .unwrap(),
    )
}

/// The best score, and its count under each subgroup.
fn answers(problem: &Arc<Problem>, name: Option<&str>) -> Option<(usize, Vec<BigUint>)> {
    let (mut engine, run) =
        (engine(problem.clone(), name).unwrap(), Run::unlimited(problem.most_is_best()));
    let score = problem.score(&engine.best(true, &run).unwrap()?).unwrap();
    Some((
        score,
        subgroups(problem).iter().map(|o| engine.count(score, o, &run).unwrap()).collect(),
    ))
}

#[test]
fn the_methods_agree_beyond_the_reach_of_the_plain_engine() {
    let (any, none, some) = (Guardians::ANY, Guardians::NONE, Guardians::SOME);
    for text in &USUAL[4..9] {
        let problems = [
            lone(text, 5, None, Goal::Fewest, [any, some]),
            lone(text, 5, Some(4), Goal::MostSafe, [any, any]),
            lone(text, 5, Some(3), Goal::FewestUnguarded, [any, any]),
            lone(text, 4, None, Goal::Most, [none, any]),
            lone(text, 6, Some(4), Goal::Most, [none, any]),
        ];
        for problem in problems {
            let [chosen, swept, searched] =
                [None, Some("frontier"), Some("bitset")].map(|name| answers(&problem, name));
            assert!(chosen == swept && swept == searched, "{:?}", **problem);
        }
    }
}

#[test]
fn a_piece_with_too_many_routes_is_judged_by_the_evaluator() {
    for ranges in [[Guardians::NONE, Guardians::ANY], [Guardians::SOME; 2]] {
        let problem = lone("repeat(leap(1,2))", 6, Some(2), Goal::Most, ranges);
        assert!(!Ways::new(&problem, &Run::unlimited(true)).unwrap().is_complete());
        let answer = |name| {
            engine(problem.clone(), name).unwrap().count(
                2,
                &Orbits::trivial(36),
                &Run::unlimited(true),
            )
        };
        assert_eq!(answer(None), answer(Some("plain")));
    }
}
