//! Source texts and places in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::text::plain_character;

/// A piece file, or an expression given on its own.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    /// With `\n` for line ends, and plain characters outside comments.
    pub text: String,
    pub is_standard: bool,
    /// Where each line ends, once a fault needs its place.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str, is_standard: bool) -> Arc<Source> {
        let mut plain = String::with_capacity(text.len() + 1);
        for line in text.lines().flat_map(|line| line.split('\r')) {
            if line.is_ascii() {
                plain.push_str(line);
            } else {
                let (code, comment) = split_comment(line);
                plain.extend(code.chars().filter_map(plain_character));
                plain.push_str(comment);
            }
            plain.push('\n');
        }
        Source::verbatim(name, plain, is_standard)
    }

    /// The text is taken as it is.
    pub(crate) fn verbatim(name: &str, text: String, is_standard: bool) -> Arc<Source> {
        Arc::new(Source { name: name.to_owned(), text, is_standard, line_ends: OnceLock::new() })
    }
}

/// A line's code, and its comment from the `#` on.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let mut quoted = false;
    if !line.contains('#') {
        return (line, "");
    }
    let start = line.find(|character| {
        quoted ^= plain_character(character) == Some('"');
        character == '#' && !quoted
    });
    line.split_at(start.unwrap_or(line.len()))
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub(crate) fn new(source: &Arc<Source>, range: Range<usize>) -> Span {
        Span { source: source.clone(), range }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The span from the start of this one to the end of a later one.
    pub(super) fn to(&self, last: &Span) -> Span {
        Span::new(&self.source, self.range.start..last.range.end)
    }

    /// A part of this span, by offsets within it.
    pub(super) fn part(&self, within: Range<usize>) -> Span {
        Span::new(&self.source, self.range.start + within.start..self.range.start + within.end)
    }

    /// The line on which the span starts, counted from 1.
    pub(crate) fn line(&self) -> usize {
        let Source { text, line_ends, .. } = &*self.source;
        let ends = line_ends.get_or_init(|| text.match_indices('\n').map(|(end, _)| end).collect());
        ends.partition_point(|&end| end < self.range.start) + 1
    }

    /// The file and line, as `pieces.fairy:3`.
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.line())
    }
}
