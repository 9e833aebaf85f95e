//! Reads the specular cubemap of a baked folder back, as an engine would see it.

use std::fs;
use std::io::Read;
use std::path::Path;

use glam::{DMat3, Vec3};
use serde::Deserialize;

use super::files::MANIFEST;
use super::target::Target;
use super::{Container, IblOptions, Mip};
use crate::cpu::resample::resample;
use crate::encode::texture::{Packing, babylon, ktx1};
use crate::sphere::{Mapping, cube};
use crate::texels::Clean;
use crate::write::{Axes, Convention, Engine, Quantity};
use crate::{Environment, Error, ErrorKind, Light, ReadOptions, Result};

/// The specular half of a folder that [`Baker::encode_ibl`](crate::Baker::encode_ibl) filled.
/// For `shbake preview`, and no part of the API.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFolder {
    /// The mips, with what their texel format kept.
    pub specular: Vec<Mip>,
    /// The extracted sun, in shbake's frame.
    pub sun: Option<Light>,
    /// From shbake's frame to the cubemap's.
    turn: DMat3,
}

#[derive(Deserialize)]
struct Manifest {
    version: u32,
    convention: String,
    axes: String,
    source: Source,
    sun: Option<Sun>,
    specular: Option<Specular>,
}

#[derive(Deserialize)]
struct Source {
    layout: String,
}

#[derive(Deserialize)]
struct Sun {
    direction: [f32; 3],
    irradiance: [f32; 3],
    angular_radius_degrees: f32,
}

#[derive(Deserialize)]
struct Specular {
    files: Vec<String>,
    size: u32,
    texel_format: String,
    roughness: Vec<f32>,
}

impl BakedFolder {
    /// Whether a folder has shbake's manifest, which tells it from one of six faces.
    pub fn is_one(folder: impl AsRef<Path>) -> bool {
        let manifest = fs::read(folder.as_ref().join(MANIFEST)).unwrap_or_default();
        serde_json::from_slice::<Manifest>(&manifest).is_ok()
    }

