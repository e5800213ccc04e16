// Reads the extension's settings, and converts them to command-line arguments.
import path from "node:path";
import * as vscode from "vscode";

export interface Settings {
  compilerPath: string;
  serverPath: string;
  /** The options that the compiler and the language server share. */
  languageArguments: string[];
}

export function readSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration("dtiger");
  const rootDirectory = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const importDirectories = configuration.get<string[]>("importDirectories", []);
  return {
    compilerPath: configuration.get("compilerPath", "dtiger"),
    serverPath: configuration.get("serverPath", "dtiger-lsp"),
    languageArguments: [
      ...(configuration.get("dialect") === "epita" ? ["-std=epita"] : []),
      ...importDirectories.flatMap((directory) => ["-I", path.resolve(rootDirectory, directory)]),
    ],
  };
}
