//! Reads the specular cubemap of a baked folder back, as an engine would see it.

use std::path::{Path, PathBuf};

use glam::{DMat3, Vec3};

use super::{IblOptions, Mip, Part};
use crate::engine::{Axes, Convention, Engine, Quantity};
use crate::kernels::pack::Packing;
use crate::sphere::Mapping;
use crate::texels::{to_floats, until_settled};
use crate::write::manifest::{MANIFEST, Manifest, TextureEntry, damaged};
use crate::write::texture::atlas;
use crate::{
    Baker, Device, DeviceOptions, Environment, Error, ErrorKind, Layout, Light, ReadOptions,
    Result, Setting, message,
};

/// The specular half of a folder that [`Baker::encode_ibl`](crate::Baker::encode_ibl) filled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFolder {
    /// The mips, with what their texel format kept, times the manifest's intensity. For an engine
    /// that filters a sky for itself, they are made from that.
    pub specular: Vec<Mip>,
    /// The extracted sun, in shbake's frame.
    pub sun: Option<Light>,
    /// That and any other lights that were taken out.
    pub suns: Vec<Light>,
    /// How many the folder's textures have. More than one make an array.
    pub cubes: usize,
    /// The files of the mips, and then those of the skybox.
    pub files: Vec<PathBuf>,
    pub(crate) skybox: Option<StoredSkybox>,
    /// From shbake's frame to the cubemap's.
    turn: DMat3,
}

/// It may be large, so it is read only when it is shown.
#[derive(Clone, Debug)]
pub(crate) struct StoredSkybox {
    files: Vec<PathBuf>,
    /// In a cube array.
    layer: Option<usize>,
    /// From shbake's frame to its own.
    pub turn: DMat3,
    pub intensity: f32,
}

impl StoredSkybox {
    pub fn open(&self) -> Result<Environment<'static>> {
        match &self.files[..] {
            [file] => Environment::open_mip(file, 0, self.layer),
            faces => Environment::open_faces(faces, &ReadOptions::default()),
        }
    }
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
        Self::open_cube(path, 0)
    }

    /// The same for any cube of an array, where [`Self::open`] reads the first.
    pub fn open_cube(path: impl AsRef<Path>, cube: usize) -> Result<Self> {
        let path = Self::manifest_at(&path).unwrap_or_else(|| path.as_ref().join(MANIFEST));
        Self::from_manifest(path.parent().unwrap_or(&path), &path, cube)
            .map_err(|error| error.in_file(&path))
    }

    /// The radiance of a mip, filtered bilinearly, for a direction in shbake's frame.
    pub fn sample(&self, mip: &Mip, direction: impl Into<[f32; 3]>) -> Vec3 {
        mip.sample(self.turn * Vec3::from(direction.into()).as_dvec3().normalize_or(glam::DVec3::Y))
    }

    /// A direction of shbake's frame among the mips' own.
    pub(crate) fn in_cube(&self, direction: Vec3) -> Vec3 {
        self.turn.as_mat3() * direction
    }

    fn from_manifest(folder: &Path, path: &Path, cube: usize) -> Result<Self> {
        let manifest = Manifest::open(path)?;
        let cubes = manifest.cubes.unwrap_or(1);
        if cube >= cubes {
            let last = cubes.saturating_sub(1);
            let cause = message!("there is no cube {cube}; give ", Setting::Layer.set());
            return Err(Error::invalid(message!(cause, " a number from 0 to {last}")));
        }
        let layer = manifest.cubes.map(|_| cube);
        let axes: Axes = manifest.axes.parse().map_err(damaged)?;
        let custom = Convention::custom(axes, Quantity::Radiance, false);
        let convention = manifest.convention.parse::<Engine>().map_or(custom, Convention::from);
        let lit_by_sky = manifest.skybox.as_ref().filter(|_| convention.textures().curve.is_none());
        let texture = manifest.specular.as_ref().or(lit_by_sky).ok_or_else(|| {
            Error::new(
                ErrorKind::Unsupported,
                message!(
                    "the folder has no specular cubemap; bake it without ",
                    Setting::Parts.unset()
                ),
            )
        })?;
        let intensity = manifest.intensity as f32;
        if !(intensity > 0.0 && intensity.is_finite()) {
            return Err(damaged("its intensity is not a positive number"));
        }

        let paths =
            |entry: &TextureEntry| Vec::from_iter(entry.files.iter().map(|file| folder.join(file)));
        let mut files = paths(texture);
        let mut specular = match manifest.specular {
            Some(_) => read_mips(texture, &files, layer)?,
            None => filter_sky(&files)?,
        };
        let values = specular.iter_mut().flat_map(|mip| mip.texels.as_flattened_mut());
        values.for_each(|value| *value *= intensity);
        let source = manifest.source.shape().map_err(damaged)?.layout;
        let turn_of = |entry: &TextureEntry| {
            let stored = match (&entry.layout, entry.texel_format == Packing::Float.name()) {
                (Some(layout), _) => layout.parse().map_err(damaged)?,
                (None, true) => Layout::Faces,
                (None, false) => Layout::Cube,
            };
            Ok::<_, Error>(convention.sampler_axes(stored, source))
        };
        let skybox = manifest.skybox.as_ref().map(|entry| {
            turn_of(entry).map(|turn| StoredSkybox { files: paths(entry), layer, turn, intensity })
        });
        let (skybox, suns) = (skybox.transpose()?, manifest.probe(cube)?.suns(axes));
        files.extend(skybox.iter().flat_map(|skybox| skybox.files.clone()));
        files.dedup();
        Ok(Self {
            specular,
            sun: suns.first().copied(),
            suns,
            cubes,
            files,
            skybox,
            turn: turn_of(texture)?,
        })
    }
}

