//! Which piece each letter of a board stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::condition::Kind;
use super::diagnostic::{Diagnostic, report};
use super::library::{Checked, Library};
use super::loader::STANDARD;
use super::piece::Piece;
use super::syntax::{LegendItem, Lettering, Name};
use crate::error::{Error, Result};
use crate::text::{excerpt, nearest_or_all};

/// The word that a legend uses for the letter of an empty cell.
const VACANT: &str = "vacant";
/// The legend of notation, where no game is named.
const PROBLEMIST: &str = "problemist";

#[derive(Clone, Debug)]
pub(crate) struct Legend {
    pub name: String,
    /// Whether every piece is White's, in either case. Otherwise lower case is Black's.
    pub ignores_case: bool,
    /// The piece of each upper-case letter. `None` is a vacant cell.
    pub letters: BTreeMap<char, Option<Piece>>,
    /// What `+R` stands for, by the upper-case letter after the `+`.
    pub promoted: BTreeMap<char, Piece>,
}

impl Legend {
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.letters.values().flatten().chain(self.promoted.values())
    }

    pub(super) fn substitute(&mut self, old: &Kind, new: &Piece) {
        let pieces = self.letters.values_mut().flatten().chain(self.promoted.values_mut());
        pieces.filter(|piece| piece.kind() == old).for_each(|piece| *piece = new.clone());
    }
}

impl Library {
    /// A legend, with the letters of the user's files laid over it.
    pub(crate) fn legend(&self, name: &str) -> Result<Legend> {
        let mut legend = self.legend_of(self.legend_item(name)?).map_err(report)?;
        legend.letters.extend(self.letters(&self.user.letters).map_err(report)?);
        Ok(legend)
    }

    /// A game's legend, with those letters of the user's files that it does not use.
    pub(crate) fn with_free_letters(&self, mut legend: Legend) -> Result<Legend> {
        for (letter, piece) in self.letters(&self.user.letters).map_err(report)? {
            legend.letters.entry(letter).or_insert(piece);
        }
        Ok(legend)
    }

    /// The letter or code by which problemists know each piece, where they have one.
    pub(crate) fn problemists_codes(&self, pieces: &[Piece]) -> Vec<Option<String>> {
        let Ok(item) = self.legend_item(PROBLEMIST) else { return vec![None; pieces.len()] };
        let letters = item.entries.iter().map(|entry| (entry.span.text(), &entry.name));
        let known = letters.chain(item.codes.iter().map(|(code, name)| (code.span.text(), name)));
        let code = |piece: &Piece| {
            let is_named = |(_, name): &(&str, &Name)| match piece.kind() {
                Kind::Standard(own) => **own == name.text || piece.name() == name.text,
                Kind::Inert => piece.name() == name.text,
                _ => false,
            };
            known.clone().find(is_named).map(|(code, _)| code.to_uppercase())
        };
        pieces.iter().map(code).collect()
    }

    /// The legend that a game names, which a user's letters do not reach.
    pub(super) fn legend_as_written(&self, name: &Name) -> Checked<Legend> {
        let library = if name.span.source.is_standard { &Library::standard() } else { self };
        let unknown = |error: Error| vec![Diagnostic::new(&name.span, error.to_string())];
        library.legend_of(library.legend_item(&name.text).map_err(unknown)?)
    }

    pub(super) fn legend_of(&self, item: &LegendItem) -> Checked<Legend> {
        let mut promoted = BTreeMap::new();
        for (code, name) in &item.codes {
            if let Some(letter) = code.text.strip_prefix('+').and_then(|rest| rest.chars().next()) {
                promoted.insert(letter.to_ascii_uppercase(), self.named(name)?);
            }
        }
        let (name, ignores_case) = (item.name.text.clone(), item.ignores_case);
        Ok(Legend { name, ignores_case, letters: self.letters(&item.entries)?, promoted })
    }

    /// The piece with a code of two characters. These are many, so each waits until it is used.
    pub(crate) fn coded(&self, legend: &Legend, code: &str) -> Result<Piece> {
        let mut codes = self.legend_item(&legend.name)?.codes.iter();
        let (_, name) = codes.find(|(known, _)| known.text.eq_ignore_ascii_case(code)).ok_or_else(|| {
            let legend = &legend.name;
            Error::new(format!("the {legend} legend has no code `{code}`: name the piece, in --white or --black"))
        })?;
        self.named(name).map_err(report)
    }

    /// Whether a legend has codes of two characters, as Popeye's has.
    pub(crate) fn has_codes(&self, legend: &Legend) -> bool {
        let item = self.user.legends.get(&legend.name).or(STANDARD.legends.get(&legend.name));
        item.is_some_and(|item| item.codes.len() > legend.promoted.len())
    }

    /// The faults of the legends and letters in the user's files.
    pub(super) fn legend_faults(&self) -> Vec<Diagnostic> {
        let mut faults = self.letters(&self.user.letters).err().unwrap_or_default();
        for legend in self.user.legends.values() {
            faults.extend(self.letters(&legend.entries).err().into_iter().flatten());
            let mut seen = BTreeSet::new();
            for (code, name) in &legend.codes {
                faults.extend(self.named(name).err().into_iter().flatten());
                if !seen.insert(&code.text) {
                    let message = format!("the code {} is given twice", code.span.text());
                    faults.push(Diagnostic::new(&code.span, message));
                }
            }
        }
        faults
    }

    fn legend_item(&self, name: &str) -> Result<&LegendItem> {
        let (name, layers) = (name.trim().to_lowercase(), [&self.user.legends, &STANDARD.legends]);
        layers.iter().find_map(|legends| legends.get(&name)).map(|item| &**item).ok_or_else(|| {
            let help =
                nearest_or_all(&name, layers.iter().flat_map(|all| all.keys()).map(String::as_str));
            Error::new(format!("unknown legend `{}`: {help}", excerpt(&name)))
        })
    }

    fn letters(&self, letterings: &[Lettering]) -> Checked<BTreeMap<char, Option<Piece>>> {
        let (mut letters, mut faults) = (BTreeMap::new(), Vec::new());
        for Lettering { letter, name, span } in letterings {
            let piece = (name.text != VACANT).then(|| self.named(name)).transpose();
            let piece = piece.map_err(|found| faults.extend(found)).ok().flatten();
            if letters.insert(*letter, piece).is_some() {
                faults.push(Diagnostic::new(span, format!("the letter {letter} is given twice")));
            }
        }
        if faults.is_empty() { Ok(letters) } else { Err(faults) }
    }
}
