//! Walks, lists of routes and tables against the plain walker.

use rand::Rng;

use super::*;

#[test]
fn walks_routes_and_tables_agree_with_the_plain_walker() {
    for_random_movers(400, 6, agreement::check);
}

#[test]
fn guards_agree_on_boards_too_large_for_tables() {
    for_random_movers(40, 11, agreement::check);
}

/// Each needs some part of the compiler that random expressions seldom reach.
const AWKWARD: [&str; 38] = [
    "queen take return + king then return + return",
    "repeat(fers take again(move(fers + return)))",
    "king take return then turn(90, king) + return then turn(90, return + fers)",
    "anywhere over (return then same_distance(anywhere))",
    "rook then same_steps(bishop)",
    "repeat_over(straight(king))",
    "repeat_over(wazir) take wazir",
    "repeat_via(to(dark, knight), 3) - fers",
    "repeat_take(wazir)",
    "sideways(queen) over forward(repeat_via(step(1,1)))",
    "mirrored(from(files(1,2), left(rook)) then clockwise(king))",
    "grasshopper take king",
    "king over king take king take king",
    "wazir over wazir then wazir take wazir",
    "repeat(wazir over turn(0, wazir))",
    "repeat(king over turn(0, king)) take wazir",
    "locust",
    "rose",
    "boyscout",
    "reflecting_bishop",
    "bouncer",
    "equihopper",
    "nonstop_orix",
    "double_rookhopper",
    "hamster",
    "kangaroo_lion",
    "ubiubi",
    "anywhere",
    "wazir then turn(45, anywhere)",
    "wazir over turn(90, every_way)",
    "rook take turn(90, rook) take turn(90, wazir)",
    "move(wazir take wazir + fers) + capture(wazir take fers + dabbaba)",
    "rook take wazir - capture(fers)",
    "king then king - (wazir take wazir)",
    "king take king - move(king take king + knight)",
    "rook then turn(180, rook) over wazir",
    "step(7,0) via step(-6,1) via again(repeat(step(1,0)) via repeat(step(0,-1)), -1)",
    "wazir over again(rook, 3) - leap(0,2)",
];

#[test]
fn with_awkward_pieces_they_agree_too() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let mut checked = 0;
    for text in AWKWARD {
        for on in ["5x4", "2x6", "4x3 cylinder", "3x3 torus b2"] {
            println!("{text} on {on}");
            let Ok(mover) = Mover::new(&piece(text), Side::Black, &board(on)) else { continue };
            checked += usize::from(agreement::check(&mover, rng));
        }
    }
    assert!(checked >= 3 * AWKWARD.len(), "only {checked} were checked");
}

#[test]
fn and_on_other_lattices_and_twisted_boards() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let others =
        ["rook over turn(60, wazir)", "wazir take turn(120, anywhere)", "rider(leap(1,1,1))"];
    for on in ["hexagon:3 c3", "triangle:5", "3x3x2", "2x2x3 torus", "3x4 moebius", "3x3 klein"] {
        let movers = AWKWARD.iter().chain(&others).filter_map(|text| {
            println!("{text} on {on}");
            Mover::new(&piece(text), Side::Black, &board(on)).ok()
        });
        let checked = movers.filter(|mover| agreement::check(mover, rng)).count();
        assert!(2 * checked >= AWKWARD.len(), "only {checked} were checked on {on}");
    }
}

#[test]
fn tables_agree_with_walks_on_a_full_size_board() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    // One table, two, several, and a route too long for any.
    for (text, on) in [("mao", "8x8"), ("queen", "8x8"), ("rose", "7x7"), ("pao", "20x1")] {
        let mover = mover(text, on);
        let table = GuardTable::new(&mover.piece, mover.side, &mover.board).unwrap();
        let portable = mover.tabulated(false).unwrap();
        for origin in mover.board.indices() {
            let occupied = rng.next_u64() & rng.next_u64();
            let guards = mover.guards(origin, &ground(&mover, occupied));
            let guards: u64 = guards.iter().map(|index| 1 << index).sum();
            assert_eq!(table.guards(origin, occupied), guards, "{text} from {origin}");
            assert_eq!(portable.guards(origin, occupied), guards, "{text} from {origin}");
        }
    }
}

