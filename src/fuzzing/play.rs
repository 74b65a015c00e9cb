//! The targets for games, rules, moves and Popeye files. Each gives the number of positions that it compared.

use std::collections::BTreeSet;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::decoded;
use crate::lang::Library;
use crate::request::play::{
    MovesRequest, PerftRequest, PlaySpec, PopeyeRequest, failed_play_assertions,
};
use crate::request::{Control, PositionSpec, Question, Report};

/// Larger boards would slow the search and reach nothing new.
const MAX_CELLS: usize = 144;
/// The random moves that are made from each position.
const WALK: usize = 3;

/// Positions with castling, promotion, en passant, contact between like pieces, and fairy pieces.
const POSITIONS: [&str; 4] = [
    "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 1",
    "white Kb1 Qd4 Sf3 Pe4b7 black Kh8 Rd7 Bb6 Se5 Pf5",
    "white Ka1 Gd4 Ne2 Oc3 black Kh7 Pd5 Sb5 neutral Rf4 Pg6",
    "white Kc6 Rh1 black Ka8 Pa7",
];

fn control() -> Control {
    Control::new()
        .with_threads(1)
        .with_time_limit(Duration::from_secs(2))
        .with_memory_limit(1 << 28)
}

fn seeded(bytes: &[u8]) -> ChaCha8Rng {
    let seed = bytes.iter().fold(0u64, |seed, &byte| seed.wrapping_mul(31) ^ u64::from(byte));
    ChaCha8Rng::seed_from_u64(seed)
}

fn at(text: &str) -> PositionSpec {
    PositionSpec { text: Some(text.to_owned()), ..PositionSpec::default() }
}

/// Loads a piece file, judges its assertions about play, and plays each of its games and rules.
pub fn games(bytes: &[u8]) -> usize {
    let mut library = Library::standard();
    if decoded(bytes).is_none_or(|text| library.load_text("input", &text).is_err()) {
        return 0;
    }
    _ = control().run(|limits| failed_play_assertions(&library, limits));
    let (rng, entries) = (&mut seeded(bytes), library.rule_entries());
    let played = entries.into_iter().filter(|entry| !entry.is_standard).map(|entry| {
        let play = match entry.is_game {
            true => PlaySpec { game: Some(entry.name), ..PlaySpec::default() },
            false => under(vec![entry.name], rng),
        };
        walk(&library, play, rng)
    });
    played.sum()
}

/// Plays under rules as `--rule` takes them, one to a line.
pub fn rules(bytes: &[u8]) -> usize {
    let Some(text) = decoded(bytes) else { return 0 };
    let rng = &mut seeded(bytes);
    walk(&Library::standard(), under(text.lines().map(str::to_owned).collect(), rng), rng)
}

/// Reads three lines: the name of a game or none, a position, and moves. The FEN that is written
/// after those moves must be read back as a position with the same legal moves.
pub fn moves(bytes: &[u8]) -> usize {
    let Some(text) = decoded(bytes) else { return 0 };
    let (library, mut lines) = (Library::standard(), text.splitn(3, '\n'));
    let is_game = |name: &&str| library.rule_entries().iter().any(|e| e.is_game && e.name == *name);
    let game = lines.next().filter(is_game).map(str::to_owned);
    let position = at(lines.next().unwrap_or_default());
    let after = lines.next().map(str::to_owned);
    let play = PlaySpec { game: game.clone(), position, after, ..PlaySpec::default() };
    let compared = walk(&library, play.clone(), &mut seeded(bytes));
    let ask = |play| MovesRequest { play }.answer(&library, &control());
    if compared > 0
        && let Ok(report) = ask(play)
        && let Some(fen) = &report.fen
    {
        match ask(PlaySpec { game, position: at(fen), ..PlaySpec::default() }) {
            Ok(again) => assert_eq!(again.legal, report.legal, "{fen}"),
            Err(error) => assert!(error.stop().is_some(), "{fen}: {error}"),
        }
    }
    compared
}

/// Solves a Popeye input file. Each key must be a legal move in the position that is given back with
/// it, and that position, asked by itself, must have the same solution.
pub fn popeye(bytes: &[u8]) -> usize {
    let (Some(text), library) = (decoded(bytes), Library::standard()) else { return 0 };
    let request = PopeyeRequest { text, ..PopeyeRequest::default() };
    _ = request.meaning(&library);
    let Ok(file) = request.answer(&library, &control()) else { return 0 };
    let solved = file.problems.into_iter().filter_map(|entry| entry.request.zip(entry.report));
    let mut compared = 0;
    for (request, report) in solved.filter(|(_, report)| report.exact).take(WALK) {
        let listed = MovesRequest { play: request.play.clone() }.answer(&library, &control());
        match listed.and_then(|listed| Ok((listed, request.answer(&library, &control())?))) {
            Ok((listed, again)) if again.exact => {
                assert!(report.keys.iter().all(|key| listed.legal.contains(key)), "{request:?}");
                assert_eq!(again.text, report.text, "{request:?}");
                compared += 1;
            }
            Ok(_) => {}
            Err(error) => assert!(error.stop().is_some(), "{request:?}: {error}"),
        }
    }
    compared
}

fn under(rules: Vec<String>, rng: &mut ChaCha8Rng) -> PlaySpec {
    let position = at(POSITIONS[rng.random_range(0..POSITIONS.len())]);
    PlaySpec { position, rules, ..PlaySpec::default() }
}

