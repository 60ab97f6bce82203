//! Follows a page from top to bottom as a reader would, in a folder of its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::pages::{Block, Page, project};
use crate::{Folder, PATIENCE, Ran, Running, import_map};

/// Commands that build, install or test the project. Those are the work of `.ci/run`.
const BUILDING: [&str; 9] = ["cargo ", "npm ", "pip ", "code ", "cd ", "bindings/", "benches/", "release/", ".ci/"];

/// What the pages take for granted besides `stories/` and a map: a story that starts in year 0, a Tracery grammar, and the other
/// parts of a split sweep.
const GIVEN: &str = r##"
moirai new - | grep -v 'set #Time.year' > tale.moi
echo '/// For the players.
event slay($p: Person) { set $p.alive = false }' >> tale.moi
echo '{"origin": ["The #beast.capitalize#"], "beast": ["boar", "swan"]}' > tavern.json
touch part-{1..99}.csv
"##;

pub(super) struct Reader {
    pub folder: Folder,
    /// The file that the last story went to.
    story: String,
    pub commands_run: usize,
}

impl Reader {
    /// Saves the page's stories, and runs the shell blocks that are `wanted`.
    pub(super) fn follow(page: &Page, wanted: impl Fn(&Block) -> bool) -> Reader {
        let mut reader = Reader { folder: Folder::new(), story: String::new(), commands_run: 0 };
        copy(&project("stories"), &reader.folder.path("stories"));
        reader.folder.write("Sania.json", import_map::full(import_map::pack()).to_string());
        reader.bash(GIVEN).says(0, &[]);
        for block in page.blocks() {
            match block.language {
                "moi" | "faulty" => reader.save(&block),
                "csv" | "txt" => {
                    Reader::name(&block).into_iter().for_each(|name| reader.folder.write(name, block.text))
                }
                "story" => reader.folder.write(&reader.story, reader.folder.read(&reader.story) + "\n" + block.text),
                "sh" if wanted(&block) => reader.script(page, block.text),
                "console" if wanted(&block) => reader.session(page, block.text),
                _ => {}
            }
        }
        reader
    }

    fn name<'a>(block: &'a Block) -> Option<&'a str> {
        block.lead.rsplit_once(" as `").and_then(|(_, rest)| rest.split('`').next())
    }

    /// A story is `tale.moi`, unless the prose before it says "as `NAME.moi`".
    fn save(&mut self, block: &Block) {
        self.story = Reader::name(block).filter(|name| name.ends_with(".moi")).unwrap_or("tale.moi").into();
        self.folder.write(&self.story, block.text);
    }

    /// Every command must succeed with no warning. One that never ends is started, and killed after the block.
    fn script(&mut self, page: &Page, text: &str) {
        let (mut script, mut running, mut host) = (String::new(), vec![], None);
        for line in text.lines().filter(|line| !BUILDING.iter().any(|start| line.starts_with(start))) {
            if line.starts_with("moirai serve ") || line.contains(" --watch") {
                self.succeed(page, &std::mem::take(&mut script));
                let (process, address) = self.start(line);
                running.push(process);
                host = address.or(host);
            } else if line.contains("127.0.0.1:6647") {
                script += &(line.replace("127.0.0.1:6647", host.as_deref().expect("a server is started first")) + "\n");
            } else {
                script += &format!("{line}\n");
            }
        }
        self.succeed(page, &script);
    }

    fn succeed(&mut self, page: &Page, script: &str) {
        let ran = self.bash(script);
        let is_sound = ran.code == Some(0) && !ran.err.contains("warning") && !ran.out.contains(r#"{"error":"#);
        assert!(is_sound, "{}:\n{script}{ran:#?}", page.name);
        self.commands_run += script.matches("moirai ").count();
    }

    /// Waits for a watched run's first record, or for the address of a server, which is put on a free port.
    fn start(&mut self, line: &str) -> (Running, Option<String>) {
        let command = line.split(['#', '&']).next().unwrap().replace(" --no-open", "");
        let serves = command.starts_with("moirai serve ");
        let process =
            Running::start(self.shell(&format!("exec {command}{}", if serves { " --port 0 --no-open" } else { "" })));
        let first = process.lines.recv_timeout(PATIENCE).unwrap();
        let host = first.strip_prefix("http://").map(|rest| rest.trim_end_matches('/').to_owned());
        assert!(host.is_some() || first.starts_with(|c: char| c.is_ascii_digit()), "{line}\n{first}");
        self.commands_run += 1;
        (process, host)
    }

    /// Each command after a `$` must print what is shown, where a last line of `…` stands for the rest.
    fn session(&mut self, page: &Page, text: &str) {
        for part in format!("\n{}", text.trim_end()).split("\n$ ").skip(1) {
            let part = format!("{part}\n");
            let (command, shown) = part.split_once('\n').unwrap();
            let ran = self.bash(command);
            let printed = if shown.starts_with("error") { ran.says(1, &[]).err } else { ran.clean() };
            // The pages keep no spaces at the ends of lines.
            let printed: String = printed.lines().map(|line| format!("{}\n", line.trim_end())).collect();
            let is_shown = shown.strip_suffix("…\n").map_or(printed == shown, |start| printed.starts_with(start));
            assert!(is_shown, "{}: `{command}` prints\n{printed}", page.name);
            self.commands_run += 1;
        }
    }

    fn bash(&self, script: &str) -> Ran {
        assert_cmd::Command::from_std(self.shell(script)).timeout(PATIENCE * 5).output().unwrap().into()
    }

    fn shell(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_moirai")).parent().unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", script]).current_dir(self.folder.path(""));
        bash.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        // `N` is the part of a split sweep.
        bash.env("N", "0").env("no_proxy", "127.0.0.1");
        bash
    }
}

/// A copy, since an example may write beside a story.
fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::write(to, fs::read(from).unwrap()).unwrap() }
    }
}
