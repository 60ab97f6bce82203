//! `distance`, `travel` and `toward`, and the search for the nearest match.

use super::Compiler;
use super::code::Route;
use super::op::{Op, Reg, list};
use super::value::register;
use crate::plan::{Goal, measured_from};
use crate::program::{Comparison, Expr, ExprKind, Journey, Query, Type, Unary};

impl Compiler<'_> {
    pub(super) fn distance(&mut self, a: &Expr, b: &Expr, to: Reg) -> Op {
        let spots = self.code.spots.insert_full([a, b].map(|end| self.planner.spot(end.entity_type()))).0 as u32;
        let (a, b) = self.operands(a, b);
        Op::Distance { to, a, b, spots }
    }

    /// The search stops for each cost that it needs, and goes on when the loop has evaluated that.
    pub(super) fn travel(&mut self, e: &Expr, Journey { ends, set, toward, toll }: &Journey, to: Reg) {
        let (program, ends, route) = (self.program, self.row(ends), self.code.routes.len() as u32);
        let reads =
            toll.as_ref().map_or(Some(Default::default()), |it| program.effects.reads(&program.schema, &it.cost));
        let reads = reads.filter(|_| !self.options.plain);
        let ty = program.schema.props[set.index()].owner;
        let two_way = reads.is_some() && (toll.is_none() || !toward);
        self.planner.reversed.extend(two_way.then_some(*set));
        self.code.routes.push(Route {
            ty,
            set: *set,
            toll: toll.as_ref().map(|it| it.function),
            toward: *toward,
            reads,
            two_way,
        });
        self.emit(e.span, Op::SetOut { route, ends });
        let (cost, step) = (self.temp(), toll.as_ref().map_or([ends; 2], |toll| toll.step.map(|local| local.0)));
        self.cycle(
            e.span,
            |then| Op::GoOn { route, ends, step, cost, then },
            |this, _| {
                let Some(toll) = toll else { return };
                step.into_iter().for_each(|end| this.declare(end, Type::Entity(ty)));
                this.value(&toll.cost, cost);
            },
        );
        self.emit(e.span, Op::Move { to, from: ends });
    }

    /// If a value is the candidate's distance from something, lists the nearest matches, and gives the list and the
    /// register of that distance. It looks within a circle, and widens that until it holds a match.
    pub(super) fn nearest(&mut self, query: &Query, distance: &Expr) -> Option<(Reg, Reg)> {
        measured_from(distance, query.var).filter(|_| !self.options.plain)?;
        let (list, radius, span) = (self.temps(list::REGISTERS), self.temps(3), query.span);
        let (row, best, mut near) = (query.var.0, radius + 2, query.clone());
        let within =
            ExprKind::Compare(Comparison::Le, distance.clone().into(), register(distance, Type::Float, radius).into());
        near.clauses.push(distance.with(Type::Bool, within));
        let closeness = distance.with(Type::Float, ExprKind::Unary(Unary::Neg, distance.clone().into()));
        self.emit(span, Op::Circle { radius, site: span.start, ty: query.ty });
        let again = self.here();
        self.query(&near, Goal::Rows, &|this, ready| {
            this.sift(ready, list, false, |this| {
                let value = this.operand(&closeness);
                this.emit(span, Op::KeepBest { list, row, value, best });
            });
        });
        self.emit(span, Op::Rewind { list });
        self.emit(span, Op::Widen { radius, site: span.start, list, then: again });
        Some((list, radius))
    }
}
