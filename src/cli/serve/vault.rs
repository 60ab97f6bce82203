//! The explorer's one save on disk: the one that is served, or else the one that has the story's name.

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use moirai::api::Vault;
use moirai::api::types::{Failure, FailureCode, SaveFile};
use moirai::{Limits, Save};

use crate::cli::failure::reason;
use crate::cli::target::Target;
use crate::cli::{files, load};

/// A clone shares what has been read.
#[derive(Clone)]
pub(super) struct SaveOnDisk {
    path: PathBuf,
    limits: Limits,
    /// Whether the command was given a file, and not a pipe.
    is_file: bool,
    served: Option<Served>,
    latest: Arc<Mutex<Option<(String, Save)>>>,
}

/// What the command was started on, which `--rewind` may have made another save than the file holds.
#[derive(Clone)]
struct Served {
    save: Save,
    digest: String,
    stamp: Option<String>,
}

fn hash(bytes: &[u8]) -> String {
    let mut hasher = twox_hash::XxHash64::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// Changes whenever a file is written.
pub(super) fn stamp(path: &Path) -> Option<String> {
    fs::metadata(path).ok().map(|it| hash(format!("{:?} {}", it.modified().ok(), it.len()).as_bytes()))
}

impl SaveOnDisk {
    /// `save` is what was read from `path`, with the file's stamp from before that.
    pub(super) fn new(path: &Path, save: Option<(Save, Option<String>)>, limits: Limits) -> SaveOnDisk {
        let is_file = !files::is_stdin(path) && path.is_file();
        let served = save.map(|(save, stamp)| Served { digest: hash(&save.to_bytes()), save, stamp });
        let path = if served.is_some() || !is_file { path.into() } else { path.with_extension("moisave") };
        SaveOnDisk { path, limits, is_file, served, latest: Arc::default() }
    }

    fn stamp(&self) -> Option<String> {
        stamp(&self.path).filter(|_| self.is_file)
    }

    /// The served save stands for as long as its file does, and once that is gone.
    fn original(&self, stamp: &Option<String>) -> Option<&Served> {
        self.served.as_ref().filter(|served| stamp.is_none() || served.stamp == *stamp)
    }

    fn in_file(&self) -> Result<Save, Failure> {
        if !self.is_file {
            return Err(Failure::new(FailureCode::NotFound, "there is no save on disk"));
        }
        let save = load::source_or_save(&self.path, self.limits.source_bytes).map_err(super::story::failure)?.1;
        let unsaved = || Failure::new(FailureCode::File, format!("{} is not a save", files::name(&self.path)));
        Ok(save.ok_or_else(unsaved)?.replayed(self.limits, &mut ())?)
    }
}

impl Vault for SaveOnDisk {
    fn status(&self) -> SaveFile {
        let (stamp, folder) = (self.stamp(), files::folder(&self.path));
        let place = fs::canonicalize(folder).unwrap_or(folder.into()).join(self.path.file_name().unwrap_or_default());
        let original = self.original(&stamp);
        SaveFile {
            name: files::name(&self.path),
            key: hash(place.as_os_str().as_encoded_bytes()),
            version: stamp,
            served: self.served.is_some(),
            original: original.map(|served| served.digest.clone()),
            writable: self.is_file,
        }
    }

    fn read(&self) -> Result<Save, Failure> {
        let stamp = self.stamp();
        if let Some(served) = self.original(&stamp) {
            return Ok(served.save.clone());
        }
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some((known, save)) if Some(known) == stamp.as_ref() => Ok(save.clone()),
            _ => self.in_file().inspect(|save| *latest = stamp.map(|stamp| (stamp, save.clone()))),
        }
    }

    fn write(&self, save: &Save, over: Option<&str>) -> Result<(), Failure> {
        let name = files::name(&self.path);
        let refusal = |code, why: &str| Failure::new(code, format!("{name} was not written: {why}"));
        let stamp = self.stamp();
        if !self.is_file {
            return Err(refusal(FailureCode::File, "it is not an ordinary file"));
        } else if fs::metadata(&self.path).is_ok_and(|it| it.len() > 0) && !Save::is_save(&files::peek(&self.path)) {
            return Err(refusal(FailureCode::File, "a file of that name is there, and is not a save"));
        } else if stamp.is_some() && stamp.as_deref() != over && !self.in_file().is_ok_and(|it| save.carries_on(&it)) {
            return Err(refusal(FailureCode::Conflict, "it holds a past that this world does not"));
        }
        let unwritten = |error| refusal(FailureCode::File, &reason(&error));
        // The slow part comes before the last look, so that an outside save has no time to slip between.
        let draft = Target::story(&self.path, stamp.is_some()).draft_of(&save.to_bytes()).map_err(unwritten)?;
        if self.stamp() != stamp {
            return Err(refusal(FailureCode::Conflict, "it has changed on disk"));
        }
        draft.commit().map_err(unwritten)
    }
}
