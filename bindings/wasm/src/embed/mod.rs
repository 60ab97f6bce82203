//! The library's embedding API, one request for each of its calls.

mod edits;
mod host;
mod prepared;
mod saves;
mod values;
mod wire;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use moirai::{Batch, Diagnostic, Halt, Host, LoadError, LoadOptions, Query, SaveError, Source, Story, Watcher};
use moirai::{Limits, TaleTurn, TaleWatcher, World, WorldOptions};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use self::host::{Content, Imports, Listener};
use self::prepared::{Kind, Prepared};
use self::saves::Amendment;
use moirai_wasm::Handles;

thread_local! {
    static OBJECTS: RefCell<Objects> = RefCell::default();
}

/// Answers the request that is in the buffer, and gives the answer's length.
#[unsafe(no_mangle)]
extern "C" fn embed() -> usize {
    moirai_wasm::give(OBJECTS.with_borrow_mut(|objects| objects.handle(&moirai_wasm::take())))
}

/// Gives the values in the buffer to something prepared, and answers as `embed` does.
#[unsafe(no_mangle)]
extern "C" fn apply(world: u32, prepared: u32) -> usize {
    moirai_wasm::give(OBJECTS.with_borrow_mut(|objects| {
        let Live { world, listener, .. } = objects.worlds.get(world);
        objects.prepared.get(prepared).apply(world, &moirai_wasm::take_bytes(), listener).unwrap_or_else(failed)
    }))
}

/// Each by its name.
type Queries = BTreeMap<String, Query>;

#[derive(Default)]
struct Objects {
    stories: Handles<(Story, Queries)>,
    worlds: Handles<Live>,
    prepared: Handles<Prepared>,
}

struct Live {
    world: World,
    queries: Queries,
    listener: Listener,
    watchers: Handles<Watcher>,
    tale_watchers: Handles<TaleWatcher>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Load(String, Content, Options),
    /// These three find the save in the attachment, and the last two leave theirs there. The first may have another story.
    LoadSave(Option<(String, Content)>, Options),
    Rewind(i64, Bounds),
    Amend(Vec<Amendment>, Bounds),
    FreeStory(u32),
    /// The story, and the seed, which is 42 or that of its save if there is none.
    NewWorld(u32, Option<String>, Making),
    FreeWorld(u32),
    /// The story, and the name and type of each variable.
    Prepare(u32, Kind, String, Vec<(String, String)>),
    FreePrepared(u32),
    World(u32, Call),
}

#[derive(Deserialize)]
struct Options {
    params: BTreeMap<String, String>,
    queries: BTreeMap<String, String>,
    limits: Bounds,
    imports: bool,
    drop_pending: Vec<String>,
}

/// Limits by name.
type Bounds = BTreeMap<String, u64>;

#[derive(Deserialize)]
struct Making {
    keep_history: bool,
    records: bool,
    retell: bool,
    survive_faults: bool,
    keep_years: Option<u64>,
    functions: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Call {
    Year,
    Today,
    Run(u64),
    RunDays(u64),
    QueueYears(u64),
    QueueDays(u64),
    ClearQueue,
    RunSlice(u64),
    Paused,
    Event(String),
    /// The type to create if any, the number of entities, and the properties.
    Edit(Option<String>, usize, Vec<String>),
    RecordsOf(String),
    RecordsById(Vec<u64>),
    Why(u64, usize),
    TakeRecords,
    TakeText,
    Entities(String),
    Find(String),
    Properties(String),
    Ask(String),
    Query(String),
    Draw(String, BTreeMap<String, String>),
    Watch(Vec<String>),
    News(u32),
    Unwatch(u32),
    WatchTales,
    TaleNews(u32),
    OpenTales(u32),
    UnwatchTales(u32),
    Save,
}

#[derive(Serialize)]
struct Error {
    code: &'static str,
    message: String,
    diagnostics: Json,
}

fn error(code: &'static str, message: impl ToString) -> Error {
    Error { code, message: message.to_string(), diagnostics: json!([]) }
}

impl From<Box<LoadError>> for Error {
    fn from(failed: Box<LoadError>) -> Error {
        let code = failed.diagnostics.first().map_or("error", |first| first.code);
        Error { diagnostics: values::diagnostics(&failed.source, &failed.diagnostics), ..error(code, failed) }
    }
}

impl From<SaveError> for Error {
    fn from(failed: SaveError) -> Error {
        error(failed.0.code, failed)
    }
}

fn faulty(source: Source, diagnostic: Diagnostic) -> Error {
    Box::new(LoadError { source, diagnostics: vec![diagnostic] }).into()
}

fn halted(story: &Story, listener: &Listener, halt: Halt) -> Error {
    match halt {
        Halt::Fault(fault) => faulty(story.source().clone(), *fault),
        Halt::Cancelled if listener.batch.as_ref().is_some_and(Batch::is_full) => {
            error("limit", "the unread records are past the limit on memory: take them between shorter runs")
        }
        Halt::Cancelled => error("cancelled", halt),
    }
}

fn decode((name, content): (String, Content)) -> Result<Source, Error> {
    Source::decode(name, &content.into_bytes()).map_err(|it| faulty(it.0, it.1))
}

fn limits(bounds: &Bounds) -> Result<Limits, Error> {
    let mut limits = moirai_wasm::default_limits();
    for (name, &value) in bounds {
        let size = usize::try_from(value).unwrap_or(usize::MAX);
        match &**name {
            "sourceBytes" => limits.source_bytes = size,
            "callDepth" => limits.call_depth = size,
            "cascadeDepth" => limits.cascade_depth = u32::try_from(value).unwrap_or(u32::MAX),
            "steps" => limits.steps = value,
            "textBytes" => limits.text_bytes = size,
            "memoryBytes" => limits.memory_bytes = value,
            _ => return Err(error("bad-argument", format!("there is no limit `{name}`"))),
        }
    }
    Ok(limits)
}

impl Objects {
    /// Gives `{"ok": …}` or `{"error": …}`, or for `takeText` the text alone.
    fn handle(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(|why| error("bad-argument", why));
        request.and_then(|it| self.answer(it)).unwrap_or_else(failed)
    }

