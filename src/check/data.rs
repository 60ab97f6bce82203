//! `import 'places.csv' as Place`: from the cells of data files to the rows that a world starts with.
//!
//! Rows are put in an order of their own before anything is made of them, so that sorting a sheet changes nothing.

use std::sync::LazyLock;

use super::Checker;
use super::cells::{Marks, amount, members};
use super::columns::Columns;
use super::directory::Directory;
use super::geography::built_in_event;
use super::types::{Ty, statement};
use crate::diagnostic::{Diagnostic, Help};
use crate::maps::Map;
use crate::program::{DataRow, ExprKind, IMPORT_RULE, PropId, RuleKind, Type, TypeId};
use crate::sheet::numbers::shown_mark;
use crate::sheet::shapes::touching;
use crate::sheet::{self, Sheet};
use crate::syntax::MAX_ERRORS;
use crate::syntax::ast::{self, Definition, DefinitionKind};

/// The event under which the rows are created.
static IMPORTING: LazyLock<Definition> =
    LazyLock::new(|| built_in_event(IMPORT_RULE, "Creates an entity for each row."));

pub(super) fn imports(story: &ast::Story) -> impl Iterator<Item = (&Definition, &ast::Data)> {
    story.definitions.iter().filter_map(|definition| match &definition.kind {
        DefinitionKind::Data(data) if !data.is_table => Some((definition, &**data)),
        _ => None,
    })
}

/// An `id` or a name, as it sorts and is looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Label<'s> {
    Number(i64),
    Text(&'s str),
}

impl<'s> Label<'s> {
    /// Spreadsheets drop the zeros of `007`, and may show it as `7.0`.
    pub(super) fn id(text: &'s str) -> Label<'s> {
        let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros));
        whole.unwrap_or(text).parse().map_or(Label::Text(text), Label::Number)
    }
}

pub(super) struct File<'a> {
    pub ty: TypeId,
    pub sheet: Sheet<'a>,
    pub columns: Columns,
    marks: Marks,
    /// The rows of the sheet, in the order of their creation.
    pub order: Vec<usize>,
}

impl File<'_> {
    fn text(&self, row: usize, column: Option<usize>) -> Option<&str> {
        Some(&self.sheet.cell(row, column?)?.text)
    }

    fn label(&self, row: usize) -> Option<Label<'_>> {
        let name = || self.text(row, self.columns.name).map(Label::Text);
        self.text(row, self.columns.id).map(Label::id).or_else(name)
    }

    /// The warning for a last row that seems to be a sum or a note.
    fn footer(&self) -> Option<Diagnostic> {
        let last = self.sheet.len().checked_sub(1).filter(|&last| last > 1 && self.sheet.shapes.is_empty())?;
        let Label::Text(label) = self.label(last)? else { return None };
        let is_sum = ["total", "totals", "sum", "grandtotal"].iter().any(|word| sheet::folded(label).eq(word.chars()));
        (is_sum || (0..last).all(|row| matches!(self.label(row), Some(Label::Number(_))))).then(|| {
            Diagnostic::warning("footer-row", self.sheet.row_span(last), "this row becomes an entity like the others")
                .help("if it is a sum or a note, remove it, or put it above the header")
        })
    }
}

/// What the cells so far have been found to mean.
#[derive(Default)]
struct Known<'s> {
    directories: Map<TypeId, Directory<'s>>,
    /// Bools and the values of enums, which a column repeats.
    words: Map<(Type, &'s str), u64>,
}

impl<'a> Checker<'a> {
    /// Comes before the story's own rules, so that it runs before them.
    pub(super) fn declare_import(&mut self, story: &'a ast::Story) {
        if let Some((first, _)) = imports(story).next() {
            self.declare_routine(&IMPORTING, None);
            let rule = self.rules.last_mut().expect("an event is a rule");
            (rule.span, rule.kind) = (first.span, RuleKind::Event { start: true, frequency: None });
        }
    }

