// Shows the page of `dtiger --explore` in a webview, and regenerates it when a Tiger file is saved.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { readSettings } from "./settings.ts";

/** The page stores its view in the URL fragment, which a webview discards with the old content. */
const persistFragmentScript = `<script>{
  const api = acquireVsCodeApi();
  history.replaceState(null, "", api.getState() || "#");
  navigation.addEventListener("currententrychange", () => api.setState(location.hash));
}</script>`;

const panelsByPath = new Map<string, vscode.WebviewPanel>();

async function generatePage(programPath: string, signal: AbortSignal): Promise<string> {
  const { compilerPath, languageArguments } = readSettings();
  const outputDirectory = await mkdtemp(path.join(os.tmpdir(), "dtiger-explorer-"));
  const pagePath = path.join(outputDirectory, "page.html");
  try {
    await promisify(execFile)(
      compilerPath,
      [...languageArguments, "--explore", `./${path.basename(programPath)}`, "-o", pagePath],
      { cwd: path.dirname(programPath), signal },
    );
    return await readFile(pagePath, "utf8");
  } catch (compilerError) {
    // For a program with errors, the compiler fails but writes a page with the diagnostics.
    return await readFile(pagePath, "utf8").catch(() => {
      throw compilerError;
    });
  } finally {
    await rm(outputDirectory, { recursive: true, force: true });
  }
}

export async function openExplorer(programPath: string): Promise<void> {
  const existingPanel = panelsByPath.get(programPath);
  if (existingPanel) {
    existingPanel.reveal(undefined, true);
    return;
  }
  const panel = vscode.window.createWebviewPanel(
    "dtiger.explorer",
    `Explore ${path.basename(programPath)}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, localResourceRoots: [] },
  );
  panelsByPath.set(programPath, panel);

  let controller = new AbortController();
  async function refreshPage(): Promise<void> {
    controller.abort();
    controller = new AbortController();
    const { signal } = controller;
    try {
      const page = await generatePage(programPath, signal);
      if (!signal.aborted)
        panel.webview.html = page.replace(/^<!doctype html>|^/i, `$&${persistFragmentScript}`);
    } catch (error) {
      if (!signal.aborted)
        void vscode.window.showErrorMessage(`Cannot explore '${programPath}': ${String(error)}`);
    }
  }

  const saveListener = vscode.workspace.onDidSaveTextDocument(async (document) => {
    if (document.languageId === "tiger") await refreshPage();
  });
  panel.onDidDispose(() => {
    controller.abort();
    saveListener.dispose();
    panelsByPath.delete(programPath);
  });
  await refreshPage();
}
