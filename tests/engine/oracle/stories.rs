//! Random stories: `world.moi`, with rules that ask questions of it and rules that change it.
//!
//! An index wakes only after much work is wasted, and a plain scan of all that would be slow. So a story *rehearses*: it
//! asks each question many times to no effect. The plain run sets the param `rehearsals` to 0.

use super::grammar::Grammar;
use std::fmt::Write;

/// Indexes are reviewed every 16 years, so one can wake, be put to sleep, and wake again.
pub(super) const YEARS: u64 = 26;

/// The values that predicates read. They call nothing, since a call hides from the compiler what a rule writes.
const LOCALS: &str = "var $zero = 0; var $big = 9223372036854775800; var $n = random(40); var $f = random(-12, 13) / 6; \
    var $b = chance(70%); var $j = random(Job); \
    var $w = match random(6) { 0 => 'ash', 1 => 'elm', 2 => '', 3 => null, _ => 'w{random(40)}' }; \
    var $t = if chance(90%) { if pick Town $any { $any } }; var $o = if chance(90%) { if pick Person $any { $any } }";

const FOLD: &str = "set #Lore.answer = FOLD TYPE @: (TEST, VALUE)";

/// The other ways to ask about one predicate.
const FORMS: &[&str] = &[
    "if pick TYPE @: (TEST) { record('{@.id}'); mark(@) } else { record('none') }",
    "repeat(3) { pick TYPE @: (TEST); record('{@.id}') }",
    "if pick TYPE @: (TEST) by VALUE { record('{@.id}') }",
    "if pick TYPE @: (TEST) weighted VALUE { record('{@.id}') }",
    "var $hash = 0; each TYPE @: (TEST) by VALUE limit $n { set $hash = ($hash * 31 + @.id) % 1000003 }; record('{$hash}')",
    "var $hash = 0; each TYPE @: (TEST) { set $hash = ($hash * 31 + @.id) % 1000003 }; record('{$hash}')",
    "record('{count TYPE @: (TEST)}')",
    "each TYPE @: (TEST, @.id % 8 = 0) { stir(); pick Town $u: (size > @.id % 40); record('{@.id} {$u.id}') }",
];

struct Writer {
    grammar: Grammar,
    text: String,
}

pub(super) fn story(seed: u64) -> String {
    let mut writer = Writer { grammar: Grammar::new(seed), text: include_str!("world.moi").to_owned() };
    match seed % 8 {
        0 if seed.is_multiple_of(32) => writer.groups(),
        0 => writer.memos(),
        1 => writer.triggers(),
        2 if seed % 16 == 2 => writer.calls(),
        3 if seed % 128 == 3 => writer.more_indexes_than_bits(),
        4 if seed % 16 == 4 => writer.weights(),
        5 => writer.joins(),
        _ => writer.indexes(),
    }
    writer.text
}

/// A condition that the changes in a story often break.
pub(super) fn fate(seed: u64) -> &'static str {
    const FATES: [&str; 7] = [
        "(count Person $p: (alive)) % 3 != 1",
        "(sum Person $p: (coin)) % 4 != 1",
        "(count Person $p) % 5 != 1",
        "(sum Person $p: (count(friends))) % 3 != 1",
        "(count Person $p: (home.size > 20)) % 3 != 1",
        "(count Person $p: (knows($p, #Lore.hero) or age % 2 = 0)) % 3 != 1",
        "(count Person $p: (word = 'ash' or $p.partner.noble)) % 2 = 0",
    ];
    FATES[seed as usize % FATES.len()]
}

impl Writer {
    fn write(&mut self, template: &str) {
        writeln!(self.text, "\n{}", self.grammar.expand(template)).unwrap();
    }

    fn event(&mut self, name: &str, runs: u64, body: &str) {
        write!(self.text, "\n@frequency({runs}, EveryXYear, 1)").unwrap();
        self.write(&format!("event {name} {{; {LOCALS}; {body}\n}}"));
    }

    /// Adds what `world.moi` leaves out. `stir` makes any one change.
    fn world(&mut self, people: u64, towns: u64) {
        let (living, rehearsals) = (self.grammar.one_of(&[10, 50, 50, 95]), 8000 / (people + 40));
        self.write(&format!("param people = {people}\nparam towns = {towns}\nparam living = {living}%"));
        self.write(&format!("param rehearsals = {rehearsals}"));
        let writes = self.grammar.alternatives("write");
        let arms: String = writes.iter().map(|write| format!("; 1 => {write}")).collect();
        // The `repeat` ends a stop.
        self.write(&format!(
            "function stir() {{ repeat(1) {{; {LOCALS}; pick Person @; random_weighted {{{arms}\n}} }} }}"
        ));
        // More functions than the analysis of a remembered answer follows.
        for at in 0..20 {
            writeln!(self.text, "function far{at}($p: Person): bool {{ far{}($p) }}", at + 1).unwrap();
        }
        self.write("function far20($p: Person): bool { $p.age % 2 = 0 }");
    }

