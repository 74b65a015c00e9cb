//! The fast generator, the search and the endings, each held to something plainer.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Game, PlaySpec, Setting};
use crate::board::{Board, Side};
use crate::lang::Library;
use crate::limits::Limits;
use crate::play::agreement::{Generators, every_line};
use crate::request::{BoardSpec, Control, PositionSpec};

const ORTHODOX: &[&str] = &["queen", "rook", "bishop", "knight", "pawn", "pawn"];
const FAIRY: &[&str] = &[
    "grasshopper",
    "nightrider",
    "locust",
    "mao",
    "pao",
    "lion",
    "rose",
    "equihopper",
    "berolina_pawn",
    "orphan",
    "friend_piece",
    "joker",
    "immobilizer",
    "iron_guard",
    "kicker",
    "double_grasshopper",
    "moose",
    "dummy",
    "king take king",
    "king take return",
    "capture(rook) + move(fers)",
    "rook over(kind(rook)) wazir",
];
/// Rules that use what the library's leave out.
const INVENTED: &[&str] = &[
    "forbid any(sight(rook, landing) and enemy and royal)",
    "forbid captures and not any(between(origin, landing))",
    "reject not lands(flip_files(occupied)) and at_least(5, friend)",
    "after not captures: may put pawn on origin",
    "after captures: put victim on beside(landing)",
    "after captures: may change landing to rook or knight",
    "let friend and ranks(1,2) also move as knight",
    "let rook and attacked play as bishop",
    "let knight go to beside(friend and royal)",
    "let rook also capture from beside(here)",
    "prefer afterwards(other_side(checked))",
    "prefer lands(edge)",
    "royal king or queen",
    "lose if not any(friend and pawn) and at_least(6, occupied)",
    "after captures: keep victim, drop on not attacked",
];

/// The tests take this many times as long, on other positions, if `LEAPRIDER_EFFORT` says so.
fn effort() -> u64 {
    std::env::var("LEAPRIDER_EFFORT").map_or(1, |text| text.parse().unwrap())
}

fn rules(library: &Library) -> Vec<String> {
    let named = library
        .rule_entries()
        .into_iter()
        .filter(|entry| !entry.is_game)
        .map(|entry| entry.name.clone());
    let named = named.filter(|name| Game::new(library, None, std::slice::from_ref(name)).is_ok());
    named.chain(INVENTED.iter().map(|rule| rule.to_string())).collect()
}

/// Two kings and up to `most` other pieces, if they can stand so.
fn random_setting(
    library: &Library,
    rng: &mut ChaCha8Rng,
    size: &str,
    rules: Vec<String>,
    most: usize,
) -> Option<(Setting, String)> {
    let board: Board = size.parse().unwrap();
    let mut cells = Vec::from_iter(board.indices().map(|index| board.cell(index)));
    cells.shuffle(rng);
    let mut lists = [format!("king {}", cells[0]), format!("king {}", cells[1]), String::new()];
    let (fairies, neutrals) = (*[0.0, 0.3].choose(rng)?, *[0.0, 0.0, 0.25].choose(rng)?);
    for cell in &cells[2..2 + rng.random_range(most / 2..=most)] {
        let piece = if rng.random_bool(fairies) { FAIRY } else { ORTHODOX }.choose(rng)?;
        lists[if rng.random_bool(neutrals) { 2 } else { rng.random_range(0..2) }] +=
            &format!(", {piece} {cell}");
    }
    let [white, black, neutral] = lists.map(Some);
    let board = BoardSpec { size: Some(size.to_owned()), ..BoardSpec::default() };
    let royal = Vec::from_iter(rng.random_bool(0.1).then_some(cells[2]));
    let position = PositionSpec { board, white, black, neutral, royal, ..PositionSpec::default() };
    let spec = PlaySpec {
        position,
        rules,
        turn: [Side::White, Side::Black].choose(rng).copied(),
        ..PlaySpec::default()
    };
    Some((spec.setting(library, None, &Limits::none()).ok()?, format!("{spec:?}")))
}

/// Compares the generators along a random game, and gives the number of positions.
fn compare_along(setting: &Setting, rng: &mut ChaCha8Rng, moves: usize, context: &str) -> usize {
    let Some(generators) = Generators::new(&setting.laws) else { return 0 };
    let mut setting = setting.clone();
    for compared in 0..moves {
        let context =
            format!("{context}\n{} to move in\n{}", setting.state.turn, setting.diagram());
        // The plain generator refuses a position whose legal moves depend on each other for ever.
        let Ok(next) = generators.compare(&setting.state, &context) else { return compared };
        let Some(state) = next.choose(rng) else { return compared + 1 };
        setting.state = state.clone();
    }
    moves
}

