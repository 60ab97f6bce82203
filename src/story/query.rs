//! A question that is ready to be asked of a story's worlds.

use std::fmt;
use std::sync::Arc;

use super::Story;
use crate::check::Asked;
use crate::diagnostic::LoadError;
use crate::program::{Gives, Probe, Type};
use crate::syntax::ast::RequestKind;

/// An expression, or an `each` with no block, checked against a story. It can only read.
///
/// ```
/// use moirai::{LoadOptions, Source, Story, Value, World, WorldOptions};
///
/// let text = "entity Town {}\n@frequency(2, EveryXYear, 1)\nevent founding { create Town $t }";
/// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
/// let towns = story.query("count Town $t")?;
/// let mut world = World::new(towns.story(), 42, WorldOptions::default());
/// world.run(3, &mut ())?;
/// assert_eq!(world.ask(&towns, &mut ())?.value(), Value::Number(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Query {
    pub(crate) story: Story,
    pub(crate) probe: Arc<Probe>,
}

impl Story {
    /// Prepares one query.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with it.
    pub fn query(&self, text: &str) -> Result<Query, Box<LoadError>> {
        Ok(self.queries(&[("<query>", text)])?.1.remove(0))
    }

    pub(crate) fn query_with(&self, text: &str, variables: &[(String, String)]) -> Result<Query, Box<LoadError>> {
        let (story, asked) = self.with_requests_taking([(RequestKind::Query, "<query>", text)], variables)?;
        let [Asked::Query(probe)] = &asked[..] else { unreachable!("it was read as one query") };
        Ok(Query { story, probe: probe.clone() })
    }

    /// Prepares queries, each a name for its errors and its text, and gives the [story](Query::story) that they share.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with them.
    pub fn queries(&self, texts: &[(&str, &str)]) -> Result<(Story, Vec<Query>), Box<LoadError>> {
        let (story, asked) = self.with_requests(texts.iter().map(|&(name, text)| (RequestKind::Query, name, text)))?;
        let query = |asked| match asked {
            Asked::Query(probe) => Query { story: story.clone(), probe },
            Asked::Call(_) => unreachable!("each was read as a query"),
        };
        let queries = asked.into_iter().map(query).collect();
        Ok((story, queries))
    }
}

impl Query {
    /// The story with this query's text in its source, which a fault of the query points into.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// For an `each`, the name of the type that it lists.
    pub fn listed_type(&self) -> Option<&str> {
        let Gives::Matches(ty) = self.probe.gives else { return None };
        Some(&self.story.0.type_names[ty.index()])
    }

    /// Whether its answer is a `number`, a `float` or a `percentage`.
    pub fn is_numeric(&self) -> bool {
        self.probe.gives == Gives::Value && matches!(self.ty(), Type::Number | Type::Float | Type::Percentage)
    }

    /// Whether its answer is one value: not a list or a set.
    pub fn is_single(&self) -> bool {
        self.probe.gives == Gives::Value
    }

    /// The type of the value, or of each member or match.
    pub(crate) fn ty(&self) -> Type {
        match self.probe.gives {
            Gives::Value => self.probe.routine.result,
            Gives::Members(prop) => self.story.0.program.schema.props[prop.index()].ty,
            Gives::Matches(ty) => Type::Entity(ty),
        }
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Query").field(&self.story).finish()
    }
}
