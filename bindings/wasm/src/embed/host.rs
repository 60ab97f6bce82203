//! What the engine asks of JavaScript.

use std::ops::ControlFlow;

use moirai::{Batch, Host, Loader, Record};
use serde::Deserialize;
use serde_json::json;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn is_cancelled(years_done: f64) -> bool;
    /// Each of these reads that many bytes of the buffer, and the first leaves its answer there.
    safe fn read_import(length: usize);
    safe fn debug(length: usize);
}

/// A file as a string, or as bytes in UTF-8.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Content {
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        match self {
            Content::Text(text) => text.into_bytes(),
            Content::Bytes(bytes) => bytes,
        }
    }
}

pub(crate) struct Imports;

impl Loader for Imports {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        read_import(moirai_wasm::give(json!([importer, path]).to_string()));
        let answer: Result<(String, Content), String> = serde_json::from_str(&moirai_wasm::take())
            .map_err(|_| "`imports` must give a name and a text, and cannot be async")?;
        answer.map(|(name, content)| (name, content.into_bytes()))
    }
}

/// Gathers records in a batch, if there is one.
pub(crate) struct Listener(pub(crate) Option<Batch>);

impl Host for Listener {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.as_mut().map_or(ControlFlow::Continue(()), |batch| batch.record(record))
    }

    fn debug(&mut self, text: &str) {
        debug(moirai_wasm::give(text.to_owned()));
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        if is_cancelled(years_done as f64) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
