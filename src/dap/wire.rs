//! Requests in, and responses and events out. A thread reads, so that a run can look for a request without waiting.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::lsp::transport::read_body;

/// The body of a response, or why the request has failed.
pub(super) type Answer = Result<Value, String>;

#[derive(Deserialize)]
pub(super) struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub(super) struct Wire {
    incoming: Receiver<Result<Request, String>>,
    sent: u64,
    /// Whether the editor has gone.
    pub is_closed: bool,
    pub failure: Option<io::Error>,
}

impl Request {
    pub(super) fn number(&self, name: &str) -> Option<usize> {
        self.arguments[name].as_u64().and_then(|number| number.try_into().ok())
    }
}

impl Wire {
    pub(super) fn open() -> Wire {
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(body)) = read_body(&mut input) {
                let request = body.and_then(|body| serde_json::from_slice(&body).map_err(|error| error.to_string()));
                if sender.send(request).is_err() {
                    return;
                }
            }
        });
        Wire { incoming, sent: 0, is_closed: false, failure: None }
    }

    /// The next request. If it `waits`, there is none only once the editor has gone.
    pub(super) fn next(&mut self, waits: bool) -> Option<Request> {
        while !self.is_closed {
            match if waits { self.incoming.recv().map_err(TryRecvError::from) } else { self.incoming.try_recv() } {
                Ok(Ok(request)) => return Some(request),
                Ok(Err(why)) => self.print("stderr", &format!("A message from the editor is no request: {why}")),
                Err(TryRecvError::Disconnected) => self.is_closed = true,
                Err(TryRecvError::Empty) => break,
            }
        }
        None
    }

    pub(super) fn respond(&mut self, request: &Request, answer: Answer) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": answer.is_ok() });
        match answer {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send(response);
    }

    pub(super) fn event(&mut self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// Writes in the editor's console, which a story's text must not steer.
    pub(super) fn print(&mut self, category: &str, text: &str) {
        let output: String = text.trim_end().split('\n').map(|line| format!("{}\n", moirai::one_line(line))).collect();
        self.event("output", json!({ "category": category, "output": output }));
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let (body, mut output) = (message.to_string(), io::stdout().lock());
        if let Err(error) = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush())
        {
            (self.is_closed, self.failure) = (true, Some(error));
        }
    }
}
