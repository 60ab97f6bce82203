// Drives `moirai dap`, which `cargo build` must have made, with the client that VS Code's own adapters are tested with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";

const PROJECT = resolve(__dirname, "../../..");
const PROGRAM = resolve(PROJECT, process.env.CARGO_TARGET_DIR ?? "target", "debug/moirai");
const THREAD = { threadId: 1 };

const MILL = `param toll = 1
entity Town {
    prop coin: number
    prop friends: [Town]
}
@start
event found {
    create Town $a: 'Ely'
    create Town $b: 'Rye'
    add($a.friends, $b)
}
function due($year: number): number {
    var $due = $year * toll
    $due
}
@frequency(1, EveryXYear, 1)
event tax {
    var $sum = due(#Time.year)
    pay(Town:'Ely', $sum)
    record('The tax is {$sum}')
}
event pay($town: Town, $sum: number) {
    set $town.coin = $town.coin + $sum
    record('{$town} has {$town.coin}')
}
trigger rich {
    when Town $t: (coin > $old.coin)
    var $gain = $t.coin - $old.coin
    record('{$t} gains {$gain}, or 1 in {floor(12 / (4 - #Time.year))}')
}
`;

function folder(t: TestContext): string {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "moirai-")));
  t.after(() => {
    rmSync(path, { recursive: true });
  });
  return path;
}

function story(t: TestContext, text = MILL): string {
  const path = join(folder(t), "mill.moi");
  writeFileSync(path, text);
  return path;
}

class Session extends DebugClient {
  printed = "";

  static async open(t: TestContext): Promise<Session> {
    const session = new Session(PROGRAM, "dap", "moirai");
    // Only a hang should take this long.
    session.defaultTimeout = 60_000;
    session.on("output", ({ body }: DebugProtocol.OutputEvent) => (session.printed += body.output));
    await session.start();
    t.after(() => session.stop());
    await Promise.all([session.waitForEvent("initialized"), session.initializeRequest()]);
    return session;
  }

  async begin(launch: object, path?: string, breakpoints: DebugProtocol.SourceBreakpoint[] = []) {
    await this.launchRequest(launch);
    const set = path === undefined ? undefined : await this.setBreakpointsRequest({ source: { path }, breakpoints });
    return set?.body.breakpoints ?? [];
  }

  /** Does something that ends in a stop, and gives its reason and the stack. */
  async stopAfter(command: string): Promise<string> {
    const [stopped] = await Promise.all([this.waitForEvent("stopped"), this.send(command, THREAD)]);
    const { stackFrames } = (await this.stackTraceRequest(THREAD)).body;
    const frames = stackFrames.map(({ name, line }) => `${name}:${String(line)}`);
    return `${(stopped as DebugProtocol.StoppedEvent).body.reason} ${frames.join(" < ")}`;
  }

  async endAfter(command: string): Promise<void> {
    await Promise.all([this.waitForEvent("terminated"), this.send(command, THREAD)]);
  }

  async value(expression: string, frameId = 1): Promise<string> {
    return (await this.evaluateRequest({ expression, frameId })).body.result;
  }

  /** Opens a scope of a frame, and then each of the names in turn. */
  async unfold(frameId: number, ...names: string[]): Promise<string[]> {
    let parts: { name: string; value?: string; variablesReference: number }[] = (await this.scopesRequest({ frameId })).body.scopes;
    for (const name of names) {
      const variablesReference = parts.find((part) => part.name === name)?.variablesReference ?? 0;
      parts = (await this.variablesRequest({ variablesReference })).body.variables;
    }
    return parts.map(({ name, value }) => `${name} = ${value ?? ""}`);
  }
}

test("it steps in, over, out and back, through functions, events and triggers", async (t) => {
  const [session, program] = [await Session.open(t), story(t)];
  await session.begin({ program, years: 3, set: { toll: 10 } }, program, [{ line: 18, condition: "#Time.year = 2" }]);
  const steps = [
    ["configurationDone", "breakpoint event tax:18"],
    ["stepIn", "step due:13 < event tax:18"],
    ["stepOut", "step event tax:19"],
    ["stepIn", "step event pay:23 < event tax:19"],
    ["next", "step event pay:24 < event tax:19"],
    ["stepIn", "step trigger rich:28 < event pay:23 < event tax:19"],
    ["next", "step trigger rich:29 < event pay:23 < event tax:19"],
  ] as const;
  for (const [command, place] of steps) assert.equal(await session.stopAfter(command), place);

  assert.deepEqual(await session.unfold(1, "Variables"), ["$t = Ely (Town:1)", "$old.coin = 10", "$gain = 20"]);
  assert.deepEqual(await session.unfold(1, "Variables", "$t", "friends"), ["1 = Rye (Town:2)"]);
  assert.deepEqual(await session.unfold(2, "Variables"), ["$town = Ely (Town:1)", "$sum = 20"]);
  assert.ok((await session.unfold(1, "World", "Town", "1")).includes("coin = 30"));
  assert.equal(await session.value("$new.coin - $old.coin = $gain"), "true");
  assert.equal(await session.value("'{$sum} of {sum Town $x: (coin)}'", 3), "'20 of 30'");
  assert.equal(await session.value("each Town $x: (coin = 0)"), "1 in all");
  await assert.rejects(session.value("$t.coins"), /no property `coins`/);
  await assert.rejects(session.value("1 / ($gain - 20)"), /division by zero/);

  assert.equal(await session.stopAfter("stepOut"), "step event tax:20");
  assert.equal(await session.stopAfter("stepBack"), "step event tax:19");
  assert.equal(await session.value("Town:'Ely'.coin"), "10");
  assert.equal(await session.stopAfter("next"), "step event tax:20");
  assert.equal(await session.stopAfter("reverseContinue"), "breakpoint event tax:18");
  assert.equal(await session.stopAfter("stepBack"), "step event tax:20");
  assert.equal(await session.value("#Time.year"), "1");
  assert.equal(await session.stopAfter("reverseContinue"), "entry event found:8");
  await session.setBreakpointsRequest({ source: { path: program }, breakpoints: [] });
  await session.endAfter("continue");
  // None of that has changed the history, or told any of it twice.
  assert.equal(session.printed, execFileSync(PROGRAM, ["run", program, "--years=3", "--set=toll=10"], { encoding: "utf8" }));
});

