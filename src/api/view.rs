//! The library's values, records and changes, as they go over the wire.

use std::ops::Range;

use super::Answer;
use super::failure::place;
use super::types::*;
use crate::{Cause, Change, Edit, Entity, Firing, History, Record, Value, ValueType};

const MEMBERS_SHOWN: usize = 100;

/// The part of a list that a request asks for.
#[derive(Clone, Copy)]
pub(super) struct Window {
    offset: usize,
    limit: usize,
    reversed: bool,
}

impl Window {
    pub(super) fn new(offset: Option<u32>, limit: Option<u32>, reversed: Option<bool>) -> Window {
        let (offset, limit) = (offset.unwrap_or(0) as usize, limit.unwrap_or(100).min(1000) as usize);
        Window { offset, limit, reversed: reversed == Some(true) }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.limit)
    }

    pub(super) fn page<T, V>(self, all: &[T], view: impl FnMut(&T) -> Option<V>) -> Page<V> {
        let places = self.range().take_while(|&at| at < all.len());
        let items = places.map(|at| &all[if self.reversed { all.len() - 1 - at } else { at }]);
        Page { total: all.len() as u32, offset: self.offset as u32, items: items.filter_map(view).collect() }
    }
}

/// The entity that `Person:12` names.
pub(super) fn find(world: &History, id: &str) -> Answer<Entity> {
    world.entity(id).ok_or_else(|| Failure::missing(format_args!("{id} in this world")))
}

pub(super) fn entity(world: &History, entity: &Entity) -> EntityRef {
    EntityRef { id: entity.to_string(), name: world.name(entity) }
}

pub(super) fn life(world: &History, entity: &Entity) -> Life {
    let crate::Life { created, born, died, alive } = world.life(entity);
    Life { created, born, died, alive, period: years(world, entity) }
}

pub(super) fn years(world: &History, period: &Entity) -> Option<Years> {
    world.years_of(period).map(|(from, to)| Years { from, to })
}

pub(super) fn kind(ty: ValueType) -> ValueKind {
    match ty {
        ValueType::Bool => ValueKind::Bool,
        ValueType::Number => ValueKind::Number,
        ValueType::Float => ValueKind::Float,
        ValueType::Percentage => ValueKind::Percentage,
        ValueType::Text => ValueKind::Text,
        ValueType::Enum(_) => ValueKind::Enum,
        ValueType::Entity(_) => ValueKind::Entity,
    }
}

/// Those of an enum, as they print.
pub(super) fn values(ty: ValueType) -> Vec<String> {
    if let ValueType::Enum(values) = ty { values.values().map(Into::into).collect() } else { vec![] }
}

pub(super) fn value(world: &History, shown: &Value) -> ValueView {
    let plain = |kind| ValueView { kind, text: world.print(shown), entity: None, members: vec![], more: 0 };
    match shown {
        Value::Null => plain(ValueKind::Null),
        Value::Bool(_) => plain(ValueKind::Bool),
        Value::Number(_) => plain(ValueKind::Number),
        Value::Float(_) => plain(ValueKind::Float),
        Value::Percentage(_) => plain(ValueKind::Percentage),
        Value::Text(_) => plain(ValueKind::Text),
        Value::Enum(_) => plain(ValueKind::Enum),
        Value::Entity(entity) => ValueView { entity: Some(entity.to_string()), ..plain(ValueKind::Entity) },
        Value::Set(all) => {
            let (first, rest) = all.split_at(all.len().min(MEMBERS_SHOWN));
            let (text, more) = (world.print(&Value::Set(first.to_vec())), rest.len() as u32);
            let members = first.iter().map(|member| value(world, member)).collect();
            ValueView { kind: ValueKind::Set, text, entity: None, members, more }
        }
    }
}

pub(super) fn record(world: &History, record: &Record) -> RecordView {
    RecordView {
        id: record.id(),
        year: record.year(),
        date: record.date(),
        text: segments(&record.text(), &record.links()),
        weight: record.weight(),
        tags: record.tags().map(Into::into).collect(),
        secret: record.is_secret(),
        rule: record.rule().into(),
        firing: world.firing_of(record).map_or(0, |firing| firing.id),
    }
}

pub(super) fn summary(blurb: crate::Blurb) -> Summary {
    Summary { text: segments(&blurb.text, &blurb.links), secret: blurb.secret }
}

/// Where one link lies in another, the inner one has its stretch.
pub(super) fn segments(text: &str, links: &[crate::Link]) -> Vec<Segment> {
    let mut owners = vec![None; text.len()];
    links.iter().for_each(|link| owners[link.range.clone()].fill(Some(link)));
    let mut end = 0;
    let segment = |stretch: &[Option<&crate::Link>]| {
        end += stretch.len();
        Segment { text: text[end - stretch.len()..end].into(), entity: stretch[0].map(|link| link.entity.to_string()) }
    };
    owners.chunk_by(|a, b| a == b).map(segment).collect()
}

pub(super) fn rule_kind(kind: crate::RuleKind) -> RuleKind {
    match kind {
        crate::RuleKind::Event => RuleKind::Event,
        crate::RuleKind::Trigger => RuleKind::Trigger,
        crate::RuleKind::Block => RuleKind::Block,
    }
}

pub(super) fn firing(world: &History, firing: &Firing) -> FiringView {
    let (cause, entry) = match firing.cause {
        Cause::Calendar => (CauseKind::Calendar, None),
        Cause::Host(_) => (CauseKind::Host, None),
        Cause::Call(entry) => (CauseKind::Call, Some(entry)),
        Cause::Schedule(entry) => (CauseKind::Schedule, Some(entry)),
        Cause::Change(entry) => (CauseKind::Change, Some(entry)),
    };
    FiringView {
        id: firing.id,
        year: firing.year,
        rule: firing.rule.into(),
        kind: rule_kind(firing.kind),
        doc: firing.doc.map(Into::into),
        secret: firing.secret,
        place: place(world.story().source(), firing.span),
        cause,
        parent: entry.and_then(|entry| world.firing(entry)).map(|parent| parent.id),
    }
}

pub(super) fn change(world: &History, change: &Change) -> ChangeView {
    let (old, new) = match &change.edit {
        Edit::Set { old, new } => (Some(old), Some(new)),
        Edit::Added(member) => (None, Some(member)),
        Edit::Removed(member) => (Some(member), None),
    };
    ChangeView {
        year: change.year,
        firing: change.firing,
        rule: world.firing(change.firing).map(|firing| firing.rule.into()).unwrap_or_default(),
        entity: entity(world, &change.entity),
        property: change.property.name().into(),
        old: old.map(|old| value(world, old)),
        new: new.map(|new| value(world, new)),
    }
}
