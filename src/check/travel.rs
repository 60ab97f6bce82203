//! `distance`, `travel` and `toward`.

use super::Checker;
use super::types::{Ty, Typed, node};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Expr, ExprKind, Journey, Prop, PropId, RoutineId, Toll, Type, TypeId};
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    /// The types that `@place` leads through, from this one on.
    fn chain(&self, ty: TypeId) -> Vec<TypeId> {
        let mut types = vec![];
        self.schema.placed(ty, |ty| -> Option<()> {
            types.push(ty);
            None
        });
        types
    }

    /// Whether another fault may have cut a type off from its place.
    fn is_unsure(&self, ty: TypeId) -> bool {
        self.chain(ty).into_iter().map(|ty| &self.types[ty.index()]).any(|info| {
            info.unsure_of_place
                || info.incomplete
                || info.props.values().any(|it| self.props[it.index()].ty == Ty::Error)
        })
    }

    pub(super) fn way_to_axes(&mut self, ty: TypeId, needs: &str, span: Span) -> Option<(Vec<PropId>, [PropId; 2])> {
        let found = self.schema.placed(ty, |ty| self.schema.axes(ty));
        if found.is_none() && !self.is_unsure(ty) {
            let chain = self.chain(ty);
            let (name, last) = (self.type_name(ty), self.type_name(chain[chain.len() - 1]));
            let message = format!("{needs} needs something that has a place, and `{name}` has none");
            let leads_somewhere = |prop: &&Prop| match prop.ty {
                Type::Entity(to) => !prop.is_set && self.schema.placed(to, |ty| self.schema.axes(ty)).is_some(),
                _ => false,
            };
            let props = self.schema.types[chain[chain.len() - 1].index()].props.iter();
            let place = match props.map(|prop| &self.schema.props[prop.index()]).find(leads_somewhere) {
                Some(prop) => format!("`@place({})` above it", prop.name),
                None => "`@place(p)` above it, where `p` holds what it is in".into(),
            };
            let help = format!("give `{last}` the numbers `x` and `y`, or put {place}");
            let error = Diagnostic::error("no-place", span, message).help(help);
            let note = format!("`@place` leads from `{name}` to `{last}`, which is nowhere");
            self.report(if name != last { error.note(note) } else { error });
        }
        found
    }

    /// An end of a line or a way. It has no type if it is `null`, or at fault.
    fn end_of(&mut self, argument: &'a ast::Expr, name: &str) -> (Typed, Option<TypeId>) {
        self.refuse_old(argument, name);
        let end = self.value(argument);
        match end.ty {
            Ty::Is(Type::Entity(ty)) => return (end, Some(ty)),
            Ty::Null | Ty::Never => return (end, None),
            other => self.not_an_entity(&format!("`{name}`"), other, argument.span),
        }
        (Typed::error(argument.span), None)
    }

    fn along(&mut self, entity: Expr, hops: &[PropId]) -> Expr {
        hops.iter().fold(entity, |entity, &hop| {
            let (ty, span) = (self.schema.props[hop.index()].ty, entity.span);
            self.read(hop, span);
            node(ExprKind::Get(Box::new(entity), hop), ty, span)
        })
    }

    pub(super) fn distance(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let ends = [0, 1].map(|at| {
            let (end, ty) = self.end_of(&arguments[at], "distance");
            let Some(ty) = ty else { return (end.ty != Ty::Error).then_some(Err(end)) };
            let (hops, axes) = self.way_to_axes(ty, "`distance`", arguments[at].span)?;
            let placed = self.along(end.expr, &hops);
            axes.into_iter().for_each(|axis| _ = self.read(axis, span));
            Some(Ok(placed))
        });
        let [a, b] = match ends {
            [Some(Ok(a)), Some(Ok(b))] => [a, b],
            [Some(Ok(a)), Some(Err(null))] => [self.convert(null, Ty::Is(a.ty)), a],
            [Some(Err(null)), Some(Ok(b))] => [self.convert(null, Ty::Is(b.ty)), b],
            [Some(Err(_)), Some(Err(_))] => return self.both_null("distance", span),
            _ => return Typed::error(span),
        };
        node(ExprKind::Distance(Box::new(a), Box::new(b)), Type::Float, span).into()
    }

    fn both_null(&mut self, name: &str, span: Span) -> Typed {
        self.not_an_entity(&format!("`{name}`"), Ty::Null, span);
        Typed::error(span)
    }

    pub(super) fn travel(&mut self, toward: bool, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let name = if toward { "toward" } else { "travel" };
        let ends = [0, 1].map(|at| self.end_of(&arguments[at], name));
        let set = self.name_argument(&arguments[2], &format!("`{name}`"), "a set property");
        let function = arguments.get(3).map(|written| {
            let function = self.name_argument(written, &format!("`{name}`"), "a function")?;
            Some((function, self.callee(function)?))
        });
        let (Some(set), false) = (set, ends.iter().any(|end| end.0.ty == Ty::Error)) else { return Typed::error(span) };
        let Some(first) = ends[0].1.or(ends[1].1) else { return self.both_null(name, span) };
        let Some(set) = self.set_to_follow(first, set, name) else { return Typed::error(span) };
        let stop = self.schema.props[set.index()].owner;
        let ends = ends.map(|(end, ty)| {
            let Some(ty) = ty else { return Some(self.convert(end, Ty::Is(Type::Entity(stop)))) };
            let hops = self.schema.placed(ty, |ty| (ty == stop).then_some(())).map(|(hops, ())| hops);
            if hops.is_none() && !self.is_unsure(ty) {
                let (ty, stop, set) = (self.type_name(ty), self.type_name(stop), self.property_name(set));
                let message = format!("`{set}` leads from one `{stop}` to another, and `{ty}` has no `@place` in one");
                let error = Diagnostic::error("no-place", end.span(), message);
                self.report(error.help(format!("put `@place(p)` above `{ty}`, where `p` holds its `{stop}`")));
            }
            Some(self.along(end.expr, &hops?))
        });
        let toll = function.map(|function| function.and_then(|(written, it)| self.toll(it, stop, written)));
        let ([Some(from), Some(to)], None | Some(Some(_))) = (ends, &toll) else { return Typed::error(span) };
        self.read(set, arguments[2].span);
        let journey = Journey { ends: [from, to], set, toward, toll: toll.flatten() };
        node(ExprKind::Travel(Box::new(journey)), if toward { Type::Entity(stop) } else { Type::Float }, span).into()
    }

    /// The set of that name in a type, or in the nearest that it is placed in, whose members are of its own type.
    fn set_to_follow(&mut self, ty: TypeId, name: &Name, builtin: &str) -> Option<PropId> {
        let chain = self.chain(ty);
        let props = || {
            chain
                .iter()
                .flat_map(|ty| &self.schema.types[ty.index()].props)
                .map(|&it| (it, &self.schema.props[it.index()]))
        };
        let sets = || props().filter(|(_, prop)| prop.is_set && prop.ty == Type::Entity(prop.owner));
        if let Some((set, owner)) = sets().find(|(_, set)| set.name == name.text).map(|(id, set)| (id, set.owner)) {
            self.index_property(owner, name);
            return Some(set);
        }
        let last = chain[chain.len() - 1];
        let (text, own) = (&name.text, self.type_name(last));
        let help = self.speller.suggest_or_list("", text, "it can follow", sets().map(|(_, set)| &*set.name));
        let help =
            help.unwrap_or_else(|| Help::from(format!("it follows a set such as `prop roads: [{own}]` in `{own}`")));
        let error = if props().any(|(_, prop)| prop.name == *text) {
            let message = format!("`{builtin}` needs a set of a type's own entities, and `{text}` is none");
            Diagnostic::error("type-mismatch", name.span, message)
        } else {
            let nor = if chain.len() > 1 { ", and nor has what it is placed in" } else { "" };
            Diagnostic::error(
                "unknown-property",
                name.span,
                format!("`{}` has no set `{text}`{nor}", self.type_name(ty)),
            )
        };
        self.index_property(last, name);
        if !self.is_unsure(ty) {
            self.report(error.help(help));
        }
        None
    }

    fn toll(&mut self, function: RoutineId, stop: TypeId, written: &Name) -> Option<Toll> {
        let (signature, ty, span) = (&self.signatures[function.index()], Type::Entity(stop), written.span);
        let (result, types) = (signature.result, Vec::from_iter(signature.parameters.iter().map(|it| it.1)));
        if result == Ty::Error || types.contains(&Ty::Error) || signature.definition.incomplete {
            return None;
        }
        if types != [Ty::Is(ty); 2] || !matches!(result, Ty::NUMBER | Ty::FLOAT) {
            let (name, stop) = (&written.text, self.type_name(stop));
            let message = format!("`{name}` must take the two ends of a step, and give what it costs");
            let error = Diagnostic::error("type-mismatch", span, message)
                .related(signature.definition.name.span, "defined here");
            let error = error.help(format!("write `function {name}($from: {stop}, $to: {stop}): float {{ … }}`"));
            self.report(error.note("a cost below 0 bars the step"));
            return None;
        }
        self.pure("the cost of a step", |this| this.note_call(function, span));
        let step = [(); 2].map(|()| self.frame.local(ty));
        let args = step.map(|local| node(ExprKind::Local(local), ty, span)).into();
        let cost = node(ExprKind::Call { routine: function, args, method: false }, result.lowered(), span);
        Some(Toll { function, step, cost: self.cast(cost, Type::Float) })
    }
}
