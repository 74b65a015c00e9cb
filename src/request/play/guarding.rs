//! Who guards whom under rules, in a position that has no past and no side to move.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::game::Game;
use crate::arrange::Arbiter;
use crate::board::{Board, Cell, Motion, Side};
use crate::error::{Error, Result};
use crate::eval::{Mover, Reach};
use crate::formats::ReadPosition;
use crate::lang::{
    Action, Clause, Diagnostic, Lender, Library, Loan, Piece, Reads, Rulebook, Stated, Word,
};
use crate::limits::Limits;
use crate::play::{Laws, Owner, Referee, State};
use crate::text::one_line;

/// What the rules are added to, in place of a game.
const BASE: &str = "chess_set";

/// The rules that a question names, and the library that has them and those that pieces bring.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    library: Library,
    /// Each is the name of a rule, or any list of clauses.
    texts: Vec<String>,
}

impl Rules {
    pub(crate) fn new(library: &Library, texts: &[String]) -> Rules {
        Rules { library: library.clone(), texts: texts.to_vec() }
    }

    /// The rules' names, as a report lists them.
    pub(crate) fn names(&self) -> Vec<String> {
        self.texts.iter().map(|text| one_line(text.trim())).collect()
    }

    /// The rules in words, as `, under patrol and grid`, or nothing if there are no names.
    pub(crate) fn in_words(names: &[String]) -> String {
        if names.is_empty() { String::new() } else { format!(", under {}", names.join(" and ")) }
    }

    /// A position under these rules. `None` if its pieces do what they would with no rules.
    pub(crate) fn applied_to(&self, read: &ReadPosition, limits: &Limits) -> Result<Option<Ruled>> {
        let (position, board) = (&read.position, read.position.board());
        let pieces = distinct(position.pieces().map(|(_, piece, _)| piece));
        let laws = self.laws(board, &pieces, limits)?;
        let Some(laws) = laws.filter(|laws| !self.texts.is_empty() || bear_on_guards(laws)) else {
            return Ok(None);
        };
        let placed = position.pieces().map(|(cell, piece, side)| (board.index(cell), piece, side));
        let mut state = state_of(&laws, placed);
        for &cell in &read.state.royal {
            state.units[board.index(cell)].iter_mut().for_each(|unit| unit.is_royal = true);
        }
        Ok(Some(Ruled { laws, state }))
    }

    /// Text that changes whenever what the rules make of this position may have.
    pub(crate) fn meaning(&self, read: &ReadPosition) -> Result<String> {
        let ruled = self.applied_to(read, &Limits::none())?;
        Ok(ruled.map(|ruled| ruled.laws.fingerprint()).unwrap_or_default())
    }

    /// What says who guards whom under these rules. `None` if no rule can change a guard, so that
    /// any engine may solve the problem.
    pub(crate) fn arbiter<'p>(
        &self,
        board: &Board,
        army: impl Iterator<Item = &'p Piece>,
    ) -> Result<Option<Arc<dyn Arbiter>>> {
        let pieces = distinct(army);
        let laws = self.laws(board, &pieces, &Limits::none())?.filter(bear_on_guards);
        Ok(laws.map(|laws| {
            let kinds = pieces.iter().map(|piece| laws.kind_of(piece)).collect();
            Arc::new(ArmyLaws { laws, kinds, failure: OnceLock::new() }) as _
        }))
    }

    fn laws(&self, board: &Board, pieces: &[Piece], limits: &Limits) -> Result<Option<Laws>> {
        let library = &self.library;
        if self.texts.is_empty() && !pieces.iter().any(|piece| library.has_piece_rule(piece)) {
            return Ok(None);
        }
        let book = library.rules_alone(&[&[BASE.to_owned()], &self.texts[..]].concat())?;
        if let Some((_, new)) = book.substitutions.first() {
            return Err(Error::new(format!(
                "`{new} for …` changes the pieces of a game, and there is no game here: place the {new} itself"
            )));
        }
        refuse_idle_history(&book)?;
        let game = Game { library: library.clone(), book, name: None, rules: Vec::new() };
        let laws = game.laws_on(board, pieces, &[], limits)?;
        refuse_history_in_guards(&laws.book)?;
        Ok(Some(laws))
    }
}

/// One piece of each kind.
fn distinct<'p>(pieces: impl Iterator<Item = &'p Piece>) -> Vec<Piece> {
    let mut seen = FxHashSet::default();
    pieces.filter(|piece| seen.insert(piece.kind())).cloned().collect()
}

fn bear_on_guards(laws: &Laws) -> bool {
    laws.book.clauses.iter().any(|stated| stated.clause.bears_on_guards())
}

fn state_of<'p>(laws: &Laws, pieces: impl Iterator<Item = (usize, &'p Piece, Side)>) -> State {
    let mut state = laws.empty_state();
    for (cell, piece, side) in pieces {
        state.units[cell] = Some(laws.unit(piece, Owner::Side(side), cell));
    }
    state
}

