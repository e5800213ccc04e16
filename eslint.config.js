// The lint rules of all TypeScript files. Each file is checked with the types of the nearest
// tsconfig.json, which extends the one in this directory.
//
// typescript-eslint needs the JavaScript API of TypeScript 6, so package.json installs that as
// `typescript`, beside the current compiler that provides `tsc`.
import eslint from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescriptEslint from "typescript-eslint";

export default defineConfig(globalIgnores(["**/build*/", "**/*.js", "**/*.cjs"]), {
  files: ["**/*.ts"],
  extends: [eslint.configs.recommended, typescriptEslint.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
  },
});
