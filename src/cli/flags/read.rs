//! How to read an input.

use shbake::{ColorSpace, Layout, ReadOptions};

use super::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct ReadFlags {
    /// How the image covers the sphere [default: from its metadata, then its shape]
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name))]
    layout: Option<Layout>,

    /// The image's colours [default: as it states, else sRGB for integers and linear Rec.709 for floats]
    #[arg(long, value_name = "SPACE", value_parser = one_of(ColorSpace::ALL, ColorSpace::name))]
    color_space: Option<ColorSpace>,

    /// The EXR layer or part to read, or the number of one map of a DDS or KTX array
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,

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
        options.strict = self.strict;
        options
    }

    /// One of these flags that was given, if any was.
    pub fn any_given(&self) -> Option<&'static str> {
        let flags = [
            ("--layout", self.layout.is_some()),
            ("--color-space", self.color_space.is_some()),
            ("--layer", self.layer.is_some()),
        ];
        flags.into_iter().find_map(|(name, given)| given.then_some(name))
    }
}
