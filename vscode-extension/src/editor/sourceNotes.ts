// Marks the agents' breakpoints and findings at the ends of their lines. A gutter icon would hide VS Code's own, and take its clicks.
import { statSync } from 'node:fs';
import * as vscode from 'vscode';
import { realPath } from '../agents/paths';
import { pointRows } from '../agents/rows';
import type { Place } from '../protocol.gen';
import type { WindowState } from '../windowState';
import { batched } from './batched';

const LONGEST_NOTE = 100;

interface Mark extends Place {
  text: string;
  hover: string;
}

export function showSourceNotes(window: WindowState): vscode.Disposable {
  const owners = decoration({ color: new vscode.ThemeColor('editorCodeLens.foreground'), fontStyle: 'italic' });
  const findings = decoration({
    color: new vscode.ThemeColor('editor.inlineValuesForeground'),
    backgroundColor: new vscode.ThemeColor('editor.inlineValuesBackground'),
  });
  const drawn = new WeakMap<vscode.TextEditor, string>();
  const draw = batched(() => {
    const points = pointRows(window).flatMap(({ place, agent, pointKind, text }) => (place ? { ...place, text: `◆ ${agent}’s ${pointKind}`, hover: `${agent}: ${text}` } : []));
    const notes = window.history.notes.map(({ agent, detail, ...note }) => ({ ...note, hover: `${agent}: ${note.text}\n${detail ?? ''}` }));
    for (const editor of vscode.window.visibleTextEditors) {
      const paths = pathsOf(editor.document);
      const [ownPoints = [], ownNotes = []] = [points, notes].map((marks: Mark[]) => marks.filter(({ path }) => paths.includes(path)));
      const content = JSON.stringify([ownPoints, ownNotes, editor.document.version]);
      if (drawn.get(editor) === content) continue;
      drawn.set(editor, content);
      editor.setDecorations(findings, optionsFor(editor.document, ownNotes));
      editor.setDecorations(owners, optionsFor(editor.document, ownPoints));
    }
  });
  window.onAgentsChanged.listen(draw);
  return vscode.Disposable.from(
    owners,
    findings,
    vscode.window.onDidChangeVisibleTextEditors(draw),
    // No event tells of a change to a file while it was closed.
    vscode.workspace.onDidOpenTextDocument((document) => {
      for (const path of pathsOf(document)) window.history.fileEdited(path, statSync(path, { throwIfNoEntry: false })?.mtimeMs);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || window.history.notes.length === 0) return;
      for (const path of pathsOf(document)) window.history.fileEdited(path);
    }),
  );
}

function decoration(style: vscode.ThemableDecorationAttachmentRenderOptions): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({ after: { margin: '0 0 0 2em', ...style }, rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen });
}

function pathsOf({ uri }: vscode.TextDocument): string[] {
  return uri.scheme === 'file' ? [uri.fsPath, realPath(uri.fsPath)] : [];
}

function optionsFor(document: vscode.TextDocument, marks: Mark[]): vscode.DecorationOptions[] {
  return marks
    .filter(({ line }) => line >= 1 && line <= document.lineCount)
    .map(({ line, text, hover }) => {
      const { end } = document.lineAt(line - 1).range;
      return {
        range: new vscode.Range(end, end),
        hoverMessage: asText(hover),
        renderOptions: { after: { contentText: text.length > LONGEST_NOTE ? `${text.slice(0, LONGEST_NOTE)}…` : text } },
      };
    });
}

/** Nothing in a code block is Markdown, and a fence longer than any of its own cannot be closed from inside. */
function asText(text: string): vscode.MarkdownString {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return new vscode.MarkdownString(`${fence}text\n${text.trimEnd()}\n${fence}`);
}
