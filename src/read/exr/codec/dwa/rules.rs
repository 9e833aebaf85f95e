//! The rules that say, by a channel's name and type, how DWA stores it.

use std::collections::HashMap;

use exr::meta::attribute::{ChannelDescription, SampleType};

use crate::read::exr::codec::{BlockResult, Fault, take};

const BAD_RULE: Fault = Fault::Damaged("its channel rules are not valid");

/// OpenEXR writes up to 15. Each is tried on every channel of every block.
const MOST_RULES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Deflate,
    Lossy,
    Runs,
}

pub struct ChannelRule<'a> {
    suffix: &'a [u8],
    any_case: bool,
    kind: SampleType,
    scheme: Scheme,
    /// 0, 1 or 2 for red, green or blue.
    colour: Option<usize>,
}

/// The rules of blocks from before version 2, which do not state them.
pub fn implied() -> Vec<ChannelRule<'static>> {
    let rule = |suffix: &'static str, kind, scheme, colour| ChannelRule {
        suffix: suffix.as_bytes(),
        any_case: true,
        kind,
        scheme,
        colour,
    };
    let mut rules = vec![rule("a", SampleType::U32, Scheme::Runs, None)];
    for kind in [SampleType::F16, SampleType::F32] {
        rules.push(rule("a", kind, Scheme::Runs, None));
        for (suffixes, colour) in [
            (&["r", "red"][..], Some(0)),
            (&["g", "grn", "green"], Some(1)),
            (&["b", "blu", "blue"], Some(2)),
            (&["y", "by", "ry"], None),
        ] {
            rules.extend(suffixes.iter().map(|suffix| rule(suffix, kind, Scheme::Lossy, colour)));
        }
    }
    rules
}

pub fn read<'a>(packed: &mut &'a [u8]) -> BlockResult<Vec<ChannelRule<'a>>> {
    // The length counts its own two bytes.
    let length = u16::from_le_bytes(take(packed)?).checked_sub(2).ok_or(BAD_RULE)?;
    let mut bytes = packed.split_off(..length.into()).ok_or(Fault::SHORT)?;
    let mut rules = Vec::new();
    while !bytes.is_empty() {
        let suffix;
        (suffix, bytes) = bytes.split_at(bytes.iter().position(|&b| b == 0).ok_or(BAD_RULE)?);
        let [_, flags, kind] = take(&mut bytes)?;
        let kinds = [SampleType::U32, SampleType::F16, SampleType::F32];
        let schemes = [Scheme::Deflate, Scheme::Lossy, Scheme::Runs];
        let colours = [None, Some(0), Some(1), Some(2)];
        rules.push(ChannelRule {
            suffix,
            any_case: flags & 1 == 1,
            kind: *kinds.get(usize::from(kind)).ok_or(BAD_RULE)?,
            scheme: *schemes.get(usize::from(flags >> 2 & 3)).ok_or(BAD_RULE)?,
            colour: *colours.get(usize::from(flags >> 4)).ok_or(BAD_RULE)?,
        });
    }
    if rules.len() > MOST_RULES { Err(BAD_RULE) } else { Ok(rules) }
}

pub struct ChannelPlan {
    /// One for each channel.
    pub schemes: Vec<Scheme>,
    /// The lossy channels in their stored order: the R, G and B of each layer, then lone ones.
    pub groups: Vec<Vec<usize>>,
}

pub fn apply(
    rules: &[ChannelRule<'_>],
    channels: &[ChannelDescription],
) -> BlockResult<ChannelPlan> {
    let mut schemes = vec![Scheme::Deflate; channels.len()];
    let mut layers: Vec<[Option<usize>; 3]> = Vec::new();
    let mut numbers = HashMap::new();
    for (index, channel) in channels.iter().enumerate() {
        let name = channel.name.bytes();
        let (prefix, suffix) =
            name.split_at(name.iter().rposition(|&byte| byte == b'.').map_or(0, |dot| dot + 1));
        let layer = *numbers.entry(prefix).or_insert_with(|| {
            layers.push([None; 3]);
            layers.len() - 1
        });
        for rule in rules.iter().filter(|rule| rule.kind == channel.sample_type) {
            if rule.suffix == suffix || (rule.any_case && rule.suffix.eq_ignore_ascii_case(suffix))
            {
                schemes[index] = rule.scheme;
                if let Some(colour) = rule.colour {
                    layers[layer][colour] = Some(index);
                }
            }
        }
    }

    let mut lone: Vec<bool> = schemes.iter().map(|&scheme| scheme == Scheme::Lossy).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for layer in layers {
        let same_sampling = |a: usize, b: usize| channels[a].sampling == channels[b].sampling;
        if let [Some(red), Some(green), Some(blue)] = layer
            && same_sampling(red, green)
            && same_sampling(red, blue)
        {
            if ![red, green, blue].iter().all(|&index| std::mem::take(&mut lone[index])) {
                return Err(BAD_RULE);
            }
            groups.push(vec![red, green, blue]);
        }
    }
    groups.extend((0..channels.len()).filter(|&index| lone[index]).map(|index| vec![index]));
    if groups.iter().flatten().any(|&index| channels[index].sample_type == SampleType::U32) {
        return Err(BAD_RULE);
    }
    Ok(ChannelPlan { schemes, groups })
}
