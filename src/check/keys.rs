//! `@key`, and finding or creating an entity by its key.
//!
//! A key's values are worked out before its entity is created, and written at once. So no code ever sees an entity
//! without its key, and the index of keys follows from the entities alone.

use super::Checker;
use super::suggest::counted;
use super::types::{Ty, Typed, bind, node, not, sequence, statement, truth};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Local, PropId, Stance, Type, TypeId};
use crate::syntax::ast::{self, Initialiser, Name};

impl<'a> Checker<'a> {
    pub(super) fn key(&mut self, attribute: &'a ast::Attribute, ty: TypeId) {
        let refusal = |span, message: &str| Diagnostic::error("bad-attribute", span, message);
        if self.schema.types[ty.index()].singleton {
            let help = format!("its one entity is `#{}`. For many, write `entity`", self.type_name(ty));
            return self.report(refusal(attribute.span, "a singleton needs no key").help(help));
        }
        let mut key = vec![];
        for argument in &attribute.arguments {
            let name = self.name_argument(argument, "`@key`", "a property");
            let Some(prop) = name.and_then(|name| self.writable_property(ty, name)) else { continue };
            let declared = &self.schema.props[prop.index()];
            if declared.is_set || declared.ty.is_float() {
                let held = self.describe(if declared.is_set { Ty::Set(prop) } else { Ty::Is(declared.ty) });
                let error = refusal(argument.span, &format!("{held} cannot be part of a key"));
                self.report(error.help("a key is made of entities, strings, numbers, bools and enums"));
            } else if key.contains(&prop) {
                self.report(refusal(argument.span, "this property is in the key already").help("remove one"));
            } else {
                self.props[prop.index()].written = true;
                key.push(prop);
            }
        }
        if key.len() == attribute.arguments.len() {
            self.schema.types[ty.index()].key = key;
        }
    }

    /// Where the type's `@key` stands, even if it is faulty.
    fn key_attribute(&self, ty: TypeId) -> Option<Span> {
        let attributes = &self.names.types.get(self.type_name(ty))?.definition.attributes;
        attributes.iter().find(|attribute| attribute.name.text == "key").map(|attribute| attribute.span)
    }

    fn with_key(&self, ty: TypeId, error: Diagnostic) -> Diagnostic {
        self.key_attribute(ty).into_iter().fold(error, |error, key| error.related(key, "the key"))
    }

    /// `Opinion[of, about]`
    fn key_usage(&self, ty: TypeId) -> String {
        let names = self.schema.types[ty.index()].key.iter().map(|&prop| self.property_name(prop));
        format!("{}[{}]", self.type_name(ty), names.collect::<Vec<_>>().join(", "))
    }

    /// `Opinion[$a, $b]`
    pub(super) fn keyed(&mut self, name: &'a Name, written: &'a [ast::Expr], span: Span) -> Typed {
        let ty = match self.names.types.get(&name.text) {
            None if !name.text.starts_with(char::is_uppercase) && !self.incomplete => {
                let error = Diagnostic::error("no-key", span, "only a type with a `@key` takes square brackets");
                self.report(error.help("a set has no order. Test it with `contains`, or `pick` one of its members"));
                None
            }
            _ => self.entity_type(name, "a key in square brackets"),
        };
        let key = ty.map_or(vec![], |ty| self.schema.types[ty.index()].key.clone());
        let Some(ty) = ty.filter(|_| key.len() == written.len()) else {
            self.diagnostics.extend(ty.and_then(|ty| self.wrong_key(ty, written.len(), span)));
            written.iter().for_each(|value| _ = self.value(value));
            return Typed::error(span);
        };
        let values = key.into_iter().zip(written).map(|(prop, value)| self.key_value(prop, value));
        node(ExprKind::Keyed(ty, values.collect()), Type::Entity(ty), span).into()
    }

    fn wrong_key(&self, ty: TypeId, given: usize, span: Span) -> Option<Diagnostic> {
        let (name, parts) = (self.type_name(ty), self.schema.types[ty.index()].key.len());
        if parts > 0 {
            let message = format!("the key of `{name}` has {}, but this has {given}", counted(parts, "value"));
            let error = self.with_key(ty, Diagnostic::error("argument-count", span, message));
            return Some(error.help(format!("give them in the order `{}`", self.key_usage(ty))));
        }
        let help = format!("write `@key(…)` before its definition, or find one by its name, as in `{name}:'…'`");
        (self.key_attribute(ty).is_none() && !self.types[ty.index()].incomplete)
            .then(|| Diagnostic::error("no-key", span, format!("`{name}` has no key")).help(help))
    }

    fn key_value(&mut self, prop: PropId, value: &'a ast::Expr) -> Expr {
        let name = self.property_name(prop);
        self.value_as(value, self.props[prop.index()].ty, format_args!("`{name}` holds"))
    }

