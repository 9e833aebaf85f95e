//! Which files a job read and wrote, and the dependency file that tells Make or Ninja so.

use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use super::input::Paths;
use super::output::{Output, refuse_clashes};

/// One job's line of a depfile.
pub struct Rule(Vec<u8>);

pub struct Depfile {
    /// `None` without `--depfile`.
    output: Option<Output>,
    /// The `@` lists, which every output depends on.
    lists: Vec<PathBuf>,
}

impl Depfile {
    pub fn prepare(path: Option<&Path>, paths: &Paths) -> Outcome<Self> {
        let output = path.map(|path| Output::prepare(path, false)).transpose()?;
        Ok(Self { output, lists: paths.lists.clone() })
    }

    /// A job's rule. Call it before the work: it also refuses outputs that would replace an input
    /// or the depfile.
    pub fn rule(&self, outputs: &[Output], mut inputs: Vec<PathBuf>) -> Outcome<Rule> {
        inputs.extend_from_slice(&self.lists);
        outputs
            .iter()
            .chain(&self.output)
            .try_for_each(|output| output.refuse_to_replace(&inputs))?;
        let mut text = Vec::new();
        let Some(own) = &self.output else { return Ok(Rule(text)) };
        if outputs.iter().all(|output| output.file().is_none()) {
            return Err(Failure::usage(
                "--depfile needs a file to be the target of its rule; give -o FILE",
            ));
        }
        let files = outputs.iter().chain([own]).filter_map(Output::file);
        refuse_clashes(files.map(|file| (file, Path::new(""))))?;
        for target in outputs.iter().filter_map(Output::file) {
            if !text.is_empty() {
                text.push(b' ');
            }
            // In a target, Make takes a bare % for a pattern, and Ninja knows no escape for it.
            escape(target, b"\n\r;|=%", &mut text)?;
        }
        text.push(b':');
        for input in &inputs {
            text.extend(b" \\\n  ");
            escape(input, b"\n\r;|=", &mut text)?;
        }
        text.push(b'\n');
        Ok(Rule(text))
    }

    pub fn write(&self, rules: &[Rule]) -> Outcome {
        let text: Vec<u8> = rules.iter().flat_map(|rule| &rule.0).copied().collect();
        self.output.as_ref().map_or(Ok(()), |output| output.write(&text))
    }
}

fn escape(path: &Path, refused: &[u8], text: &mut Vec<u8>) -> Outcome {
    let bytes = path.as_os_str().as_encoded_bytes();
    if let Some(&byte) = bytes.iter().find(|byte| refused.contains(byte)) {
        let cause =
            format!("a depfile cannot name a path with {:?} in it; rename the file", byte as char);
        return Err(Failure::job(path, cause));
    }
    for (i, &byte) in bytes.iter().enumerate() {
        let is_drive_colon = cfg!(windows) && byte == b':' && i == 1;
        if byte == b'$' {
            text.push(b'$');
        } else if b" \t#:".contains(&byte) && !is_drive_colon {
            // Backslashes count only before a special character, and there they are doubled.
            let backslashes =
                bytes[..i].iter().rev().take_while(|&&before| before == b'\\').count();
            text.extend(std::iter::repeat_n(b'\\', backslashes + 1));
        }
        text.push(if cfg!(windows) && byte == b'\\' { b'/' } else { byte });
    }
    Ok(())
}
