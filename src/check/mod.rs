//! From AST to typed program: resolves every name and type, and refuses what the language forbids.
//!
//! The passes run in the order of [`Checker::run`]. One that meets a fault reports it once and goes on with
//! [`Ty::Error`](types::Ty), which every later check accepts in silence.

mod attributes;
mod branches;
mod builtins;
mod calls;
mod chains;
mod constants;
mod contexts;
mod declare;
mod effects;
mod expressions;
mod grammar;
mod habits;
pub(crate) mod index;
mod lints;
mod locals;
mod meanings;
mod names;
mod operators;
mod paths;
mod percentages;
mod queries;
mod requests;
mod routines;
mod scope;
mod secrets;
mod slips;
mod slots;
mod statements;
mod strings;
mod suggest;
mod tables;
mod types;
mod waits;
mod watch;

pub(crate) use self::attributes::{ATTRIBUTES, MODES};
pub(crate) use self::builtins::BUILTINS;
pub(crate) use self::names::{BASIC_TYPES, keyword};
pub(crate) use self::slots::SLOT_MODIFIERS;
pub(crate) use self::suggest::counted;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::edition::Edition;
use crate::maps::Map;
use crate::order::Order;
use crate::program::{Program, Routine, RoutineId, Rule, Schema, Type, TypeId};
use crate::syntax::ast;

/// A story is checked again when that tells the type of a variable that starts as `null`, up to this many times in all.
const MAX_PASSES: usize = 4;

/// A draw that a host asks for.
#[derive(Clone, Copy)]
pub(crate) struct HostDraw<'a> {
    pub table: &'a str,
    /// Each variable's name, without `$`, and the name of its type: `string`, or that of an entity.
    pub variables: &'a [(String, String)],
}

/// The program, with the routine of the host's draw, and the diagnostics in written order.
pub(crate) type Checked = (Option<(Program, Option<RoutineId>)>, Vec<Diagnostic>);

/// Checks a story, with `overrides` as the names and values of params. There is a program only if there is no error,
/// here or, as `broken` tells, before. There are warnings only along with a program.
///
/// For a `draw`, adds a routine that takes its variables and whose body is that one draw, as text.
pub(crate) fn check(
    story: &ast::Story,
    broken: bool,
    overrides: &[(String, String)],
    draw: Option<HostDraw>,
) -> Checked {
    check_with(story, broken, overrides, draw, &[], None)
}

/// Also adds a probe for each query and for each argument of a call.
pub(crate) fn check_with(
    story: &ast::Story,
    broken: bool,
    overrides: &[(String, String)],
    draw: Option<HostDraw>,
    requests: &[ast::Request],
    index: Option<&mut index::Index>,
) -> Checked {
    let (mut null_variables, mut secrets) = Default::default();
    let mut passes = 1;
    loop {
        let mut checker = Checker {
            null_variables,
            secrets,
            broken,
            incomplete: story.incomplete,
            edition: story.edition,
            ..Checker::default()
        };
        checker.index = index.as_ref().map(|index| index::Index { cursor: index.cursor, ..Default::default() });
        let known = checker.null_variables.len();
        let routine = checker.run(story, overrides, draw, requests);
        let learnt_types = checker.null_variables.len() > known && passes < MAX_PASSES;
        // Secrets spread all the way at once, so they ask for only one pass more than the types do.
        if !checker.secrets.spread() && !learnt_types || passes > MAX_PASSES {
            if let Some((index, made)) = index.zip(checker.index.take()) {
                *index = made;
            }
            return checker.finish(routine);
        }
        (null_variables, secrets) = (checker.null_variables, secrets::Secrets::knowing(checker.secrets.known));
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

    names: names::Names<'a>,
    schema: Schema,
    /// These three run parallel to the schema's lists.
    types: Vec<declare::TypeInfo<'a>>,
    props: Vec<declare::PropInfo<'a>>,
    enums: Vec<declare::EnumInfo<'a>>,
    property_names: Map<&'a str, ()>,
    entities: Vec<(TypeId, &'a ast::Definition, &'a ast::Entity)>,
    params: Vec<constants::Param<'a>>,
    tables: tables::Tables<'a>,
    contexts: contexts::Contexts<'a>,
    rules: Vec<Rule>,
    /// One for each of the first routines. Schedule blocks follow those.
    signatures: Vec<declare::Signature<'a>>,
    routines: Vec<Routine>,

    frame: scope::Frame<'a>,
    /// The frames around a schedule block, outermost first.
    outer: Vec<scope::Frame<'a>>,
    scope: scope::Scope<'a>,
    holes: slots::Holes<'a>,
    secrets: secrets::Secrets,
    /// The bytes of text that uses of params have copied.
    param_bytes: usize,
    effects: effects::Effects,
    watches: watch::Watches,
    requests: requests::Requests,
    /// The types of variables that start as `null`, by where they are declared.
    null_variables: Map<Span, Type>,
}

impl<'a> Checker<'a> {
    fn run(
        &mut self,
        story: &'a ast::Story,
        overrides: &[(String, String)],
        draw: Option<HostDraw<'a>>,
        requests: &'a [ast::Request],
    ) -> Option<RoutineId> {
        self.requests.displays = requests.contains(&ast::Request::Displays);
        self.declare(story);
        self.effects = effects::Effects::new(self.signatures.len());
        self.resolve_params(overrides);
        self.check_attributes(story);
        self.check_tables();
        self.check_displays();
        self.check_routines();
        let routine = draw.and_then(|draw| self.host_draw(draw));
        self.check_requests(requests);
        self.check_contexts();
        self.check_probes();
        self.check_effects();
        self.check_used_up();
        self.find_watched();
        routine
    }

    fn finish(mut self, routine: Option<RoutineId>) -> Checked {
        let grammar = self.build_grammar();
        self.check_percentages();
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        let failed = self.broken || self.incomplete || self.diagnostics.iter().any(is_error);
        if failed {
            // What looks like a slip may only follow from an error.
            self.diagnostics.retain(is_error);
        } else {
            self.lint();
        }
        let Checker { mut diagnostics, schema, rules, routines, contexts, tables, requests, edition, .. } = self;
        // A table's holes are checked once for each kind of place that draws it.
        diagnostics.order_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        diagnostics.dedup_by(|a, b| a.span == b.span && a.code == b.code && a.span != Span::NOWHERE);
        let program = || Program {
            edition,
            schema,
            rules,
            routines,
            contexts: contexts.typed,
            grammar,
            tables: tables.lowered(),
            asked: requests.asked,
        };
        ((!failed).then(program).map(|program| (program, routine)), diagnostics)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
