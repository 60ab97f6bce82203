//! The whole world as one JSON document, with a line for each entity, record, firing and change.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::ledger::{Given, Ledger};
use super::view::{Key, Kind, Passage, describe};
use super::{Export, ExportOptions, SCHEMA_VERSION};
use crate::history::{Entity, Property, Record, Value, ValueType};

/// Streams a JSON object of these keys, in this order.
macro_rules! object {
    ($serializer:expr, $($key:literal: $value:expr),+ $(,)?) => {{
        let mut map = Serializer::serialize_map($serializer, None)?;
        $(SerializeMap::serialize_entry(&mut map, $key, &$value)?;)+
        SerializeMap::end(map)
    }};
}

/// The same for the object that is a whole line. Its keys need no escaping, and are most of the file.
macro_rules! row {
    ($line:expr, $first:literal: $head:expr, $($key:literal: $value:expr),+ $(,)?) => {{
        $line.extend_from_slice(concat!("{\"", $first, "\":").as_bytes());
        $head.put($line);
        $($line.extend_from_slice(concat!(",\"", $key, "\":").as_bytes()); $value.put($line);)+
        $line.push(b'}');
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
        list(out, "types", self.kinds(), |line, kind| Json(kind).put(line))?;
        let entities = self.kinds().flat_map(|kind| self.entities(kind).map(move |entity| (kind, entity)));
        list(out, "entities", entities, |line, (kind, entity)| {
            let (life, properties) = (self.life(&entity), Json((self, kind, &entity)));
            row!(line,
                "key": self.key(&entity), "type": kind.ty.name(), "id": self.id(&entity), "name": self.name(&entity),
                "born": life.born, "died": life.died, "properties": properties,
            );
        })?;
        list(out, "records", ledger.records(), |line, (Passage { id, ref record }, firing)| {
            let entities = Vec::from_iter(self.participants(record).iter().map(|entity| self.key(entity)));
            row!(line,
                "id": id, "year": record.year(), "text": self.text(record), "weight": Weight(record.weight()),
                "rule": self.rule(record.rule()), "tags": self.tags(record), "entities": entities, "firing": firing,
                "date": self.date(record), "arguments": self.options.secrets.then_some(Json((self, record))),
            );
        })?;
        list(out, "firings", ledger.firings(), |line, firing| {
            row!(line,
                "id": firing.id, "year": firing.year, "rule": firing.rule, "cause": firing.cause,
                "cause_firing": firing.cause_firing, "cause_entity": firing.cause_entity,
            );
        })?;
        list(out, "changes", ledger.changes(), |line, change| {
            row!(line,
                "id": change.id, "year": change.year, "firing": change.firing, "entity": change.entity,
                "action": change.action, "property": change.property, "value": Json((self, &change.value)),
            );
        })?;
        out.write_all(b"\n}\n")
    }
}

fn list<T>(
    out: &mut dyn Write,
    key: &str,
    items: impl Iterator<Item = T>,
    put: impl Fn(&mut Vec<u8>, T),
) -> io::Result<()> {
    /// Lines are handed on in lots of this many bytes.
    const LOT: usize = 1 << 17;
    let (mut lines, mut separator) = (format!(",\n\"{key}\":[").into_bytes(), "\n");
    for item in items {
        lines.extend_from_slice(std::mem::replace(&mut separator, ",\n").as_bytes());
        put(&mut lines, item);
        if lines.len() >= LOT {
            out.write_all(&lines)?;
            lines.clear();
        }
    }
    lines.extend(b"\n]");
    out.write_all(&lines)
}

trait Put: Serialize {
    #[inline]
    fn put(&self, line: &mut Vec<u8>) {
        serde_json::to_writer(line, self).expect("every key is a string");
    }
}

impl<T: Serialize> Put for T {}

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

/// An entity's properties.
impl Serialize for Json<(&Export<'_>, &Kind<'_>, &Entity)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let ((export, kind, entity), mut map) = (self.0, out.serialize_map(None)?);
        for &field in &kind.fields {
            map.serialize_entry(field.name(), &Json((export, &export.value(entity, field))))?;
        }
        map.end()
    }
}

impl Serialize for Json<(&Export<'_>, &Given<'_>)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            (export, Given::Plain(value)) => Json((export, value)).serialize(out),
            (_, Given::Entity(key)) => key.serialize(out),
            (_, Given::Name(name)) => out.serialize_str(name),
        }
    }
}

/// A record's arguments.
impl Serialize for Json<(&Export<'_>, &Record<'_>)> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (export, all) = (self.0.0, Vec::from_iter(self.0.1.arguments()));
        out.collect_map(all.iter().map(|(name, value)| (name, Json((export, value)))))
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

impl Serialize for Key<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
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
            Value::Entity(entity) => export.key(entity).serialize(out),
            Value::Set(members) => out.collect_seq(members.iter().map(|member| Json((export, member)))),
        }
    }
}
