//! Searches that are killed again and again, and resumed from their checkpoints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::*;
use crate::limits::Checkpoint;

/// Runs until so many nodes have been searched. Nothing is written at the end, as after a kill.
fn killed_after(
    nodes: u64,
    problem: &Arc<Problem>,
    query: &SolverQuery,
    saved: Checkpoint,
) -> Answer {
    let is_over = Arc::new(AtomicBool::new(false));
    let limits = Limits::none().with_cancel_flag(is_over.clone());
    let limits = limits.with_checkpoint(Some(Arc::new(saved)));
    let run = Run::unlimited(problem.goal.most_is_best()).with_limits(limits);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while run.nodes() < nodes && !is_over.load(Relaxed) {
                std::thread::sleep(Duration::from_micros(200));
            }
            is_over.store(true, Relaxed);
        });
        let answer = solve(problem, query, &run);
        is_over.store(true, Relaxed);
        answer.unwrap()
    })
}

#[test]
fn a_search_that_is_killed_and_resumed_gives_the_same_answer() {
    let unguards =
        |piece, side| unguard(&[(piece, Side::White, None)], &Board::new(side, side).unwrap());
    let coverings = |piece, side| {
        let (occupied, vacant) = Rule::Cover.guardians();
        Statement { occupied, vacant, goal: Goal::Fewest, ..unguards(piece, side) }
    };
    let twice = Guardians { least: 2, most: Some(2) };
    let foes = [Side::White, Side::Black].map(|side| ("queen", side, None));
    let cases = [
        (unguards("queen", 12), None),
        (unguards("king", 12), Some("frontier")),
        (coverings("queen", 9), Some("search")),
        (coverings("knight", 8), Some("frontier")),
        (unguards("queen", 9), Some("general-bitset")),
        (unguards("grasshopper", 5), Some("general-frontier")),
        (Statement { occupied: twice, ..unguards("queen", 7) }, Some("general-lines")),
        (
            Statement { sides: 2, ..unguard(&foes, &Board::new(7, 7).unwrap()) },
            Some("general-biclique"),
        ),
    ];
    let mut kills = 0;
    for (statement, engine) in cases {
        let problem = Arc::new(Problem::new(statement).unwrap());
        let query = SolverQuery { engine: engine.map(String::from), ..SolverQuery::default() };
        let run = Run::unlimited(problem.goal.most_is_best());
        let whole = solve(&problem, &query, &run).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut nodes = run.nodes() / 8 + 1;
        let resumed = loop {
            let path = folder.path().join("saved");
            let mut saved = Checkpoint::open(&path, String::new(), String::new()).unwrap();
            saved.period = Duration::from_millis(2);
            let answer = killed_after(nodes, &problem, &query, saved);
            if answer.stop.is_none() {
                break answer;
            }
            (kills, nodes) = (kills + 1, nodes + nodes / 2 + 1);
        };
        assert_eq!((resumed.score, resumed.fixed), (whole.score, whole.fixed), "{engine:?}");
    }
    assert!(kills >= 3, "only {kills} runs were cut short");
}
