//! `pick`. However it is answered, it takes one key from its stream.

use super::Compiler;
use super::op::{Op, Pc, list};
use super::query::Ready;
use super::value::register;
use crate::plan::Goal;
use crate::plan::facts::unconverted;
use crate::program::{Choosing, Comparison, Expr, ExprKind, PropId, Query, Type, Unary};

impl Compiler<'_> {
    /// Jumps to `then` if whether there was a match is `when`.
    pub(super) fn pick(&mut self, query: &Query, choosing: &Choosing, when: bool, then: Pc) {
        match choosing {
            Choosing::Highest(by) => self.highest(query, by),
            Choosing::Weighted(weight) => {
                self.query(query, Goal::weight(weight, query.var), &|this, ready| this.by_weight(ready, weight));
            }
            Choosing::Any => self.query(query, Goal::Rows, &Self::any),
        }
        let (site, row) = (self.code.picks.insert_full(query.span).0 as u32, query.var.0);
        if self.options.examine_picks {
            self.plainly(|this| this.examine(query, site));
        }
        self.emit(query.span, Op::Picked { site, row, when, then });
        self.declare(row, Type::Entity(query.ty));
    }

    fn highest(&mut self, query: &Query, by: &Expr) {
        if let ExprKind::Unary(Unary::Neg, distance) = &unconverted(by).kind
            && let Some((list, _)) = self.nearest(query, distance)
        {
            return self.emit(query.span, Op::Choose { stream: self.body.stream, ty: query.ty, list, to: query.var.0 });
        }
        self.query(query, Goal::extreme(by, query.var, true), &|this, ready| this.best(ready, by));
    }

    fn any(&mut self, ready: &Ready) {
        let (Ready { query, ask, .. }, stream) = (*ready, self.body.stream);
        let (span, to) = (query.span, query.var.0);
        if self.options.plain {
            let list = self.temps(list::REGISTERS);
            self.matches(ready, list);
            return self.emit(span, Op::Choose { stream, ty: query.ty, list, to });
        }
        self.emit(span, Op::Pick { stream, ask, to, open: !ready.rest.is_empty() });
        let Some(first) = ready.rest.first() else { return };
        let (test, done) = (self.label(), self.label());
        self.emit(span, Op::Jump { then: test });
        let refuse = self.here();
        self.emit(span, Op::PickNext { ask, to });
        self.bind(test);
        self.jump_on(first, to, false, done);
        self.declare(to, Type::Entity(query.ty));
        ready.rest.iter().for_each(|clause| self.branch(clause, false, refuse));
        self.bind(done);
        self.emit(span, Op::PickEnd { ask });
    }

    fn best(&mut self, ready: &Ready, by: &Expr) {
        let (query, row, best) = (ready.query, ready.query.var.0, self.temp());
        if let (Goal::Best(prop, ..), true) = (ready.goal, self.extreme_row(ready)) {
            return self.tied(query, by, prop);
        }
        let list = self.temps(list::REGISTERS);
        self.sift(ready, list, false, |this| {
            let value = this.operand(by);
            this.emit(by.span, Op::KeepBest { list, row, value, best });
        });
        self.emit(query.span, Op::Rewind { list });
        self.emit(query.span, Op::Choose { stream: self.body.stream, ty: query.ty, list, to: row });
    }

    fn by_weight(&mut self, ready: &Ready, weight: &Expr) {
        let (span, to, stream, float) = (ready.query.span, ready.query.var.0, self.body.stream, weight.ty.is_float());
        if let Goal::Weight(prop) = ready.goal {
            let column = self.planner.layout.column(prop);
            return self.emit(span, Op::PickWeighted { stream, ask: ready.ask, to, column, float });
        }
        let list = self.temps(list::REGISTERS);
        self.valued(ready, list, true, weight);
        self.emit(span, Op::ChooseWeighted { stream, list, to, float });
    }

    /// Picks among the matches that have the same value of a property as the row in the query's variable.
    fn tied(&mut self, query: &Query, at: &Expr, prop: PropId) {
        let read = self.property(at, query.var.0, prop);
        let best = register(at, read.ty, self.copy(&read));
        let mut tied = query.clone();
        tied.clauses.push(at.with(Type::Bool, ExprKind::Compare(Comparison::Eq, Box::new(read), Box::new(best))));
        self.query(&tied, Goal::Rows, &Self::any);
    }

    /// Notes how far into the predicate any candidate gets, which costs the story no steps and hides any fault.
    fn examine(&mut self, query: &Query, site: u32) {
        let (span, row, done, past) = (query.span, query.var.0, self.label(), self.label());
        self.emit(span, Op::Examine { site, row, then: past });
        self.attempt(query, done);
        self.query(query, Goal::Rows, &|this, ready| {
            let list = this.temps(list::REGISTERS);
            this.emit(span, Op::Gather { ask: ready.ask, list, oldest_first: false });
            this.over(query, list, |this, next| {
                for (clause, test) in (0..).zip(&query.clauses) {
                    this.emit(span, Op::Reached { site, clause });
                    this.branch(test, false, next);
                }
            });
            this.emit(span, Op::Release { list });
        });
        self.emit(span, Op::EndTry { free: true });
        self.bind(done);
        self.emit(span, Op::Const { to: row, value: 0 });
        self.bind(past);
    }
}
