//! The whole world as an SQLite database, with a table for each type.

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, ToSql, params, params_from_iter};

use super::ledger::{Change, Firing, Ledger, Step};
use super::names::Names;
use super::view::{Key, Kind, Passage, describe};
use super::{Export, ExportOptions, SCHEMA_VERSION};
use crate::history::{Property, Value, ValueType};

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
        let mut firings = database.prepare("INSERT INTO firings VALUES (?, ?, ?, ?, ?, ?)")?;
        let mut changes = database.prepare("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        let mut records = database.prepare("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        let mut tags = database.prepare("INSERT INTO tags VALUES (?, ?)")?;
        let mut participants = database.prepare("INSERT INTO participants VALUES (?, ?, ?)")?;
        for step in Ledger::new(self).steps() {
            match step {
                Step::Firing(Firing { id, year, rule, cause, cause_firing, cause_entity }) => {
                    let entity = cause_entity.map(|entity| self.key(&entity));
                    firings.execute(params![id, year, rule, cause, cause_firing, entity])?;
                }
                Step::Change(change) => {
                    let value: &dyn ToSql = match change.value() {
                        Value::Entity(entity) => &self.key(&entity),
                        value => &Cell(self, value),
                    };
                    let Change { id, year, firing, ref entity, action, property, .. } = change;
                    changes.execute(params![id, year, firing, self.key(entity), action, property, value])?;
                }
                Step::Record(Passage { id, record }, firing) => {
                    records.execute(params![
                        id,
                        record.year(),
                        self.text(&record),
                        record.weight(),
                        self.rule(record.rule()),
                        firing,
                        self.date(&record)
                    ])?;
                    for tag in self.tags(&record) {
                        tags.execute(params![id, tag])?;
                    }
                    for (position, entity) in (1..).zip(&self.participants(&record)) {
                        participants.execute(params![id, position, self.key(entity)])?;
                    }
                }
            }
        }
        Ok(())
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
        let (table, marks) = (quoted(&table), vec!["?"; columns.len()].join(", "));
        database.execute(&format!("CREATE TABLE {table} (\n    {}\n)", columns.join(",\n    ")), ())?;
        let mut rows = database.prepare(&format!("INSERT INTO {table} VALUES ({marks})"))?;
        let mut entities = database.prepare("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?)")?;
        for entity in export.entities(kind) {
            let (id, name, life) = (export.id(&entity), export.name(&entity), export.life(&entity));
            entities.execute(params![export.key(&entity), kind.ty.name(), id, name, life.born, life.died])?;
            let values = kind.fields.iter().filter(|field| !field.is_set()).map(|&field| export.value(&entity, field));
            let row = [Value::Number(id.into()), Value::Text(&name)].into_iter().chain(values);
            rows.execute(params_from_iter(row.map(|value| Cell(export, value))))?;
        }
        Ok(())
    }

    /// Gives the name of the set's own table.
    fn add_set(&mut self, kind: &Kind, field: Property, owner: &str) -> Result<String> {
        let name = claim_table(&mut self.names, &format!("{owner}_{}", field.name()));
        let (table, owner, member) = (quoted(&name), quoted(owner), self.column_type(field));
        self.database.execute_batch(&format!(
            "CREATE TABLE {table} (\n    id INTEGER NOT NULL REFERENCES {owner} (id),\n    position INTEGER NOT NULL,\n    \
             member {member},\n    PRIMARY KEY (id, position)\n) WITHOUT ROWID"
        ))?;
        let mut rows = self.database.prepare(&format!("INSERT INTO {table} VALUES (?, ?, ?)"))?;
        for entity in self.export.entities(kind) {
            for (position, member) in (1..).zip(self.export.values(&entity, field)) {
                rows.execute(params![self.export.id(&entity), position, Cell(self.export, member)])?;
            }
        }
        Ok(name)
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
        Ok(self.to_string().into())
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
