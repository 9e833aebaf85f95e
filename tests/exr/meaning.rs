//! Windows, primaries and layers end as the right light.

use std::f64::consts::PI;
use std::path::Path;

use exr::meta::attribute::Chromaticities;
use exr::prelude::*;

use super::files::{assert_close, coefficients, layer, refusal, save, shbake};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    support::trials![
        what_the_data_window_leaves_out_is_black,
        chromaticities_are_converted_to_rec709,
        layer_chooses_among_several_pictures,
        real_files_bake_as_exr_decodes_them,
        one_picture_in_two_kinds_of_luminance_and_chroma,
    ]
}

/// The first coefficient of a constant map.
fn constant(rgb: [f64; 3]) -> [f64; 3] {
    rgb.map(|value| value * 2.0 * PI.sqrt())
}

fn what_the_data_window_leaves_out_is_black() -> Outcome {
    // The data covers the upper half of the map, and is bright where it overhangs.
    let inside = |x, y| (3..67).contains(&x) && y >= 2;
    let mut sky = layer((70, 18), &["Y"], |_, x, y| if inside(x, y) { 1.0 } else { 1e4 });
    sky.attributes.layer_position = Vec2(7, -22);
    let window = IntegerBounds::new((10, -20), (64, 32));
    let file = save(&Image::new(ImageAttributes::new(window), sky));
    let mut expected = [[0.0; 3]; 9];
    (expected[0], expected[1]) = ([PI.sqrt(); 3], [(3.0 * PI).sqrt() / 2.0; 3]);
    assert_close(&coefficients(&mut shbake(&file, &[])), &expected, 1e-5);
    Ok(())
}

fn chromaticities_are_converted_to_rec709() -> Outcome {
    let mut image =
        Image::from_layer(layer((8, 4), &["R", "G", "B"], |c, _, _| [1.0, 0.0, 0.0][c]));
    image.attributes.chromaticities = Some(Chromaticities {
        red: Vec2(0.708, 0.292),
        green: Vec2(0.170, 0.797),
        blue: Vec2(0.131, 0.046),
        white: Vec2(0.3127, 0.3290),
    });
    // The red of Rec.2020, to the four places of ITU-R BT.2407.
    let expected = constant([1.6605, -0.1246, -0.0182]);
    let file = save(&image);
    assert_close(&coefficients(&mut shbake(&file, &[])), &[expected], 1e-4);

    image.attributes.chromaticities = None;
    let id = AttributeValue::Text("lin_rec2020_scene".into());
    image.attributes.other.insert("colorInteropID".into(), id);
    assert_close(&coefficients(&mut shbake(&save(&image), &[])), &[expected], 1e-4);
    Ok(())
}

fn layer_chooses_among_several_pictures() -> Outcome {
    let names = ["Day.R", "Day.G", "Day.B", "Night.R", "Night.G", "Night.B"];
    let file = save(&Image::from_layer(layer((8, 4), &names, |number, _, _| number as f32)));
    assert!(refusal(&mut shbake(&file, &[])).contains(r#"--layer: "Day", "Night""#));
    let night = coefficients(&mut shbake(&file, &["--layer=Night"]));
    assert_close(&night, &[constant([3.0, 4.0, 5.0])], 1e-5);
    Ok(())
}

fn real_files_bake_as_exr_decodes_them() -> Outcome {
    let corpus = support::corpus()?;
    for (name, tolerance) in [
        ("small_hangar_01_1k.exr", 1e-6),
        ("blocky_photo_studio_rle.exr", 1e-6),
        ("KernerEnvLatLong.exr", 1e-6),
        ("unity_reflection_probe_hstrip.exr", 1e-6),
        ("t08.exr", 1e-6),
        ("blender_sunrise.exr", 1e-4),
    ] {
        let mut image = read_first_flat_layer_from_file(corpus.join(name)).unwrap();
        image.layer_data.encoding = Encoding::UNCOMPRESSED;
        let bake =
            |file: &Path| coefficients(&mut shbake(file, &["--layout=panorama", "--bands=8"]));
        assert_close(&bake(&corpus.join(name)), &bake(save(&image).path()), tolerance);
    }
    Ok(())
}

fn one_picture_in_two_kinds_of_luminance_and_chroma() -> Outcome {
    let corpus = support::corpus()?;
    let [rec709, xyz] = ["Rec709_YC.exr", "XYZ_YC.exr"]
        .map(|name| coefficients(&mut shbake(&corpus.join(name), &["--layout=panorama"])));
    // The chroma of each was filtered and rounded in its own primaries.
    assert_close(&xyz, &rec709, 2e-3);
    assert!(rec709[0][0] > 2.0 * rec709[0][2], "the picture is not grey");
    Ok(())
}
