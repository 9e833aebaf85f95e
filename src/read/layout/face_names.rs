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
const SCHEMES: [[&str; 6]; 13] = [
    crate::sphere::cube::FACE_FILE_NAMES,
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["pos_x", "neg_x", "pos_y", "neg_y", "pos_z", "neg_z"],
    ["positivex", "negativex", "positivey", "negativey", "positivez", "negativez"],
    ["positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"],
    ["xpos", "xneg", "ypos", "yneg", "zpos", "zneg"],
    ["xp", "xn", "yp", "yn", "zp", "zn"],
    ["+x", "-x", "+y", "-y", "+z", "-z"],
    ["right", "left", "top|up", "bottom|down", "front", "back"],
    // Quake's, OGRE's, Cesium's and those of panorama viewers.
    ["ft", "bk", "up", "dn", "rt", "lf"],
    ["rt", "lf", "up", "dn", "fr", "bk"],
    ["px", "mx", "py", "my", "pz", "mz"],
    ["r", "l", "u", "d", "f", "b"],
];

/// The schemes before this one agree on every name, so a cube may mix them.
const FIRST_UNMIXED: usize = 9;
const CESIUM: usize = 11;
const LETTERS: usize = 12;

const EXTENSIONS: [&str; 13] =
    ["exr", "hdr", "rgbe", "pic", "png", "jpg", "jpeg", "tif", "tiff", "pfm", "dds", "ktx", "ktx2"];

/// Skybox packs often have copies and thumbnails in these, beside a whole cube in another format.
const SECOND_CHOICE: [&str; 5] = ["tga", "bmp", "webp", "jxl", "avif"];

/// A cube's files in the order +X −X +Y −Y +Z −Z.
pub(crate) struct FaceFiles {
    pub paths: [PathBuf; 6],
    pub are_upside_down: bool,
}

/// The files that come closest to a cube, and how they are named.
#[derive(Default)]
struct Match {
    found: Candidates,
    /// As in [`Mention`].
    scheme: Option<usize>,
    around: Around,
}

impl Match {
    /// Numbers and single letters tell all sorts of files apart.
    fn is_terse(&self) -> bool {
        matches!(self.scheme, None | Some(LETTERS))
    }
}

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

