//! The scene in every format, layout and orientation.

use shbake::{BakeOptions, Baked, Baker, Environment, Layout, ReadOptions};
use tiff::encoder::Compression;

use super::containers::{Texel, Texture};
use super::images::{Coding, ORIENTATIONS, PLAIN_HEADER, Picture};
use crate::support::scene::{self, Grid};

pub struct Sample {
    pub name: String,
    pub file: Vec<u8>,
    pub layout: Layout,
    /// What the format's rounding can change a coefficient by, as a share of the first.
    pub rounding: f64,
}

impl Sample {
    /// Only a square needs its layout named.
    pub fn options(&self) -> ReadOptions {
        let is_square =
            matches!(self.layout, Layout::Angular | Layout::MirrorBall | Layout::Octahedral);
        let mut options = ReadOptions::default();
        options.layout = is_square.then_some(self.layout);
        options
    }
}

pub fn bake(file: &[u8], options: &ReadOptions) -> shbake::Result<Baked> {
    Baker::default().bake(&Environment::from_bytes(file, options)?, &BakeOptions::default())
}

#[track_caller]
pub fn assert_is_the_scene(baked: shbake::Result<Baked>, tolerance: f64, case: &str) -> Baked {
    let baked = baked.unwrap_or_else(|error| panic!("{case}: {error}"));
    assert_eq!(baked.report.warnings, [], "{case}");
    scene::assert_close(&scene::rows(baked.sh()), &scene::coefficients(), tolerance, case);
    baked
}

/// Asserts that a file is refused with a message that has each of these phrases.
#[track_caller]
pub fn assert_refused(file: &[u8], options: &ReadOptions, phrases: &[&str]) {
    let message = bake(file, options).expect_err("a refusal").worded(crate::support::as_flag);
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

pub fn picture(grid: Grid, unused: f32) -> Picture {
    Picture { width: grid.width, texels: grid.paint(scene::radiance, unused) }
}

pub fn panorama(height: u32) -> Picture {
    picture(Grid::new(Layout::Panorama, 2 * height, height), 0.0)
}

/// Every layout of one image, with faces of `n` texels or about as fine.
pub fn grids(n: u32) -> [Grid; 9] {
    [
        Grid::new(Layout::Panorama, 4 * n, 2 * n),
        Grid::new(Layout::Cross, 4 * n, 3 * n),
        Grid::new(Layout::Cross, 3 * n, 4 * n),
        Grid::new(Layout::Strip, 6 * n, n),
        Grid::new(Layout::Strip, n, 6 * n),
        Grid::new(Layout::ExrCube, n, 6 * n),
        Grid::new(Layout::Angular, 4 * n, 4 * n),
        Grid::new(Layout::MirrorBall, 8 * n, 8 * n),
        Grid::new(Layout::Octahedral, 3 * n, 3 * n),
    ]
}

/// Every image format and every orientation, in one layout.
pub fn images(grid: Grid) -> Vec<Sample> {
    let picture = picture(grid, 1.0);
    let mut files = vec![("EXR".to_owned(), picture.exr(grid.layout == Layout::ExrCube), 0.0)];
    if grid.layout != Layout::ExrCube {
        let codings = [Coding::Runs, Coding::Flat, Coding::OldRuns].into_iter().cycle();
        for (axes, coding) in ORIENTATIONS.into_iter().zip(codings) {
            let file = picture.radiance(PLAIN_HEADER, axes, coding);
            files.push((format!("Radiance {axes:?} {coding:?}"), file, 2e-4));
        }
        let others = [
            ("PFM little-endian", picture.pfm(false), 0.0),
            ("PFM big-endian", picture.pfm(true), 0.0),
            ("PNG 8", picture.png(false, |_| {}), 2e-4),
            ("PNG 16", picture.png(true, |_| {}), 1e-5),
            ("JPEG", picture.jpeg(), 3e-3),
            ("TGA", picture.bitmap(image::ImageFormat::Tga), 2e-4),
            ("BMP", picture.bitmap(image::ImageFormat::Bmp), 2e-4),
            ("WebP", picture.bitmap(image::ImageFormat::WebP), 2e-4),
            ("TIFF float", picture.tiff(true, Compression::Uncompressed), 0.0),
            ("TIFF 16 LZW", picture.tiff(false, Compression::Lzw), 1e-5),
        ];
        files.extend(others.map(|(name, file, rounding)| (name.to_owned(), file, rounding)));
    }
    let sample = |(name, file, rounding)| Sample {
        name: format!("{name}, {} {}×{}", grid.layout, grid.width, grid.height),
        file,
        layout: grid.layout,
        rounding,
    };
    files.into_iter().map(sample).collect()
}

/// Every container with every kind of texel, as a cube with faces of `n` and as a panorama.
pub fn textures(n: u32, mips: u32) -> Vec<Sample> {
    let cube = picture(Grid::new(Layout::Strip, n, 6 * n), 0.0).texels;
    let flat = panorama(2 * n).texels;
    let mut samples = Vec::new();
    for texel in Texel::ALL {
        let rounding = match texel {
            Texel::Float => 0.0,
            Texel::Half | Texel::Srgb8 | Texel::Rgb9E5 => 2e-4,
            Texel::R11G11B10 => 5e-4,
            Texel::Bc6h | Texel::SignedBc6h => 4e-3,
        };
        for (layout, texture) in [
            (Layout::Cube, Texture::new(texel, (n, n), 6, mips, &cube)),
            (Layout::Panorama, Texture::new(texel, (4 * n, 2 * n), 1, mips, &flat)),
        ] {
            let mut files = vec![
                ("DDS DX10", texture.dds(false)),
                ("KTX", texture.ktx1(false, "S=r,T=d")),
                ("KTX big-endian", texture.ktx1(true, "")),
                ("KTX2", texture.ktx2(false, 1)),
                ("KTX2 Zstandard", texture.ktx2(true, 1)),
            ];
            if Texel::ALL[..3].contains(&texel) {
                files.push(("DDS legacy", texture.dds(true)));
            }
            samples.extend(files.into_iter().map(|(name, file)| {
                let name = format!("{name}, {texel:?} {layout} with {mips} mips");
                Sample { name, file, layout, rounding }
            }));
        }
    }
    samples
}
