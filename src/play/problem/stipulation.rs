//! What a problem asks for.

use std::fmt;
use std::str::FromStr;

use crate::board::Side;
use crate::error::Error;
use crate::play::generator::Allowance;
use crate::text::excerpt;

/// The most moves in a stipulation, which bounds the stack.
const MAX_MOVES: u32 = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stipulation {
    pub(super) play: Form,
    pub(super) end: End,
    pub(super) goal: Goal,
    moves: u32,
    /// Whether help play has a half-move before its first whole one.
    has_half: bool,
}

/// How the moves before the end are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Opposed,
    Help,
    Series,
}

/// What the last move of that play must bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// The goal.
    Reached,
    /// The other side has a move, and each of its moves reaches the goal.
    Forced,
    /// Some move of the other side's reaches the goal.
    Allowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Mate,
    Stalemate,
}

const PREFIXES: [(&str, Form, End); 7] = [
    ("", Form::Opposed, End::Reached),
    ("s", Form::Opposed, End::Forced),
    ("h", Form::Help, End::Reached),
    ("hs", Form::Help, End::Forced),
    ("ser-", Form::Series, End::Reached),
    ("ser-s", Form::Series, End::Forced),
    ("ser-h", Form::Series, End::Allowed),
];

impl Stipulation {
    /// The length of its play: half-moves in help play, and otherwise the first side's moves.
    pub(super) fn length(self) -> u32 {
        match self.play {
            Form::Help => {
                2 * self.moves + u32::from(self.has_half) - u32::from(self.end == End::Forced)
            }
            _ => self.moves,
        }
    }

    /// The same stipulation with play of another length.
    pub(super) fn of_length(self, length: u32) -> Stipulation {
        match (self.play, length + u32::from(self.end == End::Forced)) {
            (Form::Help, halves) => {
                Stipulation { moves: halves / 2, has_half: halves % 2 == 1, ..self }
            }
            _ => Stipulation { moves: length, ..self },
        }
    }

    /// The moves that are left, where play of this length, which is not 0, is about to begin.
    pub(super) fn allowance(self, length: u32) -> Allowance {
        // The moves of the side that brings about the end and of the other, and whose turn it is.
        let (own, other, is_own_turn) = match self.play {
            Form::Opposed => (length, length - 1, true),
            Form::Help => (length.div_ceil(2), length / 2, length % 2 == 1),
            Form::Series => (length, 0, true),
        };
        let (moves, attacker_moves) = match self.end {
            End::Reached => ([own, other], is_own_turn),
            End::Forced | End::Allowed => ([other + 1, own], !is_own_turn),
        };
        Allowance { attacker_moves, moves, is_check: self.goal == Goal::Mate }
    }

    /// Help play without its first half-move.
    pub(crate) fn without_first_move(self) -> Option<Stipulation> {
        (self.play == Form::Help && self.length() > 1).then(|| self.of_length(self.length() - 1))
    }

    /// The side that begins, by convention.
    pub(crate) fn first_mover(self) -> Side {
        match (self.play, self.end) {
            (Form::Help, _) if self.length().is_multiple_of(2) => Side::Black,
            (_, End::Allowed) => Side::Black,
            _ => Side::White,
        }
    }

    /// Whether its solutions are whole lines, and not first moves.
    pub(crate) fn has_lines(self) -> bool {
        self.play != Form::Opposed
    }

    pub(crate) fn is_series(self) -> bool {
        self.play == Form::Series
    }

    /// Whether a line begins in the middle of a numbered move.
    pub(crate) fn has_half(self) -> bool {
        self.has_half
    }

    /// Whether a line ends with every move of a side that is forced to reach the goal.
    pub(crate) fn ends_forced(self) -> bool {
        self.end == End::Forced
    }
}

impl FromStr for Stipulation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Stipulation, Error> {
        let read = || {
            let plain: String = text.to_lowercase().split_whitespace().collect();
            let (prefix, length) = plain.split_once(['#', '='])?;
            let goal =
                if plain[prefix.len()..].starts_with('#') { Goal::Mate } else { Goal::Stalemate };
            let &(_, play, end) = PREFIXES.iter().find(|(known, ..)| *known == prefix)?;
            let (moves, has_half) =
                length.strip_suffix(".5").map_or((length, false), |moves| (moves, true));
            let is_number = !moves.is_empty() && moves.bytes().all(|byte| byte.is_ascii_digit());
            let moves = moves.parse().unwrap_or(u32::MAX);
            let is_sound = is_number && (!has_half || play == Form::Help);
            is_sound.then_some(Stipulation { play, end, goal, moves, has_half })
        };
        let text = excerpt(text.trim());
        match read() {
            None => Err(Error::new(format!(
                "the stipulation `{text}` is not supported: write #2, s#2, h#2, h#2.5, hs#2, ser-#2, \
                 ser-h#2 or ser-s#2, with = in place of # for stalemate"
            ))),
            Some(read) if read.moves > MAX_MOVES => {
                Err(Error::too_large(format!("`{text}` is over the limit of {MAX_MOVES} moves")))
            }
            Some(read) if read.moves == 0 && (!read.has_half || read.end == End::Forced) => {
                Err(Error::new(format!("the stipulation `{text}` leaves no move to be found")))
            }
            Some(read) => Ok(read),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let own = PREFIXES.iter().filter(|(_, play, end)| (*play, *end) == (self.play, self.end));
        let prefix: String = own.map(|(prefix, ..)| *prefix).collect();
        let goal = if self.goal == Goal::Mate { '#' } else { '=' };
        write!(f, "{prefix}{goal}{}{}", self.moves, if self.has_half { ".5" } else { "" })
    }
}
