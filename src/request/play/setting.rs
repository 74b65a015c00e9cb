//! A position under the laws of a game, made from what was written.

use std::sync::Arc;

use super::game::Game;
use crate::board::{Board, Cell, Side};
use crate::error::{Error, Result};
use crate::formats::diagram::Diagram;
use crate::formats::{BoardFrame, CastlingMark, ReadPosition, WrittenState};
use crate::lang::{Piece, Reads};
use crate::limits::Limits;
use crate::play::{Array, Laws, Owner, Play, Referee, State, Unit, hand_error, read_move};
use crate::request::drawn_piece;

/// What stands, in a list of moves, for a turn that is passed, as before a threat or in a series.
const PASS: &str = "--";

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub laws: Arc<Laws>,
    pub state: State,
    /// The half-moves since a capture or the move of a piece that promotes. No rule reads it.
    pub clock: u32,
    pub move_number: u32,
}

impl Game {
    /// The laws of this game for the board and the pieces of a position.
    pub(crate) fn laws(&self, read: &ReadPosition, limits: &Limits) -> Result<Laws> {
        let held = read.state.hands.iter().map(|(_, piece)| piece);
        let mut pieces: Vec<Piece> = Vec::new();
        for piece in read.position.pieces().map(|(_, piece, _)| piece).chain(held) {
            if pieces.iter().all(|known| known.kind() != piece.kind()) {
                pieces.push(piece.clone());
            }
        }
        self.laws_on(read.position.board(), &pieces, &read.state.rules, limits)
    }

    /// The laws of this game, with more rules, for a board and one piece of each kind on it.
    pub(super) fn laws_on(
        &self,
        board: &Board,
        pieces: &[Piece],
        rules: &[String],
        limits: &Limits,
    ) -> Result<Laws> {
        let own_board = self.own_board();
        let start =
            self.start(&BoardFrame { shape: own_board.cloned(), ..BoardFrame::default() })?;
        let start = start.filter(|start| start.position.board().shape() == board.shape());
        let array: Option<Array> = start.map(|start| {
            let placed = start
                .position
                .pieces()
                .map(|(cell, piece, side)| (board.index(cell), piece.clone(), side));
            placed.filter(|(cell, ..)| !board.is_hole(*cell)).collect()
        });
        let book = self.library.with_rules(self.book.clone(), rules)?;
        let book = self.library.with_piece_rules(&book, pieces)?;
        let mut laws = Laws::new(book, board, array.as_ref(), pieces, limits)?;
        let codes = self.name.is_none().then(|| self.library.problemists_codes(&laws.kinds));
        laws.name_kinds(self.legend()?.as_ref(), codes);
        Ok(laws)
    }

    /// Sets a position up, and plays any moves that came with it. Fails if it cannot arise.
    pub(crate) fn setting(
        &self,
        read: ReadPosition,
        turn: Option<Side>,
        limits: &Limits,
    ) -> Result<Setting> {
        let mut setting = self.unchecked_setting(&read, turn, limits)?;
        setting.check(limits)?;
        setting.play_all(&read.state.moves.join(" "), limits)?;
        Ok(setting)
    }

