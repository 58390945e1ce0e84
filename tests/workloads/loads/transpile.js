// Has TypeScript, from the given folder, compile the given file again and again.
const typescript = require(process.argv[2]);
const text = require("fs").readFileSync(process.argv[3], "utf8");
for (;;) typescript.transpileModule(text, { compilerOptions: { target: "es2015" } });
