//! What editors get: the analysis in the library, and `moirai lsp` through its protocol.
#![allow(clippy::disallowed_methods, reason = "tests read files")]

mod client;
mod complete;
mod editors;
mod fixes;
mod hover;
mod names;
mod protocol;
mod robustness;
mod stories;
mod workspace;
