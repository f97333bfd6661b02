import { type Rows, when } from "./row.js";

const publishes = (...subcommands: string[]) => when("package.publish", ...subcommands);

export const publishingRows: Rows = {
  "npm pnpm bun cargo poetry uv": publishes("publish|unpublish|yank"),
  yarn: publishes("publish", "npm publish", "workspace * publish", "workspace * npm publish"),
  "changeset lerna jsr deno vsce ovsx flit hatch pdm maturin": publishes("publish|unpublish"),
  nx: publishes("release publish"),
  "twine gem nuget": publishes("upload|push|yank"),
  "dart flutter": publishes("pub publish"),
};
