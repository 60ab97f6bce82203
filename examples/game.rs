//! A small game round a live world. Each line of its input is a turn: `found NAME`, `wall NAME`, `visit NAME` or `wait`.
//!
//! `cargo run --example game -- [SAVE]` goes on from the save if there is one, and writes it when the input ends.
#![allow(clippy::disallowed_methods, reason = "a host reads files")]

use std::error::Error;
use std::io::{self, BufRead, ErrorKind, Write};
use std::process::ExitCode;
use std::{env, fs};

use moirai::{Batch, Host, LoadOptions, Save, Source, Story, Value, World, WorldOptions};

const STORY: &str = include_str!("game.moi");

struct Difficulty(i64);

impl Host for Difficulty {
    fn answer<'a>(&'a mut self, function: &str, _: &[Value<'a>]) -> Option<Value<'a>> {
        (function == "cruelty").then_some(Value::Number(self.0))
    }
}

/// Gives the save to go on from.
fn play(text: &str, save: Option<&[u8]>, input: impl BufRead, out: &mut impl Write) -> Result<Vec<u8>, Box<dyn Error>> {
    let (source, options) = (Source::new("game.moi", text), LoadOptions::default());
    let story = match save {
        Some(bytes) => Save::read(bytes)?.revise(source, &options)?,
        None => Story::load(source, &options)?,
    };
    let seed = story.saved().map_or(7, Save::seed);
    let (mut world, mut batch) = (World::savable(&story, seed, WorldOptions::default()), Batch::new(&story));
    world.survive_faults(true);
    world.keep_years(Some(200))?;
    story.adjustments().iter().try_for_each(|change| writeln!(out, "Since you last played, {change}"))?;

    let (found, wall) = (story.prepare_call("found")?, story.prepare_call("wall")?);
    let larger = story.prepare_query("count Town $t: (people > $town.people)", &[("town", "Town")])?;
    let greeting = story.prepare_draw("Greeting", &[("town", "Town"), ("player", "string")])?;

    world.run(0, &mut batch)?;
    for line in input.lines() {
        let line = line?;
        let (verb, name) = line.split_once(' ').unwrap_or((&line, ""));
        match (verb, world.entities_named(name).pop().map(Value::Entity)) {
            ("wait", _) => world.queue_years(10),
            ("found", None) if !name.is_empty() => {
                let called = world.call_with(&found, &[Value::Text(name)], &mut batch)?;
                writeln!(out, "You now hold {}", called.created[0])?;
            }
            ("wall", Some(town)) => {
                if !world.call_with(&wall, &[town], &mut batch)?.completed {
                    writeln!(out, "No town can spare its masons")?;
                }
            }
            ("visit", Some(town)) => {
                let cheer = world.draw_with(&greeting, &[town.clone(), Value::Text("Tom")], &mut batch)?;
                let is_largest = !world.ask_with(&larger, &[town], &mut batch)?.holds();
                writeln!(out, "{cheer}{}", if is_largest { ". No town is larger" } else { "" })?;
            }
            _ => writeln!(out, "You can wait, found a new town, or wall or visit one")?,
        }
        // With a screen, each slice would be a frame, and the player's deeds would wait until this is over.
        while !world.run_slice(2000, &mut (&mut batch, &mut Difficulty(25)))? {}
        batch.warnings().iter().try_for_each(|it| writeln!(out, "Please report this: {}", it.message))?;
        batch.records().filter(|record| !record.is_secret()).try_for_each(|record| writeln!(out, "{record}"))?;
        batch.clear();
    }
    Ok(world.save()?)
}

fn play_from(path: Option<String>) -> Result<(), Box<dyn Error>> {
    let save =
        path.as_ref().map(fs::read).filter(|read| !read.as_ref().is_err_and(|it| it.kind() == ErrorKind::NotFound));
    let save = play(STORY, save.transpose()?.as_deref(), io::stdin().lock(), &mut io::stdout())?;
    let Some(path) = path else { return Ok(()) };
    // A write that fails must leave the earlier save.
    let draft = format!("{path}.draft");
    fs::write(&draft, save)?;
    Ok(fs::rename(draft, path)?)
}

fn main() -> ExitCode {
    play_from(env::args().nth(1))
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn a_game_goes_on_from_its_save_and_takes_a_patch() {
    let session = |story: &str, save: Option<&[u8]>, input: &str| {
        let mut out = vec![];
        let save = play(story, save, input.as_bytes(), &mut out).unwrap();
        (String::from_utf8(out).unwrap(), save)
    };
    let (early, late) =
        ("found {Tom}'s\nwall {Tom}'s\nwait\n", "wait\nwait\nwait\nwall {Tom}'s\nvisit {Tom}'s\nvisit Rome\n");
    let (first, save) = session(STORY, None, early);
    assert!(
        first.starts_with("You now hold Town:3\n") && first.contains("0: {Tom}'s is founded\nNo town can"),
        "{first}"
    );
    let (second, _) = session(STORY, Some(&save), late);
    assert!(
        second.contains(" wall {Tom}'s\n") && second.contains(" Tom") && second.ends_with("visit one\n"),
        "{second}"
    );
    assert_eq!(session(STORY, None, &format!("{early}{late}")).0, first + &second);

    let (patched, _) = session(&STORY.replace("Masons", "Builders"), Some(&save), late);
    assert_eq!(
        patched,
        format!("Since you last played, the event `wall` is edited\n{}", second.replace("Masons", "Builders"))
    );

    let (faulty, _) = session(&STORY.replace("/ 100", "/ (cruelty() - 25)"), None, "wait\nwait\nwait\nfound Ely\n");
    assert!(
        faulty.contains("Please report this: division by zero") && faulty.ends_with("30: Ely is founded\n"),
        "{faulty}"
    );
}
