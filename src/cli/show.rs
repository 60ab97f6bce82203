//! `moirai show`.

use clap::Args;
use moirai::{Blurb, Change, Displays, Edit, Entity, Life, Partnership, Relative, Value, World};

use super::failure::{Failure, Outcome};
use super::filter::{Filter, FilterArgs};
use super::lines::Lines;
use super::moment::MomentArgs;

const EXAMPLES: &str = "\
Examples:
  moirai show tale.moi Person:12
  moirai show tale.moi 'Ada Stone' --at 60           As she was at the end of that year
  moirai show tale.moi Person:12 --min-weight 2      Only the high points of a life
  moirai show tale.moi Person:12 --entity Person:7   Only what two of them shared";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Show {
    #[command(flatten)]
    pub(super) moment: MomentArgs,
    /// Person:12, or a name that it has or had
    #[arg(value_name = "ENTITY", help_heading = None)]
    subject: String,
    /// Also list every change to its properties
    #[arg(long, display_order = 3, help_heading = None)]
    changes: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Show {
    pub(super) fn execute(&self) -> Outcome {
        self.moment.look(|moment| {
            let entity = moment.find(&self.subject)?;
            let ids = self.filter.entity.iter().map(|other| Ok(moment.identify(other)?.to_string()));
            let ids = ids.collect::<Outcome<Vec<_>>>()?;
            let mut sheet = Sheet { world: &moment.world, entity, lines: Lines::new() };
            let mut displays = moment.world.displays();
            let summary = displays.summary(&sheet.entity).map_err(|halt| Failure::halt(moment.world.story(), halt));
            sheet.head(summary.as_ref().ok().and_then(Option::as_ref))?;
            sheet.properties()?;
            // A fault in a list takes nothing else with it.
            let lists = sheet.lists(&mut displays);
            if let Err(failure @ (Failure::ClosedPipe | Failure::Output(_))) = lists {
                return Err(failure);
            }
            sheet.family()?;
            sheet.life(Filter::new(&self.filter, &ids))?;
            if self.changes {
                sheet.changes()?;
            }
            sheet.lines.flush()?;
            self.filter.warn_of_slips(&moment.world);
            lists.and(summary.map(drop))
        })
    }
}

/// What is printed of one entity.
struct Sheet<'a> {
    world: &'a World,
    entity: Entity,
    lines: Lines,
}

fn secrecy(secret: bool) -> &'static str {
    if secret { " (secret)" } else { "" }
}

/// Such as `born 1620, died 1688`.
fn years(life: Life) -> Vec<String> {
    let died = life.died.map(|year| format!("died {year}"));
    let born = life.born.map(|year| format!("born {year}"));
    born.into_iter().chain(died.or((life.alive == Some(false)).then(|| "not alive".into()))).collect()
}

