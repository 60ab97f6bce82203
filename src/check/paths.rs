//! Bare names, singletons and paths: what reads or names a property.

use super::Checker;
use super::constants::{bare_name, unwrapped};
use super::expressions::Want;
use super::index::Meaning;
use super::scope::Role;
use super::types::{Ty, Typed, node};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{EnumId, Expr, ExprKind, PropId, Type, TypeId};
use crate::syntax::ast::{self, ExprKind as Ast, Name};
use crate::words::Modifier;

impl<'a> Checker<'a> {
    pub(super) fn property_name(&self, prop: PropId) -> &'a str {
        match self.props[prop.index()].declared {
            Some(property) => &property.name.text,
            None => {
                let mut props = self.types[self.schema.props[prop.index()].owner.index()].props.iter();
                props.find(|(_, known)| **known == prop).map_or("", |(name, _)| name)
            }
        }
    }

    pub(super) fn singleton(&mut self, name: &Name) -> Typed {
        let text = &name.text;
        self.index_type(name);
        match self.defined_type(text) {
            Some(Ty::Is(ty @ Type::Entity(id))) if self.schema.types[id.index()].singleton => {
                return node(ExprKind::Const(1), ty, name.span).into();
            }
            Some(Ty::Error) => {}
            Some(ty) => {
                let error = Diagnostic::error("not-a-singleton", name.span, format!("`{text}` is not a singleton"));
                self.report(
                    error.help(match ty.is_enum() {
                        true => Help::replacing(format!("an enum's values have no `#`: write `{text}.…`"), text),
                        false => format!(
                            "if there is only ever one, write `singleton {text}`; else `pick {text} $v` finds one"
                        )
                        .into(),
                    }),
                );
            }
            None => {
                let help = (self.speller.suggest("#", text, self.names.types.names().chain(["Time"])))
                    .or_else(|| self.usage_help(text));
                let help = help.unwrap_or_else(|| format!("define it: `singleton {text} {{ … }}`").into());
                self.unknown("unknown-type", "singleton", name, Some(help));
            }
        }
        Typed::error(name.span)
    }

    /// A bare name as a value: a binding, a param or a property, or in a hole a table.
    pub(super) fn bare(&mut self, name: &'a Name, want: Want) -> Typed {
        if let Some(recalled) = self.recall(name, None) {
            return recalled;
        }
        let owner = self.owner_of(&name.text);
        let is_candidates =
            self.frame.candidate.is_some() && owner.is_some_and(|at| self.scope.get(at).ty != Ty::Error);
        if owner.is_some_and(|owner| self.refuse_param_or_property(name, owner)) {
            return Typed::error(name.span);
        } else if !is_candidates && let Some(value) = self.param(name) {
            return value;
        }
        if let Some(owner) = owner {
            self.refuse_self_or_parameter(name, owner);
            let entity = self.read_variable(owner, name.span);
            return self.member(entity, name, name.span);
        }
        self.table_in_hole(name).unwrap_or_else(|| {
            self.unknown_name(name, want);
            Typed::error(name.span)
        })
    }

    /// The variable whose property a bare name is. A candidate of unknown type may have any, and another variable
    /// of unknown type any that some type has.
    pub(super) fn owner_of(&self, name: &str) -> Option<usize> {
        let has = |ty: Ty| match ty {
            Ty::Is(Type::Entity(id)) => {
                let info = &self.types[id.index()];
                name == "id" || info.props.contains_key(name) || info.incomplete
            }
            _ => self.frame.candidate.is_some() || name == "id" || self.property_names.contains_key(name),
        };
        match self.frame.candidate {
            Some(candidate) => has(self.scope.get(candidate).ty).then_some(candidate),
            None => self.scope.nearest_entity(has),
        }
    }

    fn unknown_name(&mut self, name: &Name, want: Want) {
        let text = &*name.text;
        let props = |ty: Ty| match ty {
            Ty::Is(Type::Entity(id)) => Some(&self.types[id.index()].props),
            _ => None,
        };
        let outer = self.scope.nearest_entity(|ty| props(ty).is_some_and(|props| props.contains_key(text)));
        let outer = outer.map(|index| self.scope.get(index).name);
        let candidate = self.frame.candidate.map(|index| self.scope.get(index).ty);
        let in_reach = self.scope.entities().filter(|&(ty, _)| candidate.is_none_or(|candidate| candidate == ty));
        let properties = in_reach.filter_map(|(ty, _)| props(ty)).flat_map(|props| props.keys().copied());
        let params = self.params.iter().map(|param| &*param.name.text);
        let drawn = self.names.tables.names().chain(self.enums.iter().map(|info| info.name));
        let drawn = self.holes.is_open().then_some(drawn).into_iter().flatten().chain(self.holes.binding_names());
        let as_enum_value = self.enum_value_help(text, want);
        let is_property = as_enum_value.is_none() && self.definition_named(text).is_none();
        let help = (self.usage_help(text))
            .or_else(|| {
                outer.map(|owner| Help::write("a bare name here reads the candidate", format!("${owner}.{text}")))
            })
            .or(as_enum_value)
            .or_else(|| {
                self.speller.suggest("", text, drawn.chain(properties).chain(params).chain(["true", "false", "null"]))
            })
            .or_else(|| self.speller.suggest("$", text, self.scope.names()))
            .or_else(|| self.entity_name_help(text));
        if let (Some(ty @ Ty::Is(Type::Entity(id))), true) = (candidate, is_property) {
            let help = Some(help.unwrap_or_else(|| match self.types[id.index()].methods.get(text) {
                // A method has no bare form.
                Some(_) => self.property_help(id, text).words_only(),
                None => self.property_help(id, text),
            }));
            let message = format!("{} has no property `{text}`", self.describe(ty));
            if !self.incomplete {
                self.report(Diagnostic::error("unknown-property", name.span, message).any_help(help));
            }
            return;
        }
        let help = help.or_else(|| match (self.contexts.in_table, self.holes.is_open(), want) {
            (true, ..) => Some(format!("define `table {text}`; a table reads a property only as `$v.{text}`").into()),
            (_, true, _) => Some(format!("define `table {text}`, or write `{{{{` and `}}}}` for plain braces").into()),
            (_, _, Want::Value(Ty::TEXT)) => {
                Some(Help::replacing(format!("text goes in quotes: `'{text}'`"), format!("'{text}'")))
            }
            _ => {
                Some(format!("text goes in quotes, `'{text}'`, and a property follows its entity, `$v.{text}`").into())
            }
        });
        if let Some(definition) = self.definition_named(text) {
            let message = format!("the {} `{text}` cannot stand alone here", super::names::keyword(definition));
            return self.report(Diagnostic::error("not-a-value", name.span, message).any_help(help));
        }
        self.unknown("unknown-name", "name", name, help);
    }

    /// Suggests `Job.Smith` for `Smith`.
    pub(super) fn enum_value_help(&self, text: &str, want: Want) -> Option<Help> {
        /// How many enums are searched when the place does not say which it wants.
        const MAX_SEARCHED: usize = 100;
        let wanted = if let Want::Value(Ty::Is(Type::Enum(id))) = want { self.enums.get(id.index()) } else { None };
        let mut enums = wanted.into_iter().chain(self.enums.iter().take(MAX_SEARCHED));
        if let Some(info) = enums.find(|info| info.values.contains_key(text)) {
            return Some(Help::write("an enum's value follows its name", format!("{}.{text}", info.name)));
        }
        self.speller.suggest(&format!("{}.", wanted?.name), text, wanted?.values.keys().copied())
    }

    /// A chain of properties and methods. It may be long, so it is walked without recursion.
    pub(super) fn path(&mut self, expr: &'a ast::Expr) -> Typed {
        let mut steps = vec![];
        let mut root = expr;
        while let Ast::Path { base, .. } | Ast::Method { base, .. } = &root.kind {
            steps.push(root);
            root = unwrapped(base);
        }
        let start = steps.last().and_then(|first| self.first_step(root, first));
        steps.truncate(steps.len() - usize::from(start.is_some()));
        let mut value = start.unwrap_or_else(|| self.expr(root, Want::ANY));
        let mut parts = vec![];
        for (left_over, step) in steps.into_iter().enumerate().rev() {
            let base = self.require_value(value);
            let base = self.shallow(base, &mut parts, left_over == 0);
            value = match &step.kind {
                Ast::Method { base: written, name, arguments } => {
                    self.refuse_old(written, &name.text);
                    self.method(base, name, arguments, step.span)
                }
                Ast::Path { name, .. } => self.member(base, name, step.span),
                _ => base,
            };
        }
        value
    }

    /// The steps that are not a plain read: `Job.Smith`, `boss.First` and `$old.p`.
    fn first_step(&mut self, root: &'a ast::Expr, step: &'a ast::Expr) -> Option<Typed> {
        let Ast::Path { name, .. } = &step.kind else { return None };
        if let Some(old) = self.old_variable(root).filter(|_| name.text != "id") {
            self.index_variable(root.span, old);
            return Some(self.old_property(old, name, step.span));
        }
        if matches!(&root.kind, Ast::Variable(old) if old.text == "old") && name.text != "id" {
            self.contexts.note_old_property(name);
        }
        let base = bare_name(root)?;
        self.recall(base, Some(name)).or_else(|| match self.defined_type(&base.text) {
            Some(Ty::Is(Type::Enum(id))) => {
                self.index_type(base);
                Some(self.enum_value(id, name, step.span))
            }
            Some(Ty::Error) => Some(Typed::error(step.span)),
            None if self.owner_of(&base.text).is_none() && self.usage_help(&base.text).is_none() => {
                let near = self.speller.suggest("", &base.text, self.enums.iter().map(|info| info.name))?;
                self.unknown("unknown-name", "name", base, Some(near));
                Some(Typed::error(step.span))
            }
            _ => None,
        })
    }

    fn enum_value(&mut self, id: EnumId, name: &Name, span: Span) -> Typed {
        self.index_value(id, name);
        if let Some(value) = self.enum_constant(id, &name.text, span) {
            return value.into();
        }
        let info = &self.enums[id.index()];
        if !info.incomplete {
            let message = format!("`{}` has no value `{}`", info.name, name.text);
            let help = self.speller.suggest_or_list("", &name.text, "its values are", info.values.keys().copied());
            self.report(Diagnostic::error("unknown-value", name.span, message).any_help(help));
        }
        Typed::error(span)
    }

    /// The variable `$old`, if that is what the expression is.
    pub(super) fn old_variable(&self, expr: &ast::Expr) -> Option<usize> {
        let Ast::Variable(name) = &unwrapped(expr).kind else { return None };
        (name.text == "old").then(|| self.scope.find("old"))?.filter(|&at| self.scope.get(at).role == Role::Old)
    }

    pub(super) fn refuse_old(&mut self, argument: &ast::Expr, callee: &str) {
        if self.old_variable(argument).is_some() {
            let error =
                Diagnostic::error("old-passed", argument.span, format!("`$old` cannot be passed to `{callee}`"));
            let error = error.label("outside this trigger it would be the entity as it is now");
            self.report(error.help("pass the old values that it needs, such as `$old.name`, or pass `$new`"));
        }
    }

    /// `$old.p` is a parameter of the trigger.
    pub(super) fn old_property(&mut self, old: usize, name: &Name, span: Span) -> Typed {
        let Ty::Is(Type::Entity(id)) = self.scope.get(old).ty else { return Typed::error(span) };
        let Some(prop) = self.property(id, name) else { return Typed::error(span) };
        let ty = self.read(prop, name.span);
        let held = if let Ty::Set(_) = ty { Type::OldSet(prop) } else { ty.lowered() };
        let trigger = self.outer.first_mut().unwrap_or(&mut self.frame);
        let local = trigger.olds.get(&prop).copied().unwrap_or_else(|| trigger.local(held));
        trigger.olds.insert(prop, local);
        Typed { expr: node(ExprKind::Local(self.capture(local, held, 0)), held, span), ty }
    }

    /// `base.name`
    fn member(&mut self, base: Typed, name: &Name, span: Span) -> Typed {
        let Some(id) = self.receiver(&base, name) else { return Typed::error(span) };
        if name.text == "id" {
            self.index_property(id, name);
            return node(ExprKind::Convert(Box::new(base.expr)), Type::Number, span).into();
        }
        let Some(prop) = self.property(id, name) else { return Typed::error(span) };
        let ty = self.read(prop, name.span);
        Typed::new(ExprKind::Get(Box::new(base.expr), prop), ty, span)
    }

    /// Notes a read of a property, and gives its type.
    pub(super) fn read(&mut self, prop: PropId, span: Span) -> Ty {
        if self.story.is_none() {
            self.props[prop.index()].first_read.get_or_insert(span);
        }
        let info = &self.props[prop.index()];
        if self.schema.props[prop.index()].is_set { Ty::Set(prop) } else { info.ty }
    }

    /// The type of what stands before `.name`, which must be an entity.
    pub(super) fn receiver(&mut self, base: &Typed, name: &Name) -> Option<TypeId> {
        match base.ty {
            Ty::Is(Type::Entity(id)) => return Some(id),
            Ty::Error => self.index(name.span, |_| Some(Meaning::SomeMember)),
            other => {
                let message = format!("{} has no `{}`", self.describe(other), name.text);
                let error = Diagnostic::error("not-an-entity", name.span, message);
                let help = self.member_help(other, &name.text);
                self.report(error.related(base.span(), self.describe(other)).help(help));
            }
        }
        None
    }

    /// What was probably meant by `.name` after a value that is no entity.
    fn member_help(&self, ty: Ty, name: &str) -> String {
        match ty {
            Ty::Null => "nothing but `null` is ever stored here".into(),
            _ if Modifier::from_name(name).is_some() => format!("a modifier follows a `|` in a hole: '{{…|{name}}}'"),
            Ty::Is(Type::Enum(id)) if self.enums[id.index()].values.contains_key(name) => {
                format!("an enum's value follows the enum's name: write `{}.{name}`", self.enums[id.index()].name)
            }
            _ if name == "name" => "only an entity has a name; a hole prints any value as it is: '{$x}'".into(),
            _ => "only entities have properties and methods".into(),
        }
    }

    pub(super) fn property(&mut self, ty: TypeId, name: &Name) -> Option<PropId> {
        self.index_property(ty, name);
        let info = &self.types[ty.index()];
        let found = info.props.get(&*name.text).copied();
        if found.is_none() && !info.incomplete {
            let message = format!("{} has no property `{}`", self.describe(Ty::Is(Type::Entity(ty))), name.text);
            let help = self.property_help(ty, &name.text);
            self.report(Diagnostic::error("unknown-property", name.span, message).help(help));
        }
        found
    }

    fn property_help(&self, ty: TypeId, name: &str) -> Help {
        let info = &self.types[ty.index()];
        if info.methods.get(name).is_some() {
            let help = format!("`{name}` is a method: call it with parentheses, as in `$v.{name}()`");
            return Help::replacing(help, format!("{name}()"));
        }
        if let Some(help) = self.calendar_help(ty, name) {
            return help.into();
        }
        let intro = format!("add `prop {name}: …` to `{}`", self.type_name(ty));
        let known = info.props.keys().copied().chain(["id"]);
        self.speller
            .suggest_or_list("", name, &format!("{intro}, which now has"), known)
            .unwrap_or_else(|| intro.into())
    }

    pub(super) fn writable_property(&mut self, ty: TypeId, name: &Name) -> Option<PropId> {
        if name.text != "id" {
            return self.property(ty, name).filter(|&prop| !self.refuse_calendar_write(prop, name));
        }
        let error = Diagnostic::error("bad-target", name.span, "an entity's `id` never changes");
        self.report(error.help("give the type a property of its own, such as `prop code: number`"));
        None
    }

    /// The entity and the property that a `set`, `add` or `remove` changes.
    pub(super) fn place(&mut self, target: &'a ast::Expr, verb: &str) -> Option<(Expr, PropId)> {
        let refusal = |help: &str| {
            Diagnostic::error("bad-target", target.span, format!("`{verb}` cannot change this")).help(help.to_owned())
        };
        let (entity, name) = match &unwrapped(target).kind {
            Ast::Path { base, name } if self.old_variable(base).is_some() => {
                let help = format!("the past cannot change: write `$new.{}`", name.text);
                self.report(refusal(&help).fix(base.span, "$new"));
                return None;
            }
            Ast::Path { base, name } => (self.value(base), name),
            Ast::Name(name) => {
                let Some(owner) = self.owner_of(&name.text) else {
                    self.unknown_name(name, Want::ANY);
                    return None;
                };
                self.refuse_self_or_parameter(name, owner);
                (self.read_variable(owner, name.span), name)
            }
            _ => {
                if self.expr(target, Want::ANY).ty != Ty::Error {
                    self.report(refusal(&match verb {
                        "set" => "name a property, such as `$p.coin` or `#Realm.motto`".into(),
                        _ => format!("the set comes first, and then the member: `{verb}($p.friends, $other)`"),
                    }));
                }
                return None;
            }
        };
        let ty = self.receiver(&entity, name)?;
        Some((entity.expr, self.writable_property(ty, name)?))
    }
}
