//! Solves the problems of a Popeye input file.

use serde::{Deserialize, Serialize};

use super::game::{Game, PlaySpec};
use super::stipulation::{StipulationReport, StipulationRequest};
use crate::board::Side;
use crate::error::{Error, Result};
use crate::formats::diagram::Diagram;
use crate::formats::{BoardFrame, PopeyeProblem, PositionReader, Twin};
use crate::lang::Library;
use crate::limits::{Limits, Stop};
use crate::play::Stipulation;
use crate::request::{BoardSpec, Control, PositionSpec, Question, Report};
use crate::text::{counted, one_line};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PopeyeRequest {
    pub text: String,
    /// What messages call the text.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub board: BoardSpec,
    /// Rules for every problem, besides its own conditions.
    #[serde(default)]
    pub rules: Vec<String>,
    /// This flag and the next two hold for every problem, whatever its options say.
    #[serde(default)]
    pub set_play: bool,
    #[serde(default)]
    pub tries: bool,
    #[serde(default)]
    pub keys_only: bool,
}

/// One twin of a problem, and one half of it if it is duplex.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct PopeyeEntry {
    /// The line on which the problem begins.
    pub line: usize,
    pub title: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub refused: Option<String>,
    /// The problem, as it would be asked by itself.
    pub request: Option<StipulationRequest>,
    pub report: Option<StipulationReport>,
    #[serde(skip)]
    shows_board: bool,
}

impl PopeyeRequest {
    fn problems(&self) -> Result<Vec<PopeyeProblem>> {
        let name = self.name.as_deref().unwrap_or("problem");
        PopeyeProblem::read(name, &self.text, &self.board.board()?)
    }

    /// Gives each entry as it is solved, until `each` says that it has had enough or a limit is met.
    pub(crate) fn solve_each<E: From<Error>>(
        &self,
        library: &Library,
        control: &Control,
        mut each: impl FnMut(PopeyeEntry) -> std::result::Result<(), E>,
    ) -> std::result::Result<Option<Stop>, E> {
        let (control, problems) = (control.started(), self.problems()?);
        let mut first_stop = None;
        for problem in &problems {
            let (options, mut notes) = (&problem.options, problem.notes.clone());
            for (label, twin) in problem.twins() {
                let halves =
                    [(false, !options.half_duplex), (true, options.duplex || options.half_duplex)];
                for (is_reversed, _) in halves.into_iter().filter(|(_, is_asked)| *is_asked) {
                    let reversed = is_reversed.then_some("with the sides' parts exchanged");
                    let title: Vec<&str> =
                        problem.credits.lines().chain(label.as_deref()).chain(reversed).collect();
                    let solved = twin.clone().and_then(|twin| {
                        control
                            .run(|limits| self.solve(library, problem, &twin, is_reversed, limits))
                    });
                    let stop =
                        solved.as_ref().map_or_else(Error::stop, |(_, report)| report.stopped);
                    let refused = solved.as_ref().err().map(Error::to_string);
                    let (request, report) = solved.ok().unzip();
                    let (line, title, notes) =
                        (problem.line, one_line(&title.join("; ")), std::mem::take(&mut notes));
                    each(PopeyeEntry {
                        line,
                        title,
                        notes,
                        refused,
                        request,
                        report,
                        shows_board: !options.no_board,
                    })?;
                    first_stop = first_stop.or(stop);
                    // A lack of memory is one problem's own.
                    if stop.is_some_and(|stop| stop != Stop::Memory) {
                        return Ok(stop);
                    }
                }
            }
        }
        Ok(first_stop)
    }

