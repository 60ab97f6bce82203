//! The whole world as one JSON document, with a line for each entity, record, firing and change.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::ledger::{Ledger, Step};
use super::view::{Key, Kind, Passage, describe};
use super::{Export, ExportOptions, SCHEMA_VERSION};
use crate::history::{Entity, Property, Value, ValueType};

/// Streams a JSON object of these keys, in this order.
macro_rules! object {
    ($serializer:expr, $($key:literal: $value:expr),+ $(,)?) => {{
        let mut map = Serializer::serialize_map($serializer, None)?;
        $(serde::ser::SerializeMap::serialize_entry(&mut map, $key, &$value)?;)+
        serde::ser::SerializeMap::end(map)
    }};
}

impl Export<'_> {
    /// Writes everything as JSON.
    pub fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (ledger, ExportOptions { title, secrets, .. }) = (Ledger::new(self), &self.options);
        write!(out, "{{\n\"format\":\"moirai\",\n\"version\":{SCHEMA_VERSION},\n\"title\":")?;
        serde_json::to_writer(&mut *out, title)?;
        let seed = self.seed().map_or("null".into(), |seed| format!("\"{seed}\""));
        write!(out, ",\n\"seed\":{seed},\n\"year\":{},\n\"secrets\":{secrets}", self.world.year())?;
        list(out, "types", self.kinds().map(Json))?;
        let entities = self.kinds().flat_map(|kind| self.entities(kind).map(move |entity| (self, kind, entity)));
        list(out, "entities", entities.map(Json))?;
        let only = |wanted: fn(&Step) -> bool| ledger.steps().filter(wanted).map(|step| Json((self, step)));
        list(out, "records", only(|step| matches!(step, Step::Record(..))))?;
        list(out, "firings", only(|step| matches!(step, Step::Firing(_))))?;
        list(out, "changes", only(|step| matches!(step, Step::Change(_))))?;
        out.write_all(b"\n}\n")
    }
}

fn list(out: &mut dyn Write, key: &str, items: impl Iterator<Item: Serialize>) -> io::Result<()> {
    write!(out, ",\n\"{key}\":[")?;
    let mut line = vec![];
    for (at, item) in items.enumerate() {
        line.clear();
        line.extend(if at == 0 { &b"\n"[..] } else { b",\n" });
        serde_json::to_writer(&mut line, &item)?;
        out.write_all(&line)?;
    }
    out.write_all(b"\n]")
}

/// The form that a thing has in this format.
struct Json<T>(T);

impl Serialize for Json<&Kind<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (ty, properties): (_, Vec<_>) = (self.0.ty, self.0.fields.iter().map(Json).collect());
        object!(out, "name": ty.name(), "singleton": ty.is_singleton(), "doc": ty.doc(), "properties": properties)
    }
}

impl Serialize for Json<&Property<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (field, (kind, of)) = (self.0, describe(*self.0));
        let values =
            if let ValueType::Enum(ty) = field.value_type() { Some(Vec::from_iter(ty.values())) } else { None };
        object!(out,
            "name": field.name(), "kind": kind, "of": of, "set": field.is_set(), "values": values, "doc": field.doc(),
        )
    }
}

impl Serialize for Json<(&Export<'_>, &Kind<'_>, Entity)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        struct Properties<'a>(&'a Export<'a>, Vec<(&'a str, Value<'a>)>);
        impl Serialize for Properties<'_> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_map(self.1.iter().map(|(name, value)| (name, Json((self.0, value)))))
            }
        }
        let (export, kind, entity) = &self.0;
        let life = export.life(entity);
        let properties =
            Properties(export, kind.fields.iter().map(|&it| (it.name(), export.value(entity, it))).collect());
        object!(out,
            "key": Json(export.key(entity)), "type": kind.ty.name(), "id": export.id(entity),
            "name": export.name(entity), "born": life.born, "died": life.died,
            "properties": properties,
        )
    }
}

impl Serialize for Json<(&Export<'_>, Step<'_>)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (export, step) = &self.0;
        let key = |entity: &Entity| Json(export.key(entity));
        match step {
            Step::Firing(firing) => object!(out,
                "id": firing.id, "year": firing.year, "rule": firing.rule, "cause": firing.cause,
                "cause_firing": firing.cause_firing, "cause_entity": firing.cause_entity.as_ref().map(key),
            ),
            Step::Change(change) => object!(out,
                "id": change.id, "year": change.year, "firing": change.firing, "entity": key(&change.entity),
                "action": change.action, "property": change.property, "value": Json((*export, &change.value())),
            ),
            Step::Record(Passage { id, record }, firing) => {
                let (text, entities) = (export.text(record), export.participants(record));
                object!(out,
                    "id": id, "year": record.year(), "text": text, "weight": Weight(record.weight()),
                    "rule": export.rule(record.rule()), "tags": export.tags(record),
                    "entities": entities.iter().map(key).collect::<Vec<_>>(), "firing": firing, "date": export.date(record),
                )
            }
        }
    }
}

/// A whole weight is `2`, not `2.0`, as in the lines of a run.
struct Weight(f64);

impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole) == self.0 { out.serialize_i32(whole) } else { out.serialize_f64(self.0) }
    }
}

impl Serialize for Json<Key<'_>> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&self.0)
    }
}

impl Serialize for Json<(&Export<'_>, &Value<'_>)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (export, value) = self.0;
        match value {
            Value::Null => out.serialize_none(),
            Value::Bool(value) => out.serialize_bool(*value),
            Value::Number(value) => out.serialize_i64(*value),
            Value::Float(value) | Value::Percentage(value) => out.serialize_f64(*value),
            Value::Text(text) | Value::Enum(text) => out.serialize_str(text),
            Value::Entity(entity) => Json(export.key(entity)).serialize(out),
            Value::Set(members) => out.collect_seq(members.iter().map(|member| Json((export, member)))),
        }
    }
}
