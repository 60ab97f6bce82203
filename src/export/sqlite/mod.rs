//! The whole world as an SQLite database, with a table for each type.

mod rows;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, ToSql, params};

use super::ledger::{Change, Firing, Given, Ledger};
use super::names::Names;
use super::view::{Key, Kind, Passage, describe};
use super::{Export, ExportOptions, SCHEMA_VERSION};
use crate::history::{Property, Value, ValueType};
use rows::Rows;

const SCHEMA: &str = include_str!("schema.sql");

/// Made last, which is quicker. Their names hold spaces, so no type has one of them.
const INDEXES: &str = r#"
CREATE INDEX "records by year" ON records (year);
CREATE INDEX "participants by entity" ON participants (entity);
CREATE INDEX "changes by entity" ON changes (entity);"#;

/// `MOIR`, by which `file` and other programs can tell what the database is.
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"MOIR");

impl Export<'_> {
    /// Fills an empty database with everything.
    pub fn sqlite(&self, database: &Connection) -> Result<()> {
        // Rows refer to later ones, so the keys hold only at the end.
        database.pragma_update(None, "foreign_keys", false)?;
        let transaction = database.unchecked_transaction()?;
        database.pragma_update(None, "application_id", APPLICATION_ID)?;
        database.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        database.execute_batch(SCHEMA)?;
        let ExportOptions { title, secrets, .. } = &self.options;
        database.execute(
            "INSERT INTO meta VALUES ('version', ?), ('title', ?), ('seed', ?), ('year', ?), ('secrets', ?)",
            params![SCHEMA_VERSION, title, self.seed().map(|seed| seed.to_string()), self.world.year(), secrets],
        )?;
        let ours = SCHEMA.lines().filter_map(|line| line.strip_prefix("CREATE TABLE ")?.split(' ').next());
        let mut names = Names::besides(&ours.collect::<Vec<_>>());
        let table = |kind: &Option<Kind>| kind.as_ref().map(|kind| claim_table(&mut names, kind.ty.name()));
        let of_types = self.kinds.iter().map(table).map(Option::unwrap_or_default).collect();
        let mut tables = Tables { export: self, database, names, of_types };
        self.kinds().try_for_each(|kind| tables.add(kind))?;
        self.add_ledger(database)?;
        database.execute_batch(INDEXES)?;
        transaction.commit()
    }

    fn add_ledger(&self, database: &Connection) -> Result<()> {
        let (ledger, mut firings) = (Ledger::new(self), Rows::new(database, "firings", 6)?);
        for Firing { id, year, rule, cause, cause_firing, cause_entity } in ledger.firings() {
            firings.add(params![id, year, rule, cause, cause_firing, cause_entity])?;
        }
        let mut changes = Rows::new(database, "changes", 7)?;
        for Change { id, year, firing, entity, action, property, value } in ledger.changes() {
            let value: &dyn ToSql = match value {
                Given::Plain(value) => &Cell(self, value),
                Given::Entity(ref key) => key,
                Given::Name(ref name) => name,
            };
            changes.add(params![id, year, firing, entity, action, property, value])?;
        }
        let (mut records, mut tags) = (Rows::new(database, "records", 7)?, Rows::new(database, "tags", 2)?);
        let mut participants = Rows::new(database, "participants", 3)?;
        for (Passage { id, ref record }, firing) in ledger.records() {
            let (text, rule, date) = (self.text(record), self.rule(record.rule()), self.date(record));
            records.add(params![id, record.year(), text, record.weight(), rule, firing, date])?;
            for tag in self.tags(record) {
                tags.add(params![id, tag])?;
            }
            for (position, entity) in (1..).zip(&self.participants(record)) {
                participants.add(params![id, position, self.key(entity)])?;
            }
        }
        [firings, changes, records, tags, participants].iter_mut().try_for_each(Rows::flush)
    }
}

