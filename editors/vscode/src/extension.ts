// The extension's entry point: starts the language server and registers the commands.
import path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { openExplorer } from "./explorer.ts";
import { readSettings } from "./settings.ts";

let client: LanguageClient | undefined;
/** Serialises the restarts, so that only one server runs at a time. */
let pendingRestart = Promise.resolve();

async function stopServer(): Promise<void> {
  const previousClient = client;
  client = undefined;
  if (previousClient?.isRunning()) await previousClient.dispose();
}

async function startServer(
  outputChannel: vscode.LogOutputChannel,
  watcher: vscode.FileSystemWatcher,
): Promise<void> {
  const { serverPath, languageArguments } = readSettings();
  client = new LanguageClient(
    "dtiger",
    "Tiger",
    { command: serverPath, args: languageArguments },
    {
      documentSelector: [
        { language: "tiger", scheme: "file" },
        { language: "tiger", scheme: "untitled" },
      ],
      outputChannel,
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch (error) {
    void vscode.window.showErrorMessage(
      `Cannot start '${serverPath}'. Install dtiger, or set dtiger.serverPath. ${String(error)}`,
    );
  }
}

/**
 * Returns the path of the document at `uri`, or else of the active one, after saving it and every
 * other modified Tiger file, since it may import them.
 */
async function saveProgram(uri: vscode.Uri | undefined): Promise<string | undefined> {
  uri ??= vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === "untitled") uri = await vscode.workspace.save(uri);
  for (const document of vscode.workspace.textDocuments) {
    if (document.languageId !== "tiger" || document.isUntitled || !document.isDirty) continue;
    if (!(await document.save())) return undefined;
  }
  return uri?.fsPath;
}

/** Runs the program in a terminal. No shell interprets `programPath`. */
async function runProgram(programPath: string): Promise<void> {
  const { compilerPath, languageArguments } = readSettings();
  const task = new vscode.Task(
    { type: "process" },
    vscode.TaskScope.Workspace,
    path.basename(programPath),
    "Tiger",
    new vscode.ProcessExecution(compilerPath, [...languageArguments, "--run", programPath], {
      cwd: path.dirname(programPath),
    }),
  );
  task.presentationOptions = { clear: true, focus: true };
  await vscode.tasks.executeTask(task);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("Tiger", { log: true });
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{tig,tih}");
  const restartServer = (): Promise<void> =>
    (pendingRestart = pendingRestart
      .then(stopServer)
      .catch((error: unknown) => {
        outputChannel.error(`Cannot stop the language server: ${String(error)}`);
      })
      .then(() => startServer(outputChannel, watcher)));
  const registerProgramCommand = (
    name: string,
    action: (programPath: string) => Promise<void>,
  ): vscode.Disposable =>
    vscode.commands.registerCommand(name, async (uri?: vscode.Uri) => {
      const programPath = await saveProgram(uri);
      if (programPath !== undefined) await action(programPath);
    });

  context.subscriptions.push(
    outputChannel,
    watcher,
    registerProgramCommand("dtiger.runFile", runProgram),
    registerProgramCommand("dtiger.openExplorer", openExplorer),
    vscode.commands.registerCommand("dtiger.restartServer", restartServer),
    vscode.workspace.onDidGrantWorkspaceTrust(restartServer),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("dtiger")) await restartServer();
    }),
  );
  await restartServer();
}

export const deactivate = stopServer;
