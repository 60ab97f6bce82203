//! The examples and links of the manual. CONTRIBUTING.md says how to write an example.

mod pages;
mod reader;
mod rust;

use pages::{Block, Page, project};
use reader::Reader;

/// Whether a block needs more than bash, or runs a thousand worlds.
fn is_demanding(block: &Block) -> bool {
    ["curl ", "| dot ", "1000"].iter().any(|sign| block.text.contains(sign))
}

fn commands_run(wanted: impl Fn(&Block) -> bool) -> usize {
    Page::all().iter().map(|page| Reader::follow(page, &wanted).commands_run).sum()
}

#[test]
fn the_commands_succeed_and_print_what_is_shown() {
    assert!(commands_run(|block| !is_demanding(block)) >= 25);
}

#[test]
#[ignore = "needs curl and Graphviz, and is slow"]
fn the_demanding_commands_do_too() {
    assert!(commands_run(is_demanding) >= 3);
}

#[test]
fn the_tutorial_builds_the_inn() {
    let code = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).map(String::from).collect()
    };
    let folder = Reader::follow(&Page::read("docs/tutorial.md"), |_| false).folder;
    assert_eq!(code(&folder.read("inn.moi")), code(&folder.read("stories/inn.moi")));
}

#[test]
fn the_rust_examples_are_those_that_are_compiled() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let compiled = squeezed(include_str!("rust.rs"));
    for page in Page::all() {
        for block in page.blocks().iter().filter(|block| block.language == "rust") {
            assert!(compiled.contains(&squeezed(block.text)), "{}: rust.rs lacks\n{}", page.name, block.text);
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = vec![];
    let packages = ["bindings/unity/README.md", "bindings/wasm/README.md"].map(Page::read);
    for page in Page::all().into_iter().chain(packages) {
        for link in page.links().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { project(&page.name) } else { project(&page.name).with_file_name(file) };
            let has_anchor = || Page::read(path.to_str().unwrap()).anchors().any(|it| it == anchor);
            if !path.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
