//! The evaluator against the plain walker, against every position of small boards, and against
//! cases worked by hand.

mod assertions;
mod automata;
mod conditions;
mod facts;
mod limits;
mod notation;
mod popeye;
mod positions;
mod proofs;
mod reference;
mod walks;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::*;
use crate::board::{Board, Cell, Side};
use crate::lang::{Library, Piece};
use crate::limits::Limits;

fn piece(text: &str) -> Piece {
    Library::standard().piece(text).unwrap()
}

fn cells(names: &str) -> Vec<Cell> {
    names.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

/// A size, then perhaps a topology, then any holes.
fn board(text: &str) -> Board {
    let (size, rest) = text.split_once(' ').unwrap_or((text, ""));
    rest.split_whitespace().fold(size.parse().unwrap(), |board: Board, word| match word.parse() {
        Ok(topology) => board.with_topology(topology),
        Err(_) => board.with_holes(cells(word)).unwrap(),
    })
}

fn mover(text: &str, on: &str) -> Mover {
    Mover::new(&piece(text), Side::White, &board(on)).unwrap()
}

/// Every way to fill the cells but one with these contents.
fn fillings<'a>(board: &Board, origin: usize, contents: &[Content<'a>]) -> Vec<Vec<Content<'a>>> {
    let mut all = vec![vec![Content::Vacant; board.area()]];
    for index in board.indices().filter(|&index| index != origin) {
        let with = |mut filling: Vec<Content<'a>>, content| {
            filling[index] = content;
            filling
        };
        all = all.iter().flat_map(|one| contents.iter().map(|&c| with(one.clone(), c))).collect();
    }
    all
}

/// `None` if the piece is refused.
fn random_mover(rng: &mut ChaCha8Rng, longest: u32) -> Option<Mover> {
    let depth = random::pick(rng, &[1, 2, 2, 3]);
    let piece = Library::standard().piece(&random::expression(rng, depth)).ok()?;
    Mover::new(&piece, random::pick(rng, &[Side::White, Side::Black]), &random::board(rng, longest))
        .ok()
}

/// Runs a check on the pieces of so many seeds, less the few that are refused or that the
/// check declines. Says how many were checked.
fn for_random_movers(
    seeds: u64,
    longest: u32,
    check: impl Fn(&Mover, &mut ChaCha8Rng) -> bool,
) -> u64 {
    let seeds = std::env::var("LEAPRIDER_SEEDS").map_or(seeds, |seeds| seeds.parse().unwrap());
    let mut checked = 0;
    for seed in 0..seeds {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        if let Some(mover) = random_mover(rng, longest) {
            println!("seed {seed}: {} {:?} on {:?}", mover.side, mover.piece, mover.board);
            checked += u64::from(check(&mover, rng));
        }
    }
    assert!(checked * 10 > seeds * 8, "only {checked} of {seeds} pieces were checked");
    checked
}

fn ground(mover: &Mover, set: u64) -> impl Ground<'_> {
    move |index| if set >> index & 1 == 1 { mover.content() } else { Content::Vacant }
}
