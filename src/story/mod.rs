//! Loading a story.

mod query;
mod requests;

pub use query::Query;
pub(crate) use requests::CALL_FILE;

use crate::compile::{self, Common, Loaded, compile};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::edition::Edition;
use crate::limits::Limits;
use crate::load::{self, Loader};
use crate::order::Order;
use crate::plan::QueryPlan;
use crate::run::{Halt, Trap};
use crate::save::{Import, Recorder, Save};
use crate::source::Source;
use crate::syntax::ast::RequestKind;
use requests::Requests;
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

/// A story that is ready to run. A clone shares it, also between threads.
#[derive(Clone)]
pub struct Story(pub(crate) Arc<Loaded>, pub(crate) Arc<Requests>);

/// What a story was loaded from, besides its source.
pub(crate) struct Origin {
    pub params: Vec<(String, String)>,
    pub imports: Vec<Import>,
    pub save: Option<Save>,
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
        let read = load::read_as(edition, &mut source, loader, limits.source_bytes, limits.nesting);
        let (checked, warnings) = load::check(&source, read, params);
        let imports = recorder.map_or(vec![], |recorder| recorder.imports(source.file_names()));
        let Some((program, tree)) = checked else { return Err(LoadError { source, diagnostics: warnings }.into()) };
        let (code, blueprint, survey) = compile(&program, compile::Options { plain: plain_scans, examine_picks })
            .map_err(|error| LoadError::new(&source, vec![*error]))?;
        let type_names = program.schema.types.iter().map(|ty| ty.name.as_str().into()).collect();
        let common = Arc::new(Common { source, warnings, tree, program, blueprint, survey, type_names });
        let requests = Requests::new(&common, Origin { params: params.clone(), imports, save: save.cloned() });
        let story = Story(Arc::new(Loaded { common, limits, code }), Arc::new(requests));
        Ok(story.with_requests(calls.iter().map(|text| (RequestKind::DatedCall, CALL_FILE, &**text)))?.0)
    }

    /// Whether both come from one load, whatever has been asked of either since.
    pub(crate) fn is(&self, other: &Story) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A fault, with the text that it points into.
    pub(crate) fn failure(&self, halt: Halt) -> Box<LoadError> {
        let fault = match halt {
            Halt::Fault(fault) => *fault,
            Halt::Cancelled => Trap::Cancelled.describe(&self.0, Span::NOWHERE, None),
        };
        LoadError::new(self.source(), vec![fault])
    }

    /// The text of the story and of all that it imports.
    pub fn source(&self) -> &Source {
        self.1.source(&self.0.source)
    }

    /// The limits that its worlds run under.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// What is legal, and probably a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.1.warnings
    }

    /// How each query that a rule can come to is answered, in written order.
    pub fn explain(&self) -> Vec<QueryPlan> {
        let (Common { program, blueprint, .. }, code) = (&*self.0.common, &self.0.code);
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
        f.debug_tuple("Story").field(&self.0.source.name()).finish()
    }
}
