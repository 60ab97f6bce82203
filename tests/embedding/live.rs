//! Batches, watchers and draws, against what a kept history tells.

use std::collections::BTreeSet;

use moirai::{Cancel, Entry, Halt, Limits, News};

use super::*;

#[test]
fn batches_hold_what_the_kept_history_does() {
    let story = port();
    let (mut world, mut batch, mut read) = (World::new(&story, 2, UNKEPT), Batch::new(&story), vec![]);
    for _ in 0..100 {
        batch.clear();
        world.run(1, &mut batch).unwrap();
        read.extend(batch.records().map(|it| {
            let links = Vec::from_iter(it.links().map(|link| (link.range, format!("{}:{}", link.type_name, link.id))));
            let facts = (it.id(), it.year(), it.weight(), it.rule(), Vec::from_iter(it.tags()), it.is_secret());
            format!("{facts:?} {:?} {:?} {links:?}", it.text(), it.line())
        }));
    }
    let mut kept = World::new(&story, 2, KEPT);
    kept.run(100, &mut ()).unwrap();
    let wanted = kept.records().map(|it| {
        let links = Vec::from_iter(it.links().into_iter().map(|link| (link.range, link.entity.to_string())));
        let facts = (it.id(), it.year(), it.weight(), it.rule(), Vec::from_iter(it.tags()), it.is_secret());
        format!("{facts:?} {:?} {:?} {links:?}", it.text(), moirai::one_line(&it.text()))
    });
    assert_eq!(read, Vec::from_iter(wanted));
    assert!(["true)", "The crew of", "opens\\nunder"].iter().all(|part| read.iter().any(|it| it.contains(part))));
}

#[test]
fn a_batch_that_is_never_read_stops_at_the_limit_on_memory() {
    let mut limits = Limits::default();
    limits.memory_bytes = 1 << 20;
    let source = Source::new("s", "@frequency(9, EveryXYear, 1)\nevent e { record('again') }");
    let story = Story::load(source, &LoadOptions { limits, ..LoadOptions::default() }).unwrap();
    let mut batch = Batch::new(&story);
    assert_eq!(World::new(&story, 0, UNKEPT).run(u64::MAX, &mut batch), Err(Halt::Cancelled));
    assert!(batch.is_full() && batch.records().len() > 1000);
}

#[test]
fn another_thread_cancels_a_run() {
    let story = Story::load(Source::new("s", ""), &LoadOptions::default()).unwrap();
    let (mut world, mut batch, cancel) = (World::new(&story, 0, UNKEPT), Batch::new(&story), Cancel::default());
    batch.cancel_with(cancel.clone());
    let running = std::thread::spawn(move || world.run(u64::MAX, &mut batch));
    cancel.cancel();
    assert_eq!(running.join().unwrap(), Err(Halt::Cancelled));
}

#[test]
fn a_watcher_tells_each_change_once_with_its_year_and_old_value() {
    for before in 0..12 {
        let mut world = World::new(&port(), before, KEPT);
        world.run(before, &mut ()).unwrap();
        let past = world.history().filter(|(_, entry)| !matches!(entry, Entry::Year(_))).last().unwrap().0;
        let (mut watcher, mut changes, mut arrivals) = (world.watch(&["Sailor", "Ship.afloat"]).unwrap(), vec![], 0);
        for year in 0..60 {
            world.run(1, &mut ()).unwrap();
            if year % 17 == 3 {
                world
                    .call(&format!("honour(Sailor:1, 'x', 9, {year}.5, {year}%, Trade.Pilot, false)"), &mut ())
                    .unwrap();
            }
            for news in watcher.news(&world) {
                match news {
                    News::Changed(change) => changes.push(format!("{change:?}")),
                    News::Created { year, entity } => {
                        assert_eq!((year, entity.type_name()), (world.year(), "Sailor"));
                        arrivals += 1;
                    }
                }
            }
        }
        let entities = world.story().types().flat_map(|ty| world.entities(ty));
        let mut wanted = Vec::from_iter(entities.flat_map(|entity| world.changes_of(&entity)).filter(|change| {
            change.id > past && (change.entity.type_name() == "Sailor" || change.property.name() == "afloat")
        }));
        wanted.sort_by_key(|change| change.id);
        assert_eq!(changes, Vec::from_iter(wanted.iter().map(|change| format!("{change:?}"))));
        assert!(arrivals > 3 && watcher.news(&world).is_empty());
    }
}

