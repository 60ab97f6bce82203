import typescript from "typescript-eslint";

export default [
  { ignores: ["test/built", "eslint.config.mjs"] },
  ...typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
