//! The explorer's requests and answers, as JSON, over the library. A host adds a way to carry them, and a clock.
//!
//! ```
//! use moirai::api::{Session, SessionOptions};
//!
//! let mut session = Session::new(SessionOptions::new(|| 0));
//! let story = r#"{"name": "a.moi", "text": "entity Town {} @start event found { create Town $t }"}"#;
//! session.handle(&format!(r#"{{"method": "open", "params": {{"files": [{story}]}}}}"#));
//! let answer = session.handle(r#"{"method": "query", "params": {"world": 1, "query": "count Town $t"}}"#);
//! assert!(answer.contains(r#""text":"1""#));
//! ```

mod canon;
mod editor;
mod entities;
mod exports;
mod failure;
mod figures;
mod maps;
mod memo;
mod reads;
mod records;
mod saves;
mod shelf;
mod tales;
pub mod types;
#[cfg(test)]
mod typescript;
mod view;
mod workspace;
mod worlds;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;

use self::saves::Saves;
pub use self::saves::Vault;
use self::shelf::Shelf;
use self::types::*;
pub use self::workspace::Disk;
use self::workspace::Workspace;
use crate::{Cancel, Limits};

type Answer<T> = Result<T, Failure>;

/// A request that panicked must not take the later ones with it.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a host gives a [`Session`].
#[non_exhaustive]
pub struct SessionOptions {
    /// A clock in nanoseconds, which ends the slices of a run.
    pub clock: fn() -> u64,
    /// For every story and world. The one on memory also bounds all the worlds together.
    pub limits: Limits,
    /// The defaults for a world.
    pub settings: Settings,
    /// Where the story lies. Without one, requests bring all the files.
    pub disk: Option<Box<dyn Disk>>,
    /// Where a save lies, or may be written. Without one, requests bring their saves and take them away.
    pub vault: Option<Box<dyn Vault>>,
    /// The rules whose pending blocks any story may let go of.
    pub drop_pending: Vec<String>,
}

impl SessionOptions {
    /// The defaults of the command line, and no disk.
    pub fn new(clock: fn() -> u64) -> SessionOptions {
        let settings = Settings { seed: "42".into(), years: 100, params: Default::default(), calls: vec![] };
        SessionOptions { clock, limits: Limits::default(), settings, disk: None, vault: None, drop_pending: vec![] }
    }
}

/// Answers requests, and keeps the few worlds that they are about.
pub struct Session {
    clock: fn() -> u64,
    settings: Settings,
    limits: Limits,
    drop_pending: Vec<String>,
    saves: Arc<Mutex<Saves>>,
    vault: Option<Arc<Mutex<Box<dyn Vault>>>>,
    workspace: Arc<Mutex<Workspace>>,
    worlds: Arc<Mutex<Shelf>>,
    cancel: Cancel,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope {
    method: String,
    params: serde_json::Value,
}

impl Session {
    /// A session with no worlds yet.
    pub fn new(SessionOptions { clock, limits, settings, disk, vault, drop_pending }: SessionOptions) -> Session {
        Session {
            clock,
            limits,
            settings,
            drop_pending,
            workspace: Arc::new(Workspace::new(disk, limits).into()),
            worlds: Arc::new(Shelf::new(limits.memory_bytes).into()),
            saves: Arc::default(),
            vault: vault.map(|vault| Arc::new(vault.into())),
            cancel: Cancel::default(),
        }
    }

    /// The same files and worlds, for another thread. Only requests about one world wait for each other.
    ///
    /// If the switch is set while this session runs a world, that world is closed, even in the middle of a year.
    pub fn share(&self, cancel: Cancel) -> Session {
        Session {
            settings: self.settings.clone(),
            drop_pending: self.drop_pending.clone(),
            workspace: self.workspace.clone(),
            worlds: self.worlds.clone(),
            saves: self.saves.clone(),
            vault: self.vault.clone(),
            cancel,
            ..*self
        }
    }

    /// Answers `{"method": …, "params": …}` with `{"ok": …}` or `{"error": …}`.
    pub fn handle(&mut self, request: &str) -> String {
        self.dispatch(request).unwrap_or_else(|failure| failure.to_response())
    }

    fn dispatch(&mut self, request: &str) -> Answer<String> {
        let malformed = |error| Failure::bad_request(format!("the request is malformed: {error}"));
        let Envelope { method, params } = serde_json::from_str(request).map_err(malformed)?;
        macro_rules! dispatch {
            ($($name:ident: $params:ty => $result:ty,)*) => {
                match &*method {
                    $(stringify!($name) => {
                        let result: $result = self.$name(<$params>::deserialize(params).map_err(malformed)?)?;
                        serde_json::to_string(&result)
                    })*
                    _ => return Err(Failure::bad_request(format!("there is no method `{method}`"))),
                }
            };
        }
        let result = methods!(dispatch).expect("an answer's keys are strings");
        Ok(format!(r#"{{"ok":{result}}}"#))
    }
}
