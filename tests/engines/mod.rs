//! The folders of `ibl --for`, loaded by the recipes of `docs/engines.md`.

mod desktop;
mod folders;
mod unity;
mod validators;
mod web;

use crate::export::sky::Studio;
use crate::release::pages::snippet;
use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([desktop::all(), folders::all(), unity::all(), validators::all(), web::all()])
}

/// Bakes `sky.hdr` by the command under a heading, with some more flags.
fn bake_as_documented(studio: &Studio, heading: &str, flags: &str) {
    let line = snippet("engines.md", heading, "sh") + flags;
    studio.shbake(&Vec::from_iter(line.split_whitespace().skip(1)).join(" "));
}
