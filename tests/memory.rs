//! What a world allocates once it is steady.

#[path = "support/counting.rs"]
mod counting;
#[path = "support/printer.rs"]
mod printer;

use moirai::{LoadOptions, Source, Story, World, WorldOptions};
use printer::Printer;

/// A fixed cast that does some of everything each year.
const BUSY: &str = "
    enum Mood { Calm, Cross }
    entity Inn { prop guests: [Person] }
    entity Person { prop coin: number, prop mood: Mood, prop inn: Inn, prop motto: string, prop parent1: Person }
    table Drink { 'ale', 'eel broth' }
    table Toast { '{$p} lifts {Drink|a}', '{$p} spills it' if $p.coin > 5 }
    @start
    event opening {
        repeat(5) { create Inn $i }
        repeat(60) { create Person $p: 'Guest {random(1000)}' }
    }
    event toast($p: Person) {
        var $line = '{Toast}!'
        mark($p)
        schedule($p, #Time.year + random(1, 4)) { record('{$line} {$self.inn.guests}') }
    }
    @frequency(10, EveryXYear, 1)
    event visit {
        pick Inn $i
        pick Person $p: (inn != $i, since_last($p) > 0)
        pick Person $rich: (inn != $i) by coin
        assert(related($p, $p, 12))
        if $p.inn { remove($p.inn.guests, $p) }
        add($i.guests, $p)
        set $p.inn = $i
        set $p.coin = random(100) + count Person $q: (inn = $i, coin > $rich.coin - 9)
        set $p.motto = MOTTO
        toast($p)
    }
    trigger sulk {
        when Person $p: (coin < $old.coin)
        set $p.mood = random(Mood)
    }";

fn warmed(text: &str, keep_history: bool, years: u64) -> (World, Printer) {
    let story = Story::load(Source::new("story.moi", text), &LoadOptions::default()).unwrap();
    let mut world = World::new(&story, 1, WorldOptions { keep_history, ..WorldOptions::default() });
    let mut printer = Printer::new();
    world.run(years, &mut printer).unwrap();
    (world, printer)
}

/// How many of so many more years allocate at all.
fn years_that_allocate((mut world, mut printer): (World, Printer), years: usize) -> usize {
    let allocates = |_: &usize| {
        let before = counting::so_far().allocations;
        world.run(1, &mut printer).unwrap();
        counting::so_far().allocations > before
    };
    (0..years).filter(allocates).count()
}

#[test]
fn steady_years_allocate_nothing() {
    let busy = BUSY.replace("MOTTO", "'{Drink|cap}'");
    for (text, warm_up) in [(&*busy, 600), (include_str!("../benches/worlds/market.moi"), 100)] {
        // By luck a queue may still grow longer than it has ever been, or an index wake.
        let years = years_that_allocate(warmed(text, false, warm_up), 100);
        assert!(years <= 2, "{years} years of 100 allocated");
    }
}

#[test]
fn a_growing_world_and_its_history_allocate_only_new_chunks() {
    let years = years_that_allocate(warmed(include_str!("../benches/worlds/valley.moi"), true, 2000), 1000);
    // Its tables, indexes and ledger each grow by doubling, about once in these years.
    assert!(years <= 50, "{years} years of 1,000 allocated");
}

#[test]
fn a_plain_run_forgets_its_history_and_its_old_strings() {
    let text = BUSY.replace("MOTTO", "'Motto number {random(1000000000)}, which nobody ever had before'");
    let (mut world, mut printer) = warmed(&text, false, 300);
    let before = counting::so_far().bytes_held;
    // The mottoes of these years alone come to 1.6 MB.
    world.run(3000, &mut printer).unwrap();
    let growth = counting::so_far().bytes_held - before;
    assert!(growth < 600_000, "{growth} bytes more");
}
