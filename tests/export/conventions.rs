//! Each convention, evaluated the way its users would, gives back the light. `oracles` and `renders`
//! check the same rows against the engines' own code.

use std::f64::consts::PI;

use serde_json::{Value, json};
use shbake::glam::DVec3;
use shbake::write::{Axes, Convention, Engine, Export, Format, Quantity};
use shbake::{ErrorKind, Layout, Light, Lighting, Shape};

use super::reference::*;
use super::tools::numbers;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        every_engine_shades_with_its_own_formula,
        all_48_axes_serve_every_quantity,
        suns_come_in_each_engines_units,
        json_has_the_documented_keys,
        lists_of_lights_follow_the_convention,
        tables_and_cmgen_text_carry_everything,
        impossible_requests_are_wrong_calls,
        names_and_extensions_parse,
    ]
}

/// The axes of each engine for a panorama, for cube images and for a DDS or KTX cubemap.
const AXES: [(Engine, [&str; 3]); 11] = [
    (Engine::Three, ["x,y,z", "-x,y,z", "-x,y,z"]),
    (Engine::Babylon, ["z,y,x", "x,y,z", "x,y,z"]),
    (Engine::Filament, ["-z,y,x", "-x,y,z", "x,y,z"]),
    (Engine::PlayCanvas, ["-z,y,x", "-x,y,z", "-x,y,z"]),
    (Engine::Unity, ["x,y,-z", "x,y,z", "x,y,z"]),
    (Engine::Godot, ["-z,y,x", "x,y,z", "x,y,z"]),
    (Engine::DirectX, ["z,y,x", "x,y,z", "x,y,z"]),
    (Engine::Blender, ["x,-z,y", "-x,-z,y", "-x,-z,y"]),
    (Engine::Bevy, ["x,y,z", "x,y,-z", "x,y,-z"]),
    (Engine::Unreal, ["z,-x,y", "x,y,z", "x,y,z"]),
    (Engine::Gltf, ["x,y,z", "-x,y,z", "-x,y,z"]),
];

pub fn in_axes(axes: &str, d: DVec3) -> DVec3 {
    let component = |name: &str| {
        let value = d["xyz".find(name.trim_start_matches('-')).unwrap()];
        if name.starts_with('-') { -value } else { value }
    };
    DVec3::from_slice(&axes.split(',').map(component).collect::<Vec<_>>())
}

fn weighted(rows: &[DVec3], weights: [f64; 9]) -> DVec3 {
    rows.iter().zip(weights).map(|(row, weight)| row * weight).sum()
}

fn polynomial(rows: &[DVec3], DVec3 { x, y, z }: DVec3) -> DVec3 {
    weighted(rows, [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y])
}

/// The Condon-Shortley sign is a half turn about z.
fn half_turn(n: DVec3) -> DVec3 {
    DVec3::new(-n.x, -n.y, n.z)
}

fn engine_diffuse(engine: Engine, rows: &[DVec3], n: DVec3) -> DVec3 {
    let DVec3 { x, y, z } = n;
    match engine {
        Engine::Three | Engine::Blender => diffuse(rows, n),
        Engine::Godot => diffuse(rows, n) * PI,
        Engine::DirectX | Engine::Unreal => diffuse(rows, half_turn(n)),
        Engine::Gltf => series(rows, half_turn(n.with_x(-x))) / PI,
        Engine::PlayCanvas => {
            weighted(rows, [1.0, x, y, z, x * z, z * y, y * x, 3.0 * z * z - 1.0, x * x - y * y])
        }
        Engine::Babylon => {
            // One cosine lobe is divided out of each band; xx + yy + zz is the constant one.
            let linear = [x, y, z].map(|v| 1.5 * v);
            let squares = [x, y, z].map(|v| 4.0 * v * v - 1.0);
            let products = [y * z, z * x, x * y].map(|v| 4.0 * v);
            weighted(rows, [linear, squares, products].concat().try_into().unwrap())
        }
        _ => polynomial(rows, n),
    }
}

fn every_engine_shades_with_its_own_formula() -> Outcome {
    assert_eq!(AXES.map(|row| row.0), Engine::ALL);
    for ((engine, axes), &layout) in
        AXES.iter().flat_map(|row| Layout::ALL.iter().map(move |l| (row, l)))
    {
        let axes = match layout {
            Layout::Faces | Layout::Cross | Layout::Strip => axes[1],
            Layout::Sheet | Layout::BlenderSheet => axes[1],
            Layout::Cube => axes[2],
            _ => axes[0],
        };
        for bands in 1..=3 {
            let lighting = lighting(bands, 1, layout);
            let json = to_json(*engine, &lighting);
            assert_eq!((&json["axes"], &json["convention"]), (&json!(axes), &json!(engine.name())));
            let exported = json_rows(&json["coefficients"]);
            assert_eq!(exported.len() as u64, json["bands"].as_u64().unwrap().pow(2));
            let shade = |n| engine_diffuse(*engine, &exported, in_axes(axes, n));
            let expected = |n| diffuse(&rows(&lighting.probes[0].sh), n);
            let [actual, expected]: [Rows; 2] =
                [directions(30).map(shade).collect(), directions(30).map(expected).collect()];
            assert_close(&actual, &expected, 1e-6, &format!("{engine}, {layout}, {bands} bands"));
        }
    }
    Ok(())
}

