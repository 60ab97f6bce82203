//! Each draw has the odds that the manual gives it. Seeds are fixed, and a bound is five standard deviations.

use crate::support::{bench, edit, load, setting, stream};

/// Checks by a chi-square test that outcomes, numbered from 0, come up as often as their weights say.
#[track_caller]
pub(crate) fn assert_fits(outcomes: impl IntoIterator<Item = usize>, weights: &[f64], what: &str) {
    let mut counts = vec![0.0; weights.len()];
    outcomes.into_iter().for_each(|outcome| counts[outcome] += 1.0);
    let scale = counts.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let (mut chi_square, mut freedom) = (0.0, -1.0);
    for (count, expected) in counts.iter().zip(weights.iter().map(|weight| weight * scale)) {
        assert!(expected >= 5.0 || expected == 0.0 && *count == 0.0, "{what}: {count} where {expected} are due");
        if expected > 0.0 {
            chi_square += (count - expected) * (count - expected) / expected;
            freedom += 1.0;
        }
    }
    // The cube root is close to normal (Wilson and Hilferty).
    let variance: f64 = 2.0 / (9.0 * freedom);
    let deviations = (libm::cbrt(chi_square / freedom) - (1.0 - variance)) / variance.sqrt();
    assert!(deviations.abs() < 5.0, "{what}: {deviations:.1} deviations, with counts {counts:?}");
}

#[track_caller]
fn assert_near(found: f64, expected: f64, error: f64, what: &str) {
    assert!((found - expected).abs() < 5.0 * error, "{what}: {found} is not {expected} ± {error}");
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (values.len() - 1) as f64)
}

/// The numbers that some statements leave in `$r`, run `times` times.
fn draws(definitions: &str, statements: &str, times: usize) -> Vec<usize> {
    let text =
        format!("{definitions}\n@frequency(10, EveryXYear, 1)\nevent draw {{\n{statements}\nrecord('{{$r}}')\n}}");
    let times = times * setting("ODDS_TIMES", 1) as usize;
    let drawn = stream(&load(&text), 1, times as u64 / 10, |record| record.text().parse().unwrap());
    assert_eq!(drawn.len(), times);
    drawn
}

#[test]
fn a_pick_gives_each_match_the_same_chance() {
    // The rows, and for the matches their number, the first and the distance between them.
    let shapes = [
        (2, 2, 1, 1),
        (3, 3, 1, 1),
        (63, 63, 1, 1),
        (64, 2, 32, 32),
        (65, 5, 1, 16),
        (200, 100, 2, 2),
        (300, 3, 298, 1),
        (2100, 8, 256, 256),
        (4100, 4, 1, 1024),
        (4100, 2000, 1, 2),
        (20_000, 16, 9000, 1),
        (20_000, 2, 1, 16_384),
    ];
    for (rows, matches, first, stride) in shapes {
        let setup = format!(
            "entity Row {{ prop on: bool }}
            @start
            event rows {{ repeat({rows}) {{ create Row $x
                set $x.on = id >= {first} and id < {first} + {matches} * {stride} and (id - {first}) % {stride} = 0 }} }}"
        );
        let picked = draws(&setup, "pick Row $x: (on)\nvar $r = $x.id", 12_000);
        let what = format!("{matches} of {rows}, {stride} apart");
        assert!(picked.iter().all(|id| (id - first) % stride == 0), "{what}");
        assert_fits(picked.iter().map(|id| (id - first) / stride), &vec![1.0; matches], &what);
    }
}

#[test]
fn picks_are_fair_among_ties_and_behind_the_evaluator_and_of_each_other() {
    let rows = "entity Row { prop n: number }\n@start\nevent rows { repeat(40) { create Row $x { n := id % 4 } } }";
    let every_fourth: Vec<_> = (0..=40).map(|id| f64::from(id % 4 == 3)).collect();
    for pick in ["pick Row $x by n", "pick Row $x by n * n", "pick Row $x: (n * n = 9)"] {
        assert_fits(draws(rows, &format!("{pick}\nvar $r = $x.id"), 4000), &every_fourth, pick);
    }
    let two = "pick Row $x: (id < 5)\npick Row $y: (id < 5, $y != $x)\nvar $r = $x.n * 4 + $y.n";
    let unequal: Vec<_> = (0..16).map(|pair| f64::from(pair / 4 != pair % 4)).collect();
    assert_fits(draws(rows, two, 4000), &unequal, "two picks");
}

#[test]
fn weights_and_chances_are_kept() {
    let definitions = "
        enum Hue { Red, Green, Blue }
        table Lot { 7 => 0, 0 => 1, 2, 2 => 3 }
        table Guarded { 3 => 0, 90 => 1 if $one = 0, 2 if $one = 1 }
        @avoid('1')
        table Word { 5 => '0', 50 => '1', '{Two}' }
        table Two { '1', '2' }
        function number($word: string): number { match $word { '0' => 0, '1' => 1, '2' => 2 } }";
    let all: [(&str, &[f64]); 16] = [
        ("random(7)", &[1.0; 7]),
        ("random(-$one, 2) + 1", &[1.0; 3]),
        ("floor(random(6148914691236517205) / 3074457345618258603)", &[1.0; 2]),
        ("random(Hue) + 0", &[0.0, 1.0, 1.0, 1.0]),
        ("roll(Lot)", &[7.0, 0.0, 1.0, 2.0]),
        ("roll(Guarded)", &[3.0, 0.0, 1.0]),
        ("number(roll(Word))", &[5.0, 0.0, 0.5]),
        ("if chance(30%) { 1 }", &[70.0, 30.0]),
        ("if chance(0.5%) { 1 }", &[99.5, 0.5]),
        ("if not chance($one * 99) { 1 }", &[99.0, 1.0]),
        ("random_weighted { 1 => 0, 0 => 1, 2.5 => 2 }", &[1.0, 0.0, 2.5]),
        ("random_weighted { $one * 3 => 0, -$one => 1, $one => 2 }", &[3.0, 0.0, 1.0]),
        ("random_weighted 10 { 1 => 1, 3 => 2 }", &[6.0, 1.0, 3.0]),
        ("random_weighted 10 { 1 => 0, _ => 1, 3 => 2 }", &[1.0, 6.0, 3.0]),
        ("random_weighted 4 { 3 => 0, $one * 9 => 1, 5 => 2 }", &[3.0, 1.0, 0.0]),
        ("random(2) * 2 + random(2)", &[1.0; 4]),
    ];
    for (value, weights) in all {
        assert_fits(draws(definitions, &format!("var $one = 1\nvar $r = {value}"), 6000), weights, value);
    }
}