    /// Comes after the routines are checked, which leaves that of the import empty.
    pub(super) fn check_data(&mut self, story: &'a ast::Story) {
        let Some(rule) = self.rules.iter().find(|rule| rule.name == IMPORT_RULE) else { return };
        self.routines[rule.routine.index()].body = statement(ExprKind::Import, rule.span);
        let reported = self.diagnostics.len();
        let files = Vec::from_iter(imports(story).map(|(import, data)| self.data_file(&import.name.text, data)));
        // A reference into a file that could not be read would only be one more error.
        let Some(files) = files.into_iter().collect::<Option<Vec<_>>>().filter(|_| !self.incomplete) else { return };
        let mut known = Known::default();
        for file in &files {
            let (first, mut touching) = (self.data.rows.len(), self.touching(file).into_iter().peekable());
            for (at, &row) in file.order.iter().enumerate() {
                if self.diagnostics.len() > reported + MAX_ERRORS {
                    return;
                }
                let start = self.data.cells.len();
                self.data_row(&files, file, row, &mut known);
                while let Some((_, set, other)) = touching.next_if(|pair| pair.0 == at) {
                    self.data.cells.push((set, (first + other) as u64 + 1));
                }
                let (identity, cells) = (self.identity(file, row), start..self.data.cells.len());
                let shape = file.sheet.shapes.get(row).filter(|polygons| !polygons.is_empty());
                self.data.shapes.extend(shape.map(|polygons| (first + at, polygons.clone())));
                self.data.rows.push(DataRow { ty: file.ty, span: file.sheet.row_span(row), identity, cells });
            }
        }
        self.data.in_degrees = files.iter().filter_map(|file| file.sheet.in_degrees).min() == Some(true);
        self.refuse_same_ids(&files);
        if !self.has_failed() {
            self.refuse_same_keys();
        }
    }

    fn data_file(&mut self, path: &str, data: &'a ast::Data) -> Option<File<'a>> {
        if path.ends_with(".txt") && self.defined_type(&data.target.text).is_none() {
            let help = Help::write("for a list of words", format!("table {}", data.target.text));
            self.unknown("unknown-type", "type", &data.target, Some(help));
            return None;
        }
        let ty = self.entity_type(&data.target, "`import … as`")?;
        if self.schema.types[ty.index()].singleton {
            let message = format!("`{}` is a singleton, and each row is a new entity", data.target.text);
            let error = Diagnostic::error("not-an-entity", data.target.span, message);
            self.report(error.help("make it an `entity`, or fill it in with `create` in a `@start` event"));
            return None;
        }
        // What is in reach at an editor's cursor does not depend on any row.
        let is_wanted = self.index.as_ref().is_none_or(|index| index.cursor.is_none());
        let (text, start) = data.file.as_ref().filter(|_| is_wanted && !self.types[ty.index()].incomplete)?;
        let known = self.column_names(ty);
        let read = sheet::File { text, start: *start }
            .sheet(&|header| known.contains_key(&String::from_iter(sheet::folded(header))));
        let mut sheet =
            read.map_err(|error| self.report(error.related(data.target.span, "it is imported here"))).ok()?;
        self.diagnostics.append(&mut sheet.warnings);
        let columns = self.columns(ty, &sheet, &known)?;
        let marks =
            Marks { shown: sheet.fixed_mark.or_else(|| self.shown_mark(&sheet, &columns)), usual: sheet.usual_mark };
        let file = File { ty, sheet, columns, marks, order: vec![] };
        self.diagnostics.extend(file.footer());
        Some(File { order: self.row_order(&file), ..file })
    }

    /// Unless a file lists its polygons' neighbours: each two that touch, by their places in its order, with the set.
    fn touching(&mut self, file: &File) -> Vec<(usize, PropId, usize)> {
        let is_open = |set: &PropId| !file.sheet.shapes.is_empty() && file.columns.props.iter().all(|it| it.1 != *set);
        let Some(set) = self.neighbours(file.ty).filter(is_open) else { return vec![] };
        self.props[set.index()].written = true;
        let pairs = touching(file.order.iter().map(|&row| &file.sheet.shapes[row][..]));
        pairs.into_iter().map(|(one, other)| (one, set, other)).collect()
    }

    fn shown_mark(&self, sheet: &Sheet, columns: &Columns) -> Option<char> {
        let props = columns.props.iter().map(|&(column, prop)| (column, &self.schema.props[prop.index()]));
        let mut marks = props.filter(|(_, prop)| Ty::Is(prop.ty).is_numeric()).flat_map(|(column, prop)| {
            let values = sheet.column(column).flat_map(|cell| members(&cell.text, prop.is_set));
            values.filter_map(|value| shown_mark(amount(value, prop.ty)))
        });
        marks.next().filter(|&first| marks.all(|mark| mark == first))
    }

    fn row_order(&self, file: &File) -> Vec<usize> {
        let mut rows = Vec::from_iter((0..file.sheet.len()).map(|row| (file.label(row), row)));
        rows.sort_unstable();
        for tied in rows.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
            tied.sort_by_cached_key(|&(_, row)| self.contents(file, row));
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// What a row holds, however its file spells that.
    fn contents<'s>(&self, file: &'s File, row: usize) -> Vec<(PropId, Label<'s>)> {
        let mut contents = vec![];
        for &(column, prop) in &file.columns.props {
            let declared = &self.schema.props[prop.index()];
            for text in members(file.text(row, Some(column)).unwrap_or(""), declared.is_set) {
                contents.push(match declared.ty {
                    Type::Text => (prop, Label::Text(text)),
                    Type::Entity(_) => (prop, Label::id(text)),
                    ty => (prop, Label::Number(self.cell_value(text, ty, file.marks).unwrap_or(0) as i64)),
                });
            }
        }
        contents
    }

    fn identity(&mut self, file: &File, row: usize) -> u64 {
        let key = &self.schema.types[file.ty.index()].key;
        let mut parts = match file.label(row) {
            Some(Label::Number(id)) => return self.data.keep(itoa::Buffer::new().format(id)),
            Some(Label::Text(text)) => return self.data.keep(text),
            None => self.contents(file, row),
        };
        parts.retain(|(prop, _)| key.is_empty() || key.contains(prop));
        let words =
            Vec::from_iter(parts.into_iter().map(|(prop, part)| match (part, self.schema.props[prop.index()].ty) {
                (Label::Number(value), Type::Enum(id)) if value > 0 => {
                    self.schema.enums[id.index()].values[value as usize - 1].clone()
                }
                (Label::Number(value), _) => value.to_string(),
                (Label::Text(text), _) => text.to_owned(),
            }));
        self.data.keep(&words.join(";"))
    }

    /// Adds the cells of a row.
    fn data_row<'s>(&mut self, files: &'s [File], file: &'s File, row: usize, known: &mut Known<'s>) {
        let span = || file.sheet.row_span(row);
        for &(column, prop) in &file.columns.props {
            let (ty, is_set) = (self.schema.props[prop.index()].ty, self.schema.props[prop.index()].is_set);
            let Some(cell) = file.sheet.cell(row, column) else {
                if ty.is_nullable() && self.schema.types[file.ty.index()].key.contains(&prop) {
                    let message = format!("this row has no `{}`, which is part of its key", self.property_name(prop));
                    self.report(
                        Diagnostic::error("bad-cell", span(), message).help("fill that cell in, or remove the row"),
                    );
                }
                continue;
            };
            for text in members(&cell.text, is_set) {
                let refusal = |help| Box::new(self.bad_cell(prop, text, cell.span, help));
                let read = || self.cell_value(text, ty, file.marks).map_err(refusal);
                let value = match ty {
                    Type::Text => Ok(self.data.keep(text)),
                    Type::Entity(to) => {
                        let directory = known.directories.entry(to).or_insert_with(|| Directory::new(files, to));
                        self.referred((prop, to), (text, cell.span), directory)
                    }
                    Type::Bool | Type::Enum(_) => match known.words.get(&(ty, text)) {
                        Some(&value) => Ok(value),
                        None => read().inspect(|&value| _ = known.words.insert((ty, text), value)),
                    },
                    _ => read(),
                };
                match value {
                    Ok(value) => self.data.cells.push((prop, value)),
                    Err(error) => self.report(*error),
                }
            }
        }
        if file.columns.id.is_some_and(|id| file.sheet.cell(row, id).is_none()) {
            let error = Diagnostic::error("bad-cell", span(), "this row has no `id`");
            self.report(error.help("give every row one that no other has, or remove that column"));
        }
    }

