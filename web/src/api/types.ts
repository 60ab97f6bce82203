// Generated from src/api/types by `UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

export type Method = keyof Api;
export type Request<M extends Method = Method> = { method: M, params: Api[M]["params"] };
export type Response<M extends Method = Method> = { ok: Api[M]["result"] } | { error: Failure };

export type Api = {
  files: { params: FilesRequest, result: Files },
  save: { params: SaveRequest, result: Files },
  check: { params: CheckRequest, result: Checked },
  format: { params: FormatRequest, result: Formatted },
  complete: { params: CursorRequest, result: Completions },
  hover: { params: CursorRequest, result: Hover | null },
  open: { params: OpenRequest, result: Opened },
  run: { params: RunRequest, result: Status },
  close: { params: WorldRequest, result: null },
  keep: { params: KeepRequest, result: Saved },
  rewind: { params: RewindRequest, result: Saved },
  amend: { params: AmendRequest, result: Saved },
  upload: { params: UploadRequest, result: null },
  download: { params: DownloadRequest, result: Saved },
  write: { params: WriteRequest, result: SaveFile },
  chronicle: { params: ChronicleRequest, result: Page<Chapter> },
  records: { params: RecordsRequest, result: Page<RecordView> },
  tales: { params: TalesRequest, result: Tales },
  firings: { params: FiringsRequest, result: Page<Changeset> },
  firing: { params: FiringRequest, result: Changeset },
  why: { params: WhyRequest, result: Why },
  reads: { params: WhyRequest, result: Array<StepReads> },
  entities: { params: EntitiesRequest, result: Table },
  counts: { params: CountsRequest, result: Counts },
  entity: { params: EntityRequest, result: EntityView },
  changes: { params: ChangesRequest, result: Page<ChangeView> },
  family: { params: FamilyRequest, result: Family },
  map: { params: MapRequest, result: MapView },
  terrain: { params: TerrainRequest, result: TerrainView },
  cell: { params: CellRequest, result: EntityRef | null },
  query: { params: QueryRequest, result: QueryResult },
  series: { params: SeriesRequest, result: Chart },
  rules: { params: WorldRequest, result: Rules },
  export: { params: ExportRequest, result: Array<Exported> },
};

export type Act = { "kind": "recorded" } | { "kind": "created", entity: EntityRef, } | { "kind": "changed", change: ChangeView, } | { "kind": "setClock" } | { "kind": "called" } | { "kind": "scheduled" };

/**
 * One way in which a story differs from the one that its save was made under.
 */
export type Adjustment = {
/**
 * Such as `added`, `edited`, `renamed` or `dropped`.
 */
change: string,
/**
 * Such as `type`, `property`, `event` or `block`.
 */
kind: string, name: string, message: string, };

export type AmendRequest = { save: string, amendments: Array<Amendment>, };

export type Amendment = { "kind": "rename", entity: string, name: string, } | { "kind": "reword", record: number, text: string, } | { "kind": "replace", old: string, new: string, } | { "kind": "hide", record: number, } | { "kind": "reveal", record: number, };

export type CauseKind = "calendar" | "call" | "schedule" | "change" | "host";

export type CellRequest = { world: number, at: [number, number], };

export type ChangeView = { year: number, firing: number, rule: string, entity: EntityRef, property: string,
/**
 * The value before, or the member that a set lost. It is `null` when a set gained one.
 */
old: ValueView | null,
/**
 * The value after, or the member that a set gained. It is `null` when a set lost one.
 */
new: ValueView | null, };

export type ChangesRequest = { world: number, entity: string, property?: string,
/**
 * The last year.
 */
to?: number, newestFirst?: boolean, offset?: number, limit?: number, };

/**
 * What a firing did itself, in order.
 */
export type Changeset = { firing: FiringView,
/**
 * In a list of firings, the first 20.
 */
effects: Array<Effect>, total: number, };

export type Chapter = { title: string,
/**
 * The period that it tells of, as `Era:2`.
 */
period: string | null,
/**
 * All the years of that period, of which the chapter may have only some.
 */
periodYears: Years | null,
/**
 * Whether an earlier chapter tells of that period too.
 */
continued: boolean, from: number, to: number,
/**
 * How many records it has. `records` lists them, given its years.
 */
records: number, turningPoints: Array<RecordView>,
/**
 * Its first three records.
 */
opening: Array<RecordView>, };

