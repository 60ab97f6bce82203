//! Random expressions over the world of `world.moi`.
//!
//! They grow from the rules below. In a rule, `<name>` is another rule, and `@` is the candidate. An alternative that
//! is listed twice is twice as likely.

use moirai::words::Rng;

/// Each rule is a name, a colon, and alternatives between bars.
const RULES: &str = r"
op: = | = | != | < | <= | > | >=
order: < | <= | > | >=
eq: = | = | = | !=
small: 0 | 1 | 2 | 3 | 5 | 8 | 20 | 39 | -1 | -7

number: <small> | $n | $n | $n | $n - 20 | $o.age | $o.coin | $t.size | #Time.year - $n | twice($n) | <odd_number>
odd_number: $big | -$big | 9223372036854775807 | 4294967297 | $o.partner.age | $j | min($n, 9) | (if $b { $n } else { 3 })
  | count Town $i: (size > $n) | (max Person $i: (alive, home = $t, age)) | count($o.friends) | $o.id | 9007199254740993
real: 0.5 | -2.25 | 3.0 | 0.0 | 40% | $f | $f | $f | $o.luck | $t.tax | $n / 2 | -$f | $o.mood | $big * 4.0
amount: <number> | <number> | <number> | <real>
job: Job.Smith | Job.Bard | Job.Monk | $j | $j | $j | $o.job | $t.trade | null
word: 'ash' | 'elm' | '' | 'never stored' | $w | $w | $w | $o.word | $t.motto | null | 'w{$n}' | $w + '' | echo($w)
town: $t | $t | $t | $o.home | $o.partner.home | null | home_of($o) | ($o.partner.home ?? $t)
person: $o | $o | $o | $o.partner | $t.mayor | $o.parent1 | null
realm: $t.realm | $o.home.realm | null
flag: $b | true | false | $o.noble

gate: $b | not $b | $n > 5 | $o | $t.open | $n != 0 | true | $w = 'ash' | #Time.year % 3 != 0
Person.own: @.age | @.age | @.coin | @.born
Person.moved: <Person.own> + <small> | <Person.own> - $n | #Time.year - @.born | -<Person.own> | @.years() | $n + @.age
  | 7 - (@.age - $n) | -(3 - @.coin) | @.job + 1
Person.constant: @.alive | @.alive | @.alive | not @.alive | @.noble | @.noble = false | @.alive != false | @.job = Job.Smith
  | @.job != Job.Bard | @.job | @.partner = null | @.partner | @.age <op> <small> | @.word = 'ash' | @.luck <op> 0.5
  | @.mood > 50% | @.coin | @.word | @.luck <op> <small> | @.is_grown() | is_free(@) | not @.home | @.age <op> 2.5
Person.key: @.home = <town> | @.home = <town> | <town> = @.home | @.job = <job> | @.job = $j | @.age = <amount> | @.age = $n
  | @.word = <word> | @.word = $w | @.partner = <person> | @.noble = <flag> | @.luck = <amount> | lives_in(@, <town>)
  | @.name = $o.name | @.home.id = <number> | <Person.moved> = <number> | @.parent1 = $o
Person.range: <Person.own> <order> <amount> | <Person.own> <order> $n | <Person.moved> <op> <amount> | @.luck <op> <amount>
  | <amount> <op> <Person.own> | @.mood <order> <amount> | @.job <order> $j | -@.luck <op> <amount> | @.age != <amount>
  | (@.age >= $n and @.age < $n + 3) | @.home != <town> | @.word != <word> | @.is_older(<number>) | @.coin > $n + 70
Person.far: @.home.realm = <realm> | @.home.realm <eq> <realm> | @.home.open | not @.home.open | @.home.size <op> <amount>
  | @.home.realm.rank <op> <number> | @.partner.alive | @.partner.home <eq> <town> | @.home.motto <eq> <word>
  | @.home.mayor = <person> | @.home.trade = <job> | @.partner.partner.age <op> $n | @.home.tax <op> <real>
  | @.partner.years() <op> $n | @.partner.is_older(-3) | @.partner.is_grown() | @.home.size = $n
Person.direct: @ <eq> <person> | @ != $o | contains($t.guild, @) | contains($o.friends, @) | contains(@.friends, $o)
  | contains(@.skills, $j) | contains(@.words, $w) | contains(@.words, 'w{$n}') | @.id <eq> <number> | @.id - 3 = $n
  | contains($o.partner.friends, @) | contains(@.friends, $o.partner) | knows(@, $o) | contains(@.skills, $o.job)
Person.opaque: @.age % 7 = 0 | (@.age + @.coin) % 41 = $n | @.age > @.coin | related(@, $o, 4) | not related($o, @, 11)
  | since_last(@) > 3 | since_last(@.home) < 5 | count(@.friends) > 1 | contains(@.numbers, $n) | @.id % 97 = 5
  | depth(@, 3) > 1 | count Town $i: (mayor = @) > 0 | count Town $i: (size > $n) > @.age | @.luck + 0.5 > $f
  | contains(@.home.guild, @) | @.id <order> <number> | @.home = @.partner.home | '{@.word}' = $w | richer(@, $n)
  | (@.partner ?? @).noble | contains($o.skills, @.job) | (sum Realm $i: (rank < @.age, rank)) > 4
