//! Warnings: what is legal and probably a slip.

use super::Checker;
use super::names::{Item, keyword};
use super::types::{Ty, constant_value};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, RuleKind, Schema, Trigger, Type, TypeId};
use crate::syntax::ast::{self, Definition};

/// The warning for a definition that nothing uses, unless a `///` comment offers it for use from outside.
fn unused(definition: &Definition) -> Option<Diagnostic> {
    let (name, keyword) = (&definition.name, keyword(definition));
    definition.doc.is_none().then(|| match keyword {
        "event" => Diagnostic::warning("never-run", name.span, format!("nothing runs the event `{}`", name.text)).help(
            "give it `@start` or `@frequency(…)`, or call it. If a host calls it, describe it in a `///` comment",
        ),
        _ => {
            Diagnostic::warning("unused-definition", name.span, format!("the {keyword} `{}` is never used", name.text))
                .help("remove it, or describe it in a `///` comment if it is for use from outside")
        }
    })
}

impl Checker<'_> {
    /// The warnings that need the whole story.
    pub(super) fn lint(&mut self) {
        self.warn_of_delays_as_years();
        self.warn_of_null_schedules();
        self.warn_of_waits();
        self.warn_of_unknown_names();
        let on_calendar = |item: Option<Item>| {
            let Some(Item::Routine(routine)) = item else { return false };
            let Some(rule) = self.signatures[routine.index()].rule else { return false };
            let kind = &self.rules[rule.index()].kind;
            matches!(kind, RuleKind::Event { start: true, .. } | RuleKind::Event { frequency: Some(_), .. })
                || self.dates.iter().any(|date| date.rule == rule)
        };
        let names = &self.names;
        let items = names.items.unused().filter(|item| !on_calendar(item.meaning)).map(|item| item.definition);
        // A story with no rules is a library, or a beginning.
        let has_rules = !self.rules.is_empty();
        let types = names.types.unused().map(|ty| ty.definition).filter(|ty| has_rules && ty.name.text != "Time");
        let tables = names.tables.unused().filter(|_| has_rules).map(|table| table.definition);
        let methods = self.types.iter().flat_map(|info| info.methods.unused()).map(|method| method.definition);
        let mut warnings: Vec<_> = items.chain(types).chain(tables).chain(methods).filter_map(unused).collect();

        for (info, prop) in self.props.iter().zip(&self.schema.props).filter(|(info, _)| !info.written) {
            let Some((read, declared)) = info.first_read.zip(info.declared) else { continue };
            let how =
                if prop.is_set { "add to it with `add(…)`" } else { "give it a value with `set`, or in a `create`" };
            let message = format!("the property `{}` is read and never written", prop.name);
            let warning = Diagnostic::warning("never-written", declared.name.span, message);
            warnings.push(warning.related(read, "here it always has the value that it starts as").help(how));
        }
        for rule in self.rules.iter() {
            if let RuleKind::Trigger(Trigger { watched, .. }) = &rule.kind
                && !watched.is_empty()
                && watched.iter().all(|&prop| self.schema.is_clock(prop))
            {
                let (unit, help) = match *watched == [Schema::YEAR] {
                    true => ("year", "test `#Time.year` in an event with `@frequency(1, EveryXYear, 1)`"),
                    false => ("day", "test the date in an event with `@frequency(1, EveryXDay, 1)`"),
                };
                let message = format!("the passing of a {unit} fires no trigger");
                warnings.push(Diagnostic::warning("never-run", rule.span, message).help(help));
            }
        }
        self.diagnostics.extend(warnings);
    }

    /// Warns of a `pick` that can stop a rule half way. One in a loop ends only a turn, and one for a type that the
    /// rule has just created is taken to be sure of a match.
    pub(super) fn warn_of_write_before(&mut self, pick: &ast::Pick, ty: Ty) {
        let is_sure = |id: TypeId| self.frame.created.contains_key(&id) || self.schema.types[id.index()].singleton;
        if self.frame.loops > 0 || matches!(ty, Ty::Is(Type::Entity(id)) if is_sure(id)) {
            return;
        }
        if let Some(write) = self.frame.last_write.take() {
            let warning = Diagnostic::warning("write-before-pick", pick.span, "this `pick` can stop the rule half way");
            let warning = warning.related(write, "this stays even if it finds nothing");
            self.report(warning.help("pick before you write, or say what happens without a match: `else { … }`"));
        }
    }

    /// Warns of constant weights that the total of a `random_weighted` cuts off, or that leave nothing for `_`.
    pub(super) fn warn_of_weights<'e>(
        &mut self,
        total: Option<&Expr>,
        weights: impl Iterator<Item = &'e Expr>,
        rest: Option<Span>,
    ) {
        /// Leaves room for the rounding of sums such as 0.1 + 0.2.
        const SLACK: f64 = 1e-9;
        let limit = total.and_then(|total| Some((constant_value(total)?, total.span)));
        let (mut sum, mut first_cut) = (0.0, None);
        for (weight, span) in weights.filter_map(|weight| Some((constant_value(weight)?, weight.span))) {
            if weight < 0.0 {
                let warning = Diagnostic::warning("bad-weight", span, "an arm with a negative weight is never taken");
                self.report(warning.help("write 0 to switch an arm off"));
            }
            sum += weight.max(0.0);
            first_cut = first_cut.or(limit.filter(|(limit, _)| sum > limit * (1.0 + SLACK)).map(|_| span));
        }
        let Some((limit, total)) = limit else { return };
        let shown = sum as f32;
        let warning = match (first_cut, rest) {
            (Some(cut), _) => Diagnostic::warning(
                "weights-past-total",
                cut,
                format!("the weights add up to {shown}, past the total of {limit}"),
            )
            .label("they are cut off from here on"),
            (None, Some(rest)) if sum >= limit * (1.0 - SLACK) => {
                Diagnostic::warning("unreachable-arm", rest, "the weights leave no rest for `_`")
            }
            _ => return,
        };
        self.report(warning.related(total, "the total").help("raise the total, or lower some weights"));
    }
}
