//! `@calendar`, what needs one, and `@date`.

use std::ops::Range;

use super::Checker;
use super::constants::unwrapped;
use super::index::Meaning;
use super::scope::{Frame, Role};
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Map;
use crate::program::{
    CLOCK_PROPERTIES, Calendar, Dating, Expr, ExprKind, Frequency, Local, MOST_DAYS, PropId, Routine, RuleId, RuleKind,
    Schema, Season, Type, TypeId,
};
use crate::syntax::ast::{self, Definition, DefinitionKind, ExprKind as Ast, Name};

/// The first enum with `@calendar`, and that attribute.
pub(crate) fn calendared(story: &ast::Story) -> Option<(&Definition, &ast::Attribute)> {
    let enums = story.definitions.iter().filter(|it| matches!(it.kind, DefinitionKind::Enum(_)));
    enums.into_iter().find_map(|it| Some((it, it.attributes.iter().find(|it| it.name.text == "calendar")?)))
}

/// What waits until the months are known, which may stand anywhere in the story.
#[derive(Default)]
pub(super) struct Almanac<'a> {
    /// The first `@calendar`.
    span: Option<Span>,
    /// Whether there may have been meant to be one, or its months are in doubt.
    is_unsure: bool,
    pub during: Vec<(RuleId, &'a ast::Attribute)>,
    /// Each `@at` with a month.
    pub at: Vec<(RuleId, i64, &'a ast::Attribute)>,
    /// The events whose frequency counts days, each with the place of its mode.
    pub daily: Map<RuleId, Span>,
    date: Option<&'a ast::Attribute>,
    pub dating: Dating,
}

impl<'a> Checker<'a> {
    /// Brings the clock's properties. It comes after the story's types, and before their properties.
    pub(super) fn declare_calendar(&mut self, story: &'a ast::Story) {
        let is_like = |it: &ast::Attribute| strsim::osa_distance(&it.name.text, "calendar") <= 2;
        let Some((definition, attribute)) = calendared(story) else {
            self.almanac.is_unsure = story.definitions.iter().flat_map(|it| &it.attributes).any(is_like);
            self.types[Schema::TIME.index()].incomplete |= self.almanac.is_unsure;
            return;
        };
        (self.almanac.span, self.almanac.is_unsure) = (Some(attribute.span), true);
        let Some(Some(ty @ Type::Enum(months))) = self.names.types.find(&definition.name.text) else { return };
        let props = CLOCK_PROPERTIES.map(|(name, doc)| {
            let prop = self.add_property(
                Schema::TIME,
                name,
                if name == "month" { Ty::Is(ty) } else { Ty::NUMBER },
                false,
                None,
            );
            self.schema.props[prop.index()].doc = Some(doc.into());
            prop
        });
        self.schema.calendar = Some(Calendar { months, days: vec![], props });
    }

    fn is_of_calendar(&self, prop: PropId) -> bool {
        prop != Schema::YEAR && self.schema.is_clock(prop)
    }

    /// Reports a property of the story's own that is one of the calendar's.
    pub(super) fn clashes_with_calendar(&mut self, prop: PropId, name: &Name) -> bool {
        let Some(calendar) = self.almanac.span.filter(|_| self.is_of_calendar(prop)) else { return false };
        self.props[prop.index()].ty = Ty::Error;
        let message = format!("`@calendar` already brings the property `{}`", name.text);
        let error = Diagnostic::error("duplicate-name", name.span, message).related(calendar, "it comes with this");
        self.report(error.help("remove yours to use the calendar's, or give yours another name"));
        true
    }

    pub(super) fn refuse_calendar_write(&mut self, prop: PropId, name: &Name) -> bool {
        let refuses = self.is_of_calendar(prop) && self.props[prop.index()].ty != Ty::Error;
        if refuses {
            let error =
                Diagnostic::error("bad-target", name.span, format!("only the calendar moves `{}` on", name.text));
            self.report(error.help("to act on some day, write `@at(year, month, day)` or `schedule(…, days(n))`"));
        }
        refuses
    }

    pub(super) fn calendar(&mut self, attribute: &'a ast::Attribute) {
        let refusal = |span, message: String| Diagnostic::error("bad-calendar", span, message);
        if let Some(first) = self.almanac.span.filter(|&first| first != attribute.span) {
            let error = refusal(attribute.span, "a story can have only one `@calendar`".into());
            let help = "to print another people's dates, work them out from `#Time.elapsed` in a function";
            return self.report(error.related(first, "it has this one").help(help));
        }
        let lengths: Vec<_> =
            attribute.arguments.iter().map(|it| self.day_number(it, "a month's length", MOST_DAYS)).collect();
        let Some(months) = self.schema.calendar.as_ref().map(|it| &self.enums[it.months.index()]) else { return };
        let (Some(lengths), false) = (lengths.into_iter().collect::<Option<Vec<_>>>(), months.incomplete) else {
            return;
        };
        let count = months.values.len();
        if lengths.len() != 1 && lengths.len() != count {
            let months = format!("`{}` has {}", months.name, super::counted(count, "month"));
            let error = refusal(attribute.span, format!("{months}, but this gives {} lengths", lengths.len()));
            return self.report(error.help("give one length for each month, or one for them all: `@calendar(30)`"));
        }
        let lengths = lengths.iter().cycle().take(count);
        let total: u64 = lengths.clone().map(|&length| u64::from(length)).sum();
        if total > MOST_DAYS.into() {
            let error =
                refusal(attribute.span, format!("a year can have up to {MOST_DAYS} days, but this has {total}"));
            return self.report(error.help("shorten the months"));
        }
        let days = lengths.scan(1, |next, length| Some(std::mem::replace(next, *next + length)..*next)).collect();
        self.schema.calendar.iter_mut().zip([days]).for_each(|(calendar, days)| calendar.days = days);
        self.almanac.is_unsure = false;
    }

    /// A whole number from 1 to `most`.
    fn day_number(&mut self, written: &'a ast::Expr, what: &str, most: u32) -> Option<u32> {
        let value = self.constant_for(written, what, Ty::NUMBER);
        match (value.ty, value.expr.kind) {
            (Ty::NUMBER, ExprKind::Const(number)) if (1..=most.into()).contains(&number) => return Some(number as u32),
            (Ty::Error, _) => {}
            _ => self.report(
                Diagnostic::error(
                    "bad-calendar",
                    written.span,
                    format!("{what} must be a whole number from 1 to {most}"),
                )
                .help("days count from 1, and a month has as many as `@calendar` gives it"),
            ),
        }
        None
    }

    /// The calendar, if the story has a sound one. If it has none, `what` is an error.
    fn need_calendar(&mut self, what: &str, span: Span) -> Option<Calendar> {
        if self.almanac.is_unsure || self.schema.calendar.is_none() && self.incomplete {
            return None;
        }
        if self.schema.calendar.is_none() {
            let error =
                Diagnostic::error("no-calendar", span, format!("{what} needs a calendar, and the story has none"));
            self.report(error.help(CALENDAR_HELP));
        }
        self.schema.calendar.clone()
    }

    /// For `#Time.day` in a story with no calendar.
    pub(super) fn calendar_help(&self, ty: TypeId, name: &str) -> Option<String> {
        let is_brought = ty == Schema::TIME && CLOCK_PROPERTIES.iter().any(|it| it.0 == name);
        is_brought.then(|| format!("`{name}` comes with a calendar: {CALENDAR_HELP}"))
    }

    fn days_of_month(&mut self, calendar: &Calendar, written: &'a ast::Expr) -> Option<Range<u32>> {
        let (ty, info) = (Ty::Is(Type::Enum(calendar.months)), &self.enums[calendar.months.index()]);
        let example = format!("{}.{}", info.name, info.values.first()?.0);
        let value = self.constant_for(written, "a month", ty);
        match value.expr.kind {
            ExprKind::Const(month @ 1..) if value.ty == ty => return calendar.days.get(month as usize - 1).cloned(),
            _ if value.ty == Ty::Error => {}
            _ => {
                let message = format!("a month is {}, but this is {}", self.describe(ty), self.describe(value.ty));
                let error = Diagnostic::error("type-mismatch", written.span, message);
                self.report(error.help(format!("name one of the calendar's, such as `{example}`")));
            }
        }
        None
    }

    /// Comes after all attributes.
    pub(super) fn settle_days(&mut self) {
        for (rule, year, attribute) in std::mem::take(&mut self.almanac.at) {
            let days = self.days_at(&attribute.arguments[1], attribute.arguments.get(2));
            self.almanac.dating.at.insert((rule, year), Season(Vec::from_iter(days)));
        }
        for (rule, attribute) in std::mem::take(&mut self.almanac.during) {
            self.during(rule, attribute);
        }
        for (rule, mode) in std::mem::take(&mut self.almanac.daily) {
            let Some(calendar) = self.need_calendar("a frequency in days", mode) else { continue };
            let in_year = self.almanac.dating.during.get(&rule).map_or(calendar.length(), Season::count);
            let RuleKind::Event { frequency: Some(frequency), .. } = &mut self.rules[rule.index()].kind else {
                continue;
            };
            *frequency = match *frequency {
                Frequency::Mean(mean) => Frequency::Mean((mean * f64::from(in_year)).min(f64::MAX)),
                Frequency::Exact { runs, years: days } | Frequency::Daily { runs, days, .. } => {
                    Frequency::Daily { runs, days, in_year: in_year.into() }
                }
            };
        }
    }

    fn days_at(&mut self, month: &'a ast::Expr, day: Option<&'a ast::Expr>) -> Option<Range<u32>> {
        let calendar = self.need_calendar("`@at` with a month", month.span)?;
        let days = self.days_of_month(&calendar, month)?;
        let Some(day) = day else { return Some(days) };
        let day = days.start + self.day_number(day, "a day of this month", days.len() as u32)? - 1;
        Some(day..day + 1)
    }

    fn during(&mut self, rule: RuleId, attribute: &'a ast::Attribute) {
        let Some(calendar) = self.need_calendar("`@during`", attribute.span) else { return };
        let months: Vec<_> = attribute.arguments.iter().filter_map(|it| self.days_of_month(&calendar, it)).collect();
        let season = calendar.days.into_iter().filter(|days| months.contains(days)).collect();
        self.almanac.dating.during.extend((!months.is_empty()).then_some((rule, Season(season))));
        let written = &self.signatures[self.rules[rule.index()].routine.index()].definition.attributes;
        let is_open =
            |it: &ast::Attribute| it.name.text == "frequency" || it.name.text == "at" && it.arguments.len() < 2;
        if !written.iter().any(is_open) {
            let error =
                Diagnostic::error("bad-attribute", attribute.span, "`@during` has no runs to keep to those months");
            let error = error.help("give the event a `@frequency(…)`, or test `#Time.month` in its body");
            self.report(error.note("the start, a call and an `@at` with a month run whatever `@during` says"));
        }
    }

    /// The `n` of `days(n)`, if that is when a block is scheduled for.
    pub(super) fn days_to_wait(&mut self, when: &'a ast::Expr) -> Option<Expr> {
        let Ast::Call { name, arguments } = &unwrapped(when).kind else { return None };
        let is_built_in = name.text == "days" && self.names.items.get("days").is_none();
        let count = arguments.first().filter(|_| is_built_in && arguments.len() == 1)?;
        self.index(name.span, |_| Some(Meaning::BuiltinFunction));
        self.need_calendar("`days`", when.span);
        Some(self.value_as(count, Ty::NUMBER, format_args!("`days` needs")))
    }

    /// `days(n)` anywhere else.
    pub(super) fn stray_days(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let error = Diagnostic::error("not-a-value", span, "`days(…)` can only be the whole of when a block is to run");
        let error =
            error.help("write `schedule($p, days(10)) { … }`, and put any sum or choice inside its parentheses");
        self.report(error.note("to count days, keep `#Time.elapsed` in a property and subtract it later"));
        self.failed_call(arguments, span)
    }

    pub(super) fn note_date(&mut self, attribute: &'a ast::Attribute, ty: TypeId) {
        if ty == Schema::TIME {
            return self.almanac.date = Some(attribute);
        }
        let error = Diagnostic::error("bad-attribute", attribute.span, "`@date` belongs before `singleton Time`");
        self.report(error.help("write `singleton Time {}`, and move it there"));
    }

    /// Comes after the tables, which it may draw from.
    pub(super) fn check_date(&mut self) {
        let Some(attribute) = self.almanac.date else { return };
        let (id, time) = (self.reserve_routine(), Type::Entity(Schema::TIME));
        self.begin(Frame { routine: Some(id), name: "@date", ..Frame::default() });
        self.declare_variable("self", attribute.span, Ty::Is(time), Role::Bound);
        let text = &attribute.arguments[0];
        let mut body = self.prose("a date", |this| this.value_as(text, Ty::TEXT, format_args!("`@date` needs")));
        let locals = self.end().finish(&[], [&mut body]);
        write_out_self(&mut body);
        self.routines[id.index()] =
            Routine { name: "@date".into(), params: 1, locals, names: vec![], body, result: Type::Text };
        self.almanac.dating.date = Some(id);
    }
}

const CALENDAR_HELP: &str =
    "name the months and their length, as in `@calendar(90) enum Season { Thaw, Sun, Reaping, Frost }`";

/// So that a date with no other variable can be part of any rule's code.
fn write_out_self(e: &mut Expr) {
    match e.kind {
        ExprKind::Local(Local(0)) => e.kind = ExprKind::Const(1),
        _ => e.for_children_mut(&mut write_out_self),
    }
}
