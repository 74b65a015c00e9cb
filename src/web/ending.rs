//! Whether some pieces can force mate, and the longest mate.

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::check_size_for_play;
use super::steps::{ShownStep, ShownSteps};
use crate::error::Result;
use crate::lang::Library;
use crate::request::play::{EndingRequest, PlaySpec};
use crate::request::{Control, Question};

#[derive(Deserialize)]
pub(super) struct Material {
    source: EditorSource,
    ending: EndingRequest,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum EndingOutcome {
    Solved {
        positions: u64,
        wins: u64,
        longest: Option<usize>,
        /// The position of the longest mate.
        play: Option<Box<PlaySpec>>,
        steps: Vec<ShownStep>,
    },
    Stopped {
        stopped: String,
    },
}

impl Material {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<EndingOutcome> {
        check_size_for_play(&self.ending.board.board()?)?;
        let report = match self.ending.answer(&self.source.load(base)?, control) {
            Err(error) if error.stop().is_some() => {
                return Ok(EndingOutcome::Stopped {
                    stopped: format!("There is no answer: {error}."),
                });
            }
            report => report?,
        };
        let mut steps = ShownSteps::default();
        steps.line(&report.line);
        Ok(EndingOutcome::Solved {
            positions: report.positions,
            wins: report.wins,
            longest: report.longest,
            play: report.play.map(Box::new),
            steps: steps.steps,
        })
    }
}
