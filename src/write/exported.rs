//! Light after its conversion, which is all that a format sees.

use super::{Axes, Convention, ExportedLight};
use crate::Error;
use crate::engine::{Encoders, Values};
use crate::{AppliedEdit, Light, Lighting, Result, Shape};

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
    pub grid: Option<[u32; 3]>,
}

pub(super) struct ExportedProbe {
    pub rows: Vec<[f32; 3]>,
    pub suns: Vec<ExportedLight>,
    pub edits: Vec<AppliedEdit>,
    /// Where it is not that of all.
    pub frame: Option<ExportFrame>,
}

impl ExportedProbe {
    /// A line on its edits, if there were any.
    pub fn describe_edits(&self) -> Option<String> {
        let steps = Vec::from_iter(self.edits.iter().map(AppliedEdit::to_string));
        (!steps.is_empty()).then(|| steps.join("; "))
    }
}

/// `sun`, `sun2` and so on.
pub(super) fn sun_name(index: usize) -> String {
    if index == 0 { "sun".into() } else { format!("sun{}", index + 1) }
}

impl Exported {
    pub fn new(lighting: &Lighting, convention: Convention) -> Result<Self> {
        let context = ExportFrame { convention, source: lighting.source };
        let mut encoders = Encoders::new(convention, lighting.bands())?;
        let probes = lighting.probes.iter().map(|probe| {
            let own = ExportFrame { convention, source: lighting.source_of(probe) };
            Ok(ExportedProbe {
                rows: encoders.rows(&probe.sh, own.source.layout)?,
                suns: probe.suns().map(|sun| own.light(&sun)).collect::<Result<_>>()?,
                edits: probe.edits.clone(),
                frame: probe.source.map(|_| own),
            })
        });
        Ok(Self {
            context,
            bands: convention.values().stored_bands(lighting.bands()),
            probes: probes.collect::<Result<_>>()?,
            has_suns: lighting.sun_extracted || lighting.probes.iter().any(|p| p.sun.is_some()),
            grid: lighting.grid,
        })
    }

    /// How many suns each probe has a place for: as many as were asked for.
    pub fn sun_count(&self) -> usize {
        let of_probe = |probe: &ExportedProbe| {
            let asked = probe.edits.iter().find_map(|edit| match *edit {
                AppliedEdit::Suns { suns } => Some(suns.min(crate::Edits::MOST_SUNS) as usize),
                _ => None,
            });
            probe.suns.len().max(asked.unwrap_or(self.has_suns.into()))
        };
        self.probes.iter().map(of_probe).max().unwrap_or(0)
    }

    pub fn values(&self) -> Values {
        self.context.convention.values()
    }
}
