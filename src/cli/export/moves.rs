//! The renames that put a draft in place: all of them, or none.

use std::fs::{self, Metadata};
use std::io;
use std::path::PathBuf;

use crate::cli::files;

pub(super) struct Move<'a> {
    pub from: PathBuf,
    pub to: PathBuf,
    /// How `from` was when it was read.
    pub seen: Option<&'a Metadata>,
}

impl Move<'_> {
    fn make(&self) -> io::Result<()> {
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        let changed = |path: &PathBuf| format!("{} changed during the export; export again", path.display());
        if self.seen.is_some_and(|seen| !self.from.symlink_metadata().is_ok_and(|now| stamp(&now) == stamp(seen))) {
            return Err(io::Error::other(changed(&self.from)));
        } else if self.to.symlink_metadata().is_ok() {
            return Err(io::Error::other(changed(&self.to)));
        }
        fs::rename(&self.from, &self.to).or_else(|_| {
            fs::create_dir_all(files::folder(&self.to))?;
            fs::rename(&self.from, &self.to)
        })
    }
}

/// Makes every move, or undoes those that it made. With the error, it tells whether it could.
pub(super) fn make_all(moves: &[Move]) -> Result<(), (io::Error, bool)> {
    moves.iter().enumerate().try_for_each(|(done, next)| {
        let stuck = || moves[..done].iter().rev().filter(|it| fs::rename(&it.to, &it.from).is_err()).count();
        next.make().map_err(|error| (error, stuck() == 0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_a_late_save_or_a_file_in_the_way_undoes_the_moves_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let (at, names) = (|name| folder.path().join(name), ["old", "new", "saved"]);
        fs::write(at("saved"), "").unwrap();
        let seen = at("saved").metadata().unwrap();
        names.iter().for_each(|name| fs::write(at(name), name).unwrap());
        for last in [("missing", "other", None), ("saved", "other", Some(&seen)), ("old", "saved", None)] {
            let moves = [("old", "aside", None), ("new", "old", None), last];
            let moves = moves.map(|(from, to, seen)| Move { from: at(from), to: at(to), seen });
            assert!(matches!(make_all(&moves), Err((_, true))));
            assert_eq!(names.map(|name| fs::read_to_string(at(name)).unwrap()), names);
        }
    }
}
