//! A texture's bytes, ready for a container: a piece for each strip, compressed as it is finished.

use std::sync::OnceLock;

use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

use super::{Mip, spread, zstd};
use crate::kernels::Processor;
use crate::kernels::pack::{Order, Packing, StripSink, Strips, Tally, pack};
use crate::memory::{room_for, zeroed_result};
use crate::sphere::{Mapping, cube};
use crate::write::Pieces;
use crate::write::image::exr::ExrFile;
use crate::write::image::radiance;
use crate::{Result, Setting};

/// What becomes of light that is too bright for the format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Excess {
    /// A sun grows until no texel is above this.
    Spread(f32),
    /// For a skybox, which lights nothing.
    Clipped,
}

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Zstd,
    /// Chunks of a file for each face.
    Exr,
    /// Radiance's scan lines.
    RunLength,
}

/// How a texture is stored.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub packing: Packing,
    pub compression: Option<Compression>,
    pub excess: Excess,
    /// A power of two that the texels are multiplied by.
    pub gain: f64,
    /// The size that its memory grows with.
    pub setting: Setting,
}

/// Collects the strips of one mip.
pub(crate) struct MipSink {
    image: Mapping,
    encoding: Encoding,
    strips: Vec<OnceLock<Vec<u8>>>,
}

impl MipSink {
    pub fn new(image: Mapping, encoding: Encoding) -> Self {
        Self { image, encoding, strips: vec![OnceLock::new(); Strips::of(&image).count() as usize] }
    }

    pub fn order(&self, colors: DMat3) -> Order<'_> {
        let Encoding { packing, gain, setting, .. } = self.encoding;
        Order {
            image: self.image,
            part: None,
            colors: Some(colors),
            gain,
            packing,
            setting,
            sink: self,
        }
    }

    /// A texture of this one mip, which has been clipped.
    pub fn into_texture(self, tally: &Tally) -> Packed {
        let (packing, size, face_height) =
            (self.encoding.packing, self.image.width, Strips::of(&self.image).face_height);
        let face_count = self.image.height / face_height;
        let change = change_of(Vec3::from(tally.kept).as_dvec3(), tally);
        let strips =
            self.strips.into_iter().map(|strip| strip.into_inner().expect("every strip was put"));
        Packed { packing, size, face_height, face_count, mips: vec![strips.collect()], change }
    }
}

impl StripSink for MipSink {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()> {
        let Encoding { packing, compression, setting, .. } = self.encoding;
        room_for(bytes.len(), setting)?;
        let piece = match compression {
            None => bytes.into(),
            Some(Compression::Zstd) => zstd::blocks(bytes, packing.bytes(1, 1)),
            Some(Compression::Exr) => {
                let strips = Strips::of(&self.image);
                let top = strips.rows(strip).start % strips.face_height;
                exr_face(strips.width, strips.face_height).chunks(top as usize, bytes)
            }
            Some(Compression::RunLength) => radiance::scan_lines(
                &bytemuck::pod_collect_to_vec(bytes),
                self.image.width as usize,
            ),
        };
        self.strips[strip as usize].get_or_init(|| piece);
        Ok(())
    }
}

pub(crate) struct Packed {
    pub packing: Packing,
    pub size: u32,
    /// Less than the size for a panorama.
    face_height: u32,
    /// Six for each cube.
    pub face_count: u32,
    /// The strips of each, face after face.
    pub mips: Vec<Vec<Vec<u8>>>,
    /// The most that a channel of a mip's light has changed by, as a share of its strongest one.
    pub change: f64,
}

impl Packed {
    pub fn new(on: Processor<'_>, mips: &[Mip], encoding: Encoding) -> Result<Self> {
        let alone = |mip: &Mip| Self::of_mip(on, mip, encoding);
        // A device's errors are caught on the job's own thread.
        let mips: Result<Vec<_>> = if on.is_gpu() {
            mips.iter().map(alone).collect()
        } else {
            mips.par_iter().map(alone).collect()
        };
        Ok(mips?.into_iter().reduce(Self::followed_by).expect("a texture has a mip"))
    }

    /// Adds a cube's halvings down to one texel. They come from what it stores, which is clipped and
    /// not compressed, so that it never has to be floats.
    pub fn with_smaller_mips(self, on: Processor<'_>, encoding: Encoding) -> Result<Self> {
        let (&Self { packing, size, .. }, strips) = (&self, Strips::of(&Mapping::cube(self.size)));
        let mut texels = zeroed_result(Mapping::cube(size / 2).texel_count(), encoding.setting)?;
        let in_strip = size as usize * strips.rows(0).len();
        let parts = texels.par_chunks_mut(in_strip / 4).zip(&self.mips[0]).enumerate();
        parts.for_each(|(strip, (halved, bytes))| {
            let larger = packing.unpack(bytes, size as usize, in_strip);
            halve(&larger, size, strips.rows(strip as u32).start, halved);
        });
        let smaller = |Mip { size, texels: larger, .. }: &Mip| {
            let mut texels = vec![[0.0; 3]; larger.len() / 4];
            (*size > 1).then(|| {
                halve(larger, *size, 0, &mut texels);
                Mip { size: size / 2, roughness: 0.0, texels }
            })
        };
        room_for(size_of_val(&texels[..]) / 3, encoding.setting)?;
        let mips = Vec::from_iter(std::iter::successors(
            Some(Mip { size: size / 2, roughness: 0.0, texels }),
            smaller,
        ));
        Ok(self.followed_by(Self::new(on, &mips, Encoding { gain: 1.0, ..encoding })?))
    }

