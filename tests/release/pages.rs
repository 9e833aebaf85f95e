//! The fenced code of the README and of the pages under docs/.

use std::fs;

use crate::support::in_project;

/// Each block of a language, with the name of its page.
pub fn code_blocks(language: &str) -> Vec<(String, String)> {
    let docs = fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages = Vec::from_iter(docs.filter(|path| path.extension().unwrap() == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(in_project));
    pages.sort();
    let mut blocks = Vec::new();
    for page in pages {
        let name = page.file_name().unwrap().to_string_lossy();
        for block in fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (label, code) = block.split_once('\n').unwrap();
            if label.trim() == language {
                blocks.push((name.to_string(), code.to_owned()));
            }
        }
    }
    assert!(!blocks.is_empty(), "the docs have no {language}");
    blocks
}

/// The first block of a language under a heading of a page in docs/.
pub fn snippet(page: &str, heading: &str, language: &str) -> String {
    let text = fs::read_to_string(in_project("docs").join(page)).unwrap();
    let section =
        text.split_once(&format!("# {heading}\n")).unwrap().1.split("\n##").next().unwrap();
    section.split_once(&format!("```{language}\n")).unwrap().1.split("```").next().unwrap().into()
}
