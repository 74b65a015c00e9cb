//! Every piece of the problemist legend against Popeye (Thomas Maeder and others), on random
//! positions. `POPEYE` names its program, and `LEAPRIDER_SEEDS` the positions for each piece.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::lang::Kind;

/// These borrow their moves, which takes a game.
const BORROWERS: [&str; 2] = ["O", "F"];
/// On their first rank, a game stops these from moving.
const PAWNS: [&str; 2] = ["P", "BP"];

/// A move's landing cell, and whether it captures.
type Moves = BTreeSet<(Cell, bool)>;

/// The words of the legend that are in upper case or digits.
fn codes() -> Vec<String> {
    let text = std::fs::read_to_string("pieces/legends.fairy").unwrap();
    let legend = text.split_once("legend problemist {").unwrap().1.split_once('}').unwrap().0;
    let codes = legend.split(',').filter_map(|entry| entry.split_whitespace().next());
    codes.filter(|code| !BORROWERS.contains(code)).map(str::to_owned).collect()
}

/// A position in Popeye's words, and our moves in it.
fn trial(code: &str, mover: &Mover, rng: &mut ChaCha8Rng) -> (String, Moves) {
    let board = &mover.board;
    let is_stuck = |at: usize| PAWNS.contains(&code) && board.rank_of(at, mover.side) == 0;
    let origin = board.indices().filter(|&at| !is_stuck(at)).choose(rng).unwrap();
    let crowding = random::pick(rng, &[0.05, 0.15, 0.3, 0.5]);
    let mut text = format!("pieces {} {code}{}", mover.side, board.cell(origin));
    let mut contents = vec![Content::Vacant; board.area()];
    for at in board.indices().filter(|&at| at != origin) {
        if rng.random_bool(crowding) {
            let side = random::pick(rng, &[Side::White, Side::Black]);
            contents[at] = Content::Piece(side, &Kind::Inert);
            text += &format!("\n{side} DU{}", board.cell(at));
        }
    }
    let turn = if mover.side == Side::Black { "halfduplex" } else { "" };
    text += &format!("\nstipulation ~1\noption noboard {turn}\n");
    let mut moves = Moves::new();
    mover.for_each_play(origin, &|at| contents[at], &mut |landing, victims, _| {
        moves.insert((board.cell(landing), !victims.is_empty()));
    });
    (text, moves)
}

/// Reads lines such as `1.SKa4*a5-b6 !` and `1.PPa2-a1=Q !`.
fn moves_in(solution: &str) -> Moves {
    let moves = solution.lines().filter_map(|line| line.trim().strip_prefix("1."));
    let read = |line: &str| {
        let last = line.rfind(['-', '*']).unwrap();
        (line[last + 1..last + 3].parse().unwrap(), line.contains('*'))
    };
    moves.map(read).collect()
}

#[test]
fn every_code_moves_as_in_popeye() {
    let Ok(program) = std::env::var("POPEYE") else {
        return eprintln!("skipped: set POPEYE to the path of Popeye's program");
    };
    let count: usize = std::env::var("LEAPRIDER_SEEDS").map_or(40, |count| count.parse().unwrap());
    let (library, rng) = (Library::standard(), &mut ChaCha8Rng::seed_from_u64(0));
    let legend = library.legend("problemist").unwrap();
    let (mut compared, mut differences) = (0, Vec::new());
    for code in codes() {
        let piece = match code.parse::<char>() {
            Ok(letter) => legend.letters[&letter].clone().unwrap(),
            Err(_) => library.coded(&legend, &code).unwrap(),
        };
        let movers =
            [Side::White, Side::Black].map(|s| Mover::new(&piece, s, &board("8")).unwrap());
        let (texts, ours): (Vec<_>, Vec<_>) =
            (0..count).map(|number| trial(&code, &movers[number % 2], rng)).unzip();
        let mut file = tempfile::NamedTempFile::new().unwrap();
        writeln!(file, "beginproblem\n{}endproblem", texts.join("nextproblem\n")).unwrap();
        let ran = Command::new(&program).args(["-maxmem", "1M"]).arg(file.path()).output().unwrap();
        let output = String::from_utf8(ran.stdout).unwrap();
        let theirs = Vec::from_iter(output.split("solution finished").map(moves_in));
        assert_eq!(theirs.len(), count + 1, "{code}: {output}");
        compared += ours.iter().map(Moves::len).sum::<usize>();
        if let Some(at) = (0..count).find(|&at| ours[at] != theirs[at]) {
            let (text, ours, theirs) = (texts[at].replace('\n', " "), &ours[at], &theirs[at]);
            let (extra, missing) = (ours - theirs, theirs - ours);
            differences.push(format!("{text}: only here {extra:?}, only in Popeye {missing:?}"));
        }
    }
    println!("{} codes, {count} positions each, {compared} moves", codes().len());
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > 100 * count);
}
