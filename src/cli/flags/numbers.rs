//! The convention that numbers are exported in.

use shbake::write::{Axes, Convention, Engine, Quantity};

use super::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Numbers")]
pub struct AxesFlags {
    /// Light a scene the way this engine shows the same map as its sky
    #[arg(long = "for", value_name = "ENGINE", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,

    /// Your engine's x, y and z in terms of shbake's, such as x,-z,y
    #[arg(long, allow_hyphen_values = true, conflicts_with = "engine")]
    axes: Option<Axes>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Numbers")]
pub struct NumberFlags {
    #[command(flatten)]
    axes: AxesFlags,

    /// What the coefficients hold [default: radiance]
    #[arg(long, conflicts_with = "engine", value_parser = one_of(Quantity::ALL, Quantity::name))]
    quantity: Option<Quantity>,

    /// Negate the coefficients of odd order
    #[arg(long, conflicts_with = "engine")]
    condon_shortley: bool,
}

impl AxesFlags {
    pub fn convention(&self) -> Convention {
        self.convention_of(Quantity::default(), false)
    }

    fn convention_of(&self, quantity: Quantity, condon_shortley: bool) -> Convention {
        match self.engine {
            Some(engine) => engine.into(),
            None => Convention::custom(self.axes.unwrap_or_default(), quantity, condon_shortley),
        }
    }
}

impl NumberFlags {
    /// Whether the flags spell out shbake's own convention, which no flags at all give too.
    pub fn spell_out_the_default(&self) -> bool {
        (self.quantity.is_some() || self.axes.axes.is_some())
            && self.convention() == Convention::default()
    }

    /// `None` without any of the flags.
    pub fn given(&self) -> Option<Convention> {
        Some(self.convention())
            .filter(|&own| own != Convention::default() || self.spell_out_the_default())
    }

    pub fn convention(&self) -> Convention {
        self.axes.convention_of(self.quantity.unwrap_or_default(), self.condon_shortley)
    }
}
