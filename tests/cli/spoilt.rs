//! The readers that only the command has, on input that has been changed at random. `SPOILT` is how many times.

use std::fs;
use std::io::Write;
use std::net::{Shutdown, TcpStream};

use moirai::words::Rng;
use serde_json::{Value, json};

use crate::import_map::{full, pack};
use crate::serve::{Served, response};
use crate::{FIXED, Folder};

fn rounds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    (0..std::env::var("SPOILT").map_or(usual, |count| count.parse().unwrap())).map(|seed| (seed, Rng::new(seed)))
}

fn below(rng: &mut Rng, count: usize) -> usize {
    rng.below(count as u64) as usize
}

/// Puts something odd in place of one part, which is most often a leaf.
fn spoil_value(value: &mut Value, rng: &mut Rng) {
    let mut parts = match value {
        Value::Array(items) => Vec::from_iter(items),
        Value::Object(fields) => Vec::from_iter(fields.values_mut()),
        _ => vec![],
    };
    if !parts.is_empty() && rng.below(8) > 0 {
        let at = below(rng, parts.len());
        return spoil_value(parts[at], rng);
    }
    let odd =
        json!([null, true, 0, 1, 3, -1, 0.5, 111, 70_000, u64::MAX, -1e300, 1e300, "", "'{é\n", "7", [], [0], {}]);
    *value = odd[below(rng, odd.as_array().unwrap().len())].clone();
}

/// Changes a byte, or drops, repeats or moves a stretch.
fn spoil_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    let start = below(rng, bytes.len());
    let stretch = start..bytes.len().min(start + 1 + below(rng, 40));
    match rng.below(4) {
        0 => bytes[start] = b"\0\t\r\n :-#[f9\xff"[below(rng, 12)],
        1 => drop(bytes.drain(stretch)),
        2 => drop(bytes.splice(start..start, bytes[stretch].to_vec())),
        _ => bytes[..stretch.end].rotate_left(start),
    }
}

#[test]
fn a_spoilt_map_is_refused_or_gives_a_story_that_runs() {
    let (folder, mut imported) = (Folder::new(), 0);
    for (seed, mut rng) in rounds(20) {
        let mut export = full(pack());
        spoil_value(if rng.below(5) == 0 { &mut export } else { &mut export["pack"] }, &mut rng);
        folder.write("map.json", export.to_string());
        let ran = folder.moirai("import-map map.json --out isle --force");
        if ran.code == Some(0) {
            imported += 1;
            let ran = folder.moirai("run isle/isle.moi --years 20");
            // A town of 10¹⁹ people is a fault like any other.
            assert!(ran.code == Some(0) || ran.err.starts_with("error[overflow]"), "with the seed {seed}: {}", ran.err);
        } else {
            assert!(ran.code == Some(1) && ran.err.contains("cannot import"), "with the seed {seed}: {ran:#?}");
        }
    }
    assert!(imported > 0, "all are refused, so no story is tried");
}

#[test]
fn a_spoilt_vault_loses_no_note() {
    const NOTE: &str = "She owes the party a horse.";
    for (seed, mut rng) in rounds(20) {
        let folder = Folder::of(FIXED);
        folder.moirai("export tale.moi --years 2 --format vault --out vault").says(0, &[]);
        for name in ["vault/Person/Bram.md", "vault/.moirai-export"] {
            let mut bytes = fs::read(folder.path(name)).unwrap();
            (0..rng.below(4)).for_each(|_| spoil_bytes(&mut bytes, &mut rng));
            bytes.extend(if name.ends_with(".md") { format!("\n{NOTE}\n") } else { String::new() }.bytes());
            folder.write(name, bytes);
        }
        let ran = folder.moirai("export tale.moi --years 3 --format vault --out vault");
        assert!(matches!(ran.code, Some(0 | 1)), "with the seed {seed}: {ran:#?}");
        let kept = fs::read(folder.path("vault/Person/Bram.md")).unwrap();
        assert!(String::from_utf8_lossy(&kept).contains(NOTE), "with the seed {seed}");
    }
}

#[test]
fn the_debugger_answers_every_spoilt_request() {
    let folder = Folder::of(FIXED);
    let source = json!({ "path": folder.path("tale.moi") });
    let point = json!({ "line": 20, "condition": "#Time.year = 2", "hitCondition": "1" });
    let session = [
        ("initialize", json!({ "linesStartAt1": true })),
        (
            "launch",
            json!({ "program": "tale.moi", "seed": 1, "years": 3, "set": { "realm": "A" }, "stopOnEntry": true }),
        ),
        ("setBreakpoints", json!({ "source": source, "breakpoints": [point] })),
        ("configurationDone", json!({})),
        ("next", json!({ "threadId": 1 })),
        ("stackTrace", json!({ "startFrame": 0, "levels": 5 })),
        ("scopes", json!({ "frameId": 1 })),
        ("variables", json!({ "variablesReference": 1, "start": 0, "count": 2 })),
        ("evaluate", json!({ "expression": "realm", "frameId": 1 })),
        ("source", json!({ "sourceReference": 1 })),
        ("stepBack", json!({ "threadId": 1 })),
        ("disconnect", json!({})),
    ];
    for (seed, mut rng) in rounds(20) {
        let mut session = session.clone();
        for _ in 0..3 {
            spoil_value(&mut session[below(&mut rng, 11)].1, &mut rng);
        }
        let framed = session.iter().zip(1..).map(|((command, arguments), seq)| {
            let body = json!({ "seq": seq, "type": "request", "command": command, "arguments": arguments }).to_string();
            format!("Content-Length: {}\r\n\r\n{body}", body.len())
        });
        let answers = folder.piping(String::from_iter(framed), "dap").clean();
        assert_eq!(answers.matches("\"request_seq\"").count(), session.len(), "with the seed {seed}: {answers}");
    }
}

#[test]
fn the_server_outlives_spoilt_requests() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi");
    let head = format!("HTTP/1.1\r\nHost: {0}\r\nOrigin: http://{0}\r\nContent-Type: application/json", served.host);
    let requests = [
        format!("POST /api {head}\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n{{}}"),
        format!("POST /api {head}\r\nTransfer-Encoding: chunked\r\n\r\n1;a=b\r\n{{\r\n1\r\n}}\r\n0\r\nA: b\r\n\r\n"),
        format!("GET /index.html?a=%41 {head}\r\n\r\n"),
    ];
    for (seed, mut rng) in rounds(300) {
        let mut bytes = requests[below(&mut rng, 3)].clone().into_bytes();
        spoil_bytes(&mut bytes, &mut rng);
        let mut stream = TcpStream::connect(&served.host).unwrap();
        stream.write_all(&bytes).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
        let answer = response(stream);
        assert!(answer.is_empty() || answer.starts_with("HTTP/1.1 "), "with the seed {seed}: {answer}");
    }
    assert_eq!(served.file(0)["text"], FIXED);
    assert!(!served.process.lines.try_iter().any(|line| line.contains("panicked")));
}
