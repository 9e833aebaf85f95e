//! The library's errors as exceptions, and its reports as plain values.

use pyo3::prelude::*;
use shbake::keywords::Spelling;
use shbake::{Error, Report, Warning};

/// Each warning's code and message, and the notes.
pub type Remarks = (Vec<(&'static str, String)>, Vec<String>);

pub fn exception(code: &str, message: String) -> PyErr {
    let made = Python::attach(|py| {
        let errors = py.import("shbake._errors")?;
        errors.call_method1("error_for", (code, message)).map(PyErr::from_value)
    });
    made.unwrap_or_else(|failure| failure)
}

pub fn raised(error: Error) -> PyErr {
    exception(error.kind().code(), error.worded(Spelling::Python.wording()))
}

pub fn of_warnings(warnings: &[Warning]) -> Remarks {
    let worded = |it: &Warning| (it.kind().code(), it.worded(Spelling::Python.wording()));
    (warnings.iter().map(worded).collect(), Vec::new())
}

pub fn of_report(report: Report) -> Remarks {
    (of_warnings(&report.warnings).0, report.notes)
}
