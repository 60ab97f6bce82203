//! The language server: a host that gives [`moirai::ide`] its files and threads, and speaks the protocol for it.
#![allow(clippy::disallowed_methods, reason = "files and clocks belong to hosts")]

mod assist;
mod capabilities;
mod diagnostics;
mod files;
mod lenses;
mod markup;
mod navigate;
mod positions;
mod server;
mod spellings;
mod structure;
pub(crate) mod transport;
mod workspace;

use std::io;
use std::sync::mpsc;
use std::thread;

use self::server::{Event, Server};

/// Loading recurses as deep as a story nests, and some systems give a main thread very little.
const STACK_BYTES: usize = 16 << 20;

fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)
}

/// Serves on standard input and output until the editor leaves. Tells whether it asked for a shutdown first.
pub(crate) fn serve() -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    let mut server = Server::new(sender.clone());
    spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(message)) = transport::read(&mut input) {
            _ = sender.send(Event::Received(message));
        }
        _ = sender.send(Event::Closed);
    })?;
    spawn(move || server.run(&events))?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
