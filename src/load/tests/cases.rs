//! The reports for a newcomer's mistakes.

use std::fmt::Write;

use super::Loaded;

/// The numbers of the lines that hold a mark.
fn marked(text: &str, mark: &str) -> Vec<usize> {
    text.lines().zip(1..).filter(|(line, _)| line.contains(mark)).map(|(_, number)| number).collect()
}

#[test]
fn each_mistake_is_reported_once_on_its_line_with_what_to_write() {
    let cases =
        include_str!("../../../tests/cases/errors.cases").split("=== ").filter_map(|case| case.split_once('\n'));
    for (name, text) in cases {
        // The marks would only clutter the snapshots.
        let mut plain = String::new();
        for line in text.lines() {
            writeln!(plain, "{}", line.split(" //!").next().and_then(|line| line.split(" //?").next()).unwrap())
                .unwrap();
        }
        let loaded = Loaded::new(&plain);
        let lines: Vec<_> = loaded.diagnostics.iter().map(|it| loaded.source.line_column(it.span.start).0).collect();
        let expected = marked(text, if loaded.program.is_some() { " //?" } else { " //!" });
        assert_eq!(lines, expected, "{name}:\n{}", loaded.reports());
        assert!(loaded.diagnostics.iter().all(|it| it.help.is_some()), "{name}:\n{}", loaded.reports());
        if !lines.is_empty() {
            insta::assert_snapshot!(name, loaded.reports());
        }
    }
}
