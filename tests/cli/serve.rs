//! `serve`: who may ask, what it reads and writes, and what it survives.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::{Value, json};

use crate::{FIXED, Folder, PATIENCE, Running, at_start};

pub(super) struct Served {
    pub process: Running,
    pub host: String,
}

impl Served {
    pub(super) fn start(folder: &Folder, arguments: &str) -> Served {
        Served::in_terminal(folder, arguments, "")
    }

    fn in_terminal(folder: &Folder, arguments: &str, proxy: &str) -> Served {
        let mut command = folder.command(&format!("serve {arguments} --port 0 --no-open"));
        command.env("VSCODE_PROXY_URI", proxy);
        let process = Running::start(command);
        let mut lines = std::iter::repeat_with(|| process.lines.recv_timeout(PATIENCE).unwrap());
        let host = lines.find_map(|line| Some(line.strip_prefix("http://")?.strip_suffix('/')?.to_owned())).unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        Served { process, host }
    }

    /// `HOST` stands for the server's own, and `PORT` for its port.
    fn send(&self, head: &str, body: &str) -> TcpStream {
        let head = head.replace("HOST", &self.host).replace("PORT", &self.host[10..]).replace('\n', "\r\n");
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn raw(&self, head: &str, body: &str) -> String {
        response(self.send(head, body))
    }

    fn post(&self, method: &str, params: Value) -> TcpStream {
        let body = json!({ "method": method, "params": params }).to_string();
        self.send(&format!("POST /api HTTP/1.1\nHost: HOST\n{JSON}\nContent-Length: {}", body.len()), &body)
    }

    fn ask(&self, method: &str, params: Value) -> Value {
        answer(self.post(method, params))
    }

    pub(super) fn file(&self, at: usize) -> Value {
        self.ask("files", json!({}))["ok"]["files"][at].clone()
    }

    fn save(&self, file: &Value, text: &str) -> Value {
        self.ask("save", json!({ "name": file["name"], "version": file["version"], "text": text }))
    }

    /// As `run` prints it, with the settings that the server was given.
    fn history(&self, files: Value) -> String {
        let settings = &self.ask("files", json!({}))["ok"]["settings"];
        let opened = self.ask("open", json!({ "files": files, "params": settings["params"] }));
        let world = &opened["ok"]["status"]["world"];
        let run = || self.ask("run", json!({ "world": world, "years": settings["years"] }));
        while run()["ok"]["years"].as_u64().unwrap_or_else(|| panic!("{opened}")) < settings["years"].as_u64().unwrap()
        {
            assert_eq!(run()["ok"]["fault"], Value::Null);
        }
        let line = |record: &Value| {
            let texts = record["text"].as_array().unwrap().iter().map(|segment| segment["text"].as_str().unwrap());
            format!("{}: {}\n", record["year"], String::from_iter(texts))
        };
        let page = self.ask("records", json!({ "world": world, "limit": 1000 }));
        page["ok"]["items"].as_array().unwrap().iter().map(line).collect()
    }
}

pub(super) fn response(mut stream: TcpStream) -> String {
    let mut bytes = vec![];
    stream.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into()
}

fn answer(stream: TcpStream) -> Value {
    serde_json::from_str(response(stream).split_once("\r\n\r\n").unwrap().1).unwrap()
}

const JSON: &str = "Content-Type: application/json";

#[test]
fn it_tells_the_history_that_run_does() {
    let folder = Folder::of(format!("{FIXED}{}event omen {{ record('An omen') }}", crate::DICE));
    let options = "tale.moi --seed dragon --years 7 --set realm=Kent --call 2:omen()";
    let history = folder.moirai(&format!("run {options} --save world.moisave")).clean();
    assert_eq!(Served::start(&folder, options).history(json!([])), history);

    // The names in a save are no paths.
    let saved = Served::start(&folder, "world.moisave");
    let (file, before) = (saved.file(0), folder.read("tale.moi"));
    assert_eq!(saved.history(json!([{ "name": file["name"], "text": file["text"] }])), history);
    assert_eq!(saved.history(json!([{ "name": file["name"], "text": FIXED }])), history);
    assert_eq!(saved.save(&file, "")["error"]["code"], "file");
    assert_eq!(folder.read("tale.moi"), before);
}

#[test]
fn it_writes_one_save_and_over_no_other_past_unasked() {
    let folder = Folder::of(format!("{FIXED}{}", crate::DICE));
    let keep = |served: &Served, years: u32| {
        let world = &served.ask("open", json!({ "files": [] }))["ok"]["status"]["world"];
        while served.ask("run", json!({ "world": world, "years": years }))["ok"]["years"] != years {}
        served.ask("keep", json!({ "world": world }))["ok"]["id"].clone()
    };
    let (served, run) = (Served::start(&folder, "tale.moi"), |arguments: &str| folder.moirai(arguments).clean());
    let save = json!({ "save": keep(&served, 5) });
    folder.write("tale.moisave", "notes");
    assert_eq!(served.ask("write", save.clone())["error"]["code"], "file");
    assert_eq!(folder.read("tale.moisave"), "notes");
    folder.write("tale.moisave", "");
    let version = |served: &Served| served.ask("files", json!({}))["ok"]["save"]["version"].clone();
    assert_eq!(served.ask("write", json!({ "save": save["save"], "over": version(&served) }))["ok"]["served"], false);
    assert_eq!(run("run tale.moisave"), run("run tale.moi --years 5"));

    let served = Served::start(&folder, "tale.moisave --story tale.moi");
    let stale = version(&served);
    assert_eq!(served.ask("write", json!({ "save": keep(&served, 8) }))["ok"]["original"], Value::Null);
    let last = served.ask("download", json!({}))["ok"]["year"].as_i64().unwrap();
    let shorter = served.ask("rewind", json!({ "save": keep(&served, 9), "year": last - 2 }))["ok"]["id"].clone();
    for over in [Value::Null, stale] {
        assert_eq!(served.ask("write", json!({ "save": shorter, "over": over }))["error"]["code"], "conflict");
    }
    assert_eq!(run("run tale.moisave"), run("run tale.moi --years 8"));
    served.ask("write", json!({ "save": shorter, "over": version(&served) }));
    assert_eq!(run("run tale.moisave"), run("run tale.moi --years 6"));
}

#[test]
fn it_serves_the_app_and_no_other_file() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi");
    let get = |path: &str| served.raw(&format!("GET {path} HTTP/1.1\nHost: localhost:PORT"), "");
    let page = get("/?a=b");
    assert!(
        page.starts_with("HTTP/1.1 200") && page.contains("Content-Security-Policy: default-src 'self';"),
        "{page}"
    );
    let script = page.split("src=\".").nth(1).unwrap().split('"').next().unwrap();
    assert!(get(script).contains("Content-Type: text/javascript"));
    for path in ["/tale.moi", "/../tale.moi", "/assets/../../../Cargo.toml", "/assets"] {
        assert!(get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn foreign_malformed_and_oversized_requests_are_refused() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi --max-source 2000");
    // One that says nothing holds up no other.
    let _idle = TcpStream::connect(&served.host).unwrap();
    let post = |headers: &str| format!("POST /api HTTP/1.1\n{JSON}\nContent-Length: 2\n{headers}");
    for (head, status) in [
        (post("Host: other.example:PORT"), 403),
        (post("Host: localhost.example:PORT"), 403),
        (post("Host: localhost:1@other.example"), 403),
        (post("Host: localhost:8080\nOrigin: http://localhost:8081"), 403),
        (post("Host: localhost:8080\nOrigin: http://HOST"), 403),
        (post("Host: HOST\nHost: other.example"), 403),
        (post("Origin: http://HOST"), 403),
        (post("Host: HOST\nOrigin: http://other.example"), 403),
        (post("Host: HOST\nOrigin: http://127.0.0.1"), 403),
        (post("Host: HOST\nOrigin: null"), 403),
        ("GET / HTTP/1.1\nHost: other.example:PORT".into(), 403),
        ("GET /api HTTP/1.1\nHost: HOST".into(), 405),
        (post("Host: HOST").replace("application/json", "text/plain"), 415),
        (post("Host: HOST\nTransfer-Encoding: chunked"), 400),
        (post("Host: HOST").replace("Content-Length: 2", "Transfer-Encoding: gzip"), 501),
        (post("Host: HOST").replace("Content-Length: 2\n", ""), 411),
        (post("Host: HOST\nExpect: miracles"), 417),
        (post("Host: HOST\nExpect: 100-continue").replace("th: 2", "th: 100000"), 413),
        (post("Host: HOST").replace("application/json", "Application/JSON ; charset=UTF-8"), 200),
        (post("Host: HOST").replace("th: 2", "th: 100000"), 413),
        (post(&format!("Host: HOST\nCookie: {}", "a".repeat(70_000))), 431),
        ("hello".into(), 400),
        (post("Host: HOST\nOrigin: http://HOST"), 200),
    ] {
        let response = served.raw(&head, "{}");
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{head:.200} gave {response}");
    }
}

#[test]
fn it_answers_through_a_forward_and_through_the_proxies_that_it_is_told_of() {
    let folder = Folder::of(FIXED);
    let arguments = "tale.moi --allow-host Box.example:8443";
    let served = Served::in_terminal(&folder, arguments, "https://{{port}}.code.example/");
    for (prefix, host, origin, status) in [
        ("", "localhost:8080", "http://localhost:8080", 200),
        ("", "[::1]:8080", "http://[::1]:8080", 200),
        ("", "localhost", "https://localhost", 200),
        ("/", "127.0.0.1:8080", "http://127.0.0.1:8080", 200),
        ("/absproxy/PORT", "box.example:8443", "https://box.example:8443", 200),
        ("/me/absproxy/PORT", "HOST", "https://box.example:8443", 200),
        ("", "PORT.code.example", "https://PORT.code.example", 200),
        ("", "PORT.code.example", "https://1.code.example", 403),
        ("", "box.example:8443", "https://box.example", 403),
        ("", "1.code.example", "https://1.code.example", 403),
        ("", "other.example:8080", "http://other.example:8080", 403),
    ] {
        for start in [format!("GET {prefix}/"), format!("GET {prefix}/icon.svg"), format!("POST {prefix}/api")] {
            let head = format!("{start} HTTP/1.1\nHost: {host}\nOrigin: {origin}\n{JSON}\nContent-Length: 2");
            assert!(served.raw(&head, "{}").starts_with(&format!("HTTP/1.1 {status}")), "{head}");
        }
    }
    assert!(served.raw("GET / HTTP/1.1\nHost: my.example:1", "").contains("--allow-host my.example"));
    folder.moirai("serve tale.moi --no-open --allow-host *").refuses(2, &["the name that the browser shows"]);
}

#[test]
fn a_body_may_come_in_chunks_and_wait_for_leave() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi --max-source 2000");
    let head = format!("POST /api HTTP/1.1\nHost: HOST\n{JSON}\nTransfer-Encoding: Chunked");
    let body = "A;x=y\r\n{\"method\":\r\n14\r\n\"files\",\"params\":{}}\r\n0\r\nSum: 1\r\n\r\n";
    assert_eq!(answer(served.send(&head, body))["ok"]["files"][0]["text"], FIXED);

    let (mut stream, mut leave) = (served.send(&format!("{head}\nExpect: 100-Continue"), ""), [0; 25]);
    stream.read_exact(&mut leave).unwrap();
    assert_eq!(&leave, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream.write_all(body.as_bytes()).unwrap();
    assert_eq!(answer(stream)["ok"]["files"][0]["text"], FIXED);

    let many = format!("1000\r\n{}\r\n", " ".repeat(4096)).repeat(17);
    for (body, status) in [("z\r\n", 400), ("1\r\n{}\r\n", 400), ("ffffffffffffffff\r\n", 413), (&many, 413)] {
        assert!(served.raw(&head, body).starts_with(&format!("HTTP/1.1 {status}")), "{body:.20}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_still_ends_it_after_a_save() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi");
    assert!(served.save(&served.file(0), "")["ok"].is_object());
    let kill = format!("kill -TERM {}", served.process.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(served.process.lines.recv_timeout(PATIENCE), Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
}

#[test]
fn it_follows_the_disk_and_never_overwrites_a_change_made_there() {
    let folder = Folder::of("param a = 1\r\n");
    let served = Served::start(&folder, "tale.moi");
    let (first, known) = (served.file(0), json!({ "known": served.ask("files", json!({}))["ok"]["version"] }));
    assert_eq!(first["text"], "param a = 1\n");
    assert_eq!(served.ask("files", known.clone())["ok"]["files"], Value::Null);
    folder.write("tale.moi", "param a = 2\r\n");
    assert_eq!(served.ask("files", known)["ok"]["files"][0]["text"], "param a = 2\n");
    assert_eq!(served.save(&first, "param a = 3\n")["error"]["code"], "conflict");
    assert_eq!(folder.read("tale.moi"), "param a = 2\r\n");
    assert_eq!(served.save(&served.file(0), "param a = 3\n")["ok"]["files"][0], served.file(0));
    assert_eq!((folder.read("tale.moi"), folder.names()), ("param a = 3\r\n".into(), vec!["tale.moi".into()]));
    std::fs::remove_file(folder.path("tale.moi")).unwrap();
    assert_eq!(served.ask("files", json!({}))["error"]["code"], "file");
}

#[test]
fn a_new_part_is_made_only_under_the_story_and_over_nothing() {
    let folder = Folder::of("import './missing.moi'");
    folder.write("diary.moi", "table Diary { 'private' }");
    let served = Served::start(&folder, "tale.moi");
    let make = |name: &str, text: &str| served.ask("save", json!({ "name": name, "text": text }));
    assert_eq!(make("diary.moi", "")["error"]["code"], "conflict");
    for name in ["../out.moi", "a/../../out.moi", ".hidden.moi", "notes.txt"] {
        assert_eq!(make(name, "")["error"]["code"], "file", "{name}");
    }
    assert_eq!(make("missing.moi", "import 'diary.moi'")["error"]["code"], "file");

    let (tale, words) = (format!("import 'lib/words.moi'\n{}", at_start("record('{Word}')")), "table Word { 'new' }");
    let drafts = json!([{ "name": "tale.moi", "text": tale }, { "name": "lib/words.moi", "text": words }]);
    assert_eq!(served.history(drafts), "0: new\n");
    assert!(make("lib/words.moi", words)["ok"].is_object());
    assert!(served.save(&served.file(0), &tale)["ok"].is_object());
    assert_eq!(served.history(json!([])), "0: new\n");
    assert_eq!(folder.read("diary.moi"), "table Diary { 'private' }");
}

#[test]
fn only_the_story_on_disk_can_add_an_import() {
    let tale = format!("import 'lib/words.moi'\n{}", at_start("record('{Word}')"));
    let folder = Folder::of(&tale);
    folder.write("lib/words.moi", "table Word { 'one' }");
    folder.write("diary.moi", "table Diary { 'private' }");
    let served = Served::start(&folder, "tale.moi");
    let prying = format!("import 'diary.moi'\n{tale}");
    let files = json!([{ "name": "tale.moi", "text": prying }]);
    for method in ["check", "open"] {
        assert!(
            served.ask(method, json!({ "files": files })).to_string().contains("reads only what the story on disk")
        );
    }
    assert!(
        !served.ask("complete", json!({ "files": files, "query": "roll(", "offset": 5 })).to_string().contains("Diary")
    );
    assert_eq!(served.save(&served.file(0), &prying)["error"]["code"], "file");
    assert_eq!(served.save(&served.file(1), "import '../diary.moi'")["error"]["code"], "file");
    assert_eq!(served.save(&json!({ "name": "diary.moi", "version": "" }), "")["error"]["code"], "notFound");
    assert_eq!(folder.read("tale.moi"), tale);

    // An import can be edited, taken out and put back.
    assert!(served.save(&served.file(1), "table Word { 'two' }")["ok"].is_object());
    assert!(served.save(&served.file(0), "")["ok"].is_object());
    assert!(served.save(&served.file(0), &tale)["ok"].is_object());
    assert_eq!(served.history(json!([])), "0: two\n");
    std::fs::rename(folder.path("lib"), folder.path("old")).unwrap();
    folder.write("lib/words.moi", "table Word { 'three' }");
    assert_eq!(served.history(json!([])), "0: three\n");
    folder.write("tale.moi", prying);
    assert_eq!(served.file(1)["name"], "diary.moi");
}

#[test]
fn a_broken_or_endless_story_leaves_it_serving() {
    let folder = Folder::of("event {");
    let served = Served::start(&folder, "tale.moi --max-steps 100000");
    assert_eq!(served.ask("open", json!({ "files": [] }))["error"]["code"], "story");
    for body in ["repeat(1000000000000) { debug(1) }", "only()"] {
        folder.write("tale.moi", at_start(body));
        assert!(served.ask("open", json!({ "files": [] }))["ok"]["status"]["fault"].is_object());
    }
    folder.write("tale.moi", FIXED);
    assert_eq!(served.history(json!([])), crate::FIXED_HISTORY);
}

#[test]
fn an_endless_year_holds_up_no_other_request_and_ends_when_it_is_given_up() {
    let endless = "event spin { repeat(1000000000000000) { var $x = random(9) } }";
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi --max-steps 1000000000000000");
    let files = |when: &str| json!({ "files": [{ "name": "tale.moi", "text": format!("{when}\n{endless}") }] });
    let open = || served.ask("open", files("@frequency(1, EveryXYear, 1)"))["ok"]["status"]["world"].clone();

    let world = open();
    let running = served.post("run", json!({ "world": world, "years": 1 }));
    assert_eq!(served.history(json!([])), crate::FIXED_HISTORY);
    served.ask("close", json!({ "world": world }));
    assert_eq!(answer(running)["error"]["code"], "noWorld");

    // A client that closes only its sending half still hears how its request ended.
    let world = open();
    for (method, params) in [("run", json!({ "world": world, "years": 1 })), ("open", files("@start"))] {
        let stream = served.post(method, params);
        stream.shutdown(Shutdown::Write).unwrap();
        assert_eq!(answer(stream)["error"]["code"], "noWorld");
    }
    assert_eq!(served.ask("rules", json!({ "world": world }))["error"]["code"], "noWorld");
}

#[test]
fn a_port_in_use_or_a_missing_story_ends_it_at_once() {
    let folder = Folder::of(FIXED);
    let served = Served::start(&folder, "tale.moi");
    let port = &served.host[10..];
    folder.moirai(&format!("serve tale.moi --no-open --port {port}")).refuses(1, &[port, "in use", "--port 0"]);
    folder.moirai("serve other.moi --no-open --port 0").refuses(1, &["cannot read other.moi"]);
}
