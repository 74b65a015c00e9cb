//! The checked library: the standard pieces and a user's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assertion::Assertion;
use super::builtin::{Operand, Value};
use super::condition::{Condition, Kind};
use super::diagnostic::{Diagnostic, report};
use super::expand::Expander;

use super::loader::{Imports, Loader, STANDARD};
use super::names::NameCheck;
use super::parser;
use super::piece::{Parts, Piece};
use super::scope::{Scope, ScopeLayer};
use super::setup::{Setup, SetupReader};
use super::source::{Source, Span, split_comment};
use super::syntax::{AssertionItem, Definition, Expr, Name, Term};
use crate::board::Side;
use crate::error::Result;

/// The standard pieces, and those of any files loaded.
///
/// ```
/// let mut library = leaprider::Library::standard();
/// library.load_text("mine", "wizard = leap(1,3) + leap(1,1)")?;
/// assert_eq!(library.piece("Wizard")?.name(), "wizard");
/// assert!(library.piece("wizard + ride(0,1)").is_ok());
/// assert!(library.piece("wizzard").unwrap_err().to_string().contains("did you mean `wizard`?"));
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub(super) user: Arc<ScopeLayer>,
    files: Vec<PathBuf>,
}

/// A definition, as `list` and `show` present it.
pub(crate) struct Entry {
    pub name: String,
    pub parameters: Vec<String>,
    pub help: String,
    /// The whole definition, as written.
    pub text: String,
    pub file: String,
    pub is_standard: bool,
}

impl Library {
    /// The pieces that are built in.
    pub fn standard() -> Library {
        Library::default()
    }