    /// Makes strips that are not compressed fit for a container: floats gain an alpha, as GPUs sample no
    /// three of them.
    pub fn for_container(mut self, has_zstd: bool) -> Result<Self> {
        let (is_float, texel_bytes) = (self.packing == Packing::Float, self.texel_bytes());
        self.mips.par_iter_mut().flatten().try_for_each(|strip| {
            room_for(2 * strip.len(), Setting::Size)?;
            if is_float {
                let mut widened = Vec::with_capacity(strip.len() / 3 * 4);
                for rgb in strip.as_chunks::<12>().0 {
                    widened.extend_from_slice(rgb);
                    widened.extend_from_slice(&1f32.to_le_bytes());
                }
                *strip = widened;
            }
            if has_zstd {
                *strip = zstd::blocks(strip, texel_bytes);
            }
            Ok::<_, crate::Error>(())
        })?;
        Ok(self)
    }

    fn texel_bytes(&self) -> usize {
        self.packing.bytes(1, 1).next_power_of_two()
    }

    fn followed_by(mut self, smaller: Self) -> Self {
        self.mips.extend(smaller.mips);
        Self { change: larger(self.change, smaller.change), ..self }
    }

    /// Adds the next cube of an array.
    pub fn push_cube(&mut self, cube: Self) {
        self.mips.iter_mut().zip(cube.mips).for_each(|(strips, more)| strips.extend(more));
        self.face_count += cube.face_count;
        self.change = larger(self.change, cube.change);
    }

    /// The file of each face of each mip, for [`Compression::Exr`].
    pub fn into_exr_files(mut self) -> Vec<Pieces> {
        let mips = self.take_faces().into_iter().enumerate();
        mips.flat_map(|(mip, faces)| {
            let file = exr_face(self.size >> mip, self.face_height >> mip);
            faces.into_iter().map(move |strips| file.joined(strips, ""))
        })
        .collect()
    }

    /// For [`Compression::RunLength`].
    pub fn into_radiance_file(self) -> Pieces {
        let header = radiance::header(self.size, self.face_height, "");
        [header].into_iter().chain(self.mips.into_iter().flatten()).collect()
    }

    fn of_mip(on: Processor<'_>, mip: &Mip, encoding: Encoding) -> Result<Self> {
        let sink = MipSink::new(mip.image(), encoding);
        let spread = match encoding.excess {
            Excess::Spread(largest) => {
                spread::within(mip, f64::from(largest) / encoding.gain, encoding.setting)?
            }
            Excess::Clipped => None,
        };
        let tally = pack(on, spread.as_ref().unwrap_or(&mip.texels), sink.order(DMat3::IDENTITY))?;
        let texture = sink.into_texture(&tally);
        // Spreading can lose light too.
        let change =
            spread.map_or(texture.change, |_| change_of(mip.light() * encoding.gain, &tally));
        Ok(Self { change, ..texture })
    }

    /// Takes the strips of each face of each mip.
    pub(super) fn take_faces(&mut self) -> Vec<Vec<Vec<Vec<u8>>>> {
        let faces_of = |strips: Vec<Vec<u8>>| {
            let (in_face, mut strips) =
                (strips.len() / self.face_count as usize, strips.into_iter());
            (0..self.face_count).map(|_| strips.by_ref().take(in_face).collect()).collect()
        };
        std::mem::take(&mut self.mips).into_iter().map(faces_of).collect()
    }

    /// In a container, before any compression.
    pub(super) fn face_bytes(&self, mip: usize) -> usize {
        let size = self.size as usize >> mip;
        self.packing.bytes(size, size) / self.packing.bytes(1, 1) * self.texel_bytes()
    }
}

fn larger(a: f64, b: f64) -> f64 {
    std::cmp::max_by(a, b, |a, b| a.abs().total_cmp(&b.abs()))
}

fn exr_face(width: u32, height: u32) -> ExrFile {
    ExrFile { size: [width as usize, height as usize], is_half: false }
}

/// Takes means by area of some rows of a cube, from the row `top` on.
fn halve(larger: &[[f32; 3]], size: u32, top: u32, halved: &mut [[f32; 3]]) {
    for (i, texel) in (0..).zip(halved) {
        let (mut light, mut area) = (Vec3::ZERO, 0.0);
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let (x, y) = (2 * (i % (size / 2)) + right, 2 * (i / (size / 2)) + down);
            // The area at a texel's centre stands for that of a small texel only.
            let own = match size {
                ..=32 => Mapping::cube(size).solid_angle(x, (top + y) % size) as f32,
                _ => cube::relative_area(x, (top + y) % size, size),
            };
            light += Vec3::from(larger[(y * size + x) as usize]) * own;
            area += own;
        }
        *texel = (light / area).to_array();
    }
}

fn change_of(before: DVec3, after: &Tally) -> f64 {
    change_between(before, Vec3::from(after.stored).as_dvec3())
}

/// As [`Packed::change`] has it.
pub(super) fn change_between(before: DVec3, after: DVec3) -> f64 {
    let change = (after - before) / before.max_element().max(f64::MIN_POSITIVE);
    change[change.abs().max_position()]
}
