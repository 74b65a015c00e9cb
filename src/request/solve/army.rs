//! Armies, and the pieces that are given on the board.

use crate::board::{Cell, Side};
use crate::error::{Error, Result};
use crate::formats::piece_and_cells;
use crate::lang::{Library, Piece};
use crate::text::{excerpt, plain_text, split_list};

const OPEN: [&str; 3] = ["*", "?", "any"];

/// The pieces of a problem: a set number of some kinds, and perhaps open numbers of others.
///
/// A lone [`Piece`] is an army with an open number.
///
/// ```
/// use leaprider::{Army, Board, Control, Library, Problem};
///
/// let library = Library::standard();
/// let army = Army::new().with(&library.piece("rook")?, 1).with_any(&library.piece("king")?);
/// let outcome = Problem::unguard(army, &Board::new(4, 4)?).solve(&Control::new())?;
/// assert_eq!(outcome.report().pieces(), Some(4));
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Army {
    members: Vec<(Piece, Option<usize>)>,
    /// The places of the open members that have as many pieces as the member before.
    tied: Vec<usize>,
}

/// A piece that is on the board in every arrangement.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub cell: Cell,
    /// The given piece, which may be left out where the army has only one.
    pub piece: Option<(Piece, Side)>,
}

impl From<&Piece> for Army {
    fn from(piece: &Piece) -> Army {
        Army::new().with_any(piece)
    }
}

impl Army {
    /// No pieces yet.
    pub fn new() -> Army {
        Army::default()
    }

    /// Adds so many of a piece.
    pub fn with(mut self, piece: &Piece, count: usize) -> Army {
        match self.place_of(piece).map(|place| &mut self.members[place].1) {
            Some(Some(some)) => *some = some.saturating_add(count),
            _ => self.members.push((piece.clone(), Some(count))),
        }
        self
    }

    /// Adds a piece whose number the problem is to choose.
    pub fn with_any(mut self, piece: &Piece) -> Army {
        self.members.push((piece.clone(), None));
        self
    }

    /// Adds as many of a piece as there are of the last kind that was added, or any number if
    /// there is none.
    pub fn with_as_many(mut self, piece: &Piece) -> Army {
        match self.members.last() {
            Some(&(_, Some(count))) => return self.with(piece, count),
            Some(_) => self.tied.push(self.members.len()),
            None => {}
        }
        self.with_any(piece)
    }

    /// Reads entries such as `leap(1,2) 5`, `5 leap(1,2)` and `leap(1,2) *`.
    pub(super) fn read(library: &Library, text: &str) -> Result<Army> {
        let mut army = Army::new();
        for entry in plain_text(text).lines().flat_map(split_list) {
            army = match read_entry(entry)? {
                (piece, Number::Set(count)) => army.with(&library.piece(piece)?, count),
                (piece, Number::Open) => army.with_any(&library.piece(piece)?),
                (_, Number::Tied) if army.members.is_empty() => {
                    return Err(Error::new(
                        "`=` in an army means as many as the piece before, so it cannot come first",
                    ));
                }
                (piece, Number::Tied) => army.with_as_many(&library.piece(piece)?),
            };
        }
        army.check()?;
        Ok(army)
    }

    /// Each kind with its number, or `None` where that is left open.
    pub(super) fn members(&self) -> &[(Piece, Option<usize>)] {
        &self.members
    }

    /// Fails unless there are pieces, and each kind comes once.
    pub(super) fn check(&self) -> Result<()> {
        if self.members.is_empty() {
            return Err(Error::new("the army has no pieces: write each with its number"));
        }
        let mut pieces = self.members.iter().map(|(piece, _)| piece).enumerate();
        match pieces.find(|&(place, piece)| self.place_of(piece) != Some(place)) {
            Some((_, piece)) => Err(Error::new(format!(
                "`{}` has an open count, so it may come only once in the army",
                excerpt(piece.name())
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.open_counts() > 0
    }

    pub(super) fn open_counts(&self) -> usize {
        self.members.iter().filter(|(_, count)| count.is_none()).count()
    }

    /// Whether the member in this place is open, but has as many pieces as the one before.
    pub(super) fn is_tied(&self, place: usize) -> bool {
        self.tied.contains(&place)
    }

    /// Reads entries of a side, a piece and cells. The side and piece may be left out where there
    /// is only one, or to go on with those of the last entry.
    pub(super) fn read_given(
        &self,
        library: &Library,
        text: &str,
        sides: usize,
    ) -> Result<Vec<Given>> {
        let two_sided = sides == 2;
        let mut kind = (self.members.len() == 1).then_some(0);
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
            let piece = Some((self.members[kind].0.clone(), side));
            given.extend(cells.into_iter().map(|cell| Given { cell, piece: piece.clone() }));
        }
        Ok(given)
    }

    pub(super) fn place_of(&self, piece: &Piece) -> Option<usize> {
        self.members.iter().position(|(known, _)| known.kind() == piece.kind())
    }
}

/// What an entry says of its piece's number.
enum Number {
    Set(usize),
    Open,
    Tied,
}

fn read_entry(entry: &str) -> Result<(&str, Number)> {
    let count = |word: &str| match word.parse::<u32>() {
        Ok(count) => Some(Number::Set(count as usize)),
        Err(_) if word == "=" => Some(Number::Tied),
        Err(_) => OPEN.iter().any(|open| open.eq_ignore_ascii_case(word)).then_some(Number::Open),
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
