//! One position of a problem, and the changes that make a twin of it.

use std::collections::BTreeMap;

use super::conditions::Conditions;
use super::words::WordPlace;
use crate::board::{Board, Cell, Side};
use crate::error::{Error, Result};
use crate::formats::position::WrittenState;
use crate::formats::position::row::Colour;
use crate::text::excerpt;

/// A position and what is asked of it. `PositionReader::read_twin` looks its pieces up.
#[derive(Clone, Debug)]
pub(crate) struct Twin {
    pub stipulation: Option<String>,
    pub(in crate::formats::position) board: Board,
    pub(in crate::formats::position) units: BTreeMap<Cell, Unit>,
    pub(in crate::formats::position) conditions: Conditions,
    pub(super) no_castling: Vec<Cell>,
    /// The cells of the last move, from the one that it left to the one that it reached.
    pub(super) en_passant: Vec<Cell>,
}

/// A piece on a cell.
#[derive(Clone, Debug)]
pub(in crate::formats::position) struct Unit {
    /// The piece's code in English, in upper case.
    pub code: String,
    pub colour: Colour,
    pub is_royal: bool,
    pub place: WordPlace,
}

impl Twin {
    pub(crate) fn has_pieces(&self) -> bool {
        !self.units.is_empty()
    }

    pub(super) fn new(board: Board) -> Twin {
        let (units, conditions) = Default::default();
        Twin {
            stipulation: None,
            board,
            units,
            conditions,
            no_castling: vec![],
            en_passant: vec![],
        }
    }

    /// The names of our rules. A plain `Maximummer` binds the side that defends.
    pub(crate) fn rules(&self, defender: Side) -> Vec<String> {
        self.conditions.rules(defender)
    }

    /// The position alone, in Popeye's English.
    pub(crate) fn text(&self) -> String {
        let piece = |(cell, unit): (&Cell, &Unit)| {
            format!(
                " {:?}{} {}{cell}",
                unit.colour,
                if unit.is_royal { " Royal" } else { "" },
                unit.code
            )
        };
        let cells = |(words, cells): (&str, &Vec<Cell>)| {
            let cells: String = cells.iter().map(Cell::to_string).collect();
            (!cells.is_empty()).then(|| format!("{words} {cells}\n"))
        };
        let lists = [
            ("Option NoCastling", &self.no_castling),
            ("Option EnPassant", &self.en_passant),
            ("Condition Hole", &self.conditions.holes),
        ];
        let pieces: String = self.units.iter().map(piece).collect();
        format!(
            "BeginProblem\nPieces{pieces}\n{}EndProblem\n",
            String::from_iter(lists.into_iter().filter_map(cells))
        )
    }

    pub(in crate::formats::position) fn state(&self) -> WrittenState {
        WrittenState {
            no_castling: self.no_castling.clone(),
            en_passant: self.en_passant.iter().skip(1).rev().skip(1).rev().copied().collect(),
            rules: self.rules(Side::Black),
            ..WrittenState::default()
        }
    }

    fn take(&mut self, cell: Cell) -> Result<Unit> {
        self.units.remove(&cell).ok_or_else(|| Error::new(format!("there is no piece on {cell}")))
    }

