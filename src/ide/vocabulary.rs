//! The words of the language that have no table in the checker, each with a line on it and a snippet.

use crate::check::SLOT_MODIFIERS;
use crate::words::Modifier;

/// Where a word can stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Definition,
    AfterPath,
    Member,
    When,
    TaleLine,
    AfterStep,
    Statement,
    Value,
    AfterValue,
}

pub(super) struct Word {
    pub name: &'static str,
    pub uses: &'static [Use],
    /// With tab stops as TextMate has them. Empty if there is only the word to write.
    pub snippet: &'static str,
    pub doc: &'static str,
}

macro_rules! words {
    ($($name:literal [$($uses:ident),+] $snippet:literal $doc:literal;)*) => {
        pub(super) const WORDS: &[Word] =
            &[$(Word { name: $name, uses: &[$(Use::$uses),+], snippet: $snippet, doc: $doc }),*];
    };
}

words! {
    "entity" [Definition] "entity ${1:Person} {\n\tprop ${2:alive}: ${3:bool}\n}"
        "A type. Each of its entities also has a `name` and an `id`.";
    "singleton" [Definition] "singleton ${1:Realm} {\n\tprop ${2:treasury}: ${3:number}\n}"
        "A type with exactly one entity, written with `#` before the type's name.";
    "enum" [Definition] "enum ${1:Season} { ${2:Summer}, ${3:Winter} }" "A list of named values, numbered from 1.";
    "table" [Definition] "table ${1:Omen} {\n\t'${2:a comet}'\n}" "Entries to draw from, each with an optional weight and guard.";
    "event" [Definition] "@frequency(${2:1}, PerXYear, ${3:5})\nevent ${1:feast} {\n\t$0\n}"
        "A rule that runs on its frequency, at the start, or when it is called.";
    "trigger" [Definition] "trigger ${1:welcome} {\n\twhen created ${2:Person} \\$${3:p}\n\t$0\n}"
        "A rule that reacts when an entity is created or changed.";
    "fate" [Definition] "fate ${1:long_reign} { $0 }" "A condition that no rule may break, from the first time that it holds.";
    "tale" [Definition] "tale ${1:revenge} {\n\twhen $2\n\t'${3:A title}'\n}" "A shape to look for in the history. It changes nothing.";
    "function" [Definition, Member] "function ${1:worth}($2): ${3:number} {\n\t$0\n}"
        "Runs inside its caller's rule. With a result type, it gives the value of its last statement.";
    "param" [Definition] "param ${1:founders} = ${2:10}" "A constant that `--set name=value` overrides.";
    "import" [Definition] "import '${1:names.moi}'" "Brings in the definitions of another file, once, or with `as` its data.";
    "as" [AfterPath] "" "Makes an entity of each row of the file, or after `as table` an entry of each line.";
    "prop" [Member] "prop ${1:wealth}: ${2:number}" "A property of each entity of this type.";
    "when" [When] "when ${1:Person} \\$${2:p}: ($3)"
        "The change that a trigger reacts to, or a step of a tale. `$new` is the entity now, and `$old` as it was.";
    "when_created" [When] "when created ${1:Person} \\$${2:p}" "Makes a trigger react to each new entity of a type.";
    "unless" [TaleLine] "" "Ends the tales that are waiting between the two steps around it.";
    "open" [TaleLine] "open '$0'" "The heading of a tale that still waits, from the variables of its first step.";
    "within" [AfterStep] "" "The most years from the step before.";
    "var" [Statement] "var \\$${1:x} = $0" "A variable, which lasts until the end of its block.";
    "set" [Statement] "" "Writes a property or a variable.";
    "create" [Statement] "create ${1:Person} \\$${2:p}" "A new entity, with an optional name and first values.";
    "pick" [Statement] "pick ${1:Person} \\$${2:p}: ($3)" "Binds one match, each equally likely. With none, the rule stops.";
    "each" [Statement] "each ${1:Person} \\$${2:p}: ($3) {\n\t$0\n}" "Finds the matches, then runs the block for each, oldest first.";
    "repeat" [Statement] "repeat(${1:3}) {\n\t$0\n}" "Runs the block that many times.";
    "schedule" [Statement] "schedule(${1:\\$p}, #Time.year + ${2:10}) {\n\t$0\n}"
        "Runs the block in that year, with `$self` as the entity.";
    "return" [Statement] "" "Ends the function, or the rule as completed.";
    "if" [Statement, Value] "if $1 {\n\t$0\n}" "Runs a block if a condition holds, or if a `pick` finds a match.";
    "match" [Statement, Value] "match $1 {\n\t$0\n}" "Takes the first arm whose values are equal. `_` fits anything.";
    "random_weighted" [Statement, Value] "random_weighted {\n\t${1:1} => $0\n}" "Takes one arm, by weight.";
    "count" [Value] "count ${1:Person} \\$${2:p}: ($3)" "The number of matches.";
    "sum" [Value] "sum ${1:Person} \\$${2:p}: ($3)" "The total of the last value in the parentheses, over the matches.";
    "avg" [Value] "avg ${1:Person} \\$${2:p}: ($3)" "The mean of the last value in the parentheses, over the matches.";
    "min" [Value] "min ${1:Person} \\$${2:p}: ($3)" "The least of the last value in the parentheses, over the matches.";
    "max" [Value] "max ${1:Person} \\$${2:p}: ($3)" "The greatest of the last value in the parentheses, over the matches.";
    "not" [Value] "" "True if the value is `false`, 0 or `null`.";
    "true" [Value] "" "The bool that holds.";
    "false" [Value] "" "The bool that does not hold, which a property starts as.";
    "null" [Value] "" "No entity, text or value of an enum.";
    "and" [AfterValue] "" "True if both sides hold. The right is read only if the left does.";
    "or" [AfterValue] "" "True if either side holds. The right is read only if the left does not.";
    "by" [AfterValue] "" "Makes a `pick` choose among the matches whose value is highest, or an `each` go from the highest.";
    "weighted" [AfterValue] "" "Makes a `pick` choose in proportion to a value. One of 0 or less is never picked.";
    "limit" [AfterValue] "" "Makes an `each` take no more than that many matches.";
    "else" [AfterValue] "" "Runs if the condition fails, or if the `pick` finds nothing.";
}

/// Each modifier's name and the line on it.
pub(super) fn modifiers() -> impl Iterator<Item = (&'static str, &'static str)> {
    Modifier::ALL.iter().map(|modifier| (modifier.name(), modifier.doc())).chain(SLOT_MODIFIERS)
}

/// The properties that a type has without declaring them, each with its type and a line on it.
pub(super) fn builtin_properties(ty: &str) -> &'static [(&'static str, &'static str, &'static str)] {
    const ALL: &[(&str, &str, &str)] = &[
        ("year", "number", "The year on the story's clock."),
        ("name", "string", "What the entity is called."),
        ("id", "number", "Counts from 1 within each type."),
    ];
    &ALL[usize::from(ty != "Time")..]
}
