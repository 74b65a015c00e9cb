//! What the fuzz targets in tests/fuzz run. Each must end without a panic, whatever the bytes.

mod play;

pub use play::{games, moves, popeye, rules};

use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::arrange::engine_names;
use crate::board::{Board, Side};
use crate::eval::{Mover, agreement, failed_assertions, random};
use crate::experiment::Experiment;
use crate::formats::{BoardFrame, PositionReader, json_line, read_outline};
use crate::lang::{Library, formatted};
use crate::request::play::Rules;
use crate::request::solve::{Objective, ProblemKind, SolveRequest};
use crate::request::{Control, GuardsReport, Report};
use crate::text::{Lines, listed};

fn decoded(bytes: &[u8]) -> Option<String> {
    let lines: Result<Vec<String>, _> = Lines::new("input", bytes).ok()?.collect();
    Some(lines.ok()?.join("\n"))
}

/// Loads a piece file, and checks that `fmt` settles at once and changes no piece.
pub fn language(bytes: &[u8]) {
    let Some(text) = decoded(bytes) else { return };
    let pieces = |text: &str| {
        let mut library = Library::standard();
        library.load_text("input", text).ok()?;
        let own = library.entries().filter(|entry| !entry.is_standard);
        let pieces: Vec<_> = own.map(|entry| library.piece(&entry.name).ok()).collect();
        Some((pieces, library))
    };
    let loaded = pieces(&text);
    if let Ok(tidy) = formatted("input", &text) {
        assert_eq!(formatted("input", &tidy), Ok(tidy.clone()));
        assert_eq!(pieces(&tidy).map(|(all, _)| all), loaded.as_ref().map(|(all, _)| all.clone()));
    }
    let is_small =
        |library: &Library| library.assertions().flatten().all(|a| a.board.area() <= 400);
    if let Some((_, library)) = loaded.filter(|(_, library)| is_small(library)) {
        _ = failed_assertions(&library, &crate::limits::Limits::none());
    }
}

/// Reads a Betza string, and holds its piece to the plain walker.
pub fn betza(bytes: &[u8]) {
    let Some(text) = decoded(bytes).filter(|text| text.len() <= 64) else { return };
    let Ok(piece) = Library::standard().piece(&format!("betza(\"{text}\")")) else { return };
    let rng = &mut ChaCha8Rng::seed_from_u64(bytes.iter().map(|&byte| u64::from(byte)).sum());
    if let Ok(mover) = Mover::new(&piece, Side::White, &random::board(rng, 5)) {
        agreement::check(&mover, rng);
    }
}

/// Reads boards, lists of pieces and an outline, and draws what it has read.
pub fn boards(bytes: &[u8]) {
    let library = Library::standard();
    let mut reader =
        PositionReader::new(&library, None, &BoardFrame::default()).expect("it is standard");
    let texts = reader.split(Lines::new("input", bytes).expect("it is in memory"), false);
    for read in texts.map_while(Result::ok).flat_map(|text| reader.read(text)) {
        if read.position.board().area() <= 400 {
            let report =
                GuardsReport::under(&Rules::default(), read, &crate::limits::Limits::none())
                    .expect("it is small");
            assert!(report.diagram().is_some_and(|diagram| diagram.svg().ends_with("</svg>\n")));
        }
    }
    if let Some(text) = decoded(bytes) {
        _ = read_outline("input", &text);
        _ = reader.read_lists(&text, "", "");
    }
}

/// Reads an experiment and expands its sweeps.
pub fn experiments(bytes: &[u8]) {
    if let Some(text) = decoded(bytes) {
        _ = Experiment::new("input", &text).plan(&Library::standard(), &Control::new());
    }
}

/// Eight bytes seed a board and a problem. The rest is the piece, or a random one if it is no
/// expression. Holds the evaluator to the plain walker, and each engine to the plain engine.
pub fn agreement(bytes: &[u8]) {
    engines_compared(bytes);
}