#[test]
fn the_generators_agree_in_every_game() {
    let (library, mut rng, mut compared) = (Library::standard(), ChaCha8Rng::seed_from_u64(1), 0);
    for entry in library.rule_entries().iter().filter(|entry| entry.is_game) {
        let spec = PlaySpec { game: Some(entry.name.clone()), ..PlaySpec::default() };
        let setting = spec.setting(&library, None, &Limits::none()).unwrap();
        for _ in 0..effort() {
            let positions = compare_along(&setting, &mut rng, 70, &entry.name);
            assert!(positions > 0, "{} is not compiled", entry.name);
            compared += positions;
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn the_generators_agree_under_each_rule_and_under_pairs() {
    let (library, mut rng, mut compared) =
        (Library::standard(), ChaCha8Rng::seed_from_u64(1 + effort()), 0);
    let rules = rules(&library);
    for (round, rule) in
        (0..4 * effort()).flat_map(|round| rules.iter().map(move |rule| (round, rule)))
    {
        let chosen = [rule]
            .into_iter()
            .chain(rules.choose(&mut rng).filter(|_| round % 2 == 1))
            .cloned()
            .collect();
        let size = ["8", "8", "8", "8", "5", "9x10", "hexagon:4", "12"].choose(&mut rng).unwrap();
        if let Some((setting, context)) = random_setting(&library, &mut rng, size, chosen, 10) {
            compared += compare_along(&setting, &mut rng, 12, &context);
        }
    }
    assert!(compared > 800, "{compared}");
}

#[test]
fn the_generators_agree_where_rules_interact() {
    let (library, mut rng) = (Library::standard(), ChaCha8Rng::seed_from_u64(4));
    let cases = [
        // A borrower's routes begin elsewhere, by a loan that does not vary.
        (
            ["mars_circe", "functionary"],
            "white king e4, knight e7, bishop c3, rook h2 black king d4, bishop g2, queen g4, joker b7 \
             neutral queen h6 g7, rook f3",
        ),
        // A move is rejected for the cell to which it goes on.
        (
            ["reject not lands(flip_files(occupied))", "take_and_make"],
            "white Ke4 Se6 black Kd7 Se8 Qg8",
        ),
    ];
    for (rules, text) in cases {
        let position = PositionSpec { text: Some(text.to_owned()), ..PositionSpec::default() };
        let rules = rules.map(String::from).into();
        let spec = PlaySpec { position, rules, turn: Some(Side::Black), ..PlaySpec::default() };
        let setting = spec.setting(&library, None, &Limits::none()).unwrap();
        assert!(compare_along(&setting, &mut rng, 4, text) > 0);
    }
}

#[test]
fn a_dropped_piece_mates_by_a_route_that_it_borrows() {
    let game = Game::named(&Library::standard(), "crazyhouse").unwrap();
    let game = game.with_rule("let rook and beside(enemy) also play as knight").unwrap();
    let state = game.read_state("5r1k/6pp/8/8/8/8/8/K7[R] b - - 0 1").unwrap();
    assert!(state.solve("h#1", &Control::new()).unwrap().keys().contains(&"f8g8".to_owned()));
}

#[test]
fn the_search_finds_what_playing_every_line_does() {
    const STIPULATIONS: &[&str] = &[
        "#1", "#2", "=2", "s#1", "s#2", "s=1", "h#1", "h#1.5", "h=1.5", "hs#1.5", "hs#2", "ser-#3",
        "ser-=2", "ser-h#2", "ser-s#2",
    ];
    let (library, mut rng) = (Library::standard(), ChaCha8Rng::seed_from_u64(3));
    let (rules, mut compared, mut solved) = (rules(&library), 0, 0);
    for stipulation in STIPULATIONS.iter().cycle().take(600 * effort() as usize) {
        let chosen =
            Vec::from_iter(rules.choose(&mut rng).filter(|_| rng.random_bool(0.5)).cloned());
        let Some((setting, context)) = random_setting(&library, &mut rng, "4", chosen, 4) else {
            continue;
        };
        let Some(generators) = Generators::new(&setting.laws) else { continue };
        let expected = every_line(&setting.laws, &setting.state, stipulation);
        let solution = generators.solve(&setting.state, stipulation.parse().unwrap());
        assert_eq!(solution.count, expected.into(), "{stipulation} {context}");
        (compared, solved) = (compared + 1, solved + usize::from(expected > 0));
    }
    assert!(compared > 120 && solved > 15, "{compared} {solved}");
}

#[test]
fn no_position_that_leads_to_the_goal_is_too_far_from_it() {
    let (library, mut rng) = (Library::standard(), ChaCha8Rng::seed_from_u64(effort()));
    let (rules, mut led, mut tight) = (rules(&library), 0, 0);
    for size in ["4", "5", "3x8", "8x3"].iter().cycle().take(400 * effort() as usize) {
        let chosen =
            Vec::from_iter(rules.choose(&mut rng).filter(|_| rng.random_bool(0.5)).cloned());
        let Some((setting, context)) = random_setting(&library, &mut rng, size, chosen, 5) else {
            continue;
        };
        let Some(generators) = Generators::new(&setting.laws) else { continue };
        for _ in 0..8 {
            let choose = &mut |moves| rng.random_range(0..moves);
            // A rule may be past a limit in some position, which is no fault of the distances.
            let counts = generators.compare_distances(&setting.state, choose, &context);
            let counts = counts.unwrap_or_default();
            (led, tight) = (led + counts[0], tight + counts[1]);
        }
    }
    assert!(led > 2000 && tight > 200, "{led} {tight}");
}

#[test]
fn an_ending_is_won_from_just_the_positions_that_the_search_wins() {
    let (library, control) = (Library::standard(), Control::new().with_threads(1));
    let cases: [(&[&str], &[&str], &str, &str); 7] = [
        (&["king", "rook"], &["king"], "4x3", ""),
        (&["king", "queen"], &["king", "grasshopper"], "3", ""),
        (&["king", "rook + locust"], &["king", "mao"], "3", ""),
        (&["forward(queen)", "queen"], &["king"], "4x3", ""),
        (&["king", "queen"], &["king", "queen"], "3", "madrasi"),
        (&["king", "rook"], &["king"], "4x3", "black_maximummer"),
        (&["king", "queen"], &["nightrider"], "4x3", "royal king or nightrider"),
    ];
    for (white, black, size, rule) in cases {
        let game =
            Game::new(&library, None, &Vec::from_iter((!rule.is_empty()).then(|| rule.to_owned())))
                .unwrap();
        let board: Board = size.parse().unwrap();
        let [white, black] = [white, black]
            .map(|names| Vec::from_iter(names.iter().map(|name| library.piece(name).unwrap())));
        let ending = game
            .ending(&Vec::from_iter(&white), &Vec::from_iter(&black), &board, &control)
            .unwrap();
        let pieces = Vec::from_iter(
            white
                .iter()
                .map(|piece| (piece, Side::White))
                .chain(black.iter().map(|piece| (piece, Side::Black))),
        );
        let longest = ending.longest().expect("some position is won");
        let (mut positions, mut wins, mut shorter, mut first) = (0, 0, 0, None);
        for code in 0..board.area().pow(pieces.len() as u32) {
            let cells =
                (0..pieces.len() as u32).map(|place| code / board.area().pow(place) % board.area());
            let mut position = crate::Position::new(board.clone());
            if pieces.iter().zip(cells).any(|((piece, side), cell)| {
                position.place(board.cell(cell), piece, *side).is_err()
            }) || position.pieces().count() < pieces.len()
            {
                continue;
            }
            let Ok(setting) =
                game.setting(crate::formats::ReadPosition::new(position), None, &Limits::none())
            else {
                continue;
            };
            let generators = first.get_or_insert_with(|| {
                (Generators::new(&setting.laws).unwrap(), setting.laws.kinds.clone())
            });
            let own;
            let generators = match generators.1 == setting.laws.kinds {
                true => &generators.0,
                false => {
                    own = Generators::new(&setting.laws).unwrap();
                    &own
                }
            };
            let is_won = |moves: usize| moves > 0 && generators.wins(&setting.state, moves as u32);
            positions += 1;
            wins += u64::from(is_won(longest + 2));
            shorter += u64::from(is_won(longest - 1));
            assert_eq!(is_won(longest + 2), is_won(longest));
        }
        assert_eq!(
            (ending.positions(), ending.wins()),
            (positions, wins),
            "{white:?} {black:?} {rule}"
        );
        assert!(shorter < wins);
    }
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let game = Game::conventional(&Library::standard()).unwrap();
    let state = game.read_state("white Kf6 Rh1 Sb1 black Kg8 Pa7").unwrap();
    for stipulation in ["#4", "h#2.5", "ser-#5"] {
        let on = |threads| state.solve(stipulation, &Control::new().with_threads(threads)).unwrap();
        assert!(!on(1).keys().is_empty());
        assert_eq!(on(1).to_string(), on(3).to_string());
    }
}

#[test]
fn making_and_unmaking_counts_as_perft_does() {
    fn count(state: &mut super::GameState, depth: u32) -> u64 {
        let moves = Vec::from_iter(state.moves());
        let below = |played| {
            state.make(played).unwrap();
            let nodes = if depth == 1 { 1 } else { count(state, depth - 1) };
            assert!(state.unmake());
            nodes
        };
        moves.into_iter().map(below).sum()
    }
    let game = Game::named(&Library::standard(), "chess").unwrap();
    let fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
    let mut state = game.read_state(fen).unwrap();
    assert_eq!((count(&mut state, 3), state.unmake()), (97862, false));
    let castling = state.read_move("e1g1").unwrap();
    assert_eq!(state.spell(castling).unwrap(), "e1g1");
    state.make(castling).unwrap();
    assert_eq!(
        state.fen().unwrap().unwrap(),
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R4RK1 b kq - 1 1"
    );
    assert!(state.make(castling).is_err());
}
