//! Boards with one row to a line: where each ends, and which of its lines are rows.

use super::grid::{Grid, Layout};
use super::line::{EXPECTED_CELL, Form};
use super::row::{Mark, Row};
use super::source::{LineSource, TextLine};
use crate::error::{Error, Result};

/// What the earlier blocks of a file say about its blank lines.
pub(super) struct Blocks {
    /// Whether the user has said that a blank line ends a board.
    is_batch: bool,
    /// The side of the first board, if it was taken to be whole only because it is square.
    square_side: Option<u64>,
}

impl Blocks {
    pub(super) fn new(is_batch: bool) -> Blocks {
        Blocks { is_batch, square_side: None }
    }

    /// The block that begins with a line, after so many boards. `None` if it holds only comments
    /// and empty rows.
    pub(super) fn read(
        &mut self,
        source: &mut LineSource,
        first: TextLine,
        boards: usize,
    ) -> Result<Option<Grid>> {
        let follows_blank = first.follows_blank || matches!(first.form, Form::EmptyRow(_));
        let (mut rows, ends_blank) = rows(source, first)?;
        if let Some(next) = source.peek()? {
            next.follows_blank |= ends_blank || rows.is_empty() && follows_blank;
        }
        if rows.is_empty() {
            return Ok(None);
        }
        let files = take_files(&mut rows);
        let is_labelled = rows.iter().rev().zip(1..).all(|(row, rank)| row.label() == Some(rank));
        let is_ragged = rows.iter().any(|row| row.width() != rows[0].width());
        if is_labelled && (files.is_some() || is_ragged) {
            let key = key(source, &rows)?;
            return Ok(Some(Grid::new(source.name(), rows, Layout::Diagram { files, key })));
        }
        self.check_ends(source, &rows, follows_blank, boards)?;
        Ok(Some(Grid::new(source.name(), rows, Layout::Lines)))
    }

    /// Refuses a block that may be part of another, or several boards.
    fn check_ends(
        &mut self,
        source: &mut LineSource,
        rows: &[Row],
        follows_blank: bool,
        boards: usize,
    ) -> Result<()> {
        let (width, line) = (rows[0].written_width(), rows[0].line);
        let is_settled = self.is_batch || boards > 0;
        let is_square = width > 2 && rows.len() as u64 == width;
        if self.square_side.take() == Some(width) && !is_square && follows_blank {
            return Err(stray_blank(source, line));
        }
        self.square_side = (is_square && !is_settled).then_some(width);
        let next = source.peek()?.map(|next| {
            let is_alike = matches!(&next.form, Form::Row(row) | Form::Hashed(row) if row.written_width() == width);
            let is_apart = next.follows_blank || matches!(next.form, Form::Returns | Form::Example);
            (next.number, is_apart, is_alike)
        });
        let is_number =
            rows.len() == 1 && rows[0].written().all(|mark| matches!(mark, Mark::Run(_)));
        match next {
            _ if rows.len() > 1 && boards > 0 && !follows_blank => Err(mixed(source, line)),
            Some((_, false, _)) if rows.len() > 1 => Err(mixed(source, line)),
            Some(_) if is_number => {
                let cause = "this number may be a rank of vacant cells or a heading: remove it, or begin it with #";
                Err(source.fault(line, cause))
            }
            Some((next, _, true)) if !is_settled && !is_square => Err(stray_blank(source, next)),
            _ => Ok(()),
        }
    }
}

