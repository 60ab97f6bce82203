//! Who may ask, and what each address gives.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use moirai::Cancel;
use moirai::api::Session;
use moirai::api::types::{Failure, FailureCode};

use super::http::{Request, Response};

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/dist");

const JSON: &str = "application/json";
/// How often a slow request looks whether its client is still there.
const GLANCE: Duration = Duration::from_millis(100);

pub(super) struct Site {
    pub port: u16,
    pub most_bytes: usize,
    pub stack_bytes: usize,
    pub session: Session,
}

impl Site {
    pub(super) fn respond(&self, request: &mut Request) -> Response {
        if !self.is_own(request) {
            let why = format!("the explorer answers only its own pages, at http://127.0.0.1:{}/", self.port);
            return Response::refusal("403 Forbidden", &why);
        }
        match (request.method, request.path.split('?').next().unwrap_or_default()) {
            ("POST", "/api") => self.api(request).unwrap_or_else(|refusal| refusal),
            ("GET" | "HEAD", path) if path != "/api" => asset(path),
            _ => Response::refusal("405 Method Not Allowed", "POST goes to /api, and GET to all else"),
        }
    }

    /// Another site can point a name of its own at this address, and its pages can post here. `Host` gives away the
    /// first, and `Origin` the second.
    fn is_own(&self, request: &Request) -> bool {
        let [host] = request.header("host")[..] else { return false };
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port == self.port.to_string()
            && request.header("origin").iter().all(|origin| origin.strip_prefix("http://") == Some(host))
    }

    fn api(&self, request: &mut Request) -> Result<Response, Response> {
        // No form can send this type, and a foreign script would have to ask first.
        if !matches!(request.header("content-type")[..], [kind] if kind.split(';').next() == Some(JSON)) {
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

fn asset(path: &str) -> Response {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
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
