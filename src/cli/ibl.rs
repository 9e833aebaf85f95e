//! A command.

use super::console::Console;
use super::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &Console) -> Outcome {
    Err(Failure::usage("this command is not built yet"))
}