test("it stops at a fault, from which it can go back", async (t) => {
  const session = await Session.open(t);
  await session.begin({ program: story(t), seed: "dragon" });
  assert.equal(await session.stopAfter("configurationDone"), "exception trigger rich:29 < event pay:23 < event tax:19");
  assert.match((await session.exceptionInfoRequest(THREAD)).body.description ?? "", /division by zero\nin year 4/);
  assert.equal(await session.value("$gain"), "4");
  assert.match(await session.stopAfter("stepBack"), /^step trigger rich:29/);
  assert.match(await session.stopAfter("continue"), /^exception/);
  await session.endAfter("continue");
  assert.match(session.printed, /error\[division-by-zero\]/);
});

test("a breakpoint moves to a statement, and one with a bad condition stops and says why", async (t) => {
  const [session, program] = [await Session.open(t), story(t)];
  const set = await session.begin({ program }, program, [{ line: 27, condition: "$gian > 1" }, { line: 30 }]);
  assert.deepEqual(set.map(({ verified, line }) => [verified, line]), [[true, 28], [false, undefined]]);
  const other = await session.setBreakpointsRequest({ source: { path: story(t) }, breakpoints: [{ line: 8 }] });
  assert.equal(other.body.breakpoints[0]?.message, "This file is no part of the story");
  assert.match(await session.stopAfter("configurationDone"), /^breakpoint trigger rich:28/);
  assert.match(session.printed, /unknown variable `\$gian`/);
});

test("a long run can be paused and ended", async (t) => {
  const session = await Session.open(t);
  await session.begin({ program: story(t, "@frequency(9, EveryXYear, 1)\nevent idle {\nvar $_n = 1\n}"), years: 1e15 });
  await session.configurationDoneRequest();
  await assert.rejects(session.stackTraceRequest(THREAD), /has not stopped/);
  assert.equal(await session.stopAfter("pause"), "pause event idle:3");
  await session.continueRequest(THREAD);
  await session.endAfter("terminate");
});

test("a save goes on, and gives the editor its own text", async (t) => {
  const [session, save] = [await Session.open(t), join(folder(t), "mill.moisave")];
  execFileSync(PROGRAM, ["run", story(t), "--years=2", "--save", save]);
  await session.begin({ program: save, years: 1, stopOnEntry: true });
  assert.equal(await session.stopAfter("configurationDone"), "entry event tax:18");
  assert.equal(await session.value("#Time.year"), "3");
  const source = (await session.stackTraceRequest(THREAD)).body.stackFrames[0]?.source ?? {};
  assert.equal((await session.sourceRequest({ sourceReference: source.sourceReference ?? 0 })).body.content, MILL);
  await session.setBreakpointsRequest({ source, breakpoints: [{ line: 24 }] });
  assert.match(await session.stopAfter("continue"), /^breakpoint event pay:24/);
});

test("a launch that is wrong says what is", async (t) => {
  const [session, program] = [await Session.open(t), story(t)];
  const wrong = [
    [{}, /`program` must be/],
    [{ program: `${program}x` }, /cannot read/],
    [{ program: story(t, "event {") }, /error\[/],
    [{ program, years: -1 }, /`years` must be/],
    [{ program, set: { tol: 2 } }, /toll/],
  ] as const;
  for (const [launch, message] of wrong) await assert.rejects(session.begin(launch), message);
  await assert.rejects(session.send("goto", {}), /no `goto`/);
});

// tests/cli/trace.rs finds the same bug with `trace` and `why`.
test("a bug in the 340th year of the flagship is found", async (t) => {
  const [session, copy] = [await Session.open(t), folder(t)];
  const [program, path] = [join(copy, "realm.moi"), join(copy, "planted.moi")];
  cpSync(join(PROJECT, "stories"), copy, { recursive: true });
  cpSync(join(PROJECT, "tests/stories/planted.moi"), path);
  appendFileSync(program, "\nimport 'planted.moi'\n");
  await session.begin({ program, years: 400 });
  const fault = "exception planted_share:9 < trigger planted_levy:24 < event planted_survey:19";
  assert.equal(await session.stopAfter("configurationDone"), fault);
  assert.equal(await session.value("$towns"), "0");
  assert.equal((await session.stackTraceRequest(THREAD)).body.stackFrames[0]?.source?.path, path);

  const condition = `#Time.year = ${await session.value("#Time.year")}`;
  await session.setBreakpointsRequest({ source: { path }, breakpoints: [{ line: 19, condition }] });
  assert.equal(await session.stopAfter("reverseContinue"), "breakpoint event planted_survey:19");
  assert.equal(await session.value("#Planted.towns > 0"), "true");
  assert.equal(await session.stopAfter("stepIn"), "step planted_count:12 < event planted_survey:19");
  assert.deepEqual(await session.unfold(1, "Variables"), ["$age = 340"]);
  // The second statement of that line is the `return`.
  assert.equal(await session.stopAfter("next"), "step planted_count:12 < event planted_survey:19");
  assert.match(await session.stopAfter("stepIn"), /^step trigger planted_levy:24/);
  assert.equal(await session.value("#Planted.towns"), "0");
});