/// SQLite keeps names that start with `sqlite_` for itself.
fn claim_table(names: &mut Names, name: &str) -> String {
    let reserved = name.to_ascii_lowercase().starts_with("sqlite_");
    names.claim(&if reserved { format!("_{name}") } else { name.to_owned() })
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Makes the tables of the story's own types.
struct Tables<'a, 'w> {
    export: &'a Export<'w>,
    database: &'a Connection,
    names: Names,
    /// By type.
    of_types: Vec<String>,
}

impl Tables<'_, '_> {
    fn add(&mut self, kind: &Kind) -> Result<()> {
        let (export, database) = (self.export, self.database);
        let table = self.of_types[kind.ty.index()].clone();
        database.execute(
            "INSERT INTO types VALUES (?, ?, ?, ?)",
            params![kind.ty.name(), table, kind.ty.is_singleton(), kind.ty.doc()],
        )?;
        let mut column_names = Names::besides(&["id", "name"]);
        let mut columns = vec!["id INTEGER PRIMARY KEY".to_owned(), "name TEXT NOT NULL".to_owned()];
        for &field in &kind.fields {
            let (table, column) = if field.is_set() {
                (self.add_set(kind, field, &table)?, "member".to_owned())
            } else {
                let column = column_names.claim(field.name());
                columns.push(format!("{} {}", quoted(&column), self.column_type(field)));
                (table.clone(), column)
            };
            let (holds, of) = describe(field);
            database.execute(
                "INSERT INTO properties VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![kind.ty.name(), field.name(), holds, of, field.is_set(), table, column, field.doc()],
            )?;
        }
        let table = quoted(&table);
        database.execute(&format!("CREATE TABLE {table} (\n    {}\n)", columns.join(",\n    ")), ())?;
        let (mut rows, mut entities) =
            (Rows::new(database, &table, columns.len())?, Rows::new(database, "entities", 6)?);
        for entity in export.entities(kind) {
            let (id, name, life) = (export.id(&entity), export.name(&entity), export.life(&entity));
            entities.add(params![export.key(&entity), kind.ty.name(), id, name, life.born, life.died])?;
            let values = kind.fields.iter().filter(|field| !field.is_set()).map(|&field| export.value(&entity, field));
            let row = [Value::Number(id.into()), Value::Text(&name)].into_iter().chain(values);
            rows.add(row.map(|value| Cell(export, value)))?;
        }
        rows.flush().and_then(|()| entities.flush())
    }

    /// Gives the name of the set's own table.
    fn add_set(&mut self, kind: &Kind, field: Property, owner: &str) -> Result<String> {
        let name = claim_table(&mut self.names, &format!("{owner}_{}", field.name()));
        let (table, owner, member) = (quoted(&name), quoted(owner), self.column_type(field));
        self.database.execute_batch(&format!(
            "CREATE TABLE {table} (\n    id INTEGER NOT NULL REFERENCES {owner} (id),\n    position INTEGER NOT NULL,\n    \
             member {member},\n    PRIMARY KEY (id, position)\n) WITHOUT ROWID"
        ))?;
        let mut rows = Rows::new(self.database, &table, 3)?;
        for entity in self.export.entities(kind) {
            for (position, member) in (1..).zip(self.export.values(&entity, field)) {
                rows.add(params![self.export.id(&entity), position, Cell(self.export, member)])?;
            }
        }
        rows.flush().map(|()| name)
    }

    fn column_type(&self, field: Property) -> String {
        match field.value_type() {
            ValueType::Entity(ty) => format!("INTEGER REFERENCES {} (id)", quoted(&self.of_types[ty.index()])),
            ValueType::Bool | ValueType::Number => "INTEGER NOT NULL".into(),
            ValueType::Float | ValueType::Percentage => "REAL NOT NULL".into(),
            ValueType::Text | ValueType::Enum(_) => "TEXT".into(),
        }
    }
}

impl ToSql for Key<'_> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(self.pieces(&mut itoa::Buffer::new()).concat().into())
    }
}

/// A value in a column of its own type, where a reference is an id.
struct Cell<'a>(&'a Export<'a>, Value<'a>);

impl ToSql for Cell<'_> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(match &self.1 {
            Value::Null | Value::Set(_) => ValueRef::Null,
            Value::Bool(value) => ValueRef::Integer((*value).into()),
            Value::Number(value) => ValueRef::Integer(*value),
            Value::Float(value) | Value::Percentage(value) => ValueRef::Real(*value),
            Value::Text(text) | Value::Enum(text) => ValueRef::Text(text.as_bytes()),
            Value::Entity(entity) => ValueRef::Integer(self.0.id(entity).into()),
        }))
    }
}
