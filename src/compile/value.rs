//! Expressions that give a value.

use super::Compiler;
use super::code::HostedCode;
use super::op::{Op, Reg, Watch};
use crate::edition::Edition;
use crate::plan::facts::{constant, unconverted};
use crate::program::value::from_float;
use crate::program::{Binary, Deeds, Expr, ExprKind, Local, PropId, SetRef, Type, Unary};

/// An expression that reads a register.
pub(super) fn register(at: &Expr, ty: Type, reg: Reg) -> Expr {
    at.with(ty, ExprKind::Local(Local(reg)))
}

pub(super) fn float(at: &Expr, value: f64) -> Expr {
    at.with(Type::Float, ExprKind::Const(value.to_bits()))
}

/// The value of a constant, also through a conversion to a float, which writing out a function can leave.
pub(super) fn fixed(e: &Expr) -> Option<u64> {
    let e = unconverted(e);
    match &e.kind {
        ExprKind::Convert(from) if e.ty.is_float() => constant(from).map(|number| from_float(number as i64 as f64)),
        _ => constant(e),
    }
}

impl Compiler<'_> {
    /// The register that holds a value: a local's own, or a new one.
    pub(super) fn operand(&mut self, e: &Expr) -> Reg {
        match unconverted(e).kind {
            ExprKind::Local(local) => self.local(e, local),
            _ => self.copy(e),
        }
    }

    fn local(&mut self, e: &Expr, local: Local) -> Reg {
        if self.watched.is_on {
            self.stated(e, |this| this.note_variable(unconverted(e), local));
        }
        local.0
    }

    pub(super) fn copy(&mut self, e: &Expr) -> Reg {
        let to = self.temp();
        self.value(e, to);
        to
    }

    /// An operand that must keep its value while `later` is evaluated.
    pub(super) fn operand_before(&mut self, e: &Expr, later: &Expr) -> Reg {
        match unconverted(e).kind {
            ExprKind::Local(local) if !later.may(Deeds::ASSIGN) => self.local(e, local),
            _ => self.copy(e),
        }
    }

    pub(super) fn operands(&mut self, a: &Expr, b: &Expr) -> (Reg, Reg) {
        (self.operand_before(a, b), self.operand(b))
    }

    /// Puts values in a row of new registers, of which there is at least one.
    pub(super) fn row<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) -> Reg {
        let first = self.body.next;
        values.into_iter().for_each(|value| _ = self.copy(value));
        self.temps(u32::from(self.body.next == first));
        first
    }

    /// `to` may be written at any point, so the expression must not read it.
    pub(super) fn value(&mut self, e: &Expr, to: Reg) {
        self.scratch(|this| match this.watched.is_on {
            true => this.stated(e, |this| this.watched_value(e, to)),
            false => this.unscoped_value(unconverted(e), to),
        });
    }

    pub(super) fn unscoped_value(&mut self, e: &Expr, to: Reg) {
        use ExprKind::*;
        if let Some(value) = fixed(e).or_else(|| self.planner.fixed(e)) {
            return self.emit(e.span, Op::Const { to, value });
        }
        let op = match &e.kind {
            Local(local) => Op::Move { to, from: local.0 },
            Get(entity, prop) => self.get(entity, *prop, to),
            Convert(_) | Not(_) | And(_) | Or(_) | Compare(..) | Chance(_) | Pick(..) if e.ty == Type::Bool => {
                return self.truth(e, to);
            }
            Convert(from) => self.convert(from, e.ty, to),
            OrElse(first, second) => return self.or_else(first, second, to),
            Binary(op, a, b) => self.binary(*op, a, b, to),
            Unary(op, a) => Op::Unary { op: self.in_edition(*op), to, a: self.operand(a) },
            Random(low, high) => self.random(low, high, to),
            Contains(set, member) => self.contains(set, member, to),
            Size(SetRef::Prop(entity, prop)) => Op::Size { to, prop: *prop, entity: self.operand(entity) },
            Size(SetRef::Old(set)) => match set.ty {
                Type::OldSet(prop) if self.is_for_probe() || self.watches[prop.index()] == Watch::Members => {
                    Op::SizeOld { to, set: self.operand(set) }
                }
                _ => Op::Move { to, from: self.operand(set) },
            },
            Related(a, b, steps) => self.related(a, b, steps, to),
            Distance(a, b) => self.distance(a, b, to),
            Travel(journey) => return self.travel(e, journey, to),
            Keyed(ty, values) => {
                let key = self.temps(values.len() as u32);
                values.iter().zip(key..).for_each(|(value, to)| self.find(value, to));
                Op::Keyed { to, ty: *ty, key }
            }
            Named(ty, name) => Op::Named { to, ty: *ty, name: self.planner.texts.intern(name).into() },
            SinceLast(entity) => Op::SinceLast { to, ty: entity.entity_type(), entity: self.operand(entity) },
            Exhausted(draw) => self.exhausted(draw, e.span, to),
            Ask(hosted, args) => {
                let (name, parameters) = (hosted.name.clone(), args.iter().map(|it| it.ty).collect());
                let args = self.row(args);
                self.code.hosted.push(HostedCode { name, parameters, result: hosted.result });
                Op::Ask { to, function: self.code.hosted.len() as u32 - 1, args }
            }
            Answer => Op::Answer { to },
            Loan(loan) => Op::DrawLoan { to, loan: *loan },
            Wording(op, args) => return self.wording(*op, args, e.span, to),
            Text(parts) => return self.text(parts, e.span, to),
            Draw(draw) => return self.draw(e, draw, to),
            Count(_) | Fold(..) => return self.aggregate(e, to),
            _ => return self.flow(e, Some(to)),
        };
        self.emit(e.span, op);
    }

    fn get(&mut self, entity: &Expr, prop: PropId, to: Reg) -> Op {
        let column = self.planner.layout.column(prop);
        match &entity.kind {
            ExprKind::Const(1) => Op::GetOnly { to, column },
            ExprKind::Get(first, hop) => {
                Op::GetFar { to, entity: self.operand(first), hop: self.planner.layout.column(*hop), column }
            }
            _ => Op::Get { to, entity: self.operand(entity), column },
        }
    }

    fn in_edition(&self, op: Unary) -> Unary {
        match (self.program.edition, op) {
            (Edition::First, Unary::Floor) => Unary::ExactFloor,
            (Edition::First, Unary::Ceiling) => Unary::ExactCeiling,
            _ => op,
        }
    }

    fn convert(&mut self, from: &Expr, ty: Type, to: Reg) -> Op {
        let (mut a, exact) = (self.operand(from), self.program.edition == Edition::First);
        match ty {
            Type::Enum(id) => {
                if from.ty.is_float() {
                    // Held first, since a float too large for a number is still the last value.
                    self.emit(from.span, Op::Clamp { to, a, high: from_float(u32::MAX.into()) as i64 });
                    self.emit(from.span, Op::Truncate { to, a: to, exact });
                    a = to;
                }
                Op::Clamp { to, a, high: self.program.schema.enums[id.index()].written() as i64 }
            }
            _ if ty.is_float() => Op::ToFloat { to, a },
            _ if from.ty.is_float() => Op::Truncate { to, a, exact },
            _ => Op::Move { to, from: a },
        }
    }

    fn binary(&mut self, op: Binary, a: &Expr, b: &Expr, to: Reg) -> Op {
        let is_float = a.ty.is_float();
        let number = |e: &Expr| fixed(e).filter(|_| !is_float).map(|value| value as i64);
        if !is_float
            && !self.watched.is_on
            && let Some(op) = self.fused_binary(op, unconverted(a), unconverted(b), to)
        {
            return op;
        }
        match (op, number(a), number(b)) {
            (Binary::Add, _, Some(b)) => return Op::AddConst { to, a: self.operand(a), b },
            (Binary::Add, Some(a), _) => return Op::AddConst { to, a: self.operand(b), b: a },
            (Binary::Sub, _, Some(b)) if b != i64::MIN => return Op::AddConst { to, a: self.operand(a), b: -b },
            (Binary::Mul, _, Some(b)) => return Op::MulConst { to, a: self.operand(a), b },
            (Binary::Mul, Some(a), _) => return Op::MulConst { to, a: self.operand(b), b: a },
            _ => {}
        }
        let (a, b) = self.operands(a, b);
        match op {
            Binary::Min => Op::Min { to, a, b },
            Binary::Max => Op::Max { to, a, b },
            Binary::Add if !is_float => Op::Add { to, a, b },
            Binary::Sub if !is_float => Op::Sub { to, a, b },
            Binary::Mul if !is_float => Op::Mul { to, a, b },
            Binary::Rem if !is_float => Op::Rem { to, a, b },
            _ => Op::Float { op, to, a, b },
        }
    }

    /// One instruction for `$e.p * 2`, `a + b - 5` or `a + random(6)`, on numbers.
    fn fused_binary(&mut self, op: Binary, a: &Expr, b: &Expr, to: Reg) -> Option<Op> {
        Some(match (op, &a.kind, &b.kind, fixed(b).map(|value| value as i64)) {
            (Binary::Mul, ExprKind::Get(entity, prop), _, Some(by)) if a.ty == Type::Number => {
                Op::GetScaled { to, entity: self.operand(entity), column: self.planner.layout.column(*prop), by }
            }
            (Binary::Add | Binary::Sub, ExprKind::Binary(Binary::Add, first, second), _, Some(c))
                if fixed(second).is_none() =>
            {
                let c = if op == Binary::Add { c } else { c.checked_neg()? };
                let (a, b) = self.operands(first, second);
                Op::AddBoth { to, a, b, c }
            }
            (Binary::Add, _, ExprKind::Random(low, high), _) => {
                let (low, high) = (fixed(low)? as i64, fixed(high)? as i64);
                Op::AddRandom { stream: self.body.stream, to, a: self.operand(a), low, span: span(low, high) }
            }
            _ => return None,
        })
    }

    fn random(&mut self, low: &Expr, high: &Expr, to: Reg) -> Op {
        let stream = self.body.stream;
        if let (Some(low), Some(high)) = (fixed(low), fixed(high)) {
            return Op::RandomFixed { stream, to, low: low as i64, span: span(low as i64, high as i64) };
        }
        let (low, high) = self.operands(low, high);
        Op::Random { stream, to, low, high }
    }

    fn contains(&mut self, set: &SetRef, value: &Expr, to: Reg) -> Op {
        let (SetRef::Prop(holder, _) | SetRef::Old(holder)) = set;
        let (holder, member) = (self.operand_before(holder, value), self.findable(value));
        match set {
            SetRef::Prop(_, prop) => Op::Contains { to, prop: *prop, entity: holder, member },
            SetRef::Old(_) => Op::ContainsOld { to, set: holder, member },
        }
    }

    fn related(&mut self, a: &Expr, b: &Expr, steps: &Expr, to: Reg) -> Op {
        let ty = a.entity_type();
        let a = if steps.may(Deeds::ASSIGN) { self.copy(a) } else { self.operand_before(a, b) };
        let (b, steps) = self.operands(b, steps);
        Op::Related { to, ty, a, b, steps }
    }

    /// Whether an expression writes its register only after it has read all that it needs.
    pub(super) fn writes_last(e: &Expr) -> bool {
        use ExprKind::*;
        matches!(unconverted(e).kind, Const(_) | Local(_) | Get(..) | Binary(..) | Unary(self::Unary::Neg, _))
    }
}

/// How many numbers lie from `low` up to but without `high`.
#[inline(always)]
pub(crate) fn span(low: i64, high: i64) -> u64 {
    high.max(low).wrapping_sub(low) as u64
}
