//! Solving a problem, and listing a page of its arrangements.

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::{MAX_PAGE_SIZE, check_size};
use super::placed::Placed;
use crate::arrange::go_on_if;
use crate::error::{Error, Result};
use crate::lang::Library;
use crate::request::solve::{Arrangement, PointGroup, Problem, ProblemKind, Selection, gallery};
use crate::request::{BoardSpec, Control};

#[derive(Deserialize)]
pub(super) struct SearchRequest {
    source: EditorSource,
    board: BoardSpec,
    piece: String,
    problem: ProblemKind,
}

/// Counts are text, since JavaScript would round a large number.
#[derive(Serialize)]
pub(super) struct Answer {
    /// Why the answer is not whole.
    stopped: Option<String>,
    pieces: Option<usize>,
    total: Option<String>,
    distinct: Option<String>,
    classes: Vec<ClassCount>,
    example: Option<Thumbnail>,
}

#[derive(Serialize)]
struct ClassCount {
    name: PointGroup,
    count: String,
}

#[derive(Serialize)]
struct Thumbnail {
    picture: String,
    pieces: Vec<Placed>,
}

impl Thumbnail {
    fn of(arrangement: &Arrangement) -> Thumbnail {
        let diagram = arrangement.diagram();
        Thumbnail { picture: diagram.svg_thumbnail(), pieces: Placed::all(&diagram) }
    }
}

impl SearchRequest {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<Answer> {
        let report = self.problem(base)?.report(control)?;
        Ok(Answer {
            stopped: report.stop_in_words(),
            pieces: report.pieces(),
            total: report.total().map(ToString::to_string),
            distinct: report.distinct().map(ToString::to_string),
            classes: report
                .point_groups()
                .map(|(name, count)| ClassCount { name, count: count.to_string() })
                .collect(),
            example: report.example().map(Thumbnail::of),
        })
    }

    fn problem(&self, base: &Library) -> Result<Problem> {
        let board = self.board.board()?;
        check_size(&board)?;
        Ok(Problem::new(self.problem, &self.source.load(base)?.piece(&self.piece)?, &board))
    }
}

/// Some of the distinct arrangements in one class.
#[derive(Deserialize)]
pub(super) struct Page {
    #[serde(flatten)]
    question: SearchRequest,
    symmetry: PointGroup,
    skip: u64,
    take: usize,
}

#[derive(Serialize)]
pub(super) struct Listing {
    arrangements: Vec<Thumbnail>,
    /// The same arrangements as a gallery.
    sheet: String,
    complete: bool,
}

impl Page {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<Listing> {
        let Page { question, symmetry, mut skip, take } = self;
        if !(1..=MAX_PAGE_SIZE).contains(&take) {
            return Err(Error::new(format!("a page holds from 1 to {MAX_PAGE_SIZE} arrangements")));
        }
        let mut selection = Selection::default();
        (selection.distinct, selection.point_group) = (true, Some(symmetry));
        let mut found = Vec::new();
        let report =
            question.problem(base)?.list_and_report(control, selection, |arrangement| {
                match skip.checked_sub(1) {
                    Some(rest) => skip = rest,
                    None => found.push(arrangement),
                }
                go_on_if(found.len() < take)
            })?;
        Ok(Listing {
            arrangements: found.iter().map(Thumbnail::of).collect(),
            sheet: gallery(&found).svg(),
            complete: found.len() == take || report.stopped().is_none(),
        })
    }
}
