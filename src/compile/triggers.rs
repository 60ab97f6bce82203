//! Triggers, and what they need to know of each write.

use super::Compiler;
use super::code::{Old, TriggerCode, Watchers, prop_bit};
use super::emit::Exit;
use super::op::{Op, Stream, Watch};
use super::watched::Note;
use crate::edition::Edition;
use crate::maps::dedup;
use crate::program::{Expr, ExprKind, Local, Program, PropId, RuleId, SetRef, Trigger, Type, TypeId};

/// The register of a trigger's entity.
const CHANGED: Local = Local(0);

/// By property: whether anything but its size is asked of an old set.
fn old_members_read(program: &Program) -> Vec<bool> {
    let mut reads = vec![0_i64; program.schema.props.len()];
    let mut count = |ty: Type, by: i64| {
        if let Type::OldSet(prop) = ty {
            reads[prop.index()] += by;
        }
    };
    program.for_roots(&mut |root| {
        root.walk(&mut |e| match &e.kind {
            ExprKind::Size(SetRef::Old(set)) => count(set.ty, -1),
            ExprKind::Schedule { captures, .. } => captures.iter().for_each(|capture| count(capture.ty, -1)),
            _ => count(e.ty, 1),
        });
    });
    reads.into_iter().map(|reads| reads > 0).collect()
}

impl<'a> Compiler<'a> {
    pub(super) fn watch(&mut self) {
        let (program, schema) = (self.program, &self.program.schema);
        self.watches = vec![Watch::Nothing; schema.props.len()];
        self.code.watchers.resize_with(schema.types.len(), Watchers::default);
        let mut floors = vec![Watch::Nothing; schema.types.len()];
        let mut members_read = None;
        for trigger in program.change_triggers() {
            let floor = &mut floors[trigger.ty.index()];
            *floor = (*floor).max(if trigger.watched.is_empty() { Watch::Value } else { Watch::Order });
            for prop in trigger.watched.iter().chain(&trigger.olds) {
                let is_set = schema.props[prop.index()].is_set;
                let members = is_set && members_read.get_or_insert_with(|| old_members_read(program))[prop.index()];
                self.watches[prop.index()] = if members { Watch::Members } else { Watch::Value };
            }
        }
        for (watch, prop) in self.watches.iter_mut().zip(&schema.props) {
            *watch = (*watch).max(floors[prop.owner.index()]);
        }
    }

    pub(super) fn trigger(&mut self, rule: RuleId, trigger: &'a Trigger) {
        let id = self.program.rules[rule.index()].routine;
        let routine = &self.program.routines[id.index()];
        let mut locals = routine.locals.clone();
        let body = self.inlined(&routine.body, &mut locals, Some(CHANGED));
        let clauses = trigger.clauses.iter().map(|it| self.inlined(it, &mut locals, Some(CHANGED)).into_owned());
        let clauses: Vec<_> = clauses.collect();
        let (tests, clauses) = match (self.options.plain, self.watched.is_on) {
            (true, _) => (vec![], clauses),
            (_, true) => (self.watched_tests(&clauses, locals.len(), CHANGED), clauses),
            _ => self.planner.prefilter(&clauses, CHANGED),
        };
        self.begin(Some(id), &locals, routine.params, Exit::Firing, Stream::Fate);
        let reject = self.label();
        self.note(trigger.span, Note::Enter { in_prose: false }, [0; 2]);
        clauses.iter().for_each(|clause| self.trigger_clause(clause, reject));
        self.emit(self.program.rules[rule.index()].span, Op::Accept);
        self.note(trigger.span, Note::Accept, [0; 2]);
        self.finish(&body, Type::Void);
        self.bind(reject);
        self.note(trigger.span, Note::Reject, [0; 2]);
        self.emit(body.span, Op::Reject);

        let olds = trigger.olds.iter().map(|&prop| self.old(prop)).collect();
        let mask = trigger.watched.iter().map(|&prop| prop_bit(prop)).reduce(|a, b| a | b).unwrap_or(u64::MAX);
        let seen_once = match self.program.edition {
            Edition::First => 0,
            Edition::Current => trigger.olds.iter().fold(mask, |bits, &prop| bits | prop_bit(prop)),
        };
        let (schema, any_change) = (&self.program.schema, !trigger.created && trigger.watched.is_empty());
        let props = schema.types[trigger.ty.index()].props.iter().copied();
        let secrets = props.filter(|&prop| any_change && schema.is_secret(prop)).collect();
        let watchers = &mut self.code.watchers[trigger.ty.index()];
        let list = if trigger.created { &mut watchers.on_created } else { &mut watchers.on_changed };
        list.push(TriggerCode { rule, mask, watched: trigger.watched.clone(), seen_once, tests, olds, secrets });
    }

    /// An entity's place in a changeset matters only if the firing also makes a watched write to it. Where the body is
    /// the whole firing, that can be ruled out for most types.
    pub(super) fn noted_types(&self, body: &Expr) -> Option<Vec<TypeId>> {
        let (schema, mut types, mut calls) = (&self.program.schema, vec![], false);
        body.walk(&mut |e| match e.kind {
            ExprKind::Set(_, prop, _) | ExprKind::Add(_, prop, _) | ExprKind::Remove(_, prop, _) => {
                types.extend((self.watches[prop.index()] > Watch::Order).then_some(schema.props[prop.index()].owner));
            }
            ExprKind::Create(ty, ..) if schema.types[ty.index()].singleton => types.push(ty),
            ExprKind::Call { .. } => calls = true,
            _ => {}
        });
        dedup(&mut types);
        (self.body.exit == Exit::Firing && !calls && !self.options.plain).then_some(types)
    }

    pub(super) fn watch_here(&self, prop: PropId) -> Watch {
        let owner = self.program.schema.props[prop.index()].owner;
        let is_moot = self.noted_types.as_ref().is_some_and(|types| types.binary_search(&owner).is_err());
        Some(self.watches[prop.index()]).filter(|&watch| watch != Watch::Order || !is_moot).unwrap_or_default()
    }

    fn old(&self, prop: PropId) -> Old {
        let column = (!self.program.schema.props[prop.index()].is_set).then(|| self.planner.layout.column(prop));
        Old { prop, column, watch: self.watches[prop.index()] }
    }
}
