//! Reading files within a limit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use bytesize::ByteSize;

use super::failure::reason;

/// What messages call standard input.
pub(super) const STDIN: &str = "<stdin>";

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn is_story(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("moi") || it.eq_ignore_ascii_case("sg"))
}

/// What messages call a file.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { STDIN.into() } else { path.display().to_string() }
}

/// The bytes of a file or of standard input, or a sentence on why there are none.
pub(super) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let bytes = if is_stdin(path) { read_up_to(io::stdin().lock(), 0, limit) } else { read_file(path, limit) };
    bytes.map_err(|error| unreadable(path, &error))
}

/// The first bytes of an ordinary file. Anything else gives none, since it could give them only once.
pub(super) fn peek(path: &Path) -> Vec<u8> {
    let mut start = vec![];
    if !is_stdin(path) && path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    start
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> String {
    let story = path.with_extension("moi");
    let is_meant = error.kind() == ErrorKind::NotFound && path.extension().is_none() && story.is_file();
    let hint = if is_meant { format!("; did you mean {}?", story.display()) } else { String::new() };
    format!("cannot read {}: {}{hint}", name(path), reason(error))
}

pub(crate) fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    match file.metadata()? {
        metadata if metadata.is_dir() => Err(io::Error::other("it is a directory, not a file")),
        metadata if metadata.len() > limit as u64 => Err(too_large(limit)),
        metadata => read_up_to(file, metadata.len() as usize, limit),
    }
}

fn read_up_to(input: impl Read, expected: usize, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    input.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: usize) -> io::Error {
    io::Error::other(format!("it is over the limit on source size, {} (see --max-source)", ByteSize(limit as u64)))
}

/// The folder that holds a file.
pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one ordinary file, by whatever links and spellings.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    // Opening a pipe could wait for ever.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}
