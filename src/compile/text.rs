//! Strings and records. The values of the holes go to registers first, and one instruction then joins them.

use super::Compiler;
use super::branch::is_stored;
use super::code::{Filling, RecordCode};
use super::op::{Op, Reg};
use super::value::fixed;
use super::watched::Note;
use crate::diagnostic::Span;
use crate::program::value::to_float;
use crate::program::{Deeds, Expr, ExprKind, Part, Routine, RoutineId, SetRef, Type, Wording};
use crate::world::prose::{Piece, Template};
use crate::world::table::Column;

fn plain(piece: Piece, reg: Reg) -> Filling {
    Filling { piece, reg, name: Column::default(), site: None }
}

impl Compiler<'_> {
    pub(super) fn text(&mut self, parts: &[Part], span: Span, to: Reg) {
        match parts {
            [Part::Value(draw @ Expr { kind: ExprKind::Draw(_), ty: Type::Text, .. })] => {
                self.in_prose(|this| this.value(draw, to));
            }
            [part @ (Part::Modified(..) | Part::Link(..))] => self.in_prose(|this| this.compound(part, span, to)),
            _ => self.join(parts, span, to, false),
        }
    }

    /// Text as a stored string.
    pub(super) fn stored(&mut self, e: &Expr) -> Reg {
        if is_stored(e) {
            return self.operand(e);
        }
        let to = self.temp();
        match &e.kind {
            ExprKind::Text(parts) => self.join(parts, e.span, to, true),
            _ => {
                let text = self.operand(e);
                self.emit(e.span, Op::Store { to, text });
            }
        }
        to
    }

    /// A value that can be compared with those in properties by its bits.
    pub(super) fn findable(&mut self, e: &Expr) -> Reg {
        if is_stored(e) {
            return self.operand(e);
        }
        let to = self.temp();
        self.find(e, to);
        to
    }

    pub(super) fn find(&mut self, e: &Expr, to: Reg) {
        self.value(e, to);
        if !is_stored(e) {
            self.emit(e.span, Op::Find { to, text: to });
        }
    }

    fn join(&mut self, parts: &[Part], span: Span, to: Reg, stored: bool) {
        self.scratch(|this| {
            let fillings = this.fillings(parts, span);
            this.code.fillings.push(fillings);
            this.emit(span, Op::Join { to, fillings: this.code.fillings.len() as u32 - 1, stored });
        });
    }

    fn fillings(&mut self, parts: &[Part], span: Span) -> Vec<Filling> {
        self.in_prose(|this| parts.iter().filter_map(|part| this.filling(part, span)).collect())
    }

    fn filling(&mut self, part: &Part, span: Span) -> Option<Filling> {
        Some(match part {
            Part::Literal(text) => plain(Piece::Literal(self.planner.texts.intern(text)), 0),
            Part::Secret => plain(Piece::Secret, 0),
            Part::Value(e) if e.ty == Type::Void => {
                self.run(e);
                return None;
            }
            Part::Value(e) => {
                let site = e.ty.is_nullable().then(|| self.code.nullable_holes.insert_full(e.span).0 as u32);
                let reg = self.operand(e);
                Filling { site, ..self.printed(e.ty, reg) }
            }
            Part::Mention(e) => plain(Piece::Mention(e.entity_type()), self.operand(e)),
            Part::Set(_) | Part::Link(..) | Part::Modified(..) => {
                let to = self.temp();
                self.scratch(|this| this.compound(part, span, to));
                plain(Piece::Value(Type::Text), to)
            }
        })
    }

    fn printed(&self, ty: Type, reg: Reg) -> Filling {
        let mut filling = plain(Piece::Value(ty), reg);
        if let Type::Entity(ty) = ty {
            filling.name = self.planner.layout.column(self.program.schema.types[ty.index()].name_prop);
        }
        filling
    }

    pub(super) fn wording(&mut self, op: Wording, args: &[Expr], span: Span, to: Reg) {
        if op != Wording::Join {
            let args = self.row(args);
            return self.emit(span, Op::Wording { op, to, args });
        }
        let ExprKind::Text(parts) = &args[0].kind else { unreachable!("a set stands there as it prints") };
        let Part::Set(set) = &parts[0] else { unreachable!("a set stands there as it prints") };
        let between = self.row(&args[1..]);
        if args.len() == 2 {
            let last = self.temp();
            self.emit(span, Op::Move { to: last, from: between });
        }
        self.join_set(set, Some(between), to);
    }

    fn join_set(&mut self, set: &SetRef, between: Option<Reg>, to: Reg) {
        let (holder, prop, current) = match set {
            SetRef::Prop(entity, prop) => (entity, *prop, true),
            SetRef::Old(old) => match old.ty {
                Type::OldSet(prop) => (old, prop, false),
                _ => unreachable!("an old set has its own type"),
            },
        };
        let reg = self.operand(holder);
        self.code.fillings.push(vec![self.printed(self.program.schema.props[prop.index()].ty, reg)]);
        let fillings = self.code.fillings.len() as u32 - 1;
        self.emit(holder.span, Op::JoinSet { to, fillings, prop: current.then_some(prop), between });
    }

    /// Makes a text of a part that is more than one value.
    fn compound(&mut self, part: &Part, span: Span, to: Reg) {
        match part {
            Part::Set(set) => self.join_set(set, None, to),
            Part::Link(target, parts) => {
                let entity = self.operand(target);
                self.join(parts, span, to, false);
                self.emit(span, Op::Link { text: to, ty: target.entity_type(), entity });
            }
            Part::Modified(parts, modifiers) => {
                self.join(parts, span, to, false);
                for (modifier, count) in modifiers {
                    let count = count.as_ref().map(|count| self.operand(count));
                    self.emit(span, Op::Modify { text: to, modifier: *modifier, count });
                }
            }
            _ => unreachable!("the other parts are single pieces"),
        }
    }

    /// What `@date` prints. Where it can, it is written out, so that a record holds just its values.
    fn date(&self, routine: RoutineId) -> Vec<Part> {
        let Routine { body, locals, .. } = &self.program.routines[routine.index()];
        let deeds = self.program.effects.deeds(&self.program.schema, body);
        let mut parts = match &body.kind {
            ExprKind::Text(parts) if locals.len() == 1 && !deeds.any(Deeds::DRAW) => parts.clone(),
            _ => {
                let args = vec![body.with(locals[0], ExprKind::Const(1))];
                vec![Part::Value(body.with(Type::Text, ExprKind::Call { routine, args, method: false }))]
            }
        };
        // A secret may have decided on a mark.
        parts.extend((deeds.any(Deeds::READ_SECRET) || deeds.any(Deeds::READ_MARKS)).then_some(Part::Secret));
        parts
    }

    pub(super) fn record(&mut self, e: &Expr, parts: &[Part], weight: &Expr, tags: &[String]) {
        let mut fillings = self.fillings(parts, e.span);
        let (pieces, known) = (fillings.iter().map(|filling| filling.piece).collect(), fixed(weight).map(to_float));
        if known.is_none() {
            fillings.insert(0, plain(Piece::Value(Type::Float), self.in_prose(|this| this.operand(weight))));
        }
        let date = self.program.dating.date.map(|routine| {
            let (start, parts) = (fillings.len(), self.date(routine));
            fillings.extend(self.unwatched(|this| this.fillings(&parts, e.span)));
            Template::of_date(fillings[start..].iter().map(|filling| filling.piece).collect())
        });
        fillings.retain(|filling| !matches!(filling.piece, Piece::Literal(_) | Piece::Secret));
        let has_text = fillings.iter().any(|filling| matches!(filling.piece, Piece::Value(Type::Text)));
        self.code.records.push(RecordCode { fillings, has_text });
        self.code.templates.push(Template { pieces, weight: known, tags: tags.to_vec(), span: e.span, date });
        self.note(e.span, Note::Record, [0; 2]);
        self.emit(e.span, Op::Record { template: self.code.templates.len() as u32 - 1 });
        self.note(e.span, Note::Recorded, [0; 2]);
    }
}
