//! The command line: a host that gives the library files, a clock and a terminal.
#![allow(clippy::disallowed_methods, reason = "files and clocks belong to hosts")]

mod amend;
mod check;
mod chronicler;
mod console;
mod dap;
mod entities;
mod export;
mod failure;
pub(crate) mod files;
mod filter;
pub(crate) mod fmt;
mod formats;
mod import_map;
pub(crate) mod imports;
mod interrupt;
mod lines;
mod load;
mod lsp;
mod moment;
mod new;
mod options;
mod progress;
mod query;
mod reports;
mod rows;
mod run;
mod serve;
mod show;
mod sweep;
mod tales;
mod target;
mod trace;
mod tracery;
mod watch;
mod why;
mod wording;
mod words;

pub(crate) use load::load_quietly;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  moirai new tale                 Write tale.moi, a small story to start from
  moirai run tale.moi             Print a century of its history
  moirai run tale.moi --watch     Print it again on each save
  moirai help run                 Show a command's options and examples";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(moirai completions bash)
  moirai completions fish > ~/.config/fish/completions/moirai.fish";

/// Generates the history of a world from a story
#[derive(Parser)]
#[command(name = "moirai", bin_name = "moirai", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a story's history as it is made
    Run(run::Run),
    /// Ask the world a question, in the story's own language
    Query(query::Query),
    /// Run many seeds, and measure their worlds
    Sweep(sweep::Sweep),
    /// Find the tales in a history
    Tales(tales::Tales),
    /// Print an entity's properties, lists, family and life
    Show(show::Show),
    /// Trace a record or a value back to the calendar
    Why(why::Why),
    /// Print what a rule did, statement by statement, with its values
    Trace(trace::Trace),
    /// Change how the past of a save reads
    Amend(amend::Amend),
    /// Explore the world in a browser
    Serve(serve::Serve),
    /// Report errors and warnings, without running
    Check(check::Check),
    /// Write a world as a chronicle, a wiki, a map, a family tree or a database
    Export(export::ExportCommand),
    /// Format stories in place
    Fmt(fmt::Fmt),
    /// Draw from a table, one result a line
    Words(words::Words),
    /// Print a Tracery grammar as tables
    ImportTracery(tracery::ImportTracery),
    /// Turn a map from Azgaar's Fantasy Map Generator into a story
    ImportMap(import_map::ImportMap),
    /// Write a small commented story to start from, or copy a shipped one
    New(new::New),
    /// Serve an editor, on standard input and output
    Lsp(lsp::Lsp),
    /// Serve an editor's debugger, on standard input and output
    Dap(dap::Dap),
    /// Print the completions for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn execute(&self) -> Outcome {
        match self {
            Command::Run(run) => run.load.limits.source.with_stack(|| run.execute()),
            Command::Query(query) => query.load.limits.source.with_stack(|| query.execute()),
            Command::Sweep(sweep) => sweep.load.limits.source.with_stack(|| sweep.execute()),
            Command::Tales(tales) => tales.load.limits.source.with_stack(|| tales.execute()),
            Command::Show(show) => show.moment.load.limits.source.with_stack(|| show.execute()),
            Command::Why(why) => why.moment.load.limits.source.with_stack(|| why.execute()),
            Command::Trace(trace) => trace.load.limits.source.with_stack(|| trace.execute()),
            Command::Amend(amend) => amend.limits.source.with_stack(|| amend.execute()),
            Command::Serve(serve) => serve.load.limits.source.with_stack(|| serve.execute()),
            Command::Check(check) => check.load.limits.source.with_stack(|| check.execute()),
            Command::Export(export) => export.load.limits.source.with_stack(|| export.execute()),
            Command::Fmt(fmt) => fmt.limits.with_stack(|| fmt.execute()),
            Command::Words(words) => words.load.limits.source.with_stack(|| words.execute()),
            Command::ImportTracery(import) => import.execute(),
            Command::ImportMap(import) => import.execute(),
            Command::New(new) => new.execute(),
            Command::Dap(dap) => dap.execute(),
            Command::Lsp(lsp) => lsp.execute(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "moirai", &mut script);
                console::print(script)
            }
        }
    }
}

pub(crate) fn main() -> ExitCode {
    interrupt::outlive_size_limit();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.command.execute(),
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        Err(help) => help.print().map_err(Failure::output),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.exit_code())
        }
    }
}
