//! Reflections, conversions and lights.

use super::arguments::{growable, hand_over, required};
use super::bake::{ShbakeBaker, as_path};
use super::job_options::{ShbakeConvertOptions, ShbakeIblOptions, ShbakeMap};
use super::options::{ShbakeConvention, ShbakeOptions};
use super::result::ShbakeResult;
use super::status::{ShbakeStatus, c_text, c_warnings};
use crate::lights::CutOptions;
use crate::write::Convention;
use crate::{Baker, Environment, Light, Report, Result, Written};

/// Bakes reflections, a skybox and harmonics, as the files that the convention's engine loads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_ibl(
    baker: Option<&ShbakeBaker>,
    map: *const ShbakeMap,
    options: *const ShbakeOptions,
    ibl_options: *const ShbakeIblOptions,
    convention: *const ShbakeConvention,
    out: Option<&mut *mut ShbakeResult>,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    hand_over(out, || unsafe {
        let own = growable(ibl_options, "ibl_options")?;
        let convention = growable(convention, "convention")?.convention()?;
        run(baker, map, options, |job| {
            let options = own.ibl(job.options, convention)?;
            if own.out_dir.bytes().is_some() {
                let folder = as_path(&own.out_dir)?;
                let written = job.baker.ibl_to_folder(job.map, &options, folder, own.force != 0)?;
                return Ok(job.written(&written, convention));
            }
            let ibl =
                job.baker.ibl_files(job.map, &options, own.name.get("name")?.unwrap_or("sky"))?;
            let suns = Vec::from_iter(ibl.lighting.probes[0].suns());
            let result = job.result(&suns, convention, &ibl.report);
            let files = ibl.into_bytes()?.into_iter().map(|(name, it)| (c_text(&name), Some(it)));
            Ok(ShbakeResult { files: files.collect(), ..result })
        })
    })
}

/// Gives a map another layout or size, in memory or as files. Of `options`, those for harmonics do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_convert(
    baker: Option<&ShbakeBaker>,
    map: *const ShbakeMap,
    options: *const ShbakeOptions,
    convert_options: *const ShbakeConvertOptions,
    out: Option<&mut *mut ShbakeResult>,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    hand_over(out, || unsafe {
        let own = growable(convert_options, "convert_options")?;
        run(baker, map, options, |job| {
            let (options, format) = own.convert(job.options)?;
            let convention = options.engine.map(Convention::from).unwrap_or_default();
            if own.output.bytes().is_some() {
                let (path, force) = (as_path(&own.output)?, own.force != 0);
                let written = job.baker.convert_to_path(job.map, &options, format, path, force)?;
                return Ok(job.written(&written, convention));
            }
            let converted = job.baker.convert(job.map, &options)?;
            let result = job.result(&converted.record.suns, convention, &converted.report);
            Ok(ShbakeResult { images: converted.images, ..result })
        })
    })
}

/// Cuts a map into `count` directional lights, from 1 to 4096. Of `options`, those for harmonics do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_lights(
    baker: Option<&ShbakeBaker>,
    map: *const ShbakeMap,
    options: *const ShbakeOptions,
    count: u32,
    convention: *const ShbakeConvention,
    out: Option<&mut *mut ShbakeResult>,
) -> ShbakeStatus {
    // SAFETY: the header's rules.
    hand_over(out, || unsafe {
        let convention = growable(convention, "convention")?.convention()?;
        run(baker, map, options, |job| {
            let cut = job
                .baker
                .lights(job.map, &CutOptions { count, edits: job.options.bake()?.edits })?;
            Ok(job.result(&[cut.record.suns, cut.lights].concat(), convention, &cut.report))
        })
    })
}

struct OpenJob<'a> {
    baker: &'a Baker,
    map: &'a Environment<'a>,
    options: &'a ShbakeOptions,
}

/// # Safety
/// The pointers follow the header's rules.
unsafe fn run(
    baker: Option<&ShbakeBaker>,
    map: *const ShbakeMap,
    options: *const ShbakeOptions,
    work: impl FnOnce(OpenJob<'_>) -> Result<ShbakeResult>,
) -> Result<ShbakeResult> {
    required((!map.is_null()).then_some(()), "map")?;
    // SAFETY: the caller's promise.
    let (map, options) = unsafe { (growable(map, "map")?, &growable(options, "options")?) };
    // SAFETY: the caller's promise.
    let map = &unsafe { map.open(&options.read()?) }?;
    work(OpenJob { baker: baker.map_or(&Baker::default(), |baker| &baker.0), map, options })
}

impl OpenJob<'_> {
    fn result(&self, lights: &[Light], convention: Convention, report: &Report) -> ShbakeResult {
        let lights = lights.iter().map(|light| convention.light(light, self.map.shape().layout));
        let warnings = c_warnings(&report.warnings);
        ShbakeResult { lights: lights.collect(), warnings, ..ShbakeResult::default() }
    }

    fn written(&self, written: &Written, convention: Convention) -> ShbakeResult {
        let files = written.files.iter().map(|file| (c_text(&file.to_string_lossy()), None));
        ShbakeResult {
            files: files.collect(),
            ..self.result(&written.suns, convention, &written.report)
        }
    }
}
