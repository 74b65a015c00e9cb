//! What one line of a text of positions is.

use std::collections::BTreeSet;

use super::grammar::{Columns, Rule, parse};
use super::popeye::{Opening, opening};
use super::row::{Mark, Row};
use crate::text::{letter_of_figurine, plain_text};

#[derive(Debug)]
pub(super) enum Form {
    Row(Row),
    /// A row of a spreadsheet with nothing in it: a rank of vacant cells, or a blank line.
    EmptyRow(Row),
    /// A line that begins with `#` and reads as a row: one with a hole first, or a comment.
    Hashed(Row),
    /// Rows joined by `/`, and a FEN's fields.
    Joined(Vec<Row>, String),
    Array(ArrayLine),
    /// A tag of PGN: its name, its value and the column of that.
    Tag(String, String, usize),
    /// The number of one of TopCoder's examples.
    Example,
    /// The answer to one of TopCoder's examples.
    Returns,
    Popeye(Opening),
    Words,
    /// The column at which it stops being any of these, and what was expected.
    Faulty(usize, &'static str),
}

#[derive(Debug, Default)]
pub(super) struct ArrayLine {
    pub opens: bool,
    /// Each with its column.
    pub strings: Vec<(String, usize)>,
    pub closes: bool,
    pub has_answer: bool,
}

pub(super) const EXPECTED_CELL: &str = "expected a cell here";

/// The letters that rows may have, in upper case.
pub(super) struct Alphabet {
    pub letters: BTreeSet<char>,
    /// The characters that stand for a vacant cell.
    pub vacant: BTreeSet<char>,
}

/// A line as it was typed, before a word processor improved it.
pub(super) fn plain_line(text: &str) -> String {
    plain_text(&text.replace('…', "..."))
}

impl Alphabet {
    /// What sort of line a text is. `None` for a comment or a border.
    pub(super) fn form(&self, text: &str, line: usize) -> Option<Form> {
        if text.trim_start().starts_with('#') {
            return self.hashed(text, line);
        }
        if let Some(node) = parse(Rule::other, text).ok().and_then(|mut nodes| nodes.next()) {
            return match node.as_rule() {
                Rule::border => None,
                Rule::example => Some(Form::Example),
                Rule::returns => Some(Form::Returns),
                Rule::size => Some(Form::Words),
                _ => {
                    let mut parts = node.into_inner();
                    let (name, value) = parts.next().zip(parts.next())?;
                    let column = Columns::new(text, 1).at(value.as_span().start());
                    Some(Form::Tag(name.as_str().into(), value.as_str().into(), column))
                }
            };
        }
        Some(opening(text).map_or_else(|| self.board_or_words(text, line), Form::Popeye))
    }

    fn board_or_words(&self, text: &str, line: usize) -> Form {
        // The last mark of `/P\` tells a diagram's hurdle from rows that are joined.
        let may_be_joined = text.contains('/') && !text.contains('\\') || text.contains(" -");
        let joined = may_be_joined.then(|| Row::read_joined(text, line, 1));
        let is_quoted = text.trim_start().starts_with(['{', '[', '"', '\'']);
        let row = match joined {
            Some(Ok((rows, fields))) if !is_quoted && !fields.is_empty() => {
                return Form::Joined(rows, fields.to_owned());
            }
            Some(Ok((rows, _))) if !is_quoted => {
                let is_title = rows[0].gaps() > 0 && self.is_words(&rows[0].text);
                return if is_title { Form::Words } else { Form::Joined(rows, String::new()) };
            }
            _ => Row::read(text, line, 1),
        };
        match (row, array_line(text)) {
            (Ok(row), _) if row.written().next().is_none() => Form::EmptyRow(row),
            (Ok(row), _) if row.is_table || row.names_files() => Form::Row(row),
            (_, Ok(ArrayLine { opens: false, closes: false, strings, .. })) if matches!(&strings[..], [(only, _)] if self.has_word(only)) => {
                Form::Words
            }
            (_, Ok(array)) if array.opens || array.closes || is_quoted => Form::Array(array),
            (_, Err(column)) if is_quoted && !self.has_word(text) => {
                Form::Faulty(column, "expected a row in quotes, as in {\"UU\", \"UU\"}")
            }
            _ if self.is_words(text) && !is_drawn_rank(text) => Form::Words,
            (Ok(row), _) => Form::Row(row),
            // Only a diagram has brackets round its cells, and it is read from the text.
            (Err(_), _) if parse(Rule::drawn, text).is_ok() => {
                let marks = Vec::from_iter(text.chars().map(|mark| (1, Mark::Letter(mark))));
                Form::Row(Row { text: text.to_owned(), line, column: 1, marks, is_table: false })
            }
            (Err(column), _) => Form::Faulty(column, EXPECTED_CELL),
        }
    }

