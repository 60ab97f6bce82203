//! Charts.

use serde_json::{Value, json};

use crate::{Client, each};

/// Every kind of property, on types that live by a flag, by two flags, and by a year of death.
fn menagerie() -> String {
    let lives = [
        ("Ant", "", "prop alive: bool", "set $it.alive = random(3) > 0"),
        (
            "Bee",
            "@alive(up)\n@dead(gone)",
            "prop up: bool, prop gone: bool",
            "set $it.up = random(4) > 0\nset $it.gone = random(3) = 0",
        ),
        ("Cow", "", "prop deathdate: number", "set $it.deathdate = random(2) * (#Time.year + random(-2, 4))"),
    ];
    let kind = |(ty, roles, props, life)| {
        format!(
            "{roles}
            entity {ty} {{
                {props}
                prop size: number, prop mass: float, prop fear: percentage, prop mood: Mood, prop cry: string
                prop friend: {ty}, prop lucky: [number]
            }}
            @frequency(1, PerXYear, 5)
            event new_{ty} {{ create {ty} $it }}
            @frequency(9, PerXYear, 1)
            event stir_{ty} {{
                pick {ty} $it
                pick {ty} $other
                {life}
                set $it.size = random(-50, 50)
                set $it.mass = random(-40, 9) / 7
                set $it.fear = random(100) / 1.3
                chance(70%) {{ set $it.mood = random(Mood) }}
                set $it.cry = if random(2) = 0 {{ 'moo' }} else {{ null }}
                set $it.friend = if random(2) = 0 {{ $other }} else {{ null }}
                add($it.lucky, random(6))
                remove($other.lucky, random(6))
            }}\n"
        )
    };
    format!("enum Mood {{ Calm, Wild, Odd }}\n{}", String::from_iter(lives.map(kind)))
}

#[test]
fn a_measure_draws_what_its_queries_do() {
    let mut client = Client::new();
    let opened = client.ok("open", json!({ "files": crate::story(&menagerie()) }));
    client.read("run", json!({ "years": 60 }));
    let mut compared = 0;
    for ty in opened["types"].as_array().unwrap() {
        let properties = each(&ty["properties"], "/name");
        for property in properties.as_array().unwrap().iter().chain([&Value::Null]) {
            for (aggregate, living, points) in
                [("avg", true, 100), ("sum", false, 4), ("min", true, 4), ("max", true, 100), ("min", false, 9)]
            {
                let measure =
                    json!({ "typeName": ty["name"], "property": property, "aggregate": aggregate, "living": living });
                let lines = client.read("series", json!({ "measures": [measure], "points": points }))["series"].clone();
                let queries = lines.as_array().unwrap().iter().map(|line| json!({ "query": line["query"] }));
                let asked = client.read("series", json!({ "measures": Value::from_iter(queries), "points": points }));
                // The language gives 0 for the average of nobody, where a chart has a gap.
                let drawn = each(&lines, "/values").to_string().replace("null", "0.0");
                assert_eq!(drawn, each(&asked["series"], "/values").to_string(), "{measure}");
                compared += usize::from(lines[0]["values"].as_array().unwrap().iter().any(|value| value != 0.0));
            }
        }
    }
    assert!(compared > 120, "{compared}");
}

#[test]
fn an_average_of_nobody_is_a_gap() {
    let text = "entity Ant { prop legs: number }
        @frequency(1, EveryXYear, 1)
        event hatch { if #Time.year = 2 { create Ant $a { legs := 6 } } }";
    let measures = ["avg", "max", "sum"].map(|it| json!({ "typeName": "Ant", "property": "legs", "aggregate": it }));
    let chart = Client::of(text, 2).read("series", json!({ "measures": measures }));
    assert_eq!(each(&chart["series"], "/values"), json!([[null, null, 6.0], [null, null, 6.0], [0.0, 0.0, 6.0]]));
}

#[test]
fn a_sum_that_overflows_is_the_fault_that_its_query_has() {
    let text = "entity Hoard { prop gold: number }
        @frequency(1, EveryXYear, 1)
        event find { create Hoard $h { gold := 9000000000000000000 } }";
    let measures = json!([{ "typeName": "Hoard", "property": "gold", "aggregate": "sum" }]);
    let refusal = Client::of(text, 2).refuses("series", json!({ "world": 1, "measures": measures }), "story", "");
    assert!(refusal["diagnostics"][0]["code"].as_str().unwrap().contains("overflow"), "{refusal}");
}
