use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::bound::Relaxation;
use super::bound::cliques;
use super::conflicts::Conflicts;
use super::search::Search;
use super::search::priced::Priced;
use super::search::tree::Searcher;
use super::*;
use crate::arrange::driver::engine::Engine;
use crate::arrange::driver::run::{Run, Shard};
use crate::arrange::problem::graph::{GraphProblem, Rule};
use crate::arrange::problem::judge::Judge;
use crate::arrange::shared::counts::Window;
use crate::arrange::symmetry::orbits::Orbits;
use crate::arrange::tests::agreement::{self, Lines};
use crate::board::{Board, Topology};
use crate::limits::{Limits, Stop};

fn agrees_with_plain(name: Option<&str>, seeds: std::ops::Range<u64>) {
    let accepts = |&seed: &u64| {
        let problem =
            agreement::random_problem(Rule::Unguard, [9, 12, 16, 16][seed as usize % 4], seed);
        agreement::check(problem, &|problem| engine(problem, name))
    };
    let accepted = seeds.clone().filter(accepts).count();
    assert!(accepted * 4 > seeds.count(), "{name:?} accepted only {accepted}");
}

#[test]
fn the_chosen_engine_agrees_with_the_plain_one() {
    agrees_with_plain(None, 0..60);
}

#[test]
fn each_named_engine_agrees_with_the_plain_one() {
    for (first, name) in (100..).step_by(100).zip(ENGINES) {
        agrees_with_plain(Some(name), first..first + 50);
    }
}

fn board(width: u32, height: u32, topology: Topology) -> Board {
    Board::new(width, height).unwrap().with_topology(topology)
}

fn problem(board: &Board, piece: &Lines) -> Arc<GraphProblem> {
    Arc::new(agreement::problem(Rule::Unguard, board, piece))
}

fn both_rides() -> Lines {
    Lines::ride(0, 1) + Lines::ride(1, 1)
}

fn both_steps() -> Lines {
    Lines::leap(0, 1) + Lines::leap(1, 1)
}

/// The best score, and the counts at so many below it under each group.
fn answers(
    engine: &mut dyn Engine,
    problem: &GraphProblem,
    short: usize,
    groups: &[Orbits],
) -> (usize, Vec<BigUint>) {
    let run = Run::unlimited(true);
    let Some(best) = engine.best(true, &run).unwrap() else { return (0, Vec::new()) };
    assert_eq!(problem.score(&best), Some(best.len()));
    let score = best.len().saturating_sub(short);
    (best.len(), groups.iter().map(|orbits| engine.count(score, orbits, &run).unwrap()).collect())
}

fn best_and_total(board: &Board, piece: &Lines) -> (usize, String) {
    let problem = problem(board, piece);
    let groups = [Orbits::trivial(problem.guards.len())];
    let (best, counts) =
        answers(&mut *engine(problem.clone(), None).unwrap(), &problem, 0, &groups);
    (best, counts[0].to_string())
}

