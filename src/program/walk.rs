//! Visiting the expressions inside an expression.

use super::{
    Bodies, Choosing, Expr, ExprKind, Journey, Local, Part, Program, Query, RuleKind, SetRef, Trigger, Type, TypeId,
};

/// Defines the visits once, for shared and for mutable access.
macro_rules! children {
    ($name:ident, $parts:ident, $set:ident $(, $mut:tt)?) => {
        impl Expr {
            /// Visits each expression directly inside this one.
            #[inline]
            pub(crate) fn $name<'a>(&'a $($mut)? self, visit: &mut impl FnMut(&'a $($mut)? Expr)) {
                use ExprKind::*;
                match & $($mut)? self.kind {
                    Const(_) | Literal(_) | Local(_) | Named(..) | Import | Stop | Loan(_) | MakeLand | Answer => {}
                    Let(_, a) | Assign(_, a) | Get(a, _) | Convert(a) | Not(a) | Unary(_, a) | Chance(a) | Mark(a)
                    | SinceLast(a) | Taken(a) | Debug(a) => visit(a),
                    Set(a, _, b) | OrElse(a, b) | Compare(_, a, b) | Binary(_, a, b) | Repeat(a, b) | Random(a, b)
                    | Add(a, _, b) | Remove(a, _, b) | Distance(a, b) => [a, b].into_iter().for_each(|e| visit(e)),
                    Related(a, b, c) => [a, b, c].into_iter().for_each(|e| visit(e)),
                    Return(a) | Create(_, _, a, _) | Fail(a) => a.into_iter().for_each(|e| visit(e)),
                    And(all) | Or(all) | Block(all) | Ask(_, all) | Call { args: all, .. } | Wording(_, all) | Fire(_, all, _) | Keyed(_, all) => {
                        all.into_iter().for_each(visit)
                    }
                    If(arms, rest) => {
                        arms.into_iter().flat_map(|(a, b)| [a, b]).for_each(&mut *visit);
                        rest.into_iter().for_each(|e| visit(e));
                    }
                    Weighted(total, arms, rest) => {
                        total.into_iter().for_each(|e| visit(e));
                        arms.into_iter().flat_map(|(a, b)| [a, b]).for_each(&mut *visit);
                        rest.into_iter().for_each(|e| visit(e));
                    }
                    Schedule { entity, year, captures, .. } => {
                        [entity, year].into_iter().for_each(|e| visit(e));
                        captures.into_iter().for_each(visit);
                    }
                    Each(query, a) | Fold(_, query, a) => {
                        let Query { limit, clauses, by, .. } = & $($mut)? **query;
                        limit.into_iter().chain(clauses).chain(by).for_each(&mut *visit);
                        visit(a);
                    }
                    Pick(query, choosing) => {
                        (& $($mut)? query.clauses).into_iter().for_each(&mut *visit);
                        if let Choosing::Highest(value) | Choosing::Weighted(value) = choosing {
                            visit(value);
                        }
                    }
                    Count(query) => (& $($mut)? query.clauses).into_iter().for_each(visit),
                    Draw(draw) | Exhausted(draw) => (& $($mut)? draw.context).into_iter().flat_map(|(_, args)| args).for_each(visit),
                    Travel(journey) => {
                        let Journey { ends, toll, .. } = & $($mut)? **journey;
                        ends.into_iter().chain(toll.into_iter().map(|toll| & $($mut)? toll.cost)).for_each(visit);
                    }
                    Text(parts) => $parts(parts, visit),
                    Record { parts, weight, .. } => {
                        $parts(parts, visit);
                        visit(weight);
                    }
                    Contains(set, a) => {
                        visit($set(set));
                        visit(a);
                    }
                    Size(set) => visit($set(set)),
                }
            }
        }

        fn $set(set: & $($mut)? SetRef) -> & $($mut)? Expr {
            let (SetRef::Prop(holder, _) | SetRef::Old(holder)) = set;
            holder
        }

        fn $parts<'a>(parts: &'a $($mut)? [Part], visit: &mut impl FnMut(&'a $($mut)? Expr)) {
            for part in parts {
                match part {
                    Part::Literal(_) | Part::Secret => {}
                    Part::Value(a) | Part::Mention(a) => visit(a),
                    Part::Set(set) => visit($set(set)),
                    Part::Link(a, parts) => {
                        visit(a);
                        $parts(parts, visit);
                    }
                    Part::Modified(parts, modifiers) => {
                        $parts(parts, visit);
                        modifiers.into_iter().flat_map(|(_, count)| count).for_each(&mut *visit);
                    }
                }
            }
        }
    };
}

