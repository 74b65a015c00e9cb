//! Holds the evaluator to the plain walker, for property tests and fuzzing.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;

use super::plain::Walker;
use crate::eval::content::Content;
use crate::eval::demands::{Aim, Contents, Tenant};
use crate::eval::mover::Mover;

use crate::board::{Bits, Side};
use crate::lang::Kind;

/// Panics if walks, lists of routes or tables differ from the plain walker in a few random positions.
/// Says whether the walker finished them all.
pub(crate) fn check(mover: &Mover, rng: &mut ChaCha8Rng) -> bool {
    let kinds = [Kind::Inert, mover.piece.kind().clone()];
    let tenants: Vec<Tenant> = (0..4)
        .map(|n| Tenant { side: [Side::White, Side::Black][n % 2], kind: kinds[n / 2].clone() })
        .collect();
    let walker = Walker::new(&mover.board, mover.side);
    let tables = [false, true].map(|may_use_pext| mover.tabulated(may_use_pext));
    for crowding in [0.0, 0.15, 0.3, 0.6] {
        let origin = mover.board.indices().choose(rng).expect("a board has a cell");
        let bits: Vec<usize> = (0..mover.board.area())
            .map(
                |_| if rng.random_bool(crowding) { rng.random_range(1..=tenants.len()) } else { 0 },
            )
            .collect();
        let content = |bit: usize| match bit.checked_sub(1).map(|tenant| &tenants[tenant]) {
            Some(tenant) => Content::Piece(tenant.side, &tenant.kind),
            None => Content::Vacant,
        };
        let contents: Vec<Content> = bits.iter().map(|&bit| content(bit)).collect();
        let moves = walker.moves(mover.piece.routes(), origin, &contents);
        let guards = walker.guards(mover.piece.routes(), origin, &contents);
        let plays = walker.plays(mover.piece.routes(), origin, &contents);
        if walker.gave_up() {
            return false;
        }
        let context = format!("from {origin} in {bits:?}");

        assert_eq!(mover.moves(origin, &|index| contents[index]), moves, "moves {context}");
        assert_eq!(mover.guards(origin, &|index| contents[index]), guards, "guards {context}");

        let mut walked = BTreeSet::new();
        mover.for_each_play(origin, &|index| contents[index], &mut |landing, victims, hurdles| {
            walked.insert((landing, victims.to_vec(), hurdles.to_vec()));
        });
        assert_eq!(walked, plays, "plays {context}");
        let are_met = |demands: &[(usize, Contents)]| {
            demands.iter().all(|&(cell, allowed)| allowed >> bits[cell] & 1 == 1)
        };
        if let Some(ways) =
            crate::limits::unlimited(|limits| mover.ways_within(origin, &tenants, limits))
        {
            let open = ways.into_iter().filter(|way| are_met(&way.demands));
            let listed = open.map(|way| (way.landing, way.victims, way.hurdles));
            assert_eq!(BTreeSet::from_iter(listed), plays, "ways {context}");
        }

        for (aim, expected) in [(Aim::Move, &moves), (Aim::Guard, &guards)] {
            let Some(mut routes) = mover.routes(origin, aim, &tenants) else { continue };
            routes.retain(|route| are_met(&route.demands));
            routes.dedup_by_key(|route| route.target);
            assert!(
                routes.iter().map(|route| &route.target).eq(expected),
                "{aim:?} routes {context}"
            );
        }
        for table in tables.iter().flatten() {
            let occupied: Bits<1> = (0..bits.len()).filter(|&index| bits[index] != 0).collect();
            let found = Bits([table.guards(origin, occupied.0[0])]);
            assert_eq!(Vec::from_iter(found.iter()), guards, "table {context}");
        }
    }
    true
}
