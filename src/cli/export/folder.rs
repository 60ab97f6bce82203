//! Writes a folder as a draft, and then moves it into place among whatever the user keeps there.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use moirai::export::Folder;
use tempfile::TempDir;

use super::interrupt::Interrupt;
use super::manifest::{self, Manifest, Owner};
use super::scribe;
use crate::cli::files;

pub(super) struct Draft<'a> {
    /// Holds `new`, and what that displaces. Both go with it.
    scratch: TempDir,
    new: PathBuf,
    out: PathBuf,
    manifest: Manifest,
    interrupt: &'a Interrupt,
}

impl<'a> Draft<'a> {
    pub(super) fn new(out: &Path, interrupt: &'a Interrupt) -> io::Result<Draft<'a>> {
        let out = if out.exists() { fs::canonicalize(out)? } else { out.to_owned() };
        let scratch_in = |folder: &Path| tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempdir_in(folder);
        // Beside the folder is best, since a killed export then leaves nothing in it.
        let scratch = match scratch_in(files::folder(&out)) {
            Ok(beside) if !out.exists() || same_device(beside.path(), &out) => beside,
            _ if out.exists() => scratch_in(&out)?,
            beside => beside?,
        };
        let new = scratch.path().join("new");
        fs::create_dir(&new)?;
        Ok(Draft { scratch, new, out, manifest: Manifest::default(), interrupt })
    }

    /// Writes the files that `make` gives.
    pub(super) fn fill(&mut self, make: impl FnOnce(&mut dyn Folder) -> io::Result<()>) -> io::Result<()> {
        scribe::dictate(make, |path, text| {
            self.interrupt.check()?;
            self.manifest.add(path, text.as_bytes());
            let path = self.new.join(path);
            let mut file = File::create_new(&path).or_else(|error| match error.kind() {
                ErrorKind::NotFound => fs::create_dir_all(files::folder(&path)).and_then(|()| File::create_new(&path)),
                _ => Err(error),
            })?;
            file.write_all(text.as_bytes())
        })
    }

    /// Gives the files of an earlier export that this one has no use for, and that stay because someone edited them.
    pub(super) fn commit(self, force: bool) -> io::Result<Vec<String>> {
        fs::write(self.new.join(manifest::NAME), self.manifest.text())?;
        let mut plan = Plan { draft: &self, earlier: Manifest::of(&self.out), moves: vec![], edited: vec![] };
        if !self.out.exists() {
            plan.moves.push((self.new.clone(), self.out.clone()));
        } else if force || is_empty(&self.out) {
            plan.merge("")?;
        } else {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.interrupt.check()?;
        move_all(&plan.moves)?;
        Ok(plan.edited)
    }
}

pub(super) fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

#[cfg(unix)]
fn same_device(a: &Path, b: &Path) -> bool {
    let device = |path| fs::metadata(path).map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata)).ok();
    device(a) == device(b)
}

#[cfg(not(unix))]
fn same_device(_: &Path, _: &Path) -> bool {
    true
}

/// Makes every move, or undoes those that it made.
fn move_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            for (from, to) in moves[..done].iter().rev() {
                let _ = fs::rename(to, from);
            }
            return Err(error);
        }
    }
    Ok(())
}

/// The renames that put a draft in place. A subfolder that is all ours moves in one piece, so they are few.
struct Plan<'a> {
    draft: &'a Draft<'a>,
    earlier: Manifest,
    moves: Vec<(PathBuf, PathBuf)>,
    edited: Vec<String>,
}

impl Plan<'_> {
    /// Plans a folder of the output, and tells whether anything of the user's stays in it.
    fn merge(&mut self, folder: &str) -> io::Result<bool> {
        let Draft { new, out, interrupt, .. } = self.draft;
        let (old_names, new_names) = (names(&out.join(folder))?, names(&new.join(folder))?);
        let mut shared = false;
        // What is only in the old goes first: where case is ignored, it may be in the way of something new.
        for name in old_names.difference(&new_names).chain(&new_names) {
            interrupt.check()?;
            let Some(name) = name.to_str() else {
                shared = true;
                continue;
            };
            let path = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
            let planned = self.moves.len();
            let wanted = new_names.contains(OsStr::new(name));
            if old_names.contains(OsStr::new(name)) {
                if self.stays(&path, wanted)? {
                    shared = true;
                    continue;
                }
                self.moves.truncate(planned);
                self.moves.push((out.join(&path), self.draft.scratch.path().join(planned.to_string())));
            }
            if wanted {
                self.moves.push((new.join(&path), out.join(&path)));
            }
        }
        Ok(shared)
    }

    /// Whether something that is in the output stays there. It is `wanted` if the draft has the same path.
    fn stays(&mut self, path: &str, wanted: bool) -> io::Result<bool> {
        let Draft { new, out, .. } = self.draft;
        // Links are not followed, so that nothing is written or removed outside the folder.
        let old = fs::symlink_metadata(out.join(path))?;
        if wanted && old.is_dir() != new.join(path).is_dir() {
            let needed = if old.is_dir() { "a file" } else { "a folder" };
            return Err(io::Error::other(format!("the export needs {needed} where `{path}` is; move that away")));
        } else if old.is_dir() && (wanted || self.earlier.has_files_in(path)) {
            return self.merge(path);
        } else if wanted {
            return Ok(false);
        }
        let owner = if old.is_file() { self.earlier.owner(out, path) } else { Owner::User };
        if owner == Owner::Both {
            self.edited.push(path.to_owned());
        }
        Ok(owner != Owner::Export)
    }
}

fn names(folder: &Path) -> io::Result<BTreeSet<OsString>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeSet::new()),
        entries => entries?.map(|entry| Ok(entry?.file_name())).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_move_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::write(at("old"), "old").unwrap();
        fs::write(at("new"), "new").unwrap();
        let moves = [("old", "aside"), ("new", "old"), ("missing", "other")].map(|(from, to)| (at(from), at(to)));
        assert!(move_all(&moves).is_err());
        assert_eq!(["old", "new"].map(|name| fs::read_to_string(at(name)).unwrap()), ["old", "new"]);
    }
}
