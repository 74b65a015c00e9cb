//! The one error type.

use std::{fmt, io};

use serde::Serialize;

use crate::limits::{Halt, Stop};

/// Why a call gave no answer, described for the person who wrote the input.
///
/// Its `Display` form is the whole message. For a piece file that is every fault, each with its
/// place and its line.
///
/// ```
/// use leaprider::{ErrorKind, Library};
///
/// let error = Library::standard().load_text("mine", "\nwizard = camle + fers").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Source);
/// let [fault] = error.faults() else { panic!("there is one fault") };
/// assert_eq!((fault.source.as_str(), fault.line, fault.column), ("mine", 2, 10));
/// assert_eq!(fault.help.as_deref(), Some("did you mean `camel`?"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    faults: Vec<Fault>,
    /// Whether the message is a finished report, with its places and its `error:`.
    is_headed: bool,
}

/// What went wrong, for a program to match on.
///
/// ```
/// use leaprider::{Board, ErrorKind, Library};
///
/// assert_eq!(Board::new(0, 8).unwrap_err().kind(), ErrorKind::Input);
/// let missing = Library::standard().load_file("no such file.fairy").unwrap_err();
/// assert_eq!(missing.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A piece file, an expression or an experiment is at fault. [`Error::faults`] says where.
    Source,
    /// A board, a position, a name or a question cannot be read or makes no sense.
    Input,
    /// The input makes sense, but is over one of the fixed limits of size or work.
    TooLarge,
    /// A file could not be read or written, or the system refused a thread or a port.
    Io(io::ErrorKind),
    /// A [`Control`](crate::Control) stopped work that has no partial answer to give.
    Stopped(Stop),
}

/// One fault in a text, with its place. [`Error`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The path of the file, or the name that the text was given.
    pub source: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1 in characters.
    pub column: usize,
    /// The characters at fault. It is 0 where only a point or a line is known.
    pub length: usize,
    /// What is wrong, without the place.
    pub message: String,
    /// How it might be mended.
    pub help: Option<String>,
}

impl Error {
    /// What went wrong. For several faults, it is the kind of the first.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The faults that have a place in a text, in the order of their places.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Input that cannot be read or makes no sense.
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error::of_kind(ErrorKind::Input, message)
    }

    /// Input that is over a limit in docs/limits.md.
    pub(crate) fn too_large(message: impl Into<String>) -> Error {
        Error::of_kind(ErrorKind::TooLarge, message)
    }

    /// An error such as `cannot read x: …`, where `failure` is the part before the colon.
    pub(crate) fn io(failure: impl fmt::Display, cause: &io::Error) -> Error {
        // A reader that a limit stops can say so only through an I/O error.
        match cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            Some(ours) => ours.clone(),
            None => Error::of_kind(ErrorKind::Io(cause.kind()), format!("{failure}: {cause}")),
        }
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), faults: Vec::new(), is_headed: false }
    }

    /// `rendered` is a finished report, in which each fault begins with `error:`.
    pub(crate) fn with_faults(rendered: String, faults: Vec<Fault>) -> Error {
        Error { kind: ErrorKind::Source, message: rendered, faults, is_headed: true }
    }

    /// One error that shows them all, if there are any.
    pub(crate) fn all(errors: Vec<Error>) -> Option<Error> {
        let kind = errors.first()?.kind;
        let message = errors.iter().map(Error::headed).collect::<Vec<_>>().join("\n\n");
        let faults = errors.into_iter().flat_map(|error| error.faults).collect();
        Some(Error { kind, message, faults, is_headed: true })
    }

    /// Says where the error arose, unless it already shows its place.
    pub(crate) fn at(self, place: impl fmt::Display) -> Error {
        if self.is_headed { self } else { Error { message: format!("{place}: {self}"), ..self } }
    }

    /// Says so as `source:line:column`, and records the place as a fault.
    pub(crate) fn at_line(mut self, source: &str, line: usize, column: Option<usize>) -> Error {
        if self.faults.is_empty() {
            let (source, column, message) = (source.into(), column.unwrap_or(1), self.to_string());
            self.faults.push(Fault { source, line, column, length: 0, message, help: None });
        }
        let column = column.map(|column| format!(":{column}")).unwrap_or_default();
        self.at(format_args!("{source}:{line}{column}"))
    }

    /// The message as a terminal shows it, beginning with `error:`.
    pub(crate) fn headed(&self) -> String {
        if !self.is_headed { format!("error: {self}") } else { self.to_string() }
    }

    /// The limit that ended the work, if one did.
    pub(crate) fn stop(&self) -> Option<Stop> {
        if let ErrorKind::Stopped(stop) = self.kind { Some(stop) } else { None }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        let message = match stop {
            Stop::Time => "the time limit stopped the work before it had an answer",
            Stop::Memory => "the work would go over the memory limit",
            Stop::Cancelled => "the work was interrupted before it had an answer",
        };
        Error::of_kind(ErrorKind::Stopped(stop), message)
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Error {
        match halt {
            Halt::Stopped(stop) => stop.into(),
            Halt::Failed(error) => error,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// `Debug` writes what `Display` does, so that `unwrap` and a failing `main` stay readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;