Person.guarded: ($zero != 0 and @.age > 10 / $zero) | (@.age < -900 and @.coin > 10 % $zero) | (@.coin != 0 and 90 % @.coin = 0)
  | (@.age > 900 and @.coin = $big + $big) | (@.age < 900 or @.luck > 1 / $zero) | (@.age > 900 and 1 / $zero > 0)
  | (@.age % 50 = 77 and @.coin < twice($big)) | @.age - 100 < $big | (@.age != 0 and 7 / @.age < $f) | ($n = 0 or @.age > 40 / $n)
  | (@.age > 900 and @.coin > count Town $i: (size / $zero > 1)) | (@.noble and @.coin > 99 / $n)
Person.atom: <Person.constant> | <Person.constant> | <Person.key> | <Person.key> | <Person.range> | <Person.range>
  | <Person.far> | <Person.direct> | <Person.opaque> | <Person.guarded> | <gate>
Person.lead: <Person.key> | <Person.key> | <Person.direct> | <Person.far> | <Person.constant>
Person.clause: <Person.atom> | <Person.atom> | <Person.atom> | <Person.atom> | <Person.atom> | not (<Person.atom>)
  | (<Person.lead> or <Person.lead>) | (<Person.atom> or <Person.atom> and <Person.atom>) | <Person.mixed>
Person.mixed: not (<Person.atom> and <Person.atom>) | not (<Person.atom> or <Person.atom>)
  | (<Person.direct> or <Person.direct>) | (<Person.lead> or <Person.lead> or <Person.lead>)
Person.predicate: <Person.clause> | @.alive, <Person.clause> | <Person.clause>, <Person.clause> | <Person.constant>
  | @.alive, <Person.constant>, <Person.clause> | <Person.clause>, <Person.clause>, <Person.clause> | @.alive, <Person.key>
  | <Person.key>, <Person.key> | @.alive, <Person.far> | <Person.range> | <Person.lead>, <Person.opaque>
Person.value: <Person.own> | <Person.own> | <Person.own> | <Person.moved> | @.luck | -@.luck | @.mood | @.job | @.home.size
  | @.age % 5 | @.age * @.luck | @.id | count(@.friends) | $n | depth(@, 2)

Town.clause: @.open | not @.open | @.size <op> <amount> | @.realm <eq> <realm> | @.mayor.alive | @.mayor <eq> <person>
  | contains(@.guild, <person>) | @.motto <eq> <word> | @ <eq> <town> | @.realm.rank <op> $n | @.mayor.home.open | <gate>
  | count Person $i: (alive, home = @) > 3 | (sum Person $i: (home = @, coin)) > $n | @.trade <eq> <job> | @.tax <op> <amount>
Town.predicate: <Town.clause> | <Town.clause>, <Town.clause> | (<Town.clause> or <Town.clause>) | @.open, <Town.clause>
Town.value: @.size | -@.size | @.tax | @.mayor.age | count Person $i: (home = @, job = $j) | (min Person $i: (home = @, age))

watched: <Person.constant> | <Person.constant> | <Person.constant> | not (<Person.constant>) | @.home.open | $old.alive
  | (<Person.constant> or <Person.constant>) | (<Person.constant> or <Person.constant> and <Person.constant>)
  | @.age > $old.age | @.home != $old.home | count(@.friends) > count($old.friends) | since_last(@) > 2 | @.id % 3 = 0
  | (@.coin != 0 and 90 % @.coin = 0) | #Time.year % 2 = 0 | (@.noble or #Time.year > 20) | depth(@, 2) > 0 | @.id != 3

churn: set @.coin = random(-20, 100) | set @.age = random(40) | set @.home = any_town() | set @.alive = chance(living)
write: set @.alive = not @.alive | set @.alive = false | set @.noble = chance(20%) | set @.age = random(40)
  | set @.age = @.age + 1 | set @.coin = random(-20, 100) | set @.luck = random(-8, 9) / 4 | set @.mood = random(120)
  | set @.job = random(6) | set @.word = $w | set @.home = $t | set @.home = $t | set @.partner = $o | set @.partner = null
  | add(@.friends, $o) | add($o.friends, @) | remove($o.friends, @) | add($t.guild, @) | remove($t.guild, @)
  | add(@.skills, $j) | remove(@.skills, $j) | add(@.words, $w) | remove(@.words, $w) | set @.home.size = $n | mark(@)
  | set @.home.open = $b | set @.home.realm = $t.realm | set @.home.mayor = @ | set @.home.motto = $w | set @.name = $w
  | set @.home.realm.rank = $n % 5 | set @.parent1 = $o | mark(@.home) | add(@.numbers, $n) | set @.home = null
";

pub(super) struct Grammar {
    rules: Vec<(&'static str, Vec<&'static str>)>,
    pub rng: Rng,
}

impl Grammar {
    pub(super) fn new(seed: u64) -> Grammar {
        let mut rules: Vec<(_, Vec<_>)> = vec![];
        for line in RULES.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("  | ") {
                Some(more) => rules.last_mut().unwrap().1.extend(more.split(" | ")),
                None => rules.extend(line.split_once(": ").map(|(name, all)| (name, all.split(" | ").collect()))),
            }
        }
        Grammar { rules, rng: Rng::new(seed) }
    }

    pub(super) fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.below(all.len() as u64) as usize]
    }

    /// Expands each `<rule>`, and writes `$v` for the candidate.
    pub(super) fn expand(&mut self, template: &str) -> String {
        let mut pieces = template.split('<');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let rule = |(name, rest)| Some((self.rules.iter().find(|rule| rule.0 == name)?.1.clone(), rest));
            match piece.split_once('>').and_then(rule) {
                Some((alternatives, rest)) => {
                    let chosen = self.one_of(&alternatives);
                    text += &(self.expand(chosen) + rest);
                }
                None => text += &format!("<{piece}"),
            }
        }
        text.replace('@', "$v")
    }
}
