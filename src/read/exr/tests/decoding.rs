//! Every compression, on seeded random images of odd sizes, with the `exr` crate as the oracle.

use super::*;

fn assert_decodes_as_exr_does(layer: &Flat, names: [&str; 3], case: &str) {
    let file = write_layer(layer);
    let oracle =
        read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let oracle = oracle.all_attributes().non_parallel().from_buffered(Cursor::new(&file)).unwrap();
    let expected = texels_of(&oracle.layer_data, names);
    let actual = decode(&file, None).unwrap_or_else(|error| panic!("{case}: {error}"));
    assert_eq!(actual.len(), expected.len(), "{case}");
    let lossy = matches!(layer.encoding.compression, Compression::DWAA(_) | Compression::DWAB(_));
    for (index, (a, b)) in actual.as_flattened().iter().zip(expected.as_flattened()).enumerate() {
        let close = lossy && (a - b).abs() <= 0.02 * b.abs() + 1e-4;
        assert!(a.to_bits() == b.to_bits() || close, "{case}: sample {index} is {a}, not {b}");
    }
    let sum =
        |texels: &[[f32; 3]]| texels.as_flattened().iter().map(|&v| f64::from(v)).sum::<f64>();
    assert!(!lossy || (sum(&actual) - sum(&expected)).abs() <= 1e-4 * sum(&expected), "{case}");
}

#[test]
fn random_images_match_the_oracle() {
    const CHANNELS: [(&[&str], [&str; 3]); 6] = [
        (&["R", "G", "B"], ["R", "G", "B"]),
        (&["R", "G", "B", "A", "Z"], ["R", "G", "B"]),
        (&["Y", "A"], ["Y"; 3]),
        (&["A"], ["A"; 3]),
        (&["r", "g", "b", "a"], ["r", "g", "b"]),
        (&["A.R", "A.G", "A.B", "A.A", "B.Y", "R", "G", "B", "z.Y"], ["R", "G", "B"]),
    ];
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let compression = COMPRESSIONS[seed as usize % COMPRESSIONS.len()];
        let size = Vec2(random.usize(1..150), random.usize(1..[8, 70, 300][seed as usize % 3]));
        // `exr` cannot write a B44 block that grows, as those with thin edges do.
        let fours = usize::from(matches!(compression, Compression::B44 | Compression::B44A)) * 3;
        let size = Vec2(size.x() | fours, size.y() | fours);
        let (names, wanted) = CHANNELS[random.usize(..CHANNELS.len())];
        let kinds = [SampleType::F16, SampleType::F32, SampleType::U32];
        let kinds = [&kinds[..1], &kinds[1..2], &kinds[..2], &kinds][random.usize(..4)];
        let channels = (names.iter())
            .map(|name| channel(name, kinds[random.usize(..kinds.len())], size, &mut random))
            .collect();
        let tiles = Blocks::Tiles(Vec2(random.usize(4..80) & !fours, random.usize(4..80) & !fours));
        let encoding = Encoding {
            compression,
            blocks: if random.u8(..3) == 0 { tiles } else { Blocks::ScanLines },
            line_order: if random.bool() { LineOrder::Increasing } else { LineOrder::Decreasing },
        };
        let layer = Layer::new(size, Default::default(), encoding, AnyChannels::sort(channels));
        assert_decodes_as_exr_does(&layer, wanted, &format!("seed {seed}, {compression}"));
    }
}

/// More than 2¹⁴ different words switch PIZ to its other wavelet, and make long Huffman codes.
#[test]
fn every_bit_pattern_survives_the_lossless_compressions() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut layer = layer((3001, 45), &["R", "G", "B"]);
    for channel in &mut layer.channel_data.list {
        let bits =
            |index: usize| if index % 3001 < 2200 { random.u16(..3) } else { random.u16(..) };
        let samples = (0..layer.size.area()).map(bits).map(f16::from_bits);
        channel.sample_data = FlatSamples::F16(samples.collect());
    }
    for compression in &COMPRESSIONS[..5] {
        layer.encoding.compression = *compression;
        assert_decodes_as_exr_does(&layer, ["R", "G", "B"], &compression.to_string());
    }
}

/// Lanes start to matter where a block has tens of thousands of codes.
#[test]
fn wide_images_match_the_oracle() {
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let compression = [Compression::ZIP16, Compression::PIZ, Compression::DWAA(None)];
        let compression = compression[seed as usize % 3];
        let size = Vec2(random.usize(1000..4000), random.usize(30..50));
        let kind = [SampleType::F16, SampleType::F32][seed as usize % 2];
        let channels = ["A", "B", "G", "R"].map(|name| channel(name, kind, size, &mut random));
        let encoding = Encoding { compression, ..Encoding::SMALL_LOSSLESS };
        let channels = AnyChannels::sort(channels.into());
        let layer = Layer::new(size, Default::default(), encoding, channels);
        assert_decodes_as_exr_does(&layer, ["R", "G", "B"], &format!("seed {seed}, {compression}"));
    }
}

/// B44 and DWA put a channel on another curve when its header says that it looks linear.
#[test]
fn both_curves_of_the_lossy_compressions_match_the_oracle() {
    let mut layer = layer((256, 256), &["Y"]);
    let below_100 = (0..=u16::MAX).map(|bits| f16::from_bits(bits % 0x5640));
    layer.channel_data.list[0].sample_data = FlatSamples::F16(below_100.collect());
    for compression in [Compression::B44, Compression::DWAB(None)] {
        for linear in [false, true] {
            layer.encoding.compression = compression;
            layer.channel_data.list[0].quantize_linearly = linear;
            assert_decodes_as_exr_does(&layer, ["Y"; 3], &format!("{compression}, {linear}"));
        }
    }
}
