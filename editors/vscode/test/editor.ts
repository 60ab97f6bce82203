// Stands in for the part of VS Code, and of its language client, that the extension uses.

import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { buildSync } from "esbuild";

interface Extension {
  activate(context: { subscriptions: unknown[] }): Promise<void>;
  deactivate(): Promise<void>;
}

const entryPoints = [join(__dirname, "../src/extension.ts")];
const built = buildSync({ entryPoints, bundle: true, platform: "node", packages: "external", write: false });

export class Editor {
  readonly commands = new Map<string, (uri?: unknown) => Promise<void> | undefined>();
  readonly channels = new Map<string, string>();
  readonly errors: string[] = [];
  readonly opened: string[] = [];
  readonly servers: unknown[] = [];
  readonly documents: unknown[] = [];
  /** What the extension has registered for debugging. */
  readonly debugging: Record<string, (...all: unknown[]) => unknown> = {};
  readonly extension: Extension;

  constructor(settings: Record<string, unknown>) {
    const { commands, channels, errors, opened, servers } = this;
    const register = (_type: string, provider: object) => Object.assign(this.debugging, provider);
    const vscode = {
      debug: { registerDebugConfigurationProvider: register, registerDebugAdapterDescriptorFactory: register },
      DebugAdapterExecutable: function (command: string, args: string[]) {
        return { command, args };
      },
      commands: { registerCommand: commands.set.bind(commands) },
      env: { openExternal: (uri: string) => opened.push(uri) },
      Uri: { parse: (address: string) => address },
      window: {
        showErrorMessage: (message: string) => Promise.resolve(errors.push(message)),
        createOutputChannel(name: string) {
          const append = (text: string) => channels.set(name, (channels.get(name) ?? "") + text);
          return { append, appendLine: (text: string) => append(`${text}\n`), clear: () => channels.delete(name), show() {} };
        },
      },
      workspace: {
        textDocuments: this.documents,
        getConfiguration: () => ({ get: (name: string, fallback: unknown) => settings[name] ?? fallback }),
        onDidChangeConfiguration() {},
      },
    };
    class LanguageClient {
      constructor(_id: string, _name: string, server: unknown) {
        servers.push(server);
      }
      start = () => Promise.resolve();
      dispose = () => Promise.resolve();
    }
    const standIns: Record<string, unknown> = { vscode, "vscode-languageclient/node": { LanguageClient } };
    const module = { exports: {} as Extension };
    const load = runInThisContext(`(module, require) => {${built.outputFiles[0]?.text ?? ""}}`) as (...all: unknown[]) => void;
    load(module, (name: string): unknown => standIns[name] ?? process.getBuiltinModule(name));
    this.extension = module.exports;
  }

  async command(name: string, story: string): Promise<void> {
    await this.commands.get(name)?.({ scheme: "file", fsPath: story });
  }
}
