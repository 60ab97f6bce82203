//! `moirai query`.

use std::io::{self, Write};
use std::iter::once;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use moirai::{Answer, Entity, EntityType, Halt, Property, Value, World, WorldOptions};

use super::chronicler::Chronicler;
use super::console;
use super::failure::{Failure, Outcome};
use super::formats::{Bom, Format};
use super::lines::Lines;
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::rows::{Cell, Rows};

const EXAMPLES: &str = "\
Examples:
  moirai query tale.moi 'count Person $p: (alive)'
  moirai query tale.moi 'each Person $p: (alive)' --at 50 --format csv
  moirai query tale.moi 'Person:12.partner'
  moirai query tale.moi 'count Person $p: (alive)' --by-year --every 10";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Query {
    /// The story or a save, or - for standard input
    story: PathBuf,
    /// An expression, or an `each` with no block. Single quotes keep its `$` from the shell
    #[arg(allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    world: WorldArgs,
    /// Ask as of the end of this year
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    at: Option<i64>,
    /// Give an expression's value at the end of each year
    #[arg(long)]
    by_year: bool,
    /// With --by-year, only every Nth year
    #[arg(long, value_name = "N", requires = "by_year")]
    every: Option<NonZeroUsize>,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    bom: Bom,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

impl Query {
    pub(super) fn execute(&self) -> Outcome {
        self.bom.applied_to(self.format)?;
        let query = self.load.read(&self.story, &|_| (), false)?.query(&self.query)?;
        console::warnings(query.story());
        if self.by_year && query.listed_type().is_some() {
            return Err(Failure::WrongCall("--by-year needs an expression: write `count` in place of `each`".into()));
        }
        let keep_history = self.by_year || self.at.is_some() && query.story().saved().is_some();
        let options = WorldOptions { keep_history, ..WorldOptions::default() };
        let mut world = World::new(query.story(), self.world.plan(query.story().saved()).seed, options);
        let outcome = self.ask(&query, &mut world);
        // The process is about to end, and freeing a large world takes time.
        std::mem::forget(world);
        outcome
    }

    fn out(&self, columns: &[&str]) -> Outcome<Out> {
        let rows = Rows::new(self.bom.applied_to(self.format)?, columns, true)?;
        Ok(rows.map_or_else(|| Out::Text(Lines::new()), Out::Rows))
    }

    /// A run that stops at a year is the state as of that year, and costs less than the whole.
    fn ask(&self, query: &moirai::Query, world: &mut World) -> Outcome {
        let failure = |halt| Failure::halt(query.story(), halt);
        let years = self.world.plan(query.story().saved()).years;
        if let Some(fault) = Chronicler::silent(years, None).until(self.at).run(world)? {
            return Err(failure(Halt::Fault(fault)));
        }
        if self.by_year {
            let years = world.by_year(std::slice::from_ref(query)).map_err(failure)?;
            let years = years.step_by(self.every.map_or(1, usize::from));
            return self.print_years(world, years.map(|year| year.map_err(failure)));
        }
        let answer = world.ask(query, &mut ()).map_err(failure)?;
        if let Some(ty) = query.listed_type().and_then(|name| world.story().entity_type(name)) {
            return self.print_matches(world, ty, &answer);
        }
        let mut out = self.out(&[])?;
        out.push([answer.value()], |line| line.write_all(world.print(&answer.value()).as_bytes()))?;
        out.flush()
    }

    fn print_years(&self, world: &World, years: impl Iterator<Item = Outcome<(i64, Vec<Option<Answer>>)>>) -> Outcome {
        let mut out = self.out(&["year", "value"])?;
        for year in years {
            let (year, answers) = year.inspect_err(|_| drop(out.flush()))?;
            for value in answers.iter().flatten().map(Answer::value) {
                out.push([Value::Number(year), value.clone()], |line| write!(line, "{year}: {}", world.print(&value)))?;
            }
        }
        out.flush()
    }

    fn print_matches(&self, world: &World, ty: EntityType, answer: &Answer) -> Outcome {
        let properties: Vec<_> = world.properties(ty).filter(|it| it.index() != ty.name_property().index()).collect();
        let columns: Vec<_> = ["id", "name"].into_iter().chain(properties.iter().map(|it| it.name())).collect();
        let mut out = self.out(&columns)?;
        for entity in answer.entities() {
            let name = world.name(&entity);
            let values = once(Value::Text(&name)).chain(properties.iter().map(|&it| world.get(&entity, it)));
            out.push(once(Value::Entity(entity.clone())).chain(values), |line| {
                write!(line, "{entity} {name}")?;
                write_properties(line, world, &entity, &properties)
            })?;
        }
        out.flush()
    }
}

fn write_properties(line: &mut Vec<u8>, world: &World, entity: &Entity, properties: &[Property]) -> io::Result<()> {
    for (at, &property) in properties.iter().enumerate() {
        write!(line, "{} {} = ", if at == 0 { ":" } else { "," }, property.name())?;
        write_value(line, world, &world.get(entity, property))?;
    }
    Ok(())
}

/// A value among others on a line, where an entity needs its id and a set its brackets.
fn write_value(line: &mut Vec<u8>, world: &World, value: &Value) -> io::Result<()> {
    match value {
        Value::Null => write!(line, "null"),
        Value::Text(text) => write!(line, "'{text}'"),
        Value::Entity(entity) => write!(line, "{} ({entity})", world.name(entity)),
        Value::Set(members) => {
            line.push(b'[');
            for (at, member) in members.iter().enumerate() {
                line.extend(if at == 0 { "" } else { ", " }.bytes());
                write_value(line, world, member)?;
            }
            write!(line, "]")
        }
        _ => line.write_all(world.print(value).as_bytes()),
    }
}

enum Out {
    Text(Lines),
    Rows(Rows),
}

impl Out {
    /// Adds a row of the values, or the line that `write` makes.
    fn push<'a>(
        &mut self,
        values: impl IntoIterator<Item = Value<'a>>,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> Outcome {
        match self {
            Out::Text(lines) => lines.push(|line| write(line).expect("a vector takes any bytes")),
            Out::Rows(rows) => rows.push(values.into_iter().map(Cell::Value)),
        }
    }

    fn flush(&mut self) -> Outcome {
        match self {
            Out::Text(lines) => lines.flush(),
            Out::Rows(rows) => rows.flush(),
        }
    }
}
