//! Messages on standard error, and short results on standard output.

use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use moirai::{Diagnostic, Source, Story};

use super::failure::{Failure, Outcome};
use super::lines::one_line;

fn colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    io::stderr().is_terminal() && set("NO_COLOR").is_none() && set("TERM").is_none_or(|term| term != "dumb")
}

/// Unlike `eprint!`, this does not panic when standard error is closed.
fn write(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes lines to standard error. They may quote a story, so each is made safe for a terminal.
pub(super) fn tell(text: &str) {
    write(&text.lines().map(|line| one_line(line) + "\n").collect::<String>());
}

fn headed(heading: &str, tint: AnsiColor, message: &str) {
    let style = if colour() { tint.on_default() } else { Style::new() };
    write(&format!("{style}{heading}:{style:#} "));
    tell(message);
}

pub(super) fn error(message: &str) {
    headed("error", AnsiColor::Red, message);
}

pub(super) fn warning(message: &str) {
    headed("warning", AnsiColor::Yellow, message);
}

pub(super) fn diagnostics(source: &Source, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        write(&diagnostic.render(source, colour()));
    }
}

pub(super) fn warnings(story: &Story) {
    diagnostics(story.source(), story.warnings());
}

/// Writes a whole result to standard output, as it is.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(Failure::output)
}

/// Starts on a fresh screen, if the results go to one.
pub(super) fn clear_screen() {
    let screen = ::console::Term::stdout();
    if screen.is_term() && !::console::is_dumb() {
        let _ = screen.clear_screen();
    }
}
