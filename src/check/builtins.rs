//! The built-in functions.

use std::ops::RangeInclusive;

use super::Checker;
use super::constants::{bare_name, unwrapped};
use super::effects::Deed;
use super::expressions::Want;
use super::habits::DIE_HELP;
use super::operators::clauses;
use super::suggest::counted_range;
use super::types::{Ty, Typed, float, node, not, number, sequence, statement};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Binary, Comparison, Expr, ExprKind, Part, SetRef, Type, Unary, Wording};
use crate::syntax::ast::{self, ExprKind as Ast};

type Arguments<'a> = &'a [ast::Expr];

/// A function that every story has, unless it defines the name itself.
pub(crate) struct Builtin {
    pub name: &'static str,
    pub signature: &'static str,
    pub doc: &'static str,
    arguments: RangeInclusive<usize>,
    /// Whether it is called for what it does, and not for a value.
    pub is_statement: bool,
    lower: for<'a> fn(&mut Checker<'a>, Arguments<'a>, Span) -> Typed,
}

const MANY: usize = usize::MAX;

macro_rules! builtins {
    ($($name:literal $signature:literal $doc:literal $arguments:expr, $is_statement:literal, $lower:expr;)*) => {
        pub(crate) const BUILTINS: &[Builtin] = &[$(Builtin {
            name: $name,
            signature: $signature,
            doc: $doc,
            arguments: $arguments,
            is_statement: $is_statement,
            lower: $lower,
        }),*];
    };
}

