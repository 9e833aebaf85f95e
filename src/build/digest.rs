//! The hash of a file, from blocks that may come in any order.
//!
//! A first build hands it what the decoders read, while that is still in their cache. Reading each map
//! once more would add a good part of its bake.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::OnceLock;

use twox_hash::XxHash3_128;

/// Small beside a decoder's reads, whose ends lie anywhere.
const BLOCK: usize = 16 << 10;

/// How many are read at once.
const RUN: usize = 8;

pub(super) fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

pub(super) struct Digest {
    len: u64,
    blocks: Vec<OnceLock<[u8; 16]>>,
}

impl Digest {
    pub fn new(len: u64) -> Self {
        Self { len, blocks: vec![OnceLock::new(); len.div_ceil(BLOCK as u64) as usize] }
    }

    /// Takes the whole blocks among some of the file's bytes.
    pub fn take(&self, offset: u64, bytes: &[u8]) {
        let first = offset.div_ceil(BLOCK as u64);
        let aligned = bytes.get((first * BLOCK as u64 - offset) as usize..).unwrap_or_default();
        let ends_file = offset + bytes.len() as u64 == self.len;
        let whole = aligned.chunks(BLOCK).filter(|block| block.len() == BLOCK || ends_file);
        for (block, hash) in whole.zip(self.blocks.get(first as usize..).unwrap_or_default()) {
            hash.get_or_init(|| XxHash3_128::oneshot(block).to_le_bytes());
        }
    }

    /// Reads the blocks that it has not been given.
    pub fn finish(&self, mut file: File) -> io::Result<String> {
        let (mut buffer, mut hashes) = (Vec::new(), Vec::with_capacity(self.blocks.len()));
        for (index, block) in self.blocks.iter().enumerate() {
            if block.get().is_none() {
                let missing =
                    self.blocks[index..].iter().take(RUN).take_while(|it| it.get().is_none());
                let offset = index as u64 * BLOCK as u64;
                buffer
                    .resize(((missing.count() * BLOCK) as u64).min(self.len - offset) as usize, 0);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut buffer)?;
                self.take(offset, &buffer);
            }
            hashes.extend(block.get().copied());
        }
        Ok(hash_of(hashes.as_flattened()))
    }
}

#[test]
fn the_hash_owes_nothing_to_how_the_bytes_came() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in [0, 5, BLOCK, 20 * BLOCK + 77] {
        let bytes = Vec::from_iter((0..len).map(|_| random.u8(..)));
        let blocks =
            bytes.chunks(BLOCK).flat_map(|block| XxHash3_128::oneshot(block).to_le_bytes());
        let (expected, file) =
            (hash_of(&Vec::from_iter(blocks)), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, &bytes).unwrap();
        for reads in 0..20 {
            let digest = Digest::new(len as u64);
            for start in Vec::from_iter((0..reads).map(|_| random.usize(..=len))) {
                digest
                    .take(start as u64, &bytes[start..len.min(start + random.usize(..4 * BLOCK))]);
            }
            assert_eq!(digest.finish(file.reopen().unwrap()).unwrap(), expected);
        }
    }
}
