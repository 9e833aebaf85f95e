//! One build: each task is skipped, found stale or baked.

use std::collections::HashSet;

use super::digest::hash_of;
use super::inputs::on_disk;
use super::recipe::Destination;
use super::signature::is_signed;
use super::stamps::{Hashing, Stamps};
use super::state::{Origin, Origins, State, StateFiles, Turn};
use super::tasks::{Task, Tasks};
use super::{BuildOptions, Project, as_key};
use crate::write::output::cannot_write;
use crate::write::{Finding, JobReport, JobStatus, RunReport};
use crate::{
    Baker, Environment, Error, ErrorKind, ReadOptions, Result, Setting, message, run_batch,
};

pub(super) struct Builder<'a> {
    baker: Baker,
    project: &'a Project,
    options: &'a BuildOptions,
    tasks: Tasks,
    files: StateFiles,
    state: State,
    stamps: Stamps,
    /// `None` for a check.
    turn: Option<Turn>,
}

impl<'a> Builder<'a> {
    pub fn new(baker: &Baker, project: &'a Project, options: &'a BuildOptions) -> Result<Self> {
        let given = options
            .out_dir
            .as_ref()
            .map(std::path::absolute)
            .transpose()
            .map_err(Error::reading)?;
        let out_dir = given.map_or(project.out_dir.clone(), |path| path.to_string_lossy().into());
        let files = StateFiles::new(&project.root.join(&out_dir));
        let stamps = Stamps::open(&project.root, &files.stamps());
        let find = || {
            let state = State::read(&files);
            let tasks = Tasks::find(project, &out_dir, &|path| state.vouches_for(path, &stamps))?;
            Ok::<_, Error>((state, tasks))
        };
        let (mut state, mut tasks) = find()?;
        tasks.check(
            project,
            &Vec::from_iter([&*files.lock].into_iter().chain(options.reserved.as_deref())),
        )?;
        let turn = (!options.check).then(|| files.take_turn()).transpose()?;
        // Another build may have gone first.
        if turn.is_some() && State::read(&files).0 != state.0 {
            (state, tasks) = find()?;
        }
        let baker = baker.clone().for_batch(tasks.all.len());
        Ok(Self { baker, project, options, tasks, files, state, stamps, turn })
    }

    pub fn run(mut self, finished: impl Fn(&JobReport, usize) + Sync) -> Result<RunReport> {
        let results = run_batch(&self.tasks.all, |task| {
            let mut job = JobReport::new(&task.input);
            let outcome = self.bring_up_to_date(task, &mut job);
            let origins = outcome.unwrap_or_else(|error| {
                let error = error.in_file(on_disk(&self.project.root, &task.input));
                job.error = Some(Finding::new(error.kind().code(), error.worded(as_key)));
                job.status = JobStatus::Failed;
                Origins::new()
            });
            if job.status != JobStatus::Failed {
                job.outputs.clone_from(&task.outputs);
            }
            finished(&job, self.tasks.all.len());
            (job, origins)
        });
        let (inputs, origins): (_, Vec<_>) = results.into_iter().unzip();
        self.state.0.extend(origins.into_iter().flatten());

        let planned: HashSet<_> = self.tasks.all.iter().flat_map(|task| &task.outputs).collect();
        // A file that is no longer as it was written has become the user's.
        let unplanned = self.state.0.keys().filter(|output| !planned.contains(output));
        let orphans = Vec::from_iter(
            unplanned.filter(|it| self.state.vouches_for(it, &self.stamps)).cloned(),
        );
        self.state
            .0
            .retain(|output, _| planned.contains(output) || orphans.binary_search(output).is_ok());
        if let Some(turn) = &self.turn {
            self.state.save(&self.files, turn)?;
            let cache = self.files.stamps();
            self.stamps.save(&cache).map_err(|error| cannot_write(&cache, error))?;
        }
        let denies = self.options.deny_warnings || self.project.deny_warnings;
        let denied = Finding::deny(self.tasks.warnings.iter().filter(|_| denies)).err();
        let error = denied.map(|error| Finding::new(error.kind().code(), error.worded(as_key)));
        Ok(RunReport { inputs, warnings: self.tasks.warnings, error, orphans })
    }