fn read_mips(entry: &TextureEntry, files: &[PathBuf], layer: Option<usize>) -> Result<Vec<Mip>> {
    let (count, format) = (entry.roughness.len(), entry.texel_format.as_str());
    let is_atlas = format == atlas::TEXEL_FORMAT;
    // The rest of an atlas's levels would be under 4 texels high.
    let (size, most) =
        if is_atlas { (atlas::SIZE / 2, 7) } else { (entry.size, entry.size.max(1).ilog2() + 1) };
    if !(16..=2048).contains(&size) || !(1..=most as usize).contains(&count) {
        return Err(damaged("the size and the mips do not fit"));
    }
    let packing = Packing::OF_TEXTURES.into_iter().find(|packing| packing.name() == format);
    let mip = |(level, &roughness): (u32, &f32)| {
        let size = size >> level;
        let faces = files.chunks(6).nth(level as usize).filter(|_| files.len() == 6 * count);
        let texels = match (packing, files, faces) {
            (None, [file], _) if is_atlas => {
                atlas::level(&read_png(file, atlas::SIZE)?, level, size)
            }
            (Some(_), [file], _) => read_cube(&Environment::open_mip(file, level, layer)?, size)?,
            (None, _, Some(faces)) => {
                read_cube(&Environment::open_faces(faces, &ReadOptions::default())?, size)?
            }
            (Some(Packing::Rgbd), _, Some(faces)) => {
                let face = |file: &PathBuf| {
                    // They are upside down.
                    let rows = Vec::from_iter(
                        read_png(file, size)?.rchunks(size as usize).flatten().copied(),
                    );
                    Ok(Packing::Rgbd.unpack(rows.as_flattened(), size as usize, rows.len()))
                };
                faces.iter().map(face).collect::<Result<Vec<_>>>()?.concat()
            }
            _ => return Err(damaged("the files do not fit the texel format")),
        };
        Ok(Mip { size, roughness, texels })
    };
    (0..).zip(&entry.roughness).map(mip).collect()
}

fn filter_sky(files: &[PathBuf]) -> Result<Vec<Mip>> {
    let [file] = files else { return Err(damaged("a sky has one file")) };
    let options = IblOptions { parts: Some(vec![Part::Specular]), ..Default::default() };
    let baker = Baker::new(&DeviceOptions { device: Device::Cpu, ..Default::default() })?;
    Ok(baker.ibl(&Environment::open(file, &ReadOptions::default())?, &options)?.specular)
}

/// The codes of a square image with alpha.
fn read_png(file: &Path, size: u32) -> Result<Vec<[u8; 4]>> {
    let read = || {
        let mut reader = image::ImageReader::open(file).map_err(Error::reading)?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(size), Some(size));
        reader.limits(limits);
        match reader.decode().map_err(damaged)?.into_rgba8() {
            image if image.dimensions() == (size, size) => Ok(image.as_chunks().0.to_vec()),
            _ => Err(damaged("it does not fit the manifest")),
        }
    };
    read().map_err(|error| error.in_file(file))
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
