//! The library list, and the check of what is in the editor.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::limits::MAX_SIDE;
use super::refusal::cause;
use crate::error::{Error, Fault, Result};
use crate::eval::failed_assertions;
use crate::lang::{Entry, Library, RuleEntry};
use crate::request::Control;
use crate::request::play::failed_play_assertions;
use crate::text::plain_character;

/// The name of the editor's text, in place of a file's.
const EDITOR: &str = "editor";

/// The text of the editor.
#[derive(Deserialize)]
pub(super) struct EditorSource(String);

impl EditorSource {
    /// Imports are refused, so this reads no file.
    pub(super) fn load(&self, base: &Library) -> Result<Library> {
        let mut library = base.clone();
        library.load_text(EDITOR, &self.0)?;
        Ok(library)
    }
}

#[derive(Serialize)]
struct Listed {
    name: String,
    help: String,
    family: String,
    definition: String,
    /// What to put in the editor to start from it. Only a standard name may be defined again.
    copy: Option<String>,
    placeable: bool,
}

/// A game or a rule.
#[derive(Serialize)]
struct ListedRule {
    name: String,
    is_game: bool,
    is_standard: bool,
    /// Whether its name alone can be chosen: it has no parameters.
    playable: bool,
    help: String,
    definition: String,
    copy: Option<String>,
}

/// Asks what the server's library holds.
#[derive(Deserialize)]
pub(super) struct Catalogue {}

#[derive(Serialize)]
pub(super) struct Contents {
    pieces: Vec<Listed>,
    games: Vec<ListedRule>,
    /// The setups that a rank can be checked against.
    rules: Vec<String>,
    longest_side: u32,
}

impl Catalogue {
    pub(super) fn answer(self, library: &Library, _: &Control) -> Result<Contents> {
        let rules = library.setup_names().into_iter().map(str::to_owned).collect();
        Ok(Contents {
            pieces: list(library),
            games: list_rules(library),
            rules,
            longest_side: MAX_SIDE,
        })
    }
}

fn list(library: &Library) -> Vec<Listed> {
    let listed = |entry: Entry| {
        let piece = library.piece(&entry.name).ok();
        let symbol = piece.as_ref().and_then(|piece| piece.symbol());
        let symbol =
            symbol.map(|(figure, turn)| format!("\nsymbol {} {figure} {turn}", entry.name));
        Listed {
            family: Path::new(&entry.file).file_stem().unwrap_or_default().to_string_lossy().into(),
            copy: entry
                .is_standard
                .then(|| comment(&entry.help) + &entry.text + &symbol.unwrap_or_default()),
            placeable: piece.is_some(),
            name: entry.name,
            help: entry.help,
            definition: entry.text,
        }
    };
    let mut all: Vec<Listed> = library.entries().map(listed).collect();
    all.sort_by_cached_key(|entry| {
        (entry.copy.is_some(), !entry.placeable, entry.family != "orthodox", entry.name.clone())
    });
    all
}

fn list_rules(library: &Library) -> Vec<ListedRule> {
    let listed = |entry: RuleEntry| ListedRule {
        is_game: entry.is_game,
        is_standard: entry.is_standard,
        playable: entry.parameters.is_empty(),
        copy: entry.is_standard.then(|| comment(&entry.help) + &entry.text),
        name: entry.name,
        help: entry.help,
        definition: entry.text,
    };
    library.rule_entries().into_iter().filter(|entry| !entry.is_for_piece).map(listed).collect()
}

fn comment(help: &str) -> String {
    help.lines().map(|line| format!("# {line}\n")).collect()
}

#[derive(Deserialize)]
pub(super) struct Check {
    source: EditorSource,
}

#[derive(Default, Serialize)]
pub(super) struct Checked {
    diagnostics: Vec<Diagnostic>,
    /// What is wrong with a text that loads all the same, such as a false assertion.
    warnings: Vec<Diagnostic>,
    /// The pieces that the text defines.
    names: Vec<String>,
    /// The games and rules that are not the standard ones.
    games: Vec<ListedRule>,
    /// The setups that a rank can be checked against.
    rules: Vec<String>,
}

#[derive(Serialize)]
struct Diagnostic {
    /// Where the fault starts, in UTF-16 units from the start of the text, as a browser counts.
    start: usize,
    end: usize,
    line: usize,
    message: String,
}

impl Check {
    pub(super) fn answer(self, base: &Library, control: &Control) -> Result<Checked> {
        match self.source.load(base) {
            Ok(library) => {
                let own = library
                    .entries()
                    .filter(|entry| entry.file == EDITOR && library.piece(&entry.name).is_ok());
                let mut failures = failed_assertions(&library, &control.limits())?.1;
                // A claim of perft shares its work among threads, which must be the control's.
                failures.extend(control.run(|limits| failed_play_assertions(&library, limits))?.1);
                let games = list_rules(&library).into_iter().filter(|game| !game.is_standard);
                let faults =
                    failures.iter().flat_map(Error::faults).filter(|fault| fault.source == EDITOR);
                Ok(Checked {
                    diagnostics: Vec::new(),
                    warnings: faults.map(|fault| locate(fault, &self.source.0)).collect(),
                    names: own.map(|entry| entry.name).collect(),
                    games: games.collect(),
                    rules: library.setup_names().into_iter().map(str::to_owned).collect(),
                })
            }
            Err(error) if error.faults().is_empty() => Err(error),
            Err(error) => {
                let faults = error.faults().iter().map(|fault| locate(fault, &self.source.0));
                Ok(Checked { diagnostics: faults.collect(), ..Checked::default() })
            }
        }
    }
}

fn locate(fault: &Fault, text: &str) -> Diagnostic {
    let units = |text: &str| text.encode_utf16().count();
    let mut lines = text.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take(fault.line - 1).map(units).sum();
    let line = lines.next().unwrap_or_default();
    // Columns do not count the invisible characters that the language drops.
    let offset = |column: usize| {
        let found =
            line.char_indices().filter(|&(_, c)| plain_character(c).is_some()).nth(column - 1);
        line_start + units(&line[..found.map_or(line.len(), |(at, _)| at)])
    };
    Diagnostic {
        start: offset(fault.column),
        end: offset(fault.column + fault.length),
        line: fault.line,
        message: cause(fault),
    }
}
