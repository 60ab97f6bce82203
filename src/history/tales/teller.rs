//! Gives tales their titles. A title reads the world as its last step left it, and a heading as its first did.

use super::lobby::{Moment, Thread};
use super::mirror::Mirror;
use super::sifter::in_tale;
use super::{Draft, Matter, Tale, found, unkey};
use crate::handles::value_of;
use crate::history::{Entity, History, Link, Roster, Value};
use crate::program::{self, Caption};
use crate::run::{Captured, Halt};
use crate::words::Text;
use crate::world::prose::Tag;

pub(super) struct Teller {
    mirror: Mirror,
}

/// With the step that it is read at, and how many roles it takes.
fn caption<'a>(shape: &'a program::Tale, thread: &'a Thread) -> (&'a Caption, &'a Moment, usize) {
    match &shape.heading {
        Some(heading) if thread.moments.len() < shape.steps.len() => {
            (heading, &thread.moments[0], shape.known_after(1))
        }
        _ => (&shape.title, thread.last(), shape.roles.len()),
    }
}

impl Teller {
    pub(super) fn new(world: &History) -> Teller {
        Teller { mirror: Mirror::new(world, world.story.0.program.tales.iter().flat_map(program::Tale::captions)) }
    }

    /// Titles must be asked for in the order of the firings that they are read at.
    pub(super) fn title(&mut self, world: &History, thread: &Thread) -> Result<Text, Halt> {
        let shape = &world.story.0.program.tales[thread.shape as usize];
        let (caption, moment, roles) = caption(shape, thread);
        match self.mirror.show(world, moment.sight).ask(&caption.probe, &mut thread.roles[..roles].to_vec(), &[]) {
            Ok(Captured::Text(text)) => Ok(text),
            Ok(_) => Ok(Text::default()),
            Err(halt) => Err(in_tale(halt, shape)),
        }
    }

    /// It can be asked once.
    pub(super) fn tell<'w>(
        mut self,
        world: &'w History,
        drafts: &[&Draft],
        roster: &Roster,
        secrets: bool,
    ) -> Result<Vec<Tale<'w>>, Halt> {
        let mut order = Vec::from_iter(0..drafts.len());
        order.sort_by_key(|&at| match &drafts[at].matter {
            Matter::Matched(thread) => {
                caption(&world.story.0.program.tales[thread.shape as usize], thread).1.sight.firing
            }
            Matter::Found(_) => 0,
        });
        let mut tales = vec![None; drafts.len()];
        for at in order {
            let title = match &drafts[at].matter {
                Matter::Matched(thread) => self.title(world, thread)?,
                Matter::Found(found) => found.title(world),
            };
            tales[at] = Some(finish(world, drafts[at], &title, roster, secrets));
        }
        Ok(tales.into_iter().flatten().collect())
    }
}

pub(super) fn finish<'w>(world: &'w History, draft: &Draft, text: &Text, roster: &Roster, secrets: bool) -> Tale<'w> {
    let (story, shape) = (&*world.story.0, draft.shape as usize);
    let entity = |&key: &u64| Entity::new(story, unkey(key).0, unkey(key).1);
    let (id, shape, open, roles) = match &draft.matter {
        Matter::Matched(thread) => {
            let (shape, texts) = (&story.program.tales[shape], &world.machine.store.texts);
            let roles = shape.roles.iter().zip(&thread.roles);
            let roles = roles.map(|((name, ty), &bits)| (&**name, value_of(story, texts, *ty, bits)));
            (thread.id, &*shape.name, thread.moments.len() < shape.steps.len(), roles.collect())
        }
        Matter::Found(found) => {
            let roles = found::ROLES.into_iter().zip(draft.cast.iter().map(|key| Value::Entity(entity(key))));
            (found.id, found::SHAPES[shape], false, roles.collect())
        }
    };
    let is_secret = |tag: Tag| {
        tag.is_secret(|ty| story.program.schema.secrecy(ty))
            || tag.link().is_some_and(|it| roster.number(it.0, it.1).is_none())
    };
    let (title, links) = (text.as_str().to_owned(), Link::all_in(story, text));
    let (title, links) = if secrets { (title, links) } else { roster.renumbered(title, links) };
    Tale {
        id,
        shape,
        title,
        links,
        from: draft.from,
        to: draft.to,
        open,
        roles,
        cast: draft.cast.iter().map(entity).collect(),
        records: draft.read(secrets).map(|record| record.id.into()).collect(),
        secret: draft.secret || text.marks().iter().any(|mark| is_secret(Tag::from_bits(mark.tag))),
    }
}
