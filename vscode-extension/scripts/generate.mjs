// Writes src/protocol.gen.ts from protocol/schema.json.
import { readFile, writeFile } from 'node:fs/promises';
import { compile } from 'json-schema-to-typescript';

const text = await readFile(new URL('../../protocol/schema.json', import.meta.url), 'utf8');
// A description beside a $ref would make the compiler emit a second copy of that type.
const schema = JSON.parse(text, (_key, value) => (value?.$ref ? { $ref: value.$ref } : value));
const { Constants, ...$defs } = schema.$defs;

// Go's `any` has no type in the schema, which the compiler would read as an object.
for (const field of Object.values($defs).flatMap((definition) => Object.values(definition.properties ?? {}))) {
  if (!field.type && !field.$ref) field.tsType = 'unknown';
}

// The compiler emits what the root refers to, so the root refers to everything.
const properties = Object.fromEntries(Object.keys($defs).map((name) => [name, { $ref: `#/$defs/${name}` }]));
const types = await compile({ type: 'object', properties, $defs }, 'Definitions', {
  additionalProperties: false,
  bannerComment: `// ${schema.$comment}`,
  style: { singleQuote: true, printWidth: 120 },
});
const constants = Object.entries(Constants.properties).map(([name, value]) => `export const ${name} = ${value.const};\n`);

await writeFile(new URL('../src/protocol.gen.ts', import.meta.url), `${types}\n${constants.join('')}`);
