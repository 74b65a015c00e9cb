//! Popeye's input files: problems, their twins, and bare lists of pieces in the same words.

mod conditions;
mod keywords;
mod options;
mod parser;
mod twin;
mod words;

pub(crate) use options::Options;
pub(crate) use twin::Twin;
pub(super) use words::{coded_cells, placed};

use self::keywords::{Command, KEYWORDS, Language};
use self::parser::Parser;
use self::twin::Twinning;
use self::words::{Words, cells, is_separator};
use super::line::plain_line;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::text::excerpt;

/// One problem of a file, as it was written. No code or rule has been looked up in a library.
pub(crate) struct PopeyeProblem {
    /// The line of its first word.
    pub line: usize,
    pub credits: Credits,
    pub options: Options,
    /// What the file asks for and does not get, though the answer stays the same.
    pub notes: Vec<String>,
    /// The position before any twinning, or the first thing in it that is refused.
    diagram: Result<Twin>,
    /// Whether the diagram is only what the twins are made from.
    is_zero_position: bool,
    twinnings: Vec<Twinning>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) struct Credits {
    pub authors: Vec<String>,
    pub origins: Vec<String>,
    pub awards: Vec<String>,
    pub titles: Vec<String>,
    pub remarks: Vec<String>,
}

impl Credits {
    /// All but the remarks, in the order in which they stand above a diagram.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        [&self.authors, &self.origins, &self.awards, &self.titles]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    pub(super) fn summary(&self) -> Option<String> {
        Some(excerpt(&Vec::from_iter(self.lines()).join(", "))).filter(|text| !text.is_empty())
    }
}

impl PopeyeProblem {
    /// The problems of a file. A fault in one of them refuses that one alone.
    pub(crate) fn read(name: &str, text: &str, board: &Board) -> Result<Vec<PopeyeProblem>> {
        PopeyeProblem::read_lines(
            name,
            &Vec::from_iter((1..).zip(text.lines().map(plain_line))),
            board,
        )
    }

    /// `BeginProblem` gives the language. Without it, that is the first in which all is sound.
    pub(super) fn read_lines(
        name: &str,
        lines: &[(usize, String)],
        board: &Board,
    ) -> Result<Vec<PopeyeProblem>> {
        let words = Words::new(name, lines);
        let read = |language| Parser::new(words, language, board).problems();
        let begins = |language: &Language| {
            words.peek().is_some_and(|word| {
                word.text.len() > 2 && language.command(word.text) == Some(Command::Begin)
            })
        };
        let is_sound =
            |problems: &Vec<PopeyeProblem>| problems.iter().all(|problem| problem.diagram.is_ok());
        let problems = match Language::ALL.into_iter().find(begins) {
            Some(language) => read(language),
            None => Language::ALL
                .into_iter()
                .map(read)
                .find(is_sound)
                .unwrap_or_else(|| read(Language::English)),
        };
        if problems.is_empty() {
            Err(Error::new(format!("{name}: there is no problem")))
        } else {
            Ok(problems)
        }
    }

    /// Each position to be solved, with a label such as `b) Move a1 b1` if there are several.
    pub(crate) fn twins(&self) -> impl Iterator<Item = (Option<String>, Result<Twin>)> + use<> {
        let (diagram, mut twinnings) = (self.diagram.clone(), self.twinnings.clone());
        match diagram {
            Err(_) => twinnings = vec![Twinning::default()],
            Ok(_) if !self.is_zero_position => twinnings.insert(0, Twinning::default()),
            Ok(_) => {}
        }
        let (is_alone, mut last) =
            (twinnings.len() == 1 && twinnings[0].text.is_empty(), diagram.clone());
        (0..).zip(twinnings).map(move |(number, twinning)| {
            let before = if twinning.is_continued { &last } else { &diagram };
            last = before.clone().and_then(|before| twinning.apply(before));
            let label =
                format!("{}) {}", crate::board::Cell::new(number, 0).file_name(), twinning.text);
            ((!is_alone).then(|| label.trim_end().to_owned()), last.clone())
        })
    }
}

/// How a line of a text of positions belongs to Popeye's language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Opening {
    /// The line begins a file, or gives a position among other commands.
    File,
    /// A bare list of pieces, with a bit for `Pieces` and for each colour that it names.
    List(u8),
    /// Conditions, which no other format may drop.
    Rules,
    /// Another command, which may as well be a title.
    Command,
}

/// Shorter abbreviations are too like the rows of a board to be told from them.
const SHORTEST_OPENING: usize = 3;

pub(super) fn opening(line: &str) -> Option<Opening> {
    let mut words = line.split(is_separator).filter(|word| !word.is_empty());
    let first = words.next().filter(|word| {
        word.len() >= SHORTEST_OPENING && word.bytes().all(|byte| byte.is_ascii_alphabetic())
    })?;
    let words = Vec::from_iter([first].into_iter().chain(words));
    Language::ALL.into_iter().find_map(|language| opening_in(language, &words))
}

fn opening_in(language: Language, words: &[&str]) -> Option<Opening> {
    let is_long = |word: &&&str| word.len() >= SHORTEST_OPENING;
    let command = |at: usize| language.command(words.get(at).filter(is_long)?);
    let colour = |at: usize| language.colour(words.get(at).filter(is_long)?);
    let is_royal = |at: usize| {
        words
            .get(at)
            .filter(is_long)
            .is_some_and(|word| language.abbreviates(word, &KEYWORDS.royal))
    };
    let has_cells = |at: usize| {
        words.get(at).is_some_and(|word| {
            coded_cells(word).is_some()
                || word.len() <= 2 && words.get(at + 1).is_some_and(|next| cells(next).is_some())
        })
    };
    // A word between the colour and a piece is an attribute, which the parser refuses by name.
    let begins_list = |at: usize| {
        colour(at).is_some() && (at + 1 == words.len() || has_cells(at + 1) || has_cells(at + 2))
    };
    let is_pieces = |at: usize| {
        command(at) == Some(Command::Pieces) && (at + 1 == words.len() || colour(at + 1).is_some())
    };
    let is_forsyth = |at: usize| {
        command(at) == Some(Command::Forsyth)
            && words
                .get(at + 1)
                .is_none_or(|word| word.contains(|c: char| c == '/' || c.is_ascii_digit()))
    };
    if begins_list(0) || is_pieces(0) {
        let bit = |at| match colour(at) {
            Some(colour) if !is_royal(at + 1) => 2 << colour as u8,
            _ => u8::from(is_pieces(at)),
        };
        return Some(Opening::List((0..words.len()).map(bit).fold(0, |all, bit| all | bit)));
    }
    let stands_alone = words.len() == 1 || command(1).is_some();
    let has_position = || (0..words.len()).any(|at| is_pieces(at) || is_forsyth(at));
    match command(0)? {
        Command::Begin => stands_alone.then_some(Opening::File),
        Command::Next | Command::End => stands_alone.then_some(Opening::Command),
        Command::Stipulation | Command::Condition | Command::Options | Command::Forsyth
            if has_position() =>
        {
            Some(Opening::File)
        }
        Command::Condition => Some(Opening::Rules),
        Command::Pieces | Command::Forsyth | Command::Array => None,
        _ => Some(Opening::Command),
    }
}
