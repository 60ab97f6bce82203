//! The chronicle, records, changesets and causes.

use std::ops::Range;

use super::failure::place;
use super::types::*;
use super::view::{self, Window};
use super::worlds::Held;
use super::{Answer, Session, lock};
use crate::{Changesets, Explanation, FiringSearch, History, RecordSearch, Step, Subject};

const OPENING_RECORDS: usize = 3;
const EFFECTS_LISTED: usize = 20;
const MOST_WORDS: usize = 32;
const STEPS_TOLD: usize = 30;

/// Without `secrets`, a date that reads one gives way to the year.
pub(super) fn record(world: &History, id: u64, secrets: bool) -> Option<RecordView> {
    let record = world.record(id)?;
    let view = view::record(world, &record);
    let is_hidden = !secrets && record.dated().is_some_and(|date| date.prints_secret());
    Some(if is_hidden { RecordView { date: view.year.to_string(), ..view } } else { view })
}

fn changeset(world: &History, reader: &mut Changesets, id: u32, part: Range<usize>) -> Option<Changeset> {
    let firing = world.firing(id).filter(|firing| firing.id == id)?;
    let (effects, total) = reader.effects(id, part);
    let effects = effects.iter().map(|effect| match effect {
        crate::Effect::Created(entity) => Effect::Created { entity: view::entity(world, entity) },
        crate::Effect::Changed(change) => Effect::Changed { change: view::change(world, change).into() },
        crate::Effect::Recorded(record) => Effect::Recorded { record: view::record(world, record) },
    });
    Some(Changeset { firing: view::firing(world, &firing), effects: effects.collect(), total: total as u32 })
}

fn step(world: &History, step: &Step) -> WhyStep {
    let deed = |deed: &crate::Deed| Deed {
        act: match &deed.act {
            crate::Act::Recorded => Act::Recorded,
            crate::Act::Created(entity) => Act::Created { entity: view::entity(world, entity) },
            crate::Act::Changed(change) => Act::Changed { change: view::change(world, change).into() },
            crate::Act::SetClock => Act::SetClock,
            crate::Act::Called => Act::Called,
            crate::Act::Scheduled => Act::Scheduled,
        },
        places: deed.places.iter().map(|&span| place(world.story().source(), span)).collect(),
    };
    WhyStep {
        firing: view::firing(world, &step.firing),
        deeds: step.deeds.iter().map(deed).collect(),
        more_deeds: step.more_deeds as u32,
        records: step.records.iter().map(|record| view::record(world, record)).collect(),
        more_records: step.more_records as u32,
    }
}

pub(super) fn explain<'a>(world: &'a History, request: &WhyRequest) -> Answer<Explanation<'a>> {
    let found = match (request.record, &request.entity, &request.property, request.change) {
        (None, None, None, Some(id)) => world.why_change(id, STEPS_TOLD).ok_or_else(|| format!("change {id}")),
        (Some(id), None, None, None) => world.why_record(id, STEPS_TOLD).ok_or_else(|| format!("record {id}")),
        (None, Some(id), None, None) => world.why_entity(&view::find(world, id)?, STEPS_TOLD).ok_or_else(|| id.clone()),
        (None, Some(id), Some(name), None) => {
            let entity = view::find(world, id)?;
            let property = world.type_of(&entity).and_then(|ty| ty.property(name));
            property.and_then(|it| world.why_property(&entity, it, STEPS_TOLD)).ok_or_else(|| format!("{id}.{name}"))
        }
        _ => return Err(Failure::bad_request("give a record, an entity, an entity and a property, or a change")),
    };
    found.map_err(|what| Failure::missing(format_args!("{what} in this world")))
}

