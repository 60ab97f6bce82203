//! `Place:'Aldmere'` in a story, and the warning for a name that nothing gives.

use super::Checker;
use super::types::{Typed, node};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::maps::Set;
use crate::program::{Expr, ExprKind, Part, PropId, Type, TypeId};
use crate::syntax::quoted;
use crate::words::PieceDef;

/// How a story names the entities of one type.
#[derive(Default)]
struct Naming<'e> {
    names: Set<&'e str>,
    /// Strings with holes, each as the runs of text around those.
    patterns: Vec<Vec<String>>,
}

/// Whether filling the gaps between some runs of text could give a name.
fn fits(pattern: &[String], name: &str) -> bool {
    let [first, middle @ .., last] = pattern else { return pattern.concat() == name };
    let inner = name.strip_prefix(&**first).and_then(|rest| rest.strip_suffix(&**last));
    inner.and_then(|inner| middle.iter().try_fold(inner, |rest, run| Some(rest.split_once(&**run)?.1))).is_some()
}

/// `None` stands for a hole. A string of holes alone says nothing of what it gives.
fn pattern<'e>(pieces: impl Iterator<Item = Option<&'e str>>) -> Option<Vec<String>> {
    let mut runs = vec![String::new()];
    for piece in pieces {
        match piece {
            Some(text) => runs.last_mut()?.push_str(text),
            None => runs.push(String::new()),
        }
    }
    runs.iter().any(|run| !run.is_empty()).then_some(runs)
}

fn literal(piece: &PieceDef) -> Option<&str> {
    if let PieceDef::Literal(text) = piece { Some(text) } else { None }
}

impl<'e> Naming<'e> {
    fn add(&mut self, e: &'e Expr) {
        let text = |part: &'e Part| if let Part::Literal(text) = part { Some(&**text) } else { None };
        match &e.kind {
            ExprKind::Literal(name) => _ = self.names.insert(name),
            ExprKind::Text(parts) => self.patterns.extend(pattern(parts.iter().map(text))),
            _ => {}
        }
    }

    fn could_give(&self, name: &str) -> bool {
        self.names.contains(name) || self.patterns.iter().any(|pattern| fits(pattern, name))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn first_named(&mut self, ty: TypeId, name: &'a str, span: Span) -> Typed {
        if self.schema.types[ty.index()].singleton {
            let error = Diagnostic::error("not-an-entity", span, "a singleton's entity needs no name to find it");
            self.report(error.help(Help::write("", format!("#{}", self.type_name(ty)))));
        } else if self.story.is_none() {
            self.schema.types[ty.index()].named.insert(name.into());
            self.named.push((ty, name, span));
        }
        node(ExprKind::Named(ty, name.into()), Type::Entity(ty), span).into()
    }

    pub(super) fn warn_of_unknown_names(&mut self) {
        let mut warnings = vec![];
        for ty in Set::from_iter(self.named.iter().map(|named| named.0)) {
            let (naming, type_name) = (self.naming(ty), self.type_name(ty));
            for &(_, name, span) in self.named.iter().filter(|it| it.0 == ty && !naming.could_give(it.1)) {
                let message = format!("nothing gives a `{type_name}` the name {}", quoted(name));
                let help = match self.speller.nearest(name, naming.names.iter().copied()) {
                    Some(near) => format!("did you mean {}?", quoted(near)),
                    None => {
                        format!("create it first, as in `create {type_name} $v: '…'`, or give it a row in a data file")
                    }
                };
                warnings.push(Diagnostic::warning("never-named", span, message).help(help));
            }
        }
        self.diagnostics.extend(warnings);
    }

    /// If any name of the type is worked out, any string of the story may come to be one.
    fn naming(&self, ty: TypeId) -> Naming<'_> {
        let (mut naming, mut is_worked_out) = (Naming::default(), false);
        let name_prop = self.schema.types[ty.index()].name_prop;
        for routine in &self.routines {
            routine.body.walk(&mut |e| {
                let name = match &e.kind {
                    ExprKind::Create(created, _, Some(name), _) if *created == ty => name,
                    ExprKind::Set(_, prop, name) if *prop == name_prop => name,
                    _ => return,
                };
                naming.add(name);
                is_worked_out |= !matches!(name.kind, ExprKind::Literal(_));
            });
        }
        let is_text = |prop: PropId| is_worked_out && self.schema.props[prop.index()].ty == Type::Text;
        let cells = self.data.cells.iter().filter(|&&(prop, _)| prop == name_prop || is_text(prop));
        naming.names.extend(cells.map(|&(_, text)| self.data.text(text)));
        if is_worked_out {
            self.routines.iter().for_each(|routine| routine.body.walk(&mut |e| naming.add(e)));
            for entry in self.tables.pools.iter().flat_map(|pool| &pool.entries) {
                match &entry.pieces[..] {
                    [PieceDef::Literal(name)] => _ = naming.names.insert(name),
                    pieces => naming.patterns.extend(pattern(pieces.iter().map(literal))),
                }
            }
        }
        naming
    }
}
