//! What cannot be saved, and what is no longer the save that it was.

use std::hash::Hasher;

use moirai::{Cancel, Halt};

use super::*;

fn saved() -> Vec<u8> {
    let mut world = World::savable(&port(), 5, UNKEPT);
    world.run(9, &mut ()).unwrap();
    world.call("honour(Sailor:1, 'the Bold', 7, 0.5, 20%, Trade.Pilot, false)", &mut ()).unwrap();
    world.draw("Toast", &[("s", "Sailor:2")], &mut ()).unwrap();
    world.run(9, &mut ()).unwrap();
    world.save().unwrap()
}

fn code(bytes: &[u8]) -> &'static str {
    Save::read(bytes).unwrap_err().0.code
}

#[test]
fn a_save_cut_anywhere_is_called_truncated() {
    let bytes = saved();
    (0..bytes.len()).for_each(|length| assert_eq!(code(&bytes[..length]), "save-truncated", "at {length}"));
}

#[test]
fn a_changed_byte_anywhere_is_refused() {
    let mut bytes = saved();
    let numbers =
        "moirai-save ".len()..bytes.iter().position(|&byte| byte == b'\n').unwrap() - " 0123456789abcdef".len();
    for at in 0..bytes.len() {
        for bit in [1, 2, 32, 128] {
            bytes[at] ^= bit;
            // A higher version or length says just what it would if it were true.
            assert!(code(&bytes) == "save-damaged" || numbers.contains(&at), "at {at}");
            bytes[at] ^= bit;
        }
    }
    assert_eq!(code(&[&bytes[..], b"\n"].concat()), "save-damaged");
}

#[test]
fn a_newer_save_and_a_story_have_messages_of_their_own() {
    let error = Save::read(b"moirai-save 3 and a form that is yet to come").unwrap_err();
    assert!(error.0.code == "save-newer" && error.to_string().contains("version 3"), "{error}");
    assert_eq!(code(include_bytes!("world/port.moi")), "not-a-save");
}

/// The code and the message for a save of version 1 that is edited and given a true checksum.
fn edited(from: &str, to: &str) -> String {
    let body = include_str!("edited-1.moisave").split_once('\n').unwrap().1;
    assert!(body.contains(from), "{from} is not in {body}");
    let (body, mut hash) = (body.replacen(from, to, 1), twox_hash::XxHash64::with_seed(0));
    hash.write(body.as_bytes());
    let bytes = format!("moirai-save 1 {} {:016x}\n{body}", body.len(), hash.finish());
    let error = match Save::read(bytes.as_bytes()).map(|save| save.story(&LoadOptions::default())) {
        Err(error) => *error.0,
        Ok(Err(error)) => error.diagnostics[0].clone(),
        Ok(Ok(_)) => panic!("{to} gives a world"),
    };
    format!("{}: {}", error.code, error.message)
}

#[test]
fn a_replay_that_differs_is_an_error_and_never_another_world() {
    for (from, to, wanted) in [
        ("\"seed\":5", "\"seed\":6", "save-differs"),
        ("\"years\":18", "\"years\":19", "save-differs"),
        ("\"years\":18", "\"years\":3", "outside its years"),
        ("\"years\":18", "\"years\":null", "save-damaged"),
        ("signs on as", "signs up as", "its records differ"),
        ("\"0.5\"", "\"0.25\"", "its entities differ"),
        ("\"0.5\"", "\"NaN\"", "cannot be made"),
        ("\"20.0\"", "\"120.0\"", "cannot be made"),
        ("\"arguments\":[1,", "\"arguments\":[999,", "cannot be made"),
        ("\"arguments\":[1,", "\"arguments\":[", "cannot be made"),
        ("\"event\":\"honour\"", "\"event\":\"voyage\"", "cannot be made"),
        ("\"year\":709", "\"year\":-9223372036854775808", "outside its years"),
        (
            "\"deeds\":[",
            r#""deeds":[{"draw":{"year":701,"table":"Toast","number":0,"with":[["s",{"entity":"Sailor:999"}]]}},"#,
            "draws fails",
        ),
        ("\"deeds\":[", r#""deeds":[{"draw":{"year":701,"table":"Toad","number":0,"with":[]}},"#, "draws fails"),
        ("\"names.moi\":1", "\"names.moi\":7", "bad-import"),
        ("\"seed\"", "\"sow\"", "save-damaged"),
    ] {
        let error = edited(from, to);
        assert!(error.contains(wanted), "{to}: {error}");
    }
}

#[test]
fn a_halted_world_and_one_with_no_history_are_not_saved() {
    let refusal = |world: &World| world.save().unwrap_err().to_string();
    let mut world = World::new(&port(), 0, KEPT);
    world.run(5, &mut ()).unwrap();
    world.call("divide(Sailor:1)", &mut ()).unwrap_err();
    world.call("divide(0)", &mut ()).unwrap_err();
    world.save().expect("a call that is refused or faults changes nothing");

    let faulty = Source::new("faulty.moi", "@frequency(1, EveryXYear, 1) event crash { assert(false) }");
    let mut world = World::new(&Story::load(faulty, &LoadOptions::default()).unwrap(), 0, KEPT);
    world.run(5, &mut ()).unwrap_err();
    assert!(refusal(&world).contains("has stopped"));

    let (mut world, cancel) = (World::savable(&port(), 0, UNKEPT), Cancel::default());
    let mut batch = Batch::new(world.story());
    batch.cancel_with(cancel.clone());
    cancel.cancel();
    assert_eq!(world.run(u64::MAX, &mut batch), Err(Halt::Cancelled));
    assert!(refusal(&world).contains("has stopped"));

    assert!(refusal(&World::new(&port(), 0, UNKEPT)).contains("no history"));
}

#[test]
fn no_call_can_be_made_in_the_past_of_a_save() {
    let save = Save::read(&saved()).unwrap();
    let with_call = |call: &str| {
        let story = save.story(&LoadOptions { calls: vec![call.into()], ..LoadOptions::default() }).unwrap();
        World::restore(&story, UNKEPT, &mut ()).map(|world| world.calls().len()).map_err(|halt| halt.to_string())
    };
    assert_eq!(with_call("717: sign_on()"), Err("this call lies in the past of the save".into()));
    assert_eq!(with_call("718: sign_on()"), Ok(2));
}
