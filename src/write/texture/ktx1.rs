//! KTX 1 cubes of R11G11B10.

use super::Packed;
use crate::write::Pieces;

const IDENTIFIER: &[u8] = b"\xabKTX 11\xbb\r\n\x1a\n";
const ENDIANNESS: u32 = 0x0403_0201;
const GL_RGB: u32 = 0x1907;
const GL_R11F_G11F_B10F: u32 = 0x8c3a;
const GL_UNSIGNED_INT_10F_11F_11F_REV: u32 = 0x8c3b;

pub(crate) fn write(cube: Packed) -> Pieces {
    let formats = [GL_UNSIGNED_INT_10F_11F_11F_REV, 4, GL_RGB, GL_R11F_G11F_B10F, GL_RGB];
    with_header(cube, formats, Vec::new())
}

/// Filament reads the internal format from the fields of the type and the base format too, which no other
/// reader allows. It takes its irradiance from the key `sh`.
pub(crate) fn write_as_cmgen(cube: Packed, sh: Option<&[[f32; 3]]>) -> Pieces {
    let text =
        sh.map(|rows| String::from_iter(rows.iter().map(|[r, g, b]| format!("{r} {g} {b}\n"))));
    let keys = text.map(|text| key_and_value("sh", text.as_bytes())).unwrap_or_default();
    with_header(cube, [GL_R11F_G11F_B10F, 1, GL_RGB, GL_R11F_G11F_B10F, GL_R11F_G11F_B10F], keys)
}

/// The formats are the type, its size, the format, the internal one and the base one.
fn with_header(mut cube: Packed, formats: [u32; 5], keys: Vec<u8>) -> Pieces {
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
