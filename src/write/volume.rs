//! A grid of probes as the 3D texture that an engine lights from.

use glam::Vec3;
use half::f16;

use super::texture::ktx2;
use super::{Convention, Engine, setup};
use crate::engine::Encoders;
use crate::kernels::pack::{Packing, to_rgb9e5};
use crate::{Error, ErrorKind, Lighting, Probe, Result, Setting, message};

/// What a volume says of itself.
pub(crate) const PACKED: &str = "Probes packed by shbake";

/// Along any side of a 3D texture, on most devices.
const MOST_TEXELS: u64 = 2048;

/// Both formats take steps of 2⁻²⁴ near 0, which is 1% of this.
const DIMMEST: f32 = 6e-6;

/// A request to write a grid as a KTX2 volume: Bevy's `IrradianceVolume`, or three.js's light probe grid.
/// Extracted suns are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volume(Engine);

impl Volume {
    /// Those that [`Self::loader`] may give.
    pub const LOADER_EXTENSIONS: [&str; 2] = ["js", "d.ts"];

    /// # Errors
    /// For a convention other than Bevy's and three.js's.
    pub fn new(convention: impl Into<Convention>) -> Result<Self> {
        match convention.into().engine() {
            Some(engine @ (Engine::Bevy | Engine::Three)) => Ok(Self(engine)),
            _ => Err(Error::invalid(
                "a .ktx2 volume is laid out for bevy or for three; choose one of those, or write coefficients",
            )),
        }
    }

    /// The texture's width, height and depth.
    ///
    /// # Errors
    /// If that is more than devices hold.
    pub fn size(self, grid: [u32; 3]) -> Result<[u32; 3]> {
        let [x, y, z] = grid.map(u64::from);
        let size @ [width, height, depth] =
            if self.0 == Engine::Bevy { [x, 2 * y, 3 * z] } else { [x, y, 7 * (z + 2)] };
        if size.iter().all(|&side| side <= MOST_TEXELS) {
            return Ok(size.map(|side| side as u32));
        }
        Err(Error::invalid(format!(
            "this grid takes a texture of {width}×{height}×{depth}, and devices hold {MOST_TEXELS} a side; split it up"
        )))
    }

    /// The KTX2 file of lighting that has a [`grid`](Lighting::grid).
    pub fn to_bytes(self, lighting: &Lighting) -> Result<Vec<u8>> {
        lighting.check()?;
        let no_grid =
            || Error::invalid("a volume needs a grid; say how many probes lie along x, y and z");
        let grid = lighting.grid.ok_or_else(no_grid)?;
        let size = self.size(grid)?;
        let (packing, texels) = match self.0 {
            Engine::Bevy => (Packing::Rgb9E5, ambient_cubes(lighting, grid)?),
            _ => (Packing::Rgba16F, coefficient_blocks(lighting, grid)?),
        };
        Ok(ktx2::write_volume(packing, size, &texels, PACKED).concat())
    }

    /// What loads a volume of this file name: for three.js a module and its types, each with what is to be
    /// added to that name.
    pub fn loader(self, file_name: &str) -> Vec<(&'static str, String)> {
        let texts = (self.0 == Engine::Three).then(|| setup::grid_loader(file_name));
        Self::LOADER_EXTENSIONS.into_iter().zip(texts.into_iter().flatten()).collect()
    }
}

/// E/π along each axis: a block of z slices for each, with the negative normal's rows below the positive's.
fn ambient_cubes(lighting: &Lighting, [x, y, _]: [u32; 3]) -> Result<Vec<u8>> {
    let diffuse = |probe: &Probe, normal: Vec3| {
        let normal = Engine::Bevy.axes(lighting.source_of(probe).layout).inverse().apply(normal);
        (probe.sh.irradiance(normal) / std::f32::consts::PI).max(Vec3::ZERO).to_array()
    };
    let mut texels = Vec::new();
    for axis in Vec3::AXES {
        for slice in lighting.probes.chunks((x * y) as usize) {
            for normal in [axis, -axis] {
                texels.extend(slice.iter().map(|probe| diffuse(probe, normal)));
            }
        }
    }
    check_range(texels.as_flattened(), Packing::Rgb9E5)?;
    Ok(texels.into_iter().flat_map(|rgb| to_rgb9e5(rgb).to_le_bytes()).collect())
}

/// A probe's 27 numbers and a 0, four to a texel: a block of z slices for each four. A block repeats its first
/// and its last slice, so that filtering never reaches into the next.
fn coefficient_blocks(lighting: &Lighting, [x, y, _]: [u32; 3]) -> Result<Vec<u8>> {
    let mut encoders = Encoders::new(Engine::Three.into(), 3)?;
    let numbers = lighting.probes.iter().map(|probe| {
        let mut numbers = [0.0; 28];
        numbers[..27].copy_from_slice(
            encoders
                .rows(&probe.sh.with_bands(3)?, lighting.source_of(probe).layout)?
                .as_flattened(),
        );
        Ok(numbers)
    });
    let probes = numbers.collect::<Result<Vec<_>>>()?;
    check_range(probes.as_flattened(), Packing::Rgba16F)?;
    let slice = (x * y) as usize;
    let padded = probes[..slice].iter().chain(&probes).chain(&probes[probes.len() - slice..]);
    let texels =
        (0..7).flat_map(|block| padded.clone().flat_map(move |probe| &probe[4 * block..][..4]));
    Ok(texels.flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect())
}

/// No manifest is there to hold an intensity, so the user chooses one.
fn check_range(values: &[f32], packing: Packing) -> Result<()> {
    let peak = values.iter().fold(0.0, |most, value| value.abs().max(most));
    if peak == 0.0 || (DIMMEST..=packing.largest()).contains(&peak) {
        return Ok(());
    }
    let (stops, format) = (-peak.log2().round(), packing.name());
    let fault = if stops < 0.0 { "bright" } else { "dim" };
    Err(Error::new(
        ErrorKind::TooLarge,
        message!(
            "the probes are too {fault} for a volume of {format}; add {stops} to ",
            Setting::Exposure.set(),
            format!(", and multiply its intensity in the engine by {:?}", (-stops).exp2())
        ),
    ))
}