    /// Asks in several forms, which share their indexes: a `pick` alone seldom wastes enough to wake one.
    fn question(&mut self, at: u64, ty: &str, [predicate, fold, value]: [&str; 3]) {
        let [predicate, fold, value] = [predicate, fold, value].map(|part| self.grammar.expand(part));
        let first = self.grammar.one_of(&[1, 1, 5]);
        // `$turn` keeps the answer from being remembered.
        let rehearsal = format!(
            "if #Time.year % 17 = {first} {{; var $turn = 0; repeat(rehearsals) {{; set $turn = $turn + 1; \
            var $r = FOLD TYPE @: ($turn > 0, TEST, VALUE) }} }}"
        );
        let forms = [FOLD, self.grammar.one_of(FORMS), self.grammar.one_of(FORMS)];
        let forms = forms.map(|form| format!("repeat(1) {{ {form} }}")).join("; ");
        let season = self.grammar.one_of(&["true", "true", "true", "#Time.year < 7 or #Time.year > 16"]);
        let body = format!("if not ({season}) {{ return }}; {rehearsal}; {forms}");
        let parts = [("TYPE", ty), ("TEST", &predicate), ("FOLD", &fold), ("VALUE", &value)];
        let body = parts.iter().fold(body, |body, (name, text)| body.replace(name, text));
        self.event(&format!("question{at}"), 1, &body);
    }

    /// Enough changes to put indexes to sleep.
    fn upheaval(&mut self) {
        self.event("change", 1, "repeat(3) { stir() }");
        let years = self.grammar.one_of(&[2, 6]);
        let churn = "each Person @: (@.id % 4 != $n % 4) {; <churn>; <churn>; <churn> }";
        self.event("upheaval", 1, &format!("if #Time.year % {years} = 0 {{ {churn} }}"));
    }

    fn indexes(&mut self) {
        let sizes = [(0, 0), (12, 2), (30, 3), (30, 12), (50, 2), (50, 5), (50, 30), (100, 6), (200, 40)];
        let (people, towns) = self.grammar.one_of(&sizes);
        self.world(people, towns);
        for at in 0..(400 / (people + 30)).clamp(2, 7) {
            match self.grammar.one_of(&[0, 0, 0, 0, 0, 0, 1, 2]) {
                0 => self.question(at, "Person", ["<Person.predicate>", "<fold>", "<Person.value>"]),
                1 => self.question(at, "Person", ["<Person.tallied>", "sum", "<Person.own>"]),
                _ => self.question(at, "Town", ["<Town.predicate>", "<fold>", "<Town.value>"]),
            }
        }
        self.upheaval();
    }

    /// A plain scan of a join takes the square of the people, or more.
    fn joins(&mut self) {
        let (people, towns) = self.grammar.one_of(&[(12, 2), (24, 3), (24, 12)]);
        self.world(people, towns);
        (0..4).for_each(|at| self.question(at, "Person", ["<Person.joined>", "<fold>", "<Person.value>"]));
        self.upheaval();
    }

    /// Asks for one person after another, of enough people that answers are dear, and are kept for each key.
    fn groups(&mut self) {
        self.world(70, 3);
        let asks = "; set #Lore.answer = <grouped>".repeat(3);
        self.event("again", 1, &format!("repeat(4) {{ each Person $e: (id < 8) {{ set $o = $e{asks} }}; stir() }}"));
        self.upheaval();
    }

    /// A rehearsal of picks is an event of its own, so that it takes no luck from the picks that count.
    fn weights(&mut self) {
        let (people, towns) = self.grammar.one_of(&[(30, 3), (100, 2), (100, 12)]);
        self.world(people, towns);
        for at in 0..4 {
            let pick = self.grammar.expand("if pick Person @: (<Person.weighed>) weighted <Person.weight>");
            let rehearsal = format!("if #Time.year % 17 = 1 {{ repeat(8 * rehearsals) {{ {pick} {{ }} }} }}");
            self.event(&format!("rehearsal{at}"), 1, &rehearsal);
            self.event(&format!("lottery{at}"), 2, &format!("repeat(8) {{ {pick} {{ record('{{@.id}}') }}; stir() }}"));
        }
        self.upheaval();
    }

    /// A type has 64 bits for the indexes that are awake.
    fn more_indexes_than_bits(&mut self) {
        self.world(30, 3);
        for at in 0..70 {
            self.question(at, "Person", [&format!("@.coin > {at} - 30, @.coin != {at}"), "<fold>", "<Person.own>"]);
        }
        self.upheaval();
    }

    /// Asks again after each single change, in a world so small that the change often matters.
    fn memos(&mut self) {
        self.world(5, 2);
        let asks = "; set #Lore.answer = <remembered>".repeat(10);
        let turn = "match random(12) { 0 => set $n = random(40), 1 => set $w = any_word(), 2 => set $o = any_person(), \
            3 => set $f = -$f, 4 => set $b = not $b, _ => stir() }";
        self.event("again", 1, &format!("repeat(10) {{ {asks}; {turn} }}"));
    }

    /// Rules come back to an entity after changing another, so the order of its changeset shows.
    fn triggers(&mut self) {
        self.world(6, 2);
        for at in 0..self.grammar.one_of(&[1, 2, 4]) {
            self.write(&format!("trigger reaction{at} {{; <when>; record('{{@}}'); <reaction>\n}}"));
        }
        if self.grammar.one_of(&[true, false]) {
            self.write("trigger growth {; when Town @: (size != $old.size); record('{@}')\n}");
        }
        for at in 0..10 {
            let watched = self.grammar.one_of(&["<write>", "<churn>", "<churn>", "add(@.friends, $o)", "fine(@)"]);
            let body = "pick Person $one; pick Person $two; var @ = $one; set @.stake = $f; set $t.tax = $f";
            self.event(&format!("change{at}"), 1, &format!("{body}; set @ = $two; {watched}; set @ = $one; {watched}"));
        }
    }

    fn calls(&mut self) {
        self.world(6, 2);
        for at in 0..20 {
            self.event(&format!("call{at}"), 1, "pick Person @; <call>");
        }
    }
}
