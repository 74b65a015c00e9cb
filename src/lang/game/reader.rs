//! Writes out games and rules as a rulebook, and finds the faults in them.

use std::collections::BTreeMap;

use super::clause::{
    Action, Clause, Duty, Lender, Loan, Offer, Preference, Rulebook, Stated, Verdict, Ware,
};
use super::criterion::{Criterion, Reads};
use super::syntax::{Phrase, PlayAssertionItem, PlayClaim, RuleItem, lone_clauses};
use crate::error::Result;
use crate::lang::builtin::{Operand, Value};
use crate::lang::condition::Kind;
use crate::lang::diagnostic::{Diagnostic, report};
use crate::lang::expand::Expander;
use crate::lang::grammar::{LONE_CLAUSES, Rule};
use crate::lang::legend::Legend;
use crate::lang::library::{Checked, Library};
use crate::lang::loader::STANDARD;
use crate::lang::names::{NameCheck, arity_fault};
use crate::lang::piece::Piece;
use crate::lang::routes::Mode;
use crate::lang::source::{Source, Span};
use crate::lang::syntax::{Expr, Name, Operator, Term};
use crate::text::{did_you_mean, excerpt};

/// The most clauses read for one rulebook, with every rule written out.
const MAX_CLAUSES: usize = 1000;
/// The most parts in the criteria of one rulebook, with every name written out.
const MAX_PARTS: usize = 100_000;
/// The longest chain of rules that include each other.
const MAX_NESTING: usize = 32;
/// The game that is played when none is named.
pub(crate) const DEFAULT_GAME: &str = "default";

/// A game or rule, as `list` and `show` present it.
pub(crate) struct RuleEntry {
    /// The rule's name or, for the rule of a piece, the piece's.
    pub name: String,
    pub is_game: bool,
    pub is_for_piece: bool,
    pub parameters: Vec<String>,
    pub help: String,
    /// The whole item, as written.
    pub text: String,
    pub file: String,
    pub is_standard: bool,
}

/// A checked assertion about play.
pub(crate) struct PlayAssertion {
    pub rulebook: Rulebook,
    /// Whether it names a game, and does not just add rules to the default one.
    pub names_game: bool,
    pub position: Span,
    pub moves: Option<Span>,
    pub claims: Vec<PlayClaim>,
}

impl Library {
    /// A game, or the default one, with rules added. Each text is a name or any list of clauses.
    pub(crate) fn rulebook(&self, game: Option<&str>, rules: &[String]) -> Result<Rulebook> {
        self.rules_alone(&[&[game.unwrap_or(DEFAULT_GAME).to_owned()], rules].concat())
    }

    /// Whether a text names the game that is played when none is named.
    pub(crate) fn is_default_game(name: &str) -> bool {
        name.trim().eq_ignore_ascii_case(DEFAULT_GAME)
    }

    /// Rules with no game under them.
    pub(crate) fn rules_alone(&self, rules: &[String]) -> Result<Rulebook> {
        self.with_rules(Rulebook::default(), rules)
    }

    /// Adds rules to a rulebook, but for any that is named and is in force already.
    pub(crate) fn with_rules(&self, book: Rulebook, rules: &[String]) -> Result<Rulebook> {
        let is_new = |text: &&String| book.clauses.iter().all(|had| !had.within.contains(text));
        let rules = Vec::from_iter(rules.iter().filter(is_new));
        let mut writer = Writer { book, ..Writer::new(self) };
        for text in rules {
            writer.lone(text).map_err(report)?;
        }
        Ok(writer.book)
    }

