//! Entities that a game creates, and properties that it sets. Their values come in the attachment.

use moirai::{Called, Host, Value, World};
use serde_json::{Value as Json, json};

use crate::{Error, error, saves, wire};

/// Each run of new entities, as its type, its first number and its length.
fn created(called: &Called) -> Json {
    let runs = called.created.chunk_by(|a, b| a.type_name() == b.type_name());
    runs.map(|run| json!([run[0].type_name(), run[0].id(), run.len()])).collect()
}

/// It creates entities of a type if one is given. Otherwise the first `count` values are the entities.
pub(crate) fn edit(
    world: &mut World,
    (ty, count): (Option<&str>, usize),
    properties: &[String],
    host: &mut dyn Host,
) -> Result<Json, Error> {
    let (bytes, properties) = (saves::detach(), Vec::from_iter(properties.iter().map(String::as_str)));
    let values = wire::values(world.story(), &bytes)?;
    if let Some(ty) = ty {
        return Ok(created(&world.create(ty, count, &properties, &values, host)?));
    }
    let (entities, values) = values.split_at(count);
    let entities = entities.iter().map(|it| if let Value::Entity(it) = it { Some(it.clone()) } else { None });
    let entities: Option<Vec<_>> = entities.collect();
    let entities = entities.ok_or_else(|| error("bad-argument", "an entity is an object with its `id`"))?;
    Ok(created(&world.set(&entities, &properties, values, host)?))
}