/// The year of each run of an event, counted from 0, on a clock that starts at 1234.
fn years(frequency: &str, years: u64) -> Vec<usize> {
    let text =
        format!("@start\nevent a {{ set #Time.year = 1234 }}\n@frequency({frequency})\nevent b {{ record('') }}");
    stream(&load(&text), 1, years, |record| record.year() as usize - 1235)
}

fn tally(indexes: impl IntoIterator<Item = usize>, len: usize) -> Vec<usize> {
    let mut counts = vec![0; len];
    indexes.into_iter().for_each(|index| counts[index] += 1);
    counts
}

#[test]
fn each_run_of_a_window_has_a_year_of_its_own() {
    for (runs, width, windows) in [(1, 10, 2000), (2, 3, 3000), (3, 10, 2000), (7, 2, 1000), (2000, 5, 5), (1, 1000, 5)]
    {
        let what = format!("{runs}, EveryXYear, {width}");
        let years = years(&what, (width * windows) as u64);
        assert_eq!(tally(years.iter().map(|year| year / width), windows), vec![runs; windows], "{what}");
        if width < 100 {
            assert_fits(years.iter().map(|year| year % width), &vec![1.0; width], &what);
        }
    }
    // Two runs in three years share a year one time in three.
    let pairs = years("2, EveryXYear, 3", 9000);
    let weights = [1.0, 2.0, 2.0, 0.0, 1.0, 2.0, 0.0, 0.0, 1.0];
    assert_fits(pairs.chunks(2).map(|pair| pair[0] % 3 * 3 + pair[1] % 3), &weights, "pairs");
}

#[test]
fn the_runs_of_a_year_are_a_poisson_draw() {
    for (runs, per, length) in [(1, 2000, 400_000), (1, 10, 50_000), (3, 2, 20_000), (40, 1, 1000), (2000, 1, 200)] {
        let what = format!("{runs}, PerXYear, {per}");
        let counts = tally(years(&what, length), length as usize);
        let (rate, length) = (f64::from(runs) / f64::from(per), length as f64);
        let values: Vec<_> = counts.iter().map(|&count| count as f64).collect();
        let (mean, variance) = mean_and_variance(&values);
        assert_near(mean, rate, (rate / length).sqrt(), &format!("the mean of {what}"));
        assert_near(variance, rate, ((rate + 2.0 * rate * rate) / length).sqrt(), &format!("the variance of {what}"));
        let lagged = values.windows(2).map(|pair| (pair[0] - rate) * (pair[1] - rate)).sum::<f64>() / length;
        // With rare runs, one pair of neighbours is already many deviations.
        if rate >= 0.1 {
            assert_near(lagged / rate, 0.0, 1.0 / length.sqrt(), &format!("the likeness of near years for {what}"));
        }
        if runs == 3 {
            let mut odds: Vec<_> =
                (1..7).scan(libm::exp(-rate), |p, k| Some(std::mem::replace(p, *p * rate / f64::from(k)))).collect();
            odds.push(1.0 - odds.iter().sum::<f64>());
            assert_fits(counts.iter().map(|&count| count.min(6)), &odds, &what);
        }
    }
}

#[test]
fn the_first_year_has_the_odds_of_any_other() {
    let story = load("@frequency(1, PerXYear, 2)\nevent b { record('') }");
    let none = libm::exp(-0.5);
    let counts = (0..3000).map(|seed| stream(&story, seed, 1, |_| ()).len().min(2));
    assert_fits(counts, &[none, none / 2.0, 1.0 - 1.5 * none], "the first year");
}

/// `ODDS_SEEDS=100 cargo test --release --test engine original -- --nocapture` gives closer figures.
#[test]
fn worlds_have_as_many_records_as_in_the_original() {
    // The years, then the mean and the standard deviation in theor's engine, and the number of seeds behind those.
    let worlds = [
        ("valley", bench("valley"), 300, 5779.9, 170.0, 300),
        ("market", bench("market"), 100, 1561.0, 46.1, 100),
        ("continent", edit(&bench("continent"), "number {\n    100\n", "number {\n    10\n"), 100, 6562.1, 58.6, 150),
    ];
    let seeds = setting("ODDS_SEEDS", 3);
    for (name, text, years, expected, deviation, known) in worlds {
        let story = load(&text);
        let counts: Vec<_> = (1..=seeds).map(|seed| stream(&story, seed, years, |_| ()).len() as f64).collect();
        let (mean, variance) = mean_and_variance(&counts);
        println!("{name}: mean {mean:.1}, standard deviation {:.1}", variance.sqrt());
        assert_near(mean, expected, deviation * (1.0 / seeds as f64 + 1.0 / f64::from(known)).sqrt(), name);
    }
}
