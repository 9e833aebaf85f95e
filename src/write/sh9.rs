//! The binary `.sh9` file: a 16-byte header, the coefficients, and a JSON trailer.

use super::exported::Exported;
use super::json::{self, VERSION};
use crate::{Error, ErrorKind, Result};

pub(super) const MAGIC: &[u8; 4] = b"SH9\0";

pub(super) fn write(exported: &Exported) -> Result<Vec<u8>> {
    let trailer = json::trailer(exported);
    let count = |count: usize| {
        u32::try_from(count).map_err(|_| {
            Error::new(ErrorKind::TooLarge, "too many probes for one .sh9 file; split them up")
        })
    };
    let mut bytes = MAGIC.to_vec();
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend((exported.bands as u16).to_le_bytes());
    bytes.extend(count(exported.probes.len())?.to_le_bytes());
    bytes.extend(count(trailer.len())?.to_le_bytes());
    let values = exported.probes.iter().flat_map(|probe| probe.rows.as_flattened());
    bytes.extend(values.flat_map(|value| value.to_le_bytes()));
    bytes.extend(trailer.bytes());
    Ok(bytes)
}
