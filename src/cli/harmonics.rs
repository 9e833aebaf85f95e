//! The light of a map or of a stored file, with all that the flags ask for done to it.

use shbake::{Adjusted, Baker, Lighting};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::flags::{DeviceFlags, LightFlags, ReadFlags, note_clamp};
use super::input::{Input, Opened};

pub const NO_TEXELS: &str = "a .sh9 file has no texels";

type Flags<'a> = (&'a LightFlags, &'a ReadFlags, &'a DeviceFlags);

pub fn light_of(
    opened: &Opened,
    flags: Flags<'_>,
    baker: &Baker,
    input: &Input,
    console: &Console,
) -> Outcome<Lighting> {
    let (lighting, adjusted) = adjusted_light_of(opened, flags, baker, input, console)?;
    flags.0.note(&lighting, &adjusted, input.name(), console);
    Ok(lighting)
}

/// It leaves the notes on that light to the caller.
pub fn adjusted_light_of(
    opened: &Opened,
    (light, read, device): Flags<'_>,
    baker: &Baker,
    input: &Input,
    console: &Console,
) -> Outcome<(Lighting, Vec<Adjusted>)> {
    let name = input.name();
    let mut lighting = match opened {
        Opened::Map(environment) => {
            let baked = input.named(baker.bake(environment, &light.bake_options()))?;
            device.report(name, &baked.report, console);
            note_clamp(&baked.clamped, name, console);
            baked.lighting
        }
        Opened::Stored(stored, _) => {
            if let Some(flag) = read.any_given() {
                let advice = format!(
                    "{flag} works on texels, and a .sh9 file has none; give the map itself"
                );
                return Err(Failure::usage(advice).about(name));
            }
            read.warn_of_bad_texel_flags(NO_TEXELS, console);
            device.warn_of_gpu_flags(NO_TEXELS, console);
            let mut lighting = stored.clone();
            input.named(light.bands().map_or(Ok(()), |bands| lighting.truncate_bands(bands)))?;
            let edits = light.bake_options().edits;
            console.warn_about(name, &input.named(edits.apply_to_lighting(&mut lighting))?);
            lighting
        }
    };
    let adjusted = input.named(light.adjustments().apply(&mut lighting))?;
    Ok((lighting, adjusted))
}
