//! Endings: every position of some material, solved backwards from the mates.
//!
//! `space` numbers the positions, `routes` finds the moves of many at once, and `table` works back.

mod routes;
mod space;
mod table;

use std::sync::Arc;

use super::engine::engine;
use super::generator::disagreement;
use super::laws::Laws;
use super::plain::Referee;
use super::problem::SolutionNode;
use super::state::{Owner, State, Unit};
use super::{Named, named_moves};
use crate::board::{Side, with_words};
use crate::error::Error;
use crate::lang::{Clause, Criterion, Diagnostic, Formula, Lender, Loan, Operation, Reads, Word};
use crate::limits::{Attempt, Limits};
use routes::Listed;
use space::Space;
use table::{Method, SETS_PER_ROW, Solved};

/// The most pieces of both sides.
pub(crate) const MAX_PIECES: usize = 6;
/// The widths, in words, in which a row is held.
const WIDTHS: [usize; 6] = [1, 2, 4, 9, 25, 64];

pub(crate) struct Verdicts {
    /// With all the pieces on the board, White to move, and Black not in check.
    pub positions: u64,
    pub wins: u64,
    /// A position from which mate takes longest, and the best play from it.
    pub longest: Option<(State, Vec<SolutionNode>)>,
}

/// `material` has the kind and side of each piece. Both sides must have some.
pub(crate) fn solve_ending(
    laws: &Arc<Laws>,
    material: &[(usize, Side)],
    limits: &Limits,
) -> Attempt<Verdicts> {
    let pieces = pieces(laws, material, limits)?;
    let (area, is_ruled) = (laws.board.area(), is_ruled(laws, &pieces)?);
    let most = 64 * WIDTHS[WIDTHS.len() - 1];
    let words = WIDTHS.into_iter().find(|words| area <= 64 * words);
    let words = words.ok_or_else(|| {
        Error::too_large(format!("an ending's board is over the limit of {most} cells"))
    })?;
    let check_room = |rows: f64| {
        let (needed, left) =
            (rows * (SETS_PER_ROW * words * 8) as f64, limits.memory_left() as f64);
        let [needed_mb, left_mb] = [needed, left].map(|bytes| (bytes / 1e6).ceil());
        match needed > left {
            true => Err(Error::too_large(format!(
                "this ending on {} needs at least {needed_mb} MB of memory, and the limit leaves {left_mb} MB",
                laws.board
            ))),
            false => Ok(()),
        }
    };
    // One piece may be brought to a single cell by symmetry, so this needs no routes to be listed.
    check_room((area as f64).powi(pieces.len() as i32 - 2))?;
    let listed = if is_ruled { None } else { Listed::new(laws, &pieces, limits)? };
    let symmetries = match &listed {
        Some(listed) => listed.symmetries(laws, limits)?,
        None => vec![Vec::from_iter(0..area)],
    };
    let space = Space::new(pieces, symmetries)
        .ok_or_else(|| Error::too_large("this ending has too many positions"))?;
    check_room(space.rows() as f64)?;
    let generator;
    let method = match listed {
        Some(listed) => Method::Routes(listed),
        None => {
            generator = engine(laws, limits)?;
            Method::Survey(&*generator)
        }
    };
    let solved = with_words!(area, W in [1, 2, 4, 9, 25, 64] => {
        table::solve::<W>(laws, &space, method, limits)?
    }, else unreachable!("its width was found above"));

    let like_before = |(index, piece)| {
        space.pieces[..=index].iter().filter(|&other| other == piece).count() as u64
    };
    let orders: u64 = space.pieces.iter().enumerate().map(like_before).product();
    let longest = solved.longest.map(|(moves, row, cell)| {
        let mut state = laws.empty_state();
        space.set_up(&mut state, &space.placing(row), cell);
        best_play(&Referee::new(laws, limits), &space, &solved, &state, moves)
            .map(|line| (state, line))
    });
    Ok(Verdicts {
        positions: solved.positions / orders,
        wins: solved.wins / orders,
        longest: longest.transpose()?,
    })
}

/// White's pieces and then Black's, with the royal ones first and last.
fn pieces(laws: &Laws, material: &[(usize, Side)], limits: &Limits) -> Attempt<Vec<Unit>> {
    let (referee, mut pieces) = (Referee::new(laws, limits), Vec::new());
    for &(kind, side) in material {
        let (name, mut units) = (
            &laws.kinds[kind],
            laws.cells.ones().map(|c| referee.new_unit(kind, Owner::Side(side), c)),
        );
        let unit = units.next().ok_or_else(|| Error::new("the board has no cells"))?;
        if referee.ever_promotes(kind) {
            return Err(Error::new(format!(
                "an ending has no piece that promotes, as the {name} does"
            ))
            .into());
        } else if units.any(|other| other != unit) {
            return Err(Error::new(format!(
                "in an ending the {name} must be royal on every cell, or on none"
            ))
            .into());
        }
        pieces.push(unit);
    }
    pieces.sort_by_key(|unit| {
        (unit.owner, unit.is_royal != (unit.owner == Owner::Side(Side::White)), unit.kind)
    });
    match pieces.last() {
        Some(last) if last.is_royal => Ok(pieces),
        _ => Err(Error::new("Black has no royal piece to be mated").into()),
    }
}

