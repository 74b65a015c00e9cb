//! Turns the expressions of rules into tests on an army.

use rustc_hash::FxHashMap;

use super::checked::{FRONT, KindGroup, Member, Setup, SetupRule, Test};
use crate::lang::diagnostic::{Diagnostic, MOST_SHOWN};
use crate::lang::expand::Expander;
use crate::lang::names::{NameCheck, arity_fault};
use crate::lang::piece::Piece;
use crate::lang::routes::{Form, Routes};
use crate::lang::scope::Scope;
use crate::lang::source::Span;
use crate::lang::syntax::{Definition, Expr, Name, Operator, Term};
use crate::lang::vector::Vector;
use crate::text::{did_you_mean, excerpt};

/// The deepest nesting of a rule, with every name written out, and the longest line of setups.
pub(super) const MAX_DEPTH: usize = 100;
/// The most parts in all the rules and setups of a set of files, with every name written out.
const MAX_PARTS: usize = 1_000_000;

/// The group of all the pieces.
const ANY: &str = "any";

/// The built-in rules and their parameters. A last one that ends in `?` may be left out.
const BUILT_IN: [(&str, &[&str]); 8] = [
    ("between", &["piece", "one_side", "other_side"]),
    ("opposite_colours", &["piece", "other?"]),
    ("same_colour", &["piece", "other?"]),
    ("left_of", &["piece", "other"]),
    ("next_to", &["piece", "other"]),
    ("stands", &["piece", "cells"]),
    ("guarded", &["piece", "by?"]),
    ("unattacked", &["piece"]),
];

pub(in crate::lang) type Pieces<'a> = &'a dyn Fn(&Name) -> Result<Piece, Vec<Diagnostic>>;

#[derive(Clone, Copy)]
struct Context<'c> {
    /// The setup, and its term that is being read. `None` if a rule is only being checked.
    setup: Option<(&'c Setup, &'c Span)>,
    bindings: &'c [(&'c str, KindGroup)],
    depth: usize,
}

/// A method that gives `None` has recorded why, unless the fault is reported elsewhere.
pub(super) struct RuleReader<'a> {
    scope: Scope<'a>,
    pieces: Pieces<'a>,
    /// By name, and whether a standard file has the name.
    known: FxHashMap<(String, bool), Piece>,
    /// The named rules being read, each used by the one before.
    path: Vec<(&'a Name, &'a Definition)>,
    parts: usize,
    pub faults: Vec<Diagnostic>,
}

