// Prints a history as `moirai run` does: node example.mjs STORY SEED YEARS
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MoiraiError, Story, init } from 'moirai';

const [file = 'story.moi', seed = '42', years = '100'] = process.argv.slice(2);

/** @type {import('moirai').Imports} */
function imports(importer, path) {
  const name = realpathSync(resolve(dirname(importer), path));
  return { name, text: readFileSync(name) };
}

await init();
let world;
try {
  world = Story.load(readFileSync(file), { name: realpathSync(file), imports }).world(seed);
  world.run(0);
  for (let year = 0; year < Number(years); year++) {
    process.stdout.write(world.takeText());
    world.run(1);
  }
} catch (error) {
  if (!(error instanceof MoiraiError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  process.stdout.write(world?.takeText() ?? '');
}
