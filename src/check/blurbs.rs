//! `@summary` and `@title`: the texts by which readers first meet an entity, and a world.

use std::sync::Arc;

use super::Checker;
use super::requests::probe;
use super::scope::{Frame, Role};
use super::types::Ty;
use crate::diagnostic::Diagnostic;
use crate::program::{Blurb, Deeds, Gives, Schema, Type, TypeId};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn note_blurb(&mut self, attribute: &'a ast::Attribute, ty: TypeId) {
        if attribute.name.text == "summary" || ty == Schema::TIME {
            return self.types[ty.index()].blurbs.push(attribute);
        }
        let error = Diagnostic::error("bad-attribute", attribute.span, "`@title` belongs before `singleton Time`");
        let error = error.note("it names the whole world; `@summary` says how the page of an entity opens");
        self.report(error.help("write `singleton Time {}`, and move it there"));
    }

    /// Comes after the tables, which they may draw from.
    pub(super) fn check_blurbs(&mut self) {
        for owner in (0..self.types.len() as u32).map(TypeId) {
            for attribute in std::mem::take(&mut self.types[owner.index()].blurbs) {
                let (name, written) = (&attribute.name.text, &attribute.arguments[0]);
                let is_title = name == "title";
                self.begin(Frame::default());
                self.declare_variable("self", attribute.span, Ty::Is(Type::Entity(owner)), Role::Bound);
                let mut body = self.prose(if is_title { "a title" } else { "a summary" }, |this| {
                    this.value_as(written, Ty::TEXT, format_args!("`@{name}` needs"))
                });
                self.keep_links(&mut body);
                let locals = self.end().finish(&[], [&mut body]);
                let text = Arc::new(probe(locals, body, Gives::Value));
                self.blurbs.push(Blurb { owner, is_title, text, secret: false, queried: vec![] });
            }
        }
    }

    /// Finds what they read, once every routine and context is summed up.
    pub(super) fn judge_blurbs(&mut self) {
        for blurb in &mut self.blurbs {
            let body = &blurb.text.routine.body;
            blurb.secret = self.effects.deeds(&self.schema, body).any(Deeds::READ_SECRET);
            blurb.queried = self.effects.queried(&self.schema, body);
        }
    }
}
