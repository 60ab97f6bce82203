//! Attributes, such as `@start` and `@frequency(1, PerXYear, 5)`.

use std::ops::RangeInclusive;

use super::constants::bare_name;
use super::scope::{Frame, Role};
use super::suggest::counted_range;
use super::types::{Ty, constant_value};
use super::{Checker, Map};
use crate::diagnostic::Diagnostic;
use crate::program::{Frequency, PropId, Query, RuleId, RuleKind, Type, TypeId};
use crate::syntax::ast::{self, DefinitionKind, ExprKind as Ast};

/// What an attribute stands before.
#[derive(Clone, Copy)]
enum Target {
    Event(RuleId),
    Trigger(RuleId),
    Type(TypeId),
    Property(PropId),
    Table(usize),
    Enum,
    Function,
    Other,
}

impl Target {
    fn noun(self) -> &'static str {
        match self {
            Target::Event(_) => "an event",
            Target::Trigger(_) => "a trigger",
            Target::Type(_) => "a type",
            Target::Property(_) => "a property",
            Target::Table(_) => "a table",
            Target::Enum => "an enum",
            Target::Function => "a function",
            Target::Other => "",
        }
    }
}

/// An attribute that the language knows.
pub(crate) struct Attribute {
    pub name: &'static str,
    pub signature: &'static str,
    pub doc: &'static str,
    /// What it may stand before, each as a noun with its article.
    pub targets: &'static [&'static str],
    arguments: RangeInclusive<usize>,
    repeats: bool,
}

const MANY: usize = usize::MAX;

macro_rules! attributes {
    ($($name:literal $signature:literal $doc:literal $targets:expr, $arguments:expr, $repeats:literal;)*) => {
        pub(crate) const ATTRIBUTES: &[Attribute] = &[$(Attribute {
            name: $name,
            signature: $signature,
            doc: $doc,
            targets: &$targets,
            arguments: $arguments,
            repeats: $repeats,
        }),*];
    };
}

attributes! {
    "start" "@start" "Runs the event once, before the first year."
        ["an event"], 0..=0, false;
    "frequency" "@frequency(runs, PerXYear or EveryXYear, years)" "Runs the event that often, on average or exactly. `PerXDay` and `EveryXDay` count days."
        ["an event"], 3..=3, false;
    "at" "@at(year[, month[, day]])" "Runs the event once in that year, before the events with a frequency."
        ["an event"], 1..=3, true;
    "during" "@during(month, …)" "Keeps the event to those months of the calendar."
        ["an event"], 1..=MANY, false;
    "calendar" "@calendar(days, …)" "Makes its values the months, with those lengths, or one length for all."
        ["an enum"], 1..=MANY, false;
    "date" "@date('template')" "Before `singleton Time`: how a record's date prints."
        ["a type"], 1..=1, false;
    "tag" "@tag('name', …)" "Tags the rule's records. `secret` hides them from players, and `public` is for cover stories."
        ["an event", "a trigger"], 1..=MANY, true;
    "secret" "@secret" "Keeps it from players, with each record that prints it or turns on it."
        ["a type", "a property"], 0..=0, false;
    "display" "@display(T, 'Label', predicate[, 'format'])" "Shows a list with each entity: `$other`, for `$self`."
        ["a type"], 2..=4, true;
    "summary" "@summary('template')" "How the page of an entity, `$self`, opens. It reads the year in view."
        ["a type"], 1..=1, false;
    "title" "@title('template')" "Before `singleton Time`: what the world is called."
        ["a type"], 1..=1, false;
    "internal" "@internal" "Bookkeeping, with no page, row or search result for readers. Its records still show."
        ["a type", "a property"], 0..=0, false;
    "parents" "@parents(a, b)" "The properties that hold an entity's parents, if not `parent1` and `parent2`."
        ["a type"], 1..=2, false;
    "partner" "@partner(property)" "The property that holds an entity's partner, if not `partner`."
        ["a type"], 1..=1, false;
    "born" "@born(property)" "The property that holds the year of birth, if not `birthdate`."
        ["a type"], 1..=1, false;
    "died" "@died(property)" "The property that holds the year of death, if not `deathdate`."
        ["a type"], 1..=1, false;
    "alive" "@alive(property)" "The property that is true in life, if not `alive`."
        ["a type"], 1..=1, false;
    "dead" "@dead(property)" "The property that is true after death."
        ["a type"], 1..=1, false;
    "period" "@period(from, to)" "Makes the type a period of history, with its first and last year."
        ["a type"], 2..=2, false;
    "population" "@population" "Makes the type the one that a census counts."
        ["a type"], 0..=0, false;
    "map" "@map(cells[, Continent or Islands or Inland])" "Fills the type with the cells of a land, before the start."
        ["a type"], 1..=2, false;
    "place" "@place(property)" "An entity is where the one in that property is."
        ["a type"], 1..=1, false;
    "territory" "@territory(property)" "The property that the map is coloured by."
        ["a type"], 1..=1, false;
    "roads" "@roads(set)" "The map draws a line to each member of that set."
        ["a type"], 1..=1, false;
    "key" "@key(property, …)" "Makes those properties unique together, so that `T[a, b]` finds an entity."
        ["a type"], 1..=MANY, false;
    "was" "@was('old_name', …)" "Its earlier names, oldest first, by which a save knows it. It keeps their luck."
        ["a type", "an enum", "a property", "a table", "an event", "a trigger"], 1..=MANY, true;
    "host" "@host" "Lets the game give the function's result. Its body serves where none does."
        ["a function"], 0..=0, false;
    "avoid" "@avoid('text', …)" "Results that the table never gives, ignoring case."
        ["a table"], 1..=MANY, true;
    "distinct" "@distinct[(Table, …)]" "No result comes twice in a world, nor one of those tables within it."
        ["a table"], 0..=MANY, false;
    "deck" "@deck" "Gives each entry once, or as often as its weight, and then shuffles again."
        ["a table"], 0..=0, false;
    "invent" "@invent" "Gives new words in the manner of its entries, and never an entry."
        ["a table"], 0..=0, false;
    "recursive" "@recursive(depth)" "Lets the table draw itself, that deep. There it takes only entries that end."
        ["a table"], 1..=1, false;
}

