//! An opened environment map.

use std::path::PathBuf;

use glam::DMat3;

use crate::sphere::Mapping;
use crate::texels::Texels;
use crate::{Layout, Shape, Warning};

/// How to read an input where its own metadata is missing or wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout, in place of the one that the metadata or the shape suggests.
    pub layout: Option<Layout>,
    /// The EXR layer or part to read.
    pub layer: Option<String>,
    /// Fail on NaN and infinite texels instead of replacing them.
    pub strict: bool,
}

/// An environment map whose header has been read. Its texels are decoded by each job that uses it.
pub struct Environment<'a> {
    /// The file or folder, for messages.
    pub(crate) name: Option<PathBuf>,
    pub(crate) shape: Shape,
    pub(crate) mapping: Mapping,
    /// One image of the mapping's size for each probe.
    pub(crate) layers: Vec<Box<dyn Texels + 'a>>,
    pub(crate) to_rec709: DMat3,
    pub(crate) strict: bool,
    pub(crate) warnings: Vec<Warning>,
}
