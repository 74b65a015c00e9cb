//! A solution as a flat list of numbered moves in rows, each of which knows the move before it.

use serde::Serialize;

use crate::play::{SolutionNode, Try};

#[derive(Serialize)]
pub(super) struct ShownStep {
    /// The place in the list of the move before it.
    parent: Option<usize>,
    /// The move's spelling, after that of any passed turn that leads to it.
    #[serde(rename = "move")]
    spelling: String,
    /// The move in words, as `2.Qd1-h5+`.
    words: String,
    /// How far its row is indented, if it begins one.
    indent: Option<usize>,
    /// What stands before it in its row, such as `threat:`.
    lead: Option<&'static str>,
    /// What stands above its row.
    heading: Option<&'static str>,
}

/// Where a move comes in the play.
#[derive(Clone, Copy, Default)]
struct StepPlace {
    parent: Option<usize>,
    /// The half-moves before it, passed turns included.
    half: usize,
    indent: usize,
}

#[derive(Default)]
pub(super) struct ShownSteps {
    pub steps: Vec<ShownStep>,
    /// Whether the other side resists, so that first moves are keys and a passed turn is a threat.
    is_opposed: bool,
    /// The heading of the next step.
    heading: Option<&'static str>,
}

impl ShownSteps {
    pub(super) fn new(is_opposed: bool) -> ShownSteps {
        ShownSteps { is_opposed, ..ShownSteps::default() }
    }

    pub(super) fn head(&mut self, heading: &'static str) {
        self.heading = Some(heading);
    }

    /// Adds first moves and all that follows them. `half` is 1 if the play begins with a half-move.
    pub(super) fn solutions(&mut self, nodes: &[SolutionNode], half: usize) {
        self.choices(nodes, StepPlace { half, ..StepPlace::default() }, false);
    }

    pub(super) fn tries(&mut self, tries: &[Try]) {
        for Try { play, refutation } in tries {
            let after = self.add(play, StepPlace::default(), false, true, "?");
            self.choices(&play.next, after, false);
            self.add(refutation, after, false, true, "!");
            self.lead("but");
        }
    }

    /// Adds moves that follow each other.
    pub(super) fn line(&mut self, nodes: &[SolutionNode]) {
        let mut place = StepPlace::default();
        for node in nodes {
            place = StepPlace { indent: 0, ..self.add(node, place, false, place.half == 0, "") };
        }
    }

    /// A move goes on in the row of the one before, unless there is a choice or that was a key.
    fn choices(&mut self, nodes: &[SolutionNode], place: StepPlace, mut goes_on: bool) {
        goes_on &= nodes.len() == 1;
        for node in nodes {
            if node.spelling.is_some() {
                self.branch(node, place, false, goes_on);
                continue;
            }
            let is_threat = self.is_opposed && place.parent.is_some();
            let goes_on = goes_on && !is_threat && node.next.len() == 1;
            for next in &node.next {
                let first = self.steps.len();
                self.branch(next, StepPlace { half: place.half + 1, ..place }, true, goes_on);
                self.steps[first].lead = is_threat.then_some("threat:");
            }
        }
    }

    fn branch(&mut self, node: &SolutionNode, place: StepPlace, after_pass: bool, goes_on: bool) {
        let is_key = self.is_opposed && place.half == 0;
        let after = self.add(node, place, after_pass, !goes_on, if is_key { "!" } else { "" });
        self.choices(&node.next, after, !is_key);
    }

    /// Gives the place of the moves after it.
    fn add(
        &mut self,
        node: &SolutionNode,
        at: StepPlace,
        after_pass: bool,
        opens: bool,
        mark: &str,
    ) -> StepPlace {
        let number = match (at.half % 2, opens) {
            (0, _) => format!("{}.", at.half / 2 + 1),
            (_, true) => format!("{}…", at.half / 2 + 1),
            _ => String::new(),
        };
        let spelling = node.spelling.clone().unwrap_or_default();
        self.steps.push(ShownStep {
            parent: at.parent,
            spelling: if after_pass { format!("-- {spelling}") } else { spelling },
            words: format!("{number}{}{mark}", node.notation),
            indent: opens.then_some(at.indent),
            lead: None,
            heading: self.heading.take(),
        });
        let parent = Some(self.steps.len() - 1);
        StepPlace { parent, half: at.half + 1, indent: at.indent + usize::from(opens) }
    }

    fn lead(&mut self, words: &'static str) {
        if let Some(last) = self.steps.last_mut() {
            last.lead = Some(words);
        }
    }
}