pub(crate) const MODES: [&str; 4] = ["PerXYear", "EveryXYear", "PerXDay", "EveryXDay"];

impl<'a> Checker<'a> {
    /// Checks all but the contents of `@display`, `@summary` and their like, which may draw from tables.
    pub(super) fn check_attributes(&mut self, story: &'a ast::Story) {
        for index in 0..self.signatures.len() {
            let signature = &self.signatures[index];
            let target = match (signature.rule, &signature.definition.kind) {
                (Some(rule), DefinitionKind::Trigger(_)) => Target::Trigger(rule),
                (Some(rule), _) => Target::Event(rule),
                (None, DefinitionKind::Function(_)) => Target::Function,
                _ => Target::Other,
            };
            self.attributes(&signature.definition.attributes, target);
        }
        for (id, definition, _) in self.entities.clone() {
            self.default_parents(id);
            self.attributes(&definition.attributes, Target::Type(id));
            self.schema.types[id.index()].doc = definition.doc.clone();
        }
        self.schema.default_roles();
        for prop in (0..self.props.len() as u32).map(PropId) {
            let attributes = self.props[prop.index()].declared.map_or(&[][..], |property| &property.attributes);
            self.attributes(attributes, Target::Property(prop));
            let (info, kept) = (&self.props[prop.index()], &mut self.schema.props[prop.index()]);
            (kept.secret, kept.doc) = (info.secret, info.declared.map_or(kept.doc.take(), |it| it.doc.clone()));
        }
        for table in 0..self.tables.all.len() {
            self.attributes(self.tables.all[table].attributes, Target::Table(table));
        }
        for definition in &story.definitions {
            match definition.kind {
                DefinitionKind::Enum(_) => self.attributes(&definition.attributes, Target::Enum),
                DefinitionKind::Param(_) | DefinitionKind::Tale(_) => {
                    self.attributes(&definition.attributes, Target::Other)
                }
                _ => {}
            }
        }
    }

    fn attributes(&mut self, attributes: &'a [ast::Attribute], target: Target) {
        let mut seen = Map::default();
        for attribute in attributes {
            let (name, span) = (&*attribute.name.text, attribute.span);
            let Some(known) = ATTRIBUTES.iter().find(|known| known.name == name) else {
                let fitting = ATTRIBUTES.iter().filter(|known| known.targets.contains(&target.noun()));
                let help = self.speller.suggest_or_list("@", name, "here it may be", fitting.map(|known| known.name));
                let error =
                    Diagnostic::error("unknown-attribute", attribute.name.span, format!("unknown attribute `@{name}`"));
                self.report(error.any_help(help));
                self.doubt(target);
                continue;
            };
            let refusal = |message: String| Diagnostic::error("bad-attribute", span, message).note(known.doc);
            let error = if !known.targets.contains(&target.noun()) {
                refusal(format!("`@{name}` belongs before {}", known.targets.join(" or ")))
                    .help("move it there, or remove it")
            } else if let Some(first) = seen.insert(name, span).filter(|_| !known.repeats) {
                refusal(format!("`@{name}` may stand only once"))
                    .related(first, "it is here already")
                    .help("remove one")
            } else if !known.arguments.contains(&attribute.arguments.len()) {
                let takes = counted_range(&known.arguments, "argument");
                refusal(format!("`@{name}` takes {takes}")).help(format!("write `{}`", known.signature))
            } else {
                self.apply(attribute, target);
                continue;
            };
            self.report(error);
            self.doubt(target);
        }
    }

