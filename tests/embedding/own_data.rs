//! What a game brings to a world: answers for `@host` functions, and entities of its own.

use moirai::{Halt, Host, Limits, Value};

use super::*;

fn live() -> Story {
    load(include_str!("live.moi"))
}

/// Gives these in turn, and notes what it is asked.
struct Game(Vec<Option<Value<'static>>>, Vec<String>);

impl Host for Game {
    fn answer<'a>(&'a mut self, function: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        self.1.push(format!("{function}{arguments:?}"));
        self.0.rotate_left(1);
        self.0.last()?.clone()
    }
}

fn game<const N: usize>(prices: [Option<i64>; N]) -> Game {
    Game(prices.map(|price| price.map(Value::Number)).into(), vec![])
}

#[test]
fn the_game_answers_or_else_the_body_does() {
    let story = live();
    let (mut world, mut batch, mut game) = (World::new(&story, 1, UNKEPT), Batch::new(&story), game([Some(23), None]));
    world.run(2, &mut (&mut batch, &mut game)).unwrap();
    assert_eq!(lines(&batch), ["1 1: grain sells at 23, or 100 a sack", "2 2: grain sells at 24, or 90.91 a sack"]);
    assert_eq!(game.1, [r#"price[Text("grain"), Number(10)]"#, r#"price[Text("grain"), Number(23)]"#]);
    assert!(story.host_functions().into_iter().eq(["price"]) && !story.rule_names().contains("host edit"));
}

#[test]
fn methods_deeds_texts_and_entities_are_asked_for_too() {
    let story = load(
        "entity Town { @host function rival(): Town { null } }
        @host function cheer($words: string) { record('No game hears {$words}') }
        @host function player(): string { 'nobody' }
        table Hail { 'Hail, {player()}' }
        @start event e {\n create Town $a\n create Town $b\n cheer('{$a.rival()}, {Hail}')\n cheer('again') }",
    );
    let mut world = World::new(&story, 1, KEPT);
    world.run(0, &mut ()).unwrap();
    assert_eq!(chronicle(&world), ["0: No game hears unknown, Hail, nobody", "0: No game hears again"]);
    let town = Value::Entity(world.entity("Town:2").unwrap());
    let mut game = Game(vec![Some(town), Some(Value::Text("{Tom}")), None, Some(Value::Null)], vec![]);
    let mut world = World::new(&story, 1, KEPT);
    world.run(0, &mut game).unwrap();
    assert_eq!(chronicle(&world), ["0: No game hears Town 2, Hail, {Tom}"]);
    assert!(game.1[0].starts_with("Town.rival[Entity(") && story.warnings().is_empty(), "{:?}", story.warnings());
    assert_eq!(world.draw("Hail", &[], &mut Game(vec![Some(Value::Text("Ann"))], vec![])).unwrap(), "Hail, Ann");
}

#[test]
fn an_answer_that_does_not_fit_is_a_fault() {
    let halt = World::new(&live(), 1, KEPT).run(1, &mut Game(vec![Some(Value::Text("dear"))], vec![]));
    let Err(Halt::Fault(fault)) = halt else { panic!("{halt:?}") };
    assert_eq!((fault.code, fault.label.as_deref()), ("bad-answer", Some("its `number` cannot be text")));
}

/// Plays some years, in which answers break the fate, fault, and do not fit, and a call and an edit are undone.
fn play(world: &mut World, years: u64) {
    let mut game = game([Some(40), Some(0), None, Some(13), Some(7)]);
    game.0.push(Some(Value::Bool(true)));
    world.survive_faults(true);
    for _ in 0..years {
        world.run(1, &mut game).unwrap();
        world.call("trade()", &mut game).ok();
        let (x, ground) = (Value::Number(world.year()), Value::Text("Deep Water"));
        let row = [x, Value::Number(0), ground, Value::Text("Mere"), Value::Float(0.1)];
        let tile = world.create("Tile", 1, &["x", "y", "ground", "name", "height"], &row, &mut game).unwrap().created;
        let near = Value::Set(vec![Value::Entity(world.entity("Tile:1").unwrap())]);
        world.set(&tile, &["height", "near"], &[Value::Number(-world.year()), near], &mut game).ok();
    }
}

/// All but the counts of firings, which take in the calls that were undone.
fn all_of(world: &World) -> Vec<String> {
    let entries = world.history().map(|(_, entry)| format!("{entry:?}"));
    entries.chain(world.calls().iter().map(|call| call.to_string())).chain(state(world)).collect()
}

#[test]
fn answers_and_edits_survive_a_save_a_rewind_and_a_recall() {
    let saved = |years, options| {
        let mut world = World::new(&live(), 1, options);
        play(&mut world, years);
        world.recall(KEPT, &mut ()).unwrap();
        world.keep().unwrap()
    };
    let whole = saved(12, KEPT);
    assert_eq!(all_of(&open(&saved(12, UNKEPT))), all_of(&open(&whole)));
    for year in [1, 5, 9, 11] {
        let rewound = whole.rewind(year, Limits::default(), &mut ()).unwrap();
        assert_eq!(all_of(&open(&rewound)), all_of(&open(&saved(year as u64, KEPT))), "{year}");
    }
    let mut world = open(&whole);
    assert_eq!(ask(&mut world, "'{Tile:9.height} {Tile:10.height} {Tile:10.near}'"), "0.1 -10 Mere");
    play(&mut world, 3);
    let (later, then) = (world.keep().unwrap(), chronicle(&world.until(13).unwrap()));
    assert_eq!(chronicle(&open(&later.rewind(13, Limits::default(), &mut ()).unwrap())), then);
    let patched = go_on(&revise(&later, &format!("{}\nevent more {{}}", include_str!("live.moi"))).unwrap(), 1, 2);
    let world = open(&patched);
    let why = world.why_entity(&world.entity("Tile:1").unwrap(), 9).unwrap().lines().join("\n");
    assert!(
        why.contains("In 1, the game created") && why.ends_with("1: create 1 Tile with x, y, ground, name, height"),
        "{why}"
    );
}

#[test]
fn an_edit_is_one_firing_that_sets_off_triggers() {
    let mut world = World::new(&live(), 1, KEPT);
    let row =
        |at: i64| [Value::Number(at % 2), Value::Number(at / 2), Value::Enum(["Grass", "Deep_Water"][at as usize / 3])];
    let values = Vec::from_iter((0..4).flat_map(row));
    let tiles = world.create("Tile", 4, &["x", "y", "ground"], &values, &mut ()).unwrap().created;
    let near = |ids: &[usize]| Value::Set(ids.iter().map(|&at| Value::Entity(tiles[at].clone())).collect());
    world
        .set(
            &tiles[..2],
            &["near", "height"],
            &[near(&[1, 2]), Value::Number(-1), Value::Null, Value::Float(2.5)],
            &mut (),
        )
        .unwrap();
    world.set(&tiles[..1], &["near"], &[near(&[3, 2])], &mut ()).unwrap();
    assert_eq!(chronicle(&world), ["0: Tile 4 is a spring", "0: Tile 1 floods to 0.12"]);
    assert_eq!(ask(&mut world, "'{Tile[0, 0].near}; {Tile[1, 0].height}'"), "Tile 3 and Tile 4; 2.5");
    let calls = Vec::from_iter(world.calls().iter().map(|call| &*call.text));
    assert_eq!(calls, ["create 4 Tile with x, y, ground", "set near, height of 2 Tile", "set near of Tile:1"]);
    insta::assert_snapshot!(world.why_record(2, 9).unwrap().lines().join("\n"));
}

#[test]
fn an_edit_that_is_wrong_changes_nothing() {
    let (mut world, number) = (World::new(&live(), 1, KEPT), Value::Number);
    let tile = world.create("Tile", 1, &["x", "y"], &[number(0), number(0)], &mut ()).unwrap().created;
    let (before, [market, time]) = (all_of(&world), ["Market:1", "Time:1"].map(|id| [world.entity(id).unwrap()]));
    let mixed = [tile[0].clone(), market[0].clone()];
    let refusals = [
        world.create("Tyle", 1, &[], &[], &mut ()),
        world.create("Tile", 1, &["z"], &[number(1)], &mut ()),
        world.create("Tile", 2, &["x", "y"], &[number(1), number(1)], &mut ()),
        world.create("Tile", 1, &["x"], &[number(1)], &mut ()),
        world.create("Tile", 2, &["x", "y"], &[1, 1, 0, 0].map(number), &mut ()),
        world.create("Tile", usize::MAX, &[], &[], &mut ()),
        world.create("Market", 1, &[], &[], &mut ()),
        world.set(&[], &[], &[], &mut ()),
        world.set(&mixed, &["name"], &[Value::Null, Value::Null], &mut ()),
        world.set(&tile, &["x"], &[number(1)], &mut ()),
        world.set(&tile, &["height", "ground"], &[number(1), Value::Text("Mud")], &mut ()),
        world.set(&tile, &["near"], &[Value::Set(vec![Value::Null])], &mut ()),
        world.set(&tile, &["height"], &[number(-9)], &mut ()),
        world.set(&time, &["year"], &[number(1)], &mut ()),
        world.set(&market, &["price"], &[number(0)], &mut ()),
    ];
    insta::assert_snapshot!(refusals.map(|it| it.unwrap_err().to_string()).concat());
    assert_eq!(all_of(&world), before);
}
