//! Queries: evaluating the inputs of a plan, then `each`, `count` and the folds.

use super::Compiler;
use super::code::{Memo, PlannedQuery};
use super::op::{Ask, Op, Pc, Reg, list};
use super::value::register;
use crate::plan::inline::is_path;
use crate::plan::{Aim, Goal, Operand, Planned, complement};
use crate::program::{Binary, Comparison, Deeds, Expr, ExprKind, Fold, Local, Query, Type};

/// A query whose inputs are in their registers.
#[derive(Clone, Copy)]
pub(super) struct Ready<'q> {
    pub query: &'q Query,
    pub ask: Ask,
    pub rest: &'q [Expr],
    pub goal: Goal<'q>,
    /// The register that says how many of the best matches are wanted, if that is not one.
    pub wanted: Option<Reg>,
}

impl Compiler<'_> {
    /// Compiles a query by `answer`. If an input of its plan can fault, then once more as a plain scan, to fall back
    /// on: the scan might never have come to that input.
    pub(super) fn query(&mut self, query: &Query, goal: Goal, answer: &dyn Fn(&mut Self, &Ready)) {
        if self.options.plain {
            let planned = self.planner.scan(query);
            return self.aside(|this| this.answer(query, &planned, false, answer));
        }
        let planned = self.planner.plan(query, goal);
        let evaluated = planned.rest.iter().map(|clause| clause.span).collect();
        self.code.queries.push(PlannedQuery { span: query.span, plan: planned.plan, evaluated });
        if !planned.inputs.iter().any(|input| input.may(Deeds::FAULT)) {
            return self.aside(|this| this.answer(query, &planned, false, answer));
        }
        let (fallback, past) = (self.label(), self.label());
        self.attempt(query, fallback);
        self.aside(|this| this.answer(query, &planned, true, answer));
        self.emit(query.span, Op::Jump { then: past });
        self.bind(fallback);
        self.plainly(|this| this.query(query, goal, answer));
        self.bind(past);
    }

    pub(super) fn attempt(&mut self, query: &Query, then: Pc) {
        self.emit(query.span, Op::Try { id: self.code.tries, then });
        self.code.tries += 1;
    }

    pub(super) fn plainly(&mut self, compile: impl FnOnce(&mut Self)) {
        let (plain, unpaid) = (std::mem::replace(&mut self.options.plain, true), self.body.unpaid);
        compile(self);
        (self.options.plain, self.body.unpaid) = (plain, unpaid);
    }

    fn answer(&mut self, query: &Query, planned: &Planned, tried: bool, answer: &dyn Fn(&mut Self, &Ready)) {
        let (gate, past) = (self.planner.plans[planned.plan as usize].gate, self.label());
        let inputs = match &planned.inputs[..] {
            [Expr { kind: ExprKind::Local(only), ty, .. }] if *ty != Type::Text => only.0,
            all => self.aside(|this| {
                let first = this.body.next;
                for (at, input) in (0..).zip(all) {
                    let to = this.temp();
                    this.find(input, to);
                    if gate == Some(Operand::Input(at)) {
                        this.jump_on(input, to, false, past);
                    }
                }
                first
            }),
        };
        self.temps(planned.inputs.len() as u32);
        self.bind(past);
        if tried {
            self.emit(query.span, Op::EndTry { free: false });
        }
        answer(
            self,
            &Ready {
                query,
                ask: Ask { plan: planned.plan, inputs },
                rest: &planned.rest,
                goal: planned.goal,
                wanted: None,
            },
        );
    }

    /// Lists the candidates, and compiles `matched` for each that passes the rest of the predicate. If only the best
    /// are wanted it takes a few of those, and starts over with more until enough have matched.
    pub(super) fn sift(&mut self, ready: &Ready, list: Reg, oldest_first: bool, matched: impl FnOnce(&mut Self)) {
        let span = ready.query.span;
        let Goal::Best(prop, aim, _) = ready.goal else {
            self.emit(span, Op::Gather { ask: ready.ask, list, oldest_first });
            return self.for_matches(ready, list, matched);
        };
        let ([count, missing], done) = ([(); 2].map(|()| self.temp()), self.label());
        let wanted = |to| ready.wanted.map_or(Op::Const { to, value: 1 }, |from| Op::Move { to, from });
        self.emit(span, wanted(count));
        let again = self.here();
        self.emit(span, wanted(missing));
        self.emit(span, Op::GatherBest { ask: ready.ask, list, count, column: self.planner.layout.column(prop), aim });
        let zero = Expr { kind: ExprKind::Const(0), ty: Type::Number, span };
        self.for_matches(ready, list, |this| {
            matched(this);
            let enough = this.label();
            this.compare(Comparison::Le, &register(&zero, Type::Number, missing), &zero, enough);
            this.emit(span, Op::AddConst { to: missing, a: missing, b: -1 });
            this.bind(enough);
        });
        for reg in [missing, count] {
            self.compare(Comparison::Le, &register(&zero, Type::Number, reg), &zero, done);
        }
        self.emit(span, Op::Release { list });
        self.emit(span, Op::Jump { then: again });
        self.bind(done);
    }

    fn for_matches(&mut self, ready: &Ready, list: Reg, matched: impl FnOnce(&mut Self)) {
        self.over(ready.query, list, |this, next| {
            ready.rest.iter().for_each(|clause| this.branch(clause, false, next));
            matched(this);
        });
    }

    pub(super) fn over(&mut self, query: &Query, list: Reg, body: impl FnOnce(&mut Self, Pc)) {
        let (to, outer) = (query.var.0, self.body.list);
        self.body.list = outer.or(Some(list));
        self.cycle(
            query.span,
            |then| Op::Next { list, to, then },
            |this, next| {
                this.declare(to, Type::Entity(query.ty));
                body(this, next);
            },
        );
        self.body.list = outer;
    }

    /// Lists the matches.
    pub(super) fn matches(&mut self, ready: &Ready, list: Reg) {
        let (span, row) = (ready.query.span, ready.query.var.0);
        if ready.rest.is_empty() {
            return self.emit(span, Op::Gather { ask: ready.ask, list, oldest_first: true });
        }
        self.sift(ready, list, true, |this| this.emit(span, Op::Keep { list, row }));
        self.emit(span, Op::Rewind { list });
    }

    /// Lists the matches, each with a value.
    pub(super) fn valued(&mut self, ready: &Ready, list: Reg, oldest_first: bool, value: &Expr) {
        self.sift(ready, list, oldest_first, |this| {
            let op = Op::KeepValue { list, row: ready.query.var.0, value: this.operand(value) };
            this.emit(value.span, op);
        });
        self.emit(ready.query.span, Op::Rewind { list });
    }

    /// Lists what an `each` goes through.
    pub(super) fn listing(&mut self, query: &Query) -> Reg {
        let all = query.by.as_ref().map(|by| by.with(Type::Number, ExprKind::Const(i64::MAX as u64)));
        let limit = query.limit.as_ref().or(all.as_ref()).map(|limit| self.copy(limit));
        let list = self.temps(list::REGISTERS);
        let by = query.by.as_ref().filter(|_| query.limit.is_some());
        let goal = by.map_or(Goal::Rows, |by| Goal::extreme(by, query.var, true));
        self.query(query, goal, &|this, ready| match &query.by {
            Some(by) => this.valued(&Ready { wanted: limit, ..*ready }, list, false, by),
            None => this.matches(ready, list),
        });
        if let Some(limit) = limit {
            self.emit(query.span, Op::Order { list, limit, by: query.by.is_some() });
        }
        list
    }

    pub(super) fn each(&mut self, query: &Query, body: &Expr) {
        let list = if self.watched.is_on { self.watched_listing(query, body) } else { self.listing(query) };
        self.over(query, list, |this, next| this.watched_turn(Some(query), body, next));
        self.emit(query.span, Op::Release { list });
    }

    /// A count or a fold, which keeps its last answer.
    pub(super) fn aggregate(&mut self, e: &Expr, to: Reg) {
        // A query within it would be compiled twice.
        if let (ExprKind::Count(query), false) = (&e.kind, self.options.plain)
            && e.queries() <= 2
            && let Some(parts) = complement(query)
        {
            let [all, few] = parts.map(|query| Box::new(e.with(e.ty, ExprKind::Count(Box::new(query)))));
            return self.value(&e.with(e.ty, ExprKind::Binary(Binary::Sub, all, few)), to);
        }
        let (memo, past) = (self.code.memos.len() as u32, self.label());
        let reads = if self.options.plain { None } else { self.program.effects.reads(&self.program.schema, e) };
        let remembers = reads.is_some();
        if let Some(reads) = reads {
            let keys = reads.locals.iter().flat_map(|&local| taken_from(e, local)).map(|key| self.operand(&key));
            let keys = keys.collect();
            self.code.memos.push(Memo { reads, keys, at: self.code.memos.last().map_or(0, Memo::end) });
            self.emit(e.span, Op::Recall { memo, to, then: past });
        }
        match &e.kind {
            ExprKind::Count(query) => self.query(query, Goal::Rows, &|this, ready| this.count(ready, to)),
            ExprKind::Fold(fold @ (Fold::Sum | Fold::Avg), query, value) => {
                let sum = self.temps(2);
                self.query(query, Goal::sum(value, query.var), &|this, ready| this.sum(e, ready, value, sum));
                match fold {
                    Fold::Sum => self.emit(e.span, Op::Move { to, from: sum }),
                    _ => self.average(value, sum, to),
                }
            }
            ExprKind::Fold(fold, query, value) => {
                if let Some((list, from)) = (*fold == Fold::Min).then(|| self.nearest(query, value)).flatten() {
                    self.emit(e.span, Op::Release { list });
                    self.emit(e.span, Op::Move { to, from });
                } else {
                    let goal = Goal::extreme(value, query.var, *fold == Fold::Max);
                    self.query(query, goal, &|this, ready| this.extreme(ready, value, *fold == Fold::Max, to));
                }
            }
            _ => unreachable!("only counts and folds are aggregates"),
        }
        if remembers {
            self.emit(e.span, Op::Remember { memo, value: to });
        }
        self.bind(past);
    }

    /// Compiles `matched` for each match, and counts them.
    fn tally(&mut self, ready: &Ready, count: Reg, oldest_first: bool, matched: impl FnOnce(&mut Self)) {
        let (span, list) = (ready.query.span, self.temps(list::REGISTERS));
        self.emit(span, Op::Const { to: count, value: 0 });
        self.sift(ready, list, oldest_first, |this| {
            matched(this);
            this.emit(span, Op::AddConst { to: count, a: count, b: 1 });
        });
        self.emit(span, Op::Release { list });
    }

    fn count(&mut self, ready: &Ready, to: Reg) {
        if ready.rest.is_empty() && !self.options.plain {
            self.emit(ready.query.span, Op::Count { ask: ready.ask, to });
        } else {
            self.tally(ready, to, false, |_| {});
        }
    }

    /// Gives the count too, in the register after `to`.
    fn sum(&mut self, e: &Expr, ready: &Ready, value: &Expr, to: Reg) {
        let float = value.ty.is_float();
        if let Goal::Sum(prop) = ready.goal {
            return self.emit(e.span, Op::Sum { ask: ready.ask, to, column: self.planner.layout.column(prop), float });
        }
        self.emit(e.span, Op::Const { to, value: 0 });
        self.tally(ready, to + 1, true, |this| {
            let b = this.operand(value);
            this.emit(
                e.span,
                if float { Op::Float { op: Binary::Add, to, a: to, b } } else { Op::Add { to, a: to, b } },
            );
        });
    }

    fn average(&mut self, value: &Expr, sum: Reg, to: Reg) {
        let (span, count, past) = (value.span, sum + 1, self.label());
        self.emit(span, Op::Const { to, value: 0 });
        self.jump_on(value, count, false, past);
        if !value.ty.is_float() {
            self.emit(span, Op::ToFloat { to: sum, a: sum });
        }
        self.emit(span, Op::ToFloat { to: count, a: count });
        self.emit(span, Op::Float { op: Binary::Div, to, a: sum, b: count });
        self.bind(past);
    }

    fn extreme(&mut self, ready: &Ready, value: &Expr, highest: bool, to: Reg) {
        let (row, past) = (ready.query.var.0, self.label());
        self.emit(value.span, Op::Const { to, value: 0 });
        if self.extreme_row(ready) {
            self.jump_on(value, row, false, past);
            self.value(value, to);
            return self.bind(past);
        }
        let count = self.temp();
        self.tally(ready, count, false, |this| {
            let (from, better) = (this.operand(value), this.label());
            this.jump_on(value, count, false, better);
            let [new, best] = [from, to].map(|reg| register(value, Type::Number, reg));
            this.compare(if highest { Comparison::Le } else { Comparison::Ge }, &new, &best, past);
            this.bind(better);
            this.emit(value.span, Op::Move { to, from });
            this.bind(past);
        });
    }

    /// Puts a row with the best value in the query's variable, if the plan can.
    pub(super) fn extreme_row(&mut self, ready: &Ready) -> bool {
        let (Goal::Best(prop, aim, None), []) = (ready.goal, ready.rest) else { return false };
        let (column, highest) = (self.planner.layout.column(prop), aim == Aim::Highest);
        self.emit(ready.query.span, Op::Extreme { ask: ready.ask, to: ready.query.var.0, column, highest });
        true
    }
}

/// What an expression takes from a variable: the values that it reads through it, such as `$p.home.realm`, or if it
/// takes more, the variable itself.
fn taken_from(e: &Expr, local: Local) -> Vec<Expr> {
    const MOST: usize = 4;
    fn collect<'e>(e: &'e Expr, local: Local, found: &mut Vec<&'e Expr>) {
        // A register's text is not known by its bits.
        if !is_path(e) || e.ty == Type::Text {
            e.for_children(&mut |child| collect(child, local, found));
        } else if e.mentions(local) && !found.contains(&e) {
            found.push(e);
        }
    }
    let mut found = vec![];
    collect(e, local, &mut found);
    if found.len() <= MOST && found.iter().all(|it| matches!(it.kind, ExprKind::Get(..))) {
        return found.into_iter().cloned().collect();
    }
    vec![register(e, Type::Number, local.0)]
}