    /// A faulty attribute may have been meant to say what a later check would miss.
    fn doubt(&mut self, target: Target) {
        match target {
            Target::Type(id) => {
                let info = &mut self.types[id.index()];
                (info.unsure_of_parents, info.unsure_of_place) = (true, true);
            }
            Target::Table(table) => self.tables.all[table].incomplete = true,
            _ => {}
        }
    }

    fn apply(&mut self, attribute: &'a ast::Attribute, target: Target) {
        let arguments = &attribute.arguments[..];
        match (&*attribute.name.text, target) {
            ("start" | "frequency", Target::Event(rule)) => self.put_on_calendar(attribute, rule),
            ("at", Target::Event(rule)) => self.date(attribute, rule),
            ("during", Target::Event(rule)) => self.almanac.during.push((rule, attribute)),
            ("calendar", _) => self.calendar(attribute),
            ("date", Target::Type(id)) => self.note_date(attribute, id),
            ("was", _) => self.check_former_names(arguments),
            ("tag", Target::Event(rule) | Target::Trigger(rule)) => {
                for written in arguments {
                    let Some(tag) = self.constant_text(written, "a tag") else { continue };
                    self.warn_of_near_tag(&tag, written.span);
                    self.rules[rule.index()].tags.push(tag);
                }
            }
            ("secret", Target::Type(id)) => self.schema.types[id.index()].secret = true,
            ("secret", Target::Property(prop)) => self.props[prop.index()].secret = true,
            ("display", Target::Type(id)) => self.types[id.index()].displays.push(attribute),
            ("summary" | "title", Target::Type(id)) => self.note_blurb(attribute, id),
            ("internal", Target::Type(id)) => self.schema.types[id.index()].internal = true,
            ("internal", Target::Property(prop)) => self.schema.props[prop.index()].internal = true,
            ("parents", Target::Type(id)) => {
                let parents = self.roles(attribute, id, Ty::Is(Type::Entity(id)));
                self.types[id.index()].unsure_of_parents |= parents.is_empty();
                self.schema.types[id.index()].parents = parents;
            }
            ("partner", Target::Type(id)) => self.give_role(attribute, id, Ty::Is(Type::Entity(id))),
            ("born" | "died" | "period", Target::Type(id)) => self.give_role(attribute, id, Ty::NUMBER),
            ("alive" | "dead", Target::Type(id)) => self.give_role(attribute, id, Ty::BOOL),
            ("key", Target::Type(id)) => self.key(attribute, id),
            ("population", Target::Type(id)) => self.schema.types[id.index()].roles.population = true,
            ("map", Target::Type(id)) => self.map(attribute, id),
            ("place" | "territory" | "roads", Target::Type(id)) => self.map_role(attribute, id),
            ("avoid", Target::Table(table)) => {
                let texts: Vec<_> = arguments.iter().filter_map(|text| self.constant_text(text, "a result")).collect();
                self.tables.pools[table].avoid.extend(texts);
            }
            ("distinct", Target::Table(table)) => {
                let parts: Vec<_> =
                    arguments.iter().filter_map(|part| self.table_argument(part, "`@distinct`")).collect();
                let names = parts.into_iter().map(|part| self.tables.pools[part].name.clone()).collect();
                self.tables.pools[table].distinct = Some(names);
            }
            ("deck" | "invent", Target::Table(table)) => {
                let pool = &mut self.tables.pools[table];
                *if attribute.name.text == "deck" { &mut pool.deck } else { &mut pool.invent } = true;
                if pool.deck && std::mem::take(&mut pool.invent) {
                    let error = Diagnostic::error("bad-attribute", attribute.span, "a table that invents is no deck");
                    self.report(
                        error.help("to keep invented words from repeating, write `@distinct` in place of `@deck`"),
                    );
                }
            }
            ("recursive", Target::Table(table)) => self.tables.pools[table].recursive = Some(self.depth(&arguments[0])),
            _ => {}
        }
    }

