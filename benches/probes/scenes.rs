//! Textures of noise, with the CPU's bake of each probe.

use half::f16;
use shbake::gpu::probes::{ProbeRows, Source};
use shbake::gpu::wgpu::Texture;
use shbake::{BakeOptions, Baker, Device, DeviceOptions, Environment, Pixels, ReadOptions, Sh};

use crate::Result;
use crate::gpu::Gpu;

const ATLAS_COLUMNS: u32 = 32;
const ATLAS_ROWS: u32 = 128;

#[derive(Clone, Copy)]
pub enum Kind {
    Cube,
    Atlas,
    Panorama,
}

pub struct Scene {
    kind: Kind,
    size: u32,
    texture: Texture,
    pub bytes: usize,
    pub on_cpu: Vec<Sh>,
}

impl Scene {
    /// `size` is a face's, or the panorama's height.
    pub fn new(gpu: &Gpu, kind: Kind, size: u32) -> Result<Self> {
        let ([width, height, layers], [probe_width, probe_height]) = match kind {
            Kind::Cube => ([size, size, 6], [size, 6 * size]),
            Kind::Atlas => ([6 * size * ATLAS_COLUMNS, size * ATLAS_ROWS, 1], [6 * size, size]),
            Kind::Panorama => ([2 * size, size, 1], [2 * size, size]),
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let count = 4 * width * height * layers;
        // The light falls off along the texture, so that no coefficient averages out.
        let sample = |index: u32| f16::from_f32(rng.f32() * (count - index) as f32 / count as f32);
        let samples: Vec<u16> = (0..count).map(sample).map(f16::to_bits).collect();
        let texture = gpu.upload_halves([width, height, layers], &samples);

        let mut options = DeviceOptions::default();
        options.device = Device::Cpu;
        let (baker, mut on_cpu) = (Baker::new(&options)?, Vec::new());
        for y in (0..height * layers).step_by(probe_height as usize) {
            for x in (0..width).step_by(probe_width as usize) {
                let corner = &samples[4 * (y * width + x) as usize..];
                let pixels = Pixels::rgba_f16(probe_width, probe_height, corner)
                    .with_row_stride(4 * width as usize);
                let environment = Environment::from_pixels(pixels, &ReadOptions::default())?;
                on_cpu.push(baker.bake(&environment, &BakeOptions::default())?.sh().clone());
            }
        }
        Ok(Self { kind, size, texture, bytes: size_of_val(&samples[..]), on_cpu })
    }

    pub fn source(&self) -> Source<'_> {
        match self.kind {
            Kind::Cube => Source::cubes(&self.texture),
            Kind::Atlas => Source::atlas(&self.texture, self.size),
            Kind::Panorama => Source::panoramas(&self.texture),
        }
    }

    /// The largest difference from the CPU, as a share of the probe's first coefficient.
    pub fn error(&self, probes: &[ProbeRows]) -> f32 {
        let differences = probes.iter().zip(&self.on_cpu).flat_map(|(rows, sh)| {
            let (expected, scale) = (sh.coefficients(), sh.coefficients()[0][0]);
            (0..27).map(move |at| (rows[at / 3][at % 3] - expected[at / 3][at % 3]).abs() / scale)
        });
        differences.map(|error| if error.is_nan() { 1.0 } else { error }).fold(0.0, f32::max)
    }
}
