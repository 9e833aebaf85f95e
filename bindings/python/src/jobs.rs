//! One method for each of the library's jobs.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray4, PyArrayMethods};
use pyo3::prelude::*;
use shbake::build::{BuildOptions, Project};
use shbake::keywords::{JobKind, Keywords, Spelling};
use shbake::write::Format;
use shbake::{DeviceOptions, Environment, Report};

use crate::errors::{Remarks, of_report, raised};
use crate::lighting::Lighting;
use crate::source::Source;
use crate::watch::watched;

type Progress = Option<Py<PyAny>>;
type Done<T> = PyResult<(T, Remarks)>;

fn parse(kind: JobKind, keywords: &str) -> PyResult<Keywords> {
    Keywords::from_json(kind, keywords, Spelling::Python).map_err(raised)
}

/// Keeps a GPU open between jobs.
#[pyclass(frozen)]
pub struct Baker(shbake::Baker);

#[pymethods]
impl Baker {
    #[new]
    fn new(keywords: &str) -> PyResult<Self> {
        let options = parse(JobKind::Bake, keywords)?.device_options();
        options.and_then(|options| shbake::Baker::new(&options)).map(Self).map_err(raised)
    }
}

#[pyclass(frozen)]
pub struct Job {
    baker: shbake::Baker,
    keywords: Keywords,
    source: Py<PyAny>,
    progress: Progress,
}

impl Job {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&shbake::Baker, &Environment<'_>) -> shbake::Result<(T, Report)> + Send,
    ) -> Done<T> {
        let source: Source<'_> = self.source.bind(py).extract()?;
        let source = source.borrowed()?;
        let job = |baker: &_| work(baker, &source.open(&self.keywords.read_options()?)?);
        let (value, report) = watched(py, &self.baker, self.progress.as_ref(), job)?;
        Ok((value, of_report(report)))
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        baker: &Baker,
        kind: &str,
        keywords: &str,
        source: Py<PyAny>,
        progress: Progress,
    ) -> PyResult<Self> {
        let keywords = parse(kind.parse().map_err(raised)?, keywords)?;
        Ok(Self { baker: baker.0.clone(), keywords, source, progress })
    }

    fn bake(&self, py: Python<'_>) -> Done<Lighting> {
        self.run(py, |baker, map| {
            let baked = self.keywords.bake(baker, map)?;
            Ok((
                Lighting { lighting: baked.lighting, keywords: self.keywords.clone() },
                baked.report,
            ))
        })
    }

    /// As JSON.
    fn lights(&self, py: Python<'_>) -> Done<Vec<u8>> {
        self.run(py, |baker, map| {
            let cut = baker.lights(map, &self.keywords.cut_options()?)?;
            Ok((self.keywords.export(Format::Json)?.cut_to_bytes(&cut, map.shape())?, cut.report))
        })
    }

    fn preview(&self, py: Python<'_>, title: &str) -> Done<Vec<u8>> {
        self.run(py, |baker, map| self.keywords.preview(baker, map, title))
    }

    /// The files, and how to load them.
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python too")]
    fn ibl(&self, py: Python<'_>, name: &str) -> Done<(Vec<(String, Vec<u8>)>, Option<String>)> {
        self.run(py, |baker, map| {
            let options = self.keywords.ibl_options()?;
            let ibl = baker.ibl_files(map, &options, name)?;
            let report = ibl.report.clone();
            Ok(((ibl.into_bytes()?, options.how_to_load(name)), report))
        })
    }

    fn ibl_to(
        &self,
        py: Python<'_>,
        folder: PathBuf,
        force: bool,
    ) -> Done<(Vec<PathBuf>, Option<String>)> {
        self.run(py, |baker, map| {
            let options = self.keywords.ibl_options()?;
            let written = baker.ibl_to_folder(map, &options, &folder, force)?;
            Ok(((written.files, written.how_to_load), written.report))
        })
    }

    fn convert<'py>(&self, py: Python<'py>) -> Done<Bound<'py, PyArray4<f32>>> {
        let ((texels, shape), remarks) = self.run(py, |baker, map| {
            let converted = baker.convert(map, &self.keywords.convert_options(None)?.0)?;
            let (count, first) = (converted.images.len(), &converted.images[0]);
            let shape = [count, first.height() as usize, first.width() as usize, 3];
            let images = converted.images.into_iter().map(shbake::Image::into_texels);
            let texels = images.reduce(|mut all, next| {
                all.extend(next);
                all
            });
            Ok(((texels.unwrap_or_default().into_flattened(), shape), converted.report))
        })?;
        Ok((PyArray1::from_vec(py, texels).reshape(shape)?, remarks))
    }

    fn convert_to(&self, py: Python<'_>, path: PathBuf, force: bool) -> Done<Vec<PathBuf>> {
        self.run(py, |baker, map| {
            let (options, format) = self.keywords.convert_options(Some(&path))?;
            let written = baker.convert_to_path(map, &options, format, &path, force)?;
            Ok((written.files, written.report))
        })
    }
}

/// The report, as JSON.
#[pyfunction]
pub fn build(
    py: Python<'_>,
    project: PathBuf,
    device: &str,
    check: bool,
    force: bool,
    deny_warnings: bool,
    out_dir: Option<PathBuf>,
) -> PyResult<String> {
    let mut options = BuildOptions::default();
    (options.check, options.force) = (check, force);
    (options.deny_warnings, options.out_dir) = (deny_warnings, out_dir);
    let given: DeviceOptions = parse(JobKind::Bake, device)?.device_options().map_err(raised)?;
    let project = Project::open(project).map_err(raised)?;
    let baker = shbake::Baker::new(&project.device_options(&given)).map_err(raised)?;
    watched(py, &baker, None, |baker| Ok(baker.build(&project, &options, |_, _| {})?.to_json()))
}
