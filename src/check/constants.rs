//! Literals, params, and the values that a host gives to params.

use super::Checker;
use super::expressions::Want;
use super::names::Item;
use super::types::{Ty, Typed, boolean, float, node, number};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{EnumId, Expr, ExprKind, Type};
use crate::syntax::ast::{self, ExprKind as Ast, Name, Piece, UnaryOp};

const PARAM_HELP: &str = "write a number, a percentage, a string without holes, `true`, `false` or an enum's value; \
                          a function can compute a value";

/// The most text that the uses of params may copy into a program.
const MAX_PARAM_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub(super) struct Param<'a> {
    pub name: &'a Name,
    pub written: &'a ast::Expr,
    /// A constant or a literal string. `None` if what was written is neither.
    pub value: Option<Expr>,
}

pub(super) fn literal_text(text: &str, span: Span) -> Expr {
    node(ExprKind::Literal(text.into()), Type::Text, span)
}

/// An expression without the parentheses around it.
pub(super) fn unwrapped(mut expr: &ast::Expr) -> &ast::Expr {
    while let Ast::Paren(inner) = &expr.kind {
        expr = inner;
    }
    expr
}

/// The name that an expression consists of.
pub(super) fn bare_name(expr: &ast::Expr) -> Option<&Name> {
    if let Ast::Name(name) = &expr.kind { Some(name) } else { None }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_params(&mut self, overrides: &[(String, String)]) {
        for index in 0..self.params.len() {
            let written = self.params[index].written;
            if matches!(unwrapped(written).kind, Ast::Null) || !self.is_literal(written, false) {
                let error = Diagnostic::error("not-a-literal", written.span, "a param's value must be a literal");
                let quoted = |name: &Name| {
                    Help::replacing(format!("text goes in quotes: `'{}'`", name.text), format!("'{}'", name.text))
                };
                let help = (bare_name(written).filter(|name| !self.is_param(&name.text)))
                    .map(|name| self.enum_value_help(&name.text, Want::ANY).unwrap_or_else(|| quoted(name)));
                self.report(error.help(help.unwrap_or_else(|| PARAM_HELP.into())));
                continue;
            }
            let value = self.value(written);
            self.params[index].value = matches!(value.ty, Ty::Is(_)).then_some(value.expr);
        }
        overrides.iter().for_each(|(name, text)| self.override_param(name, text));
    }

    fn override_param(&mut self, name: &str, text: &str) {
        let index = match self.names.items.get(name).map(|symbol| symbol.meaning) {
            Some(Some(Item::Param(index))) => index,
            Some(None) => return,
            _ if self.incomplete => return,
            _ => {
                let params = self.params.iter().map(|param| &*param.name.text);
                let help = self.speller.suggest_or_list("", name, "its params are", params);
                let message = format!("the story has no param `{name}` to set");
                let error = Diagnostic::error("bad-override", Span::NOWHERE, message);
                return self
                    .report(error.help(help.unwrap_or_else(|| format!("define it: `param {name} = …`").into())));
            }
        };
        let Some(&Expr { ty, span, .. }) = self.params[index].value.as_ref() else { return };
        match self.parse_as(ty, text, span) {
            Ok(value) => self.params[index].value = Some(value),
            Err(help) => {
                let ty = self.describe(Ty::Is(ty));
                let error = Diagnostic::error("bad-override", span, format!("cannot set `{name}` to `{text}`"));
                self.report(error.label(format!("this makes `{name}` {ty}")).help(help));
            }
        }
    }

    /// Reads a host's text as a value of a type, or says what to give instead.
    fn parse_as(&self, ty: Type, text: &str, span: Span) -> Result<Expr, String> {
        let word = text.trim();
        let finite = |word: &str| word.parse::<f64>().ok().filter(|value| value.is_finite());
        match ty {
            Type::Bool => word.parse().map(|value| boolean(value, span)).map_err(|_| "give `true` or `false`".into()),
            Type::Number => word.parse().map(|value| number(value, span)).map_err(|_| match finite(word) {
                Some(value) if value.fract() != 0.0 => {
                    "give a whole number; or, to allow fractions, write the param's value with a point: `1.0`".into()
                }
                _ => "give a whole number".into(),
            }),
            Type::Float => finite(word).map(|value| float(value, ty, span)).ok_or("give a number, such as 0.5".into()),
            Type::Percentage => finite(word.strip_suffix('%').unwrap_or(word))
                .map(|value| float(value, ty, span))
                .ok_or("give a percentage, such as 35%".into()),
            Type::Enum(id) => {
                let info = &self.enums[id.index()];
                let word = word.strip_prefix(info.name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(word);
                self.enum_constant(id, &word.replace(' ', "_"), span).ok_or_else(|| {
                    let help = self.speller.suggest_or_list("", word, "give one of", info.values.keys().copied());
                    help.map_or_else(|| format!("give a value of `{}`", info.name), |help| help.text)
                })
            }
            _ => Ok(literal_text(text, span)),
        }
    }

    pub(super) fn enum_constant(&self, id: EnumId, value: &str, span: Span) -> Option<Expr> {
        let gone = || self.schema.enums[id.index()].values.iter().position(|it| *it == value.replace('_', " "));
        let index = self.enums[id.index()].values.get_index_of(value).or_else(|| self.story.and_then(|_| gone()))?;
        Some(node(ExprKind::Const(index as u64 + 1), Type::Enum(id), span))
    }

    pub(super) fn is_param(&self, name: &str) -> bool {
        matches!(self.names.items.get(name).and_then(|symbol| symbol.meaning), Some(Item::Param(_)))
    }

    /// The value of the param with this name, if there is one.
    pub(super) fn param(&mut self, name: &Name) -> Option<Typed> {
        let value = match self.names.items.get(&name.text)?.meaning {
            Some(Item::Param(index)) => self.copy_param(index, name.span),
            Some(Item::Routine(_)) => return None,
            None => None,
        };
        self.names.items.find(&name.text);
        self.index_item(name);
        Some(value.map_or(Typed::error(name.span), |value| Expr { span: name.span, ..value }.into()))
    }

    fn copy_param(&mut self, index: usize, span: Span) -> Option<Expr> {
        let before = self.param_bytes;
        if let ExprKind::Literal(text) = &self.params[index].value.as_ref()?.kind {
            self.param_bytes = before.saturating_add(text.len());
        }
        if before <= MAX_PARAM_BYTES && self.param_bytes > MAX_PARAM_BYTES {
            let message = format!("the uses of params come to more than {MAX_PARAM_BYTES} bytes of text");
            self.report(
                Diagnostic::error("too-complex", span, message).help("keep a long text in a function or a table"),
            );
        }
        self.params[index].value.as_ref().filter(|_| self.param_bytes <= MAX_PARAM_BYTES).cloned()
    }

    /// Whether an expression has the form of a literal, or with `params`, of a param.
    fn is_literal(&self, expr: &ast::Expr, params: bool) -> bool {
        match &unwrapped(expr).kind {
            Ast::Null | Ast::Bool(_) | Ast::Number(_) | Ast::Float(_) | Ast::Percentage(_) | Ast::Error => true,
            Ast::String(pieces) => pieces.iter().all(|piece| matches!(piece, Piece::Text(_))),
            Ast::Name(_) => params,
            Ast::Path { base, .. } => {
                bare_name(base).is_some_and(|name| self.names.items.get(&name.text).is_none() && name.text != "Time")
            }
            Ast::Unary { op: UnaryOp::Negate, operand } => self.is_literal(operand, params),
            _ => false,
        }
    }

    /// A literal or a param, as `what` must be. It lowers to a constant, a literal string or `null`.
    pub(super) fn constant(&mut self, expr: &'a ast::Expr, what: &str) -> Typed {
        self.constant_for(expr, what, Ty::Error)
    }

    /// A constant that most likely was meant to have this type.
    pub(super) fn constant_for(&mut self, expr: &'a ast::Expr, what: &str, likely: Ty) -> Typed {
        if self.is_literal(expr, true) {
            let value = self.value_for(expr, Want::Value(likely));
            if !matches!(value.ty, Ty::Is(_)) || matches!(value.expr.kind, ExprKind::Const(_) | ExprKind::Literal(_)) {
                return value;
            }
        }
        let error = Diagnostic::error("not-a-literal", expr.span, format!("{what} must be a literal or a param"));
        self.report(error.label("this is computed").help("write the value itself"));
        Typed::error(expr.span)
    }

    /// A string without holes, or a param that holds one.
    pub(super) fn constant_text(&mut self, expr: &'a ast::Expr, what: &str) -> Option<String> {
        let value = self.constant_for(expr, what, Ty::TEXT);
        match value.expr.kind {
            ExprKind::Literal(text) => return Some(text.into()),
            _ if value.ty == Ty::Error => {}
            _ => {
                let message = format!("{what} must be a string, but this is {}", self.describe(value.ty));
                self.report(Diagnostic::error("type-mismatch", expr.span, message).help("put it in quotes"));
            }
        }
        None
    }
}
