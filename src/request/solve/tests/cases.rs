//! Random requests, each with every arrangement that answers it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::brute::{Brute, Placed};
use crate::board::{Board, Cell, Side, Topology};
use crate::eval::Mover;
use crate::eval::random::{self, pick};
use crate::lang::Library;
use crate::request::solve::{Objective, ProblemKind, SolveRequest};
use crate::text::listed;

const ANY: (usize, usize) = (0, usize::MAX);
const SYMMETRIC: [&str; 6] = [
    "leap(0,1)",
    "leap(1,1)",
    "leap(1,2)",
    "ride(0,1)",
    "ride(1,1) + leap(0,2)",
    "ride(0,1) over again(leap(0,1))",
];

/// With only some of the symmetries, or with some only where the sides are swapped or shifted.
const LOPSIDED: [&str; 5] = [
    "step(1,1) + step(-1,1)",
    "step(0,1)",
    "step(1,0) + step(0,1)",
    "from(dark, leap(0,1))",
    "step(1,2) + step(2,-1) + step(-1,-2) + step(-2,1)",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cast {
    OnePiece,
    Army,
    TwoSides,
}

pub(super) struct Case {
    pub request: SolveRequest,
    pub brute: Brute,
    /// Every valid arrangement with its score, which for two sides is the number on each.
    pub valid: Vec<(usize, Placed)>,
    /// The score that is asked about, if any arrangement has it.
    pub score: Option<usize>,
}

fn board(rng: &mut ChaCha8Rng, most_cells: usize) -> Board {
    if rng.random_bool(0.15) {
        // The fewest cells on which a quarter turn can come without a mirror.
        let holes = "a1 a4 d1 d4 b2 b3 c2 c3".split(' ').map(|cell| cell.parse().unwrap());
        let topology = pick(rng, &[Topology::Flat, Topology::Torus]);
        return Board::new(4, 4).unwrap().with_topology(topology).with_holes(holes).unwrap();
    }
    let mut boards = std::iter::repeat_with(|| random::board(rng, 5));
    boards.find(|board| board.cells().count() <= most_cells).unwrap()
}

impl Case {
    /// `None` if a random piece is refused.
    pub(super) fn random(cast: Cast, seed: u64) -> Option<Case> {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (library, two_sided) = (Library::standard(), cast == Cast::TwoSides);
        let board = board(rng, if cast == Cast::OnePiece { 10 } else { 6 });
        let mut piece = || match rng.random_range(0..10) {
            0..5 => library.piece(pick(rng, &SYMMETRIC)).ok(),
            5..7 => library.piece(pick(rng, &LOPSIDED)).ok(),
            _ => library.piece(&random::expression(rng, 2)).ok(),
        };
        let (first, second) = (piece()?, piece()?);
        let pieces = match cast {
            Cast::OnePiece => vec![(&first, Side::White)],
            Cast::Army if first.kind() == second.kind() => return None,
            Cast::Army => vec![(&first, Side::White), (&second, Side::White)],
            Cast::TwoSides => vec![(&first, Side::White), (&first, Side::Black)],
        };
        let mover = |&(piece, side)| Mover::new(piece, side, &board).ok().map(Arc::new);
        let movers: Vec<_> = pieces.iter().map(mover).collect::<Option<_>>()?;

        let cells: Vec<Cell> = board.cells().collect();
        let (mut given, mut forbidden) = (Placed::new(), BTreeSet::new());
        if rng.random_bool(0.25) {
            given.insert((pick(rng, &cells), rng.random_range(0..movers.len())));
        }
        forbidden.extend((0..pick(rng, &[0, 0, 0, 1, 2])).map(|_| pick(rng, &cells)));
        forbidden.retain(|&cell| given.iter().all(|&(other, _)| other != cell));
        let named = |&(cell, mover): &(Cell, usize)| match cast {
            Cast::OnePiece => cell.to_string(),
            Cast::Army => format!("{} {cell}", movers[mover].piece),
            Cast::TwoSides => format!("{} {cell}", movers[mover].side),
        };
        let text = |words: Vec<String>| (!words.is_empty()).then(|| listed(words));
        let set = rng.random_range(1..=2);
        let mut request = SolveRequest {
            piece: (cast != Cast::Army).then(|| first.to_string()),
            army: (cast == Cast::Army).then(|| format!("{first} {set}, {second} *")),
            board: Some(board.to_string()),
            topology: board.topology(),
            holes: text(board.holes().map(String::from).collect()),
            given: text(given.iter().map(named).collect()),
            forbid: text(forbidden.iter().map(Cell::to_string).collect()),
            two_sided,
            ..SolveRequest::default()
        };
        let [occupied, vacant] = choose_problem(&mut request, rng);
        let counts_safe = matches!(request.goal, Some(Objective::MostSafe | Objective::FewestSafe));
        let size = (counts_safe || rng.random_bool(0.2)).then(|| set + rng.random_range(1..=2));
        if size.is_some() && !counts_safe {
            request.goal = None;
        }
        request.size = size.map(|size| size.to_string());

        let brute = Brute { board, movers, given, forbidden, two_sided };
        let valid = brute.positions().into_iter().filter_map(|(placed, guardians)| {
            let is_occupied = |cell: &Cell| placed.iter().any(|(at, _)| at == cell);
            let firsts = placed.iter().filter(|&&(_, mover)| mover == 0).count();
            let pieces = if two_sided { firsts } else { placed.len() };
            let is_valid = guardians.iter().all(|(cell, number)| {
                let (least, most) = if is_occupied(cell) { occupied } else { vacant };
                (least..=most).contains(number)
            }) && (cast != Cast::Army || firsts == set)
                && (!two_sided || 2 * firsts == placed.len())
                && size.is_none_or(|size| size == pieces);
            let safe = guardians.iter().filter(|&(cell, &n)| n == 0 && !is_occupied(cell)).count();
            is_valid.then_some((if counts_safe { safe } else { pieces }, placed))
        });
        let valid: Vec<_> = valid.collect();
        let scores = valid.iter().map(|(score, _)| *score);
        let wants_most = request.problem == ProblemKind::Unguard
            || matches!(request.goal, Some(Objective::Most | Objective::MostSafe));
        let score = if wants_most { scores.max() } else { scores.min() };
        Some(Case { request, brute, valid, score })
    }

    pub(super) fn with_score(&self, wanted: Option<usize>) -> BTreeSet<&Placed> {
        let all = self.valid.iter().filter(|(score, _)| Some(*score) == wanted);
        all.map(|(_, placed)| placed).collect()
    }
}

/// Gives the guardians that an occupied cell and a vacant one may have.
fn choose_problem(request: &mut SolveRequest, rng: &mut ChaCha8Rng) -> [(usize, usize); 2] {
    let (none, some) = ((0, 0), (1, usize::MAX));
    let range = |rng: &mut _| pick(rng, &[ANY, ANY, none, some, (1, 1), (0, 1), (2, usize::MAX)]);
    let (problem, ranges) = match rng.random_range(0..8) {
        0..=2 => (ProblemKind::Unguard, [none, ANY]),
        3 => (ProblemKind::Cover, [ANY, some]),
        4 => (ProblemKind::TotalCover, [some, some]),
        5 => (ProblemKind::IndependentCover, [none, some]),
        _ => (ProblemKind::Arrange, [range(rng), range(rng)]),
    };
    request.problem = problem;
    if problem == ProblemKind::Arrange {
        [request.occupied, request.vacant] = ranges.map(|(least, most)| match most {
            usize::MAX => Some(format!("{least}..")),
            _ => Some(format!("{least}..{most}")),
        });
        let goals =
            [Objective::Most, Objective::Fewest, Objective::MostSafe, Objective::FewestSafe];
        request.goal = Some(pick(rng, &goals));
    }
    ranges
}
