//! The check of a starting rank.

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::check_size;
use crate::error::Result;
use crate::lang::Library;
use crate::request::setup::{RankReport, SetupCheckRequest};
use crate::request::{Control, Question, Report};

#[derive(Deserialize)]
pub(super) struct Rank {
    source: EditorSource,
    rank: String,
    rules: String,
}

#[derive(Serialize)]
pub(super) struct Verdict {
    #[serde(flatten)]
    report: RankReport,
    picture: Option<String>,
}

impl Rank {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<Verdict> {
        let request = SetupCheckRequest { rank: self.rank, rules: Some(self.rules), letters: None };
        let report = request.answer(&self.source.load(base)?, control)?;
        let diagram = report.diagram().filter(|diagram| check_size(&diagram.board).is_ok());
        Ok(Verdict { report, picture: diagram.map(|diagram| diagram.svg_parts().board) })
    }
}
