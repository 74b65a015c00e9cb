//! A value that does not fit where it stands.

use std::fmt;

use serde::de;

use super::document::unknown;

/// A fault in a value, and the names and indices that lead to it.
#[derive(Debug)]
pub(super) struct Misfit {
    pub message: String,
    pub help: Option<String>,
    pub path: Vec<String>,
    /// Whether the last name of the path is at fault, rather than its value.
    pub is_of_name: bool,
}

impl Misfit {
    /// The fault of a name that is not among those known.
    pub(super) fn unknown(noun: &str, name: &str, known: &[&str]) -> Misfit {
        let (message, help) = unknown(noun, name, known);
        Misfit { message, help, path: vec![name.to_owned()], is_of_name: true }
    }

    pub(super) fn within(mut self, step: impl ToString) -> Misfit {
        self.path.insert(0, step.to_string());
        self
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(message: T) -> Misfit {
        Misfit { message: message.to_string(), help: None, path: Vec::new(), is_of_name: false }
    }

    fn unknown_field(found: &str, known: &'static [&'static str]) -> Misfit {
        Misfit::unknown("field", found, known)
    }

    fn missing_field(field: &'static str) -> Misfit {
        Misfit::custom(format!("the field `{field}` is missing"))
    }
}
