//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use bytesize::ByteSize;
use tempfile::NamedTempFile;

use super::failure::{Failure, reason};

/// What messages call standard input.
pub(super) const STDIN: &str = "<stdin>";

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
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

pub(super) fn write_failure(path: &Path, error: &io::Error) -> Failure {
    Failure::Error(match error.kind() {
        ErrorKind::AlreadyExists => format!("{} exists already; --force overwrites it", path.display()),
        _ => format!("cannot write {}: {}", path.display(), reason(error)),
    })
}

/// The folder that holds a file.
pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// How the name of anything unfinished starts.
pub(super) const DRAFT_PREFIX: &str = ".moirai-";

/// Writes the contents of a draft.
pub(super) trait Fill: FnOnce(&mut NamedTempFile) -> io::Result<()> {}
impl<F: FnOnce(&mut NamedTempFile) -> io::Result<()>> Fill for F {}

/// A finished file beside `path`, which a rename will put in its place.
fn draft(path: &Path, fill: impl Fill, permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder(path), |path| File::create_new(path))?;
    // Before the text is there, so that a private story is never open to others.
    permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
    fill(&mut draft)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Writes a new file, whole or not at all. One that is there is rewritten with `force`, and else gives `AlreadyExists`.
pub(super) fn write(path: &Path, force: bool, text: &str) -> io::Result<()> {
    write_with(path, force, |draft| draft.as_file_mut().write_all(text.as_bytes()))
}

/// Writes a new file and the folders to it, unless a symbolic link would take it out of `root`.
pub(super) fn write_under(root: &Path, path: &Path, text: &str) -> io::Result<()> {
    let nearest = folder(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    if !fs::canonicalize(nearest)?.starts_with(fs::canonicalize(root)?) {
        return Err(io::Error::other("a link leads out of the story's folder"));
    }
    fs::create_dir_all(folder(path))?;
    write(path, false, text)
}

pub(super) fn write_with(path: &Path, force: bool, fill: impl Fill) -> io::Result<()> {
    if force && path.symlink_metadata().is_ok() {
        return replace_with(path, fill);
    }
    draft(path, fill, None)?.persist_noclobber(path)?;
    Ok(())
}

/// Rewrites a file, whole or not at all. It keeps its permissions and owner, and a symbolic link to it stays a link.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    replace_with(path, |draft| draft.as_file_mut().write_all(text.as_bytes()))
}

pub(super) fn replace_with(path: &Path, fill: impl Fill) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    } else if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let draft = draft(&path, fill, Some(metadata.permissions()))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Anyone may keep a group of their own, and only root may give a file away.
        let _ = fchown(draft.as_file(), None, Some(metadata.gid()));
        let _ = fchown(draft.as_file(), Some(metadata.uid()), None);
    }
    draft.persist(path)?;
    Ok(())
}
