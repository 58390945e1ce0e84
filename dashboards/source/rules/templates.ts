// Pieces of the Go templates in the alerts' texts.

/** A template expression for matchers on the given labels. %q keeps any name a string. */
export function matchers(labels: string, from: string): string {
  const names = labels.split(", ");
  const format = names.map((name) => `${name}=%q`).join(",");
  return `printf "${format}" ${names.map((name) => `${from}.${name}`).join(" ")}`;
}

/** A template's query, in which %[1]s and so on stand for the given variables. */
export function query(expression: string, ...variables: string[]): string {
  return `query (printf \`${expression.replace(/\n */g, " ")}\` ${variables.join(" ")})`;
}
