//! Calls, queries and draws that are checked once, and then given values.

use moirai::{Called, Host, PreparedCall, PreparedDraw, PreparedQuery, Story, World};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Error, ok, values, wire};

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

    /// Gives nothing for a call that completed and created nothing, which is most of them.
    pub(crate) fn apply(&self, world: &mut World, given: &[u8], host: &mut dyn Host) -> Result<String, Error> {
        let given = wire::values(world.story(), given)?;
        Ok(match self {
            Prepared::Call(call) => match world.call_with(call, &given, host)? {
                Called { completed: true, created, .. } if created.is_empty() => String::new(),
                Called { completed, created, .. } => {
                    let created: Json = created.iter().map(|it| values::entity(world, it)).collect();
                    ok(json!({ "completed": completed, "created": created }))
                }
            },
            Prepared::Query(query) => {
                let answer = world.ask_with(query, &given, host)?;
                ok(values::value(world, &answer.value()))
            }
            Prepared::Draw(draw) => ok(world.draw_with(draw, &given, host)?),
        })
    }
}
