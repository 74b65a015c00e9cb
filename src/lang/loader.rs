//! Reads files and their imports into a layer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::diagnostic::Diagnostic;
use super::layout::chunks;
use super::parser;
use super::scope::ScopeLayer;
use super::source::{Source, Span};
use super::syntax::Item;
use crate::error::{Error, Result};
use crate::text::read_file;

/// The most text in all of a user's files. It bounds their syntax trees.
const MAX_BYTES: usize = 4 << 20;
/// The longest chain of imports.
const MAX_IMPORT_DEPTH: usize = 64;

static STANDARD_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pieces");

/// The standard library. The tests check it, so that start-up need not.
pub(super) static STANDARD: LazyLock<ScopeLayer> = LazyLock::new(|| {
    let mut layer = ScopeLayer::default();
    let mut files: Vec<_> = STANDARD_FILES.files().collect();
    files.sort_by_key(|file| file.path());
    for file in files {
        let name = format!("pieces/{}", file.path().display());
        let source = Source::new(&name, file.contents_utf8().unwrap_or_default(), true);
        chunks(&source).into_iter().for_each(|chunk| layer.add_unread(chunk));
    }
    layer
});

/// What an `import` item does.
#[derive(Clone, Copy)]
pub(super) enum Imports<'a> {
    /// An import loads a file, by a path from this folder.
    From(&'a Path),
    /// Nothing, since its file is among the texts being loaded.
    #[cfg(feature = "python")]
    Included,
    Refused,
}

pub(super) struct Loader<'a> {
    pub layer: &'a mut ScopeLayer,
    /// The files read so far, by their true paths, so that each is read once.
    pub files: &'a mut Vec<PathBuf>,
    pub faults: &'a mut Vec<Diagnostic>,
    /// The files being read, each imported by the one before: true path and name.
    pub chain: Vec<(PathBuf, String)>,
}

impl Loader<'_> {
    pub(super) fn file(&mut self, path: &Path) -> Result<()> {
        let true_path = true_path(path);
        if self.files.contains(&true_path) {
            return Ok(());
        }
        let name = path.display().to_string();
        let source = Source::new(&name, &read_file(path)?, false);
        self.files.push(true_path.clone());
        self.chain.push((true_path, name));
        let read = self.source(&source, Imports::From(path.parent().unwrap_or(Path::new(""))));
        self.chain.pop();
        read
    }

    pub(super) fn source(&mut self, source: &Arc<Source>, imports: Imports) -> Result<()> {
        self.layer.bytes += source.text.len();
        if self.layer.bytes > MAX_BYTES {
            let (name, limit) = (&source.name, MAX_BYTES >> 20);
            return Err(Error::new(format!(
                "{name}: the piece files come to over the limit of {limit} MB"
            )));
        }
        self.layer.sources.push(source.clone());
        for chunk in chunks(source) {
            let outcome = match parser::item(&chunk, self.faults) {
                Some(Item::Import(path)) => self.import(&path, imports),
                Some(item) => self.layer.add(item),
                None => Ok(()),
            };
            self.faults.extend(outcome.err());
        }
        Ok(())
    }

    fn import(&mut self, span: &Span, imports: Imports) -> std::result::Result<(), Diagnostic> {
        let fault = |message: String| Diagnostic::new(span, message);
        let folder = match imports {
            Imports::From(folder) => folder,
            #[cfg(feature = "python")]
            Imports::Included => return Ok(()),
            Imports::Refused => {
                return Err(fault("only a file can import another".into())
                    .help("paste the definitions in; the standard pieces need no import"));
            }
        };
        // A file written on Windows must load everywhere.
        let path = folder.join(span.text().replace('\\', "/"));
        let true_path = true_path(&path);
        if let Some(start) = self.chain.iter().position(|(open, _)| *open == true_path) {
            let names = self.chain[start..].iter().chain([&self.chain[start]]);
            let names: Vec<&str> = names.map(|(_, name)| name.as_str()).collect();
            return Err(fault(format!("these files import each other: {}", names.join(" -> "))));
        }
        if self.chain.len() >= MAX_IMPORT_DEPTH {
            return Err(fault(format!("imports are nested over the limit of {MAX_IMPORT_DEPTH}")));
        }
        if path.exists() && !path.is_file() {
            return Err(fault(format!("{} is not a file", path.display())));
        }
        self.file(&path).map_err(|error| {
            let help = "the path is relative to the file that imports it".to_owned();
            fault(error.to_string()).maybe_help((!path.exists()).then_some(help))
        })
    }
}

fn true_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