#[test]
fn a_watch_that_cannot_be_kept_is_refused() {
    let refusal = |what| World::new(&port(), 0, KEPT).watch(&[what]).err().unwrap().to_string();
    assert!(refusal("Boat").contains("its types are Time, Ship"));
    assert!(refusal("Ship.sunk").contains("it has name, afloat"));
}

#[test]
fn draws_that_use_nothing_up_leave_the_history_alone() {
    let (mut plain, mut drawing) = (World::new(&port(), 4, KEPT), World::new(&port(), 4, KEPT));
    let mut drawn = BTreeSet::new();
    for _ in 0..40 {
        drawing.run(1, &mut ()).unwrap();
        for table in ["Bird", "Sign", "Trade"] {
            drawn.insert(drawing.draw(table, &[("$town", "Hythe")], &mut ()).unwrap());
        }
        assert!(drawing.draw("Toast", &[], &mut ()).unwrap_err().to_string().contains("$s"));
    }
    plain.run(40, &mut ()).unwrap();
    assert!(plain.records().map(|it| it.text()).eq(drawing.records().map(|it| it.text())));
    assert!(drawn.len() == 4 + 4 + 3 && drawn.contains("The Auk of Hythe"), "{drawn:?}");
}

#[test]
fn a_distinct_result_comes_once_between_the_host_and_the_story() {
    let (mut world, mut names) = (World::new(&port(), 4, UNKEPT), vec![]);
    let error = loop {
        world.run(1, &mut ()).unwrap();
        match world.draw("Name", &[], &mut ()) {
            Ok(name) => names.push(name),
            Err(error) => break error,
        }
    };
    assert_eq!(error.diagnostics[0].code, "exhausted");
    world.run(20, &mut ()).expect("a failed draw leaves the world sound");
    names.extend(world.entities(world.story().entity_type("Sailor").unwrap()).map(|sailor| world.name(&sailor)));
    assert_eq!((names.len(), BTreeSet::from_iter(&names).len()), (100, 100));
}

#[test]
fn a_draw_reads_the_world_as_it_is_now() {
    let mut world = World::new(&port(), 4, UNKEPT);
    for name in ["Kit", "Lark"] {
        world.call(&format!("rename(Sailor:1, '{name}')"), &mut ()).unwrap();
        let toast = world.draw("Toast", &[("s", name)], &mut ()).unwrap();
        assert!(toast.starts_with(&format!("To {name}, and ")), "{toast}");
    }
}

#[test]
fn literal_arguments_arrive_as_they_do_in_a_planned_call() {
    let title = "it's {Name} \\ \"x\"\n'), 1";
    let call = format!("honour(Sailor:1, {}, -3, -1.5, 40%, Trade.Pilot, true)", moirai::quote(title));
    let planning = port_with(LoadOptions { calls: vec![format!("700: {call}")], ..LoadOptions::default() });
    let (mut called, mut planned) = (World::new(&port(), 0, UNKEPT), World::new(&planning, 0, UNKEPT));
    called.call(&call, &mut ()).unwrap();
    planned.run(0, &mut ()).unwrap();
    assert_eq!(state(&called), state(&planned));
    let values = ["epithet", "luck"].map(|name| called.property(&called.entity("Sailor:1").unwrap(), name));
    assert_eq!(values, [Some(moirai::Value::Text(title)), Some(moirai::Value::Float(-1.5))]);
}
