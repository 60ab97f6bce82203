//! Finds on disk the files that a story imports.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use moirai::Loader;

use super::failure::reason;
use super::files;

pub(crate) struct FileLoader<'a> {
    limit: usize,
    before_read: &'a dyn Fn(&Path),
    /// The path behind each name, which need not be Unicode as the name is.
    paths: RefCell<BTreeMap<String, PathBuf>>,
    /// The identities of the files that are in the story already.
    known: RefCell<BTreeSet<String>>,
}

impl<'a> FileLoader<'a> {
    /// A story from standard input imports from the current folder.
    pub(crate) fn new(story: &Path, limit: usize, before_read: &'a dyn Fn(&Path)) -> Self {
        let paths = BTreeMap::from([(files::name(story), story.to_owned())]);
        FileLoader { limit, before_read, paths: paths.into(), known: RefCell::default() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.paths.borrow().get(name).cloned().unwrap_or_else(|| name.into())
    }
}

/// The file that `import 'path'` means in another.
pub(crate) fn resolve(importer: &Path, path: &str) -> PathBuf {
    importer.with_file_name("").join(path).components().collect()
}

fn canonical(path: &Path) -> String {
    format!("{:?}", fs::canonicalize(path).as_deref().unwrap_or(path))
}

impl Loader for FileLoader<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let path = resolve(&self.path(importer), path);
        let name = path.display().to_string();
        (self.before_read)(&path);
        let bytes = match fs::metadata(&path) {
            // A pipe or a terminal could keep the load waiting for ever.
            Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => Err("it is not an ordinary file".into()),
            // A second import of a file is passed over, so it need not be read.
            _ if self.known.borrow().contains(&canonical(&path)) => Ok(Vec::new()),
            _ => files::read_file(&path, self.limit).map_err(|error| reason(&error)),
        };
        self.paths.borrow_mut().insert(name.clone(), path);
        bytes.map_err(|why| format!("{name}: {why}")).map(|bytes| (name, bytes))
    }

    fn identity(&self, name: &str) -> String {
        let identity = canonical(&self.path(name));
        self.known.borrow_mut().insert(identity.clone());
        identity
    }
}