builtins! {
    "record" "record(text[, weight][, 'tag'…])" "Adds a sentence to the history. Its weight is 1 unless given."
        1..=MANY, true, |c, args, span| c.record(args, span);
    "random" "random([from,] below)" "A whole number from 0 or `from`, and less than `below`; or a value of an enum."
        1..=2, false, |c, args, span| c.random(args, span);
    "chance" "chance(percent)" "True with that probability."
        1..=1, false, |c, args, span| c.chance(&args[0], span).into();
    "roll" "roll(Table)" "A draw from a table. One with parameters is written `Table(…)`."
        1..=MANY, false, |c, args, span| c.roll(args, span);
    "exhausted" "exhausted(Table)" "Whether a `@distinct` table has nothing left. One with parameters is written `Table(…)`."
        1..=MANY, false, |c, args, span| c.exhausted(args, span);
    "add" "add(set, value)" "Adds a member to a set, unless it is there or `null`."
        2..=2, true, |c, args, span| c.change_set(true, args, span);
    "remove" "remove(set, value)" "Takes a member out of a set, if it is there."
        2..=2, true, |c, args, span| c.change_set(false, args, span);
    "contains" "contains(set, value)" "Whether a set has that member."
        2..=2, false, |c, args, span| c.contains(args, span);
    "count" "count(set)" "The number of members of a set."
        1..=1, false, |c, args, span| c.size(&args[0], span);
    "related" "related(a, b, steps)" "Whether two entities are within that many steps of a common ancestor, in all."
        3..=3, false, |c, args, span| c.related(args, span);
    "distance" "distance(a, b)" "The length of the straight line between two things that have a place."
        2..=2, false, |c, args, span| c.distance(args, span);
    "travel" "travel(a, b, set[, cost])" "The least cost of a way along that set. With no way it is 1,000,000,000."
        3..=4, false, |c, args, span| c.travel(false, args, span);
    "toward" "toward(a, b, set[, cost])" "The next entity on the cheapest way along that set, or `null`."
        3..=4, false, |c, args, span| c.travel(true, args, span);
    "days" "days(n)" "In `schedule`, that many days on, and never less than one. It needs a `@calendar`."
        1..=1, false, |c, args, span| c.stray_days(args, span);
    "mark" "mark(entity)" "Notes the year for this entity and this rule."
        1..=1, true, |c, args, span| c.mark(&args[0], span);
    "since_last" "since_last(entity)" "The years since this rule marked the entity."
        1..=1, false, |c, args, span| c.since_last(&args[0], span);
    "link" "link(entity, text)" "The text, as a link to the entity."
        2..=2, false, |c, args, span| c.link(args, span);
    "starts_with" "starts_with(text, start)" "Whether a text starts with another. Case counts."
        2..=2, false, |c, args, span| c.wording(Wording::StartsWith, "starts_with", args, span);
    "ends_with" "ends_with(text, end)" "Whether a text ends with another. Case counts."
        2..=2, false, |c, args, span| c.wording(Wording::EndsWith, "ends_with", args, span);
    "replace" "replace(text, old, new)" "The text with `new` in place of each `old`."
        3..=3, false, |c, args, span| c.wording(Wording::Replace, "replace", args, span);
    "length" "length(text)" "The number of characters in a text."
        1..=1, false, |c, args, span| c.wording(Wording::Length, "length", args, span);
    "slice" "slice(text, from[, to])" "The characters from `from`, counted from 0, up to but without `to`. Below 0 they count from the end."
        2..=3, false, |c, args, span| c.wording(Wording::Slice, "slice", args, span);
    "join" "join(set, between[, before_last])" "The members of a set as one text."
        2..=3, false, |c, args, span| c.join_set(args, span);
    "call" "call(name[, times or arguments…])" "Runs an event or a function; that many times, if it has no parameters."
        1..=MANY, true, |c, args, span| c.call_by_name(args, span);
    "floor" "floor(x)" "The greatest whole number that is not above x."
        1..=1, false, |c, args, span| c.math(Unary::Floor, "`floor`", &args[0], span);
    "ceiling" "ceiling(x)" "The least whole number that is not below x."
        1..=1, false, |c, args, span| c.math(Unary::Ceiling, "`ceiling`", &args[0], span);
    "round" "round(x)" "The nearest whole number. A half goes to the even neighbour."
        1..=1, false, |c, args, span| c.math(Unary::Round, "`round`", &args[0], span);
    "abs" "abs(x)" "x without its sign."
        1..=1, false, |c, args, span| c.math(Unary::Abs, "`abs`", &args[0], span);
    "sqrt" "sqrt(x)" "The square root."
        1..=1, false, |c, args, span| c.math(Unary::Sqrt, "`sqrt`", &args[0], span);
    "min" "min(a, b)" "The lesser of two values."
        2..=2, false, |c, args, span| c.bound(&[Binary::Min], "`min`", args, span);
    "max" "max(a, b)" "The greater of two values."
        2..=2, false, |c, args, span| c.bound(&[Binary::Max], "`max`", args, span);
    "clamp" "clamp(x, low, high)" "x, held between the two."
        3..=3, false, |c, args, span| c.bound(&[Binary::Max, Binary::Min], "`clamp`", args, span);
    "clamp01" "clamp01(x)" "x, held between 0 and 1."
        1..=1, false, |c, args, span| c.clamp01(&args[0], span);
    "assert" "assert(condition)" "Ends the run with a fault unless the condition holds."
        1..=1, true, |c, args, span| c.assert(&args[0], span);
    "assert_eq" "assert_eq(a, b)" "Ends the run with a fault unless the two are equal."
        2..=2, true, |c, args, span| c.assert_eq(args, span);
    "debug" "debug(values…)" "Writes values to the host's log."
        0..=MANY, true, |c, args, span| c.debug(args, span);
}

pub(super) fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

impl<'a> Checker<'a> {
    pub(super) fn call_builtin(&mut self, builtin: &Builtin, arguments: Arguments<'a>, span: Span) -> Typed {
        let is_dice =
            builtin.name == "roll" && matches!(arguments, [first, _, ..] if matches!(first.kind, Ast::Number(_)));
        if builtin.arguments.contains(&arguments.len()) && !is_dice {
            return (builtin.lower)(self, arguments, span);
        }
        let takes = counted_range(if is_dice { &(1..=1) } else { &builtin.arguments }, "argument");
        let message = format!("`{}` takes {takes}, but is given {}", builtin.name, arguments.len());
        let error = Diagnostic::error("argument-count", span, message);
        let dice = is_dice.then(|| DIE_HELP.into());
        self.report(error.help(dice.unwrap_or_else(|| format!("write `{}`", builtin.signature))).note(builtin.doc));
        self.failed_call(arguments, span)
    }

