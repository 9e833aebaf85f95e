//! Many inputs' probes as one set, in one convention.

use std::path::PathBuf;

use super::Convention;
use crate::lighting::cells_of;
use crate::{Error, ErrorKind, Lighting, Probe, Result, Setting, message};

/// The probes of one map, cube array or `.sh9` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProbeInput {
    /// For errors.
    pub name: PathBuf,
    /// Its probes.
    pub lighting: Lighting,
    /// That of a stored file.
    pub convention: Option<Convention>,
}

impl ProbeInput {
    /// An input from its parts.
    pub fn new(
        name: impl Into<PathBuf>,
        lighting: Lighting,
        convention: Option<Convention>,
    ) -> Self {
        Self { name: name.into(), lighting, convention }
    }

    fn error(&self, message: impl Into<crate::error::Message>) -> Error {
        Error::new(ErrorKind::Layout, message).in_file(&self.name)
    }
}

/// A level's probes, for an [`Export`](super::Export) or a [`Volume`](super::Volume).
///
/// ```
/// use shbake::write::{Engine, Export, Format, ProbeInput, ProbeSet, Volume};
///
/// let sky = shbake::bake("assets/sun_and_sky.exr")?.lighting;
/// let inputs = vec![ProbeInput::new("sky.exr", sky, None); 4];
/// let set = ProbeSet::join(inputs, Some(Engine::Bevy.into()), Some([2, 1, 2]))?;
/// let json = Export::new(Format::Json).convention(set.convention).to_bytes(&set.lighting)?;
/// let ktx2 = Volume::new(set.convention)?.to_bytes(&set.lighting)?;
/// # assert!(json.starts_with(b"{") && ktx2[1..].starts_with(b"KTX 20"));
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProbeSet {
    /// All probes in the order given. In any export, each has the numbers that it would have alone.
    pub lighting: Lighting,
    /// The one to export in.
    pub convention: Convention,
}

impl ProbeSet {
    /// Without a convention, the set keeps that of the stored inputs. Without a grid, it keeps that of a lone
    /// input.
    ///
    /// # Errors
    /// If inputs differ in their bands or their stored conventions, or the probes do not fill the grid. The
    /// error names the input that does not fit.
    pub fn join(
        inputs: Vec<ProbeInput>,
        convention: Option<Convention>,
        grid: Option<[u32; 3]>,
    ) -> Result<Self> {
        let first =
            inputs.first().ok_or_else(|| Error::invalid("a set needs at least one probe"))?;
        check_bands(first, &inputs)?;
        let stored = stored_convention(&inputs)?;
        let grid = grid.or(first.lighting.grid.filter(|_| inputs.len() == 1));
        grid.map_or(Ok(()), |grid| check_count(grid, &inputs))?;
        let (convention, source) =
            (convention.or(stored).unwrap_or_default(), first.lighting.source);
        let sun_extracted = inputs.iter().any(|input| input.lighting.sun_extracted);
        let probes = inputs.into_iter().flat_map(|ProbeInput { lighting, .. }| {
            lighting.probes.into_iter().map(move |probe| {
                let own = probe.source.unwrap_or(lighting.source);
                Probe { source: Some(own).filter(|own| own.layout != source.layout), ..probe }
            })
        });
        Ok(Self {
            lighting: Lighting { source, probes: probes.collect(), sun_extracted, grid },
            convention,
        })
    }
}

fn check_bands(first: &ProbeInput, inputs: &[ProbeInput]) -> Result<()> {
    let bands = first.lighting.bands();
    inputs.iter().try_for_each(|input| match input.lighting.bands() {
        own if own == bands => input.lighting.check().map_err(|error| error.in_file(&input.name)),
        own => Err(input.error(message!(
            format!("this has {own} bands, but {} has {bands}; use ", first.name.display()),
            Setting::Bands.to([own.min(bands)])
        ))),
    })
}

fn stored_convention(inputs: &[ProbeInput]) -> Result<Option<Convention>> {
    let mut stored = inputs.iter().filter_map(|input| Some((input, input.convention?)));
    let Some((first, convention)) = stored.next() else { return Ok(None) };
    let Some((odd, other)) = stored.find(|&(_, own)| own != convention) else {
        return Ok(Some(convention));
    };
    let describe = |input: &ProbeInput, convention: Convention| match convention.name() {
        "custom" => {
            let (axes, values) =
                (convention.axes(input.lighting.source.layout), convention.values());
            let sign = if values.condon_shortley { ", Condon-Shortley" } else { "" };
            format!("custom ({axes}, {}{sign})", values.quantity)
        }
        name => name.into(),
    };
    Err(odd.error(format!(
        "its convention is {}, but that of {} is {}; bake all probes in one convention",
        describe(odd, other),
        first.name.display(),
        describe(first, convention)
    )))
}

/// Blames the input that passes the grid's end, or else the last.
fn check_count(grid @ [x, y, z]: [u32; 3], inputs: &[ProbeInput]) -> Result<()> {
    let (cells, count_of) =
        (cells_of(grid), |input: &ProbeInput| input.lighting.probes.len() as u128);
    let (count, mut so_far) = (inputs.iter().map(count_of).sum::<u128>(), 0);
    if count == cells {
        return Ok(());
    }
    let beyond = inputs.iter().find(|input| {
        so_far += count_of(input);
        so_far > cells
    });
    let (input, fault) = match beyond {
        Some(input) => (input, "this input passes its end"),
        None => (&inputs[inputs.len() - 1], "they end with this input"),
    };
    Err(input.error(format!(
        "a grid of {x},{y},{z} takes {cells} probes, but there are {count}, and {fault}; give one probe for each cell"
    )))
}