    /// Adds the rules that these pieces bring with them, and those of any pieces that they name.
    /// They come before all the rulebook's own clauses, in the order of the pieces' names.
    pub(crate) fn with_piece_rules(&self, book: &Rulebook, pieces: &[Piece]) -> Result<Rulebook> {
        let mut writer = Writer::new(self);
        writer.book = Rulebook { clauses: Vec::new(), ..book.clone() };
        let legend = book.legend.iter().flat_map(Legend::pieces);
        let substitutes = book.substitutions.iter().map(|(_, piece)| piece);
        writer.book.pieces.extend(legend.chain(substitutes).chain(pieces).cloned());
        let mut done = Vec::new();
        let mut next = 0;
        while let Some(piece) = writer.book.pieces.get(next) {
            let kind = piece.kind().clone();
            if let Some(item) = self.piece_rule(&kind).filter(|_| !done.contains(&kind)) {
                writer.item(item, Vec::new(), &item.name.span).map_err(report)?;
                done.push(kind);
            }
            next += 1;
        }
        // Their order matters, so it must not depend on where the pieces stand.
        writer.book.clauses.sort_by(|a, b| a.within.first().cmp(&b.within.first()));
        writer.book.clauses.extend(book.clauses.iter().cloned());
        Ok(writer.book)
    }

    /// Whether a `rule for` item changes what this piece, or others beside it, can do.
    pub(crate) fn has_piece_rule(&self, piece: &Piece) -> bool {
        self.piece_rule(piece.kind()).is_some()
    }

    fn piece_rule(&self, kind: &Kind) -> Option<&RuleItem> {
        let of_kind = |item: &&RuleItem| self.scope().kind(&item.name).as_ref() == Some(kind);
        let own = self.user.games.values().map(|stored| &**stored).filter(|item| item.is_for_piece);
        own.into_iter().find(of_kind).or_else(|| match kind {
            Kind::Standard(name) => STANDARD.games.get(&RuleItem::key(name, true)).map(|s| &**s),
            _ => None,
        })
    }

    fn rule_item(&self, name: &Name) -> Option<&RuleItem> {
        let own = self.user.games.get(&name.text).filter(|_| !name.span.source.is_standard);
        own.or_else(|| STANDARD.games.get(&name.text)).map(|stored| &**stored)
    }

    /// Every game and rule that a name can reach, the standard ones first, each in written order.
    pub(crate) fn rule_entries(&self) -> Vec<RuleEntry> {
        let visible = STANDARD.games.iter().filter(|(key, _)| !self.user.games.contains_key(*key));
        let mut items: Vec<&RuleItem> =
            visible.chain(&self.user.games).map(|(_, stored)| &**stored).collect();
        items.sort_by_cached_key(|item| {
            (!item.span.source.is_standard, &item.span.source.name, item.span.range.start)
        });
        let entry = |item: &RuleItem| RuleEntry {
            name: item.name.text.clone(),
            is_game: item.is_game,
            is_for_piece: item.is_for_piece,
            parameters: item.parameters.iter().map(|name| name.text.clone()).collect(),
            help: item.help.clone(),
            text: item.span.text().to_owned(),
            file: item.span.source.name.clone(),
            is_standard: item.span.source.is_standard,
        };
        items.into_iter().map(entry).collect()
    }

    /// The assertions about play in the user's files.
    pub(crate) fn play_assertions(&self) -> impl Iterator<Item = Result<PlayAssertion>> {
        self.user.play_assertions.iter().map(|item| self.play_assertion(item).map_err(report))
    }

    fn play_assertion(&self, item: &PlayAssertionItem) -> Checked<PlayAssertion> {
        let calls = match &item.rules.term {
            Term::Chain(first, rest) if rest.iter().all(|(sign, _)| *sign == Operator::And) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, call)| call)).collect()
            }
            _ => vec![&item.rules],
        };
        let names_game = calls.iter().any(|call| {
            matches!(&call.term, Term::Call(name, _)
                if name.text != DEFAULT_GAME && self.rule_item(name).is_some_and(|item| item.is_game))
        });
        let mut writer = Writer::new(self);
        if !names_game {
            writer.lone(DEFAULT_GAME)?;
        }
        for call in calls {
            writer.check_include(call, &[])?;
            writer.include(call, &[])?;
        }
        let PlayAssertionItem { position, moves, claims, .. } = item.clone();
        Ok(PlayAssertion { rulebook: writer.book, names_game, position, moves, claims })
    }

    /// The faults of the games and rules in the user's files. A rule with parameters is written out
    /// only where it is used.
    pub(in crate::lang) fn game_faults(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        let mut writer = Writer::new(self);
        for item in self.user.games.values() {
            writer.restart();
            let checked = match (&item.clauses, item.parameters.is_empty()) {
                (Some(clauses), false) => writer.check_names(clauses, &item.parameters),
                _ => writer.item(item, Vec::new(), &item.name.span),
            };
            faults.extend(checked.err().into_iter().flatten());
            if item.is_for_piece {
                faults.extend(self.named(&item.name).err().into_iter().flatten());
            }
            if writer.expander.is_exhausted() {
                return faults;
            }
        }
        for item in &self.user.play_assertions {
            faults.extend(self.play_assertion(item).err().into_iter().flatten());
        }
        faults
    }
}

