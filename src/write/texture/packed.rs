//! A texture's bytes, ready for a container: a piece for each strip, compressed as it is finished.

use std::sync::OnceLock;

use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

use super::{Mip, spread, zstd};
use crate::kernels::Processor;
use crate::kernels::pack::{Order, Packing, StripSink, Strips, Tally, pack};
use crate::memory::room_for;
use crate::sphere::Mapping;
use crate::{Result, Setting};

/// What becomes of light that is too bright for the format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Excess {
    /// A sun grows.
    Spread,
    /// For a skybox, which lights nothing.
    Clipped,
}

/// How a texture is stored.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub packing: Packing,
    pub has_zstd: bool,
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
        Order { image: self.image, colors: Some(colors), gain, packing, setting, sink: self }
    }

    /// A texture of this one mip, which has been clipped.
    pub fn into_texture(self, tally: &Tally) -> Packed {
        let (packing, size, face_count) =
            (self.encoding.packing, self.image.width, self.image.height / self.image.width);
        let change = change_of(Vec3::from(tally.kept).as_dvec3(), tally);
        let strips =
            self.strips.into_iter().map(|strip| strip.into_inner().expect("every strip was put"));
        Packed { packing, size, face_count, mips: vec![strips.collect()], change }
    }
}

impl StripSink for MipSink {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()> {
        let Encoding { packing, has_zstd, setting, .. } = self.encoding;
        room_for(bytes.len(), setting)?;
        let piece = if has_zstd { zstd::blocks(bytes, packing.bytes(1, 1)) } else { bytes.into() };
        self.strips[strip as usize].get_or_init(|| piece);
        Ok(())
    }
}

pub(crate) struct Packed {
    pub packing: Packing,
    pub size: u32,
    pub face_count: u32,
    /// The strips of each, face after face.
    pub mips: Vec<Vec<Vec<u8>>>,
    /// The most that a channel of a mip's light has changed by, as a share of its strongest one.
    pub change: f64,
}

impl Packed {
    pub fn new(on: Processor<'_>, mips: &[&Mip], encoding: Encoding) -> Result<Self> {
        let alone = |mip: &&Mip| Self::of_mip(on, mip, encoding);
        // A device's errors are caught on the job's own thread.
        let mips: Result<Vec<_>> = if on.is_gpu() {
            mips.iter().map(alone).collect()
        } else {
            mips.par_iter().map(alone).collect()
        };
        let join = |mut texture: Self, smaller: Self| {
            texture.mips.extend(smaller.mips);
            Self {
                change: std::cmp::max_by(texture.change, smaller.change, |a, b| {
                    a.abs().total_cmp(&b.abs())
                }),
                ..texture
            }
        };
        Ok(mips?.into_iter().reduce(join).expect("a texture has a mip"))
    }

    fn of_mip(on: Processor<'_>, mip: &Mip, encoding: Encoding) -> Result<Self> {
        let image =
            Mapping { height: mip.texels.len() as u32 / mip.size, ..Mapping::cube(mip.size) };
        let sink = MipSink::new(image, encoding);
        let spread = match encoding.excess {
            Excess::Spread => spread::within(
                mip,
                f64::from(encoding.packing.largest()) / encoding.gain,
                encoding.setting,
            )?,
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

    /// Before any compression.
    pub(super) fn face_bytes(&self, mip: usize) -> usize {
        self.packing.bytes(self.size as usize >> mip, self.size as usize >> mip)
    }
}

fn change_of(before: DVec3, after: &Tally) -> f64 {
    let change = (Vec3::from(after.stored).as_dvec3() - before)
        / before.max_element().max(f64::MIN_POSITIVE);
    change[change.abs().max_position()]
}
