//! `moirai why`.

use clap::Args;
use moirai::{Explanation, World};

use super::console;
use super::failure::{Failure, Outcome};
use super::lines::Lines;
use super::moment::{Moment, MomentArgs};
use super::options::count;

const EXAMPLES: &str = "\
Examples:
  moirai why tale.moi 120                       A record, by the id that show and run --format jsonl give
  moirai why tale.moi Person:12.alive           A property
  moirai why tale.moi 'Ada Stone.job' --at 60   As it was at the end of a year
  moirai why tale.moi Person:12                 How an entity came to be";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Why {
    #[command(flatten)]
    pub(super) moment: MomentArgs,
    /// A record's id, an entity (Person:12, or a name), or ENTITY.property
    #[arg(allow_negative_numbers = true, help_heading = None)]
    what: String,
    /// The most steps to tell. The middle of a longer chain is summed up
    #[arg(long, value_name = "N", default_value = "12", value_parser = count, display_order = 3, help_heading = None)]
    steps: u64,
    /// The most reads of the first step to follow, and a third of that for each other. 0 saves running the years again
    #[arg(long, value_name = "N", default_value = "3", value_parser = count, display_order = 3, help_heading = None)]
    reads: u64,
}

impl Why {
    pub(super) fn execute(&self) -> Outcome {
        let prepare = |world: &mut World| {
            if self.reads > 0 {
                world.expect_traces();
            }
        };
        self.moment.look_after(prepare, |moment| {
            let (mut lines, mut explanation) = (Lines::new(), self.explain(moment)?);
            let most = self.reads.try_into().unwrap_or(usize::MAX);
            // The chain is worth telling even where the years cannot be run again.
            if let Some(Err(error)) = (most > 0).then(|| moment.world.follow_reads(&mut explanation, most, &mut ())) {
                console::warning(&format!("what the rules read is left out: {}", error.diagnostics[0].message));
            }
            for line in explanation.lines() {
                lines.push(|out| out.extend_from_slice(line.as_bytes()))?;
            }
            lines.flush()
        })
    }

    fn explain<'a>(&self, moment: &'a Moment) -> Outcome<Explanation<'a>> {
        let (world, what, steps) = (&moment.world, &*self.what, self.steps.try_into().unwrap_or(usize::MAX));
        let digits = what.strip_prefix('-').unwrap_or(what);
        if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return what.parse().ok().and_then(|id| world.why_record(id, steps)).ok_or_else(|| no_record(world, what));
        }
        // A name may hold a dot too.
        let is_word = |text: &str| !text.is_empty() && text.chars().all(unicode_ident::is_xid_continue);
        let has_it = |name| world.story().types().any(|ty| ty.property(name).is_some());
        let (entity, name) = match what.rsplit_once('.') {
            Some((entity, name)) if has_it(name) || is_word(name) && world.entities_named(what).is_empty() => {
                (entity, name)
            }
            _ => (what, "id"),
        };
        let entity = moment.find(entity)?;
        let ty = world.type_of(&entity).expect("this world gave it");
        let explanation = match ty.property(name) {
            Some(property) => world.why_property(&entity, property, steps),
            None => world.why_entity(&entity, steps).filter(|_| name == "id"),
        };
        explanation.ok_or_else(|| {
            let names: Vec<_> = ty.properties().map(|property| property.name()).collect();
            Failure::WrongCall(format!("{entity} has no property `{name}`; it has {}", names.join(", ")))
        })
    }
}

pub(super) fn no_record(world: &World, id: &str) -> Failure {
    let year = world.year();
    Failure::WrongCall(match world.stats().records {
        0 => format!("there is no record {id}: this history has none by the year {year}"),
        last => format!("there is no record {id}: by the year {year} the ids run from 1 to {last}"),
    })
}
