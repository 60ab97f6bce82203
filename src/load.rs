//! From a story's text to its typed program: parses it, brings in its imports, and checks the whole.

use crate::check::{self, Declared};
use crate::diagnostic::{Diagnostic, Span};
use crate::edition::Edition;
use crate::maps::{Map, Set};
use crate::program::Program;
use crate::sheet;
use crate::source::Source;
use crate::syntax::ast::{self, DefinitionKind};
use crate::syntax::{self, MAX_ERRORS};

/// How a host finds the files that a story imports.
pub trait Loader {
    /// Reads the file that `import 'path'` means in the file named `importer`. Gives the name by which errors will
    /// call it, and its bytes.
    ///
    /// # Errors
    ///
    /// Says in a few words why the file cannot be read, such as "there is no such file".
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String>;

    /// What all the names of one file have in common, such as its canonical path. A file is brought in once for each
    /// identity. The story's own name is passed here too, so that an import can lead back to it.
    fn identity(&self, name: &str) -> String {
        name.to_owned()
    }
}

self_cell::self_cell!(
    /// The tree of all a story's files, with what it declares.
    pub(crate) struct Tree {
        owner: ast::Story,
        #[covariant]
        dependent: Declared,
    }
);

/// Checks what [`read_as`] gave. There is a program only if there is no error, and there are warnings only along with one.
pub(crate) fn check(
    source: &Source,
    (story, errors): (Option<ast::Story>, Vec<Diagnostic>),
    overrides: &[(String, String)],
) -> (Option<(Program, Tree)>, Vec<Diagnostic>) {
    let Some(story) = story else { return (None, errors) };
    let (mut program, mut diagnostics) = (None, vec![]);
    let tree = Tree::try_new(story, |story| {
        let checked;
        (checked, diagnostics) = check::check(story, !errors.is_empty(), overrides, None);
        checked.ok_or(()).map(|(made, declared)| {
            program = Some(made);
            declared
        })
    });
    (program.zip(tree.ok()), merge(source, errors, diagnostics))
}

/// Parses a story and its imports. There is no tree only if the story's own file is too large.
pub(crate) fn read(
    source: &mut Source,
    loader: Option<&dyn Loader>,
    source_bytes: usize,
    nesting: usize,
) -> (Option<ast::Story>, Vec<Diagnostic>) {
    read_as(Edition::Current, source, loader, source_bytes, nesting)
}

pub(crate) fn read_as(
    edition: Edition,
    source: &mut Source,
    loader: Option<&dyn Loader>,
    source_bytes: usize,
    nesting: usize,
) -> (Option<ast::Story>, Vec<Diagnostic>) {
    source.drop_imports();
    // Spans are 32 bits wide, and files lie a byte apart.
    let limit = source_bytes.min(u32::MAX as usize / 2);
    let size = source.text().len();
    if size > limit {
        return (None, vec![too_large(Span::NOWHERE, limit)]);
    }
    let seen = loader.iter().map(|loader| (loader.identity(source.name()), 0)).collect();
    let story = ast::Story { edition, ..ast::Story::default() };
    let mut reader = Reader { source, loader, nesting, limit, size, seen, used: Set::default(), story, errors: vec![] };
    reader.read_all();
    (Some(reader.story), reader.errors)
}

/// The errors of reading and the checker's findings, as one report.
pub(crate) fn merge(source: &Source, mut errors: Vec<Diagnostic>, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let size = source.file_span(0).end as usize;
    // An imported file is a library, of which a story takes what it needs.
    let is_spare =
        |it: &Diagnostic| it.span.start as usize > size && matches!(it.code, "unused-definition" | "never-run");
    errors.extend(diagnostics.into_iter().filter(|diagnostic| !is_spare(diagnostic)));
    errors.sort_by_key(|error| error.span.start);
    syntax::cut_report(&mut errors);
    errors
}

pub(crate) fn too_large(span: Span, limit: usize) -> Diagnostic {
    Diagnostic::error("source-limit", span, format!("the story is past the size limit of {limit} bytes"))
        .help("make it smaller, or raise the limit on its source")
}