#[test]
fn a_table_needs_few_cells_and_a_piece_that_sees_only_occupancy() {
    for (text, on) in [("knight", "13x5"), ("to(enemy, wazir) over wazir", "4x4")] {
        assert!(GuardTable::new(&piece(text), Side::White, &board(on)).is_err(), "{text}");
    }
}

#[test]
fn the_cache_tells_pieces_sides_and_boards_apart() {
    let (mut cache, [knight, camel]) = (MoverCache::default(), ["knight", "camel"].map(piece));
    let mut get = |piece, side, on| cache.get(piece, side, &board(on)).unwrap();
    let first = get(&knight, Side::White, "4");
    for (piece, side, on) in
        [(&camel, Side::White, "4"), (&knight, Side::Black, "4"), (&knight, Side::White, "4 a1")]
    {
        let mover = get(piece, side, on);
        assert_eq!((&mover.piece, mover.side, &mover.board), (piece, side, &board(on)));
    }
    assert!(std::sync::Arc::ptr_eq(&first, &get(&knight, Side::White, "4")));
}

#[test]
fn no_route_is_listed_that_another_makes_needless() {
    let cases = [
        ("dabbaba + wazir then turn(0, wazir)", "3x1", 1),
        ("wazir over wazir + to(enemy, wazir) over wazir", "3x1", 1),
        ("to(friend, wazir) over wazir + to(enemy, wazir) over wazir", "3x1", 2),
        ("dabbaba + capture(wazir then turn(0, wazir))", "3x1", 1),
        ("wazir over wazir + capture(to(enemy, wazir) over wazir)", "3x1", 1),
        ("step(2,0) then step(1,0) + capture(step(1,0) then step(1,0) then step(1,0))", "4x1", 1),
        // Only the route that did not hop c1 may come back to capture there.
        (
            "(step(-1,0) over step(-1,0) + to(occupied, step(-1,0)) via step(-1,0)) then step(1,0)",
            "3x1 cylinder",
            1,
        ),
        // One for each path that has no short cut.
        ("repeat(wazir)", "3x3", 6),
        ("repeat(king)", "4x2", 4),
    ];
    for (text, on, count) in cases {
        let mover = mover(text, on);
        let routes = mover.routes(0, Aim::Guard, &mover.bystanders()).unwrap();
        let to_corner = routes.iter().filter(|route| route.target == mover.board.area() - 1);
        assert_eq!(to_corner.count(), count, "{text}");
    }
}

#[test]
fn a_play_names_its_landing_cell_victims_and_hurdles() {
    let enemy = Content::Piece(Side::Black, &crate::lang::Kind::Inert);
    let [o, x, hole] = [Content::Vacant, enemy, Content::Void];
    let cases: [(&str, &[Content], &[&str]); 6] = [
        ("locust", &[o, o, x, o], &["3 [2] []"]),
        ("rook", &[o, o, x, o], &["1 [] []", "2 [2] []"]),
        ("rook", &[o, o, hole, o], &["1 [] []"]),
        ("kangaroo", &[o, x, x, x], &["3 [3] [1, 2]"]),
        ("grasshopper take king", &[o, x, x], &[]),
        ("repeat(grasshopper)", &[o, x, o, x, x], &["2 [] [1]", "4 [4] [3]"]),
    ];
    for (text, row, expected) in cases {
        let mut found = std::collections::BTreeSet::new();
        let mover = mover(text, &format!("{}x1", row.len()));
        mover.for_each_play(0, &|index| row[index], &mut |landing, victims, hurdles| {
            found.insert(format!("{landing} {victims:?} {hurdles:?}"));
        });
        assert_eq!(Vec::from_iter(found), expected, "{text}");
    }
}
