//! The files that the editor has open, and the stories that they are part of.
//!
//! A file that another imports may use that one's names. So it is checked as part of each *root* that reaches it: a
//! file that nothing imports.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lsp_types::{Location, TextDocumentPositionParams, Uri};
use moirai::ide::{self, Analysis};
use moirai::{Limits, LoadOptions, Loader, Source, Span};

use super::files::{self, FileId};
use super::positions::Lines;
use crate::cli::files::is_story;
use crate::cli::imports::{FileLoader, resolve};

/// How many of the stories that reach a file are checked as it is typed.
const MAX_CHECKED: usize = 8;

pub(super) struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    path: PathBuf,
}

/// A root, checked with all that it imports.
pub(super) struct Story {
    pub root: FileId,
    pub analysis: Analysis,
    pub files: Vec<StoryFile>,
}

pub(super) struct StoryFile {
    pub id: FileId,
    pub uri: Option<Uri>,
    pub span: Span,
}

/// What a file imports.
struct Node {
    path: PathBuf,
    imports: Vec<FileId>,
    /// When the file on disk was written, if that is what was read.
    read: Option<SystemTime>,
}

#[derive(Default)]
pub(super) struct Workspace {
    pub folders: Vec<PathBuf>,
    documents: BTreeMap<FileId, Document>,
    /// The same documents by address, so that each stays one file even if its path comes to lead elsewhere.
    addresses: BTreeMap<String, FileId>,
    graph: BTreeMap<FileId, Node>,
    stories: BTreeMap<FileId, Arc<Story>>,
}

impl Workspace {
    pub(super) fn documents(&self) -> &BTreeMap<FileId, Document> {
        &self.documents
    }

    pub(super) fn find(&self, uri: &Uri) -> Option<(&FileId, &Document)> {
        self.documents.get_key_value(self.addresses.get(uri.as_str())?)
    }

    pub(super) fn open(&mut self, uri: Uri, version: i32, text: String) {
        let path = files::path(&uri).unwrap_or_else(|| uri.as_str().replace('/', "%2F").into());
        let id = FileId::of(&path);
        self.addresses.insert(uri.as_str().to_owned(), id.clone());
        self.documents.insert(id, Document { uri, version, text, path });
        self.refresh();
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        if let Some(id) = self.addresses.remove(uri.as_str()).filter(|id| !self.addresses.values().any(|it| it == id)) {
            self.documents.remove(&id);
            self.refresh();
        }
    }

    pub(super) fn edit(&mut self, uri: &Uri, version: i32, edit: impl FnOnce(&mut String)) {
        let Some(id) = self.addresses.get(uri.as_str()) else { return };
        let Some(document) = self.documents.get_mut(id) else { return };
        edit(&mut document.text);
        document.version = version;
        self.graph.insert(id.clone(), Node::new(&document.path, &document.text, None));
        self.stories.retain(|_, story| story.files.iter().all(|file| file.id != *id));
    }

    /// Whether a file or a folder that has come, gone or changed could matter to a story.
    pub(super) fn may_depend_on(&self, path: &Path) -> bool {
        let (changed, mut known) =
            (FileId::of(path), self.graph.iter().flat_map(|(id, it)| it.imports.iter().chain([id])));
        is_story(path) || path.is_dir() || known.any(|file| file.is_within(&changed))
    }

    /// Looks at the disk again.
    pub(super) fn refresh(&mut self) {
        self.stories.clear();
        let mut known = std::mem::take(&mut self.graph);
        for (id, document) in &self.documents {
            self.graph.insert(id.clone(), Node::new(&document.path, &document.text, None));
        }
        // A story may also lie beside an open file, or one folder up, outside any folder of the editor's.
        let open = self.documents.values().filter(|it| it.path.is_absolute());
        let near: BTreeSet<_> = open.flat_map(|it| it.path.ancestors().skip(1).take(2)).collect();
        let searched = self.folders.iter().map(|it| (&**it, usize::MAX)).chain(near.into_iter().map(|it| (it, 0)));
        for path in searched.flat_map(|(folder, depth)| files::stories(folder, depth)) {
            let id = FileId::of(&path);
            if !self.graph.contains_key(&id) {
                let written = path.metadata().and_then(|it| it.modified()).ok();
                let node = known.remove(&id).filter(|node| node.read.is_some() && node.read == written);
                let read = || Some(Node::new(&path, read_source(&path)?.text(), written));
                self.graph.extend(node.or_else(read).map(|node| (id, node)));
            }
        }
    }

    /// The roots that reach a file, those that are open first.
    fn roots(&self, file: &FileId) -> Vec<FileId> {
        let mut importers = BTreeMap::<_, Vec<_>>::new();
        for (id, node) in &self.graph {
            node.imports.iter().for_each(|imported| importers.entry(imported).or_default().push(id));
        }
        let reaching = closure(file, |id| importers.get(id).into_iter().flatten().copied());
        let mut roots: Vec<_> = reaching.iter().filter(|&id| !importers.contains_key(id)).collect();
        // Files that import each other are one story, from whichever of them.
        if roots.is_empty() {
            roots.extend(reaching.iter().find(|&&id| self.reaches_all(id, &reaching)));
        }
        roots.sort_by_key(|id| !self.documents.contains_key(id));
        roots.into_iter().map(|&id| id.clone()).collect()
    }

    fn reaches_all(&self, from: &FileId, files: &BTreeSet<&FileId>) -> bool {
        let imports = |id| self.graph.get(id).into_iter().flat_map(|node| &node.imports);
        closure(from, imports).is_superset(files)
    }