/// Whether a rule narrows or lends the routes of these pieces. One that does more is refused.
fn is_ruled(laws: &Laws, pieces: &[Unit]) -> Attempt<bool> {
    let mut is_ruled = false;
    for (stated, reads) in laws.book.clauses.iter().zip(&laws.reads) {
        let never = |criterion| is_never(laws, pieces, criterion);
        let cause = match &stated.clause {
            Clause::Royal(_) | Clause::Remember(_) | Clause::Promote { .. } | Clause::Drop(_) => {
                continue;
            }
            Clause::End { .. } if reads.meets(Reads::LEGAL_MOVES) => continue,
            Clause::Offer(offer) if never(&offer.who) => continue,
            Clause::Loan(loan) if never(&loan.who) => continue,
            Clause::Effect { when, .. } | Clause::GoOn { when, .. } | Clause::End { when, .. }
                if never(when) =>
            {
                continue;
            }
            Clause::Forbid(when) | Clause::Reject(when) if never(when) => continue,
            Clause::End { .. } => "ends the game otherwise than by mate",
            Clause::Effect { .. } | Clause::GoOn { .. } | Clause::Offer(_) => {
                "does more than narrow or lend routes"
            }
            Clause::Loan(Loan { lender: Lender::LastMover, .. }) => "depends on earlier moves",
            clause if clause.mentions(Word::ToMove) => "asks whose turn it is",
            _ => {
                is_ruled = true;
                continue;
            }
        };
        let message =
            format!("an ending cannot be worked backwards under this clause, which {cause}");
        return Err(Error::from(Diagnostic::new(&stated.span, message)).into());
    }
    Ok(is_ruled)
}

/// Whether a criterion is sure to hold nowhere among these pieces, which have all moved.
fn is_never(laws: &Laws, pieces: &[Unit], criterion: &Criterion) -> bool {
    use Operation::{AtLeast, Attackers, Before, Defenders, Is};
    let never = |part| is_never(laws, pieces, part);
    match criterion.formula() {
        Formula::Kind(named) => pieces.iter().all(|piece| Some(piece.kind) != laws.meant(named)),
        Formula::Word(Word::Unmoved | Word::Marked | Word::Promoted) => true,
        Formula::All(parts) => parts.iter().any(never),
        Formula::Any(parts) => parts.iter().all(never),
        Formula::Apply(AtLeast(1..) | Attackers | Before | Defenders | Is, inner) => never(inner),
        _ => false,
    }
}

/// Plays the mate out with the plain generator, which must find it to take just so many moves.
fn best_play(
    referee: &Referee,
    space: &Space,
    solved: &Solved,
    start: &State,
    moves: u32,
) -> Attempt<Vec<SolutionNode>> {
    let quickest = |state: &State| -> Attempt<Option<(u32, Named)>> {
        let distance = |named: Named| {
            let (row, cell) = space.locate(&named.play.after);
            Some(((solved.distance)(row, cell)? + 1, named))
        };
        Ok(named_moves(referee, state)?
            .into_iter()
            .filter_map(distance)
            .min_by_key(|(moves, _)| *moves))
    };
    let (mut line, mut state, mut next) = (Vec::new(), start.clone(), quickest(start)?);
    for left in (1..=moves).rev() {
        let (_, attack) =
            next.take().filter(|(moves, _)| *moves == left).ok_or_else(disagreement)?;
        line.push(SolutionNode::of(referee, &state, &attack, left == 1)?);
        let mut longest = None;
        for defence in named_moves(referee, &attack.play.after)? {
            let answer = quickest(&defence.play.after)?
                .filter(|(moves, _)| *moves < left)
                .ok_or_else(disagreement)?;
            if next.as_ref().is_none_or(|(moves, _)| answer.0 > *moves) {
                (next, longest) = (Some(answer), Some(defence));
            }
        }
        match longest {
            Some(defence) => {
                line.push(SolutionNode::of(referee, &attack.play.after, &defence, false)?);
                state = defence.play.after;
            }
            None if referee.check(&attack.play.after, Side::Black)?.is_none() => {
                return Err(disagreement().into());
            }
            None => {}
        }
    }
    Ok(line)
}
