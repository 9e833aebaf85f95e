//! What `ibl`, `convert` and the lights give.

use std::ffi::{CString, c_char, c_void};

use super::arguments::free;
use super::lighting::ShbakeSun;
use super::status::{ShbakeStatus, guard};
use crate::Image;
use crate::write::ExportedLight;

/// A job's files, images, lights and warnings. What it gives out lives as long as it does.
#[derive(Default)]
pub struct ShbakeResult {
    pub(super) files: Vec<(CString, Option<Vec<u8>>)>,
    pub(super) images: Vec<Image>,
    pub(super) lights: Vec<ExportedLight>,
    pub(super) warnings: Vec<CString>,
}

/// Frees a result, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_free(result: Option<Box<ShbakeResult>>) {
    free(result);
}

/// One of the job's warnings, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_warning(
    result: Option<&ShbakeResult>,
    index: usize,
) -> *const c_char {
    result.and_then(|it| it.warnings.get(index)).map_or(std::ptr::null(), |text| text.as_ptr())
}

/// The path of a file that was written or the name of one that is held, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_file_name(
    result: Option<&ShbakeResult>,
    index: usize,
) -> *const c_char {
    result.and_then(|it| it.files.get(index)).map_or(std::ptr::null(), |(name, _)| name.as_ptr())
}

/// The bytes of a file that is held, and otherwise NULL with a length of 0.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_file_bytes(
    result: Option<&ShbakeResult>,
    index: usize,
    length: Option<&mut usize>,
) -> *const c_void {
    let bytes = result.and_then(|it| it.files.get(index)?.1.as_ref());
    put(length, bytes.map_or(0, Vec::len));
    bytes.map_or(std::ptr::null(), |bytes| bytes.as_ptr().cast())
}

/// An image's linear RGB in rows from the top, or NULL past the last. Faces are six, from +X to -Z.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_image(
    result: Option<&ShbakeResult>,
    index: usize,
    width: Option<&mut u32>,
    height: Option<&mut u32>,
) -> *const f32 {
    let image = result.and_then(|it| it.images.get(index));
    put(width, image.map_or(0, Image::width));
    put(height, image.map_or(0, Image::height));
    image.map_or(std::ptr::null(), |image| image.texels().as_ptr().cast())
}

/// One of the suns that were taken out, and after those one of shbake_lights's. Past the last, none is found.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_result_light(
    result: Option<&ShbakeResult>,
    index: usize,
    out: Option<&mut ShbakeSun>,
) -> ShbakeStatus {
    guard(|| {
        ShbakeSun::fill(
            out,
            super::arguments::required(result, "result")?.lights.get(index).copied(),
        )
    })
}

fn put<T>(out: Option<&mut T>, value: T) {
    if let Some(out) = out {
        *out = value;
    }
}
