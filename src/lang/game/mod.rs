//! Games and rules: lists of clauses, which speak of moves and positions by criteria.

mod clause;
mod criterion;
mod reader;
mod syntax;
mod vocabulary;

pub(crate) use clause::{
    Action, Clause, Duty, Lender, Loan, Offer, Preference, Rulebook, Stated, Verdict, Ware,
};
pub(crate) use criterion::{Criterion, Formula, Operation, Reads, Word};
pub(crate) use reader::{DEFAULT_GAME, PlayAssertion, RuleEntry};
pub(super) use syntax::{PlayAssertionItem, RuleItem};
pub(crate) use syntax::{PlayClaim, PlayVerb};
pub(super) use vocabulary::VOCABULARY;