impl<'a> RuleReader<'a> {
    pub(super) fn new(scope: Scope<'a>, pieces: Pieces<'a>) -> RuleReader<'a> {
        let (known, path, faults) = Default::default();
        RuleReader { scope, pieces, known, path, parts: 0, faults }
    }

    pub(super) fn refuse<T>(&mut self, fault: Diagnostic) -> Option<T> {
        self.faults.push(fault);
        None
    }

    /// A suggestion costs a pass over all the names, so only faults that are shown get one.
    pub(super) fn may_suggest(&self) -> bool {
        self.faults.len() < MOST_SHOWN
    }

    pub(super) fn piece(&mut self, name: &Name) -> Option<Piece> {
        let key = (name.text.clone(), name.span.source.is_standard);
        if !self.known.contains_key(&key) {
            let piece = (self.pieces)(name).map_err(|faults| self.faults.extend(faults)).ok()?;
            self.known.insert(key.clone(), piece);
        }
        self.known.get(&key).cloned()
    }

    /// Finds the faults that a rule has for every army.
    pub(super) fn check(&mut self, rule: &'a Definition) {
        let mut seen = std::collections::HashSet::new();
        for twin in rule.parameters.iter().filter(|parameter| !seen.insert(&parameter.text)) {
            let message = format!("two parameters are named `{}`", twin.text);
            self.faults.push(Diagnostic::new(&twin.span, message));
        }
        let context = Context { setup: None, bindings: &[], depth: 0 };
        self.apply(&rule.name, rule, vec![KindGroup::MAX; rule.parameters.len()], context);
    }

    /// Each term is a rule of its own, and so is each part of one that is joined by `and`.
    pub(super) fn read(
        &mut self,
        terms: impl Iterator<Item = &'a Expr>,
        setup: Option<&Setup>,
    ) -> Option<Vec<SetupRule>> {
        let terms = terms.flat_map(|term| operands(term, Operator::And).unwrap_or(vec![term]));
        all(terms.map(|term| {
            let context = Context { setup: setup.zip(Some(&term.span)), bindings: &[], depth: 0 };
            let help = match &term.term {
                Term::Call(name, _) => self.definition(name).map(|rule| rule.help.clone()),
                _ => None,
            };
            let name = term.span.text().split_whitespace().collect::<Vec<_>>().join(" ");
            Some(SetupRule {
                name,
                help: help.unwrap_or_default(),
                test: self.test(term, context)?,
            })
        }))
    }

    fn definition(&self, name: &Name) -> Option<&'a Definition> {
        let own = self.scope.user.rules.get(&name.text).filter(|_| !name.span.source.is_standard);
        own.or_else(|| self.scope.standard.rules.get(&name.text)).map(|rule| &**rule)
    }

    fn test(&mut self, expr: &'a Expr, context: Context) -> Option<Test> {
        let context = Context { depth: context.depth + 1, ..context };
        let root = self.path.first().map_or(&expr.span, |(name, _)| &name.span);
        self.parts += 1;
        if self.parts > MAX_PARTS {
            let message = format!("the rules expand to over the limit of {MAX_PARTS} parts");
            if self.parts == MAX_PARTS + 1 {
                self.faults.push(Diagnostic::new(root, message));
            }
            return None;
        }
        if context.depth > MAX_DEPTH {
            let message = format!("this expands to over the limit of {MAX_DEPTH} levels");
            return self.refuse(Diagnostic::new(root, message));
        }
        let mut tests = |parts: Vec<&'a Expr>| all(parts.iter().map(|p| self.test(p, context)));
        if let Some(parts) = operands(expr, Operator::And) {
            return tests(parts).map(Test::All);
        }
        if let Some(parts) = operands(expr, Operator::Or) {
            return tests(parts).map(Test::Any);
        }
        match &expr.term {
            Term::Not(inner) => Some(Test::Not(Box::new(self.test(inner, context)?))),
            Term::Call(name, arguments) => self.call(expr, name, arguments, context),
            _ => self.refuse(
                Diagnostic::new(&expr.span, "expected a rule")
                    .help("rules are joined by `and`, `or` and `not`"),
            ),
        }
    }

    fn call(
        &mut self,
        expr: &Expr,
        name: &'a Name,
        arguments: &[Expr],
        context: Context,
    ) -> Option<Test> {
        if let Some(rule) = self.definition(name) {
            rule.body.as_ref()?;
            let parameters: Vec<&str> = rule.parameters.iter().map(|p| p.text.as_str()).collect();
            self.check_arity(expr, name, &parameters, arguments.len())?;
            let groups = all(arguments.iter().map(|argument| self.group(argument, context)))?;
            return self.apply(name, rule, groups, context);
        }
        let Some((_, parameters)) = BUILT_IN.iter().find(|(known, _)| *known == name.text) else {
            return self.refuse(self.unknown(name));
        };
        self.check_arity(expr, name, parameters, arguments.len())?;
        if name.text == "stands" {
            let (group, probe) = (self.on_rank(&arguments[0], context), self.probe(&arguments[1]));
            return Some(Test::Stands(group?, probe?));
        }
        let groups = all(arguments.iter().map(|argument| match name.text.as_str() {
            "guarded" | "unattacked" => self.group(argument, context),
            _ => self.on_rank(argument, context),
        }))?;
        let (first, last) = (groups[0], groups[groups.len() - 1]);
        Some(match name.text.as_str() {
            "between" => Test::Between(first, groups[1], last),
            "opposite_colours" if first == last => Test::SplitByColour(first),
            "opposite_colours" => Test::OppositeColours(first, last),
            "same_colour" => Test::SameColour(first | last),
            "left_of" => Test::LeftOf(first, last),
            "next_to" => Test::NextTo(first, last),
            "guarded" => Test::Guarded(first, groups.get(1).copied().unwrap_or(KindGroup::MAX)),
            _ => Test::Unattacked(first),
        })
    }

    fn apply(
        &mut self,
        name: &'a Name,
        rule: &'a Definition,
        groups: Vec<KindGroup>,
        context: Context,
    ) -> Option<Test> {
        if let Some(start) = self.path.iter().position(|&(_, open)| std::ptr::eq(open, rule)) {
            let uses = self.path[start + 1..].iter().map(|&(name, _)| name).chain([name]);
            return self.refuse(cycle(&uses.collect::<Vec<_>>()));
        }
        let body = rule.body.as_ref()?;
        let bindings: Vec<_> = rule.parameters.iter().map(|p| &*p.text).zip(groups).collect();
        self.path.push((name, rule));
        let test = self.test(body, Context { bindings: &bindings, ..context });
        self.path.pop();
        test
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let built_in = BUILT_IN.map(|(name, _)| name);
        let named = self.scope.user.rules.keys().chain(self.scope.standard.rules.keys());
        let help = self.may_suggest().then(|| {
            did_you_mean(&name.text, named.map(String::as_str).chain(built_in))
                .unwrap_or_else(|| format!("rules are made from {}", built_in.join(", ")))
        });
        let message = format!("unknown rule `{}`", excerpt(name.span.text()));
        Diagnostic::new(&name.span, message).maybe_help(help)
    }

    fn check_arity(
        &mut self,
        call: &Expr,
        name: &Name,
        wanted: &[&str],
        given: usize,
    ) -> Option<()> {
        arity_fault(call, name, wanted, given).map_or(Some(()), |fault| self.refuse(fault))
    }

    /// A group of pieces whose places on the first rank are to be tested.
    fn on_rank(&mut self, expr: &Expr, context: Context) -> Option<KindGroup> {
        let group = self.group(expr, context)? & !FRONT;
        self.demand_some(group, expr, context, "is not on the first rank")
    }

    fn group(&mut self, expr: &Expr, context: Context) -> Option<KindGroup> {
        let group = self.members(expr, context)?;
        self.demand_some(group, expr, context, "is not in the army")
    }

    /// A rule about no piece would hold or fail for no reason that its writer meant.
    fn demand_some(
        &mut self,
        group: KindGroup,
        expr: &Expr,
        context: Context,
        why: &str,
    ) -> Option<KindGroup> {
        let (Some((_, term)), 0) = (context.setup, group) else { return Some(group) };
        let fault = Diagnostic::new(&expr.span, format!("`{}` {why}", excerpt(expr.span.text())));
        self.refuse(match self.path.first() {
            Some((name, _)) => fault.moved_to(term, &name.text),
            None => fault,
        })
    }

    fn members(&mut self, expr: &Expr, context: Context) -> Option<KindGroup> {
        if let Some(parts) = operands(expr, Operator::Or) {
            let groups = all(parts.iter().map(|part| self.members(part, context)))?;
            return Some(groups.iter().fold(0, |union, group| union | group));
        }
        let name = match &expr.term {
            Term::Call(name, arguments) if arguments.is_empty() => name,
            _ => {
                let fault = Diagnostic::new(&expr.span, "expected the name of a piece");
                return self
                    .refuse(fault.help("several are joined by `or`, and `any` is all of them"));
            }
        };
        if let Some((_, group)) = context.bindings.iter().find(|(bound, _)| *bound == name.text) {
            return Some(*group);
        }
        // A user's piece of this name hides the word, but the standard criterion of games does not.
        let is_hidden = self.scope.user.get(ANY).is_some() && !name.span.source.is_standard;
        let is_any = name.text == ANY && !is_hidden;
        let piece = if is_any { None } else { Some(self.piece(name)?) };
        let Some((setup, _)) = context.setup else { return Some(KindGroup::MAX) };
        let those = |is_meant: &dyn Fn(&Member) -> bool| {
            let bits = setup.army.iter().enumerate().map(|(index, member)| (1 << index, member));
            let bits = bits.chain(setup.front.iter().map(|member| (FRONT, member)));
            bits.filter(|(_, member)| is_meant(member)).fold(0, |group, (bit, _)| group | bit)
        };
        let Some(piece) = piece else { return Some(those(&|_| true)) };
        // By name too, so that a standard rule serves a user's piece of that name.
        Some(those(&|member| {
            member.piece.kind() == piece.kind() || member.piece.name() == name.text
        }))
    }

    /// A piece that has a move just where a condition holds, so that the evaluator can judge it.
    fn probe(&mut self, cells: &Expr) -> Option<Piece> {
        (NameCheck { scope: self.scope, faults: &mut self.faults }).lone(cells).then_some(())?;
        let condition = Expander::new(self.scope).lone(cells).and_then(|value| Ok(value.cells()?));
        let condition = condition.map_err(|fault| self.faults.extend(fault)).ok()?;
        let routes = Routes::new(Form::From(condition, Routes::leaps([Vector::new(0, 1)])));
        Some(Piece::unlisted(cells.span.text(), routes))
    }
}

/// Unlike `collect`, it goes on past a `None`, so that every fault is found.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

/// The operands, if the expression is a chain of this operator.
fn operands(expr: &Expr, operator: Operator) -> Option<Vec<&Expr>> {
    let Term::Chain(first, rest) = &expr.term else { return None };
    let all = [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
    rest.iter().all(|(joiner, _)| *joiner == operator).then(|| all.collect())
}

/// The fault of rules that use each other. It reads the same wherever the cycle was entered.
pub(super) fn cycle(uses: &[&Name]) -> Diagnostic {
    let first = (0..uses.len()).min_by_key(|&index| &uses[index].text).unwrap_or(0);
    let round = uses.iter().cycle().skip(first).take(uses.len() + 1);
    let chain = round.map(|name| name.text.as_str()).collect::<Vec<_>>().join(" -> ");
    let name = uses[first];
    Diagnostic::new(&name.span, format!("`{}` is defined by way of itself: {chain}", name.text))
}
