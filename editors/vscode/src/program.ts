// Finds the moirai program, and runs it. No shell is involved, so a file's name is only ever a name.

import { type ChildProcess, spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";

const FILE_NAME = process.platform === "win32" ? "moirai.exe" : "moirai";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A relative path is never taken, since it could lead to a program that came with someone else's stories. */
export function findProgram(setting: string, env = process.env): string | undefined {
  const folders = [...(env.PATH ?? "").split(delimiter), join(env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin")];
  const paths = setting ? [setting.replace(/^~(?=[/\\])/, homedir)] : folders.map((folder) => join(folder, FILE_NAME));
  return paths.find((path) => isAbsolute(path) && isProgram(path));
}

export function howToInstall(setting: string): string {
  const missing = setting ? "The setting moirai.path is not the full path of a program." : "The moirai program was not found.";
  return (
    `${missing} To install it, get Rust from https://rustup.rs, and run "cargo install --path ." in a copy of ` +
    "Moirai's repository. If it is installed already, put its full path in the setting moirai.path."
  );
}

export interface World {
  /** The full path of the story. */
  story: string;
  seed: string;
  years: number;
}

export interface Listener {
  output(text: string): void;
  errors(text: string): void;
  /** Not called for a job that was stopped. */
  ended(failure: string | undefined): void;
}

/** One command of the program at a time. */
export class Job {
  private child: ChildProcess | undefined;

  start(program: string, command: string[], { story, seed, years }: World, listener: Listener): void {
    this.stop();
    const args = [...command, `--seed=${seed}`, `--years=${String(years)}`, "--", story];
    const child = spawn(program, args, { cwd: dirname(story), stdio: ["ignore", "pipe", "pipe"] });
    this.child = child;
    const end = (failure: string | undefined) => {
      if (this.child === child) {
        this.child = undefined;
        listener.ended(failure);
      }
    };
    for (const [stream, hear] of [[child.stdout, "output"], [child.stderr, "errors"]] as const) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        if (this.child === child) listener[hear](text);
      });
    }
    child.on("error", (error) => {
      end(error.message);
    });
    child.on("close", (code, signal) => {
      end(code === 0 ? undefined : `moirai ended with ${signal ?? `exit code ${String(code)}`}`);
    });
  }

  stop(): void {
    this.child?.kill();
    this.child = undefined;
  }
}

/** The explorer's address, once all of it has been printed. */
export function explorerAddress(output: string): string | undefined {
  return /http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+(?:[/?#]\S*)?(?=\s)/.exec(output)?.[0];
}
