//! Runs the real binary, and reads both of its streams and its exit code.
#![allow(clippy::disallowed_methods, reason = "these tests read files and wait on processes")]

mod call;
mod check;
mod data;
#[cfg(unix)]
mod drafts;
mod filters;
mod fmt;
mod formats;
mod help;
mod import_map;
mod imports;
mod input;
mod limits;
#[cfg(unix)]
mod manual;
mod new;
mod query;
mod reports;
mod run;
mod saves;
mod serve;
mod show;
mod spoilt;
mod stories;
mod streams;
mod sweep;
mod tales;
mod trace;
mod tracery;
mod watch;
mod why;
mod words;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A story whose history owes nothing to luck.
const FIXED: &str = "\
param realm = 'Mercia'
entity Person { prop crowned: bool }
@start
@tag('birth')
event births {
    create Person $a: 'Ada'
    create Person $b: 'Bram'
    record('{$a.name} is born', 0.5)
    record('{$b.name} is born', 0.5)
}
@frequency(1, EveryXYear, 1)
event years {
    pick Person $a: (id = 1)
    pick Person $b: (id = 2)
    match #Time.year {
        1 => record('{$a.name} meets {$b.name}', 2, 'love', 'court')
        2 => {
            set $a.crowned = true
            set $a.name = 'Queen Ada'
            record('{$a.name} rules {realm}', 5, 'court')
        }
        3 => record('It rains')
    }
}
";

const FIXED_HISTORY: &str =
    "0: Ada is born\n0: Bram is born\n1: Ada meets Bram\n2: Queen Ada rules Mercia\n3: It rains\n";

/// A story that prints a large random number each year.
const DICE: &str = "@frequency(1, EveryXYear, 1)\nevent throw { record('{random(1000000000)}') }\n";

/// A story of one event, which runs at the start.
fn at_start(body: &str) -> String {
    format!("@start\nevent only {{\n{body}\n}}\n")
}

/// A temporary folder in which the binary runs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `tale.moi`.
    fn of(story: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::new();
        folder.write("tale.moi", story);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The arguments are separated by spaces. A `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
        command
    }

    fn moirai(&self, arguments: &str) -> Ran {
        self.piping("", arguments)
    }

    fn piping(&self, input: impl Into<Vec<u8>>, arguments: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.write_stdin(input).timeout(PATIENCE).output().unwrap().into()
    }
}

/// Only a hang should take this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// Standard output, of a run that succeeded and had nothing else to say.
    #[track_caller]
    fn clean(self) -> String {
        assert!(self.code == Some(0) && self.err.is_empty(), "{self:#?}");
        self.out
    }

    /// Checks the exit code, and that standard error holds each of the phrases.
    #[track_caller]
    fn says(self, code: i32, phrases: &[&str]) -> Ran {
        assert!(self.code == Some(code) && phrases.iter().all(|phrase| self.err.contains(phrase)), "{self:#?}");
        self
    }

    /// The same, for a run that gave no result.
    #[track_caller]
    fn refuses(self, code: i32, phrases: &[&str]) {
        assert_eq!(self.says(code, phrases).out, "");
    }
}

/// A process that is still running, and is killed with the test.
struct Running {
    child: Child,
    /// From both of its streams.
    lines: Receiver<String>,
}

impl Running {
    fn start(mut command: Command) -> Running {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Running { child, lines: lines_of(reader) }
    }

    /// Gives the lines before the next one that holds the phrase.
    #[track_caller]
    fn wait_for(&self, phrase: &str) -> Vec<String> {
        let mut before = vec![];
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(phrase) => return before,
                Ok(line) => before.push(line),
                Err(error) => panic!("{error}, with no {phrase:?} in {before:#?}"),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines_of(reader: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}

/// The text as each kind of editor saves it.
fn saved_forms(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let ending = |end| text.replace('\n', end).into_bytes();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), ending("\r\n"), ending("\r"), marked.clone().into_bytes()]
}
