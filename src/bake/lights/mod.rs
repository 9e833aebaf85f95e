//! Finding the lights in a map: statistics, clamps, directional lights and sampling tables.
//!
//! ```
//! use shbake::lights::{CutOptions, TableOptions};
//! use shbake::{Baker, Environment, ReadOptions};
//!
//! let baker = Baker::default();
//! let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
//! assert!(baker.info(&sky)?.statistics.sun.is_some());
//! assert_eq!(baker.lights(&sky, &CutOptions::new(16))?.lights.len(), 16);
//!
//! let tables = baker.sampling_tables(&sky, &TableOptions::default())?.tables;
//! let (direction, pdf) = tables.sample([0.25, 0.5]);
//! assert_eq!(tables.pdf(direction), pdf);
//! # Ok::<(), shbake::Error>(())
//! ```

pub(super) mod clamp;
mod directional;
mod info;
mod median_cut;
mod percentile;
pub(super) mod sun;
mod tables;

pub use clamp::{Clamp, Clamped};
pub use directional::{CutOptions, Lights};
pub use info::{Info, Statistics};
pub use tables::{TableOptions, Tabulated};

pub use crate::sampling::SamplingTables;
