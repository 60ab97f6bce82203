//! Definitions, their attributes and their parts.

use pretty::DocAllocator;

use super::comments::Before;
use super::lists::{Item, Style};
use super::{Doc, Printer};
use crate::syntax::ast::{
    Attribute, Definition, DefinitionKind, Entry, Expr, ExprKind, Function, Name, Parameter, Property, Type, TypeKind,
    When,
};

impl<'a> Printer<'a> {
    pub(super) fn definition(&mut self, definition: &'a Definition) -> Doc<'a> {
        let Definition { attributes, name, kind, span, .. } = definition;
        let keyword = match kind {
            DefinitionKind::Entity(entity) if entity.singleton => "singleton ",
            DefinitionKind::Entity(_) => "entity ",
            DefinitionKind::Enum(_) => "enum ",
            DefinitionKind::Table(..) => "table ",
            DefinitionKind::Event(_) => "event ",
            DefinitionKind::Trigger(_) => "trigger ",
            DefinitionKind::Fate(_) => "fate ",
            DefinitionKind::Tale(_) => "tale ",
            DefinitionKind::Function(_) => "function ",
            DefinitionKind::Param(_) => "param ",
            DefinitionKind::Import | DefinitionKind::Data(_) => "import ",
            DefinitionKind::Error(_) => unreachable!("a story with errors is not printed"),
        };
        let (mut head, mut head_end) = (self.attributes(attributes, false) + keyword + self.name(name), name.span.end);
        let (style, items) = match kind {
            DefinitionKind::Entity(entity) => {
                let properties = entity.properties.iter().map(Item::Property);
                let mut members: Vec<_> = properties.chain(entity.methods.iter().map(Item::Definition)).collect();
                members.sort_by_key(|member| member.start());
                (Style::Lines, members)
            }
            DefinitionKind::Enum(values) => (Style::Values, values.iter().map(Item::Value).collect()),
            DefinitionKind::Table(parameters, entries) => {
                if let Some(last) = parameters.last() {
                    head += self.parameters(name, parameters);
                    head_end = self.find(last.ty.span.end, |c| c == ')') + 1;
                }
                (Style::Values, entries.iter().map(Item::Entry).collect())
            }
            DefinitionKind::Fate(clauses) => (Style::Fields, clauses.iter().map(Item::Expr).collect()),
            DefinitionKind::Tale(lines) => (Style::Lines, lines.iter().map(Item::TaleLine).collect()),
            DefinitionKind::Trigger(trigger) => {
                let statements = trigger.body.statements.iter().map(Item::Statement);
                (Style::Lines, [Item::When(&trigger.when)].into_iter().chain(statements).collect())
            }
            DefinitionKind::Event(event) if event.parameters.is_empty() => {
                return head + " " + self.block(&event.body, Style::Lines);
            }
            DefinitionKind::Event(function) | DefinitionKind::Function(function) => {
                return head + self.function(name, function);
            }
            DefinitionKind::Param(value) => return head + " =" + self.value(value),
            DefinitionKind::Data(data) => {
                return head + if data.is_table { " as table " } else { " as " } + self.name(&data.target);
            }
            DefinitionKind::Import | DefinitionKind::Error(_) => return head,
        };
        head + " " + self.braces(head_end, style, &items, span.end - 1).group()
    }

    /// Attributes, and what parts them from the keyword. Each has a line, unless it `may_share` one and did.
    fn attributes(&mut self, attributes: &'a [Attribute], may_share: bool) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for attribute in attributes {
            doc += self.attribute(attribute);
            let next = self.next_token(attribute.span.end);
            let mut gap = self.gap(next, Before::Item, false);
            gap.lines.iter_mut().for_each(|line| line.0 = false);
            doc += match may_share && gap.line_ends == 0 && !gap.ends_line() {
                true => self.text(" "),
                false => self.gap_comments(gap) + self.arena.hardline(),
            };
            doc += self.inline_comments(next);
        }
        doc
    }

    fn attribute(&mut self, attribute: &'a Attribute) -> Doc<'a> {
        let mut arguments: Vec<_> = attribute.arguments.iter().map(Item::Expr).collect();
        if let ("frequency", [_, mode, _]) = (attribute.name.text.as_str(), &attribute.arguments[..])
            && let Some(name) = qualified_mode(mode)
        {
            arguments[1] = Item::Value(name);
        }
        let name = self.name(&attribute.name);
        if arguments.is_empty() {
            return name;
        }
        name + self.list(Style::Arguments, &arguments, attribute.span.end - 1).group()
    }

    fn parameters(&mut self, name: &Name, parameters: &'a [Parameter]) -> Doc<'a> {
        let parameters: Vec<_> = parameters.iter().map(Item::Parameter).collect();
        match parameters.is_empty() {
            true => self.text("()"),
            false => self.list(Style::Arguments, &parameters, self.find(name.span.end, |c| c == ')')).group(),
        }
    }

    fn function(&mut self, name: &Name, function: &'a Function) -> Doc<'a> {
        let mut doc = self.parameters(name, &function.parameters);
        if let Some(result) = &function.result {
            doc += self.annotation(result);
        }
        doc + " " + self.block(&function.body, Style::Lines)
    }

    pub(super) fn parameter(&mut self, parameter: &'a Parameter) -> Doc<'a> {
        self.name(&parameter.name) + self.annotation(&parameter.ty)
    }

    pub(super) fn property(&mut self, property: &'a Property) -> Doc<'a> {
        self.attributes(&property.attributes, true)
            + "prop "
            + self.name(&property.name)
            + self.annotation(&property.ty)
    }

    /// `: type`
    fn annotation(&mut self, ty: &'a Type) -> Doc<'a> {
        let rest = self.after_sign(ty.span.start, |printer| match &ty.kind {
            TypeKind::Named(name) => printer.name(name),
            TypeKind::Set(name) => printer.inline_comments(ty.span.start) + printer.name(name).brackets(),
            TypeKind::Error => unreachable!("a story with errors is not printed"),
        });
        self.text(":") + rest
    }

    pub(super) fn entry(&mut self, entry: &'a Entry) -> Doc<'a> {
        let doc = match &entry.weight {
            Some(weight) => self.expr(weight) + " =>" + self.value(&entry.value),
            None => self.expr(&entry.value),
        };
        doc + entry.guard.as_ref().map(|guard| self.text(" if ") + self.expr(guard))
    }

    pub(super) fn when(&mut self, when: &'a When) -> Doc<'a> {
        self.text(if when.created { "when created " } else { "when " })
            + self.name(&when.ty)
            + when.variable.as_ref().map(|variable| self.text(" ") + self.name(variable))
            + self.predicate(when.predicate.as_ref(), None, when.span.end)
    }
}

/// The `PerXYear` of `Frequency.PerXYear`.
fn qualified_mode(mode: &Expr) -> Option<&Name> {
    let ExprKind::Path { base, name } = &mode.kind else { return None };
    let is_mode = matches!(name.text.as_str(), "PerXYear" | "EveryXYear");
    (is_mode && matches!(&base.kind, ExprKind::Name(base) if base.text == "Frequency")).then_some(name)
}
