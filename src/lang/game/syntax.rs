//! Games, rules and their assertions as they are written, before any name is looked up.

use crate::board::Board;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::grammar::{Rule, SyntaxNode, parse};
use crate::lang::layout::Chunk;
use crate::lang::parser::{Reader, child, children};
use crate::lang::source::Span;
use crate::lang::syntax::{Expr, LegendItem, Name};

/// `game NAME { … }`, `rule NAME(…) { … }` or `rule for PIECE { … }`.
#[derive(Clone, Debug)]
pub(in crate::lang) struct RuleItem {
    pub name: Name,
    pub is_game: bool,
    /// Whether `name` is that of a piece, whose presence puts the rule in force.
    pub is_for_piece: bool,
    pub parameters: Vec<Name>,
    /// The clauses, or `None` if they have a fault of syntax. The name still stands, so that its
    /// users are not blamed.
    pub(super) clauses: Option<Vec<Phrase>>,
    pub help: String,
    pub span: Span,
}

/// A clause or a part of one, named by its rule in the grammar.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub form: Rule,
    pub span: Span,
    pub expressions: Vec<Expr>,
    pub phrases: Vec<Phrase>,
    pub board: Option<Board>,
    pub letters: Option<LegendItem>,
}

impl Phrase {
    pub(super) fn part(&self, form: Rule) -> Option<&Phrase> {
        self.phrases.iter().find(|phrase| phrase.form == form)
    }

    /// A text that it holds, without the quotes.
    pub(super) fn text(&self) -> Option<Span> {
        self.part(Rule::text).map(|text| text.span.part(1..text.span.range.len() - 1))
    }

    pub(super) fn name(&self) -> Option<Name> {
        let span = self.part(Rule::name)?.span.clone();
        Some(Name { text: span.text().to_lowercase(), span })
    }

    pub(super) fn all_expressions(&self) -> Vec<&Expr> {
        self.expressions
            .iter()
            .chain(self.phrases.iter().flat_map(Phrase::all_expressions))
            .collect()
    }
}

impl RuleItem {
    /// What it is filed under. A piece's rule has a key that no name can be.
    pub(in crate::lang) fn key(name: &str, is_for_piece: bool) -> String {
        if is_for_piece { format!("for {name}") } else { name.to_owned() }
    }

    /// What is left of an item that did not parse.
    pub(in crate::lang) fn broken(chunk: &Chunk) -> Option<RuleItem> {
        let (name, is_for_piece) = chunk.rule_name()?;
        let (help, span) = (String::new(), chunk.span.clone());
        let (parameters, clauses) = (Vec::new(), None);
        Some(RuleItem { name, is_game: false, is_for_piece, parameters, clauses, help, span })
    }
}

#[derive(Clone, Debug)]
pub(in crate::lang) struct PlayAssertionItem {
    /// Games and rules, joined by `and`.
    pub rules: Expr,
    pub position: Span,
    pub moves: Option<Span>,
    pub claims: Vec<PlayClaim>,
}

#[derive(Clone, Debug)]
pub(crate) struct PlayClaim {
    pub verb: PlayVerb,
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlayVerb {
    /// The counts at depths 1, 2 and so on.
    Perft(Vec<u64>),
    Legal,
    Allows,
    Refuses,
    Gives,
    Is,
}

/// The clauses of a text that stands outside any file, such as the value of `--rule`.
pub(super) fn lone_clauses(span: &Span) -> Result<Vec<Phrase>, Vec<Diagnostic>> {
    let mut reader = Reader::new(span);
    let list = parse(Rule::lone_clauses, span).and_then(|node| reader.phrase(&node));
    reader.finish(list).map(|list| list.phrases)
}

impl Reader<'_> {
    pub(in crate::lang) fn rule_item(
        &mut self,
        node: &SyntaxNode,
        help: &str,
    ) -> Result<RuleItem, Diagnostic> {
        let parameters = children(node, Rule::parameters).flat_map(|l| children(&l, Rule::name));
        Ok(RuleItem {
            name: self.name(&child(node, Rule::name)),
            is_game: children(node, Rule::game_word).count() > 0,
            is_for_piece: children(node, Rule::for_word).count() > 0,
            parameters: parameters.map(|parameter| self.name(&parameter)).collect(),
            clauses: Some(self.phrase(&child(node, Rule::clauses))?.phrases),
            help: help.to_owned(),
            span: self.whole.clone(),
        })
    }

    fn phrase(&mut self, node: &SyntaxNode) -> Result<Phrase, Diagnostic> {
        let (form, span) = (node.as_rule(), self.tight_span(node));
        let (expressions, phrases) = Default::default();
        let mut phrase = Phrase { form, span, expressions, phrases, board: None, letters: None };
        match form {
            Rule::board_clause => phrase.board = Some(self.board(node)?),
            Rule::own_letters => {
                let name = Name { text: "game's".to_owned(), span: phrase.span.clone() };
                phrase.letters = Some(self.legend(node, name));
            }
            _ => {
                for part in node.clone().into_inner() {
                    match part.as_rule() {
                        Rule::expression | Rule::call => phrase.expressions.push(self.expr(part)),
                        Rule::comma => {}
                        _ => phrase.phrases.push(self.phrase(&part)?),
                    }
                }
            }
        }
        Ok(phrase)
    }

    pub(in crate::lang) fn play_assertion(
        &mut self,
        node: &SyntaxNode,
    ) -> Result<PlayAssertionItem, Diagnostic> {
        let mut texts = children(node, Rule::text).map(|text| self.unquoted(&text));
        let (position, moves) = (texts.next().expect("the grammar demands it"), texts.next());
        let claims: Result<_, _> =
            children(node, Rule::play_claim).map(|claim| self.play_claim(&claim)).collect();
        let claims = claims?;
        Ok(PlayAssertionItem {
            rules: self.expr(child(node, Rule::expression)),
            position,
            moves,
            claims,
        })
    }

    fn play_claim(&self, node: &SyntaxNode) -> Result<PlayClaim, Diagnostic> {
        let span = self.tight_span(node);
        let word = children(node, Rule::play_verb).next().map(|verb| verb.as_str().to_lowercase());
        let verb = match word.as_deref() {
            Some("legal") => PlayVerb::Legal,
            Some("allows") => PlayVerb::Allows,
            Some("refuses") => PlayVerb::Refuses,
            Some("gives") => PlayVerb::Gives,
            Some(_) => PlayVerb::Is,
            None => {
                let counts = children(node, Rule::number).map(|count| count.as_str().parse());
                let too_large = |_| Diagnostic::new(&span, "a count here is too large");
                PlayVerb::Perft(counts.collect::<Result<_, _>>().map_err(too_large)?)
            }
        };
        let text = children(node, Rule::text).next().map(|text| self.unquoted(&text));
        Ok(PlayClaim {
            verb,
            text: text.map(|text| text.text().to_owned()).unwrap_or_default(),
            span,
        })
    }
}
