//! Projection to spherical harmonics.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use glam::DVec3;

use super::Processor;
use crate::Result;
#[cfg(feature = "gpu")]
use crate::gpu::{Driver, ResidentMap};
use crate::sphere::Mapping;
use crate::texels::{Texels, for_each_of, until_settled};

/// On the GPU each row takes a partial, so this keeps memory flat however many probes there are.
const ROWS_AT_ONCE: u32 = 1 << 15;

/// The `bands²` coefficients of clean texels, in the map's own primaries.
pub(crate) fn project(
    on: Processor<'_>,
    texels: &dyn Texels,
    mapping: &Mapping,
    bands: usize,
) -> Result<Vec<DVec3>> {
    Ok(together(on, &[texels], mapping, bands)?.remove(0))
}

/// The same for each probe of an array. Those that ask to be read again are, so their scale may have
/// changed by the time that this returns.
pub(crate) fn project_all(
    on: Processor<'_>,
    probes: &[&dyn Texels],
    mapping: &Mapping,
    bands: usize,
) -> Result<Vec<Vec<DVec3>>> {
    let mut all = Vec::new();
    let rows = ROWS_AT_ONCE as usize / (bands * bands).div_ceil(9);
    for some in probes.chunks((rows / mapping.height as usize).max(1)) {
        let alike = || some.chunk_by(|a, b| a.format() == b.format());
        let project =
            || alike().map(|alike| together(on, alike, mapping, bands)).collect::<Result<Vec<_>>>();
        all.extend(until_settled(project)?.concat());
    }
    Ok(all)
}

/// The probes have one format.
fn together(
    on: Processor<'_>,
    probes: &[&dyn Texels],
    mapping: &Mapping,
    bands: usize,
) -> Result<Vec<Vec<DVec3>>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let kernel =
            gpu::BandProjection::new(driver.workshop, mapping, probes.len() as u32, bands)?;
        let stack = crate::texels::Stack(probes);
        let texels = if let [probe] = probes { *probe } else { &stack };
        super::feed::Feed { on, driver, mapping }.each_batch(
            "project",
            texels,
            &|encoder, batch| kernel.record(encoder, batch),
        )?;
        return totals(driver, &kernel);
    }
    for_each_of(probes, |_, texels| cpu::project(texels, mapping, bands))
}

/// As [`project`], for a map that is on the device already.
#[cfg(feature = "gpu")]
pub(crate) fn project_resident(
    driver: &Driver<'_>,
    map: &ResidentMap,
    mapping: &Mapping,
    bands: usize,
) -> Result<Vec<DVec3>> {
    let kernel = gpu::BandProjection::new(driver.workshop, mapping, 1, bands)?;
    for batch in map.batches(driver.workshop) {
        driver.submit("project", |encoder| kernel.record(encoder, &batch))?;
    }
    Ok(totals(driver, &kernel)?.remove(0))
}

#[cfg(feature = "gpu")]
fn totals(driver: &Driver<'_>, kernel: &gpu::BandProjection<'_>) -> Result<Vec<Vec<DVec3>>> {
    driver.submit("reduce", |encoder| kernel.record_reduction(encoder))?;
    Ok(kernel.coefficients(&driver.read(&kernel.totals, kernel.total_count())?))
}
