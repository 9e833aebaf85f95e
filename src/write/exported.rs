//! Light after its conversion, which is all that a format sees.

use super::{Axes, Convention, ExportedLight};
use crate::Error;
use crate::engine::Values;
use crate::{Light, Lighting, Result, Shape};

/// A convention as it applies to one map.
#[derive(Clone, Copy)]
pub(super) struct ExportFrame {
    pub convention: Convention,
    pub source: Shape,
}

impl ExportFrame {
    pub fn axes(self) -> Axes {
        self.convention.axes(self.source.layout)
    }

    pub fn for_engine(self) -> bool {
        self.convention.engine().is_some()
    }

    pub fn light(self, light: &Light) -> Result<ExportedLight> {
        let exported = self.convention.light(light, self.source.layout);
        if light.is_finite() { Ok(exported) } else { Err(Error::too_bright()) }
    }

    /// One line on the source and the frame.
    pub fn description(self) -> String {
        let Shape { layout, width, height } = self.source;
        let (name, axes) = (self.convention.name(), self.axes());
        format!("{width}x{height} {layout}, convention {name}, axes {axes}")
    }
}

pub(super) struct Exported {
    pub context: ExportFrame,
    pub bands: usize,
    pub probes: Vec<ExportedProbe>,
    /// Whether suns were looked for.
    pub has_suns: bool,
}

pub(super) struct ExportedProbe {
    pub rows: Vec<[f32; 3]>,
    pub sun: Option<ExportedLight>,
}

impl Exported {
    pub fn new(lighting: &Lighting, convention: Convention) -> Result<Self> {
        let context = ExportFrame { convention, source: lighting.source };
        let encoder = convention.encoder(lighting.bands(), lighting.source.layout)?;
        let probes = lighting.probes.iter().map(|probe| {
            let sun = probe.sun.as_ref().map(|sun| context.light(sun)).transpose()?;
            Ok(ExportedProbe { rows: encoder.rows(&probe.sh)?, sun })
        });
        Ok(Self {
            context,
            bands: convention.values().stored_bands(lighting.bands()),
            probes: probes.collect::<Result<_>>()?,
            has_suns: lighting.sun_extracted || lighting.probes.iter().any(|p| p.sun.is_some()),
        })
    }

    pub fn values(&self) -> Values {
        self.context.convention.values()
    }
}
