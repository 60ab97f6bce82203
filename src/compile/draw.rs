//! Draws from tables, and the guards and holes that a draw calls back for.

use super::emit::Exit;
use super::op::{Op, Pc, Reg, Stream, Supply};
use super::{Compiler, Job};
use crate::diagnostic::Span;
use crate::plan::facts::held;
use crate::program::{ContextId, Deeds, Draw, Expr, ExprKind, Type};
use crate::words::{Fix, PoolId};

impl Compiler<'_> {
    pub(super) fn draw(&mut self, e: &Expr, draw: &Draw, to: Reg) {
        let (pool, span) = (draw.pool, e.span);
        let counter = self.counter(pool);
        if draw.fix == Fix::Fresh && draw.forms.is_empty() && self.program.grammar.is_plain(pool) {
            let values = self.values(pool, e.ty);
            return self.emit(span, Op::DrawPlain { to, pool, counter, values });
        }
        let context = draw.context.as_ref().map(|(id, args)| (self.entry(Job::Context(*id)), self.row(args)));
        self.emit(span, Op::DrawBegin { pool, counter, fix: draw.fix });
        let stop = self.body.stop;
        self.emit(span, context.map_or(Op::DrawResume { context: 0 }, |(entry, args)| Op::Call { entry, args, stop }));
        draw.forms.iter().for_each(|&(pool, local)| self.emit(span, Op::DrawForm { to: local.0, pool }));
        let values = (e.ty != Type::Text).then(|| self.values(pool, e.ty));
        self.emit(span, Op::DrawEnd { to, values });
    }

    /// Gives the last instruction.
    pub(super) fn exhausted(&mut self, draw: &Draw, span: Span, to: Reg) -> Op {
        let Some((id, args)) = &draw.context else { return Op::Exhausted { to, pool: draw.pool } };
        let (entry, args) = (self.entry(Job::Context(*id)), self.row(args));
        self.emit(span, Op::LookBegin { pool: draw.pool });
        self.emit(span, Op::Call { entry, args, stop: self.body.stop });
        Op::LookEnd { to }
    }

    /// Each table has a fork of its own in each stream. A table of strings is always prose.
    fn counter(&mut self, pool: PoolId) -> u32 {
        let stream =
            if self.program.tables[pool.0 as usize].values.is_empty() { Stream::Prose } else { self.body.stream };
        *self.counters.entry((pool, stream)).or_insert_with(|| {
            self.code.labels.push(self.program.grammar.slot_label(pool, stream as u32));
            self.code.labels.len() as u32 - 1
        })
    }

    fn values(&mut self, pool: PoolId, ty: Type) -> u32 {
        *self.values.entry((pool, ty == Type::Text)).or_insert_with(|| {
            let (start, values) = (self.code.values.len() as u32, &mut self.code.values);
            if ty == Type::Text {
                values
                    .extend(self.program.grammar.literals(pool).map(|text| u64::from(self.planner.texts.intern(text))));
            } else {
                values.extend(self.program.tables[pool.0 as usize].values.iter().map(|&bits| held(bits, ty)));
            }
            start
        })
    }

    /// A function that answers a draw's questions until it is done.
    pub(super) fn context(&mut self, id: ContextId) {
        let own = &self.program.contexts;
        let context = own.get(id.index()).unwrap_or_else(|| &self.contexts[id.index() - own.len()]);
        let mut locals = context.locals.clone();
        let holes: Vec<_> =
            context.holes.iter().map(|(id, hole)| (*id, self.inlined(hole, &mut locals, None))).collect();
        self.begin(None, &locals, context.params, Exit::Function, Stream::Prose);
        let (resume, span) = (self.here(), holes.first().map(|(_, hole)| hole.span).unwrap_or_default());
        self.emit(span, Op::DrawResume { context: self.code.contexts.len() as u32 });
        self.bind(self.body.stop);
        self.emit(span, Op::Return { value: 0 });
        let entries = holes.iter().map(|(id, hole)| {
            self.body.unpaid = 0;
            let entry = self.here();
            self.aside(|this| this.hole(hole, resume));
            (*id, entry)
        });
        let entries = entries.collect();
        self.code.contexts.push(entries);
    }

    fn hole(&mut self, hole: &Expr, resume: Pc) {
        let (span, call) = match &hole.kind {
            ExprKind::Draw(draw) if draw.is_slot => (hole.span, draw.context.as_ref()),
            _ => (hole.span, None),
        };
        let may_draw = |e: &Expr| e.may(Deeds::DRAW);
        let entered = call.map_or_else(|| may_draw(hole), |(_, args)| args.iter().any(may_draw));
        if entered {
            self.emit(span, Op::EnterHole);
        }
        if let Some((id, values)) = call {
            let (entry, args, then) = (self.entry(Job::Context(*id)), self.row(values), self.label());
            for (value, e) in (args..).zip(values) {
                self.emit(span, Op::DrawArgument { value, is_text: e.ty == Type::Text });
            }
            self.emit(span, Op::Supply { what: Supply::Arguments, value: args, entered, then });
            self.bind(then);
            self.emit(span, Op::Call { entry, args, stop: self.body.stop });
            return self.emit(span, Op::Jump { then: resume });
        }
        let what = match hole.ty {
            Type::Text => Supply::Text,
            Type::Bool => Supply::Guard,
            _ => Supply::Count,
        };
        let value = self.operand(hole);
        self.emit(span, Op::Supply { what, value, entered, then: resume });
    }
}
