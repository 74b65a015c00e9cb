//! `solve` and `ending`.

use crate::support::{Ran, as_saved, check_reference, run, run_in, run_with};

const MORPHY: [&str; 4] = ["--white", "Kc8 Ra1 Pb6", "--black", "Ka8 Bb8 Pa7b7"];

fn solve(stipulation: &str, position: &str, more: &[&str]) -> Ran {
    run(&[&["solve", stipulation, position], more].concat())
}

#[test]
fn problems_have_the_reference_solutions() {
    check_reference("problems");
}

#[test]
fn endings_have_the_reference_figures() {
    check_reference("endings");
}

#[test]
fn each_form_of_play_is_written_out() {
    let cases: [(&str, &str, &[&str]); 6] = [
        ("#2", "white Kf6 Qd2 black Kh8 Pa4", &["--set-play", "--tries"]),
        ("h#1", "white Kg6 Ra1 black Kg8", &["--set-play"]),
        ("ser-#3", "white Kb6 Pd6 black Ka8", &[]),
        ("ser-h#2", "white Kb6 Rh1 black Kc8", &[]),
        ("s#1", "white Ka1 Qe2 Rg7 Pa2b2 black Kh1 Re8 Ph2", &[]),
        ("=1", "white Kb6 Pa6 black Ka8", &[]),
    ];
    let solved = cases.map(|(stipulation, position, more)| {
        let text = solve(stipulation, position, more).stdout;
        format!(
            "{stipulation} {position}\n{}",
            text.split_once("lower case)\n\n").map_or(&*text, |(_, rest)| rest)
        )
    });
    insta::assert_snapshot!(solved.join("\n"));
}

#[test]
fn no_solution_is_status_1_and_a_shorter_one_is_named() {
    assert_eq!(run(&[&["solve", "#1"], &MORPHY[..]].concat()).status, 1);
    let report = run(&[&["solve", "#3", "--json"], &MORPHY[..]].concat()).json();
    assert_eq!(report["shorter"], "#2");
}

#[test]
fn a_neutral_rook_castles() {
    // Only under such a rule does the rook not check the king.
    let report =
        run(&["moves", "white Ke1 black Ka8 neutral Rh1", "--rule", "koeko", "--json"]).json();
    assert!(report["legal"].as_array().unwrap().contains(&"e1g1".into()));
}

#[test]
fn a_stopped_search_gives_no_count() {
    let ran = solve("h#9", "start", &["--memory-limit", "300K", "--json"]);
    let report = ran.json();
    assert_eq!(
        (ran.status, &report["exact"], &report["stopped"]),
        (3, &false.into(), &"memory".into())
    );
    assert!(report["solutions"].is_null());
}

#[test]
fn a_small_table_gives_the_same_answer() {
    let position = "white Kf6 Rh1 Sb1 black Kg8 Pa7";
    let with = |memory| solve("#4", position, &["--keys-only", "--memory-limit", memory]).text();
    assert_eq!(with("3M"), with("1G"));
}

#[test]
fn bad_stipulations_and_material_are_refused() {
    for (stipulation, cause) in [
        ("r#2", "not supported"),
        ("#2.5", "not supported"),
        ("#0", "no move"),
        ("#251", "limit of 250"),
    ] {
        assert!(solve(stipulation, "start", &[]).error().contains(cause), "{stipulation}");
    }
    let cases: [(&[&str], &str); 7] = [
        (&["king, pawn"], "promotes"),
        (&["king, rook 5"], "limit of 6"),
        (&["king, rook", "--black", "rook"], "no royal piece"),
        (&["king, rook", "--rule", "circe"], "cannot be worked backwards"),
        (&["king, joker"], "earlier moves"),
        (&["king, rook 3", "--board", "40"], "MB of memory"),
        (&["king, rook", "--board", "1"], "do not fit"),
    ];
    for (arguments, cause) in cases {
        assert!(
            run(&[&["ending", "--white"], arguments].concat()).error().contains(cause),
            "{arguments:?}"
        );
    }
}

const FILE: &str = "\
BeginProblem
Stip h#1
Pieces White Kg6 Ra1 Black Kg8
NextProblem
Stip h#1
Cond Imitator d4
Pieces White Kg6 Ra1 Black Kg8
NextProblem
Stip h#1
Opt HalfDuplex
Forsyth 6K1/8/6k1/8/8/8/8/r7
Twin Move a1 b1
EndProblem
";

#[test]
fn a_refused_problem_leaves_the_others_of_its_file() {
    let ran = run_with("all.inp", FILE, &["solve", "all.inp", "--json"]);
    let entries = ran.json_lines();
    let keys = Vec::from_iter(entries.iter().map(|entry| entry["report"]["keys"].to_string()));
    assert_eq!(
        (ran.status, keys),
        (2, [r#"["g8h8"]"#, "null", r#"["g8h8"]"#, r#"["g8h8"]"#].map(String::from).into())
    );
    let refusal = entries[1]["refused"].as_str().unwrap();
    assert!(refusal.contains("Imitator") && refusal.contains("all.inp"), "{refusal}");
    for saved in as_saved(FILE) {
        let reports = |ran: &Ran| {
            Vec::from_iter(ran.json_lines().iter().map(|entry| entry["report"].clone()))
        };
        assert_eq!(
            reports(&run_with("all.inp", saved, &["solve", "all.inp", "--json"])),
            reports(&ran)
        );
    }
}

#[test]
fn a_problem_with_no_pieces_is_refused() {
    let ran =
        run_with("p.inp", "BeginProblem Stipulation s=1 EndProblem", &["solve", "p.inp", "--json"]);
    assert_eq!((ran.status, &ran.json_lines()[0]["refused"]), (2, &"there are no pieces".into()));
}

#[test]
fn a_problem_of_a_file_can_be_asked_by_itself() {
    let file = "beg stip #1 opt enpassant g7g6g5 nocastling a1 cond hole c3\npieces white Ke1 Ra1 Bb1 Ph5f5 black Kh7 royal Sb8 neutral Pg5\nend";
    let entry = run_in(".".as_ref(), &["solve", "-", "--json"], file.as_bytes()).json();
    let text = entry["request"]["play"]["position"]["text"].as_str().unwrap();
    let moves =
        |text: &str| run_in(".".as_ref(), &["moves", "-", "--json"], text.as_bytes()).json();
    assert_eq!(moves(text), moves(file));
}
