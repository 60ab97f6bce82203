//! Tables with arguments, guards and recursion, against a plain listing of all that they can give.

use std::collections::BTreeSet;
use std::fmt::Write;

use moirai::words::Rng;
use moirai::{LoadOptions, Source, Story, World};

use crate::support::{KEEP, explain};

const TABLES: usize = 3;
const DEPTH: usize = 1;

#[derive(Clone, Copy)]
enum Argument {
    Letter(char),
    Parameter,
    /// What the entry's last draw gave, or else its parameter.
    Last,
}

enum Piece {
    Letter(char),
    Parameter,
    /// A draw, and whether a modifier of the story then swaps its letters.
    Draw(usize, Argument, bool),
}

struct Entry {
    weight: u64,
    /// What the parameter must start with.
    guard: Option<char>,
    pieces: Vec<Piece>,
}

struct Table {
    entries: Vec<Entry>,
    avoided: String,
    is_deck: bool,
}

/// Each draws itself and later ones, with weights lopsided enough that luck alone finds little.
fn random_table(at: usize, rng: &mut Rng) -> Table {
    let letter = |rng: &mut Rng| ['a', 'b'][rng.below(2) as usize];
    let entry = |position: u64, rng: &mut Rng| {
        // The first entry ends, and is not what the table avoids.
        let first = at + usize::from(position == 0);
        let piece = |rng: &mut Rng| match rng.below(4) {
            0 => Piece::Parameter,
            1 | 2 if first < TABLES => {
                let argument =
                    [Argument::Letter(letter(rng)), Argument::Parameter, Argument::Last][rng.below(3) as usize];
                Piece::Draw(first + rng.below((TABLES - first) as u64) as usize, argument, rng.below(4) == 0)
            }
            _ => Piece::Letter(letter(rng)),
        };
        let pieces = (0..1 + rng.below(2)).map(|_| piece(rng)).collect();
        Entry { weight: [1, 100_000][rng.below(2) as usize], guard: (rng.below(3) == 0).then(|| letter(rng)), pieces }
    };
    let entries = (0..2).map(|position| entry(position, rng)).collect();
    Table { entries, avoided: (0..3).map(|_| letter(rng)).collect(), is_deck: rng.below(4) == 0 }
}

fn written(tables: &[Table]) -> String {
    let mut story = String::new();
    for (at, Table { entries, avoided, is_deck }) in tables.iter().enumerate() {
        let deck = if *is_deck { "@deck " } else { "" };
        writeln!(story, "{deck}@recursive({DEPTH}) @avoid('{avoided}') table T{at}($x: string) {{").unwrap();
        for Entry { weight, guard, pieces } in entries {
            let mut last = "$x";
            let piece = |piece: &Piece| match *piece {
                Piece::Letter(letter) => letter.to_string(),
                Piece::Parameter => "{$x}".into(),
                Piece::Draw(table, argument, swaps) => {
                    let argument = match (argument, std::mem::replace(&mut last, "d")) {
                        (Argument::Letter(letter), _) => format!("'{letter}'"),
                        (Argument::Parameter, _) => "$x".into(),
                        (Argument::Last, last) => last.into(),
                    };
                    format!("{{d=T{table}({argument}){}}}", if swaps { "|swap" } else { "" })
                }
            };
            let guard = guard.map_or(String::new(), |letter| format!(" if starts_with($x, '{letter}')"));
            writeln!(story, "{weight} => '{}'{guard}", pieces.iter().map(piece).collect::<String>()).unwrap();
        }
        story += "}\n";
    }
    story
        + "function swap($t: string): string { replace(replace(replace($t, 'a', 'c'), 'b', 'a'), 'c', 'b') }
        @distinct table Top($x: string) { '{T0($x)}' }
        @start event drain { repeat(999) { if exhausted(Top('a')) { return }\n record('{Top('a')}') } }"
}

fn allowed(tables: &[Table], at: usize, given: &str, depth: usize) -> BTreeSet<String> {
    let mut results = BTreeSet::new();
    for entry in tables[at].entries.iter().filter(|entry| entry.guard.is_none_or(|letter| given.starts_with(letter))) {
        // Each text so far, with its last draw.
        let mut ways = BTreeSet::from([(String::new(), given.to_owned())]);
        for piece in &entry.pieces {
            let extend = |(text, last): (String, String)| match *piece {
                Piece::Letter(letter) => vec![(format!("{text}{letter}"), last)],
                Piece::Parameter => vec![(text + given, last)],
                Piece::Draw(table, ..) if table == at && depth == DEPTH => vec![],
                Piece::Draw(table, argument, swaps) => {
                    let argument = match argument {
                        Argument::Letter(letter) => letter.to_string(),
                        Argument::Parameter => given.to_owned(),
                        Argument::Last => last,
                    };
                    let shown = |c| if (c == 'a') != swaps { 'a' } else { 'b' };
                    let drawn = allowed(tables, table, &argument, if table == at { depth + 1 } else { 0 });
                    drawn.into_iter().map(|it| (text.chars().chain(it.chars().map(shown)).collect(), it)).collect()
                }
            };
            ways = ways.into_iter().flat_map(extend).collect();
        }
        results.extend(ways.into_iter().map(|way| way.0).filter(|text| *text != tables[at].avoided));
    }
    results
}

#[test]
fn a_distinct_table_gives_all_that_its_arguments_allow_and_nothing_else() {
    let (mut results, mut empty) = (0, 0);
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap()) {
        let mut rng = Rng::new(seed);
        let tables: Vec<_> = (0..TABLES).map(|at| random_table(at, &mut rng)).collect();
        let (text, wanted) = (written(&tables), allowed(&tables, 0, "a", 0));
        if wanted.len() > 40 {
            continue;
        }
        let story = Story::load(Source::new("story.moi", &*text), &LoadOptions::default());
        let story = story.unwrap_or_else(|error| panic!("{error}"));
        let mut world = World::new(&story, seed, KEEP);
        world.run(0, &mut ()).unwrap_or_else(|halt| panic!("{}\n{text}", explain(&story, &halt)));
        let mut given: Vec<_> = world.records().map(|record| record.to_string().replace("0: ", "")).collect();
        given.sort();
        assert_eq!(given, Vec::from_iter(wanted), "seed {seed}\n{text}");
        (results, empty) = (results + given.len(), empty + usize::from(given.is_empty()));
    }
    assert!(results > 300 && empty > 3, "{results} results, {empty} empty");
}
