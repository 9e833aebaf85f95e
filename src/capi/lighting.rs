//! Baked light: its numbers in a convention, its value in a direction, and its files.

use std::ffi::{CString, c_char, c_void};

use glam::Vec3;

use super::arguments::{
    Growable, Text, check_size, copy_out, free, growable, hand_over, items, required,
};
use super::options::{ShbakeConvention, ShbakeOptions};
use super::status::{ShbakeStatus, c_warnings, guard};
use crate::write::{Convention, Export, ExportedLight};
use crate::{Error, Layout, Lighting, Probe, Result, Sh};

/// The light of one map, or of each cube of an array. Several threads may read one at once.
pub struct ShbakeLighting {
    pub(super) lighting: Lighting,
    pub(super) warnings: Vec<CString>,
}

/// A sun, in a convention's axes and units. Without a sun, every member but `size` is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ShbakeSun {
    /// Set this to `sizeof(ShbakeSun)` before the call.
    pub size: usize,
    /// 1 if a sun was looked for and found.
    pub found: u32,
    /// The unit vector toward the sun.
    pub direction: [f32; 3],
    /// RGB irradiance on a surface that faces it.
    pub irradiance: [f32; 3],
    /// The half-angle of the cone that it fills.
    pub angular_radius_degrees: f32,
    /// The colour for the engine's directional light.
    pub color: [f32; 3],
    /// The intensity for the engine's directional light.
    pub intensity: f32,
}

impl Growable for ShbakeSun {}

impl ShbakeSun {
    pub(super) fn fill(out: Option<&mut Self>, light: Option<ExportedLight>) -> Result<()> {
        let out = required(out, "out")?;
        let size = out.size;
        check_size::<Self>(size, "out")?;
        *out = light.map_or(Self { size, ..Default::default() }, |light| Self {
            size,
            found: 1,
            direction: light.direction,
            irradiance: light.irradiance,
            angular_radius_degrees: light.angular_radius_degrees,
            color: light.color,
            intensity: light.intensity,
        });
        Ok(())
    }
}

/// Reads the content of a .sh9 file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_load(
    bytes: *const c_void,
    length: usize,
    out: Option<&mut *mut ShbakeLighting>,
) -> ShbakeStatus {
    hand_over(out, || {
        // SAFETY: the header's rules.
        let bytes = unsafe { items(bytes.cast(), length, "bytes") }?;
        Ok(ShbakeLighting { lighting: Lighting::from_sh9(bytes)?, warnings: Vec::new() })
    })
}

/// Frees lighting, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_lighting_free(lighting: Option<Box<ShbakeLighting>>) {
    free(lighting);
}

/// The number of probes: 1, but for a cube array. 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_lighting_probes(lighting: Option<&ShbakeLighting>) -> usize {
    lighting.map_or(0, |baked| baked.lighting.probes.len())
}

/// The number of bands of each probe. 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_lighting_bands(lighting: Option<&ShbakeLighting>) -> usize {
    lighting.map_or(0, |baked| baked.lighting.bands())
}

/// One of the bake's warnings, or NULL past the last. It lives as long as the lighting.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_lighting_warning(
    lighting: Option<&ShbakeLighting>,
    index: usize,
) -> *const c_char {
    let warning = lighting.and_then(|baked| baked.warnings.get(index));
    warning.map_or(std::ptr::null(), |text| text.as_ptr())
}

/// A probe's coefficients as red, green and blue in turn: 27 floats for three bands.
/// `capacity` and `length` count floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_coefficients(
    lighting: Option<&ShbakeLighting>,
    probe: usize,
    convention: *const ShbakeConvention,
    out: *mut f32,
    capacity: usize,
    length: *mut usize,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let (probe, convention, layout) = choose(lighting, probe, convention)?;
        copy_out(convention.coefficients(&probe.sh, layout)?.as_flattened(), out, capacity, length)
    })
}

/// The sun that `extract_sun` took out of a probe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_sun(
    lighting: Option<&ShbakeLighting>,
    probe: usize,
    convention: *const ShbakeConvention,
    out: Option<&mut ShbakeSun>,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    unsafe { shbake_lighting_nth_sun(lighting, probe, 0, convention, out) }
}

