//! Windows, levels, layers, parts and metadata.

use exr::math::RoundingMode;
use exr::meta::attribute::{Chromaticities, EnvironmentMap};

use super::*;
use crate::{ErrorKind, Layout};

const RGB: [&str; 3] = ["R", "G", "B"];

#[test]
fn the_display_window_is_the_map() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..200 {
        let mut corner = || Vec2(random.i32(-30..30), random.i32(-30..30));
        let (data, display) = (corner(), corner());
        let mut layer = layer((random.usize(1..70), random.usize(1..70)), &["R", "G", "B", "A"]);
        layer.attributes.layer_position = data;
        layer.encoding.compression = COMPRESSIONS[[0, 1, 2, 3, 4, 8, 9][case % 7]];
        if random.bool() {
            layer.encoding.blocks = Blocks::Tiles(Vec2(9, 20));
        }
        let size = Vec2(random.usize(1..70), random.usize(1..70));
        let window = IntegerBounds::new(display, size);
        let file = write(&Image::new(ImageAttributes::new(window), layer.clone()));

        let stored = decode(&write_layer(&layer), None).unwrap();
        assert!(case % 7 > 4 || stored == texels_of(&layer, RGB));
        let expected: Vec<_> = (0..size.area())
            .map(|index| {
                let at = Vec2(index % size.x(), index / size.x()).to_i32() + display - data;
                let inside = IntegerBounds::from_dimensions(layer.size)
                    .contains(IntegerBounds::new(at, (1, 1)));
                if inside {
                    stored[at.y() as usize * layer.size.x() + at.x() as usize]
                } else {
                    [0.0; 3]
                }
            })
            .collect();
        assert!(decode(&file, None).unwrap() == expected, "case {case}");
    }
}

#[test]
fn lower_mips_are_never_read() {
    let flat = layer((37, 21), &["Y"]);
    let rounding_mode = RoundingMode::Down;
    let level_data = exr::meta::mip_map_levels(rounding_mode, flat.size)
        .map(|(level, size)| match level {
            0 => flat.channel_data.list[0].sample_data.clone(),
            _ => FlatSamples::F16(vec![f16::MAX; size.area()]),
        })
        .collect();
    let channel = AnyChannel::new("Y", Levels::Mip { rounding_mode, level_data });
    let encoding = Encoding { blocks: Blocks::Tiles(Vec2(16, 8)), ..flat.encoding };
    let channels = AnyChannels::sort(vec![channel].into());
    let file =
        write(&Image::from_layer(Layer::new(flat.size, Default::default(), encoding, channels)));
    assert_eq!(decode(&file[..file.len() - 1], None).unwrap(), texels_of(&flat, ["Y"; 3]));
}

#[test]
fn the_only_picture_needs_no_name() {
    let combined = ["ViewLayer.Combined.R", "ViewLayer.Combined.G", "ViewLayer.Combined.B"];
    let passes = ["ViewLayer.Combined.A", "ViewLayer.Depth.Z", "N.X", "N.Y", "N.Z"];
    for (others, expected) in [
        (&passes[..], combined),
        (&["diffuse.R", "diffuse.G", "diffuse.B"], RGB),
        (&["A", "Z", "mask.A"], ["Y"; 3]),
        (&["A"], ["sky"; 3]),
        (&["Alpha"], ["Red", "Green", "Blue"]),
    ] {
        let mut names = [others, &expected].concat();
        names.dedup();
        let layer = layer((9, 5), &names);
        assert_eq!(decode(&write_layer(&layer), None).unwrap(), texels_of(&layer, expected));
    }
}

#[test]
fn several_layers_are_listed_and_can_be_chosen() {
    let layer = layer((9, 5), &["a.R", "a.G", "a.B", "b.c.R", "b.c.G", "b.c.B", "depth.Z"]);
    let file = write_layer(&layer);
    let error = decode(&file, None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Ambiguous);
    assert!(error.to_string().ends_with(r#"`layer`: "a", "b.c""#), "{error}");
    assert_eq!(decode(&file, Some("b.c")).unwrap(), texels_of(&layer, ["b.c.R", "b.c.G", "b.c.B"]));
    assert_eq!(decode(&file, Some("depth")).unwrap(), texels_of(&layer, ["depth.Z"; 3]));
    let error = decode(&file, Some("c")).unwrap_err();
    assert!(error.to_string().ends_with(r#""a", "b.c", "depth""#), "{error}");
}

#[test]
fn parts_are_layers_too() {
    let mut parts = [&["Z"][..], &RGB, &["R", "G", "B", "A"]].map(|names| layer((20, 40), names));
    for (part, name) in parts.iter_mut().zip(["depth", "day", "night"]) {
        part.attributes.layer_name = Some(name.into());
    }
    parts[1].encoding =
        Encoding { blocks: Blocks::Tiles(Vec2(8, 8)), ..Encoding::SMALL_FAST_LOSSLESS };
    let file =
        |parts: &[Flat]| write(&Image::from_layers(ImageAttributes::with_size((20, 40)), parts));
    assert_eq!(decode(&file(&parts[..2]), None).unwrap(), texels_of(&parts[1], RGB));
    let error = decode(&file(&parts), None).unwrap_err();
    assert!(error.to_string().ends_with(r#"`layer`: "day", "night""#), "{error}");
    assert_eq!(decode(&file(&parts), Some("night")).unwrap(), texels_of(&parts[2], RGB));
}

#[test]
fn channels_that_make_no_picture_are_named() {
    for names in [&["G", "R"][..], &["X", "Y", "Z"]] {
        let error = decode(&write_layer(&layer((4, 2), names)), None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(&format!("{names:?}")), "{error}");
    }
}

#[test]
fn the_layout_and_primaries_are_passed_on() {
    let mut image = Image::from_layer(layer((4, 24), &RGB));
    let plain = write(&image);
    let plain = open(&plain, None).unwrap();
    assert_eq!((plain.layout, plain.colors.primaries), (None, crate::color::primaries::REC709));
    assert_eq!(plain.format, "OpenEXR (half, ZIP)");

    image.layer_data.attributes.environment_map = Some(EnvironmentMap::Cube);
    let [red, green, blue, white] = [0.75, 0.125, 0.0625, 0.25].map(|x| Vec2(x, 0.5));
    image.attributes.chromaticities = Some(Chromaticities { red, green, blue, white });
    let file = write(&image);
    let picture = open(&file, None).unwrap();
    assert_eq!(picture.layout, Some(Layout::ExrCube));
    let primaries = picture.colors.primaries;
    assert_eq!([primaries.red, primaries.white], [[0.75, 0.5], [0.25, 0.5]]);
}
