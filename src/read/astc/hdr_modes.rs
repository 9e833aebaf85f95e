//! The ways in which ASTC stores the two ends of a line of HDR colours.
//!
//! An end is three levels of 12 bits, which are close to logarithms. A mode stores six fields, or four where
//! all channels differ alike between the ends. Its strongest channel comes first.

use std::sync::LazyLock;

use glam::IVec3;

pub(crate) const HIGHEST_LEVEL: i32 = 4095;

/// The first modes, which have six fields.
pub(crate) const FREE_MODES: std::ops::Range<usize> = 0..9;
pub(crate) const SCALED_MODES: std::ops::Range<usize> = 9..15;

/// The number of the field that tells the mode and the strongest channel.
pub(crate) const SELECTOR: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FieldMeaning {
    /// The bright end's first channel, and how far the others are below it. Then how far the dark end is
    /// below the bright one in the first channel, and how much further in the others.
    Differences,
    /// The bright end as it is, and then as above.
    BrightEnd,
    BothEnds,
}

pub(crate) struct HdrMode {
    pub meaning: FieldMeaning,
    /// The levels of a step of each channel's fields.
    pub steps: IVec3,
    /// The selector with red as the strongest channel, and what it grows by for green and again for blue.
    pub selectors: [u8; 2],
    /// The field and the bit of that, for each bit of the stored bytes.
    pub layout: Vec<[u8; 2]>,
    /// The codes that the fields hold.
    pub least: [IVec3; 2],
    pub most: [IVec3; 2],
}

/// Each kind runs from the finest to the widest. A layout goes through the bytes from their highest bits.
/// `a`, `b` and `B` are the first three fields, `c`, `d` and `D` the others, and `s` is the selector.
#[rustfmt::skip]
const TABLE: [(FieldMeaning, i32, [u8; 2], &str); 15] = {
    use FieldMeaning::{BothEnds, BrightEnd, Differences};
    [
        (Differences, 1, [7, 8], "a7-0 s0 a8 c5-0 s1 a9 b5-0 s2 a10 B5-0 s3 a11 d5-0 s4 c6 D5-0"),
        (Differences, 1, [6, 8], "a7-0 s0 a8 c5-0 s1 b6-0 s2 B6-0 s3 a11 a9 d4-0 s4 c6 a10 D4-0"),
        (Differences, 2, [5, 8], "a7-0 s0 a8 c5-0 s1 a9 b5-0 s2 a10 B5-0 s3 c7 d5-0 s4 c6 D5-0"),
        (Differences, 2, [4, 8], "a7-0 s0 a8 c5-0 s1 b6-0 s2 B6-0 s3 b7 a9 d4-0 s4 B7 a10 D4-0"),
        (Differences, 4, [3, 8], "a7-0 s0 a8 c5-0 s1 b6-0 s2 B6-0 s3 a9 d5-0 s4 c6 D5-0"),
        (Differences, 4, [2, 8], "a7-0 s0 a8 c5-0 s1 a9 b5-0 s2 c6 B5-0 s3 d6-0 s4 D6-0"),
        (Differences, 8, [1, 8], "a7-0 s0 a8 c5-0 s1 b6-0 s2 B6-0 s3 b7 d5-0 s4 B7 D5-0"),
        (Differences, 8, [0, 8], "a7-0 s0 a8 c5-0 s1 b6-0 s2 B6-0 s3 d6-0 s4 D6-0"),
        (BothEnds, 16, [24, 0], "c7-0 a7-0 d7-0 b7-0 s3 D6-0 s4 B6-0"),
        (Differences, 2, [1, 4], "s1-0 a5-0 s2 a8 b5-0 s3 a7 B5-0 a6 a10-9 c4-0"),
        (Differences, 2, [0, 4], "s1-0 a5-0 s2 a9-8 b4-0 s3 a7 a10 B4-0 a6 c6-0"),
        (Differences, 4, [2, 4], "s1-0 a5-0 s2 a9-8 b4-0 s3 a7-6 B4-0 c7-0"),
        (Differences, 8, [3, 4], "s1-0 a5-0 s2 a8 b5-0 s3 a7 B5-0 a6 c6-0"),
        (Differences, 16, [12, 1], "s1-0 a5-0 s2 b6-0 s3 B6-0 a6 a7 c5-0"),
        (BrightEnd, 32, [15, 0], "s1-0 a5-0 s2 b6-0 s3 B6-0 a6 c6-0"),
    ]
};

