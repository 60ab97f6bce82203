//! The lists that `@display` shows with an entity.

use super::{Blurb, Entity, History};
use crate::program::{Gives, Local};
use crate::run::{Halt, Seen};

/// Makes the `@display` lists, summaries and title of a world as it was when this was made. Make one, and use it for every entity.
pub struct Displays {
    /// A copy, if the story has any of them.
    world: Option<History>,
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

impl History {
    /// A maker of `@display` lists, for a host that cannot lend the world to [`display_lists`](History::display_lists).
    /// It holds a copy of the entities.
    pub fn displays(&self) -> Displays {
        let program = &self.story.0.program;
        Displays { world: (!program.displays.is_empty() || !program.blurbs.is_empty()).then(|| self.copy()) }
    }

    /// An entity's `@display` lists in written order, empty ones too.
    ///
    /// # Errors
    ///
    /// Gives a fault in a predicate or a format. Other entities can still be asked for.
    pub fn display_lists(&mut self, entity: &Entity) -> Result<Vec<DisplayList>, Halt> {
        let (story, own) = (self.story.0.clone(), (Local(0), entity.row));
        let displays = if self.holds(entity) { &story.program.displays[..] } else { &[] };
        let lists = displays.iter().filter(|display| display.owner == entity.ty).map(|display| {
            let (Seen::Matches(rows), Gives::Matches(ty)) =
                (self.machine.look(&story, &display.list, &[own], &mut ())?, display.list.gives)
            else {
                unreachable!("a list's probe gives matches")
            };
            let items = rows.into_iter().map(|row| {
                let other = Entity::new(&story, ty, row);
                let Some(format) = &display.format else { return Ok((other.clone(), self.name(&other))) };
                let text = self.machine.look(&story, format, &[own, (Local(1), row)], &mut ())?;
                Ok((other, text.into_value().into_text()))
            });
            let (label, secret, secret_texts) = (display.label.clone(), display.secret_list, display.secret_format);
            Ok(DisplayList { label, secret, secret_texts, items: items.collect::<Result<_, _>>()? })
        });
        lists.collect()
    }
}

impl Displays {
    /// As [`History::display_lists`].
    ///
    /// # Errors
    ///
    /// Gives a fault in a predicate or a format. Other entities can still be asked for.
    pub fn of(&mut self, entity: &Entity) -> Result<Vec<DisplayList>, Halt> {
        self.world.as_mut().map_or(Ok(vec![]), |world| world.display_lists(entity))
    }

    /// As [`History::summary`].
    ///
    /// # Errors
    ///
    /// Gives a fault in it. Other entities can still be asked for.
    pub fn summary(&mut self, entity: &Entity) -> Result<Option<Blurb>, Halt> {
        self.world.as_mut().map_or(Ok(None), |world| world.summary(entity))
    }

    /// As [`History::title`].
    ///
    /// # Errors
    ///
    /// Gives a fault in it.
    pub fn title(&mut self) -> Result<Option<Blurb>, Halt> {
        self.world.as_mut().map_or(Ok(None), History::title)
    }
}
