//! Notices when one of a story's files is saved.
//!
//! It watches folders, not files: many editors save by renaming a new file over the old one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::failure::{Failure, Outcome};
use super::{console, files};

/// One save can be several events. It is taken to be over after this long without another.
const SETTLE: Duration = Duration::from_millis(50);

pub(super) struct Watch {
    watcher: RefCell<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// Each with its folder resolved, as events name them.
    files: RefCell<BTreeSet<PathBuf>>,
}

impl Watch {
    pub(super) fn new() -> Outcome<Watch> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender);
        let watcher = watcher.map_err(|error| Failure::Error(format!("cannot watch files: {error}")))?;
        Ok(Watch { watcher: watcher.into(), events, files: RefCell::default() })
    }

    /// Follows a file, and what it links to. Called before the file is read, so that no save can slip between.
    pub(super) fn follow(&self, path: &Path) {
        // Of a path that does not exist yet, the first part that is missing.
        let entry = path.ancestors().find_map(|path| {
            let name = path.file_name()?;
            Some(fs::canonicalize(files::folder(path)).ok()?.join(name))
        });
        for file in entry.into_iter().chain(fs::canonicalize(path)) {
            if self.files.borrow_mut().insert(file.clone())
                && let Err(error) = self.watcher.borrow_mut().watch(files::folder(&file), RecursiveMode::NonRecursive)
            {
                console::warning(&format!("cannot watch {}: {error}", path.display()));
            }
        }
    }

    fn is_save(&self, event: notify::Result<Event>) -> bool {
        event.is_ok_and(|event| {
            let ours = event.paths.iter().any(|path| self.files.borrow().contains(path));
            event.need_rescan() || (ours && !event.kind.is_access())
        })
    }

    /// Whether a file was saved since this was last asked.
    pub(super) fn saved(&self) -> bool {
        self.events.try_iter().any(|event| self.is_save(event))
    }

    pub(super) fn wait_for_save(&self) -> Outcome {
        let saved = self.events.iter().any(|event| self.is_save(event));
        if saved { Ok(()) } else { Err(Failure::Error("the watch on the files has ended".into())) }
    }

    /// Waits for the end of a save, and forgets the files, since the story may now import others.
    pub(super) fn settle(&self) {
        let mut last = Instant::now();
        while let Ok(event) = self.events.recv_timeout(SETTLE.saturating_sub(last.elapsed())) {
            if self.is_save(event) {
                last = Instant::now();
            }
        }
        self.files.borrow_mut().clear();
    }
}