impl Session {
    pub(super) fn chronicle(&mut self, request: ChronicleRequest) -> Answer<Page<Chapter>> {
        let held = self.world(request.world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        let secrets = request.secrets != Some(false);
        let chapters = memos.chapters.get(secrets, |_| Ok(world.chronicle(secrets, |_| true)))?;
        let records = |ids: &[u64]| ids.iter().filter_map(|&id| record(world, id, secrets)).collect();
        Ok(Window::new(request.offset, request.limit, None).page(chapters, |chapter| {
            Some(Chapter {
                title: chapter.title.clone(),
                period: chapter.period.as_ref().map(ToString::to_string),
                period_years: chapter.period.as_ref().and_then(|period| view::years(world, period)),
                continued: chapter.continued,
                from: chapter.from,
                to: chapter.to,
                records: chapter.records.len() as u32,
                turning_points: records(&chapter.turning_points),
                opening: records(&chapter.records[..chapter.records.len().min(OPENING_RECORDS)]),
            })
        }))
    }

    pub(super) fn records(&mut self, request: RecordsRequest) -> Answer<Page<RecordView>> {
        let held = self.world(request.world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        let RecordFilter { tags, exclude_tags, min_weight, from, to, entity, rule, text, secrets } =
            request.filter.unwrap_or_default();
        let secrets = secrets != Some(false);
        if text.as_ref().is_some_and(|text| text.split_whitespace().count() > MOST_WORDS) {
            return Err(Failure::bad_request(format!("a search has at most {MOST_WORDS} words")));
        }
        let search = RecordSearch {
            tags: tags.unwrap_or_default(),
            exclude_tags: exclude_tags.unwrap_or_default(),
            min_weight,
            from,
            to,
            entity: entity.map(|id| view::find(world, &id)).transpose()?,
            rule,
            text: text.filter(|text| !text.is_empty()),
            public: !secrets,
        };
        let ids = memos.records.get(search, |search| Ok(world.find_records(search)))?;
        Ok(Window::new(request.offset, request.limit, request.newest_first)
            .page(ids, |&id| record(world, id.into(), secrets)))
    }

    pub(super) fn firings(&mut self, request: FiringsRequest) -> Answer<Page<Changeset>> {
        let held = self.world(request.world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        let FiringFilter { rule, entity, from, to } = request.filter.unwrap_or_default();
        let entity = entity.map(|id| view::find(world, &id)).transpose()?;
        let ids =
            memos.firings.get(FiringSearch { rule, entity, from, to }, |search| Ok(world.find_firings(search)))?;
        let (window, mut reader) =
            (Window::new(request.offset, request.limit, request.newest_first), world.changesets());
        Ok(window.page(ids, |&id| changeset(world, &mut reader, id, 0..EFFECTS_LISTED)))
    }

    pub(super) fn firing(&mut self, FiringRequest { world, id, offset, limit }: FiringRequest) -> Answer<Changeset> {
        let held = self.world(world)?;
        let world = &lock(&held).world;
        changeset(world, &mut world.changesets(), id, Window::new(offset, limit, None).range())
            .ok_or_else(|| Failure::missing(format_args!("firing {id} in this world")))
    }

    pub(super) fn why(&mut self, request: WhyRequest) -> Answer<Why> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let explanation = explain(world, &request)?;
        let (record, value, earlier) = match &explanation.subject {
            Subject::Record(record) => (Some(view::record(world, record)), None, &[][..]),
            Subject::Entity(_) => (None, None, &[][..]),
            Subject::Property { value, earlier, .. } => (None, Some(view::value(world, value)), &earlier[..]),
        };
        let (entity, property) = match &explanation.subject {
            Subject::Record(_) => (None, None),
            Subject::Entity(entity) => (Some(entity), None),
            Subject::Property { entity, property, .. } => (Some(entity), Some(property.name().into())),
        };
        let gap = explanation.gap.as_ref().map(|gap| WhyGap {
            after: gap.after as u32,
            steps: gap.steps as u32,
            from: gap.years.0,
            to: gap.years.1,
            rules: gap.rules.iter().map(|&(rule, steps)| (rule.into(), steps as u32)).collect(),
        });
        Ok(Why {
            record,
            entity: entity.map(|entity| view::entity(world, entity)),
            property,
            value,
            earlier: earlier.iter().map(|change| view::change(world, change)).collect(),
            steps: explanation.steps.iter().map(|it| step(world, it)).collect(),
            gap,
            lines: explanation.lines(),
        })
    }
}
