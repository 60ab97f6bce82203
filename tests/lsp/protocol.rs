//! The server's life, and its answers about one file.

use serde_json::{Value, json};

use crate::client::{Client, range};

const TALE: &str = "tale.moi";

fn opened(text: &str) -> Client {
    let mut client = Client::new(&[]);
    client.open(TALE, text);
    client
}

fn each(list: &Value, show: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(show).collect()
}

fn titles(lenses: &Value) -> Vec<String> {
    each(lenses, |lens| format!("{} {}", lens["range"]["start"]["line"], lens["command"]["title"].as_str().unwrap()))
}

#[test]
fn the_server_lives_from_initialize_to_exit() {
    let mut client = Client::spawn();
    assert_eq!(client.ask_fully("hover", TALE, (0, 0))["error"]["code"], -32002);
    let offer = client.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(offer["result"]["capabilities"]["renameProvider"], true);
    assert_eq!(client.request("initialize", json!({ "capabilities": {} }))["error"]["code"], -32600);
    assert_eq!(client.request("nothing", Value::Null)["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!(3))["error"]["code"], -32602);
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.ask_fully("hover", TALE, (0, 0))["error"]["code"], -32600);
    assert_eq!(client.exit_code(), 0);
    assert_eq!(Client::new(&[]).exit_code(), 1);
}

#[test]
fn places_are_right_after_accents_emoji_and_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let mut client = opened(&["table Bête { 'é' }", "@start event e { record('😀é {Bete}') }", ""].join(end));
        assert_eq!(client.diagnostics(TALE), ["unknown-name 1:30-34"]);
        let fix = &client.ask("codeAction", TALE, (1, 31))[0];
        let edit = &fix["edit"]["changes"][client.uri(TALE)][0];
        assert_eq!((&fix["title"], range(&edit["range"])), (&json!("Write `Bête`"), "1:30-34".into()));
        client.change(TALE, json!({ "range": edit["range"], "text": edit["newText"] }));
        assert_eq!(client.diagnostics(TALE), [""; 0]);
        assert_eq!(range(&client.ask("definition", TALE, (1, 30))[0]["range"]), "0:6-10");
        assert_eq!(range(&client.ask("completion", TALE, (1, 32))[0]["textEdit"]["range"]), "1:30-32");
    }
}

#[test]
fn a_storys_text_is_only_text_in_a_hover() {
    let mut client = opened("/// [a](http://b.c) <b>*x*</b> `y`\n/// 1. Fine, it ends.\ntable T { '```\\n![i](j)' }");
    let expected = "```moirai\ntable T\n```\n\n\\[a\\]\\(http\\://b\\.c\\) \\<b\\>\\*x\\*\\</b\\> \\`y\\`\n1\\. Fine, it ends.\n\n\
                    ````text\n```\n![i](j)\n````\n\nCapacity: 1 result.";
    assert_eq!(client.ask("hover", TALE, (2, 6))["contents"], json!({ "kind": "markdown", "value": expected }));
}

#[test]
fn a_brace_asks_for_completions_only_where_it_opens_a_hole() {
    let mut client = opened("table T { 'a' }\nevent e {\n record('{");
    let mut first = |at| {
        let mut params = client.place(TALE, at);
        params["context"] = json!({ "triggerKind": 2, "triggerCharacter": "{" });
        client.request("textDocument/completion", params)["result"][0]["label"].clone()
    };
    assert_eq!([first((1, 9)), first((2, 10))], [Value::Null, json!("T")]);
}

#[test]
fn a_signatures_parameters_are_in_utf16() {
    let help = opened("function é($à: bool, $b: bool) {}\nevent e { é(true, ").ask("signatureHelp", TALE, (1, 18));
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([21, 29]))
    );
}

#[test]
fn symbols_folds_and_colours_follow_the_text() {
    let mut client = opened("/* 😀\r\n*/\r\nentity A {\r\n  prop b: bool\r\n}\r\ntable T { '😀{T}' }");
    let symbols = client.ask("documentSymbol", TALE, (0, 0));
    assert_eq!(
        each(&symbols, |it| format!("{} {}", it["name"], it["children"][0]["name"])),
        ["\"A\" \"b\"", "\"T\" null"]
    );
    let folds = client.ask("foldingRange", TALE, (0, 0));
    assert_eq!(folds, json!([{ "startLine": 0, "endLine": 1, "kind": "comment" }, { "startLine": 2, "endLine": 3 }]));
    let data: Vec<u32> =
        serde_json::from_value(client.ask("semanticTokens/full", TALE, (0, 0))["data"].take()).unwrap();
    let tokens: Vec<_> = data.chunks(5).collect();
    assert_eq!(tokens[..4], [[0, 0, 5, 13, 0], [1, 0, 2, 13, 0], [1, 0, 6, 12, 0], [0, 7, 1, 0, 1]]);
    assert_eq!(tokens[10..13], [[0, 1, 2, 14, 0], [0, 2, 1, 16, 0], [0, 1, 1, 4, 0]]);
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_story_alone() {
    let mut client = opened("// é\r\nevent e{record 'a'\r\nrecord 'b'}\r\n");
    let range = json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 3, "character": 0 } });
    let edit = json!({ "range": range, "newText": "event e {\r\n    record('a')\r\n    record('b')\r\n}\r\n" });
    assert_eq!(client.ask("formatting", TALE, (0, 0)), json!([edit]));
    client.change(TALE, json!({ "text": "event e{" }));
    assert_eq!(client.ask("formatting", TALE, (0, 0)), Value::Null);
}

#[test]
fn a_lens_shows_a_dead_rule_and_outlasts_an_error() {
    let story = "entity A {}\n@frequency(1, EveryXYear, 2)\nevent e {}\n@start event f {\n pick A $a\n}\ntrigger e { when A }\n";
    let mut client = opened(story);
    let expected = [
        "1 ran 50 times and completed 50 in 100 years",
        "3 ran 1 time and never completed (it stops at line 5) in 100 years",
        "6 never ran in 100 years",
    ];
    assert_eq!(titles(&client.ask("codeLens", TALE, (0, 0))), expected);
    client.change(TALE, json!({ "text": format!("{story}event g {{ set") }));
    assert_eq!(
        titles(&client.ask("codeLens", TALE, (0, 0))),
        expected.map(|it| format!("{it}, before the story had errors"))
    );
}

#[test]
fn the_run_of_an_endless_story_is_bounded_and_gives_way_to_an_edit() {
    let mut client =
        opened("singleton S { prop n: number }\n@start event e { repeat(9000000000000) { set #S.n = 1 } }");
    let cut = titles(&client.ask("codeLens", TALE, (0, 0)));
    assert!(cut[0].ends_with("in 0 years, when the run was cut short"), "{cut:?}");

    client.change(TALE, json!({ "range": client.place(TALE, (0, 0))["range"], "text": " " }));
    let waiting = client.start("textDocument/codeLens", client.place(TALE, (0, 0)));
    assert_eq!(client.ask("hover", TALE, (1, 2))["contents"]["kind"], "markdown");
    client.change(TALE, json!({ "text": "@start event e { debug(1 / 0) }" }));
    let faulted = titles(&client.response(waiting)["result"]);
    assert!(faulted[0].ends_with("tale.moi line 1)"), "{faulted:?}");
}
