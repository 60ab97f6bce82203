//! A world at the end of one year, with its history so far, for the commands that look into one.

use std::path::PathBuf;

use clap::Args;
use moirai::{Diagnostic, Entity, Story, World, WorldOptions};

use super::chronicler::Chronicler;
use super::entities;
use super::failure::{Failure, Outcome, is_in_the_arguments};
use super::load::LoadArgs;
use super::options::WorldArgs;

#[derive(Args)]
pub(super) struct MomentArgs {
    /// The story or a save, or - for standard input
    story: PathBuf,
    #[command(flatten)]
    world: WorldArgs,
    /// Look at the end of this year, and not of the last
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    at: Option<i64>,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

pub(super) struct Moment<'a> {
    args: &'a MomentArgs,
    pub world: World,
}

impl MomentArgs {
    /// Runs the world as far as the year, and looks at it. After a fault, it looks at all that had happened.
    pub(super) fn look(&self, look: impl FnOnce(&Moment) -> Outcome) -> Outcome {
        self.look_after(|_| {}, look)
    }

    /// The same, for a world that is prepared before it runs.
    pub(super) fn look_after(
        &self,
        prepare: impl FnOnce(&mut World),
        look: impl FnOnce(&Moment) -> Outcome,
    ) -> Outcome {
        let story = self.load.story(&self.story)?;
        let (world, fault) = self.run(&story, prepare, |chronicler| chronicler.until(self.at))?;
        if let Some(fault) = fault.as_ref().filter(|fault| is_in_the_arguments(story.source(), fault)) {
            return Err(Failure::fault(&story, fault));
        }
        let moment = Moment { args: self, world };
        let outcome = look(&moment);
        // The process is about to end, and freeing a large world takes time.
        std::mem::forget(moment);
        let Some(fault) = fault else { return outcome };
        let _ = outcome.inspect_err(Failure::report);
        Err(Failure::fault(&story, &fault))
    }

    fn run(
        &self,
        story: &Story,
        prepare: impl FnOnce(&mut World),
        adjust: impl FnOnce(Chronicler) -> Chronicler,
    ) -> Outcome<(World, Option<Box<Diagnostic>>)> {
        let plan = self.world.plan(story.saved());
        let mut world = World::new(story, plan.seed, WorldOptions { keep_history: true, profile: None });
        prepare(&mut world);
        let fault = adjust(Chronicler::silent(plan.years, None)).run(&mut world)?;
        Ok((world, fault))
    }
}

impl Moment<'_> {
    /// An entity of the whole history. Its name may be one that it gets only later, which costs a second run.
    pub(super) fn identify(&self, wanted: &str) -> Outcome<Entity> {
        entities::find(&self.world, wanted).or_else(|failure| {
            if self.args.at.is_none() || self.world.entities_named(wanted).len() > 1 {
                return Err(failure);
            }
            entities::find(&self.args.run(self.world.story(), |_| {}, |chronicler| chronicler.aside())?.0, wanted)
        })
    }

    /// An entity that exists by now.
    pub(super) fn find(&self, wanted: &str) -> Outcome<Entity> {
        let entity = self.identify(wanted)?;
        match self.world.type_of(&entity) {
            Some(_) => Ok(entity),
            None => Err(Failure::WrongCall(format!("{wanted} does not exist yet in the year {}", self.world.year()))),
        }
    }
}
