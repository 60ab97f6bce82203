//! The explorer's server: the app's files, and one address that takes the API's requests. It listens on loopback.
#![allow(clippy::disallowed_methods, reason = "sockets and clocks belong to hosts")]

mod http;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use moirai::api::Session;
use moirai::api::types::{Failure, FailureCode};

use routes::Site;

/// How many connections are served at once. A browser opens up to six.
const CONNECTIONS: usize = 32;

/// A request, and where its answer goes.
type Job = (String, Sender<String>);

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    pub(crate) fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Server { port: listener.local_addr()?.port(), listener })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests of up to `most_bytes` until the process ends. The session runs on this thread and its stack.
    pub(crate) fn serve(self, mut session: Session, most_bytes: usize) -> io::Result<()> {
        let (jobs, queue) = channel::<Job>();
        let shared = Arc::new((self.listener, Site { port: self.port, most_bytes, jobs }));
        for shared in std::iter::repeat_n(shared, CONNECTIONS) {
            thread::Builder::new().spawn(move || {
                for stream in shared.0.incoming() {
                    match stream {
                        // A client that has left needs no answer.
                        Ok(stream) => _ = http::exchange(stream, |request| shared.1.respond(request)),
                        Err(_) => thread::sleep(Duration::from_millis(100)),
                    }
                }
            })?;
        }
        for (request, reply) in queue {
            let answer = catch_unwind(AssertUnwindSafe(|| session.handle(&request)));
            let fault = || Failure::new(FailureCode::Internal, "Moirai failed on this request: see its terminal");
            _ = reply.send(answer.unwrap_or_else(|_| fault().to_response()));
        }
        Ok(())
    }
}
