//! Each limit in docs/limits.md, passed with 2 GB of address space.
#![cfg(target_os = "linux")]

use crate::solve::words;
use crate::support::{folder, run_limited};

/// `command` may name the file `f`, which holds the text.
#[track_caller]
fn assert_refused(command: &str, text: &str, limit: &str) {
    assert_refused_among(&[("f", text)], command, limit);
}

#[track_caller]
fn assert_refused_among(files: &[(&str, &str)], command: &str, limit: &str) {
    let message = run_limited(folder(files).path(), "ulimit -v 2097152", &words(command)).error();
    assert!(message.contains(limit) && message.len() < 3000, "{limit}: {message:.3000}");
}

fn chain(length: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..length).map(|number| link(number, number - 1)).collect()
}

#[test]
fn files() {
    let megabytes = |count: usize| format!("#{}\n", "x".repeat(1023)).repeat(count << 10);
    assert_refused("run f", &megabytes(5), "f: over the limit of 4 MB");
    assert_refused("merge f", &megabytes(17), "f: over the limit of 16 MB");
    assert_refused("safe f", &"U".repeat(17 << 20), "f:1: over the limit of 16 MB");
    let (first, second) = (megabytes(3) + "import \"g\"", megabytes(2));
    assert_refused_among(&[("f", &first), ("g", &second)], "check f", "over the limit of 4 MB");
    for command in ["check f", "fmt f"] {
        assert_refused(command, &format!("a = {}1", "1+".repeat(600_000)), "limit of 1 MB");
    }
    assert_refused("check /dev/zero", "", "it is not text");
}

#[test]
fn nesting() {
    let nested = |open: &str| open.repeat(100_000);
    assert_refused("check f", &format!("a = {}rook{}", nested("("), nested(")")), "limit of 64");
    assert_refused("run f", &format!("(studies: {}", nested("[")), "limit of 32");
    assert_refused("merge f", &nested("["), "f is damaged");
    let files = Vec::from_iter((0..70).map(|n| (n.to_string(), format!("import \"{}\"", n + 1))));
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    assert_refused_among(&files, "check 0", "imports are nested over the limit of 64");
}

#[test]
fn expansion() {
    let doubled = chain(60, |n, last| format!("a{n} = a{last} then a{last}\n"));
    let applied = chain(60, |n, last| format!("f{n}(x) = f{last}(f{last}(x))\n"));
    let wrapped = chain(1000, |n, last| format!("a{n} = move(a{last})\n"));
    for (text, limit) in [
        (format!("a0 = mao\n{doubled}"), "limit of 100000 parts"),
        (format!("f0(x) = x\na = f59(rook)\n{applied}"), "limit of 20000000 parts"),
        (format!("a0 = mao\n{wrapped}"), "limit of 200 levels"),
        (format!("a = rook{}", " then rook".repeat(50_000)), "limit of 200 levels"),
        (format!("a(p{}) = rook", chain(40, |n, _| format!(", p{n}"))), "limit of 32 parameters"),
        (format!("a = betza(\"[W{}]\")", "-W".repeat(40)), "limit of 32 legs"),
        ("a = leap(1,1000001)".to_owned(), "the limit is 1000000"),
    ] {
        assert_refused("check f", &text, limit);
    }
}

#[test]
fn routes_and_boards() {
    for (command, limit) in [
        ("guards --topology torus --white 'forward(ubiubi) a1'", "limit of 500000 stages"),
        ("safe --board 2049x2048 --white 'king a1'", "limit of 4194304 cells"),
        ("safe 4000000000/4000000000", "limit of 4194304 cells"),
        ("unguard king --board 1..9999", "limit of 4194304 cells"),
        ("describe queen --board 2048", "limit of 10000000 moves"),
    ] {
        assert_refused(command, "", limit);
    }
    assert_refused("safe f", &"U/".repeat(5_000_000), "limit of 4194304 cells");
}

