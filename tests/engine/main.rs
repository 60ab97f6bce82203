//! The engine, through the library's API.

mod arguments;
mod cascades;
mod cases;
mod data;
mod golden;
mod history;
mod limits;
mod maps;
mod odds;
mod oracle;
mod promises;
mod records;
mod stack;
mod support;
mod tables;
mod undo;
mod watching;
