//! Ranks, as people type them.

use crate::error::{Error, Result};
use crate::lang::{Legend, Member, Setup};
use crate::text::{Lines, excerpt, letter_of_figurine, plain_text};

/// The most letters in something that is meant for a rank.
const LONGEST: usize = 1000;
const SEPARATORS: [char; 8] = [' ', '\t', ',', ';', '-', '|', '"', '\''];

/// What a text of ranks holds.
#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    /// A rank in the setup's own letters, in upper case.
    Rank(String),
    /// A first line that is nothing like a rank, with more after it.
    Title(String),
}

pub(crate) struct RankReader<'a> {
    setup: &'a Setup,
    legend: Option<Legend>,
}

impl<'a> RankReader<'a> {
    /// With a legend, ranks are written in its letters and not in the pieces' own.
    pub(crate) fn new(setup: &'a Setup, legend: Option<Legend>) -> RankReader<'a> {
        RankReader { setup, legend }
    }

    /// The ranks in one line.
    pub(crate) fn line(&self, line: &str) -> Result<Vec<String>> {
        let line = plain_text(line);
        let line = line.split('#').next().unwrap_or_default().trim();
        let read = |text: &str| -> Result<String> {
            if text.chars().count() > LONGEST {
                return Err(Error::new(format!("it is over the limit of {LONGEST} letters")));
            }
            text.chars().map(|character| self.letter(character)).collect()
        };
        let ranks = self.split(line).and_then(|texts| texts.iter().map(|t| read(t)).collect());
        ranks.map_err(|cause| Error::new(format!("`{}` is not a rank: {cause}", excerpt(line))))
    }

    fn split(&self, line: &str) -> Result<Vec<String>> {
        let mut words: Vec<&str> = line.split(SEPARATORS).filter(|w| !w.is_empty()).collect();
        if let Some(placement) = words.iter().find(|word| word.contains('/')) {
            return self.rank_of_fen(placement).map(|rank| vec![rank]);
        }
        // The number or bullet of a list.
        let is_label = |word: &str| {
            word.trim_end_matches(['.', ')', ':', '*', '•']).bytes().all(|b| b.is_ascii_digit())
        };
        if words.len() > 1 && is_label(words[0]) {
            words.remove(0);
        }
        let width = self.setup.board.width() as usize;
        let lengths = || words.iter().map(|word| word.chars().count());
        let are_several = lengths().sum::<usize>() > width && lengths().all(|n| 2 * n > width);
        Ok(if are_several {
            words.into_iter().map(String::from).collect()
        } else {
            vec![words.concat()]
        })
    }

    fn rank_of_fen(&self, placement: &str) -> Result<String> {
        let rows: Vec<&str> = placement.split('/').collect();
        let (black, white) = (rows[0], rows[rows.len() - 1]);
        if rows.len() != self.setup.board.height() as usize || black != white.to_lowercase() {
            return Err(Error::new(format!(
                "a FEN must have {} rows, with Black's pieces facing White's",
                self.setup.board.height()
            )));
        }
        Ok(white.to_owned())
    }

    fn letter(&self, character: char) -> Result<char> {
        let member = |test: &dyn Fn(&Member) -> bool| self.setup.army.iter().find(|m| test(m));
        if let Some(figure) =
            letter_of_figurine(character).map(|letter| letter.to_ascii_uppercase())
        {
            let drawn_so = member(&|member| member.piece.symbol() == Some((figure, 0)));
            return Ok(drawn_so.map_or(figure, |member| member.letter));
        }
        if !character.is_alphabetic() {
            return Err(Error::new(format!(
                "`{}` is not a letter",
                excerpt(&character.to_string())
            )));
        }
        let letter = character.to_uppercase().next().unwrap_or(character);
        let Some(Legend { name, letters, .. }) = &self.legend else {
            let own = member(&|member| member.letter == letter);
            let found = own.or_else(|| member(&|member| member.other_letter == Some(letter)));
            return Ok(found.map_or(letter, |member| member.letter));
        };
        let Some(Some(piece)) = letters.get(&letter) else {
            return Err(Error::new(format!("the legend {name} has no piece for {letter}")));
        };
        let found = member(&|member| member.piece.kind() == piece.kind());
        found.map(|member| member.letter).ok_or_else(|| {
            Error::new(format!(
                "in the legend {name} {letter} is `{piece}`, which is not in the army"
            ))
        })
    }

    /// A slip or two does not stop a line from being meant for a rank.
    fn is_like_ranks(&self, line: &str) -> bool {
        let is_known = |&character: &char| {
            let letter = self.letter(character).ok();
            self.setup.army.iter().any(|member| Some(member.letter) == letter)
        };
        let line = plain_text(line);
        let line = line.split('#').next().unwrap_or_default();
        let words =
            self.split(line.trim()).map_or_else(|_| line.to_owned(), |words| words.concat());
        let known = words.chars().filter(is_known).count();
        let length = words.chars().count();
        let is_one_word = length == self.setup.board.width() as usize && words == line.trim();
        3 * known >= 2 * length
            || is_one_word && 2 * known >= length
            || line.matches('/').count() > 2
    }

    /// Streams all that a text holds. Errors name their line.
    pub(crate) fn read<'r>(&'r self, lines: Lines<'r>) -> impl Iterator<Item = Result<Typed>> + 'r {
        let name = lines.name().to_owned();
        let is_blank = |line: &str| {
            let line = plain_text(line);
            line.split('#')
                .next()
                .unwrap_or_default()
                .chars()
                .all(|c| SEPARATORS.contains(&c) || c == '=')
        };
        let mut lines = (1..)
            .zip(lines)
            .filter(move |(_, line)| !line.as_deref().is_ok_and(is_blank))
            .peekable();
        let mut is_first = true;
        let by_line = std::iter::from_fn(move || {
            let (number, line) = lines.next()?;
            let may_be_title = std::mem::take(&mut is_first);
            Some(line.and_then(|line| {
                if may_be_title && !self.is_like_ranks(&line) && lines.peek().is_some() {
                    return Ok(vec![Typed::Title(line.trim().to_owned())]);
                }
                let ranks =
                    self.line(&line).map_err(|error| error.at(format!("{name}:{number}")))?;
                Ok(ranks.into_iter().map(Typed::Rank).collect())
            }))
        });
        by_line.flat_map(|found| match found {
            Ok(typed) => typed.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }
}