    /// A line that begins with `#` is a comment, unless it has nothing but cells in it.
    fn hashed(&self, text: &str, line: usize) -> Option<Form> {
        let has_cells_only = |row: &Row| {
            let is_spaced_evenly = row.gaps() == 0 || row.gaps() + 1 == row.written().count();
            let has_dots = row.cells().any(|mark| matches!(mark, Mark::Vacant(_)));
            let is_known = |mark| match mark {
                Mark::Letter(letter) => self.knows(letter) || has_dots && letter.is_alphabetic(),
                _ => true,
            };
            is_spaced_evenly && row.cells().all(is_known) && !self.is_words(&row.text)
        };
        let Ok((rows, fields)) = Row::read_joined(text, line, 1) else {
            return Row::read(text, line, 1).ok().filter(has_cells_only).map(Form::Hashed);
        };
        let is_numbered = text.chars().all(|c| c.is_ascii_digit() || "# /".contains(c));
        let is_even = rows.iter().all(|row| row.width() == rows[0].width());
        let has_later_hole = text.trim_start_matches(['#', ' ']).contains('#');
        let is_board =
            rows.iter().all(has_cells_only) && (has_later_hole || is_even && !is_numbered);
        is_board.then(|| Form::Joined(rows, fields.to_owned()))
    }

    fn knows(&self, letter: char) -> bool {
        self.letters.contains(&letter.to_ascii_uppercase()) || letter_of_figurine(letter).is_some()
    }

    /// Whether a line is prose: it has a word, or a third of its letters stand for no piece.
    fn is_words(&self, text: &str) -> bool {
        let letters = text.chars().filter(|c| c.is_alphabetic()).count();
        let strangers = self.strangers(text);
        let is_dotted_row = text.contains("..") && !text.trim().contains(' ');
        self.has_word(text) || strangers >= 2 && 3 * strangers >= letters && !is_dotted_row
    }

    /// Whether it has several words, and one with two letters that stand for no piece.
    fn has_word(&self, text: &str) -> bool {
        let is_word =
            |word: &str| word.chars().all(char::is_alphabetic) && self.strangers(word) >= 2;
        text.trim().contains(' ') && text.split([' ', ',', ':']).any(is_word)
    }

    fn strangers(&self, text: &str) -> usize {
        text.chars().filter(|&c| c.is_alphabetic() && !self.knows(c)).count()
    }

    pub(super) fn shows_vacancy(&self, row: &Row) -> bool {
        row.cells().any(|mark| match mark {
            Mark::Letter(letter) => self.vacant.contains(&letter.to_ascii_uppercase()),
            _ => matches!(mark, Mark::Run(_) | Mark::Vacant(_)),
        })
    }
}

/// A number and then single marks are a rank of a diagram, whose key may give it any letters.
fn is_drawn_rank(text: &str) -> bool {
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().count() > 1);
    !has_word && parse(Rule::drawn, text).is_ok()
}

fn array_line(text: &str) -> Result<ArrayLine, usize> {
    if !text.contains(['"', '\'', '{', '[', '}', ']']) {
        return Err(1);
    }
    let (mut array, mut columns) = (ArrayLine::default(), Columns::new(text, 1));
    for node in parse(Rule::array, text)? {
        match node.as_rule() {
            Rule::open => array.opens = true,
            Rule::close => array.closes = true,
            Rule::returns => array.has_answer = true,
            Rule::quoted => {
                array.strings.push((node.as_str().to_owned(), columns.at(node.as_span().start())))
            }
            _ => {}
        }
    }
    Ok(array)
}