pub fn all_axes() -> impl Iterator<Item = String> {
    let orders = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"].into_iter();
    orders.flat_map(|order| {
        (0..8).map(move |signs| {
            let name = |i: usize| format!("{}{}", ["", "-"][signs >> i & 1], &order[i..=i]);
            [0, 1, 2].map(name).join(",")
        })
    })
}

fn all_48_axes_serve_every_quantity() -> Outcome {
    for (case, axes) in all_axes().enumerate() {
        for &quantity in Quantity::ALL {
            let sh = random_sh(1, if quantity == Quantity::Polynomial { 3 } else { 8 - case % 8 });
            let signed = case % 3 == 0;
            let convention = Convention::custom(axes.parse().unwrap(), quantity, signed);
            let exported = widen(&convention.coefficients(&sh, Layout::Cross).unwrap());
            let pair = |d: DVec3| {
                let n = if signed { half_turn(in_axes(&axes, d)) } else { in_axes(&axes, d) };
                match quantity {
                    Quantity::Radiance => (series(&exported, n), series(&rows(&sh), d)),
                    Quantity::Irradiance => (series(&exported, n) / PI, diffuse(&rows(&sh), d)),
                    Quantity::Diffuse => (series(&exported, n), diffuse(&rows(&sh), d)),
                    _ => (polynomial(&exported, n), diffuse(&rows(&sh), d)),
                }
            };
            let (actual, expected): (Rows, Rows) = directions(70).map(pair).unzip();
            assert_close(&actual, &expected, 1e-6, &format!("{axes}, {quantity}"));
        }
    }
    Ok(())
}

fn suns_come_in_each_engines_units() -> Outcome {
    let from_srgb = |v: f64| ((v + 0.055) / 1.055).powf(2.4);
    for ((engine, axes), scale) in AXES.iter().flat_map(|row| [(row, 1.0), (row, 0.125)]) {
        let mut lighting = lighting(3, 1, Layout::Panorama);
        let irradiance = DVec3::new(8.0, 4.0, 2.0) * scale;
        lighting.probes[0].sun = Some(Light::new(sun().direction, irradiance.as_vec3()));
        let sun = &to_json(*engine, &lighting)["sun"];
        let (color, intensity) = (vector(&sun["color"]), sun["intensity"].as_f64().unwrap());
        let lit = match engine {
            Engine::Unity | Engine::Godot => color.map(from_srgb) * intensity * PI,
            Engine::PlayCanvas if intensity < 1.0 => {
                color.map(from_srgb) * intensity.powf(2.2) * PI
            }
            Engine::PlayCanvas => color.map(from_srgb) * intensity * PI,
            Engine::DirectX => color * intensity * PI,
            _ => color * intensity,
        };
        let toward = in_axes(axes[0], DVec3::new(0.48, 0.6, -0.64));
        let actual =
            [lit, vector(&sun["irradiance"]), vector(&sun["direction"]), vector(&sun["forward"])];
        assert_close(&actual, &[irradiance, irradiance, toward, -toward], 1e-6, engine.name());
        assert_eq!(color.max_element(), 1.0);
    }
    Ok(())
}

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

fn json_has_the_documented_keys() -> Outcome {
    let sh = random_sh(1, 3);
    let mut plain = Lighting::new(sh.clone(), Shape::new(Layout::Panorama, 1024, 512));
    let mut json = to_json(Convention::default(), &plain);
    let coefficients: Vec<[f32; 3]> = serde_json::from_value(json["coefficients"].take()).unwrap();
    assert_eq!(coefficients, sh.coefficients());
    let expected = json!({
        "version": 1, "bands": 3, "convention": "shbake",
        "axes": "x,y,z", "quantity": "radiance", "condon_shortley": false,
        "source": {"layout": "panorama", "width": 1024, "height": 512},
        "coefficients": null,
    });
    assert_eq!(json, expected);
    assert_eq!(to_json(Engine::Godot, &plain)["scale"], 0.31830987);
    assert_eq!(to_json(Engine::Babylon, &plain)["terms"][3], "xx");
    plain.sun_extracted = true;
    assert_eq!(to_json(Convention::default(), &plain).get("sun"), Some(&Value::Null));

    let several = to_json(Convention::default(), &lighting(3, 2, Layout::Cube));
    assert_eq!(
        keys(&several),
        "version bands convention axes quantity condon_shortley source probes"
    );
    assert_eq!(
        keys(&several["probes"][0]["sun"]),
        "direction irradiance angular_radius_degrees azimuth_degrees elevation_degrees"
    );
    assert_eq!(keys(&several["probes"][1]), "coefficients sun suns");
    Ok(())
}

