//! A least-significant-digit radix sort with one pass over the keys for each 8 bits.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferSlice, CommandEncoder};

use super::binding::check_apart;
use super::count::Planner;
use super::sort_shaders::{DIGIT_BITS, MAX_PASSES, SortShaders};
use super::{Binding, Context, Count, Kernel, PrimitiveError, Scratch};

const RADIX: u64 = 1 << DIGIT_BITS;
/// For each pass, a count for each digit and a tile counter.
pub(super) const TOTALS_BYTES: u64 = 4 * MAX_PASSES as u64 * (RADIX + 1);
/// Enough to fill a large GPU, and few enough that their totals cost little.
const HISTOGRAM_GROUPS: u32 = 2048;

/// How the 32 bits of a key are ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyType {
    /// Unsigned integers.
    U32,
    /// Signed integers.
    I32,
    /// Floats in the order of [`f32::total_cmp`]: −0 is below +0, and NaNs are at the ends.
    F32,
}

/// The order that a [`Sort`] makes. A [`KeyType`] converts into the ascending order of all bits.
#[derive(Clone, Debug)]
pub struct SortOptions {
    key: KeyType,
    descending: bool,
    bits: Range<u32>,
}

impl SortOptions {
    /// Ascending, by all 32 bits.
    pub fn new(key: KeyType) -> Self {
        Self { key, descending: false, bits: 0..32 }
    }

    /// Puts the greatest key first. Equal keys still keep their order.
    #[must_use]
    pub fn descending(self, descending: bool) -> Self {
        Self { descending, ..self }
    }

    /// Compares only these bits, which takes a pass for each 8. They are bits of the unsigned
    /// integer with the key's rank: `16..32` orders floats by sign, exponent and 7 more bits.
    #[must_use]
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { bits, ..self }
    }
}

impl From<KeyType> for SortOptions {
    fn from(key: KeyType) -> Self {
        Self::new(key)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SortPass {
    pub first_bit: u32,
    pub end_bit: u32,
    pub number: u32,
    pub histogram_workgroups: u32,
}

#[derive(Debug)]
struct Kernels {
    tile: u32,
    histogram: Kernel,
    prefix: Kernel,
    scatter: Kernel,
    copy: Kernel,
}

/// A stable sort of 32-bit keys, alone or each with a 32-bit value, in place.
#[derive(Debug)]
pub struct Sort {
    context: Context,
    options: SortOptions,
    /// For keys, and for pairs.
    kernels: [OnceLock<Kernels>; 2],
    planner: Planner,
    totals: Scratch,
    progress: Scratch,
    /// Where every other pass puts the keys and the values.
    spares: [Scratch; 2],
}

impl Sort {
    /// The most items: a count shares its word with two bits of status.
    pub const MAX_COUNT: u32 = (1 << 30) - 1;

    /// A sort into the given order.
    ///
    /// # Errors
    /// If the bit range is reversed or ends past 32.
    pub fn new(context: &Context, options: impl Into<SortOptions>) -> Result<Self, PrimitiveError> {
        let options = options.into();
        let Range { start, end } = options.bits;
        if start > end || end > 32 {
            return Err(PrimitiveError::BitRange { start, end });
        }
        Ok(Self {
            context: context.clone(),
            options,
            kernels: Default::default(),
            planner: Planner::default(),
            totals: Scratch::default(),
            progress: Scratch::default(),
            spares: Default::default(),
        })
    }

    /// Records a sort of the first `count` keys.
    ///
    /// # Errors
    /// If the slice is short, misaligned or not for storage, or the count is past a limit.
    pub fn keys<'a>(
        &self,
        encoder: &mut CommandEncoder,
        keys: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.record(encoder, &[("keys", keys)], count.into())
    }

    /// As [`Sort::keys`], and each value moves with its key. They need a buffer each.
    pub fn pairs<'a>(
        &self,
        encoder: &mut CommandEncoder,
        keys: BufferSlice<'_>,
        values: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        let arrays = [("keys", keys), ("values", values)];
        check_apart(arrays)?;
        self.record(encoder, &arrays, count.into())
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.spares.iter().chain([&self.totals, &self.progress]).map(Scratch::capacity).sum()
    }

    fn kernels(&self, with_values: bool) -> &Kernels {
        self.kernels[usize::from(with_values)].get_or_init(|| {
            let SortOptions { key, descending, .. } = self.options;
            let shaders = SortShaders::new(self.context.traits(), key, descending, with_values);
            let kernel = |shader| Kernel::new(&self.context, shader, &[]);
            Kernels {
                tile: shaders.tile,
                histogram: kernel(shaders.histogram),
                prefix: kernel(shaders.prefix),
                scatter: kernel(shaders.scatter),
                copy: kernel(shaders.copy),
            }
        })
    }

    fn record(
        &self,
        encoder: &mut CommandEncoder,
        arrays: &[(&'static str, BufferSlice<'_>)],
        count: Count<'_>,
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        PrimitiveError::check_limit("items to sort", count.most.into(), Self::MAX_COUNT.into())?;
        // For the keys and the values: where they are, and where the next pass puts them.
        let mut routes = Vec::new();
        for (&(name, slice), spare) in arrays.iter().zip(&self.spares) {
            let array = Binding::array(context, name, slice, count.most, 4)?;
            let spare = spare.reserve(context, array.size)?;
            routes.push([array, spare]);
        }
        let Range { start: first_bit, end: end_bit } = self.options.bits;
        let passes = (end_bit - first_bit).div_ceil(DIGIT_BITS);
        if passes == 0 {
            return Ok(());
        }
        let kernels = self.kernels(arrays.len() == 2);
        let totals = self.totals.reserve(context, TOTALS_BYTES)?;
        totals.clear(encoder);

        context.in_pass(encoder, "shbake sort", |pass| {
            let tiles = self.planner.levels(context, pass, count, kernels.tile)?.swap_remove(0);
            let progress =
                self.progress.reserve(context, 2 * 4 * RADIX * u64::from(tiles.most_groups))?;
            let [histogram_workgroups, _] = context.grid(tiles.most_groups.min(HISTOGRAM_GROUPS));
            let set = |pass: &mut wgpu::ComputePass,
                       kernel: &Kernel,
                       number,
                       arrays: &[Binding]| {
                let sort_pass =
                    context.uniform(&SortPass { first_bit, end_bit, number, histogram_workgroups });
                let common = [&tiles.extent, &sort_pass, &totals, &progress];
                kernel.set(context, pass, &common.into_iter().chain(arrays).collect::<Vec<_>>())
            };
            set(pass, &kernels.histogram, 0, &routes[0][..1])?;
            pass.dispatch_workgroups(histogram_workgroups, 1, 1);
            set(pass, &kernels.prefix, 0, &routes[0][..1])?;
            pass.dispatch_workgroups(passes, 1, 1);
            for number in 0..passes {
                set(pass, &kernels.scatter, number, routes.as_flattened())?;
                tiles.dispatch(pass);
                routes.iter_mut().for_each(|route| route.reverse());
            }
            for route in routes.iter().filter(|_| passes % 2 == 1) {
                set(pass, &kernels.copy, 0, route)?;
                tiles.dispatch(pass);
            }
            Ok(())
        })
    }
}