    pub(super) fn refuse_key_change(&mut self, prop: PropId, span: Span) {
        let ty = self.schema.props[prop.index()].owner;
        if self.schema.types[ty.index()].key.contains(&prop) {
            let message =
                format!("`{}` is part of a key, and is fixed once its entity is created", self.property_name(prop));
            let help = format!("give it once, in the braces of `create`, or write to `{}`", self.key_usage(ty));
            self.report(self.with_key(ty, Diagnostic::error("bad-target", span, message)).help(help));
        }
    }

    /// Takes a key's values out of a `create`, and adds the steps that work them out and see that they are free.
    pub(super) fn new_key(
        &mut self,
        ty: TypeId,
        span: Span,
        (name, initialisers): (&mut Option<Expr>, &mut Vec<&'a Initialiser>),
        steps: &mut Vec<Expr>,
    ) -> Vec<Expr> {
        let declared = &self.schema.types[ty.index()];
        let (key, name_prop) = (declared.key.clone(), declared.name_prop);
        if key.is_empty() {
            return vec![];
        }
        *name = name.take().map(|name| self.temporary(name, steps));
        let mut values = Vec::from_iter(key.iter().map(|&prop| name.take_if(|_| prop == name_prop)));
        initialisers.retain(|Initialiser { property, value }| {
            let part = key.iter().position(|&prop| self.property_name(prop) == property.text);
            let Some(part) = part.filter(|&part| values[part].is_none()) else { return true };
            self.index_property(ty, property);
            let value = self.key_value(key[part], value);
            values[part] = Some(self.temporary(value, steps));
            false
        });
        if let Some(part) = values.iter().position(Option::is_none) {
            let lacking = self.property_name(key[part]);
            let error = Diagnostic::error("no-key", span, format!("this lacks `{lacking}`, which is part of its key"));
            self.report(self.with_key(ty, error).help(format!("give it in the braces: `{{ {lacking} := … }}`")));
            return vec![];
        }
        let values: Vec<_> = values.into_iter().flatten().collect();
        steps.extend(self.stop_if_null(ty, &values, span));
        let holder = node(ExprKind::Keyed(ty, values.clone()), Type::Entity(ty), span);
        steps.push(statement(ExprKind::Taken(holder.into()), span));
        values
    }

    /// The steps that create an entity with the values of its key, if it has one.
    pub(super) fn creation(&self, ty: TypeId, local: Local, name: Option<Expr>, key: &[Expr], span: Span) -> Vec<Expr> {
        let entity = node(ExprKind::Local(local), Type::Entity(ty), span);
        let write = |(&prop, value): (&PropId, &Expr)| ExprKind::Set(entity.clone().into(), prop, value.clone().into());
        let create = ExprKind::Create(ty, local, name.map(Box::new), Stance::Plain);
        let writes = self.schema.types[ty.index()].key.iter().zip(key).map(write);
        [create].into_iter().chain(writes).map(|step| statement(step, span)).collect()
    }

    /// It is a write through `null`, so that reports and warnings treat it as one.
    fn stop_if_null(&self, ty: TypeId, key: &[Expr], span: Span) -> Option<Expr> {
        let nullable = key.iter().filter(|value| Ty::Is(value.ty).is_nullable());
        let tests: Vec<_> = nullable.map(|value| truth(value.clone().into())).collect();
        let null = node(ExprKind::Const(0), Type::Entity(ty), span);
        let stop = ExprKind::Set(null.into(), self.schema.types[ty.index()].key[0], key[0].clone().into());
        (!tests.is_empty()).then(|| {
            let lacks = not(node(ExprKind::And(tests), Type::Bool, span));
            statement(ExprKind::If(vec![(lacks, statement(stop, span))], None), span)
        })
    }

    /// Makes a `set` or an `add` on `Opinion[$a, $b]` create that entity if need be, once its value is worked out.
    pub(super) fn creating_by_key(&mut self, mut write: Expr) -> Expr {
        let (ExprKind::Set(entity, _, value) | ExprKind::Add(entity, _, value)) = &mut write.kind else { return write };
        let ExprKind::Keyed(ty, key) = &entity.kind else { return write };
        let (ty, span, mut steps) = (*ty, write.span, vec![]);
        let key: Vec<_> = key.iter().map(|part| self.temporary(part.clone(), &mut steps)).collect();
        **value = self.reusable((**value).clone(), &mut steps);
        steps.extend(self.stop_if_null(ty, &key, span));
        let [found, new, target] = [(); 3].map(|()| self.frame.local(entity.ty));
        let read = |local| node(ExprKind::Local(local), Type::Entity(ty), span);
        let created = sequence(self.creation(ty, new, None, &key, span), read(new), span);
        let either = ExprKind::If(vec![(truth(read(found).into()), read(found))], Some(created.into()));
        steps.push(bind(found, entity.with(entity.ty, ExprKind::Keyed(ty, key))));
        steps.push(bind(target, entity.with(entity.ty, either)));
        **entity = read(target);
        sequence(steps, write, span)
    }
}
