//! What an editor asks about a story, on byte offsets into its [`Source`]. It all works on a half-typed story.
//!
//! ```
//! use moirai::ide::Analysis;
//! use moirai::{LoadOptions, Source};
//!
//! let text = "entity Town { prop size: number }\nevent growth { pick Town $t: (si";
//! let analysis = Analysis::new(Source::new("towns.moi", text), &LoadOptions::default());
//! assert_eq!(analysis.complete(text.len() as u32).items[0].label, "size");
//!
//! let query = analysis.query("count Town $t: ($t.size > 3)");
//! assert_eq!(query.hover(20).unwrap().code, "prop Town.size: number");
//! ```

mod complete;
mod cursor;
mod highlight;
mod hover;
mod imports;
mod names;
mod query;
mod references;
mod rename;
mod samples;
mod signature;
mod symbols;
mod trial;
mod vocabulary;

use std::sync::{Mutex, OnceLock};

pub use self::complete::{Completion, Completions};
pub use self::highlight::{Highlight, Lexeme, folds, lexemes};
pub use self::hover::Hover;
use self::imports::Imports;
use self::names::Names;
pub use self::query::Query;
pub use self::references::{Reference, imports};
pub use self::rename::Rename;
pub use self::signature::Signature;
use self::symbols::Symbols;
pub use self::symbols::{Item, Kind};
pub use self::trial::Trial;
use crate::check::index::{Index, check_for_editor};
use crate::syntax::ast;
use crate::{Diagnostic, Limits, LoadOptions, Severity, Source, Span, Story, load, syntax};

/// One state of a story and its imports, checked. It reads no file after it is made.
///
/// An offset past the text means its end, and one inside a character means that character.
pub struct Analysis {
    source: Source,
    imports: Imports,
    params: Vec<(String, String)>,
    limits: Limits,
    tree: ast::Story,
    diagnostics: Vec<Diagnostic>,
    symbols: Symbols,
    /// Sorted into `names` when a name is first asked about, which most keystrokes never do.
    index: Mutex<Index>,
    names: OnceLock<Names>,
    /// Compiled when a plan is first asked for.
    story: OnceLock<Option<Story>>,
}

impl Analysis {
    /// Reads and checks a story, however wrong it is.
    pub fn new(mut source: Source, options: &LoadOptions) -> Analysis {
        let (limits, params) = (options.limits, options.params.clone());
        let ((tree, errors), imports) = Imports::record(options.loader, |loader| {
            load::read(&mut source, loader, limits.source_bytes, limits.nesting)
        });
        let tree = tree.unwrap_or_default();
        let ((_, diagnostics), index) = check_for_editor(&tree, !errors.is_empty(), &params, None);
        let diagnostics = load::merge(&source, errors, diagnostics);
        let symbols = Symbols::new(&tree);
        let (index, names, story) = (Mutex::new(index), OnceLock::new(), OnceLock::new());
        Analysis { source, imports, params, limits, tree, diagnostics, symbols, index, names, story }
    }

    /// The text of the story and of all that it imports.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// What `moirai check` would report.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let index = std::mem::take(&mut *self.index.lock().expect("it is locked only to be taken"));
            Names::new(index, &self.symbols, self.source.text())
        })
    }

    fn is_sound(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }

    fn text(&self, span: Span) -> &str {
        syntax::slice(self.source.text(), span)
    }

    fn boundary(&self, offset: u32) -> u32 {
        self.source.boundary(offset) as u32
    }

    /// Calls `load` with options that bring in the files of `source` where this story had its imports.
    fn reload<T>(&self, source: &Source, limits: Limits, load: impl FnOnce(Source, &LoadOptions) -> T) -> T {
        let loader = self.imports.replay(source);
        let options = LoadOptions { params: self.params.clone(), limits, loader: Some(&loader), ..Default::default() };
        load(source.clone(), &options)
    }

    /// The same story after some edits, which are in written order.
    fn edited(&self, edits: &[(Span, &str)]) -> Analysis {
        let mut edits = edits.iter().peekable();
        let mut files = self.source.files().map(|(name, file)| {
            let (mut text, mut done) = (String::new(), file.start);
            while let Some(&(span, new)) = edits.next_if(|edit| edit.0.start <= file.end) {
                text.extend([self.text(Span { start: done, end: span.start }), new]);
                done = span.end;
            }
            (name, text + self.text(Span { start: done, ..file }))
        });
        let mut source = files.next().map_or_else(|| self.source.clone(), |(name, text)| Source::new(name, text));
        // A file with a NUL in it is added all the same.
        files.for_each(|(name, text)| _ = source.append(name.to_owned(), &imports::marked(&text)));
        self.reload(&source, self.limits, Analysis::new)
    }

    fn story(&self) -> Option<&Story> {
        let load = || self.reload(&self.source, self.limits, Story::load).ok();
        self.story.get_or_init(|| self.is_sound().then(load).flatten()).as_ref()
    }
}

/// Whether an offset is in a span or at its end, where the cursor is after typing it.
fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}
