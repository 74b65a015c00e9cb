//! `run`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{PROGRAM, Ran, as_saved, folder, run, run_in, run_with};

const SAVED: &str = "e.results.jsonl";

fn study(fields: &str) -> String {
    format!("(studies: [(\n{fields}\n)])\n")
}

fn once(text: &str, flags: &[&str]) -> Ran {
    run_with("e.ron", text, &[&["run", "e.ron"], flags].concat())
}

fn again(place: &Path, flags: &[&str]) -> Ran {
    run_in(place, &[&["run", "e.ron"], flags].concat(), b"")
}

fn saved(place: &Path) -> String {
    fs::read_to_string(place.join(SAVED)).unwrap_or_default()
}

#[test]
fn the_examples_meet_their_expectations() {
    for name in
        ["eight_leapers", "chequering", "change_of_rule", "rules_from_the_start", "mating_leapers"]
    {
        let ran = run(&["run", &format!("examples/{name}.ron"), "--no-save"]);
        assert!(ran.stderr.ends_with(" expectations met\n"), "{}", ran.stderr);
        assert_eq!(ran.status, 0);
    }
}

#[test]
fn the_experiment_in_the_manual_runs() {
    let page = include_str!("../../docs/experiments.md");
    let text = page.split("```ron\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(once(text, &[]).stderr, "55 results; 3 expectations met\n");
    let of_play = page.split("```ron\n").nth(2).unwrap().split("```").next().unwrap();
    let ran = once(&format!("(studies: [{of_play}])"), &[]);
    assert_eq!(ran.stderr, "18 results; 1 expectation met\n");
}

#[test]
fn queries_of_play_take_their_flags_as_fields() {
    let ask = |query: &str, flags: &[&str]| {
        let json = |ran: Ran| serde_json::from_str::<serde_json::Value>(&ran.text()).unwrap();
        let mut row = json(once(&study(&format!("query: {query}")), &["--format", "json"]));
        row.as_object_mut().unwrap().retain(|name, _| name != "study" && name != "point");
        assert_eq!(row, json(run(&[flags, &["--json"]].concat())), "{query}");
    };
    ask(
        r#"Moves(white: "Qd1", black: "Pd5", holes: "a1 b1", rules: "circe, grid", after: "d1d5")"#,
        &[
            "moves",
            "--white",
            "Qd1",
            "--black",
            "Pd5",
            "--holes",
            "a1 b1",
            "--rule",
            "circe, grid",
            "--after",
            "d1d5",
        ],
    );
    ask(
        r#"Perft(game: chess, rules: ["camel for knight", "", None], turn: black, depth: 2)"#,
        &[
            "perft",
            "start",
            "--game",
            "chess",
            "--rule",
            "camel for knight",
            "--turn",
            "black",
            "--depth",
            "2",
        ],
    );
    let ran = once(&study("query: Perft(gaem: chess, depth: 1)"), &[]);
    assert!(ran.stderr.contains("did you mean `game`?"), "{}", ran.stderr);
}

#[test]
fn a_result_is_outdated_by_a_change_to_a_rule_that_it_uses() {
    let text = |clause: &str| {
        let query = "query: Perft(rules: mine, depth: 1)";
        format!("(definitions: \"rule mine {{ {clause} }}\", studies: [({query})])")
    };
    let place = folder(&[("e.ron", text("forbid is(pawn)"))]);
    assert_eq!(again(place.path(), &["--format", "csv"]).text(), "nodes\n4\n");
    fs::write(place.path().join("e.ron"), text("forbid is(knight)")).unwrap();
    assert_eq!(again(place.path(), &["--format", "csv"]).text(), "nodes\n16\n");
}

#[test]
fn a_result_is_outdated_when_its_game_is_shuffled() {
    let text = |clauses: &str| {
        let moves = r#"Moves(game: mine, position: "k7/8/8/8/8/8/8/4K2R w K - 0 1")"#;
        let studies = format!("[(query: {moves}), (query: Export(game: mine))]");
        format!("(definitions: \"game mine {{ {clauses} }}\", studies: {studies})")
    };
    let place = folder(&[("e.ron", text("chess"))]);
    let marks = || {
        let found = again(place.path(), &["--json"]).json_lines();
        let legal = found[0]["legal"].as_array().unwrap();
        (legal.contains(&json!("e1h1")), found[1]["ini"].as_str().unwrap().contains("chess960"))
    };
    assert_eq!(marks(), (false, false));
    fs::write(place.path().join("e.ron"), text("chess, shuffled")).unwrap();
    assert_eq!(marks(), (true, true));
}

#[test]
fn an_outline_may_be_a_file() {
    let text = study(r#"query: Unguard(piece: dummy, outline: "ring.txt"), columns: ["pieces"]"#);
    let place = folder(&[("e.ron", text.as_str()), ("ring.txt", "...\n.#.\n...\n")]);
    assert_eq!(again(place.path(), &["--format", "csv"]).text(), "pieces\n8\n");
}

#[test]
fn each_query_gives_what_its_command_does() {
    for (query, command) in [
        (
            r#"Safe(position: "k3/4/R3", by: white, topology: torus)"#,
            "safe k3/4/R3 --by white --topology torus",
        ),
        (
            r#"Guards(white: "Ga1", black: "Pa2", letters: problemist, board: 4, holes: [b2])"#,
            "guards --white Ga1 --black Pa2 --letters problemist --board 4 --holes b2",
        ),
        (r#"Describe(piece: camel, board: "6x5")"#, "describe camel --board 6x5"),
        (r#"Show(piece: mao)"#, "show mao"),
        (r#"Same(first: mao, second: knight, board: 4)"#, "same mao knight --board 4"),
        (
            r#"Unguard(army: ["queen 1", "knight 2"], board: 4)"#,
            "unguard --army queen\u{a0}1,knight\u{a0}2 --board 4",
        ),
        (r#"Cover(piece: king, board: 4, given: "a1")"#, "cover king --board 4 --given a1"),
        (r#"TotalCover(piece: rook, board: 3)"#, "cover rook --board 3 --total"),
        (
            r#"Solve(problem: "independent-cover", piece: rook, board: 3)"#,
            "cover rook --board 3 --independent",
        ),
        (
            r#"Arrange(piece: rook, board: 3, occupied: 2, goal: most)"#,
            "arrange rook --board 3 --occupied 2 --most",
        ),
        (r#"Export(game: capablanca, name: mine)"#, "export capablanca --name mine"),
        (r#"Graph(piece: pawn, board: 3)"#, "graph pawn --board 3"),
        (r#"SetupCheck(rank: "rbbnqnrk")"#, "setup check RBBNQNRK"),
        (r#"SetupCount(rules: shuffle)"#, "setup count --rules shuffle"),
        (r#"SetupNumber(of: 518)"#, "setup number 518"),
    ] {
        let mut found = once(&study(&format!("query: {query}")), &["--json"]).json();
        found.as_object_mut().unwrap().retain(|name, _| name != "study" && name != "point");
        assert_eq!(found, run(&command.split(' ').chain(["--json"]).collect::<Vec<_>>()).json());
    }
}

#[test]
fn lists_and_draws_are_queries_too() {
    let text = r#"(studies: [
        (query: List(of: Unguard(piece: queen, board: 6), distinct: true), expect: [(holds: "len(arrangements) == 1")]),
        (query: Random(of: Unguard(piece: queen, board: 6), seed: 1), expect: [(holds: "len(example) == 6")]),
        (query: SetupList(limit: 2), expect: [(want: (ranks: [BBNNQRKR, BBNNRKQR]))]),
        (query: SetupRandom(seed: 7), expect: [(want: {"ranks.0": "QRNKBRNB"})]),
    ])"#;
    assert_eq!(once(text, &[]).stderr, "4 results; 4 expectations met\n");
}

#[test]
fn sweeps_nest_filter_and_fill_gaps() {
    let text = study(
        r#"sweep: (r: "0..2", s: "r..2", pair: [(n: 3, holes: [b2]), (n: "{s + 2}", holes: [])]),
           where: "s > 0 and r != 1",
           query: Unguard(piece: "leap({r},{s})", board: "{pair.n}x{pair.n - 1}", holes: "{pair.holes}")"#,
    );
    let rows = once(&text, &["--json"]).json_lines();
    let found = rows.iter().map(|row| json!([row["piece"], row["board"], row["holes"]]));
    assert_eq!(
        found.collect::<serde_json::Value>(),
        json!([
            ["leap(0,1)", "3x2", ["b2"]],
            ["leap(0,1)", "3x2", null],
            ["leap(0,2)", "3x2", ["b2"]],
            ["leap(0,2)", "4x3", null],
            ["leap(2,2)", "3x2", ["b2"]],
            ["leap(2,2)", "4x3", null],
        ])
    );
}

#[test]
fn a_count_of_any_size_survives_every_format_and_a_reuse() {
    // C(50,25) squared.
    const COUNT: &str = "15979641419960227387050813504";
    let fields = format!(
        r#"sweep: (label: ["=1+1"]), query: Unguard(piece: fers, board: 50),
           expect: [(want: (total: {COUNT})), (want: (total: "{COUNT}")), (holds: "total + 1 > {COUNT}")]"#
    );
    let place = folder(&[("e.ron", study(&fields))]);
    let text = |format| again(place.path(), &["--format", format]).text();
    assert!(text("table").contains(&format!(" {COUNT} ")));
    assert!(text("json").contains(&format!("\"total\":{COUNT},")));
    assert!(text("csv").contains(&format!("\n'=1+1,1250,{COUNT},")));
    #[derive(serde::Deserialize)]
    struct Written {
        version: u32,
        results: Vec<Row>,
    }
    #[derive(serde::Deserialize)]
    struct Row {
        pieces: u32,
        total: String,
    }
    let Written { version, results } = ron::from_str(&text("ron")).unwrap();
    assert_eq!((version, results[0].pieces, &*results[0].total), (1, 1250, COUNT));
}

#[test]
fn failed_expectations_show_their_differences() {
    let text = study(
        r#"sweep: (n: "4..5"),
query: Unguard(piece: queen, board: "{n}"),
expect: [
    (at: (n: 4), want: (total: 3, classes: (birotary: 1))),
    (series: (distinct: [1, 3]), want: {"classes.axial": 0}),
    (holds: "total < 2 * n"),
]"#,
    );
    let ran = once(&text, &[]);
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.stdout + &ran.stderr);
}

#[test]
fn faults_have_their_place_and_cause() {
    let deep = format!("query: {}", "[".repeat(100_000));
    let texts = [
        r#"qeury: Show(piece: king)"#,
        r#"query: Ungaurd(piece: king)"#,
        r#"query: Unguard(peice: king)"#,
        r#"query: Safe(position: "K1", topolgy: torus)"#,
        r#"query: Describe(piece: king, topology: tours)"#,
        r#"query: Unguard(piece: knigt)"#,
        r#"query: Unguard(piece: king board: 3)"#,
        r#"query: Unguard(piece: king, count: 7)"#,
        r#"query: Unguard(piece: king, board: "2..4")"#,
        r#"query: Unguard(piece: king, piece: rook)"#,
        r#"sweep: (size: "0..2"), query: Unguard(piece: king, board: "{size}")"#,
        r#"sweep: (size: "1..2"), query: Unguard(piece: king, board: "{sise}")"#,
        r#"sweep: (n: "1..2"), where: "n = 1", query: Show(piece: king)"#,
        r#"sweep: (n: "2..1"), query: Show(piece: king)"#,
        r#"sweep: (a: "1..1000000", b: "1..1000000"), query: Show(piece: king)"#,
        r#"query: SetupCount(), columns: ["cuont"]"#,
        r#"query: SetupCount(), expect: [(want: (cuont: None))]"#,
        r#"sweep: (n: 1), query: SetupCount(), expect: [(at: (n: 2), want: (count: 0))]"#,
        &deep,
    ];
    let wholes = [
        r#"(version: 2, novelty: 1)"#,
        r#"(files: ["lost.fairy"], studies: [])"#,
        "(\ndefinitions: \"\n  x = lep(1,2)\n\",\nstudies: [])",
        "My study\n(studies: [])",
        "",
    ];
    let texts = texts.map(study).into_iter().chain(wholes.map(String::from));
    let messages: Vec<String> = texts.map(|text| once(&text, &[]).error()).collect();
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn an_experiment_is_read_however_it_is_saved() {
    let text =
        study("sweep: (n: \"2..3\"),\nquery: Unguard(piece: \"leap(1, 2)\", board: \"{n}x3\")");
    let clean = once(&text, &[]).text();
    let pasted =
        text.replace("\"2..3\"", "“2…3”").replace("x3", "×3").replace("Unguard", "unguard");
    for bytes in as_saved(&text).into_iter().chain([pasted.into_bytes()]) {
        assert_eq!(run_with("e.ron", bytes, &["run", "e.ron"]).text(), clean);
    }
}

#[test]
fn an_edit_outdates_just_the_results_that_rest_on_it() {
    let text = r#"(files: ["lib/a.fairy"], definitions: "outer = inner + leap(0,3)", studies: [
        (sweep: (piece: [outer, other]), query: Unguard(piece: "{piece}", board: 4)),
        (query: Safe(white: "outer a1", board: 4)),
        (query: SetupCount(rules: mine)),
    ])"#;
    let setup =
        "import \"b.fairy\"\nletter O other\nsetup mine = other 2, king where guarded(king)\n";
    let place = folder(&[("e.ron", text), ("lib/a.fairy", setup)]);
    let with = |pieces: &str| {
        fs::write(place.path().join("lib/b.fairy"), pieces).unwrap();
        let ran = again(place.path(), &[]);
        assert_eq!(ran.stdout, again(place.path(), &["--no-save"]).text());
        ran.stderr
    };
    assert_eq!(with("inner = wazir\nother = fers"), "4 results\n");
    assert_eq!(
        with("# Why.\ninner = wazir\nother = fers\nspare = rook"),
        "4 results, 4 saved earlier\n"
    );
    assert_eq!(with("inner = king\nother = fers"), "4 results, 2 saved earlier\n");
    assert_eq!(with("inner = king\nother = wazir"), "4 results, 2 saved earlier\n");
    assert_eq!(again(place.path(), &["--fresh"]).stderr, "4 results\n");
}

#[test]
fn a_killed_run_loses_nothing_and_a_stopped_search_is_not_kept() {
    let text = study(r#"sweep: (n: [2, 3, 4, 40, 5]), query: Cover(piece: queen, board: "{n}")"#);
    let place = folder(&[("e.ron", text)]);
    let mut command = Command::new(PROGRAM);
    command.args(["run", "e.ron", "--threads", "1"]).current_dir(place.path());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while saved(place.path()).matches('\n').count() < 4 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    let before = saved(place.path());

    let resumed = again(place.path(), &["--time-limit", "2"]);
    assert_eq!(
        (resumed.status, &*resumed.stderr),
        (3, "5 results, 3 saved earlier, 1 stopped by a limit\n")
    );
    assert!(resumed.stdout.contains("exact  bounds"), "{}", resumed.stdout);
    assert!(saved(place.path()).starts_with(&before));
    let last = again(place.path(), &["--time-limit", "0"]);
    assert_eq!(last.stderr, "5 results, 4 saved earlier, 1 stopped by a limit\n");
}

#[test]
fn a_torn_last_line_is_mended_and_other_damage_is_reported() {
    let place = folder(&[(
        "e.ron",
        study(r#"sweep: (n: "4..6"), query: Unguard(piece: queen, board: "{n}")"#),
    )]);
    let clean = again(place.path(), &["--threads", "1"]).text();
    let whole = saved(place.path());
    let after = |text: &str| {
        fs::write(place.path().join(SAVED), text).unwrap();
        again(place.path(), &[])
    };
    let mended = after(&whole[..whole.len() - 20]);
    assert_eq!((mended.stdout, &*mended.stderr), (clean, "3 results, 2 saved earlier\n"));
    assert_eq!(saved(place.path()), whole);
    assert_eq!(after(&whole.replace('\n', "\r\n")).stderr, "3 results, 3 saved earlier\n");
    for (damaged, cause) in [
        (whole.replace("\"total\":10", "\"total\":11"), ":3: this saved result is damaged"),
        (whole.replace("\"version\":1", "\"version\":2"), ":1: these results have format 2"),
        ("My notes".to_owned(), ":1: this is not a file of saved results"),
    ] {
        assert!(after(&damaged).error().contains(cause));
        assert_eq!(saved(place.path()), damaged);
    }
}

#[test]
fn runs_at_once_share_their_results() {
    let text = study(
        r#"sweep: (w: "1..12", h: "1..12"), query: Safe(white: "queen a1", board: "{w}x{h}")"#,
    );
    let place = folder(&[("e.ron", text)]);
    let outputs = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| again(place.path(), &[]).text()))
            .map(|run| run.join().unwrap())
    });
    let last = again(place.path(), &[]);
    assert_eq!(last.stderr, "144 results, 144 saved earlier\n");
    assert!(outputs.iter().all(|output| *output == last.stdout));
}

#[test]
fn a_query_that_fails_does_not_lose_the_others() {
    let text = r#"(definitions: "setup none = shuffle where left_of(king, queen), left_of(queen, king)", studies: [
        (sweep: (rules: [none, shuffle]), query: SetupRandom(rules: "{rules}", seed: 1)),
    ])"#;
    let ran = once(text, &["--json"]);
    assert_eq!(ran.json()["point"], json!({"rules": "shuffle"}));
    assert!(ran.error().contains("`none` allows no rank"));
}