    /// The stories that a file is part of, up to `most` of them.
    pub(super) fn stories_of(&mut self, file: &FileId, most: usize) -> Vec<Arc<Story>> {
        let holds = |story: &Arc<Story>| story.file(file).is_some();
        let roots = self.roots(file).into_iter();
        let stories: Vec<_> = roots.filter_map(|root| self.story(root).filter(holds)).take(most).collect();
        // A root that has changed on disk, or is past a limit, may not bring the file in.
        if stories.is_empty() { self.story(file.clone()).into_iter().collect() } else { stories }
    }

    /// The stories whose diagnostics are shown.
    pub(super) fn checked_stories(&mut self) -> Vec<Arc<Story>> {
        let open: Vec<_> = self.documents.keys().cloned().collect();
        let stories = open.iter().flat_map(|file| self.stories_of(file, MAX_CHECKED));
        stories.map(|story| (story.root.clone(), story)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The story in which questions about an open file are answered.
    pub(super) fn view(&mut self, uri: &Uri) -> Option<View> {
        let file = self.find(uri)?.0.clone();
        Some(View { story: self.stories_of(&file, 1).pop()?, file })
    }

    /// That story, and the offset in it of a position.
    pub(super) fn at(&mut self, at: &TextDocumentPositionParams) -> Option<(View, u32)> {
        let view = self.view(&at.text_document.uri)?;
        let offset = view.lines().offset(at.position);
        Some((view, offset))
    }

    fn story(&mut self, root: FileId) -> Option<Arc<Story>> {
        if let Some(story) = self.stories.get(&root) {
            return Some(story.clone());
        }
        let path = &self.graph.get(&root)?.path;
        let source = match self.documents.get(&root) {
            Some(document) => Source::new(path.display().to_string(), &document.text),
            None => read_source(path)?,
        };
        let disk = FileLoader::new(path, Limits::default().source_bytes, &|_| {});
        let loader = Buffers { documents: &self.documents, disk };
        let analysis = Analysis::new(source, &LoadOptions { loader: Some(&loader), ..LoadOptions::default() });
        let files = analysis.source().files().map(|(name, span)| {
            let id = FileId::of(name.as_ref());
            let uri =
                self.documents.get(&id).map(|document| document.uri.clone()).or_else(|| files::uri(name.as_ref()));
            StoryFile { id, uri, span }
        });
        let story = Arc::new(Story { root: root.clone(), files: files.collect(), analysis });
        self.stories.insert(root, story.clone());
        Some(story)
    }
}

/// A file and all that can be reached from it.
fn closure<'a, I: Iterator<Item = &'a FileId>>(
    from: &'a FileId,
    next: impl Fn(&'a FileId) -> I,
) -> BTreeSet<&'a FileId> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(next(id));
        }
    }
    reached
}

impl Node {
    fn new(path: &Path, text: &str, read: Option<SystemTime>) -> Node {
        let imports = ide::imports(text).iter().map(|(_, import)| FileId::of(&resolve(path, import))).collect();
        Node { path: path.to_owned(), imports, read }
    }
}

fn read_source(path: &Path) -> Option<Source> {
    let bytes = crate::cli::files::read_file(path, Limits::default().source_bytes).ok()?;
    Source::decode(path.display().to_string(), &bytes).ok()
}

/// Reads an import from the editor if it is open there, and otherwise as the command line does.
struct Buffers<'a> {
    documents: &'a BTreeMap<FileId, Document>,
    disk: FileLoader<'a>,
}

impl Loader for Buffers<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let resolved = resolve(importer.as_ref(), path);
        match self.documents.get(&FileId::of(&resolved)) {
            // Loading takes off one byte order mark, and the editor counts any that the text has.
            Some(document) => Ok((resolved.display().to_string(), ["\u{feff}", &document.text].concat().into())),
            None => self.disk.read(importer, path),
        }
    }

    fn identity(&self, name: &str) -> String {
        FileId::of(name.as_ref()).name()
    }
}

impl Story {
    pub(super) fn file(&self, id: &FileId) -> Option<&StoryFile> {
        self.files.iter().find(|file| file.id == *id)
    }

    fn lines(&self, Span { start, end }: Span) -> Lines<'_> {
        Lines::new(&self.analysis.source().text()[start as usize..end as usize], start)
    }

    pub(super) fn locator(&self) -> Locator<'_> {
        Locator { story: self, lines: self.files.iter().map(|_| OnceCell::new()).collect() }
    }
}

/// Finds the files, lines and columns of a story's spans.
pub(super) struct Locator<'a> {
    story: &'a Story,
    lines: Vec<OnceCell<Lines<'a>>>,
}

impl<'a> Locator<'a> {
    pub(super) fn locate(&self, span: Span) -> Option<(&'a StoryFile, Location)> {
        let index = self.story.files.partition_point(|file| file.span.start <= span.start) - 1;
        let file = &self.story.files[index];
        let range = self.lines[index].get_or_init(|| self.story.lines(file.span)).range(span);
        Some((file, Location::new(file.uri.clone()?, range)))
    }
}

/// One file, as part of one story.
pub(super) struct View {
    pub story: Arc<Story>,
    pub file: FileId,
}

impl View {
    pub(super) fn analysis(&self) -> &Analysis {
        &self.story.analysis
    }

    pub(super) fn lines(&self) -> Lines<'_> {
        self.story.lines(self.story.file(&self.file).unwrap_or(&self.story.files[0]).span)
    }
}