    /// Adds a piece file and its imports. On failure the error has every fault in them, and the
    /// library is as it was.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.load_files(&[path])
    }

    /// Adds several files together, so that each may use the names of the others.
    pub(crate) fn load_files(&mut self, paths: &[impl AsRef<Path>]) -> Result<()> {
        self.load(|loader| paths.iter().try_for_each(|path| loader.file(path.as_ref())))
    }

    /// Adds the text of a piece file, which `name` stands for in messages. It reads no file, so
    /// `import` is refused.
    pub fn load_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.load(|loader| loader.source(&Source::new(name, text, false), Imports::Refused))
    }

    /// The files that have been read, imports included.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The name and text of everything loaded, imports included.
    #[cfg(feature = "python")]
    pub(crate) fn sources(&self) -> Vec<(String, String)> {
        self.user.sources.iter().map(|source| (source.name.clone(), source.text.clone())).collect()
    }

    /// The library whose `sources` these are. It reads no file.
    #[cfg(feature = "python")]
    pub(crate) fn from_sources(sources: &[(String, String)]) -> Result<Library> {
        let mut library = Library::standard();
        library.load(|loader| {
            for (name, text) in sources {
                loader.source(&Source::new(name, text, false), Imports::Included)?;
            }
            Ok(())
        })?;
        Ok(library)
    }

    /// The piece that a name or any expression stands for.
    pub fn piece(&self, expression: &str) -> Result<Piece> {
        let source = Source::new("<piece>", expression, false);
        let span = Span::new(&source, 0..source.text.trim_end().len());
        let expr = parser::expression(&span).map_err(report)?;
        self.piece_of(&expr).map_err(report)
    }

    /// A condition on cells, such as `edge`, in the terms of this library.
    pub(crate) fn condition(&self, expression: &str) -> Result<Arc<Condition>> {
        let source = Source::new("<condition>", expression, false);
        let span = Span::new(&source, 0..source.text.trim_end().len());
        let expr = parser::expression(&span).map_err(report)?;
        let mut faults = Vec::new();
        if !(NameCheck { scope: self.scope(), faults: &mut faults }).lone(&expr) {
            return Err(report(faults));
        }
        let operand = Expander::new(self.scope()).lone(&expr).map_err(Vec::from_iter);
        operand.and_then(|operand| operand.cells().map_err(|fault| vec![fault])).map_err(report)
    }

    fn load(&mut self, read: impl FnOnce(&mut Loader) -> Result<()>) -> Result<()> {
        let (mut layer, mut files) = ((*self.user).clone(), self.files.clone());
        let mut faults = Vec::new();
        let chain = Vec::new();
        read(&mut Loader { layer: &mut layer, files: &mut files, faults: &mut faults, chain })?;
        // A new name may hide a standard one that an earlier file uses.
        layer.values.clear();
        layer.values = expand_all(Scope { standard: &STANDARD, user: &layer }, &mut faults);
        let loaded = Library { user: Arc::new(layer), files };
        loaded.check_other_items(&mut faults);
        if !faults.is_empty() {
            return Err(report(faults));
        }
        *self = loaded;
        Ok(())
    }

    fn check_other_items(&self, faults: &mut Vec<Diagnostic>) {
        let user = &self.user;
        faults.extend(self.legend_faults());
        faults.extend(self.game_faults());
        for name in &user.symbols {
            faults.extend(self.named(name).err().into_iter().flatten());
        }
        for assertion in &user.assertions {
            faults.extend(self.assertion(assertion).err().into_iter().flatten());
        }
        faults
            .extend(SetupReader::new(self.scope(), &|name| self.named_where_written(name)).check());
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        Scope { standard: &STANDARD, user: &self.user }
    }

    pub(super) fn named(&self, name: &Name) -> Checked<Piece> {
        self.piece_of(&Expr { term: Term::Call(name.clone(), Vec::new()), span: name.span.clone() })
    }

    /// A user's letters do not reach the standard setups.
    fn named_where_written(&self, name: &Name) -> Checked<Piece> {
        if name.span.source.is_standard {
            Library::standard().named(name)
        } else {
            self.named(name)
        }
    }

    /// The rules for a starting rank that have this name.
    pub(crate) fn setup(&self, name: &str) -> Result<Setup> {
        SetupReader::new(self.scope(), &|name| self.named_where_written(name)).named(name)
    }

    /// The names of the setups, in alphabetical order.
    pub(crate) fn setup_names(&self) -> BTreeSet<&str> {
        self.user.setups.keys().chain(STANDARD.setups.keys()).map(String::as_str).collect()
    }

    pub(super) fn piece_of(&self, expr: &Expr) -> Checked<Piece> {
        let mut faults = Vec::new();
        if !(NameCheck { scope: self.scope(), faults: &mut faults }).lone(expr) {
            return Err(faults);
        }
        let operand = Expander::new(self.scope()).lone(expr).map_err(Vec::from_iter)?;
        self.piece_from(expr, operand)
    }

    /// The piece that a standard or a user's definition gives its kind to.
    pub(super) fn piece_of_kind(&self, kind: &Kind) -> Checked<Piece> {
        let (Kind::Standard(text) | Kind::User(text)) = kind else { return Ok(Piece::inert()) };
        let layer = if matches!(kind, Kind::User(_)) { &self.user } else { &*STANDARD };
        self.named_where_written(&layer.get(text).ok_or_else(Vec::new)?.name)
    }

    /// The piece that an expression has been found to stand for.
    pub(super) fn piece_from(&self, expr: &Expr, operand: Operand) -> Checked<Piece> {
        // A word that is a condition may name a piece too, which is then defined as `WORD_piece`.
        if let (Value::Cells(_), Term::Call(name, _)) = (&operand.value, &expr.term) {
            let piece = Name { text: format!("{}_piece", name.text), span: name.span.clone() };
            if self.scope().meaning(&piece).is_some() {
                return Ok(self.named(&piece)?.renamed(&name.text));
            }
        }
        let routes = operand.routes().map_err(|fault| vec![fault])?;
        let name = match &expr.term {
            Term::Call(name, arguments) if arguments.is_empty() => name.text.clone(),
            _ => {
                let code = expr.span.text().lines().map(|line| split_comment(line).0);
                code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
            }
        };
        let kind = match operand.value {
            Value::Routes(_, Some(kind)) => kind,
            _ => Kind::Expression(spelling(&name).into()),
        };
        let (letter, symbol) = self.looks(&name, &kind);
        Ok(Piece::new(Parts { name, kind, routes, letter, symbol }))
    }

    fn assertion(&self, item: &AssertionItem) -> Checked<Assertion> {
        let mut pieces = vec![(item.at, self.piece_of(&item.piece)?, Side::White)];
        for group in &item.company {
            let piece = group.name.as_ref().map_or(Ok(Piece::inert()), |name| self.named(name))?;
            pieces.extend(group.cells.iter().map(|&cell| (cell, piece.clone(), group.side)));
        }
        Ok(Assertion { board: item.board.clone(), pieces, claims: item.claims.clone() })
    }

    /// The letter and symbol given to this name, or else to the piece that it is another name for.
    fn looks(&self, name: &str, kind: &Kind) -> (Option<char>, Option<(char, u16)>) {
        let own_layer = self.user.get(name).is_some();
        let mut places = vec![(&*self.user, name)];
        if !own_layer {
            places.push((&*STANDARD, name));
        }
        match kind {
            Kind::User(original) => places.push((&self.user, original)),
            Kind::Standard(original) => places.push((&STANDARD, original)),
            Kind::Inert | Kind::Expression(_) => {}
        }
        let letter = places.iter().find_map(|&(layer, name)| {
            layer.letters.iter().find(|given| given.name.text == name).map(|given| given.letter)
        });
        (letter, places.iter().find_map(|&(layer, name)| layer.symbol_of.get(name).copied()))
    }

    /// The assertions of the user's files.
    pub(crate) fn assertions(&self) -> impl Iterator<Item = Result<Assertion>> {
        self.user.assertions.iter().map(|item| self.assertion(item).map_err(report))
    }

    /// Every definition that a name can reach: the standard ones, then the user's.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let visible = STANDARD.definitions.iter().filter(|d| self.user.get(&d.name.text).is_none());
        visible.chain(&self.user.definitions).map(|stored| entry(stored))
    }

    pub(crate) fn entry(&self, name: &str) -> Option<Entry> {
        let name = name.trim().to_lowercase();
        self.user.get(&name).or_else(|| STANDARD.get(&name)).map(entry)
    }
}