export type Chart = {
/**
 * Evenly spaced, and ending with the last year.
 */
years: Array<number>, series: Array<Series>, };

export type CheckRequest = {
/**
 * The story first, then any imports. Those that are left out come from the host; with none, so does the story.
 */
files: Array<Draft>, };

export type Checked = { diagnostics: Array<Problem>, };

export type ChronicleRequest = { world: number,
/**
 * `false` leaves out what is secret.
 */
secrets?: boolean, offset?: number, limit?: number, };

export type Completion = { label: string,
/**
 * Such as `type`, `property`, `function`, `variable`, `keyword` or `snippet`.
 */
kind: string, detail: string | null, doc: string | null,
/**
 * With tab stops as in TextMate: `${1:name}`, `$2`, and `$0` last. `\$` is a dollar sign.
 */
snippet: string | null, };

export type Completions = {
/**
 * The word that an item replaces, in UTF-16 units.
 */
from: number, to: number,
/**
 * The likeliest first. They are not filtered by the letters typed so far.
 */
items: Array<Completion>, };

export type Cost = { ownMillis: number,
/**
 * With the events that it called, and the triggers that those set off.
 */
inclusiveMillis: number, bytes: number, };

export type Counts = {
/**
 * How many had been created, by type.
 */
entities: { [key in string]?: number }, };

export type CountsRequest = { world: number, year?: number, };

export type Couple = { partners: [string, string],
/**
 * The times when they were partners. There are none if they only had a child.
 */
unions: Array<Union>, };

export type CursorRequest = {
/**
 * As for `check`.
 */
files: Array<Draft>,
/**
 * The file that the cursor is in, if not the story's own.
 */
file?: string,
/**
 * A query against that story. If it is given, the cursor is in it.
 */
query?: string,
/**
 * In UTF-16 units.
 */
offset: number, };

export type Deed = { act: Act,
/**
 * The statements that could have done it.
 */
places: Array<Place>, };

export type DisplayList = { label: string, secret: boolean,
/**
 * The first 200, each with the list's format as its name.
 */
items: Array<EntityRef>, total: number, };

export type DownloadRequest = {
/**
 * Without it, the one in the host's file.
 */
save?: string, };

export type Draft = { name: string, text: string, };

export type Effect = { "kind": "created", entity: EntityRef, } | { "kind": "changed", change: ChangeView, } | { "kind": "recorded", record: RecordView, };

export type EntitiesRequest = { world: number,
/**
 * Without it, entities of every type that is not `@internal` are listed, with no columns.
 */
typeName?: string,
/**
 * Words of a name, of a former one, or of a link in a record. With no `sort`, the closest come first.
 */
search?: string,
/**
 * `true` gives each row its `@summary`.
 */
summaries?: boolean, year?: number, sort?: Sort, offset?: number, limit?: number, };

export type EntityRef = {
/**
 * As `Person:12`.
 */
id: string, name: string, };

export type EntityRequest = { world: number,
/**
 * As `Person:12`.
 */
entity: string, year?: number, };

export type EntityView = { entity: EntityRef, typeName: string,
/**
 * Whether it had been created by that year. If not, it has no properties or lists.
 */
exists: boolean,
/**
 * As the whole history knows it, whatever the year.
 */
life: Life, summary: Summary | null, properties: Array<PropertyValue>, displays: Array<DisplayList>,
/**
 * What kept the summary or the `@display` lists from being made.
 */
fault: Problem | null, };

export type EventInfo = { name: string, doc: string | null, parameters: Array<ParameterInfo>, };

export type ExportFormat = "html" | "vault" | "markdown" | "gazetteer" | "json" | "gedcom" | "dot" | "map" | "geojson";

export type ExportRequest = { world: number, format: ExportFormat,
/**
 * What the world is called, in place of the story's `@title`.
 */
title?: string,
/**
 * What it is called if neither says.
 */
defaultTitle?: string,
/**
 * `true` takes in what is secret.
 */
secrets?: boolean,
/**
 * Tells the history only up to the end of this one.
 */
year?: number,
/**
 * What its maps are coloured by, as for `map`.
 */
colour?: string, };

/**
 * A file of an export. `html` and `vault` have many, and the other formats one.
 */
