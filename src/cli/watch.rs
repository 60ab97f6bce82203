//! Notices when one of a story's files is saved.
//!
//! It watches folders, not files: many editors save by renaming a new file over the old one. A watch is
//! on a folder itself and not on its path, so the folders and links on the way are followed too, and each run needs
//! a new [`Watch`].

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::failure::{Failure, Outcome};
use super::{console, files};

/// One save can be several events. It is taken to be over after this long without another.
const SETTLE: Duration = Duration::from_millis(50);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) struct Watch {
    watcher: RefCell<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// Each with its folder resolved, as events name them.
    files: RefCell<BTreeSet<PathBuf>>,
    /// The folders and links that lead to them.
    ways: RefCell<BTreeSet<PathBuf>>,
    watched: RefCell<BTreeSet<PathBuf>>,
}

impl Watch {
    pub(super) fn new() -> Outcome<Watch> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender);
        let watcher = watcher.map_err(|error| Failure::Error(format!("cannot watch files: {error}")))?;
        let (files, ways, watched) = Default::default();
        Ok(Watch { watcher: watcher.into(), events, files, ways, watched })
    }

    /// Follows a file, as far as its path exists. Called before the file is read, so that no save can slip between.
    pub(super) fn follow(&self, path: &Path) {
        let here = fs::canonicalize(".").unwrap_or_default();
        let (mut folder, mut rest, mut links) = (here.clone(), path.to_owned(), 0);
        while links <= MOST_LINKS {
            let mut parts = rest.components();
            let (Some(part), after) = (parts.next(), parts.as_path().to_owned()) else { return };
            let (entry, is_file) = (folder.join(part), after.as_os_str().is_empty());
            // Those near the root are busy, and nobody replaces them.
            let is_lasting = !is_file && (here.starts_with(&entry) || folder.parent().is_none());
            if matches!(part, Component::Normal(_)) && !is_lasting {
                if is_file { &self.files } else { &self.ways }.borrow_mut().insert(entry.clone());
                if self.watched.borrow_mut().insert(folder.clone())
                    && let Err(error) = self.watcher.borrow_mut().watch(&folder, RecursiveMode::NonRecursive)
                    && is_file
                {
                    console::warning(&format!("cannot watch {}: {error}", path.display()));
                }
            }
            match (fs::read_link(&entry), fs::canonicalize(&entry)) {
                (Ok(target), _) => (rest, links) = (target.components().chain(after.components()).collect(), links + 1),
                _ if matches!(part, Component::Prefix(_)) => (folder, rest) = (entry, after),
                (_, Ok(entry)) => (folder, rest) = (entry, after),
                _ => return,
            }
        }
    }

    fn is_save(&self, event: notify::Result<Event>) -> bool {
        event.is_ok_and(|event| {
            let names = |paths: &RefCell<BTreeSet<_>>| event.paths.iter().any(|path| paths.borrow().contains(path));
            let replaces = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            event.need_rescan() || (names(&self.files) && !event.kind.is_access()) || (names(&self.ways) && replaces)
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

    /// Waits for the end of a save.
    pub(super) fn settle(self) {
        let mut last = Instant::now();
        while let Ok(event) = self.events.recv_timeout(SETTLE.saturating_sub(last.elapsed())) {
            if self.is_save(event) {
                last = Instant::now();
            }
        }
    }
}

/// Does the work again after each save of a file that it has followed. It ends only if the output does.
pub(super) fn repeat(story: &Path, work: impl Fn(&Watch) -> Outcome) -> Outcome {
    if files::is_stdin(story) || !story.is_file() {
        return Err(match story.metadata() {
            Err(error) if !files::is_stdin(story) => Failure::Error(files::unreadable(story, &error)),
            _ => Failure::WrongCall(format!("--watch needs a file, which {} is not", files::name(story))),
        });
    }
    loop {
        let watch = Watch::new()?;
        console::clear_screen();
        match work(&watch) {
            Err(Failure::Outdated) => {}
            Err(failure @ (Failure::ClosedPipe | Failure::Output(_))) => return Err(failure),
            outcome => {
                let _ = outcome.inspect_err(Failure::report);
                console::tell(&format!("Watching {}. Ctrl-C stops.", story.display()));
                watch.wait_for_save()?;
            }
        }
        watch.settle();
    }
}
