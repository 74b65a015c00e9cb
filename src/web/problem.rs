//! Solving chess problems: the position on the board, or those of a Popeye input file.

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::MAX_PROBLEMS;
use super::opening::Opening;
use super::steps::{ShownStep, ShownSteps};
use crate::error::{Error, Result};
use crate::lang::Library;
use crate::play::Stipulation;
use crate::request::play::{PlaySpec, PopeyeRequest, StipulationReport, StipulationRequest};
use crate::request::{Control, Question, Report};

#[derive(Deserialize)]
pub(super) struct Posed {
    source: EditorSource,
    input: Input,
    set_play: bool,
    tries: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Input {
    Board { stipulation: String, opening: Box<Opening> },
    Popeye(String),
}

#[derive(Default, Serialize)]
pub(super) struct Solved {
    problems: Vec<ProblemEntry>,
    /// The solutions as the command line prints them.
    text: String,
    /// Why the answer is not whole.
    stopped: Option<String>,
}

#[derive(Default, Serialize)]
struct ProblemEntry {
    title: String,
    notes: Vec<String>,
    refused: Option<String>,
    stipulation: String,
    verdict: String,
    /// The position from which the steps are played.
    play: Option<PlaySpec>,
    steps: Vec<ShownStep>,
}

impl Posed {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<Solved> {
        let Posed { source, input, set_play, tries } = self;
        let library = source.load(base)?;
        match input {
            Input::Board { stipulation, opening } => {
                let (play, keys_only) = (opening.spec(&library)?, false);
                let request = StipulationRequest { stipulation, play, set_play, tries, keys_only };
                let report = request.answer(&library, control)?;
                let stopped = report.stopped.map(|_| report.verdict.clone());
                let problems = vec![ProblemEntry::of(request.play, &report)?];
                Ok(Solved { problems, text: report.text(), stopped })
            }
            Input::Popeye(text) => {
                let request = PopeyeRequest { text, set_play, tries, ..PopeyeRequest::default() };
                solve_file(&request, &library, control)
            }
        }
    }
}

fn solve_file(request: &PopeyeRequest, library: &Library, control: &Control) -> Result<Solved> {
    let mut solved = Solved::default();
    // `Err(None)` ends the file early with no fault.
    let outcome = request.solve_each::<Option<Error>>(library, control, |found| {
        if solved.problems.len() == MAX_PROBLEMS {
            return Err(None);
        }
        solved.text += &found.text();
        let entry = match found.request.zip(found.report) {
            Some((request, report)) => ProblemEntry::of(request.play, &report)?,
            None => ProblemEntry::default(),
        };
        let title =
            if found.title.is_empty() { format!("Line {}", found.line) } else { found.title };
        solved.problems.push(ProblemEntry {
            title,
            notes: found.notes,
            refused: found.refused,
            ..entry
        });
        Ok(())
    });
    solved.stopped = match outcome {
        Ok(stop) => stop.map(|stop| format!("Not all was solved: {}.", Error::from(stop))),
        Err(None) => Some(format!("The playground solves the first {MAX_PROBLEMS} problems only.")),
        Err(Some(error)) => return Err(error),
    };
    Ok(solved)
}

impl ProblemEntry {
    fn of(mut play: PlaySpec, report: &StipulationReport) -> Result<ProblemEntry> {
        let stipulation: Stipulation = report.stipulation.parse()?;
        let half = usize::from(!stipulation.is_series() && stipulation.has_half());
        let mut steps = ShownSteps::new(!stipulation.has_lines());
        steps.head("Set play");
        steps.solutions(report.set_play.as_slice(), half);
        steps.head("Tries");
        steps.tries(&report.tries);
        steps.head("Solution");
        steps.solutions(&report.tree, half);
        // The stipulation chose who begins, and the page replays the moves without it.
        let tried = report.tries.iter().map(|attempt| &attempt.play);
        let first = report.tree.iter().chain(&report.set_play).chain(tried).next();
        play.turn = first.map(|node| node.side).or(play.turn);
        Ok(ProblemEntry {
            stipulation: report.stipulation.clone(),
            verdict: report.verdict.clone(),
            play: Some(play),
            steps: steps.steps,
            ..ProblemEntry::default()
        })
    }
}
