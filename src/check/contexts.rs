//! Guards and expression holes in tables, which read the variables at the place of drawing.
//!
//! Each is first *surveyed* with its variables unknown, which finds their names and every fault that does not depend
//! on them. It is then checked again for each list of types that a place of drawing gives those variables.

use std::sync::Arc;

use super::arguments::Drawn;
use super::effects::GUARD;
use super::scope::{Frame, Role};
use super::slots::{Applied, Binding, Modifiers};
use super::strings::text;
use super::types::{Ty, Typed, node};
use super::{Checker, Map};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::maps::dedup;
use crate::program::{Context, ContextId, Expr, ExprKind, RoutineId, Type, TypeId};
use crate::syntax::ast::{self, Name};
use crate::words::{Fix, HoleId, LoanDef, Modifier};

/// The most work on contexts in one load, in bytes of holes checked. Real stories need a few thousand.
const MAX_CONTEXT_WORK: usize = 8_000_000;
/// What a table, a variable or a hole counts for in that limit, besides its text.
const STEP_WORK: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Hole<'a> {
    Guard(&'a ast::Expr),
    /// The argument of a modifier.
    Count(&'a ast::Expr),
    Text(&'a ast::Hole),
    /// A slot whose table has parameters.
    Arguments(Drawn<'a>, Span),
    /// A modifier that is a function of the story.
    Own(RoutineId, Span),
}

/// The bindings of its entry that a hole reads.
type Borrowed<'a> = Vec<(&'a str, Binding)>;

/// What a table takes from the place of drawing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need<'a> {
    Variable(&'a str),
    /// `$old.p`, which is a value of its own if `$old` is a trigger's.
    Old(&'a str),
}

/// Each with a place that reads it.
type Needs<'a> = Map<Need<'a>, Span>;

/// What the holes of a table are checked for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Wanted {
    table: usize,
    /// The type of each need.
    types: Vec<Type>,
    /// The type of `$old`, if it is a trigger's. If not, the needs of its properties are left out.
    old: Option<TypeId>,
}

/// What a draw from a table can come to in its own entries.
#[derive(Clone, Default)]
pub(super) struct Reach<'a> {
    pub holes: Vec<(HoleId, Hole<'a>, Borrowed<'a>)>,
    pub slots: Vec<usize>,
    /// Tables drawn inside holes, each with the variables that the hole itself has declared by then.
    pub draws: Vec<(usize, Vec<&'a str>)>,
    /// Likewise those that `exhausted` is asked about.
    looks: Vec<(usize, Vec<&'a str>)>,
    variables: Needs<'a>,
    /// Every variable that a draw reads, at any depth, but for the table's own parameters. `None` if it has no context.
    needs: Option<Arc<Needs<'a>>>,
}

pub(super) struct Surveyed {
    pub id: HoleId,
    /// `None` if it has a fault.
    pub expr: Option<Expr>,
    /// Whether it reads a variable of the place of drawing, for which `expr` has only a stand-in.
    pub is_open: bool,
}

#[derive(Default)]
pub(super) struct Contexts<'a> {
    /// Each context, with the first place that draws it so.
    wanted: Map<Wanted, Span>,
    /// As many of those as are checked.
    pub typed: Vec<Context>,
    /// What the table being surveyed reaches.
    survey: Option<Reach<'a>>,
    /// That table.
    pub surveyed: usize,
    borrowed: Borrowed<'a>,
    /// What the piece being surveyed has borrowed.
    pub loans: Vec<LoanDef>,
    /// Whether the place being checked is in a table.
    pub in_table: bool,
    /// Whether the hole being surveyed has read an unknown variable.
    is_open: bool,
    holes: u32,
    work: usize,
}

impl<'a> Contexts<'a> {
    /// Notes an unknown variable, and tells whether it is one that the place of drawing is to give.
    pub(super) fn note_variable(&mut self, name: &'a Name) -> bool {
        self.is_open = true;
        self.survey
            .as_mut()
            .map(|reach| reach.variables.entry(Need::Variable(&name.text)).or_insert(name.span))
            .is_some()
    }

    /// The draw that was just surveyed prints nothing, so it makes no cycle.
    pub(super) fn only_looked(&mut self) {
        if let Some(reach) = &mut self.survey {
            reach.looks.extend(reach.draws.pop());
        }
    }

    pub(super) fn note_old_property(&mut self, name: &'a Name) {
        self.is_open = true;
        if let Some(reach) = &mut self.survey {
            reach.variables.entry(Need::Old(&name.text)).or_insert(name.span);
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn survey(&mut self, hole: Hole<'a>, reach: &mut Reach<'a>) -> Surveyed {
        let id = HoleId(self.contexts.holes);
        self.contexts.holes += 1;
        self.contexts.is_open = false;
        let reported = self.diagnostics.len();
        self.contexts.survey = Some(std::mem::take(reach));
        self.begin(Frame::default());
        self.declare_parameters(self.contexts.surveyed);
        let expr = self.table_hole(hole);
        self.end();
        *reach = self.contexts.survey.take().unwrap_or_default();
        let is_sound = self.diagnostics[reported..].iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        let borrowed = std::mem::take(&mut self.contexts.borrowed);
        reach.holes.extend(is_sound.then_some((id, hole, borrowed)));
        Surveyed { id, expr: is_sound.then_some(expr), is_open: self.contexts.is_open }
    }

    fn table_hole(&mut self, hole: Hole<'a>) -> Expr {
        self.contexts.in_table = true;
        let expr = match hole {
            Hole::Guard(guard) => self.pure(GUARD, |this| this.condition(guard)),
            Hole::Count(count) => self.in_hole(|this| this.modifier_count(count)),
            Hole::Text(hole) => {
                let known = |written: &'a ast::Modifier| {
                    Some((Applied::BuiltIn(Modifier::from_name(&written.name.text)?), written))
                };
                let applied = hole.modifiers.iter().map_while(known).collect();
                let (modifiers, mut parts) = (Modifiers { applied, ..Modifiers::default() }, vec![]);
                self.in_hole(|this| this.expression_hole(hole, &modifiers, &mut parts));
                text(parts, hole.span)
            }
            Hole::Arguments(drawn, span) => {
                let mut slot = self.in_hole(|this| this.draw(drawn, Fix::Fresh, Type::Text, span));
                if let ExprKind::Draw(draw) = &mut slot.kind {
                    draw.is_slot = true;
                }
                slot
            }
            Hole::Own(routine, span) => {
                let subject = node(ExprKind::Loan(None), Type::Text, span);
                text(vec![self.in_hole(|this| this.modify_by(routine, subject, span))], span)
            }
        };
        self.contexts.in_table = false;
        expr
    }

    /// A binding that a table's entry has made, which the generator keeps.
    pub(super) fn borrow(&mut self, name: &'a str, binding: Binding, form: Option<&Name>, span: Span) -> Typed {
        let table = form.map(|form| self.form(form));
        if table == Some(None) || binding.table.is_none() {
            return Typed::error(span);
        }
        let key = (binding.span, table.flatten());
        let id = self.tables.loans.get_index_of(&key).unwrap_or_else(|| self.tables.loans.insert_full(key).0) as u32;
        if self.contexts.survey.is_some() {
            self.contexts.borrowed.push((name, binding));
            self.contexts.loans.push(LoanDef {
                id,
                piece: 0,
                binding: name.into(),
                form: form.map(|form| form.text.clone()),
            });
        }
        node(ExprKind::Loan(Some(id)), Type::Text, span).into()
    }

    /// Counts work against the limit, and tells whether it may be done.
    fn spend(&mut self, work: usize, span: Span) -> bool {
        let before = self.contexts.work;
        self.contexts.work = before.saturating_add(work);
        if before <= MAX_CONTEXT_WORK && self.contexts.work > MAX_CONTEXT_WORK {
            let error = Diagnostic::error("too-complex", span, "the story's tables reach too many guards and holes");
            let error = error.note(format!(
                "each is checked for every table that reaches it and is drawn, up to {MAX_CONTEXT_WORK} bytes in all"
            ));
            self.report(error.help("draw from fewer of these tables directly, or move their holes into functions"));
        }
        self.contexts.work <= MAX_CONTEXT_WORK
    }

    /// Finds the variables that each table needs, those that it draws from first. A cycle takes several rounds.
    pub(super) fn find_needs(&mut self) {
        let count = self.tables.all.len();
        let (mut entered, mut ordered, mut order, mut has_cycle) =
            (vec![false; count], vec![false; count], vec![], false);
        let mut pending: Vec<_> = (0..count).rev().map(|table| (table, false)).collect();
        while let Some((table, is_ready)) = pending.pop() {
            if is_ready {
                ordered[table] = true;
                order.push(table);
            } else if std::mem::replace(&mut entered[table], true) {
                has_cycle |= !ordered[table];
            } else {
                let reach = &mut self.tables.all[table].reach;
                dedup(&mut reach.slots);
                let drawn = reach.slots.iter().chain(reach.draws.iter().chain(&reach.looks).map(|draw| &draw.0));
                pending.push((table, true));
                pending.extend(drawn.map(|&next| (next, false)));
            }
        }
        while order.iter().filter(|&&table| self.gather_needs(table)).count() > 0
            && has_cycle
            && self.spend(count * STEP_WORK, self.tables.all[order[0]].span)
        {}
        let has_needs: Vec<_> = self.tables.all.iter().map(|table| table.reach.needs.is_some()).collect();
        self.tables.all.iter_mut().for_each(|table| table.reach.slots.retain(|&slot| has_needs[slot]));
    }

    /// Tells whether it has found more.
    fn gather_needs(&mut self, table: usize) -> bool {
        let (all, reach) = (&self.tables.all, &self.tables.all[table].reach);
        let (mut needs, mut work) = (reach.variables.clone(), 0);
        let slots = reach.slots.iter().map(|&slot| (slot, &[][..]));
        let draws = reach.draws.iter().chain(&reach.looks).map(|(drawn, declared)| (*drawn, &declared[..]));
        for (drawn, declared) in slots.chain(draws) {
            let is_declared =
                |need: &Need| matches!(need, Need::Variable(name) if declared.binary_search(name).is_ok());
            let Some(more) = &all[drawn].reach.needs else { continue };
            work += more.len() * STEP_WORK;
            if self.contexts.work + work <= MAX_CONTEXT_WORK {
                for (&need, &span) in more.iter().filter(|(need, _)| !is_declared(need)) {
                    needs.entry(need).or_insert(span);
                }
            }
        }
        all[table].parameters.iter().for_each(|(name, _)| _ = needs.shift_remove(&Need::Variable(&name.text)));
        let has_context = !reach.holes.is_empty()
            || !all[table].parameters.is_empty()
            || reach.slots.iter().any(|&slot| all[slot].reach.needs.is_some());
        let has_grown = has_context && reach.needs.as_ref().is_none_or(|known| known.len() < needs.len());
        self.spend(work, self.tables.all[table].span);
        if has_grown {
            self.tables.all[table].reach.needs = Some(Arc::new(needs));
        }
        has_grown
    }

    /// The context for a draw from this place, and the values of its variables.
    pub(super) fn context(&mut self, table: usize, span: Span) -> Option<(ContextId, Vec<Expr>)> {
        if self.contexts.survey.is_some() {
            let mut declared =
                Vec::from_iter(self.spend(self.scope.len() * STEP_WORK, span).then(|| self.scope.names())?);
            declared.sort();
            self.contexts.survey.as_mut()?.draws.push((table, declared));
            return None;
        }
        let needs = self.tables.all[table].reach.needs.clone()?;
        self.spend(needs.len() * STEP_WORK, span).then_some(())?;
        let old = needs.contains_key(&Need::Variable("old")).then(|| self.scope.find("old")).flatten();
        let old = old.filter(|&index| self.scope.get(index).role == Role::Old);
        let (mut values, mut missing, mut is_sound) = (vec![], vec![], true);
        for (&need, &read) in needs.iter() {
            let value = match (need, old) {
                (Need::Old(_), None) => continue,
                (Need::Old(name), Some(old)) => self.old_property(old, &Name { text: name.into(), span: read }, span),
                (Need::Variable(name), _) => match self.scope.find(name) {
                    Some(index) => {
                        self.index_lent(table, read, index);
                        self.read_variable(index, span)
                    }
                    None => {
                        missing.push((name, read));
                        continue;
                    }
                },
            };
            is_sound &= value.ty != Ty::Error;
            values.push(if value.ty == Ty::Null { self.convert(value, Ty::TEXT) } else { value.expr });
        }
        if !is_sound || !missing.is_empty() {
            self.report_missing(table, &missing, span);
            return None;
        }
        let old = old.and_then(|old| match self.scope.get(old).ty {
            Ty::Is(Type::Entity(id)) => Some(id),
            _ => None,
        });
        let types = values.iter().map(|value| value.ty).collect();
        let wanted = self.contexts.wanted.entry(Wanted { table, types, old });
        let id = ContextId((self.story.map_or(0, |story| story.contexts.len()) + wanted.index()) as u32);
        wanted.or_insert(span);
        Some((id, values))
    }

    fn report_missing(&mut self, table: usize, missing: &[(&str, Span)], span: Span) {
        /// How many variables one error names.
        const MAX_NAMED: usize = 5;
        let Some(&(first, _)) = missing.first() else { return };
        let missing = &missing[..missing.len().min(MAX_NAMED)];
        let names: Vec<_> = missing.iter().map(|(name, _)| format!("`${name}`")).collect();
        let message =
            format!("the table `{}` reads {}, which this place lacks", self.tables.all[table].name, names.join(", "));
        let mut error = Diagnostic::error("missing-context", span, message).label("drawn here");
        error.related = missing.iter().map(|&(name, read)| (read, format!("`${name}` is read here"))).collect();
        self.report(error.help(match self.speller.nearest(first, self.scope.names()) {
            _ if first == "old" => "`$old` exists only in a trigger that reacts to a change".into(),
            Some(near) => format!("here there is `${near}`; use one name in both places"),
            None => format!("a table reads the variables where it is drawn: write `var ${first} = …` before the draw"),
        }));
    }

    /// Checks the holes of each context. One that draws adds more to do.
    pub(super) fn check_contexts(&mut self) {
        let mut last_seen = vec![usize::MAX; self.tables.all.len()];
        while let Some((key, &place)) = self.contexts.wanted.get_index(self.contexts.typed.len()) {
            let (index, Wanted { table, types, old }) = (self.contexts.typed.len(), key.clone());
            let needs = self.tables.all[table].reach.needs.clone().unwrap_or_default();
            let reported = self.diagnostics.len();
            self.begin(Frame::default());
            self.declare_parameters(table);
            let params = (self.tables.all[table].parameters.len() + types.len()) as u32;
            let given = needs.iter().filter(|(need, _)| old.is_some() || matches!(need, Need::Variable(_)));
            for ((&need, &span), &ty) in given.zip(&types) {
                self.declare_need(need, span, ty, old);
            }
            let mut holes = vec![];
            let mut pending = vec![table];
            while let Some(table) = pending.pop().filter(|_| self.spend(STEP_WORK, place)) {
                if std::mem::replace(&mut last_seen[table], index) != index {
                    pending.extend(&self.tables.all[table].reach.slots);
                    self.context_holes(table, place, &mut holes);
                }
            }
            let locals = self.end().finish(&[], holes.iter_mut().map(|(_, expr)| expr));
            holes.sort_by_key(|hole| hole.0);
            self.contexts.typed.push(Context { params, locals, holes });
            // In a cycle of tables, which is reported as that, what each needs is not known.
            let found = self.diagnostics.split_off(reported).into_iter();
            let found = found.filter(|found| !matches!(found.code, "missing-context" | "unknown-variable"));
            let label = format!("for this draw of `{}`", self.tables.all[table].name);
            self.diagnostics.extend(found.map(|found| found.related(place, &label)));
        }
    }

    fn declare_need(&mut self, need: Need<'a>, span: Span, ty: Type, old: Option<TypeId>) {
        match need {
            Need::Variable(name) => {
                let role = if name == "old" && old.is_some() { Role::Old } else { Role::Context };
                self.declare_variable(name, span, Ty::Is(ty), role);
            }
            Need::Old(name) => {
                let (local, prop) = (self.frame.local(ty), old.and_then(|id| self.types[id.index()].props.get(name)));
                self.frame.olds.extend(prop.map(|&prop| (prop, local)));
            }
        }
    }

    fn context_holes(&mut self, table: usize, place: Span, holes: &mut Vec<(HoleId, Expr)>) {
        for (id, hole, borrowed) in self.tables.all[table].reach.holes.clone() {
            let span = match hole {
                Hole::Guard(expr) | Hole::Count(expr) => expr.span,
                Hole::Text(hole) => hole.span,
                Hole::Arguments(_, span) | Hole::Own(_, span) => span,
            };
            if self.spend(STEP_WORK + span.end.saturating_sub(span.start) as usize, place) {
                borrowed.into_iter().for_each(|(name, binding)| self.holes.bind(name, binding));
                holes.push((id, self.table_hole(hole)));
                self.holes.end_bindings(0);
            }
        }
    }
}