    /// Sets a position up, whether or not play could go on from it.
    pub(crate) fn unchecked_setting(
        &self,
        read: &ReadPosition,
        turn: Option<Side>,
        limits: &Limits,
    ) -> Result<Setting> {
        let (laws, written) = (self.laws(read, limits)?, &read.state);
        let referee = Referee::new(&laws, limits);
        let mut state = laws.empty_state();
        state.turn = turn.or(written.turn).unwrap_or(Side::White);
        let among = |cells: &[Cell], index| {
            cells.iter().any(|&cell| laws.board.index_of(cell) == Some(index))
        };
        for (cell, piece, side) in read.position.pieces() {
            let index = laws.board.index(cell);
            let owner =
                if among(&written.neutral, index) { Owner::Neutral } else { Owner::Side(side) };
            let mut unit = referee.settled(laws.unit(piece, owner, index), index);
            unit.is_unmoved &= !among(&written.no_castling, index);
            unit.is_royal |= among(&written.royal, index);
            unit.is_promoted = among(&written.promoted, index) && laws.reads(Reads::PROMOTED);
            state.units[index] = Some(unit);
        }
        for (side, piece) in &written.hands {
            if !laws.has_hands() {
                return Err(Error::new(format!(
                    "{side} has a {piece} in hand, but this game has no drops"
                )));
            }
            let held = &mut state.hands[*side as usize][laws.kind_of(piece)];
            *held = held.checked_add(1).ok_or_else(hand_error)?;
        }
        set_castling(&referee, &mut state, written)?;
        // A stipulation may give the move to the side whose pawn has just passed the cell.
        if written.turn.is_none_or(|turn| turn == state.turn) {
            set_en_passant(&laws, &mut state, written)?;
        }
        let (clock, move_number) = (written.clock.unwrap_or(0), written.move_number.unwrap_or(1));
        Ok(Setting { laws: Arc::new(laws), state, clock, move_number })
    }
}

/// A FEN's castling field says which of the pieces that could be partners are unmoved.
fn set_castling(referee: &Referee, state: &mut State, written: &WrittenState) -> Result<()> {
    let (Some(rights), board) = (&written.castling, &referee.laws().board) else { return Ok(()) };
    let mut fresh = state.clone();
    for (cell, unit) in state.occupants() {
        fresh.units[cell] = Some(Unit { is_unmoved: referee.remembers(unit, cell), ..unit });
    }
    let mut kept = Vec::new();
    let mut concerned = Vec::new();
    let file = |cell| board.file_of(cell, Side::White);
    for side in [Side::White, Side::Black] {
        let mut pairs = referee.partnerships(&fresh, side)?;
        concerned.extend(pairs.iter().flat_map(|&(leader, partner)| [leader, partner]));
        // The rank nearest to the side's own end is the one meant.
        let back = pairs.iter().map(|&(leader, _)| board.rank_of(leader, side)).min();
        pairs.retain(|&(leader, _)| Some(board.rank_of(leader, side)) == back);
        for &(_, mark) in rights.iter().filter(|(owner, _)| *owner == side) {
            let pairs = pairs.iter().copied();
            let pair = match mark {
                CastlingMark::KingSide => {
                    pairs.filter(|&(l, p)| file(p) > file(l)).max_by_key(|&(_, p)| file(p))
                }
                CastlingMark::QueenSide => {
                    pairs.filter(|&(l, p)| file(p) < file(l)).min_by_key(|&(_, p)| file(p))
                }
                CastlingMark::File(named) => pairs.into_iter().find(|&(_, p)| file(p) == named),
            };
            let (leader, partner) = pair.ok_or_else(|| {
                let wing = match mark {
                    CastlingMark::KingSide => "on the king's side".to_owned(),
                    CastlingMark::QueenSide => "on the queen's side".to_owned(),
                    CastlingMark::File(file) => format!("with the {}-file", Cell::new(file, 0).file_name()),
                };
                Error::new(format!(
                    "the castling field lets {side} castle {wing}, but no two pieces there can in this game"
                ))
            })?;
            kept.extend([leader, partner]);
        }
    }
    // A king whose rooks are away has lost its right too, and so has a rook whose king is.
    let kinds = referee.partner_kinds()?;
    for (cell, unit) in fresh.occupants() {
        if concerned.contains(&cell) || kinds.contains(&unit.kind) {
            state.units[cell] = Some(Unit { is_unmoved: kept.contains(&cell), ..unit });
        }
    }
    Ok(())
}

