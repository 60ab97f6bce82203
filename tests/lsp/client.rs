//! A small editor, which talks to the real program about the files in a folder of its own.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Client {
    pub folder: TempDir,
    child: Child,
    messages: Receiver<Value>,
    next_id: i64,
    /// The latest for each address.
    diagnostics: BTreeMap<String, Value>,
    /// All else that the server has said unasked.
    pub heard: Vec<Value>,
}

fn read(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let header = output.lines().next()?.ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap() + 2];
    output.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}

pub(crate) fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

impl Client {
    /// Not yet initialised.
    pub(crate) fn spawn() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
        let mut child = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it)));
        Client {
            folder: TempDir::new().unwrap(),
            child,
            messages,
            next_id: 0,
            diagnostics: BTreeMap::new(),
            heard: vec![],
        }
    }

    pub(crate) fn new(files: &[(&str, &str)]) -> Client {
        let mut client = Client::spawn();
        std::fs::create_dir(client.folder.path().join("work")).unwrap();
        files.iter().for_each(|(name, text)| client.write(name, text));
        let capabilities = json!({ "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "snippetSupport": true } },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        }});
        client.request("initialize", json!({ "capabilities": capabilities, "rootUri": client.uri("") }));
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join("work").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        format!("file://{}/work/{}", self.folder.path().display(), name.replace(' ', "%20").replace('é', "%C3%A9"))
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(&frame(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes()));
    }

    /// Sends a request, and gives its id.
    pub(crate) fn start(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params });
        self.send(&frame(request.to_string().as_bytes()));
        self.next_id
    }

    pub(crate) fn response(&mut self, id: i64) -> Value {
        loop {
            let mut message = self.messages.recv_timeout(Duration::from_secs(300)).expect("the server has ended");
            if message["id"] == id && message["method"].is_null() {
                return message;
            } else if message["method"] == "textDocument/publishDiagnostics" {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                self.diagnostics.insert(uri, message["params"]["diagnostics"].take());
            } else {
                self.heard.push(message);
            }
        }
    }

    /// The whole response.
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        self.response(id)
    }

    /// The parameters of any request about a place.
    pub(crate) fn place(&self, name: &str, (line, character): (u32, u32)) -> Value {
        let position = json!({ "line": line, "character": character });
        json!({
            "textDocument": { "uri": self.uri(name) }, "position": position, "newName": "renamed",
            "range": { "start": position, "end": position }, "options": { "tabSize": 4, "insertSpaces": true },
        })
    }

    /// The whole response to a request about a place.
    pub(crate) fn ask_fully(&mut self, method: &str, name: &str, at: (u32, u32)) -> Value {
        let mut params = self.place(name, at);
        if matches!(method, "references" | "codeAction") {
            params["context"] = json!({ "includeDeclaration": true, "diagnostics": [] });
        }
        self.request(&format!("textDocument/{method}"), params)
    }

    pub(crate) fn ask(&mut self, method: &str, name: &str, at: (u32, u32)) -> Value {
        let mut response = self.ask_fully(method, name, at);
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    pub(crate) fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "moirai", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(crate) fn change(&mut self, name: &str, change: Value) {
        let document = json!({ "uri": self.uri(name), "version": self.next_id });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The code and place of each diagnostic in a file, once the server has caught up.
    pub(crate) fn diagnostics(&mut self, name: &str) -> Vec<String> {
        // Lenses are served only after the diagnostics.
        self.ask("codeLens", "nothing.moi", (0, 0));
        let all = self.diagnostics.get(&self.uri(name)).and_then(Value::as_array).into_iter().flatten();
        all.map(|it| format!("{} {}", it["code"].as_str().unwrap(), range(&it["range"]))).collect()
    }

    pub(crate) fn exit_code(&mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// As `line:column-column`.
pub(crate) fn range(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}
