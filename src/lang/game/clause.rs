//! Checked clauses, and the rulebook that collects them. docs/rules.md says what each means.

use super::criterion::{Criterion, Formula, Reads, Word};
use crate::board::Board;
use crate::lang::condition::Kind;
use crate::lang::legend::Legend;
use crate::lang::piece::Piece;
use crate::lang::routes::Mode;
use crate::lang::source::Span;

/// A game and the rules added to it, with every name written out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rulebook {
    pub board: Option<Board>,
    /// The starting position, as it was written.
    pub start: Option<Span>,
    pub legend: Option<Legend>,
    /// Whether the array varies, so that a move with a partner is spelt by the partner's cell.
    pub is_shuffled: bool,
    /// Each kind with the piece that replaces it, in the order stated.
    pub substitutions: Vec<(Kind, Piece)>,
    /// The pieces that its clauses can bring onto the board.
    pub pieces: Vec<Piece>,
    pub clauses: Vec<Stated>,
}

/// A clause, and where it comes from.
#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub clause: Clause,
    pub span: Span,
    /// The games and rules that it was included through, the outermost first.
    pub within: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Royal(Criterion),
    /// The pieces for which `unmoved` is kept.
    Remember(Criterion),
    /// Such a route does not exist, so it neither guards nor checks.
    Forbid(Criterion),
    /// Such a move is illegal, though its route still guards and checks.
    Reject(Criterion),
    Prefer {
        preference: Preference,
        when: Criterion,
    },
    Loan(Loan),
    Offer(Offer),
    Drop(Criterion),
    Promote {
        who: Criterion,
        choices: Criterion,
    },
    /// The mover goes on to one of these cells, before any effect.
    GoOn {
        when: Criterion,
        to: Criterion,
    },
    Effect {
        when: Criterion,
        duty: Duty,
        action: Action,
    },
    End {
        verdict: Verdict,
        when: Criterion,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Preference {
    Holding(Criterion),
    Longest,
    Shortest,
}

/// Routes that a piece borrows.
#[derive(Clone, Debug)]
pub(crate) struct Loan {
    pub who: Criterion,
    /// Whether the borrower keeps the routes that it had.
    pub adds: bool,
    /// The mode that is lent, or `None` for moves and captures alike.
    pub mode: Option<Mode>,
    pub lender: Lender,
    /// The cells where the routes begin, if not the borrower's own.
    pub from: Option<Criterion>,
}

#[derive(Clone, Debug)]
pub(crate) enum Lender {
    /// The borrower itself, with the routes that it has so far.
    Itself,
    Piece(Piece),
    ThoseOn(Criterion),
    Attackers(Criterion),
    Defenders(Criterion),
    LastMover,
}

/// A move that follows no route.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub who: Criterion,
    pub to: Criterion,
    pub taking: Option<Criterion>,
    /// A second piece that moves, and where to.
    pub partner: Option<(Criterion, Criterion)>,
    pub when: Criterion,
    /// What notation calls the move.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    IfPossible,
    May,
    /// The move does not exist unless the action can be done.
    Must,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Remove(Criterion),
    Put(Ware, Criterion),
    Shift(Criterion, Criterion),
    Change(Criterion, Criterion),
    /// Each piece becomes the next in the list.
    Climb(Criterion, Vec<Piece>),
    Turn(Criterion),
    Hole(Criterion),
    Keep(Ware),
    Mark(Criterion),
}

/// What is put on the board or kept in hand.
#[derive(Clone, Debug)]
pub(crate) enum Ware {
    Piece(Piece),
    /// The pieces that stood on these cells before the move.
    Former(Criterion),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Win,
    Lose,
    Draw,
}

impl Rulebook {
    /// What is played in place of a piece, if anything is.
    pub(crate) fn substitute(&self, kind: &Kind) -> Option<&Piece> {
        self.substitutions.iter().fold(None, |last: Option<&Piece>, (old, new)| {
            if last.map_or(kind, Piece::kind) == old { Some(new) } else { last }
        })
    }
}

impl Clause {
    /// Gives each part of each of its criteria, at any depth.
    pub(crate) fn visit(&self, mut visitor: impl FnMut(&Formula)) {
        self.criteria().into_iter().for_each(|criterion| criterion.visit(&mut visitor));
    }

    /// Whether one of those parts is this word.
    pub(crate) fn mentions(&self, word: Word) -> bool {
        let mut is_found = false;
        self.visit(|formula| is_found |= matches!(formula, Formula::Word(own) if *own == word));
        is_found
    }

    pub(crate) fn criteria(&self) -> Vec<&Criterion> {
        match self {
            Clause::Royal(only)
            | Clause::Remember(only)
            | Clause::Forbid(only)
            | Clause::Reject(only)
            | Clause::Drop(only)
            | Clause::End { when: only, .. } => vec![only],
            Clause::Prefer { preference: Preference::Holding(holds), when } => vec![holds, when],
            Clause::Prefer { when, .. } => vec![when],
            Clause::Loan(Loan { who, lender, from, .. }) => {
                let lenders = match lender {
                    Lender::ThoseOn(c) | Lender::Attackers(c) | Lender::Defenders(c) => Some(c),
                    _ => None,
                };
                [who].into_iter().chain(lenders).chain(from).collect()
            }
            Clause::Offer(Offer { who, to, taking, partner, when, .. }) => {
                let partner = partner.iter().flat_map(|(who, to)| [who, to]);
                [who, to, when].into_iter().chain(taking).chain(partner).collect()
            }
            Clause::Promote { who, choices } => vec![who, choices],
            Clause::GoOn { when, to } => vec![when, to],
            Clause::Effect { when, action, .. } => [vec![when], action.criteria()].concat(),
        }
    }

    /// Whether it can give a piece a guard, or take one away.
    pub(crate) fn bears_on_guards(&self) -> bool {
        matches!(
            self,
            Clause::Forbid(_)
                | Clause::Loan(_)
                | Clause::GoOn { .. }
                | Clause::Effect { duty: Duty::Must, .. }
        )
    }

    pub(crate) fn reads(&self) -> Reads {
        let own = match self {
            Clause::Loan(Loan { lender: Lender::Attackers(_) | Lender::Defenders(_), .. }) => {
                Reads::GUARDS | Reads::POSITION
            }
            Clause::Loan(Loan { lender: Lender::LastMover, .. }) => Reads::HISTORY,
            _ => Reads::NOTHING,
        };
        self.criteria().into_iter().fold(own, |reads, criterion| reads | criterion.reads())
    }
}

impl Action {
    fn criteria(&self) -> Vec<&Criterion> {
        match self {
            Action::Put(Ware::Former(first), second)
            | Action::Shift(first, second)
            | Action::Change(first, second) => vec![first, second],
            Action::Remove(only)
            | Action::Put(_, only)
            | Action::Climb(only, _)
            | Action::Turn(only)
            | Action::Hole(only)
            | Action::Keep(Ware::Former(only))
            | Action::Mark(only) => vec![only],
            Action::Keep(_) => Vec::new(),
        }
    }
}
