//! One probe's texels as kernels take them: finite, of a moderate size, and counted.

use std::sync::OnceLock;

use glam::DMat3;

use crate::kernels::Processor;
use crate::progress::READING_COST;
use crate::texels::{
    Census, Clean, Floored, Holes, Kept, Meter, Repair, SampleFormat, Sink, Supply, Texels,
};
use crate::{
    BadTexels, Environment, Error, ErrorKind, Result, Setting, Warning, WarningKind, message,
};

/// With more than this share of its texels bad, a map is not mended unasked.
const MOST_BAD: f64 = 0.1;

/// Nor is it where stray +∞ texels could be this much of its light.
const NOTABLE: f64 = 0.01;

/// Streaming it moves the job's progress on, and stops once that is cancelled.
/// Call it within [`until_settled`](crate::texels::until_settled).
pub(super) struct Layer<'a> {
    texels: Kept<Mended<'a>>,
    processor: Processor<'a>,
    /// Whether a GPU is to keep it for the whole job.
    is_resident: bool,
}

struct Mended<'a> {
    environment: &'a Environment<'a>,
    index: usize,
    /// Takes the stored texels' place once they have proved to need it.
    floored: OnceLock<Floored<'a>>,
    /// Empty until the first whole stream.
    repair: OnceLock<Repair>,
}

impl<'a> Layer<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        index: usize,
        spare_bytes: u64,
        is_resident: bool,
        processor: Processor<'a>,
    ) -> Self {
        let mended =
            Mended { environment, index, floored: OnceLock::new(), repair: OnceLock::new() };
        Self { texels: Kept::new(mended, spare_bytes), processor, is_resident }
    }

    /// From these texels to light in Rec.709.
    pub fn to_rec709(&self) -> DMat3 {
        let Mended { environment, repair, .. } = &self.texels.source;
        environment.to_rec709 * libm::exp2(-f64::from(repair.get().map_or(0, Repair::stops)))
    }

    pub fn meter(&self) -> Meter {
        Meter::new(self.texels.source.environment.mapping, self.to_rec709())
    }

    /// `None` before the first whole stream.
    pub fn census(&self) -> Option<&Census> {
        self.texels.source.repair.get().map(|repair| &repair.census)
    }

    /// Whether a light stops where the half floats or a packing end, or has overflowed that.
    pub fn is_clipped(&self) -> bool {
        self.clipping().is_some()
    }

    /// Where the light stops, and the way out.
    fn clipping(&self) -> Option<(String, &'static str)> {
        let Repair { census, holes } = self.texels.source.repair.get()?;
        if census.stops_at_half_limit() || holes.as_ref().is_some_and(Holes::has_overflowed_light) {
            return Some((
                "about 65504, the largest half float".into(),
                "an original in full floats",
            ));
        }
        let limit = self.texels.source.environment.options.decode?.limit()?;
        let place = format!("{limit}, where their packing ends");
        (census.peak >= 0.999 * limit).then_some((place, "the map that this was made from"))
    }

    /// What is wrong in the texels themselves.
    pub fn warnings(&self) -> Vec<Warning> {
        let mended = &self.texels.source;
        let Some(Repair { census, holes }) = mended.repair.get() else { return Vec::new() };
        let bad = mended.describe_bad(census).map(|found| {
            let fate = match holes {
                None => "NaN and -Inf count as 0, and +Inf as 65504",
                Some(holes) if holes.has_overflowed_light() => {
                    "+Inf counts as 65504 within a bright light, and any others take their neighbours' light"
                }
                Some(_) => "they take their neighbours' light",
            };
            Warning::new(WarningKind::BadTexels, format!("{found}; {fate}"))
        });
        let which = mended.which();
        let clipped = self.clipping().map(|(place, better)| {
            let message = format!(
                "the brightest texels{which} are clipped at {place}, so that light is too weak; use {better}"
            );
            Warning::new(WarningKind::Clipped, message)
        });
        let black = (census.peak == 0.0 && census.infinite == 0).then(|| {
            let message = format!("every texel{which} is black; check that this is the right map");
            Warning::new(WarningKind::Black, message)
        });
        [bad, clipped, black].into_iter().flatten().collect()
    }
}

impl Mended<'_> {
    fn clean(&self) -> Clean<'_> {
        let Environment { layers, mapping, .. } = self.environment;
        let stored = self.floored.get().map_or(layers[self.index].as_ref(), |floored| floored);
        Clean { stored, mapping: *mapping }
    }

    fn which(&self) -> String {
        let is_array = self.environment.layers.len() > 1;
        if is_array { format!(" of layer {}", self.index) } else { String::new() }
    }

    fn describe_bad(&self, census: &Census) -> Option<String> {
        let (first, which) = (self.environment.describe_texel(census.first_bad()?), self.which());
        let Census { nan, infinite, .. } = census;
        let junk = self
            .floored
            .get()
            .map(|floored| format!(" or far too negative (below {})", floored.floor));
        let junk = junk.unwrap_or_default();
        Some(format!("{nan} NaN and {infinite} infinite{junk} texels, the first at {first}{which}"))
    }

    /// How to fill the bad texels, unless there are none or they are only to be limited.
    fn holes(&self, census: &Census) -> Result<Option<Holes>> {
        let (Clean { stored, mapping }, options) = (self.clean(), &self.environment.options);
        let Some(found) = self.describe_bad(census) else { return Ok(None) };
        let survey = || Holes::survey(stored, mapping, census);
        let choose = |doubt: &str| {
            Error::ambiguous(message!(
                "{found}, {doubt}; pass ",
                Setting::BadTexels.to(["fill"]),
                " to give them their neighbours' light, or ",
                Setting::BadTexels.to(["limit"]),
                " to count NaN as 0 and +Inf as 65504"
            ))
        };
        match options.bad_texels {
            _ if options.strict => Err(Error::new(
                ErrorKind::NotFinite,
                message!("{found}; repair the map, or drop ", Setting::Strict.unset()),
            )),
            Some(BadTexels::Limit) => Ok(None),
            Some(BadTexels::Fill) => survey().map(Some),
            None if census.bad() as f64 > MOST_BAD * mapping.texel_count() as f64 => {
                Err(choose("which is over a tenth of the map"))
            }
            None => {
                let mut holes = survey()?;
                if holes.keep_lights() >= NOTABLE {
                    return Err(choose("which may be fireflies or small lights that overflowed"));
                }
                Ok(Some(holes))
            }
        }
    }
}

impl Texels for Mended<'_> {
    fn size(&self) -> (u32, u32) {
        self.clean().stored.size()
    }

    fn format(&self) -> SampleFormat {
        self.clean().format(self.repair.get())
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        if let Some(repair) = self.repair.get() {
            return self.clean().stream(repair, sink);
        }
        let census = self.clean().stream_and_count(sink)?;
        let floored = Floored::new(self.environment.layers[self.index].as_ref(), &census);
        if floored.is_some_and(|floored| self.floored.set(floored).is_ok()) {
            return Err(Error::reread());
        }
        let holes = self.holes(&census)?;
        let repair = self.repair.get_or_init(|| Repair { census, holes });
        if repair.holes.is_none() && repair.stops() == 0 { Ok(()) } else { Err(Error::reread()) }
    }
}

impl Texels for Layer<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.texels.stream(&|band| {
            self.processor.advance(READING_COST * u64::from(band.width) * u64::from(band.rows))?;
            sink(band)
        })
    }

    fn supply(&self) -> Supply<'_> {
        if self.is_resident { Supply::Resident } else { Supply::Streamed }
    }
}