/// Gathers the definitions of all the files into one story.
struct Reader<'a> {
    source: &'a mut Source,
    loader: Option<&'a dyn Loader>,
    nesting: usize,
    limit: usize,
    /// The bytes of all files so far.
    size: usize,
    /// Where each of those files starts, by its identity.
    seen: Map<String, u32>,
    /// Each data file's start, with the type or the table that it has been imported as.
    used: Set<(u32, String, bool)>,
    story: ast::Story,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn read_all(&mut self) {
        // The definitions still to come, the next one last. A chain of imports takes none of the host's stack.
        let mut pending = self.parse(0);
        while let Some(definition) = pending.pop() {
            let is_table = match &definition.kind {
                DefinitionKind::Import => false,
                DefinitionKind::Data(data) => data.is_table,
                _ => {
                    self.story.definitions.push(definition);
                    continue;
                }
            };
            if let Some(attribute) = definition.attributes.first().filter(|_| !is_table) {
                let error = Diagnostic::error("bad-attribute", attribute.span, "this `import` takes no attribute");
                self.errors.push(error.help("put it just above the definition that it is for"));
            }
            // Past a limit, further files would only add to the flood.
            if definition.incomplete || self.size > self.limit || self.errors.len() > MAX_ERRORS {
                self.story.incomplete = true;
                continue;
            }
            match self.import(&definition) {
                Ok((start, _)) if definition.kind != DefinitionKind::Import => self.add_data(definition, start),
                Ok((start, is_new)) => pending.extend(is_new.then(|| self.parse(start as usize)).into_iter().flatten()),
                Err(error) => {
                    self.story.incomplete = true;
                    self.errors.push(*error);
                }
            }
        }
    }

    /// Gives an `import … as` its file. A list of words becomes a table like any other.
    fn add_data(&mut self, mut definition: ast::Definition, start: u32) {
        let DefinitionKind::Data(data) = &mut definition.kind else { return };
        if !self.used.insert((start, data.target.text.clone(), data.is_table)) {
            return;
        }
        let text = syntax::slice(self.source.text(), self.source.file_span(start));
        if data.is_table {
            let entry = |sheet::Cell { text, span }| {
                let value = ast::Expr { kind: ast::ExprKind::String(vec![ast::Piece::Text(text.into())]), span };
                ast::Entry { weight: None, value, guard: None, span }
            };
            definition.name = data.target.clone();
            definition.kind = DefinitionKind::Table(vec![], sheet::File { text, start }.lines().map(entry).collect());
        } else {
            data.file = Some((text.into(), start));
        }
        self.story.definitions.push(definition);
    }

    /// The definitions of the newest file, which starts at this offset, last first.
    fn parse(&mut self, start: usize) -> Vec<ast::Definition> {
        let (mut file, errors) = syntax::parse_as(self.story.edition, self.source.text(), start, self.nesting);
        self.errors.extend(errors);
        self.story.incomplete |= file.incomplete;
        file.definitions.reverse();
        file.definitions
    }

    /// Adds a file to the source, unless it is there already. Gives its offset, and whether it is new.
    fn import(&mut self, import: &ast::Definition) -> Result<(u32, bool), Box<Diagnostic>> {
        let (path, is_data) = (&import.name, import.kind != DefinitionKind::Import);
        wrong_kind(path, is_data).map_or(Ok(()), Err)?;
        let unreadable = |why: String, help| {
            let message = format!("cannot import {}", syntax::quoted(&path.text));
            Diagnostic::error("bad-import", path.span, message).label(why).help(help)
        };
        let loader = self.loader.ok_or_else(|| {
            unreadable("no files can be read here".into(), "copy that file's definitions into this one")
        })?;
        let (name, bytes) = (loader.read(self.source.file_name(path.span.start), &path.text))
            .map_err(|why| unreadable(why, "a path starts from the folder of the file that holds the `import`"))?;
        let (next, identity) = (self.source.text().len() as u32 + 1, loader.identity(&name));
        let start = *self.seen.entry(identity).or_insert(next);
        if start != next {
            return Ok((start, false));
        }
        self.size = self.size.saturating_add(bytes.len());
        if self.size > self.limit {
            return Err(too_large(path.span, self.limit).label("with this file").into());
        }
        self.source.append(name, &bytes).map(|_| (start, true)).map_err(|error| match is_data {
            true => error.help("save the file as UTF-8, which Excel calls “CSV UTF-8”").into(),
            false => error,
        })
    }
}

/// The error for a file whose name shows that it cannot be imported so.
fn wrong_kind(path: &ast::Name, is_data: bool) -> Option<Box<Diagnostic>> {
    let (why, help) = match (&*path.text.rsplit_once('.')?.1.to_lowercase(), is_data) {
        ("xlsx" | "xls" | "ods" | "numbers", _) => {
            ("it is a spreadsheet's own file", "save the sheet as CSV, and import that")
        }
        ("csv" | "tsv" | "geojson", false) => {
            ("it holds data", "say what its rows are, as in `import 'places.csv' as Place`")
        }
        ("moi" | "sg", true) => ("it holds definitions", "leave out `as`: all the files share the same names"),
        _ => return None,
    };
    let message = format!("cannot import {}", syntax::quoted(&path.text));
    Some(Diagnostic::error("bad-import", path.span, message).label(why).help(help).into())
}

#[cfg(test)]
mod tests;
