//! File names, one a line.

#![no_main]

use shbake::{Environment, ReadOptions};

libfuzzer_sys::fuzz_target!(|names: &str| {
    let path = |name: &str| format!("no such folder/{name}");
    let mut paths = Vec::from_iter(names.lines().take(8).map(path));
    assert!(Environment::open_faces(&paths, &ReadOptions::default()).is_err());
    let are_faces = Environment::are_faces(&paths);
    paths.reverse();
    assert_eq!(Environment::are_faces(&paths), are_faces);
});
