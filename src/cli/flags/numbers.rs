//! The convention that numbers are exported in.

use shbake::write::{Axes, Convention, Engine, Quantity};

use super::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Numbers")]
pub struct NumberFlags {
    /// Light a scene the way this engine shows the same map as its sky
    #[arg(long = "for", value_name = "ENGINE", value_parser = one_of(Engine::ALL, Engine::name))]
    #[arg(conflicts_with_all = ["axes", "quantity", "condon_shortley"])]
    engine: Option<Engine>,

    /// Your engine's x, y and z in terms of shbake's, such as x,-z,y
    #[arg(long, allow_hyphen_values = true)]
    axes: Option<Axes>,

    /// What the coefficients hold [default: radiance]
    #[arg(long, value_parser = one_of(Quantity::ALL, Quantity::name))]
    quantity: Option<Quantity>,

    /// Negate the coefficients of odd order
    #[arg(long)]
    condon_shortley: bool,
}

impl NumberFlags {
    pub fn convention(&self) -> Convention {
        match self.engine {
            Some(engine) => engine.into(),
            None => Convention::custom(
                self.axes.unwrap_or_default(),
                self.quantity.unwrap_or_default(),
                self.condon_shortley,
            ),
        }
    }
}
