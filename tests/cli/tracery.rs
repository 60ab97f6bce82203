//! `import-tracery`.

use crate::{Folder, saved_forms};

const GRAMMAR: &str = "{\n\"origin\": \"#pet.a.capitalize#!\",\n\"pet\": [\"kākāpō\"]\n}";

#[test]
fn a_grammar_becomes_tables_however_it_was_saved() {
    for bytes in saved_forms(GRAMMAR) {
        let story = Folder::new().piping(bytes, "import-tracery -").clean();
        assert_eq!(story, "table origin { '{pet|a|cap}!' }\n\ntable pet { 'kākāpō' }\n");
    }
}

#[test]
fn what_has_no_equal_is_told_on_standard_error() {
    let ran = Folder::new().piping(r##"{"origin": "#pet.sparkle#", "pet": "owl"}"##, "import-tracery -");
    assert!(ran.says(0, &["warning: <stdin>: symbol `origin`", "sparkle"]).out.contains("table pet"));
    let ran = Folder::new().piping(r##"{"echo": ["a#echo#", "#echo#"]}"##, "import-tracery -");
    ran.refuses(1, &["error: <stdin>: symbol `echo`"]);
}

#[test]
fn bad_json_gets_its_line_and_column() {
    let folder = Folder::new();
    folder.write("pets.json", "{\n  \"pet\": [owl]\n}");
    folder.moirai("import-tracery pets.json").refuses(1, &["pets.json:2:11: "]);
}

#[test]
fn habits_from_javascript_and_the_web_are_named() {
    for (json, cause) in [
        ("// pets\n{}", "remove the comment"),
        ("```json\n{}\n```", "backticks"),
        ("{'pet': 'owl'}", "double quotes"),
        ("{\"pet\": “owl”}", "double quotes"),
        ("{\"pet\": \"owl\",}", "not JSON: trailing comma"),
        ("{\"pet\": [\"owl\"", "not closed"),
        ("\n", "empty"),
    ] {
        Folder::new().piping(json, "import-tracery -").refuses(1, &[cause]);
    }
}
