//! Tells a cube's faces apart by their file names.
//!
//! Face names hide in ordinary words (sun*ny*, b*right*, roof*top*), so no name is judged alone:
//! a cube is six names that differ in the face's name and nothing else. Only where there is no
//! such set does a face's name count wherever it stands as a word of its own.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{FACE_NAMES, misfit};
use crate::read::identify;
use crate::{Error, ErrorKind, Result, Setting, message};

/// The ways to name +X −X +Y −Y +Z −Z in words, the most telling first. `|` parts synonyms.
const SCHEMES: [[&str; 6]; 9] = [
    crate::sphere::cube::FACE_FILE_NAMES,
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["pos_x", "neg_x", "pos_y", "neg_y", "pos_z", "neg_z"],
    ["positivex", "negativex", "positivey", "negativey", "positivez", "negativez"],
    ["positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"],
    ["xpos", "xneg", "ypos", "yneg", "zpos", "zneg"],
    ["xp", "xn", "yp", "yn", "zp", "zn"],
    ["+x", "-x", "+y", "-y", "+z", "-z"],
    ["right", "left", "top|up", "bottom|down", "front", "back"],
];

const EXTENSIONS: [&str; 13] =
    ["exr", "hdr", "rgbe", "pic", "png", "jpg", "jpeg", "tif", "tiff", "pfm", "dds", "ktx", "ktx2"];

/// The files that could be each face, as indices.
type Candidates = [Vec<usize>; 6];

/// What stands before and after a face's name, in lower case.
type Around = (String, String);

/// A face's name within a file's name.
struct Mention {
    file: usize,
    face: usize,
    /// An index into [`SCHEMES`], or none for a number.
    scheme: Option<usize>,
    is_word: bool,
    around: Around,
}

/// Finds the faces among a folder's files, in the order +X −X +Y −Y +Z −Z.
pub(crate) fn find_in_folder(folder: &Path) -> Result<[PathBuf; 6]> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(Error::reading)? {
        let entry = entry.map_err(Error::reading)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    files.sort();
    let (images, others): (Vec<&Path>, Vec<&Path>) =
        files.iter().map(PathBuf::as_path).partition(|path| {
            let extension = path.extension().unwrap_or_default();
            EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
                || identify::is_image(path)
        });
    // Faces in a format without a reader are found too, so that opening them names the cause.
    let has_faces = coverage(&best_match(&images).0) >= 2;
    pick(&images).or_else(|error| if has_faces { Err(error) } else { pick(&others).or(Err(error)) })
}

/// Puts six files in the order +X −X +Y −Y +Z −Z.
pub(crate) fn order(paths: &[impl AsRef<Path>]) -> Result<[PathBuf; 6]> {
    let paths = Vec::from_iter(paths.iter().map(AsRef::as_ref));
    let faces = pick(&paths)?;
    match paths.iter().find(|path| !faces.iter().any(|face| face == *path)) {
        Some(spare) => Err(misfit("this is none of the six faces; leave it out").in_file(spare)),
        None => Ok(faces),
    }
}

/// Whether the paths are most likely meant as one cube, complete or not.
pub(crate) fn suggest_cube(paths: &[impl AsRef<Path>]) -> bool {
    if paths.len() > 7 {
        return false;
    }
    let (found, numbered) = best_match(&Vec::from_iter(paths.iter().map(AsRef::as_ref)));
    let all_take_part = (0..paths.len()).all(|file| found.iter().flatten().any(|&f| f == file));
    // A few numbered maps are common, and no cube.
    let enough = if numbered.is_some() { 5 } else { 2 };
    coverage(&found) == 6 || all_take_part && coverage(&found) >= enough
}

fn pick(paths: &[&Path]) -> Result<[PathBuf; 6]> {
    let (found, numbered) = best_match(paths);
    check(&found, paths)?;
    if let Some(around) = numbered {
        refuse_sequence(&around, paths)?;
    }
    Ok(found.map(|files| paths[files[0]].to_owned()))
}

/// The candidates that come closest to a cube and, if they are numbered, what surrounds the number.
fn best_match(paths: &[&Path]) -> (Candidates, Option<Around>) {
    let mentions = Vec::from_iter(paths.iter().enumerate().flat_map(mentions_in));
    let mut sets: BTreeMap<_, Vec<&Mention>> = BTreeMap::new();
    for mention in &mentions {
        sets.entry((mention.scheme.is_none(), &mention.around)).or_default().push(mention);
    }
    let numbered = |mention: &Mention| mention.scheme.is_none().then(|| mention.around.clone());
    let complete = sets.values().filter(|set| coverage(&candidates(set.iter().copied())) == 6);
    let complete = Vec::from_iter(complete.flatten().copied());

    let Some(model) = complete.first() else {
        let words = (0..SCHEMES.len()).map(|scheme| {
            let words = mentions.iter().filter(|m| m.is_word && m.scheme == Some(scheme));
            let last_in_each = BTreeMap::from_iter(words.map(|m| (m.file, m)));
            (candidates(last_in_each.into_values()), None)
        });
        let partial = sets.values().map(|set| (candidates(set.iter().copied()), numbered(set[0])));
        return words
            .chain(partial)
            .min_by_key(|(found, _)| 6 - coverage(found))
            .unwrap_or_default();
    };
    // Beside a full set, "px copy" is a second +X. Beside "back_yard_top" and its set, though,
    // "back_yard_preview" is no second −Z.
    let words = || mentions.iter().filter(|m| m.is_word && m.scheme == model.scheme);
    let in_all_names = Vec::from_iter(
        words().filter(|m| m.file == model.file && m.around != model.around).map(|m| m.face),
    );
    let rivals = words().filter(|m| !in_all_names.contains(&m.face));
    (candidates(complete.iter().copied().chain(rivals)), numbered(model))
}

