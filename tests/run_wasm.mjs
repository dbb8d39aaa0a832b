// Runs a test program that was built for wasm32-unknown-unknown. It is given nothing to call, not even a clock.
// It cannot print either, so a failed test shows as a trap, with the test's name in the stack.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 50;
const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const imports = {};
for (const wanted of WebAssembly.Module.imports(module)) {
    (imports[wanted.module] ??= {})[wanted.name] = () => {
        throw new Error(`the test called ${wanted.name}, which is outside WebAssembly`);
    };
}
process.exitCode = new WebAssembly.Instance(module, imports).exports.main(0, 0);
