//! From AST to typed program: resolves every name and type, and refuses what the language forbids.
//!
//! The passes run in the order of [`Checker::run`]. One that meets a fault reports it once and goes on with
//! [`Ty::Error`](types::Ty), which every later check accepts in silence.

mod arguments;
mod attributes;
mod blurbs;
mod branches;
mod builtins;
mod calendar;
mod calls;
mod cells;
mod chains;
mod columns;
mod constants;
mod contexts;
mod data;
mod dates;
mod declare;
mod declared;
mod directory;
mod effects;
mod expressions;
mod fates;
mod features;
mod geography;
mod grammar;
mod habits;
pub(crate) mod index;
mod keys;
mod lints;
mod locals;
mod meanings;
mod named;
mod names;
mod operators;
mod paths;
mod patterns;
mod percentages;
mod queries;
mod renames;
mod requests;
mod routines;
mod scope;
mod slips;
mod slots;
mod statements;
mod strings;
mod suggest;
mod tables;
mod tales;
mod travel;
mod types;
mod waits;
mod wording;

pub(crate) use self::attributes::{ATTRIBUTES, MODES};
pub(crate) use self::builtins::BUILTINS;
pub(crate) use self::calendar::calendared;
pub(crate) use self::declared::Declared;
use self::declared::Lent;
pub(crate) use self::features::{FEATURE_PROPERTIES, featured};
pub(crate) use self::geography::{BIOME, mapped};
pub(crate) use self::names::{BASIC_TYPES, keyword};
pub(crate) use self::requests::{Asked, HostDraw};
pub(crate) use self::slots::SLOT_MODIFIERS;
pub(crate) use self::suggest::counted;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::edition::Edition;
use crate::maps::Map;
use crate::program::{
    Bodies, Data, Date, Display, Effects, Fate, Program, Reference, Routine, Rule, Schema, Secrecy, Tale, Type, TypeId,
    find_watched,
};
use crate::syntax::ast;

/// A story is checked again when that tells the type of a variable that starts as `null`, up to this many times in all.
const MAX_PASSES: usize = 4;

/// The program with what it declares, and the diagnostics in written order.
pub(crate) type Checked<'a> = (Option<(Program, Declared<'a>)>, Vec<Diagnostic>);

/// Checks a story, with `overrides` as the names and values of params. There is a program only if there is no error,
/// here or, as `broken` tells, before. There are warnings only along with a program.
pub(crate) fn check<'a>(
    story: &'a ast::Story,
    broken: bool,
    overrides: &[(String, String)],
    index: Option<&mut index::Index>,
) -> Checked<'a> {
    let cursor = index.as_ref().map(|index| index.cursor);
    let fresh = || Checker {
        broken,
        incomplete: story.incomplete,
        edition: story.edition,
        index: cursor.map(|cursor| index::Index { cursor, ..Default::default() }),
        ..Checker::default()
    };
    let (mut checker, ()) = in_passes(fresh, |checker| checker.run(story, overrides));
    if let Some((index, made)) = index.zip(checker.index.take()) {
        *index = made;
    }
    checker.finish()
}

/// Checks again for as long as that tells more, and gives the last checker with its result.
fn in_passes<'a, T>(fresh: impl Fn() -> Checker<'a>, check: impl Fn(&mut Checker<'a>) -> T) -> (Checker<'a>, T) {
    let mut null_variables = Map::default();
    let mut passes = 1;
    loop {
        let mut checker = Checker { null_variables, ..fresh() };
        let known = checker.null_variables.len();
        let result = check(&mut checker);
        let learnt_types = checker.null_variables.len() > known && passes < MAX_PASSES;
        if !learnt_types {
            return (checker, result);
        }
        null_variables = checker.null_variables;
        passes += 1;
    }
}

