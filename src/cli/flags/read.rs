//! How to read an input.

use shbake::{BadTexels, ColorSpace, Decode, Layout, ReadOptions};

use super::one_of;
use crate::cli::console::Console;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct ReadFlags {
    /// How the image covers the sphere [default: from its metadata, then its shape]
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name))]
    layout: Option<Layout>,

    /// The image's colours [default: as it states, else sRGB for integers and linear Rec.709 for floats]
    #[arg(long, value_name = "SPACE", value_parser = one_of(ColorSpace::ALL, ColorSpace::name))]
    color_space: Option<ColorSpace>,

    /// What an integer image's alpha means: opaque, over-black, or HDR packed as rgbm:RANGE, rgbd, rgbe or rgbp
    #[arg(long, value_name = "MEANING")]
    decode: Option<Decode>,

    /// The EXR layer or part to read, or the number of one map of a DDS or KTX array
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,

    /// NaN and infinite texels take their neighbours' light, or count as 0 and 65504 [default: fill, but 65504 within a bright light]
    #[arg(long, value_name = "WAY", conflicts_with = "strict", value_parser = one_of(BadTexels::ALL, BadTexels::name))]
    bad_texels: Option<BadTexels>,

    /// Fail on NaN and infinite texels instead of replacing them
    #[arg(long)]
    strict: bool,
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.layout = self.layout;
        options.color_space = self.color_space;
        options.layer.clone_from(&self.layer);
        options.decode = self.decode;
        options.bad_texels = self.bad_texels;
        options.strict = self.strict;
        options
    }

    /// For an input without texels.
    pub fn warn_of_bad_texel_flags(&self, reason: &str, console: &Console) {
        let flags = [("--strict", self.strict), ("--bad-texels", self.bad_texels.is_some())];
        flags.into_iter().filter(|flag| flag.1).for_each(|(flag, _)| console.unused(flag, reason));
    }

    /// One of the given flags that would change what texels mean, if any is.
    pub fn any_given(&self) -> Option<&'static str> {
        let flags = [
            ("--layout", self.layout.is_some()),
            ("--color-space", self.color_space.is_some()),
            ("--layer", self.layer.is_some()),
            ("--decode", self.decode.is_some()),
        ];
        flags.into_iter().find_map(|(name, given)| given.then_some(name))
    }
}
