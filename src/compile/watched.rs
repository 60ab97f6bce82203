//! A story's rules compiled once more, with notes that tell a watcher what they do.
//!
//! Watched code writes out no function and fuses no instruction, so that every value is in a register at its note. A query
//! is still planned and answered as ever, and its clauses are then evaluated again for the watcher, which costs no steps.

use super::op::{Op, Pc, Reg, Stream, list};
use super::value::{float, register};
use super::{Compiler, Loaded};
use crate::diagnostic::{Diagnostic, Span};
use crate::plan::facts::unconverted;
use crate::plan::{Goal, Planner};
use crate::program::{
    Binary, Choosing, Comparison, Expr, ExprKind, Local, PropId, Query, RoutineId, SetRef, Type, TypeId, Unary, Written,
};
use crate::world::Store;
use crate::world::filter::Test;

/// What an [`Op::Note`] tells of, with its registers `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Note {
    /// A firing or a function begins, or a trigger is offered a change.
    Enter {
        in_prose: bool,
    },
    Accept,
    Reject,
    End {
        stopped: bool,
    },
    Statement,
    ElseIf,
    /// `a` is the truth of a condition.
    Test,
    /// `a` is what an expression gave, or what a variable was given.
    Value(Type),
    Assign(RoutineId, Local),
    /// `a` is what the game gave for a `@host` function.
    Answer(Type),
    /// Of the entity `a`. `b` is the member that a set is asked for, if `member`.
    Read {
        prop: PropId,
        member: bool,
        in_prose: bool,
    },
    /// `a` are the odds, and `b` the fraction that was drawn.
    Roll,
    /// `a` is the point that `random_weighted` drew, and `b` the total.
    Point,
    /// Before and after a write to the entity `a`.
    Write(PropId),
    Written(PropId),
    Put {
        prop: PropId,
        add: bool,
    },
    Created(TypeId),
    Record,
    Recorded,
    /// `a` is the entity, and `b` the year or the days.
    Schedule {
        ty: TypeId,
        in_days: bool,
    },
    /// The watcher answers with a [`Detail`].
    Query(TypeId),
    /// `a` is how many candidates it left, or [`UNCOUNTED`].
    Clause,
    /// The value after `by` or `weighted` follows. For the latter, `a` is the sum of the weights, or [`UNCOUNTED`].
    Ranking {
        weighted: bool,
    },
    /// `a` is the weight of the match, as a float.
    Weight,
    Picked(TypeId),
    /// Of a loop. For an `each`, `a` is its entity, and the watcher answers with a [`Detail`].
    Turn(Option<TypeId>),
}

/// How much a watcher wants to know of a query. 0 is nothing.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    /// What each clause reads of the match.
    Clauses = 1,
    /// Also how many candidates each leaves, which takes a scan.
    Counts,
}

pub(crate) const UNCOUNTED: u64 = u64::MAX;

/// The state of watching at the place being compiled.
#[derive(Clone, Copy, Default)]
pub(super) struct Watched {
    pub is_on: bool,
    /// How many statements and turns lie around it, and the nearest statement.
    level: u32,
    statement: Span,
}

fn as_float(e: &Expr) -> Expr {
    if e.ty == Type::Float { e.clone() } else { e.with(Type::Float, ExprKind::Convert(e.clone().into())) }
}

impl Loaded {
    /// Code for one world that runs a cascade just as the story's own does. It numbers rules and blocks alike, but not
    /// templates, so the records that it leaves in a ledger cannot be read.
    pub(crate) fn compile_watched(&self, store: &mut Store) -> Result<Loaded, Box<Diagnostic>> {
        let shape = (&self.blueprint.layout, &self.survey.read_counts[..]);
        let planner = Planner::new(&self.program, shape, (&mut store.texts, &mut store.specs), true);
        let mut compiler = Compiler::new(&self.program, &self.survey, planner);
        (compiler.options.examine_picks, compiler.is_for_watcher) = (false, true);
        compiler.rules();
        self.code.units[self.program.rules.len()..].iter().for_each(|unit| _ = compiler.block_unit(unit.routine));
        compiler.fates();
        let (mut code, reversed) = compiler.complete()?;
        code.tempts_fate.clone_from(&self.code.tempts_fate);
        store.admit(&reversed);
        Ok(Loaded { common: self.common.clone(), limits: self.limits, code })
    }
}

