//! Draws from a story's table that a host asks for.

use std::sync::Arc;

use super::{World, WorldOptions};
use crate::check::HostDraw;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::handles::Entity;
use crate::program::Probe;
use crate::run::{self, Halt, Loose, Trap, begin_request};
use crate::source::Source;
use crate::story::{LoadOptions, Story};
use crate::words::{Drawer, PoolId, Rng};

/// The most candidates that the error for an ambiguous name lists.
const LISTED: usize = 20;

/// What to draw.
#[derive(Clone, Debug, Default)]
pub struct DrawOptions {
    /// The name of a table.
    pub table: String,
    /// For the draws, and for the world.
    pub seed: u64,
    /// No result comes twice.
    pub distinct: bool,
    /// Variables for the table's guards and holes, named without `$`. A value is an entity if it is one's name or is
    /// like `Person:12`, and otherwise text.
    pub with: Vec<(String, String)>,
    /// How long the world runs first. It is made only if the table has guards or holes, which may read it.
    pub years: u64,
}

/// A run of draws from one table. They are those that [`Words`](crate::words::Words) gives for the same pools and seed.
///
/// ```
/// use moirai::{DrawOptions, Draws, LoadOptions, Source};
///
/// let source = Source::new("names.moi", "table Beast { 'owl' }\ntable Omen { '{Beast|a|cap} calls' }");
/// let options = DrawOptions { table: "Omen".into(), ..DrawOptions::default() };
/// let mut draws = Draws::load(source, &LoadOptions::default(), &options)?;
/// assert_eq!(draws.draw()?, "An owl calls");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Draws {
    story: Story,
    pool: PoolId,
    seed: Rng,
    distinct: bool,
    made: u64,
    by: By,
}

enum By {
    /// Whether it still holds the last result.
    Generator(Box<Drawer>, bool),
    /// With the last result.
    World(Box<World>, Arc<Probe>, Vec<Loose>, String),
    Failed(Halt),
}

impl Draws {
    /// Loads a story, and runs its world if the table needs one.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the story, its run or the options.
    pub fn load(source: Source, load: &LoadOptions, options: &DrawOptions) -> Result<Draws, Box<LoadError>> {
        Draws::new(Story::load(source, load)?, options)
    }

    /// The same, for a story that is loaded already.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the story's run or the options.
    pub fn new(story: Story, options: &DrawOptions) -> Result<Draws, Box<LoadError>> {
        let seed = Rng::new(options.seed);
        let grammar = &story.0.program.grammar;
        let by = if grammar.find(&options.table).is_some_and(|pool| !grammar.has_context(pool)) {
            By::Generator(Box::new(run::drawer(&story.0, seed)), false)
        } else {
            let (variables, arguments): (Vec<_>, _) = variables(&story, options)?.into_iter().unzip();
            let draw = HostDraw { table: &options.table, variables: &variables };
            let probe = story.check_draw(draw)?;
            By::World(Box::new(simulate(&story, options, false)?), probe, arguments, String::new())
        };
        let pool = story.0.program.grammar.find(&options.table).expect("the checker has found the table");
        Ok(Draws { story, pool, seed, distinct: options.distinct, made: 0, by })
    }

    /// The story that the table is in.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// An upper bound on the number of distinct results, unless the table has guards or holes, which can give anything.
    pub fn bound(&self) -> Option<u64> {
        let grammar = &self.story.0.program.grammar;
        (!grammar.has_context(self.pool)).then(|| grammar.capacity(self.pool))
    }

    /// The next result.
    ///
    /// # Errors
    ///
    /// Gives a fault, such as the table having nothing left. Every later draw gives it too.
    #[inline]
    pub fn draw(&mut self) -> Result<&str, Halt> {
        let (story, pool) = (&*self.story.0, self.pool);
        let grammar = &story.program.grammar;
        let request = (grammar.request_key(pool, &self.seed, self.made), self.distinct);
        self.made += 1;
        let drawn = match &mut self.by {
            By::Generator(drawer, holds_result) => {
                if std::mem::replace(holds_result, true) {
                    drawer.finish();
                }
                drawer.set_steps(story.limits.steps / run::TABLE_EXPANSION);
                begin_request(drawer, grammar, pool, request);
                let span = story.program.tables[pool.0 as usize].span;
                drawer
                    .resume(grammar)
                    .map(drop)
                    .map_err(|error| Halt::Fault(Trap::from(error).describe(story, span, None).into()))
            }
            By::World(world, probe, arguments, last) => {
                world.machine.draw_for_host(story, probe, (request, arguments), &mut ()).map(|text| *last = text)
            }
            By::Failed(_) => Ok(()),
        };
        if let Err(halt) = drawn {
            self.by = By::Failed(halt);
        }
        match &self.by {
            By::Generator(drawer, _) => Ok(drawer.result()),
            By::World(.., last) => Ok(last),
            By::Failed(halt) => Err(halt.clone()),
        }
    }
}

impl Story {
    /// An upper bound on the number of results of a table: entries summed and slots multiplied, up to `u64::MAX`.
    pub fn capacity(&self, table: &str) -> Option<u64> {
        let grammar = &self.0.program.grammar;
        grammar.find(table).map(|pool| grammar.capacity(pool))
    }
}

fn failure(story: &Story, fault: Diagnostic) -> Box<LoadError> {
    Box::new(LoadError { source: story.source().clone(), diagnostics: vec![fault] })
}

fn simulate(story: &Story, options: &DrawOptions, keep_history: bool) -> Result<World, Box<LoadError>> {
    let mut world = World::new(story, options.seed, WorldOptions { keep_history, profile: None });
    match world.run_to_end(options.years, &mut ()) {
        Err(Halt::Fault(fault)) => Err(failure(story, *fault)),
        _ => Ok(world),
    }
}

/// A variable's name and the name of its type, with its value.
type Variable = ((String, String), Loose);

fn variables(story: &Story, options: &DrawOptions) -> Result<Vec<Variable>, Box<LoadError>> {
    if options.with.is_empty() || story.capacity(&options.table).is_none() {
        return Ok(vec![]);
    }
    let world = simulate(story, options, true)?;
    let variable = |(name, value): &(String, String)| {
        let name = name.trim_start_matches('$').to_owned();
        Ok(match entity(&world, value).map_err(|error| failure(story, *error))? {
            Some(entity) => ((name, entity.type_name().to_owned()), Loose::Bits(entity.id().into())),
            None => ((name, "string".to_owned()), Loose::Text(value.clone())),
        })
    };
    options.with.iter().map(variable).collect()
}

pub(crate) fn entity(world: &World, value: &str) -> Result<Option<Entity>, Box<Diagnostic>> {
    let refusal = |message| Diagnostic::error("bad-draw", Span::NOWHERE, message);
    let is_id =
        |(ty, id): (&str, &str)| id.parse::<u64>().is_ok() && world.story.0.type_names.iter().any(|name| **name == *ty);
    if value.split_once(':').is_some_and(is_id) {
        let missing = || refusal(format!("in year {} the world has no `{value}`", world.year())).into();
        return world.entity(value).map(Some).ok_or_else(missing);
    }
    let mut named = world.entities_named(value);
    if named.len() > 1 {
        let ids: Vec<_> = named.iter().take(LISTED).map(Entity::to_string).collect();
        let more = if named.len() > LISTED { ", …" } else { "" };
        let error = refusal(format!("{} entities are or were called `{value}`", named.len()));
        return Err(error.help(format!("name one of them: {}{more}", ids.join(", "))).into());
    }
    Ok(named.pop())
}
