//! Nothing that an editor can send ends the server, or even one of its answers.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::{Client, frame};
use crate::stories::{all_stories, analyse};

const REQUESTS: [&str; 14] = [
    "completion",
    "hover",
    "signatureHelp",
    "codeAction",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "semanticTokens/full",
    "foldingRange",
    "formatting",
    "codeLens",
];
const REQUEST_FAILED: i32 = -32803;

const EVERY_FORM: &str = "/// É\r\n@display('😀', each P $x: (n > 1)) entity P { prop n: [E], function f($a: P): bool { n } }\r\n\
    enum E { A }\rparam p = 5% /* é */ import 'x'\ntable T { 2 => \"{b=E|s(2)} {b.E}\\n\" if $v.f(null) }\n\
    trigger t { when created P $v: (true)\n match p, 1 { _ => create P $q: '{if p { 'é{T}' }}' { n := #Time.year } } }";

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })
}

#[test]
fn any_request_at_any_place_of_any_prefix_is_answered() {
    let stories = all_stories().into_iter().map(|(_, text)| text).filter(|text| (1..20_000).contains(&text.len()));
    let client = RefCell::new(Client::new(&[]));
    client.borrow_mut().open("a.moi", "");
    let story = prop_oneof![1 => Just(EVERY_FORM.to_owned()), 3 => select(stories.collect::<Vec<_>>())];
    let cases = (story, any::<Index>(), any::<Index>(), prop_oneof![0..80u32, Just(u32::MAX)], any::<bool>());
    let outcome = runner(300).run(&cases, |(story, cut, line, column, is_windows)| {
        let story = if is_windows { story.replace('\n', "\r\n").replace('e', "é") } else { story };
        let prefix: String = story.chars().take(cut.index(story.chars().count() + 1)).collect();
        let at = (line.index(prefix.lines().count() + 1) as u32, column);
        let mut client = client.borrow_mut();
        client.change("a.moi", json!({ "text": prefix }));
        for method in REQUESTS {
            let code = &client.ask_fully(method, "a.moi", at)["error"]["code"];
            prop_assert!(code.is_null() || *code == REQUEST_FAILED && method.ends_with("ename"), "{method}: {code}");
        }
        let logged = client.heard.drain(..).find(|message| message["method"] == "window/logMessage");
        prop_assert_eq!(logged, None);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_prefix_of_every_form_can_be_asked_about_at_its_end_and_in_its_place() {
    let whole = analyse(EVERY_FORM);
    for offset in 0..=EVERY_FORM.len() as u32 + 1 {
        let prefix = EVERY_FORM.get(..offset as usize).map(analyse);
        for analysis in prefix.iter().chain([&whole]) {
            let (text, span) = (analysis.source().text(), analysis.complete(offset).span);
            assert!(text.get(span.start as usize..span.end as usize).is_some(), "{offset}");
            _ = (analysis.hover(offset), analysis.signature(offset), analysis.definitions(offset));
        }
    }
}

fn json() -> impl Strategy<Value = Value> {
    let keys =
        ["id", "method", "params", "textDocument", "uri", "text", "version", "contentChanges", "range", "result"];
    let words =
        ["textDocument/didOpen", "textDocument/didChange", "textDocument/hover", "$/cancelRequest", "file:///%ff", ""];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        select(words.to_vec()).prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 20, 5, move |inner| {
        let field = (select(keys.to_vec()).prop_map(String::from), inner.clone());
        let object = prop::collection::vec(field, 0..5).prop_map(|fields| Value::Object(fields.into_iter().collect()));
        prop_oneof![1 => prop::collection::vec(inner, 0..3).prop_map(Value::from), 4 => object]
    })
}

#[test]
fn the_request_after_a_malformed_message_is_answered() {
    let client = RefCell::new(Client::new(&[]));
    client.borrow_mut().open("a.moi", "event e {}");
    let bytes = || prop::collection::vec(any::<u8>(), 0..60);
    let headers =
        ["Content-Length: -1", "Content-Length: 99999999999999999999", "Content-Length: 2", "Content-Type: x", "x"];
    let message = prop_oneof![
        bytes(),
        bytes().prop_map(|body| frame(&body)),
        json().prop_map(|body| frame(body.to_string().as_bytes())),
        select(headers.to_vec()).prop_map(|header| format!("{header}\r\n\r\n{{\"id\":1}}").into_bytes()),
        select(vec![frame(&[b'['; 10_000]), vec![b'x'; 10_000]]),
    ];
    let outcome = runner(400).run(&message, |message| {
        let mut client = client.borrow_mut();
        client.send(&message);
        prop_assert_eq!(&client.ask("documentSymbol", "a.moi", (0, 0))[0]["name"], "e");
        Ok(())
    });
    outcome.unwrap();
    let heard = &client.borrow().heard;
    assert!([-32700, -32600].iter().all(|code| heard.iter().any(|message| message["error"]["code"] == *code)));
}
