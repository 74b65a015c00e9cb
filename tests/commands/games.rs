//! Games and rules: their reference values, guards and arrangements under rules, and `export`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{check_reference, folder, run, run_in, run_with};

fn answer(arguments: &[&str]) -> Value {
    run(&[arguments, &["--json"]].concat()).json()
}

#[test]
fn games_play_as_in_fairy_stockfish() {
    check_reference("games");
}

#[test]
fn rules_play_as_in_popeye() {
    check_reference("rules");
}

#[test]
fn a_position_may_list_its_pieces_by_name() {
    let flags =
        ["moves", "--white", "king a1, leap(1,3) b1 c1", "--black", "Kh8", "--neutral", "wazir d4"];
    let text = "white king a1, leap(1,3) b1 c1 black Kh8 neutral wazir d4";
    assert_eq!(answer(&["moves", text]), answer(&flags));
    assert_eq!(answer(&["moves", "white royal Sa1 black Rb8"])["legal"], json!(["a1c2"]));
}

#[test]
fn the_name_of_a_replaced_piece_stands_for_its_substitute() {
    let pieces = &answer(&["moves", "--game", "knightmate", "--white", "king a1"])["pieces"];
    assert_eq!(
        pieces[0],
        json!({"cell": "a1", "piece": "royal_knight", "side": "white", "royal": true})
    );
}

#[test]
fn a_popeye_file_brings_its_conditions_and_its_limits_on_castling() {
    let legal = |commands: &str, more: &[&str]| {
        let file =
            format!("BeginProblem\nPieces white Ke1 Rh1 black Ka8 Rh2\n{commands}\nEndProblem\n");
        let arguments = [&["moves", "p.txt", "--json"], more].concat();
        run_with("p.txt", file, &arguments).json()["legal"].as_array().unwrap().clone()
    };
    assert!(legal("", &[]).contains(&json!("e1g1")));
    assert!(!legal("Option NoCastling h1", &[]).contains(&json!("e1g1")));
    assert!(!legal("Condition Madrasi", &[]).contains(&json!("h1h2")));
    assert_eq!(
        legal("Condition Einstein", &[]),
        legal("Condition Einstein", &["--rule", "einstein"])
    );
}

#[test]
fn a_turn_may_be_passed_but_not_in_check() {
    let after = |moves| run(&["moves", "white Ka1 Rb1 black Kh8", "--after", moves, "--json"]);
    assert_eq!(after("b1b2 -- b2b3").json()["turn"], "black");
    assert!(after("b1b8 --").error().contains("move 2: black is in check, and so cannot pass"));
}

/// Raumschach by its rules and nothing of the program's. A cell is a file, a rank and a level.
#[derive(Clone)]
struct Space(BTreeMap<[i8; 3], (char, i8)>);

impl Space {
    /// The cells that a piece can go to, with no regard to check. A side is 1 or -1.
    fn targets(&self, from: [i8; 3]) -> Vec<[i8; 3]> {
        let ((piece, side), mut targets) = (self.0[&from], Vec::new());
        for step in (0..125).map(|n| [n % 5 - 2, n / 5 % 5 - 2, n / 25 - 2]) {
            let length: i8 = step.iter().map(|by| by * by).sum();
            let is_onward = step[1] * side >= 0 && step[2] * side >= 0 && step[1] + step[2] != 0;
            let range = match (piece, length) {
                ('R', 1) | ('B', 2) | ('U', 3) | ('Q', 1..=3) => 4,
                ('K', 1..=3) | ('N', 5) => 1,
                ('P', 1..=2) if is_onward => 1,
                _ => 0,
            };
            let line = (1..=range).map(|n| [0, 1, 2].map(|axis| from[axis] + n * step[axis]));
            for to in line.take_while(|to| to.iter().all(|at| (0..5).contains(at))) {
                let held = self.0.get(&to).map(|(_, owner)| *owner);
                if held != Some(side) && (piece != 'P' || held.is_some() == (length == 2)) {
                    targets.push(to);
                }
                if held.is_some() {
                    break;
                }
            }
        }
        targets
    }

    fn army(&self, side: i8) -> impl Iterator<Item = [i8; 3]> {
        self.0.iter().filter(move |(_, (_, owner))| *owner == side).map(|(cell, _)| *cell)
    }

