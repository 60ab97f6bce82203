//! The line above each rule that tells how it fared in a short run. One run goes on at a time, on a thread of its own.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, RequestId};
use lsp_types::{CodeLens, Command, Uri};
use moirai::Span;
use moirai::ide::Trial;
use serde_json::json;

use super::files::FileId;
use super::server::{Event, Refusal, Server};
use super::workspace::{Story, View};

/// A trial bounds its steps. This bounds it on a slow or busy machine too.
const MAX_TIME: Duration = Duration::from_secs(2);

pub(super) struct Finished {
    story: Arc<Story>,
    /// `None` if the story has errors.
    trial: Option<Trial>,
}

/// What is known of one root.
struct Tried {
    /// The state of it that was tried last.
    story: Weak<Story>,
    /// The last run, and whether it is of that state. While a story has errors, its lenses should not come and go.
    trial: Option<(Trial, bool)>,
}

pub(super) struct Lenses {
    events: Sender<Event>,
    /// The requests that wait for a run.
    waiting: Vec<(RequestId, Uri)>,
    /// What cancels the run that is going on.
    running: Option<Arc<AtomicBool>>,
    tried: BTreeMap<FileId, Tried>,
}

impl Lenses {
    pub(super) fn new(events: Sender<Event>) -> Lenses {
        Lenses { events, waiting: vec![], running: None, tried: BTreeMap::new() }
    }

    pub(super) fn wait(&mut self, id: RequestId, uri: Uri) {
        self.waiting.push((id, uri));
    }

    /// Cancels the run. A request that waits for it gets a run of the new text instead.
    pub(super) fn interrupt(&mut self) {
        self.running.iter().for_each(|cancel| cancel.store(true, Ordering::Relaxed));
    }

    fn start(&mut self, story: Arc<Story>) {
        let (cancel, events) = (self.running.insert(Arc::default()).clone(), self.events.clone());
        let unrun = Finished { story: story.clone(), trial: None };
        let run = super::spawn(move || {
            let started = Instant::now();
            let stop = || cancel.load(Ordering::Relaxed) || started.elapsed() > MAX_TIME;
            let trial = catch_unwind(AssertUnwindSafe(|| story.analysis.trial(&stop))).unwrap_or_default();
            _ = events.send(Event::Tried(Finished { story, trial }));
        });
        if run.is_err() {
            _ = self.events.send(Event::Tried(unrun));
        }
    }

    pub(super) fn finish(&mut self, Finished { story, trial }: Finished) {
        if self.running.take().is_some_and(|cancel| !cancel.load(Ordering::Relaxed)) {
            let earlier = self.tried.remove(&story.root).and_then(|tried| Some((tried.trial?.0, false)));
            let trial = trial.map(|trial| (trial, true)).or(earlier);
            self.tried.insert(story.root.clone(), Tried { story: Arc::downgrade(&story), trial });
        }
    }

    /// `None` if this state of the story has not been tried.
    fn of(&self, view: &View) -> Option<Vec<CodeLens>> {
        let tried = self.tried.get(&view.story.root).filter(|it| it.story.as_ptr() == Arc::as_ptr(&view.story))?;
        let lines = view.lines();
        let lenses = view.analysis().outline(lines.base).into_iter().filter_map(|item| {
            let (trial, is_current) = tried.trial.as_ref()?;
            let title = trial.summary(&item)? + if *is_current { "" } else { ", before the story had errors" };
            let range = lines.range(Span { end: item.extent.start, ..item.extent });
            Some(CodeLens { range, command: Some(Command::new(title, String::new(), None)), data: None })
        });
        Some(lenses.collect())
    }
}

impl Server {
    /// Answers the requests whose runs are done, and starts the next run.
    pub(super) fn serve_lenses(&mut self) {
        for (id, uri) in std::mem::take(&mut self.lenses.waiting) {
            let Some(view) = self.workspace.view(&uri) else {
                self.respond(id, Ok(json!(null)));
                continue;
            };
            if let Some(lenses) = self.lenses.of(&view) {
                self.respond(id, Ok(json!(lenses)));
                continue;
            }
            self.lenses.wait(id, uri);
            if self.lenses.running.is_none() {
                self.lenses.start(view.story);
            }
        }
    }

    pub(super) fn cancel_lenses(&mut self, is_cancelled: impl Fn(&RequestId) -> bool) {
        for (id, _) in self.lenses.waiting.extract_if(.., |(id, _)| is_cancelled(id)).collect::<Vec<_>>() {
            self.respond(id, Err(Refusal(ErrorCode::RequestCanceled, "cancelled".into())));
        }
    }
}
