// Runs a WebAssembly program with nothing imported, so it can reach no file, thread or clock.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]), {});
process.exitCode = instance.exports.main(0, 0);
