//! Boards of any outline, drawn as text.

use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::text::{counted, plain_text};

const HOLES: [char; 4] = ['#', '*', 'x', 'X'];

struct OutlineRow {
    line: usize,
    indent: usize,
    is_hole: Vec<bool>,
}

/// Reads rows from the top down, in which `.` is a cell and `#`, `*` or `x` a hole.
pub(crate) fn read_outline(name: &str, text: &str) -> Result<Board> {
    let mut rows: Vec<OutlineRow> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        // Word processors join three dots into one character.
        let text = plain_text(&text.replace('…', "..."));
        let is_prose =
            text.chars().filter(|c| c.is_alphabetic() && !HOLES.contains(c)).count() >= 3;
        if is_prose
            && (rows.is_empty() && !text.contains("..") || text.trim_start().starts_with("# "))
        {
            continue;
        }
        let mut is_hole = Vec::new();
        let indent = text.len() - text.trim_start().len();
        for (column, mark) in (1..).zip(text.chars().chain(['/'])) {
            match mark {
                '/' if !is_hole.is_empty() => {
                    rows.push(OutlineRow { line, indent, is_hole: std::mem::take(&mut is_hole) })
                }
                '/' | ' ' | '\t' => {}
                _ if mark == '.' || HOLES.contains(&mark) => is_hole.push(mark != '.'),
                _ => {
                    let cause =
                        format!("unknown mark {mark:?}: write . for a cell and # for a hole");
                    return Err(Error::new(cause).at_line(name, line, Some(column)));
                }
            }
        }
    }
    let first = rows.first().ok_or_else(|| Error::new(format!("{name}: there are no rows")))?;
    let width = first.is_hole.len();
    for row in &rows {
        let cause = match row.is_hole.len() {
            found if found != width => {
                format!("has {}, but the first has {width}", counted(found, "mark"))
            }
            _ if row.indent != first.indent => "does not line up with the first".to_owned(),
            _ => continue,
        };
        return Err(Error::new(format!(
            "{name}:{}: this row {cause}; write # for each hole, not a space",
            row.line
        )));
    }
    let holes = (0..).zip(rows.iter().rev()).flat_map(|(rank, row)| {
        (0..)
            .zip(&row.is_hole)
            .filter(|(_, is_hole)| **is_hole)
            .map(move |(file, _)| Cell::new(file, rank))
    });
    Board::new(width as u32, rows.len() as u32)
        .and_then(|board| board.with_holes(holes))
        .map_err(|error| error.at(name))
}