    fn perft(&self, side: i8, depth: u32) -> u64 {
        let mut nodes = u64::from(depth == 0);
        for from in self.army(side).filter(|_| depth > 0) {
            for to in self.targets(from) {
                let (piece, far) = (self.0[&from].0, 2 + 2 * side);
                let promotes = piece == 'P' && to[1..] == [far, far];
                for piece in if promotes { "QRBNU".chars().collect() } else { vec![piece] } {
                    let mut next = self.clone();
                    next.0.remove(&from);
                    next.0.insert(to, (piece, side));
                    let mut replies = next.army(-side).flat_map(|from| next.targets(from));
                    if !replies.any(|to| next.0.get(&to) == Some(&('K', side))) {
                        nodes += next.perft(-side, depth - 1);
                    }
                }
            }
        }
        nodes
    }
}

#[test]
fn raumschach_agrees_with_a_generator_of_its_own() {
    let ending =
        "white king Ac1, unicorn Bb2, pawn Eb4 Dc5 Dd4 black king Cc4, knight Ec5, pawn Ba1 Bc2";
    for (position, depth) in [("start", 2), (ending, 3)] {
        let ask =
            |command: &[&str]| answer(&[command, &[position, "--game", "raumschach"]].concat());
        let placed = |piece: &Value| {
            let [cell, name] = ["cell", "piece"].map(|field| piece[field].as_str().unwrap());
            let name = name.trim_start_matches("space_").replace("knight", "n").to_uppercase();
            let at = [(1, b'a'), (2, b'1'), (0, b'A')]
                .map(|(n, first)| (cell.as_bytes()[n] - first) as i8);
            (at, (name.chars().next().unwrap(), if piece["side"] == "white" { 1 } else { -1 }))
        };
        let space =
            Space(ask(&["moves"])["pieces"].as_array().unwrap().iter().map(placed).collect());
        assert_eq!(ask(&["perft", "--depth", &depth.to_string()])["nodes"], space.perft(1, depth));
    }
}

/// The count is that of the tests of other programs for the game.
#[test]
fn glinskis_game_has_its_known_perft() {
    assert_eq!(answer(&["perft", "start", "--game", "glinski", "--depth", "3"])["nodes"], 137_858);
}

#[test]
fn guards_and_safe_cells_heed_rules() {
    let first = |arguments: &[&str]| {
        answer(&[&["guards", "--board", "3"], arguments].concat())["pieces"][0].clone()
    };
    let rook = first(&["--white", "rook a1", "--black", "dummy a3", "--rule", "patrol"]);
    assert_eq!([&rook["guards"], &rook["captures"]], [&json!([]); 2]);
    assert_eq!(rook["moves"], json!(["b1", "c1", "a2"]));
    let rook = first(&["--white", "rook a1, king b2", "--black", "dummy a3", "--rule", "patrol"]);
    assert_eq!(rook["captures"], json!(["a3"]));
    assert_eq!(
        first(&["--white", "orphan a1", "--black", "knight b3"])["guards"],
        json!(["c2", "b3"])
    );

    let safe = |rule| answer(&["safe", "--white", "queen a1", "--board", "4", "--rule", rule]);
    assert_eq!([&safe("grid")["safe"], &safe("grid")["rules"]], [&json!(9), &json!(["grid"])]);
    for rule in ["andernach", "take_and_make", "no_capture", "annan", "madrasi", "isardam"] {
        assert_eq!(safe(rule)["safe"], 6, "{rule}");
    }
}

#[test]
fn a_rule_that_needs_history_is_refused_without_a_game() {
    let marking = "always mark landing, forbid mover(marked)";
    for rule in ["en_passant", "castling(7,3)", "forbid mover(unmoved)", "forbid to_move", marking]
    {
        for question in [["safe", "3/3/Q2"], ["guards", "3/3/Q2"], ["unguard", "queen"]] {
            let error = run(&[&question[..], &["--rule", rule]].concat()).error();
            assert!(error.contains("needs the history of a game"), "{error}");
        }
    }
    assert!(run(&["cover", "joker"]).error().contains("`joker` needs the history"));
    assert!(
        run(&["safe", "3/3/Q2", "--rule", "amazon for queen"]).error().contains("there is no game")
    );
}

