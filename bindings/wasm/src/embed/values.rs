//! The library's values as JSON, in the shapes of `js/types.ts`.

use std::borrow::Cow;

use moirai::{Diagnostic, Edit, Entity, EntityType, Explanation, Gathered, News, Source, Tale, TaleTurn, Value, World};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::wire::SAFE;

pub(crate) fn entity(world: &World, entity: &Entity) -> Json {
    json!({ "id": entity.to_string(), "name": world.name(entity) })
}

pub(crate) fn value(world: &World, of: &Value) -> Json {
    match of {
        Value::Entity(it) => entity(world, it),
        Value::Set(members) => members.iter().map(|member| value(world, member)).collect(),
        _ => argument(of),
    }
}

/// With no world at hand, an entity has no name.
pub(crate) fn argument(of: &Value) -> Json {
    match of {
        Value::Null | Value::Set(_) => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Number(number) if number.unsigned_abs() > SAFE => json!({ "bigint": number.to_string() }),
        Value::Number(number) => json!(number),
        Value::Float(number) | Value::Percentage(number) => json!(number),
        Value::Text(text) | Value::Enum(text) => json!(text),
        Value::Entity(it) => json!({ "id": it.to_string() }),
    }
}

pub(crate) fn why(told: &Explanation) -> Json {
    let causes: Json = told.steps.iter().map(|it| json!({ "year": it.firing.year, "rule": it.firing.rule })).collect();
    json!({ "text": told.lines().join("\n"), "causes": causes })
}

pub(crate) fn news(world: &World, news: &News) -> Json {
    let change = match news {
        News::Created { year, entity: it } => {
            return json!({ "kind": "created", "year": year, "entity": entity(world, it) });
        }
        News::Changed(change) => change,
    };
    let mut told = match &change.edit {
        Edit::Set { old, new } => json!({ "kind": "changed", "old": value(world, old), "value": value(world, new) }),
        Edit::Added(member) => json!({ "kind": "added", "value": value(world, member) }),
        Edit::Removed(member) => json!({ "kind": "removed", "value": value(world, member) }),
    };
    told["year"] = change.year.into();
    told["entity"] = entity(world, &change.entity);
    told["property"] = change.property.name().into();
    told
}

pub(crate) fn tale(world: &World, turn: TaleTurn, tale: &Tale) -> Json {
    let units = |bytes: usize| tale.title[..bytes].encode_utf16().count();
    let links = tale.links.iter().map(|it| Link {
        start: units(it.range.start),
        end: units(it.range.end),
        entity: it.entity.to_string(),
    });
    // As pairs, since a role may be called `bigint`.
    let roles: Json = tale.roles.iter().map(|(name, it)| json!([name, value(world, it)])).collect();
    let turn = match turn {
        TaleTurn::Opened => "opened",
        TaleTurn::Ended => "ended",
        TaleTurn::Dropped => "dropped",
    };
    json!({
        "id": tale.id, "turn": turn, "shape": tale.shape, "title": tale.title, "links": Vec::from_iter(links),
        "from": tale.from, "to": tale.to, "roles": roles, "records": tale.records, "secret": tale.secret,
    })
}

pub(crate) fn entity_type(ty: EntityType) -> Json {
    let properties = ty.properties().map(|it| {
        json!({ "name": it.name(), "type": it.value_type().to_string(), "set": it.is_set(), "secret": it.is_secret() })
    });
    let properties: Json = properties.collect();
    json!({ "name": ty.name(), "singleton": ty.is_singleton(), "secret": ty.is_secret(), "properties": properties })
}

pub(crate) fn diagnostics(source: &Source, all: &[Diagnostic]) -> Json {
    all.iter().map(|it| json!(it.located(source))).collect()
}

pub(crate) fn today(world: &World) -> Json {
    json!(world.today().map(|it| json!({
        "year": it.year, "month": it.month, "monthName": it.month_name, "day": it.day,
        "dayOfYear": it.day_of_year, "daysInYear": world.days_in_year(), "elapsed": it.elapsed,
    })))
}

/// There may be millions, so these go straight to text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record<'a> {
    id: u64,
    year: i64,
    date: Cow<'a, str>,
    public_date: Cow<'a, str>,
    text: &'a str,
    weight: f64,
    rule: &'a str,
    tags: Vec<&'a str>,
    secret: bool,
    links: Vec<Link>,
    /// As pairs, since a parameter may be called `bigint`.
    arguments: Vec<(&'a str, Json)>,
}

/// In UTF-16 units.
#[derive(Serialize)]
struct Link {
    start: usize,
    end: usize,
    entity: String,
}

pub(crate) fn record(record: Gathered) -> Record {
    let (text, ascii) = (record.text(), record.text().is_ascii());
    let units = |bytes: usize| if ascii { bytes } else { text[..bytes].encode_utf16().count() };
    let links = record.links().map(|link| Link {
        start: units(link.range.start),
        end: units(link.range.end),
        entity: format!("{}:{}", link.type_name, link.id),
    });
    Record {
        id: record.id(),
        year: record.year(),
        date: record.date(),
        public_date: record.public_date(),
        text,
        weight: record.weight(),
        rule: record.rule(),
        tags: record.tags().collect(),
        secret: record.is_secret(),
        links: links.collect(),
        arguments: record.arguments().map(|(name, value)| (name, argument(&value))).collect(),
    }
}