/// The list is empty if the fault lies in a definition that is used, and has been reported there.
pub(super) type Checked<T> = std::result::Result<T, Vec<Diagnostic>>;

fn expand_all(scope: Scope, faults: &mut Vec<Diagnostic>) -> FxHashMap<String, Option<Value>> {
    let sound = NameCheck { scope, faults }.definitions();
    let mut expander = Expander::new(scope);
    // Assertions and setups are still read, and must not expand an operator that is at fault.
    expander.values = scope.user.index.keys().map(|name| (name.clone(), None)).collect();
    sound.iter().for_each(|definition| _ = expander.values.remove(&definition.name.text));
    for definition in sound.into_iter().filter(|definition| definition.parameters.is_empty()) {
        let value = expander.definition(definition, Vec::new());
        let value = value.map_err(|fault| faults.extend(fault)).ok();
        expander.values.insert(definition.name.text.clone(), value);
        if expander.is_exhausted() {
            break;
        }
    }
    expander.values
}

fn entry(definition: &Definition) -> Entry {
    Entry {
        name: definition.name.text.clone(),
        parameters: definition.parameters.iter().map(|name| name.text.clone()).collect(),
        help: definition.help.clone(),
        text: definition.span.text().to_owned(),
        file: definition.span.source.name.clone(),
        is_standard: definition.span.source.is_standard,
    }
}

/// An expression less the spaces and letter case that mean nothing, which is those outside quotes.
fn spelling(expression: &str) -> String {
    let stretches = expression.split('"').enumerate().map(|(number, text)| match number % 2 {
        0 => text.replace(' ', "").to_lowercase(),
        _ => format!("\"{text}\""),
    });
    stretches.collect()
}
