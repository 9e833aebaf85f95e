//! The kernels that find lights. All their sums, scans and sorts are the primitives'.

mod cells;
mod distributions;
mod meter;
mod profiles;
mod select;
mod survey;
#[cfg(test)]
mod variants;

pub(crate) use cells::cells;
pub(crate) use distributions::distributions;
pub(crate) use profiles::profiler;
pub(crate) use select::select;
pub(crate) use survey::survey;
