//! Creating entities and writing their properties.

use super::Compiler;
use super::op::{Field, Op, Reg};
use super::value::{fixed, register};
use super::watched::Note;
use crate::plan::facts::unconverted;
use crate::plan::inline::is_path;
use crate::program::value::{FULL_PERCENTAGE, to_float};
use crate::program::{Binary, Deeds, Expr, ExprKind, Local, PropId, Schema, Stance, Type, TypeId};
use crate::world::table::Column;

impl Compiler<'_> {
    fn field(&self, prop: PropId) -> Field {
        let column = Column::of_table(self.program.schema.props[prop.index()].owner);
        let is_set = self.program.schema.props[prop.index()].is_set;
        Field {
            prop,
            column: if is_set { column } else { self.planner.layout.column(prop) },
            watch: self.watch_here(prop),
        }
    }

    /// A default name is stored only where the story reads names as text. Elsewhere it is made when it is printed.
    fn needs_name(&self, prop: PropId) -> bool {
        let owner = &self.program.schema.types[self.program.schema.props[prop.index()].owner.index()];
        owner.name_prop == prop && self.planner.read_counts[prop.index()] > 0
    }

    /// Whether it is the name of a type of which the story names an entity.
    fn is_sought(&self, prop: PropId) -> bool {
        let owner = &self.program.schema.types[self.program.schema.props[prop.index()].owner.index()];
        owner.name_prop == prop && !owner.named.is_empty()
    }

    /// A value as a property holds it.
    fn storable(&mut self, prop: PropId, value: &Expr) -> Reg {
        match self.program.schema.props[prop.index()].ty {
            Type::Text => self.stored(value),
            Type::Percentage => {
                let (a, to) = (self.operand(value), self.temp());
                self.emit(value.span, Op::Clamp { to, a, high: FULL_PERCENTAGE });
                to
            }
            _ => self.operand(value),
        }
    }

    pub(super) fn create(&mut self, e: &Expr, ty: TypeId, local: Local, name: Option<&Expr>, stance: Stance) {
        let declared = &self.program.schema.types[ty.index()];
        let mut name = name.map(|name| self.stored(name));
        self.emit(e.span, Op::Create { to: local.0, ty, stance });
        self.declare(local.0, Type::Entity(ty));
        if name.is_none() && !declared.singleton && self.needs_name(declared.name_prop) {
            name = Some(self.copy(&e.with(Type::Text, ExprKind::Const(0))));
        }
        if let Some(name) = name {
            self.write(e, local.0, declared.name_prop, name);
        }
        self.note(e.span, Note::Created(ty), [local.0, 0]);
    }

    pub(super) fn set(&mut self, e: &Expr, target: &Expr, prop: PropId, value: &Expr) {
        let entity = self.operand_before(target, value);
        match self.fused(target, entity, prop, value) {
            Some(op) => self.emit(if matches!(op, Op::SetConst { .. }) { e.span } else { value.span }, op),
            None => {
                let value = self.storable(prop, value);
                self.note(e.span, Note::Write(prop), [entity, 0]);
                self.write(e, entity, prop, value);
                self.note(e.span, Note::Written(prop), [entity, 0]);
            }
        }
    }

    fn write(&mut self, e: &Expr, entity: Reg, prop: PropId, mut value: Reg) {
        let (field, stop, ty) = (self.field(prop), self.body.stop, self.program.schema.props[prop.index()].owner);
        if self.is_sought(prop) {
            self.emit(e.span, Op::NoteName { ty, entity, name: value });
        }
        if self.needs_name(prop) {
            let name = std::mem::replace(&mut value, self.temp());
            self.emit(e.span, Op::NameOr { to: value, name, ty, entity });
        }
        if self.program.schema.types[ty.index()].parents.contains(&prop) {
            self.emit(e.span, Op::NoteParent { ty, entity, parent: value });
        }
        let is_clock = prop == Schema::YEAR;
        self.emit(
            e.span,
            if is_clock { Op::SetYear { field, entity, value, stop } } else { Op::Set { field, entity, value, stop } },
        );
    }

    /// One instruction for storing a constant, or for adding to what the property holds.
    fn fused(&mut self, target: &Expr, entity: Reg, prop: PropId, value: &Expr) -> Option<Op> {
        let (field, stop, ty) = (self.field(prop), self.body.stop, self.program.schema.props[prop.index()].ty);
        if self.watched.is_on || prop == Schema::YEAR || self.needs_name(prop) || self.is_sought(prop) {
            return None;
        }
        if let Some(value) = fixed(value).or_else(|| self.planner.fixed(value)) {
            let value = if ty == Type::Percentage { (value as i64).clamp(0, FULL_PERCENTAGE) as u64 } else { value };
            return (value == 0 || !matches!(ty, Type::Entity(_))).then_some(Op::SetConst {
                field,
                entity,
                value,
                stop,
            });
        }
        let ExprKind::Binary(op @ (Binary::Add | Binary::Sub), old, by) = &unconverted(value).kind else { return None };
        let is_old = matches!(&unconverted(old).kind, ExprKind::Get(of, read) if *read == prop && **of == *target);
        if !is_old || !is_path(target) {
            return None;
        }
        let sign = if *op == Binary::Add { 1 } else { -1 };
        match (ty, fixed(by)) {
            (Type::Number, Some(by)) => {
                Some(Op::IncreaseConst { field, entity, by: (by as i64).checked_mul(sign)?, stop })
            }
            (Type::Percentage, Some(by)) => {
                Some(Op::IncreasePercentage { field, entity, by: to_float(by) * sign as f64, stop })
            }
            (Type::Number, None) if sign == 1 && !by.may(Deeds::CHANGE) => {
                Some(Op::Increase { field, entity, by: self.operand(by), stop })
            }
            _ => None,
        }
    }

    pub(super) fn put(&mut self, e: &Expr, target: &Expr, prop: PropId, value: &Expr, add: bool) {
        let entity = self.operand_before(target, value);
        let member = if add { self.storable(prop, value) } else { self.findable(value) };
        let nullable = self.program.schema.props[prop.index()].ty.is_nullable();
        self.note(e.span, Note::Put { prop, add }, [entity, member]);
        self.emit(e.span, Op::Put { field: self.field(prop), entity, member, add, nullable, stop: self.body.stop });
    }

    /// Reads a property of the entity in a register.
    pub(super) fn property(&self, at: &Expr, entity: Reg, prop: PropId) -> Expr {
        let declared = &self.program.schema.props[prop.index()];
        at.with(declared.ty, ExprKind::Get(Box::new(register(at, Type::Entity(declared.owner), entity)), prop))
    }
}
