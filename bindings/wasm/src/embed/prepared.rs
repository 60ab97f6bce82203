//! Calls, queries and draws that are checked once, and then given values.

use moirai::{Host, PreparedCall, PreparedDraw, PreparedQuery, Story, Value, World};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Error, error, values};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Kind {
    Call,
    Query,
    Draw,
}

pub(crate) enum Prepared {
    Call(PreparedCall),
    Query(PreparedQuery),
    Draw(PreparedDraw),
}

fn value<'a>(world: &World, given: &'a Json) -> Result<Value<'a>, Error> {
    let wrong = |message: String| error("bad-argument", message);
    Ok(match given {
        Json::Null => Value::Null,
        &Json::Bool(truth) => Value::Bool(truth),
        Json::Number(it) => it.as_i64().map_or_else(|| Value::Float(it.as_f64().unwrap_or(f64::NAN)), Value::Number),
        Json::String(text) => Value::Text(text),
        _ => match ["id", "bigint", "float"].map(|key| given[key].as_str()) {
            [Some(id), ..] => {
                Value::Entity(world.entity(id).ok_or_else(|| wrong(format!("there is no {id} in this world")))?)
            }
            [_, Some(digits), _] => {
                Value::Number(digits.parse().map_err(|_| wrong(format!("{digits} needs more than 64 bits")))?)
            }
            [.., Some(digits)] => Value::Float(digits.parse().unwrap_or(f64::NAN)),
            _ => return Err(wrong("a value is null, a boolean, a number, a bigint, a string or an entity".into())),
        },
    })
}

impl Prepared {
    pub(crate) fn new(
        story: &Story,
        kind: Kind,
        text: &str,
        variables: &[(String, String)],
    ) -> Result<Prepared, Error> {
        let variables = Vec::from_iter(variables.iter().map(|(name, ty)| (&**name, &**ty)));
        Ok(match kind {
            Kind::Call => Prepared::Call(story.prepare_call(text)?),
            Kind::Query => Prepared::Query(story.prepare_query(text, &variables)?),
            Kind::Draw => Prepared::Draw(story.prepare_draw(text, &variables)?),
        })
    }

    /// For a call or a draw the start must have run, since it may create what a value names.
    pub(crate) fn apply(&self, world: &mut World, given: &[Json], host: &mut dyn Host) -> Result<Json, Error> {
        let given = given.iter().map(|it| value(world, it)).collect::<Result<Vec<_>, _>>()?;
        Ok(match self {
            Prepared::Call(call) => {
                let called = world.call_with(call, &given, host)?;
                let created: Json = called.created.iter().map(|it| values::entity(world, it)).collect();
                json!({ "completed": called.completed, "created": created })
            }
            Prepared::Query(query) => {
                let answer = world.ask_with(query, &given, host)?;
                values::value(world, &answer.value())
            }
            Prepared::Draw(draw) => json!(world.draw_with(draw, &given, host)?),
        })
    }
}
