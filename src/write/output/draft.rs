//! An output's new content while it is being made. Nobody sees any of it before it is whole.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::PathBuf;

use super::staged::{Litter, Staged};
use super::{Output, Pieces, cannot_write};
use crate::Result;

/// The disk is asked to start on a file each time that it has grown by so much.
const FLUSH_BYTES: u64 = 4 << 20;

pub(crate) struct Draft<'a> {
    output: &'a Output,
    body: Body,
    length: u64,
}

enum Body {
    File(File, Staged),
    /// A stream cannot take anything back.
    Held(Pieces),
}

impl<'a> Draft<'a> {
    /// A file's goes under the `temporary` name, or a random one.
    pub fn new(output: &'a Output, temporary: Option<PathBuf>) -> Result<Self> {
        let file = output.target().map(|target| Staged::start(target, temporary)).transpose();
        let body = match file.map_err(|error| cannot_write(&output.path, error))? {
            Some((file, staged)) => Body::File(file, staged),
            None => Body::Held(Vec::new()),
        };
        Ok(Self { output, body, length: 0 })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let before = self.length;
        self.length += bytes.len() as u64;
        match &mut self.body {
            Body::Held(pieces) => pieces.push(bytes.into()),
            Body::File(file, _) => {
                file.write_all(bytes).map_err(|error| cannot_write(&self.output.path, error))?;
                if before / FLUSH_BYTES < self.length / FLUSH_BYTES {
                    start_flushing(file);
                }
            }
        }
        Ok(())
    }

    /// Replaces what was appended first with as many bytes. Nothing can be appended after this.
    pub fn rewrite_start(&mut self, bytes: Vec<u8>) -> Result<()> {
        match &mut self.body {
            Body::Held(pieces) => pieces[0] = bytes,
            Body::File(file, _) => {
                let written = file.rewind().and_then(|()| file.write_all(&bytes));
                written.map_err(|error| cannot_write(&self.output.path, error))?;
            }
        }
        Ok(())
    }
}

/// A whole file on the disk, beside its output.
pub(super) struct FinishedFile<'a> {
    pub output: &'a Output,
    staged: Staged,
}

impl FinishedFile<'_> {
    pub fn commit(&self, litter: &mut Litter) -> Result<()> {
        self.staged.commit(litter).map_err(|error| cannot_write(&self.output.path, error))
    }
}

/// Puts the files on the disk, and then sends the streams theirs.
pub(super) fn finish_all(drafts: Vec<Draft<'_>>) -> Result<Vec<FinishedFile<'_>>> {
    let (mut files, mut streams) = (Vec::new(), Vec::new());
    for Draft { output, body, .. } in drafts {
        match body {
            Body::File(file, staged) => {
                let staged =
                    staged.finish(file).map_err(|error| cannot_write(&output.path, error))?;
                files.push(FinishedFile { output, staged });
            }
            Body::Held(pieces) => streams.push((output, pieces)),
        }
    }
    streams.iter().try_for_each(|(output, pieces)| output.send(pieces))?;
    Ok(files)
}

/// No file is replaced until all are on the disk, and then in the order given.
pub(crate) fn commit_all(drafts: Vec<Draft<'_>>) -> Result<()> {
    let files = finish_all(drafts)?;
    let mut litter = Litter::lock();
    files.iter().try_for_each(|file| file.commit(&mut litter))
}

/// So that the last sync has little left to wait for. That one reports any failure.
fn start_flushing(file: &File) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and the call takes no pointers.
    unsafe {
        libc::sync_file_range(
            std::os::fd::AsRawFd::as_raw_fd(file),
            0,
            0,
            libc::SYNC_FILE_RANGE_WRITE,
        );
    }
    #[cfg(not(target_os = "linux"))]
    let _ = file;
}
