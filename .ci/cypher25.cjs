// Fails if Neo4j's parser finds an error in any query of the JSON file that is named, or none in a bad one.
const { readFileSync } = require("node:fs");
const { lintCypherQuery, testData } = require("@neo4j-cypher/language-support");

const LANGUAGES = ["CYPHER 5", "CYPHER 25"];
const ERROR = 1;
// The last shows that the two languages are told apart: Cypher 25 dropped SET from a whole node.
const BAD = [
  ["MATCH (who:Character RETURN who", LANGUAGES],
  ["MATCH (who:Character) RETURN nobody.name", LANGUAGES],
  ["MATCH (one), (other) SET one = other", ["CYPHER 25"]],
];

function errors(query, language) {
  const parameters = Object.fromEntries([...query.matchAll(/\$(\w+)/g)].map(([, name]) => [name, null]));
  const schema = { parameters, defaultLanguage: language, functions: testData.mockSchema.functions };
  return lintCypherQuery(query, schema).diagnostics.filter(({ severity }) => severity === ERROR);
}

let failures = 0;
for (const [query, expected] of BAD) {
  const rejecting = LANGUAGES.filter((language) => errors(query, language).length > 0);
  const right = rejecting.join() === expected.join();
  console.log(`${right ? "Rightly" : "WRONGLY"} rejected by [${rejecting.join(", ")}]: ${query}`);
  failures += right ? 0 : 1;
}

const queries = Object.entries(JSON.parse(readFileSync(process.argv[2], "utf8")));
for (const [file, query] of queries) {
  for (const language of LANGUAGES) {
    for (const { message, range } of errors(query, language)) {
      console.log(`${file}: ${language}: ${message}\n    ${query.split("\n")[range.start.line].trim()}`);
      failures += 1;
    }
  }
}
console.log(`${queries.length} files read as ${LANGUAGES.join(" and ")}: ${failures} errors.`);
process.exit(failures > 0 || queries.length === 0 ? 1 : 0);
