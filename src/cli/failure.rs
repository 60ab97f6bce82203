//! The ways in which a command ends early, and the exit code of each.

use std::io;
use std::path::{Path, PathBuf};

use moirai::{Call, Diagnostic, Halt, Source, Story};

use super::console;

/// The codes of errors that are in the arguments, not in the story.
const ARGUMENT_CODES: [&str; 8] =
    ["bad-amendment", "bad-override", "bad-draw", "bad-call", "bad-year", "no-entity", "no-firing", "ambiguous-name"];

pub(super) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(super) enum Failure {
    /// Something that has been said already, such as a story's errors.
    Reported,
    /// A failed read or write, or a fault with no place in a story.
    Error(String),
    /// Standard output cannot be written.
    Output(io::Error),
    /// The arguments are wrong.
    WrongCall(String),
    /// Wrong arguments, as has been said already.
    ReportedCall,
    /// A file was saved during a watched run.
    Outdated,
    /// Whoever read standard output has left, as `head` does.
    ClosedPipe,
}

impl Failure {
    /// For a failed write to standard output.
    pub(super) fn output(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Output(error),
        }
    }

    /// Reports the fault that ended a run.
    pub(super) fn fault(story: &Story, fault: &Diagnostic) -> Failure {
        Failure::errors(story.source(), std::slice::from_ref(fault))
    }

    pub(super) fn halt(story: &Story, halt: Halt) -> Failure {
        match halt {
            Halt::Fault(fault) => Failure::fault(story, &fault),
            Halt::Cancelled => Failure::Error(halt.to_string()),
        }
    }

    /// Reports errors in a story, or in what the arguments ask of it.
    pub(super) fn errors(source: &Source, errors: &[Diagnostic]) -> Failure {
        console::diagnostics(source, errors);
        if errors.iter().all(|error| is_in_the_arguments(source, error)) {
            Failure::ReportedCall
        } else {
            Failure::Reported
        }
    }

    pub(super) fn report(&self) {
        match self {
            Failure::Error(message) | Failure::WrongCall(message) => console::error(message),
            Failure::Output(error) => console::error(&format!("cannot write to standard output: {}", reason(error))),
            Failure::Reported | Failure::ReportedCall | Failure::Outdated | Failure::ClosedPipe => {}
        }
    }

    pub(super) fn exit_code(&self) -> u8 {
        match self {
            Failure::ClosedPipe | Failure::Outdated => 0,
            Failure::Reported | Failure::Error(_) | Failure::Output(_) => 1,
            Failure::WrongCall(_) | Failure::ReportedCall => 2,
        }
    }
}

pub(super) fn is_in_the_arguments(source: &Source, error: &Diagnostic) -> bool {
    ARGUMENT_CODES.contains(&error.code) || source.file_name(error.span.start) == Call::FILE
}

/// The system's words for an error, without its number.
pub(super) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(text.clone(), |(words, _)| words.to_lowercase())
}

/// Does the work for every file, also after one has failed, and fails if any did.
pub(super) fn for_each_file(paths: &[PathBuf], work: impl Fn(&Path) -> Outcome) -> Outcome {
    let failures = paths.iter().filter_map(|path| work(path).err());
    match failures.inspect(Failure::report).map(|failure| failure.exit_code()).max() {
        None | Some(0) => Ok(()),
        Some(1) => Err(Failure::Reported),
        Some(_) => Err(Failure::ReportedCall),
    }
}
