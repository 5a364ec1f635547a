import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';

type Graph = Map<string, string[]>;

/** Maps each source file to the source files that it imports, for values or for types. */
function importGraph(sources: Map<string, string>): Graph {
  const importsOf = (file: string, text: string): string[] =>
    ts.preProcessFile(text, true, true).importedFiles.flatMap(({ fileName }) => {
      const path = join(dirname(file), fileName.replace(/\.[jt]s$/, ''));
      return fileName.startsWith('.') ? [`${path}.ts`, join(path, 'index.ts')].filter((candidate) => sources.has(candidate)) : [];
    });
  return new Map([...sources].map(([file, text]) => [file, importsOf(file, text)]));
}

function cyclesIn(graph: Graph): string[] {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, importers: string[]): void => {
    if (importers.includes(file)) cycles.push([...importers.slice(importers.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of graph.get(file) ?? []) visit(imported, [...importers, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

test('the sources have no import cycle', () => {
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const graph = importGraph(new Map(files.map((name) => [name, readFileSync(join('src', name), 'utf8')])));
  assert.ok(graph.get('extension.ts')?.includes('windowState.ts'), 'the imports were not read');
  assert.deepEqual(cyclesIn(graph), []);
});

test('a cycle is found through every form of import', () => {
  const sources = new Map([
    ['a.ts', "import type { B } from './b';"],
    ['b.ts', "export * from './c';"],
    ['c.ts', "type D = import('./d').D;"],
    ['d.ts', "import './a'; import 'ws';"],
  ]);
  assert.deepEqual(cyclesIn(importGraph(sources)), ['a.ts → b.ts → c.ts → d.ts → a.ts']);
});
