//! One board, or a range of them.

use std::ops::RangeInclusive;

use super::request::SolveRequest;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::formats::read_cells;
use crate::request::BoardSpec;
use crate::text::{excerpt, plain_text};

/// One of the numbers in the size of a board.
pub(super) type Dimension = fn(&Board) -> u32;

/// The boards of a request, which are known to be valid.
#[derive(Clone, Debug)]
pub(crate) struct Boards {
    first: Board,
    range: Option<Range>,
}

/// Every choice of the numbers in a size, the last changing fastest.
#[derive(Clone, Debug, PartialEq)]
struct Range {
    /// What comes before the numbers, as `hexagon:`.
    prefix: String,
    numbers: Vec<RangeInclusive<u32>>,
    /// How often the numbers are written. One number three times makes cubes.
    copies: usize,
    /// What each number rises by.
    step: u32,
}

impl Range {
    fn size(&self, numbers: impl Iterator<Item = u32>) -> String {
        let numbers = numbers.map(|number| number.to_string()).collect::<Vec<_>>().join("x");
        format!("{}{}", self.prefix, vec![numbers; self.copies].join("x"))
    }

    fn sizes(&self) -> impl Iterator<Item = String> + Send + '_ {
        let first = Vec::from_iter(self.numbers.iter().map(|range| *range.start()));
        let next = |numbers: &Vec<u32>| {
            let rising = (0..numbers.len())
                .rfind(|&at| *self.numbers[at].end() - numbers[at] >= self.step)?;
            let restarted = self.numbers[rising + 1..].iter().map(RangeInclusive::start);
            let kept = numbers[..rising].iter().copied().chain([numbers[rising] + self.step]);
            Some(kept.chain(restarted.copied()).collect())
        };
        std::iter::successors(Some(first), next).map(|numbers| self.size(numbers.into_iter()))
    }
}

impl SolveRequest {
    pub(crate) fn boards(&self) -> Result<Boards> {
        let holes = read_cells(self.holes.as_deref().unwrap_or_default());
        let spec = BoardSpec {
            size: self.board.clone(),
            topology: self.topology,
            holes: holes.map_err(|error| error.at("holes"))?,
            outline: self.outline.clone(),
        };
        spec.boards()
    }
}

impl BoardSpec {
    /// The size may be a range.
    pub(crate) fn boards(self) -> Result<Boards> {
        let mut spec = self;
        let range = spec.size.as_deref().map(read_range).transpose()?.flatten();
        if let Some(range) = &range {
            if spec.outline.is_some() {
                return Err(Error::new("an outline is one board, so it cannot have a range"));
            }
            spec.size = Some(range.size(range.numbers.iter().map(|numbers| *numbers.end())));
            spec.board()?;
            spec.size = range.sizes().next();
        }
        Ok(Boards { first: spec.board()?, range })
    }
}

impl Boards {
    pub(crate) fn only(board: &Board) -> Boards {
        Boards { first: board.clone(), range: None }
    }

    /// Whether they were written as a range, even if it has only one.
    pub(crate) fn is_range(&self) -> bool {
        self.range.is_some()
    }

    pub(crate) fn first(&self) -> &Board {
        &self.first
    }

    /// The board, for a question that gives one answer.
    pub(crate) fn only_board(&self, question: &str) -> Result<&Board> {
        if self.iter().nth(1).is_some() {
            return Err(Error::new(format!("{question} takes one board, not a range")));
        }
        Ok(&self.first)
    }

    pub(crate) fn iter(&self) -> Box<dyn Iterator<Item = Board> + Send + '_> {
        let board = |size: String| {
            let board = size.parse().and_then(|board: Board| board.with_holes(self.first.holes()));
            let board = board.expect("it lies between the first board and the last");
            board.with_topology(self.first.topology())
        };
        match &self.range {
            None => Box::new(std::iter::once(self.first.clone())),
            Some(range) => Box::new(range.sizes().map(board)),
        }
    }

    /// The one number that tells each board from the others, if there is one.
    pub(super) fn index(&self) -> Option<Dimension> {
        let dimensions: [Dimension; 3] = [Board::side, Board::height, Board::levels];
        Some(dimensions[*self.varying()?.first()?])
    }

    /// The boards' size with `n` for the index, as `3 x n` or `hexagon:n`.
    pub(super) fn in_terms_of_n(&self) -> Option<String> {
        let (varying, size) = (self.varying()?, self.first.to_string());
        let prefix = size.split_inclusive(':').next().filter(|name| name.ends_with(':'));
        let numbers = self.first.shape().numbers().into_iter().enumerate();
        let written = |(at, number): (usize, u32)| match varying.contains(&at) {
            true => "n".to_owned(),
            false => number.to_string(),
        };
        Some(prefix.unwrap_or("").to_owned() + &Vec::from_iter(numbers.map(written)).join(" x "))
    }

    /// The places in the size of the numbers that are the index.
    fn varying(&self) -> Option<Vec<usize>> {
        let numbers = self.first.shape().numbers();
        match self.range.as_ref().filter(|range| range.numbers.len() > 1) {
            None => numbers.iter().all(|&n| n == numbers[0]).then(|| (0..numbers.len()).collect()),
            Some(range) => {
                let varies = |&at: &usize| range.numbers[at].start() != range.numbers[at].end();
                match Vec::from_iter((0..numbers.len()).filter(varies)) {
                    none if none.is_empty() => Some(vec![numbers.len() - 1]),
                    some => (some.len() == 1).then_some(some),
                }
            }
        }
    }
}

/// `text` with each way of typing the two dots of a range made `..`, and without spaces round them.
pub(super) fn plain_range(text: &str) -> String {
    let text = plain_text(text).replace("..=", "..").replace("...", "..");
    text.split("..").map(str::trim).collect::<Vec<_>>().join("..")
}