#[test]
fn the_engines_agree_with_one_another_beyond_the_plain_one() {
    for seed in 0..60 {
        let problem =
            Arc::new(agreement::random_problem(Rule::Unguard, [36, 49][seed as usize % 2], seed));
        let (groups, short) = (agreement::subgroups(&problem), usize::from(seed % 4 == 0));
        let expected =
            answers(&mut *engine(problem.clone(), None).unwrap(), &problem, short, &groups);
        let is_few = expected.1.first().is_none_or(|total| total.bits() < 14);
        for &name in
            ENGINES.iter().filter(|&&name| is_few && name != "clusters" || name == "frontier")
        {
            if let Some(mut engine) = engine(problem.clone(), Some(name)) {
                assert_eq!(
                    answers(&mut *engine, &problem, short, &groups),
                    expected,
                    "{name}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn clusters_agree_with_the_sweep_on_few_pieces() {
    let mut compared = 0;
    for seed in 0..40 {
        let problem = Arc::new(agreement::random_problem(Rule::Unguard, 49, seed));
        let run = Run::unlimited(true);
        let [mut clusters, mut sweep] =
            ["clusters", "frontier"].map(|name| engine(problem.clone(), Some(name)).unwrap());
        for orbits in agreement::subgroups(&problem) {
            let counts = clusters.count_each(6, &orbits, &run);
            assert_eq!(counts, sweep.count_each(6, &orbits, &run), "seed {seed}");
            compared += usize::from(counts.unwrap()[6].bits() > 0);
        }
    }
    assert!(compared > 40, "only {compared}");
}

/// The totals are from the OEIS: A000170, A018807, and the square of a central binomial.
#[test]
fn known_totals_come_out() {
    let square = |side| board(side, side, Topology::Flat);
    assert_eq!(best_and_total(&square(11), &both_rides()), (11, "2680".into()));
    assert_eq!(best_and_total(&square(16), &both_steps()), (64, "254977173389319".into()));
    assert_eq!(
        best_and_total(&square(30), &Lines::leap(1, 1)),
        (450, 155_117_520u64.pow(2).to_string())
    );
    // These layers have several chunks and many offspring, which are merged in waves.
    assert_eq!(best_and_total(&square(16), &Lines::ride(0, 1)), (16, "20922789888000".into()));
}

#[test]
fn a_long_strip_is_counted_past_any_machine_word() {
    let total = (BigUint::from(2u8).pow(500) * 501u32).to_string();
    assert_eq!(best_and_total(&board(1000, 2, Topology::Flat), &both_steps()), (500, total));
}

#[test]
fn the_local_search_meets_the_bound_on_a_board_beyond_search() {
    let problem = problem(&board(40, 40, Topology::Flat), &both_rides());
    assert_eq!(answers(&mut *engine(problem.clone(), None).unwrap(), &problem, 0, &[]).0, 40);
}

#[test]
fn a_listing_starts_at_once_on_a_board_beyond_search() {
    let problem = problem(&board(40, 40, Topology::Flat), &both_rides());
    let (mut scores, orbits) = (Vec::new(), Orbits::trivial(problem.guards.len()));
    for size in [39, 41] {
        let mut engine = engine(problem.clone(), None).unwrap();
        let listing = engine.list(size, &orbits, &Run::unlimited(true), &mut |arrangement| {
            scores.push(problem.score(arrangement));
            ControlFlow::Break(())
        });
        listing.unwrap();
    }
    assert_eq!(scores, [Some(39)]);
}

#[test]
fn shards_share_out_a_long_search() {
    for (topology, side, total) in [(Topology::Flat, 12, 14200u32), (Topology::Torus, 13, 4524)] {
        let problem = problem(&board(side, side, topology), &both_rides());
        let share = |index| {
            let run = Run::unlimited(true).with_shard(Shard { index, count: 4 });
            let orbits = Orbits::trivial(problem.guards.len());
            engine(problem.clone(), None).unwrap().count(side as usize, &orbits, &run).unwrap()
        };
        let shares: Vec<BigUint> = (0..4).map(share).collect();
        assert_eq!(shares.iter().sum::<BigUint>(), total.into());
        assert!(shares.iter().all(|share| *share < (total / 2).into()), "{shares:?}");
    }
}

#[test]
fn a_sweep_that_lacks_memory_is_done_in_parts_or_gives_way_to_a_search() {
    let problem = problem(&board(10, 10, Topology::Flat), &Lines::ride(0, 1));
    let count = |memory| {
        let run = Run::unlimited(true).with_limits(Limits::new(None, memory));
        let mut engine = engine(problem.clone(), None).unwrap();
        (engine.count(10, &Orbits::trivial(100), &run), engine.name())
    };
    assert_eq!(count(usize::MAX), (Ok(3_628_800u32.into()), "frontier"));
    assert_eq!(count(100_000), (Ok(3_628_800u32.into()), "frontier"));
    assert_eq!(count(1000).0, Err(Stop::Memory));

    // A listing needs all its paths at once.
    let run = Run::unlimited(true).with_limits(Limits::new(None, 100_000));
    let (mut engine, mut listed) = (engine(problem.clone(), None).unwrap(), 0);
    let listing = engine.list(10, &Orbits::trivial(100), &run, &mut |_| {
        listed += 1;
        crate::arrange::go_on_if(listed < 5)
    });
    assert_eq!((listing, listed, engine.name()), (Ok(()), 5, "bitset"));
}

#[test]
fn odd_cycles_lower_the_bound_and_lose_no_set() {
    let run = Run::unlimited(true);
    for problem in [
        problem(&board(7, 7, Topology::Torus), &Lines::leap(1, 2)),
        problem(&board(7, 7, Topology::Flat), &(Lines::leap(0, 1) + Lines::leap(2, 2))),
        problem(&board(7, 5, Topology::Cylinder), &Lines::leap(0, 1)),
    ] {
        let (graph, _) = Conflicts::of(&problem, &run).unwrap().unwrap();
        let (graph, symmetries) = (Arc::new(graph), problem.symmetries.clone());
        let partition = cliques::partition(&graph, &run).unwrap();
        let relaxation = Relaxation::new(&graph, &partition, &run).unwrap();
        let tighter = relaxation.with_cycles(&graph, &symmetries, &run).unwrap().unwrap();
        assert!(tighter.ceiling() < relaxation.ceiling());
        let search = Searcher { tree: Priced::new(&graph, &tighter), symmetries };
        let mut sweep = engine(problem.clone(), Some("frontier")).unwrap();
        let (best, totals) = answers(&mut *sweep, &problem, 0, &[Orbits::trivial(graph.len())]);
        let window = Window { least: best, most: graph.len() };
        let counts = search.count(window, 0, Shard::WHOLE, &run).unwrap();
        assert_eq!(Vec::from_iter(counts), [(best, totals[0].clone())]);
    }
}
