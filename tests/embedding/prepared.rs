//! Calls, queries and draws that are prepared once and given values.

use moirai::{LoadError, LoadOptions, Save, Source, Story, Value, World};

use crate::{KEPT, UNKEPT, port, port_with, state};

fn load(text: &str) -> Story {
    Story::load(Source::new("tale.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn entity(world: &World, id: &str) -> Value<'static> {
    Value::Entity(world.entity(id).unwrap())
}

fn refusal<T>(result: Result<T, Box<LoadError>>) -> String {
    let error = result.err().expect("it is refused").diagnostics.remove(0);
    format!("{}: {}", error.code, error.message)
}

#[test]
fn a_call_is_logged_as_text_that_makes_the_same_world() {
    let story = port();
    let (honour, mut world) = (story.prepare_call("honour").unwrap(), World::new(&story, 3, KEPT));
    world.run(4, &mut ()).unwrap();
    let titles = ["it's {Name} \\ \"x\" '), 1", "a\nb\t\u{a0}}", "", "Sailor:1"].map(Value::Text);
    for title in titles.into_iter().chain([Value::Null]) {
        for (luck, health) in [(-1.5, 0.0), (3.0, 12.5), (1.25e-9, 100.0), (6e22, 40.0)] {
            let (sailor, trade) = (entity(&world, "Sailor:2"), Value::Enum("Pilot"));
            let (luck, health) = (Value::Float(luck), Value::Percentage(health));
            let values = [sailor, title.clone(), Value::Number(-3), luck, health, trade, Value::Bool(true)];
            assert!(world.call_with(&honour, &values, &mut ()).unwrap().completed);
            assert_eq!(world.query("Sailor:2.luck").unwrap().value(), values[3]);
        }
    }
    let calls = world.calls().iter().map(ToString::to_string).collect();
    let mut again = World::new(&port_with(LoadOptions { calls, ..LoadOptions::default() }), 3, KEPT);
    again.run(4, &mut ()).unwrap();
    assert_eq!(state(&again), state(&world));
    assert!(again.save().unwrap() == world.save().unwrap());
}

#[test]
fn a_call_tells_whether_it_completed_and_what_it_created() {
    let story = load(
        "entity Ship {}
         entity Town { prop size: number }
         event sack { pick Town $t: (size > 9) }
         event found($size: number) {
             create Town $t { size := $size }
             sack()
             if $size > 1 { found($size - 1) }
             pick Town $other: (size = 3, $size = 3)
         }
         trigger port {
             when created Town $t
             create Ship $s
             pick Town $none: (size < 0)
         }",
    );
    let (found, mut world) = (story.prepare_call("found").unwrap(), World::new(&story, 1, UNKEPT));
    let mut call = |size| {
        let called = world.call_with(&found, &[Value::Number(size)], &mut ()).unwrap();
        (called.completed, Vec::from_iter(called.created.iter().map(ToString::to_string)).join(" "))
    };
    assert_eq!(call(1), (false, "Ship:1 Town:1".into()));
    // All that it sets off stops, and it does not.
    assert_eq!(call(3), (true, "Ship:2 Ship:3 Ship:4 Town:2 Town:3 Town:4".into()));
}

#[test]
fn a_query_follows_its_values_and_the_world() {
    let story = port();
    let variables = [("$least", "number"), ("trade", "Trade"), ("but", "Sailor"), ("name", "string")];
    let text = "count Sailor $s: (fame >= $least, trade != $trade, $s != $but, name != $name)";
    let (query, mut world) = (story.prepare_query(text, &variables).unwrap(), World::new(&story, 3, UNKEPT));
    let mut counts = std::collections::BTreeSet::new();
    for round in 0..200 {
        world.run(u64::from(round % 8 == 0) * 3, &mut ()).unwrap();
        let (least, trade, but) = (round / 50, ["Fisher", "Pilot"][round as usize / 4 % 2], 1 + round / 2 % 2);
        let name = if round % 2 == 0 { world.name(&world.entity("Sailor:3").unwrap()) } else { "Nobody".into() };
        let values =
            [Value::Number(least), Value::Text(trade), entity(&world, &format!("Sailor:{but}")), Value::Text(&name)];
        let written = text.replace("$least", &least.to_string()).replace("$trade", &format!("Trade.{trade}"));
        let written = written.replace("$but", &format!("Sailor:{but}")).replace("$name", &moirai::quote(&name));
        let answer = world.ask_with(&query, &values, &mut ()).unwrap();
        assert_eq!(answer.value(), world.query(&written).unwrap().value(), "{written}");
        assert!(world.ask(answer.query(), &mut ()).is_err());
        counts.insert(format!("{answer:?}"));
    }
    assert!(counts.len() > 2, "{counts:?}");
}

#[test]
fn text_stays_text_in_a_draw_and_a_rewind_makes_the_draw_again() {
    let story = load(
        "enum Mood { Very_Glad, Sad }
         entity Person {}
         @start event first { create Person $p: 'Tom' }
         event rename($p: Person) { set $p.name = 'Thomas' }
         @distinct table Tag { 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h' }
         table Hail($n: float, $mood: Mood) { '{$who} and {$p} are {$mood} {$n * 2} {Tag}' }
         @frequency(1, EveryXYear, 1) event tagging { record('{Tag}') }",
    );
    let hail = story.prepare_draw("Hail", &[("who", "string"), ("p", "Person"), ("mood", "Mood"), ("n", "number")]);
    let (hail, mut world) = (hail.unwrap(), World::new(&story, 1, KEPT));
    world.call("rename(Tom)", &mut ()).unwrap();
    for who in ["Tom", "Person:1"] {
        let values = [Value::Text(who), entity(&world, "Person:1"), Value::Text("Very_Glad"), Value::Number(4)];
        let text = world.draw_with(&hail, &values, &mut ()).unwrap();
        assert!(text.starts_with(&format!("{who} and Thomas are Very Glad 8")), "{text}");
    }
    world.run(5, &mut ()).unwrap();
    let early = world.save().unwrap();
    world.run(1, &mut ()).unwrap();
    let late = Save::read(&world.save().unwrap()).unwrap();
    assert!(late.rewind(5, story.limits(), &mut ()).unwrap().to_bytes() == early);
}

#[test]
fn what_does_not_fit_is_refused_and_changes_nothing() {
    let story = port();
    assert_eq!(refusal(story.prepare_call("honor")), "bad-call: the story has no event `honor`");
    assert_eq!(
        refusal(story.prepare_query("$s", &[("s", "Sailer")])),
        "bad-value: the story has no type `Sailer`, for `$s`"
    );
    assert_eq!(refusal(story.prepare_query("$s", &[("s", "bool"); 2])), "bad-value: `$s` is declared twice");
    assert!(refusal(story.prepare_draw("Toast", &[])).starts_with("missing-context"));

    let (honour, mut world) = (story.prepare_call("honour").unwrap(), World::new(&story, 3, KEPT));
    let mut later = World::new(&story, 3, UNKEPT);
    world.run(0, &mut ()).unwrap();
    later.run(90, &mut ()).unwrap();
    let (before, name) = (world.save().unwrap(), world.name(&world.entity("Sailor:1").unwrap()));
    let one = Value::Number(1);
    let fitting =
        [entity(&world, "Sailor:1"), Value::Null, one.clone(), one.clone(), one, Value::Null, Value::Bool(true)];
    for (at, value, wanted) in [
        (0, Value::Text(&name), "`$s: Sailor` of `honour` cannot be text"),
        (0, entity(&later, "Ship:1"), "cannot be Ship:1"),
        (0, entity(&later, "Sailor:9"), "Sailor:9, which this world does not hold"),
        (1, Value::Text("a\0"), "a text with a NUL"),
        (2, Value::Float(1.5), "cannot be the float 1.5"),
        (3, Value::Float(f64::NAN), "cannot be NaN"),
        (4, Value::Number(101), "cannot be 101"),
        (5, Value::Text("Cook"), "cannot be `Cook`"),
        (6, Value::Null, "cannot be `null`"),
    ] {
        let mut values = fitting.clone();
        values[at] = value;
        let found = refusal(world.call_with(&honour, &values, &mut ()));
        assert!(found.starts_with("bad-value") && found.ends_with(wanted), "{found}");
    }
    assert!(refusal(world.call_with(&honour, &[], &mut ())).ends_with("takes 7 values, but is given 0"));
    assert!(refusal(World::new(&port(), 3, KEPT).call_with(&honour, &fitting, &mut ())).ends_with("another story"));
    assert!(world.save().unwrap() == before);
}
