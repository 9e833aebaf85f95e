//! The text at the start of a Radiance file.

use std::io::{BufRead, Read};

use glam::DVec3;

use crate::color::primaries::{self, Chromaticities};
use crate::read::picture::{MAX_HEADER_BYTES, checked_size, header_too_long, unsupported};
use crate::read::rows::Orientation;
use crate::read::source::FileBytes;
use crate::{Error, Result, Warning, WarningKind};

pub(super) struct RadianceHeader {
    /// The length of a scan line, and their number.
    pub size: (u32, u32),
    pub orientation: Orientation,
    pub is_xyz: bool,
    pub primaries: Option<Chromaticities>,
    /// The product of the `EXPOSURE` and `COLORCORR` lines.
    pub exposure: DVec3,
    pub warnings: Vec<Warning>,
    /// Where the first scan line starts.
    pub len: u64,
}

impl RadianceHeader {
    pub fn read(source: &FileBytes) -> Result<Self> {
        let mut reader = source.reader().take(MAX_HEADER_BYTES);
        let (mut is_xyz, mut primaries, mut exposure) = (false, None, DVec3::ONE);
        let mut not_applied = Vec::new();
        let is_factor = |number: &f64| number.is_normal() && *number > 0.0;
        let mut after_blank = false;
        let mut line = Vec::new();
        let (size, orientation) = loop {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(Error::reading)?;
            if !line.ends_with(b"\n") {
                return Err(if reader.limit() == 0 {
                    header_too_long()
                } else {
                    Error::truncated()
                });
            }
            let text = String::from_utf8_lossy(line.trim_ascii());
            // The size follows a blank line, but some writers leave others among their comments.
            if after_blank && text.starts_with(['-', '+']) {
                break resolution(&text)?;
            }
            after_blank = text.is_empty();
            let Some((key, value)) = text.split_once('=') else { continue };
            let numbers: Option<Vec<f64>> =
                value.split_whitespace().map(|word| word.parse().ok()).collect();
            match (key.trim_end(), numbers.as_deref()) {
                ("FORMAT", _) => match value.trim() {
                    "32-bit_rle_rgbe" => is_xyz = false,
                    "32-bit_rle_xyze" => is_xyz = true,
                    other => {
                        return Err(unsupported(format_args!(
                            "the Radiance format {:?}",
                            shortened(other)
                        )));
                    }
                },
                ("PRIMARIES", Some(xy)) if xy.iter().all(|&value| value == 0.0) => primaries = None,
                ("PRIMARIES", Some(&[rx, ry, gx, gy, bx, by, wx, wy])) => {
                    primaries = Some(primaries::stated([[rx, ry], [gx, gy], [bx, by], [wx, wy]]));
                }
                ("EXPOSURE", Some([0.0])) => {}
                ("EXPOSURE", Some(&[factor])) if is_factor(&factor) => exposure *= factor,
                ("COLORCORR", Some(factors @ [_, _, _])) if factors.iter().all(is_factor) => {
                    exposure *= DVec3::from_slice(factors);
                }
                (key @ ("PRIMARIES" | "EXPOSURE" | "COLORCORR"), _) => {
                    not_applied.push(format!("the {key} line"));
                }
                _ => {}
            }
        };
        not_applied.sort();
        not_applied.dedup();
        let warnings = not_applied.iter().map(|what| {
            let message = format!("{what} is damaged, and is not applied");
            Warning::new(WarningKind::IgnoredMetadata, message)
        });
        let len = MAX_HEADER_BYTES - reader.limit();
        Ok(Self {
            size,
            orientation,
            is_xyz,
            primaries,
            exposure,
            warnings: warnings.collect(),
            len,
        })
    }
}

/// Reads a line such as "-Y 512 +X 1024": the axis across the scan lines, then the one along them.
fn resolution(line: &str) -> Result<((u32, u32), Orientation)> {
    let damaged = || Error::corrupt(format!("{:?} is not a Radiance size line", shortened(line)));
    let [across, lines, along, length] = Vec::from_iter(line.split_whitespace())[..] else {
        return Err(damaged());
    };
    let transpose = match (across, along) {
        ("-Y" | "+Y", "-X" | "+X") => false,
        ("-X" | "+X", "-Y" | "+Y") => true,
        _ => return Err(damaged()),
    };
    let (Ok(length), Ok(lines)) = (length.parse(), lines.parse()) else { return Err(damaged()) };
    // Y points up, so an upright image runs along −Y and +X.
    let [flip_x, flip_y] = [along, across].map(|axis| matches!(axis, "+Y" | "-X"));
    Ok((checked_size(length, lines)?, Orientation { flip_x, flip_y, transpose }))
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
