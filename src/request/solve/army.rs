//! Reads armies, and the pieces that are given on the board.

use crate::board::{Cell, Side};
use crate::error::{Error, Result};
use crate::formats::piece_and_cells;
use crate::lang::{Library, Piece};
use crate::text::{excerpt, plain_text, split_list};

const OPEN: [&str; 3] = ["*", "?", "any"];

/// Each kind of piece once, with its number, or `None` where that is left open.
#[derive(Clone, Debug)]
pub(super) struct Army(pub Vec<(Piece, Option<usize>)>);

/// A piece that is on the board in every arrangement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Given {
    pub cell: Cell,
    /// Its place in the army.
    pub kind: usize,
    pub side: Side,
}

impl Army {
    /// Reads entries such as `leap(1,2) 5`, `5 leap(1,2)` and `leap(1,2) *`.
    pub(super) fn read(library: &Library, text: &str) -> Result<Army> {
        let mut army = Army(Vec::new());
        for entry in plain_text(text).lines().flat_map(split_list) {
            let (expression, count) = read_entry(entry)?;
            let piece = library.piece(expression)?;
            match (army.place_of(&piece).map(|place| &mut army.0[place].1), count) {
                (None, _) => army.0.push((piece, count)),
                (Some(Some(some)), Some(more)) => *some = some.saturating_add(more),
                (Some(_), _) => {
                    return Err(Error::new(format!(
                        "`{}` has an open count, so it may come only once in the army",
                        excerpt(expression)
                    )));
                }
            }
        }
        if army.0.is_empty() {
            return Err(Error::new("the army has no pieces: write each with its number"));
        }
        Ok(army)
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.iter().any(|(_, count)| count.is_none())
    }

    /// Reads entries of a side, a piece and cells. The side and piece may be left out where there
    /// is only one, or to go on with those of the last entry.
    pub(super) fn read_given(
        &self,
        library: &Library,
        text: &str,
        two_sided: bool,
    ) -> Result<Vec<Given>> {
        let mut kind = (self.0.len() == 1).then_some(0);
        let mut side = (!two_sided).then_some(Side::White);
        let mut given = Vec::new();
        for entry in plain_text(text).lines().flat_map(split_list) {
            let fault = |cause: &str| Error::new(format!("`{}` {cause}", excerpt(entry)));
            let mut words: Vec<&str> = entry.split_whitespace().collect();
            if let Ok(named) = words[0].parse() {
                if !two_sided {
                    return Err(fault("names a side, but the problem is not two-sided"));
                }
                side = Some(named);
                words.remove(0);
            }
            let (expression, cells) = piece_and_cells(library, &words);
            if cells.is_empty() {
                return Err(fault("does not end in a cell, such as d4"));
            }
            if !expression.is_empty() {
                let piece = library.piece(&expression)?;
                let place = self.place_of(&piece);
                kind =
                    Some(place.ok_or_else(|| fault("names a piece that is not in the problem"))?);
            }
            let kind = kind.ok_or_else(|| fault("needs the name of a piece before its cells"))?;
            let side = side.ok_or_else(|| fault("needs a side before it: white or black"))?;
            given.extend(cells.into_iter().map(|cell| Given { cell, kind, side }));
        }
        Ok(given)
    }

    fn place_of(&self, piece: &Piece) -> Option<usize> {
        self.0.iter().position(|(known, _)| known.kind() == piece.kind())
    }
}

fn read_entry(entry: &str) -> Result<(&str, Option<usize>)> {
    let count = |word: &str| match word.parse::<u32>() {
        Ok(count) => Some(Some(count as usize)),
        Err(_) => OPEN.iter().any(|open| open.eq_ignore_ascii_case(word)).then_some(None),
    };
    let after = entry.rsplit_once(char::is_whitespace);
    let before = entry.split_once(char::is_whitespace).map(|(word, piece)| (piece, word));
    let read = |(piece, word): (_, _)| Some((str::trim(piece), count(word)?));
    after.and_then(read).or_else(|| before.and_then(read)).ok_or_else(|| {
        Error::new(format!(
            "`{}` in the army needs a space and a whole number after it, or * to leave its number \
             open",
            excerpt(entry)
        ))
    })
}