    fn depth(&mut self, written: &'a ast::Expr) -> u32 {
        const DEEPEST: f64 = 10_000.0;
        let value = self.constant(written, "a depth");
        let depth =
            constant_value(&value.expr).filter(|depth| value.ty == Ty::NUMBER && (0.0..=DEEPEST).contains(depth));
        if depth.is_none() && value.ty != Ty::Error {
            let message = format!("a depth must be a whole number from 0 to {DEEPEST}");
            let error = Diagnostic::error("bad-attribute", written.span, message);
            self.report(error.help("`@recursive(3)` lets a table draw itself three times, one within another"));
        }
        depth.unwrap_or(1.0) as u32
    }

    pub(super) fn refuse_parameters(&mut self, attribute: &ast::Attribute, rule: RuleId) {
        let signature = &self.signatures[self.rules[rule.index()].routine.index()];
        if let Some((parameter, _)) = signature.parameters.first() {
            let message = format!("an event with `@{}` can have no parameters", attribute.name.text);
            let error = Diagnostic::error("bad-attribute", attribute.span, message);
            let error = error.related(parameter.span, "nothing would give this a value");
            self.report(error.help("pick what it needs in its body, or call it from an event without parameters"));
        }
    }

    fn put_on_calendar(&mut self, attribute: &'a ast::Attribute, rule: RuleId) {
        self.refuse_parameters(attribute, rule);
        let given = if let [runs, mode, years] = &attribute.arguments[..] {
            self.frequency(rule, runs, mode, years)
        } else {
            None
        };
        if let RuleKind::Event { start, frequency } = &mut self.rules[rule.index()].kind {
            *start |= attribute.arguments.is_empty();
            *frequency = given.or(*frequency);
        }
    }

    fn frequency(
        &mut self,
        rule: RuleId,
        runs: &'a ast::Expr,
        mode: &ast::Expr,
        years: &'a ast::Expr,
    ) -> Option<Frequency> {
        let name = match &mode.kind {
            Ast::Path { base, name } if bare_name(base).is_some_and(|base| base.text == "Frequency") => Some(name),
            _ => bare_name(mode),
        };
        let name = name.map_or("", |name| &name.text);
        if matches!(mode.kind, Ast::Error) {
            self.broken = true;
        } else if !MODES.contains(&name) {
            let message = "the mode must be `PerXYear`, `EveryXYear`, `PerXDay` or `EveryXDay`";
            let error = Diagnostic::error("bad-frequency", mode.span, message);
            let help = self.speller.suggest("", name, MODES);
            let error = error.help(help.unwrap_or_else(|| "write one of those words, without quotes".into()));
            self.report(error.note("`PerXYear` is an average, and `EveryXYear` an exact count"));
        }
        let (exact, in_days) =
            (name.strip_prefix("EveryX").filter(|_| MODES.contains(&name)), MODES[2..].contains(&name));
        self.almanac.daily.extend(in_days.then_some((rule, mode.span)));
        let (runs_span, runs) = (runs.span, self.amount(runs, "the number of runs", exact, false));
        let years = self.amount(years, if in_days { "the number of days" } else { "the number of years" }, exact, true);
        let ((runs, whole_runs), (years, whole_years)) = (runs?, years?);
        if !(runs / years).is_finite() {
            let error = Diagnostic::error("bad-frequency", runs_span, "this is too many runs in a year");
            self.report(error.help("write fewer runs, or more years"));
        }
        Some(if exact.is_some() {
            Frequency::Exact { runs: whole_runs, years: whole_years }
        } else {
            Frequency::Mean(runs / years)
        })
    }

    /// A number in a frequency, as a float and as a whole number. `exact` is the unit of a mode that needs a whole one.
    fn amount(
        &mut self,
        written: &'a ast::Expr,
        what: &str,
        exact: Option<&str>,
        positive: bool,
    ) -> Option<(f64, u64)> {
        let value = self.constant(written, what);
        let amount = constant_value(&value.expr).filter(|_| matches!(value.ty, Ty::NUMBER | Ty::FLOAT));
        let problem = match amount {
            _ if value.ty == Ty::Error => return None,
            None => "must be a number",
            Some(amount) if positive && amount <= 0.0 => "must be above 0",
            Some(amount) if amount < 0.0 => "cannot be negative",
            Some(amount) if amount.fract() != 0.0 && exact.is_some() => {
                &format!("must be whole, for `EveryX{}`", exact.unwrap_or_default())
            }
            Some(amount) => return Some((amount, amount as u64)),
        };
        let error = Diagnostic::error("bad-frequency", written.span, format!("{what} {problem}"));
        self.report(error.help("`@frequency(1, PerXYear, 5)` is once in five years, on average"));
        None
    }

