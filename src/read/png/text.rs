//! The XMP packet among a PNG's text chunks. Writers put it before the texels or after them, where
//! the `png` crate would find it too late.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::read::picture::MAX_HEADER_BYTES;
use crate::read::source::FileBytes;

const KEYWORD: &[u8] = b"XML:com.adobe.xmp\0";
/// ImageMagick's, whose text is a name, a length, and then the packet in hexadecimal.
const RAW_KEYWORD: &[u8] = b"Raw profile type xmp\0";

pub(super) fn find_xmp(source: &FileBytes) -> Option<Vec<u8>> {
    let chunk_at = |at: u64| {
        let (mut head, mut buffer) = ([[0; 4]; 2], Vec::new());
        source.read_at(at, head.as_flattened_mut()).ok()?;
        let (len, kind) = (u64::from(u32::from_be_bytes(head[0])), head[1]);
        let is_text = matches!(&kind, b"iTXt" | b"tEXt" | b"zTXt") && len <= MAX_HEADER_BYTES;
        let content =
            source.bytes_at(at + 8, if is_text { len as usize } else { 0 }, &mut buffer).ok()?;
        Some((packet_in(&kind, content), kind, at + 12 + len))
    };
    let mut at = 8;
    loop {
        match chunk_at(at)? {
            (Some(packet), ..) => return Some(packet),
            (_, kind, _) if kind == *b"IDAT" => break,
            (.., next) => at = next,
        }
    }
    // The chunks of texels are thousands, so what follows them is sought from the file's end.
    let (len, mut buffer) = ((source.len() - at).min(1 << 16), Vec::new());
    let tail = source.bytes_at(source.len() - len, len as usize, &mut buffer).ok()?;
    let find = |keyword: &[u8]| tail.windows(keyword.len()).rposition(|window| window == keyword);
    let found = find(KEYWORD).or_else(|| find(RAW_KEYWORD))?;
    chunk_at((source.len() - len + found as u64).checked_sub(8)?)?.0
}

fn packet_in(kind: &[u8; 4], content: &[u8]) -> Option<Vec<u8>> {
    if let Some(rest) = content.strip_prefix(KEYWORD) {
        return text(kind, rest);
    }
    let raw = String::from_utf8(text(kind, content.strip_prefix(RAW_KEYWORD)?)?).ok()?;
    let digits: String = raw.split_whitespace().skip(2).collect();
    (0..digits.len() / 2)
        .map(|i| u8::from_str_radix(digits.get(2 * i..2 * i + 2)?, 16).ok())
        .collect()
}

/// From what follows a chunk's keyword.
fn text(kind: &[u8; 4], rest: &[u8]) -> Option<Vec<u8>> {
    let inflate =
        |packed| decompress_to_vec_zlib_with_limit(packed, MAX_HEADER_BYTES as usize).ok();
    match (kind, rest) {
        (b"zTXt", [_method, packed @ ..]) => inflate(packed),
        (b"iTXt", [is_packed, _method, rest @ ..]) => {
            // After a language and a translated keyword.
            let text = rest.splitn(3, |&byte| byte == 0).nth(2)?;
            if *is_packed == 0 { Some(text.into()) } else { inflate(text) }
        }
        _ => Some(rest.into()),
    }
}
