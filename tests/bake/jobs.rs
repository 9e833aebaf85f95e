//! What every job has in common: its edits, its cancellation and its errors.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use shbake::glam::DVec3;
use shbake::ibl::{IblOptions, Part, TexelFormat};
use shbake::lights::{CutOptions, SamplingTables, TableOptions};
use shbake::{
    BakeOptions, Cancellation, ConvertOptions, Environment, ErrorKind, Layout, ReadOptions, Remedy,
    Setting,
};

use crate::support::backends::{Way, every_way};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::{Outcome, Trial, in_project, maps, trials};

pub fn all() -> Vec<Trial> {
    let mut all = trials![
        every_command_takes_every_edit,
        cancelling_stops_every_job,
        an_error_has_its_cause_and_its_remedy,
        the_library_names_no_flag,
    ];
    all.extend(every_way![a_cancelled_bake_stops_reading]);
    all
}

/// A sky of 1 with a lamp of 30 toward −X and a sun toward +X. Without the sun and clamped, it is even.
fn every_command_takes_every_edit() -> Outcome {
    let (scratch, mut texels) = (Scratch::new(), vec![[1.0f32; 3]; 256 * 128]);
    (texels[64 * 256], texels[64 * 256 + 128]) = ([30.0; 3], [1e5; 3]);
    let rows = texels.chunks(256).rev().flatten().flatten().flat_map(|value| value.to_le_bytes());
    scratch.write("map.pfm", Vec::from_iter(b"PF\n256 128\n-1\n".iter().copied().chain(rows)));
    let run = |line: &str| {
        scratch.run(&words(&format!(
            "{line} map.pfm --extract-sun --clamp=1 --rotate=90 --exposure=2"
        )))
    };
    let vector = |json: &serde_json::Value| {
        DVec3::from(serde_json::from_value::<[f64; 3]>(json.clone()).unwrap())
    };
    let is_turned_sun = |sun: &serde_json::Value| {
        let irradiance = 4.0 * (1e5 - 1.0) * (std::f64::consts::PI / 128.0).powi(2);
        vector(&sun["direction"]).dot(DVec3::NEG_Z) > 0.999
            && (vector(&sun["irradiance"]).y / irradiance - 1.0).abs() < 1e-3
    };
    let assert_is_even = |json: &serde_json::Value| {
        let rows = coefficients(json);
        assert!((rows[0].y / (4.0 * std::f64::consts::PI).sqrt() - 4.0).abs() < 4e-3, "{rows:?}");
        assert!(rows[1..].iter().all(|row| row.length() < 4e-3), "{rows:?}");
    };

    let baked = run("bake --format=json").json();
    assert!(is_turned_sun(&baked["sun"]));
    assert_is_even(&baked);
    run("convert --to=cross -o cross.exr").said(&["the sun that was taken out", "clamping"]);
    assert_is_even(&scratch.run(&words("cross.exr --format=json")).json());
    run("ibl --size=16 --only=specular --out-dir=out");
    assert_is_even(&scratch.run(&words("out/specular.ktx2 --format=json")).json());
    let lights = &run("lights --count=1 --format=json").json()["lights"];
    assert!(is_turned_sun(&lights[0]));
    assert!(
        (vector(&lights[1]["irradiance"]).y / (16.0 * std::f64::consts::PI) - 1.0).abs() < 1e-4
    );
    let info = run("info --format=json").json();
    assert!(is_turned_sun(&info["extracted_sun"]) && info["looks_clipped"] == false);
    run("cdf --axes=x,y,-z -o out.cdf").said(&[", 0.99", "in the axes x,y,-z"]);
    let luminance = &info["luminance"];
    assert!(
        ["minimum", "maximum"]
            .iter()
            .all(|end| (luminance[end].as_f64().unwrap() - 4.0).abs() < 1e-4)
    );
    let tables = SamplingTables::from_bytes(&run("cdf -o -").stdout).unwrap();
    for direction in [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]] {
        assert!((tables.pdf(direction) * 4.0 * std::f32::consts::PI - 1.0).abs() < 1e-3);
    }
    Ok(())
}

fn a_cancelled_bake_stops_reading(way: Way) -> Outcome {
    let (switch, bands) = (Cancellation::default(), Arc::new(AtomicU32::new(0)));
    let (own_switch, counted) = (switch.clone(), bands.clone());
    let baker = way.baker().clone().cancelled_by(&switch).on_progress(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        own_switch.cancel();
    });
    let map =
        Environment::from_bytes(maps::radiance(2048, 1024, 1), &ReadOptions::default()).unwrap();
    assert_eq!(baker.bake(&map, &BakeOptions::default()).unwrap_err().kind(), ErrorKind::Cancelled);
    // Each thread may finish the band that it is at, of 128.
    assert!(
        bands.load(Ordering::Relaxed) as usize
            <= std::thread::available_parallelism().unwrap().get()
    );
    way.bake(&map, 3);
    Ok(())
}

fn cancelling_stops_every_job() -> Outcome {
    let (switch, texels) = (Cancellation::default(), maps::noise(32 * 16, 1));
    let (baker, map) = (
        Way::Cpu.baker().clone().cancelled_by(&switch),
        maps::floats(Layout::Panorama, 32, &texels),
    );
    let mut options = IblOptions::default();
    (options.size, options.parts, options.texel_format) =
        (16, Some(vec![Part::Specular]), Some(TexelFormat::Bc6h));
    let ibl = baker.ibl(&map, &options).unwrap();
    switch.cancel();
    let errors = [
        baker.info(&map).err(),
        baker.lights(&map, &CutOptions::new(2)).err(),
        baker.sampling_tables(&map, &TableOptions::default()).err(),
        baker.convert(&map, &ConvertOptions::new(Layout::Cross)).err(),
        baker.ibl(&map, &options).err(),
        baker.encode_ibl(&ibl, "sky").err(),
    ];
    assert_eq!(
        errors.map(|error| error.map(|error| error.kind())),
        [Some(ErrorKind::Cancelled); 6]
    );
    Ok(())
}

fn an_error_has_its_cause_and_its_remedy() -> Outcome {
    let missing = shbake::bake("no such folder/--layout.exr").unwrap_err();
    let cause = missing.source().and_then(|cause| cause.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    // A file's name stays text.
    assert_eq!(
        (missing.remedies().count(), missing.worded(|_, _| "?".into())),
        (0, missing.to_string())
    );

    let mut options = ReadOptions::default();
    options.layer = Some("sky".into());
    let error = Environment::from_bytes(maps::radiance(8, 4, 1), &options).unwrap_err();
    assert_eq!(Vec::from_iter(error.remedies()), [&Remedy::Unset(Setting::Layer)]);
    assert!(error.to_string().ends_with("leave out `layer`"), "{error}");
    Ok(())
}

fn the_library_names_no_flag() -> Outcome {
    let (mut pending, mut files) = (vec![in_project("src")], 0);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            let inside = std::fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path());
            pending.extend(inside.filter(|path| !path.ends_with("cli")));
            continue;
        }
        files += 1;
        // Some messages give a command line of another program.
        for line in std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter(|line| !line.contains("oiiotool") && !line.contains("`ktx "))
        {
            let is_flag = |(_, rest): (&str, &str)| rest.starts_with(char::is_alphabetic);
            assert!(!line.split_once(" --").is_some_and(is_flag), "{}: {line}", path.display());
        }
    }
    assert!(files > 100);
    Ok(())
}