    fn refuse_same_ids(&mut self, files: &[File]) {
        let cells = files.iter().flat_map(|file| {
            let id = move |&row: &usize| file.sheet.cell(row, file.columns.id?);
            file.order.iter().filter_map(id).map(|cell| (file.ty, Label::id(&cell.text), cell.span))
        });
        let mut ids = Vec::from_iter(cells);
        ids.sort_unstable();
        for pair in ids.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)).take(MAX_ERRORS) {
            let error = Diagnostic::error("duplicate-row", pair[1].2, "another row has this `id`");
            self.report(error.related(pair[0].2, "this one").help("give each row its own"));
        }
    }

    fn refuse_same_keys(&mut self) {
        let (data, mut seen, mut errors) = (&self.data, Map::default(), vec![]);
        for row in data.rows.iter().filter(|row| !self.schema.types[row.ty.index()].key.is_empty()) {
            let part = |&prop: &PropId| match data.cells(row).iter().find(|cell| cell.0 == prop) {
                Some(&(_, text)) if self.schema.props[prop.index()].ty == Type::Text => Label::Text(data.text(text)),
                cell => Label::Number(cell.map_or(0, |cell| cell.1 as i64)),
            };
            let key = Vec::from_iter(self.schema.types[row.ty.index()].key.iter().map(part));
            if let Some(other) = seen.insert((row.ty, key), row.span).filter(|_| errors.len() <= MAX_ERRORS) {
                let error = Diagnostic::error("duplicate-row", row.span.max(other), "another row has the same key");
                errors.push(error.related(row.span.min(other), "this one").help("remove one, or change its key"));
            }
        }
        self.diagnostics.extend(errors);
    }
}
