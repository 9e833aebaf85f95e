//! Puts rav1d behind the container's crate, which joins the tiles of a grid.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gamut_avif::{Av1Config, Av1StillDecoder, AvifImage, ChromaFormat, DecodeLimits, DecodedFrame};
use rusty_av1d::{Decoder, Picture, PixelLayout, PlanarImageComponent, Rav1dError, Settings};

use crate::read::rows::zeroed;
use crate::{Error, Result};

/// The decoder's planes and their copy as 16 bits, at most.
const SAMPLES_A_TEXEL: usize = 6;

/// A grid's last tiles may reach past the image.
const MAX_TILE_EXCESS: u64 = 4;

pub(super) fn decode(
    file: &AvifImage,
    id: u32,
    (width, height): (u32, u32),
) -> Result<DecodedFrame> {
    let texels = u64::from(width) * u64::from(height);
    // The decoder cannot fail gently if its buffers do not fit.
    zeroed::<u16>((texels as usize).saturating_mul(SAMPLES_A_TEXEL))?;
    let most = (texels * MAX_TILE_EXCESS).max(1 << 20);
    let mut decoder = Rav1d { most_texels: most.try_into().unwrap_or(u32::MAX) };
    let frame = file
        .decode_item_planar_with_limits(id, &mut decoder, DecodeLimits::new(u32::MAX, most))
        .map_err(super::explain)?;
    if (frame.width(), frame.height()) != (width, height) {
        return Err(Error::corrupt("the image does not have the size that it states"));
    }
    Ok(frame)
}

struct Rav1d {
    most_texels: u32,
}

impl Rav1d {
    fn picture(&self, stream: Vec<u8>) -> Result<Picture, Rav1dError> {
        let mut settings = Settings::new();
        // With one frame at a time, it panics where it should report damage. WebAssembly has no choice.
        let threads = if cfg!(target_family = "wasm") {
            1
        } else {
            rayon::current_num_threads().clamp(2, 16)
        };
        settings.set_n_threads(threads as u32);
        settings.set_max_frame_delay(2);
        settings.set_all_layers(false);
        settings.set_apply_grain(false);
        settings.set_frame_size_limit(self.most_texels);
        let mut decoder = Decoder::with_settings(&settings)?;
        match decoder.send_data(stream.into(), None, None, None) {
            Ok(()) | Err(Rav1dError::TryAgain) => {}
            Err(error) => return Err(error),
        }
        // Only a second call waits for the frame.
        match decoder.get_picture() {
            Err(Rav1dError::TryAgain) => decoder.get_picture(),
            picture => picture,
        }
    }
}

impl Av1StillDecoder for Rav1d {
    fn decode_still(
        &mut self,
        config: &Av1Config,
        payload: &[u8],
    ) -> gamut_core::Result<DecodedFrame> {
        let mut stream = Vec::new();
        config.full_stream(payload, &mut stream)?;
        let Ok(Ok(picture)) = catch_unwind(AssertUnwindSafe(|| self.picture(stream))) else {
            return Err(gamut_core::Error::InvalidInput("the AV1 stream cannot be decoded"));
        };
        let format = match picture.pixel_layout() {
            PixelLayout::I400 => ChromaFormat::Monochrome,
            PixelLayout::I420 => ChromaFormat::Yuv420,
            PixelLayout::I422 => ChromaFormat::Yuv422,
            PixelLayout::I444 => ChromaFormat::Yuv444,
        };
        let (width, height) = (picture.width(), picture.height());
        let luma = plane(&picture, PlanarImageComponent::Y, (width, height));
        let [blue, red] =
            [PlanarImageComponent::U, PlanarImageComponent::V].map(|component| match format {
                ChromaFormat::Monochrome => Vec::new(),
                _ => plane(&picture, component, format.chroma_dimensions(width, height)),
            });
        DecodedFrame::new(width, height, picture.bit_depth() as u8, format, luma, blue, red)
    }
}

fn plane(
    picture: &Picture,
    component: PlanarImageComponent,
    (width, height): (u32, u32),
) -> Vec<u16> {
    let (width, height) = (width as usize, height as usize);
    let mut samples = Vec::with_capacity(width * height);
    for row in picture.plane(component).chunks(picture.stride(component) as usize).take(height) {
        match picture.bit_depth() {
            8 => samples.extend(row[..width].iter().map(|&code| u16::from(code))),
            _ => samples
                .extend(row.as_chunks().0[..width].iter().map(|&code| u16::from_ne_bytes(code))),
        }
    }
    samples
}