    /// Returns the origins of the outputs that it wrote.
    fn bring_up_to_date(&self, task: &Task, job: &mut JobReport) -> Result<Origins> {
        self.baker.cancellation.check()?;
        let (root, denies) = (
            &self.project.root,
            self.options.deny_warnings || self.project.deny_warnings || task.deny_warnings,
        );
        let approve = |own: &[Finding]| match denies {
            true => Finding::deny(own.iter().chain(&self.tasks.warnings)),
            false => Ok(()),
        };
        if task.files.len() == 1 && root.join(&task.input).is_dir() {
            let advice = format!(
                "this folder has no six faces; for the maps in it, write {}/*.exr, say",
                task.input
            );
            return Err(Error::new(ErrorKind::Layout, advice));
        }
        let version = env!("CARGO_PKG_VERSION");
        let recipe = hash_of(format!("{version};{}", task.recipe.canonical).as_bytes());

        job.reason = self.staleness(task, &recipe)?;
        if job.reason.is_none() {
            job.status = JobStatus::Unchanged;
            job.warnings =
                task.outputs.iter().flat_map(|it| self.state.0[it].warnings.clone()).collect();
            return approve(&job.warnings).map(|()| Origins::new());
        }
        let Some(turn) = &self.turn else {
            job.status = JobStatus::Stale;
            return Ok(Origins::new());
        };
        let files = Vec::from_iter(task.outputs.iter().map(|output| root.join(output)));
        let may_replace_any = self.may_replace(task)?;
        let destination =
            Destination { stem: &root.join(&task.stem), files: &files, may_replace_any };
        let hashings = self.start_hashing(task)?;
        let tap = if let [only] = &hashings[..] { only.tap() } else { None };
        let map = Environment::open(
            on_disk(root, &task.input),
            &ReadOptions { tap, ..task.recipe.read.clone() },
        )?;
        task.recipe.run(&self.baker, &map, &destination, |warnings| {
            job.warnings = warnings.iter().map(|it| Finding::of_warning(it, as_key)).collect();
            approve(&job.warnings)
        })?;

        let contents = contents_of(task, hashings)?;
        let (mut origins, mut warnings) = (Origins::new(), job.warnings.clone());
        for (output, file) in task.outputs.iter().zip(&files) {
            let hash = self.stamps.hash_anew(output).map_err(|error| cannot_write(file, error))?;
            let (input, warnings) = (task.input.clone(), std::mem::take(&mut warnings));
            let (contents, recipe) = (contents.clone(), recipe.clone());
            origins.insert(output.clone(), Origin { input, contents, recipe, hash, warnings });
        }
        turn.note(&origins).map_err(|error| cannot_write(&self.files.lock, error))?;
        job.status = JobStatus::Baked;
        Ok(origins)
    }

    fn start_hashing<'s>(&'s self, task: &'s Task) -> Result<Vec<Hashing<'s>>> {
        task.files.iter().map(|file| self.stamps.start(file).map_err(Error::reading)).collect()
    }

    /// Why a task has to be baked, if it has. The input is hashed only if nothing else tells.
    fn staleness(&self, task: &Task, recipe: &str) -> Result<Option<String>> {
        let because = |reason: &str| Ok(Some(reason.into()));
        let origins: Option<Vec<_>> = task.outputs.iter().map(|it| self.state.0.get(it)).collect();
        let origins = match origins {
            _ if self.options.force => return because("it is forced"),
            None => return because("it is new"),
            Some(origins) => origins,
        };
        if origins.iter().any(|origin| origin.recipe != recipe) {
            return because("its flags or shbake have changed");
        }
        let contents = contents_of(task, self.start_hashing(task)?)?;
        if origins.iter().any(|origin| origin.contents != contents || origin.input != task.input) {
            return because("the input has changed");
        }
        Ok(task.outputs.iter().zip(origins).find_map(|(output, origin)| {
            match self.stamps.hash(output) {
                Ok(hash) => (hash != origin.hash).then(|| format!("{output} was edited")),
                Err(_) => Some(format!("{output} is missing")),
            }
        }))
    }

    /// Whether all that is in the task's way is shbake's. Where a manifest cannot vouch for the rest, that
    /// is an error.
    fn may_replace(&self, task: &Task) -> Result<bool> {
        let unlisted = task.outputs.iter().filter(|output| !self.state.lists(output));
        let mut in_the_way =
            unlisted.map(|it| self.project.root.join(it)).filter(|it| it.is_file());
        if self.options.force || task.force {
            return Ok(true);
        }
        if task.recipe.has_manifest() {
            return Ok(in_the_way.next().is_none());
        }
        let Some(stranger) = in_the_way.find(|file| !is_signed(file)) else { return Ok(true) };
        let message = message!(
            "shbake did not write this file; move it, choose another ",
            Setting::Folder.set(),
            ", or use ",
            Setting::Force.set()
        );
        Err(Error::invalid(message).in_file(stranger))
    }
}

/// The faces' names count too, as those say which face each is.
fn contents_of(task: &Task, hashings: Vec<Hashing<'_>>) -> Result<String> {
    let hashes = hashings.into_iter().map(|hashing| hashing.finish().map_err(Error::reading));
    let mut hashes = hashes.collect::<Result<Vec<_>>>()?;
    if hashes.len() == 1 {
        return Ok(hashes.remove(0));
    }
    let faces = task.files.iter().zip(hashes).map(|(file, hash)| format!("{file}={hash};"));
    Ok(hash_of(String::from_iter(faces).as_bytes()))
}
