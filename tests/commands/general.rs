//! Problems that are not one piece on a fixed graph.

use serde_json::Value;

use crate::support::{check_reference, run};

const OFFICERS: &str = "king 1, queen 1, rook 2, bishop 2, knight 2";

/// The object for each board. `army` is left out if it is empty.
fn solve(line: &str, army: &str) -> Vec<Value> {
    let mut arguments: Vec<&str> = line.split(' ').chain(["--json"]).collect();
    if !army.is_empty() {
        arguments.extend(["--army", army]);
    }
    let ran = run(&arguments);
    assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
    ran.json_lines()
}

fn column(answers: &[Value], field: &str) -> Vec<u64> {
    answers.iter().map(|answer| answer[field].as_u64().unwrap()).collect()
}

#[test]
fn pieces_that_depend_on_the_others() {
    check_reference("dependent");
}

#[test]
fn armies() {
    check_reference("armies");
}

#[test]
fn ranges_and_safe_cells() {
    check_reference("general");
}

/// OEIS A250000 and A260680.
#[test]
fn peaceable_queens() {
    let answers = solve("unguard --two-sided --board 3..8", "queen *");
    assert_eq!(column(&answers, "pieces"), [1, 2, 4, 5, 7, 9]);
    assert_eq!(column(&answers, "distinct"), [1, 10, 3, 35, 19, 71]);
}

/// OEIS A051568.
#[test]
fn queens_that_each_have_two_guardians() {
    let answers = solve("arrange queen --occupied 2..2 --most --board 3..6", "");
    assert_eq!(column(&answers, "distinct"), [4, 2, 1, 1]);
}

/// OEIS A342151.
#[test]
fn the_most_safe_cells_that_queens_leave() {
    for (queens, safe) in (1..).zip([42, 31, 25, 24, 17, 15, 13, 11]) {
        let answers = solve("arrange --most-safe --board 8", &format!("queen {queens}"));
        assert_eq!(column(&answers, "safe"), [safe]);
    }
}

/// Two paos stand on each rank and file, so these are the 0-1 matrices with all line sums 2.
#[test]
fn pao_unguards() {
    let answers = solve("unguard pao --board 4..7", "");
    assert_eq!(column(&answers, "total"), [90, 2040, 67950, 3110940]);
}

#[test]
fn the_officers_cannot_guard_every_cell_with_bishops_on_opposite_colours() {
    let answers = solve("cover --total --opposite-colours --board 8", OFFICERS);
    assert_eq!(column(&answers, "total"), [0]);
}

#[test]
fn the_engines_agree() {
    let problems = [
        ("unguard grasshopper --board 5", ""),
        ("cover mao --board 6", ""),
        ("cover --opposite-colours --board 5", "rook 1, bishop 3, knight 1"),
        ("unguard --board 6", "queen 1, knight *"),
        ("arrange --fewest-unguarded --board 5", "pao 2, king 1"),
    ];
    for (line, army) in problems {
        let [swept, searched] = ["frontier", "bitset"]
            .map(|name| solve(&format!("{line} --engine general-{name}"), army).remove(0));
        for field in ["pieces", "total", "distinct", "classes"] {
            assert_eq!(swept[field], searched[field], "{field} of {line}");
        }
        assert_ne!(swept["total"], 0, "{line}");
    }
}

#[test]
fn an_expression_is_one_kind_whatever_its_case_and_spaces_outside_quotes() {
    let total = |army: &str| {
        let arguments = ["arrange", "--army", army, "--board", "3x1", "--json"];
        run(&arguments).json()["total"].clone()
    };
    assert_eq!(total("leap(1,2) 1, LEAP(1, 2) 1"), 3);
    assert_eq!(total("betza(\"NN\") 1, betza(\"N N\") 1"), 6);
}

#[test]
fn sides_are_swapped_even_for_a_piece_with_too_many_routes_to_list() {
    let counts = |piece: &str| {
        let command = ["arrange", piece, "--two-sided", "--size", "1", "--board", "6", "--json"];
        let answer = run(&command).json();
        [answer["total"].clone(), answer["distinct"].clone()]
    };
    // Burnside: of the 36 * 35, the top-bottom mirror with a swap fixes 36, as does the half turn.
    assert_eq!(counts("step(0,1)"), [1260, 333]);
    assert_eq!(counts("capture(step(0,1)) + move(ubiubi)"), [1260, 333]);
}

#[test]
fn a_piece_that_lands_on_one_colour_is_split_whatever_it_takes() {
    let army = "wazir take straight(move(wazir)) 2";
    let command = ["arrange", "--army", army, "--opposite-colours", "--board", "4x1", "--json"];
    assert_eq!(run(&command).json()["total"], 4);
}

/// The values are from the OEIS: A172136, A190395, A355509, A250000, A051754, A051758 and A342151.
#[test]
fn each_kind_of_record_has_its_method() {
    for (command, field, value, engine) in [
        ("unguard knight --board 20 --size 5", "total", 69_954_580_804u64, "clusters"),
        ("unguard grasshopper --board 28 --size 3", "total", 79_946_676, "general-bitset"),
        ("unguard knight --two-sided --board 9 --no-count", "pieces", 32, "general-biclique"),
        ("unguard queen --two-sided --board 10 --no-count", "pieces", 14, "general-biclique"),
        ("arrange queen --occupied 1 --most --board 16 --no-count", "pieces", 20, "general-lines"),
        ("arrange queen --occupied 2 --most --board 10", "distinct", 3, "general-lines"),
        ("arrange queen --board 8 --size 25 --most-safe --no-count", "safe", 3, "general-biclique"),
    ] {
        let report = solve(&format!("{command} --timing"), "").remove(0);
        assert_eq!(
            (&report[field], &report["engine"]),
            (&value.into(), &engine.into()),
            "{command}"
        );
    }
}

#[test]
fn clauses_find_arrangements_that_the_searches_do_not() {
    let knights =
        solve("arrange knight --occupied 3 --size 14 --board 8 --two-sided --no-count", "");
    let officers = solve("unguard --board 5 --two-sided --no-count", OFFICERS);
    assert_eq!((column(&knights, "pieces"), column(&officers, "pieces")), (vec![14], vec![8]));
}
