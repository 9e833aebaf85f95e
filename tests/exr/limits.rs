//! Files that are cut short or claim too much get a message, and never the memory that they ask for.

use std::fs;
use std::process::Command;

use exr::prelude::*;

use super::files::{layer, refusal, save, shbake};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    support::trials![a_cut_file_is_called_truncated, huge_claims_are_refused_in_256_mib]
}

fn sky(compression: Compression) -> tempfile::NamedTempFile {
    let mut sky = layer((128, 64), &["R", "G", "B"], |c, x, y| (c + x * y) as f32);
    sky.encoding.compression = compression;
    save(&Image::from_layer(sky))
}

fn a_cut_file_is_called_truncated() -> Outcome {
    let file = sky(Compression::PIZ);
    let whole = fs::read(&file).unwrap();
    for length in [20, 330, whole.len() / 2, whole.len() - 1] {
        fs::write(&file, &whole[..length]).unwrap();
        let message = refusal(&mut shbake(&file, &[]));
        assert!(message.contains("truncated") && message.contains(file.path().to_str().unwrap()));
    }
    Ok(())
}

fn huge_claims_are_refused_in_256_mib() -> Outcome {
    let prlimit = support::program("prlimit")?;
    for compression in [Compression::ZIP16, Compression::PIZ, Compression::DWAB(None)] {
        let file = sky(compression);
        let whole = fs::read(&file).unwrap();
        for (width, height, cause) in
            [(65536, 32768, "truncated"), (1 << 24, 1 << 23, "limit"), (65536, 64, "")]
        {
            let mut bytes = whole.clone();
            for key in [&b"dataWindow\0box2i\0"[..], b"displayWindow\0box2i\0"] {
                let value =
                    bytes.windows(key.len()).position(|at| at == key).unwrap() + key.len() + 4;
                let corners: [i32; 4] = [0, 0, width - 1, height - 1];
                bytes[value..][..16].copy_from_slice(&corners.map(i32::to_le_bytes).concat());
            }
            fs::write(&file, bytes).unwrap();
            let bake = shbake(&file, &["--layout=panorama", "--threads=2"]);
            let mut capped = Command::new(&prlimit);
            capped
                .arg(format!("--data={}", 256 << 20))
                .arg(bake.get_program())
                .args(bake.get_args());
            let message = refusal(&mut capped);
            assert!(message.contains(cause) && !message.contains("memory"), "{message}");
        }
    }
    Ok(())
}