#[derive(Default)]
struct Checker<'a> {
    diagnostics: Vec<Diagnostic>,
    /// The tree holds a syntax error.
    broken: bool,
    /// Definitions may be missing, so an unknown name is no fault of its own.
    incomplete: bool,
    edition: Edition,
    speller: suggest::Speller,
    /// Only for an editor.
    index: Option<index::Index>,

    names: Lent<'a, names::Names<'a>>,
    schema: Lent<'a, Schema>,
    /// These three run parallel to the schema's lists.
    types: Lent<'a, Vec<declare::TypeInfo<'a>>>,
    props: Lent<'a, Vec<declare::PropInfo<'a>>>,
    enums: Lent<'a, Vec<declare::EnumInfo<'a>>>,
    property_names: Lent<'a, Map<&'a str, ()>>,
    entities: Vec<(TypeId, &'a ast::Definition, &'a ast::Entity)>,
    params: Lent<'a, Vec<constants::Param<'a>>>,
    tables: Lent<'a, tables::Tables<'a>>,
    contexts: contexts::Contexts<'a>,
    rules: Lent<'a, Vec<Rule>>,
    /// One for each of the first routines. Schedule blocks follow those.
    signatures: Lent<'a, Vec<declare::Signature<'a>>>,
    routines: Vec<Routine>,

    frame: scope::Frame<'a>,
    /// The frames around a schedule block, outermost first.
    outer: Vec<scope::Frame<'a>>,
    scope: scope::Scope<'a>,
    holes: slots::Holes<'a>,
    /// The bytes of text that uses of params have copied.
    param_bytes: usize,
    effects: Effects,
    purity: effects::Purity,
    displays: Vec<Display>,
    blurbs: Vec<crate::program::Blurb>,
    data: Data,
    dates: Vec<Date>,
    fates: Vec<Fate>,
    tales: Vec<Tale>,
    almanac: calendar::Almanac<'a>,
    /// Each `Place:'Aldmere'` in the story.
    named: Vec<(TypeId, &'a str, Span)>,
    captured: Map<Span, Vec<String>>,
    written: Map<Span, crate::program::Written>,
    /// The story that a request is being checked against.
    story: Option<&'a Program>,
    /// Within a query or an argument of a call, the entities that it has named so far.
    references: Option<Vec<Reference>>,
    /// The types of variables that start as `null`, by where they are declared.
    null_variables: Map<Span, Type>,
}

impl<'a> Checker<'a> {
    fn run(&mut self, story: &'a ast::Story, overrides: &[(String, String)]) {
        self.declare(story);
        self.resolve_params(overrides);
        self.check_attributes(story);
        self.settle_days();
        self.check_places();
        self.check_tables();
        self.check_displays();
        self.check_blurbs();
        self.check_date();
        self.check_routines();
        self.check_tales(story);
        self.settle_dates();
        self.finish_map();
        self.check_data(story);
        self.check_contexts();
        self.add_enum_tables();
        self.note_renames(story);
        let code = Bodies { schema: &self.schema, routines: &self.routines, contexts: &self.contexts.typed };
        self.effects.extend(code);
        find_watched(code, &mut self.rules);
        self.judge_displays();
        self.judge_blurbs();
        self.judge_tales();
        self.check_effects();
        self.refuse_marks_in_fates();
        self.check_used_up();
    }

    fn finish(mut self) -> Checked<'a> {
        let grammar = self.build_grammar();
        self.check_percentages();
        if !self.has_failed() {
            self.lint();
        }
        let (failed, diagnostics) = (self.has_failed(), self.take_diagnostics());
        let (tables, declared) = (self.tables.lowered(), self.take_declared());
        let (dating, blurbs) = (std::mem::take(&mut self.almanac.dating), std::mem::take(&mut self.blurbs));
        let written = std::mem::take(&mut self.written);
        let Checker {
            schema, rules, routines, contexts, displays, data, dates, fates, captured, edition, effects, ..
        } = self;
        let (schema, rules, contexts) = (schema.into_owned(), rules.into_owned(), contexts.typed);
        let (secrecy, tales) = (Secrecy::default(), self.tales);
        let mut program = Program {
            edition,
            schema,
            rules,
            routines,
            contexts,
            grammar,
            tables,
            displays,
            blurbs,
            data,
            dates,
            fates,
            tales,
            dating,
            captured,
            written,
            effects,
            secrecy,
        };
        if !failed && let Err(error) = program.judge_secrecy() {
            return (None, vec![*error]);
        }
        ((!failed).then_some((program, declared)), diagnostics)
    }

    /// The story's code, once it is all checked. A request adds none that other code could call.
    fn bodies(&self) -> Bodies<'_> {
        let own = Bodies { schema: &self.schema, routines: &self.routines, contexts: &self.contexts.typed };
        self.story.map_or(own, Program::bodies)
    }

    fn effects(&self) -> &Effects {
        self.story.map_or(&self.effects, |story| &story.effects)
    }

    fn has_failed(&self) -> bool {
        self.broken || self.incomplete || self.diagnostics.iter().any(|it| it.severity == Severity::Error)
    }

    fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let (failed, mut diagnostics) = (self.has_failed(), std::mem::take(&mut self.diagnostics));
        // What looks like a slip may only follow from an error.
        diagnostics.retain(|diagnostic| !failed || diagnostic.severity == Severity::Error);
        // A table's holes are checked once for each kind of place that draws it.
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        diagnostics.dedup_by(|a, b| a.span == b.span && a.code == b.code && a.span != Span::NOWHERE);
        diagnostics
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
