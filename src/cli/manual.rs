//! `shbake completions` and `shbake man`, both made from the flags' own descriptions.

use std::path::PathBuf;

use clap::{CommandFactory, ValueHint};
use shbake::write::{Output, Replace};

use super::Cli;
use super::failure::Outcome;

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write shbake.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out_dir: Option<PathBuf>,
}

pub fn completions(args: &CompletionArgs) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "shbake", &mut script);
    Ok(Output::stdout().write(&script)?)
}

pub fn man(args: &ManArgs) -> Outcome {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let render = |command: &clap::Command| {
        let (man, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
        man.render(&mut page).expect("a Vec takes any write");
        (man.get_filename(), page)
    };
    let Some(folder) = &args.out_dir else {
        return Ok(Output::stdout().write(&render(&command).1)?);
    };
    let mut pages = [&command].into_iter().chain(command.get_subcommands()).map(render);
    pages.try_for_each(|(name, page)| {
        Ok(Output::prepare(folder.join(name), Replace::NoImage)?.write(&page)?)
    })
}
