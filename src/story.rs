//! Loading a story.

use crate::check::{Checked, HostDraw, check_with};
use crate::compile::code::Code;
use crate::compile::{self, compile};
use crate::diagnostic::{Diagnostic, Span};
use crate::edition::Edition;
use crate::history::Call;
use crate::limits::Limits;
use crate::load::{Loader, load, too_large};
use crate::maps::Set;
use crate::order::Order;
use crate::plan::QueryPlan;
use crate::program::Program;
use crate::run::{Halt, Trap};
use crate::save::{Import, Recorder, Save};
use crate::source::Source;
use crate::syntax::ast::{self, Request, RequestKind};
use crate::syntax::parse_request;
use crate::world::Blueprint;
use std::fmt;
use std::sync::Arc;

/// How to load a story.
#[derive(Clone, Default)]
pub struct LoadOptions<'a> {
    /// Names and values that override the story's params.
    pub params: Vec<(String, String)>,
    /// For the load, and for every world made from the story.
    pub limits: Limits,
    /// Finds the files that the story imports. Without one, `import` is an error.
    pub loader: Option<&'a dyn Loader>,
    /// Finds out which clause stops a `pick` that never matches, for [`World::report`](crate::World::report). It costs
    /// time, and changes no history.
    pub examine_picks: bool,
    /// Answers every query by a plain scan. It is slow, gives the same history, and is there to test the planner.
    pub plain_scans: bool,
    /// Events to run at the ends of years, each as `YEAR: event(arguments)`.
    pub calls: Vec<String>,
    /// The save that the source is from, which [`Save::story`] sets. The save then gives the imports and the params, and
    /// any limit that is lower in it and left at its default here. The story's world of the saved seed goes through
    /// the saved calls and draws as it runs, and is checked against the save on reaching its year.
    pub save: Option<&'a Save>,
}

/// Why a story did not load.
#[derive(Clone, Debug)]
pub struct LoadError {
    /// The text that the diagnostics point into.
    pub source: Source,
    /// Each independent error, in written order.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|error| f.write_str(&error.render(&self.source, false)))
    }
}

impl std::error::Error for LoadError {}

/// A story that is ready to run. A clone shares it, also between threads.
#[derive(Clone)]
pub struct Story(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    pub source: Source,
    pub warnings: Vec<Diagnostic>,
    pub limits: Limits,
    pub program: Program,
    pub code: Code,
    pub blueprint: Blueprint,
    /// By type, for entities to share.
    pub type_names: Vec<Arc<str>>,
    pub written: Arc<Written>,
    /// The queries and calls that it holds.
    requests: Vec<Request>,
}

/// What it takes to compile a story again, with more requests.
pub(crate) struct Written {
    pub tree: ast::Story,
    pub params: Vec<(String, String)>,
    pub imports: Vec<Import>,
    pub save: Option<Save>,
    options: compile::Options,
}

impl Story {
    /// Checks and compiles a story.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with the story.
    pub fn load(mut source: Source, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        let saved = options.save.map(|save| save.options(options)).transpose()?;
        let LoadOptions { ref params, limits, loader, examine_picks, plain_scans, ref calls, save } =
            *saved.as_ref().unwrap_or(options);
        let recorder = loader.map(Recorder::new);
        let loader = recorder.as_ref().map(|recorder| recorder as &dyn Loader);
        let edition = if save.is_some() { Edition::First } else { Edition::Current };
        let (checked, tree) = load(&mut source, loader, limits.source_bytes, limits.nesting, edition, params, None);
        let imports = recorder.map_or(vec![], |recorder| recorder.imports(source.file_names()));
        let options = compile::Options { plain: plain_scans, examine_picks, host_draw: None };
        let written = Arc::new(Written { tree, params: params.clone(), imports, save: save.cloned(), options });
        let story = Story::compile(source, checked, limits, written, vec![])?;
        match calls.is_empty() {
            true => Ok(story),
            false => story.recompile(calls.iter().map(|text| (RequestKind::DatedCall, Call::FILE, &**text)), None),
        }
    }