/// Makes random moves. Each must have a spelling of its own that is read back, and perft must count
/// after it the moves that the plain generator lists.
fn walk(library: &Library, mut play: PlaySpec, rng: &mut ChaCha8Rng) -> usize {
    let read = play.game(library).and_then(|game| game.read(&play.position));
    if !read.is_ok_and(|read| read.position.board().area() <= MAX_CELLS) {
        return 0;
    }
    let (mut compared, mut counted) = (0, None);
    for step in 0..=WALK {
        let report = match (MovesRequest { play: play.clone() }).answer(library, &control()) {
            Ok(report) => report,
            Err(error) => {
                assert!(step == 0 || !error.to_string().contains("is not legal"), "{error}");
                break;
            }
        };
        if let Some(count) = counted {
            assert_eq!(report.count as u64, count, "{play:?}");
            compared += 1;
        }
        let spellings = BTreeSet::from_iter(report.legal.iter().map(|text| text.to_lowercase()));
        assert_eq!(spellings.len(), report.count, "{play:?}");
        assert_eq!(report.result.is_some(), report.count == 0, "{play:?}");
        assert!(report.diagram().is_some_and(|diagram| diagram.svg().ends_with("</svg>\n")));
        let Some(chosen) = report.legal.choose(rng).filter(|_| step < WALK) else { break };
        let perft = PerftRequest { play: play.clone(), depth: 2, divide: true };
        let divide = perft.answer(library, &control()).ok().and_then(|report| report.divide);
        counted = divide.and_then(|divide| divide.get(chosen).copied());
        play.after = Some(format!("{} {chosen}", play.after.unwrap_or_default()));
    }
    compared
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a target on each sample, and on copies with a word dropped, doubled or taken from
    /// elsewhere. Gives the positions compared for the samples, and for the copies.
    fn mutated(target: fn(&[u8]) -> usize, samples: &[&str], copies: usize) -> (usize, usize) {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let words = |text| str::split_inclusive(text, [' ', '\n', '/', '(']);
        let all: Vec<&str> = samples.iter().copied().flat_map(words).collect();
        let changed = (0..copies).map(|copy| {
            let mut text: Vec<&str> = words(samples[copy % samples.len()]).collect();
            let place = rng.random_range(0..text.len());
            match rng.random_range(0..3) {
                0 => _ = text.remove(place),
                1 => text.insert(place, text[place]),
                _ => text[place] = all[rng.random_range(0..all.len())],
            }
            target(text.concat().as_bytes())
        });
        (samples.iter().map(|text| target(text.as_bytes())).sum(), changed.sum())
    }

    #[test]
    fn games_that_are_miswritten_are_refused_or_played_alike_by_both_generators() {
        let samples = [
            "game small { losalamos, camel for knight, prefer captures }\n\
             assert small in \"start\" after \"a2a3\" is \"no check\"",
            "game tiny { board 3x4, letters { K king, R rook }, start \"k1r/3/3/KR1[] w - - 0 1\",\n\
             royal king, mate, after captures: keep victim, drop on not last_rank }",
            "rule swap { after captures and not takes(royal): put victim on origin }",
        ];
        let (whole, changed) = mutated(games, &samples, 150);
        assert!(whole >= 2 * samples.len() && changed >= 10, "{whole} and {changed} compared");
    }

    #[test]
    fn rules_that_are_miswritten_are_refused_or_played_alike_by_both_generators() {
        let samples = [
            "circe\nmadrasi\npatrol\nandernach\n",
            "anticirce\nkoeko\nblack_maximummer\n",
            "forbid captures and not mover(defended)\nhaan\n",
            "let knight play as rook\nafter not captures: turn arrived and not royal\n",
        ];
        let (whole, changed) = mutated(rules, &samples, 100);
        assert!(whole >= samples.len() && changed >= 30, "{whole} and {changed} compared");
    }

    #[test]
    fn moves_that_are_miswritten_are_refused_or_give_a_fen_that_is_read_back() {
        let samples = [
            "chess\nr3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1\ne5d6 e8g8 b7a8n",
            "crazyhouse\nk7/8/8/8/8/8/q~7/K7[Nn] w - - 0 1\na1a2 N@c3",
            "minishogi\nstart\na2a3 e4e3 a3a4 e3e2",
            "\nwhite Ke1 Rh1 Pa2 black Ke8 Pb4\na2a4 b4a3 e1g1",
        ];
        let (whole, changed) = mutated(moves, &samples, 120);
        assert!(whole >= 2 * samples.len() && changed >= 20, "{whole} and {changed} compared");
    }

    #[test]
    fn popeye_files_that_are_miswritten_are_refused_or_give_positions_that_solve_alike() {
        let samples = [
            "BeginProblem\nAuthor Nobody\nStipulation #1\nOption SetPlay Try\n\
             Pieces White Kb6 Rh1 Black Ka8 Pg2\nTwin Move g2 g3\nEndProblem\n",
            "AnfangProblem\nForderung h#1\nBedingung Circe\nSteine weiss Kb6 Th1 schwarz Ka8 Bg3\n\
             WeiteresProblem\nForderung ser-h=2\nForsyth k7/8/1K6/8/8/8/8/7T\nEndeProblem\n",
            "Stipulation h#1\nOption Duplex\nPieces White Kc7 Black Ka8 Neutral Rh2 Gb4\n",
        ];
        let (whole, changed) = mutated(popeye, &samples, 120);
        assert!(whole >= 5 && changed >= 20, "{whole} and {changed} compared");
    }
}
