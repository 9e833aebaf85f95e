//! A zlib stream of a known length.

use super::{Fault, Result};

#[derive(Default)]
pub struct Inflate(fdeflate::Decompressor);

impl Inflate {
    pub fn decode(&mut self, packed: &[u8], bytes: &mut [u8]) -> Result<()> {
        *self = Self::default();
        let (_, length) = self.0.read(packed, bytes, 0, true).map_err(|_| Fault::UNDECODABLE)?;
        if self.0.is_done() && length == bytes.len() { Ok(()) } else { Err(Fault::LENGTH) }
    }
}
