//! The requests that look at a run which has stopped.

use moirai::LoadError;
use moirai::trace::{Folded, Item, Reason, Stop};
use serde_json::{Value, json};

use super::sources::Sources;
use super::wire::{Answer, Request};

/// The most members of a list for an editor that asks for no part of it.
const MOST_LISTED: usize = 1000;

/// What a `variablesReference` stands for.
enum Handle {
    Variables(usize),
    World,
    Parts(Folded),
}

/// It lasts for one stop.
#[derive(Default)]
pub(super) struct Looking {
    handles: Vec<Handle>,
}

/// An editor shows it on one line.
pub(super) fn brief(error: &LoadError) -> String {
    let first = &error.diagnostics[0];
    first.help.as_ref().map_or_else(|| first.message.clone(), |help| format!("{}: {help}", first.message))
}

impl Looking {
    fn reference(&mut self, handle: Handle) -> usize {
        self.handles.push(handle);
        self.handles.len()
    }

    fn variable(&mut self, item: Item) -> Value {
        let mut variable = json!({ "name": item.name, "value": moirai::one_line(&item.value), "type": item.type_name });
        item.parts.iter().filter_map(Folded::count).for_each(|count| variable["indexedVariables"] = count.into());
        variable["variablesReference"] = item.parts.map_or(0, |parts| self.reference(Handle::Parts(parts))).into();
        variable
    }

    /// None if the request is of another kind. A frame's id is its place in the stack, from 1.
    pub(super) fn answer(&mut self, request: &Request, stop: &mut Stop, sources: &Sources) -> Option<Answer> {
        let frame = request.number("frameId").unwrap_or(1).wrapping_sub(1);
        let part = |start, count, most| {
            let start = request.number(start).unwrap_or(0);
            start..start.saturating_add(request.number(count).filter(|&count| count > 0).unwrap_or(most))
        };
        Some(match &*request.command {
            "stackTrace" => {
                let part = part("startFrame", "levels", usize::MAX);
                let frames = stop.frames().enumerate().filter(|(at, _)| part.contains(at)).map(|(at, frame)| {
                    let mut told = sources.locate(frame.span);
                    (told["id"], told["name"]) = ((at + 1).into(), frame.name.into());
                    told["presentationHint"] = if frame.has_ended { "subtle" } else { "normal" }.into();
                    told
                });
                Ok(json!({ "stackFrames": Vec::from_iter(frames), "totalFrames": stop.frames().len() }))
            }
            "scopes" | "evaluate" if frame >= stop.frames().len() => Err("there is no such frame".into()),
            "scopes" => {
                let (own, world) = (self.reference(Handle::Variables(frame)), self.reference(Handle::World));
                Ok(json!({ "scopes": [
                    { "name": "Variables", "presentationHint": "locals", "variablesReference": own, "expensive": false },
                    { "name": "World", "variablesReference": world, "expensive": false },
                ] }))
            }
            "variables" => {
                let handle = request.number("variablesReference").and_then(|it| self.handles.get(it.checked_sub(1)?));
                let items = match handle {
                    Some(Handle::Variables(frame)) => stop.variables(*frame),
                    Some(Handle::World) => stop.world(),
                    Some(Handle::Parts(parts)) if parts.count().is_some() && request.arguments["filter"] == "named" => {
                        vec![]
                    }
                    Some(Handle::Parts(parts)) => stop.unfold(parts, part("start", "count", MOST_LISTED)),
                    None => return Some(Err("that value is from an earlier stop".into())),
                };
                Ok(json!({ "variables": Vec::from_iter(items.into_iter().map(|item| self.variable(item))) }))
            }
            "evaluate" => {
                let item = stop.evaluate(frame, request.arguments["expression"].as_str().unwrap_or_default());
                item.map_err(|error| brief(&error)).map(|item| {
                    let mut answer = self.variable(item);
                    answer["result"] = answer["value"].clone();
                    answer
                })
            }
            "exceptionInfo" => match &stop.reason {
                Reason::Fault(fault) => {
                    let lines = [&fault.message].into_iter().chain(&fault.label).chain(&fault.notes).chain(&fault.help);
                    let description = Vec::from_iter(lines.map(String::as_str)).join("\n");
                    Ok(json!({ "exceptionId": fault.code, "description": description, "breakMode": "always" }))
                }
                _ => Err("the run has not stopped at a fault".into()),
            },
            _ => return None,
        })
    }
}
