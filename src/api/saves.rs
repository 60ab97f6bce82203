//! The saves that requests can name, and their way to and from a client or the host's file.
//!
//! The client owns what it keeps. A session only holds the last few, and answers `noSave` for one that it lacks.

use std::hash::Hasher;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::types::*;
use super::{Answer, Session, lock};
use crate::save::Stored;
use crate::{Diagnostic, Host, Limits, LoadError, Save, Source};

/// Enough for two tabs, each in the middle of a change.
const MOST_SAVES: usize = 4;

/// The file in which a host keeps a save.
pub trait Vault: Send {
    /// It is asked at every poll, so it should not read the file.
    fn status(&self) -> SaveFile;

    /// The save as it is now.
    ///
    /// # Errors
    ///
    /// If there is none, or it cannot be read.
    fn read(&self) -> Result<Save, Failure>;

    /// Writes the file, whole or not at all.
    ///
    /// # Errors
    ///
    /// A conflict if that would lose a past, unless the file has the version `over`; or why it cannot be written.
    fn write(&self, save: &Save, over: Option<&str>) -> Result<(), Failure>;
}

/// Each list has the most recently used last.
#[derive(Default)]
pub(super) struct Saves {
    whole: Vec<(String, Save)>,
    /// The Base64 that has come so far.
    partial: Vec<(String, String)>,
}

fn take<T>(list: &mut Vec<(String, T)>, id: &str) -> Option<T> {
    list.iter().position(|(known, _)| known == id).map(|at| list.remove(at).1)
}

fn put<T>(list: &mut Vec<(String, T)>, id: &str, item: T) {
    take(list, id);
    list.drain(..list.len().saturating_sub(MOST_SAVES - 1));
    list.push((id.into(), item));
}

fn lacking(id: &str) -> Failure {
    Failure::new(FailureCode::NoSave, format!("the save `{id}` is not here: upload it"))
}

impl Saves {
    fn get(&mut self, id: &str) -> Answer<Save> {
        let save = take(&mut self.whole, id).ok_or_else(|| lacking(id))?;
        put(&mut self.whole, id, save.clone());
        Ok(save)
    }

    /// Gives the whole text once it is there. Two tabs may send one save at once, so a piece may come twice.
    fn gather(&mut self, UploadRequest { save: id, data, offset, length }: UploadRequest) -> Answer<Option<String>> {
        if self.get(&id).is_ok() {
            return Ok(None);
        }
        let length = length.map_or(data.len(), |length| length as usize);
        let (mut text, offset) = (take(&mut self.partial, &id).unwrap_or_default(), offset.unwrap_or(0) as usize);
        let known = text.len().checked_sub(offset).ok_or_else(|| lacking(&id))?;
        text += data.get(known..).unwrap_or_default();
        if text.len() >= length {
            return Ok(Some(text));
        }
        put(&mut self.partial, &id, text);
        Ok(None)
    }
}

pub(super) fn unsaved(error: Diagnostic) -> Failure {
    LoadError::new(&Source::new("<save>", ""), vec![error]).into()
}

fn decode(text: &str, limits: Limits, host: &mut dyn Host) -> Answer<Save> {
    let bytes =
        STANDARD.decode(text).map_err(|error| Failure::bad_request(format!("a save comes in Base64: {error}")))?;
    Ok(Save::read(&bytes).map_err(|error| unsaved(*error.0))?.replayed(limits, host)?)
}

impl Session {
    pub(super) fn held_save(&self, id: &str) -> Answer<Save> {
        lock(&self.saves).get(id)
    }

    pub(super) fn save_file(&self) -> Option<SaveFile> {
        self.vault.as_ref().map(|vault| lock(vault).status())
    }

    fn with_vault<T>(&self, work: impl FnOnce(&dyn Vault) -> Answer<T>) -> Answer<T> {
        work(&**lock(self.vault.as_ref().ok_or_else(|| Failure::missing("file for a save in this host"))?))
    }

    /// The save that the host was started on.
    pub(super) fn served_save(&self) -> Answer<Option<Save>> {
        self.save_file().filter(|file| file.served).map(|_| self.with_vault(|vault| vault.read())).transpose()
    }

    /// Holds a save under a name that comes from its bytes.
    pub(super) fn hand_over(&self, save: &Save) -> Answer<Saved> {
        let save = save.replayed(self.limits, &mut self.cancel.clone())?;
        let (bytes, mut hasher) = (save.to_bytes(), twox_hash::XxHash64::default());
        hasher.write(&bytes);
        let id = format!("{:016x}", hasher.finish());
        put(&mut lock(&self.saves).whole, &id, save.clone());
        let Stored::Whole(contents) = &save.0 else { unreachable!("it has been replayed") };
        Ok(Saved {
            id,
            data: STANDARD.encode(bytes),
            year: contents.last().year,
            years: save.years(),
            records: contents.last().records,
            seed: save.seed().to_string(),
            params: save.params().iter().cloned().collect(),
            files: save.files().map(|(name, text)| SavedFile { name: name.into(), text: text.into() }).collect(),
        })
    }

    pub(super) fn upload(&mut self, request: UploadRequest) -> Answer<()> {
        if u64::from(request.length.unwrap_or(0)) / 4 * 3 > self.limits.memory_bytes {
            return Err(Failure::bad_request("this save is larger than the limit on memory"));
        }
        let id = request.save.clone();
        let Some(text) = lock(&self.saves).gather(request)? else { return Ok(()) };
        let save = decode(&text, self.limits, &mut self.cancel.clone())?;
        put(&mut lock(&self.saves).whole, &id, save);
        Ok(())
    }

    pub(super) fn download(&mut self, request: DownloadRequest) -> Answer<Saved> {
        self.hand_over(&request.save.map_or_else(|| self.with_vault(|vault| vault.read()), |id| self.held_save(&id))?)
    }

    pub(super) fn write(&mut self, request: WriteRequest) -> Answer<SaveFile> {
        let save = self.held_save(&request.save)?;
        self.with_vault(|vault| vault.write(&save, request.over.as_deref()).map(|()| vault.status()))
    }
}
