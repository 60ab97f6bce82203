//! Judges a probe by all that it can come to.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::maps::Set;
use crate::program::{Expr, ExprKind, Part, Probe, PropId, SetRef, Type};

impl Checker<'_> {
    /// Finds which `@display` lists read secrets, once every routine and context is checked.
    pub(super) fn judge_displays(&mut self) {
        let mut displays = std::mem::take(&mut self.displays);
        let is_secret = |probe: &Probe| self.reach(&probe.routine.body).into_iter().any(|e| self.reads_secret(e));
        for display in &mut displays {
            (display.secret_list, display.secret_format) =
                (is_secret(&display.list), display.format.as_deref().is_some_and(is_secret));
        }
        self.displays = displays;
    }

    pub(super) fn refuse_unreadable(&mut self, body: &Expr) {
        if let Some((read, why)) = self.reach(body).into_iter().find_map(|e| Some((e.span, why_unreadable(e)?))) {
            let error = Diagnostic::error("impure-query", body.span, why).help("have the story keep it in a property");
            self.report(if body.span.start > read.end { error.related(read, "it is read here") } else { error });
        }
    }

    /// Every expression that a routine may evaluate, through calls and tables.
    fn reach<'e>(&'e self, root: &'e Expr) -> Vec<&'e Expr> {
        let (all_routines, all_contexts) =
            self.story.map_or((&self.routines, &self.contexts.typed), |story| (&story.routines, &story.contexts));
        let (mut routines, mut contexts) = (Set::default(), Set::default());
        let (mut pending, mut all) = (vec![root], vec![]);
        while let Some(root) = pending.pop() {
            root.walk(&mut |e| {
                all.push(e);
                match &e.kind {
                    ExprKind::Call { routine, .. } if routines.insert(*routine) => {
                        pending.push(&all_routines[routine.index()].body);
                    }
                    ExprKind::Draw(draw) => {
                        let fresh = draw.context.iter().filter(|(id, _)| contexts.insert(*id));
                        let holes = fresh.filter_map(|(id, _)| all_contexts.get(id.index())).flat_map(|it| &it.holes);
                        pending.extend(holes.map(|(_, hole)| hole));
                    }
                    _ => {}
                }
            });
        }
        all
    }

    fn reads_secret(&self, e: &Expr) -> bool {
        use ExprKind::*;
        let hidden = |ty: Type| matches!(ty, Type::Entity(id) if self.schema.types[id.index()].secret);
        let secret = |prop: &PropId| self.props[prop.index()].secret || hidden(self.schema.props[prop.index()].ty);
        hidden(e.ty)
            || match &e.kind {
                Get(_, prop) | Contains(SetRef::Prop(_, prop), _) | Size(SetRef::Prop(_, prop)) => secret(prop),
                Each(query, _) | Pick(query, _) | Count(query) | Fold(_, query, _) => hidden(Type::Entity(query.ty)),
                Related(of, ..) => self.schema.types[of.entity_type().index()].parents.iter().any(secret),
                Text(parts) => prints_set(parts, &secret),
                _ => false,
            }
    }
}

fn prints_set(parts: &[Part], which: &dyn Fn(&PropId) -> bool) -> bool {
    parts.iter().any(|part| match part {
        Part::Set(SetRef::Prop(_, prop)) => which(prop),
        Part::Link(_, parts) | Part::Modified(parts, _) => prints_set(parts, which),
        _ => false,
    })
}

/// What a run knows besides its entities is in no ledger, so no request may read it.
fn why_unreadable(e: &Expr) -> Option<&'static str> {
    match e.kind {
        ExprKind::SinceLast(_) => {
            Some("`since_last` reads the marks of the rule that it is in, and this is in no rule")
        }
        ExprKind::Exhausted(_) => Some("`exhausted` reads what tables have given, which only the story's rules can"),
        _ => None,
    }
}
