//! Pictures of positions, for terminals and for print.
//!
//! A [`Diagram`] says what to show and knows no rules. `cast` decides how each kind of piece is
//! told from the others, and `marks` what each cell shows, so that all renderers agree.

mod cast;
mod layout;
mod marks;
mod svg;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;

use crate::board::{Board, Cell, Side, Topology};
use crate::text::one_line;

pub(crate) use svg::{DiagramGroup, Gallery, Parts, cell_outline, centre};
pub(crate) use text::{TextStyle, side_by_side};

/// A board and what is shown on it. It displays as text.
///
/// ```
/// use leaprider::{Board, Library};
///
/// let diagram = Library::standard().piece("wazir")?.diagram(&Board::new(3, 3)?)?;
/// assert!(diagram.to_string().contains("wazir"));
/// assert!(diagram.with_caption("One step").svg().contains("One step"));
/// # Ok::<(), leaprider::Error>(())
/// ```
// Every cell named must lie on the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    pub(crate) board: Board,
    pub(crate) pieces: Vec<DrawnPiece>,
    /// A cell may have several marks.
    pub(crate) marks: Vec<(Cell, Mark)>,
    /// Each arrow goes from a piece to a piece that it guards. Text shows only that the second is
    /// guarded.
    pub(crate) arrows: Vec<(Cell, Cell)>,
    /// The line of text under the board, which may be empty.
    pub(crate) caption: String,
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(TextStyle::Plain, usize::MAX / 2))
    }
}

impl Diagram {
    /// The same diagram, with a line of text under it.
    #[must_use]
    pub fn with_caption(self, caption: &str) -> Diagram {
        Diagram { caption: caption.to_owned(), ..self }
    }

    /// An empty board.
    pub(crate) fn new(board: Board) -> Diagram {
        Diagram { board, pieces: vec![], marks: vec![], arrows: vec![], caption: String::new() }
    }

    /// Puts one mark on each of these cells.
    pub(crate) fn mark(&mut self, mark: Mark, cells: impl IntoIterator<Item = Cell>) {
        self.marks.extend(cells.into_iter().map(|cell| (cell, mark)));
    }
}

/// A piece in a diagram. Pieces of one name are drawn alike.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DrawnPiece {
    pub cell: Cell,
    pub side: Side,
    pub name: String,
    /// Another is chosen if there is none, or if a different piece has it too.
    pub letter: Option<char>,
    /// An orthodox figure by its FEN letter, and a clockwise turn of 0, 90, 180 or 270 degrees.
    pub symbol: Option<(char, u16)>,
}

/// Something said about a cell, vacant or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// Reached without capturing.
    Move,
    Guard,
    /// What stands here can be captured now.
    Capture,
    /// A capture made on another cell ends here.
    Landing,
    /// What stands here is hopped over.
    Hurdle,
    Safe,
    /// Breaks a rule.
    Fault,
    /// Guarded by so many pieces.
    Count(u32),
}

fn joined_edges(board: &Board) -> Option<&'static str> {
    match board.topology() {
        Topology::Flat => None,
        Topology::Cylinder => Some("cylinder: the sides meet"),
        Topology::Moebius => Some("Möbius band: the sides meet, with the ranks reversed"),
        Topology::Klein => {
            Some("Klein bottle: opposite edges meet, the sides with the ranks reversed")
        }
        Topology::Torus if board.levels() > 1 => Some("torus: opposite faces meet"),
        Topology::Torus => Some("torus: opposite edges meet"),
    }
}

/// Users' text without the characters that would steer a terminal or break an XML parser.
fn printable(text: &str) -> String {
    one_line(text).replace(['\u{fffe}', '\u{ffff}'], " ").trim().to_owned()
}

/// Joins the items into lines of at most `width` characters, never splitting one.
fn wrap(items: impl IntoIterator<Item = impl AsRef<str>>, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut used = 0;
    for item in items {
        let (item, length) = (item.as_ref(), item.as_ref().chars().count());
        match lines.last_mut() {
            Some(line) if used + gap.len() + length <= width => {
                line.extend([gap, item]);
                used += gap.len() + length;
            }
            _ => {
                lines.push(item.to_owned());
                used = length;
            }
        }
    }
    lines
}
