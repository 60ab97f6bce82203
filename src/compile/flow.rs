//! Statements, and the expressions that hold them: blocks, arms, loops and calls.

use super::emit::Exit;
use super::op::{Op, Pc, Reg};
use super::value::{fixed, float, register};
use super::watched::Note;
use super::{Compiler, Job};
use crate::diagnostic::Span;
use crate::program::value::to_float;
use crate::program::{Binary, Comparison, Expr, ExprKind, RoutineId, Type};
use crate::world::ledger::Arguments;

fn is_stop(e: &Expr) -> bool {
    match &e.kind {
        ExprKind::Block(all) => matches!(&all[..], [only] if is_stop(only)),
        kind => matches!(kind, ExprKind::Stop),
    }
}

impl Compiler<'_> {
    /// Compiles an expression for its effects.
    pub(super) fn run(&mut self, e: &Expr) {
        self.scratch(|this| this.stated(e, |this| this.flow(e, None)));
    }

    fn eval(&mut self, e: &Expr, to: Option<Reg>) {
        match to {
            Some(to) => self.value(e, to),
            None => self.run(e),
        }
    }

    pub(super) fn flow(&mut self, e: &Expr, to: Option<Reg>) {
        use ExprKind::*;
        match &e.kind {
            Block(all) => self.block(all, to.filter(|_| e.ty != Type::Void)),
            If(arms, otherwise) => self.arms(e, arms.iter().map(|(test, arm)| (test, arm)), otherwise.as_deref(), to),
            Weighted(total, arms, otherwise) => self.weighted(e, total.as_deref(), arms, otherwise.as_deref(), to),
            Call { routine, args, method } => self.call(e, *routine, args, *method, to),
            Let(local, value) => {
                self.value(value, local.0);
                self.declare(local.0, value.ty);
                self.note_assignment(e, *local);
            }
            Assign(local, value) if Self::writes_last(value) && !self.watched.is_on => self.value(value, local.0),
            Assign(local, value) => {
                let from = self.operand(value);
                self.emit(e.span, Op::Move { to: local.0, from });
                self.note_assignment(e, *local);
            }
            Repeat(count, body) => self.repeat(count, body),
            Each(query, body) => self.each(query, body),
            Stop => self.emit(e.span, Op::Jump { then: self.body.stop }),
            Return(value) => self.give(value.as_deref(), None, e.span),
            Fire(rule, args, routine) => {
                let is_twin = *routine != self.program.rules[rule.index()].routine;
                let entry = self.entry(if is_twin { Job::Firing(*routine) } else { Job::Rule(*rule) });
                let (args, secret) = (self.row(args), self.program.secrecy.is_covert(*routine));
                let hidden = self.program.secrecy.secret_arguments(*routine);
                let secret_args = hidden.fold(0, |bits, at| bits | Arguments::bit(at));
                self.emit(e.span, Op::Fire { rule: *rule, entry, secret, args, secret_args });
            }
            Schedule { entity, year, in_days, block, captures } => {
                let args = self.row([&**entity, year].into_iter().chain(captures));
                let block = self.block_unit(*block);
                self.note(e.span, Note::Schedule { ty: entity.entity_type(), in_days: *in_days }, [args, args + 1]);
                self.emit(e.span, Op::Schedule { block, in_days: *in_days, args });
            }
            Set(entity, prop, value) => self.set(e, entity, *prop, value),
            Create(ty, local, name, stance) => self.create(e, *ty, *local, name.as_deref(), *stance),
            Add(entity, prop, member) => self.put(e, entity, *prop, member, true),
            Remove(entity, prop, member) => self.put(e, entity, *prop, member, false),
            Record { parts, weight, tags } => self.record(e, parts, weight, tags),
            MakeLand => self.emit(e.span, Op::MakeLand),
            Mark(entity) => {
                let op = Op::Mark { ty: entity.entity_type(), entity: self.operand(entity) };
                self.emit(e.span, op);
            }
            Taken(holder) => self.aside(|this| {
                let entity = this.operand(holder);
                this.declare(entity, holder.ty);
                this.emit(e.span, Op::Taken { ty: holder.entity_type(), entity });
            }),
            Import => self.emit(e.span, Op::Import),
            Fail(shown) => {
                let shown = shown.as_ref().map(|text| self.operand(text));
                self.emit(e.span, Op::Fail { shown });
            }
            Debug(text) => {
                let text = self.operand(text);
                self.emit(e.span, Op::Debug { text });
            }
            _ => _ = self.operand(e),
        }
    }

    fn block(&mut self, all: &[Expr], to: Option<Reg>) {
        let Some((last, first)) = all.split_last() else { return };
        first.iter().for_each(|step| self.run(step));
        // Only the `else` of a pick comes before a stop.
        if matches!(last.kind, ExprKind::Stop) && !first.is_empty() {
            self.emit(last.span, Op::Excuse);
        }
        self.eval(last, to);
    }

    /// Leaves the routine, with a value or after some last steps.
    pub(super) fn give(&mut self, value: Option<&Expr>, steps: Option<&Expr>, span: Span) {
        steps.into_iter().for_each(|steps| self.run(steps));
        let value = value.map_or(0, |value| self.operand(value));
        if let Some(list) = self.body.list {
            self.emit(span, Op::Release { list });
        }
        if self.body.exit == Exit::Firing {
            self.note(span, Note::End { stopped: false }, [0; 2]);
        }
        self.emit(span, if self.body.exit == Exit::Firing { Op::End { stopped: false } } else { Op::Return { value } });
    }

    fn arms<'e>(
        &mut self,
        e: &Expr,
        arms: impl ExactSizeIterator<Item = (&'e Expr, &'e Expr)>,
        otherwise: Option<&Expr>,
        to: Option<Reg>,
    ) {
        let (to, past, count) = (to.filter(|_| e.ty != Type::Void), self.label(), arms.len());
        let mut scope = None;
        for (at, (test, arm)) in (1..).zip(arms) {
            let next = self.label();
            if is_stop(arm) {
                self.test(test, true, self.body.stop);
            } else {
                self.test(test, false, next);
                self.aside(|this| this.eval(arm, to));
                if !arm.leaves() && (at < count || otherwise.is_some() || to.is_some()) {
                    self.emit(arm.span, Op::Jump { then: past });
                }
            }
            // The first test always runs, so the variable of a pick in it lasts.
            scope.get_or_insert(self.body.scope);
            self.bind(next);
        }
        match (otherwise, to) {
            (Some(arm), _) => self.aside(|this| this.eval(arm, to)),
            (None, Some(to)) => self.emit(e.span, Op::Const { to, value: 0 }),
            (None, None) => {}
        }
        self.body.scope = scope.unwrap_or(self.body.scope);
        self.bind(past);
    }

    /// Takes the first arm whose running sum of weights passes a random part of the total.
    fn weighted(
        &mut self,
        e: &Expr,
        total: Option<&Expr>,
        arms: &[(Expr, Expr)],
        otherwise: Option<&Expr>,
        to: Option<Reg>,
    ) {
        let mut sums = vec![float(e, 0.0)];
        let total = total.map(|total| self.add_weight(&sums[0], total));
        for (weight, _) in arms {
            sums.push(self.add_weight(&sums[sums.len() - 1], weight));
        }
        let (point, total) = (self.temp(), self.operand(total.as_ref().unwrap_or(&sums[arms.len()])));
        self.emit(e.span, Op::Fraction { stream: self.body.stream, to: point });
        self.emit(e.span, Op::Float { op: Binary::Mul, to: point, a: point, b: total });
        self.note(e.span, Note::Point, [point, total]);
        let point = || Box::new(register(e, Type::Float, point));
        let below = |sum: Expr| e.with(Type::Bool, ExprKind::Compare(Comparison::Lt, point(), Box::new(sum)));
        let tests: Vec<_> = sums.into_iter().skip(1).map(below).collect();
        self.arms(e, tests.iter().zip(arms).map(|(test, (_, arm))| (test, arm)), otherwise, to);
    }

    /// A weight below 0 counts as 0.
    fn add_weight(&mut self, sum: &Expr, weight: &Expr) -> Expr {
        let known = fixed(sum).zip(fixed(weight)).map(|(sum, weight)| to_float(sum) + to_float(weight).max(0.0));
        if let Some(sum) = known.filter(|sum| sum.is_finite()) {
            return float(weight, sum);
        }
        let to = self.copy(weight);
        self.emit(weight.span, Op::Clamp { to, a: to, high: i64::MAX });
        let a = self.scratch(|this| this.operand(sum));
        self.emit(weight.span, Op::Float { op: Binary::Add, to, a, b: to });
        register(weight, Type::Float, to)
    }

    fn call(&mut self, e: &Expr, routine: RoutineId, args: &[Expr], method: bool, to: Option<Reg>) {
        // The newest register can start the callee's frame, which saves moving the value.
        self.body.next -= u32::from(to == Some(self.body.next - 1));
        let (args, past) = (self.row(args), self.label());
        if method {
            self.jump_on(e, args, false, past);
        }
        let job = if self.watched.is_on { Job::Watched } else { Job::Function };
        let entry = self.entry(job(routine, self.body.stream));
        self.emit(e.span, Op::Call { entry, args, stop: self.body.stop });
        self.bind(past);
        if let Some(to) = to.filter(|&to| to != args) {
            self.emit(e.span, Op::Move { to, from: args });
        }
    }

    fn repeat(&mut self, count: &Expr, body: &Expr) {
        let reg = self.copy(count);
        self.cycle(count.span, |then| Op::Again { count: reg, then }, |this, next| this.watched_turn(None, body, next));
    }

    /// A loop with its test at the bottom. The body is given the label of that test.
    pub(super) fn cycle(&mut self, span: Span, test: impl FnOnce(Pc) -> Op, body: impl FnOnce(&mut Self, Pc)) {
        let next = self.label();
        self.emit(span, Op::Jump { then: next });
        let (start, unpaid) = (self.here(), std::mem::take(&mut self.body.unpaid));
        self.aside(|this| body(this, next));
        self.bind(next);
        self.emit(span, test(start));
        self.body.unpaid = unpaid;
    }

    /// The body of a loop, in which a stop goes on to the next turn.
    pub(super) fn turn(&mut self, body: &Expr, next: Pc) {
        let stop = std::mem::replace(&mut self.body.stop, next);
        self.run(body);
        self.body.stop = stop;
    }
}