#[test]
fn the_fast_engines_decline_rules_that_bear_on_guards() {
    let ask =
        |more: &[&str]| run(&[&["unguard", "queen", "--board", "3", "--json"], more].concat());
    for engine in ["bitset", "frontier", "matching", "general-bitset", "general-frontier"] {
        assert!(
            ask(&["--rule", "patrol", "--engine", engine]).error().contains("declines"),
            "{engine}"
        );
    }
    assert_eq!(ask(&["--rule", "patrol", "--timing"]).json()["engine"], "general-plain");
    assert_eq!(ask(&["--rule", "andernach", "--engine", "bitset"]).json()["total"], 8);
    assert!(ask(&["--rule", "patrol", "--sides", "3"]).error().contains("at most two sides"));
}

/// Every way to put pieces of one kind on a small board, as `guards` judges it.
struct Subsets {
    files: usize,
    ranks: usize,
    /// Each holds 0 for a vacant cell, 1 for White's piece and 2 for Black's, rank by rank from the top.
    boards: Vec<Vec<usize>>,
    reports: Vec<Value>,
}

impl Subsets {
    fn judged(letter: char, [files, ranks]: [usize; 2], sides: usize, rule: &str) -> Subsets {
        let (area, base) = ((files * ranks) as u32, sides + 1);
        let board = |n: usize| Vec::from_iter((0..area).map(|cell| n / base.pow(cell) % base));
        let boards = Vec::from_iter((0..base.pow(area)).map(board));
        let marks = ['.', letter, letter.to_ascii_lowercase()];
        let line = |board: &Vec<usize>| {
            let rows =
                board.chunks(files).map(|row| String::from_iter(row.iter().map(|&n| marks[n])));
            Vec::from_iter(rows).join("/") + "\n"
        };
        let lines = String::from_iter(boards.iter().map(line));
        let reports = run_with("all.txt", lines, &["guards", "all.txt", "--rule", rule, "--json"])
            .json_lines();
        assert_eq!(reports.len(), boards.len(), "{rule}");
        Subsets { files, ranks, boards, reports }
    }

    /// Those with equal sides that a problem allows.
    fn valid(&self, problem: &str, sides: usize) -> Vec<&Vec<usize>> {
        let is_valid = |(board, report): &(&Vec<usize>, &Value)| {
            let pieces = report["pieces"].as_array().unwrap();
            let has_enemy_guardian = |piece: &Value| {
                let guards =
                    |other: &&Value| piece["guarded_by"].as_array().unwrap().contains(&other["at"]);
                pieces
                    .iter()
                    .filter(guards)
                    .any(|other| sides == 1 || other["side"] != piece["side"])
            };
            board.iter().filter(|&&held| held == 1).count() * sides == pieces.len()
                && match problem {
                    "unguard" => !pieces.iter().any(has_enemy_guardian),
                    _ => report["is_covering"] == true,
                }
        };
        self.boards.iter().zip(&self.reports).filter(is_valid).map(|(board, _)| board).collect()
    }

    /// The pairs of cells of which the first guards the second.
    fn guards(&self, report: &Value) -> BTreeSet<[usize; 2]> {
        let index = |cell: &Value| {
            let name = cell.as_str().unwrap().as_bytes();
            (self.ranks - usize::from(name[1] - b'0')) * self.files + usize::from(name[0] - b'a')
        };
        let pairs = report["pieces"].as_array().unwrap().iter().flat_map(|piece| {
            piece["guards"].as_array().unwrap().iter().map(|to| [&piece["at"], to].map(index))
        });
        pairs.collect()
    }

    /// How many differ under the board's motions, with exchanges of sides, that keep every guard.
    fn distinct(&self, valid: &[&Vec<usize>], sides: usize) -> usize {
        let (files, ranks) = (self.files, self.ranks);
        let source = |cell: usize, motion: usize| {
            let x = if motion & 1 == 0 { cell % files } else { files - 1 - cell % files };
            let y = if motion & 2 == 0 { cell / files } else { ranks - 1 - cell / files };
            if motion & 4 == 0 { y * files + x } else { x * files + y }
        };
        let image = |board: &Vec<usize>, motion: usize| {
            let sides = if motion & 8 == 0 { [0, 1, 2] } else { [0, 2, 1] };
            Vec::from_iter((0..board.len()).map(|cell| sides[board[source(cell, motion)]]))
        };
        let guards = BTreeMap::from_iter(
            self.boards.iter().zip(self.reports.iter().map(|it| self.guards(it))),
        );
        let fits =
            |motion: &usize| (files == ranks || motion & 4 == 0) && (sides == 2 || motion & 8 == 0);
        let keeps = |&motion: &usize| {
            guards.iter().all(|(board, own)| {
                let moved = guards[&image(board, motion)].iter();
                BTreeSet::from_iter(moved.map(|pair| pair.map(|cell| source(cell, motion)))) == *own
            })
        };
        let group = Vec::from_iter((0..16).filter(fits).filter(keeps));
        let least = |board: &&Vec<usize>| group.iter().map(|&motion| image(board, motion)).min();
        BTreeSet::from_iter(valid.iter().map(least)).len()
    }
}

