//! Conditions, compiled to jumps.

use super::Compiler;
use super::op::{Op, Pc, Reg};
use super::value::{fixed, float, register};
use super::watched::Note;
use crate::plan::facts::unconverted;
use crate::program::value::{Range, compare_mixed, from_float, to_float};
use crate::program::{Binary, Comparison, Expr, ExprKind, Type};

/// Whether text is a stored string or `null`, so that it compares by its id.
pub(super) fn is_stored(e: &Expr) -> bool {
    e.ty != Type::Text || matches!(e.kind, ExprKind::Const(_) | ExprKind::Literal(_) | ExprKind::Get(..))
}

impl Compiler<'_> {
    /// Jumps to `then` if the truth of the value is `when`.
    pub(super) fn branch(&mut self, e: &Expr, when: bool, then: Pc) {
        let e = unconverted(e);
        self.scratch(|this| match &e.kind {
            ExprKind::Not(inner) => this.branch(inner, !when, then),
            ExprKind::Convert(inner) if e.ty == Type::Bool => this.branch(inner, when, then),
            ExprKind::And(all) => this.branch_on_any(all, false, when, then),
            ExprKind::Or(any) => this.branch_on_any(any, true, when, then),
            ExprKind::Compare(comparison, a, b) => {
                this.compare(if when { *comparison } else { comparison.negated() }, a, b, then);
            }
            ExprKind::Chance(odds) => this.chance(odds, when, then),
            ExprKind::Pick(query, choosing) if this.watched.is_on => {
                this.watched_pick(e, (query, choosing), when, then)
            }
            ExprKind::Pick(query, choosing) => this.pick(query, choosing, when, then),
            _ => this.compare_fixed(e, if when { Comparison::Ne } else { Comparison::Eq }, 0, then),
        });
    }

    /// The whole has the truth `decisive` as soon as one part has.
    fn branch_on_any(&mut self, parts: &[Expr], decisive: bool, when: bool, then: Pc) {
        let past = self.label();
        self.aside(|this| match parts.split_last() {
            Some((last, first)) => {
                first.iter().for_each(|part| this.branch(part, decisive, if when == decisive { then } else { past }));
                this.branch(last, when, then);
            }
            None if when != decisive => this.emit(Default::default(), Op::Jump { then }),
            None => {}
        });
        self.bind(past);
    }

    pub(super) fn truth(&mut self, e: &Expr, to: Reg) {
        let past = self.label();
        self.emit(e.span, Op::Const { to, value: 0 });
        self.branch(e, false, past);
        self.emit(e.span, Op::Const { to, value: 1 });
        self.bind(past);
    }

    pub(super) fn or_else(&mut self, first: &Expr, second: &Expr, to: Reg) {
        let past = self.label();
        self.value(first, to);
        self.jump_on(first, to, true, past);
        self.aside(|this| this.value(second, to));
        self.bind(past);
    }

    /// Jumps if the truth of a register is `when`.
    pub(super) fn jump_on(&mut self, at: &Expr, reg: Reg, when: bool, then: Pc) {
        self.branch(&register(at, Type::Bool, reg), when, then);
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Expr, b: &Expr, then: Pc) {
        let by_id = matches!(comparison, Comparison::Eq | Comparison::Ne) && is_stored(a) && is_stored(b);
        let is_null = |e: &Expr| matches!(e.kind, ExprKind::Const(0));
        if a.ty == Type::Text && !by_id && !is_null(a) && !is_null(b) {
            let ((a_reg, b), to) = (self.operands(a, b), self.temp());
            self.emit(a.span, Op::CompareText { to, a: a_reg, b });
            return self.compare_fixed(&register(a, Type::Number, to), comparison, 0, then);
        }
        if let Some(value) = self.comparable(b, a.ty) {
            return self.compare_fixed(a, comparison, value, then);
        }
        if let Some(value) = self.comparable(a, b.ty) {
            return self.compare_fixed(b, comparison.mirrored(), value, then);
        }
        let (span, mixed) = (a.span, a.ty.is_float() != b.ty.is_float());
        let (left, right) = self.operands(a, b);
        if mixed {
            let (number, float, comparison) =
                if a.ty.is_float() { (right, left, comparison.mirrored()) } else { (left, right, comparison) };
            let to = self.temp();
            self.emit(span, Op::CompareMixed { to, number, float });
            return self.compare_fixed(&register(a, Type::Number, to), comparison, 0, then);
        }
        let op = match comparison {
            Comparison::Eq => Op::JumpEqual { a: left, b: right, when: true, then },
            Comparison::Ne => Op::JumpEqual { a: left, b: right, when: false, then },
            Comparison::Lt => Op::JumpLess { a: left, b: right, when: true, then },
            Comparison::Ge => Op::JumpLess { a: left, b: right, when: false, then },
            Comparison::Gt => Op::JumpLess { a: right, b: left, when: true, then },
            Comparison::Le => Op::JumpLess { a: right, b: left, when: false, then },
        };
        self.emit(span, op);
    }

    /// A constant, as a value of the other side's kind.
    fn comparable(&mut self, e: &Expr, other: Type) -> Option<u64> {
        let value = fixed(e).or_else(|| self.planner.fixed(e))?;
        let (number, float) = match (e.ty.is_float(), other.is_float()) {
            (false, true) => (value as i64, value as i64 as f64),
            (true, false) => (to_float(value) as i64, to_float(value)),
            _ => return Some(value),
        };
        compare_mixed(number, float).is_eq().then(|| if other.is_float() { from_float(float) } else { number as u64 })
    }

    fn compare_fixed(&mut self, e: &Expr, comparison: Comparison, value: u64, then: Pc) {
        let e = unconverted(e);
        let Some(range) = Range::of(comparison, value as i64) else {
            self.operand(e);
            return;
        };
        let op = match (&e.kind, fixed(e)) {
            (_, Some(value)) if range.holds(value) => Op::Jump { then },
            (_, Some(_)) => return,
            (ExprKind::Get(entity, prop), _) if !self.watched.is_on => {
                Op::JumpFieldIn { entity: self.operand(entity), column: self.planner.layout.column(*prop), range, then }
            }
            _ => Op::JumpIn { a: self.operand(e), range, then },
        };
        self.emit(e.span, op);
    }

    /// Both forms test whether a fraction of 53 bits is below a hundredth of the odds.
    fn chance(&mut self, odds: &Expr, when: bool, then: Pc) {
        let stream = self.body.stream;
        if let Some(percent) = fixed(odds).filter(|_| !self.watched.is_on) {
            let bound = (to_float(percent) / 100.0 * (1_u64 << 53) as f64).ceil() as u64;
            return self.emit(odds.span, Op::JumpChance { stream, odds: bound, when, then });
        }
        let (a, b) = self.operands(odds, &float(odds, 100.0));
        let (share, fraction) = (self.temp(), self.temp());
        self.emit(odds.span, Op::Float { op: Binary::Div, to: share, a, b });
        self.emit(odds.span, Op::Fraction { stream, to: fraction });
        self.note(odds.span, Note::Roll, [a, fraction]);
        self.emit(odds.span, Op::JumpLess { a: fraction, b: share, when, then });
    }
}