children!(for_children, parts, holder);
children!(for_children_mut, parts_mut, holder_mut, mut);

impl Expr {
    /// Half of all expressions are these, which read nothing of the world, do nothing and hold no other.
    #[inline(always)]
    pub(crate) fn is_leaf(&self) -> bool {
        matches!(self.kind, ExprKind::Const(_) | ExprKind::Literal(_) | ExprKind::Local(_))
    }

    /// Visits this expression and all inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.for_children(&mut |child| if child.is_leaf() { visit(child) } else { child.walk(visit) });
    }

    /// Whether this expression, or any inside it, is as asked.
    pub(crate) fn any(&self, is: &dyn Fn(&Expr) -> bool) -> bool {
        let mut found = is(self);
        if !found {
            self.for_children(&mut |child| found = found || if child.is_leaf() { is(child) } else { child.any(is) });
        }
        found
    }

    /// Visits the locals that this expression itself reads, writes or declares, and not those inside it.
    pub(crate) fn for_own_locals(&mut self, visit: &mut dyn FnMut(&mut Local)) {
        use ExprKind::*;
        match &mut self.kind {
            Local(local) | Let(local, _) | Assign(local, _) | Create(_, local, ..) => visit(local),
            Each(query, _) | Pick(query, _) | Count(query) | Fold(_, query, _) => visit(&mut query.var),
            Travel(journey) => journey.toll.iter_mut().flat_map(|toll| &mut toll.step).for_each(visit),
            Draw(draw) => draw.forms.iter_mut().for_each(|(_, local)| visit(local)),
            _ => {}
        }
    }

    pub(crate) fn mentions(&self, local: Local) -> bool {
        self.any(&|e| matches!(e.kind, ExprKind::Local(read) if read == local))
    }

    /// How many counts and folds it is or holds.
    pub(crate) fn queries(&self) -> usize {
        let mut queries = 0;
        self.walk(&mut |e| queries += usize::from(matches!(e.kind, ExprKind::Count(_) | ExprKind::Fold(..))));
        queries
    }

    /// Another expression at the same place.
    pub(crate) fn with(&self, ty: Type, kind: ExprKind) -> Expr {
        Expr { kind, ty, span: self.span }
    }

    /// For an operand that the checker has found to be an entity.
    pub(crate) fn entity_type(&self) -> TypeId {
        match self.ty {
            Type::Entity(ty) => ty,
            // It never gives a value.
            _ => super::Schema::TIME,
        }
    }
}

impl Program {
    /// The statements with an effect in a routine, in the functions that it calls and, if asked, in the blocks that it
    /// schedules.
    pub(crate) fn statements(&self, routine: super::RoutineId, blocks: bool) -> Vec<&Expr> {
        use ExprKind::*;
        let (mut found, mut seen, mut pending) = (vec![], std::collections::BTreeSet::from([routine]), vec![routine]);
        while let Some(routine) = pending.pop() {
            self.routines[routine.index()].body.walk(&mut |e| {
                if matches!(
                    e.kind,
                    Set(..) | Add(..) | Remove(..) | Create(..) | Fire(..) | Schedule { .. } | MakeLand | Import
                ) {
                    found.push(e);
                }
                match e.kind {
                    Call { routine, .. } if seen.insert(routine) => pending.push(routine),
                    Schedule { block, .. } if blocks && seen.insert(block) => pending.push(block),
                    _ => {}
                }
            });
        }
        found
    }

    pub(crate) fn bodies(&self) -> Bodies<'_> {
        Bodies { schema: &self.schema, routines: &self.routines, contexts: &self.contexts }
    }

    pub(crate) fn change_triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.rules.iter().filter_map(|rule| match &rule.kind {
            RuleKind::Trigger(trigger) if !trigger.created => Some(trigger),
            _ => None,
        })
    }

    /// Visits every expression that is inside no other.
    pub(crate) fn for_roots<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.routines.iter().for_each(|routine| visit(&routine.body));
        self.contexts.iter().flat_map(|context| &context.holes).for_each(|(_, hole)| visit(hole));
        for rule in &self.rules {
            if let RuleKind::Trigger(trigger) = &rule.kind {
                trigger.clauses.iter().for_each(&mut *visit);
            }
        }
    }
}
