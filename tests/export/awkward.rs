//! A story whose names are special in one format or another.

use std::collections::BTreeSet;

use crate::Tale;

const NAMES: [&str; 44] = [
    "Ada",
    "ADA",
    "Ada (1)",
    "Ada (page 2)",
    "Åke",
    "A\u{30a}ke",
    "Tom & Jerry &amp; &#65;",
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "\"quoted\" 'twice'",
    "'); DROP TABLE records; --",
    "[[Ada]]",
    "a]] [[b|c",
    "[label](Ada.md)",
    "![x]",
    "(aside) wow!",
    "a|b|c",
    "# not a heading #tag",
    "- not a list",
    "1. not a list",
    "> not a quote",
    "=1+1",
    "*stars* _bars_ `ticks` ~~struck~~",
    "%%comment%% ==mark== $x$ ^block key:: value",
    "https://example.org www.example.org ada@example.org",
    "@I1@",
    "@#DJULIAN@",
    "two\nlines",
    "end\n---\nkey: value\n0 TRLR",
    "back\\slash \\N \\",
    "../../escape",
    "/root/John /Smith/",
    "..",
    ".hidden",
    "trailing. ",
    "CON",
    "nul.txt",
    "index",
    "null",
    "{{7}} {% raw %}",
    "tab\tand \u{1b}[31m escape",
    "    indented",
    "李 😀",
    "",
];

pub(crate) fn names() -> Vec<String> {
    let long = ["long @ word ".repeat(2000) + "end", "語".repeat(400)];
    NAMES.map(String::from).into_iter().chain(long).collect()
}

/// How a name reads where it must be on one line.
pub(crate) fn on_one_line(name: &str) -> String {
    name.replace('\n', " ").replace('\u{1b}', "\u{fffd}").trim().to_owned()
}

/// Each name is a child of the one before, has itself as a motto, and is a record of its own and part of another.
pub(crate) fn tale() -> Tale {
    let literal = |name: String| {
        let name = name.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n");
        format!("$p = greet('{}', $p)", name.replace('{', "{{").replace('}', "}}"))
    };
    let calls: Vec<_> = names().into_iter().map(literal).map(|call| format!("set {call}")).collect();
    Tale::new(&format!(
        "entity Person {{ prop alive: bool, prop parent1: Person, prop motto: string }}
        function greet($name: string, $parent: Person): Person {{
            create Person $p: $name {{ alive := true, parent1 := $parent, motto := $name }}
            record('Hail!{{$p}}(sic) {{$p.id}}', 2)
            record($name)
            $p
        }}
        @start
        event all {{
            var $p = null
            {}
        }}",
        calls.join("\n")
    ))
}

#[test]
fn file_names_are_safe_on_every_system() {
    let namesakes = "entity Person {}\n@start event all { repeat(100) { create Person $p: 'Ada' } }";
    for (tale, entities) in [(tale(), names().len()), (Tale::new(crate::CLASHES), 9), (Tale::new(namesakes), 100)] {
        for format in ["vault", "html"] {
            let files = tale.export(format, "--title ../Aux").files("out");
            assert_eq!(tale.files("").len(), files.len() + 1, "only the story lies outside");
            let folded: BTreeSet<_> = files.keys().map(|path| path.to_lowercase().replace("a\u{30a}", "å")).collect();
            assert!(folded.len() == files.len() && files.len() > entities);
            for part in files.keys().filter(|path| *path != ".moirai-export").flat_map(|path| path.split('/')) {
                let stem = part.split('.').next().unwrap().to_lowercase();
                assert!(!["", "con", "nul", "aux"].contains(&&*stem) && !part.ends_with([' ', '.']), "{part}");
                assert!(
                    part.len() < 120 && !part.contains(|c: char| c < ' ' || "<>:\"\\|?*#^[]".contains(c)),
                    "{part}"
                );
            }
        }
    }
}
