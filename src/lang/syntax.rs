//! The syntax tree: what was written, before any name is looked up.

use std::fmt;

use super::game::{PlayAssertionItem, RuleItem};
use super::routes::Junction;
use super::source::Span;
use crate::board::{Board, Cell, Side};

#[derive(Clone, Debug)]
pub(super) struct Name {
    /// The name, in lower case.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Plus,
    Minus,
    Join(Junction),
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub term: Term,
    pub span: Span,
}

impl Expr {
    /// The operands of an `or`, or else this expression alone.
    pub(super) fn alternatives(&self) -> Vec<&Expr> {
        match &self.term {
            Term::Chain(first, rest) if rest[0].0 == Operator::Or => {
                let operands =
                    [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
                operands.flat_map(Expr::alternatives).collect()
            }
            _ => vec![self],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(i64),
    /// A text, without its quotes.
    Text(Span),
    /// A name, with no arguments if it has no brackets.
    Call(Name, Vec<Expr>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. Flat, so that a long one is not deep.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// The expression, or `None` if it has a fault of syntax. The name still stands, so that its
    /// users are not blamed.
    pub body: Option<Expr>,
    pub help: String,
    pub span: Span,
}

/// An upper-case letter, and what it stands for.
#[derive(Clone, Debug)]
pub(super) struct Lettering {
    pub letter: char,
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct LegendItem {
    pub name: Name,
    pub ignores_case: bool,
    pub entries: Vec<Lettering>,
    /// Each code of two characters, and the name of its piece.
    pub codes: Vec<(Name, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verb {
    Guards,
    Moves,
    Captures,
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Verb::Guards => "guards",
            Verb::Moves => "moves to",
            Verb::Captures => "captures",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Cells(Vec<Cell>),
    Count(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub verb: Verb,
    pub expected: Expected,
    pub span: Span,
}

/// Other pieces in an assertion's position. With no name they are inert.
#[derive(Clone, Debug)]
pub(super) struct Company {
    pub side: Side,
    pub name: Option<Name>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub(super) struct AssertionItem {
    pub piece: Expr,
    pub at: Cell,
    pub board: Board,
    pub company: Vec<Company>,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug)]
pub(super) struct SetupItem {
    pub name: Name,
    /// Pieces and their numbers; the first may be a setup to build on. Empty if the item has a
    /// fault of syntax.
    pub members: Vec<(Name, i64)>,
    pub board: Option<(Board, Span)>,
    /// The piece that fills the second rank.
    pub front: Option<Name>,
    pub terms: Vec<Expr>,
    pub help: String,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Definition(Definition),
    /// The path, without its quotes.
    Import(Span),
    Letter(Lettering),
    /// An orthodox figure by its letter, and its rotation in degrees.
    Symbol(Name, (char, u16)),
    Legend(LegendItem),
    Assertion(AssertionItem),
    Rule(Definition),
    Setup(SetupItem),
    Game(RuleItem),
    PlayAssertion(PlayAssertionItem),
}
