//! The driver and the symmetries of problems, on cases worked by hand.

pub(super) mod agreement;
mod resuming;

use std::sync::Arc;

use super::problem::Mapping;
use super::*;
use crate::board::Symmetry;
use crate::board::{Board, Side, Topology};
use crate::eval::Mover;
use crate::lang::Library;
use crate::limits::Limits;

fn unguard(army: &[(&str, Side, Option<usize>)], board: &Board) -> Statement {
    let squad = |&(text, side, count): &(&str, Side, Option<usize>)| {
        let piece = Library::standard().piece(text).unwrap();
        Squad { mover: Arc::new(Mover::new(&piece, side, board).unwrap()), count }
    };
    let squads = army.iter().map(squad).collect();
    Statement { occupied: Guardians::NONE, ..Statement::new(board.clone(), squads, Goal::Most) }
}

fn wazirs(board: &Board) -> Statement {
    unguard(&[("leap(0,1)", Side::White, None)], board)
}

#[test]
fn a_stopped_search_has_a_score_only_where_an_example_meets_the_bound() {
    let problem = Problem::new(wazirs(&Board::new(5, 1).unwrap())).unwrap();
    let stopped = |size, found: &[Placement], bound| {
        let (run, query) = (Run::unlimited(true), SolverQuery { size, ..SolverQuery::default() });
        if !found.is_empty() {
            run.found(found.len(), found);
        }
        run.proved(bound);
        let answer = Answer::abandoned(&problem, &query, &run, Stop::Time).unwrap();
        assert_eq!(answer.stop, Some(Stop::Time));
        (answer.score, answer.bounds, answer.example.map(|(score, _)| score))
    };
    assert_eq!(stopped(None, &[0, 2], 3), (None, [2, 3], Some(2)));
    assert_eq!(stopped(None, &[0, 2, 4], 3), (Some(3), [3, 3], Some(3)));
    assert_eq!(stopped(Some(2), &[0, 2], 4), (Some(2), [2, 2], Some(2)));
    assert_eq!(stopped(Some(3), &[0, 2], 4), (None, [3, 3], None));
    assert_eq!(stopped(Some(4), &[], 4), (None, [4, 4], None));

    let unstarted = Answer::unstarted(&problem, &SolverQuery::default(), Stop::Memory);
    assert_eq!((unstarted.stop, unstarted.bounds), (Some(Stop::Memory), [0, 5]));
}

#[test]
fn with_any_memory_an_answer_is_right_or_says_that_it_stopped() {
    let problem = Arc::new(Problem::new(wazirs(&Board::new(4, 3).unwrap())).unwrap());
    for (engine, size) in [(None, None), (Some("general"), None), (Some("general"), Some(6))] {
        let query =
            SolverQuery { engine: engine.map(String::from), size, ..SolverQuery::default() };
        let stops = [0, 1 << 8, 1 << 12, 1 << 16, 1 << 30].map(|bytes| {
            let run = Run::unlimited(true).with_limits(Limits::new(None, bytes));
            let answer = solve(&problem, &query, &run).unwrap();
            assert!(answer.score == Some(6) || answer.score.is_none() && answer.stop.is_some());
            assert!(answer.fixed.first().is_none_or(|total| total[..] == [2u32.into()]));
            answer.stop
        });
        assert_eq!([stops[0], stops[4]], [Some(Stop::Memory), None]);
    }
}

#[test]
fn a_size_may_fill_the_board_and_no_more() {
    let board = Board::new(2, 2).unwrap();
    let problem = Problem::new(unguard(&[("leap(1,2)", Side::White, None)], &board));
    let problem = Arc::new(problem.unwrap());
    for (size, score) in [(4, Some(4)), (5, None), (usize::MAX, None)] {
        let query = SolverQuery { size: Some(size), ..SolverQuery::default() };
        assert_eq!(solve(&problem, &query, &Run::unlimited(true)).unwrap().score, score);
    }
}

fn symmetries(statement: Statement) -> Vec<(Symmetry, bool)> {
    let name = |mapping: &Mapping| (mapping.symmetry, mapping.recolouring.of(0) != 0);
    Problem::new(statement).unwrap().symmetries.iter().map(name).collect()
}

#[test]
fn sides_are_swapped_only_if_they_have_the_same_army() {
    let board = Board::new(3, 2).unwrap();
    let sides = |white, black: (&str, Option<usize>)| {
        let army = [(white, Side::White, Some(1)), (black.0, Side::Black, black.1)];
        symmetries(Statement { sides: 2, ..unguard(&army, &board) })
    };
    let (pawn, kept) =
        ("step(0,1)", [(Symmetry::IDENTITY, false), (Symmetry::MIRROR_FILES, false)]);
    let swapped = [(Symmetry::HALF_TURN, true), (Symmetry::MIRROR_RANKS, true)];
    assert_eq!(sides(pawn, (pawn, Some(1))), [kept, swapped].concat());
    assert_eq!(sides(pawn, (pawn, None)), kept);
    assert_eq!(sides(pawn, ("step(0,1) + nothing", Some(1))), kept);
}

#[test]
fn opposite_colours_allow_only_motions_that_keep_or_swap_the_colours() {
    // Round three files, a shift changes the colour of some cells and not of others.
    for (files, shifts) in [(4, 1), (3, 0)] {
        let board = Board::new(files, 3).unwrap().with_topology(Topology::Cylinder);
        let statement = unguard(&[("step(0,2) + step(0,-2)", Side::White, Some(2))], &board);
        let problem = Problem::new(Statement { opposite_colours: true, ..statement }).unwrap();
        assert_eq!((problem.symmetries.len(), problem.shifts.len()), (4, shifts));
    }
}

#[test]
fn the_shifts_of_a_problem_are_given_by_their_shortest() {
    let torus = Board::new(4, 4).unwrap().with_topology(Topology::Torus);
    let images_of_a1 = |forbidden: &str| {
        let forbidden = forbidden.split_whitespace().map(|cell| cell.parse().unwrap()).collect();
        let problem = Problem::new(Statement { forbidden, ..wazirs(&torus) }).unwrap();
        Vec::from_iter(problem.shifts.iter().map(|shift| problem.cell_of(shift[0]).to_string()))
    };
    assert_eq!(images_of_a1(""), ["b1", "a2"]);
    assert_eq!(images_of_a1("a1 c1 b3 d3"), ["c1", "b3"]);
    assert_eq!(images_of_a1("a1 b2 c3 d4"), ["b2"]);
    assert_eq!(images_of_a1("a1"), [""; 0]);
}
