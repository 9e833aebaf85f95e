//! Small files of the kinds that are easy to misread, all made from one synthetic scene.
//! `cases/expected.json` has the coefficients of that scene before each was encoded.

use serde_json::{Map, Value};

use crate::support::backends::Way;
use crate::support::command::{Ran, Scratch, coefficients};
use crate::support::{Outcome, Trial, in_project, reference, trial};

pub fn all() -> Vec<Trial> {
    let cases: Map<String, Value> =
        serde_json::from_str(include_str!("cases/expected.json")).unwrap();
    let mut trials = Vec::new();
    for (name, case) in cases {
        for (way, suffix) in [(Way::Cpu, "cpu"), (Way::Gpu, "gpu")] {
            let case = case.clone();
            trials.push(trial(format!("read::cases::{name}::{suffix}"), move || check(&case, way)));
        }
    }
    trials
}

fn check(case: &Value, way: Way) -> Outcome {
    way.available()?;
    let [inputs, flags]: [Vec<String>; 2] =
        ["inputs", "flags"].map(|key| serde_json::from_value(case[key].clone()).unwrap());
    let scratch = Scratch::new();
    let command = || {
        let mut command = scratch.command(way.flags());
        command.args(&inputs).arg("--format=json").current_dir(in_project("tests/read/cases"));
        command
    };
    let ran = Ran::expect(command().args(&flags), 0);
    let error = reference::error(&coefficients(&ran.json()), &coefficients(case));
    assert!(error <= case["tolerance"].as_f64().unwrap(), "off by {error:e}");
    assert!(!ran.stderr.contains("warning") || ran.stderr.contains("NaN"), "{}", ran.stderr);
    if case["without_flags"] == "refused" {
        let refusal = Ran::expect(&mut command(), if inputs.len() > 1 { 2 } else { 1 });
        refusal.said(&[&flags[0], &inputs[0]]);
        if flags[0] == "--layout" {
            refusal.said(&[&flags[1]]);
        }
    }
    Ok(())
}
