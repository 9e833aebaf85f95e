//! Reads the specular cubemap of a baked folder back, as an engine would see it.

use std::path::{Path, PathBuf};

use glam::{DMat3, Vec3};

use super::storage::Storage;
use super::{Container, IblOptions, Mip};
use crate::engine::{Axes, Convention, Engine, Quantity};
use crate::kernels::pack::Packing;
use crate::sphere::{Mapping, cube};
use crate::texels::{to_floats, until_settled};
use crate::write::manifest::{MANIFEST, Manifest, damaged};
use crate::write::stored::StoredLight;
use crate::{Environment, Error, ErrorKind, Light, ReadOptions, Result, Setting, message};

/// The specular half of a folder that [`Baker::encode_ibl`](crate::Baker::encode_ibl) filled.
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
                message!(
                    "the folder has no specular cubemap; bake it without ",
                    Setting::Parts.unset()
                ),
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
        let packing = Packing::OF_TEXTURES
            .into_iter()
            .find(|packing| packing.name() == specular.texel_format);
        let storage =
            Storage::Container(if packing.is_some() { Container::Ktx2 } else { Container::Exr });
        let layout = manifest.source.shape().map_err(damaged)?.layout;
        let turn = storage.sampler_axes(&IblOptions { convention, ..Default::default() }, layout);

        let files: Vec<_> = specular.files.iter().map(|file| folder.join(file)).collect();
        let open = |mip: u32| match (packing, files.as_slice()) {
            (Some(packing), [file]) => Environment::open_mip(file, mip, packing == Packing::Rgbd),
            (None, files) if files.len() == 6 * mips => {
                Environment::open_faces(&files[6 * mip as usize..][..6], &ReadOptions::default())
            }
            _ => Err(damaged("the files do not fit the texel format")),
        };
        let texels = (0..mips as u32)
            .map(|mip| read_cube(&open(mip)?, specular.size >> mip))
            .collect::<Result<Vec<_>>>()?;
        let intensity = manifest.intensity as f32;
        if !(intensity > 0.0 && intensity.is_finite()) {
            return Err(damaged("its intensity is not a positive number"));
        }
        let mip = |((level, texels), &roughness): ((u32, Vec<[f32; 3]>), _)| {
            let texels = texels.into_iter().map(|rgb| rgb.map(|value| value * intensity)).collect();
            Mip { size: specular.size >> level, roughness, texels }
        };
        let sun: Option<StoredLight> =
            serde_json::from_value(manifest.sun.into()).map_err(damaged)?;
        let sun = sun.map(|sun| sun.light(axes));
        Ok(Self {
            specular: (0u32..).zip(texels).zip(&specular.roughness).map(mip).collect(),
            sun,
            files,
            turn,
        })
    }
}

/// Texels that no light can have count as black.
fn read_cube(cube: &Environment<'_>, size: u32) -> Result<Vec<[f32; 3]>> {
    let mapping = Mapping::cube(size);
    if cube.mapping != mapping {
        return Err(cube.blame(damaged("it does not fit the manifest")));
    }
    let copy = || to_floats(cube.layers[0].as_ref(), Setting::Size);
    let texels = until_settled(copy).map_err(|error| cube.blame(error))?;
    Ok(texels
        .into_iter()
        .map(|rgb| rgb.map(|value| if value.is_finite() { value.max(0.0) } else { 0.0 }))
        .collect())
}
