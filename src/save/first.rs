//! Version 1 of the format, as JSON. It holds what decided a world and not the world, so opening it runs the years again.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::SaveError;
use super::deeds::{Argument, Deed};
use super::files::{File, Written};
use super::format::ensure;
use crate::edition::Edition;

pub(crate) struct First {
    pub release: String,
    pub story: Written,
    pub seed: u64,
    /// None if not even the start had run.
    pub years: Option<u64>,
    pub limits: BTreeMap<String, u64>,
    pub digest: Digest,
    pub deeds: Vec<Deed>,
    /// By table: how often the host has drawn from it.
    pub draws: BTreeMap<String, u64>,
    pub planned: Vec<String>,
}

/// What the world came to, as XXH64 in hexadecimal.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Digest {
    /// Every property of every entity.
    pub state: String,
    /// The year, the weight and the text of every record.
    pub history: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    release: String,
    seed: u64,
    years: Option<u64>,
    params: Vec<(String, String)>,
    limits: BTreeMap<String, u64>,
    digest: Digest,
    deeds: Vec<Deed<Plain>>,
    draws: BTreeMap<String, u64>,
    planned: Vec<String>,
    files: Vec<PlainFile>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Plain {
    Whole(i64),
    Text(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainFile {
    name: String,
    imports: BTreeMap<String, u32>,
    text: String,
}

impl First {
    pub(super) fn decode(body: &[u8]) -> Result<First, SaveError> {
        let Contents { release, seed, years, params, limits, digest, deeds, draws, planned, files } =
            serde_json::from_slice(body).map_err(SaveError::damaged)?;
        ensure(!files.is_empty(), "it holds no story")?;
        ensure(years.is_some() || deeds.is_empty(), "it holds calls or draws, and no start")?;
        let file = |PlainFile { name, imports, text }| File { name, imports, repeats: None, text: text.into() };
        let argument = |plain| match plain {
            Plain::Whole(whole) => Argument::Whole(whole),
            Plain::Text(text) => Argument::Text(text),
        };
        let deed = |deed: Deed<Plain>| match deed {
            Deed::Call { year, day, text, event, arguments } => {
                Deed::Call { year, day, text, event, arguments: arguments.into_iter().map(argument).collect() }
            }
            Deed::Draw { year, day, table, number, with } => Deed::Draw { year, day, table, number, with },
            Deed::Edit { year, day, text, cells } => Deed::Edit { year, day, text, cells },
        };
        let story = Written { edition: Edition::First, params, files: files.into_iter().map(file).collect() };
        let deeds = deeds.into_iter().map(deed).collect();
        Ok(First { release, story, seed, years, limits, digest, deeds, draws, planned })
    }
}
