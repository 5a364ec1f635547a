import * as vscode from 'vscode';
import { messageOf } from '../errors';
import { launcher } from './launcher';

const CODELLDB = 'vadimcn.vscode-lldb';
const OFFERED_KEY = 'offeredCodeLldb';
const INSTALL = 'Install CodeLLDB';

/** Offers to install CodeLLDB if it is missing, once for all windows. */
export async function offerCodeLldb(memory: vscode.Memento): Promise<void> {
  // An untrusted workspace hides the extensions that it disables, and CodeLLDB is one.
  if (!vscode.workspace.isTrusted || memory.get(OFFERED_KEY) === true || launcher.hasDebugger('lldb')) return;
  await memory.update(OFFERED_KEY, true);
  const offer = 'MCP Debugger Bridge needs the CodeLLDB extension to debug C, C++, Rust and Zig in this window.';
  if ((await vscode.window.showInformationMessage(offer, INSTALL)) !== INSTALL) return;
  try {
    await vscode.commands.executeCommand('workbench.extensions.installExtension', CODELLDB);
  } catch (error) {
    void vscode.window.showErrorMessage(`Could not install CodeLLDB: ${messageOf(error)} Install ${CODELLDB} from the Extensions view, or from its VSIX.`);
  }
}
