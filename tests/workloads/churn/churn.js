// Makes a function, runs it for a moment through the caller that it is named for, and drops it.
const callers = Array.from({ length: 8 }, (_, digit) =>
  new Function(`return function via${digit}(made) { for (let i = 0; i < 40; i++) made(); }`)(),
);

for (let number = 1e8; ; number++) {
  const digit = Math.floor(Math.random() * 8);
  const body = "let sum = 0; for (let i = 0; i < 20000; i++) sum = (sum * 31 + i) % 65521; return sum";
  callers[digit](new Function(`return function made_${digit}_${number}() { ${body} }`)());
  globalThis.garbage = new Array(20000).fill(number);
}
