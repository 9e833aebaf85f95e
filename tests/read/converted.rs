//! The scene as other programs compress it, and the textures of `ibl` read back.

use shbake::ReadOptions;
use tiff::encoder::Compression;

use super::images::Picture;
use super::samples::{self, assert_is_the_scene, bake};
use super::variants::{SAMPLING, cube};
use crate::export::tools::run;
use crate::support::command::{Scratch, coefficients, words};
use crate::support::scene::{self, assert_close, rows};
use crate::support::{Outcome, Trial, in_project, program, trials};

/// What the cases allow a lossy format.
pub const LOSSY: f64 = 0.02;

pub fn all() -> Vec<Trial> {
    trials![by_libtiff, by_libjxl, jpeg_xl_keeps_what_its_original_means, by_the_ktx_tools, by_ibl]
}

/// Runs a program that writes `out`.
pub fn written(scratch: &Scratch, line: &str, out: &str) -> Result<Vec<u8>, crate::support::Skip> {
    let arguments = words(line);
    run(program(arguments[0])?, &scratch.path(""), &[&arguments[1..], &[out]].concat());
    Ok(scratch.read(out))
}

fn by_libtiff() -> Outcome {
    let (scratch, picture) = (Scratch::new(), samples::panorama(67));
    scratch.write("float.tif", picture.tiff(true, Compression::Uncompressed));
    scratch.write("deep.tif", picture.tiff(false, Compression::Uncompressed));
    written(&scratch, "oiiotool deep.tif -d uint8 -o", "shallow.tif")?;
    for line in [
        "tiffcp -c zstd -B -r 5 float.tif",
        "tiffcp -c zstd:3 -t -w 48 -l 32 float.tif",
        "tiffcp -c zstd:2 -B deep.tif",
        "tiffcp -c zstd:2 -L -t -w 32 -l 48 deep.tif",
        "tiffcp -c zstd:2 -p separate shallow.tif",
    ] {
        let file = written(&scratch, line, "out.tif")?;
        assert_is_the_scene(bake(&file, &ReadOptions::default()), SAMPLING, line);
    }
    let reversed = written(&scratch, "tiffcp -c none -f lsb2msb shallow.tif", "out.tif")?;
    samples::assert_refused(&reversed, &ReadOptions::default(), &["FillOrder"]);
    Ok(())
}

fn by_libjxl() -> Outcome {
    let (scratch, picture) = (Scratch::new(), samples::panorama(64));
    scratch.write("deep.png", picture.png(true, |_| {}));
    scratch.write("photo.jpg", picture.jpeg());
    let texels = picture.texels.iter().map(|rgb| rgb.map(|value| 16.0 * value)).collect();
    scratch.write("bright.pfm", Picture { texels, ..picture }.pfm(false));
    let linear = "cjxl -x color_space=RGB_D65_SRG_Rel_Lin bright.pfm";
    for (line, gain, tolerance) in [
        ("cjxl -d 0 deep.png", 1.0, SAMPLING),
        ("cjxl -d 1 --container=1 deep.png", 1.0, LOSSY),
        ("cjxl photo.jpg", 1.0, LOSSY),
        (&format!("{linear} -d 0"), 16.0, SAMPLING),
        (&format!("{linear} -d 1"), 16.0, LOSSY),
        (&format!("{linear} -d 1 --intensity_target=1000"), 16.0, LOSSY),
    ] {
        let baked = bake(&written(&scratch, line, "out.jxl")?, &ReadOptions::default()).unwrap();
        let actual = Vec::from_iter(rows(baked.sh()).into_iter().map(|row| row / gain));
        assert_close(&actual, &scene::coefficients(), tolerance, line);
    }
    Ok(())
}

fn jpeg_xl_keeps_what_its_original_means() -> Outcome {
    let (scratch, mut over_black) = (Scratch::new(), ReadOptions::default());
    over_black.decode = Some(shbake::Decode::OverBlack);
    for name in ["transparent_ground.png", "apple_gain_map.jpg"] {
        std::fs::copy(in_project("tests/read/cases").join(name), scratch.path(name)).unwrap();
    }
    scratch
        .write("codes.ppm", [&b"P6\n128 64\n255\n"[..], &samples::panorama(64).srgb8()].concat());
    let [hlg, pq] =
        ["HLG", "PeQ"].map(|curve| format!("codes.ppm -x color_space=RGB_D65_202_Rel_{curve}"));
    written(&scratch, &format!("cjxl -d 0 {hlg}"), "hlg.jxl")?;
    written(&scratch, &format!("cjxl -d 0 {pq}"), "pq.jxl")?;
    for (original, arguments) in [
        ("transparent_ground.png", "transparent_ground.png --intensity_target=1000"),
        ("apple_gain_map.jpg", "apple_gain_map.jpg"),
        ("hlg.jxl", &hlg),
        ("pq.jxl", &pq),
    ] {
        let files =
            [written(&scratch, &format!("cjxl {arguments}"), "out.jxl")?, scratch.read(original)];
        let [actual, expected] = files.map(|file| rows(bake(&file, &over_black).unwrap().sh()));
        assert_close(&actual, &expected, LOSSY, arguments);
    }
    Ok(())
}

fn by_the_ktx_tools() -> Outcome {
    let (scratch, mut faces) = (Scratch::new(), String::new());
    for (face, texels) in cube(52).chunks(52 * 52).enumerate() {
        let picture = Picture { width: 52, texels: texels.into() };
        scratch.write(format!("{face}.png"), picture.png(false, |_| {}));
        faces += &format!(" {face}.png");
    }
    let create = |flags| {
        format!("ktx create --cubemap --generate-mipmap --assign-tf srgb --format {flags}{faces}")
    };
    written(&scratch, &create("R8G8B8A8_SRGB --encode uastc"), "uastc.ktx2")?;
    for line in [
        create("R8G8B8_SRGB --encode basis-lz"),
        create("R8G8B8A8_SRGB --encode uastc --zstd 5"),
        create("R8G8B8_SRGB --zlib 9"),
        create("ASTC_5x4_SRGB_BLOCK"),
        create("ASTC_6x6_SRGB_BLOCK --zstd 5"),
        create("ASTC_10x6_SRGB_BLOCK"),
        create("ASTC_12x10_SRGB_BLOCK"),
        "ktx transcode --target etc-rgb uastc.ktx2".into(),
        "ktx transcode --target etc-rgba uastc.ktx2".into(),
    ] {
        let file = written(&scratch, &line, "out.ktx2")?;
        assert_is_the_scene(bake(&file, &ReadOptions::default()), LOSSY, &line);
    }
    Ok(())
}

fn by_ibl() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("scene.hdr", samples::panorama(64).hdr());
    for (flags, texture) in [
        ("--for babylon --size 32", "out.env"),
        ("--size 32 --texel-format astc", "specular.ktx2"),
        ("--size 32 --container dds", "specular.dds"),
        ("--for playcanvas", "env-atlas.png --decode rgbp"),
    ] {
        scratch.run(&words(&format!("ibl scene.hdr {flags} --device cpu --out-dir out")));
        let read = scratch.run(&words(&format!("out/{texture} --format json"))).json();
        // Each engine turns its textures in its own way, which leaves the mean alone.
        assert_close(&coefficients(&read)[..1], &scene::coefficients()[..1], LOSSY, flags);
    }
    Ok(())
}
