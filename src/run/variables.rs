//! The variables at a place in the code, for the report of a fault and for a watcher.

use super::{Frame, Machine};
use crate::compile::Loaded;
use crate::compile::code::{Code, Scope};
use crate::compile::op::Reg;
use crate::handles::Entity;
use crate::plan::facts::constant;
use crate::plan::inline::Inlined;
use crate::program::value::to_float;
use crate::program::{Expr, ExprKind, RoutineId, Type};
use crate::world::table::Row;

/// The most characters of a name or a text that are shown.
const SHOWN: usize = 60;

#[derive(Clone, Copy)]
pub(crate) struct Variable<'a> {
    /// With its `$`. It is empty for what only the compiler holds.
    pub name: &'a str,
    pub ty: Type,
    pub value: u64,
}

/// The registers that hold a value, the newest first, and the scope of their routine.
fn declared(code: &Code, mut scope: u32) -> (Vec<(Reg, Type)>, u32) {
    let mut found = vec![];
    while let Scope::Variable { reg, ty, outer } = code.scopes[scope as usize] {
        found.push((reg, ty));
        scope = outer;
    }
    (found, scope)
}

/// Puts the oldest first, without those that a newer one hides.
fn in_sight(mut variables: Vec<Variable>) -> Vec<Variable> {
    let mut names = crate::maps::Set::default();
    variables.retain(|it| !matches!(it.ty, Type::OldSet(_)) && (it.name.is_empty() || names.insert(it.name)));
    variables.reverse();
    variables
}

fn brief(text: &str) -> String {
    text.char_indices().nth(SHOWN).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

impl Machine {
    /// The routine of a frame, with its variables. A table's code and a probe are in no routine.
    pub(super) fn variables<'a>(
        &self,
        story: &'a Loaded,
        frame: Frame,
        registers: &[u64],
    ) -> (Option<RoutineId>, Vec<Variable<'a>>) {
        let (regs, root) = declared(&story.code, story.code.places[frame.pc as usize - 1].scope);
        let Scope::Routine(routine) = story.code.scopes[root as usize] else { unreachable!("a chain ends with one") };
        let names = routine.map_or(&[][..], |id| &story.program.routines[id.index()].names);
        let variable = |(reg, ty): (Reg, Type)| {
            let name = names.get(reg as usize).map_or("", String::as_str);
            Variable { name, ty, value: registers[(frame.base + reg) as usize] }
        };
        (routine, in_sight(regs.into_iter().map(variable).collect()))
    }

    /// The same for the function that was written out at a frame's instruction, if one was and it can be told which.
    pub(super) fn inlined_variables<'a>(
        &self,
        story: &'a Loaded,
        frame: Frame,
        registers: &[u64],
    ) -> Option<(RoutineId, Vec<Variable<'a>>)> {
        let (code, pc, registers) = (&story.code, frame.pc as usize - 1, &registers[frame.base as usize..]);
        let (span, (regs, root)) = (code.places[pc].span, declared(code, code.places[pc].scope));
        let holds_it = |it: &Inlined| story.program.routines[it.routine.index()].body.any(&|e| e.span == span);
        let copies: Vec<_> = code.inlined.iter().filter(|(scope, it)| *scope == root && holds_it(it)).collect();
        let is_like = |&other: &usize| {
            code.places[other].span == span
                && std::mem::discriminant(&code.ops[other]) == std::mem::discriminant(&code.ops[pc])
                && declared(code, code.places[other].scope).1 == root
        };
        let nth = match copies.len() {
            1 => 0,
            count => {
                let alike: Vec<_> = (0..code.ops.len()).filter(is_like).collect();
                alike.iter().position(|&other| other == pc).filter(|_| alike.len() == count)?
            }
        };
        let Inlined { routine, first, args } = &copies[nth].1;
        let callee = &story.program.routines[routine.index()];
        let own = regs.into_iter().filter_map(|(reg, ty)| {
            let name = callee.names.get(reg.checked_sub(*first)? as usize)?;
            Some(Variable { name, ty, value: registers[reg as usize] })
        });
        let given =
            args.iter().zip(&callee.names).rev().filter_map(|(arg, name)| {
                Some(Variable { name, ty: arg.ty, value: self.path(story, arg, registers)? })
            });
        let mut variables = in_sight(own.chain(given).collect());
        variables.sort_by_key(|it| callee.names.iter().position(|name| name == it.name));
        Some((*routine, variables))
    }

    /// The value of an argument that stands in place of its parameter.
    fn path(&self, story: &Loaded, e: &Expr, registers: &[u64]) -> Option<u64> {
        match &e.kind {
            ExprKind::Local(local) => Some(registers[local.index()]),
            ExprKind::Literal(text) => self.store.texts.find(text).map(u64::from),
            ExprKind::Get(entity, prop) => {
                Some(self.store.get(self.path(story, entity, registers)? as Row, story.blueprint.layout.column(*prop)))
            }
            _ => constant(e),
        }
    }

    /// A value for an author who looks for a mistake: text in quotes, a float in full, and an entity with its id.
    pub(crate) fn show(&self, story: &Loaded, ty: Type, value: u64) -> String {
        match ty {
            Type::Bool => (value != 0).to_string(),
            Type::Number => (value as i64).to_string(),
            Type::Float => format!("{:?}", to_float(value)),
            Type::Percentage => format!("{}%", to_float(value)),
            _ if value == 0 => "null".into(),
            Type::Text => format!("'{}'", brief(self.str(value))),
            Type::Enum(id) => {
                let declared = &story.program.schema.enums[id.index()];
                format!("{}.{}", declared.name, declared.values.get(value as usize - 1).map_or("?", String::as_str))
            }
            Type::Entity(ty) if value <= self.store.tables[ty.index()].count().into() => {
                let entity = Entity::new(story, ty, value as Row);
                format!("{} ({entity})", brief(&entity.name(story, &self.store)))
            }
            Type::Entity(_) | Type::Void | Type::OldSet(_) => "?".into(),
        }
    }
}