    fn request(
        &self,
        problem: &PopeyeProblem,
        twin: &Twin,
        is_reversed: bool,
    ) -> Result<(Stipulation, StipulationRequest)> {
        let options = &problem.options;
        let written =
            twin.stipulation.as_deref().ok_or_else(|| Error::new("there is no stipulation"))?;
        let mut stipulation: Stipulation = written.parse()?;
        if !twin.has_pieces() {
            return Err(Error::new("there are no pieces"));
        }
        if options.white_to_play {
            let refusal =
                || Error::new(format!("`WhiteToPlay` is not supported for {stipulation}"));
            stipulation = stipulation.without_first_move().ok_or_else(refusal)?;
        }
        let as_asked = |side: Side| if is_reversed { side.opponent() } else { side };
        let position = PositionSpec {
            board: self.board.clone(),
            text: Some(twin.text()),
            ..PositionSpec::default()
        };
        let rules = [twin.rules(as_asked(Side::Black)), self.rules.clone()].concat();
        let turn = Some(as_asked(stipulation.first_mover()));
        let request = StipulationRequest {
            stipulation: stipulation.to_string(),
            play: PlaySpec { position, rules, turn, ..PlaySpec::default() },
            set_play: self.set_play || options.set_play,
            tries: self.tries || options.tries,
            keys_only: self.keys_only,
        };
        Ok((stipulation, request))
    }

    fn solve(
        &self,
        library: &Library,
        problem: &PopeyeProblem,
        twin: &Twin,
        is_reversed: bool,
        limits: &Limits,
    ) -> Result<(StipulationRequest, StipulationReport)> {
        let (stipulation, request) = self.request(problem, twin, is_reversed)?;
        let mut read =
            PositionReader::new(library, None, &BoardFrame::default())?.read_twin(twin)?;
        // The request has them, for the side that defends here.
        read.state.rules.clear();
        let setting = Game::new(library, None, &request.play.rules)?.setting(
            read,
            request.play.turn,
            limits,
        )?;
        let report = StipulationReport::new(&setting, stipulation, request.wanted(), limits)?;
        Ok((request, report))
    }
}

impl Question for PopeyeRequest {
    type Report = PopeyeReport;
    const COLUMNS: &[&str] = &["solved", "refused"];

    fn meaning(&self, library: &Library) -> Result<String> {
        let problems = self.problems()?;
        let twins = problems
            .iter()
            .flat_map(|problem| problem.twins().map(move |(_, twin)| (problem, twin)));
        let meaning = |(problem, twin): (_, Result<Twin>)| {
            let both = [false, true].map(|is_reversed| {
                self.request(problem, &twin.clone()?, is_reversed)?.1.meaning(library)
            });
            format!("{:?}", both.map(|meaning| meaning.unwrap_or_else(|error| error.to_string())))
        };
        Ok(twins.map(meaning).collect())
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<PopeyeReport> {
        let mut problems = Vec::new();
        let stopped = self.solve_each(library, control, |entry| -> Result<()> {
            problems.push(entry);
            Ok(())
        })?;
        let refused = problems.iter().filter(|entry| entry.refused.is_some()).count();
        Ok(PopeyeReport {
            solved: problems.len() - refused,
            refused,
            exact: stopped.is_none(),
            stopped,
            problems,
        })
    }
}

#[derive(Serialize)]
pub(crate) struct PopeyeReport {
    pub solved: usize,
    pub refused: usize,
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    pub problems: Vec<PopeyeEntry>,
}

impl Report for PopeyeEntry {
    fn text(&self) -> String {
        let mut text = format!(
            "Line {}{}{}\n",
            self.line,
            if self.title.is_empty() { "" } else { ": " },
            self.title
        );
        text.extend(self.notes.iter().map(|note| format!("Note: {note}\n")));
        text.extend(self.refused.iter().map(|cause| format!("Refused: {cause}\n")));
        text.extend(self.report.iter().map(|report| match self.shows_board {
            true => report.text(),
            false => format!("{}\n{}", report.stipulation, report.solution_text()),
        }));
        text + "\n"
    }

    fn is_no(&self) -> bool {
        self.report.as_ref().is_some_and(Report::is_no)
    }
}

impl Report for PopeyeReport {
    fn text(&self) -> String {
        let total =
            format!("{} solved, {} refused\n", counted(self.solved, "problem"), self.refused);
        self.problems.iter().map(Report::text).chain([total]).collect()
    }

    fn diagrams(&self) -> Vec<Diagram> {
        self.problems.iter().filter_map(|entry| entry.report.as_ref()?.diagram()).collect()
    }

    fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    fn is_no(&self) -> bool {
        self.refused > 0 || self.problems.iter().any(Report::is_no)
    }
}
