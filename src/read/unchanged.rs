//! Notices a file that is written to while it is read, which would give a mix of two maps.

use std::fs::{File, Metadata};
use std::sync::Arc;

use crate::texels::{SampleFormat, Sink, Texels};
use crate::{Error, ErrorKind, Result};

/// An open file, and how it was when it was opened.
#[derive(Clone)]
pub(super) struct Stamp {
    file: Arc<File>,
    opened: Arc<Metadata>,
}

impl Stamp {
    pub fn new(file: Arc<File>, opened: Metadata) -> Self {
        Self { file, opened: opened.into() }
    }

    /// A change also explains whatever damage the reading met.
    pub fn vouch_for<T>(&self, outcome: Result<T>) -> Result<T> {
        if self.file.metadata().is_ok_and(|now| was_written(&self.opened, &now)) {
            let message = "the file changed while it was being read; run again once it is whole";
            return Err(Error::new(ErrorKind::Io, message));
        }
        outcome
    }

    pub fn guard<'a>(&self, texels: Box<dyn Texels + 'a>) -> Box<dyn Texels + 'a> {
        Box::new(Unchanged { texels, stamp: self.clone() })
    }
}

fn was_written(then: &Metadata, now: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // A copy can put the time of writing back, but not that of the last change. That one also
        // moves with links and permissions, as when a new file is renamed over this one.
        let status = |m: &Metadata| (m.nlink(), m.mode(), m.uid(), m.gid());
        let changed = |m: &Metadata| (m.ctime(), m.ctime_nsec());
        if status(then) == status(now) && changed(then) != changed(now) {
            return true;
        }
    }
    then.len() != now.len() || then.modified().ok() != now.modified().ok()
}

struct Unchanged<'a> {
    texels: Box<dyn Texels + 'a>,
    stamp: Stamp,
}

impl Texels for Unchanged<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.stamp.vouch_for(self.texels.stream(sink))
    }
}
