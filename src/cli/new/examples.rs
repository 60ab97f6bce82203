//! The stories that the binary carries.

use clap::builder::PossibleValuesParser;
use include_dir::{Dir, File, include_dir};

static STORIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/stories");

/// The story that `flagship` stands for.
const FLAGSHIP: &str = "realm";

pub(super) fn names() -> PossibleValuesParser {
    let stories = STORIES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".moi"));
    PossibleValuesParser::new(std::iter::once("flagship").chain(stories))
}

/// The text of a story's first file.
pub(super) struct Example(&'static str);

/// A file that an example imports.
pub(super) struct Part {
    pub name: &'static str,
    pub text: &'static str,
    /// What follows the path of a data file, such as ` as Place`.
    target: &'static str,
}

impl Example {
    pub(super) const STARTER: Example = Example(include_str!("starter.moi"));

    /// Takes one of [`names`].
    pub(super) fn named(name: &str) -> Example {
        let name = if name == "flagship" { FLAGSHIP } else { name };
        Example(STORIES.get_file(format!("{name}.moi")).and_then(File::contents_utf8).expect("a listed story"))
    }

    pub(super) fn has_events(&self) -> bool {
        self.whole().contains("\nevent ")
    }

    pub(super) fn has_data(&self) -> bool {
        self.parts().iter().any(|part| !part.target.is_empty())
    }

    pub(super) fn parts(&self) -> Vec<Part> {
        self.0.lines().filter_map(imported).collect()
    }

    /// The first file, for parts that are in `folder`.
    pub(super) fn importing_from(&self, folder: &str) -> String {
        self.replacing_imports(|part| {
            format!("import {}{}\n", moirai::quote(&format!("{folder}/{}", part.name)), part.target)
        })
    }

    /// The story as one file, if it has no data.
    pub(super) fn whole(&self) -> String {
        self.replacing_imports(|part| format!("{}\n", part.text))
    }

    fn replacing_imports(&self, replacement: impl Fn(Part) -> String) -> String {
        self.0.lines().map(|line| imported(line).map_or_else(|| format!("{line}\n"), &replacement)).collect()
    }
}

/// What a line imports. The stories are formatted, so an import has one spelling, and no part imports another.
fn imported(line: &'static str) -> Option<Part> {
    let (path, target) = line.strip_prefix("import '")?.split_once('\'')?;
    let file = STORIES.get_file(path)?;
    Some(Part { name: file.path().file_name()?.to_str()?, text: file.contents_utf8()?, target })
}

#[test]
fn a_data_file_is_a_part_that_keeps_its_target() {
    let example = Example("import 'realm.moi' as table Line\n");
    assert!(example.has_data() && !Example::named("flagship").has_data());
    assert_eq!(example.importing_from("mine"), "import 'mine/realm.moi' as table Line\n");
}
