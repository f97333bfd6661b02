import type { Environment } from "../model/roots.js";
import type { Mask } from "../secrets/masker.js";

/** Which model answers. It has the shape of the policy's `[model]`, which can be passed as it is. */
export type ModelSettings =
  | {
      readonly provider: "anthropic";
      readonly name: string;
      readonly base_url?: string;
      readonly api_key_env?: string;
    }
  | {
      readonly provider: "openai-compatible";
      readonly name: string;
      readonly base_url: string;
      readonly api_key_env?: string;
    }
  | { readonly provider: "command"; readonly command: string };

export function keyVariableOf(settings: ModelSettings): string | undefined {
  if (settings.provider === "command") return undefined;
  return settings.api_key_env ?? (settings.provider === "anthropic" ? "ANTHROPIC_API_KEY" : undefined);
}

export interface ModelPlace {
  /** Keys are read from here, and a local command inherits it. */
  readonly env: Environment;
  /** Where a local command starts. */
  readonly cwd: string;
  /** Applied to every text of every request, the results of tools included. */
  readonly mask?: Mask;
}
