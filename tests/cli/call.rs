use super::{FIXED, FIXED_HISTORY, Folder};

fn folder() -> Folder {
    let events = "/// For the players.\nevent crown($p: Person) {\nset $p.crowned = true\nrecord('{$p} is crowned')\n}";
    Folder::of(format!("{FIXED}{events}\n/// For the players.\ntable Rank {{ '{{$p.crowned}}' }}"))
}

#[test]
fn a_call_enters_the_history_at_the_end_of_its_year() {
    for entity in ["Person:2", "Bram", "'Bram'", "\"Bram\"", "Person:'Bram'"] {
        let history = folder().moirai(&format!("run tale.moi --call 1:~crown({entity})")).clean();
        assert_eq!(history, FIXED_HISTORY.replace("2: Queen", "1: Bram is crowned\n2: Queen"), "{entity}");
    }
    for entity in ["Ada", "Queen~Ada"] {
        let history = folder().moirai(&format!("run tale.moi --call 100:crown({entity})")).clean();
        assert_eq!(history, format!("{FIXED_HISTORY}100: Queen Ada is crowned\n"));
    }
}

#[test]
fn every_command_that_makes_a_world_takes_calls() {
    let folder = folder();
    let called = |command: &str| folder.moirai(&format!("{command} --call 5:crown(Bram)")).clean();
    assert_eq!(called("query tale.moi Person:2.crowned --at 4"), "false\n");
    assert_eq!(called("query tale.moi Person:2.crowned --at 5"), "true\n");
    assert_eq!(called("words tale.moi Rank --with p=Bram"), "true\n");
    assert_eq!(
        called("sweep tale.moi --seeds 1..1 --measure c=Person:2.crowned --format csv"),
        "seed,records,c\n1,6,true\n"
    );
}

#[test]
fn an_event_that_is_called_is_not_unused() {
    let folder = Folder::of("event quake { record('A quake') }");
    folder.moirai("run tale.moi").says(0, &["nothing runs the event"]);
    assert_eq!(folder.moirai("run tale.moi --call 0:quake").clean(), "0: A quake\n");
}

#[test]
fn a_call_that_cannot_be_made_is_a_wrong_call() {
    let folder = folder();
    let run = |call| folder.moirai(&format!("run tale.moi --quiet --call {call}"));
    run("crown(Bram)").refuses(2, &["expected a year"]);
    run("1:crwn(Bram)").refuses(2, &["no event `crwn`", "did you mean `crown`?"]);
    run("1:crown()").refuses(2, &["takes 1 argument"]);
    run("1:crown(3)").refuses(2, &["is a `Person`, but this is a number"]);
    run("1:crown(Queen~Ada)").refuses(2, &["no Person has been called `Queen Ada` by the year 1"]);
    run("101:crown(Bram)").refuses(2, &["the history ends in 100"]);
    run("-1:crown(Bram)").refuses(2, &["the history starts in 0"]);
    folder.moirai("query tale.moi 1 --at 3 --call 101:crown(Bram)").refuses(2, &["the history ends in 100"]);
    folder.moirai("words tale.moi Rank --with p=Bram --call 101:crown(Bram)").refuses(2, &["the history ends in 100"]);
}
