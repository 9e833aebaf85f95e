//! A map as directional lights.

use glam::{DVec3, UVec2, Vec3};

use super::Clamped;
use super::median_cut::{self, Patch};
use crate::bake::edits::lend_edits;
use crate::bake::harmonics::too_much_light;
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::color::LUMINANCE;
use crate::kernels::cells::{CellGrid, CellSums, cells, texels_of_cells};
use crate::kernels::profiles::{CellRect, profiler};
use crate::texels::{Meter, Texels};
use crate::{Baker, EditRecord, Edits, Environment, Error, Light, Report, Result};

/// +X +Y +Z −X −Y −Z: each face touches the next, and each half surrounds a corner.
const FACE_TOUR: [u32; 6] = [0, 2, 4, 1, 3, 5];

/// How to cut a map into lights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CutOptions {
    /// From 1 to [`Self::MOST_LIGHTS`].
    pub count: u32,
    /// What is done to the map first.
    pub edits: Edits,
}

lend_edits!(CutOptions);

impl CutOptions {
    /// The most lights that can be asked for.
    pub const MOST_LIGHTS: u32 = 4096;

    /// So many lights, and no edits.
    pub fn new(count: u32) -> Self {
        Self { count, edits: Edits::default() }
    }

    /// Checks the numbers, so that a wrong call is known before a map is decoded.
    pub fn check(&self) -> Result<()> {
        let (count, most) = (self.count, Self::MOST_LIGHTS);
        if !(1..=most).contains(&count) {
            return Err(Error::invalid(format!(
                "cannot make {count} lights; choose from 1 to {most}"
            )));
        }
        self.edits.check()
    }
}

/// The result of [`Baker::lights`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lights {
    /// The strongest first. There are fewer than were asked for only if fewer texels are lit.
    pub lights: Vec<Light>,
    /// The extracted sun, which is not part of the lights.
    pub sun: Option<Light>,
    /// Every light that was taken out, and the steps that were applied.
    pub record: EditRecord,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baker {
    /// Cuts a map into regions of equal light, and gives each as a light at its centroid.
    pub fn lights(&self, environment: &Environment<'_>, options: &CutOptions) -> Result<Lights> {
        let CutOptions { count, edits } = *options;
        options.check()?;
        let workload = Workload::reading(&edits);
        let ((lights, record, clamped), report) = self.run(environment, workload, |run| {
            let layer = run.only_layer()?;
            let meter = layer.meter();
            let map = edits.apply(run, layer, &meter, 1)?;
            let lights = lights(run, &map.rest, &map.tinted_meter(), count)?.into_iter();
            let lights = lights.map(|light| map.grade.light_without_tint(light));
            Ok((lights.collect::<Result<_>>()?, map.record()?, map.clamped()))
        })?;
        Ok(Lights { lights, sun: record.suns.first().copied(), record, clamped, report })
    }
}

struct Cells {
    sums: Vec<CellSums>,
    pitch: u32,
    roots: Vec<Patch>,
}

fn lights(run: &Run<'_>, texels: &dyn Texels, meter: &Meter, count: u32) -> Result<Vec<Light>> {
    let Cells { sums, pitch, mut roots } = cells_to_cut(run, texels, meter, count)?;
    if !sums.as_flattened().iter().all(|sum| sum.is_finite()) {
        return Err(too_much_light());
    }
    let light =
        |cell: &CellSums| is_lit(cell).then(|| meter.luminance_of([cell[0], cell[1], cell[2]]));
    let shares = median_cut::shares(&sums.iter().map(light).collect::<Vec<_>>(), count);
    roots.retain(|root| root.cells.rows(pitch).flatten().any(|cell| shares[cell] > 0));
    let profiler = profiler(run.processor, &shares, pitch)?;
    let regions = median_cut::cut(&roots, count, &meter.mapping, &profiler)?;

    let to_light = |patches: Vec<Patch>| {
        let rows = patches.iter().flat_map(|patch| patch.cells.rows(pitch));
        let [rgb, moment] = rows.flat_map(|row| &sums[row]).fold([DVec3::ZERO; 2], |sum, cell| {
            [0, 1].map(|half| sum[half] + Vec3::from_slice(&cell[3 * half..]).as_dvec3())
        });
        let irradiance = meter.to_rec709 * rgb;
        // Over an even cone of radius r, the mean direction has the length (1 + cos r)/2.
        let length = moment.length() / LUMINANCE.dot(irradiance).max(f64::MIN_POSITIVE);
        let radius = libm::acos((2.0 * length - 1.0).clamp(-1.0, 1.0));
        let centre = meter.mapping.direction_at(patches[0].centre());
        Light {
            direction: (run.environment.pose * moment.normalize_or(centre.normalize_or(DVec3::Y)))
                .as_vec3()
                .to_array(),
            irradiance: irradiance.as_vec3().to_array(),
            angular_radius_degrees: radius.max(meter.texel_side() / 2.0).to_degrees() as f32,
        }
    };
    let mut lights: Vec<Light> = regions.into_iter().map(to_light).collect();
    lights.sort_by(|a, b| b.luminance().total_cmp(&a.luminance()));
    if lights.iter().all(Light::is_finite) { Ok(lights) } else { Err(too_much_light()) }
}

fn is_lit(cell: &CellSums) -> bool {
    cell[..3].iter().any(|&sum| sum > 0.0)
}

/// The map's cells or, where fewer of them are lit than there are lights, the lit ones' texels.
fn cells_to_cut(run: &Run<'_>, texels: &dyn Texels, meter: &Meter, count: u32) -> Result<Cells> {
    let grid = CellGrid::over(&meter.mapping);
    let CellGrid { side, columns, faces, rows_in_face, face_height } = grid;
    let sums = cells(run.processor, texels, meter, grid)?;
    let lit = (0..sums.len() as u32).filter(|&cell| is_lit(&sums[cell as usize]));
    let lit: Vec<u32> = lit.take(count as usize).collect();
    if lit.len() == count as usize || lit.is_empty() || side == 1 {
        let face = |&face: &u32| Patch {
            cells: CellRect { corner: [0, face * rows_in_face], size: [columns, rows_in_face] },
            corner: UVec2::new(0, face * face_height),
            size: UVec2::new(meter.mapping.width, face_height),
            cell_side: side,
        };
        let roots = FACE_TOUR[..faces as usize].iter().map(face).collect();
        return Ok(Cells { sums, pitch: columns, roots });
    }
    let square = |(number, &cell): (u32, &u32)| {
        let (x, rows) = (cell % columns * side, grid.texel_rows(cell / columns));
        let size = [side.min(meter.mapping.width - x), rows.len() as u32];
        let cells = CellRect { corner: [0, number * side], size };
        Patch { cells, corner: UVec2::new(x, rows.start), size: size.into(), cell_side: 1 }
    };
    let roots = (0..).zip(&lit).map(square).collect();
    Ok(Cells { sums: texels_of_cells(texels, meter, grid, &lit)?, pitch: side, roots })
}
