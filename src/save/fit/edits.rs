//! Tells of the edits that need no fitting: to a rule's body, a table's entries, a param's value.

use super::Fitting;
use crate::check::keyword;
use crate::compile::Loaded;
use crate::load;
use crate::maps::Map;
use crate::save::files::Written;
use crate::source::Source;
use crate::syntax::ast::{self, DefinitionKind};
use crate::syntax::{fingerprint, slice};
use crate::words::Rng;

/// By kind and name, a hash of each definition but for that name, and what it `@was`.
fn bodies<'a>(source: &Source, tree: &'a ast::Story) -> Map<(&'static str, String), (u64, Vec<String>)> {
    let mut all = Map::default();
    let mut add = |prefix: &str, it: &'a ast::Definition| {
        let attributes =
            it.attributes.iter().filter(|attribute| attribute.name.text != "was").map(|attribute| attribute.span);
        let parts = attributes.chain([crate::diagnostic::Span { start: it.name.span.end, end: it.span.end }]);
        let hash = parts.fold(0_u64, |hash, part| hash.rotate_left(7) ^ fingerprint(source.text(), part));
        // The lines of an imported list lie in another file.
        let entries = if let DefinitionKind::Table(_, entries) = &it.kind { &entries[..] } else { &[] };
        let lines = entries.iter().filter(|entry| it.span.to(entry.span) != it.span);
        let hash = lines.fold(hash, |hash, line| hash.rotate_left(7) ^ Rng::label(slice(source.text(), line.span)));
        all.insert((keyword(it), format!("{prefix}{}", it.name.text)), (hash, ast::former_names(&it.attributes)));
    };
    for definition in &tree.definitions {
        match &definition.kind {
            DefinitionKind::Entity(entity) => {
                entity.methods.iter().for_each(|it| add(&format!("{}.", definition.name.text), it))
            }
            DefinitionKind::Enum(_) | DefinitionKind::Data(_) => {}
            _ => add("", definition),
        }
    }
    all
}

impl Fitting {
    pub(super) fn note_edits(&mut self, story: &Loaded, written: &Written) {
        let (contents, limits) = (self.contents.clone(), story.limits);
        let (then, mut source) = (&contents.last().story, contents.last().story.source());
        let (tree, _) = load::read_as(then.edition, &mut source, Some(then), limits.source_bytes, limits.nesting);
        let mut before = bodies(&source, &tree.unwrap_or_default());
        // Rules are told of as they are matched.
        let is_rule = |kind| matches!(kind, "event" | "trigger");
        for ((kind, name), (hash, was)) in bodies(&story.source, story.tree.borrow_owner()) {
            match [&name]
                .into_iter()
                .chain(was.iter().rev())
                .find_map(|name| before.shift_remove(&(kind, name.clone())))
            {
                Some((old, _)) if old != hash && kind == "fate" => {
                    self.report.note(
                        "edited",
                        kind,
                        &name,
                        "is edited, and binds again from the first time that it holds",
                    );
                }
                None if kind == "fate" => {
                    self.report.note("added", kind, &name, "is new, and binds from the first time that it holds")
                }
                Some((old, _)) if old != hash => self.report.note("edited", kind, &name, "is edited"),
                None if !is_rule(kind) => self.report.note("added", kind, &name, "is new"),
                _ => {}
            }
        }
        before
            .keys()
            .filter(|(kind, _)| !is_rule(kind))
            .for_each(|(kind, name)| self.report.note("removed", kind, name, "is gone"));
        for (name, value) in written.params.iter().filter(|param| !then.params.contains(param)) {
            self.report.note("edited", "param", name, format_args!("is set to {value}"));
        }
    }
}
