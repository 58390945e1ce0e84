// Has TypeScript, from the given folder, compile the given file for the given number of seconds.
const [folder, file, seconds = Infinity] = process.argv.slice(2);
const typescript = require(folder);
const text = require("fs").readFileSync(file, "utf8");
while (process.uptime() < seconds) {
  typescript.transpileModule(text, { compilerOptions: { target: "es2015" } });
}
