//! What the engine asks of JavaScript.

use std::ops::ControlFlow;

use moirai::{Batch, Diagnostic, Host, Loader, Record, Source, Story, Value};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{values, wire};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn is_cancelled(years_done: f64) -> bool;
    /// Each of these reads that many bytes of the buffer, and the first leaves its answer there.
    safe fn read_import(length: usize);
    safe fn debug(length: usize);
    safe fn warning(length: usize);
    /// Tells whether it has left an answer in the buffer.
    safe fn answer(length: usize) -> bool;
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

#[derive(Default)]
pub(crate) struct Listener {
    /// Gathers the records, if any are wanted.
    pub batch: Option<Batch>,
    /// The story, and those of its `@host` functions that JavaScript supplies.
    pub functions: Option<(Story, Vec<String>)>,
    pub answer: Vec<u8>,
}

impl Host for Listener {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.batch.as_mut().map_or(ControlFlow::Continue(()), |batch| batch.record(record))
    }

    fn warning(&mut self, told: &Diagnostic, source: &Source) {
        self.debug(told.render(source, false).trim_end());
        warning(moirai_wasm::give(json!(told.located(source)).to_string()));
    }

    fn answer<'a>(&'a mut self, function: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (story, _) = self.functions.as_ref().filter(|(_, names)| names.iter().any(|name| name == function))?;
        let arguments: Json = arguments.iter().map(values::argument).collect();
        self.answer =
            answer(moirai_wasm::give(json!([function, arguments]).to_string())).then(moirai_wasm::take_bytes)?;
        // No function gives a list, so this is the story's fault `bad-answer`.
        Some(wire::value(story, &mut &self.answer[..]).unwrap_or(Value::Set(vec![])))
    }

    fn debug(&mut self, text: &str) {
        debug(moirai_wasm::give(text.to_owned()));
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        if is_cancelled(years_done as f64) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
