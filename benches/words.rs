//! Compares draws with the tracery crate's on one grammar, and a cast with as many draws.

use std::collections::BTreeMap;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use moirai::words::{PoolSpec, Rng, Words};

/// How many pools of 100 entries each level has. The first level is words, and the rest draw from those before.
const LEVELS: [usize; 5] = [8, 5, 4, 2, 1];
const DRAWS: u64 = 10_000;

fn any<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.below(options.len() as u64) as usize]
}

fn word(rng: &mut Rng) -> String {
    let mut word = String::new();
    for _ in 0..1 + rng.below(2) {
        word += any(rng, &["b", "br", "ch", "d", "dr", "f", "g", "gr", "l", "m", "n", "s", "st", "t", "v"]);
        word += any(rng, &["a", "e", "i", "o", "u", "ae", "ia", "ou"]);
    }
    word + any(rng, &["", "ck", "l", "m", "n", "nd", "r", "s", "th"])
}

/// Two or three slots, mostly of words and else of any of the first `pools` pools. A line takes about five draws.
fn template(rng: &mut Rng, pools: usize) -> String {
    let mut template = String::new();
    for slot in 0..2 + u64::from(rng.below(5) < 2) {
        if slot > 0 {
            template += any(rng, &[" ", " ", "-", ", ", " of ", " the ", " and ", " at "]);
        }
        let among = if rng.below(3) == 0 { pools } else { LEVELS[0] };
        template += &format!("{{P{}{}}}", rng.below(among as u64), any(rng, &["", "", "|cap"]));
    }
    template
}

/// The same grammar for both generators. The pool to draw is `Line`.
fn grammars() -> (Words, tracery::Grammar) {
    let mut rng = Rng::new(1);
    let mut pools = BTreeMap::<String, Vec<String>>::new();
    for (level, size) in LEVELS.into_iter().enumerate() {
        let earlier = pools.len();
        for index in earlier..earlier + size {
            let name = if level + 1 == LEVELS.len() { "Line".into() } else { format!("P{index}") };
            let entries = (0..100).map(|_| if level == 0 { word(&mut rng) } else { template(&mut rng, earlier) });
            pools.insert(name, entries.collect());
        }
    }
    let specs: Vec<_> = pools.iter().map(|(name, entries)| PoolSpec::new(name, entries)).collect();
    let in_tracery = |entry: &String| entry.replace("|cap", ".capitalize").replace(['{', '}'], "#");
    let rules = pools.iter().map(|(name, entries)| (name, entries.iter().map(in_tracery).collect::<Vec<_>>()));
    (Words::new(&specs, [""; 0]).unwrap(), tracery::Grammar::from_map(rules).unwrap().with_default_rule("Line"))
}

fn bench(criterion: &mut Criterion) {
    let (words, mut tracery) = grammars();
    let rng = Rng::new(1);
    let mut group = criterion.benchmark_group("words");
    group.throughput(Throughput::Elements(DRAWS)).sample_size(20);
    group.bench_function("tracery", |bencher| {
        // `execute` is its quick way: `flatten` copies the grammar for each draw.
        let (line, mut rng) = ("Line".to_string(), <rand::rngs::SmallRng as rand::SeedableRng>::seed_from_u64(1));
        bencher.iter(|| (0..DRAWS).for_each(|_| drop(black_box(tracery.execute(&line, &mut rng).unwrap()))));
    });
    group.bench_function("generate_into", |bencher| {
        let mut line = String::new();
        bencher.iter(|| {
            for request in 0..DRAWS {
                line.clear();
                words.generate_into("Line", &rng, request, &[], black_box(&mut line)).unwrap();
            }
        });
    });
    group.bench_function("generate", |bencher| {
        bencher.iter(|| (0..DRAWS).map(|request| words.generate("Line", &rng, request).unwrap()).collect::<Vec<_>>());
    });
    group.bench_function("cast", |bencher| bencher.iter(|| words.cast("Line", &rng, DRAWS as usize).unwrap()));
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench(&mut criterion);
    criterion.final_summary();
}
