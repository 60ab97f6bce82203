//! The row that a cell refers to, by its name or its `id`.

use unicode_normalization::UnicodeNormalization;

use super::Checker;
use super::data::{File, Label};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::maps::Map;
use crate::program::{PropId, TypeId};
use crate::syntax::quoted;

/// The first two rows that answer to something, each with its number among all rows, from 1.
type Found = [Option<(u64, Span)>; 2];

/// How references find the rows of one type.
#[derive(Default)]
pub(super) struct Directory<'s> {
    ids: Map<Label<'s>, Found>,
    names: Map<&'s str, Found>,
    /// By the name, [`loosely`]. It is filled when a name is first missed.
    loose: Map<String, Found>,
}

/// Without its case, and however its accents are encoded.
fn loosely(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

fn add(found: &mut Found, row: Option<(u64, Span)>) {
    let free = usize::from(found[0].is_some());
    found[free] = found[free].or(row.filter(|row| found[0].is_none_or(|first| first.0 != row.0)));
}

impl<'s> Directory<'s> {
    pub(super) fn new(files: &'s [File], ty: TypeId) -> Self {
        let rows = files.iter().flat_map(|file| file.order.iter().map(move |&row| (file, row)));
        let mut this = Directory::default();
        for (number, (file, row)) in (1..).zip(rows).filter(|(_, (file, _))| file.ty == ty) {
            let cell = |column: Option<usize>| file.sheet.cell(row, column?);
            if let Some(id) = cell(file.columns.id) {
                add(this.ids.entry(Label::id(&id.text)).or_default(), Some((number, id.span)));
            }
            if let Some(name) = cell(file.columns.name) {
                add(this.names.entry(&name.text).or_default(), Some((number, name.span)));
            }
        }
        this
    }

    fn find(&mut self, text: &'s str) -> Found {
        let mut found = self.ids.get(&Label::id(text)).copied().unwrap_or_default();
        self.names.get(text).into_iter().flatten().for_each(|&row| add(&mut found, row));
        if found[0].is_some() {
            return found;
        }
        if self.loose.is_empty() {
            let ids =
                self.ids.iter().filter_map(|(id, rows)| if let Label::Text(id) = id { Some((id, rows)) } else { None });
            for (name, rows) in ids.chain(&self.names) {
                let entry = self.loose.entry(loosely(name)).or_default();
                rows.iter().for_each(|&row| add(entry, row));
            }
        }
        self.loose.get(&loosely(text)).copied().unwrap_or_default()
    }
}

impl Checker<'_> {
    /// A reference, as [`Data::cells`](crate::program::Data::cells) holds it.
    pub(super) fn referred<'s>(
        &self,
        (prop, to): (PropId, TypeId),
        (text, span): (&'s str, Span),
        directory: &mut Directory<'s>,
    ) -> Result<u64, Box<Diagnostic>> {
        let (declared, has_ids) = (&self.schema.types[to.index()], !directory.ids.is_empty());
        let name = &declared.name;
        let help: Help = match directory.find(text) {
            _ if declared.singleton && text.trim_start_matches('#').eq_ignore_ascii_case(name) => return Ok(1),
            _ if declared.singleton => format!("write `{name}`, or leave the cell empty").into(),
            [Some((row, _)), None] => return Ok(row),
            [Some((_, one)), Some((_, other))] => {
                let error =
                    Diagnostic::error("bad-cell", span, format!("{} could be either of two rows", quoted(text)));
                let help = if has_ids {
                    "write an `id` that is no other row's `id` or name"
                } else {
                    "rename one, or give that file an `id` column and write the `id` here"
                };
                return Err(error.related(one, "this one").related(other, "or this").help(help).into());
            }
            _ if directory.names.is_empty() && !has_ids => format!(
                "a cell can name only a row of a data file. Import one as `{name}`, or set this in a `@start` event"
            )
            .into(),
            _ => match self.speller.nearest(text, directory.names.keys().copied()) {
                Some(near) => format!("did you mean {}?", quoted(near)).into(),
                None => format!(
                    "write the name{} of one of the rows of `{name}`",
                    if has_ids { " or the `id`" } else { "" }
                )
                .into(),
            },
        };
        let message =
            format!("`{}` needs a `{name}`, but no row of that type is {}", self.property_name(prop), quoted(text));
        Err(Diagnostic { message, ..self.bad_cell(prop, text, span, help) }.into())
    }
}