impl Sheet<'_> {
    fn say(&mut self, line: &str) -> Outcome {
        self.lines.push(|out| out.extend_from_slice(line.as_bytes()))
    }

    /// A heading with lines under it, or nothing if there are none.
    fn section(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) -> Outcome {
        for (at, line) in lines.into_iter().enumerate() {
            if at == 0 {
                self.say("")?;
                self.say(heading)?;
            }
            self.say(&format!("  {line}"))?;
        }
        Ok(())
    }

    /// A section in two columns.
    fn table(&mut self, heading: &str, rows: Vec<(&str, String)>) -> Outcome {
        let width = rows.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        self.section(heading, rows.into_iter().map(|(key, value)| format!("{key:width$}  {value}")))
    }

    fn head(&mut self, summary: Option<&Blurb>) -> Outcome {
        let (world, life) = (self.world, self.world.life(&self.entity));
        let Some(ty) = world.type_of(&self.entity) else { return Ok(()) };
        let (label, now) = (world.label(&self.entity), world.year());
        let is_secret = ty.is_secret() || world.roster().id(&self.entity).is_none();
        self.say(&format!("{label}{}, at the end of the year {now}", secrecy(is_secret)))?;
        let is_born = ty.can_be_alive() || ty.roles().born.is_some();
        let mut facts =
            if is_born { years(life) } else { Vec::from_iter(life.created.map(|year| format!("created {year}"))) };
        facts.extend((life.alive == Some(true)).then(|| "alive".into()));
        let until = life.died.or((life.alive == Some(true)).then_some(now));
        let age = life.born.zip(until).and_then(|(born, until)| until.checked_sub(born)).filter(|&age| age >= 0);
        facts.extend(age.map(|age| format!("aged {age}")));
        if !facts.is_empty() {
            self.say(&facts.join(", "))?;
        }
        let renaming = |change: Change| match change.edit {
            Edit::Set { old: Value::Text(old), .. } if change.property == ty.name_property() => {
                Some(format!("called {old} until {}", change.year))
            }
            _ => None,
        };
        world.changes_of(&self.entity).filter_map(renaming).try_for_each(|line| self.say(&line))?;
        if let Some(summary) = summary {
            self.say("")?;
            self.say(&format!("{}{}", summary.text.trim(), secrecy(summary.secret)))?;
        }
        self.section(&format!("About {}", ty.name()), ty.doc().into_iter().flat_map(str::lines).map(String::from))
    }

    fn properties(&mut self) -> Outcome {
        let world = self.world;
        let Some(ty) = world.type_of(&self.entity) else { return Ok(()) };
        let rows = self.world.properties(ty).filter(|&property| property != ty.name_property()).map(|property| {
            (property.name(), world.describe(&world.get(&self.entity, property)) + secrecy(property.is_secret()))
        });
        self.table("Properties", rows.collect())
    }

    fn lists(&mut self, displays: &mut Displays) -> Outcome {
        let lists = displays.of(&self.entity);
        for list in lists.map_err(|halt| Failure::halt(self.world.story(), halt))? {
            let heading = format!("{}{}", list.label, secrecy(list.secret || list.secret_texts));
            let items = list.items.iter().map(|(entity, text)| format!("{text} ({entity})"));
            self.section(&heading, items.chain(list.items.is_empty().then(|| "none".into())))?;
        }
        Ok(())
    }

    fn kin(&self, entity: &Entity) -> String {
        [vec![self.world.label(entity)], years(self.world.life(entity))].concat().join(", ")
    }

    fn partnership(&self, union: &Partnership) -> String {
        let Partnership { partner, from, to, ended_by_death, .. } = union;
        let label = self.world.label(partner);
        match to {
            None => format!("{label}, since {from}"),
            Some(to) if *ended_by_death => {
                let dead =
                    if self.world.life(partner).died.is_some_and(|year| year <= *to) { partner } else { &self.entity };
                format!("{label}, from {from} until {} died in {to}", self.world.name(dead))
            }
            Some(to) => format!("{label}, from {from} to {to}"),
        }
    }

    fn family(&mut self) -> Outcome {
        let (world, entity) = (self.world, &self.entity);
        let (ancestors, descendants) = (world.ancestors(entity, u32::MAX), world.descendants(entity, u32::MAX));
        let generation = |all: &[Relative], generation: u32| -> Vec<_> {
            all.iter().filter(|kin| kin.generation == generation).map(|kin| self.kin(&kin.entity)).collect()
        };
        let in_all = |all: &[Relative]| {
            let deepest = all.last().map(|kin| kin.generation).filter(|&generations| generations > 2);
            Vec::from_iter(deepest.map(|generations| format!("{} in {generations} generations", all.len())))
        };
        let siblings = world.siblings(entity);
        let siblings =
            |half: bool| siblings.iter().filter(|kin| kin.half == half).map(|kin| self.kin(&kin.entity)).collect();
        let groups = [
            ("ancestors", in_all(&ancestors)),
            ("grandparents", generation(&ancestors, 2)),
            ("parents", generation(&ancestors, 1)),
            ("siblings", siblings(false)),
            ("half-siblings", siblings(true)),
            ("partners", world.partners(entity).iter().map(|union| self.partnership(union)).collect()),
            ("children", generation(&descendants, 1)),
            ("grandchildren", generation(&descendants, 2)),
            ("descendants", in_all(&descendants)),
        ];
        let rows =
            groups.into_iter().flat_map(|(key, lines)| std::iter::once(key).chain(std::iter::repeat("")).zip(lines));
        self.table("Family", rows.collect())
    }

    fn life(&mut self, mut filter: Filter) -> Outcome {
        let records = self.world.records_of(&self.entity);
        let passing = records.filter(|record| filter.passes(record));
        self.section(
            "Life",
            passing.map(|record| format!("{record} (record {}){}", record.id(), secrecy(record.is_secret()))),
        )
    }

    fn changes(&mut self) -> Outcome {
        let world = self.world;
        self.section("Changes", world.changes_of(&self.entity).map(|change| world.describe_change(&change)))
    }
}
