import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { explorerAddress, findProgram, howToInstall, Job, type World } from "./program";

const run = new Job();
const explorer = new Job();
let client: LanguageClient | undefined;
/** Starts and stops of the server happen one after another. */
let restarting = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const history = vscode.window.createOutputChannel("Moirai Run", "plaintext");
  const explorerLog = vscode.window.createOutputChannel("Moirai Explorer", "plaintext");
  const serverLog = vscode.window.createOutputChannel("Moirai Language Server", { log: true });
  const restart = () => (restarting = restarting.then(() => restartServer(serverLog)));
  context.subscriptions.push(
    history,
    explorerLog,
    serverLog,
    vscode.commands.registerCommand("moirai.run", (uri?: vscode.Uri) => runStory(uri, history)),
    vscode.commands.registerCommand("moirai.explore", (uri?: vscode.Uri) => openExplorer(uri, explorerLog)),
    vscode.commands.registerCommand("moirai.stop", stopJobs),
    vscode.commands.registerCommand("moirai.restart", restart),
    vscode.debug.registerDebugConfigurationProvider("moirai", {
      resolveDebugConfiguration: (_folder, given) => withStory(given),
      resolveDebugConfigurationWithSubstitutedVariables: (folder, given) => withSettings(given, folder),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("moirai", { createDebugAdapterDescriptor: debugAdapter }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("moirai.path") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  stopJobs();
  await stopServer();
}

function stopJobs(): void {
  run.stop();
  explorer.stop();
}

/** If there is none, says how to install it. */
function program(): string | undefined {
  const setting = vscode.workspace.getConfiguration("moirai").get("path", "");
  const found = findProgram(setting);
  if (found === undefined) {
    void vscode.window.showErrorMessage(howToInstall(setting), "Try Again", "Open Setting").then((choice) => {
      if (choice === "Try Again") void vscode.commands.executeCommand("moirai.restart");
      if (choice === "Open Setting") void vscode.commands.executeCommand("workbench.action.openSettings", "moirai.path");
    });
  }
  return found;
}

async function stopServer(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has failed cannot be stopped, and need not be.
  await old?.dispose().catch(() => undefined);
}

async function restartServer(outputChannel: vscode.LogOutputChannel): Promise<void> {
  await stopServer();
  const command = program();
  if (command === undefined) return;
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "moirai" }));
  client = new LanguageClient("moirai", "Moirai", { command, args: ["lsp"] }, { documentSelector, outputChannel });
  // The client shows its own failure.
  await client.start().catch(() => undefined);
}

function debugAdapter(): vscode.DebugAdapterExecutable | undefined {
  const command = program();
  return command === undefined ? undefined : new vscode.DebugAdapterExecutable(command, ["dap"]);
}

/** With no launch.json, the story in the editor is meant. */
function withStory(given: Partial<vscode.DebugConfiguration>): vscode.DebugConfiguration {
  return { type: "moirai", request: "launch", name: "Debug this story", program: "${file}", ...given };
}

function withSettings(given: vscode.DebugConfiguration, folder?: vscode.WorkspaceFolder): vscode.DebugConfiguration {
  const settings = vscode.workspace.getConfiguration("moirai", folder?.uri);
  // A save has a seed of its own.
  const seed = String(given.program).endsWith(".moisave") ? {} : { seed: settings.get("seed", "42") };
  return { cwd: folder?.uri.fsPath, ...seed, years: settings.get("years", 100), ...given };
}

/** The program reads from disk, so every open story is saved: this one may import it. */
async function savedWorld(uri = vscode.window.activeTextEditor?.document.uri): Promise<World | undefined> {
  if (uri?.scheme !== "file") {
    void vscode.window.showErrorMessage("Open a story that is saved in a file first.");
    return undefined;
  }
  const unsaved = vscode.workspace.textDocuments.filter((it) => it.languageId === "moirai" && it.isDirty && !it.isUntitled);
  if ((await Promise.all(unsaved.map((document) => document.save()))).includes(false)) return undefined;
  const settings = vscode.workspace.getConfiguration("moirai", uri);
  return { story: uri.fsPath, seed: settings.get("seed", "42"), years: settings.get("years", 100) };
}

async function runStory(uri: vscode.Uri | undefined, channel: vscode.OutputChannel): Promise<void> {
  const [command, world] = [program(), await savedWorld(uri)];
  if (command === undefined || world === undefined) return;
  channel.clear();
  channel.show(true);
  const print = (text: string) => {
    channel.append(text);
  };
  run.start(command, ["run"], world, {
    output: print,
    errors: print,
    ended(failure) {
      channel.appendLine(`[${failure ?? `${String(world.years)} years, seed ${world.seed}`}]`);
    },
  });
}

async function openExplorer(uri: vscode.Uri | undefined, channel: vscode.OutputChannel): Promise<void> {
  const [command, world] = [program(), await savedWorld(uri)];
  if (command === undefined || world === undefined) return;
  channel.clear();
  let printed = "";
  // The editor opens the page, since the program may be running on another machine than the browser.
  explorer.start(command, ["serve", "--no-open", "--port=0"], world, {
    output(text) {
      channel.append(text);
      if (explorerAddress(printed) !== undefined) return;
      const address = explorerAddress((printed += text));
      if (address !== undefined) void vscode.env.openExternal(vscode.Uri.parse(address));
    },
    errors(text) {
      channel.append(text);
    },
    ended(failure) {
      if (failure === undefined) return;
      channel.appendLine(`[${failure}]`);
      channel.show(true);
    },
  });
}
