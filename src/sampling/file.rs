//! The file of sampling tables: four little-endian words, the marginal, then the conditionals.

use super::SamplingTables;
use crate::{Error, ErrorKind, Result};

const MAGIC: [u8; 4] = *b"SHCD";
const VERSION: u32 = 1;

impl SamplingTables {
    /// The whole file, which an engine can upload as it is.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [u32::from_le_bytes(MAGIC), VERSION, self.width(), self.height()];
        let entries =
            self.marginal.iter().chain(&self.conditional).map(|entry| entry.to_le_bytes());
        header.map(u32::to_le_bytes).into_iter().chain(entries).collect::<Vec<_>>().into_flattened()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(&MAGIC) {
            let message = "these are not sampling tables; write some with `shbake cdf`";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let (words, stray) = bytes.as_chunks::<4>();
        let (header, entries) = words.split_first_chunk::<4>().ok_or_else(Error::truncated)?;
        let [_, version, width, height] = header.map(u32::from_le_bytes);
        if version != VERSION {
            let message =
                format!("the tables are of version {version}; upgrade shbake to read them");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let expected = (u64::from(width) + 1) * u64::from(height);
        if width == 0 || height == 0 || entries.len() as u64 != expected || !stray.is_empty() {
            return Err(Error::corrupt(format_args!(
                "the file's length does not fit tables of {width}×{height}"
            )));
        }
        let mut marginal: Vec<f32> = entries.iter().copied().map(f32::from_le_bytes).collect();
        let conditional = marginal.split_off(height as usize);
        let is_cumulative = |row: &[f32]| row[0] >= 0.0 && row.is_sorted() && row.ends_with(&[1.0]);
        if !(is_cumulative(&marginal) && conditional.chunks(width as usize).all(is_cumulative)) {
            return Err(Error::corrupt("a table does not rise from 0 to 1"));
        }
        Ok(Self::new(marginal, conditional))
    }
}