    fn record(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        self.deed(Deed::Effect, span, "makes a record");
        self.prose("the arguments of `record`", |this| {
            let text = this.value_as(&arguments[0], Ty::TEXT, format_args!("`record` needs"));
            let mut parts = vec![];
            this.print(text.into(), &mut parts);
            let (mut weight, mut tags) = (float(1.0, Type::Float, span), vec![]);
            for (position, argument) in arguments.iter().enumerate().skip(1) {
                let value = this.value(argument);
                match (&value.expr.kind, value.ty) {
                    (ExprKind::Literal(tag), _) => {
                        this.warn_of_text_as_tag(tag, argument.span);
                        this.warn_of_near_tag(tag, argument.span);
                        tags.push(tag.to_string());
                    }
                    (_, ty) if ty == Ty::Error || ty != Ty::TEXT && position == 1 => {
                        weight = this.coerce(value, Ty::FLOAT, format_args!("a record's weight is"));
                    }
                    _ => this.report(
                        Diagnostic::error("not-a-literal", argument.span, "a tag must be a string without holes")
                            .help("write the weight first and then the tags: `record('…', 2, 'war')`"),
                    ),
                }
            }
            statement(ExprKind::Record { parts, weight: Box::new(weight), tags }, span).into()
        })
    }

    fn random(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        self.deed(Deed::Draw, span, "draws at random");
        let random = |from, below| node(ExprKind::Random(Box::new(from), Box::new(below)), Type::Number, span);
        if let [only] = arguments
            && let Some(name) = bare_name(unwrapped(only))
        {
            match self.defined_type(&name.text) {
                Some(Ty::Is(ty @ Type::Enum(id))) => {
                    self.index_type(name);
                    let values = self.enums[id.index()].values.len() as i64;
                    return self.cast(random(number(1, span), number(values + 1, span)), ty).into();
                }
                Some(Ty::Error) => return Typed::error(span),
                None if self.refuse_random_of_table(name, span) => return Typed::error(span),
                _ => {}
            }
        }
        let mut bounds = arguments.iter().map(|bound| self.value_for(bound, Want::ANY)).collect::<Vec<_>>();
        if let [only] = &bounds[..] {
            // A misspelt enum may have been meant.
            if only.ty == Ty::Error {
                return Typed::error(span);
            }
            bounds.insert(0, number(0, span).into());
        }
        let bounds = bounds.into_iter().map(|bound| self.coerce(bound, Ty::NUMBER, format_args!("`random` needs")));
        bounds.reduce(random).map_or(Typed::error(span), Typed::from)
    }

    pub(super) fn chance(&mut self, odds: &'a ast::Expr, span: Span) -> Expr {
        self.deed(Deed::Draw, span, "draws at random");
        self.warn_of_fraction_as_odds(odds);
        let odds = self.value_as(odds, Ty::FLOAT, format_args!("`chance` needs a percentage or"));
        node(ExprKind::Chance(Box::new(odds)), Type::Bool, span)
    }

    fn not_a_set(&mut self, needs: &str, ty: Ty, span: Span) {
        if ty != Ty::Error {
            let message = format!("{needs} needs a set, but this is {}", self.describe(ty));
            let error = Diagnostic::error("type-mismatch", span, message).label(self.describe(ty));
            self.report(error.help("a set is a property whose type is in brackets: `prop roads: [Town]`"));
        }
    }

    fn change_set(&mut self, adds: bool, arguments: Arguments<'a>, span: Span) -> Typed {
        let verb = if adds { "add" } else { "remove" };
        let place = self.place(&arguments[0], verb);
        self.deed(Deed::Effect, span, "changes a set");
        let Some((entity, prop)) = place else { return self.failed_call(&arguments[1..], span) };
        let ty = self.props[prop.index()].ty;
        if !self.schema.props[prop.index()].is_set {
            self.not_a_set(&format!("`{verb}`"), ty, arguments[0].span);
            return self.failed_call(&arguments[1..], span);
        }
        let name = self.property_name(prop);
        let member = Box::new(self.value_as(&arguments[1], ty, format_args!("each member of `{name}` is")));
        self.props[prop.index()].written |= adds;
        self.frame.last_write = Some(span);
        let change = if adds { ExprKind::Add } else { ExprKind::Remove };
        self.creating_by_key(statement(change(Box::new(entity), prop, member), span)).into()
    }

