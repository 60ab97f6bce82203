//! Loading a story.

mod contents;
mod earlier;
mod query;
mod requests;

pub use contents::Param;
pub(crate) use earlier::Earlier;
pub use query::Query;
pub(crate) use requests::CALL_FILE;

use crate::compile::{self, Common, Loaded, compile};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::edition::Edition;
use crate::limits::Limits;
use crate::load::{self, Loader};
use crate::plan::QueryPlan;
use crate::run::{Halt, Trap};
use crate::save::fit::{self, Fit, Fitting};
use crate::save::{Adjustment, Contents, Recorder, Save, Stored, Written};
use crate::source::Source;
use crate::syntax::ast::RequestKind;
use requests::Requests;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// How to load a story.
#[derive(Clone, Default)]
pub struct LoadOptions<'a> {
    /// Names and values that override the story's params.
    pub params: Vec<(String, String)>,
    /// For the load, and for every world made from the story.
    pub limits: Limits,
    /// Finds the files that the story imports. Without one, `import` is an error.
    pub loader: Option<&'a dyn Loader>,
    /// Finds out which clause stops a `pick` that never matches, for [`History::report`](crate::History::report). It costs
    /// time, and changes no history.
    pub examine_picks: bool,
    /// Answers every query by a plain scan. It is slow, gives the same history, and is there to test the planner.
    pub plain_scans: bool,
    /// Events to run at the ends of years, each as `YEAR: event(arguments)`.
    pub calls: Vec<String>,
    /// For [`Save::revise`]: the rules whose pending blocks are let go if they do not fit the story.
    pub drop_pending: Vec<String>,
}

/// A story that is ready to run. A clone shares it, also between threads.
#[derive(Clone)]
pub struct Story(pub(crate) Arc<Loaded>, pub(crate) Arc<Requests>);

/// What a story was loaded from.
pub(crate) struct Origin {
    pub written: Written,
    save: Option<Save>,
    /// The world that its worlds start as, if a save holds one.
    pub fit: Option<Fit>,
    /// By epoch of that world.
    earlier: Vec<OnceLock<Option<Earlier>>>,
}

impl Story {
    /// Checks and compiles a story.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with the story.
    pub fn load(source: Source, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        Story::build(source, Edition::Current, options, None, None)
    }

    /// Loads a story for a saved world to go on under. The save gives what the options leave open.
    pub(crate) fn of_save(
        source: Source,
        edition: Edition,
        options: &LoadOptions,
        saved: &Arc<Contents>,
    ) -> Result<Story, Box<LoadError>> {
        Story::inheriting(source, edition, options, saved, &saved.last().story)
    }

    /// The same, where the params that the options leave open are those of `inherited`.
    pub(crate) fn inheriting(
        source: Source,
        edition: Edition,
        options: &LoadOptions,
        saved: &Arc<Contents>,
        inherited: &Written,
    ) -> Result<Story, Box<LoadError>> {
        let (save, calls) =
            (Save(Stored::Whole(saved.clone())), saved.planned.iter().chain(&options.calls).cloned().collect());
        let options = LoadOptions { limits: save.limits(options.limits), calls, ..options.clone() };
        Story::build(source, edition, &options, Some(saved), Some(inherited))
    }

    /// Loads a saved story just as it was, for a new world or for the one that `before` ends with.
    pub(crate) fn of_written(
        written: &Written,
        options: &LoadOptions,
        before: Option<&Arc<Contents>>,
    ) -> Result<Story, Box<LoadError>> {
        let options = LoadOptions { params: written.params.clone(), loader: Some(written), ..options.clone() };
        Story::build(written.source(), written.edition, &options, before, None)
    }

    /// `inherited` is a story whose params hold unless the options give others.
    fn build(
        mut source: Source,
        edition: Edition,
        options: &LoadOptions,
        saved: Option<&Arc<Contents>>,
        inherited: Option<&Written>,
    ) -> Result<Story, Box<LoadError>> {
        let LoadOptions { ref params, limits, loader, examine_picks, plain_scans, ref calls, ref drop_pending } =
            *options;
        let fitting = saved.map_or(Ok(None), |saved| Fitting::new(saved, drop_pending));
        let mut fitting = fitting.map_err(|error| LoadError::new(&source, vec![*error.0]))?;
        let recorder = loader.map(Recorder::new);
        let loader = recorder.as_ref().map(|recorder| recorder as &dyn Loader);
        let (mut tree, errors) = load::read_as(edition, &mut source, loader, limits.source_bytes, limits.nesting);
        let params =
            inherited.zip(tree.as_ref()).map_or(params.clone(), |(saved, tree)| fit::params(saved, tree, params));
        fitting.iter().zip(&mut tree).for_each(|(fitting, tree)| fitting.hand_down_luck(tree));
        let (checked, warnings) = load::check(&source, (tree, errors), &params);
        let Some((mut program, tree)) = checked else { return Err(LoadError { source, diagnostics: warnings }.into()) };
        let imports = recorder.map_or(vec![], |recorder| recorder.imports(source.file_names()));
        let written = Written::new(&source, imports, edition, &params);

        let ids = fitting.as_mut().map(|fitting| fitting.extend(&mut program.schema));
        let options = compile::Options { plain: plain_scans, examine_picks, resumes: ids.is_some() };
        let (code, blueprint, survey) =
            compile(&program, options).map_err(|error| LoadError::new(&source, vec![*error]))?;
        let type_names = program.schema.types.iter().map(|ty| ty.name.as_str().into()).collect();
        let common = Arc::new(Common { source, warnings, tree, program, blueprint, survey, type_names });
        let mut loaded = Loaded { common, limits, code };
        let fit = fitting.zip(ids).map(|(fitting, ids)| fitting.finish(&mut loaded, &written, ids)).transpose();
        let fit = fit.map_err(|errors| LoadError::new(&loaded.source, errors))?;

        let earlier = fit.iter().flat_map(|fit| &fit.places).map(|_| OnceLock::new()).collect();
        let origin = Origin { written, save: saved.map(|saved| Save(Stored::Whole(saved.clone()))), fit, earlier };
        let requests = Arc::new(Requests::new(&loaded, origin));
        let calls = calls.iter().map(|text| (RequestKind::DatedCall, CALL_FILE, &**text));
        Ok(Story(Arc::new(loaded), requests).with_requests(calls)?.0)
    }

    /// The save that it was loaded for.
    pub fn saved(&self) -> Option<&Save> {
        self.1.origin.save.as_ref()
    }

    /// How it differs from the story that its save was made under, and what follows for that world.
    pub fn adjustments(&self) -> &[Adjustment] {
        self.1.origin.fit.as_ref().map_or(&[], |fit| &fit.report.0)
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
        plans.sort_by_key(|plan| (plan.span, !plan.scans));
        plans.dedup_by_key(|plan| plan.span);
        plans
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Story").field(&self.0.source.name()).finish()
    }
}