fn check(found: &Candidates, paths: &[&Path]) -> Result<()> {
    const NAMES: &str = "px nx py ny pz nz, posx negx and so on, +x -x and so on, right left top bottom front back, or 0 to 5";
    if coverage(found) < 2 {
        return Err(misfit(message!(
            "found no cube faces; name one image, several with ",
            Setting::Folder.set(),
            ", or six whose names differ in {NAMES}"
        )));
    }
    for (files, face) in found.iter().zip(FACE_NAMES) {
        if let [first, second, ..] = files[..] {
            let [first, second] = [first, second].map(|file| paths[file].display());
            return Err(Error::new(
                ErrorKind::Ambiguous,
                format!(
                    "both {first} and {second} could be the {face} face; move one away, or list the six files"
                ),
            ));
        }
    }
    let missing = (0..6).filter(|&face| found[face].is_empty());
    let missing = missing.map(|face| format!("{} ({})", FACE_NAMES[face], SCHEMES[0][face]));
    match Vec::from_iter(missing).join(", ") {
        missing if missing.is_empty() => Ok(()),
        missing => Err(misfit(format!(
            "the cube is missing {missing}; it needs six images whose names differ in {NAMES}"
        ))),
    }
}

/// Files 0 to 5 beside a file 6 are frames or mips, or faces that count from 1.
fn refuse_sequence((before, after): &Around, paths: &[&Path]) -> Result<()> {
    let is_seventh = |path: &&&Path| {
        let name = stem(path).to_ascii_lowercase();
        let number = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        number.is_some_and(|number| number.parse() == Ok(6))
    };
    match paths.iter().find(is_seventh) {
        Some(path) => Err(misfit(format!(
            "the images count on to {}, so they are not a cube's faces 0 to 5; list the six files",
            path.display()
        ))),
        None => Ok(()),
    }
}

fn candidates<'m>(mentions: impl Iterator<Item = &'m Mention>) -> Candidates {
    let mut found = Candidates::default();
    for mention in mentions {
        // Two files are enough for the error.
        let files = &mut found[mention.face];
        if files.len() < 2 && !files.contains(&mention.file) {
            files.push(mention.file);
        }
    }
    found
}

fn coverage(found: &Candidates) -> usize {
    found.iter().filter(|files| !files.is_empty()).count()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every face's name in a file's name, from left to right.
fn mentions_in((file, path): (usize, &&Path)) -> Vec<Mention> {
    let name = stem(path);
    let lower = name.to_ascii_lowercase();
    let mut mentions = Vec::new();
    let mut note = |face, scheme, at: Range<usize>, is_word| {
        let around = (lower[..at.start].to_owned(), lower[at.end..].to_owned());
        mentions.push(Mention { file, face, scheme, is_word, around });
    };
    for (start, _) in lower.char_indices() {
        let rest = &lower.as_bytes()[start..];
        for (scheme, faces) in SCHEMES.iter().enumerate() {
            for (face, synonyms) in faces.iter().enumerate() {
                for word in synonyms.split('|').filter(|word| starts_with_name(rest, word)) {
                    let at = start..start + word.len();
                    note(face, Some(scheme), at.clone(), is_word(name.as_bytes(), at));
                }
            }
        }
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if !lower[..start].ends_with(|c: char| c.is_ascii_digit())
            && let Ok(face @ 0..6) = lower[start..start + digits].parse()
        {
            note(face, None, start..start + digits, false);
        }
    }
    mentions
}

/// An underscore in a face's name stands for any of the usual separators.
fn starts_with_name(text: &[u8], name: &str) -> bool {
    let matches = |(&found, wanted)| found == wanted || wanted == b'_' && b"- ".contains(&found);
    text.len() >= name.len() && text.iter().zip(name.bytes()).all(matches)
}

/// Whether separators or capitals set a part of a name apart. "512px" holds no word "px".
fn is_word(name: &[u8], at: Range<usize>) -> bool {
    let capital_at = |i: usize| name[i - 1].is_ascii_lowercase() && name[i].is_ascii_uppercase();
    let starts = at.start == 0
        || !name[at.start - 1..=at.start].iter().all(u8::is_ascii_alphanumeric)
        || capital_at(at.start);
    let ends = !name.get(at.end).is_some_and(u8::is_ascii_alphabetic) || capital_at(at.end);
    starts && ends
}