export type Exported = {
/**
 * Relative, with `/` between its parts.
 */
path: string, text: string, };

export type FailingPick = { place: Place, tries: number,
/**
 * With `profile`, the clause that no candidate passed.
 */
clause: Place | null, };

/**
 * Why a request has no answer.
 */
export type Failure = { code: FailureCode,
/**
 * One sentence, as plain text.
 */
message: string, diagnostics: Array<Problem>, };

export type FailureCode = "badRequest" | "noWorld" | "noSave" | "notFound" | "story" | "conflict" | "file" | "internal";

/**
 * An entity with its ancestors, siblings and descendants, and the partners and other parents that go with them.
 */
export type Family = {
/**
 * Each once, and the entity first. There are at most 400.
 */
people: Array<Kin>,
/**
 * Each pair that were partners or have a child here, once.
 */
couples: Array<Couple>,
/**
 * Whether that limit left anyone out.
 */
truncated: boolean, };

export type FamilyRequest = { world: number, entity: string,
/**
 * Generations of ancestors, and of descendants. Each is 2 by default.
 */
up?: number, down?: number, };

export type File = { name: string,
/**
 * With `\n` for line ends. A save restores those of the file.
 */
text: string, version: string, };

/**
 * What the host has on disk. A host with no disk has no files.
 */
export type Files = {
/**
 * Changes whenever any file does.
 */
version: string,
/**
 * The story first, then its imports. It is `null` if the request knew this version.
 */
files: Array<File> | null,
/**
 * What the host was started with.
 */
settings: Settings, save: SaveFile | null, };

export type FilesRequest = {
/**
 * The `version` of the last answer. While it still holds, the answer lists no files, so polling is cheap.
 */
known?: string, };

export type FiringFilter = { rule?: string,
/**
 * Firings that created it, changed it, or made a record about it.
 */
entity?: string, from?: number, to?: number, };

export type FiringRequest = { world: number, id: number,
/**
 * These page its effects.
 */
offset?: number, limit?: number, };

/**
 * One run of an event, a trigger or a schedule block.
 */
export type FiringView = { id: number, year: number, rule: string, kind: RuleKind, doc: string | null, secret: boolean, place: Place, cause: CauseKind,
/**
 * The firing that called it, scheduled it, or made the change that set it off.
 */
parent: number | null, };

export type FiringsRequest = { world: number, filter?: FiringFilter, newestFirst?: boolean, offset?: number, limit?: number, };

export type FormatRequest = { text: string, };

export type Formatted = { text: string, };

export type Happening = { record: RecordView,
/**
 * The place of the entity in it that is placed most directly, the last among equals.
 */
at: [number, number] | null, };

export type Hover = { from: number, to: number, code: string, doc: string | null, notes: Array<string>, samples: Array<string>, };

export type KeepRequest = { world: number,
/**
 * The last year to keep. By default, the world's present.
 */
year?: number,
/**
 * An event to run first, at the end of that year, as `event(arguments)`. The world itself stays as it is.
 */
call?: string, };

export type Kin = { entity: EntityRef,
/**
 * 0 for the entity, -1 for a parent, 1 for a child. Someone related in two ways has the first that was found.
 */
generation: number, life: Life,
/**
 * Those of its parents that are in `people`.
 */
parents: Array<string>,
/**
 * Whether it has parents, or children, that are not.
 */
moreParents: boolean, moreChildren: boolean, };

export type Life = { created: number | null, born: number | null, died: number | null, alive: boolean | null,
/**
 * If its type is a `@period`.
 */
period: Years | null, };

export type MapArea = { name: string, entity: string | null,
/**
 * Red, green and blue.
 */
colour: [number, number, number],
/**
 * It is empty if places are coloured, and not cells.
 */
outline: string,
/**
 * The same within 3, in far fewer points, which makes a wide stroke quick.
 */
rough: string,
/**
 * The box around it: left, top, right and bottom.
 */
bounds: [number, number, number, number] | null, };

/**
 * A name in a box, which may be turned about its middle.
 */
export type MapLabel = { lines: Array<string>, size: number, at: [number, number],
/**
 * Half the box's width and height.
 */
half: [number, number],
/**
 * The direction of the writing, as a unit.
 */
along: [number, number],
/**
 * -1 if it ends at its mark, 1 if it starts there, and otherwise 0.
 */
side: number,
/**
 * Which of the areas, or else of the marks, it names.
 */
area: number | null, mark: number | null, };