/// A range less the `:2`, `by 2` or `step 2` at its end, and that step. `None` if it is no step.
fn without_step(range: &str) -> Option<(&str, u32)> {
    let end = range.rfind("..")?;
    let marked =
        |mark: &str| Some((end + range[end..].to_ascii_lowercase().find(mark)?, mark.len()));
    let Some((at, length)) = [":", "by", "step"].into_iter().find_map(marked) else {
        return Some((range, 1));
    };
    Some((&range[..at], range[at + length..].trim().parse().ok().filter(|&step| step > 0)?))
}

/// Reads a range of boards. `None` if the text is not written as a range.
fn read_range(text: &str) -> Result<Option<Range>> {
    let plain = plain_range(text);
    if !plain.contains("..") {
        return Ok(None);
    }
    let unreadable = || {
        Error::new(format!(
            "`{}` is not a range of boards: write 2..8 for squares, 2..8:2 for even ones, 3x1..20 \
             for three files, 2..4x2..6, 2x2x2..5x5x5 for cubes, or hexagon:2..8",
            excerpt(text)
        ))
    };
    let (plain, step) = without_step(&plain).ok_or_else(unreadable)?;
    let read = |part: &str| {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
            (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
            (Ok(_), Ok(_)) => Err(Error::new(format!(
                "the range {first}..{last} is empty: write the smaller side first"
            ))),
            _ => Err(unreadable()),
        }
    };
    let (prefix, size) = plain.split_at(plain.find(':').map_or(0, |colon| colon + 1));
    let parts: Vec<&str> = size.split(['x', 'X', '×']).map(str::trim).collect();
    let is_range = |part: &&str| part.contains("..");
    let (before, after) = (&parts[..parts.len() / 2], &parts[parts.len() / 2 + 1..]);
    let (parts, copies) = match (before, after) {
        // From one square or cube to another, as 2x2..8x8.
        ([first, ..], [.., last]) if !before.iter().chain(after).any(is_range) => {
            let sides = parts[before.len()];
            let are_even = before.len() == after.len()
                && before.iter().all(|side| side == first)
                && after.iter().all(|side| side == last);
            if !are_even || sides != format!("{first}..{last}") {
                return Err(unreadable());
            }
            (vec![sides], before.len() + 1)
        }
        _ => (parts, 1),
    };
    let numbers = parts.into_iter().map(read).collect::<Result<_>>()?;
    let range = Range { prefix: prefix.to_owned(), numbers, copies, step };
    let is_readable = range.size(range.numbers.iter().map(|_| 1)).parse::<Board>().is_ok();
    if is_readable { Ok(Some(range)) } else { Err(unreadable()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(text: &str) -> Result<String> {
        let boards = SolveRequest::unguard("", text).boards()?;
        Ok(crate::text::listed(boards.iter()))
    }

    #[test]
    fn reads_ranges_as_people_type_them() {
        for squares in ["2..4", " 2 .. 4 ", "2..=4", "2…4", "2...4", "2x2..4x4"] {
            assert_eq!(sizes(squares).unwrap(), "2x2 3x3 4x4", "{squares}");
        }
        assert_eq!(sizes("3X1..2").unwrap(), "3x1 3x2");
        assert_eq!(sizes("1..2×3").unwrap(), "1x3 2x3");
        assert_eq!(sizes("1..2x3..4").unwrap(), "1x3 1x4 2x3 2x4");
        assert_eq!(sizes("5x2").unwrap(), "5x2");
        for even in ["2..6:2", "2..7 by 2", "2x2..6x6 Step 2"] {
            assert_eq!(sizes(even).unwrap(), "2x2 4x4 6x6", "{even}");
        }
        assert_eq!(sizes("3x1..8:3").unwrap(), "3x1 3x4 3x7");
        assert_eq!(sizes("hexagon:1..3:2").unwrap(), "hexagon:1 hexagon:3");
        assert_eq!(sizes("Hexagon: 2..3").unwrap(), "hexagon:2 hexagon:3");
        assert_eq!(sizes("rhombus:2x2..3").unwrap(), "rhombus:2 rhombus:2x3");
        assert_eq!(sizes("2x2x2..3x3x3").unwrap(), "2x2x2 3x3x3");
        assert_eq!(sizes("1..2x2x2..3").unwrap(), "1x2x2 1x2x3 2x2x2 2x2x3");
    }

    #[test]
    fn the_index_is_the_one_number_that_changes() {
        let cases = [
            ("3..5", Some(("n x n", 3))),
            ("3x4..5", Some(("3 x n", 4))),
            ("hexagon:3..5", Some(("hexagon:n", 3))),
            ("2x2x2..4x4x4", Some(("n x n x n", 2))),
            ("2x3x4..6", Some(("2 x 3 x n", 4))),
            ("2..3x3..4", None),
            ("2x3", None),
        ];
        for (text, expected) in cases {
            let boards = SolveRequest::unguard("", text).boards().unwrap();
            let (words, index) = (boards.in_terms_of_n(), boards.index());
            assert_eq!(words.as_deref().zip(index.map(|of| of(boards.first()))), expected);
        }
    }

    #[test]
    fn refuses_what_is_no_range() {
        for text in [
            "4..2",
            "2..8:0",
            "2..8:",
            "0..3",
            "2..",
            "..2",
            "1..2..3",
            "2x3..4x5",
            "1..99999",
            "a..b",
            "",
            "hexagon:2..3x4",
            "ring:2..3",
            "2x2x2..3x3",
        ] {
            assert!(sizes(text).is_err(), "{text}");
        }
    }
}
