//! What every request and every report can do.

use serde::Serialize;

use super::control::Control;
use crate::error::{Error, Result};
use crate::formats::diagram::Diagram;
use crate::formats::json_line;
use crate::lang::Library;
use crate::limits::Stop;

/// The most arrangements, ranks or the like in one report, which is held in memory.
const MAX_LISTED: usize = 1_000_000;

/// A request. Its fields, deserialised, are those of an experiment's query and of Python's.
pub(crate) trait Question {
    type Report: Report + Send + 'static;

    /// The fields of the report that an experiment's table shows unless it is told otherwise.
    const COLUMNS: &[&str];

    /// Text that changes whenever a definition that the answer rests on does, and not otherwise.
    /// Saved results are keyed on it. Working it out should find most faults that answering would.
    fn meaning(&self, library: &Library) -> Result<String>;

    /// Work that a limit stops gives a report that says so or, if it has nothing to show for
    /// itself, an error of the kind `Stopped`.
    fn answer(&self, library: &Library, control: &Control) -> Result<Self::Report>;
}

/// The answer to a question. Its fields, serialised, are its JSON.
pub(crate) trait Report: Serialize {
    /// The report for people, with every line ended.
    fn text(&self) -> String;

    /// The report's drawing. `None` if there is nothing to draw.
    fn diagram(&self) -> Option<Diagram> {
        None
    }

    /// The report's own diagram, or one for each item of a list.
    fn diagrams(&self) -> Vec<Diagram> {
        Vec::from_iter(self.diagram())
    }

    /// The limit that cut the work short. The JSON must then have `"exact": false` and `stopped`,
    /// by which an experiment knows not to save it.
    fn stopped(&self) -> Option<Stop> {
        None
    }

    /// Whether the answer is no, which is exit status 1.
    fn is_no(&self) -> bool {
        false
    }
}

/// A report of any type.
pub(crate) type Answer = Box<dyn AnyReport + Send>;

/// `Report` in a form that can stand behind a pointer, which `Serialize` cannot.
pub(crate) trait AnyReport {
    fn to_json(&self) -> String;
    fn to_text(&self) -> String;
    fn to_diagrams(&self) -> Vec<Diagram>;
    fn stop(&self) -> Option<Stop>;
    fn says_no(&self) -> bool;
}

impl<R: Report> AnyReport for R {
    fn to_json(&self) -> String {
        json_line(self)
    }

    fn to_text(&self) -> String {
        self.text()
    }

    fn to_diagrams(&self) -> Vec<Diagram> {
        self.diagrams()
    }

    fn stop(&self) -> Option<Stop> {
        self.stopped()
    }

    fn says_no(&self) -> bool {
        self.is_no()
    }
}

/// `Question` in a form that can stand behind a pointer.
pub(super) trait AnyQuestion {
    fn columns(&self) -> &'static [&'static str];
    fn meaning_in(&self, library: &Library) -> Result<String>;
    fn ask(&self, library: &Library, control: &Control) -> Result<Answer>;
}

impl<Q: Question> AnyQuestion for Q {
    fn columns(&self) -> &'static [&'static str] {
        Q::COLUMNS
    }

    fn meaning_in(&self, library: &Library) -> Result<String> {
        self.meaning(library)
    }

    fn ask(&self, library: &Library, control: &Control) -> Result<Answer> {
        Ok(Box::new(self.answer(library, control)?))
    }
}

/// How many items to take for a list: one more than a report holds, if need be, to learn that
/// there are too many.
pub(super) fn wanted(limit: Option<usize>) -> usize {
    limit.unwrap_or(usize::MAX).min(MAX_LISTED + 1)
}

pub(super) fn within_limit<T>(items: Vec<T>) -> Result<Vec<T>> {
    if items.len() > MAX_LISTED { Err(too_long(MAX_LISTED, "items")) } else { Ok(items) }
}

pub(super) fn too_long(limit: usize, what: &str) -> Error {
    Error::too_large(format!(
        "the list is over the limit of {limit} {what}; give a limit, or stream it from the command line"
    ))
}
