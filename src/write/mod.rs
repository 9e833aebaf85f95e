//! Exports: engine conventions and file formats.
