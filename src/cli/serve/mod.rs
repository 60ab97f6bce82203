//! `moirai serve`: gives the explorer's server a story on disk.

mod story;
mod vault;

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use clap::Args;
use moirai::api::types::Settings;
use moirai::api::{Session, SessionOptions};
use moirai::{Save, Story};

use self::story::{Origin, StoryFiles};
use self::vault::SaveOnDisk;
use super::failure::{Failure, Outcome, reason};
use super::imports::FileLoader;
use super::load::{LoadArgs, Refusal};
use super::options::WorldArgs;
use super::{console, files};
use crate::serve::{Authority, Server};

const EXAMPLES: &str = "\
Examples:
  moirai serve tale.moi
  moirai serve tale.moi --seed dragon --years 500
  moirai serve camp.moisave --story tale.moi --years 50
  moirai serve tale.moi --port 0 --no-open";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Serve {
    /// The story's file, a save, or - for standard input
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
        let (limits, stamp) = (self.load.limits.get(), vault::stamp(&self.story));
        let (source, save) = self.load.open(&self.story)?;
        let save = save.map(|save| save.replayed(limits, &mut ())).transpose()?;
        let plan = self.world.plan(save.as_ref());
        let years = u32::try_from(plan.years.saturating_add(save.as_ref().map_or(0, Save::years)))
            .map_err(|_| Failure::WrongCall(format!("the explorer runs at most {} years", u32::MAX)))?;
        // A broken story is served too, since it can be mended in the page.
        let loader = FileLoader::new(&self.story, limits.source_bytes, &|_| {});
        let revision = self.load.resume.revision.as_ref();
        let loaded = match save.as_ref().map(|save| (save, revision)) {
            Some((save, Some(path))) => self.load.against(path, save),
            Some((save, None)) => save.story(&self.load.options(&loader)).map_err(Refusal::from),
            None => Story::load(source.clone(), &self.load.options(&loader)).map_err(Refusal::from),
        };
        match loaded {
            Ok(story) => console::warnings(&story),
            Err(Refusal::Faulty(error)) => console::diagnostics(&error.source, &error.diagnostics),
            Err(refusal) => return Err(refusal.into()),
        }

        let vault = SaveOnDisk::new(&self.story, save.clone().map(|save| (save, stamp)), limits);
        let origin = match revision {
            Some(path) if files::is_stdin(path) || !path.is_file() => {
                return Err(Failure::WrongCall("--story must be a file, for the explorer to edit".into()));
            }
            Some(_) => Origin::File,
            None if save.is_some() => Origin::Save(vault.clone()),
            None if files::is_stdin(&self.story) || !self.story.is_file() => Origin::Pipe(source),
            None => Origin::File,
        };
        let mut options = SessionOptions::new(super::reports::clock);
        let params = save.iter().flat_map(Save::params).chain(&self.load.set).cloned().collect();
        let (calls, drop_pending) = (self.load.call.clone(), self.load.resume.drop_pending.clone());
        options.settings = Settings { seed: self.world.seed_as_written(&plan), years, params, calls };
        (options.limits, options.drop_pending) = (limits, drop_pending);
        options.disk = Some(Box::new(StoryFiles { path: revision.unwrap_or(&self.story).clone(), limits, origin }));
        options.vault = Some(Box::new(vault));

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
