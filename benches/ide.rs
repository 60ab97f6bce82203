//! What a keystroke costs in a story of 5,000 lines: `cargo bench --bench ide`.
#![allow(clippy::disallowed_methods, reason = "a benchmark talks to a process")]

#[path = "support/long_story.rs"]
mod long_story;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use criterion::Criterion;
use long_story::{analyse, long_story};
use serde_json::{Value, json};

const LINES: usize = 5000;

struct Server(Child, BufReader<ChildStdout>);

impl Server {
    fn send(&mut self, message: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{message}", message.len());
        self.0.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    fn receive(&mut self) -> String {
        let header = (&mut self.1).lines().next().unwrap().unwrap();
        let mut body = vec![0; header["Content-Length: ".len()..].parse::<usize>().unwrap() + 2];
        self.1.read_exact(&mut body).unwrap();
        String::from_utf8(body).unwrap()
    }
}

fn message(id: Option<u32>, method: &str, params: Value) -> String {
    let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
    id.into_iter().for_each(|id| message["id"] = id.into());
    message.to_string()
}

/// From sending the text with one more half-typed line, to having both its diagnostics and the completions.
fn keystrokes(criterion: &mut Criterion, story: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
    let mut child = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let mut server = Server(child, output);
    let document = json!({ "uri": "untitled:long", "languageId": "moirai", "version": 0, "text": story });
    server.send(&message(Some(0), "initialize", json!({ "capabilities": {} })));
    server.send(&message(None, "textDocument/didOpen", json!({ "textDocument": document })));
    _ = [server.receive(), server.receive()];

    let mut version = 0;
    for (name, before, line, expected) in [
        ("after a dot", "event e {\n", "debug(#Time.", "year"),
        ("in a hole of a rule", "event e {\n", "record('{", "#Time"),
        ("in a hole of a table", "table T {\n", "'{", "#Time"),
        ("after a dot in a table", "event e { pick Time $t\nrecord('{T}') }\ntable T {\n", "'{$t.", "year"),
    ] {
        let document = json!({ "uri": "untitled:long", "version": "VERSION" });
        let changes = json!([{ "text": format!("{story}{before}{line}") }]);
        let change =
            message(None, "textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        let position = json!({ "line": story.lines().count() + before.lines().count(), "character": line.len() });
        let complete =
            message(Some(1), "textDocument/completion", json!({ "textDocument": document, "position": position }));
        criterion.bench_function(&format!("keystroke {name}"), |bencher| {
            bencher.iter(|| {
                version += 1;
                server.send(&change.replace("\"VERSION\"", &version.to_string()));
                server.send(&complete);
                let answers = server.receive() + &server.receive();
                assert!(answers.contains("publishDiagnostics") && answers.contains(expected));
            });
        });
    }
    server.0.kill().unwrap();
    server.0.wait().unwrap();
}

fn main() {
    let story = long_story(include_str!("../stories/skerries.moi"), LINES);
    assert_eq!(analyse(&story).diagnostics(), []);
    println!("{} lines, {} bytes", story.lines().count(), story.len());
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    criterion.bench_function("diagnostics of a sound story", |bencher| bencher.iter(|| analyse(&story)));
    keystrokes(&mut criterion, &story);
    criterion.final_summary();
}
