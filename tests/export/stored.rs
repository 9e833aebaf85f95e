//! `.sh9` files, written and read back.

use shbake::glam::DVec3;
use shbake::write::{Convention, Engine, Export, Format, Quantity};
use shbake::{ErrorKind, Layout, Lighting, Shape};

use super::conventions::all_axes;
use super::reference::*;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        version_1_reads_and_writes_as_it_always_did,
        json_version_1_keeps_its_keys_and_values,
        the_own_convention_comes_back_bit_for_bit,
        every_convention_is_undone,
        lost_bands_are_not_read_as_zero,
        damage_is_an_error,
        unknown_trailer_keys_are_ignored,
    ]
}

/// Put together from `docs/formats.md`, without shbake. It must never change.
const VERSION_1: &[u8] = include_bytes!("version-1.sh9");

fn to_sh9(convention: impl Into<Convention>, lighting: &Lighting) -> Vec<u8> {
    Export::new(Format::Sh9).convention(convention).to_bytes(lighting).unwrap()
}

/// The sample is the first release's export of [`VERSION_1`]. Later releases may only add keys.
/// Keys may be added.
fn assert_keeps(today: &serde_json::Value, released: &serde_json::Value) {
    match released.as_object() {
        Some(keys) => keys.iter().for_each(|(key, value)| assert_keeps(&today[key], value)),
        None => assert_eq!(today, released),
    }
}

fn json_version_1_keeps_its_keys_and_values() -> Outcome {
    let export = Export::new(Format::Json).convention(shbake::write::Engine::Babylon);
    let today = export.to_bytes(&Lighting::from_sh9(VERSION_1).unwrap()).unwrap();
    let [released, today]: [serde_json::Value; 2] = [&include_bytes!("version-1.json")[..], &today]
        .map(|text| serde_json::from_slice(text).unwrap());
    assert_keeps(&today, &released);
    Ok(())
}

fn version_1_reads_and_writes_as_it_always_did() -> Outcome {
    let stored = Lighting::from_sh9(VERSION_1).unwrap();
    assert_eq!(stored.source, Shape::new(Layout::Cross, 256, 192));
    // The file mirrors x and has the Condon-Shortley sign, which together mirror y.
    let signs = [1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0];
    let row = |i: i32| match f64::from(i) {
        0.0 => DVec3::new(3.125, 2.5, 2.0),
        n => {
            DVec3::new((n + 1.0) * (-1_f64).powi(i) / 64.0, n / 32.0, -n / 16.0) * signs[i as usize]
        }
    };
    assert_eq!(rows(&stored.probes[0].sh), (0..9).map(row).collect::<Rows>());
    let sun = stored.probes[0].sun.unwrap();
    assert_eq!((sun.direction, sun.irradiance), ([-0.6, 0.8, 0.0], [3.0, 2.5, 2.0]));

    let convention = Convention::custom("-x,y,z".parse().unwrap(), Quantity::Radiance, true);
    let today = to_sh9(convention, &stored);
    // Between them is the length of the trailer.
    assert_eq!((&today[..12], &today[16..124]), (&VERSION_1[..12], &VERSION_1[16..124]));
    let [today, released] =
        [&today, VERSION_1].map(|file| serde_json::from_slice(&file[124..]).unwrap());
    assert_keeps(&today, &released);
    Ok(())
}

fn the_own_convention_comes_back_bit_for_bit() -> Outcome {
    for (bands, &layout) in (1..=8).cycle().zip(Layout::ALL) {
        for probes in [1, 3] {
            let mut lighting = lighting(bands, probes, layout);
            // With a sun, with none found, and with none looked for.
            for sun_extracted in [true, false, false] {
                let file = to_sh9(Convention::default(), &lighting);
                assert!(Lighting::is_sh9(&file[..4]));
                assert_eq!(Lighting::from_sh9(&file).unwrap(), lighting);
                (lighting.probes[0].sun, lighting.sun_extracted) = (None, sun_extracted);
            }
        }
    }
    Ok(())
}

