//! An input's bytes, in a file or in memory, readable from many threads at once.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use super::rows::zeroed;
use crate::{Error, Result};

/// Is shown whatever is read from a file, with its offset.
#[derive(Clone)]
pub(crate) struct ReadTap(pub Arc<Listener>);

type Listener = dyn Fn(u64, &[u8]) + Send + Sync + std::panic::RefUnwindSafe;

impl std::fmt::Debug for ReadTap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("ReadTap")
    }
}

pub(crate) enum FileBytes<'a> {
    File { file: Arc<File>, len: u64, tap: Option<ReadTap> },
    Memory(Cow<'a, [u8]>),
}

impl FileBytes<'_> {
    pub fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Fills `buffer` from `offset` on, or reports a truncated file.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        Cursor { source: self, position: offset }.read_exact(buffer).map_err(Error::reading)
    }

    /// Reports a truncated file unless it holds `len` bytes from `offset` on.
    pub fn require(&self, offset: u64, len: u64) -> Result<()> {
        if offset.saturating_add(len) <= self.len() { Ok(()) } else { Err(Error::truncated()) }
    }

    /// Reports damage unless the file ends at `offset`, a line end aside. Raw texels have no other
    /// check, and a byte that was added among them shifts all that follow.
    pub fn require_end(&self, offset: u64) -> Result<()> {
        let spare = self.len() - offset;
        if spare <= 2
            && self.bytes_at(offset, spare as usize, &mut Vec::new())?.trim_ascii().is_empty()
        {
            return Ok(());
        }
        Err(Error::corrupt(format!(
            "{spare} bytes follow the last texel, as they do when a transfer converts line ends"
        )))
    }

    /// `len` bytes from `offset` on, which are copied to `buffer` only if they are not in memory.
    pub fn bytes_at<'s>(
        &'s self,
        offset: u64,
        len: usize,
        buffer: &'s mut Vec<u8>,
    ) -> Result<&'s [u8]> {
        self.require(offset, len as u64)?;
        if let Self::Memory(bytes) = self {
            return Ok(&bytes[offset as usize..][..len]);
        }
        if buffer.len() < len {
            *buffer = zeroed(len)?;
        }
        self.read_at(offset, &mut buffer[..len])?;
        Ok(&buffer[..len])
    }

    /// A copy of every byte.
    #[cfg(any(feature = "avif", feature = "basis"))]
    pub fn whole(&self) -> Result<Vec<u8>> {
        let mut bytes = zeroed(self.len() as usize)?;
        self.read_at(0, &mut bytes).map(|()| bytes)
    }

    /// A buffered reader from the first byte, with a position of its own.
    pub fn reader(&self) -> BufReader<impl Read + Seek + Send> {
        BufReader::new(Cursor { source: self, position: 0 })
    }
}

struct Cursor<'a> {
    source: &'a FileBytes<'a>,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.source.len() {
            return Ok(0);
        }
        let count = match self.source {
            #[cfg(unix)]
            FileBytes::File { file, .. } => {
                std::os::unix::fs::FileExt::read_at(&**file, buffer, self.position)?
            }
            #[cfg(windows)]
            FileBytes::File { file, .. } => {
                std::os::windows::fs::FileExt::seek_read(&**file, buffer, self.position)?
            }
            #[cfg(not(any(unix, windows)))]
            FileBytes::File { file, .. } => {
                // WebAssembly has one thread, so the file's own position will do.
                (&**file).seek(SeekFrom::Start(self.position))?;
                (&**file).read(buffer)?
            }
            FileBytes::Memory(bytes) => (&bytes[self.position as usize..]).read(buffer)?,
        };
        if let FileBytes::File { tap: Some(ReadTap(tap)), .. } = self.source {
            tap(self.position, &buffer[..count]);
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
