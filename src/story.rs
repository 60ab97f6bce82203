//! Loading a story.

use crate::check::HostDraw;
use crate::compile::code::Code;
use crate::compile::{self, compile};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::load::{Loader, load};
use crate::plan::QueryPlan;
use crate::program::Program;
use crate::source::Source;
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
}

impl Story {
    /// Checks and compiles a story.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with the story.
    pub fn load(source: Source, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        Story::load_with(source, options, None)
    }

    pub(crate) fn load_with(
        mut source: Source,
        options: &LoadOptions,
        draw: Option<HostDraw>,
    ) -> Result<Story, Box<LoadError>> {
        let LoadOptions { ref params, limits, loader, examine_picks, plain_scans } = *options;
        let (checked, diagnostics) = load(&mut source, loader, limits.source_bytes, limits.nesting, params, draw);
        let Some((program, host_draw)) = checked else { return Err(Box::new(LoadError { source, diagnostics })) };
        let (code, blueprint) = compile(&program, compile::Options { plain: plain_scans, examine_picks, host_draw });
        let type_names = program.schema.types.iter().map(|ty| ty.name.as_str().into()).collect();
        Ok(Story(Arc::new(Loaded { source, warnings: diagnostics, limits, program, code, blueprint, type_names })))
    }

    /// The text of the story and of all that it imports.
    pub fn source(&self) -> &Source {
        &self.0.source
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
        plans.sort_by_key(|plan| (plan.span, !plan.scans));
        plans.dedup_by_key(|plan| plan.span);
        plans
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Story").field(&self.source().name()).finish()
    }
}
