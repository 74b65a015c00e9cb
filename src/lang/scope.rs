//! The items of a set of files, and what a name means in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin::{BUILTINS, Builtin, NOTHING, Value};
use super::condition::Kind;
use super::diagnostic::Diagnostic;
use super::game::{PlayAssertionItem, RuleItem, VOCABULARY};
use super::layout::{Chunk, first_word};
use super::parser;
use super::source::Source;
use super::stored::Stored;
use super::syntax::{
    AssertionItem, Definition, Item, LegendItem, Lettering, Name, SetupItem, Term,
};

/// The standard files, or all of a user's. Within each, a name has one meaning.
#[derive(Clone, Debug, Default)]
pub(super) struct ScopeLayer {
    pub sources: Vec<Arc<Source>>,
    /// The length of all the files' texts.
    pub bytes: usize,
    pub definitions: Vec<Stored<Definition>>,
    pub index: FxHashMap<String, usize>,
    /// The values of the definitions without parameters, once checked, and `None` for any faulty one.
    pub values: FxHashMap<String, Option<Value>>,
    pub letters: Vec<Lettering>,
    /// The names that are given symbols, for checking.
    pub symbols: Vec<Name>,
    pub symbol_of: FxHashMap<String, (char, u16)>,
    pub legends: BTreeMap<String, Stored<LegendItem>>,
    pub assertions: Vec<AssertionItem>,
    /// Rules and setups each have names of their own, apart from those of pieces.
    pub rules: BTreeMap<String, Stored<Definition>>,
    pub setups: BTreeMap<String, Stored<SetupItem>>,
    /// Games and the rules of play, which share their names.
    pub games: BTreeMap<String, Stored<RuleItem>>,
    pub play_assertions: Vec<PlayAssertionItem>,
}

impl ScopeLayer {
    pub(super) fn add(&mut self, item: Item) -> Result<(), Diagnostic> {
        match item {
            Item::Definition(definition) => {
                refuse_twin(&definition.name, self.get(&definition.name.text).map(|d| &d.name))?;
                self.index.insert(definition.name.text.clone(), self.definitions.len());
                self.definitions.push(definition.into());
            }
            Item::Legend(legend) => {
                refuse_twin(
                    &legend.name,
                    self.legends.get(&legend.name.text).map(|twin| &twin.name),
                )?;
                self.legends.insert(legend.name.text.clone(), legend.into());
            }
            Item::Letter(lettering) => self.letters.push(lettering),
            Item::Symbol(name, symbol) => {
                if self.symbol_of.insert(name.text.clone(), symbol).is_some() {
                    let message = format!("`{}` is given a symbol twice", name.text);
                    return Err(Diagnostic::new(&name.span, message));
                }
                self.symbols.push(name);
            }
            Item::Assertion(assertion) => self.assertions.push(assertion),
            Item::Rule(rule) => {
                refuse_twin(&rule.name, self.rules.get(&rule.name.text).map(|twin| &twin.name))?;
                self.rules.insert(rule.name.text.clone(), rule.into());
            }
            Item::Setup(setup) => {
                refuse_twin(&setup.name, self.setups.get(&setup.name.text).map(|twin| &twin.name))?;
                self.setups.insert(setup.name.text.clone(), setup.into());
            }
            Item::Game(game) => {
                let key = RuleItem::key(&game.name.text, game.is_for_piece);
                refuse_twin(&game.name, self.games.get(&key).map(|twin| &twin.name))?;
                self.games.insert(key, game.into());
            }
            Item::PlayAssertion(assertion) => self.play_assertions.push(assertion),
            Item::Import(_) => {}
        }
        Ok(())
    }

    /// Adds an item that is known to be sound. It is parsed only if it has no name to wait under.
    pub(super) fn add_unread(&mut self, chunk: Chunk) {
        let text = chunk.span.text();
        let second_word =
            |keyword: &str| first_word(text[keyword.len()..].trim_start()).to_lowercase();
        match (chunk.rule_name(), chunk.keyword()) {
            (Some((name, is_for_piece)), _) => {
                self.games.insert(RuleItem::key(&name.text, is_for_piece), Stored::unread(chunk));
            }
            (_, Some(word @ "legend")) => {
                _ = self.legends.insert(second_word(word), Stored::unread(chunk))
            }
            (_, Some(word @ "rule")) => {
                _ = self.rules.insert(second_word(word), Stored::unread(chunk))
            }
            (_, Some(word @ "setup")) => {
                _ = self.setups.insert(second_word(word), Stored::unread(chunk))
            }
            (_, Some("assert")) => {}
            (_, Some(_)) => {
                let added = parser::item(&chunk, &mut Vec::new()).map(|item| self.add(item));
                debug_assert!(matches!(added, Some(Ok(()))), "{}", chunk.span.place());
            }
            (_, None) => {
                self.index.insert(first_word(text).to_lowercase(), self.definitions.len());
                self.definitions.push(Stored::unread(chunk));
            }
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Definition> {
        self.index.get(name).map(|&index| &*self.definitions[index])
    }
}

fn refuse_twin(name: &Name, earlier: Option<&Name>) -> Result<(), Diagnostic> {
    let Some(earlier) = earlier else { return Ok(()) };
    let fault = Diagnostic::new(&name.span, format!("`{}` is defined twice", name.text));
    Err(fault.pointing_back("it is first defined at", &earlier.span))
}

#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    Definition(&'a Definition),
    Builtin(&'static Builtin),
}

/// A user's names hide the standard ones, but only in the user's own text.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub standard: &'a ScopeLayer,
    pub user: &'a ScopeLayer,
}

impl<'a> Scope<'a> {
    pub(super) fn meaning(self, name: &Name) -> Option<Meaning<'a>> {
        let own = self.user.get(&name.text).filter(|_| !name.span.source.is_standard);
        let builtin =
            || BUILTINS.iter().chain(VOCABULARY).find(|builtin| builtin.name == name.text);
        let definition = own.or_else(|| self.standard.get(&name.text));
        definition.map(Meaning::Definition).or_else(|| builtin().map(Meaning::Builtin))
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'a str> {
        let defined = self.user.index.keys().chain(self.standard.index.keys());
        defined
            .map(String::as_str)
            .chain(BUILTINS.iter().chain(VOCABULARY).map(|builtin| builtin.name))
    }

    /// The kind of a named piece. A name that is defined as another name is the same kind.
    pub(super) fn kind(self, mut name: &'a Name) -> Option<Kind> {
        for _ in 0..=self.user.definitions.len() + self.standard.definitions.len() {
            let definition = match self.meaning(name)? {
                Meaning::Builtin(builtin) => {
                    return (builtin.name == NOTHING).then_some(Kind::Inert);
                }
                Meaning::Definition(definition) if definition.parameters.is_empty() => definition,
                Meaning::Definition(_) => return None,
            };
            match &definition.body.as_ref()?.term {
                Term::Call(other, arguments)
                    if arguments.is_empty() && self.is_named_piece(other) =>
                {
                    name = other;
                }
                _ => return Some(own_kind(definition)),
            }
        }
        None
    }

    fn is_named_piece(self, name: &Name) -> bool {
        name.text == NOTHING || matches!(self.meaning(name), Some(Meaning::Definition(_)))
    }
}

pub(super) fn own_kind(definition: &Definition) -> Kind {
    let name = definition.name.text.as_str().into();
    if definition.span.source.is_standard { Kind::Standard(name) } else { Kind::User(name) }
}
