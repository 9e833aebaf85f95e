//! From AV1's planes to 16-bit RGB, by the matrices of ITU-T H.273.

use gamut_avif::{ChromaFormat, DecodedFrame};
use gamut_isobmff::NclxColr;
use glam::{Mat3, Vec3};

use crate::Result;
use crate::read::picture::unsupported;

pub(super) struct Frame {
    planes: DecodedFrame,
    /// The codes of black, and of the range up to white.
    zero: Vec3,
    range: Vec3,
    to_rgb: Mat3,
}

impl Frame {
    pub fn new(planes: DecodedFrame, codes: NclxColr) -> Result<Self> {
        // The shares of red and blue in luma.
        let luma = |red: f32, blue: f32| {
            let (green, to_red, to_blue) = (1.0 - red - blue, 2.0 - 2.0 * red, 2.0 - 2.0 * blue);
            let of_blue = Vec3::new(0.0, -to_blue * blue / green, to_blue);
            Mat3::from_cols(Vec3::ONE, of_blue, Vec3::new(to_red, -to_red * red / green, 0.0))
        };
        // 12 is the matrix of the image's own primaries.
        let matrix = match (codes.matrix_coefficients, codes.colour_primaries) {
            (12, 1 | 2) => 1,
            (12, 9) => 9,
            (matrix, _) => matrix,
        };
        let to_rgb = match matrix {
            _ if planes.chroma() == ChromaFormat::Monochrome => {
                Mat3::from_cols(Vec3::ONE, Vec3::ZERO, Vec3::ZERO)
            }
            0 => Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X),
            1 => luma(0.2126, 0.0722),
            2 | 5 | 6 => luma(0.299, 0.114),
            4 => luma(0.30, 0.11),
            7 => luma(0.212, 0.087),
            8 => Mat3::from_cols(Vec3::ONE, Vec3::new(-1.0, 1.0, -1.0), Vec3::new(1.0, 0.0, -1.0)),
            9 => luma(0.2627, 0.0593),
            12 if codes.colour_primaries == 12 => luma(0.228_975, 0.079_287),
            _ => return Err(unsupported(format_args!("AVIF with the colour matrix {matrix}"))),
        };
        let step = f32::from(1_u16 << (planes.bit_depth() - 8));
        let (zero, range) = match codes.full_range {
            true => (Vec3::new(0.0, 128.0, 128.0) * step, Vec3::splat(256.0 * step - 1.0)),
            false => (Vec3::new(16.0, 128.0, 128.0) * step, Vec3::new(219.0, 224.0, 224.0) * step),
        };
        // Planes of green, blue and red are all coded as luma is.
        let [zero, range] =
            [zero, range].map(|it| if matrix == 0 { Vec3::splat(it.x) } else { it });
        Ok(Self { planes, zero, range, to_rgb })
    }

    /// Fills the first three channels of row `y`.
    pub fn colors(&self, y: usize, row: &mut [u16], channels: usize) {
        let (planes, (width, height)) = (&self.planes, self.planes.chroma_dimensions());
        let (width, height) = (width as usize, height as usize);
        let [near, far] = neighbours(y, planes.height() as usize, height);
        let chroma = |plane: &[u16], x: usize| {
            0.75 * f32::from(plane[near * width + x]) + 0.25 * f32::from(plane[far * width + x])
        };
        let mut mixed = Vec::from_iter(
            (0..width).map(|x| Vec3::new(0.0, chroma(planes.cb(), x), chroma(planes.cr(), x))),
        );
        mixed.resize(width.max(1), Vec3::ZERO);
        let to_rgb = self.to_rgb * Mat3::from_diagonal(65535.0 / self.range);
        for (x, (texel, &luma)) in row.chunks_exact_mut(channels).zip(self.luma(y)).enumerate() {
            let [near, far] = neighbours(x, planes.width() as usize, mixed.len());
            let codes = (0.75 * mixed[near] + 0.25 * mixed[far]).with_x(luma.into());
            (to_rgb * (codes - self.zero) + 0.5).as_u16vec3().write_to_slice(texel);
        }
    }

    /// Fills the fourth channel of row `y` with this frame's luma, and divides premultiplied colours by it.
    pub fn as_alpha(&self, y: usize, row: &mut [u16], is_premultiplied: bool) {
        for (texel, &code) in row.as_chunks_mut::<4>().0.iter_mut().zip(self.luma(y)) {
            let alpha = ((f32::from(code) - self.zero.x) / self.range.x).min(1.0);
            if is_premultiplied && alpha > 0.0 {
                *texel = texel.map(|code| (f32::from(code) / alpha + 0.5) as u16);
            }
            texel[3] = (alpha * 65535.0 + 0.5) as u16;
        }
    }

    fn luma(&self, y: usize) -> &[u16] {
        let width = self.planes.width() as usize;
        &self.planes.y()[y * width..][..width]
    }
}

/// The nearest chroma sample to a texel, and the second nearest, along one axis.
fn neighbours(at: usize, texels: usize, samples: usize) -> [usize; 2] {
    if samples == texels {
        return [at; 2];
    }
    let other = if at.is_multiple_of(2) { (at / 2).saturating_sub(1) } else { at / 2 + 1 };
    [at / 2, other].map(|sample| sample.min(samples.saturating_sub(1)))
}