/// Finds the faces among a folder's files.
pub(crate) fn find_in_folder(folder: &Path) -> Result<FaceFiles> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(Error::reading)? {
        let entry = entry.map_err(Error::reading)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    files.sort();
    let is_among = |extensions: &[&str], path: &Path| {
        let extension = path.extension().unwrap_or_default();
        extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let (images, others): (Vec<&Path>, Vec<&Path>) = (files.iter().map(PathBuf::as_path))
        .partition(|path| is_among(&EXTENSIONS, path) || identify::is_image(path));
    let first_choice = images.iter().copied().filter(|path| !is_among(&SECOND_CHOICE, path));
    if let Ok(faces) = pick(&Vec::from_iter(first_choice)) {
        return Ok(faces);
    }
    // Faces in a format without a reader are found too, so that opening them names the cause.
    let has_faces = coverage(&best_match(&images).found) >= 2;
    pick(&images).or_else(|error| if has_faces { Err(error) } else { pick(&others).or(Err(error)) })
}

/// With `are_in_order`, six files whose names do not tell are taken as they come.
pub(crate) fn order(paths: &[impl AsRef<Path>], are_in_order: bool) -> Result<FaceFiles> {
    let paths = Vec::from_iter(paths.iter().map(AsRef::as_ref));
    let best = best_match(&paths);
    // Half a set of names is a slip in the others, and a shell would have sorted them.
    let names_tell = coverage(&best.found) >= if best.is_terse() { 6 } else { 3 };
    if let Ok(six) = <[&Path; 6]>::try_from(&paths[..])
        && are_in_order
        && !names_tell
    {
        return Ok(FaceFiles { paths: six.map(Path::to_owned), are_upside_down: false });
    }
    let faces = pick(&paths)?;
    match paths.iter().find(|path| !faces.paths.iter().any(|face| face == *path)) {
        Some(spare) => Err(misfit("this is none of the six faces; leave it out").in_file(spare)),
        None => Ok(faces),
    }
}

/// Whether the paths are most likely meant as one cube, complete or not.
pub(crate) fn suggest_cube(paths: &[impl AsRef<Path>]) -> bool {
    if paths.len() > 7 {
        return false;
    }
    let best = best_match(&Vec::from_iter(paths.iter().map(AsRef::as_ref)));
    let found = &best.found;
    let all_take_part = (0..paths.len()).all(|file| found.iter().flatten().any(|&f| f == file));
    let enough = if best.is_terse() { 5 } else { 2 };
    coverage(found) == 6 || all_take_part && coverage(found) >= enough
}

pub(crate) fn pick(paths: &[&Path]) -> Result<FaceFiles> {
    let best = best_match(paths);
    check(&best, paths)?;
    if best.is_terse() {
        refuse_sequence(&best, paths)?;
    }
    Ok(FaceFiles {
        paths: best.found.map(|files| paths[files[0]].to_owned()),
        // Cesium flips each image as it uploads it.
        are_upside_down: best.scheme == Some(CESIUM),
    })
}

fn best_match(paths: &[&Path]) -> Match {
    let mentions = Vec::from_iter(paths.iter().enumerate().flat_map(mentions_in));
    let mut sets: BTreeMap<_, Vec<&Mention>> = BTreeMap::new();
    for mention in &mentions {
        let family = mention.scheme.map_or(usize::MAX, |scheme| scheme.max(FIRST_UNMIXED - 1));
        sets.entry((family, &mention.around)).or_default().push(mention);
    }
    let like = |model: &Mention, found| Match {
        found,
        scheme: model.scheme,
        around: model.around.clone(),
    };
    let complete = sets.values().filter(|set| coverage(&candidates(set.iter().copied())) == 6);
    let mut complete = Vec::from_iter(complete.flatten().copied());
    if complete.iter().any(|mention| mention.scheme != Some(LETTERS)) {
        complete.retain(|mention| mention.scheme != Some(LETTERS));
    }

    let Some(model) = complete.first() else {
        let words = (0..LETTERS).map(|scheme| {
            let words = mentions.iter().filter(|m| m.is_word && m.scheme == Some(scheme));
            let last_in_each = BTreeMap::from_iter(words.map(|m| (m.file, m)));
            let found = candidates(last_in_each.into_values());
            Match { found, scheme: Some(scheme), ..Match::default() }
        });
        let partial = sets.values().map(|set| like(set[0], candidates(set.iter().copied())));
        return words
            .chain(partial)
            .min_by_key(|best| 6 - coverage(&best.found))
            .unwrap_or_default();
    };
    // Beside a full set, "px copy" is a second +X. Beside "back_yard_top" and its set, though,
    // "back_yard_preview" is no second −Z.
    let words = || mentions.iter().filter(|m| m.is_word && m.scheme == model.scheme);
    let in_all_names = Vec::from_iter(
        words().filter(|m| m.file == model.file && m.around != model.around).map(|m| m.face),
    );
    let rivals = words().filter(|m| !in_all_names.contains(&m.face) && m.scheme != Some(LETTERS));
    like(model, candidates(complete.iter().copied().chain(rivals)))
}

fn check(Match { found, scheme, .. }: &Match, paths: &[&Path]) -> Result<()> {
    const NAMES: &str = "px nx py ny pz nz, px mx and so on, posx negx and so on, +x -x and so on, right left top bottom front back, rt lf up dn ft (or fr) bk, r l u d f b, or 0 to 5";
    if coverage(found) < if *scheme == Some(LETTERS) { 5 } else { 2 } {
        return Err(misfit(message!(
            "found no cube faces; name one image, several with ",
            Setting::Folder.set(),
            ", six in order with ",
            Setting::Layout.to(["faces"]),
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
    let names = SCHEMES[scheme.filter(|&scheme| scheme >= FIRST_UNMIXED).unwrap_or(0)];
    let missing = missing.map(|face| format!("{} ({})", FACE_NAMES[face], names[face]));
    match Vec::from_iter(missing).join(", ") {
        missing if missing.is_empty() => Ok(()),
        missing => Err(misfit(format!(
            "the cube is missing {missing}; it needs six images whose names differ in {NAMES}"
        ))),
    }
}

/// Files 0 to 5 beside a file 6 are frames or mips, or faces that count from 1. Files b, d and f
/// beside a file c count in letters.
fn refuse_sequence(best: &Match, paths: &[&Path]) -> Result<()> {
    let (before, after) = &best.around;
    let is_seventh = |path: &&&Path| {
        let name = stem(path).to_ascii_lowercase();
        let count = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        count.is_some_and(|it| best.scheme.map_or(it.parse() == Ok(6), |_| it == "c"))
    };
    match paths.iter().find(is_seventh) {
        Some(path) => Err(misfit(format!(
            "the images count on to {}, so they are not a cube's faces; list the six files",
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
