//! What `@summary` says of an entity, and `@title` of a world.

use super::{Entity, History, Link, Roster};
use crate::program::{Local, Schema, TypeId};
use crate::run::Halt;
use crate::world::prose::Tag;
use crate::world::table::Row;

/// A `@summary` or a `@title`, as it reads in one year. It is never blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blurb {
    /// As the author should see it. For players, ask [`Roster::blurb`].
    pub text: String,
    /// As a [record's](super::Record::links).
    pub links: Vec<Link>,
    /// Whether it reads a secret type or property, or searches a type that a rule creates in secret.
    pub secret: bool,
    named: Vec<(TypeId, Row)>,
    queried: Vec<TypeId>,
}

impl History {
    /// An entity's `@summary`, if its type has one.
    ///
    /// # Errors
    ///
    /// Gives a fault in it. Other entities can still be asked for.
    pub fn summary(&mut self, entity: &Entity) -> Result<Option<Blurb>, Halt> {
        if self.holds(entity) { self.blurb(entity.ty, entity.row, false) } else { Ok(None) }
    }

    /// What the story's `@title` calls the world, if it has one.
    ///
    /// # Errors
    ///
    /// Gives a fault in it, after which the world can still run.
    pub fn title(&mut self) -> Result<Option<Blurb>, Halt> {
        self.blurb(Schema::TIME, 1, true)
    }

    fn blurb(&mut self, ty: TypeId, row: Row, is_title: bool) -> Result<Option<Blurb>, Halt> {
        let (story, program) = (&*self.story.0, &self.story.0.program);
        let Some(blurb) = program.blurbs.iter().find(|it| (it.owner, it.is_title) == (ty, is_title)) else {
            return Ok(None);
        };
        let text = self.machine.look_at_prose(story, &blurb.text, &[(Local(0), row)])?;
        let tags = || text.marks().iter().map(|mark| Tag::from_bits(mark.tag));
        let named = tags().filter_map(|tag| if let Tag::Mention(ty, row) = tag { Some((ty, row)) } else { tag.link() });
        Ok((!text.as_str().trim().is_empty()).then(|| Blurb {
            text: text.as_str().into(),
            links: Link::all_in(story, &text),
            secret: blurb.secret || tags().any(|tag| tag.is_secret(|ty| program.schema.secrecy(ty))),
            named: named.collect(),
            queried: blurb.queried.clone(),
        }))
    }
}

impl Roster {
    /// A summary or a title as players may read it. There is none if it reads a secret, names an entity that they do
    /// not know, or searches a type that has such an entity.
    pub fn blurb(&self, blurb: Blurb) -> Option<Blurb> {
        let is_public = !blurb.secret
            && blurb.named.iter().all(|&(ty, row)| self.number(ty, row).is_some())
            && blurb.queried.iter().all(|&ty| self.knows_all(ty));
        let (text, links) = self.renumbered(blurb.text, blurb.links);
        is_public.then_some(Blurb { text, links, ..blurb })
    }
}