pub(crate) static HDR_MODES: LazyLock<[HdrMode; 15]> = LazyLock::new(|| {
    TABLE.map(|(meaning, step, selectors, text)| {
        let bits_of = |run: &str| {
            let field = "abBcdDs".find(&run[..1]).expect("a field") as u8;
            let (high, low) = run[1..].split_once('-').unwrap_or((&run[1..], &run[1..]));
            let [high, low] = [high, low].map(|bit| bit.parse::<u8>().expect("a bit"));
            (low..=high).rev().map(move |bit| [field, bit])
        };
        let mut layout = Vec::from_iter(text.split(' ').flat_map(bits_of));
        layout.chunks_mut(8).for_each(<[_]>::reverse);
        let count = |field: u8| 1 << layout.iter().filter(|bit| bit[0] == field).count();
        let [first, second] = [[0, 1, 2], [3, 4, 5]].map(|fields| IVec3::from(fields.map(count)));
        let has_both = meaning == FieldMeaning::BothEnds;
        let least = if has_both { IVec3::ZERO } else { -second.with_x(0) / 2 };
        HdrMode {
            meaning,
            steps: IVec3::new(step, step, if has_both { 2 * step } else { step }),
            selectors,
            layout,
            least: [IVec3::ZERO, least],
            most: [first - 1, least + second - 1],
        }
    })
});

/// The two ends of a line, as they are stored.
#[derive(Clone, Copy, Default)]
pub(crate) struct HdrLine {
    pub mode: usize,
    /// The channel that has changed places with red.
    pub strongest: usize,
    pub fields: [IVec3; 2],
}

impl HdrLine {
    /// From four or six bytes.
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let top = |byte: usize| bytes[byte] >> 7;
        let (modes, selector) = match (bytes.len(), top(1) | top(2) << 1) {
            (4, high) => (SCALED_MODES, bytes[0] >> 6 | high << 2),
            _ if top(4) & top(5) == 1 => (FREE_MODES, 24),
            (_, low) => (FREE_MODES, low | top(3) << 2 | top(4) << 3 | top(5) << 4),
        };
        let selects = |mode: usize| {
            let [first, step] = HDR_MODES[mode].selectors;
            (0..3)
                .position(|channel| first + channel * step == selector)
                .map(|channel| (mode, channel))
        };
        let (mode, strongest) =
            modes.into_iter().find_map(selects).expect("every selector has a mode");
        let (HdrMode { layout, most, least, .. }, mut codes) = (&HDR_MODES[mode], [0; 7]);
        for (at, &[field, bit]) in layout.iter().enumerate() {
            codes[usize::from(field)] |= i32::from(bytes[at / 8] >> (at % 8) & 1) << bit;
        }
        let second = IVec3::from_slice(&codes[3..]);
        let second = IVec3::select(second.cmpgt(most[1]), second + 2 * least[1], second);
        Self { mode, strongest, fields: [IVec3::from_slice(&codes), second] }
    }

    /// The levels of the dark end and of the bright one.
    #[inline(always)]
    pub fn ends(&self, mode: &HdrMode) -> [IVec3; 2] {
        let [first, second] = self.fields.map(|codes| codes * mode.steps);
        let bright = match mode.meaning {
            FieldMeaning::Differences => first.x - first.with_x(0),
            _ => first,
        };
        let dark = match mode.meaning {
            FieldMeaning::BothEnds => second,
            _ => bright - second.x - second.with_x(0),
        };
        [dark, bright].map(|end| {
            let mut levels = end.clamp(IVec3::ZERO, IVec3::splat(HIGHEST_LEVEL)).to_array();
            levels.swap(0, self.strongest);
            levels.into()
        })
    }
}
