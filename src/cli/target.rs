//! The one way to write a file: whole or not at all, with no draft left behind, and never by mistake over a story.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use moirai::Story;
use same_file::Handle;
use tempfile::{NamedTempFile, TempDir};

use super::failure::{Failure, reason};
use super::files::{self, is_story};
use super::interrupt::{self, Hold};

/// How the name of anything unfinished starts.
const DRAFT_PREFIX: &str = ".moirai-";

/// Where a file is to go. One that is there keeps its permissions and owner, and a symbolic link to it stays a link.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub path: &'a Path,
    /// Whether a file that is there may be replaced. If not, it gives `AlreadyExists`.
    force: bool,
    made_from: Option<&'a Story>,
}

impl<'a> Target<'a> {
    /// For what is made from a story, such as an export or a save. It replaces no story, and no file of this one.
    pub(super) fn output(path: &'a Path, force: bool, story: &'a Story) -> Self {
        Target { path, force, made_from: Some(story) }
    }

    /// For the commands whose job is to write a story.
    pub(super) fn story(path: &'a Path, force: bool) -> Self {
        Target { path, force, made_from: None }
    }

    /// Refuses now, before a long run, what writing would refuse.
    pub(super) fn check(&self) -> io::Result<()> {
        self.existing().map(drop)
    }

    /// The file that would be replaced.
    fn existing(&self) -> io::Result<Option<(PathBuf, Metadata)>> {
        if self.path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let path = fs::canonicalize(self.path)?;
        let metadata = fs::metadata(&path)?;
        Err(io::Error::other(match self.made_from {
            _ if metadata.is_dir() => "it is a folder",
            _ if !metadata.is_file() => "it is not an ordinary file",
            Some(story) if is_part_of(story, &path) => "it is a file of the story itself, which is never replaced",
            Some(_) if is_story(self.path) || is_story(&path) => "it is a story, which is never replaced",
            _ if !self.force => return Err(ErrorKind::AlreadyExists.into()),
            _ if metadata.permissions().readonly() => "it is read-only",
            _ => return Ok(Some((path, metadata))),
        }))
    }

    pub(super) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.draft_of(bytes.as_ref()).and_then(Draft::commit).map_err(|error| write_failure(self.path, &error))
    }

    pub(super) fn draft_of(&self, bytes: &[u8]) -> io::Result<Draft> {
        self.draft(|file| file.as_file_mut().write_all(bytes))
    }

    /// A `fill` that takes long should stop when [`interrupt::check`] fails.
    pub(super) fn draft(&self, fill: impl FnOnce(&mut NamedTempFile) -> io::Result<()>) -> io::Result<Draft> {
        let (hold, existing) = (Hold::new(), self.existing()?);
        let path = existing.as_ref().map_or(self.path, |(path, _)| path).to_owned();
        let mut file =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(files::folder(&path), |it| File::create_new(it))?;
        // Before the text is there, so that a private story is never open to others.
        existing.iter().try_for_each(|(_, old)| inherit(file.as_file(), old))?;
        fill(&mut file)?;
        file.as_file().sync_all()?;
        Ok(Draft { file, path, replaces: existing.is_some(), _hold: hold })
    }
}

/// A finished file beside its target. If it is dropped, it is removed.
pub(super) struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    replaces: bool,
    /// Last, since it must outlive the file.
    _hold: Hold,
}

impl Draft {
    pub(super) fn commit(self) -> io::Result<()> {
        Draft::commit_all([self])
    }

    /// No signal comes between them.
    pub(super) fn commit_all(drafts: impl IntoIterator<Item = Draft>) -> io::Result<()> {
        let (_hold, mut drafts) = (Hold::new(), drafts.into_iter());
        interrupt::check()?;
        drafts.try_for_each(|Draft { file, path, replaces, .. }| {
            if replaces { file.persist(path) } else { file.persist_noclobber(path) }.map(drop).map_err(|it| it.error)
        })
    }
}

/// Writes a new story and the folders to it, unless a symbolic link would take it out of `root`.
pub(super) fn create_under(root: &Path, path: &Path, text: &str) -> io::Result<()> {
    let nearest = files::folder(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    if !fs::canonicalize(nearest)?.starts_with(fs::canonicalize(root)?) {
        return Err(io::Error::other("a link leads out of the story's folder"));
    }
    fs::create_dir_all(files::folder(path))?;
    Target::story(path, false).draft_of(text.as_bytes())?.commit()
}

/// A folder for unfinished files, which go with it.
pub(super) struct Scratch {
    pub folder: TempDir,
    _hold: Hold,
}

impl Scratch {
    pub(super) fn within(folder: &Path) -> io::Result<Scratch> {
        let hold = Hold::new();
        Ok(Scratch { folder: tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder)?, _hold: hold })
    }
}

/// Gives a file the permissions and the owner of the one that it will replace.
pub(super) fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Anyone may keep a group of their own, and only root may give a file away.
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
    file.set_permissions(old.permissions())
}

fn is_part_of(story: &Story, path: &Path) -> bool {
    let lossy = |path: &Path| path.file_name().map(|name| name.to_string_lossy().into_owned());
    story.source().file_names().any(|name| match name {
        files::STDIN => Handle::stdin().is_ok_and(|input| Handle::from_path(path).is_ok_and(|it| it == input)),
        // A path that is not Unicode cannot be had from its name.
        _ if name.contains(char::REPLACEMENT_CHARACTER) => lossy(name.as_ref()) == lossy(path),
        _ => files::is_same(name.as_ref(), path),
    })
}

pub(super) fn write_failure(path: &Path, error: &io::Error) -> Failure {
    Failure::Error(match error.kind() {
        ErrorKind::AlreadyExists => format!("{} exists already; --force overwrites it", path.display()),
        _ => format!("cannot write {}: {}", path.display(), reason(error)),
    })
}

/// Writes the files of a story, making their folder if need be. All are written before any is put in place, in order.
pub(super) fn write_together<'a>(
    folder: &Path,
    files: impl Iterator<Item = (PathBuf, &'a str)>,
    force: bool,
) -> Result<(), Failure> {
    let (_hold, is_new) = (Hold::new(), !folder.is_dir());
    if is_new && folder.symlink_metadata().is_ok() {
        return Err(write_failure(folder, &ErrorKind::NotADirectory.into()));
    } else if is_new {
        fs::create_dir(folder).map_err(|error| write_failure(folder, &error))?;
    }
    let drafts = files.map(|(path, text)| {
        Target::story(&path, force).draft_of(text.as_bytes()).map_err(|error| write_failure(&path, &error))
    });
    let commit = |drafts: Vec<_>| Draft::commit_all(drafts).map_err(|error| write_failure(folder, &error));
    drafts.collect::<Result<_, _>>().and_then(commit).inspect_err(|_| _ = is_new.then(|| fs::remove_dir_all(folder)))
}
