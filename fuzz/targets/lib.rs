//! What the fuzz targets share. The block decoders are not public, so they are built here.

#[allow(dead_code)]
#[path = "../../src/simd.rs"]
mod simd;

#[path = "../../src/read"]
pub mod read {
    #[path = "exr"]
    pub mod exr {
        pub mod codec;
    }
}

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use exr::math::Vec2;
use exr::meta::attribute::{ChannelDescription, SampleType};
use shbake::{BakeOptions, Baker, DeviceOptions, Environment, Layout, ReadOptions};

use self::read::exr::codec::{Block, Compression, Decoded, Decoder};

/// Decodes a block that `seeds.py` describes in its first five bytes, and checks that its rows are there.
pub fn decode_block(compression: Compression, input: &[u8]) {
    thread_local!(static DECODER: RefCell<Decoder> = RefCell::default());
    let Some((&[width, height, top, types, flags], packed)) = input.split_first_chunk() else {
        return;
    };
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let (subsampled, grey, linear) = (flag(0), flag(1), flag(2));
    let names = if subsampled { ["A", "BY", "RY", "Y"] } else { ["A", "B", "G", "R"] };
    let channels = [0, 1, 2, 3].map(|index| {
        let kinds = [SampleType::F16, SampleType::F32, SampleType::U32, SampleType::F16];
        let kind = kinds[usize::from(types >> (2 * index) & 3)];
        let step = if subsampled && matches!(index, 1 | 2) { 2 } else { 1 };
        let channel = ChannelDescription::new(names[index], kind, linear);
        ChannelDescription { sampling: Vec2(step, step), ..channel }
    });
    let block = Block {
        channels: &channels,
        wanted: if grey { [usize::from(flags >> 6); 3] } else { [3, 2, 1] },
        top: top.into(),
        width: (usize::from(width) + 1).next_multiple_of(channels[1].sampling.x()),
        height: usize::from(height % 64) + 1,
    };
    let mut next_row = block.top;
    let check = &mut |decoded: Decoded<'_>| {
        assert_eq!(decoded.top, next_row);
        next_row += decoded.height;
        let part = Block { top: decoded.top, height: decoded.height, ..block };
        for (plane, index) in decoded.planes.iter().zip(block.wanted) {
            let (columns, rows) = part.size_of(&channels[index]);
            let row_bytes = columns * plane.kind.bytes_per_sample();
            let fits = |row| plane.start + row * plane.stride + row_bytes <= decoded.bytes.len();
            assert!((0..rows).all(fits));
        }
    };
    let result =
        DECODER.with_borrow_mut(|decoder| decoder.decode(compression, packed, &block, check));
    assert!(result.is_err() || next_row == block.top + block.height);
}

/// Bakes a whole file that starts with one of `magics`.
pub fn bake_file(magics: &[&[u8]], file: &[u8]) {
    static BAKER: LazyLock<Baker> = LazyLock::new(|| {
        let mut options = DeviceOptions::default();
        options.threads = NonZeroUsize::new(2);
        Baker::new(&options).unwrap()
    });
    let mut options = ReadOptions::default();
    options.layout = Some(Layout::Panorama);
    if magics.iter().any(|magic| file.starts_with(magic))
        && let Ok(environment) = Environment::from_bytes(file, &options)
            .or_else(|_| Environment::from_bytes(file, &ReadOptions::default()))
        // A small file may hold a huge black map, which is only slow.
        && u64::from(environment.shape().width) * u64::from(environment.shape().height) <= 1 << 20
        && let Ok(baked) = BAKER.bake(&environment, &BakeOptions::default())
    {
        assert!(baked.sh().coefficients().as_flattened().iter().all(|value| value.is_finite()));
    }
}
