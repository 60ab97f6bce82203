//! The engine, through the library's API.

mod cases;
mod oracle;
mod support;