impl Compiler<'_> {
    /// Emits nothing in code that is not watched.
    pub(super) fn note(&mut self, span: Span, note: Note, [a, b]: [Reg; 2]) {
        if self.watched.is_on {
            self.code.notes.push((note, self.watched.level));
            self.emit(span, Op::Note { note: self.code.notes.len() as u32 - 1, a, b });
        }
    }

    pub(super) fn unwatched<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = std::mem::replace(&mut self.watched.is_on, false);
        let result = compile(self);
        self.watched.is_on = was_on;
        result
    }

    fn deeper(&mut self, compile: impl FnOnce(&mut Self)) {
        let outer = self.watched;
        self.watched.level += 1;
        compile(self);
        self.watched = outer;
    }

    /// Compiles an expression, after a note if the author wrote it as a statement.
    pub(super) fn stated(&mut self, e: &Expr, compile: impl FnOnce(&mut Self)) {
        let is_statement = |e: &Expr| self.program.written.get(&e.span) == Some(&Written::Statement);
        // The body of a function has the place of its last statement.
        let is_body = || e.any(&|inner| inner.span.start < e.span.start && is_statement(inner));
        if !self.watched.is_on || e.span == self.watched.statement || !is_statement(e) || is_body() {
            return compile(self);
        }
        self.deeper(|this| {
            this.watched.statement = e.span;
            this.note(e.span, Note::Statement, [0; 2]);
            compile(this);
        });
    }

    /// The expression with its functions written out, as a plan wants it.
    fn for_plan(&mut self, e: &Expr) -> Expr {
        let (mut e, mut locals) = (e.clone(), vec![Type::Void; self.body.next as usize]);
        if !self.options.plain {
            self.inliner.rewrite(&mut e, &mut locals, None);
        }
        self.temps(locals.len() as u32 - self.body.next);
        e
    }

    pub(super) fn watched_value(&mut self, whole: &Expr, to: Reg) {
        use ExprKind::*;
        let e = unconverted(whole);
        let in_prose = self.body.stream == Stream::Prose;
        let read = |prop: PropId, member| Note::Read { prop, member, in_prose };
        match &e.kind {
            Get(entity, prop) => {
                let entity = self.operand(entity);
                self.note(e.span, read(*prop, false), [entity, 0]);
                return self.emit(e.span, Op::Get { to, entity, column: self.planner.layout.column(*prop) });
            }
            Size(SetRef::Prop(entity, prop)) => {
                let entity = self.operand(entity);
                self.note(e.span, read(*prop, false), [entity, 0]);
                return self.emit(e.span, Op::Size { to, prop: *prop, entity });
            }
            Contains(SetRef::Prop(entity, prop), member) => {
                let (entity, member) = (self.operand_before(entity, member), self.findable(member));
                self.note(e.span, read(*prop, true), [entity, member]);
                return self.emit(e.span, Op::Contains { to, prop: *prop, entity, member });
            }
            Count(_) | Fold(..) | Travel(_) => self.aside(|this| {
                let e = this.for_plan(e);
                this.unwatched(|this| this.value(&e, to));
            }),
            Answer => {
                self.unscoped_value(e, to);
                return self.note(e.span, Note::Answer(e.ty), [to, 0]);
            }
            Local(local) => {
                self.note_variable(e, *local);
                return self.unscoped_value(e, to);
            }
            Call { .. }
            | Random(..)
            | Draw(_)
            | Exhausted(_)
            | Size(_)
            | Contains(..)
            | Related(..)
            | Distance(..)
            | Keyed(..)
            | SinceLast(_) => self.unscoped_value(e, to),
            _ => return self.unscoped_value(e, to),
        }
        if !in_prose && e.ty != Type::Void {
            self.note(e.span, Note::Value(e.ty), [to, 0]);
        }
    }

    /// An entity is told of where a variable gets it, and not at each use.
    pub(super) fn note_variable(&mut self, e: &Expr, local: Local) {
        let Some(routine) = self.body.routine.map(|id| &self.program.routines[id.index()]) else { return };
        // The compiler's own reads of a register borrow the place of some other expression.
        let is_written =
            routine.names.get(local.index()).is_some_and(|name| name.len() == (e.span.end - e.span.start) as usize)
                && routine.locals[local.index()] == e.ty;
        if is_written && self.body.stream == Stream::Fate && !matches!(e.ty, Type::Entity(_) | Type::OldSet(_)) {
            self.note(e.span, Note::Value(e.ty), [local.0, 0]);
        }
    }

    pub(super) fn note_assignment(&mut self, e: &Expr, local: Local) {
        if let Some(routine) = self.body.routine {
            self.note(e.span, Note::Assign(routine, local), [local.0, 0]);
        }
    }

    /// The condition of an arm. Only those of an `if` are told of, since the arm that runs tells the rest.
    pub(super) fn test(&mut self, test: &Expr, when: bool, then: Pc) {
        let written = self.watched.is_on.then(|| self.program.written.get(&test.span)).flatten();
        if written == Some(&Written::ElseIf) {
            self.note(test.span, Note::ElseIf, [0; 2]);
        }
        if !matches!(written, Some(Written::If | Written::ElseIf)) || matches!(test.kind, ExprKind::Pick(..)) {
            return self.branch(test, when, then);
        }
        self.scratch(|this| {
            let holds = this.temp();
            this.truth(test, holds);
            this.note(test.span, Note::Test, [holds, 0]);
            this.unwatched(|this| this.jump_on(test, holds, when, then));
        });
    }

    /// A watcher should see each change that a trigger refuses. But if the story's own code tests some clauses first, and
    /// so may never come to the fault in another, this code must too.
    pub(super) fn watched_tests(&mut self, clauses: &[Expr], locals: usize, changed: Local) -> Vec<Test> {
        use ExprKind::{Binary as Of, Call, Fail, Named, Unary as On};
        let (mut clauses, mut locals) = (clauses.to_vec(), vec![Type::Void; locals]);
        clauses.iter_mut().for_each(|clause| _ = self.inliner.rewrite(clause, &mut locals, Some(changed)));
        let may_fault = |e: &Expr| {
            matches!(e.kind, Of(Binary::Div | Binary::Rem, ..) | On(Unary::Sqrt, _) | Call { .. } | Named(..) | Fail(_))
        };
        if clauses.iter().any(|clause| clause.any(&may_fault)) {
            self.planner.prefilter(&clauses, changed).0
        } else {
            vec![]
        }
    }

    /// A clause of a trigger's predicate.
    pub(super) fn trigger_clause(&mut self, clause: &Expr, reject: Pc) {
        if !self.watched.is_on {
            return self.branch(clause, false, reject);
        }
        self.deeper(|this| {
            this.scratch(|this| {
                let holds = this.temp();
                this.emit(clause.span, Op::Const { to: holds, value: UNCOUNTED });
                this.note(clause.span, Note::Clause, [holds, 0]);
                this.truth(clause, holds);
                this.note(clause.span, Note::Test, [holds, 0]);
                this.unwatched(|this| this.jump_on(clause, holds, false, reject));
            });
        });
    }

    pub(super) fn watched_pick(&mut self, e: &Expr, (query, choosing): (&Query, &Choosing), when: bool, then: Pc) {
        let (found, row) = (self.temp(), query.var.0);
        self.aside(|this| {
            let e = this.for_plan(e);
            this.unwatched(|this| this.truth(&e, found));
        });
        self.declare(row, Type::Entity(query.ty));
        let weight = if let Choosing::Weighted(weight) = choosing { Some(as_float(weight)) } else { None };
        let (detail, counts) = self.count_candidates(query, weight.as_ref());
        let matched = |this: &mut Self, e: &Expr, note: Option<Note>| {
            let past = this.label();
            this.unwatched(|this| this.jump_on(e, found, false, past));
            this.again(query, (e, note), detail);
            this.bind(past);
        };
        self.deeper(|this| {
            for (clause, count) in query.clauses.iter().zip(counts..) {
                this.note(clause.span, Note::Clause, [count, 0]);
                matched(this, clause, None);
            }
            if let Choosing::Highest(value) = choosing {
                this.note(value.span, Note::Ranking { weighted: false }, [0; 2]);
                matched(this, value, None);
            } else if let Some(weight) = &weight {
                this.note(weight.span, Note::Ranking { weighted: true }, [counts + query.clauses.len() as u32, 0]);
                matched(this, weight, Some(Note::Weight));
            }
        });
        self.note(query.span, Note::Picked(query.ty), [row, found]);
        self.unwatched(|this| this.jump_on(e, found, when, then));
    }

    pub(super) fn watched_listing(&mut self, query: &Query, body: &Expr) -> Reg {
        let nothing = body.with(Type::Void, ExprKind::Block(vec![]));
        let planned = self.for_plan(&body.with(Type::Void, ExprKind::Each(query.clone().into(), nothing.into())));
        let ExprKind::Each(planned, _) = &planned.kind else { unreachable!("only calls are written out") };
        let list = self.unwatched(|this| this.listing(planned));
        let (_, counts) = self.count_candidates(query, None);
        self.deeper(|this| {
            query.clauses.iter().zip(counts..).for_each(|(it, count)| this.note(it.span, Note::Clause, [count, 0]));
        });
        list
    }

    /// One turn of a loop, which for an `each` begins with what its clauses read.
    pub(super) fn watched_turn(&mut self, query: Option<&Query>, body: &Expr, next: Pc) {
        if !self.watched.is_on {
            return self.turn(body, next);
        }
        self.deeper(|this| {
            let (detail, row) = (this.temp(), query.map_or(0, |query| query.var.0));
            this.note(this.watched.statement, Note::Turn(query.map(|query| query.ty)), [row, detail]);
            if let Some(query) = query {
                query.clauses.iter().chain(&query.by).for_each(|clause| this.again(query, (clause, None), detail));
            }
            this.turn(body, next);
        });
    }

    /// Evaluates a part of a query for the watcher, if it wants that. The note is of its value.
    fn again(&mut self, query: &Query, (e, note): (&Expr, Option<Note>), detail: Reg) {
        let past = self.label();
        self.unwatched(|this| this.jump_on(e, detail, false, past));
        self.attempt(query, past);
        self.aside(|this| {
            let value = this.copy(e);
            note.into_iter().for_each(|note| this.note(e.span, note, [value, 0]));
        });
        self.emit(e.span, Op::EndTry { free: true });
        self.bind(past);
    }

    /// Gives the register of the [`Detail`], and the first of a row with what each clause leaves, and then the sum of
    /// the weights. The query's variable stays as it is.
    fn count_candidates(&mut self, query: &Query, weight: Option<&Expr>) -> (Reg, Reg) {
        let (span, row, len) = (query.span, query.var.0, query.clauses.len() as u32 + u32::from(weight.is_some()));
        let (detail, kept, counts) = (self.temp(), self.temp(), self.temps(len));
        let (uncounted, past) = (self.label(), self.label());
        let fill =
            |this: &mut Self, value| (counts..counts + len).for_each(|to| this.emit(span, Op::Const { to, value }));
        self.note(span, Note::Query(query.ty), [0, detail]);
        self.emit(span, Op::Move { to: kept, from: row });
        if let Some(first) = query.clauses.first().or(weight) {
            self.unwatched(|this| {
                let counting = first.with(Type::Number, ExprKind::Const(Detail::Counts as u64));
                this.compare(Comparison::Ne, &register(first, Type::Number, detail), &counting, uncounted);
                this.attempt(query, uncounted);
                fill(this, 0);
                this.aside(|this| this.scan(query, weight, counts));
                this.emit(span, Op::EndTry { free: true });
                this.emit(span, Op::Jump { then: past });
            });
        }
        self.bind(uncounted);
        fill(self, UNCOUNTED);
        self.bind(past);
        self.emit(span, Op::Move { to: row, from: kept });
        (detail, counts)
    }

    fn scan(&mut self, query: &Query, weight: Option<&Expr>, counts: Reg) {
        let clauses: Vec<_> = query.clauses.iter().map(|clause| self.for_plan(clause)).collect();
        let total = counts + clauses.len() as u32;
        let sum = weight.map(|weight| {
            let of = |op, a: Expr, b: Expr| weight.with(Type::Float, ExprKind::Binary(op, a.into(), b.into()));
            let counted = of(Binary::Max, self.for_plan(weight), float(weight, 0.0));
            of(Binary::Add, register(weight, Type::Float, total), counted)
        });
        let (all, list) = (Query { clauses: vec![], by: None, limit: None, ..*query }, self.temps(list::REGISTERS));
        self.query(&all, Goal::Rows, &|this, ready| {
            this.sift(ready, list, false, |this| {
                let next = this.label();
                for (clause, to) in clauses.iter().zip(counts..) {
                    this.branch(clause, false, next);
                    this.emit(clause.span, Op::AddConst { to, a: to, b: 1 });
                }
                if let Some(sum) = &sum {
                    let from = this.copy(sum);
                    this.emit(sum.span, Op::Move { to: total, from });
                }
                this.bind(next);
            });
        });
        self.emit(query.span, Op::Release { list });
    }
}
