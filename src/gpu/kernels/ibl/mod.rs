//! Prefiltered cubemaps.
