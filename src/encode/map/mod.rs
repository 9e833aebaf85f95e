//! EXR and Radiance files.
