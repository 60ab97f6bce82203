//! Instructions, labels and registers, while a routine is being compiled.

use super::Compiler;
use super::code::{Place, Scope};
use super::op::{Op, Pc, REGISTERS, Reg, Stream};
use crate::diagnostic::Span;
use crate::program::{RoutineId, Type};

/// This many instructions in a row cost a step, so that the limit on steps bounds time.
const OPS_IN_A_STEP: u32 = 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Exit {
    #[default]
    Firing,
    Function,
}

/// The state at the place being compiled.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub routine: Option<RoutineId>,
    pub exit: Exit,
    pub stream: Stream,
    /// Where a stop goes.
    pub stop: Pc,
    /// The first free register.
    pub next: Reg,
    /// The outermost list that is being looped over.
    pub list: Option<Reg>,
    pub scope: u32,
    /// Instructions since a step was last spent.
    pub unpaid: u32,
}

impl Default for Body {
    fn default() -> Body {
        Body {
            routine: None,
            exit: Exit::Firing,
            stream: Stream::Fate,
            stop: 0,
            next: 0,
            list: None,
            scope: 0,
            unpaid: 0,
        }
    }
}

impl Compiler<'_> {
    pub(super) fn begin(&mut self, id: Option<RoutineId>, locals: &[Type], params: u32, exit: Exit, stream: Stream) {
        self.body = Body {
            routine: id,
            exit,
            stream,
            stop: self.label(),
            scope: self.code.scopes.len() as u32,
            ..Body::default()
        };
        self.code.scopes.push(Scope::Routine(id));
        self.temps(locals.len().max(1) as u32);
        (0..params).for_each(|reg| self.declare(reg, locals[reg as usize]));
    }

    pub(super) fn emit(&mut self, span: Span, op: Op) {
        // Watched code is longer, and must not come to the limit on steps any sooner.
        self.body.unpaid += u32::from(!self.is_for_watcher);
        if self.body.unpaid > OPS_IN_A_STEP {
            self.body.unpaid = 0;
            self.emit(span, Op::Spend);
        }
        if self.code.frame_size > REGISTERS {
            self.too_wide.get_or_insert(span);
        }
        self.code.ops.push(op);
        self.code.places.push(Place { span, scope: self.body.scope });
    }

    pub(super) fn label(&mut self) -> Pc {
        self.labels.push(0);
        self.labels.len() as Pc - 1
    }

    pub(super) fn bind(&mut self, label: Pc) {
        self.labels[label as usize] = self.code.ops.len() as Pc;
    }

    /// A new label for the next instruction.
    pub(super) fn here(&mut self) -> Pc {
        let label = self.label();
        self.bind(label);
        label
    }

    pub(super) fn temp(&mut self) -> Reg {
        self.temps(1)
    }

    /// A row of registers, which are free again at the end of the nearest [`Compiler::scratch`].
    pub(super) fn temps(&mut self, count: u32) -> Reg {
        self.body.next += count;
        self.code.frame_size = self.code.frame_size.max(self.body.next as usize);
        self.body.next - count
    }

    pub(super) fn scratch<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let next = self.body.next;
        let result = compile(self);
        self.body.next = next;
        result
    }

    /// Notes that a register has a value from here on, for the report of a fault.
    pub(super) fn declare(&mut self, reg: Reg, ty: Type) {
        if ty != Type::Void {
            self.code.scopes.push(Scope::Variable { reg, ty, outer: self.body.scope });
            self.body.scope = self.code.scopes.len() as u32 - 1;
        }
    }

    /// Compiles code that may not run, so that what it declares ends with it.
    pub(super) fn aside<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.body.scope;
        let result = self.scratch(compile);
        self.body.scope = scope;
        result
    }

    pub(super) fn in_prose<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let stream = std::mem::replace(&mut self.body.stream, Stream::Prose);
        let result = compile(self);
        self.body.stream = stream;
        result
    }

    /// Turns labels into places, passing over a jump that leads straight to another.
    pub(super) fn link(&mut self) {
        let (code, labels) = (&mut self.code, &self.labels);
        let thread = |pc: Pc| match code.ops[pc as usize] {
            Op::Jump { then } => labels[then as usize],
            _ => pc,
        };
        let places: Vec<Pc> = labels.iter().map(|&pc| thread(thread(pc))).collect();
        let resolve = |label: &mut Pc| *label = places[*label as usize];
        code.ops.iter_mut().for_each(|op| op.for_targets(resolve));
        code.units.iter_mut().for_each(|unit| resolve(&mut unit.entry));
        code.fates.iter_mut().for_each(|fate| resolve(&mut fate.entry));
        code.contexts.iter_mut().flatten().for_each(|(_, entry)| resolve(entry));
    }
}
