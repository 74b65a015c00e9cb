//! Guard sets on 8x8 against shakmaty's `attacks`, and fairy pieces against the queen.

use std::hint::black_box;
use std::time::Instant;

use leaprider::{Board, GuardTable, Library, Side};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use shakmaty::{Bitboard, Color, Piece, Role, Square, attacks};

const POSITIONS: usize = 4096;
/// The least time of so many passes counts, since other work can only slow a pass.
const PASSES: usize = 300;
const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// A piece in a position. `kind` is twice its role's place in `NAMES`, and one more for Black.
struct Query {
    kind: usize,
    piece: Piece,
    cell: Square,
    occupied: u64,
}

/// Every piece of random positions with 8 to 32 pieces, drawn from this army.
fn queries(army: &[Role]) -> Vec<Query> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (mut cells, mut queries) = (Square::ALL, Vec::new());
    for _ in 0..POSITIONS {
        cells.shuffle(&mut rng);
        let taken = &cells[..rng.random_range(8..=32)];
        let occupied = taken.iter().map(|&cell| 1u64 << cell as u32).sum();
        for &cell in taken {
            let (role, is_black) = (*army.choose(&mut rng).unwrap(), rng.random_bool(0.5));
            let piece = Piece { role, color: Color::from_white(!is_black) };
            queries.push(Query {
                kind: 2 * (role as usize - 1) + usize::from(is_black),
                piece,
                cell,
                occupied,
            });
        }
    }
    queries
}

/// Nanoseconds for each query, by two methods whose passes take turns.
fn race(
    queries: &[Query],
    first: impl Fn(&Query) -> u64,
    second: impl Fn(&Query) -> u64,
) -> (f64, f64) {
    let passes = (0..PASSES).map(|_| (pass(queries, &first), pass(queries, &second)));
    passes.reduce(|least, next| (least.0.min(next.0), least.1.min(next.1))).unwrap()
}

fn pass(queries: &[Query], guards: impl Fn(&Query) -> u64) -> f64 {
    let start = Instant::now();
    black_box(black_box(queries).iter().fold(0u64, |sum, query| sum.wrapping_add(guards(query))));
    start.elapsed().as_secs_f64() * 1e9 / queries.len() as f64
}

fn main() -> Result<(), leaprider::Error> {
    let mut library = Library::standard();
    library
        .load_text("user", "wizard = leap(1,3) + leap(1,1)\nmy_queen = ride(1,1) + ride(1,0)")?;
    let table = |name: &str, side| GuardTable::new(&library.piece(name)?, side, &Board::standard());
    let sides = NAMES.iter().flat_map(|name| [table(name, Side::White), table(name, Side::Black)]);
    let tables: Vec<GuardTable> = sides.collect::<Result<_, _>>()?;
    let ours = |query: &Query| tables[query.kind].guards(query.cell as usize, query.occupied);
    let peer =
        |query: &Query| attacks::attacks(query.cell, query.piece, Bitboard(query.occupied)).0;

    println!("| Pieces | Leaprider, ns | shakmaty, ns | Ratio |\n|---|--:|--:|--:|");
    use Role::*;
    let chess_set =
        [vec![Pawn; 8], vec![Knight, Knight, Bishop, Bishop, Rook, Rook, Queen, King]].concat();
    let armies = [
        ("a chess set", &chess_set[..]),
        ("queens", &[Queen]),
        ("rooks", &[Rook]),
        ("knights", &[Knight]),
    ];
    for (name, army) in armies {
        let queries = queries(army);
        assert!(
            queries.iter().all(|query| ours(query) == peer(query)),
            "the two disagree on {name}"
        );
        let (ours, peer) = race(&queries, ours, peer);
        println!("| {name} | {ours:.2} | {peer:.2} | {:.2} |", ours / peer);
    }

    println!("\n| Piece | ns | Ratio to the queen |\n|---|--:|--:|");
    let queries = queries(&[Queen]);
    let guards =
        |table: &GuardTable, query: &Query| table.guards(query.cell as usize, query.occupied);
    let queen = table("queen", Side::White)?;
    for name in ["my_queen", "wizard", "grasshopper", "pao", "mao", "rose"] {
        let piece = table(name, Side::White)?;
        let (piece, queen) = race(&queries, |q| guards(&piece, q), |q| guards(&queen, q));
        println!("| {name} | {piece:.2} | {:.2} |", piece / queen);
    }
    Ok(())
}
