//! A problem as it is asked, and the checks on it.

use std::fmt;
use std::sync::Arc;

use super::arbiter::Arbiter;
use super::sides::MAX_SIDES;
use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::eval::Mover;
use crate::text::excerpt;

/// The most kinds of piece in an army.
const MAX_SQUADS: usize = 32;

/// The like pieces of one side.
#[derive(Clone)]
pub(crate) struct Squad {
    pub mover: Arc<Mover>,
    /// The number of pieces, counting the given ones. `None` leaves it open.
    pub count: Option<usize>,
}

impl fmt::Debug for Squad {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} {} x {:?}", self.mover.side, self.mover.piece.name(), self.count)
    }
}

/// How many distinct pieces may guard a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guardians {
    pub least: usize,
    pub most: Option<usize>,
}

impl Guardians {
    pub(crate) const ANY: Guardians = Guardians { least: 0, most: None };
    pub(crate) const NONE: Guardians = Guardians { least: 0, most: Some(0) };
    pub(crate) const SOME: Guardians = Guardians { least: 1, most: None };

    pub(crate) fn contains(self, guardians: usize) -> bool {
        guardians >= self.least && self.most.is_none_or(|most| guardians <= most)
    }
}

/// What the score counts, and which way is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Pieces, of all squads and both sides.
    Most,
    Fewest,
    /// Cells that are vacant and unguarded.
    MostSafe,
    FewestSafe,
    /// Cells that are unguarded, whether vacant or not.
    FewestUnguarded,
}

impl Goal {
    pub(crate) fn most_is_best(self) -> bool {
        matches!(self, Goal::Most | Goal::MostSafe)
    }

    pub(crate) fn counts_pieces(self) -> bool {
        matches!(self, Goal::Most | Goal::Fewest)
    }
}

/// A problem that has not been checked.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub board: Board,
    /// The kinds of piece, with movers for `board`. With three or more sides they are all White's,
    /// and each side has an equal run of the squads.
    pub squads: Vec<Squad>,
    pub occupied: Guardians,
    pub vacant: Guardians,
    /// With more than one, only enemies are guardians of an occupied cell, and the sides have
    /// equally many pieces.
    pub sides: usize,
    /// Pairs of open squads of one side that have equally many pieces, the earlier squad first.
    pub ties: Vec<(usize, usize)>,
    /// Whether every piece that is not given must be needed: without it, an arrangement would break
    /// a range of guardians, or be in parts where it must be connected.
    pub minimal: bool,
    /// Guards, taken either way, lead from each piece to every other.
    pub connected: bool,
    /// Each squad of colour-bound pieces is shared between the colours as evenly as can be.
    pub opposite_colours: bool,
    pub goal: Goal,
    /// Cells that hold a piece in every arrangement, each with the number of its squad.
    pub given: Vec<(Cell, usize)>,
    /// Cells that hold no piece.
    pub forbidden: Vec<Cell>,
    /// What decides the guards, if the pieces' routes alone do not.
    pub arbiter: Option<Arc<dyn Arbiter>>,
}

impl Statement {
    /// A problem that asks nothing of the guards.
    pub(crate) fn new(board: Board, squads: Vec<Squad>, goal: Goal) -> Statement {
        Statement {
            board,
            squads,
            occupied: Guardians::ANY,
            vacant: Guardians::ANY,
            sides: 1,
            ties: Vec::new(),
            minimal: false,
            connected: false,
            opposite_colours: false,
            goal,
            given: Vec::new(),
            forbidden: Vec::new(),
            arbiter: None,
        }
    }

    /// Whether an arrangement must have more than the right guardians and numbers of pieces.
    pub(crate) fn has_global_demands(&self) -> bool {
        self.minimal || self.connected
    }

    /// With like squads merged, and the cells in order without repeats.
    pub(super) fn checked(mut self) -> Result<Statement> {
        if !(1..=MAX_SIDES).contains(&self.sides) {
            return Err(Error::new(format!("the number of sides must be from 1 to {MAX_SIDES}")));
        }
        if self.sides > 2 && self.arbiter.is_some() {
            return Err(Error::new(
                "rules know only White and Black, so there can be at most two sides",
            ));
        }
        self.merge_like_squads()?;
        self.check_army()?;
        for range in [self.occupied, self.vacant] {
            if let Some(most) = range.most.filter(|&most| most < range.least) {
                let least = range.least;
                return Err(Error::new(format!("the range {least}..{most} of guardians is empty")));
            }
        }
        self.given.sort_unstable();
        self.given.dedup();
        self.forbidden.sort_unstable();
        self.forbidden.dedup();
        self.check_cells()?;
        Ok(self)
    }

    fn merge_like_squads(&mut self) -> Result<()> {
        let (mut merged, mut numbers) = (Vec::<Squad>::new(), Vec::new());
        for squad in &self.squads {
            let is_like =
                |like: &Squad| self.sides < 3 && like.mover.tenant() == squad.mover.tenant();
            let like = merged.iter().position(is_like);
            numbers.push(like.unwrap_or(merged.len()));
            match like.map(|like| (merged[like].count.zip(squad.count), like)) {
                None if merged.len() == MAX_SQUADS => {
                    return Err(Error::new(format!(
                        "the army is over the limit of {MAX_SQUADS} kinds of piece"
                    )));
                }
                None => merged.push(squad.clone()),
                Some((Some((some, more)), like)) => {
                    merged[like].count = Some(some.saturating_add(more));
                }
                Some((None, _)) => {
                    return Err(Error::new(format!(
                        "`{}` has an open count, so it may come only once in the army",
                        excerpt(squad.mover.piece.name())
                    )));
                }
            }
        }
        self.given.iter_mut().for_each(|(_, squad)| *squad = numbers[*squad]);
        self.ties.iter_mut().for_each(|tie| *tie = (numbers[tie.0], numbers[tie.1]));
        self.squads = merged;
        Ok(())
    }

    fn check_army(&self) -> Result<()> {
        let is_open = self.squads.iter().any(|squad| squad.count.is_none());
        let fault = if self.squads.is_empty() {
            "the army has no pieces"
        } else if is_open && !self.goal.counts_pieces() {
            "to count safe or unguarded cells, give the number of every piece"
        } else if self.squads.len() * self.board.area() > u32::MAX as usize {
            "the army has too many kinds of piece for so large a board"
        } else {
            return Ok(());
        };
        Err(Error::new(fault))
    }

    fn check_cells(&self) -> Result<()> {
        for &cell in self.given.iter().map(|(cell, _)| cell).chain(&self.forbidden) {
            self.board.checked_index(cell)?;
        }
        if let Some(pair) = self.given.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::new(format!("{} is given two pieces", pair[0].0)));
        }
        let is_forbidden = |(cell, _): &&(Cell, usize)| self.forbidden.binary_search(cell).is_ok();
        if let Some((cell, _)) = self.given.iter().find(is_forbidden) {
            return Err(Error::new(format!("{cell} is both given and forbidden")));
        }
        for (number, squad) in self.squads.iter().enumerate() {
            let given = self.given.iter().filter(|&&(_, squad)| squad == number).count();
            if let Some(count) = squad.count.filter(|&count| count < given) {
                return Err(Error::new(format!(
                    "the army has {count} of `{}`, which is fewer than the {given} given",
                    excerpt(squad.mover.piece.name())
                )));
            }
        }
        Ok(())
    }
}
