//! Asks the explorer's API in JSON, as its hosts do, about stories whose histories owe nothing to luck.

mod canon;
mod editor;
mod entities;
mod figures;
mod maps;
mod records;
mod worlds;

use moirai::api::{Session, SessionOptions};
use serde_json::{Value, json};

/// Ada and Bram have Cara in 101 and part in 102. Ada then has Eli by Dov, who dies in 104.
const HOUSE: &str = "\
/// What they rule.
param realm = 'Mercia'
enum Rank { Foot_Soldier, Captain }
@display('Children', each Person $c: (parent1 = $self))
entity Person {
    prop alive: bool
    prop coin: number
    prop rank: Rank
    prop partner: Person
    prop parent1: Person
    prop parent2: Person
    prop friends: [Person]
}
function person($id: number): Person {
    pick Person $p: (id = $id)
    $p
}
event birth($name: string, $a: Person, $b: Person) {
    create Person $p: '{$name}' { alive := true }
    set $p.parent1 = $a
    set $p.parent2 = $b
    record('{$p.name} is born', 1, 'birth')
}
@start
event founding {
    set #Time.year = 100
    birth('Ada', null, null)
    birth('Bram', null, null)
    var $ada: person(1)
    set $ada.partner = person(2)
    set $ada.rank = Rank.Captain
    record('Élan rises in {realm}', 3)
}
@frequency(1, EveryXYear, 1)
event year {
    var $ada: person(1)
    set $ada.coin = $ada.coin + 10
    match #Time.year {
        101 => birth('Cara', $ada, person(2))
        102 => {
            birth('Dov', null, null)
            set $ada.partner = person(4)
            add($ada.friends, person(2))
        }
        103 => birth('Eli', $ada, person(4))
        104 => {
            var $dov: person(4)
            set $dov.alive = false
            set $ada.name = 'Widow Ada'
        }
    }
}
trigger mourning {
    when Person $p: (not alive, $old.alive)
    record('{$p.name} is poisoned', 2, 'secret')
}
@frequency(1, EveryXYear, 1)
event tourney {
    pick Person $p: (alive, coin > 1000)
    record('{$p.name} wins')
}
";

struct Client(Session);

fn story(text: &str) -> Value {
    json!([{ "name": "tale.moi", "text": text }])
}

impl Client {
    fn new() -> Client {
        Client(Session::new(SessionOptions::new(|| 0)))
    }

    /// With world 1 run for that many years.
    fn of(text: &str, years: u32) -> Client {
        let mut client = Client::new();
        client.ok("open", json!({ "files": story(text) }));
        assert_eq!(client.read("run", json!({ "years": years }))["years"], years);
        client
    }

    fn send(&mut self, method: &str, params: Value) -> Value {
        serde_json::from_str(&self.0.handle(&json!({ "method": method, "params": params }).to_string())).unwrap()
    }

    #[track_caller]
    fn ok(&mut self, method: &str, params: Value) -> Value {
        let response = self.send(method, params);
        assert!(response.get("ok").is_some(), "{response:#}");
        response["ok"].clone()
    }

    /// Asks about world 1.
    #[track_caller]
    fn read(&mut self, method: &str, mut params: Value) -> Value {
        params["world"] = 1.into();
        self.ok(method, params)
    }

    #[track_caller]
    fn refuses(&mut self, method: &str, params: Value, code: &str, phrase: &str) -> Value {
        let response = self.send(method, params);
        let error = &response["error"];
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(phrase), "{response:#}");
        error.clone()
    }
}

/// What a JSON pointer finds in each item of a list.
#[track_caller]
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}
