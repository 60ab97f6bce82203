//! The lists that `@display` shows with an entity.

use super::{Entity, World};
use crate::program::{Gives, Local};
use crate::run::{Halt, Loose, Seen};
use crate::story::LoadError;
use crate::syntax::ast::RequestKind;
use crate::world::texts::UNKNOWN;

/// Makes the `@display` lists of a world as it was when this was made. Make one, and use it for every entity.
pub struct Displays {
    /// A copy, if the story has any lists.
    world: Option<World>,
}

/// One `@display` of one entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayList {
    /// Its heading.
    pub label: String,
    /// Whether it lists a secret type, or its predicate reads a secret, so that players should not see it at all.
    pub secret: bool,
    /// Whether its format reads a secret, so that players should see names in place of the texts.
    pub secret_texts: bool,
    /// The matches, oldest first, each with its text: the format, or else its name.
    pub items: Vec<(Entity, String)>,
}

impl World {
    /// Prepares the `@display` lists. For those of a past year, call it on [`as_of`](World::as_of).
    ///
    /// # Errors
    ///
    /// If they take the story past a limit of its load.
    pub fn displays(&self) -> Result<Displays, Box<LoadError>> {
        let mut attributes = self.story.0.written.tree.definitions.iter().flat_map(|it| &it.attributes);
        if !attributes.any(|attribute| attribute.name.text == "display") {
            return Ok(Displays { world: None });
        }
        Ok(Displays { world: Some(self.copy(&self.story.with_requests([(RequestKind::Displays, "", "")])?)) })
    }
}

impl Displays {
    /// An entity's lists in written order, empty ones too.
    ///
    /// # Errors
    ///
    /// Gives a fault in a predicate or a format. Other entities can still be asked for.
    pub fn of(&mut self, entity: &Entity) -> Result<Vec<DisplayList>, Halt> {
        let Some(world) = self.world.as_mut().filter(|world| world.holds(entity)) else { return Ok(vec![]) };
        let story = world.story.clone();
        let (asked, own) = (&story.0.program.asked, (Local(0), entity.row));
        let lists = asked.displays.iter().filter(|display| display.owner == entity.ty).map(|display| {
            let (Seen::Matches(rows), Gives::Matches(ty)) =
                (world.look(display.list, &[own], &mut ())?, asked.probes[display.list].gives)
            else {
                unreachable!("a list's probe gives matches")
            };
            let items = rows.into_iter().map(|row| {
                let other = Entity::new(&story.0, ty, row);
                let Some(format) = display.format else { return Ok((other.clone(), world.name(&other))) };
                Ok(match world.look(format, &[own, (Local(1), row)], &mut ())?.into_value() {
                    Loose::Text(text) => (other, text),
                    Loose::Bits(_) => (other, UNKNOWN.into()),
                })
            });
            let (label, secret, secret_texts) = (display.label.clone(), display.secret_list, display.secret_format);
            Ok(DisplayList { label, secret, secret_texts, items: items.collect::<Result<_, _>>()? })
        });
        lists.collect()
    }
}
