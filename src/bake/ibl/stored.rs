//! Reads the specular cubemap of a baked folder back, as an engine would see it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::{DMat3, Vec3};
use serde::Deserialize;

use super::target::Target;
use super::{Container, IblOptions, Mip};
use crate::encode::texture::{Packing, babylon, ktx1};
use crate::sphere::{Mapping, cube};
use crate::write::manifest::{MANIFEST, Manifest, damaged};
use crate::write::{Axes, Convention, Engine, Quantity};
use crate::{
    Baker, ConvertOptions, Environment, Error, ErrorKind, Layout, Light, ReadOptions, Result,
};

/// The specular half of a folder that [`Baker::encode_ibl`](crate::Baker::encode_ibl) filled.
/// For `shbake preview`, and no part of the API.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFolder {
    /// The mips, with what their texel format kept, times the manifest's intensity.
    pub specular: Vec<Mip>,
    /// The extracted sun, in shbake's frame.
    pub sun: Option<Light>,
    /// The files that the mips came from.
    pub files: Vec<PathBuf>,
    /// From shbake's frame to the cubemap's.
    turn: DMat3,
}

#[derive(Deserialize)]
struct Sun {
    direction: [f32; 3],
    irradiance: [f32; 3],
    angular_radius_degrees: f32,
}

impl BakedFolder {
    /// The manifest that a path stands for: a JSON file, or the one in a folder that has no faces.
    pub fn manifest_at(path: impl AsRef<Path>) -> Option<PathBuf> {
        let (path, inside) = (path.as_ref(), path.as_ref().join(MANIFEST));
        if path.is_file() && path.file_name().is_some_and(|name| name == MANIFEST) {
            return Some(path.into());
        }
        let has_faces = || Environment::files_at(path).len() == 6;
        (inside.is_file() && (Manifest::open(&inside).is_ok() || !has_faces())).then_some(inside)
    }

    /// Reads the specular cubemap of a folder, given that or its manifest.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = Self::manifest_at(&path).unwrap_or_else(|| path.as_ref().join(MANIFEST));
        Self::from_manifest(path.parent().unwrap_or(&path), &path)
            .map_err(|error| error.in_file(&path))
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
        let manifest = Manifest::open(path)?;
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
        let intensity = manifest.intensity as f32;
        if !(intensity > 0.0 && intensity.is_finite()) {
            return Err(damaged("its intensity is not a positive number"));
        }
        let mip = |((level, texels), &roughness): ((u32, Vec<[f32; 3]>), _)| {
            let texels = texels.into_iter().map(|rgb| rgb.map(|value| value * intensity)).collect();
            Mip { size: specular.size >> level, roughness, texels }
        };
        let sun: Option<Sun> = serde_json::from_value(manifest.sun.into()).map_err(damaged)?;
        let sun = sun.map(|Sun { direction, irradiance, angular_radius_degrees }| Light {
            angular_radius_degrees,
            ..Light::new(axes.inverse().apply(direction), irradiance)
        });
        Ok(Self {
            specular: (0u32..).zip(texels).zip(&specular.roughness).map(mip).collect(),
            sun,
            files,
            turn,
        })
    }
}

fn read_faces(faces: &[impl AsRef<Path>], size: u32) -> Result<Vec<[f32; 3]>> {
    let cube = Environment::open_faces(faces, &ReadOptions::default())?;
    let column =
        ConvertOptions { size: Some(size), vertical: true, ..ConvertOptions::new(Layout::Strip) };
    Ok(Baker::default().convert(&cube, &column)?.images[0].texels().to_vec())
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
