//! `moirai tales`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use moirai::{Halt, Record, Roster, Story, Tale, TaleSearch, Value, World, WorldOptions};

use super::chronicler::Chronicler;
use super::failure::{Failure, Outcome, is_in_the_arguments};
use super::filter::FilterArgs;
use super::formats::write_list;
use super::lines::Lines;
use super::load::LoadArgs;
use super::options::{WorldArgs, count};
use super::run::{ReportArgs, SaveArgs};
use super::watch::{self, Watch};
use super::{console, entities, rows};

const EXAMPLES: &str = "\
Examples:
  moirai tales realm.moi --years 300                The ten best
  moirai tales realm.moi --open                     What is still unsettled: hooks for a game
  moirai tales realm.moi --tale revenge --all       Every one of a shape
  moirai tales camp.moisave --story realm.moi       Look for a new shape in a kept past
  moirai tales realm.moi --top 0 --coverage         Why a shape never matches

A tale passes the filters if it lies within --from and --to, has an --entity in its cast, has a record that passes
--tag and --min-weight, and has none with an --exclude-tag.";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Tales {
    /// The story or a save, or - for standard input
    story: PathBuf,
    #[command(flatten)]
    world: WorldArgs,
    /// How many of the best to print
    #[arg(long, value_name = "N", default_value = "10", value_parser = count, allow_negative_numbers = true)]
    top: u64,
    /// Print every one, in the order of ending
    #[arg(long, conflicts_with = "top")]
    all: bool,
    /// Print the tales that still wait for a step, and not those that have ended
    #[arg(long)]
    open: bool,
    /// Only tales of this shape
    #[arg(long, value_name = "NAME")]
    tale: Option<String>,
    /// How to print the tales
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print no tales
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    reports: ReportArgs,
    /// Run again whenever the story, or a file that it imports, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    saving: SaveArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Only what players may read: no secret tales, and no secret records
    #[arg(long, help_heading = "Filters")]
    no_secrets: bool,
}

impl Tales {
    pub(super) fn execute(&self) -> Outcome {
        if self.watch {
            return watch::repeat(&self.story, |watch| self.tell(&|path| watch.follow(path), Some(watch)));
        }
        self.tell(&|_| (), None)
    }

    fn tell(&self, before_read: &dyn Fn(&Path), watch: Option<&Watch>) -> Outcome {
        let story = self.load.read(&self.story, before_read, self.reports.coverage)?;
        console::warnings(&story);
        console::diagnostics(story.source(), &story.tale_notices());
        self.saving.check(&story)?;
        let names = story.tale_names();
        if let Some(name) = self.tale.as_deref().filter(|name| !names.contains(name)) {
            let has = if story.defines_tales() { "it has" } else { "it defines none, and those that are found are" };
            return Err(Failure::WrongCall(format!("the story has no tale `{name}`; {has} `{}`", names.join("`, `"))));
        }
        let plan = self.world.plan(story.saved());
        let options = WorldOptions { keep_history: true, profile: self.reports.clock() };
        let (mut world, start) = (World::new(&story, plan.seed, options), std::time::Instant::now());
        let fault = Chronicler::silent(plan.years, watch).run(&mut world)?;
        if let Some(fault) = fault.as_ref().filter(|fault| is_in_the_arguments(story.source(), fault)) {
            return Err(Failure::fault(&story, fault));
        }
        let printed = if self.quiet { Ok(()) } else { self.print(&story, &world) };
        let reported = self.reports.tell(&world, start);
        if let Some(fault) = fault {
            let _ = printed.inspect_err(Failure::report);
            return Err(self.saving.forgo(Failure::fault(&story, &fault)));
        }
        self.filter.warn_of_slips(&world);
        self.saving.write(&world)?;
        // Unless it goes round again the process is about to end, and freeing a large world takes time.
        watch.is_none().then(|| std::mem::forget((story, world)));
        printed.and(reported)
    }

