//! Image files: maps for artists, and texture containers for engines.

pub(crate) mod map;
pub(crate) mod texture;