fn lists_of_lights_follow_the_convention() -> Outcome {
    let lights =
        [Light::new([0.0, 0.0, 2.0], [1.0, 2.0, 4.0]), Light::new([1.0, 0.0, 0.0], [0.0; 3])];
    let shape = Shape::new(Layout::Panorama, 2, 1);
    let export =
        |format| Export::new(format).convention(Engine::Blender).lights_to_bytes(&lights, shape);
    let json: Value = serde_json::from_slice(&export(Format::Json).unwrap()).unwrap();
    let expected = json!({
        "direction": [0.0, -1.0, 0.0], "irradiance": [1.0, 2.0, 4.0], "angular_radius_degrees": 0.0,
        "color": [0.25, 0.5, 1.0], "intensity": 4.0, "forward": [0.0, 1.0, 0.0],
        "azimuth_degrees": 270.0, "elevation_degrees": 0.0,
    });
    assert_eq!(json["lights"][0], expected);
    assert_eq!(json["lights"][1]["intensity"], 0.0);
    let table = String::from_utf8(export(Format::Table).unwrap()).unwrap();
    let row =
        [0.0, 0.0, -1.0, 0.0, 1.0, 2.0, 4.0, 0.0, 0.25, 0.5, 1.0, 4.0, 0.0, 1.0, 0.0, 270.0, 0.0];
    assert_eq!(numbers(table.lines().nth(3).unwrap()), row);
    assert_eq!(export(Format::Sh9).unwrap_err().kind(), ErrorKind::InvalidArgument);
    Ok(())
}

fn tables_and_cmgen_text_carry_everything() -> Outcome {
    let lighting = lighting(3, 2, Layout::Panorama);
    for format in [Format::Table, Format::Cmgen] {
        let text = to_text(&Export::new(format), &lighting);
        let lines = text.lines().filter(|line| line.contains(" L")).map(numbers);
        let printed: Rows = lines.map(|row| DVec3::from_slice(&row[row.len() - 3..])).collect();
        let expected = [rows(&lighting.probes[0].sh), rows(&lighting.probes[1].sh)].concat();
        assert_close(&printed, &expected, 2e-6, format.name());
        let sun = text.lines().find(|line| line.contains("irradiance")).unwrap();
        assert!(numbers(sun).ends_with(&[8.0, 4.0, 2.0]), "{text}");
    }
    Ok(())
}

fn impossible_requests_are_wrong_calls() -> Outcome {
    let json = || Export::new(Format::Json);
    let cases = [
        (json().convention(Engine::Filament), 4),
        (json().convention(Engine::Babylon), 8),
        (json().convention(Convention::custom(Axes::default(), Quantity::Polynomial, false)), 4),
        (Export::new(Format::CSharp), 4),
        (Export::new(Format::CSharp).convention(Engine::Filament), 3),
        (Export::new(Format::CSharp).convention(Engine::Three), 3),
        (Export::new(Format::C).symbol("4k"), 3),
        (Export::new(Format::C).symbol("a;b"), 3),
        (Export::new(Format::C).symbol(""), 3),
        (Export::new(Format::C).symbol("default"), 3),
        (Export::new(Format::Rust).symbol("type"), 3),
        (Export::new(Format::Glsl).symbol("n"), 3),
        (Export::new(Format::Hlsl).symbol("float4x4"), 3),
        (Export::new(Format::Wgsl).symbol("sky_"), 3),
    ];
    for (export, bands) in cases {
        assert_eq!(
            export.check(bands).unwrap_err().kind(),
            ErrorKind::InvalidArgument,
            "{export:?}"
        );
        assert!(export.to_bytes(&lighting(bands, 1, Layout::Panorama)).is_err(), "{export:?}");
    }
    assert!(json().check(0).is_err() && json().check(9).is_err());

    let mut broken = lighting(3, 2, Layout::Panorama);
    broken.probes[1].sh *= f32::NAN;
    assert_eq!(json().to_bytes(&broken).unwrap_err().kind(), ErrorKind::NotFinite);
    broken.probes[1].sh = random_sh(1, 2);
    assert_eq!(json().to_bytes(&broken).unwrap_err().kind(), ErrorKind::InvalidArgument);
    broken.probes.clear();
    assert_eq!(json().to_bytes(&broken).unwrap_err().kind(), ErrorKind::InvalidArgument);
    Ok(())
}

fn names_and_extensions_parse() -> Outcome {
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Table) {
        assert_eq!(format.name().parse::<Format>().unwrap(), format);
        assert_eq!(Format::from_extension(&format.extension().to_uppercase()), Some(format));
    }
    assert!("cryengine".parse::<Engine>().unwrap_err().to_string().contains("three, babylon"));
    assert_eq!(" +X, −z ,y".parse::<Axes>().unwrap().to_string(), "x,-z,y");
    for text in ["", "x,y", "x,y,z,x", "x,-x,y", "x,y,w", "--x,y,z", "xyz"] {
        assert!(text.parse::<Axes>().is_err(), "{text:?}");
    }
    Ok(())
}
