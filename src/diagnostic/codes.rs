//! Every code that a diagnostic can have. The table in `docs/errors.md` is made from this one.

/// The codes of all load errors, warnings and faults of a run: groups with their headings, and in each group the codes
/// with what they mean.
pub const DIAGNOSTIC_CODES: &[(&str, &[(&str, &str)])] = &[
    ("Text and syntax", SYNTAX),
    ("Names", NAMES),
    ("Types and meaning", MEANING),
    ("Tables and prose", PROSE),
    ("Data files", DATA),
    ("Limits of loading", LIMITS),
    ("Warnings", WARNINGS),
    ("Faults of a run", FAULTS),
    ("Queries and calls", REQUESTS),
    ("Saves", SAVES),
];

const SYNTAX: &[(&str, &str)] = &[
    ("apostrophe", "An apostrophe ends a string early."),
    ("bad-character", "A character has no meaning outside strings and comments."),
    ("bad-escape", "A backslash starts no escape."),
    ("bad-name", "A name is malformed or too long, or has a `$` that does not belong."),
    ("bad-number", "A number runs into letters, or is too large."),
    ("curly-quote", "A curly quote or a backtick stands where a string should start."),
    ("encoding", "The file's bytes do not decode, or hold NUL."),
    ("foreign-syntax", "A sign from another language, such as `==`, `&&` or `;`."),
    ("missing-dollar", "A variable is declared without its `$`."),
    ("missing-parentheses", "A call lacks its parentheses."),
    ("reserved-word", "A reserved word is used as the name of a definition or an enum's value."),
    ("stray-brace", "A `}` in a string closes no hole."),
    ("stray-bracket", "A closing bracket has no partner."),
    ("syntax", "Something else stands where the grammar needs a certain part."),
    ("unclosed-bracket", "An opening bracket has no partner."),
    ("unclosed-comment", "A `/*` has no `*/`."),
    ("unclosed-hole", "A `{` in a string has no `}`."),
    ("unclosed-string", "A string does not end on its line, or lacks its first quote."),
    ("unknown-keyword", "A definition or a statement starts with a word that is misspelt or from another language."),
];

const NAMES: &[(&str, &str)] = &[
    ("bad-draw", "A host asks to draw from a table, or with a type, that the story lacks."),
    ("bad-import", "An imported file cannot be read."),
    ("bad-override", "`--set` names no param, or gives a value of another type."),
    ("duplicate-name", "A name is defined twice, or is built in."),
    ("not-a-name", "An argument that must be a bare name, as in `roll(Name)`, is something else."),
    ("not-a-singleton", "`#T` names a type that is no singleton."),
    ("not-a-value", "The name of a type, a table or a rule stands where a value should."),
    ("unknown-attribute", "No attribute has this name."),
    ("unknown-function", "No event, function or built-in has this name."),
    ("unknown-method", "The type has no such method."),
    ("unknown-modifier", "No modifier has this name."),
    ("unknown-name", "A bare name is no binding, table, param or property here."),
    ("unknown-property", "The type has no such property."),
    ("unknown-table", "No table has this name."),
    ("unknown-type", "No type or singleton has this name."),
    ("unknown-value", "The enum has no such value."),
    ("unknown-variable", "No variable of this name is in scope."),
];

