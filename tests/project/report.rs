//! `--report` and `--deny-warnings`, and the contact sheet.

use serde_json::{Value, json};
use shbake::Layout;
use shbake::glam::DVec3;
use shbake::write::{JobStatus, RunReport};

use super::{inputs_with, project, report_of};
use crate::ibl::loaders::write_radiance;
use crate::support::command::{Ran, Scratch, words};
use crate::support::sky::Sky;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        every_command_reports_and_denies,
        a_batch_reports_each_input_in_order,
        a_build_remembers_its_warnings,
        a_report_of_version_1_opens,
        a_contact_sheet_has_one_exposure,
    ]
}

fn write_even(scratch: &Scratch, name: &str, level: f64) {
    write_radiance(&Sky::paint(Layout::Panorama, 8, |_| DVec3::splat(level)), &scratch.path(name));
}

fn every_command_reports_and_denies() -> Outcome {
    for (line, output) in [
        ("-o x.sh9", "x.sh9"),
        ("ibl --size=16 --only=sh,specular --out-dir=x", "x/specular.ktx2"),
        ("lights --count=2 -o x.json", "x.json"),
        ("cdf -o x.cdf", "x.cdf"),
        ("convert --to=cross -o x.exr", "x.exr"),
        ("preview -o x.png", "x.png"),
    ] {
        let scratch = Scratch::new();
        write_even(&scratch, "black.hdr", 0.0);
        let denied =
            report_of(&scratch, &format!("{line} black.hdr --deny-warnings -q"), 1)["inputs"][0]
                .clone();
        assert_eq!((&denied["status"], &denied["outputs"]), (&json!("failed"), &json!([])));
        assert_eq!(
            [&denied["error"]["code"], &denied["warnings"][0]["code"]],
            ["denied-warning", "black"]
        );
        scratch.fail(
            &words(&format!("{line} sky.hdr --deny-warnings --no-subgroups")),
            1,
            &["unused-option"],
        );
        assert_eq!(scratch.list(""), ["black.hdr", "sky.hdr"]);

        let clean = report_of(&scratch, &format!("{line} sky.hdr --deny-warnings"), 0);
        assert_eq!(
            (&clean["version"], &clean["inputs"][0]["outputs"][0]),
            (&json!(1), &json!(output.replace('/', std::path::MAIN_SEPARATOR_STR)))
        );
        assert!(inputs_with(&clean, "baked") == ["sky.hdr"] && scratch.path(output).is_file());
        scratch.fail(&words(&format!("{line} sky.hdr --report=sky.hdr")), 2, &["also an input"]);
    }
    Ok(())
}

fn a_batch_reports_each_input_in_order() -> Outcome {
    let scratch = Scratch::new();
    write_even(&scratch, "black.hdr", 0.0);
    let run = |line: &str, status| {
        Ran::expect(
            &mut scratch.command(&words(&format!("{line} --out-dir=out --report=r.json"))),
            status,
        );
        serde_json::from_slice::<Value>(&scratch.read("r.json")).unwrap()
    };
    let report = run("sky.hdr gone.hdr black.hdr", 1);
    let jobs = report["inputs"].as_array().unwrap().iter();
    let summary = jobs.map(|job| {
        json!([job["input"], job["status"], job["error"]["code"], job["warnings"][0]["code"]])
    });
    let expected = json!([
        ["sky.hdr", "baked", null, null],
        ["gone.hdr", "failed", "io", null],
        ["black.hdr", "baked", null, "black"]
    ]);
    assert_eq!(Value::from_iter(summary), expected);
    // The last report must not stand for a call that went wrong.
    assert_eq!(run("sky.hdr --normalize=0", 2)["error"]["code"], "invalid-argument");
    Ok(())
}

fn a_build_remembers_its_warnings() -> Outcome {
    let scratch = project("[[job]]\ninputs = 'rooms/*'");
    write_even(&scratch, "rooms/void.hdr", 0.0);
    let failed = |line: &str| inputs_with(&report_of(&scratch, line, 1), "failed");
    assert_eq!(failed("build --deny-warnings"), ["rooms/void.hdr"]);
    assert_eq!(scratch.list("baked/rooms"), ["hall.sh9"]);
    scratch.run(&["build"]);
    let again = report_of(&scratch, "build", 0)["inputs"][1].clone();
    assert_eq!([&again["status"], &again["warnings"][0]["code"]], ["unchanged", "black"]);
    assert_eq!(failed("build --check --deny-warnings"), ["rooms/void.hdr"]);
    scratch.write("shbake.toml", "deny-warnings = true\n[[job]]\ninputs = 'room/*'");
    assert_eq!(report_of(&scratch, "build", 1)["error"]["code"], "denied-warning");
    Ok(())
}

fn a_report_of_version_1_opens() -> Outcome {
    let stored = include_str!("version-1.json");
    let report = RunReport::from_json(stored.as_bytes()).unwrap();
    assert_eq!([JobStatus::Baked, JobStatus::Failed].map(|status| report.count(status)), [2, 1]);
    assert_eq!(report.to_json(), stored);
    Ok(())
}

fn a_contact_sheet_has_one_exposure() -> Outcome {
    let scratch = Scratch::new();
    for (name, level) in [("day.hdr", 1.0), ("night.hdr", 0.0625), ("noon.hdr", 4.0)] {
        write_even(&scratch, name, level);
    }
    // Reinhard's 1/2, 1/17 and 4/5 in sRGB.
    let expected = [188, 69, 231];
    let line = "preview day.hdr night.hdr noon.hdr gone.hdr -o sheet.png";
    for _ in 0..2 {
        Ran::expect(&mut scratch.command(&words(line)), 1)
            .said(&["gone.hdr", "the sheet shows which"]);
    }
    let sheet = image::open(scratch.path("sheet.png")).unwrap().into_rgb8();
    assert_eq!([0, 1, 2].map(|column| sheet[(100 + 344 * column, 100)][1]), expected);
    assert!(sheet[(30, 360)][0] > 2 * sheet[(30, 360)][1], "the missing map is red");

    // A page of its own leaves night as dark.
    scratch.run(&words("preview night.hdr -o page.png"));
    assert_eq!(
        image::open(scratch.path("page.png")).unwrap().into_rgb8()[(100, 100)][1],
        expected[1]
    );
    Ok(())
}
