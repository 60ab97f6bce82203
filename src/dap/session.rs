//! One run under an editor: before its launch, while it runs, and at each stop.

use std::io;
use std::ops::ControlFlow;

use moirai::trace::{Breakpoint, Go, Pilot, Reason, Stop, debug};
use moirai::{Diagnostic, Halt, Host, Record, Source};
use serde_json::{Value, json};

use super::launch::Launch;
use super::looking::{Looking, brief};
use super::sources::Sources;
use super::wire::{Answer, Request, Wire};

/// A world is one thread.
const THREAD: u64 = 1;

pub(super) struct Session {
    wire: Wire,
    sources: Sources,
    launch: Option<Launch>,
    /// Whether the editor has set all its breakpoints.
    is_configured: bool,
    /// What it has asked of a run that has not stopped.
    interruption: Option<Go>,
    is_pausing: bool,
    /// Of the last stop.
    year: Option<i64>,
}

fn step(command: &str) -> Option<Go> {
    Some(match command {
        "continue" => Go::On,
        "stepIn" => Go::In,
        "next" => Go::Over,
        "stepOut" => Go::Out,
        "stepBack" => Go::Back,
        "reverseContinue" => Go::BackToBreakpoint,
        _ => return None,
    })
}

impl Session {
    pub(super) fn new(wire: Wire) -> Session {
        let sources = Sources::new();
        Session { wire, sources, launch: None, is_configured: false, interruption: None, is_pausing: false, year: None }
    }

    pub(super) fn serve(mut self) -> io::Result<()> {
        let mut has_run = false;
        while let Some(request) = self.wire.next(true) {
            self.handle(&request);
            if let Some(launch) = self.launch.clone().filter(|_| self.is_configured && !has_run) {
                has_run = true;
                self.run(&launch);
            }
        }
        self.wire.failure.map_or(Ok(()), Err)
    }

    fn run(&mut self, launch: &Launch) {
        let Launch { story, seed, years, first, .. } = launch;
        story.warnings().iter().for_each(|warning| self.warning(warning, story.source()));
        let ended = debug(story, *seed, *years, *first, self);
        if let Err(Halt::Fault(fault)) = &ended {
            self.warning(fault, story.source());
        }
        if !self.wire.is_closed {
            self.wire.event("exited", json!({ "exitCode": u8::from(matches!(ended, Err(Halt::Fault(_)))) }));
            self.wire.event("terminated", json!({}));
        }
    }

    /// Answers a request that needs no stop.
    fn handle(&mut self, request: &Request) {
        let (arguments, mut placed) = (&request.arguments, vec![]);
        let answer: Answer = match &*request.command {
            "initialize" => {
                self.sources.first =
                    ["linesStartAt1", "columnsStartAt1"].map(|key| usize::from(arguments[key] != false));
                Ok(json!({
                    "supportsConfigurationDoneRequest": true,
                    "supportsConditionalBreakpoints": true,
                    "supportsStepBack": true,
                    "supportsEvaluateForHovers": true,
                    "supportsExceptionInfoRequest": true,
                    "supportsTerminateRequest": true,
                }))
            }
            "launch" if self.launch.is_some() => Err("a story is launched already".into()),
            "launch" => Launch::new(arguments).map(|launch| {
                placed = self.sources.load(&launch.story);
                self.launch = Some(launch);
                Value::Null
            }),
            "setBreakpoints" => Ok(json!({ "breakpoints": self.sources.set(arguments) })),
            "setExceptionBreakpoints" => Ok(Value::Null),
            "configurationDone" => {
                self.is_configured = true;
                Ok(Value::Null)
            }
            "threads" => {
                let name = self.year.map_or("The world".into(), |year| format!("The world in {year}"));
                Ok(json!({ "threads": [{ "id": THREAD, "name": name }] }))
            }
            "source" => {
                let text = self.sources.text(&arguments["source"]).or(self.sources.text(arguments));
                text.map(|text| json!({ "content": text })).ok_or("the story has no such file".into())
            }
            "pause" | "terminate" | "disconnect" => {
                let go = if request.command == "pause" { Go::In } else { Go::Quit };
                (self.interruption, self.is_pausing) = (Some(go), go == Go::In);
                Ok(Value::Null)
            }
            "stackTrace" | "scopes" | "variables" | "evaluate" | "exceptionInfo" => {
                Err("the run has not stopped".into())
            }
            command if step(command).is_some() => Err("the run has not stopped".into()),
            command => Err(format!("this debugger has no `{command}`")),
        };
        self.wire.respond(request, answer);
        placed
            .into_iter()
            .for_each(|it| self.wire.event("breakpoint", json!({ "reason": "changed", "breakpoint": it })));
        match &*request.command {
            "initialize" => self.wire.event("initialized", json!({})),
            "disconnect" => self.wire.is_closed = true,
            _ => {}
        }
    }

    fn announce(&mut self, reason: &Reason) {
        let mut body = match reason {
            Reason::Entry => json!({ "reason": "entry" }),
            Reason::Step => json!({ "reason": if self.is_pausing { "pause" } else { "step" } }),
            Reason::Breakpoint(span) => {
                json!({ "reason": "breakpoint", "hitBreakpointIds": self.sources.ids_at(*span) })
            }
            Reason::Condition(error) => {
                self.wire.print("stderr", &format!("The condition of this breakpoint has an error:\n{error}"));
                json!({ "reason": "breakpoint", "text": brief(error) })
            }
            Reason::Fault(fault) => json!({ "reason": "exception", "description": "Fault", "text": fault.message }),
        };
        (body["threadId"], body["allThreadsStopped"]) = (THREAD.into(), true.into());
        self.wire.event("stopped", body);
    }
}

impl Host for Session {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.wire.print("stdout", &moirai::one_line(&record.to_string()));
        ControlFlow::Continue(())
    }

    fn debug(&mut self, text: &str) {
        self.wire.print("console", text);
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        self.wire.print("stderr", &warning.render(source, false));
    }
}

impl Pilot for Session {
    fn breakpoints(&self) -> &[Breakpoint] {
        if self.launch.as_ref().is_some_and(|it| it.runs_through) { &[] } else { &self.sources.breakpoints }
    }

    fn interruption(&mut self) -> Option<Go> {
        while self.interruption.is_none()
            && let Some(request) = self.wire.next(false)
        {
            self.handle(&request);
        }
        if self.wire.is_closed { Some(Go::Quit) } else { self.interruption.take() }
    }

    fn stopped(&mut self, stop: &mut Stop) -> Go {
        if self.launch.as_ref().is_some_and(|it| it.runs_through) {
            return Go::On;
        }
        let mut looking = Looking::default();
        self.year = Some(stop.year());
        self.announce(&stop.reason);
        while let Some(request) = self.wire.next(true) {
            if let Some(go) = step(&request.command) {
                self.is_pausing = false;
                self.wire.respond(&request, Ok(json!({ "allThreadsContinued": true })));
                return go;
            }
            match looking.answer(&request, stop, &self.sources) {
                Some(answer) => self.wire.respond(&request, answer),
                None => self.handle(&request),
            }
            if self.interruption.take() == Some(Go::Quit) {
                break;
            }
        }
        Go::Quit
    }
}
