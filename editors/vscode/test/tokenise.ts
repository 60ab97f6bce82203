// Reads a JSON list of texts, and prints for each the tokens that VS Code's tokeniser finds with our grammar, as
// [text, scopes]. The test in tests/lsp/grammar.rs holds them against the lexer.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = join(__dirname, "../../../grammar/moirai.tmLanguage.json");

function tokenise(grammar: IGrammar, text: string): [string, string[]][] {
  let state = INITIAL;
  return text.split(/(\r\n|\r|\n)/).flatMap((line, index): [string, string[]][] => {
    if (index % 2 === 1) return [[line, []]];
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes]);
  });
}

async function main(): Promise<void> {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
  });
  const grammar = await registry.loadGrammar("source.moirai");
  if (grammar === null) throw new Error("the grammar did not load");
  const texts = JSON.parse(readFileSync(0, "utf8")) as string[];
  process.stdout.write(JSON.stringify(texts.map((text) => tokenise(grammar, text))));
}

void main();