export type MapMark = { entity: EntityRef, at: [number, number], radius: number,
/**
 * 0 for a capital, 1 for a city and 2 for the rest.
 */
rank: number,
/**
 * The area whose colour it has.
 */
area: number | null, };

/**
 * A mountain, a tree or the like, 20 wide and standing on its origin.
 */
export type MapPicture = {
/**
 * Whether it shows height, and not what grows.
 */
high: boolean,
/**
 * How dark its ink is, from 0 to 1.
 */
strength: number,
/**
 * Each shape with its fill, or `none`, and the width of its stroke.
 */
strokes: Array<[string, string, number]>, };

export type MapRequest = { world: number, year?: number,
/**
 * As for `--colour`. The default is the `@territory`, and an empty text is none.
 */
colour?: string,
/**
 * How many times their size in print the marks and names are, from 0.05 to 8. The smaller, the more fit.
 */
lettering?: number,
/**
 * Marks only the places in this box: left, top, right and bottom.
 */
within?: [number, number, number, number],
/**
 * One to find on the map.
 */
entity?: string, };

/**
 * What people have put on the land by the end of a year.
 */
export type MapView = { year: number,
/**
 * Years of one world in which this is equal have the same terrain.
 */
terrain: number,
/**
 * What it is coloured by, in the form of `colour`.
 */
colour: string | null,
/**
 * Whether the areas are powers, with borders and names, and not mere values.
 */
political: boolean, areas: Array<MapArea>, borders: string, roads: string, marks: Array<MapMark>,
/**
 * None lies on another, or on a mark.
 */
labels: Array<MapLabel>,
/**
 * Whether there are more places than one map marks, so that `within` would show others.
 */
crowded: boolean,
/**
 * The entity that was asked for, if it is on the map in this year.
 */
found: Whereabouts | null,
/**
 * The year's weightiest records, in order.
 */
records: Array<Happening>,
/**
 * How many the year has in all.
 */
total: number,
/**
 * The last few before them, if they are few themselves.
 */
earlier: Array<RecordView>, };

/**
 * Give a `query`, or a `typeName` with or without a `property`.
 */
export type Measure = {
/**
 * Any expression that gives a number.
 */
query?: string,
/**
 * Alone, it counts the entities.
 */
typeName?: string,
/**
 * A number gives its average, a bool how many have it, an enum a count for each value, a set its average size,
 * and anything else how many have it set.
 */
property?: string,
/**
 * For a number: `avg`, `sum`, `min` or `max`.
 */
aggregate?: string,
/**
 * `false` takes in the dead too.
 */
living?: boolean, };

export type OpenRequest = {
/**
 * As for `check`.
 */
files: Array<Draft>,
/**
 * A 64-bit number or any word. By default 42.
 */
seed?: string,
/**
 * As for `--set`.
 */
params?: { [key in string]?: string },
/**
 * As for `--call`.
 */
calls?: Array<string>,
/**
 * The save whose world goes on, by default with its own seed and params. Without it, any that the host serves.
 */
save?: string,
/**
 * As for `--drop-pending`.
 */
dropPending?: Array<string>,
/**
 * Times each rule, and finds the clause that stops a pick. The run is slower, and the history the same.
 */
profile?: boolean,
/**
 * The number to give the world, in place of the next from 1. A client that may outlive the host draws one at
 * random, so that it never reads another's world under the number of its own.
 */
id?: number, };

/**
 * A new world, whose start has run.
 */
export type Opened = { status: Status,
/**
 * The seed as a number, in decimal.
 */
seed: string, warnings: Array<Problem>, types: Array<TypeInfo>, params: Array<ParamInfo>,
/**
 * All that a record of this story may have, in alphabetical order.
 */
tags: Array<string>,
/**
 * The names of its events and triggers.
 */
rules: Array<string>, events: Array<EventInfo>,
/**
 * What the story means for the save that it goes on from.
 */
adjustments: Array<Adjustment>,
/**
 * The type that a census counts.
 */
population: string | null, };

/**
 * A part of a list. A request's `limit` is 100 by default, and at most 1,000.
 */
export type Page<T> = { total: number, offset: number, items: Array<T>, };

