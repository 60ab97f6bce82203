//! Inserting many rows with one statement, which takes SQLite half as long as one statement for each.

use rusqlite::{Connection, Result, Statement, ToSql};

/// About how many values go into one statement.
const VALUES: usize = 600;

pub(super) struct Rows<'a> {
    /// Its last parameter is how many of its rows to insert.
    statement: Statement<'a>,
    columns: usize,
    room: usize,
    held: usize,
}

impl<'a> Rows<'a> {
    /// For a table whose name is already quoted. Nothing is certain to be in it before [`Rows::flush`].
    pub(super) fn new(database: &'a Connection, table: &str, columns: usize) -> Result<Rows<'a>> {
        let room = VALUES.div_ceil(columns);
        let rows = vec![format!("({})", vec!["?"; columns].join(",")); room].join(",");
        // With a bare parameter as its limit, it would be prepared again each time.
        let statement = database.prepare(&format!("INSERT INTO {table} SELECT * FROM (VALUES {rows}) LIMIT ? + 0"))?;
        Ok(Rows { statement, columns, room, held: 0 })
    }

    pub(super) fn add(&mut self, values: impl IntoIterator<Item: ToSql>) -> Result<()> {
        let first = 1 + self.held * self.columns;
        (first..).zip(values).try_for_each(|(at, value)| self.statement.raw_bind_parameter(at, value))?;
        self.held += 1;
        if self.held == self.room { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.statement.raw_bind_parameter(1 + self.room * self.columns, std::mem::take(&mut self.held) as u32)?;
        self.statement.raw_execute().map(drop)
    }
}
