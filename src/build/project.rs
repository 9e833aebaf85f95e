//! `shbake.toml`, read and checked.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::inputs::{InputPattern, tidy};
use super::keys;
use super::recipe::Recipe;
use crate::keywords::{JobKind, KeyValue, Keywords, wrong_at};
use crate::{Device, DeviceOptions, Error, ErrorKind, Result};

/// Far more than any project, so that a map given as one is refused at once.
const LONGEST: u64 = 4 << 20;

const OUT_DIR: &str = "baked";

/// The jobs of a project. No input has been looked for yet.
#[derive(Debug)]
pub struct Project {
    pub(super) path: PathBuf,
    /// What its paths are relative to.
    pub(super) root: PathBuf,
    pub(super) out_dir: String,
    pub(super) deny_warnings: bool,
    pub(super) jobs: Vec<ProjectJob>,
    /// By their tidy paths, each with its line.
    pub(super) maps: BTreeMap<String, (usize, Keywords)>,
    pub(super) device: DeviceOptions,
}

#[derive(Debug)]
pub(super) struct ProjectJob {
    pub line: usize,
    pub kind: JobKind,
    pub inputs: Vec<InputPattern>,
    pub exclude: Vec<InputPattern>,
    pub settings: Keywords,
}

impl Project {
    /// The name of its file, as a rule.
    pub const FILE_NAME: &str = "shbake.toml";

    /// Reads a project, given its file or the folder of that.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join(Self::FILE_NAME) } else { path.into() };
        let open = || {
            let mut bytes = Vec::new();
            let read =
                File::open(&path).and_then(|file| file.take(LONGEST + 1).read_to_end(&mut bytes));
            read.map_err(Error::reading)?;
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed || text.contains('\0') || bytes.len() as u64 > LONGEST {
                let message = "this is not TOML in UTF-8, of up to 4 MiB; save it as UTF-8";
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            }
            ProjectText { text: &text, device: Keywords::default() }.project(&path)
        };
        open().map_err(|error| error.in_file(&path))
    }

    /// The project's choice of a device, in each point that `given` leaves at its default.
    pub fn device_options(&self, given: &DeviceOptions) -> DeviceOptions {
        let is_chosen = given.device != Device::Auto || given.adapter.is_some();
        let chooser = if is_chosen { given } else { &self.device };
        DeviceOptions {
            no_subgroups: given.no_subgroups || self.device.no_subgroups,
            threads: given.threads.or(self.device.threads),
            time_kernels: given.time_kernels,
            ..chooser.clone()
        }
    }

    /// Its file, and the files and folders in which it looks for inputs. They are what a build script
    /// gives to `cargo::rerun-if-changed`.
    pub fn watched(&self) -> Vec<PathBuf> {
        let patterns = self.jobs.iter().flat_map(|job| &job.inputs);
        let folders = patterns.map(|pattern| pattern.start(&self.root));
        [self.path.clone()].into_iter().chain(folders).collect()
    }
}

struct ProjectText<'a> {
    text: &'a str,
    /// The keys of the device, from all tables so far.
    device: Keywords,
}

