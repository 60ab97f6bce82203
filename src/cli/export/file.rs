//! The exports that are one file.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use moirai::export::Export;
use rusqlite::Connection;

use super::scribe::dictate_file;
use crate::cli::interrupt::{self, Interruptible};
use crate::cli::target::Target;

/// How many of SQLite's steps pass between looks for Ctrl-C.
const STEPS_BETWEEN_LOOKS: i32 = 10_000;

pub(super) fn text(target: Target, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    target.draft(|draft| dictate_file(fill, Interruptible(draft.as_file_mut())))?.commit()
}

pub(super) fn database(target: Target, export: &Export) -> io::Result<()> {
    // SQLite would play the old database's journal into the new one.
    for suffix in ["-wal", "-journal"] {
        let mut journal = target.path.canonicalize().unwrap_or(target.path.into()).into_os_string();
        journal.push(suffix);
        if Path::new(&journal).metadata().is_ok_and(|journal| journal.len() > 0) {
            return Err(io::Error::other(format!("a program has it open, or has left {}", journal.display())));
        }
    }
    let draft = target.draft(|draft| {
        let filled = Connection::open(draft.path()).and_then(|database| {
            // The draft is thrown away on any failure, and synced before it is renamed.
            database.execute_batch(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32768; PRAGMA threads = 2",
            )?;
            database.progress_handler(STEPS_BETWEEN_LOOKS, Some(|| interrupt::check().is_err()))?;
            export.sqlite(&database)?;
            database.close().map_err(|(_, error)| error)
        });
        filled.map_err(|error| match error {
            // Its own wording would quote the whole statement.
            rusqlite::Error::SqlInputError { msg, .. } => io::Error::new(ErrorKind::InvalidData, msg),
            error => io::Error::other(error),
        })
    });
    draft?.commit()
}
