//! Joins the files of `shaders/` into whole modules. A directive takes a line of its own:
//!
//! | Directive | Meaning |
//! |---|---|
//! | `#import common/texels` | That file, unless the module has it already |
//! | `#import <monoid>` | What the host gave under that name: a file, or WGSL made at run time |
//! | `#const ITEMS` | Declares a constant with the host's value |
//! | `#if NAME`, `#if !NAME`, `#if NAME == value`, `#elif`, `#else`, `#endif` | By the host's values |
//! | `#unroll` | Writes out the loop that follows |
//!
//! The files are part of the crate and every variant is tested, so a mistake in them panics.

mod unroll;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

use include_dir::{Dir, include_dir};

static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// A file or some text, with what its directives and those of its imports ask for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wgsl {
    root: Fragment,
    given: BTreeMap<&'static str, Fragment>,
    values: BTreeMap<&'static str, String>,
    uniforms_in_storage: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Fragment {
    origin: Origin,
    prefix: Renaming,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Origin {
    File(&'static str),
    /// Text has no directives.
    Generated(String),
    Callers(String),
}

/// What to put before some names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Renaming(&'static str, &'static [&'static str]);

impl Wgsl {
    /// A path within `shaders/`, without its extension.
    pub fn file(path: &'static str) -> Self {
        Self::new(Origin::File(path))
    }

    /// Text that this crate has made.
    pub fn generated(text: String) -> Self {
        Self::new(Origin::Generated(text))
    }

    /// A caller's text, which may do anything.
    pub fn callers(text: &str) -> Self {
        Self::new(Origin::Callers(text.into()))
    }

    fn new(origin: Origin) -> Self {
        let root = Fragment { origin, prefix: Renaming::default() };
        Self { root, given: BTreeMap::new(), values: BTreeMap::new(), uniforms_in_storage: false }
    }

    /// A value for `#const` and `#if`: a number, a `bool`, or an enum's variant.
    #[must_use]
    pub fn set<T: Debug + 'static>(mut self, name: &'static str, value: T) -> Self {
        let suffix = match std::any::TypeId::of::<T>() {
            id if id == std::any::TypeId::of::<u32>() => "u",
            id if id == std::any::TypeId::of::<f32>() => "f",
            _ => "",
        };
        self.values.insert(name, format!("{value:?}{suffix}"));
        self
    }

    /// Answers `#import <name>`. The fragment brings along what was given and set for it.
    #[must_use]
    pub fn give(mut self, name: &'static str, fragment: Self) -> Self {
        self.given.extend(fragment.given);
        self.values.extend(fragment.values);
        self.given.insert(name, fragment.root);
        self
    }

    /// Puts `prefix` before each of `names`, here and in the files that this imports by path.
    #[must_use]
    pub fn prefixed(mut self, prefix: &'static str, names: &'static [&'static str]) -> Self {
        self.root.prefix = Renaming(prefix, names);
        self
    }

    /// Whether the files' uniforms are declared as read-only storage, which has the same layout.
    #[must_use]
    pub fn uniforms_in_storage(self, uniforms_in_storage: bool) -> Self {
        Self { uniforms_in_storage, ..self }
    }

    /// Whether none of it is a caller's.
    pub fn is_built_in(&self) -> bool {
        let is_callers = |fragment: &Fragment| matches!(fragment.origin, Origin::Callers(_));
        !self.given.values().chain([&self.root]).any(is_callers)
    }

    pub fn assemble(&self) -> String {
        Assembly::of(self).text
    }

    /// The path of each file in the module, and that file as a module of its own.
    #[cfg(test)]
    pub fn files(&self) -> Vec<(&'static str, Self)> {
        let alone = |root: Fragment| match root.origin {
            Origin::File(path) => Some((path, Self { root, ..self.clone() })),
            _ => None,
        };
        Assembly::of(self).fragments.into_iter().filter_map(alone).collect()
    }
}

struct Assembly<'a> {
    wgsl: &'a Wgsl,
    text: String,
    fragments: Vec<Fragment>,
    constants: HashSet<&'a str>,
}

impl<'a> Assembly<'a> {
    fn of(wgsl: &'a Wgsl) -> Self {
        let mut assembly =
            Self { wgsl, text: String::new(), fragments: Vec::new(), constants: HashSet::new() };
        assembly.add(&wgsl.root);
        assembly
    }

    /// WGSL's declarations may come in any order, so imports simply follow the file that asks.
    fn add(&mut self, fragment: &Fragment) {
        if self.fragments.iter().any(|known| known.origin == fragment.origin) {
            return;
        }
        self.fragments.push(fragment.clone());
        let (text, imports) = match &fragment.origin {
            Origin::File(path) => self.expand(path),
            Origin::Generated(text) | Origin::Callers(text) => (text.clone(), Vec::new()),
        };
        self.text += &fragment.prefix.apply(&text);
        self.text.push('\n');
        for import in imports {
            match import.strip_prefix('<').and_then(|name| name.strip_suffix('>')) {
                Some(name) => {
                    let given = self.wgsl.given.get(name);
                    self.add(given.unwrap_or_else(|| panic!("no WGSL was given as <{name}>")));
                }
                None => {
                    self.add(&Fragment { origin: Origin::File(import), prefix: fragment.prefix })
                }
            }
        }
    }

    /// A file's text without its directives, and what it imports.
    fn expand(&mut self, path: &str) -> (String, Vec<&'static str>) {
        let source = SHADERS.get_file(format!("{path}.wgsl")).and_then(|file| file.contents_utf8());
        let (mut text, mut imports) = (String::new(), Vec::new());
        let mut conditions = Vec::<Branch>::new();
        for line in source.unwrap_or_else(|| panic!("there is no shader {path}")).lines() {
            let code = line.split("//").next().unwrap_or_default().trim();
            let (word, argument) = code.split_once(' ').unwrap_or((code, ""));
            let is_active = conditions.iter().all(|&branch| branch == Branch::Taken);
            match (word, conditions.last_mut()) {
                ("#if", _) if is_active => conditions.push(self.branch(argument)),
                ("#if", _) => conditions.push(Branch::Done),
                ("#elif", Some(last @ Branch::Waiting)) => *last = self.branch(argument),
                ("#else", Some(last @ Branch::Waiting)) => *last = Branch::Taken,
                ("#elif" | "#else", Some(last)) => *last = Branch::Done,
                ("#endif", Some(_)) => drop(conditions.pop()),
                _ if !is_active => {}
                ("#import", _) => imports.push(argument),
                ("#const", _) if self.constants.insert(argument) => {
                    text += &format!("const {argument} = {};\n", self.value(argument));
                }
                ("#const", _) => {}
                _ if line.is_empty() && text.ends_with("\n\n") => {}
                _ => text.extend([line, "\n"]),
            }
        }
        assert!(conditions.is_empty(), "{path} leaves an #if open");
        if self.wgsl.uniforms_in_storage {
            text = text.replace("var<uniform>", "var<storage, read>");
        }
        (unroll::unroll(&text, &|name| self.value(name)), imports)
    }

    fn value(&self, name: &str) -> &'a str {
        self.wgsl.values.get(name).unwrap_or_else(|| panic!("the host has not set {name}"))
    }

    fn branch(&self, condition: &str) -> Branch {
        let (name, wanted) = match (condition.split_once(" == "), condition.strip_prefix('!')) {
            (Some(comparison), _) => comparison,
            (None, Some(name)) => (name, "false"),
            (None, None) => (condition, "true"),
        };
        if self.value(name) == wanted { Branch::Taken } else { Branch::Waiting }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// No condition of this `#if` has held yet.
    Waiting,
    Taken,
    Done,
}

impl Renaming {
    fn apply(self, source: &str) -> String {
        let Self(prefix, names) = self;
        let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let with_prefix = |fragment| {
            let name = str::trim_end_matches(fragment, |letter| !in_name(letter));
            [if names.contains(&name) { prefix } else { "" }, fragment]
        };
        source.split_inclusive(|letter| !in_name(letter)).flat_map(with_prefix).collect()
    }
}

/// The path of every file in `shaders/`, as an import names it.
#[cfg(test)]
pub(crate) fn all_files() -> Vec<String> {
    let (mut folders, mut paths) = (vec![&SHADERS], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let path = |file: &include_dir::File<'_>| file.path().with_extension("");
        paths.extend(folder.files().map(|file| path(file).to_string_lossy().replace('\\', "/")));
    }
    paths
}

#[test]
fn a_callers_text_stays_as_it_is() {
    let text = "/*\n#import common/texels\n#unroll\n*/ fn keep_all() { keep(); }";
    assert_eq!(Wgsl::callers(text).assemble().trim_end(), text);
    let prefixed = Wgsl::callers(text).prefixed("my_", &["keep"]).assemble();
    assert!(prefixed.ends_with("fn keep_all() { my_keep(); }\n"), "{prefixed}");
}
