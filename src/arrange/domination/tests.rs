use rand::RngExt;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::*;
use crate::arrange::problem::{Goal, Problem, Squad, Statement};
use crate::arrange::tests::agreement::{check_judged, subgroups};
use crate::board::{Board, Side, Topology};
use crate::eval::Mover;
use crate::lang::Library;

/// Pieces that blocking does not affect. Some guard one way only.
const PIECES: [&str; 8] = [
    "king",
    "wazir",
    "knight + fers",
    "queen",
    "rook",
    "bishop + wazir",
    "forward(king)",
    "step(1,0) + step(0,1) + step(-1,-1)",
];

fn random_problem(property: Property, seed: u64) -> (Arc<Problem>, Arc<GraphProblem>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (files, ranks) = *[(3, 3), (3, 3), (4, 2), (2, 5), (6, 1)].choose(rng).unwrap();
    let topology = *[Topology::Flat, Topology::Flat, Topology::Cylinder].choose(rng).unwrap();
    let board = Board::new(files, ranks).unwrap().with_topology(topology);
    let piece = Library::standard().piece(PIECES.choose(rng).unwrap()).unwrap();
    let squad =
        Squad { mover: Arc::new(Mover::new(&piece, Side::White, &board).unwrap()), count: None };
    let is_minimal = property == Property::Minimal;
    let goal = if is_minimal && rng.random() { Goal::Most } else { Goal::Fewest };
    let rule = if rng.random() { Rule::Cover } else { Rule::TotalCover };
    let cells: Vec<_> = board.cells().collect();
    let mut statement = Statement {
        minimal: is_minimal,
        connected: !is_minimal,
        ..Statement::new(board, vec![squad], goal)
    };
    (statement.occupied, statement.vacant) = rule.guardians();
    for (&cell, number) in cells.sample(rng, 3).collect::<Vec<_>>().into_iter().zip(0..) {
        match rng.random_bool(0.2) {
            true if number == 0 => statement.forbidden.push(cell),
            true => statement.given.push((cell, 0)),
            false => {}
        }
    }
    let problem = Problem::new(statement).unwrap();
    let (graph, _) = GraphProblem::new(&problem, rule, &Run::unlimited(true)).unwrap();
    (Arc::new(problem), Arc::new(graph))
}

/// The plain engine asks the evaluator, with blocking, and takes each piece away in turn.
fn check(property: Property) {
    let names = [Some("frontier"), Some("search"), None];
    for (seed, name) in (0..48).zip(names.into_iter().cycle()) {
        let (problem, graph) = random_problem(property, seed);
        let fresh = || engine(graph.clone(), property, problem.goal.most_is_best(), name).unwrap();
        check_judged(
            problem.clone(),
            &subgroups(&graph),
            &fresh,
            &format!("{name:?} on {:?}", **problem),
        );
    }
}

#[test]
fn minimal_coverings_agree_with_the_plain_engine() {
    check(Property::Minimal);
}

#[test]
fn connected_coverings_agree_with_the_plain_engine() {
    check(Property::Connected);
}
