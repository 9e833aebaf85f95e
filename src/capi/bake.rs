//! From a file, its bytes or raw pixels to lighting.

use std::ffi::c_void;
use std::path::Path;

use super::arguments::{Text, free, growable, hand_over, items, required};
use super::lighting::ShbakeLighting;
use super::options::{ShbakeDeviceOptions, ShbakeOptions, ShbakePixels};
use super::status::{ShbakeStatus, c_warnings};
use crate::{Baker, Environment, ReadOptions, Result};

/// Keeps threads and a GPU between bakes. Several threads may use one at once.
pub struct ShbakeBaker(pub(super) Baker);

/// Makes a baker. No GPU is opened until a bake needs one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_baker_new(
    options: *const ShbakeDeviceOptions,
    out: Option<&mut *mut ShbakeBaker>,
) -> ShbakeStatus {
    hand_over(out, || {
        // SAFETY: the header's rules.
        let options = unsafe { growable(options, "options") }?;
        Baker::new(&options.device()?).map(ShbakeBaker)
    })
}

/// Frees a baker, or does nothing with NULL. The lighting that it baked stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_baker_free(baker: Option<Box<ShbakeBaker>>) {
    free(baker);
}

/// Bakes an image, or a folder of six faces. A NULL baker is a default one for this call alone.
/// Its threads stay until the process ends, so never unload the library after a bake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_bake_file(
    baker: Option<&ShbakeBaker>,
    path: Text,
    options: *const ShbakeOptions,
    out: Option<&mut *mut ShbakeLighting>,
) -> ShbakeStatus {
    hand_over(out, || {
        // SAFETY: the header's rules.
        let options = unsafe { growable(options, "options") }?;
        bake(baker, &options, |read| Environment::open(as_path(&path)?, read))
    })
}

/// Bakes the content of an image file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_bake_bytes(
    baker: Option<&ShbakeBaker>,
    bytes: *const c_void,
    length: usize,
    options: *const ShbakeOptions,
    out: Option<&mut *mut ShbakeLighting>,
) -> ShbakeStatus {
    hand_over(out, || {
        // SAFETY: the header's rules.
        let (bytes, options) =
            unsafe { (items(bytes.cast::<u8>(), length, "bytes")?, growable(options, "options")?) };
        bake(baker, &options, |read| Environment::from_bytes(bytes, read))
    })
}

/// Bakes texels that are in memory, without copying them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_bake_pixels(
    baker: Option<&ShbakeBaker>,
    pixels: *const ShbakePixels,
    options: *const ShbakeOptions,
    out: Option<&mut *mut ShbakeLighting>,
) -> ShbakeStatus {
    hand_over(out, || {
        required((!pixels.is_null()).then_some(()), "pixels")?;
        // SAFETY: the header's rules.
        let (described, options) =
            unsafe { (growable(pixels, "pixels")?, growable(options, "options")?) };
        // SAFETY: the header's rules.
        let pixels = unsafe { described.pixels() }?;
        bake(baker, &options, |read| Environment::from_pixels(pixels, read))
    })
}

fn bake<'a>(
    baker: Option<&ShbakeBaker>,
    options: &ShbakeOptions,
    open: impl FnOnce(&ReadOptions) -> Result<Environment<'a>>,
) -> Result<ShbakeLighting> {
    let (bake_options, adjustments) = (options.bake()?, options.adjustments()?);
    adjustments.check(bake_options.bands)?;
    let default = Baker::default();
    let baker = baker.map_or(&default, |baker| &baker.0);
    let mut baked = baker.bake(&open(&options.read()?)?, &bake_options)?;
    adjustments.apply(&mut baked.lighting)?;
    Ok(ShbakeLighting { warnings: c_warnings(&baked.report.warnings), lighting: baked.lighting })
}

#[cfg(unix)]
pub(super) fn as_path(path: &Text) -> Result<&Path> {
    use std::os::unix::ffi::OsStrExt;
    Ok(std::ffi::OsStr::from_bytes(required(path.bytes(), "path")?).as_ref())
}

#[cfg(not(unix))]
pub(super) fn as_path(path: &Text) -> Result<&Path> {
    Ok(required(path.get("path")?, "path")?.as_ref())
}
