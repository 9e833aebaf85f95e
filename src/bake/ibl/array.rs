//! The textures of a cube array. Each cube is packed once it is made, so only one is ever held as floats.

use super::encode::Prepacked;
use super::filter::Cubes;
use super::intensity::{Brightness, intensity_of_array};
use super::{Ibl, IblOptions, Part};
use crate::bake::run::Run;
use crate::engine::Storage;
use crate::kernels::brdf::brdf;
use crate::lights::Clamped;
use crate::write::texture::{Mip, Packed};
use crate::{Adjusted, Error, Result, Setting, Warning, WarningKind, message};

const CUBES: [Part; 3] = [Part::Specular, Part::Diffuse, Part::Skybox];

/// All that is made of a map, but for what is packed already.
pub(super) struct MadeProbes {
    /// The first cube's, with the light of all.
    pub ibl: Ibl,
    pub prepacked: Option<Prepacked>,
    pub adjusted: Vec<Adjusted>,
    pub clamped: Vec<Clamped>,
}

impl MadeProbes {
    pub fn of_one(ibl: Ibl, prepacked: Option<Prepacked>) -> Self {
        Self { adjusted: vec![ibl.adjusted], clamped: Vec::from_iter(ibl.clamped), ibl, prepacked }
    }
}

impl IblOptions {
    pub(super) fn check_array(&self, count: usize) -> Result<()> {
        let has_arrays = matches!(self.storage(), Storage::Ktx2 | Storage::Dds);
        if has_arrays && !self.has_script() && !self.convention.textures().needs_every_mip {
            return Ok(());
        }
        let (cause, way_out) = match self.convention.engine() {
            Some(engine) => (format!("the files for {engine} hold"), message!()),
            None => (
                format!("{} hold", self.storage().description()),
                message!(", or use ", Setting::Container.to(["ktx2", "dds"])),
            ),
        };
        Err(Error::ambiguous(message!(
            "this array has {count} cubes, and {cause} no cube arrays; choose one with ",
            Setting::Layer.to(["N"]),
            way_out
        )))
    }

    /// The cubes share an intensity, which is known only after the last. One other than 1 takes a second round.
    pub(super) fn make_array(&self, run: &Run<'_>) -> Result<MadeProbes> {
        let parts = Some(CUBES.into_iter().filter(|&part| self.makes(part)).collect());
        let of_each = Self { parts, ..self.clone() };
        let cubes = Cubes::new(&of_each, &run.environment.mapping, false);
        let (mut made, brightnesses) = self.make_each(run, &cubes, 1.0)?;
        let intensity = intensity_of_array(&brightnesses, self.largest());
        if intensity != 1.0 {
            drop(made);
            made = self.make_each(run, &cubes, intensity)?.0;
        }
        let is_lost =
            |cubes: &Vec<Brightness>| cubes.first().is_some_and(|lit| lit.is_lost_at(intensity));
        if let Some(cube) = brightnesses.iter().position(is_lost) {
            let cause = format!(
                "cube {cube} is too dim for the intensity that all cubes share, and loses its light"
            );
            let message = message!(cause, "; bake it alone with ", Setting::Layer.to([cube]));
            run.warn(vec![Warning::new(WarningKind::LostLight, message)]);
        }
        let size = self.table_size();
        let table = self.makes(Part::Brdf).then(|| brdf(run.processor, size)).transpose()?;
        made.ibl.brdf = table.map(|texels| Mip { size, roughness: 0.0, texels });
        made.ibl.options = self.clone();
        Ok(made)
    }

    fn make_each(
        &self,
        run: &Run<'_>,
        cubes: &Cubes<'_>,
        intensity: f64,
    ) -> Result<(MadeProbes, Vec<Vec<Brightness>>)> {
        let make = |layer| {
            let (ibl, _) = cubes.make(run, layer)?;
            let pack = |part| {
                Packed::new(run.processor, ibl.mips_of(part), self.encoding(part, intensity))
            };
            let parts = CUBES.into_iter().filter(|&part| self.makes(part));
            let textures = parts.map(|part| Ok((part, pack(part)?))).collect::<Result<Vec<_>>>()?;
            Ok::<_, Error>((ibl, textures))
        };
        let (first, mut arrays) = make(&run.layers[0])?;
        let (mut brightnesses, mut made) =
            (vec![first.brightnesses()], MadeProbes::of_one(first, None));
        for layer in &run.layers[1..] {
            let (ibl, textures) = make(layer)?;
            arrays
                .iter_mut()
                .zip(textures)
                .for_each(|((_, array), (_, cube))| array.push_cube(cube));
            brightnesses.push(ibl.brightnesses());
            made.adjusted.push(ibl.adjusted);
            made.clamped.extend(ibl.clamped);
            made.ibl.lighting.probes.extend(ibl.lighting.probes);
        }
        made.prepacked = Some(Prepacked { textures: arrays, intensity });
        Ok((made, brightnesses))
    }
}
