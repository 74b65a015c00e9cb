//! Solves a chess problem.

use serde::{Deserialize, Serialize};

use super::game::PlaySpec;
use super::score::{lines_text, tries_text, variations_text};
use super::setting::Setting;
use crate::error::Result;
use crate::formats::Count;
use crate::formats::diagram::Diagram;
use crate::lang::Library;
use crate::limits::{Limits, Stop};
use crate::play::{MAX_LINES, Solution, SolutionNode, Stipulation, Try, Wanted, solve};
use crate::request::{Control, Question, Report};
use crate::text::counted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StipulationRequest {
    pub stipulation: String,
    #[serde(default)]
    pub play: PlaySpec,
    #[serde(default)]
    pub set_play: bool,
    #[serde(default)]
    pub tries: bool,
    /// Whether to leave out threats and variations.
    #[serde(default)]
    pub keys_only: bool,
}

impl StipulationRequest {
    pub(super) fn wanted(&self) -> Wanted {
        Wanted { variations: !self.keys_only, set_play: self.set_play, tries: self.tries }
    }
}

impl Question for StipulationRequest {
    type Report = StipulationReport;
    const COLUMNS: &[&str] = &["solutions", "keys"];

    fn meaning(&self, library: &Library) -> Result<String> {
        self.stipulation.parse::<Stipulation>()?;
        self.play.meaning(library)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<StipulationReport> {
        let stipulation: Stipulation = self.stipulation.parse()?;
        control.run(|limits| {
            let setting = self.play.setting(library, Some(stipulation.first_mover()), limits)?;
            StipulationReport::new(&setting, stipulation, self.wanted(), limits)
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct StipulationReport {
    pub stipulation: String,
    /// First moves or whole lines. `None` if a limit stopped the search for them.
    pub solutions: Option<Count>,
    /// The solutions that a stopped search had found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<Count>,
    pub keys: Vec<String>,
    /// A shorter stipulation that some solution meets.
    pub shorter: Option<String>,
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// Whether `tree` leaves out lines or variations, for their number.
    pub abridged: bool,
    pub verdict: String,
    /// The play as it is printed.
    pub text: String,
    pub tree: Vec<SolutionNode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_play: Option<SolutionNode>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tries: Vec<Try>,
    #[serde(skip)]
    pub diagram: Diagram,
}

impl StipulationReport {
    pub(super) fn new(
        setting: &Setting,
        stipulation: Stipulation,
        wanted: Wanted,
        limits: &Limits,
    ) -> Result<Self> {
        let solution = solve(&setting.laws, &setting.state, stipulation, wanted, limits)?;
        let shorter =
            solution.shortest.filter(|&shortest| shortest != stipulation).map(|s| s.to_string());
        let (verdict, text) =
            (verdict(&solution, stipulation, shorter.as_deref()), text(&solution, stipulation));
        let Solution { count, is_whole, keys, tree, set_play, tries, is_abridged, stopped, .. } =
            solution;
        Ok(StipulationReport {
            stipulation: stipulation.to_string(),
            solutions: is_whole.then(|| Count(count.clone())),
            at_least: (!is_whole).then_some(Count(count)),
            keys,
            shorter,
            exact: stopped.is_none(),
            stopped,
            abridged: is_abridged,
            verdict,
            text,
            tree,
            set_play,
            tries,
            diagram: setting.diagram().with_caption(&stipulation.to_string()),
        })
    }

    /// The play and the verdict, with no diagram.
    pub(super) fn solution_text(&self) -> String {
        format!("{}{}{}\n", self.text, if self.text.is_empty() { "" } else { "\n" }, self.verdict)
    }
}

fn text(solution: &Solution, stipulation: Stipulation) -> String {
    let play = |nodes: &[SolutionNode]| match stipulation.has_lines() {
        true => lines_text(nodes, stipulation),
        false => variations_text(nodes),
    };
    let set_play = solution
        .set_play
        .iter()
        .map(|pass| format!("Set play:\n{}", play(std::slice::from_ref(pass))));
    let tries =
        (!solution.tries.is_empty()).then(|| format!("Tries:\n{}", tries_text(&solution.tries)));
    let mut parts: Vec<String> = set_play.chain(tries).collect();
    if !solution.tree.is_empty() {
        parts.push(format!(
            "{}{}",
            if parts.is_empty() { "" } else { "Solution:\n" },
            play(&solution.tree)
        ));
    }
    parts.join("\n")
}

fn verdict(solution: &Solution, stipulation: Stipulation, shorter: Option<&str>) -> String {
    let found = counted(&solution.count, "solution");
    let mut sentences = vec![match solution.keys.len() {
        _ if !solution.is_whole => format!("Stopped early with {found} found; there may be more."),
        0 => "There is no solution.".to_owned(),
        _ if solution.count == 1_u8.into() => "There is one solution.".to_owned(),
        _ => format!("There is more than one solution: {} in all.", solution.count),
    }];
    sentences
        .extend(shorter.map(|shorter| format!("It can be done in fewer moves, as {shorter}.")));
    if solution.is_abridged {
        sentences.push(match stipulation.has_lines() {
            true => format!("The first {MAX_LINES} are shown."),
            false => "The variations are too many to show in full.".to_owned(),
        });
    }
    if solution.is_whole && solution.stopped.is_some() {
        sentences.push("A limit stopped the work on the other play.".to_owned());
    }
    sentences.join(" ")
}

impl Report for StipulationReport {
    fn text(&self) -> String {
        format!("{}\n{}", self.diagram, self.solution_text())
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.diagram.clone())
    }

    fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    fn is_no(&self) -> bool {
        self.solutions.is_some() && self.keys.is_empty()
    }
}
