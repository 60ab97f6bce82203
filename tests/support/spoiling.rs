//! Spoils a save as someone who meant to would, and then does all that can be done with it. The fuzzer shares this.

use std::hash::Hasher;

use moirai::export::{Export, ExportOptions};
use moirai::{Amendment, Limits, LoadOptions, Save, World, WorldOptions};

/// A body with a true first line.
pub(crate) fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let mut hash = twox_hash::XxHash64::with_seed(0);
    hash.write(body);
    [format!("moirai-save {version} {} {:016x}\n", body.len(), hash.finish()).as_bytes(), body].concat()
}

/// Tells whether the bytes gave a world.
pub(crate) fn use_it(bytes: &[u8]) -> Option<()> {
    let mut limits = Limits::default();
    (limits.steps, limits.text_bytes, limits.memory_bytes) = (20_000, 4096, 64 << 20);
    let save = Save::read(bytes).ok()?;
    let story =
        save.story(&LoadOptions { limits, ..LoadOptions::default() }).map_err(|error| error.to_string()).ok()?;
    let mut world = World::restore(&story, WorldOptions::default(), &mut ()).ok()?;
    for record in world.records() {
        drop((record.links(), record.is_secret(), world.why_record(record.id(), 4).map(|why| why.lines())));
    }
    for entity in story.types().flat_map(|ty| world.entities(ty)) {
        drop((world.life(&entity), world.changes_of(&entity).map(|it| world.describe_change(&it)).collect::<Vec<_>>()));
    }
    drop((world.until(world.first_year()).map(|then| then.stats()), world.report()));
    let export = Export::new(&world, ExportOptions::default(), |_| true);
    export.json(&mut std::io::sink()).ok()?;
    if world.run(3, &mut ()).is_ok() {
        Save::read(&world.save().expect("it is sound")).expect("it has just been written");
    }
    // A save may claim any number of years, and a rewind runs them.
    if save.years() < 100 {
        drop(save.rewind(world.first_year().saturating_add(save.years() as i64 - 1), limits, &mut ()));
    }
    drop((save.carries_on(&save), save.amend(&[Amendment::Hide(1)], limits)));
    Some(())
}
