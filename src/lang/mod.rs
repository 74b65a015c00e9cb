//! The piece language: text -> syntax tree -> checked library.

mod assertion;
mod betza;
mod builtin;
mod condition;
mod diagnostic;
mod expand;
mod facts;
mod format;
mod game;
mod grammar;
mod layout;
mod legend;
mod library;
mod loader;
mod names;
mod parser;
mod piece;
mod recipe;
mod routes;
mod scope;
mod setup;
mod source;
mod stored;
mod syntax;
mod terms;
mod vector;

pub(crate) use condition::{Condition, Kind};
pub(crate) use diagnostic::Diagnostic;
pub(crate) use format::formatted;
pub(crate) use game::{
    Action, Clause, Criterion, DEFAULT_GAME, Duty, Formula, Lender, Loan, Offer, Operation,
    PlayAssertion, PlayClaim, PlayVerb, Preference, Reads, RuleEntry, Rulebook, Stated, Verdict,
    Ware, Word,
};
pub(crate) use legend::Legend;
pub(crate) use library::Entry;
pub use library::Library;
pub use piece::Piece;
pub(crate) use routes::{Bend, Form, Junction, Measure, Mode, Routes};
pub(crate) use setup::{FRONT, KindGroup, Member, Setup, Test};
pub(crate) use source::{Source, Span};
pub(crate) use syntax::{Claim, Expected, Verb};
pub(crate) use vector::Vector;
