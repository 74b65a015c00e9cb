//! Tables that are written a row at a time: as text, JSON lines, CSV, Markdown or an OEIS b-file.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt::Display;

use strum::{EnumString, VariantNames};
use unicode_width::UnicodeWidthStr;

use super::json_line;
use crate::error::Error;
use crate::text::{not_among, one_line};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_format)]
pub(crate) enum TableFormat {
    #[strum(to_string = "text", serialize = "table")]
    Text,
    /// An object for each row, with a field for each column.
    #[strum(to_string = "json", serialize = "jsonl")]
    Json,
    #[strum(to_string = "csv")]
    Csv,
    #[strum(to_string = "markdown", serialize = "md")]
    Markdown,
    /// Rows of an index and a value, with no header.
    #[strum(to_string = "bfile", serialize = "b-file", serialize = "oeis")]
    BFile,
}

fn unknown_format(text: &str) -> Error {
    not_among::<TableFormat>("a format", text)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// Text, which stays text in every format, whatever it begins with or holds.
    Text(String),
    /// A number of any size as JSON would have it, or `true` or `false`.
    Number(String),
    Missing,
}

impl Value {
    pub(crate) fn text(text: impl Display) -> Value {
        Value::Text(text.to_string())
    }

    pub(crate) fn number(number: impl Display) -> Value {
        Value::Number(number.to_string())
    }

    pub(crate) fn maybe(number: Option<impl Display>) -> Value {
        number.map_or(Value::Missing, Value::number)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    is_numeric: bool,
    width: usize,
}

impl Column {
    /// `width` is the room that it starts with in text, before any row is known.
    pub(crate) fn text(name: &str, width: usize) -> Column {
        Column { name: name.to_owned(), is_numeric: false, width: width.max(name.width()) }
    }

    /// A column of numbers, which are set to the right.
    pub(crate) fn numeric(name: &str, width: usize) -> Column {
        Column { is_numeric: true, ..Column::text(name, width) }
    }
}

/// Gives each part of a table as text, with every line ended.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    format: TableFormat,
    columns: Vec<Column>,
}

impl Table {
    pub(crate) fn new(format: TableFormat, columns: Vec<Column>) -> Table {
        Table { format, columns }
    }

    /// A line above the table, in the formats that have room for one.
    pub(crate) fn caption(&self, text: &str) -> String {
        match self.format {
            TableFormat::Text => format!("{}\n", one_line(text)),
            TableFormat::Markdown => format!("{}\n\n", markdown_text(text)),
            TableFormat::BFile => format!("# {}\n", ascii(&one_line(text))),
            TableFormat::Json | TableFormat::Csv => String::new(),
        }
    }

    pub(crate) fn header(&mut self) -> String {
        let names: Vec<Value> = self.columns.iter().map(|c| Value::text(&c.name)).collect();
        match self.format {
            TableFormat::Json | TableFormat::BFile => String::new(),
            TableFormat::Text | TableFormat::Csv => self.row(&names),
            TableFormat::Markdown => {
                let rule = |column: &Column| if column.is_numeric { "---:|" } else { "---|" };
                let rules: String = self.columns.iter().map(rule).collect();
                format!("{}|{rules}\n", self.row(&names))
            }
        }
    }

    /// Writes a row. In text, a column that is too narrow for a value stays wider from then on.
    pub(crate) fn row(&mut self, values: &[Value]) -> String {
        debug_assert_eq!(values.len(), self.columns.len());
        self.make_room(values);
        let cells = self.columns.iter().zip(values).map(|(column, value)| self.cell(column, value));
        let cells: Vec<String> = cells.collect();
        match self.format {
            TableFormat::Text => format!("{}\n", cells.join("  ").trim_end()),
            TableFormat::Json => format!("{{{}}}\n", cells.join(",")),
            TableFormat::Csv => csv_line(&cells),
            TableFormat::Markdown => format!("| {} |\n", cells.join(" | ")),
            TableFormat::BFile => format!("{}\n", cells.join(" ")),
        }
    }

    /// Widens the columns for a row that is still to come.
    pub(crate) fn make_room(&mut self, values: &[Value]) {
        for (column, value) in self.columns.iter_mut().zip(values) {
            if let Value::Text(text) | Value::Number(text) = value {
                column.width = column.width.max(text.width());
            }
        }
    }

    /// The header and all the rows, with the columns fitted to them.
    pub(crate) fn whole(mut self, rows: &[Vec<Value>]) -> String {
        rows.iter().for_each(|row| self.make_room(row));
        let header = self.header();
        rows.iter().fold(header, |text, row| text + &self.row(row))
    }

    fn cell(&self, column: &Column, value: &Value) -> String {
        let text = match (value, self.format) {
            (Value::Number(number), _) => Cow::from(number),
            (Value::Missing, TableFormat::Json) => "null".into(),
            (Value::Missing, _) => "".into(),
            (Value::Text(text), TableFormat::Json) => json_line(text).into(),
            (Value::Text(text), TableFormat::Csv) => csv_text(text),
            (Value::Text(text), TableFormat::Markdown) => markdown_text(text).into(),
            (Value::Text(text), _) => one_line(text).into(),
        };
        // A width in a format string may not pass 65535, and a count may be longer.
        let gap = || " ".repeat(column.width.saturating_sub(text.width()));
        match self.format {
            TableFormat::Text if column.is_numeric => gap() + &text,
            TableFormat::Text => format!("{text}{}", gap()),
            TableFormat::Json => format!("{}:{text}", json_line(&column.name)),
            _ => text.into_owned(),
        }
    }
}

/// The OEIS takes only ASCII in a b-file, so any other character is written by its number.
fn ascii(text: &str) -> String {
    let written = |c: char| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() };
    text.chars().map(written).collect()
}

/// A spreadsheet would run a field that begins like a formula.
fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

fn csv_line(fields: &[String]) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(fields).expect("writing to memory cannot fail");
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the fields are text")
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        if "\\`*_[]<>|&#~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
