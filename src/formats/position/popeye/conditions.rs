//! Popeye's conditions, as the names of our rules.

use std::collections::BTreeSet;

use super::keywords::{ConditionEntry, Found, KEYWORDS, Language};
use super::parser::Parser;
use super::words::Word;
use crate::board::{Cell, Side};
use crate::error::Result;
use crate::text::excerpt;

/// The word that stands, in the name of a rule, for the side that defends.
const DEFENDER: &str = "DEFENDER";

#[derive(Clone, Debug, Default)]
pub(in crate::formats::position) struct Conditions {
    rules: Vec<&'static str>,
    pub holes: Vec<Cell>,
}

impl Conditions {
    pub(super) fn rules(&self, defender: Side) -> Vec<String> {
        self.rules.iter().map(|rule| rule.replace(DEFENDER, &defender.to_string())).collect()
    }
}

impl Parser<'_> {
    pub(super) fn conditions(&mut self, keyword: Word, conditions: &mut Conditions) -> Result<()> {
        let mut is_first = true;
        while let Some(word) = self.words.peek() {
            let (spellings, entry) = match self.language.find(&KEYWORDS.conditions, word.text) {
                Found::One(spellings, entry) if !entry.rules.is_empty() => (spellings, entry),
                Found::None | Found::Several(..) if !is_first && self.ends_list(word) => break,
                found => {
                    self.words.next();
                    let text = excerpt(word.text);
                    return Err(self.words.fault(
                        word,
                        match found {
                            Found::Several(first, second) => {
                                format!("`{text}` may be {first} or {second}")
                            }
                            _ => format!("the condition `{text}` is not supported"),
                        },
                    ));
                }
            };
            self.words.next();
            is_first = false;
            if entry.makes_holes {
                conditions.holes.extend(self.cells(word)?);
            }
            let variants = self.variants(entry);
            let Some(rules) = entry.rules.get(&variants) else {
                let name = self.language.spelling(spellings);
                return Err(self
                    .words
                    .fault(word, format!("the condition `{name} {variants}` is not supported")));
            };
            for rule in rules.split_whitespace() {
                if !conditions.rules.contains(&rule) {
                    conditions.rules.push(rule);
                }
            }
        }
        if is_first { self.argument(keyword, "a condition").map(drop) } else { Ok(()) }
    }

    /// The English names of the variants that follow a condition, less the usual ones.
    fn variants(&mut self, entry: &ConditionEntry) -> String {
        let (language, english) =
            (self.language, |spellings| Language::English.spelling(spellings));
        let is_own = |name: &str| {
            entry
                .usual
                .iter()
                .chain(entry.rules.keys())
                .any(|known| known.split(' ').any(|word| word == name))
        };
        let circe =
            KEYWORDS.circe_variants.iter().filter(|known| entry.is_circe || is_own(english(known)));
        let candidates =
            circe.chain(KEYWORDS.other_variants.iter().filter(|known| is_own(english(known))));
        let mut names = BTreeSet::new();
        loop {
            // Of several that a word begins, an unusual one is taken, so that it is refused.
            let named = self.words.next_if(|word| {
                let begun =
                    candidates.clone().filter(|known| language.abbreviates(word.text, known));
                let rank = |known: &_| {
                    (
                        language.spelling(known).len() > word.text.len(),
                        is_own(Language::English.spelling(known)),
                    )
                };
                begun.min_by_key(|known| rank(*known)).map(english)
            });
            let Some(name) = named else { break };
            names.insert(name);
        }
        names.retain(|name| entry.usual.iter().all(|usual| usual != name));
        Vec::from_iter(names).join(" ")
    }
}