    /// Reads the manifest and the specular cubemap.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join(MANIFEST);
        Self::from_manifest(folder.as_ref(), &path).map_err(|error| error.in_file(&path))
    }

    /// The radiance of a mip, filtered bilinearly, for a direction in shbake's frame.
    pub fn sample(&self, mip: &Mip, direction: impl Into<[f32; 3]>) -> Vec3 {
        let direction =
            self.turn * Vec3::from(direction.into()).as_dvec3().normalize_or(glam::DVec3::Y);
        let size = f64::from(mip.size.max(1));
        let (face, s, t) = cube::locate(direction);
        let [x, y] = [s, t].map(|along| (along + 1.0) / 2.0 * size - 0.5);
        // A texel past the face's edge is its neighbour's, as on a GPU.
        let texel = |x: f64, y: f64| {
            let [s, t] = [x, y].map(|texel| (2.0 * texel + 1.0) / size - 1.0);
            let (x, y) = Mapping::cube(size as u32).texel_at(cube::direction(face, s, t));
            let index = y as usize * size as usize + x as usize;
            mip.texels.get(index).map_or(Vec3::ZERO, |&rgb| rgb.into())
        };
        let row = |y: f64| texel(x.floor(), y).lerp(texel(x.ceil(), y), (x - x.floor()) as f32);
        row(y.floor()).lerp(row(y.ceil()), (y - y.floor()) as f32)
    }

    fn from_manifest(folder: &Path, path: &Path) -> Result<Self> {
        let manifest: Manifest =
            serde_json::from_slice(&fs::read(path).map_err(Error::reading)?).map_err(damaged)?;
        if manifest.version != 1 {
            let message = format!(
                "the manifest is of version {}; upgrade shbake to read it",
                manifest.version
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let specular = manifest.specular.ok_or_else(|| {
            Error::new(
                ErrorKind::Unsupported,
                "the folder has no specular cubemap; bake it without --only",
            )
        })?;
        let mips = specular.roughness.len();
        if !(16..=2048).contains(&specular.size)
            || !(1..=specular.size.ilog2() as usize + 1).contains(&mips)
        {
            return Err(damaged("the size and the mips do not fit"));
        }
        let axes: Axes = manifest.axes.parse().map_err(damaged)?;
        let custom = Convention::custom(axes, Quantity::Radiance, false);
        let convention = manifest.convention.parse::<Engine>().map_or(custom, Convention::from);
        let packing =
            Packing::ALL.into_iter().find(|packing| packing.name() == specular.texel_format);
        let target =
            Target::Container(if packing.is_some() { Container::Ktx2 } else { Container::Exr });
        let layout = manifest.source.layout.parse().map_err(damaged)?;
        let turn = target.sampler_axes(&IblOptions { convention, ..Default::default() }, layout);

        let files: Vec<_> = specular.files.iter().map(|file| folder.join(file)).collect();
        let texels = match (packing, files.as_slice()) {
            (Some(packing), [file]) => {
                unpack(file, packing, specular.size, mips).map_err(|error| error.in_file(file))?
            }
            (None, files) if files.len() == 6 * mips => (0..)
                .zip(files.chunks(6))
                .map(|(mip, faces)| read_faces(faces, specular.size >> mip))
                .collect::<Result<_>>()?,
            _ => return Err(damaged("the files do not fit the texel format")),
        };
        let mip =
            |((level, texels), &roughness)| Mip { size: specular.size >> level, roughness, texels };
        let sun = manifest.sun.map(|Sun { direction, irradiance, angular_radius_degrees }| Light {
            angular_radius_degrees,
            ..Light::new(axes.inverse().apply(direction), irradiance)
        });
        Ok(Self {
            specular: (0u32..).zip(texels).zip(&specular.roughness).map(mip).collect(),
            sun,
            turn,
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Corrupt,
        format!("this is not what `shbake ibl` wrote ({cause}); bake the folder again"),
    )
}

fn read_faces(faces: &[impl AsRef<Path>], size: u32) -> Result<Vec<[f32; 3]>> {
    let cube = Environment::open_faces(faces, &ReadOptions::default())?;
    let texels = Clean::new(cube.layers[0].as_ref(), cube.mapping);
    resample(&texels, &cube.mapping, DMat3::IDENTITY, &Mapping::cube(size))
}

/// Each mip's texels, from a container whose shape the manifest has given.
fn unpack(file: &Path, packing: Packing, size: u32, mips: usize) -> Result<Vec<Vec<[f32; 3]>>> {
    let bytes = fs::read(file).map_err(Error::reading)?;
    let face_bytes: Vec<usize> = (0..mips).map(|mip| packing.face_bytes(size >> mip)).collect();
    let levels =
        levels(&bytes, &face_bytes).ok_or_else(|| damaged("it does not fit the manifest"))?;
    let mip = |(mip, level): (u32, Vec<u8>)| {
        let faces =
            level.chunks(level.len() / 6).flat_map(|face| packing.unpack(face, size >> mip));
        faces
            .map(|rgb| rgb.map(|value| if value.is_finite() { value.max(0.0) } else { 0.0 }))
            .collect()
    };
    Ok((0..).zip(levels).map(mip).collect())
}

/// The six faces' bytes of each mip.
fn levels(file: &[u8], face_bytes: &[usize]) -> Option<Vec<Vec<u8>>> {
    let levels: Vec<Vec<u8>> = if let Ok(reader) = ktx2::Reader::new(file) {
        let inflate = |(level, bytes): (ktx2::Level<'_>, &usize)| {
            let (decoder, mut faces) =
                (ruzstd::decoding::StreamingDecoder::new(level.data).ok()?, Vec::new());
            decoder.take(6 * *bytes as u64 + 1).read_to_end(&mut faces).ok().map(|_| faces)
        };
        reader.levels().zip(face_bytes).map(inflate).collect::<Option<_>>()?
    } else if let Ok(dds) = ddsfile::Dds::read(file) {
        let (mut rest, mut levels) = (dds.data.as_slice(), vec![Vec::new(); face_bytes.len()]);
        for mip in (0..6).flat_map(|_| 0..face_bytes.len()) {
            levels[mip].extend_from_slice(rest.split_off(..face_bytes[mip])?);
        }
        levels
    } else {
        ktx1::levels(file, face_bytes).or_else(|| babylon::levels(file))?
    };
    levels.iter().map(Vec::len).eq(face_bytes.iter().map(|bytes| 6 * bytes)).then_some(levels)
}
