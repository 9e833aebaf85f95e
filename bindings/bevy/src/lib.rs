//! Lights a Bevy scene from an HDR sky, with shbake.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_shbake::{ShbakePlugin, SkyLight};
//!
//! fn main() {
//!     let mut app = App::new();
//!     app.add_plugins((DefaultPlugins, ShbakePlugin::default())).add_systems(Startup, set_up).run();
//! }
//!
//! fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Camera3d::default(), SkyLight::new(assets.load("sky.exr"))));
//! }
//! ```

mod asset;
mod baked;
mod live;
mod processor;
mod refilter;
mod sun;

use bevy::prelude::*;

pub use asset::{Sky, SkyLoader, SkySettings};
pub use baked::SkyLight;
pub use live::LiveSky;
pub use processor::SkyProcessor;
pub use sun::{SkySun, SunOf, Suns};

/// The cd/m² that a texel of 1 stands for by default, which suits Bevy's default exposure.
const BRIGHTNESS: f32 = 1000.0;

/// Adds the [`Sky`] asset, and the components [`SkyLight`] and [`LiveSky`]. Add it after `DefaultPlugins`.
pub struct ShbakePlugin {
    /// Of the files that are skies, where no type says so and for the asset processor. By default `exr` and
    /// `hdr`. With other HDR images among your assets, choose `sky.exr`, say.
    pub extensions: Vec<&'static str>,
}

impl Default for ShbakePlugin {
    fn default() -> Self {
        Self { extensions: vec!["exr", "hdr"] }
    }
}

impl Plugin for ShbakePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Sky>()
            .register_asset_loader(processor::ProcessedSkyLoader)
            .register_asset_loader(SkyLoader { extensions: self.extensions.clone() })
            .register_asset_processor(SkyProcessor)
            .add_systems(Update, (baked::light_scenes, (live::set_up, live::move_suns).chain()))
            .add_observer(sun::take_light_away::<SkyLight, bevy::light::Skybox>)
            .add_observer(sun::take_light_away::<LiveSky, live::LiveTargets>);
        for extension in &self.extensions {
            app.set_default_asset_processor::<SkyProcessor>(extension);
        }
        refilter::add_to(app);
    }
}
