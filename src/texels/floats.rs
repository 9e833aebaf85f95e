//! A whole image in memory.

use std::sync::Mutex;

use super::Texels;
use crate::locks::lock;
use crate::memory::zeroed_result;
use crate::{Result, Setting};

/// In rows from the top. `setting` is the size that it grows with.
pub(crate) fn to_floats(texels: &dyn Texels, setting: Setting) -> Result<Vec<[f32; 3]>> {
    let (width, height) = texels.size();
    let mut image: Vec<[f32; 3]> = zeroed_result(u64::from(width) * u64::from(height), setting)?;
    let rows: Vec<_> = image.chunks_mut(width as usize).map(Mutex::new).collect();
    texels.stream(&|band| {
        let mut values = vec![0.0; band.width as usize];
        for y in band.row_range() {
            let mut row = lock(&rows[y as usize]);
            for channel in 0..3 {
                band.widen(channel, 0, y, &mut values);
                row.iter_mut().zip(&values).for_each(|(texel, &value)| texel[channel] = value);
            }
        }
        Ok(())
    })?;
    Ok(image)
}
