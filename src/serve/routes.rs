//! What each address gives.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use moirai::Cancel;
use moirai::api::Session;
use moirai::api::types::{Failure, FailureCode};

use super::hosts::{self, Authority};
use super::http::{Request, Response};

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/dist");

const JSON: &str = "application/json";
/// How often a slow request looks whether its client is still there.
const GLANCE: Duration = Duration::from_millis(100);

pub(super) struct Site {
    pub proxies: Vec<Authority>,
    pub most_bytes: usize,
    pub stack_bytes: usize,
    pub session: Session,
}

impl Site {
    pub(super) fn respond(&self, request: &mut Request) -> Response {
        if let Err(why) = hosts::admit(&self.proxies, &request.header("host"), &request.header("origin")) {
            return Response::refusal("403 Forbidden", &why);
        }
        let path = without_prefix(request.path.split('?').next().unwrap_or_default());
        match (request.method, path.trim_start_matches('/')) {
            // The page's own addresses are relative to it.
            _ if path.is_empty() => Response::refusal("404 Not Found", "add a / to the end of this address"),
            ("POST", "api") => self.api(request).unwrap_or_else(|refusal| refusal),
            ("GET" | "HEAD", path) if path != "api" => asset(path),
            _ => Response::refusal("405 Method Not Allowed", "POST goes to /api, and GET to all else"),
        }
    }

    fn api(&self, request: &mut Request) -> Result<Response, Response> {
        // No form can send this type, and a foreign script would have to ask first.
        let is_json = |kind: &str| kind.split(';').next().is_some_and(|it| it.trim_end().eq_ignore_ascii_case(JSON));
        if !matches!(request.header("content-type")[..], [kind] if is_json(kind)) {
            return Err(Response::refusal("415 Unsupported Media Type", "send application/json"));
        }
        let (text, cancel, (reply, replies)) = (request.text(self.most_bytes)?, Cancel::default(), channel());
        let mut session = self.session.share(cancel.clone());
        let worker =
            thread::Builder::new().stack_size(self.stack_bytes).spawn(move || reply.send(session.handle(&text)));
        worker.map_err(|_| Response::refusal("503 Service Unavailable", "the server cannot start a thread"))?;
        let answer = loop {
            match replies.recv_timeout(GLANCE) {
                Ok(answer) => break answer,
                Err(RecvTimeoutError::Timeout) if request.is_abandoned() => cancel.cancel(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let why = "Moirai failed on this request: see its terminal";
                    break Failure::new(FailureCode::Internal, why).to_response();
                }
            }
        };
        Ok(Response { status: "200 OK", kind: JSON, body: answer.into_bytes().into() })
    }
}

/// What follows code-server's `/absproxy/PORT`, which it passes on, or a `/proxy/PORT` that has not been taken off.
fn without_prefix(path: &str) -> &str {
    let after = ["/absproxy/", "/proxy/"].into_iter().find_map(|prefix| path.split_once(prefix));
    after.map_or(path, |(_, rest)| rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}

fn asset(path: &str) -> Response {
    let name = if path.is_empty() { "index.html" } else { path };
    let Some(file) = APP.get_file(name) else { return Response::refusal("404 Not Found", "there is no such page") };
    let kind = match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "svg" => "image/svg+xml",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    };
    Response { status: "200 OK", kind, body: file.contents().into() }
}
