//! Tells shbake's outputs from other people's files, where no lock does.

use std::path::Path;

use crate::read::image_format;
use crate::write::image::CONVERTED;
use crate::write::output::{DRAWN, holds, start_of};
use crate::write::source::FIRST_LINE;

/// An empty file counts, as nothing is lost with it.
pub(super) fn is_signed(file: &Path) -> bool {
    let Ok(start) = start_of(file) else { return false };
    if image_format(&start[..start.len().min(32)]).is_some() {
        return holds(&start, CONVERTED) || holds(&start, DRAWN);
    }
    let text = String::from_utf8_lossy(&start);
    let mut lines = text.lines().map(str::trim);
    let Some(first) = lines.next() else { return true };
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("sh9") => start.starts_with(b"SH9\0"),
        Some("cdf") => start.starts_with(b"SHCD"),
        Some("json") => {
            let keys = Vec::from_iter(lines.filter_map(|line| line.split('"').nth(1)));
            keys.first() == Some(&"version")
                && keys.windows(2).any(|pair| pair == ["convention", "axes"])
        }
        Some("txt") => {
            let is_table = first.contains(", convention ") && first.contains(", axes ");
            is_table || first.starts_with('(') && first.contains("); // ")
        }
        _ => first.strip_prefix("// ") == Some(FIRST_LINE),
    }
}
