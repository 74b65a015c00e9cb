//! The pieces that queries may name.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::lang;

#[pyclass(frozen, module = "leaprider._native")]
pub(super) struct Library(pub lang::Library);

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python, sources: Vec<(String, String)>) -> PyResult<Library> {
        Ok(Library(py.detach(|| lang::Library::from_sources(&sources))?))
    }

    fn extended(&self, py: Python, files: Vec<PathBuf>, text: &str) -> PyResult<Library> {
        let mut library = self.0.clone();
        py.detach(|| library.load_files(&files))?;
        if !text.is_empty() {
            py.detach(|| library.load_text("<text>", text))?;
        }
        Ok(Library(library))
    }

    /// Pickles the library as its text, so that a worker needs none of the files.
    fn __getnewargs__(&self) -> (Vec<(String, String)>,) {
        (self.0.sources(),)
    }

    fn name_of(&self, expression: &str) -> PyResult<String> {
        Ok(self.0.piece(expression)?.name().to_owned())
    }

    /// Whether an expression means here what it means in the library that it came from.
    fn keeps(&self, origin: &Library, expression: &str) -> bool {
        let meaning =
            |library: &Library| library.0.piece(expression).map(|piece| piece.fingerprint());
        meaning(self) == meaning(origin)
    }

    fn piece_names(&self) -> Vec<String> {
        let names = self.0.entries().map(|entry| entry.name);
        names.filter(|name| self.0.piece(name).is_ok()).collect()
    }

    fn setup_names(&self) -> Vec<&str> {
        self.0.setup_names().into_iter().collect()
    }

    /// The games, or else the rules, that a name alone stands for.
    fn rule_names(&self, games: bool) -> Vec<String> {
        let entries = self.0.rule_entries().into_iter();
        let usable = entries.filter(|entry| !entry.is_for_piece && entry.parameters.is_empty());
        usable.filter(|entry| entry.is_game == games).map(|entry| entry.name).collect()
    }
}
