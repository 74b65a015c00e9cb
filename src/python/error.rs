//! The exception that bad input raises.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(leaprider, Error, PyValueError, "Bad input, in the command line's words.");

impl From<crate::Error> for PyErr {
    fn from(error: crate::Error) -> PyErr {
        Error::new_err(error.to_string())
    }
}