/// The clauses of each rule that was named, or that a piece brought.
fn rules_of(book: &Rulebook) -> impl Iterator<Item = &[Stated]> {
    book.clauses.chunk_by(|first, second| first.within.first() == second.within.first())
}

/// Refuses a rule such as castling, which is about earlier moves and says nothing of guards.
fn refuse_idle_history(book: &Rulebook) -> Result<()> {
    let is_idle = |rule: &&[Stated]| !rule.iter().any(|stated| stated.clause.bears_on_guards());
    let mut clauses = rules_of(book).filter(is_idle).flatten();
    let found =
        clauses.find(|stated| stated.clause.reads().meets(Reads::HISTORY | Reads::PROMOTED));
    found.map_or(Ok(()), |stated| Err(needs_history(stated)))
}

/// Refuses a rule by which a guard depends on earlier moves. One that only heeds the marks that
/// another rule might make, as Madrasi does those of en passant, is whole without them.
fn refuse_history_in_guards(book: &Rulebook) -> Result<()> {
    for rule in rules_of(book) {
        let is_mark = |stated: &Stated| {
            matches!(stated.clause, Clause::Effect { action: Action::Mark(_), .. })
        };
        let makes_marks = rule.iter().any(is_mark);
        for stated in rule.iter().filter(|stated| stated.clause.bears_on_guards()) {
            let clause = &stated.clause;
            let looks_back = matches!(clause, Clause::Loan(Loan { lender: Lender::LastMover, .. }))
                || [Word::Unmoved, Word::Promoted, Word::ToMove]
                    .into_iter()
                    .any(|word| clause.mentions(word))
                || makes_marks && clause.mentions(Word::Marked);
            if looks_back {
                return Err(needs_history(stated));
            }
        }
    }
    Ok(())
}

fn needs_history(stated: &Stated) -> Error {
    let rule = stated.within.first().map_or("this rule".to_owned(), |name| format!("`{name}`"));
    let message = format!("{rule} needs the history of a game, and there is none here");
    Diagnostic::new(&stated.span, message).help("ask `moves`, `perft` or `solve`").into()
}

/// A position under rules.
pub(crate) struct Ruled {
    laws: Laws,
    state: State,
}

impl Ruled {
    /// The indices of the cells that one side guards, or that either does.
    pub(crate) fn guarded(&self, by: Option<Side>, limits: &Limits) -> Result<FixedBitSet> {
        let referee = Referee::new(&self.laws, limits);
        let mut guarded = FixedBitSet::with_capacity(self.laws.board.area());
        for (cell, unit) in self.state.occupants() {
            let side = unit.owner.or(Side::White);
            if by.is_none_or(|by| by == side) {
                guarded.extend(referee.guards(&self.state, cell, side)?);
            }
        }
        Ok(guarded)
    }

    /// What the piece of this side on a cell can do, with no regard to check.
    pub(crate) fn reach(&self, at: Cell, side: Side, limits: &Limits) -> Result<Reach> {
        let (referee, board) = (Referee::new(&self.laws, limits), &self.laws.board);
        let cells = |mut indices: Vec<usize>| {
            indices.sort_unstable();
            indices.dedup();
            indices.into_iter().map(|index| board.cell(index)).collect()
        };
        let plays = referee.plays_of(&self.state, board.index(at), side)?;
        let quiet = plays.iter().filter(|play| play.attempted.victims.is_empty());
        Ok(Reach {
            guards: cells(referee.guards(&self.state, board.index(at), side)?),
            moves: cells(quiet.map(|play| play.landing).collect()),
            captures: cells(plays.iter().flat_map(|play| play.attempted.victims.clone()).collect()),
        })
    }
}

/// The laws for any arrangement of an army.
#[derive(Debug)]
struct ArmyLaws {
    laws: Laws,
    kinds: Vec<usize>,
    failure: OnceLock<Error>,
}

impl Arbiter for ArmyLaws {
    fn for_each_guard(
        &self,
        pieces: &[(usize, &Mover)],
        visit: &mut dyn FnMut(usize, Vec<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let limits = Limits::none();
        let referee = Referee::new(&self.laws, &limits);
        let placed = pieces.iter().map(|&(cell, mover)| (cell, &mover.piece, mover.side));
        let state = state_of(&self.laws, placed);
        pieces.iter().try_for_each(|&(cell, mover)| {
            if self.failure.get().is_some() {
                return ControlFlow::Break(());
            }
            match referee.guards(&state, cell, mover.side) {
                Ok(targets) => visit(cell, targets),
                Err(halt) => {
                    self.failure.get_or_init(|| halt.into());
                    ControlFlow::Break(())
                }
            }
        })
    }

    fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn is_kept_by(&self, motion: Motion, swaps_sides: bool) -> Result<bool> {
        let limits = Limits::none();
        Ok(Referee::new(&self.laws, &limits).is_kept_by(motion, swaps_sides, &self.kinds)?)
    }

    fn fingerprint(&self) -> String {
        self.laws.fingerprint()
    }
}
