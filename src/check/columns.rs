//! Which property each column of a data file fills.

use super::Checker;
use super::types::Ty;
use crate::diagnostic::Diagnostic;
use crate::maps::Map;
use crate::program::{PropId, TypeId};
use crate::sheet::{Cell, Sheet, folded};
use crate::syntax::ast::Name;
use crate::syntax::quoted;

#[derive(Default)]
pub(super) struct Columns {
    /// In the order of the properties, so that moving a column changes nothing.
    pub props: Vec<(usize, PropId)>,
    pub id: Option<usize>,
    pub name: Option<usize>,
}

/// Each header that is understood, [`folded`]: its property, or `None` for the `id`.
pub(super) type Known = Map<String, Option<PropId>>;

impl Checker<'_> {
    pub(super) fn column_names(&self, ty: TypeId) -> Known {
        let props = self.types[ty.index()].props.iter().rev().map(|(name, &prop)| (folded(name).collect(), Some(prop)));
        let mut known = Known::from_iter(props.chain([("id".into(), None)]));
        known.swap_remove("");
        known
    }

    /// There are none after an error.
    pub(super) fn columns(&mut self, ty: TypeId, sheet: &Sheet, known: &Known) -> Option<Columns> {
        let (mut taken, mut is_sound) = (Map::<Option<PropId>, usize>::default(), true);
        for (column, header) in sheet.header.iter().enumerate() {
            let exact = self.types[ty.index()].props.get(&*header.text).copied();
            let Some(meaning) =
                exact.map(Some).or_else(|| known.get(&String::from_iter(folded(&header.text))).copied())
            else {
                self.warn_of_column(ty, header, sheet.column(column).next());
                continue;
            };
            // An editor can then find the property from its header, and rename both.
            if exact.is_some()
                && header.text.len() as u32 == header.span.end - header.span.start
                && sheet.in_degrees.is_none()
            {
                self.index_property(ty, &Name { text: header.text.to_string(), span: header.span });
            }
            if let Some(first) = taken.insert(meaning, column) {
                let name = meaning.map_or("id", |prop| self.property_name(prop));
                let error = Diagnostic::error("bad-sheet", header.span, format!("two columns give `{name}`"));
                self.report(error.related(sheet.header[first].span, "the other").help("remove or rename one"));
                is_sound = false;
            }
        }
        let declared = &self.schema.types[ty.index()];
        let (id, name) = (taken.get(&None).copied(), taken.get(&Some(declared.name_prop)).copied());
        if let Some(&lacking) = declared.key.iter().find(|&&prop| !taken.contains_key(&Some(prop))) {
            let message = format!("no column gives `{}`, which is part of the key", self.property_name(lacking));
            self.report(Diagnostic::error("bad-sheet", sheet.header.first()?.span, message).help("add that column"));
            return None;
        }
        let mut props = Vec::from_iter(taken.into_iter().filter_map(|(prop, column)| Some((column, prop?))));
        props.sort_by_key(|&(_, prop)| prop);
        props.iter().for_each(|(_, prop)| self.props[prop.index()].written = true);
        is_sound &= props.iter().all(|(_, prop)| self.props[prop.index()].ty != Ty::Error);
        is_sound.then_some(Columns { props, id, name })
    }

    /// `first` is the first cell in it that is not empty.
    fn warn_of_column(&mut self, ty: TypeId, header: &Cell, first: Option<&Cell>) {
        let (type_name, props) = (self.type_name(ty), self.types[ty.index()].props.keys().copied());
        let (span, message, help) = match first {
            _ if !header.text.is_empty() => {
                let help = match self.speller.nearest(&header.text, props) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("add such a `prop` to `{type_name}`, or remove the column"),
                };
                (
                    header.span,
                    format!("`{type_name}` has no property {}, so this column is left out", quoted(&header.text)),
                    help,
                )
            }
            Some(first) => {
                (first.span, "this column has no header, so it is left out".into(), "give it a property's name".into())
            }
            None => return,
        };
        self.report(Diagnostic::warning("unread-data", span, message).help(help));
    }
}
