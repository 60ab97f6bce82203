//! Refuses a product of a percentage and a number where it is used as a plain number.
//!
//! `100 * tax` is 1000% for a tax of 10%. That is right for twice a mood, and wrong for a tithe.

use super::Checker;
use super::types::constant_value;
use crate::diagnostic::{Diagnostic, Span};
use crate::edition::Edition;
use crate::maps::Map;
use crate::program::{Binary, Choosing, Expr, ExprKind, Local, RoutineId, RuleKind, Type};

/// What is known of a numeric value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Scale {
    #[default]
    Plain,
    /// It has been divided by a hundred or more, which says that a share is meant.
    Share,
    /// It comes from the product at this place.
    Product(Span),
}

#[derive(Default)]
struct Products {
    /// `None` for the holes of a table.
    routine: Option<RoutineId>,
    locals: Map<(Option<RoutineId>, Local), Scale>,
    /// Each product, and where it is used as a plain number.
    misused: Vec<(Span, Span)>,
}

fn is_percentage(e: &Expr) -> bool {
    e.ty == Type::Percentage
}

impl Products {
    /// Visits a value whose place takes it as the type that it has.
    fn used(&mut self, e: &Expr) -> Scale {
        match self.scale(e) {
            Scale::Product(product) if !is_percentage(e) => {
                self.misused.push((product, e.span));
                Scale::Plain
            }
            scale => scale,
        }
    }

    fn scale(&mut self, e: &Expr) -> Scale {
        let scale = match &e.kind {
            ExprKind::Const(_) if e.ty == Type::Float && constant_value(e).is_some_and(is_hundredth) => Scale::Share,
            &ExprKind::Local(local) => self.locals.get(&(self.routine, local)).copied().unwrap_or_default(),
            ExprKind::Convert(inner) | ExprKind::Unary(_, inner) => self.scale(inner),
            ExprKind::Binary(op, a, b) => combined(e, *op, (a, self.scale(a)), (b, self.scale(b))),
            _ => self.other(e),
        };
        if matches!(e.ty, Type::Void | Type::Bool) { Scale::Plain } else { scale }
    }

    fn other(&mut self, e: &Expr) -> Scale {
        match &e.kind {
            ExprKind::Block(steps) => {
                return steps.iter().map(|step| self.scale(step)).fold(Scale::Plain, |_, last| last);
            }
            ExprKind::If(arms, rest) => return self.arms(arms, rest.as_deref()),
            // Weights and odds are counted out of 100 as a percentage is.
            ExprKind::Weighted(total, arms, rest) => {
                total.iter().for_each(|total| _ = self.scale(total));
                return self.arms(arms, rest.as_deref());
            }
            ExprKind::Chance(odds) => _ = self.scale(odds),
            ExprKind::Pick(query, Choosing::Weighted(weight)) => {
                query.clauses.iter().for_each(|clause| _ = self.used(clause));
                self.scale(weight);
            }
            ExprKind::Fold(_, query, value) => {
                query.clauses.iter().for_each(|clause| _ = self.used(clause));
                return self.scale(value);
            }
            ExprKind::Let(local, value) | ExprKind::Assign(local, value) => {
                let scale = self.used(value);
                if scale != Scale::Plain {
                    self.locals.insert((self.routine, *local), scale);
                }
            }
            ExprKind::Compare(_, a, b) => {
                for (side, other) in [(a, b), (b, a)] {
                    let agrees = is_percentage(other) || constant_value(other) == Some(0.0);
                    if let (Scale::Product(product), false) = (self.scale(side), agrees) {
                        self.misused.push((product, other.span));
                    }
                }
            }
            ExprKind::Schedule { entity, year, block, captures, .. } => {
                [entity, year].into_iter().for_each(|operand| _ = self.used(operand));
                for (local, capture) in (1..).map(Local).zip(captures) {
                    let scale = self.scale(capture);
                    self.locals.insert((Some(*block), local), scale);
                }
            }
            _ => e.for_children(&mut |child| _ = self.used(child)),
        }
        Scale::Plain
    }

    fn arms(&mut self, arms: &[(Expr, Expr)], rest: Option<&Expr>) -> Scale {
        let mut scale = Scale::Plain;
        for (test, body) in arms {
            self.scale(test);
            scale = scale.max(self.scale(body));
        }
        rest.map_or(scale, |rest| scale.max(self.scale(rest)))
    }
}

fn is_hundredth(factor: f64) -> bool {
    factor != 0.0 && factor.abs() <= 0.01
}

fn combined(e: &Expr, op: Binary, (a, left): (&Expr, Scale), (b, right): (&Expr, Scale)) -> Scale {
    match (op, left.max(right)) {
        (Binary::Div, _) if constant_value(b).is_some_and(|divisor| divisor.abs() >= 100.0) => Scale::Share,
        // One percentage over another is the same by either meaning.
        (Binary::Div, _) if is_percentage(b) => Scale::Plain,
        (Binary::Div, _) => left,
        (Binary::Mul, _) if left == Scale::Share || right == Scale::Share => Scale::Share,
        (Binary::Mul, Scale::Plain) if is_percentage(a) != is_percentage(b) => Scale::Product(e.span),
        (_, either) => either,
    }
}

impl Checker<'_> {
    pub(super) fn check_percentages(&mut self) {
        let mut products = Products::default();
        // A schedule block comes after the routine whose variables it copies.
        for (id, routine) in (0..).map(RoutineId).zip(&self.routines) {
            products.routine = Some(id);
            products.used(&routine.body);
        }
        for rule in self.rules.iter() {
            if let RuleKind::Trigger(trigger) = &rule.kind {
                products.routine = Some(rule.routine);
                trigger.clauses.iter().for_each(|clause| _ = products.used(clause));
            }
        }
        let probes = self.displays.iter().flat_map(|display| display.format.iter().chain([&display.list]));
        let probes = probes.chain(self.blurbs.iter().map(|blurb| &blurb.text));
        let holes = self.contexts.typed.iter().flat_map(|context| &context.holes).map(|(_, hole)| hole);
        let errors = self.misuses(products, holes.chain(probes.map(|probe| &probe.routine.body)));
        self.diagnostics.extend(errors);
    }

    pub(super) fn check_percentages_in(&mut self, body: &Expr) {
        self.diagnostics.extend(self.misuses(Products::default(), [body].into_iter()));
    }

    /// Those found so far, and those in code that shares no variables with any other.
    fn misuses<'e>(&self, mut products: Products, alone: impl Iterator<Item = &'e Expr>) -> Vec<Diagnostic> {
        products.routine = None;
        for e in alone {
            products.locals = Map::default();
            products.used(e);
        }
        let misused = products.misused.into_iter().filter(|_| self.edition != Edition::First);
        misused.map(|(product, used)| misuse(product, used)).collect()
    }
}

fn misuse(product: Span, used: Span) -> Diagnostic {
    let error = Diagnostic::error("percentage-factor", product, "as a plain number, this product has two meanings")
        .label("50 times 10% could be 5, or 500")
        .help(
            "for that share of the number, add `/ 100`. To count 10% as 10, make the percentage a number first, \
             with `round(…)` or in a `float`",
        )
        .fix(Span { start: product.end, ..product }, " / 100");
    let is_apart = used.end <= product.start || used.start >= product.end;
    if is_apart { error.related(used, "this makes it a plain number") } else { error }
}
