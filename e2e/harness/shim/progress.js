// Reports what the page cannot show, such as a second stop on the same line.
// It only watches. The reader is progress.go, which describes the fields.
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');

const RESUMING_REQUESTS = new Set(['continue', 'next', 'stepIn', 'stepOut']);

exports.reportProgress = (directory) => {
  const folder = vscode.workspace.workspaceFolders[0].uri;
  const file = path.join(directory, crypto.createHash('sha256').update(folder.fsPath).digest('hex'));
  const sessions = new Set();
  const frames = new Map();
  const progress = { pid: process.pid, started: 0, stops: 0, shownStops: 0, resumes: 0, stopped: false };

  function publish() {
    const report = {
      ...progress,
      sessions: sessions.size,
      breakpoints: vscode.debug.breakpoints.length,
      trusted: vscode.workspace.isTrusted,
      revision: vscode.workspace.getConfiguration('harness').get('revision'),
      launches: vscode.workspace.getConfiguration('launch', folder).get('configurations'),
    };
    fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(report));
    fs.renameSync(`${file}.${process.pid}`, file);
  }

  function onMessage(session, { type, event, command, success, body }) {
    if (type === 'response' && success && command === 'stackTrace') {
      for (const { id, name, line, source } of body.stackFrames) {
        frames.set(`${session.id}/${id}`, { function: name, line, file: source?.path });
      }
    } else if (event === 'stopped') {
      progress.stops++;
      progress.stopped = true;
      publish();
    } else if (event === 'continued') {
      onResume();
    } else if (event === 'output' && body.output.includes('Failed to redirect stdio')) {
      progress.noTerminal = true;
    }
  }

  function onResume() {
    if (!progress.stopped) return;
    progress.resumes++;
    progress.stopped = false;
    publish();
  }

  publish();
  return [
    vscode.debug.registerDebugAdapterTrackerFactory('*', {
      createDebugAdapterTracker: (session) => ({
        onWillStartSession: () => (progress.noTerminal = false),
        onWillReceiveMessage: ({ command }) => RESUMING_REQUESTS.has(command) && onResume(),
        onDidSendMessage: (message) => onMessage(session, message),
      }),
    }),
    vscode.debug.onDidChangeActiveStackItem((item) => {
      if (!(item instanceof vscode.DebugStackFrame) || !progress.stopped) return;
      progress.shownStops = progress.stops;
      progress.frame = frames.get(`${item.session.id}/${item.frameId}`);
      publish();
    }),
    vscode.debug.onDidStartDebugSession((session) => {
      sessions.add(session.id);
      progress.started++;
      publish();
    }),
    vscode.debug.onDidTerminateDebugSession((session) => {
      sessions.delete(session.id);
      if (sessions.size === 0) progress.stopped = false;
      publish();
    }),
    vscode.debug.onDidChangeBreakpoints(publish),
    vscode.workspace.onDidChangeConfiguration(publish),
    vscode.workspace.onDidGrantWorkspaceTrust(publish),
  ];
};
