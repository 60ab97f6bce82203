//! Opening and running worlds.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::failure::{halt_problem, place, problem, problems};
use super::memo::Memo;
use super::types::*;
use super::{Answer, Session, canon, entities, lock, view};
use crate::{Cancel, EntityType, FiringSearch, Halt, Host, LoadOptions, RecordSearch, Story, World, WorldOptions};

const MILLISECOND: u64 = 1_000_000;

/// A world that requests can name.
pub(super) struct Held {
    id: u32,
    pub world: World,
    nanos: u64,
    fault: Option<Problem>,
    closed: Cancel,
    pub memos: Memos,
}

/// What has been worked out since the world last ran.
#[derive(Default)]
pub(super) struct Memos {
    pub chapters: Memo<bool, Vec<crate::Chapter>, 2>,
    pub records: Memo<RecordSearch, Vec<u32>, 8>,
    pub firings: Memo<FiringSearch, Vec<u32>, 4>,
    pub charts: Memo<SeriesRequest, Chart, 32>,
    pub entities: entities::Memos,
    pub maps: super::maps::Memos,
}

/// Stops a run when its world is closed, or its request is given up.
struct Switches([Cancel; 2]);

impl Host for Switches {
    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        self.0.iter_mut().try_for_each(|switch| switch.poll(years_done))
    }
}

impl Held {
    pub(super) fn new(id: u32, world: World, closed: Cancel) -> Held {
        Held { id, world, nanos: 0, fault: None, closed, memos: Memos::default() }
    }

    fn years(&self) -> u64 {
        self.world.year().abs_diff(self.world.first_year())
    }

    /// Runs the start if need be, and then whole years until the total or the time is reached.
    fn advance(&mut self, total: u64, nanos: u64, session: &Session) {
        let (clock, mut host) = (session.clock, Switches([self.closed.clone(), session.cancel.clone()]));
        let (begun, mut outcome) = (clock(), self.world.run(0, &mut host));
        while outcome.is_ok() && self.years() < total {
            outcome = self.world.run(1, &mut host);
            if clock().saturating_sub(begun) >= nanos {
                break;
            }
        }
        self.nanos += clock().saturating_sub(begun);
        self.memos = Memos::default();
        match outcome {
            Ok(()) => {}
            Err(Halt::Fault(fault)) => self.fault = Some(problem(self.world.story().source(), &fault)),
            // It stands in the middle of a year, and can never go on.
            Err(Halt::Cancelled) => lock(&session.worlds).close(self.id),
        }
    }

    fn status(&mut self) -> Status {
        let title = self.world.title().map_err(|halt| halt_problem(self.world.story(), halt));
        let crate::Stats { records, firings, changes, entities, bytes, .. } = self.world.stats();
        Status {
            world: self.id,
            years: self.years() as u32,
            first_year: self.world.first_year(),
            year: self.world.year(),
            records,
            firings,
            changes,
            entities: entities.into_iter().collect(),
            bytes,
            millis: self.nanos as f64 / MILLISECOND as f64,
            fault: self.fault.clone(),
            title_fault: title.as_ref().err().cloned(),
            title: title.ok().flatten().map(|title| title.text),
        }
    }
}

impl Session {
    pub(super) fn world(&self, id: u32) -> Answer<Arc<Mutex<Held>>> {
        lock(&self.worlds).get(id)
    }

    /// Fails if the world has been closed while it ran.
    fn after_run(&self, held: &mut Held) -> Answer<Status> {
        let status = held.status();
        lock(&self.worlds).weigh(held.id, status.bytes)?;
        Ok(status)
    }

    pub(super) fn open(&mut self, request: OpenRequest) -> Answer<Opened> {
        let (settings, profile) = (&self.settings, request.profile == Some(true));
        let named = request.save.map(|id| self.held_save(&id)).transpose()?;
        // The host's settings are for its own story or save.
        let settings = named.as_ref().map_or_else(
            || settings.clone(),
            |save| {
                let params = save.params().iter().cloned().collect();
                Settings { seed: save.seed().to_string(), params, calls: vec![], ..*settings }
            },
        );
        let save = named.map_or_else(|| self.served_save(), |save| Ok(Some(save)))?;
        let seed = crate::seed(&request.seed.unwrap_or(settings.seed));
        let seed = seed.ok_or_else(|| Failure::bad_request("a seed is a number or a word"))?;
        let params = request.params.unwrap_or(settings.params).into_iter().collect();
        let calls = request.calls.unwrap_or(settings.calls);
        let drop_pending = [&self.drop_pending[..], &request.drop_pending.unwrap_or_default()].concat();
        let workspace = lock(&self.workspace);
        let story = workspace.load(&request.files, |source, options| {
            let options = LoadOptions { params, calls, drop_pending, examine_picks: profile, ..options };
            match &save {
                Some(save) => canon::load(save, source, options, (!workspace.has_story()).then_some(&request.files)),
                None => Story::load(source, &options),
            }
        })??;
        drop(workspace);
        let options = WorldOptions { keep_history: true, profile: profile.then_some(self.clock) };
        let world = World::new(&story, seed, options);
        let held = lock(&self.worlds).add(world, request.id)?;
        let mut held = lock(&held);
        held.advance(0, 0, self);
        let status = self.after_run(&mut held)?;
        let param = |crate::Param { name, doc, default, span }| ParamInfo {
            name: name.into(),
            doc: doc.map(Into::into),
            default: default.into(),
            place: place(story.source(), span),
        };
        Ok(Opened {
            status,
            seed: seed.to_string(),
            warnings: problems(story.source(), story.warnings()),
            types: story.types().map(type_info).collect(),
            params: story.params().map(param).collect(),
            tags: story.tags().into_iter().map(Into::into).collect(),
            rules: story.rule_names().into_iter().map(Into::into).collect(),
            events: canon::events(&story),
            adjustments: canon::adjustments(&story),
            population: story.population().map(|ty| ty.name().into()),
        })
    }

    pub(super) fn run(&mut self, request: RunRequest) -> Answer<Status> {
        let (held, millis) = (self.world(request.world)?, request.millis.unwrap_or(50).min(1000));
        let mut held = lock(&held);
        if held.fault.is_none() && held.years() < request.years.into() {
            held.advance(request.years.into(), u64::from(millis) * MILLISECOND, self);
        }
        self.after_run(&mut held)
    }

    pub(super) fn close(&mut self, request: WorldRequest) -> Answer<()> {
        lock(&self.worlds).close(request.world);
        Ok(())
    }
}

fn type_info(ty: EntityType) -> TypeInfo {
    let property = |property: crate::Property| PropertyInfo {
        name: property.name().into(),
        doc: property.doc().map(Into::into),
        kind: view::kind(property.value_type()),
        type_name: property.value_type().to_string(),
        set: property.is_set(),
        secret: property.is_secret(),
        internal: property.is_internal(),
        values: view::values(property.value_type()),
    };
    TypeInfo {
        name: ty.name().into(),
        doc: ty.doc().map(Into::into),
        singleton: ty.is_singleton(),
        secret: ty.is_secret(),
        internal: ty.is_internal(),
        has_summary: ty.story.program.blurbs.iter().any(|it| it.owner == ty.id && !it.is_title),
        has_family: !ty.roles().parents.is_empty() || ty.roles().partner.is_some(),
        on_map: crate::chart::is_on_map(&ty.story.program.schema, ty.id),
        alive: ty.living(),
        properties: ty.properties().map(property).collect(),
    }
}
