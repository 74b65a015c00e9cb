//! Every fast path against the plain walker, on random pieces, boards and positions.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::content::Ground;
use super::plain::Walker;
use super::*;
use crate::board::{Bits, Motion, Side, Symmetry};
use crate::lang::{Kind, Library};

/// `None` if the piece is refused.
fn random_mover(rng: &mut ChaCha8Rng, longest: u32) -> Option<Mover> {
    let depth = random::pick(rng, &[1, 2, 2, 3]);
    let piece = Library::standard().piece(&random::expression(rng, depth)).ok()?;
    Mover::new(&piece, random::pick(rng, &[Side::White, Side::Black]), &random::board(rng, longest))
        .ok()
}

/// Runs a check on the pieces of so many seeds, less the few that are refused or that the
/// check declines.
fn for_random_movers(seeds: u64, longest: u32, check: impl Fn(&Mover, &mut ChaCha8Rng) -> bool) {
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
}

#[test]
fn walks_routes_and_tables_agree_with_the_plain_walker() {
    for_random_movers(400, 6, agreement::check);
}

#[test]
fn guards_agree_on_boards_too_large_for_tables() {
    for_random_movers(40, 11, agreement::check);
}

/// Every position of the one piece, as sets of indices.
fn all_positions(mover: &Mover) -> impl Iterator<Item = u64> {
    let cells: u64 = mover.board.indices().map(|index| 1 << index).sum();
    (0..=cells).filter(move |set| set & !cells == 0)
}

fn ground(mover: &Mover, set: u64) -> impl Ground<'_> {
    move |index| if set >> index & 1 == 1 { mover.content() } else { Content::Vacant }
}

#[test]
fn blocking_is_ignored_only_where_it_changes_nothing() {
    let harmless = std::cell::Cell::new([0, 0]);
    for_random_movers(300, 3, |mover, _| {
        let Blocking { harmless_to_unguards, harmless_to_coverings } = mover.blocking();
        let [unguards, coverings] = harmless.get();
        harmless.set([
            unguards + u32::from(harmless_to_unguards),
            coverings + u32::from(harmless_to_coverings),
        ]);
        for set in all_positions(mover) {
            let guarded = |seen: u64| {
                let guards =
                    Bits([set]).iter().flat_map(|from| mover.guards(from, &ground(mover, seen)));
                guards.collect::<Bits<1>>().0[0]
            };
            let (true_guards, fixed_guards) = (guarded(set), guarded(0));
            if harmless_to_unguards {
                assert_eq!(true_guards & set == 0, fixed_guards & set == 0);
                assert!(true_guards & set != 0 || true_guards == fixed_guards);
            }
            assert!(!harmless_to_coverings || true_guards == fixed_guards);
        }
        true
    });
    assert!(harmless.get().iter().all(|&count| count > 60));
}

#[test]
fn a_symmetry_is_shared_exactly_when_every_position_keeps_it() {
    for_random_movers(150, 3, |mover, _| {
        let (board, Ok(shared)) = (&mover.board, mover.symmetries()) else { return false };
        for symmetry in
            Symmetry::ALL.into_iter().filter(|symmetry| Motion::from(*symmetry).preserves(board))
        {
            let image = |index| board.index(symmetry.of_cell(board.cell(index), board));
            let word = |cells: Vec<usize>| cells.into_iter().collect::<Bits<1>>();
            let mapped = |cells: Bits<1>| cells.iter().map(image).collect::<Bits<1>>();
            let plays = |from, set: Bits<1>| {
                let ground = ground(mover, set.0[0]);
                [word(mover.guards(from, &ground)), word(mover.moves(from, &ground))]
            };
            let is_kept = all_positions(mover).map(|set| Bits([set])).all(|set| {
                set.iter()
                    .all(|from| plays(from, set).map(mapped) == plays(image(from), mapped(set)))
            });
            // These positions have one side and one kind, so they cannot show every difference.
            let is_blind =
                ["take", "friend", "enemy", "kind"].iter().all(|w| !mover.piece.name().contains(w));
            assert!(
                if shared.contains(&symmetry) { is_kept } else { !is_kept || !is_blind },
                "{symmetry:?}"
            );
        }
        true
    });
}

#[test]
fn a_difference_between_pieces_shows_in_its_position() {
    for_random_movers(150, 4, |mover, rng| {
        let text = format!("{} + {}", mover.piece, random::expression(rng, 2));
        let Ok(piece) = Library::standard().piece(&text) else { return false };
        let Ok(other) = Mover::new(&piece, mover.side, &mover.board) else { return false };
        let Ok(difference) = mover.difference(&other, mover.board.indices()) else { return false };
        let walker = Walker::new(&mover.board, mover.side);
        let differ = |origin, contents: &[Content]| {
            let play = |mover: &Mover| {
                let routes = mover.piece.routes();
                (walker.moves(routes, origin, contents), walker.guards(routes, origin, contents))
            };
            play(mover) != play(&other)
        };
        let mut contents = vec![Content::Vacant; mover.board.area()];
        if let Some(Difference { origin, others }) = &difference {
            others.iter().for_each(|(cell, tenant)| {
                contents[*cell] = Content::Piece(tenant.side, &tenant.kind)
            });
            assert!(differ(*origin, &contents) || walker.gave_up(), "{text}");
        } else {
            for content in contents.iter_mut().filter(|_| rng.random_bool(0.3)) {
                *content = Content::Piece(Side::Black, &Kind::Inert);
            }
            assert!(!differ(0, &contents) || walker.gave_up(), "{text}");
        }
        !walker.gave_up()
    });
}
