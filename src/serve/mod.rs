//! The explorer's server: the app's files, and one address that takes the API's requests. It listens on loopback.
#![allow(clippy::disallowed_methods, reason = "sockets and clocks belong to hosts")]

mod hosts;
mod http;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use moirai::api::Session;

pub(crate) use hosts::Authority;
use routes::Site;

/// How many connections are served at once. A browser opens up to six.
const CONNECTIONS: usize = 32;

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    pub(crate) fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Server { port: listener.local_addr()?.port(), listener })
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests of up to `most_bytes`, each on a stack of `stack_bytes`, until the process ends.
    pub(crate) fn serve(
        self,
        session: Session,
        proxies: Vec<Authority>,
        most_bytes: usize,
        stack_bytes: usize,
    ) -> io::Result<()> {
        let shared = Arc::new((self.listener, Site { proxies, most_bytes, stack_bytes, session }));
        for shared in std::iter::repeat_n(shared.clone(), CONNECTIONS - 1) {
            thread::Builder::new().spawn(move || accept(&shared.0, &shared.1))?;
        }
        accept(&shared.0, &shared.1);
        Ok(())
    }
}

fn accept(listener: &TcpListener, site: &Site) {
    for stream in listener.incoming() {
        match stream {
            // A client that has left needs no answer.
            Ok(stream) => _ = http::exchange(stream, |request| site.respond(request)),
            Err(_) => thread::sleep(Duration::from_millis(100)),
        }
    }
}
