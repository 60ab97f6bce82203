use serde_json::{Value, json};

use crate::{CAUSES, CLASHES, SECRETS, SKERRIES, Tale, awkward, column};

/// Exports, and has `sqlite3` check the database.
#[track_caller]
fn checked(tale: Tale, arguments: &str) -> Tale {
    let checks = "PRAGMA integrity_check; PRAGMA foreign_key_check; PRAGMA user_version";
    assert_eq!(tale.export("sqlite", arguments).reader("sqlite3", &["out", checks]), "ok\n1\n");
    tale
}

#[track_caller]
fn rows(tale: &Tale, query: &str) -> Value {
    serde_json::from_str(&tale.reader("sqlite3", &["-json", "out", query])).unwrap()
}

#[test]
#[ignore = "needs sqlite3"]
fn the_ledger_is_the_same_as_in_json() {
    for (story, arguments) in [(CAUSES, ""), (SKERRIES, "--min-weight 2"), (SECRETS, ""), (SECRETS, "--secrets")] {
        let (world, tale) = (Tale::new(story).json(arguments), checked(Tale::new(story), arguments));
        assert_eq!(rows(&tale, "SELECT * FROM firings"), world["firings"]);
        for (table, keys) in [
            ("records", "id year text rule firing date"),
            ("changes", "id year firing entity action property"),
            ("entities", "key type id name born died"),
        ] {
            let rows = rows(&tale, &format!("SELECT * FROM {table}"));
            keys.split(' ').for_each(|key| assert_eq!(column(&rows, key), column(&world[table], key), "{table}.{key}"));
        }
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn references_are_foreign_keys() {
    let tale = checked(Tale::new(SKERRIES), "");
    let keys = rows(&tale, r#"SELECT "table" FROM pragma_foreign_key_list('Ship')"#);
    assert_eq!(keys, json!([{"table": "Person"}]));
    let broken =
        tale.reader("sqlite3", &["out", "UPDATE Ship SET master = 9999 WHERE id = 1; PRAGMA foreign_key_check"]);
    assert!(broken.starts_with("Ship|1|Person"));
}

#[test]
#[ignore = "needs sqlite3"]
fn the_manual_names_every_column_and_its_queries_run() {
    let (tale, manual) = (checked(Tale::new(SKERRIES), ""), include_str!("../../docs/exports.md"));
    let ours = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN (SELECT table_name FROM types)";
    for table in crate::texts(&column(&rows(&tale, ours), "name")) {
        let row = manual.lines().rfind(|line| line.starts_with(&format!("| `{table}` |"))).expect(table);
        let columns = column(&rows(&tale, &format!("PRAGMA table_info({table})")), "name");
        crate::texts(&columns).iter().for_each(|name| assert!(row.contains(&format!("`{name}`")), "{table}.{name}"));
    }
    let queries = manual.split("```sql\n").nth(1).unwrap().split("```").next().unwrap();
    queries.split("\n\n").for_each(|query| assert!(!crate::list(&rows(&tale, &format!(" {query}"))).is_empty()));
}

#[test]
#[ignore = "needs sqlite3"]
fn clashing_names_are_told_apart_and_numbers_keep_their_bits() {
    let tale = checked(Tale::new(CLASHES), "--seed 18446744073709551615 --secrets");
    let tables = column(&rows(&tale, "SELECT table_name FROM types LIMIT 5 OFFSET 1"), "table_name");
    assert_eq!(tables, json!(["Records_2", "RECORDS_3", "Records_2_tags", "_sqlite_master", "Table"]));
    let wanted = json!([{
        "id": 1, "name": "Records 1", "select": i64::MAX, "order": i64::MIN, "Order_2": 1e21, "ID_2": 1,
        "NAME_2": "007", "type": 12.5, "no": 0, "rowid": "Very Calm",
    }]);
    assert_eq!(rows(&tale, "SELECT * FROM Records_2"), wanted);
    let place = rows(&tale, "SELECT table_name, column_name FROM properties WHERE name = 'tags'");
    assert_eq!(place, json!([{"table_name": "Records_2_tags_2", "column_name": "member"}]));
    assert_eq!(column(&rows(&tale, "SELECT * FROM Records_2_tags_2"), "member"), json!(["b", "c"]));
    let values = rows(&tale, "SELECT value FROM changes WHERE property IN ('select', 'NAME', 'ID')");
    assert_eq!(column(&values, "value"), json!([i64::MAX, "007", "Records:1"]));
    assert_eq!(rows(&tale, "SELECT value FROM meta WHERE key = 'seed'")[0]["value"], "18446744073709551615");
}

#[test]
#[ignore = "needs sqlite3"]
fn text_is_exact() {
    let people = rows(&checked(awkward::tale(), ""), "SELECT name, motto FROM Person");
    assert_eq!([column(&people, "name"), column(&people, "motto")], [json!(awkward::names()), json!(awkward::names())]);
}

#[test]
fn a_type_too_wide_for_sqlite_is_a_short_error() {
    let properties: String = (0..2000).map(|n| format!("prop p{n}: bool\n")).collect();
    let tale = Tale::new(&format!("/// Wide.\nentity Wide {{\n{properties}}}"));
    let errors = tale.ends(1, "--format sqlite --out out");
    assert!(errors.ends_with("error: cannot write out: too many columns on Wide\n"), "{errors}");
    assert_eq!(tale.files("").len(), 1);
}