const MEANING: &[(&str, &str)] = &[
    ("argument-count", "A call has too many or too few arguments."),
    ("arm-count", "An arm has another number of values than its `match`."),
    ("bad-attribute", "An attribute is misplaced, repeated or wrongly filled in."),
    ("bad-calendar", "`@calendar` has a wrong length or stands twice, or a month lacks the day that `@at` names."),
    ("no-calendar", "Something counts days or months in a story with no `@calendar`."),
    ("bad-frequency", "`@frequency` has an unknown mode, or a number out of range."),
    ("bad-target", "`set`, `add` or `remove` names something that cannot change."),
    ("bad-tale", "A tale's lines are out of order, its `within` is wrong, or it reads what no history keeps."),
    ("bad-weight", "A weight is not allowed there. A negative one in `random_weighted` is only a warning."),
    ("empty-enum", "An enum has no values."),
    (
        "impure-predicate",
        "A predicate, a guard, a fate, or the value of a fold, `by` or `weighted` draws or has an effect.",
    ),
    ("lost-fraction", "A variable that began as a whole literal is set to a float."),
    ("no-key", "Square brackets follow a type without `@key`, or a `create` lacks part of its key."),
    ("no-parents", "`related` is used on a type without parents."),
    (
        "no-place",
        "Something that is measured, travelled from or drawn has no `x` and `y`, and no `@place` that leads there.",
    ),
    ("no-value", "Something that gives no value stands where one is needed."),
    ("not-a-literal", "A value that must be known at load is computed."),
    ("not-an-entity", "Another kind of value stands where an entity should."),
    ("old-passed", "`$old` is passed to an event, a function or a method."),
    (
        "percentage-factor",
        "A percentage literal stands beside `*` or after `/`, or a percentage times a number is used as a plain number.",
    ),
    ("set-as-value", "A set is stored, passed or compared whole."),
    ("two-meanings", "A bare name could be a param or a property, or in a method `$self`'s or a parameter's."),
    ("type-mismatch", "A value has the wrong type for its place."),
    ("unwanted-value", "An expression does nothing, or `return` gives a value that nothing takes."),
];

const PROSE: &[(&str, &str)] = &[
    ("bad-example", "An entry of an `@invent` table is not a plain word."),
    ("bad-modifier", "A modifier has an argument or a place that it cannot have."),
    ("bad-reach", "`once`, `sticky` or a `@distinct` table reaches something that it may not."),
    ("call-as-entry", "A table's entry is a call."),
    ("effect-in-prose", "A hole, or an argument of `record`, `link` or `debug`, has an effect or can stop the rule."),
    ("empty-table", "A table has nothing to give."),
    ("missing-context", "A table reads a variable that the place of drawing lacks."),
    ("missing-form", "`{binding.Form}` asks for a part that some entry lacks."),
    ("not-distinct", "`exhausted` is used on a table that is not `@distinct`."),
    ("recursive-table", "A table can draw itself with no `@recursive`, or never ends."),
];

const DATA: &[(&str, &str)] = &[
    ("bad-cell", "A cell is no value of its property, could be read in two ways, or names no row or several."),
    (
        "bad-sheet",
        "A data file has no header, a column twice, a row that is too long, an open quote, or broken GeoJSON.",
    ),
    ("duplicate-row", "Two rows have the same `id` or the same key."),
];

const LIMITS: &[(&str, &str)] = &[
    ("chain-limit", "One expression has more than 500 operators and path steps in a chain."),
    ("error-limit", "There are more than 200 errors or warnings, and the rest are left out."),
    ("nesting-limit", "Brackets, blocks or holes nest too deep."),
    ("source-limit", "The story, with its imports, is too large."),
    (
        "too-complex",
        "The story has too many types, properties, context slots, routes for secrets, or copies of a param's text.",
    ),
];

