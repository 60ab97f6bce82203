//! Writes as a draft the files of a folder that have changed, and then moves them in among whatever the user keeps there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use moirai::export::{Folder, folded_path};

use super::heirs::Heirs;
use super::manifest::{self, Entry, Manifest};
use super::moves::{self, Move};
use super::notes::{self, Annotated, Identity};
use super::scribe;
use super::survey::{State, Survey};
use crate::cli::target::{self, Scratch};
use crate::cli::{files, interrupt};

pub(super) struct Draft {
    new: PathBuf,
    out: PathBuf,
    earlier: Survey,
    /// Of all that this export makes.
    manifest: Manifest,
    /// Of the entities' notes, if anyone's additions need a home.
    identities: BTreeMap<String, Identity>,
    /// The files that are in `new`. The rest are in `out` already.
    written: BTreeSet<String>,
    /// Holds `new`, and what that displaces.
    scratch: Scratch,
}

/// The paths that the user should hear of.
#[derive(Default)]
pub(super) struct Report {
    /// Notes that hold the user's additions.
    pub annotated: Vec<String>,
    /// Those that took them along from another path, with that path first.
    pub moved: Vec<(String, String)>,
    /// Those in which old lines of an export's may have been taken for additions.
    pub unsure: Vec<String>,
    /// Edited files that this export has no use for.
    pub left: Vec<String>,
    /// Files that are not written, since the user's are in their place.
    pub blocked: Vec<String>,
}

impl Draft {
    pub(super) fn new(out: &Path) -> io::Result<Draft> {
        let out = if out.exists() { fs::canonicalize(out)? } else { out.to_owned() };
        // Beside the folder is best, since a killed export then leaves nothing in it.
        let scratch = match Scratch::within(files::folder(&out)) {
            Ok(beside) if !out.exists() || same_device(beside.folder.path(), &out) => beside,
            _ if out.exists() => Scratch::within(&out)?,
            beside => beside?,
        };
        let new = scratch.folder.path().join("new");
        fs::create_dir(&new)?;
        let (manifest, identities, written) = Default::default();
        Ok(Draft { earlier: Survey::of(&out)?, new, out, manifest, identities, written, scratch })
    }

    /// Takes the files that `make` gives.
    pub(super) fn fill(&mut self, make: impl FnOnce(&mut dyn Folder) -> io::Result<()>) -> io::Result<()> {
        let Draft { new, earlier, manifest, identities, written, .. } = self;
        let is_annotated = earlier.exported.values().any(|found| matches!(found.state, State::Annotated(_)));
        scribe::dictate(make, &earlier.others, |path, text| {
            interrupt::check()?;
            let entry = Entry::of(path, text);
            let is_there = earlier.exported.get(path).is_some_and(|found| matches!(found.state, State::Untouched))
                && earlier.manifest.0[path].sum == entry.sum;
            manifest.0.insert(path.to_owned(), entry);
            if is_annotated && notes::is_note(path) {
                identities.extend(Identity::of(text).map(|identity| (path.to_owned(), identity)));
            }
            if is_there {
                return Ok(());
            }
            written.insert(path.to_owned());
            create(&new.join(path))?.write_all(text.as_bytes())
        })
    }

    pub(super) fn commit(mut self) -> io::Result<Report> {
        let mut report = Report::default();
        let mut staying = self.carry_additions(&mut report)?;
        self.give_way(&mut staying, &mut report)?;
        let list = self.manifest.text();
        let is_list_new = !fs::read(self.out.join(manifest::NAME)).is_ok_and(|old| old == list.as_bytes());
        fs::write(self.new.join(manifest::NAME), list)?;

        let is_outdated = |path: &&String| self.written.contains(*path) || !self.manifest.0.contains_key(*path);
        let gone: Vec<_> =
            self.earlier.exported.keys().filter(|it| is_outdated(it) && !staying.contains(*it)).collect();
        let moves = self.moves(&gone, is_list_new);
        interrupt::check()?;
        if let Err((error, is_undone)) = moves::make_all(&moves) {
            self.scratch.folder.disable_cleanup(!is_undone);
            let kept = self.scratch.folder.path().display();
            return Err(if is_undone {
                error
            } else {
                io::Error::other(format!("earlier files are in {kept}: {error}"))
            });
        }
        let folders: BTreeSet<_> = gone.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
        // Only an empty one goes.
        folders.iter().for_each(|folder| _ = fs::remove_dir(self.out.join(folder)));
        Ok(report)
    }

