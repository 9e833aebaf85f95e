//! KTX 1 cubes of R11G11B10, with the header that cmgen writes and Filament expects.

use super::Packed;
use crate::write::Pieces;

const IDENTIFIER: &[u8] = b"\xabKTX 11\xbb\r\n\x1a\n";
const ENDIANNESS: u32 = 0x0403_0201;
const GL_RGB: u32 = 0x1907;
const GL_R11F_G11F_B10F: u32 = 0x8c3a;

/// `sh` is the text of the key that Filament takes its irradiance from.
pub(crate) fn write(mut cube: Packed, sh: Option<&str>) -> Pieces {
    let keys = sh.map(|text| key_and_value("sh", text.as_bytes())).unwrap_or_default();
    // Filament reads the internal format from the fields of the type and the base format too.
    let formats = [GL_R11F_G11F_B10F, 1, GL_RGB, GL_R11F_G11F_B10F, GL_R11F_G11F_B10F];
    let shape = [cube.size, cube.size, 0, 0, cube.face_count, cube.mips.len() as u32];
    let header = [&[ENDIANNESS][..], &formats, &shape, &[keys.len() as u32]].concat();
    let header = header.into_iter().flat_map(u32::to_le_bytes).chain(keys);
    let mut file = vec![IDENTIFIER.into(), header.collect()];
    for (mip, strips) in std::mem::take(&mut cube.mips).into_iter().enumerate() {
        file.push((cube.face_bytes(mip) as u32).to_le_bytes().into());
        file.extend(strips);
    }
    file
}

/// An entry of the metadata, which is the same in both versions of KTX.
pub(super) fn key_and_value(key: &str, value: &[u8]) -> Vec<u8> {
    let length = (key.len() + 1 + value.len()) as u32;
    let mut entry = [&length.to_le_bytes(), key.as_bytes(), b"\0", value].concat();
    entry.resize(entry.len().next_multiple_of(4), 0);
    entry
}