    fn answer(&mut self, request: Request) -> Result<String, Error> {
        Ok(ok(match request {
            Request::Load(name, content, options) => {
                let source = decode((name, content))?;
                self.load(options, |options| Story::load(source, options))?
            }
            Request::LoadSave(story, options) => {
                let (source, save) = (story.map(decode).transpose()?, saves::open(limits(&options.limits)?)?);
                self.load(options, |options| source.map_or_else(|| save.story(options), |it| save.revise(it, options)))?
            }
            Request::Rewind(year, bounds) => saves::rewind(year, limits(&bounds)?)?,
            Request::Amend(amendments, bounds) => saves::amend(amendments, limits(&bounds)?)?,
            Request::NewWorld(story, seed, making) => {
                let (story, queries) = self.stories.get(story).clone();
                json!(self.worlds.add(Live::new(&story, queries, seed, making)?))
            }
            Request::FreeStory(story) => json!(self.stories.remove(story)),
            Request::FreeWorld(world) => json!(self.worlds.remove(world)),
            Request::Prepare(story, kind, text, variables) => {
                json!(self.prepared.add(Prepared::new(&self.stories.get(story).0, kind, &text, &variables)?))
            }
            Request::FreePrepared(prepared) => json!(self.prepared.remove(prepared)),
            Request::World(world, call) => return self.worlds.get(world).answer(call),
        }))
    }

