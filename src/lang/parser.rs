//! Builds the syntax tree.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::diagnostic::Diagnostic;
use super::game::RuleItem;
use super::grammar::{Rule, SyntaxNode, parse};
use super::layout::{Chunk, first_word};
use super::routes::Junction;
use super::source::Span;
use super::syntax::{
    AssertionItem, Claim, Company, Definition, Expected, Expr, Item, LegendItem, Lettering, Name,
    Operator, SetupItem, Term, Verb,
};
use crate::board::{Board, Cell, Side};
use crate::error::Error;
use crate::text::FIGURES;

/// The largest number in a definition.
pub(super) const MAX_NUMBER: i64 = 1_000_000;

type Parsed<T> = Result<T, Diagnostic>;

/// Parses one item, and adds its faults to the list.
pub(super) fn item(chunk: &Chunk, faults: &mut Vec<Diagnostic>) -> Option<Item> {
    let mut reader = Reader::new(&chunk.span);
    let item = parse(Rule::item, &chunk.span).and_then(|node| reader.item(node, &chunk.help));
    reader.finish(item).map_err(|found| faults.extend(found)).ok().or_else(|| broken(chunk))
}

pub(super) fn expression(span: &Span) -> Result<Expr, Vec<Diagnostic>> {
    let mut reader = Reader::new(span);
    let expr = parse(Rule::lone_expression, span).map(|node| reader.expr(node));
    reader.finish(expr)
}

/// What is left of a definition, rule or setup that did not parse: its name.
fn broken(chunk: &Chunk) -> Option<Item> {
    if let Some(item) = RuleItem::broken(chunk) {
        return Some(Item::Game(item));
    }
    let text = chunk.span.text();
    let name_at = |start: usize| {
        let word = first_word(&text[start..]);
        let span = chunk.span.part(start..start + word.len());
        (!word.is_empty() && text.contains('=')).then(|| Name { text: word.to_lowercase(), span })
    };
    let (help, span) = (String::new(), chunk.span.clone());
    let bare =
        |name| Definition { name, parameters: vec![], body: None, help: String::new(), span };
    let first = name_at(0)?;
    let second = name_at(text.len() - text[first.span.range.len()..].trim_start().len());
    Some(match (first.text.as_str(), second) {
        ("rule", Some(name)) => Item::Rule(bare(name)),
        ("setup", Some(name)) => {
            let (members, terms) = Default::default();
            Item::Setup(SetupItem { name, members, board: None, front: None, terms, help })
        }
        _ => Item::Definition(bare(first)),
    })
}

pub(super) fn children<'a>(
    node: &SyntaxNode<'a>,
    rule: Rule,
) -> impl Iterator<Item = SyntaxNode<'a>> + use<'a> {
    node.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

pub(super) fn child<'a>(node: &SyntaxNode<'a>, rule: Rule) -> SyntaxNode<'a> {
    children(node, rule).next().expect("the grammar demands this part")
}

fn initial(node: &SyntaxNode) -> char {
    child(node, Rule::initial).as_str().to_uppercase().chars().next().unwrap_or_default()
}

pub(super) struct Reader<'a> {
    pub whole: &'a Span,
    /// Faults that do not stop the reading.
    faults: Vec<Diagnostic>,
}