export type ParamInfo = { name: string, doc: string | null,
/**
 * As the story writes it.
 */
default: string, place: Place, };

export type ParameterInfo = {
/**
 * Without its `$`.
 */
name: string, kind: ValueKind, typeName: string,
/**
 * For an enum, its values as they print.
 */
values: Array<string>, };

/**
 * A stretch of a file, or of `<query>`. Lines and columns count from 1, and columns count UTF-16 units.
 */
export type Place = { file: string, line: number, column: number, endLine: number,
/**
 * Just past the last character.
 */
endColumn: number,
/**
 * Its first line, trimmed and cut short if it is long.
 */
code: string, };

/**
 * One of a tale's cast.
 */
export type Player = {
/**
 * Its variable, if the story defines the tale.
 */
role: string | null, entity: EntityRef, };

/**
 * An error or a warning.
 */
export type Problem = { severity: Severity, code: string, message: string, place: Place, label: string | null, help: string | null, notes: Array<string>, related: Array<Related>, };

export type PropertyInfo = { name: string, doc: string | null,
/**
 * What it holds, or for a set what its members are.
 */
kind: ValueKind,
/**
 * The same, as the story writes it: `number`, `Person`.
 */
typeName: string, set: boolean, secret: boolean, internal: boolean,
/**
 * For an enum, its values as they print.
 */
values: Array<string>, };

export type PropertyValue = { name: string, value: ValueView, };

export type QueryRequest = { world: number, query: string, year?: number, sort?: Sort, offset?: number, limit?: number, };

export type QueryResult = { "kind": "value", value: ValueView, } | { "kind": "table", table: Table, };

export type RecordFilter = {
/**
 * Any of these.
 */
tags?: Array<string>, excludeTags?: Array<string>, minWeight?: number, from?: number, to?: number,
/**
 * As `Person:12`.
 */
entity?: string, rule?: string,
/**
 * Up to 32 words that the text holds, in any order and whatever their case and accents.
 */
text?: string,
/**
 * `false` leaves out what is secret.
 */
secrets?: boolean, };

export type RecordView = { id: number, year: number,
/**
 * As the story's `@date` prints it, or else the year.
 */
date: string, text: Array<Segment>, weight: number, tags: Array<string>, secret: boolean, rule: string,
/**
 * The id of the firing that made it.
 */
firing: number, };

export type RecordsRequest = { world: number, filter?: RecordFilter, newestFirst?: boolean, offset?: number, limit?: number, };

export type Related = { place: Place, label: string, };

export type RewindRequest = { save: string, year: number, };

export type Row = { entity: EntityRef, cells: Array<ValueView>,
/**
 * As the whole history knows it, whatever the year.
 */
life: Life,
/**
 * What else it has been called, if a search found it by that.
 */
alias: string | null,
/**
 * Its `@summary`, if the request asked for those and it has one that does not fault.
 */
summary: Summary | null, };

export type Rule = { name: string, kind: RuleKind, place: Place, firings: number, completed: number,
/**
 * The `pick`, or the write through `null`, that last stopped it.
 */
stoppedAt: Place | null,
/**
 * If the world was opened with `profile`.
 */
cost: Cost | null, };

export type RuleKind = "event" | "trigger" | "block";

export type Rules = {
/**
 * In written order.
 */
rules: Array<Rule>,
/**
 * The picks that were tried and never matched.
 */
picks: Array<FailingPick>,
/**
 * The holes that printed `unknown`.
 */
unknowns: Array<Unknown>, };

export type RunRequest = { world: number,
/**
 * How many years the world should have run in all. Ask again until `Status.years` is that, or it has a fault.
 */
years: number,
/**
 * The slice ends with the first year that ends after this many milliseconds: 50 by default, at most 1,000.
 */
millis?: number, };

/**
 * The one file in which a host keeps a save.
 */
export type SaveFile = { name: string,
/**
 * Stands for its place on the machine, in every run of the host.
 */
key: string,
/**
 * Changes whenever the file does. It is `null` if there is no file.
 */
version: string | null,
/**
 * Whether the host was started on it, and not on a story beside it.
 */
served: boolean,
/**
 * Stands for the save that the host's settings were given for, until the file changes. The host may have rewound it.
 */
original: string | null, writable: boolean, };