fn every_convention_is_undone() -> Outcome {
    let custom =
        all_axes().zip(Quantity::ALL.iter().cycle()).enumerate().map(|(i, (axes, &quantity))| {
            let bands = if quantity == Quantity::Radiance { 8 } else { 3 };
            (Convention::custom(axes.parse().unwrap(), quantity, i % 3 == 0), bands)
        });
    let engines = Engine::ALL.iter().flat_map(|&engine| [(engine.into(), 3), (engine.into(), 2)]);
    for (convention, bands) in custom.chain(engines) {
        for layout in [Layout::Panorama, Layout::Faces, Layout::Cube] {
            let lighting = lighting(bands, 4, layout);
            let stored = Lighting::from_sh9(&to_sh9(convention, &lighting)).unwrap();
            assert_eq!((stored.probes.len(), stored.source), (4, lighting.source));
            for (actual, expected) in stored.probes.iter().zip(&lighting.probes) {
                let padded = rows(&expected.sh.with_bands(stored.bands()).unwrap());
                assert_close(&rows(&actual.sh), &padded, 1e-6, &format!("{convention:?}"));
                assert_eq!(actual.sun, expected.sun);
            }
        }
    }
    Ok(())
}

fn lost_bands_are_not_read_as_zero() -> Outcome {
    let irradiance = Convention::custom(Default::default(), Quantity::Irradiance, false);
    let error = Lighting::from_sh9(&to_sh9(irradiance, &lighting(4, 1, Layout::Cube))).unwrap_err();
    assert!(error.to_string().contains("band 3"), "{error}");
    Ok(())
}

fn with_trailer(from: &str, to: &str) -> Vec<u8> {
    let (start, trailer) = VERSION_1.split_at(16 + 108);
    let trailer = str::from_utf8(trailer).unwrap();
    assert!(trailer.contains(from));
    let trailer = trailer.replace(from, to);
    let length = (trailer.len() as u32).to_le_bytes();
    [&start[..12], &length, &start[16..], trailer.as_bytes()].concat()
}

fn damage_is_an_error() -> Outcome {
    let kind = |bytes: &[u8]| Lighting::from_sh9(bytes).unwrap_err().kind();
    let with = |at: usize, bytes: &[u8]| {
        [&VERSION_1[..at], bytes, &VERSION_1[at + bytes.len()..]].concat()
    };
    for length in 0..VERSION_1.len() {
        assert_eq!(kind(&VERSION_1[..length]), ErrorKind::Corrupt, "{length} bytes");
    }
    for file in [
        [VERSION_1, b"\n"].concat(),
        with(6, &[0]),
        with(6, &[9]),
        with(6, &[1, 0, 9]), // The same length, as nine probes of one band.
        with(8, &[0]),
        with(8, &[255; 8]),
        with(20, &f32::NAN.to_le_bytes()),
        with_trailer("-x,y,z", "x,x,z"),
        with_trailer("custom", "babylon"),
        with_trailer("[3.0,", "[1e60,"),
        with_trailer("\"sun\"", "\"probes\":[],\"sun\""),
    ] {
        assert_eq!(kind(&file), ErrorKind::Corrupt, "{}", String::from_utf8_lossy(&file));
    }
    for file in [with(0, b"SH8"), with(4, &[2]), with_trailer("custom", "other")] {
        assert_eq!(kind(&file), ErrorKind::Unsupported);
    }
    // Whatever still reads after any one bit flips can be exported.
    for (at, bit) in (0..VERSION_1.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        if let Ok(stored) = Lighting::from_sh9(&with(at, &[VERSION_1[at] ^ 1 << bit])) {
            to_sh9(Convention::default(), &stored);
        }
    }
    Ok(())
}

fn unknown_trailer_keys_are_ignored() -> Outcome {
    let newer = with_trailer("{", "{\"later\":[1,{}],");
    assert_eq!(Lighting::from_sh9(&newer).unwrap(), Lighting::from_sh9(VERSION_1).unwrap());
    Ok(())
}
