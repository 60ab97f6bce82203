//! The exports that are one file.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use moirai::export::Export;
use rusqlite::Connection;

use crate::cli::interrupt::{self, Interruptible};
use crate::cli::lines::BUFFER_BYTES;
use crate::cli::target::Target;

/// How many of SQLite's steps pass between looks for Ctrl-C.
const STEPS_BETWEEN_LOOKS: i32 = 10_000;

pub(super) fn text(target: Target, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let draft = target.draft(|draft| {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, Interruptible(draft.as_file_mut()));
        fill(&mut out)?;
        out.flush()
    });
    draft?.commit()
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
            database
                .execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32768")?;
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
