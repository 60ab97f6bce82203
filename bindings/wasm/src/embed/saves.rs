//! Saves, which cross the boundary as bytes beside a request.

use std::cell::RefCell;

use moirai::{Limits, Save};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::Error;
use crate::host::Listener;

thread_local! {
    static ATTACHMENT: RefCell<Vec<u8>> = RefCell::default();
}

/// Sets the length of the attachment, and tells where it is.
#[unsafe(no_mangle)]
extern "C" fn attachment(length: usize) -> *mut u8 {
    ATTACHMENT.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.shrink_to_fit();
        bytes.as_mut_ptr()
    })
}

/// Leaves a save for JavaScript, and gives its length.
pub(crate) fn attach(save: Vec<u8>) -> Json {
    let length = save.len();
    ATTACHMENT.set(save);
    length.into()
}

pub(crate) fn detach() -> Vec<u8> {
    ATTACHMENT.take()
}

/// The save that JavaScript has left, in the present version.
pub(crate) fn open(limits: Limits) -> Result<Save, Error> {
    Ok(Save::read(&detach())?.replayed(limits, &mut Listener::default())?)
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Amendment {
    Rename { entity: String, name: String },
    Reword { record: u64, text: String },
    Replace { old: String, new: String },
    Hide { record: u64 },
    Reveal { record: u64 },
}

pub(crate) fn rewind(year: i64, limits: Limits) -> Result<Json, Error> {
    Ok(attach(open(limits)?.rewind(year, limits, &mut Listener::default())?.to_bytes()))
}

pub(crate) fn amend(amendments: Vec<Amendment>, limits: Limits) -> Result<Json, Error> {
    let amendments = amendments.into_iter().map(|it| match it {
        Amendment::Rename { entity, name } => moirai::Amendment::Rename { entity, name },
        Amendment::Reword { record, text } => moirai::Amendment::Reword { record, text },
        Amendment::Replace { old, new } => moirai::Amendment::Replace { old, new },
        Amendment::Hide { record } => moirai::Amendment::Hide(record),
        Amendment::Reveal { record } => moirai::Amendment::Reveal(record),
    });
    Ok(attach(open(limits)?.amend(&Vec::from_iter(amendments), limits)?.to_bytes()))
}
