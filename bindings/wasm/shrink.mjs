// Makes a module smaller with Binaryen: node shrink.mjs FROM TO
import { readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'binaryen';

const [from = '', to = ''] = process.argv.slice(2);
const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
const module = binaryen.readBinary(readFileSync(from));
module.setFeatures(BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt | SIMD128);

// A panic ends in a trap, and its message goes nowhere. With the trap first, the code that makes messages is dropped.
const panics = /(4core|5alloc|3std).*(panicking|_fail|handle_alloc_error|raw_vec.*(handle_error|capacity_overflow))/;
// Binaryen's types leave out `Function`.
const functions = Reflect.get(binaryen, 'Function');
for (let index = 0; index < module.getNumFunctions(); index++) {
  const found = module.getFunctionByIndex(index);
  if (panics.test(binaryen.getFunctionInfo(found).name)) functions.setBody(found, module.unreachable());
}

binaryen.setShrinkLevel(2);
// Small functions that are alike compress better than one large one, and best side by side.
binaryen.setOneCallerInlineMaxSize(0);
module.optimize();
module.runPasses(['reorder-functions-by-name', 'strip-debug', 'strip-producers']);
writeFileSync(to, module.emitBinary());
