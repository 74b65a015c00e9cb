//! Writes a position as a FEN.

use super::setting::Setting;
use crate::board::{Cell, Side};
use crate::error::Result;
use crate::limits::Limits;
use crate::play::{Owner, Play};

impl Setting {
    /// The position as a FEN. `None` if a FEN cannot say it all: a piece has no letter in the game,
    /// is neutral, or is royal by choice. `legal` are its legal moves, since a cell is named for en
    /// passant only if one uses it.
    pub(crate) fn fen<'p>(
        &self,
        legal: impl Iterator<Item = &'p Play>,
        limits: &Limits,
    ) -> Result<Option<String>> {
        let Some(placement) = self.placement() else { return Ok(None) };
        let (board, state) = (&self.laws.board, &self.state);
        let turn = if state.turn == Side::White { 'w' } else { 'b' };
        let takes_in_passing = |play: &&Play| {
            let attempt = &play.attempted;
            attempt.offer.is_some() && attempt.victims.iter().any(|&victim| state.marked[victim])
        };
        let mut passed: Vec<usize> =
            legal.filter(takes_in_passing).map(|play| play.attempted.landing).collect();
        passed.sort_unstable();
        passed.dedup();
        let passed: String = passed.into_iter().map(|cell| board.cell(cell).to_string()).collect();
        let [castling, passed] = [self.castling(limits)?, passed]
            .map(|field| if field.is_empty() { "-".to_owned() } else { field });
        Ok(Some(format!(
            "{placement} {turn} {castling} {passed} {} {}",
            self.clock, self.move_number
        )))
    }

    fn placement(&self) -> Option<String> {
        let (laws, state) = (&self.laws, &self.state);
        let letter = |kind: usize, side: Side| {
            let letter = laws.letter(kind)?;
            Some(if side == Side::White { letter.to_owned() } else { letter.to_lowercase() })
        };
        let mut rows = Vec::new();
        for row in laws.board.rows() {
            let (mut text, mut gap) = (String::new(), 0);
            for cell in row {
                let content = match state.units[cell] {
                    None if state.holes[cell] => "*".to_owned(),
                    None => {
                        gap += 1;
                        continue;
                    }
                    Some(unit) => {
                        let Owner::Side(side) = unit.owner else { return None };
                        if unit.is_royal
                            != laws.unit(&laws.kinds[unit.kind], unit.owner, cell).is_royal
                        {
                            return None;
                        }
                        letter(unit.kind, side)? + if unit.is_promoted { "~" } else { "" }
                    }
                };
                if gap > 0 {
                    text += &std::mem::take(&mut gap).to_string();
                }
                text += &content;
            }
            if gap > 0 {
                text += &gap.to_string();
            }
            rows.push(text);
        }
        let mut placement = rows.join("/");
        if laws.has_hands() {
            placement.push('[');
            for side in [Side::White, Side::Black] {
                let hand = state.hands[side as usize].iter().enumerate();
                for (kind, &count) in hand.filter(|(_, count)| **count > 0) {
                    placement += &letter(kind, side)?.repeat(count.into());
                }
            }
            placement.push(']');
        }
        Some(placement)
    }

    /// `KQkq` where the partner is the outermost of its kind, and otherwise its file.
    fn castling(&self, limits: &Limits) -> Result<String> {
        let (board, state, mut field) = (&self.laws.board, &self.state, String::new());
        let file = |cell| board.file_of(cell, Side::White);
        for side in [Side::White, Side::Black] {
            let mut pairs = self.referee(limits).partnerships(state, side)?;
            pairs.sort_by_cached_key(|&(_, partner)| std::cmp::Reverse(file(partner)));
            for (leader, partner) in pairs {
                let wing = file(partner).cmp(&file(leader));
                let has_outer = state.army(side).any(|(cell, unit)| {
                    Some(unit.kind) == state.units[partner].map(|unit| unit.kind)
                        && board.rank_of(cell, side) == board.rank_of(partner, side)
                        && file(cell).cmp(&file(partner)) == wing
                });
                let mark = match wing {
                    _ if has_outer || self.laws.book.is_shuffled => {
                        Cell::new(file(partner), 0).file_name()
                    }
                    std::cmp::Ordering::Greater => "k".to_owned(),
                    _ => "q".to_owned(),
                };
                field += &if side == Side::White { mark.to_uppercase() } else { mark };
            }
        }
        Ok(field)
    }
}
