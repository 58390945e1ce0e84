const fs = require("fs");

const PAGE = 4096;
const memory = new Uint8Array(16384 * PAGE);
const clock = new Int32Array(new SharedArrayBuffer(4));
let nextPage = 1;

function compute(parts) {
  let total = 0;
  for (let step = 0; step < parts * 20000; step++) total = (total * 31 + step) % 65521;
  clock[0] = total & 0;
}

function touch(parts) {
  while (parts-- > 0) {
    memory[nextPage++ * PAGE] = 1; // the planted line
    Atomics.wait(clock, 0, 0, 2);
  }
}

function checkout(work) {
  work(7);
}

function browse(work) {
  work(3);
}

function serve(work, rounds) {
  while (rounds-- > 0) {
    checkout(work);
    browse(work);
  }
}

const line = Buffer.alloc(64);
fs.writeSync(1, "ready\n");
for (let size; (size = fs.readSync(0, line)) > 0; fs.writeSync(1, "done\n")) {
  const [verb, count] = line.toString("ascii", 0, size).trim().split(" ");
  if (verb === "compute") serve(compute, 1e9);
  if (verb === "touch") serve(touch, Number(count));
  if (verb === "warm") touch(1);
}
