//! The lines of a text of positions, each with its form, and a look at the next.

use std::fmt::Display;

use super::line::{Alphabet, Form, plain_line};
use crate::board::MAX_CELLS;
use crate::error::{Error, Result};
use crate::text::Lines;

/// More than any way of writing a board takes.
const CHARACTERS_PER_CELL: usize = 8;

/// A line that is neither blank nor a comment.
pub(super) struct TextLine {
    pub number: usize,
    pub text: String,
    pub form: Form,
    pub follows_blank: bool,
}

pub(super) struct LineSource<'a> {
    lines: Lines<'a>,
    pub alphabet: Alphabet,
    /// The number of the last line read.
    pub number: usize,
    ahead: Option<TextLine>,
    /// The characters taken since the board being read began.
    pub taken: usize,
}

impl<'a> LineSource<'a> {
    pub(super) fn new(lines: Lines<'a>, alphabet: Alphabet) -> LineSource<'a> {
        LineSource { lines, alphabet, number: 0, ahead: None, taken: 0 }
    }

    pub(super) fn name(&self) -> &str {
        self.lines.name()
    }

    pub(super) fn fault(&self, line: usize, cause: impl Display) -> Error {
        Error::new(cause.to_string()).at_line(self.name(), line, None)
    }

    pub(super) fn fault_at(&self, line: usize, column: usize, cause: impl Display) -> Error {
        Error::new(cause.to_string()).at_line(self.name(), line, Some(column))
    }

    pub(super) fn peek(&mut self) -> Result<Option<&mut TextLine>> {
        let mut follows_blank = false;
        while self.ahead.is_none() {
            let Some(text) = self.next_text()? else { break };
            self.check_size(size(&text))?;
            // Tabs alone may be a spreadsheet's row.
            if text.trim().is_empty() && (text.is_empty() || text.contains(' ')) {
                follows_blank = true;
            } else if let Some(form) = self.alphabet.form(&text, self.number) {
                self.ahead = Some(TextLine { number: self.number, text, form, follows_blank });
            }
        }
        Ok(self.ahead.as_mut())
    }

    pub(super) fn take_if(
        &mut self,
        is_wanted: impl FnOnce(&TextLine) -> bool,
    ) -> Result<Option<TextLine>> {
        self.peek()?;
        let line = self.ahead.take_if(|line| is_wanted(line));
        self.taken += line.as_ref().map_or(0, |line| size(&line.text));
        self.check_size(self.taken)?;
        Ok(line)
    }

    /// All that is left, as numbered lines with their comments.
    pub(super) fn rest(&mut self) -> Result<Vec<(usize, String)>> {
        let mut rest = Vec::from_iter(self.ahead.take().map(|line| (line.number, line.text)));
        while let Some(text) = self.next_text()? {
            self.taken += size(&text);
            self.check_size(self.taken)?;
            rest.push((self.number, text));
        }
        Ok(rest)
    }

    fn next_text(&mut self) -> Result<Option<String>> {
        let text = self.lines.next().transpose()?;
        self.number += usize::from(text.is_some());
        Ok(text.as_deref().map(plain_line))
    }

    fn check_size(&self, size: usize) -> Result<()> {
        if size > CHARACTERS_PER_CELL * MAX_CELLS as usize {
            let cause = format!("this board is over the limit of {MAX_CELLS} cells");
            return Err(Error::too_large(cause).at_line(self.name(), self.number, None));
        }
        Ok(())
    }
}

/// A row has a cell, however few its characters.
fn size(text: &str) -> usize {
    text.len().max(CHARACTERS_PER_CELL * (1 + text.matches('/').count()))
}