    fn compile(
        source: Source,
        (checked, diagnostics): Checked,
        limits: Limits,
        written: Arc<Written>,
        requests: Vec<Request>,
    ) -> Result<Story, Box<LoadError>> {
        let Some((program, host_draw)) = checked else { return Err(Box::new(LoadError { source, diagnostics })) };
        let (code, blueprint) = match compile(&program, compile::Options { host_draw, ..written.options }) {
            Ok(compiled) => compiled,
            Err(error) => return Err(Box::new(LoadError { source, diagnostics: vec![*error] })),
        };
        let type_names = program.schema.types.iter().map(|ty| ty.name.as_str().into()).collect();
        let warnings = diagnostics;
        Ok(Story(Arc::new(Loaded {
            source,
            warnings,
            limits,
            program,
            code,
            blueprint,
            type_names,
            written,
            requests,
        })))
    }

    /// The same story with more requests, each with a name and a text, which joins the source as a file.
    pub(crate) fn with_requests<'a>(
        &self,
        texts: impl IntoIterator<Item = (RequestKind, &'a str, &'a str)>,
    ) -> Result<Story, Box<LoadError>> {
        self.recompile(texts, None)
    }

    /// The same story with the routine of a host's draw.
    pub(crate) fn with_draw(&self, draw: HostDraw) -> Result<Story, Box<LoadError>> {
        self.recompile([], Some(draw))
    }

    fn recompile<'a>(
        &self,
        texts: impl IntoIterator<Item = (RequestKind, &'a str, &'a str)>,
        draw: Option<HostDraw>,
    ) -> Result<Story, Box<LoadError>> {
        let Loaded { source, warnings, limits, written, requests, .. } = &*self.0;
        let (mut source, mut requests, mut errors) = (source.clone(), requests.clone(), vec![]);
        let (old_end, limit) = (source.text().len(), limits.source_bytes.min(u32::MAX as usize / 2));
        for (kind, name, text) in texts {
            let request = match kind {
                RequestKind::Displays => Ok(Request::Displays),
                _ if source.text().len() - old_end + text.len() > limit => Err(vec![too_large(Span::NOWHERE, limit)]),
                _ => (source.append(name.to_owned(), text.as_bytes()).map_err(|error| vec![*error]))
                    .and_then(|start| parse_request(source.text(), start, kind, limits.nesting, written.tree.edition)),
            };
            request.map_or_else(|more| errors.extend(more), |request| requests.push(request));
        }
        let (checked, mut diagnostics) =
            check_with(&written.tree, !errors.is_empty(), &written.params, draw, &requests, None);
        if checked.is_some() {
            // An event that is called from outside is no longer unused, and what was spared before still is.
            let known: Set<_> = warnings.iter().map(|warning| (warning.span, warning.code)).collect();
            diagnostics.retain(|it| it.span.start as usize > old_end || known.contains(&(it.span, it.code)));
        }
        diagnostics.extend(errors);
        diagnostics.order_by_key(|diagnostic| diagnostic.span.start);
        Story::compile(source, (checked, diagnostics), *limits, written.clone(), requests)
    }

    /// A fault, with the text that it points into.
    pub(crate) fn failure(&self, halt: Halt) -> Box<LoadError> {
        let fault = match halt {
            Halt::Fault(fault) => *fault,
            Halt::Cancelled => Trap::Cancelled.describe(&self.0, Span::NOWHERE, None),
        };
        Box::new(LoadError { source: self.source().clone(), diagnostics: vec![fault] })
    }

    /// The text of the story and of all that it imports.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The limits that its worlds run under.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// What is legal, and probably a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// How each query that a rule can come to is answered, in written order.
    pub fn explain(&self) -> Vec<QueryPlan> {
        let Loaded { program, code, blueprint, .. } = &*self.0;
        let plans = code.queries.iter().map(|query| {
            let all = (&program.schema, blueprint, &code.plans[..]);
            QueryPlan::new(query.span, &code.plans[query.plan as usize], &query.evaluated, all)
        });
        let mut plans: Vec<_> = plans.collect();
        // A query in a function is planned for each place that calls it, and the worst plan is the one to know of.
        plans.order_by_key(|plan| (plan.span, !plan.scans));
        plans.dedup_by_key(|plan| plan.span);
        plans
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Story").field(&self.source().name()).finish()
    }
}
