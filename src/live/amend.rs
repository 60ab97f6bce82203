//! Changing how the past of a save reads, and never what happened.

use std::sync::Arc;

use super::{World, WorldOptions};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::Entity;
use crate::limits::Limits;
use crate::save::{Amended, Rename, Save, Stored};
use crate::story::LoadOptions;

/// One change to how a past reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amendment {
    /// An entity has always had this name in place of its present one.
    Rename {
        /// As `Person:12`, or a name that only it has had.
        entity: String,
        /// The new name.
        name: String,
    },
    /// A record has another text. Its links stay on the names that this holds too.
    Reword {
        /// Its id.
        record: u64,
        /// Plain text, with no holes.
        text: String,
    },
    /// One text stands for another in every record so far.
    Replace {
        /// What is there.
        old: String,
        /// What is to be there.
        new: String,
    },
    /// The record with this id is secret.
    Hide(u64),
    /// The record with this id is public.
    Reveal(u64),
}

fn refusal(message: String) -> Box<Diagnostic> {
    Diagnostic::error("bad-amendment", Span::NOWHERE, message).into()
}

impl Save {
    /// The save with its past amended. Each amendment is to the past as those before it have left it.
    ///
    /// # Errors
    ///
    /// If any names a record, an entity or a text that the world does not have.
    pub fn amend(&self, amendments: &[Amendment], limits: Limits) -> Result<Save, Box<LoadError>> {
        let mut contents = self.contents(limits, &mut ())?;
        let is_by_id = |it: &Amendment| !matches!(it, Amendment::Rename { .. } | Amendment::Replace { .. });
        // Only one that looks for a name or a text needs to see what those before it have done.
        for batch in amendments.chunk_by(|_, next| is_by_id(next)) {
            let story =
                Save(Stored::Whole(contents.clone())).story(&LoadOptions { limits, ..LoadOptions::default() })?;
            let world = World::savable(&story, self.seed(), WorldOptions::default());
            world.halt.clone().map_or(Ok(()), |halt| Err(story.failure(halt)))?;
            let refuse = |error: Box<Diagnostic>| LoadError::new(story.source(), vec![*error]);
            let amended = batch.iter().map(|it| world.amended(it)).collect::<Result<_, _>>().map_err(refuse)?;
            Arc::make_mut(&mut contents).amend(amended).map_err(|error| refuse(error.0))?;
        }
        Ok(Save(Stored::Whole(contents)))
    }
}

impl World {
    fn amended(&self, amendment: &Amendment) -> Result<Amended, Box<Diagnostic>> {
        let first = u64::from(self.forgotten()) + 1;
        let record = |&id: &u64| match self.machine.records {
            last if (first..=last).contains(&id) => Ok(id),
            0 => Err(refusal(format!("there is no record {id}: this history has none"))),
            last => Err(refusal(format!("there is no record {id}: the ids run from {first} to {last}"))),
        };
        let text = |text: &String, what: &str| match self.story.limits().text_bytes {
            _ if text.trim().is_empty() => Err(refusal(format!("{what} cannot be blank"))),
            limit if text.len() > limit => Err(refusal(format!("{what} is longer than the limit of {limit} bytes"))),
            _ => Ok(text.clone()),
        };
        Ok(match amendment {
            Amendment::Rename { entity, name } => {
                let unknown = || {
                    refusal(format!("nothing in this world has been called `{entity}`"))
                        .help("name it as in `Person:12`")
                };
                let entity = super::draws::entity(self, entity)
                    .map_err(|error| Diagnostic { code: "bad-amendment", ..*error })?;
                let entity = entity.ok_or_else(unknown)?;
                Amended::Rename(self.renaming(&entity, text(name, "a name")?))
            }
            Amendment::Reword { record: id, text: words } => {
                Amended::Reword { record: record(id)?, text: text(words, "a record")? }
            }
            Amendment::Replace { old, new } => {
                let limit = self.story.limits().text_bytes;
                let lengths = self.records().map(|it| it.text()).filter(|it| !old.is_empty() && it.contains(old));
                match lengths.map(|it| it.len() + it.matches(old).count() * new.len().saturating_sub(old.len())).max() {
                    None => {
                        return Err(refusal(format!("no record holds `{old}`")).help("case and spaces matter").into());
                    }
                    Some(longest) if longest > limit => {
                        return Err(refusal(format!("a record would be longer than the limit of {limit} bytes")));
                    }
                    Some(_) => Amended::Replace { old: old.clone(), new: new.clone() },
                }
            }
            Amendment::Hide(id) => Amended::Secrecy { record: record(id)?, secret: true },
            Amendment::Reveal(id) => Amended::Secrecy { record: record(id)?, secret: false },
        })
    }

    fn renaming(&self, entity: &Entity, new: String) -> Rename {
        let (old, fit) = (self.name(entity), self.story.1.origin.fit.as_ref());
        let is_unnamed =
            self.changes_of(entity).all(|change| change.property != change.property.owner().name_property());
        let is_alone = self.entities_named(&old).len() == 1;
        Rename {
            ty: fit.map_or(entity.ty.0, |fit| fit.ids.number_of(entity.ty)),
            row: entity.row,
            old,
            new,
            is_unnamed,
            is_alone,
        }
    }
}
