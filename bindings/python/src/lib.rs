//! `shbake._native`. The package around it has the signatures, the types and the docs.

mod errors;
mod jobs;
mod lighting;
mod source;
mod watch;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use shbake::keywords::{JobKind, Spelling};

    use crate::errors::raised;
    #[pymodule_export]
    use crate::jobs::{Baker, Job, build};
    #[pymodule_export]
    use crate::lighting::Lighting;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn keywords(kind: &str) -> PyResult<Vec<String>> {
        Ok(kind.parse::<JobKind>().map_err(raised)?.keywords(Spelling::Python))
    }

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| shbake::cli::main(arguments))
    }
}