const WARNINGS: &[(&str, &str)] = &[
    ("constant-condition", "A literal stands as a condition, as in `if 25%` or `job = Job.Smith or Job.Bard`."),
    ("footer-row", "The last row of a data file looks like a sum or a note."),
    ("fraction-as-odds", "`chance` is given a number between 0 and 1, which is less than 1%."),
    ("missing-hole", "A string holds `$p.name`, `#Time.year` or `#Table#` outside any hole."),
    ("near-tag", "A tag is nearly `secret` or `public`, and so is neither."),
    ("never-named", "No data file or literal could give the name in `Place:'Aldmere'`."),
    ("never-null", "The left side of `??` is a bool or a numeric value, so the right side is never used."),
    ("never-run", "Nothing runs an event, or a trigger waits for the year to change."),
    ("never-written", "A property is read and never written."),
    ("null-schedule", "`schedule` is given `null`, so its block never runs."),
    ("past-year", "The year of `schedule` or of `@at` is already past when the story starts."),
    ("skipped-event", "An event broke a fate in each of its tries. The run finds this one, and tells of it once."),
    ("stopped-start", "A failed `pick` or a write through `null` stopped a `@start` event. The run finds this one."),
    ("text-as-tag", "A tag of `record` looks like a piece of its sentence."),
    ("unread-data", "A column of a data file fits no property, or a row stands above its header."),
    ("unreachable-arm", "An arm of `match` or `random_weighted` is never taken."),
    ("unused-definition", "Nothing uses a type, enum, table, function, method or param."),
    ("unused-variable", "A variable from `var`, or a parameter, is never read."),
    ("passed-over", "In the past of a save, an event that a tale waits for had other parameters."),
    ("waiting-trigger", "A trigger waits for the clock or for another entity, and only a change to its own tests it."),
    ("weights-past-total", "The weights of `random_weighted` add up to more than its total."),
    ("write-before-pick", "A `pick` without `else` can stop a rule that has already written."),
];

const FAULTS: &[(&str, &str)] = &[
    ("assertion", "`assert` or `assert_eq` fails."),
    (
        "broken-fate",
        "An `@at` event or a host's call cannot keep a fate, or the clock has left one false at a year's end.",
    ),
    ("clock", "`#Time.year` is set after the start."),
    ("division-by-zero", "The right side of `/` or `%` is 0."),
    ("duplicate-key", "An entity is created with the key of another, or a save holds two with one key."),
    ("exhausted", "A table has nothing left to give."),
    ("limit", "The run goes past one of its limits."),
    ("late-map", "`@map` comes to a type that already has entities, or differs from the map of a saved world."),
    ("negative-root", "`sqrt` is given a value below 0."),
    ("not-yet-named", "No entity has been given the name in `Place:'Aldmere'` so far."),
    ("overflow", "A result is too large for a number or a float."),
];

const SAVES: &[(&str, &str)] = &[
    ("bad-amendment", "An amendment names a record, an entity or a text that the world lacks."),
    ("cannot-save", "The world has stopped, or has kept no history."),
    ("held-value", "An enum's value is gone from the story, and an entity in the save still holds it."),
    (
        "lossy-type",
        "A property or a type has changed so that it cannot hold what the save has in it, now or in the past.",
    ),
    ("not-a-save", "What is given as a save is none."),
    ("pending-block", "A `schedule` block that waits in the save has no code in the story that it can run."),
    ("save-damaged", "A byte of a save has changed."),
    ("save-differs", "Running a save's years again gives another world than was saved."),
    ("save-newer", "A save is of a version that only a later release reads."),
    ("save-truncated", "The end of a save is missing."),
    ("start-gone", "A `@start` event is new while one that the save has run is gone, so it may be that one renamed."),
];

const REQUESTS: &[(&str, &str)] = &[
    ("ambiguous-name", "Several entities of the type have or had the name."),
    ("bad-answer", "What the game gives for a `@host` function does not fit its type."),
    ("bad-call", "A call names no event, or a year that the history lacks."),
    ("bad-edit", "A host creates or sets what the story lacks, or what no rule could: the clock, or a key."),
    ("bad-value", "A value that a host passes does not fit what was prepared, or a variable is wrongly declared."),
    ("bad-query", "A query is put to a world of another story."),
    ("bad-watch", "A host watches a type or a property that the story lacks."),
    ("bad-year", "The past is asked for a year that the history lacks, or has not kept."),
    ("cancelled", "The host cancels a call, a query or a draw."),
    ("impure-query", "A query or an argument of a call draws, has an effect, or uses `since_last` or `exhausted`."),
    ("no-entity", "An id or a name fits no entity of the type."),
    ("paused", "A host changes, saves or begins to watch a world that has queued time left to run."),
    ("no-firing", "A trace is asked of a rule or a record that there is not."),
];
