//! Image-based lighting: prefiltered cubemaps, the BRDF table and spherical harmonics, together.
//!
//! ```
//! use shbake::ibl::IblOptions;
//! use shbake::write::Engine;
//! use shbake::{Baker, Environment, ReadOptions};
//!
//! let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
//! let mut options = IblOptions::default();
//! options.size = 64;
//! options.convention = Engine::Bevy.into();
//! let baker = Baker::default();
//! let ibl = baker.ibl(&sky, &options)?;
//! assert_eq!(ibl.specular.iter().map(|mip| mip.size).collect::<Vec<_>>(), [64, 32, 16, 8, 4]);
//! let files = baker.encode_ibl(&ibl, "sky")?.files;
//! assert!(files.iter().any(|(name, _)| name == "specular.ktx2"));
//! # Ok::<(), shbake::Error>(())
//! ```

mod array;
mod checks;
mod encode;
mod files;
mod filter;
mod intensity;
mod options;
mod shapes;
mod storage;
mod stored;

pub use files::{Encoded, IblFiles};
pub use filter::Ibl;
pub use options::IblOptions;
pub use stored::BakedFolder;

pub use crate::engine::{Container, Part, RoughnessCurve, TexelFormat};
pub use crate::kernels::prefilter::Quality;
pub use crate::write::shading::ShadingLanguage;
pub use crate::write::texture::Mip;
