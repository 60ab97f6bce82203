//! A history that is read between its deeds.

use moirai::World;

use crate::{KEPT, port};

/// All that the growing parts of the index tell.
fn reading(world: &World) -> Vec<String> {
    let mut told = vec![];
    for entity in world.story().types().flat_map(|ty| world.entities(ty)) {
        told.extend(world.records_of(&entity).map(|record| format!("{entity} {} {record}", record.id())));
        told.extend(world.changes_of(&entity).map(|change| format!("{change:?}")));
        told.push(format!("{:?} {}", world.entities_named(&world.name(&entity)), world.life(&entity)));
    }
    told.push(format!("{:?}", world.entities_named("Kit")));
    let causes = (1..=world.stats().records).map(|id| format!("{:?}", world.why_record(id, 9).unwrap().steps));
    told.into_iter().chain(causes).collect()
}

#[test]
fn it_reads_as_one_that_is_read_only_at_the_end() {
    // Quiet years write over one another, and a long stretch has the lists sorted again.
    let step = |world: &mut World, at: u64| match at % 3 {
        0 => world.run(if at == 21 { 90 } else { at % 4 }, &mut ()).unwrap(),
        1 => world
            .call(&format!("rename(Sailor:{}, '{}')", 1 + at % 4, ["Kit", "Jo"][at as usize % 2]), &mut ())
            .unwrap(),
        _ => world.call("sign_on()", &mut ()).unwrap(),
    };
    let story = port();
    let mut read = World::new(&story, 9, KEPT);
    for last in 0..40 {
        step(&mut read, last);
        let mut unread = World::new(&story, 9, KEPT);
        (0..=last).for_each(|at| step(&mut unread, at));
        assert_eq!(reading(&read), reading(&unread), "after step {last}");
    }
    assert!(read.entities_named("Kit").len() > 1);
}
