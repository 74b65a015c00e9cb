//! One piece of one side, compiled for one board.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, AutomatonNode, Leg, Test};
use super::compile::{MAX_NODES, Refusal, compile};
use super::content::{Content, holds};
use super::table::GuardTable;
use crate::board::{Board, Point, Side};
use crate::error::{Error, Result};
use crate::lang::{Piece, Vector};
use crate::limits::{Attempt, Claim, Halt, Limits, unlimited_attempt};
use crate::text::excerpt;

/// Cells are given and returned by their indices on the board.
#[derive(Debug)]
pub(crate) struct Mover {
    /// The piece, with its routes fitted to the board's lattice and to its side.
    pub piece: Piece,
    pub side: Side,
    pub board: Board,
    pub(super) automaton: Automaton,
    /// Holds the automaton's memory against the limit that it was compiled under.
    _claim: Claim,
    /// How many times the piece has been walked for its guards, which decides when it gets a table.
    pub(super) walks: AtomicU32,
    pub(super) table: OnceLock<Option<GuardTable>>,
}

/// Where a route stands: a wrapped point, which may lie off a flat edge.
pub(super) type Place = Point;

impl Mover {
    pub(crate) fn new(piece: &Piece, side: Side, board: &Board) -> Result<Mover> {
        unlimited_attempt(|limits| Mover::within(piece, side, board, limits))
    }

    pub(crate) fn within(
        piece: &Piece,
        side: Side,
        board: &Board,
        limits: &Limits,
    ) -> Attempt<Mover> {
        board.check_edges()?;
        let piece = piece.fitted(board)?.of_side(side, board.lattice());
        let automaton = compile(piece.routes(), board, limits).map_err(|refusal| {
            let (name, board) = (excerpt(piece.name()), board.in_words());
            Halt::from(Error::new(match refusal {
                Refusal::Stopped(stop) => return stop.into(),
                Refusal::Undecided(Vector { x, y, z }) => format!(
                    "cannot decide whether the right side of a `-` in `{name}` has the \
                     displacement ({x},{y}{}), since its routes may go any distance out and come \
                     back; give its `repeat`s and rides a range",
                    if z == 0 { String::new() } else { format!(",{z}") }
                ),
                Refusal::TooLarge => format!(
                    "the routes of `{name}` multiply past the limit of {MAX_NODES} stages on \
                     {board}; give its `repeat` a range, or take it out of `-`, `again` or a \
                     direction filter"
                ),
            }))
        })?;
        let board = board.clone();
        Ok(Mover {
            piece,
            side,
            board,
            _claim: limits.claim(automaton.bytes())?,
            automaton,
            walks: AtomicU32::new(0),
            table: OnceLock::new(),
        })
    }

    /// A stand-in that has the fitted piece and no moves, to describe a problem without the cost of
    /// compiling it.
    pub(crate) fn uncompiled(piece: &Piece, side: Side, board: &Board) -> Result<Mover> {
        let idle = Mover::new(&Piece::inert(), side, board)?;
        Ok(Mover { piece: piece.fitted(board)?.of_side(side, board.lattice()), ..idle })
    }

    /// What a cell that holds this piece holds.
    pub(crate) fn content(&self) -> Content<'_> {
        Content::Piece(self.side, self.piece.kind())
    }

    /// Whether some leg has a condition on what its cell holds, besides that of its junction.
    pub(crate) fn tests_contents_on_the_way(&self) -> bool {
        use crate::lang::Condition::{Enemy, Friend, Kind, Vacant};
        let legs = self.automaton.nodes.iter().flat_map(|node| &node.legs);
        let mut conditions =
            legs.filter_map(|leg| self.automaton.conditions.get(leg.test? as usize));
        conditions.any(|whole| {
            whole.mentions(&mut |part| matches!(part, Vacant | Friend | Enemy | Kind(_)))
        })
    }

    pub(super) fn place(&self, index: usize) -> Place {
        self.board.point(index)
    }

    #[inline]
    pub(super) fn follow(&self, from: Place, leg: &Leg) -> Place {
        let vector = if self.side == Side::White { leg.vector } else { -leg.vector };
        self.board.wrapped([from[0] + vector.x, from[1] + vector.y, from[2] + vector.z])
    }

    /// The index of the cell or hole at a place, and the same only if it is a cell.
    #[inline]
    pub(super) fn locate(&self, place: Place) -> (Option<usize>, Option<usize>) {
        let cell = self.board.index_at_wrapped(place);
        (cell, cell.filter(|&index| !self.board.is_hole(index)))
    }

    #[inline]
    fn passes(&self, test: Test, cell: Option<usize>, content: Content) -> bool {
        test.is_none_or(|test| {
            holds(&self.automaton.conditions[test as usize], &self.board, self.side, cell, content)
        })
    }

    /// Whether a route at this node may end on a cell that holds this.
    #[inline]
    pub(super) fn may_end(
        &self,
        node: &AutomatonNode,
        cell: Option<usize>,
        content: Content,
    ) -> bool {
        node.ends.iter().any(|end| {
            let suits = match content {
                Content::Vacant => end.modes.land,
                _ => end.modes.seize && content.is_enemy_of(self.side),
            };
            suits && self.passes(end.test, cell, content)
        })
    }

    #[inline]
    pub(super) fn may_follow(&self, leg: &Leg, cell: Option<usize>, content: Content) -> bool {
        content.meets(leg.junction, self.side) && self.passes(leg.test, cell, content)
    }
}

/// Movers kept from one position to the next.
#[derive(Default)]
pub(crate) struct MoverCache(FxHashMap<(PieceKey, Side, Board), Arc<Mover>>);

/// A piece's name, its letter and the address of its routes.
type PieceKey = (String, Option<char>, usize);

impl MoverCache {
    pub(crate) fn get(&mut self, piece: &Piece, side: Side, board: &Board) -> Result<Arc<Mover>> {
        unlimited_attempt(|limits| self.get_within(piece, side, board, limits))
    }

    pub(crate) fn get_within(
        &mut self,
        piece: &Piece,
        side: Side,
        board: &Board,
        limits: &Limits,
    ) -> Attempt<Arc<Mover>> {
        // A stream of boards of many sizes must not fill the memory.
        const MOST_KEPT: usize = 4096;
        let key = (
            (piece.name().to_owned(), piece.letter(), piece.routes().address()),
            side,
            board.clone(),
        );
        if let Some(mover) = self.0.get(&key) {
            return Ok(mover.clone());
        }
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        let mover = Arc::new(Mover::within(piece, side, board, limits)?);
        self.0.insert(key, mover.clone());
        Ok(mover)
    }
}