    /// Sends every piece to the file and rank that a function gives for its own.
    fn carry(&mut self, image: impl Fn(i64, i64) -> (i64, i64)) -> Result<()> {
        for (cell, unit) in std::mem::take(&mut self.units) {
            let (file, rank) = image(cell.file().into(), cell.rank().into());
            let target = file
                .try_into()
                .ok()
                .zip(rank.try_into().ok())
                .map(|(file, rank)| Cell::new(file, rank));
            let target = target.filter(|&target| self.board.checked_index(target).is_ok());
            let target = target
                .ok_or_else(|| Error::new(format!("the piece on {cell} would leave the board")))?;
            self.units.insert(target, unit);
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
pub(super) struct Twinning {
    /// The twinning as it was written, for a label.
    pub text: String,
    /// Whether it changes the twin before it, and not the diagram.
    pub is_continued: bool,
    pub changes: Vec<(WordPlace, Change)>,
    pub refusal: Option<Error>,
}

impl Twinning {
    pub(super) fn apply(&self, mut twin: Twin) -> Result<Twin> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        for (place, change) in &self.changes {
            change.apply(&mut twin).map_err(|error| place.blame(error))?;
        }
        Ok(twin)
    }
}

#[derive(Clone)]
pub(super) enum Change {
    Move(Cell, Cell),
    Exchange(Cell, Cell),
    Add(Vec<(Cell, Unit)>),
    Remove(Vec<Cell>),
    /// Every piece of one code takes another.
    Substitute(String, String),
    /// Files and ranks are exchanged, and then each is reversed, as far as these say.
    Turn {
        transposes: bool,
        reverses_files: bool,
        reverses_ranks: bool,
    },
    /// Every piece goes as from the first cell to the second.
    Shift(Cell, Cell),
    SwapColours,
    Stipulation(String),
    Conditions(Conditions),
}

impl Change {
    /// An anticlockwise rotation by its degrees, or a reflection by two corners that it exchanges.
    pub(super) fn turn(how: &str, is_mirror: bool) -> Result<Change> {
        let (transposes, reverses_files, reverses_ranks) = match (is_mirror, &*how.to_lowercase()) {
            (false, "90") => (true, true, false),
            (false, "180") => (false, true, true),
            (false, "270") => (true, false, true),
            (true, "a1<-->h1") => (false, true, false),
            (true, "a1<-->a8" | "a1<-->a") => (false, false, true),
            (true, "a1<-->h8") => (true, true, true),
            (true, corners) if corners.len() > 1 && "a8<-->h1".starts_with(corners) => {
                (true, false, false)
            }
            _ => {
                let known = if is_mirror {
                    "a1<-->h1, a1<-->a8, a1<-->h8 or a8<-->h1"
                } else {
                    "90, 180 or 270"
                };
                return Err(Error::new(format!("expected {known}, but found `{}`", excerpt(how))));
            }
        };
        Ok(Change::Turn { transposes, reverses_files, reverses_ranks })
    }

    fn apply(&self, twin: &mut Twin) -> Result<()> {
        let (last_file, last_rank) =
            (i64::from(twin.board.width()) - 1, i64::from(twin.board.height()) - 1);
        match self {
            &Change::Move(from, to) => {
                let unit = twin.take(from)?;
                twin.units.insert(to, unit);
            }
            &Change::Exchange(first, second) => {
                let swapped = [(second, twin.take(first)?), (first, twin.take(second)?)];
                twin.units.extend(swapped);
            }
            Change::Add(units) => twin.units.extend(units.iter().cloned()),
            Change::Remove(cells) => {
                cells.iter().try_for_each(|&cell| twin.take(cell).map(drop))?
            }
            Change::Substitute(old, new) => {
                twin.units
                    .values_mut()
                    .filter(|unit| unit.code == *old)
                    .for_each(|unit| unit.code.clone_from(new));
            }
            Change::Turn { transposes: true, .. } if last_file != last_rank => {
                return Err(Error::new("only a square board can be turned so"));
            }
            &Change::Turn { transposes, reverses_files, reverses_ranks } => {
                twin.carry(|file, rank| {
                    let (file, rank) = if transposes { (rank, file) } else { (file, rank) };
                    (
                        if reverses_files { last_file - file } else { file },
                        if reverses_ranks { last_rank - rank } else { rank },
                    )
                })?
            }
            &Change::Shift(from, to) => {
                let along = |part: fn(Cell) -> u32| i64::from(part(to)) - i64::from(part(from));
                twin.carry(|file, rank| (file + along(Cell::file), rank + along(Cell::rank)))?;
            }
            Change::SwapColours => {
                for unit in twin.units.values_mut() {
                    unit.colour = match unit.colour {
                        Colour::White => Colour::Black,
                        Colour::Black => Colour::White,
                        Colour::Neutral => Colour::Neutral,
                    };
                }
            }
            Change::Stipulation(text) => twin.stipulation = Some(text.clone()),
            Change::Conditions(conditions) => twin.conditions = conditions.clone(),
        }
        Ok(())
    }
}