/// Compares T at every size and the best size, and gives G over all sizes with the least that it
/// could be.
fn compare_with_subsets(
    piece: (&str, char),
    size: [usize; 2],
    sides: usize,
    rule: &str,
) -> Vec<[u64; 2]> {
    let (subsets, board) =
        (Subsets::judged(piece.1, size, sides, rule), format!("{}x{}", size[0], size[1]));
    let compare = |problem| {
        let ask =
            [problem, piece.0, "--board", &board, "--sides", &sides.to_string(), "--rule", rule];
        let (valid, context) = (subsets.valid(problem, sides), ask.join(" "));
        let mut totals = BTreeMap::new();
        for board in &valid {
            *totals.entry(board.iter().filter(|&&held| held == 1).count() as u64).or_insert(0) += 1;
        }
        let every = answer(&[&ask[..], &["--all-sizes"]].concat());
        let rows = every["sizes"].as_array().into_iter().flatten().filter(|row| row["total"] != 0);
        let found =
            rows.map(|row| ["pieces", "total"].map(|field| row[field].as_u64().unwrap()).into());
        assert_eq!(BTreeMap::from_iter(found), totals, "{context}");
        let best =
            if problem == "unguard" { totals.last_key_value() } else { totals.first_key_value() };
        if let Some((pieces, total)) = best {
            let found = answer(&ask);
            assert_eq!(
                [&found["pieces"], &found["total"]],
                [&json!(pieces), &json!(total)],
                "{context}"
            );
        }
        [every["sum_distinct"].as_u64().unwrap_or(0), subsets.distinct(&valid, sides) as u64]
    };
    ["unguard", "cover"].into_iter().map(compare).collect()
}

#[test]
fn arrangements_under_the_standard_rules_are_those_of_every_subset() {
    let cases = [
        (("queen", 'Q'), [3, 3], 1, "grid"),
        (("knight", 'N'), [3, 3], 1, "patrol"),
        (("queen", 'Q'), [4, 2], 1, "monochrome"),
        (("rook", 'R'), [3, 3], 1, "antikoeko"),
        (("rook", 'R'), [3, 2], 2, "madrasi"),
        (("king", 'K'), [3, 2], 2, "superguards"),
        (("queen", 'Q'), [3, 2], 2, "forbid white and mover(files(1,1))"),
    ];
    for (piece, size, sides, rule) in cases {
        for [distinct, least] in compare_with_subsets(piece, size, sides, rule) {
            assert_eq!(distinct, least, "{rule}");
        }
    }
}

/// A random rule may be more symmetric than its parts, so G is held only to its least.
#[test]
fn arrangements_under_random_rules_are_those_of_every_subset() {
    let cells = [
        "defended",
        "edge",
        "dark",
        "files(1,1)",
        "ranks(2,2)",
        "beside(friend)",
        "in_contact",
        "sight(rook, friend)",
        "reach(step(1,1), friend)",
        "flip_files(friend)",
    ];
    let pieces = [("queen", 'Q'), ("rook", 'R'), ("king", 'K'), ("pawn", 'P')];
    let mut compared = 0;
    for seed in 0..16 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut region =
            || format!("{}{}", ["", "not "].choose(rng).unwrap(), cells.choose(rng).unwrap());
        let rule = match seed % 4 {
            0 => format!("forbid mover({}) and lands({})", region(), region()),
            1 => format!("let friend and {} play as bishop, forbid lands({})", region(), region()),
            2 => format!("forbid afterwards(any(arrived and {}))", region()),
            _ => format!("after captures: must shift arrived to {}", region()),
        };
        let (piece, size) = (*pieces.choose(rng).unwrap(), [rng.random_range(3..=4), 2]);
        for [distinct, least] in compare_with_subsets(piece, size, 1, &rule) {
            assert!(distinct >= least, "{rule}");
            compared += usize::from(least > 1);
        }
    }
    assert!(compared > 24, "{compared}");
}

