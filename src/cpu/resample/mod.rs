//! Filtering by area.
