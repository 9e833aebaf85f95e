//! Each input of each job with its outputs, found and checked before any work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::inputs::{joined, on_disk, tidy};
use super::keys::nearest;
use super::project::{Project, ProjectJob};
use super::recipe::Recipe;
use crate::keywords::Keywords;
use crate::write::{Finding, Plan};
use crate::{Environment, Result, WarningKind};

/// Its paths are the project's own.
pub(super) struct Task {
    pub input: String,
    /// The input, or its six faces.
    pub files: Vec<String>,
    pub recipe: Recipe,
    /// The outputs' path without an extension.
    pub stem: String,
    pub outputs: Vec<String>,
    pub force: bool,
    pub deny_warnings: bool,
    /// Of its job.
    line: usize,
}

pub(super) struct Tasks {
    pub all: Vec<Task>,
    /// Of what in the project has no effect.
    pub warnings: Vec<Finding>,
}

impl Tasks {
    /// What an earlier build wrote is no input, wherever it lies.
    pub fn find(
        project: &Project,
        out_dir: &str,
        is_output: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut tasks = Self { all: Vec::new(), warnings: Vec::new() };
        let mut used_keys = BTreeSet::new();
        for job in &project.jobs {
            let keys = job.kind.keys();
            for input in tasks.inputs_of(project, job, out_dir, is_output)? {
                let own = project.maps.get(&input).map(|(_, own)| own);
                let taken = own
                    .iter()
                    .flat_map(|own| own.values.keys())
                    .filter(|key| keys.contains(&key.as_str()));
                used_keys.extend(taken.map(|key| (input.clone(), key)));
                let settings = job.settings.overridden(own.unwrap_or(&Keywords::default()), &keys);
                tasks
                    .add(project, job, &input, &settings, out_dir)
                    .map_err(|error| error.in_file(&project.path))?;
            }
        }
        for (path, (line, own)) in &project.maps {
            let inputs = || tasks.all.iter().map(|task| task.input.as_str());
            if !inputs().any(|input| input == path) {
                let other =
                    nearest(path, inputs()).map(|other| format!("; the nearest input is {other}"));
                let cause = format!("no job takes {path}{}", other.unwrap_or_default());
                tasks.warn(project, WarningKind::Inputs, *line, &cause);
                continue;
            }
            for (key, (line, _)) in
                own.values.iter().filter(|(key, _)| !used_keys.contains(&(path.clone(), key)))
            {
                let cause = format!("`{key}` has no effect, as no job of this map takes it");
                tasks.warn(project, WarningKind::UnusedOption, *line, &cause);
            }
        }
        Ok(tasks)
    }

    fn warn(&mut self, project: &Project, kind: WarningKind, line: usize, cause: &str) {
        let message = format!("{}: line {line}: {cause}", project.path.display());
        self.warnings.push(Finding::new(kind.code(), message));
    }

    fn inputs_of(
        &mut self,
        project: &Project,
        job: &ProjectJob,
        out_dir: &str,
        is_output: &dyn Fn(&str) -> bool,
    ) -> Result<BTreeSet<String>> {
        let (mut inputs, outputs) = (BTreeSet::new(), on_disk(&project.root, out_dir));
        for pattern in &job.inputs {
            let found = pattern.find(&project.root, outputs.is_dir().then_some(&outputs))?;
            let found = Vec::from_iter(found.into_iter().filter(|path| !is_output(path)));
            if found.is_empty() {
                let cause = format!(
                    "nothing matches {}; paths are relative to this file, and no output is an input",
                    pattern.text
                );
                self.warn(project, WarningKind::Inputs, pattern.line, &cause);
            }
            inputs.extend(found);
        }
        inputs.retain(|input| !job.exclude.iter().any(|it| it.covers(input)));
        // The faces of a folder that is an input are no maps of their own.
        let is_face = |input: &&String| {
            input.rsplit_once('/').is_some_and(|(folder, _)| inputs.contains(folder))
        };
        Ok(inputs.iter().filter(|input| !is_face(input)).cloned().collect())
    }

    fn add(
        &mut self,
        project: &Project,
        job: &ProjectJob,
        input: &str,
        settings: &Keywords,
        out_dir: &str,
    ) -> Result<()> {
        let path = on_disk(&project.root, input);
        let face = |face: PathBuf| {
            joined([input, &face.file_name().unwrap_or_default().to_string_lossy()])
        };
        let files = match Environment::files_at(&path) {
            faces if faces.len() > 1 => faces.into_iter().map(face).collect(),
            _ => vec![input.to_owned()],
        };
        let own_dir = settings.text("out-dir")?.map(|folder| tidy(&folder));
        let own_dir = own_dir.transpose().map_err(|cause| settings.wrong("out-dir", cause))?;
        let mirrored = mirrored(input, path.is_dir());
        for recipe in Recipe::all(job, settings)? {
            let stem = joined([own_dir.as_deref().unwrap_or(out_dir), recipe.folder, &mirrored]);
            let endings = recipe.endings(stem.rsplit('/').next().unwrap_or_default());
            self.all.push(Task {
                input: input.into(),
                files: files.clone(),
                outputs: endings.iter().map(|ending| format!("{stem}{ending}")).collect(),
                recipe,
                stem,
                force: settings.switch("force")?,
                deny_warnings: settings.switch("deny-warnings")?,
                line: job.line,
            });
        }
        Ok(())
    }

    /// Refuses outputs that would land on an input, on one another, or on one of the `other` outputs.
    pub fn check(&self, project: &Project, others: &[&Path]) -> Result<()> {
        let mut plan = Plan::default();
        plan.reads(&project.path);
        let files = BTreeSet::from_iter(self.all.iter().flat_map(|task| &task.files));
        files.into_iter().for_each(|file| plan.reads(project.root.join(file)));
        for task in &self.all {
            let job = format!("{} (line {})", task.input, task.line);
            task.outputs.iter().try_for_each(|file| plan.writes(project.root.join(file), &job))?;
        }
        others.iter().try_for_each(|file| plan.writes(file, "the build itself"))
    }
}

/// An input's place in the tree of outputs, without its extension. It never leads out of that tree.
fn mirrored(input: &str, is_folder: bool) -> String {
    let stem = if is_folder { input.into() } else { Path::new(input).with_extension("") };
    let stem = stem.to_string_lossy();
    let inside =
        joined(stem.split('/').filter(|part| ![".", ".."].contains(part) && !part.ends_with(':')));
    if inside.is_empty() { "environment".into() } else { inside }
}
