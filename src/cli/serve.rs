//! `moirai serve`: gives the explorer's server a story on disk.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clap::Args;
use moirai::api::types::{self, FailureCode, Settings};
use moirai::api::{Disk, Session, SessionOptions};
use moirai::{Limits, LoadOptions, Loader, Save, Source, Story};

use super::failure::{Failure, Outcome, reason};
use super::imports::FileLoader;
use super::load::{self, LoadArgs, Refusal};
use super::options::WorldArgs;
use super::target::{self, Target};
use super::{console, files};
use crate::serve::{Authority, Server};

const EXAMPLES: &str = "\
Examples:
  moirai serve tale.moi
  moirai serve tale.moi --seed dragon --years 500
  moirai serve tale.moi --port 0 --no-open";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Serve {
    /// The story's file, or - for standard input
    story: PathBuf,
    /// The port on 127.0.0.1, or 0 for any that is free
    #[arg(long, default_value_t = 6647)]
    port: u16,
    /// Also answer a proxy of yours under this name, with any port that the browser shows (repeatable)
    #[arg(long, value_name = "NAME[:PORT]")]
    allow_host: Vec<Authority>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

impl Serve {
    pub(super) fn execute(&self) -> Outcome {
        let limits = self.load.limits.get();
        let (source, save) = self.load.open(&self.story)?;
        let save = save.map(|save| save.replayed(limits, &mut ())).transpose()?;
        let plan = self.world.plan(save.as_ref());
        let saved_params = save.iter().flat_map(Save::params).cloned().collect::<Vec<_>>();
        let years = u32::try_from(plan.years.saturating_add(save.as_ref().map_or(0, Save::years)))
            .map_err(|_| Failure::WrongCall(format!("the explorer runs at most {} years", u32::MAX)))?;
        // A pipe gives its text only once.
        let revision = self.load.resume.revision.as_ref();
        let is_fixed = revision.is_none() && (save.is_some() || files::is_stdin(&self.story) || !self.story.is_file());
        let (path, fixed) = (revision.unwrap_or(&self.story).clone(), is_fixed.then_some(source));
        let disk = StoryFiles { path, limits, fixed, save: save.clone().filter(|_| is_fixed) };
        let (params, calls) = (self.load.set.clone(), self.load.call.clone());
        // A broken story is served too, since it can be mended in the page.
        _ = disk.read(&mut |source, options| {
            let options = LoadOptions { params: params.clone(), calls: calls.clone(), ..options };
            let loaded = match &save {
                Some(save) if is_fixed => save.story(&options),
                Some(save) => save.revise(source, &options),
                None => Story::load(source, &options),
            };
            match loaded {
                Ok(story) => console::warnings(&story),
                Err(error) => console::diagnostics(&error.source, &error.diagnostics),
            }
        });
        let mut options = SessionOptions::new(super::reports::clock);
        let (seed, params) = (self.world.seed_as_written(&plan), saved_params.into_iter().chain(params).collect());
        options.settings = Settings { seed, years, params, calls };
        (options.limits, options.save) = (limits, save);
        options.disk = Some(Box::new(disk));

        let server = Server::bind(self.port).map_err(|error| self.unbound(&error))?;
        console::print(server.address() + "\n")?;
        if !self.no_open && open::that_detached(server.address()).is_err() {
            console::warning("cannot start a browser: open that address in one");
        }
        // JSON doubles quotes and line ends.
        let most_bytes = limits.source_bytes.saturating_mul(2).saturating_add(64 << 10);
        let proxies = self.allow_host.iter().cloned().chain(editors_proxy(server.port())).collect();
        let served = server.serve(Session::new(options), proxies, most_bytes, self.load.limits.source.stack_bytes());
        served.map_err(|error| Failure::Error(format!("cannot serve: {}", reason(&error))))
    }

    fn unbound(&self, error: &io::Error) -> Failure {
        let why = if error.kind() == ErrorKind::AddrInUse { "it is in use".into() } else { reason(error) };
        let port = self.port;
        Failure::Error(format!("cannot listen on port {port}: {why}; give another with --port, or --port 0 for any"))
    }
}

/// code-server and Coder tell the programs in their terminals where a port is forwarded to.
fn editors_proxy(port: u16) -> Option<Authority> {
    let pattern = std::env::var("VSCODE_PROXY_URI").ok().filter(|it| it.contains("://"))?;
    pattern.replace("{{port}}", &port.to_string()).parse().ok()
}

struct StoryFiles {
    path: PathBuf,
    limits: Limits,
    /// The story, if it is not in a file that can be read again.
    fixed: Option<Source>,
    /// The save that it is in, which then gives its imports too.
    save: Option<Save>,
}

impl StoryFiles {
    fn source(&self, path: &Path) -> Result<Source, types::Failure> {
        load::source(path, self.limits.source_bytes).map_err(|refusal| match refusal {
            Refusal::Unreadable(message) | Refusal::NoSave(_, message) => {
                types::Failure::new(FailureCode::File, message)
            }
            Refusal::Faulty(error) => error.into(),
        })
    }
}

impl Disk for StoryFiles {
    fn read(&self, work: &mut dyn FnMut(Source, LoadOptions)) -> Result<(), types::Failure> {
        let source = self.fixed.clone().map_or_else(|| self.source(&self.path), Ok)?;
        let loader = FileLoader::new(&self.path, self.limits.source_bytes, &|_| {});
        let (save, loader): (_, &dyn Loader) = (self.save.as_ref(), &loader);
        let loader = Some(save.map_or(loader, |save| save));
        work(source, LoadOptions { limits: self.limits, loader, ..LoadOptions::default() });
        Ok(())
    }

    fn create(&self, name: &str, text: &str) -> Result<(), types::Failure> {
        let refusal = |code, why: &str| types::Failure::new(code, format!("{name} was not saved: {why}"));
        if self.fixed.is_some() {
            return Err(refusal(FailureCode::File, "the story has no folder of its own"));
        }
        target::create_under(files::folder(&self.path), Path::new(name), text).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => refusal(FailureCode::Conflict, "a file of that name is there already"),
            _ => refusal(FailureCode::File, &reason(&error)),
        })
    }

    fn replace(&self, name: &str, old: &str, new: &str) -> Result<(), types::Failure> {
        let refusal = |code, why: &str| types::Failure::new(code, format!("{name} was not saved: {why}"));
        let path = match name == files::name(&self.path) {
            _ if self.save.is_some() => return Err(refusal(FailureCode::File, "it is part of a saved world")),
            true if self.fixed.is_some() => return Err(refusal(FailureCode::File, "it is not a story's file")),
            true => &self.path,
            false => Path::new(name),
        };
        // What could be read of a file that is not text is not all that it holds.
        self.source(path)?;
        let unwritten = |error| refusal(FailureCode::File, &reason(&error));
        // The slow part comes before the last look, so that an outside save has no time to slip between.
        let draft = Target::story(path, true).draft_of(new.as_bytes()).map_err(unwritten)?;
        if !self.source(path).is_ok_and(|source| source.text() == old) {
            return Err(refusal(FailureCode::Conflict, "it has changed on disk"));
        }
        draft.commit().map_err(unwritten)
    }
}
