//! Other crates that depend on this one.

use std::fs;
use std::path::Path;
use std::process::Command;

use shbake::Layout;
use shbake::glam::DVec3;
use shbake::ibl::BakedFolder;

use super::tools::{assert_prints_bake, cargo, kept, run, write};
use crate::read::containers::{Texel, Texture};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::scene::assert_close;
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_build_script_bakes_without_wgpu_or_clap,
        the_readme_example_runs_from_a_git_url,
        an_engine_passes_its_own_wgpus_device
    ]
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        if name == "target" || name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if path.is_dir() {
            copy_folder(&path, &to.join(name));
        } else {
            write(&to.join(name), fs::read(path).unwrap());
        }
    }
}

/// With the project's own versions of all dependencies, so that no new release breaks a test.
fn pin_versions(package: &Path) {
    write(&package.join("Cargo.lock"), fs::read(in_project("Cargo.lock")).unwrap());
}

fn a_build_script_bakes_without_wgpu_or_clap() -> Outcome {
    let (game, project) = (kept("game"), env!("CARGO_MANIFEST_DIR").replace('\\', "/"));
    for file in ["Cargo.toml", "build.rs", "src/main.rs"] {
        let text = fs::read_to_string(in_project("examples/build_script").join(file)).unwrap();
        write(&game.join(file), text.replace("../..", &project));
    }
    pin_versions(&game);
    assert_prints_bake(&run(cargo(&game).arg("run")), &["--for=bevy"]);
    let packages = run(cargo(&game).args(["tree", "--prefix=none"]));
    let has = |name: &str| packages.lines().any(|line| line.starts_with(name));
    assert!(has("shbake ") && !has("wgpu") && !has("naga") && !has("clap"), "{packages}");
    Ok(())
}

fn the_readme_example_runs_from_a_git_url() -> Outcome {
    let (git, repository, user) = (support::program("git")?, kept("repository"), kept("user"));
    fs::remove_dir_all(&repository).ok();
    copy_folder(&in_project(""), &repository);
    let identity = ["-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"];
    for step in [&["init"][..], &["add", "."], &["commit", "--message=The working tree"]] {
        // With fixed dates the same files give the same commit, which Cargo has built already.
        let dates = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "@0 +0000"));
        run(Command::new(&git).args(identity).args(step).envs(dates).current_dir(&repository));
    }

    let readme = fs::read_to_string(in_project("README.md")).unwrap();
    let block = readme.split("```rust").nth(1).expect("a Rust example in README.md");
    let (_, example) = block[..block.find("```").unwrap()].split_once('\n').unwrap();
    let path = repository.to_str().unwrap().replace('\\', "/");
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[workspace]\n\
         [dependencies]\nshbake = {{ git = 'file:///{}' }}\n",
        path.trim_start_matches('/')
    );
    write(&user.join("Cargo.toml"), manifest);
    write(&user.join("src/main.rs"), example);
    pin_versions(&user);
    // The example opens the sample map, by its path from the repository's root.
    let printed =
        run(cargo(&repository).args(["run", "--manifest-path"]).arg(user.join("Cargo.toml")));
    assert!(printed.contains(|letter: char| letter.is_ascii_digit()), "{printed}");
    Ok(())
}

fn an_engine_passes_its_own_wgpus_device() -> Outcome {
    let (scratch, project) = (Scratch::new(), env!("CARGO_MANIFEST_DIR").replace('\\', "/"));
    let sky = Sky::paint(Layout::Strip, 64, daylight).with_disc(
        DVec3::new(0.8, 0.36, 0.48),
        3.0,
        DVec3::splat(9.0),
    );
    let rgba = Vec::from_iter(sky.texels.iter().map(|&[r, g, b]| [r, g, b, 1.0]));
    scratch.write("cube.raw", bytemuck::cast_slice(&rgba));
    scratch.write("cube.dds", Texture::new(Texel::Float, (32, 32), 6, 1, &sky.texels).dds(false));
    scratch.write("src/main.rs", include_str!("own_wgpu.rs.in"));
    scratch.write(
        "Cargo.toml",
        format!(
            "[package]\nname = 'engine'\nedition = '2024'\n[dependencies]\npollster = '1'\n\
             wgpu = {{ version = '30', default-features = false }}\n\
             shbake = {{ path = '{project}', default-features = false, features = ['gpu'] }}\n"
        ),
    );
    pin_versions(&scratch.path(""));
    run(cargo(&scratch.path("")).arg("run"));
    let results: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&scratch.read("results.raw"));
    let results = Vec::from_iter(results.into_iter().map(|[r, g, b, _]| wide([r, g, b])));

    scratch.run(&words(
        "ibl cube.dds --for bevy --extract-sun --size 32 --texel-format rgba16f --out-dir out",
    ));
    let manifest: serde_json::Value =
        serde_json::from_slice(&scratch.read("out/manifest.json")).unwrap();
    assert_close(&results[..9], &coefficients(&manifest), 1e-3, "the rest");
    for (found, key) in results[9..].iter().zip(["direction", "irradiance"]) {
        let expected = wide(serde_json::from_value(manifest["sun"][key].clone()).unwrap());
        assert!(found.distance(expected) < 1e-3 * expected.length(), "{key}");
    }
    let mip = &BakedFolder::open(scratch.path("out")).unwrap().specular[1].texels;
    assert_eq!(mip.len(), results[18..].len());
    assert!(
        mip.iter()
            .zip(&results[18..])
            .all(|(&stored, &found)| relative_error(found, wide(stored)) < 2e-3)
    );
    Ok(())
}