export type SaveRequest = { name: string, text: string,
/**
 * The version of the file that was edited. Without one it is a new part: a `.moi` file in or under the story's
 * folder, which the story may then import.
 */
version?: string, };

export type Saved = {
/**
 * Its name in requests.
 */
id: string,
/**
 * Its file, in Base64.
 */
data: string,
/**
 * The last year that it holds, and how many have run.
 */
year: number, years: number,
/**
 * The id of its last record.
 */
records: number,
/**
 * These are what it goes on with.
 */
seed: string, params: { [key in string]?: string },
/**
 * Its latest story, and then that story's imports.
 */
files: Array<SavedFile>, };

export type SavedFile = { name: string, text: string, };

/**
 * A stretch of plain text, which may stand for an entity.
 */
export type Segment = { text: string, entity: string | null, };

export type Series = { label: string,
/**
 * The query that gives these values.
 */
query: string,
/**
 * One for each year, as of its end.
 */
values: Array<number | null>, };

export type SeriesRequest = { world: number,
/**
 * Up to 16 measures, which give up to 64 lines.
 */
measures: Array<Measure>, from?: number, to?: number,
/**
 * The most years to sample: 200 by default, at most 2,000.
 */
points?: number, };

export type Settings = { seed: string, years: number, params: { [key in string]?: string }, calls: Array<string>, };

export type Severity = "error" | "warning";

export type Sort = {
/**
 * A property, or `id`.
 */
column: string, descending?: boolean, };

export type Status = { world: number,
/**
 * How many years have run.
 */
years: number,
/**
 * The year on the story's clock when the start had run, and now.
 */
firstYear: number, year: number, records: number, firings: number, changes: number,
/**
 * By type, without singletons.
 */
entities: { [key in string]?: number }, bytes: number,
/**
 * The time spent running.
 */
millis: number,
/**
 * What ended the run. All that happened before it can still be read.
 */
fault: Problem | null,
/**
 * What the story's `@title` calls the world now, or else the fault that it met.
 */
title: string | null, titleFault: Problem | null, };

/**
 * One step of a `why`, run again and watched. Of the start, only a first step is.
 */
export type StepReads = { firing: number,
/**
 * Those that best tell why it did what it did.
 */
reads: Array<WhyRead>, arguments: Array<TracedValue>,
/**
 * The first 300.
 */
lines: Array<TracedLine>, moreLines: number,
/**
 * How it ended and what it set off, in sentences.
 */
epilogue: Array<string>, };

/**
 * What `@summary` says.
 */
export type Summary = { text: Array<Segment>, secret: boolean, };

export type Table = {
/**
 * The type of the entities, if they have one type.
 */
typeName: string | null,
/**
 * Its properties other than `name`.
 */
columns: Array<string>, rows: Page<Row>, };

export type TaleShape = { name: string,
/**
 * If none has ended, the first step that none took.
 */
stuck: Place | null, };

export type TaleView = { shape: string, title: Array<Segment>, from: number, to: number, open: boolean, secret: boolean, cast: Array<Player>,
/**
 * The places that its records name, or that its cast is in.
 */
places: Array<EntityRef>,
/**
 * Its first 50.
 */
records: Array<RecordView>, moreRecords: number, };

export type Tales = { tales: Page<TaleView>, shapes: Array<TaleShape>,
/**
 * Whether the story defines them. If not they are found, and none is open.
 */
defined: boolean, };

/**
 * The best come first, and there are at most 200.
 */
export type TalesRequest = { world: number,
/**
 * The open ones, and not those that have ended.
 */
open?: boolean, shape?: string,
/**
 * One of the cast, as `Person:12`.
 */
entity?: string,
/**
 * Only those whose last step is in this year or earlier.
 */
to?: number,
/**
 * `false` leaves out what is secret.
 */
secrets?: boolean, offset?: number, limit?: number, };

export type TerrainRequest = { world: number, year?: number, };

/**
 * What nature has put there.
 */
export type TerrainView = { size: [number, number],
/**
 * The length on the page of 1 in the story's `y`, and whether that is a degree.
 */
unit: number, degrees: boolean,
/**
 * Lakes are holes in it. It is empty on a map of places alone.
 */
land: string, coasts: string,
/**
 * Whether there is land, with water all around it.
 */
atSea: boolean, rivers: string,
/**
 * The colour and the outline of each biome.
 */
tints: Array<[string, string]>, pictures: Array<MapPicture>,
/**
 * From back to front: which picture, the middle of its foot, and half its width.
 */
relief: Array<[number, [number, number], number]>,
/**
 * Some of what `colour` may be.
 */
colourings: Array<string>, };

