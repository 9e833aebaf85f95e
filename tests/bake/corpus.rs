//! Real maps against their independent reference values, through the binary.

use std::fs;

use crate::support::backends::{Way, each_way};
use crate::support::command::{Scratch, coefficients};
use crate::support::reference;
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    let mut trials =
        each_way("bake::corpus::every_map_matches_its_reference", every_map_matches_its_reference);
    trials.extend(support::trials![grace_probe_reproduces_the_published_table]);
    trials
}

fn every_map_matches_its_reference(way: Way) -> Outcome {
    let corpus = support::corpus()?;
    let expected: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    assert!(!expected.is_empty());
    let scratch = Scratch::new();
    for (name, entry) in &expected {
        let path = corpus.join(name);
        let mut arguments =
            [&[path.to_str().unwrap(), "--format", "json", "-v"], way.flags()].concat();
        if entry["layout"] == "angular" {
            arguments.extend(["--layout", "angular"]);
        }
        let ran = scratch.run(&arguments);
        way.assert_path(&ran.stderr);
        assert_eq!(ran.json()["source"]["layout"], entry["layout"], "{name}");
        let error = reference::error(&coefficients(&ran.json()), &coefficients(entry));
        assert!(error <= entry["tolerance"].as_f64().unwrap(), "{name} is off by {error:e}");
    }
    Ok(())
}

/// Ramamoorthi and Hanrahan (2001). Their +Z is at the probe's centre, and their file is dimmer.
fn grace_probe_reproduces_the_published_table() -> Outcome {
    const PUBLISHED: [[f64; 3]; 9] = [
        [0.078908, 0.043710, 0.054161],
        [0.039499, 0.034989, 0.060488],
        [-0.033974, -0.018236, -0.026940],
        [-0.029213, -0.005562, 0.000944],
        [-0.011141, -0.005090, -0.012231],
        [-0.026240, -0.022401, -0.047479],
        [-0.015570, -0.009471, -0.014733],
        [0.056014, 0.021444, 0.013915],
        [0.021205, -0.005432, -0.030374],
    ];
    let probe = support::corpus()?.join("grace_probe.hdr");
    let ran = Scratch::new().run(&[
        probe.to_str().unwrap(),
        "--layout=angular",
        "--axes=x,y,-z",
        "--format=json",
    ]);
    let expected = PUBLISHED.map(|rgb| shbake::glam::DVec3::from(rgb) * 31.903);
    assert!(reference::error(&coefficients(&ran.json()), &expected) <= 0.01);
    Ok(())
}
