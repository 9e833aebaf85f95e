//! Texels on the host, and what the CPU bakes from them.

use shbake::gpu::probes::ProbeRows;
use shbake::write::Convention;
use shbake::{BakeOptions, Baker, Device, DeviceOptions, Environment, Layout, Pixels};
use shbake::{ReadOptions, Sh};

/// Of the largest row.
const TOLERANCE: f32 = 1e-5;

/// A panorama, or six faces one below the other.
#[derive(Clone)]
pub struct Map {
    pub layout: Layout,
    pub width: u32,
    pub height: u32,
    pub texels: Vec<[f32; 4]>,
}

impl Map {
    pub fn cube(size: u32, seed: u64) -> Self {
        Self { layout: Layout::Strip, ..Self::panorama(size, 6 * size, seed) }
    }

    /// Noise with a few lamps that hold about half of the light, so that every coefficient counts.
    pub fn panorama(width: u32, height: u32, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = (width * height) as usize;
        let mut texels: Vec<_> = (0..count).map(|_| [(); 4].map(|()| rng.f32())).collect();
        for _ in 0..3 {
            texels[rng.usize(..count)] = [(); 4].map(|()| rng.f32() * count as f32 / 3.0);
        }
        Self { layout: Layout::Panorama, width, height, texels }
    }

    pub fn bake(&self) -> Sh {
        let (mut device, mut read) = (DeviceOptions::default(), ReadOptions::default());
        (device.device, read.layout) = (Device::Cpu, Some(self.layout));
        let pixels = Pixels::rgba_f32(self.width, self.height, self.texels.as_flattened());
        let environment = Environment::from_pixels(pixels, &read).unwrap();
        let baked = Baker::new(&device).unwrap().bake(&environment, &BakeOptions::default());
        baked.unwrap().sh().clone()
    }

    #[track_caller]
    pub fn assert_gives(&self, found: &ProbeRows, case: &str) {
        let expected = Convention::default().coefficients(&self.bake(), self.layout).unwrap();
        assert_close(found, &expected, &format!("{case}, {}×{}", self.width, self.height));
    }
}

/// The texels of an image of this size with the cubes as strips, row by row, and glare around them.
pub fn atlas(cubes: &[Map], [width, height]: [u32; 2]) -> Vec<[f32; 4]> {
    let (width, size) = (width as usize, cubes[0].width as usize);
    let mut texels = vec![[1e9; 4]; width * height as usize];
    let columns = width / (6 * size);
    for (probe, cube) in cubes.iter().enumerate() {
        for (index, row) in cube.texels.chunks(size).enumerate() {
            let x = (6 * (probe % columns) + index / size) * size;
            let y = probe / columns * size + index % size;
            texels[y * width + x..][..size].copy_from_slice(row);
        }
    }
    texels
}

#[track_caller]
pub fn assert_close(found: &ProbeRows, expected: &[[f32; 3]], case: &str) {
    assert_within(found, expected, TOLERANCE, case);
}

#[track_caller]
pub fn assert_within(found: &ProbeRows, expected: &[[f32; 3]], tolerance: f32, case: &str) {
    let scale = expected.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
    assert!(scale > 0.0 && expected.len() == 9, "{case}: nothing to compare");
    for (row, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (0..3).all(|at| (found[at] - expected[at]).abs() <= tolerance * scale);
        assert!(close && found[3] == 0.0, "{case}: row {row} is {found:?}, not {expected:?}");
    }
}
