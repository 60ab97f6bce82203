//! What a folder holds before an export, and whose each file is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use moirai::export::folded_path;

use super::manifest::{self, Manifest};
use super::notes::{self, Identity};
use crate::cli::failure::reason;
use crate::cli::{files, interrupt};

#[derive(Default)]
pub(super) struct Survey {
    pub manifest: Manifest,
    /// The files that an export wrote, by their paths in its manifest.
    pub exported: BTreeMap<String, Found>,
    /// The folded paths of all else.
    pub others: BTreeSet<String>,
}

pub(super) struct Found {
    pub metadata: Metadata,
    pub state: State,
    /// Of an entity's note.
    pub identity: Option<Identity>,
}

pub(super) enum State {
    Untouched,
    /// A note that someone has written in, with its text.
    Annotated(String),
    /// Changed, and not something that can be merged.
    Edited,
}

impl Survey {
    pub(super) fn of(out: &Path) -> io::Result<Survey> {
        let list = match fs::read(out.join(manifest::NAME)) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            list => Some(list?),
        };
        let manifest = list.as_ref().map(|list| Manifest::parse(&String::from_utf8_lossy(list)));
        let mut survey = Survey { manifest: manifest.unwrap_or_default(), ..Survey::default() };
        let (mut pending, mut unlisted) = (vec![String::new()], vec![]);
        while let Some(folder) = pending.pop() {
            // A folder that cannot be read cannot be written either, and that is the time to say so.
            for entry in fs::read_dir(out.join(&folder)).into_iter().flatten() {
                interrupt::check()?;
                let entry = entry?;
                let (path, kind) = (format!("{folder}{}", entry.file_name().to_string_lossy()), entry.file_type()?);
                // Links are not followed, so that nothing is written or removed outside the folder.
                if kind.is_dir() && (folder.is_empty() || survey.manifest.has_files_in(&path)) {
                    pending.push(format!("{path}/"));
                }
                if kind.is_file() && survey.manifest.0.contains_key(&path) {
                    survey.examine(out, path)?;
                } else {
                    unlisted.push((path, kind.is_file()));
                }
            }
        }
        let missing = survey.manifest.0.keys().filter(|path| !survey.exported.contains_key(*path));
        let missing: BTreeMap<_, _> = missing.map(|path| (folded_path(path), path.clone())).collect();
        for (path, is_file) in unlisted {
            let folded = folded_path(&path);
            let is_ours =
                |path: &Path| fs::read(path).is_ok_and(|it| notes::looks_exported(&String::from_utf8_lossy(&it)));
            match missing.get(&folded) {
                // A system may spell a name otherwise than it was given.
                Some(ours) if is_file && files::is_same(&out.join(ours), &out.join(&path)) => {
                    survey.examine(out, ours.clone())?;
                }
                // Copying and syncing often leave out hidden files, such as the manifest.
                _ if list.is_none() && is_file && notes::is_note(&path) && is_ours(&out.join(&path)) => {
                    survey.examine(out, path)?;
                }
                _ => _ = survey.others.insert(folded),
            }
        }
        Ok(survey)
    }

    fn examine(&mut self, out: &Path, path: String) -> io::Result<()> {
        let unreadable = |error| io::Error::other(format!("`{path}` cannot be read: {}", reason(&error)));
        let metadata = fs::symlink_metadata(out.join(&path)).map_err(unreadable)?;
        let text = decode(fs::read(out.join(&path)).map_err(unreadable)?);
        let sum = self.manifest.0.get(&path).map(|entry| entry.sum);
        let is_it = |text: &str| Some(crc32fast::hash(text.as_bytes())) == sum;
        let identity = text.as_deref().filter(|_| notes::is_note(&path)).and_then(Identity::of);
        let state = match text {
            Some(text) if is_it(&text) || is_it(&notes::plain(&text)) => State::Untouched,
            Some(text) if notes::is_note(&path) => State::Annotated(text),
            _ => State::Edited,
        };
        self.exported.insert(path, Found { metadata, state, identity });
        Ok(())
    }
}

/// With its byte order mark, if it has one.
fn decode(bytes: Vec<u8>) -> Option<String> {
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Into::into),
        None => String::from_utf8(bytes).ok(),
    }
}