/// A FEN names only the cell passed. The piece that passed it stands next beyond it on its file.
fn set_en_passant(laws: &Laws, state: &mut State, written: &WrittenState) -> Result<()> {
    let (board, mover) = (&laws.board, state.turn.opponent());
    for &cell in &written.en_passant {
        let passed = board.checked_index(cell)?;
        let place = |cell| (board.level_of(cell, mover), board.file_of(cell, mover));
        let beyond = state.occupants().filter(|&(at, _)| {
            place(at) == place(passed) && board.rank_of(at, mover) >= board.rank_of(passed, mover)
        });
        match beyond.min_by_key(|&(at, _)| board.rank_of(at, mover)) {
            Some((at, unit)) if at != passed && unit.owner.serves(mover) => {
                state.marked.extend([passed, at])
            }
            _ => {
                return Err(Error::new(format!(
                    "the en passant field names {cell}, but no piece of {mover}'s can just have passed it"
                )));
            }
        }
    }
    Ok(())
}

impl Setting {
    pub(crate) fn referee<'s>(&'s self, limits: &'s Limits) -> Referee<'s> {
        Referee::new(&self.laws, limits)
    }

    /// Fails if the side to move could capture a royal piece.
    pub(crate) fn check(&self, limits: &Limits) -> Result<()> {
        let (referee, turn) = (self.referee(limits), self.state.turn);
        let check = referee.check(&self.state, turn.opponent())?;
        let Some((attacker, royal)) = check else { return Ok(()) };
        if referee.is_over(&self.state)? {
            return Ok(());
        }
        let [attacker, royal] = [attacker, royal].map(|cell| {
            let piece = self.state.units[cell].map(|unit| self.laws.kinds[unit.kind].name());
            format!("the {} on {}", piece.unwrap_or_default(), self.laws.board.cell(cell))
        });
        Err(Error::new(format!(
            "this position cannot arise: {turn} is to move, and {attacker} could capture {royal}"
        )))
    }

    /// Plays moves that have spaces or commas between them.
    pub(crate) fn play_all(&mut self, moves: &str, limits: &Limits) -> Result<()> {
        let texts = moves.split([' ', ',', '\t', '\r', '\n']).filter(|text| !text.is_empty());
        texts.zip(1..).try_for_each(|(text, number)| {
            self.play_text(text, limits).map_err(|error| error.at(format_args!("move {number}")))
        })
    }

    fn play_text(&mut self, text: &str, limits: &Limits) -> Result<()> {
        let (referee, turn) = (self.referee(limits), self.state.turn);
        if text != PASS {
            let named = read_move(&referee, &self.state, text)?;
            self.play(&named.play, limits);
        } else if referee.check(&self.state, turn)?.is_some() {
            return Err(Error::new(format!("{turn} is in check, and so cannot pass")));
        } else {
            self.move_number = self.move_number.saturating_add(u32::from(turn == Side::Black));
            self.state = self.state.passed();
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, play: &Play, limits: &Limits) {
        let attempt = &play.attempted;
        let is_final =
            !attempt.victims.is_empty() || self.referee(limits).ever_promotes(attempt.unit.kind);
        self.clock = if is_final { 0 } else { self.clock.saturating_add(1) };
        self.move_number =
            self.move_number.saturating_add(u32::from(self.state.turn == Side::Black));
        self.state = play.after.clone();
    }

    /// The pieces, on the board with any holes made in play.
    pub(crate) fn diagram(&self) -> Diagram {
        let Laws { board, kinds, .. } = &*self.laws;
        let drawn = |(cell, unit): (usize, Unit)| {
            let mut drawn =
                drawn_piece(board.cell(cell), &kinds[unit.kind], unit.owner.or(Side::White));
            if unit.owner == Owner::Neutral {
                (drawn.name, drawn.symbol) = (format!("neutral {}", drawn.name), None);
            }
            drawn
        };
        let holes = self.state.holes.ones().map(|cell| board.cell(cell));
        let board = board.clone().with_holes(holes).unwrap_or_else(|_| board.clone());
        Diagram { pieces: self.state.occupants().map(drawn).collect(), ..Diagram::new(board) }
    }
}