export type TracedLine = {
/**
 * A call and a turn of a loop have none.
 */
place: Place | null,
/**
 * How many lines it lies within.
 */
depth: number, code: string, values: Array<TracedValue>,
/**
 * What came of it, in words.
 */
outcomes: Array<string>, };

export type TracedValue = { code: string, value: string,
/**
 * For a property, the change that had last set it before the firing.
 */
change: number | null, };

export type TypeInfo = { name: string, doc: string | null, singleton: boolean, secret: boolean, internal: boolean,
/**
 * Whether it has parents or a partner.
 */
hasFamily: boolean,
/**
 * Whether it has a `@summary`.
 */
hasSummary: boolean,
/**
 * Whether it has a place, or holds the `@territory`.
 */
onMap: boolean,
/**
 * A predicate that holds if `$it` lives, if it can be alive.
 */
alive: string | null, properties: Array<PropertyInfo>, };

export type Union = { from: number, to: number | null, endedByDeath: boolean, };

export type Unknown = { place: Place, count: number, };

/**
 * A save, or a piece of one that is too large for a request.
 */
export type UploadRequest = {
/**
 * The name to hold it by, which must never have stood for other bytes.
 */
save: string,
/**
 * In Base64.
 */
data: string,
/**
 * For a piece: where it begins in the whole text, and how long that is.
 */
offset?: number, length?: number, };

export type ValueKind = "null" | "bool" | "number" | "float" | "percentage" | "text" | "enum" | "entity" | "set";

export type ValueView = { kind: ValueKind,
/**
 * As the story prints it. For a `number` these are its exact digits, which a double may not hold.
 */
text: string,
/**
 * For a reference, as `Person:12`.
 */
entity: string | null,
/**
 * For a set, its first 100 members.
 */
members: Array<ValueView>,
/**
 * How many members are left out.
 */
more: number, };

export type Whereabouts = { entity: EntityRef,
/**
 * Its place, if it has one.
 */
at: [number, number] | null,
/**
 * The area that it is, if it holds any.
 */
area: number | null,
/**
 * The box around both: left, top, right and bottom.
 */
bounds: [number, number, number, number], };

export type Why = {
/**
 * The record that was asked about.
 */
record: RecordView | null,
/**
 * The entity that was asked about, and any property.
 */
entity: EntityRef | null, property: string | null,
/**
 * For a property: what it holds, and up to eight changes before its last.
 */
value: ValueView | null, earlier: Array<ChangeView>,
/**
 * The firing that made it so, then the one that led to that, back to the calendar.
 */
steps: Array<WhyStep>, gap: WhyGap | null,
/**
 * All of it in words, as `moirai why` prints it.
 */
lines: Array<string>, };

/**
 * The middle of a chain that is too long to tell.
 */
export type WhyGap = {
/**
 * How many steps come before it.
 */
after: number, steps: number, from: number, to: number,
/**
 * Each rule with its number of steps, most first.
 */
rules: Array<[string, number]>, };

/**
 * A property that a firing read.
 */
export type WhyRead = {
/**
 * That of the change which had last set it.
 */
id: number, change: ChangeView,
/**
 * The record that best tells of that.
 */
record: RecordView | null, };

/**
 * Give a record, an entity, an entity and a property, or a change.
 */
export type WhyRequest = { world: number, record?: number, entity?: string, property?: string,
/**
 * As `reads` gives it. It asks why that property held what it did then.
 */
change?: number, };

export type WhyStep = { firing: FiringView,
/**
 * What it did that led to the step before, or to what was asked about.
 */
deeds: Array<Deed>, moreDeeds: number,
/**
 * Up to three of its records.
 */
records: Array<RecordView>, moreRecords: number, };

export type WorldRequest = { world: number, };

export type WriteRequest = { save: string,
/**
 * The version of the host's file that may be replaced even if this save does not hold all its past.
 */
over?: string, };

export type Years = { from: number,
/**
 * It is `null` while they go on.
 */
to: number | null, };
