//! The kernels that find lights.

mod cells;
mod cone;
mod distributions;
mod edited;
mod profiles;
mod run;
mod select;
mod survey;

pub(crate) use cells::{cells, texels_of_cells};
pub(crate) use cone::{Cone, ConeSums, cone_sums};
pub(crate) use distributions::distributions;
pub(crate) use edited::{Edited, Hole};
pub(crate) use profiles::profiler;
pub(crate) use select::select;
pub(crate) use survey::survey;