type Bindings<'b> = [(&'b str, Value)];

struct Writer<'a> {
    library: &'a Library,
    expander: Expander<'a>,
    book: Rulebook,
    /// The items being written out, each included by the one before.
    path: Vec<&'a RuleItem>,
    /// The items without parameters that are in force, each with the names that it came through.
    included: Vec<(&'a RuleItem, Vec<String>)>,
    clauses_read: usize,
    parts: usize,
}

impl<'a> Writer<'a> {
    fn new(library: &'a Library) -> Writer<'a> {
        let expander = Expander::for_rules(library.scope());
        let (book, path, included) = Default::default();
        Writer { library, expander, book, path, included, clauses_read: 0, parts: 0 }
    }

    /// Begins another rulebook. The expander's limit on work goes on counting.
    fn restart(&mut self) {
        (self.book, self.path, self.included, self.clauses_read, self.parts) = Default::default();
    }

    fn lone(&mut self, text: &str) -> Checked<()> {
        let source = Source::new(LONE_CLAUSES, text, false);
        let clauses = lone_clauses(&Span::new(&source, 0..source.text.trim_end().len()))?;
        self.check_names(&clauses, &[])?;
        clauses.iter().try_for_each(|clause| self.phrase(clause, &[]))
    }

    fn check_names(&self, clauses: &[Phrase], parameters: &[Name]) -> Checked<()> {
        let mut faults = Vec::new();
        for clause in clauses {
            if clause.form == Rule::include {
                let found = self.check_include(&clause.expressions[0], parameters);
                faults.extend(found.err().into_iter().flatten());
                continue;
            }
            let mut check = NameCheck { scope: self.library.scope(), faults: &mut faults };
            clause.all_expressions().into_iter().for_each(|expr| check.within(expr, parameters));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    fn check_include(&self, call: &Expr, parameters: &[Name]) -> Checked<()> {
        let Term::Call(name, arguments) = &call.term else {
            return Err(vec![Diagnostic::new(&call.span, "expected the name of a game or rule")]);
        };
        let item = self.known_rule(name)?;
        let mut faults = Vec::new();
        if item.clauses.is_some() {
            let wanted: Vec<&str> = item.parameters.iter().map(|name| name.text.as_str()).collect();
            faults.extend(arity_fault(call, name, &wanted, arguments.len()));
        }
        let mut check = NameCheck { scope: self.library.scope(), faults: &mut faults };
        arguments.iter().for_each(|argument| check.within(argument, parameters));
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    fn known_rule(&self, name: &Name) -> Checked<&'a RuleItem> {
        self.library.rule_item(name).ok_or_else(|| {
            let known = self.library.user.games.keys().chain(STANDARD.games.keys());
            let help = did_you_mean(&name.text, known.map(String::as_str))
                .unwrap_or_else(|| "`leaprider list` names them all".to_owned());
            let message = format!("unknown game or rule `{}`", excerpt(name.span.text()));
            vec![Diagnostic::new(&name.span, message).help(help)]
        })
    }

    fn include(&mut self, call: &Expr, bindings: &Bindings) -> Checked<()> {
        let Term::Call(name, arguments) = &call.term else { unreachable!("it has been checked") };
        let item = self.known_rule(name)?;
        let values = arguments.iter().map(|argument| Ok(self.operand(argument, bindings)?.value));
        let values = values.collect::<Checked<Vec<_>>>()?;
        self.item(item, values, &call.span).map_err(|faults| {
            // The arguments are at fault, since the body may be right for others.
            let moved = |fault: Diagnostic| fault.moved_to(&call.span, &name.text);
            if arguments.is_empty() { faults } else { faults.into_iter().map(moved).collect() }
        })
    }

    fn item(&mut self, item: &'a RuleItem, arguments: Vec<Value>, call: &Span) -> Checked<()> {
        if let Some(start) = self.path.iter().position(|open| std::ptr::eq(*open, item)) {
            let names = self.path[start..].iter().chain([&item]).map(|open| &*open.name.text);
            let chain = names.collect::<Vec<_>>().join(" -> ");
            let message = format!("`{}` is defined by way of itself: {chain}", item.name.text);
            let help = "to build on a standard game or rule, give yours another name";
            return Err(vec![Diagnostic::new(call, message).help(help)]);
        }
        if self.path.len() == MAX_NESTING {
            let message = format!("rules include each other over the limit of {MAX_NESTING} deep");
            return Err(vec![Diagnostic::new(call, message)]);
        }
        // A rule that is named twice, as by two rules that build on it, has its effects once.
        if arguments.is_empty() && self.included.iter().any(|(had, _)| std::ptr::eq(*had, item)) {
            return Ok(());
        }
        let clauses = item.clauses.as_ref().ok_or_else(Vec::new)?;
        if !item.span.source.is_standard {
            self.check_names(clauses, &item.parameters)?;
        }
        let names = item.parameters.iter().map(|parameter| parameter.text.as_str());
        let bindings: Vec<_> = names.zip(arguments).collect();
        self.path.push(item);
        if bindings.is_empty() {
            self.included.push((item, self.within()));
        }
        let mut faults = Vec::new();
        let mut is_sound = true;
        for clause in clauses {
            if let Err(found) = self.phrase(clause, &bindings) {
                faults.extend(found);
                is_sound = false;
            }
            if self.clauses_read > MAX_CLAUSES || self.parts > MAX_PARTS {
                break;
            }
        }
        self.path.pop();
        if is_sound { Ok(()) } else { Err(faults) }
    }

    fn within(&self) -> Vec<String> {
        self.path.iter().map(|item| item.name.text.clone()).collect()
    }

    fn phrase(&mut self, phrase: &Phrase, bindings: &Bindings) -> Checked<()> {
        let fault = |message: String| Err(vec![Diagnostic::new(&phrase.span, message)]);
        self.clauses_read += 1;
        if self.clauses_read > MAX_CLAUSES {
            return fault(format!("the rules come to over the limit of {MAX_CLAUSES} clauses"));
        }
        match phrase.form {
            Rule::include => self.include(&phrase.expressions[0], bindings)?,
            Rule::without => {
                let name = phrase.name().expect("the grammar demands it");
                self.known_rule(&name)?;
                self.book.clauses.retain(|stated| !stated.within.contains(&name.text));
                self.included.retain(|(_, within)| !within.contains(&name.text));
            }
            Rule::substitution => {
                let new = self.piece(&phrase.expressions[0], bindings)?;
                let old = self.piece(&phrase.expressions[1], bindings)?;
                let old = self.book.substitute(old.kind()).cloned().unwrap_or(old);
                if let Some(legend) = &mut self.book.legend {
                    if legend.pieces().all(|piece| piece.kind() != old.kind()) {
                        return fault(format!("the game has no {old} to replace"));
                    }
                    legend.substitute(old.kind(), &new);
                }
                self.book.substitutions.push((old.kind().clone(), new));
            }
            Rule::board_clause => self.book.board = phrase.board.clone(),
            Rule::start => self.book.start = phrase.text(),
            Rule::shuffled => self.book.is_shuffled = true,
            Rule::letters => self.letters(phrase)?,
            _ => {
                let clause = self.clause(phrase, bindings)?;
                self.parts += clause.criteria().into_iter().map(Criterion::size).sum::<usize>();
                if self.parts > MAX_PARTS {
                    return fault(format!(
                        "the rules expand to over the limit of {MAX_PARTS} parts"
                    ));
                }
                let stated = Stated { clause, span: phrase.span.clone(), within: self.within() };
                self.book.clauses.push(stated);
            }
        }
        Ok(())
    }

    /// A named legend replaces the letters so far, and a list is laid over them.
    fn letters(&mut self, phrase: &Phrase) -> Checked<()> {
        if let Some(name) = phrase.name() {
            self.book.legend = Some(self.library.legend_as_written(&name)?);
        } else if let Some(item) = phrase.part(Rule::own_letters).and_then(|p| p.letters.as_ref()) {
            let added = self.library.legend_of(item)?;
            let legend = self
                .book
                .legend
                .get_or_insert_with(|| Legend { letters: BTreeMap::new(), ..added.clone() });
            // A piece that is given a new letter loses its old one.
            legend.letters.retain(|_, old| !added.letters.values().any(|new| new == old));
            legend.letters.extend(added.letters);
            legend.promoted.extend(added.promoted);
        }
        Ok(())
    }

    fn operand(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<Operand> {
        self.expander.operand(expr, bindings).map_err(Vec::from_iter)
    }

    fn text(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<String> {
        Ok(self.operand(expr, bindings)?.text().map_err(|fault| vec![fault])?.text().to_owned())
    }

    fn piece(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<Piece> {
        let operand = self.operand(expr, bindings)?;
        match (&expr.term, &operand.value) {
            (Term::Call(name, _), Value::Routes(_, Some(kind)))
                if bindings.iter().any(|(parameter, _)| *parameter == name.text) =>
            {
                self.library.piece_of_kind(kind)
            }
            _ => self.library.piece_from(expr, operand),
        }
    }

    /// A piece that a clause may bring onto the board.
    fn arrival(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<Piece> {
        let piece = self.piece(expr, bindings)?;
        self.book.pieces.push(piece.clone());
        Ok(piece)
    }

    fn choices(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<Criterion> {
        let choices = self.cells(expr, bindings, Sees::KINDS)?;
        for kind in choices.named_kinds() {
            self.book.pieces.push(self.library.piece_of_kind(kind)?);
        }
        Ok(choices)
    }

    fn ware(&mut self, expr: &Expr, bindings: &Bindings) -> Checked<Ware> {
        Ok(match self.operand(expr, bindings)?.value {
            Value::Routes(..) => Ware::Piece(self.arrival(expr, bindings)?),
            _ => Ware::Former(self.cells(expr, bindings, Sees::EFFECT)?),
        })
    }

    fn cells(&mut self, expr: &Expr, bindings: &Bindings, sees: Sees) -> Checked<Criterion> {
        let criterion = self.operand(expr, bindings)?.criterion().map_err(|fault| vec![fault])?;
        sees.check(criterion, &expr.span)
    }

    fn statement(&mut self, expr: &Expr, bindings: &Bindings, sees: Sees) -> Checked<Criterion> {
        let criterion = self.operand(expr, bindings)?.statement().map_err(|fault| vec![fault])?;
        sees.check(criterion, &expr.span)
    }

    /// The statement after `if` or `after`, which may be left out.
    fn proviso(&mut self, phrase: &Phrase, bindings: &Bindings, sees: Sees) -> Checked<Criterion> {
        match phrase.part(Rule::proviso).or_else(|| phrase.part(Rule::occasion)) {
            Some(proviso) => self.statement(&proviso.expressions[0], bindings, sees),
            None => Ok(Criterion::always()),
        }
    }

    fn clause(&mut self, phrase: &Phrase, bindings: &Bindings) -> Checked<Clause> {
        let (exprs, b) = (&phrase.expressions, bindings);
        let has = |form| phrase.part(form).is_some();
        Ok(match phrase.form {
            Rule::royal => Clause::Royal(self.cells(&exprs[0], b, Sees::KINDS)?),
            Rule::remember => Clause::Remember(self.cells(&exprs[0], b, Sees::KINDS)?),
            Rule::forbid => Clause::Forbid(self.statement(&exprs[0], b, Sees::ROUTE)?),
            Rule::reject => Clause::Reject(self.statement(&exprs[0], b, Sees::MOVE)?),
            Rule::prefer => {
                let preference = match exprs.first() {
                    Some(expr) => Preference::Holding(self.statement(expr, b, Sees::MOVE)?),
                    None if has(Rule::longest) => Preference::Longest,
                    None => Preference::Shortest,
                };
                Clause::Prefer { preference, when: self.proviso(phrase, b, Sees::POSITION)? }
            }
            Rule::loan => Clause::Loan(self.loan(phrase, b)?),
            Rule::offer => Clause::Offer(self.offer(phrase, b)?),
            Rule::drop => Clause::Drop(self.cells(&exprs[0], b, Sees::PIECE)?),
            Rule::promote => Clause::Promote {
                who: self.cells(&exprs[0], b, Sees::KINDS)?,
                choices: self.choices(&exprs[1], b)?,
            },
            Rule::go_on => Clause::GoOn {
                when: self.proviso(phrase, b, Sees::EFFECT)?,
                to: self.cells(&exprs[0], b, Sees::EFFECT)?,
            },
            Rule::effect => Clause::Effect {
                when: self.proviso(phrase, b, Sees::EFFECT)?,
                duty: match (has(Rule::may), has(Rule::must)) {
                    (true, _) => Duty::May,
                    (_, true) => Duty::Must,
                    _ => Duty::IfPossible,
                },
                action: self.action(phrase.phrases.last().expect("it ends in one"), b)?,
            },
            _ => Clause::End {
                verdict: match (has(Rule::win), has(Rule::lose)) {
                    (true, _) => Verdict::Win,
                    (_, true) => Verdict::Lose,
                    _ => Verdict::Draw,
                },
                when: self.proviso(phrase, b, Sees::END)?,
            },
        })
    }

    fn loan(&mut self, phrase: &Phrase, b: &Bindings) -> Checked<Loan> {
        let mut cells_of = |part: Option<&Phrase>| {
            let expr = part.and_then(|part| part.expressions.first());
            expr.map(|expr| self.cells(expr, b, Sees::BORROWER)).transpose()
        };
        let from = cells_of(phrase.part(Rule::starting))?;
        let lender = match phrase.part(Rule::lender).map(|l| (l, l.phrases.last())) {
            None if from.is_none() => {
                let fault = Diagnostic::new(&phrase.span, "this changes nothing");
                return Err(vec![fault.help("add `as` and a piece, or `from` and cells")]);
            }
            None => Lender::Itself,
            Some((lender, _)) if !lender.expressions.is_empty() => {
                Lender::Piece(self.piece(&lender.expressions[0], b)?)
            }
            Some((_, source)) => {
                let cells = cells_of(source)?.unwrap_or_else(Criterion::always);
                match source.map(|source| source.form) {
                    Some(Rule::those_on) => Lender::ThoseOn(cells),
                    Some(Rule::its_attackers) => Lender::Attackers(cells),
                    Some(Rule::its_defenders) => Lender::Defenders(cells),
                    _ => Lender::LastMover,
                }
            }
        };
        let modes = [(Rule::move_word, Mode::Move), (Rule::capture_word, Mode::Capture)];
        Ok(Loan {
            who: self.cells(&phrase.expressions[0], b, Sees::BORROWERS)?,
            adds: phrase.part(Rule::also).is_some(),
            mode: modes.into_iter().find(|(form, _)| phrase.part(*form).is_some()).map(|m| m.1),
            lender,
            from,
        })
    }

    fn offer(&mut self, phrase: &Phrase, b: &Bindings) -> Checked<Offer> {
        let mut cells_of = |form, index: usize| {
            let expr = phrase.part(form).map(|part| &part.expressions[index]);
            expr.map(|expr| self.cells(expr, b, Sees::PIECE)).transpose()
        };
        Ok(Offer {
            taking: cells_of(Rule::taking, 0)?,
            partner: cells_of(Rule::partnered, 0)?.zip(cells_of(Rule::partnered, 1)?),
            who: self.cells(&phrase.expressions[0], b, Sees::POSITION)?,
            to: self.cells(&phrase.expressions[1], b, Sees::PIECE)?,
            when: self.proviso(phrase, b, Sees::OFFER)?,
            name: match phrase.part(Rule::naming) {
                Some(naming) => Some(self.text(&naming.expressions[0], b)?),
                None => None,
            },
        })
    }

    fn action(&mut self, phrase: &Phrase, b: &Bindings) -> Checked<Action> {
        let exprs = &phrase.expressions;
        if matches!(phrase.form, Rule::put | Rule::keep) {
            let ware = self.ware(&exprs[0], b)?;
            return Ok(match exprs.get(1) {
                Some(to) => Action::Put(ware, self.cells(to, b, Sees::EFFECT)?),
                None => Action::Keep(ware),
            });
        }
        let cells = self.cells(&exprs[0], b, Sees::EFFECT)?;
        Ok(match phrase.form {
            Rule::remove => Action::Remove(cells),
            Rule::shift => Action::Shift(cells, self.cells(&exprs[1], b, Sees::EFFECT)?),
            Rule::change => Action::Change(cells, self.choices(&exprs[1], b)?),
            Rule::climb => {
                let rungs = exprs[1..].iter().map(|expr| self.arrival(expr, b));
                Action::Climb(cells, rungs.collect::<Checked<_>>()?)
            }
            Rule::turn => Action::Turn(cells),
            Rule::hole => Action::Hole(cells),
            _ => Action::Mark(cells),
        })
    }
}

/// What a place in a clause cannot depend on.
#[derive(Clone, Copy)]
struct Sees {
    barred: Reads,
    only_kinds: bool,
}

impl Sees {
    const MOVE: Sees = Sees { barred: Reads::OWN_LEGAL_MOVES, only_kinds: false };
    const ROUTE: Sees = Sees::MOVE.but(Reads::CHECK).but(Reads::LEGAL_MOVES);
    const EFFECT: Sees = Sees::MOVE.but(Reads::AFTERWARDS).but(Reads::LEGAL_MOVES);
    const OFFER: Sees = Sees::MOVE.but(Reads::OUTCOME);
    const PIECE: Sees = Sees::OFFER.but(Reads::MOVE);
    const POSITION: Sees = Sees::PIECE.but(Reads::SUBJECT);
    const BORROWER: Sees = Sees::PIECE.but(Reads::CHECK);
    const BORROWERS: Sees = Sees::POSITION.but(Reads::CHECK);
    const END: Sees =
        Sees { barred: Reads::MOVE, only_kinds: false }.but(Reads::OUTCOME).but(Reads::SUBJECT);
    const KINDS: Sees = Sees { only_kinds: true, ..Sees::BORROWERS };

    const fn but(self, barred: Reads) -> Sees {
        Sees { barred: self.barred.with(barred), ..self }
    }

    fn check(self, criterion: Criterion, span: &Span) -> Checked<Criterion> {
        const ITSELF: &str = "this rule depends on itself";
        let reasons = [
            (Reads::OWN_LEGAL_MOVES, ITSELF, "`stuck` depends on this clause; ask it `afterwards`"),
            (Reads::LEGAL_MOVES, ITSELF, "`stuck` depends on this clause; use `reject`"),
            (Reads::CHECK, ITSELF, "check depends on this clause; use `reject`, or `attackers`"),
            (
                Reads::OUTCOME,
                "no move has been finished here",
                "`afterwards` belongs in `forbid`, `reject` and `prefer`",
            ),
            (
                Reads::MOVE,
                "there is no move to speak of here",
                "say `here` for the cell of the piece in question",
            ),
            (
                Reads::SUBJECT,
                "there is no piece in question here",
                "write `wherever(…)` to ask about each piece in turn",
            ),
        ];
        let found = criterion.reads().without(criterion.reads().without(self.barred));
        if let Some((_, message, help)) = reasons.iter().find(|(reads, ..)| found.meets(*reads)) {
            return Err(vec![Diagnostic::new(span, *message).help(*help)]);
        }
        if self.only_kinds && !criterion.is_of_kinds_and_regions() {
            let message = "only kinds of piece and regions of the board can be named here";
            return Err(vec![Diagnostic::new(span, message)]);
        }
        Ok(criterion)
    }
}
