//! The words of a Popeye file, and those that give a piece or cells.

use std::fmt::Display;
use std::sync::Arc;

use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::formats::position::grammar::{Rule, parse};

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    pub column: usize,
    pub begins_line: bool,
}

/// Where a word stands, kept for a fault that shows only later.
#[derive(Clone, Debug)]
pub(in crate::formats::position) struct WordPlace {
    source: Arc<str>,
    line: usize,
    column: usize,
}

impl WordPlace {
    pub(in crate::formats::position) fn blame(&self, error: Error) -> Error {
        error.at_line(&self.source, self.line, Some(self.column))
    }
}

/// A place in the numbered lines of a file. It is copied to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub source: &'a str,
    later: &'a [(usize, String)],
    /// What is left of the line, its number, and the column at which that begins.
    rest: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(source: &'a str, lines: &'a [(usize, String)]) -> Words<'a> {
        Words { source, later: lines, rest: "", line: 1, column: 1 }
    }

    pub(super) fn peek(&self) -> Option<Word<'a>> {
        self.clone().next()
    }

    /// Takes the next word if the function makes something of it.
    pub(super) fn next_if<T>(&mut self, read: impl FnOnce(Word<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(ahead.next()?)?;
        *self = ahead;
        Some(found)
    }

    pub(super) fn rest_of_line(&mut self) -> &'a str {
        std::mem::take(&mut self.rest).trim_start_matches(is_separator).trim_end()
    }

    pub(super) fn place(&self, word: Word) -> WordPlace {
        WordPlace { source: self.source.into(), line: word.line, column: word.column }
    }

    pub(super) fn fault(&self, word: Word, cause: impl Display) -> Error {
        self.place(word).blame(Error::new(cause.to_string()))
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(bytes);
        (self.rest, self.column) = (rest, self.column + passed.chars().count());
        passed
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        let mut begins_line = false;
        loop {
            self.advance(self.rest.len() - self.rest.trim_start_matches(is_separator).len());
            // A stipulation may begin with `#`, but has no space after it.
            let is_comment =
                begins_line && (self.rest.starts_with("# ") || self.rest.starts_with("```"));
            if !self.rest.is_empty() && !is_comment {
                let column = self.column;
                let text = self.advance(self.rest.find(is_separator).unwrap_or(self.rest.len()));
                return Some(Word { text, line: self.line, column, begins_line });
            }
            let ((line, text), later) = self.later.split_first()?;
            (self.later, self.rest, self.line, self.column, begins_line) =
                (later, text, *line, 1, true);
        }
    }
}

/// Cells run together, as in `a2b2`.
pub(super) fn cells(word: &str) -> Option<Vec<Cell>> {
    let places = parse(Rule::places, word).ok()?.filter(|node| node.as_rule() == Rule::place);
    places.map(|place| place.as_str().parse().ok()).collect()
}

/// A letter or a code of two characters and its cells, run together, as in `Pa2b2` or `LIc3`.
pub(in crate::formats::position) fn coded_cells(word: &str) -> Option<(&str, Vec<Cell>)> {
    let code = parse(Rule::placed, word).ok()?.next()?.as_str();
    Some((code, cells(&word[code.len()..])?))
}

/// A word's code and cells, unless it has a second meaning on this board: past the z-file, a cell
/// has two letters.
pub(in crate::formats::position) fn placed<'w>(
    word: &'w str,
    board: &Board,
) -> Result<Option<(&'w str, Vec<Cell>)>> {
    let is_on_board = |text: &str| text.parse().and_then(|cell| board.checked_index(cell)).is_ok();
    match coded_cells(word) {
        Some((code, _)) if code.len() == 2 && code.is_ascii() && is_on_board(&word[1..]) => {
            Err(Error::new(format!(
                "`{word}` may be {code} on {}, or {} on {}: name the piece, in --white or --black",
                &word[2..],
                &word[..1],
                &word[1..]
            )))
        }
        found => Ok(found),
    }
}