    fn print(&self, story: &Story, whole: &World) -> Outcome {
        let failure = |halt: Halt| Failure::halt(story, halt);
        // What is open, and what is rare, are as of the last year that is asked for.
        let past = self.filter.to.filter(|year| (whole.first_year()..whole.year()).contains(year));
        let past = past.map(|year| whole.until(year).map_err(|fault| Failure::fault(story, &fault))).transpose()?;
        let world = past.as_ref().unwrap_or(whole);
        let search = TaleSearch {
            open: self.open,
            top: (!self.all).then(|| self.top.try_into().unwrap_or(usize::MAX)),
            shape: self.tale.clone(),
            cast: self.filter.entity.iter().map(|wanted| entities::find(whole, wanted)).collect::<Outcome<_>>()?,
            records: moirai::RecordSearch { public: self.no_secrets, ..self.filter.search() },
        };
        let (tales, mut lines) = (world.tales(&search).map_err(failure)?, Lines::new());
        let players = self.no_secrets.then(|| (world.roster(), world.find_records(&public())));
        let (reader, mut json) = (Reader { players: players.as_ref() }, BufWriter::new(io::stdout()));
        for (at, tale) in tales.iter().enumerate() {
            match self.format {
                Format::Jsonl => reader.json(tale, &mut json).map_err(Failure::output)?,
                Format::Text => {
                    (at > 0).then(|| lines.push(|_| ())).transpose()?;
                    lines.push(|out| heading(tale, out))?;
                    for record in tale.records.iter().filter_map(|&id| world.record(id)) {
                        lines.push(|out| reader.line(&record, out))?;
                    }
                }
            }
        }
        if tales.is_empty() && search.top != Some(0) && self.format == Format::Text {
            console::tell(&self.why_none(story));
        }
        json.flush().map_err(Failure::output).and(lines.flush())
    }

    fn why_none(&self, story: &Story) -> String {
        match (self.open, story.defines_tales()) {
            (true, false) => "No tale is open: only a `tale` with an `open` line can be, and the story defines none.",
            (true, true) => "No tale is open. Only one with an `open` line can be.",
            (false, true) => "No tale has ended. `--coverage` tells how far they came.",
            (false, false) => "No tale was found. It takes three records with a weight above 0.",
        }
        .into()
    }
}

fn public() -> moirai::RecordSearch {
    moirai::RecordSearch { public: true, ..Default::default() }
}

fn heading(tale: &Tale, out: &mut Vec<u8>) {
    let years = match tale.open {
        true => format!("since {}", tale.from),
        false if tale.from == tale.to => tale.from.to_string(),
        false => format!("{} to {}", tale.from, tale.to),
    };
    out.extend(format!("{} ({years}{})", tale.title, if tale.secret { ", secret" } else { "" }).bytes());
}

/// Who the tales are for.
struct Reader<'a> {
    /// The entities that they know, and the ids of the records that they read.
    players: Option<&'a (Roster, Vec<u32>)>,
}

impl Reader<'_> {
    fn line(&self, record: &Record, out: &mut Vec<u8>) {
        out.extend(b"  ");
        match self.players {
            Some((roster, _)) => (roster.write_date(record, out), out.extend(b": "), roster.write_text(record, out)),
            None => (record.write_date(out), out.extend(b": "), record.write_text(out)),
        };
    }

    fn json(&self, tale: &Tale, out: &mut impl Write) -> io::Result<()> {
        let [shape, title] = [tale.shape, &tale.title].map(serde_json::Value::from);
        write!(out, r#"{{"tale":{shape},"title":{title},"from":{},"to":{},"roles":{{"#, tale.from, tale.to)?;
        write_list(out, b',', &tale.roles, |out, (name, value)| {
            write!(out, "{}:", serde_json::Value::from(*name))?;
            match (value, self.players) {
                (Value::Entity(it), Some((roster, _))) => {
                    write!(out, "\"{}:{}\"", it.type_name(), roster.id(it).unwrap_or(0))
                }
                _ => rows::json(out, value),
            }
        })?;
        out.write_all(br#"},"records":["#)?;
        let number =
            |id: u64| self.players.map_or(id, |(_, ids)| ids.partition_point(|&it| u64::from(it) <= id) as u64);
        write_list(out, b',', &tale.records, |out, &id| write!(out, "{}", number(id)))?;
        out.write_all(b"]}\n")
    }
}
