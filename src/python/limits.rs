//! The limits of a search, as Python gives them.

use std::time::Duration;

use pyo3::prelude::*;

use crate::error::Result;
use crate::request::{Control, duration_of, read_memory};

/// Seconds, memory and threads.
pub(super) type Limits = (Option<f64>, Option<Memory>, Option<usize>);

#[derive(FromPyObject)]
pub(super) enum Memory {
    Bytes(usize),
    /// A size such as `4G`.
    Text(String),
}

pub(super) fn duration(seconds: Option<f64>) -> Result<Option<Duration>> {
    seconds.map(duration_of).transpose()
}

pub(super) fn control((seconds, memory, threads): Limits) -> Result<Control> {
    let memory = match memory {
        Some(Memory::Text(text)) => Some(read_memory(&text)?),
        Some(Memory::Bytes(bytes)) => Some(bytes),
        None => None,
    };
    Ok(Control::limited(duration(seconds)?, memory, threads))
}

/// The bytes that a search may take if it is alone on this machine.
#[pyfunction]
pub(super) fn usual_memory() -> usize {
    Control::new().memory_limit()
}
