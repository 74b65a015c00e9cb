//! Everything about a position that play depends on.

use fixedbitset::FixedBitSet;

use crate::board::Side;

/// A set of cells, by their indices.
pub(crate) type Cells = FixedBitSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    Side(Side),
    /// Either side may move it, and either may capture it.
    Neutral,
}

impl Owner {
    pub(crate) fn serves(self, side: Side) -> bool {
        self != Owner::Side(side.opponent())
    }

    /// The side that it plays for when `side` has the use of the neutral pieces.
    pub(crate) fn or(self, side: Side) -> Side {
        if self.serves(side) { side } else { side.opponent() }
    }
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Unit {
    /// The piece's place among the game's kinds.
    pub kind: usize,
    pub owner: Owner,
    pub is_royal: bool,
    pub is_unmoved: bool,
    pub is_promoted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State {
    pub turn: Side,
    /// The piece on each cell, by the cell's index.
    pub units: Vec<Option<Unit>>,
    /// The board's own holes, and those made in play.
    pub holes: Cells,
    /// The cells that the last move marked.
    pub marked: Cells,
    /// How many of each kind White holds, and how many Black does.
    pub hands: [Vec<u8>; 2],
    /// The kind that moved last, in a game where some piece borrows its routes.
    pub last_mover: Option<usize>,
}

impl State {
    pub(crate) fn occupants(&self) -> impl Iterator<Item = (usize, Unit)> + '_ {
        self.units.iter().enumerate().filter_map(|(cell, unit)| Some((cell, (*unit)?)))
    }

    /// The pieces that a side may move.
    pub(crate) fn army(&self, side: Side) -> impl Iterator<Item = (usize, Unit)> + '_ {
        self.occupants().filter(move |(_, unit)| unit.owner.serves(side))
    }

    pub(crate) fn is_vacant(&self, cell: usize) -> bool {
        self.units[cell].is_none() && !self.holes[cell]
    }

    /// The same position with the other side to move, as in a series of moves or a threat.
    pub(crate) fn passed(&self) -> State {
        let marked = Cells::with_capacity(self.units.len());
        State { turn: self.turn.opponent(), marked, ..self.clone() }
    }
}