    fn load(
        &mut self,
        options: Options,
        load: impl FnOnce(&LoadOptions) -> Result<Story, Box<LoadError>>,
    ) -> Result<Json, Error> {
        let (params, loader) = (options.params.into_iter().collect(), options.imports.then_some(&Imports as _));
        let (limits, drop_pending) = (limits(&options.limits)?, options.drop_pending);
        let mut story = load(&LoadOptions { params, limits, loader, drop_pending, ..LoadOptions::default() })?;
        let texts: Vec<_> = options.queries.iter().map(|(name, text)| (&**name, &**text)).collect();
        let mut prepared = vec![];
        if !texts.is_empty() {
            (story, prepared) = story.queries(&texts)?;
        }
        let warnings = values::diagnostics(story.source(), story.warnings());
        let types: Json = story.types().map(values::entity_type).collect();
        let adjustments = json!(story.adjustments());
        let handle = self.stories.add((story, options.queries.into_keys().zip(prepared).collect()));
        Ok(json!({ "handle": handle, "warnings": warnings, "types": types, "adjustments": adjustments }))
    }
}

fn failed(error: Error) -> String {
    json!({ "error": error }).to_string()
}

fn ok(answer: impl Serialize) -> String {
    format!(r#"{{"ok":{}}}"#, serde_json::to_string(&answer).expect("every key is a string"))
}

impl Live {
    fn new(story: &Story, queries: Queries, seed: Option<String>, making: Making) -> Result<Live, Error> {
        let Making { keep_history, records, retell, survive_faults, keep_years, functions } = making;
        if let Some(name) = functions.iter().find(|&name| !story.host_functions().contains(&**name)) {
            return Err(error("bad-argument", format!("the story has no `@host` function `{name}`")));
        }
        let (batch, functions) = (records.then(|| Batch::new(story)), Some((story.clone(), functions)));
        let mut listener = Listener { batch, functions, answer: vec![] };
        let options = WorldOptions { keep_history: keep_history || keep_years.is_some(), ..WorldOptions::default() };
        let blank = || error("bad-argument", "a seed is a number or a word");
        let seed = seed.map(|seed| moirai::seed(&seed).ok_or_else(blank)).transpose()?;
        let mut world = match story.saved() {
            None => World::new(story, seed.unwrap_or(42), options),
            Some(_) => World::resumed(story, seed, options, retell, &mut listener)
                .map_err(|halt| halted(story, &listener, halt))?,
        };
        world.survive_faults(survive_faults);
        world.keep_years(keep_years)?;
        Ok(Live { world, queries, listener, watchers: Handles::default(), tale_watchers: Handles::default() })
    }

    fn take(&mut self, read: impl FnOnce(&Batch) -> String) -> String {
        let batch = self.listener.batch.as_mut().expect("JavaScript asks only a world that gathers records");
        let text = read(batch);
        batch.clear();
        text
    }

    fn answer(&mut self, call: Call) -> Result<String, Error> {
        let Live { world, queries, listener, watchers, tale_watchers } = self;
        let missing = |what: String| error("bad-argument", format!("there is no {what}"));
        Ok(ok(match call {
            Call::Year => json!(world.year()),
            Call::Run(years) => json!(world.run(years, listener).map_err(|it| halted(world.story(), listener, it))?),
            Call::Today => values::today(world),
            Call::RunDays(days) => {
                json!(world.run_days(days, listener).map_err(|it| halted(world.story(), listener, it))?)
            }
            Call::QueueYears(years) => json!(world.queue_years(years)),
            Call::QueueDays(days) => json!(world.queue_days(days).map_err(|it| halted(world.story(), listener, it))?),
            Call::ClearQueue => json!(world.clear_queue()),
            Call::RunSlice(steps) => {
                json!(world.run_slice(steps, listener).map_err(|it| halted(world.story(), listener, it))?)
            }
            Call::Paused => json!(world.is_paused()),
            Call::Edit(ty, count, properties) => edits::edit(world, (ty.as_deref(), count), &properties, listener)?,
            Call::RecordsOf(id) => {
                let entity = world.entity(&id).ok_or_else(|| missing(format!("{id} in this world")))?;
                let mut batch = Batch::new(world.story());
                world.records_of(&entity).for_each(|record| _ = batch.record(&record));
                return Ok(ok(Vec::from_iter(batch.records().map(values::record))));
            }
            Call::RecordsById(ids) => {
                let mut batch = Batch::new(world.story());
                for id in ids {
                    _ = batch.record(&world.record(id).ok_or_else(|| missing(format!("record {id} in this history")))?);
                }
                return Ok(ok(Vec::from_iter(batch.records().map(values::record))));
            }
            Call::Why(id, steps) => values::why(
                &world.why_record(id, steps).ok_or_else(|| missing(format!("record {id} in this history")))?,
            ),
            Call::Event(text) => json!(world.call(&text, listener)?),
            Call::TakeRecords => return Ok(self.take(|it| ok(Vec::from_iter(it.records().map(values::record))))),
            Call::TakeText => {
                let mut text = String::new();
                return Ok(self.take(|batch| {
                    batch.records().for_each(|record| _ = writeln!(text, "{record}"));
                    text
                }));
            }
            Call::Entities(name) => {
                let ty = world.story().entity_type(&name).ok_or_else(|| missing(format!("type `{name}`")))?;
                world.entities(ty).map(|it| values::entity(world, &it)).collect()
            }
            Call::Find(name) => world.entities_named(&name).iter().map(|it| values::entity(world, it)).collect(),
            Call::Properties(id) => {
                let entity = world.entity(&id).ok_or_else(|| missing(format!("{id} in this world")))?;
                let properties = world.type_of(&entity).into_iter().flat_map(|ty| ty.properties());
                properties.map(|it| json!([it.name(), values::value(world, &world.get(&entity, it))])).collect()
            }
            Call::Ask(name) => {
                let query = queries.get(&name).ok_or_else(|| missing(format!("prepared query `{name}`")))?;
                let answer = world.ask(query, listener).map_err(|it| halted(query.story(), listener, it))?;
                values::value(world, &answer.value())
            }
            Call::Query(text) => {
                let answer = world.query(&text)?;
                values::value(world, &answer.value())
            }
            Call::Draw(table, with) => {
                let with: Vec<_> = with.iter().map(|(name, value)| (&**name, &**value)).collect();
                json!(world.draw(&table, &with, listener)?)
            }
            Call::Watch(what) => json!(watchers.add(world.watch(&Vec::from_iter(what.iter().map(String::as_str)))?)),
            Call::News(watcher) => watchers.get(watcher).news(world).iter().map(|it| values::news(world, it)).collect(),
            Call::Unwatch(watcher) => json!(watchers.remove(watcher)),
            Call::WatchTales => {
                json!(tale_watchers.add(world.watch_tales().map_err(|it| halted(world.story(), listener, it))?))
            }
            Call::TaleNews(watcher) => {
                let news = tale_watchers.get(watcher).news(world).map_err(|it| halted(world.story(), listener, it))?;
                news.iter().map(|(turn, it)| values::tale(world, *turn, it)).collect()
            }
            Call::OpenTales(watcher) => {
                let open = tale_watchers.get(watcher).open(world).map_err(|it| halted(world.story(), listener, it))?;
                open.iter().map(|it| values::tale(world, TaleTurn::Opened, it)).collect()
            }
            Call::UnwatchTales(watcher) => json!(tale_watchers.remove(watcher)),
            Call::Save => {
                world
                    .recall(WorldOptions::default(), listener)
                    .map_err(|it| halted(world.story(), &Listener::default(), it))?;
                saves::attach(world.save()?)
            }
        }))
    }
}