impl Reader<'_> {
    pub(super) fn new(whole: &Span) -> Reader<'_> {
        Reader { whole, faults: Vec::new() }
    }

    pub(super) fn finish<T>(mut self, parsed: Parsed<T>) -> Result<T, Vec<Diagnostic>> {
        let value = parsed.map_err(|fault| self.faults.push(fault));
        value.ok().filter(|_| self.faults.is_empty()).ok_or(self.faults)
    }

    fn span(&self, node: &SyntaxNode) -> Span {
        self.whole.part(node.as_span().start()..node.as_span().end())
    }

    /// The span from a node's first token to its last: the node's own may take in the space after
    /// it.
    pub(super) fn tight_span(&self, node: &SyntaxNode) -> Span {
        let last = node.clone().into_inner().next_back();
        last.map_or_else(|| self.span(node), |last| self.span(node).to(&self.tight_span(&last)))
    }

    pub(super) fn unquoted(&self, text: &SyntaxNode) -> Span {
        self.span(text).part(1..text.as_str().len() - 1)
    }

    pub(super) fn name(&self, node: &SyntaxNode) -> Name {
        Name { text: node.as_str().to_lowercase(), span: self.span(node) }
    }

    fn value<T: FromStr<Err = Error>>(&self, node: &SyntaxNode) -> Parsed<T> {
        node.as_str().parse().map_err(|error| self.fault(node, &error))
    }

    fn fault(&self, node: &SyntaxNode, error: &Error) -> Diagnostic {
        Diagnostic::new(&self.span(node), error.to_string())
    }

    fn number(&mut self, node: &SyntaxNode) -> i64 {
        node.as_str().parse().ok().filter(|&number| number <= MAX_NUMBER).unwrap_or_else(|| {
            let fault = Diagnostic::new(&self.span(node), "this number is too large");
            self.faults.push(fault.help(format!("the limit is {MAX_NUMBER}")));
            MAX_NUMBER
        })
    }

    fn item(&mut self, node: SyntaxNode, help: &str) -> Parsed<Item> {
        let name = || self.name(&child(&node, Rule::name));
        Ok(match node.as_rule() {
            Rule::import => Item::Import(self.unquoted(&child(&node, Rule::text))),
            Rule::letter => Item::Letter(self.lettering(&node)),
            Rule::symbol => Item::Symbol(name(), self.symbol(&node)?),
            Rule::legend => Item::Legend(self.legend(&node, name())),
            Rule::game => Item::Game(self.rule_item(&node, help)?),
            Rule::play_assertion => Item::PlayAssertion(self.play_assertion(&node)?),
            Rule::assertion => Item::Assertion(self.assertion(&node)?),
            Rule::setup_rule => Item::Rule(self.definition(&child(&node, Rule::definition), help)),
            Rule::setup => Item::Setup(self.setup(&node, help)?),
            _ => Item::Definition(self.definition(&node, help)),
        })
    }

    pub(super) fn legend(&self, node: &SyntaxNode, name: Name) -> LegendItem {
        LegendItem {
            name,
            ignores_case: children(node, Rule::ignoring_case).count() > 0,
            entries: children(node, Rule::legend_entry).map(|e| self.lettering(&e)).collect(),
            codes: children(node, Rule::legend_code)
                .map(|entry| {
                    [Rule::code, Rule::name].map(|rule| self.name(&child(&entry, rule))).into()
                })
                .collect(),
        }
    }

    fn definition(&mut self, node: &SyntaxNode, help: &str) -> Definition {
        Definition {
            name: self.name(&child(node, Rule::name)),
            parameters: children(node, Rule::parameters)
                .flat_map(|list| children(&list, Rule::name))
                .map(|parameter| self.name(&parameter))
                .collect(),
            body: Some(self.expr(child(node, Rule::expression))),
            help: help.to_owned(),
            span: self.whole.clone(),
        }
    }

    fn setup(&mut self, node: &SyntaxNode, help: &str) -> Parsed<SetupItem> {
        let member = |member: SyntaxNode| {
            let count = children(&member, Rule::number).next().map_or(1, |n| self.number(&n));
            (self.name(&child(&member, Rule::name)), count)
        };
        let members = children(node, Rule::member).map(member).collect();
        let terms = children(node, Rule::terms).flat_map(|list| children(&list, Rule::expression));
        let size = children(node, Rule::size).next().map(|size| self.span(&size));
        Ok(SetupItem {
            name: self.name(&child(node, Rule::name)),
            members,
            board: Some(self.board(node)?).zip(size),
            front: children(node, Rule::front).next().map(|f| self.name(&child(&f, Rule::name))),
            terms: terms.map(|term| self.expr(term)).collect(),
            help: help.to_owned(),
        })
    }

    pub(super) fn board(&self, node: &SyntaxNode) -> Parsed<Board> {
        let size = children(node, Rule::size).next().map(|size| self.value::<Board>(&size));
        let mut board = size.unwrap_or_else(|| Ok(Board::standard()))?;
        for topology in children(node, Rule::topology) {
            board = board.with_topology(self.value(&topology)?);
        }
        Ok(board)
    }

    fn lettering(&self, node: &SyntaxNode) -> Lettering {
        let span = self.span(&child(node, Rule::initial));
        Lettering { letter: initial(node), name: self.name(&child(node, Rule::name)), span }
    }

    fn symbol(&mut self, node: &SyntaxNode) -> Parsed<(char, u16)> {
        let degrees = children(node, Rule::number).next().map_or(0, |number| self.number(&number));
        match (initial(node), degrees) {
            (figure, 0 | 90 | 180 | 270) if FIGURES.contains(&figure) => {
                Ok((figure, degrees as u16))
            }
            _ => Err(Diagnostic::new(&self.tight_span(node), "there is no such symbol")
                .help("a symbol is one of K Q R B N P, turned by 0, 90, 180 or 270 degrees")),
        }
    }

    fn assertion(&mut self, node: &SyntaxNode) -> Parsed<AssertionItem> {
        let board = self.board(node)?;
        let mut taken = BTreeSet::new();
        let at = self.cells(node, &board, &mut taken)?[0];
        let mut company = Vec::new();
        for group in children(node, Rule::company) {
            let is_friend = child(&group, Rule::side).as_str().eq_ignore_ascii_case("friend");
            company.push(Company {
                side: if is_friend { Side::White } else { Side::Black },
                name: children(&group, Rule::name).next().map(|name| self.name(&name)),
                cells: self.cells(&group, &board, &mut taken)?,
            });
        }
        let claims: Parsed<_> =
            children(node, Rule::claim).map(|c| self.claim(&c, &board)).collect();
        let piece = self.expr(child(node, Rule::expression));
        Ok(AssertionItem { piece, at, board, company, claims: claims? })
    }

    fn claim(&mut self, node: &SyntaxNode, board: &Board) -> Parsed<Claim> {
        let verb = match child(node, Rule::verb).as_str().to_lowercase().as_str() {
            "guards" => Verb::Guards,
            "moves" => Verb::Moves,
            _ => Verb::Captures,
        };
        let expected = match children(node, Rule::number).next() {
            Some(count) => Expected::Count(self.number(&count) as usize),
            None => Expected::Cells(self.cells(node, board, &mut BTreeSet::new())?),
        };
        Ok(Claim { verb, expected, span: self.tight_span(node) })
    }

    fn cells(
        &self,
        node: &SyntaxNode,
        board: &Board,
        taken: &mut BTreeSet<Cell>,
    ) -> Parsed<Vec<Cell>> {
        let read = |node: SyntaxNode| {
            let cell = self.value(&node)?;
            board.checked_index(cell).map_err(|error| self.fault(&node, &error))?;
            let repeated = || Diagnostic::new(&self.span(&node), format!("{cell} is named twice"));
            taken.insert(cell).then_some(cell).ok_or_else(repeated)
        };
        children(node, Rule::cell).map(read).collect()
    }

    pub(super) fn expr(&mut self, mut node: SyntaxNode) -> Expr {
        // Most levels of precedence hold a single operand.
        while node.as_rule() != Rule::call && node.clone().into_inner().len() == 1 {
            node = node.into_inner().next().expect("there is one");
        }
        let span = self.tight_span(&node);
        let mut parts = node
            .clone()
            .into_inner()
            .filter(|part| !matches!(part.as_rule(), Rule::open | Rule::close));
        let term = match node.as_rule() {
            Rule::number => Term::Number(self.number(&node)),
            Rule::text => Term::Text(self.unquoted(&node)),
            Rule::call => Term::Call(
                self.name(&child(&node, Rule::name)),
                children(&node, Rule::arguments)
                    .flat_map(|list| children(&list, Rule::expression))
                    .map(|argument| self.expr(argument))
                    .collect(),
            ),
            Rule::negative => Term::Negative(Box::new(self.operand(parts.nth(1)))),
            Rule::negation => Term::Not(Box::new(self.operand(parts.nth(1)))),
            _ => {
                let first = self.operand(parts.next());
                let mut rest = Vec::new();
                while let Some(sign) = parts.next() {
                    rest.push((operator(sign.as_rule()), self.operand(parts.next())));
                }
                if rest.is_empty() { first.term } else { Term::Chain(Box::new(first), rest) }
            }
        };
        Expr { term, span }
    }

    fn operand(&mut self, node: Option<SyntaxNode>) -> Expr {
        self.expr(node.expect("the grammar gives every operator its operands"))
    }
}

fn operator(rule: Rule) -> Operator {
    match rule {
        Rule::or => Operator::Or,
        Rule::and => Operator::And,
        Rule::plus => Operator::Plus,
        Rule::minus => Operator::Minus,
        Rule::then => Operator::Join(Junction::Then),
        Rule::over => Operator::Join(Junction::Over),
        Rule::take => Operator::Join(Junction::Take),
        _ => Operator::Join(Junction::Via),
    }
}
