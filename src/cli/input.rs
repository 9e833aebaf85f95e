//! From the paths on the command line to opened inputs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use shbake::write::Convention;
use shbake::{Environment, Layout, Lighting, ReadOptions};

use super::failure::{Failure, Outcome};
use crate::write::output::folder_name;

const STDIN: &str = "standard input";

/// Far more paths than a list ever has, so that a map given as one is refused at once.
const LONGEST_LIST: u64 = 16 << 20;

/// What one job reads.
pub enum Input {
    Stdin,
    /// An image, a folder of faces, a `.sh9` file or its JSON.
    Path(PathBuf),
    /// A cube's faces, or the files of a baked folder.
    Several(Vec<PathBuf>),
}

pub enum Opened {
    Map(Box<Environment<'static>>),
    Stored(Lighting, Convention),
}

/// The command line's paths with each `@list` replaced by its lines.
#[derive(Default)]
pub struct Paths {
    pub inputs: Vec<PathBuf>,
    pub lists: Vec<PathBuf>,
}

impl Paths {
    pub fn expand(arguments: &[PathBuf]) -> Outcome<Self> {
        let mut paths = Self::default();
        for argument in arguments {
            match argument.to_str().and_then(|text| text.strip_prefix('@')) {
                Some(list) if !argument.exists() => {
                    paths.inputs.extend(read_list(list.as_ref())?);
                    paths.lists.push(list.into());
                }
                _ => paths.inputs.push(argument.clone()),
            }
        }
        Ok(paths)
    }

    /// The one environment that these paths name. `several` says what to do about more than one.
    pub fn single(&self, options: &ReadOptions, several: &str) -> Outcome<Input> {
        let mut as_faces = options.clone();
        as_faces.layout.get_or_insert(Layout::Faces);
        match self.inputs.as_slice() {
            [path] if path == "-" => Ok(Input::Stdin),
            [path] => Ok(Input::Path(path.clone())),
            paths if Environment::are_one_cube(paths, options) => {
                Ok(Input::Several(paths.to_vec()))
            }
            [first, ..] if first != "-" && !first.exists() => Err(Failure::usage(
                "no such file or command; a command comes first, before its flags",
            )
            .about(first)),
            paths @ [first, ..] if Environment::are_one_cube(paths, &as_faces) => Err(Failure::usage(format!(
                "6 inputs were given, and they are not one cube's faces by their names; pass --layout faces if they are +X -X +Y -Y +Z -Z in turn, or else {several}"
            ))
            .about(first)),
            paths => Err(Failure::usage(format!(
                "{} inputs were given, and they are not one cube's faces; {several}",
                paths.len()
            ))),
        }
    }
}

/// One path a line. Quotes around it, blank lines and lines that start with `#` are dropped,
/// unless the line as it stands is the name of a file.
fn read_list(list: &Path) -> Outcome<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    let read =
        File::open(list).and_then(|file| file.take(LONGEST_LIST + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Failure::job(list, format!("cannot read the list: {error}; check the path after @"))
    })?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') || bytes.len() as u64 > LONGEST_LIST {
        return Err(Failure::job(
            list,
            "this is not a list of paths in UTF-8, of up to 16 MiB; save it as UTF-8, one path a line",
        ));
    }
    let path_in = |line: &str| {
        let trimmed = line.trim();
        let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let is_comment = trimmed.is_empty() || trimmed.starts_with('#');
        let existing = [line, trimmed].into_iter().find(|name| Path::new(name).exists());
        existing.or((!is_comment).then_some(unquoted.unwrap_or(trimmed))).map(PathBuf::from)
    };
    let paths: Vec<_> = text.split(['\r', '\n']).filter_map(path_in).collect();
    if paths.is_empty() {
        return Err(Failure::job(list, "the list is empty; give one path a line"));
    }
    Ok(paths)
}

impl Input {
    /// For messages.
    pub fn name(&self) -> &Path {
        match self {
            Self::Stdin => Path::new(STDIN),
            Self::Path(path) => path,
            Self::Several(paths) => &paths[0],
        }
    }

    /// What outputs and symbols are named after: a file's name less its extension, or a folder's.
    pub fn stem(&self) -> OsString {
        let stem = match self {
            Self::Stdin => None,
            Self::Path(path) if path.is_dir() => folder_name(path),
            Self::Path(path) => {
                path.file_stem().filter(|&stem| stem != "." && stem != "..").map(Into::into)
            }
            Self::Several(paths) => paths[0].parent().and_then(folder_name),
        };
        stem.unwrap_or_else(|| "environment".into())
    }

    /// The files that the job will read, as far as their names tell.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Stdin => Vec::new(),
            Self::Path(path) => Environment::files_at(path),
            Self::Several(paths) => paths.clone(),
        }
    }

    /// Reads the headers, and returns every file that the job will read as well.
    pub fn open(&self, options: &ReadOptions) -> Outcome<(Opened, Vec<PathBuf>)> {
        let environment = match self {
            Self::Stdin => return Ok((self.named(open_stdin(options))?, Vec::new())),
            Self::Path(path) if holds_coefficients(path) => {
                let bytes = fs::read(path)
                    .map_err(|error| Failure::job(path, format!("cannot read: {error}")))?;
                return Ok((self.named(open_stored(&bytes))?, vec![path.clone()]));
            }
            Self::Path(path) => Environment::open(path, options)?,
            Self::Several(paths) => Environment::open_faces(paths, options)?,
        };
        let files = environment.files().to_vec();
        Ok((Opened::Map(Box::new(environment)), files))
    }

    /// For commands that need texels.
    pub fn open_map(&self, options: &ReadOptions) -> Outcome<Environment<'static>> {
        match self.open(options)?.0 {
            Opened::Map(environment) => Ok(*environment),
            Opened::Stored(..) => Err(Failure::usage(format!(
                "{}: a .sh9 file has no texels, nor has its JSON; give the map that it was baked from",
                self.name().display()
            ))),
        }
    }

    /// Puts this input's name before a failure that names no file.
    pub fn named<T>(&self, outcome: Result<T, impl Into<Failure>>) -> Outcome<T> {
        outcome.map_err(|failure| failure.into().about(self.name()))
    }
}

/// A pipe is left unread, as its first bytes could not be put back.
fn holds_coefficients(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(start_of).is_ok_and(|it| Lighting::is_stored(&it))
}

fn start_of(input: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(64).read_to_end(&mut start).map(|_| start)
}

fn open_stdin(options: &ReadOptions) -> Outcome<Opened> {
    if io::stdin().is_terminal() {
        return Err(Failure::usage("it is a terminal; pipe an image in, or give its path"));
    }
    let unreadable =
        |error: io::Error| Failure::job(STDIN.as_ref(), format!("cannot read: {error}"));
    let mut bytes = start_of(io::stdin()).map_err(unreadable)?;
    if !Lighting::is_stored(&bytes) {
        return Ok(Opened::Map(Box::new(Environment::from_reader(
            bytes.chain(io::stdin()),
            options,
        )?)));
    }
    io::stdin().read_to_end(&mut bytes).map_err(unreadable)?;
    open_stored(&bytes)
}

fn open_stored(bytes: &[u8]) -> Outcome<Opened> {
    let (lighting, convention) = Lighting::from_sh9_with_convention(bytes)?;
    Ok(Opened::Stored(lighting, convention))
}
