//! The routines by which a host reads a world.

use super::emit::Exit;
use super::op::{Op, Stream};
use super::{Compiler, Loaded};
use crate::diagnostic::Diagnostic;
use crate::plan::Planner;
use crate::program::{Comparison, Expr, ExprKind, Local, Part, Probe, Schema, Type};
use crate::world::Store;

impl Loaded {
    /// Compiles a probe for one world, which takes in the strings and the indexes that it names. The code starts at 0.
    /// It shares no function, plan or index with the rules, so running it does not even change the steps that they take.
    pub(crate) fn compile_probe(&self, probe: &Probe, store: &mut Store) -> Result<Loaded, Box<Diagnostic>> {
        let shape = (&self.blueprint.layout, &self.survey.read_counts[..]);
        let planner = Planner::new(&self.program, shape, (&mut store.texts, &mut store.specs), true);
        let mut compiler =
            Compiler { contexts: &probe.contexts, ..Compiler::new(&self.program, &self.survey, planner) };
        compiler.probe(probe);
        let (code, reversed) = compiler.complete()?;
        store.admit(&reversed);
        Ok(Loaded { common: self.common.clone(), limits: self.limits, code })
    }
}

impl<'a> Compiler<'a> {
    /// A value ends in the first register, and matches in the machine's only list.
    fn probe(&mut self, probe: &'a Probe) {
        let routine = &probe.routine;
        let mut locals = routine.locals.clone();
        let body = self.inlined(&routine.body, &mut locals, None);
        self.begin(None, &locals, routine.params, Exit::Function, Stream::Prose);
        if let ExprKind::Each(query, _) = &body.kind {
            self.listing(query);
            self.bind(self.body.stop);
            self.emit(body.span, Op::Leave);
        } else {
            self.finish(&body, routine.result);
        }
    }
}

/// A default name is stored only while the story reads names as text, so a probe makes those that it does not find.
pub(super) fn spell_default_names(schema: &Schema, e: &mut Expr, locals: &mut Vec<Type>) {
    // No default name can equal such a text, and an index can serve the comparison as it stands.
    let is_no_default = |e: &Expr| matches!(&e.kind, ExprKind::Literal(text) if !text.ends_with(char::is_numeric));
    if let ExprKind::Compare(Comparison::Eq | Comparison::Ne, a, b) = &mut e.kind
        && let (ExprKind::Get(entity, _), true) = (&mut a.kind, is_no_default(b))
    {
        return spell_default_names(schema, entity, locals);
    }
    e.for_children_mut(&mut |child| spell_default_names(schema, child, locals));
    let ExprKind::Get(entity, prop) = &e.kind else { return };
    if *prop != schema.types[entity.entity_type().index()].name_prop {
        return;
    }
    let local = Local(locals.len() as u32);
    locals.push(entity.ty);
    let held = || Box::new(e.with(entity.ty, ExprKind::Local(local)));
    let text = |kind| e.with(Type::Text, kind);
    let printed = (e.with(Type::Bool, ExprKind::Convert(held())), text(ExprKind::Text(vec![Part::Value(*held())])));
    let name =
        ExprKind::OrElse(text(ExprKind::Get(held(), *prop)).into(), text(ExprKind::If(vec![printed], None)).into());
    *e = text(ExprKind::Block(vec![e.with(Type::Void, ExprKind::Let(local, entity.clone())), text(name)]));
}