/// The number of engines whose reports were compared. One may decline, or run out of time.
fn engines_compared(bytes: &[u8]) -> usize {
    let Some((seed, rest)) = bytes.split_first_chunk() else { return 0 };
    let rng = &mut ChaCha8Rng::seed_from_u64(u64::from_le_bytes(*seed));
    let library = Library::standard();
    let written = decoded(rest).and_then(|text| library.piece(&text).ok());
    let depth = rng.random_range(0..3);
    let Some(piece) = written.or_else(|| library.piece(&random::expression(rng, depth)).ok())
    else {
        return 0;
    };
    let board = random::board(rng, 4);
    let Ok(mover) = Mover::new(&piece, Side::White, &board) else { return 0 };
    agreement::check(&mover, rng);

    let request = random_problem(piece.name(), &board, rng);
    let answer = |engine: &str| {
        let control = Control::new().with_threads(1).with_time_limit(Duration::from_millis(500));
        let request = SolveRequest { engine: Some(engine.to_owned()), ..request.clone() };
        let report = request.solve(&library, &control);
        let report = report
            .inspect_err(|error| assert!(!error.to_string().contains(FAULT), "{error}"))
            .ok()?;
        let mut fields: serde_json::Value = serde_json::from_str(&json_line(&report)).ok()?;
        // Engines may find different examples, and the evaluator has checked each.
        fields.as_object_mut()?.retain(|name, _| name != "example" && name != "army");
        report.stopped().is_none().then_some(fields)
    };
    let Some(plain) = answer("general-plain") else { return 0 };
    let mut compared = 0;
    for engine in engine_names().iter().filter(|engine| *engine != "general-plain") {
        if let Some(fields) = answer(engine) {
            assert_eq!(fields, plain, "{engine} on {request:?}");
            compared += 1;
        }
    }
    compared
}

/// What the solver says when it catches an engine out.
const FAULT: &str = "a fault in the program";

fn random_problem(piece: &str, board: &Board, rng: &mut ChaCha8Rng) -> SolveRequest {
    use ProblemKind::*;
    let mut cell_now_and_then =
        || board.cells().choose(rng).filter(|_| rng.random_bool(0.2)).map(String::from);
    let mut request = SolveRequest {
        given: cell_now_and_then(),
        forbid: cell_now_and_then(),
        topology: board.topology(),
        holes: board.has_holes().then(|| listed(board.holes())),
        problem: random::pick(
            rng,
            &[Unguard, Unguard, Cover, TotalCover, IndependentCover, Arrange],
        ),
        ..SolveRequest::unguard(piece, &board.to_string())
    };
    if request.problem == Arrange {
        let mut range =
            || ["0..", "0", "1", "1..", "0..2", "2.."].choose(rng).map(|&range| range.to_owned());
        (request.occupied, request.vacant) = (range(), range());
        request.goal = [Objective::Most, Objective::Fewest].choose(rng).copied();
    }
    match rng.random_range(0..8) {
        0 => request.size = Some(rng.random_range(0..5).to_string()),
        1 => request.size = Some("all".to_owned()),
        2 => {
            let army =
                format!("{piece} 2, {} {}", random::expression(rng, 1), rng.random_range(1..3));
            request =
                SolveRequest { piece: None, army: Some(army), given: None, goal: None, ..request };
        }
        _ => {}
    }
    request
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engine_gives_the_report_of_the_plain_one() {
        let compared: usize = (0..60u64).map(|seed| engines_compared(&seed.to_le_bytes())).sum();
        assert!(compared >= 100, "only {compared} reports were compared");
    }

    #[test]
    fn no_reader_panics_on_a_text_that_is_cut_short() {
        let samples = [
            (
                language as fn(&[u8]),
                "# é\nf(x) = x over again(betza(\"W\"), -1)\nassert f(leap(0,1)) at a1 on 3 guards 1 cell",
            ),
            (betza, "mfhN2[F?pR]zB"),
            (boards, "A title\n♕1/2 w - -\n{\"UQ\", \"UU\"}\n\nwhite Ka1b2"),
            (experiments, "(studies: [(name: \"é\", query: Safe(board: \"UU\"))])"),
        ];
        for (read, text) in samples {
            (0..=text.len()).for_each(|length| read(&text.as_bytes()[..length]));
        }
    }
}
