//! Addresses of files, and the search for stories on disk.

use std::collections::VecDeque;
use std::fs;
use std::path::{Component, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::cli::files::is_story;

/// The most files and folders that one search looks at. The nearest come first.
const MAX_SEARCHED: usize = 20_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What all the paths of one file have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileId(PathBuf);

impl FileId {
    pub(super) fn of(path: &Path) -> FileId {
        // A file that is not saved yet may be in a folder that is.
        let by_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
        FileId(fs::canonicalize(path).ok().or_else(by_folder).unwrap_or_else(|| tidy(path)))
    }

    pub(super) fn is_within(&self, other: &FileId) -> bool {
        self.0.starts_with(&other.0)
    }

    pub(super) fn name(&self) -> String {
        self.0.display().to_string()
    }
}

/// Without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !tidy.pop() {
            tidy.push(component);
        }
    }
    tidy
}

/// `None` for a buffer that is no file, such as `untitled:1`.
pub(super) fn path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    Some(match uri.authority().map_or("", |authority| authority.as_str()) {
        "" | "localhost" if cfg!(windows) => path.trim_start_matches('/').into(),
        "" | "localhost" => path.into_owned().into(),
        host => format!("//{host}{path}").into(),
    })
}

/// The address of a path. It keeps any link in the path if it can, since that is how the editor knows the folder.
pub(super) fn uri(path: &Path) -> Option<Uri> {
    let id = FileId::of(path);
    let path = Some(tidy(path)).filter(|tidy| FileId::of(tidy) == id).unwrap_or(id.0);
    let path = path.to_str().filter(|_| path.is_absolute())?;
    let path = if cfg!(windows) { path.trim_start_matches(r"\\?\").replace('\\', "/") } else { path.to_owned() };
    let before = ["///", "//", ""][path.bytes().take(2).take_while(|&byte| byte == b'/').count()];
    format!("file:{before}{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

/// The stories in a folder, and down to `depth` folders below it.
pub(super) fn stories(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let (mut found, mut pending, mut left) = (vec![], VecDeque::from([(folder.to_owned(), depth)]), MAX_SEARCHED);
    while let Some((folder, depth)) = pending.pop_front().filter(|_| left > 0) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
            left -= 1;
            let (path, name) = (entry.path(), entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let is_others = name.as_encoded_bytes().starts_with(b".") || name == "node_modules" || name == "target";
                pending.extend(depth.checked_sub(1).filter(|_| !is_others).map(|depth| (path, depth)));
            } else if is_story(&path) && path.is_file() {
                found.push(path);
            }
        }
    }
    found
}
