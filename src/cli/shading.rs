//! `shbake shading`: the functions that shade with the files of `ibl`.

use shbake::ibl::ShadingLanguage;
use shbake::write::Output;

use super::failure::Outcome;
use super::flags::one_of;

#[derive(clap::Args)]
pub struct ShadingArgs {
    /// The language to print them in
    #[arg(value_parser = one_of(ShadingLanguage::ALL, ShadingLanguage::name))]
    language: ShadingLanguage,
}

pub fn run(args: &ShadingArgs) -> Outcome {
    Ok(Output::stdout().write(args.language.include().as_bytes())?)
}
