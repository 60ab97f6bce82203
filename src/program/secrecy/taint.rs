//! What is known of a value, and of the variables at one place in a routine.

use crate::maps::Map;
use crate::program::{Comparison, Expr, ExprKind, Local, Type};
use serde::Serialize;
use std::ops::{BitOr, BitOrAssign};

/// The ways in which a value or a decision may depend on a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(super) struct Taint(u8);

impl Taint {
    pub(super) const OPEN: Taint = Taint(0);
    /// A secret decided which entity it is, or is of. The tag `public` lifts this.
    pub(super) const CHOSEN: Taint = Taint(1);
    pub(super) const SECRET: Taint = Taint(2);
    /// Text from a table, which bears a mark if the entries that were drawn print a secret.
    pub(super) const MARKED: Taint = Taint(4);

    pub(super) fn has(self, other: Taint) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn is_open(self) -> bool {
        self == Taint::OPEN
    }

    pub(super) fn when(self, holds: bool) -> Taint {
        if holds { self } else { Taint::OPEN }
    }

    /// For any use but printing, which loses the marks.
    pub(super) fn used(self) -> Taint {
        Taint(self.0 & !Taint::MARKED.0) | Taint::SECRET.when(self.has(Taint::MARKED))
    }

    /// For a table's hole, which is given a mark.
    pub(super) fn marked(self) -> Taint {
        Taint(self.0 & !Taint::SECRET.0) | Taint::MARKED.when(self.has(Taint::SECRET))
    }
}

impl BitOr for Taint {
    type Output = Taint;

    fn bitor(self, other: Taint) -> Taint {
        Taint(self.0 | other.0)
    }
}

impl BitOrAssign for Taint {
    fn bitor_assign(&mut self, other: Taint) {
        self.0 |= other.0;
    }
}

/// Whether a reference may be `null`, so that a write through it stops the rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(super) enum Null {
    /// Or it comes from an ordinary property, which a story that writes through it trusts to be set.
    #[default]
    Never,
    Openly,
    Secretly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(super) struct Value {
    pub taint: Taint,
    pub null: Null,
}

impl From<Taint> for Value {
    fn from(taint: Taint) -> Value {
        Value { taint, null: Null::Never }
    }
}

impl Value {
    pub(super) const SECRET: Value = Value { taint: Taint::SECRET, null: Null::Secretly };

    pub(super) fn unset(ty: Type) -> Value {
        Value { null: if matches!(ty, Type::Entity(_)) { Null::Openly } else { Null::Never }, ..Value::default() }
    }

    pub(super) fn or(self, other: Value) -> Value {
        Value { taint: self.taint | other.taint, null: self.null.max(other.null) }
    }

    /// As one of several values, among which this decided.
    pub(super) fn selected(self, by: Taint, ty: Type) -> Value {
        match ty {
            _ if by.is_open() => self,
            Type::Entity(_) if self.null == Null::Never => (self.taint | Taint::CHOSEN).into(),
            Type::Entity(_) => Value { taint: self.taint | Taint::CHOSEN, null: Null::Secretly },
            _ => Value { taint: self.taint | by, ..self },
        }
    }
}

/// What holds at a place, on every way to it.
#[derive(Clone, Default)]
pub(super) struct State {
    /// Those that are not here are open.
    locals: Map<Local, Value>,
    /// Paths that are known to lead to an entity.
    tested: Vec<Expr>,
    /// What decided that no stop has come so far, in this turn of the loop or else in the routine.
    pub stopped: Taint,
    /// And that no `return` has.
    pub returned: Taint,
    pub unreachable: bool,
}

impl State {
    pub(super) fn unreachable() -> State {
        State { unreachable: true, ..State::default() }
    }

    pub(super) fn size(&self) -> usize {
        self.locals.len()
    }

    pub(super) fn get(&self, local: Local) -> Value {
        self.locals.get(&local).copied().unwrap_or_default()
    }

    pub(super) fn set(&mut self, local: Local, value: Value) {
        self.tested.retain(|path| !path.mentions(local));
        self.put(local, value);
    }

    pub(super) fn put(&mut self, local: Local, value: Value) {
        _ = if value == Value::default() { self.locals.swap_remove(&local) } else { self.locals.insert(local, value) };
    }

    /// Takes in another way to the same place, and tells whether that changed anything.
    pub(super) fn merge(&mut self, other: &State) -> bool {
        if self.unreachable || other.unreachable {
            return !other.unreachable && std::mem::replace(self, other.clone()).unreachable;
        }
        let (before, mut changed) = ((self.tested.len(), self.stopped, self.returned), false);
        for (&local, &value) in &other.locals {
            let known = self.locals.entry(local).or_default();
            changed |= std::mem::replace(known, known.or(value)) != *known;
        }
        self.tested.retain(|path| other.tested.contains(path));
        (self.stopped, self.returned) = (self.stopped | other.stopped, self.returned | other.returned);
        changed || before != (self.tested.len(), self.stopped, self.returned)
    }

    pub(super) fn is_tested(&self, path: &Expr) -> bool {
        self.tested.contains(path)
    }

    /// Notes which references cannot be `null` if a condition has this truth.
    pub(super) fn assume(&mut self, condition: &Expr, truth: bool) {
        use ExprKind::*;
        match (&condition.kind, truth) {
            (Not(inner), _) => self.assume(inner, !truth),
            (And(all), true) | (Or(all), false) => all.iter().for_each(|part| self.assume(part, truth)),
            (Convert(entity) | Get(entity, _), true) => self.assume_set(entity),
            (Call { args, method: true, .. }, true) => self.assume_set(&args[0]),
            (Compare(Comparison::Ne, a, b), true) | (Compare(Comparison::Eq, a, b), false) => {
                [(a, b), (b, a)]
                    .into_iter()
                    .filter(|pair| pair.1.kind == Const(0))
                    .for_each(|it| self.assume_set(it.0));
            }
            _ => {}
        }
    }

    pub(super) fn assume_set(&mut self, path: &Expr) {
        /// Older tests are forgotten, which keeps a state small.
        const MOST_TESTED: usize = 16;
        match &path.kind {
            &ExprKind::Local(local) => self.put(local, self.get(local).taint.into()),
            ExprKind::Get(holder, _) => {
                self.assume_set(holder);
                if matches!(path.ty, Type::Entity(_)) && !self.is_tested(path) {
                    self.tested.truncate(MOST_TESTED - 1);
                    self.tested.insert(0, path.clone());
                }
            }
            _ => {}
        }
    }

    pub(super) fn forget(&mut self, path: &Expr) {
        self.tested.retain(|tested| !tested.any(&|e| e == path));
    }
}
