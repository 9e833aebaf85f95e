//! A texture's bytes, ready for a container. Each strip of four rows is packed where it will lie.

use std::borrow::Cow;

use glam::DVec3;
use rayon::prelude::*;

use super::{Mip, Packing, light, scaled, spread};
use crate::memory::zeroed_result;
use crate::{Cancellation, Result, Setting};

const STRIP_ROWS: usize = 4;

/// What becomes of light that is too bright for the format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Excess {
    /// A sun grows.
    Spread,
    /// For a skybox, which lights nothing.
    Clipped,
}

pub(crate) struct Packed {
    pub packing: Packing,
    pub size: u32,
    pub face_count: u32,
    /// The faces of each, one after another.
    pub mips: Vec<Vec<u8>>,
    /// The most that a channel of a mip's light has changed by, as a share of its strongest one.
    pub change: f64,
}

impl Packed {
    /// The texels are multiplied by `gain`.
    pub fn new(
        mips: &[Mip],
        gain: f64,
        packing: Packing,
        excess: Excess,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let pack = |mip| pack(mip, gain, packing, excess, cancellation);
        let (packed, changes): (Vec<_>, Vec<f64>) =
            mips.par_iter().map(pack).collect::<Result<_>>()?;
        Ok(Self {
            packing,
            size: mips[0].size,
            face_count: mips[0].faces().len() as u32,
            mips: packed,
            change: changes.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0),
        })
    }

    pub fn face(&self, mip: usize, face: u32) -> &[u8] {
        let length = self.mips[mip].len() / self.face_count as usize;
        &self.mips[mip][face as usize * length..][..length]
    }
}

fn pack(
    mip: &Mip,
    gain: f64,
    packing: Packing,
    excess: Excess,
    cancellation: &Cancellation,
) -> Result<(Vec<u8>, f64)> {
    // Spreading takes the whole mip. Clipping is done a strip at a time, so a skybox is never copied.
    let (mip, gain, largest, setting) = match excess {
        Excess::Spread => (mip.scaled(gain, f32::MAX), 1.0, f32::MAX, Setting::Size),
        Excess::Clipped => (Cow::Borrowed(mip), gain, packing.largest(), Setting::SkyboxSize),
    };
    let fitted = match excess {
        Excess::Spread => spread::within(&mip, packing.largest()),
        Excess::Clipped => Cow::Borrowed(mip.texels.as_slice()),
    };
    let (size, rows) = (mip.size as usize, STRIP_ROWS.min(mip.size as usize));
    let strips_in_face = size / rows;
    let light_of = |number: usize, strip: &[[f32; 3]]| {
        light(strip, (number % strips_in_face * rows) as u32, mip.size)
    };

    let strips = mip.texels.par_chunks(rows * size).enumerate();
    let before: Vec<_> =
        strips.map(|(number, strip)| light_of(number, &scaled(strip, gain, largest))).collect();
    let before =
        Vec::from_iter(before.chunks(strips_in_face).map(|face| face.iter().sum::<DVec3>()));

    let mut bytes = zeroed_result((before.len() * packing.bytes(size, size)) as u64, setting)?;
    let strips =
        fitted.par_chunks(rows * size).zip(bytes.par_chunks_mut(packing.bytes(size, rows)));
    let after = strips.enumerate().map(|(number, (strip, bytes))| {
        cancellation.check()?;
        // A face's relative areas have a mean of π/6.
        let level = before[number / strips_in_face].max_element()
            / (std::f64::consts::FRAC_PI_6 * (size * size) as f64);
        packing.pack(
            &scaled(strip, gain, largest),
            size,
            level.min(packing.largest().into()) as f32,
            bytes,
        );
        Ok(light_of(number, &packing.unpack(bytes, size, strip.len())))
    });
    let after = after.collect::<Result<_>>()?;
    let [before, after] = [before, after].map(|parts| parts.iter().sum::<DVec3>());
    let change = (after - before) / before.max_element().max(f64::MIN_POSITIVE);
    Ok((bytes, change[change.abs().max_position()]))
}
