//! A debug adapter: the Debug Adapter Protocol on standard input and output, over [`moirai::trace::debug`].
#![allow(clippy::disallowed_methods, reason = "files belong to hosts")]

mod launch;
mod looking;
mod session;
mod sources;
mod wire;

use std::io;

/// Serves one run, until the editor leaves.
pub(crate) fn serve() -> io::Result<()> {
    session::Session::new(wire::Wire::open()).serve()
}
