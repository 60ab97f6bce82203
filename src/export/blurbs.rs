//! What the story itself says for readers: its `@title`, its summaries and its `@display` lists.

use super::Export;
use super::annals::Linked;
use super::text;
use crate::history::{Blurb, Displays, Entity};
use crate::run::Halt;

/// In bytes. It stands on every page.
const LONGEST_TITLE: usize = 200;

/// A `@summary` that the reader may see.
pub(super) struct Summary {
    pub text: Linked<Entity>,
    /// Whether players may not.
    pub secret: bool,
}

impl Export<'_> {
    /// A fault is noted, and gives the default.
    pub(super) fn displayed<T: Default>(&self, ask: impl FnOnce(&mut Displays) -> Result<T, Halt>) -> T {
        ask(self.displays.borrow_mut().get_or_insert_with(|| self.world.displays())).unwrap_or_else(|halt| {
            if let Halt::Fault(fault) = halt {
                self.display_fault.get_or_init(|| *fault);
            }
            T::default()
        })
    }

    /// The `@title`, or else an entity's `@summary`.
    fn blurb(&self, of: Option<&Entity>) -> Option<Blurb> {
        let mut all = self.world.story.0.program.blurbs.iter();
        let declared = all.find(|it| of.map_or(it.is_title, |entity| !it.is_title && it.owner == entity.ty))?;
        if declared.secret && !self.options.secrets {
            return None;
        }
        let blurb =
            self.displayed(|world| if let Some(entity) = of { world.summary(entity) } else { world.title() })?;
        if self.options.secrets { Some(blurb) } else { self.roster.blurb(blurb) }
    }

    pub(super) fn own_title(&self) -> Option<String> {
        let title = text::one_line(&text::cut(self.blurb(None)?.text.trim(), LONGEST_TITLE)).trim().to_owned();
        Some(title)
    }

    pub(super) fn summary(&self, entity: &Entity) -> Option<Summary> {
        let Blurb { text, links, secret, .. } = self.blurb(Some(entity))?;
        Some(Summary { text: Linked::outermost(self, (text, links)), secret })
    }
}