    /// A set to read, and the type of its members.
    pub(super) fn set_argument(&mut self, argument: &'a ast::Expr, needs: &str) -> Option<(SetRef, Ty)> {
        let Typed { expr, ty } = self.expr(argument, Want::ANY);
        let Ty::Set(prop) = ty else {
            self.not_a_set(needs, ty, argument.span);
            return None;
        };
        Some((set_of(expr), self.props[prop.index()].ty))
    }

    fn contains(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        let Some((set, ty)) = self.set_argument(&arguments[0], "`contains`") else {
            return self.failed_call(&arguments[1..], span);
        };
        let member = self.value_as(&arguments[1], ty, format_args!("each member of this set is"));
        node(ExprKind::Contains(set, Box::new(member)), Type::Bool, span).into()
    }

    fn size(&mut self, set: &'a ast::Expr, span: Span) -> Typed {
        if let Some(name) = bare_name(set).filter(|name| self.names.types.get(&name.text).is_some()) {
            let error = Diagnostic::error("not-a-value", set.span, "`count(…)` needs a set, but this is a type");
            self.report(error.help(format!("to count entities, write `count {} $v`", name.text)));
            return Typed::error(span);
        }
        let set = self.set_argument(set, "`count(…)`");
        set.map_or(Typed::error(span), |(set, _)| node(ExprKind::Size(set), Type::Number, span).into())
    }

    fn related(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        let (a, b) = (self.value(&arguments[0]), self.value(&arguments[1]));
        let steps = self.value_as(&arguments[2], Ty::NUMBER, format_args!("the third argument of `related` is"));
        let typed = if a.ty == Ty::Null { &b } else { &a };
        let (ty, place) = (typed.ty, typed.span());
        let Ty::Is(Type::Entity(id)) = ty else {
            self.not_an_entity("`related`", ty, place);
            return Typed::error(span);
        };
        if self.schema.types[id.index()].parents.is_empty() && !self.types[id.index()].unsure_of_parents {
            let name = self.type_name(id);
            let error =
                Diagnostic::error("no-parents", span, format!("`related` needs parents, and `{name}` has none"));
            self.report(error.help(format!(
                "give it `prop parent1: {name}` and `prop parent2: {name}`, or name its own with `@parents(a, b)`"
            )));
        }
        let [a, b] = [a, b].map(|entity| Box::new(self.coerce(entity, ty, format_args!("the other entity is"))));
        node(ExprKind::Related(a, b, Box::new(steps)), Type::Bool, span).into()
    }

    fn mark(&mut self, entity: &'a ast::Expr, span: Span) -> Typed {
        let entity = self.entity(entity, "`mark`").expr;
        self.deed(Deed::Effect, span, "marks an entity");
        statement(ExprKind::Mark(Box::new(entity)), span).into()
    }

    fn since_last(&mut self, entity: &'a ast::Expr, span: Span) -> Typed {
        node(ExprKind::SinceLast(Box::new(self.entity(entity, "`since_last`").expr)), Type::Number, span).into()
    }

    fn link(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        self.prose("the arguments of `link`", |this| {
            let entity = this.entity(&arguments[0], "`link`").expr;
            let text = this.value_as(&arguments[1], Ty::TEXT, format_args!("the text of a link is"));
            let parts = vec![Part::Link(entity, vec![Part::Value(text)])];
            node(ExprKind::Text(parts), Type::Text, span).into()
        })
    }

    fn math(&mut self, op: Unary, name: &str, argument: &'a ast::Expr, span: Span) -> Typed {
        let value = self.value(argument);
        let Some(value) = self.numeric(value, name) else { return Typed::error(span) };
        let (value, ty) = match (op, value.ty) {
            (Unary::Abs, ty) => (value, ty),
            (Unary::Sqrt, _) => (self.cast(value, Type::Float), Type::Float),
            (_, Type::Number) => return value.into(),
            _ => (value, Type::Number),
        };
        node(ExprKind::Unary(op, Box::new(value)), ty, span).into()
    }