    /// Puts what the user added to each note into the one that follows it. Gives the files that stay as they are.
    fn carry_additions(&mut self, report: &mut Report) -> io::Result<BTreeSet<String>> {
        let (mut staying, mut sources) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
        let heirs = Heirs::new(&self.earlier, &self.manifest, &self.identities);
        for (path, found) in &self.earlier.exported {
            let State::Annotated(text) = &found.state else { continue };
            interrupt::check()?;
            let entry = self.earlier.manifest.0.get(path);
            let note = Annotated::new(text, entry);
            // A note that no manifest lists may be the user's copy of one.
            match heirs.of(path, &note).filter(|heir| entry.is_some() || heir == path) {
                Some(heir) => sources.entry(heir).or_default().push((path, found, note)),
                None if entry.is_none() || note.merge("").has_additions => _ = staying.insert(path.clone()),
                None => {}
            }
        }
        for (heir, sources) in sources {
            interrupt::check()?;
            let from = if self.written.contains(heir) { &self.new } else { &self.out };
            let mut text = String::from_utf8_lossy(&fs::read(from.join(heir))?).into_owned();
            let (mut has_additions, mut is_unsure) = (false, false);
            for (path, _, note) in &sources {
                let merged = note.merge(&text);
                if merged.has_additions && *path != heir {
                    report.moved.push(((*path).clone(), heir.to_owned()));
                }
                has_additions |= merged.has_additions;
                is_unsure |= merged.has_additions && merged.is_guess;
                text = merged.text;
            }
            report.annotated.extend(has_additions.then(|| heir.to_owned()));
            report.unsure.extend(is_unsure.then(|| heir.to_owned()));
            if matches!(self.earlier.exported.get(heir).map(|it| &it.state), Some(State::Annotated(old)) if *old == text)
            {
                self.written.remove(heir);
                continue;
            }
            let mut file = create(&self.new.join(heir))?;
            target::inherit(&file, &sources[0].1.metadata)?;
            file.write_all(text.as_bytes())?;
            // Unlike the rest, this could not be made again after a power cut.
            file.sync_all()?;
            self.written.insert(heir.to_owned());
        }
        Ok(staying)
    }

    /// Drops from the draft whatever would take the place of something of the user's.
    fn give_way(&mut self, staying: &mut BTreeSet<String>, report: &mut Report) -> io::Result<()> {
        let Survey { manifest: earlier, exported, others } = &self.earlier;
        staying.extend(exported.iter().filter(|it| matches!(it.1.state, State::Edited)).map(|it| it.0.clone()));
        report.left = staying.iter().filter(|path| !self.manifest.0.contains_key(*path)).cloned().collect();
        let folded: BTreeSet<_> = staying.iter().map(|path| folded_path(path)).collect();
        let is_taken =
            |path: &String| [others, &folded].iter().any(|it| !it.is_empty() && it.contains(&folded_path(path)));
        for path in Vec::from_iter(self.written.iter().filter(|path| is_taken(path)).cloned()) {
            if report.annotated.contains(&path) {
                return Err(io::Error::other(format!(
                    "a note with your additions belongs at `{path}`; move that away"
                )));
            }
            self.written.remove(&path);
            let sum = self.manifest.0.remove(&path).map(|entry| entry.sum);
            // An edited file lacks nothing if the export has not changed it, and an equal one is as good as ours.
            let is_same = |bytes| fs::read(self.new.join(&path)).is_ok_and(|ours| ours == bytes);
            let is_current = staying.contains(&path) && sum == earlier.0.get(&path).map(|entry| entry.sum);
            let is_file = self.out.join(&path).symlink_metadata().is_ok_and(|it| it.is_file());
            if let Some(sum) =
                sum.filter(|_| !is_current && is_file && fs::read(self.out.join(&path)).is_ok_and(is_same))
            {
                self.manifest.0.insert(path, Entry { sum, marks: vec![] });
            } else if !is_current {
                report.blocked.push(path);
            }
        }
        for path in staying.iter() {
            if let Some(entry) = earlier.0.get(path) {
                self.manifest.0.entry(path.clone()).or_insert_with(|| entry.clone());
            }
        }
        let folders: BTreeSet<_> = self.written.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
        match folders.iter().find(|it| self.out.join(it).symlink_metadata().is_ok_and(|it| !it.is_dir())) {
            Some(path) => Err(io::Error::other(format!("the export needs a folder where `{path}` is; move that away"))),
            None => Ok(()),
        }
    }

    fn moves(&self, gone: &[&String], is_list_new: bool) -> Vec<Move<'_>> {
        if !self.out.exists() {
            return vec![Move { from: self.new.clone(), to: self.out.clone(), seen: None }];
        }
        let aside = |path: &str| Move {
            from: self.out.join(path),
            to: self.scratch.folder.path().join("old").join(path),
            seen: self.earlier.exported.get(path).map(|found| &found.metadata),
        };
        // What only goes is first: where case is ignored, it may be in the way of something new.
        let mut moves: Vec<_> = gone.iter().filter(|path| !self.written.contains(**path)).map(|it| aside(it)).collect();
        for path in self.written.iter().map(String::as_str).chain(is_list_new.then_some(manifest::NAME)) {
            let is_old_list = path == manifest::NAME && has_export(&self.out);
            moves.extend((is_old_list || self.earlier.exported.contains_key(path)).then(|| aside(path)));
            moves.push(Move { from: self.new.join(path), to: self.out.join(path), seen: None });
        }
        moves
    }
}

fn create(path: &Path) -> io::Result<File> {
    File::create(path).or_else(|error| match error.kind() {
        ErrorKind::NotFound => fs::create_dir_all(files::folder(path)).and_then(|()| File::create(path)),
        _ => Err(error),
    })
}

pub(super) fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

fn has_export(folder: &Path) -> bool {
    folder.join(manifest::NAME).symlink_metadata().is_ok()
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