/// One of the lights that `suns` took out, the strongest first. Past the last, none is found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_nth_sun(
    lighting: Option<&ShbakeLighting>,
    probe: usize,
    index: usize,
    convention: *const ShbakeConvention,
    out: Option<&mut ShbakeSun>,
) -> ShbakeStatus {
    guard(|| {
        // SAFETY: the header's rules.
        let (probe, convention, layout) = unsafe { choose(lighting, probe, convention) }?;
        ShbakeSun::fill(out, probe.suns().nth(index).map(|sun| convention.light(&sun, layout)))
    })
}

/// A copy of lighting with the options' edits, bands, window and deringing. Those that need texels fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_edit(
    lighting: Option<&ShbakeLighting>,
    options: *const ShbakeOptions,
    out: Option<&mut *mut ShbakeLighting>,
) -> ShbakeStatus {
    hand_over(out, || {
        // SAFETY: the header's rules.
        let options = unsafe { growable(options, "options") }?;
        let mut lighting = required(lighting, "lighting")?.lighting.clone();
        if options.bands != 0 {
            lighting.truncate_bands(options.bands as usize)?;
        }
        let warnings = c_warnings(&options.bake()?.apply_to_lighting(&mut lighting)?);
        options.adjustments()?.apply(&mut lighting).map(|_| ShbakeLighting { lighting, warnings })
    })
}

/// The RGB irradiance E on a surface, without an extracted sun. A diffuse surface shows
/// albedo * E / pi. `normal` and `out` are three floats each. Only the convention's axes count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_irradiance(
    lighting: Option<&ShbakeLighting>,
    probe: usize,
    convention: *const ShbakeConvention,
    normal: *const f32,
    out: *mut f32,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    guard(|| unsafe { evaluate(choose(lighting, probe, convention)?, normal, out, Sh::irradiance) })
}

/// As shbake_lighting_irradiance, for the radiance that arrives from a direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_radiance(
    lighting: Option<&ShbakeLighting>,
    probe: usize,
    convention: *const ShbakeConvention,
    direction: *const f32,
    out: *mut f32,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        evaluate(choose(lighting, probe, convention)?, direction, out, Sh::radiance)
    })
}

/// The bytes of a file in a format such as "sh9", "json" or "glsl", with no NUL after them.
/// `symbol` names the array in source code, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lighting_export(
    lighting: Option<&ShbakeLighting>,
    format: Text,
    symbol: Text,
    convention: *const ShbakeConvention,
    out: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> ShbakeStatus {
    guard(|| {
        // SAFETY: the header's rules.
        let convention = unsafe { growable(convention, "convention") }?.convention()?;
        let mut export =
            Export::new(required(format.parse("format")?, "format")?).convention(convention);
        if let Some(symbol) = symbol.get("symbol")? {
            export = export.symbol(symbol);
        }
        let bytes = export.to_bytes(&required(lighting, "lighting")?.lighting)?;
        // SAFETY: the header's rules.
        unsafe { copy_out(&bytes, out.cast(), capacity, length) }
    })
}

/// # Safety
/// As for [`growable`].
unsafe fn choose(
    lighting: Option<&ShbakeLighting>,
    index: usize,
    convention: *const ShbakeConvention,
) -> Result<(&Probe, Convention, Layout)> {
    let all @ Lighting { probes, .. } = &required(lighting, "lighting")?.lighting;
    let probe = probes.get(index).ok_or_else(|| {
        Error::invalid(format!("there is no probe {index}; choose one below {}", probes.len()))
    })?;
    // SAFETY: the caller's promise.
    Ok((
        probe,
        unsafe { growable(convention, "convention") }?.convention()?,
        all.source_of(probe).layout,
    ))
}

/// # Safety
/// Each pointer is NULL or has three floats. They may be the same.
unsafe fn evaluate(
    (probe, convention, layout): (&Probe, Convention, Layout),
    direction: *const f32,
    out: *mut f32,
    value_at: fn(&Sh, [f32; 3]) -> Vec3,
) -> Result<()> {
    required((!out.is_null()).then_some(()), "out")?;
    // SAFETY: the caller's promise.
    let direction = Vec3::from_slice(unsafe { items(direction, 3, "direction") }?);
    if !direction.is_finite() || direction == Vec3::ZERO {
        return Err(Error::invalid(format!("{direction} is no direction; give a unit vector")));
    }
    let value = value_at(&probe.sh, convention.axes(layout).inverse().apply(direction));
    // SAFETY: the caller's promise.
    unsafe { out.cast::<[f32; 3]>().write(value.to_array()) };
    Ok(())
}