/// Games that can be exported, each with any rules after it.
const EXPORTED: &[&[&str]] = &[
    &["chess"],
    &["chess960"],
    &["losalamos"],
    &["makruk"],
    &["courier"],
    &["shako"],
    &["knightmate"],
    &["grasshopper_chess"],
    &["nightrider_chess"],
    &["horde"],
    &["extinction"],
    &["breakthrough"],
    &["king_of_the_hill"],
    &["antichess"],
    &["atomic"],
    &["xiangqi"],
    &["crazyhouse"],
    &["minishogi"],
    &["shogi"],
    &["chess", "--rule", "dummy for knight"],
    &["capablanca", "--rule", "camel + fers for chancellor"],
    &["losalamos", "--rule", "prefer captures", "--rule", "reject afterwards(other_side(checked))"],
];

#[test]
fn exported_sections() {
    let sections = ["horde", "xiangqi", "minishogi"].map(|game| run(&["export", game]).text());
    assert_snapshot!(sections.join("\n"));
}

#[test]
fn export_goes_by_form_and_not_by_name() {
    let file = "ruler = leap(0,1) + leap(1,1)\ntower = ride(0,1)\n\
                rule rest { draw if stuck, lose if stuck and checked }\n\
                rule hop(wing, to, tower_to) {\n  \
                  let unmoved and ruler go to on_file(to) with unmoved and tower and wing to on_file(tower_to)\n  \
                  if not any(occupied and between(origin, partner))\n  \
                  and not any(occupied and not origin and not partner and (passed or between(partner, on_file(tower_to))))\n  \
                  and not (mover(royal) and any((origin or passed) and threatened))\n}\n\
                game copy { chess_set, letters { K ruler, R tower }, royal ruler, rest, remember ruler or tower,\n  \
                  hop(eastward, 7, 6), hop(westward, 3, 4), en_passant,\n  \
                  promote pawn and ranks(8,8) to queen or tower or bishop or knight }\n\
                rule mate { prefer longest }\n";
    let export =
        |game| run_with("m.fairy", file, &["export", game, "--pieces", "m.fairy", "--name", "x"]);
    let [copy, chess] = ["copy", "chess"].map(|game| export(game).text());
    assert_eq!(Vec::from_iter(copy.lines().skip(1)), Vec::from_iter(chess.lines().skip(1)));
    assert!(export("chess, mate").error().contains("no rule of this form"));
}

#[test]
fn export_refuses_by_name_what_the_engine_cannot_say() {
    let refusals = [
        ("circe", "this part of `circe`"),
        ("rose for knight", "the rose"),
        ("betza(\"R2vpR\") for bishop", "the betza(\"R2vpR\")"),
        ("locust for bishop", "the locust"),
        ("berolina_pawn for pawn", "the berolina_pawn"),
        ("royal king or queen", "these royal pieces"),
        ("promote knight and ranks(5,8) to queen", "the promotion of the"),
        ("hands, explosions", "these hands"),
    ];
    for (rule, name) in refusals {
        let error = run(&["export", "chess", "--rule", rule]).error();
        assert!(error.contains(&format!("cannot export {name}")), "{error}");
    }
    assert!(run(&["export", "glinski"]).error().contains("cannot export a game on hexagon:6"));
    assert!(run(&["export", "chess", "--name", "a]\nb"]).error().contains("cannot name a variant"));
}

#[test]
fn exported_games_have_the_same_perft_in_fairy_stockfish() {
    let Some(engine) = std::env::var_os("FAIRY_STOCKFISH") else {
        return eprintln!(
            "skipped: FAIRY_STOCKFISH does not name that engine, built for large boards"
        );
    };
    for game in EXPORTED {
        let files = folder(&[("v.ini", run(&[&["export", "--name", "x"], *game].concat()).text())]);
        let mut command = Command::new(&engine);
        let piped = command.current_dir(files.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let script = "setoption name VariantPath value v.ini\nsetoption name UCI_Variant value x\n\
                      position startpos\ngo perft 4\nquit\n";
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        let theirs = output.lines().find_map(|line| line.strip_prefix("Nodes searched: "));
        let arguments = [&["perft", "start", "--depth", "4", "--json", "--game"], *game].concat();
        let ours = run_in(files.path(), &arguments, b"").json()["nodes"].to_string();
        assert_eq!(theirs, Some(&*ours), "{game:?}");
    }
}
