//! Which cells are safe.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::play::Rules;
use super::position::{PositionSpec, position_diagram};
use super::{Control, Question, Report};
use crate::board::{Cell, Side};
use crate::error::Result;
use crate::eval::Position;
use crate::formats::diagram::{Diagram, Mark};
use crate::formats::{BoardFrame, PositionReader, ReadPosition};
use crate::lang::Library;
use crate::limits::Limits;
use crate::text::counted;

/// The number of safe cells on a board in the letters of TopCoder's ChessCover: `U` vacant, `Q`,
/// `R` and `B` as in chess, `K` the (1,2) leaper and `P` the (1,1) leaper.
///
/// ```
/// assert_eq!(leaprider::get_safe(&["UUU", "UPU", "UUU"])?, 4);
/// # Ok::<(), leaprider::Error>(())
/// ```
pub fn get_safe(rows: &[&str]) -> Result<usize> {
    let library = Library::standard();
    let mut reader = PositionReader::new(&library, Some("chesscover"), &BoardFrame::default())?;
    Ok(SafeReport::new(reader.read_one("board", &rows.join("/"))?, None, &Limits::none())?.safe)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SafeRequest {
    position: PositionSpec,
    by: Option<Side>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
}

impl Question for SafeRequest {
    type Report = SafeReport;
    const COLUMNS: &[&str] = &["safe"];

    fn meaning(&self, library: &Library) -> Result<String> {
        let ruled = Rules::new(library, &self.rules).meaning(&self.position.read(library)?)?;
        Ok(self.position.meaning(library)? + &ruled)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<SafeReport> {
        let rules = Rules::new(library, &self.rules);
        control
            .run(|limits| SafeReport::under(&rules, self.position.read(library)?, self.by, limits))
    }
}

#[derive(Serialize)]
pub(crate) struct SafeReport {
    pub safe: usize,
    pub cells: Vec<Cell>,
    pub board: String,
    pub legend: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    #[serde(skip)]
    position: Position,
}

impl SafeReport {
    /// With `by`, only that side's pieces guard.
    pub(crate) fn new(read: ReadPosition, by: Option<Side>, limits: &Limits) -> Result<SafeReport> {
        SafeReport::under(&Rules::default(), read, by, limits)
    }

    pub(crate) fn under(
        rules: &Rules,
        read: ReadPosition,
        by: Option<Side>,
        limits: &Limits,
    ) -> Result<SafeReport> {
        let ruled = rules.applied_to(&read, limits)?;
        let ReadPosition { position, legend, title, state } = read;
        let attackers = by.map(|side| state.side_name(side));
        let cells = position.cells_left_safe(&match ruled {
            Some(ruled) => ruled.guarded(attackers, limits)?,
            None => position.guarded_within(attackers, limits)?,
        });
        Ok(SafeReport {
            safe: cells.len(),
            cells,
            board: position.board().to_string(),
            legend,
            by,
            title,
            note: state.note(),
            rules: rules.names(),
            position,
        })
    }
}

impl Report for SafeReport {
    fn text(&self) -> String {
        let by = self.by.map(|side| format!(", safe from {side}")).unwrap_or_default();
        let legend =
            self.legend.as_ref().map(|name| format!(", legend {name}")).unwrap_or_default();
        let legend = legend + &self.note.map(|note| format!("; {note}")).unwrap_or_default();
        let title = self.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
        let board = self.position.board().in_words() + &Rules::in_words(&self.rules);
        format!("{} ({board}{by}{legend}){title}\n", counted(self.safe, "safe cell"))
    }

    fn diagram(&self) -> Option<Diagram> {
        let (board, mut diagram) = (self.position.board(), position_diagram(&self.position));
        let safe: FixedBitSet = self.cells.iter().map(|&cell| board.index(cell)).collect();
        let vacant =
            board.indices().filter(|&index| self.position.is_vacant(index) && !safe[index]);
        diagram.mark(Mark::Guard, vacant.map(|index| board.cell(index)));
        diagram.mark(Mark::Safe, self.cells.iter().copied());
        Some(diagram)
    }
}
