//! Rules in the part of Make's syntax that Make and Ninja read alike.

use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};

/// One job's lines of a depfile.
pub type Rule = Vec<u8>;

/// No escape of these is understood by both: Make takes them for syntax or wildcards, or Ninja ends
/// a name at them.
const REFUSED: &[u8] = b";|=*?[^'\"`&<>";

pub fn rule(targets: &[&Path], inputs: &[PathBuf]) -> Outcome<Rule> {
    if targets.is_empty() {
        return Err(Failure::usage(
            "--depfile needs a file to be the target of its rule; give -o FILE",
        ));
    }
    // In a target, Make takes a bare % for a pattern, and Ninja knows no escape for it.
    let targets = targets.iter().map(|target| escaped(target, b"%"));
    let mut text = targets.collect::<Outcome<Vec<_>>>()?.join(&b' ');
    text.push(b':');
    for input in inputs {
        text.extend(b" \\\n  ");
        text.extend(escaped(input, b"")?);
    }
    text.push(b'\n');
    Ok(text)
}

fn escaped(path: &Path, also_refused: &[u8]) -> Outcome<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let bytes =
        Vec::from_iter(bytes.map(|&byte| if cfg!(windows) && byte == b'\\' { b'/' } else { byte }));
    let name = path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes();
    let is_refused = |byte: &&u8| {
        byte.is_ascii_control() || REFUSED.contains(byte) || also_refused.contains(byte)
    };
    // To Make, ~name is a home folder, and name(member) is in an archive. Ninja ends a target at
    // a colon, even an escaped one, if a space follows.
    let at_an_end = name
        .first()
        .filter(|&&first| first == b'~')
        .or(name.last().filter(|last| b") :\\".contains(last)));
    let before_hash = bytes.windows(2).find(|pair| pair == b"\\#").map(|pair| &pair[0]);
    if let Some(&byte) = bytes.iter().find(is_refused).or(at_an_end).or(before_hash) {
        let cause = format!(
            "a depfile cannot name a path with {:?} there so that both Make and Ninja read it; rename the file, or drop --depfile",
            byte as char
        );
        return Err(Failure::job(path, cause));
    }
    let mut text = Vec::new();
    for (i, &byte) in bytes.iter().enumerate() {
        match byte {
            b':' if cfg!(windows) && i == 1 => {}
            b'$' => text.push(b'$'),
            b' ' | b'#' | b':' => {
                // Backslashes count only before a special character, and there they are doubled.
                let backslashes = bytes[..i].iter().rev().take_while(|&&before| before == b'\\');
                text.extend(backslashes.chain(b"\\"));
            }
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}