    fn default_parents(&mut self, id: TypeId) {
        let info = &mut self.types[id.index()];
        let named = ["parent1", "parent2"].map(|name| info.props.get(name).copied());
        let is_parent = |prop: &PropId| {
            info.unsure_of_parents |= self.props[prop.index()].ty == Ty::Error;
            let prop = &self.schema.props[prop.index()];
            prop.ty == Type::Entity(id) && !prop.is_set
        };
        self.schema.types[id.index()].parents = named.into_iter().flatten().filter(is_parent).collect();
        info.unsure_of_parents |= info.incomplete;
    }

    fn give_role(&mut self, attribute: &'a ast::Attribute, id: TypeId, wanted: Ty) {
        let props = self.roles(attribute, id, wanted);
        let (roles, first) = (&mut self.schema.types[id.index()].roles, props.first().copied());
        match &*attribute.name.text {
            "partner" => roles.partner = first,
            "born" => roles.born = first,
            "died" => roles.died = first,
            "alive" => roles.alive = first,
            "dead" => roles.dead = first,
            _ => roles.period = first.zip(props.last().copied()),
        }
    }

    /// The properties that an attribute names, which must have this type.
    fn roles(&mut self, attribute: &'a ast::Attribute, id: TypeId, wanted: Ty) -> Vec<PropId> {
        let needs = format!("`@{}`", attribute.name.text);
        let mut props = vec![];
        for argument in &attribute.arguments {
            let name = self.name_argument(argument, &needs, "a property");
            let Some(prop) = name.and_then(|name| self.property(id, name)) else { continue };
            let ty = if self.schema.props[prop.index()].is_set { Ty::Set(prop) } else { self.props[prop.index()].ty };
            if ty != wanted && ty != Ty::Error {
                let (wanted, ty) = (self.describe(wanted), self.describe(ty));
                let message = format!("{needs} needs a property that holds {wanted}, but this holds {ty}");
                let error = Diagnostic::error("type-mismatch", argument.span, message);
                self.report(error.help("name another property, or change this one's type"));
            } else if !props.contains(&prop) {
                props.push(prop);
            }
        }
        props
    }

    pub(super) fn check_displays(&mut self) {
        for id in (0..self.types.len() as u32).map(TypeId) {
            for attribute in std::mem::take(&mut self.types[id.index()].displays) {
                self.begin(Frame::default());
                self.declare_variable("self", attribute.span, Ty::Is(Type::Entity(id)), Role::Bound);
                self.display(id, attribute);
                self.end();
            }
        }
    }

    fn display(&mut self, owner: TypeId, attribute: &'a ast::Attribute) {
        let mut each = None;
        let (label, ty, variable, predicate, format) = match &attribute.arguments[..] {
            [label, ast::Expr { kind: Ast::Each(listing), .. }, format @ ..] if format.len() < 2 => {
                let query = &each.insert(&**listing).query;
                (label, Some(&query.ty), Some(&query.variable), query.predicate.as_ref(), format)
            }
            [ty, label, predicate, format @ ..] => {
                (label, self.name_argument(ty, "`@display`", "a type"), None, Some(predicate), format)
            }
            [_, ast::Expr { kind: Ast::Error, .. }] => return self.broken = true,
            _ => {
                let error =
                    Diagnostic::error("bad-attribute", attribute.span, "`@display` needs a type and a predicate");
                let help = "write `@display(T, 'Label', predicate)` or `@display('Label', each T $v: (predicate))`";
                return self.report(error.help(help));
            }
        };
        let label = self.constant_text(label, "a label");
        let ty = ty.and_then(|ty| self.entity_type(ty, "`@display`")).map_or(Ty::Error, |id| Ty::Is(Type::Entity(id)));
        let candidate = self.frame.local(ty.lowered());
        let limit = each.and_then(|each| self.pure("the limit of a list", |this| this.limit(each)));
        self.name_local("other", attribute.span, ty, Role::Bound, candidate);
        if let Some(name) = variable {
            self.name_local(&name.text, name.span, ty, Role::Bound, candidate);
        }
        let clauses = self.predicate(predicate, "a predicate");
        let by = self.ranking(each.and_then(|each| each.by.as_ref()), false);
        let format = format
            .first()
            .map(|format| self.prose("a format", |this| this.value_as(format, Ty::TEXT, format_args!("a format is"))));
        if let (Some(label), Ty::Is(Type::Entity(ty))) = (label, ty) {
            self.add_display(
                owner,
                label,
                Query { ty, var: candidate, clauses, by, limit, span: attribute.span },
                format,
            );
        }
    }
}
