//! Which channels of which part are the picture.

use std::collections::BTreeMap;

use super::header::ExrPart;
use crate::{Error, ErrorKind, Result, Setting, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChannelSet {
    Rgb,
    /// Y, (R − Y)/Y and (B − Y)/Y.
    LuminanceChroma,
    Grey,
}

/// Channels that share a prefix and make a picture.
#[derive(Clone)]
pub(super) struct ExrLayer {
    pub part: usize,
    pub encoding: ChannelSet,
    /// Indices into the part's channels, in the order of the encoding. Grey repeats its one.
    pub channels: [usize; 3],
    /// What `ReadOptions::layer` calls it.
    name: String,
    prefix: String,
    /// Colour, or a file's main luminance, as opposed to depth or a mask.
    is_light: bool,
}

/// The layer that `wanted` names or, without a name, the only one that can be meant.
pub(super) fn choose(parts: &[ExrPart], wanted: Option<&str>) -> Result<ExrLayer> {
    let all: Vec<ExrLayer> = (0..parts.len()).flat_map(|part| layers_of(parts, part)).collect();
    if all.is_empty() {
        return Err(no_picture(parts));
    }
    let mut choices: Vec<&ExrLayer> = all.iter().collect();
    if let Some(wanted) = wanted {
        choices.retain(|layer| {
            [&layer.name, &layer.prefix, &parts[layer.part].name].iter().any(|name| *name == wanted)
        });
        prefer(&mut choices, |layer| layer.name == wanted);
    }
    prefer(&mut choices, |layer| layer.is_light);
    // Within one part, plain R, G and B are by convention the picture and the rest its passes.
    if choices.iter().all(|layer| layer.part == choices[0].part) {
        prefer(&mut choices, |layer| layer.prefix.is_empty() && layer.encoding != ChannelSet::Grey);
    }
    match choices[..] {
        [layer] => Ok(layer.clone()),
        [] => {
            let (wanted, names) =
                (wanted.unwrap_or_default(), list(all.iter().map(|layer| &layer.name)));
            Err(Error::invalid(message!(
                "there is no layer {wanted:?}; give ",
                Setting::Layer.set(),
                " one of {names}"
            )))
        }
        _ => {
            let names = list(choices.iter().map(|layer| &layer.name));
            Err(Error::ambiguous(message!(
                "several layers could be the map; choose one with ",
                Setting::Layer.set(),
                ": {names}"
            )))
        }
    }
}

fn prefer(choices: &mut Vec<&ExrLayer>, better: impl Fn(&ExrLayer) -> bool) {
    if choices.iter().any(|layer| better(layer)) {
        choices.retain(|layer| better(layer));
    }
}

fn layers_of(parts: &[ExrPart], number: usize) -> Vec<ExrLayer> {
    let part = &parts[number];
    let mut groups = BTreeMap::<String, Vec<(String, usize)>>::new();
    for (index, channel) in part.channels.iter().enumerate().filter(|_| !part.deep) {
        let name = String::from_utf8_lossy(channel.name.bytes());
        let (prefix, suffix) = name.rsplit_once('.').unwrap_or(("", &name));
        groups.entry(prefix.to_owned()).or_default().push((suffix.to_owned(), index));
    }
    let layer = |(prefix, members): (String, Vec<(String, usize)>)| {
        let (encoding, channels) = picture_in(&members)?;
        let first = &members.iter().find(|(_, index)| *index == channels[0])?.0;
        let is_light = encoding != ChannelSet::Grey || (prefix.is_empty() && first == "Y");
        let name = match (part.name.as_str(), prefix.as_str()) {
            ("", "") if encoding == ChannelSet::Grey => first.clone(),
            ("", "") => "RGB".to_owned(),
            (part, "") => part.to_owned(),
            (part, prefix) if parts.len() == 1 || prefix.starts_with(part) => prefix.to_owned(),
            (part, prefix) => format!("{part}.{prefix}"),
        };
        Some(ExrLayer { part: number, encoding, channels, name, prefix, is_light })
    };
    groups.into_iter().filter_map(layer).collect()
}

fn picture_in(members: &[(String, usize)]) -> Option<(ChannelSet, [usize; 3])> {
    let find = |name: &str| {
        let exact = members.iter().find(|(suffix, _)| suffix == name);
        let member = exact.or(members.iter().find(|(suffix, _)| suffix.eq_ignore_ascii_case(name)));
        member.map(|(_, index)| *index)
    };
    for (encoding, names) in [
        (ChannelSet::Rgb, ["R", "G", "B"]),
        (ChannelSet::Rgb, ["red", "green", "blue"]),
        (ChannelSet::LuminanceChroma, ["Y", "RY", "BY"]),
    ] {
        if let [Some(first), Some(second), Some(third)] = names.map(find) {
            return Some((encoding, [first, second, third]));
        }
    }
    let alpha = find("A").or(find("alpha"));
    let grey = match members {
        [(_, only)] => *only,
        [(_, other), (_, last)] | [(_, last), (_, other)] if Some(*other) == alpha => *last,
        // Beside an X, a Y belongs to a vector.
        _ => find("Y").filter(|_| find("X").is_none())?,
    };
    Some((ChannelSet::Grey, [grey; 3]))
}

fn no_picture(parts: &[ExrPart]) -> Error {
    let message = if parts.iter().any(|part| part.deep) {
        "deep images cannot be read; flatten it with `oiiotool IN.exr --flatten -o OUT.exr`".into()
    } else {
        let channels = parts.iter().flat_map(|part| &part.channels);
        format!(
            "the channels [{}] are neither R, G and B nor one grey channel; name three with `oiiotool IN.exr --ch R=NAME,G=NAME,B=NAME -o OUT.exr`",
            list(channels.map(|channel| String::from_utf8_lossy(channel.name.bytes())))
        )
    };
    Error::new(ErrorKind::Unsupported, message)
}

fn list(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    names.map(|name| format!("{:?}", name.as_ref())).collect::<Vec<_>>().join(", ")
}
