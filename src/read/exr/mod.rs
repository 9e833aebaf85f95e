//! OpenEXR.