/// The rows of a block, and whether a spreadsheet's empty row ended it.
fn rows(source: &mut LineSource, first: TextLine) -> Result<(Vec<Row>, bool)> {
    let (mut forms, mut next) = (Vec::new(), Some(first));
    let (mut has_row, mut shows_vacancy, mut ends_blank) = (false, false, false);
    while let Some(line) = next {
        let form = match line.form {
            Form::Words => Form::Row(
                Row::read(&line.text, line.number, 1)
                    .map_err(|column| source.fault_at(line.number, column, EXPECTED_CELL))?,
            ),
            Form::Faulty(column, cause) => return Err(source.fault_at(line.number, column, cause)),
            form => form,
        };
        match &form {
            // Where vacant cells have a mark, an empty row is not a rank of them.
            Form::EmptyRow(_) if shows_vacancy => {
                ends_blank = true;
                break;
            }
            Form::Row(row) => {
                has_row = true;
                shows_vacancy |= !row.is_table || source.alphabet.shows_vacancy(row);
            }
            _ => {}
        }
        forms.push(form);
        next = source.take_if(|next| match next.form {
            _ if next.follows_blank => false,
            Form::Row(_) | Form::Hashed(_) | Form::EmptyRow(_) => true,
            Form::Words | Form::Faulty(..) => has_row,
            _ => false,
        })?;
    }
    let first_row =
        forms.iter().find_map(|form| if let Form::Row(row) = form { Some(row) } else { None });
    let width = first_row.map(Row::width);
    let has_numbers =
        first_row.is_some_and(|row| row.cells().any(|mark| matches!(mark, Mark::Run(_))));
    let has_later_hole = |row: &Row| {
        row.cells().skip_while(|&mark| mark == Mark::Hole).any(|mark| mark == Mark::Hole)
    };
    let is_walled =
        forms.iter().any(|form| matches!(form, Form::Hashed(row) if has_later_hole(row)));
    if !has_row && !is_walled {
        return Ok((Vec::new(), forms.iter().any(|form| matches!(form, Form::EmptyRow(_)))));
    }
    let mut rows = Vec::new();
    for form in forms {
        match form {
            Form::EmptyRow(_) if shows_vacancy && rows.is_empty() => {}
            Form::Hashed(row)
                if width.is_some_and(|width| is_comment(&row, width, has_numbers)) => {}
            Form::Row(row) | Form::Hashed(row) | Form::EmptyRow(row) => rows.push(row),
            _ => {}
        }
    }
    Ok((rows, ends_blank))
}

/// Beside rows of this width, a line that begins with `#` is a row unless it is a ruled line of
/// another width, a number, or a whole row that has been commented out.
fn is_comment(row: &Row, width: u64, has_numbers: bool) -> bool {
    let after = Vec::from_iter(row.written().skip_while(|&mark| mark == Mark::Hole));
    match after[..] {
        [Mark::Run(_)] if !has_numbers => true,
        _ if row.width() == width => false,
        [] | [Mark::Run(_)] => true,
        _ => after.iter().map(|mark| mark.width()).sum::<u64>() == width,
    }
}

/// Removes the letters of the files from above and below labelled ranks, and counts them.
fn take_files(rows: &mut Vec<Row>) -> Option<usize> {
    if rows.iter().all(|row| row.label().is_none()) {
        return None;
    }
    let below = rows.pop_if(|row| row.names_files());
    let above = rows[0].names_files().then(|| rows.remove(0));
    below.or(above).map(|row| row.written().count())
}

/// The entries below a diagram, as in `K/k king   o safe`, each with its line.
fn key(source: &mut LineSource, rows: &[Row]) -> Result<Vec<(usize, String)>> {
    let begins_key = |line: &TextLine| {
        let mut words = line.text.split_whitespace();
        let label = words.next().and_then(|label| label.split('/').next()).unwrap_or_default();
        let is_drawn =
            label.chars().count() == 1 && rows.iter().any(|row| row.text.contains(label));
        is_drawn
            && !label.starts_with(char::is_numeric)
            && words.next().is_some_and(|name| name.len() > 1)
    };
    let (mut entries, mut next) = (Vec::new(), source.take_if(begins_key)?);
    while let Some(line) = next {
        let parts = line.text.split("  ").map(str::trim).filter(|part| !part.is_empty());
        entries.extend(parts.map(|part| (line.number, part.to_owned())));
        next = source.take_if(|next| {
            !next.follows_blank
                && !matches!(next.form, Form::Row(_))
                && !next.text.starts_with(char::is_numeric)
                || !next.follows_blank && next.text.starts_with("1,2")
        })?;
    }
    Ok(entries)
}

fn stray_blank(source: &LineSource, line: usize) -> Error {
    let cause = "the blank line above may end a board or be a stray one: remove it, or pass \
                 --batch to make every blank line end a board";
    source.fault(line, cause)
}

fn mixed(source: &LineSource, line: usize) -> Error {
    let cause = "these lines may be the rows of one board or a board each: put a blank line \
                 between boards";
    source.fault(line, cause)
}