#[test]
fn arrangements_and_setups() {
    let army = format!("unguard --army 'king 1{}'", chain(40, |n, _| format!(", leap(1,{n}) 1")));
    for (command, limit) in [
        (&*army, "limit of 32 kinds"),
        ("unguard king --threads 1025", "from 1 to 1024"),
        ("unguard king --shard 1/1000001", "N up to 1000000"),
        ("unguard fers --board 30 --list --json --svg f", "a gallery holds 2000000 cells"),
    ] {
        assert_refused(command, "", limit);
    }
    assert_refused("check f", "setup s = king, rook 32", "limit of 32 pieces");
    let hard = "setup s = king, queen 10, rook 10, bishop 10 where next_to(queen, rook)";
    assert_refused("setup count --pieces f --rules s", hard, "limit of 2000000000 steps");
}

#[test]
fn depth_and_material() {
    assert_refused("perft start --depth 201", "", "limit of 200");
    assert_refused("solve #251 --white Ka1 --black Kh8", "", "limit of 250 moves");
    assert_refused("ending --white 'king, rook 5'", "", "limit of 6 pieces");
    assert_refused("ending --white 'king, rook' --board 65", "", "limit of 4096 cells");
    assert_refused("ending --white 'king, rook 4' --board 16", "", "MB of memory");
    let kinds = (0..300)
        .map(|n: u16| format!("leap({n},30) {}{}", char::from(b'a' + (n % 20) as u8), n / 20 + 1));
    let kinds = format!("moves --board 20 --white '{}'", Vec::from_iter(kinds).join(", "));
    assert_refused(&kinds, "", "limit of 256 kinds");
    let hand = format!("moves 'k7/8/8/8/8/8/8/K7[{}] w' --game crazyhouse", "P".repeat(256));
    assert_refused(&hand, "", "limit of 255 pieces");
}

#[test]
fn rules() {
    let long = format!("rule r {{ {} }}", "forbid captures, ".repeat(1001));
    assert_refused("check f", &long, "limit of 1000 clauses");
    let nested = chain(34, |n, before| format!("rule r{n} {{ r{before} }}\n"));
    assert_refused("check f", &(nested + "rule r0 { forbid captures }"), "limit of 32 deep");
    let doubled =
        chain(30, |n, before| format!("s{n} = attackers(s{before}) or defenders(s{before})\n"));
    assert_refused("check f", &(doubled + "s0 = friend"), "limit of 100000 parts");
    let choices = "always put pawn on vacant, ".repeat(3);
    assert_refused(&format!("moves 'white Ka1 black Kh8' --rule '{choices}'"), "", "limit of 4096");
    assert_refused(
        "moves start --rule 'reject afterwards(other_side(stuck))'",
        "",
        "limit of 24 moves",
    );
}

#[test]
fn experiments() {
    let tenfold = chain(30, |n, last| format!(", a{n}: \"{}\"", format!("{{a{last}}}").repeat(10)));
    let query = "query: Safe(position: UU)";
    for (study, limit) in [
        (format!("sweep: (a: \"1..10^12\"), {query}"), "limit of 200000 points"),
        (format!("sweep: (a: \"1..10^12\"), where: \"false\", {query}"), "limit of 4000000 points"),
        (format!("sweep: (a0: x{tenfold}), {query}"), "limit of 400 MB"),
        (format!("sweep: (a: {}, b: \"1..9999\"), {query}", "x".repeat(99_999)), "limit of 400 MB"),
        (
            format!("sweep: (a: 1{}), {query}", chain(40, |n, _| format!(", a{n}: 1"))),
            "32 variables",
        ),
        (format!("where: \"{}true\", {query}", "not ".repeat(300)), "limit of 1000 characters"),
        (
            "query: List(of: Unguard(piece: wazir, board: \"2000x2\", size: 1900))".to_owned(),
            "5000000 cells",
        ),
    ] {
        assert_refused("run f --no-save", &format!("(studies: [({study})])"), limit);
    }
}