impl ProjectText<'_> {
    fn line<T>(&self, item: &Spanned<T>) -> usize {
        self.line_at(item.span().start)
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn project(mut self, path: &Path) -> Result<Project> {
        let top = DeTable::parse(self.text).map_err(|error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            let has_backslash = self.text.lines().nth(line - 1).is_some_and(|it| it.contains('\\'));
            let advice = if has_backslash { "write paths with /" } else { "mend the TOML" };
            wrong_at(line, format_args!("{}; {advice}", error.message()))
        })?;
        let mut top = top.into_inner();
        let (jobs, maps) = (top.remove("job"), top.remove("map"));
        let settings = self.settings(&top, &[keys::TOP, keys::DEVICE].concat(), "the project")?;
        let Some(jobs) = jobs else {
            return Err(Error::invalid("there is no job; add a [[job]] with its `inputs`"));
        };
        let Some(jobs) = jobs.get_ref().as_array() else {
            return Err(wrong_at(
                self.line(&jobs),
                "start each job with [[job]], in double brackets",
            ));
        };
        let jobs = jobs.iter().map(|job| self.job(job)).collect::<Result<_>>()?;
        let out_dir = settings.text("out-dir")?.unwrap_or(OUT_DIR.into());
        Ok(Project {
            path: path.into(),
            root: path.parent().unwrap_or(path).into(),
            out_dir: tidy(&out_dir).map_err(|cause| settings.wrong("out-dir", cause))?,
            deny_warnings: settings.switch("deny-warnings")?,
            jobs,
            maps: maps.map(|maps| self.maps(&maps)).transpose()?.unwrap_or_default(),
            device: self.device.device_options()?,
        })
    }

    fn job(&mut self, job: &Spanned<DeValue<'_>>) -> Result<ProjectJob> {
        let line = self.line(job);
        let table = job
            .get_ref()
            .as_table()
            .ok_or_else(|| wrong_at(line, "start each job with [[job]]"))?;
        let kind = table.get("command").map_or(Ok(JobKind::Bake), |name| {
            let kind = name.get_ref().as_str().unwrap_or_default().parse();
            kind.map_err(|error| wrong_at(self.line(name), error))
        })?;
        let known = [&kind.keys(), keys::JOB, keys::DEVICE].concat();
        let mut settings = self.settings(table, &known, kind.name())?;
        let patterns = |key: &str| {
            let is_empty = settings.value(key) == Some(&KeyValue::List(Vec::new()));
            let texts = if is_empty { None } else { settings.texts(key)? };
            let line = settings.line_of(key).unwrap_or(line);
            texts
                .iter()
                .flatten()
                .map(|text| InputPattern::new(text, line))
                .collect::<Result<Vec<_>>>()
        };
        let (inputs, exclude) = (patterns("inputs")?, patterns("exclude")?);
        if inputs.is_empty() {
            return Err(wrong_at(
                line,
                r#"this job has no inputs; add inputs = ["skies/*.exr"], say"#,
            ));
        }
        settings.values.retain(|key, _| !keys::JOB.contains(&key.as_str()));
        let job = ProjectJob { line, kind, inputs, exclude, settings };
        Recipe::all(&job, &job.settings).map(|_| job)
    }

    fn maps(&mut self, maps: &Spanned<DeValue<'_>>) -> Result<BTreeMap<String, (usize, Keywords)>> {
        const FORM: &str =
            r#"start a map's keys with its path in quotes, as in [map."skies/noon.exr"]"#;
        let mut all = BTreeMap::new();
        for (path, keys) in
            maps.get_ref().as_table().ok_or_else(|| wrong_at(self.line(maps), FORM))?
        {
            let line = self.line(path);
            // Without quotes, the dot of a name starts another table.
            let is_flat =
                |table: &&DeTable<'_>| table.values().all(|value| !value.get_ref().is_table());
            let table =
                keys.get_ref().as_table().filter(is_flat).ok_or_else(|| wrong_at(line, FORM))?;
            let path = tidy(path.get_ref()).map_err(|cause| wrong_at(line, cause))?;
            let settings = self.settings(table, &keys::of_maps(), "a map")?;
            if let Some((other, _)) = all.insert(path, (line, settings)) {
                return Err(wrong_at(
                    line,
                    format_args!("line {other} names this map too; join the two"),
                ));
            }
        }
        Ok(all)
    }

    /// `owner` is what the table is of, for a message.
    fn settings(&mut self, table: &DeTable<'_>, known: &[&str], owner: &str) -> Result<Keywords> {
        let mut settings = Keywords::default();
        for (key, value) in table {
            let (line, key) = (self.line(key), key.get_ref().as_ref());
            if !known.contains(&key) {
                let advice = keys::advice(key, known);
                return Err(wrong_at(
                    line,
                    format_args!("`{key}` is not a key of {owner}; {advice}"),
                ));
            }
            let value = KeyValue::new(value.get_ref()).ok_or_else(|| {
                wrong_at(line, format_args!("`{key}`: give text, a number, true, false or a list"))
            })?;
            let is_device = keys::DEVICE.contains(&key);
            let place = if is_device { &mut self.device } else { &mut settings };
            if let Some((other, _)) =
                place.values.insert(key.into(), (line, value.clone())).filter(|old| old.1 != value)
            {
                let cause = format!(
                    "`{key}` differs from line {other}, and a build has one device; keep one"
                );
                return Err(wrong_at(line, cause));
            }
        }
        settings.refuse_rivals().map(|()| settings)
    }
}
