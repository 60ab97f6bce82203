//! A table is a pool of the words generator.

use moirai::words::{PoolSpec, Rng, Words};
use moirai::{DrawOptions, Draws, LoadOptions, Source};

type Pool = (&'static str, &'static [(&'static str, u32)], &'static [&'static str]);

/// Each with its entries, and what it avoids.
const POOLS: &[Pool] = &[
    ("Given", &[("Ines", 1), ("Odo", 5), ("Never", 0), ("Élan", 2)], &[]),
    ("Family", &[("Reed", 1), ("Thorn", 1), ("Ashby", 1)], &[]),
    ("Beast", &[("wolf", 1), ("ox", 1), ("heron", 1), ("", 1)], &[]),
    ("Name", &[("{Given} {Family}", 3), ("{Given} {Family}-{Family}", 1)], &["odo reed", "ÉLAN THORN"]),
    ("Rank", &[("keeper of {Beast|s}", 1), ("heir of {Given}", 1)], &[]),
    ("Rumour", &[("{who=Name} saw {Beast|a}, says {who.Given|upper}", 2), ("{b=Beast|hide}{{{b|s|cap}}}", 1)], &[]),
    ("Fixed", &[("{Name|once}, {Rank|sticky}, {Name}", 1)], &[]),
    ("Place", &[("{$town|possessive} {Beast}", 1), ("{Family} of {$town}", 2)], &["Reed of Ash {End}"]),
    ("News", &[("{Rumour} at {p=Place}, yes {p|upper}", 1), ("{Place|cap}: {Fixed}", 1)], &[]),
];

fn story() -> String {
    let table = |(name, entries, avoid): &Pool| {
        let avoid: String =
            avoid.iter().map(|text| format!("@avoid('{}')\n", text.replace("{End}", "{{End}}"))).collect();
        let entries: Vec<_> = entries.iter().map(|(text, weight)| format!("{weight} => '{text}'")).collect();
        format!("{avoid}table {name} {{ {} }}\n", entries.join(", "))
    };
    POOLS.iter().map(table).collect()
}

fn words() -> Words {
    let pool = |&(name, entries, avoid): &Pool| PoolSpec::weighted(name, entries.iter().copied()).avoiding(avoid);
    Words::new(&POOLS.iter().map(pool).collect::<Vec<_>>(), [""; 0]).unwrap()
}

fn draws(options: DrawOptions) -> Draws {
    let loaded = Draws::load(Source::new("story.moi", story()), &LoadOptions::default(), &options);
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_table_gives_what_the_equal_pool_gives() {
    let (words, town) = (words(), ("town", "Ash {End}"));
    for (&(table, ..), seed) in POOLS.iter().zip(1..) {
        let with = vec![(town.0.into(), town.1.into())];
        let mut draws = draws(DrawOptions { table: table.into(), seed, with, ..DrawOptions::default() });
        assert_eq!(draws.story().capacity(table), words.capacity(table).ok());
        for request in 0..200 {
            let wanted = words.generate_with(table, &Rng::new(seed), request, &[town]).unwrap();
            assert_eq!(draws.draw().unwrap(), wanted, "{table}, draw {request}");
        }
    }
}

#[test]
fn distinct_draws_are_the_cast_of_the_equal_pool() {
    let mut draws = draws(DrawOptions { table: "Name".into(), seed: 3, distinct: true, ..DrawOptions::default() });
    let drawn: Vec<_> = std::iter::from_fn(|| draws.draw().ok().map(String::from)).take(100).collect();
    assert_eq!(drawn, words().cast("Name", &Rng::new(3), 3 * 3 + 3 * 9 - 2).unwrap());
}
