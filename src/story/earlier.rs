//! The stories that made the past of a saved world. One is loaded only when a cause in its years is looked into.

use super::{LoadOptions, Story};
use crate::diagnostic::Span;
use crate::program::{Program, PropId, TypeId};
use crate::save::Places;

pub(crate) struct Earlier {
    story: Story,
    places: Places,
    /// By its own ids, those of the present story.
    pub types: Vec<TypeId>,
    pub props: Vec<PropId>,
}

impl Earlier {
    pub(crate) fn program(&self) -> &Program {
        &self.story.0.program
    }

    /// One of its places, in the present source.
    pub(crate) fn span(&self, span: Span) -> Span {
        self.places.find(span).unwrap_or(Span::NOWHERE)
    }
}

impl Story {
    pub(crate) fn earlier(&self, epoch: usize) -> Option<&Earlier> {
        let (origin, fit) = (&self.1.origin, self.1.origin.fit.as_ref()?);
        let load = || {
            let (saved, options) =
                (&fit.contents.epochs[epoch], LoadOptions { limits: self.limits(), ..Default::default() });
            let story = Story::of_written(&saved.story, &options, None).ok()?;
            let (types, props) = saved.shape.find(&story.0.program.schema, &fit.ids)?;
            Some(Earlier { story, places: fit.places[epoch].clone(), types, props })
        };
        origin.earlier[epoch].get_or_init(load).as_ref()
    }
}
