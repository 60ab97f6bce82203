/** An entity of a world. Its id is as `Person:12`, and its name is the one that it had when this was read. */
export interface Entity {
  id: string;
  name: string;
}

/** An enum's value is a string and a set an array. A `number` is a `bigint` only if a double cannot hold it. */
export type Value = null | boolean | number | bigint | string | Entity | Value[];

/**
 * A value for something prepared. A string stays text, whatever it holds, but that it may name the value of an enum.
 * An entity is an object with its `id`.
 */
export type Argument = null | boolean | number | bigint | string | Pick<Entity, 'id'>;

/** A value for a property. A set takes an array. */
export type Cell = Argument | Argument[];

/** What an edit did. */
export interface Edited {
  /** With all that it set off: by type, and oldest first within one. */
  created: Pick<Entity, 'id'>[];
}

/** Why a record was made. It tells secrets too. */
export interface Explanation {
  /** As `moirai why` prints it. */
  text: string;
  /** The firing that made it, then the one that led to that, and so on. */
  causes: { year: number; rule: string }[];
}

/** What a call did. */
export interface Called {
  /** False if the event stopped, at a `pick` with no match and no `else` or at a write through `null`. */
  completed: boolean;
  /** With all that it set off: by type, and oldest first within one. */
  created: Entity[];
}

/** A sentence of the history. */
export interface HistoryRecord {
  id: number;
  year: number;
  /** As the story's `@date` printed it, or else the year. */
  date: string;
  /** The date for players: the year, if the `@date` reads a secret. */
  publicDate: string;
  text: string;
  weight: number;
  rule: string;
  tags: string[];
  secret: boolean;
  /** `text.slice(start, end)` stands for the entity with that id. One link may lie inside another. */
  links: { start: number; end: number; entity: string }[];
  /** What the event that made it was called with. They may be secret even where the record is not. */
  arguments: Record<string, Argument>;
}

/** The day that a world has come to. Months and days count from 1. */
export interface Today {
  year: number;
  month: number;
  monthName: string;
  day: number;
  dayOfYear: number;
  daysInYear: number;
  /** The days since the first of year 0. */
  elapsed: number;
}

/** What a watcher has seen. For a set, `value` is the member that was added or removed. */
export type News = { year: number; entity: Entity } & (
  | { kind: 'created' }
  | { kind: 'changed'; property: string; old: Value; value: Value }
  | { kind: 'added' | 'removed'; property: string; value: Value }
);

/** A match of one of the story's `tale`s, as far as it has come. */
export interface Tale {
  /** It stays the same from turn to turn, and through a save. */
  id: number;
  /** Its first step has happened, or its last, or an `unless` or the years have ended it. */
  turn: 'opened' | 'ended' | 'dropped';
  /** The name of its `tale`. */
  shape: string;
  /** Its title if it has ended, and otherwise its heading. */
  title: string;
  links: HistoryRecord['links'];
  /** The years of its first step, and of its last so far. */
  from: number;
  to: number;
  /** The variables that its steps have bound, without `$`. */
  roles: Record<string, Value>;
  /** Their ids, for `World.recordsById`. Some may be secret where the tale is not. */
  records: number[];
  secret: boolean;
}

export interface EntityType {
  name: string;
  singleton: boolean;
  secret: boolean;
  properties: { name: string; type: string; set: boolean; secret: boolean }[];
}

/** Lines and columns count from 1, and columns count characters. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** An error or a warning, as `moirai check --format json` gives it. */
export interface Diagnostic extends Place {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  label: string | null;
  help: string | null;
  notes: string[];
  related: (Place & { label: string })[];
}

/** What is wrong with a story, a query, a call, a save or an argument, or why a run ended. */
export class MoiraiError extends Error {
  override name = 'MoiraiError';

  constructor(
    /** That of the first diagnostic, or one such as `cancelled`, `bad-argument` or `save-damaged`. */
    readonly code: string,
    message: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** Each has the default of the command line, but for `memoryBytes`, which is 1 GiB. */
export interface Limits {
  sourceBytes?: number;
  callDepth?: number;
  cascadeDepth?: number;
  /** In one year. */
  steps?: number;
  textBytes?: number;
  memoryBytes?: number;
}

export interface CompileOptions {
  /** Queries to prepare, by the names that `World.ask` takes. */
  queries?: Record<string, string>;
  limits?: Limits;
}

/**
 * Reads the file that `import 'path'` means in the file named `importer`, or throws why it cannot. A file is brought in
 * once for each name.
 */
export type Imports = (importer: string, path: string) => { name: string; text: string | Uint8Array };

export interface LoadOptions extends CompileOptions {
  /** What errors call the story. */
  name?: string;
  params?: Record<string, string | number | bigint | boolean>;
  imports?: Imports;
}

export interface ResumeOptions extends LoadOptions, RunOptions {
  /** The rules from the saved year on, in place of the save's own. */
  story?: string | Uint8Array;
  /** The rules whose pending blocks are let go if they do not fit. */
  dropPending?: string[];
}

export interface SaveOptions extends RunOptions {
  limits?: Limits;
}

/** One way in which a story differs from the one that a world was saved under. */
export interface Adjustment {
  change: 'added' | 'edited' | 'renamed' | 'converted' | 'removed' | 'returned' | 'starts' | 'moved' | 'dropped';
  kind: 'type' | 'property' | 'enum' | 'value' | 'event' | 'trigger' | 'function' | 'table' | 'param' | 'block';
  /** As in `Person.alive`. A pending block goes by its rule. */
  name: string;
  /** All of that as a sentence. */
  message: string;
}

/** One change to how a past reads. A record goes by its id, and an entity by its id or a name that only it has had. */
export type Amendment =
  | { kind: 'rename'; entity: Entity | string; name: string }
  | { kind: 'reword'; record: number; text: string }
  | { kind: 'replace'; old: string; new: string }
  | { kind: 'hide' | 'reveal'; record: number };

export interface WorldOptions {
  /** Keeps every change, which `recordsOf` and `why` need, and which makes the first `World.save` quick. */
  keepHistory?: boolean;
  /** Keeps the history, but from time to time forgets all before so many years. Its saves then cannot be rewound. */
  keepYears?: number;
  /** A firing that faults is undone and told to `warning`, and the year goes on. */
  surviveFaults?: boolean;
  /** Supplies `@host` functions, and methods as `Type.name`. If one gives `undefined`, its body in the story serves. */
  functions?: Record<string, (...values: never[]) => Argument | undefined>;
  /** Hears a run's warnings, and as errors the faults that it survived. `debug` hears their texts. */
  warning?: (diagnostic: Diagnostic) => void;
  /** For a world from a save: its past records are there to be taken. It keeps the history. */
  retell?: boolean;
  /** `false` drops each record, for a host that reads none. */
  records?: boolean;
  /** Hears what the story gives to `debug`. */
  debug?: (text: string) => void;
}

export interface RunOptions {
  /**
   * Asked every few thousand steps, with the years that this run has finished. `true` ends a slice, and otherwise ends
   * the world for good.
   */
  cancel?: (yearsDone: number) => boolean;
}
