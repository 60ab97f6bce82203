// Runs the extension's code against the real program, which `cargo build` must have made, and a stand-in for VS Code.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { explorerAddress, findProgram } from "../src/program";
import { Editor } from "./editor";

const TARGET = resolve(__dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target");
const PROGRAM = join(TARGET, "debug/moirai");

function folder(t: TestContext): string {
  const path = mkdtempSync(join(tmpdir(), "moirai-"));
  t.after(() => {
    rmSync(path, { recursive: true });
  });
  return path;
}

async function started(t: TestContext, settings: Record<string, unknown>): Promise<Editor> {
  const editor = new Editor(settings);
  await editor.extension.activate({ subscriptions: [] });
  t.after(() => editor.extension.deactivate());
  return editor;
}

async function until(done: () => boolean | Promise<boolean>): Promise<void> {
  for (let waits = 0; !(await done()); waits += 1) {
    assert.ok(waits < 6000, "it did not happen");
    await setTimeout(10);
  }
}

test("it starts the server, and has every command that it declares", async (t) => {
  const editor = await started(t, { path: PROGRAM });
  assert.deepEqual(editor.servers, [{ command: PROGRAM, args: ["lsp"] }]);
  const manifest = JSON.parse(readFileSync(join(__dirname, "../package.json"), "utf8")) as {
    contributes: { commands: { command: string }[] };
  };
  assert.deepEqual([...editor.commands.keys()], manifest.contributes.commands.map((it) => it.command));
});

test("it debugs the open story with the program, and with the settings that a launch leaves open", async (t) => {
  const { debugging } = await started(t, { path: PROGRAM, seed: "dragon", years: 7 });
  assert.deepEqual(debugging.createDebugAdapterDescriptor?.(), { command: PROGRAM, args: ["dap"] });
  assert.match(JSON.stringify(debugging.resolveDebugConfiguration?.(undefined, {})), /"type":"moirai".*"program":"\$\{file\}"/);
  const resolved = (given: object) => debugging.resolveDebugConfigurationWithSubstitutedVariables?.({ uri: { fsPath: "/tales" } }, given);
  assert.deepEqual(resolved({ program: "a.moi", years: 9 }), { cwd: "/tales", program: "a.moi", seed: "dragon", years: 9 });
  assert.deepEqual(resolved({ program: "a.moisave" }), { cwd: "/tales", program: "a.moisave", years: 7 });
});

test("without the program, it says how to install it", async (t) => {
  const editor = await started(t, { path: join(folder(t), "moirai") });
  assert.deepEqual(editor.servers, []);
  assert.match(editor.errors.join(), /cargo install --path \./);
});

test("the program is looked for on PATH and in Cargo's folder, and never by a relative path", (t) => {
  const [empty, debug] = [folder(t), join(TARGET, "debug")];
  assert.equal(findProgram("", { PATH: debug, CARGO_HOME: empty }), PROGRAM);
  assert.equal(findProgram("", { PATH: relative(".", debug), CARGO_HOME: empty }), undefined);
  assert.equal(findProgram(relative(".", PROGRAM)), undefined);
});

test("a story is saved and run, and its name and seed are only text", async (t) => {
  const editor = await started(t, { path: PROGRAM, seed: "-x; touch seed", years: 2 });
  const home = folder(t);
  const name = "-a 'tale' $(touch name) ${x}.moi";
  const save = () => {
    writeFileSync(join(home, name), "@frequency(1, EveryXYear, 1) event e { record('Åse wakes') }");
    return true;
  };
  editor.documents.push({ languageId: "moirai", isDirty: true, save });
  await editor.command("moirai.run", join(home, name));
  await until(() => editor.channels.get("Moirai Run")?.endsWith("]\n") ?? false);
  assert.equal(editor.channels.get("Moirai Run"), "1: Åse wakes\n2: Åse wakes\n[2 years, seed -x; touch seed]\n");
  assert.deepEqual(readdirSync(home), [name]);
});

test("a story's errors are shown", async (t) => {
  const editor = await started(t, { path: PROGRAM });
  const story = join(folder(t), "tale.moi");
  writeFileSync(story, "event e { pick Persn $p }");
  await editor.command("moirai.run", story);
  await until(() => editor.channels.get("Moirai Run")?.endsWith("exit code 1]\n") ?? false);
  assert.match(editor.channels.get("Moirai Run") ?? "", /unknown type `Persn`/);
});

test("the explorer is started, opened once, and stopped", async (t) => {
  const story = join(folder(t), "tale.moi");
  writeFileSync(story, "@start event e { record('a') }");
  const editor = await started(t, { path: PROGRAM });
  await editor.command("moirai.explore", story);
  await until(() => editor.opened.length > 0);
  const address = editor.opened[0] ?? "";
  assert.match(await (await fetch(address)).text(), /<html/);
  await editor.command("moirai.stop", "");
  await until(() => fetch(address).then(() => false, () => true));
  assert.deepEqual(editor.opened, [address]);
});

test("only a whole address on this machine is opened", () => {
  assert.equal(explorerAddress("http://127.0.0.1:41"), undefined);
  assert.equal(explorerAddress("http://127.0.0.1:4100/?key=a\n"), "http://127.0.0.1:4100/?key=a");
  assert.equal(explorerAddress("http://127.0.0.1:80@example.invalid/\n"), undefined);
});
