//! `--help`, `--version` and `completions`.

use crate::Folder;

const COMMANDS: [&str; 17] = [
    "run",
    "query",
    "sweep",
    "tales",
    "show",
    "why",
    "trace",
    "amend",
    "export",
    "serve",
    "check",
    "fmt",
    "words",
    "import-tracery",
    "import-map",
    "new",
    "completions",
];

fn help(command: &str) -> String {
    Folder::new().moirai(&format!("{command} --help")).clean()
}

#[test]
fn the_help_of_every_command() {
    insta::assert_snapshot!(help("") + &COMMANDS.map(|command| format!("\n=== {command}\n{}", help(command))).concat());
}

#[test]
fn the_manual_names_every_option() {
    let manual = include_str!("../../docs/commands.md");
    for help in COMMANDS.map(help) {
        let options = help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help");
        options.for_each(|option| assert!(manual.contains(option.trim_end_matches([',', '.'])), "{option}"));
    }
}

#[test]
fn the_version() {
    assert_eq!(Folder::new().moirai("--version").clean(), concat!("moirai ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().moirai(&format!("completions {shell}")).clean();
        assert!(script.contains("import-tracery") && script.contains("min-weight"), "{shell}");
    }
    Folder::new().moirai("completions dos").refuses(2, &["bash"]);
}