    /// Applies each operation to the first argument and the next of the others. Values of one enum give that enum.
    fn bound(&mut self, ops: &[Binary], name: &str, arguments: Arguments<'a>, span: Span) -> Typed {
        let mut result = self.value(&arguments[0]);
        for (&op, argument) in ops.iter().zip(&arguments[1..]) {
            let bound = self.value(argument);
            let (ty, same) = (bound.ty, bound.ty == result.ty);
            if !same && ty.is_enum() && result.ty.is_enum() {
                self.coerce(bound, result.ty, format_args!("the first argument is"));
                return Typed::error(span);
            }
            result = self.arithmetic(op, name, result, bound, span);
            if same && ty.is_enum() {
                result = self.convert(result, ty).into();
            }
        }
        result
    }

    fn clamp01(&mut self, argument: &'a ast::Expr, span: Span) -> Typed {
        let value = self.value(argument);
        let value = if value.ty.lowered().is_float() { self.convert(value, Ty::FLOAT).into() } else { value };
        let raised = self.arithmetic(Binary::Max, "`clamp01`", value, number(0, span).into(), span);
        self.arithmetic(Binary::Min, "`clamp01`", raised, number(1, span).into(), span)
    }

    fn assert(&mut self, condition: &'a ast::Expr, span: Span) -> Typed {
        let is_chain = matches!(unwrapped(condition).kind, Ast::All(_) | Ast::Binary { op: ast::BinaryOp::And, .. });
        let clauses = clauses(self.condition(condition)).into_iter();
        let steps = clauses.map(|clause| self.require(if is_chain { clause.span } else { span }, clause)).collect();
        statement(ExprKind::Block(steps), span).into()
    }

    fn assert_eq(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        let (left, right) = (self.value(&arguments[0]), self.value(&arguments[1]));
        let equal = self.compare(Comparison::Eq, left, right, span);
        self.require(span, equal.expr).into()
    }

    /// A fault at `span` unless the condition holds. It shows the sides of a comparison.
    fn require(&mut self, span: Span, mut condition: Expr) -> Expr {
        let (mut first, mut shown) = (vec![], None);
        if let ExprKind::Compare(op, left, right) = condition.kind {
            let (left, right) = (self.temporary(*left, &mut first), self.temporary(*right, &mut first));
            let mut parts = vec![];
            for (intro, side) in [("the left side is ", &left), (", and the right side is ", &right)] {
                parts.push(Part::Literal(intro.into()));
                parts.push(Part::Value(quoted(side.clone())));
            }
            shown = Some(Box::new(node(ExprKind::Text(parts), Type::Text, span)));
            condition.kind = ExprKind::Compare(op, Box::new(left), Box::new(right));
        }
        let test = ExprKind::If(vec![(not(condition), statement(ExprKind::Fail(shown), span))], None);
        sequence(first, statement(test, span), span)
    }

    fn debug(&mut self, arguments: Arguments<'a>, span: Span) -> Typed {
        let mut parts = vec![];
        self.prose("the arguments of `debug`", |this| {
            for (position, argument) in arguments.iter().enumerate() {
                parts.extend((position > 0).then(|| Part::Literal(" ".into())));
                let value = this.expr(argument, Want::ANY);
                this.print(value, &mut parts);
            }
        });
        statement(ExprKind::Debug(Box::new(node(ExprKind::Text(parts), Type::Text, span))), span).into()
    }
}

/// The set that an expression of type [`Ty::Set`] reads.
pub(super) fn set_of(expr: Expr) -> SetRef {
    match expr.kind {
        ExprKind::Get(entity, prop) => SetRef::Prop(entity, prop),
        _ => SetRef::Old(Box::new(expr)),
    }
}

/// Shows a local so that text, `null` and the word "unknown" can be told apart.
fn quoted(local: Expr) -> Expr {
    if local.ty != Type::Text {
        return local;
    }
    let span = local.span;
    let is_set = super::types::truth(local.clone().into());
    let parts = vec![Part::Literal("'".into()), Part::Value(local), Part::Literal("'".into())];
    let arms = vec![(is_set, node(ExprKind::Text(parts), Type::Text, span))];
    node(ExprKind::If(arms, Some(Box::new(super::constants::literal_text("null", span)))), Type::Text, span)
}
