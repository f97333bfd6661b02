import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { type LanguageModel, type LanguageModelMiddleware, wrapLanguageModel } from "ai";
import { mapTexts } from "../model/json.js";
import { fetchFor } from "../system/http.js";
import { commandModel } from "./command-model.js";
import { keyVariableOf, type ModelPlace, type ModelSettings } from "./settings.js";

const ANTHROPIC_URL = "https://api.anthropic.com/v1";
/** OpenAI's reasoning models, by OpenAI's own names. A router that puts "openai/" before them translates for them. */
const OPENAI_REASONING = /^(?:gpt-(?:[5-9]|[1-2]\d)|o\d+)(?![\w])/;

type HostedSettings = Exclude<ModelSettings, { provider: "command" }>;

/** The model that `settings` name. Never throws: a missing key fails the first request, naming the variable. */
export function createModel(settings: ModelSettings, place: ModelPlace): LanguageModel {
  const { mask } = place;
  const model = unmaskedModel(settings, place);
  if (!mask) return model;
  const middleware: LanguageModelMiddleware = {
    specificationVersion: "v3",
    transformParams: async ({ params }) => ({ ...params, prompt: mapTexts(params.prompt, mask) }),
  };
  return wrapLanguageModel({ model, middleware });
}

function unmaskedModel(settings: ModelSettings, place: ModelPlace) {
  if (settings.provider === "command") return commandModel(settings.command, place);

  const variable = keyVariableOf(settings);
  const apiKey = variable && place.env[variable]?.trim();

  const middleware: LanguageModelMiddleware = {
    specificationVersion: "v3",
    transformParams: async ({ params }) => {
      if (variable && !apiKey) throw new Error(`the environment variable ${variable}, which holds its key, is not set`);
      return params;
    },
    // The SDK prints warnings, and in a hook the standard streams belong to the agent's protocol.
    wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), warnings: [] }),
  };
  return wrapLanguageModel({ model: hostedModel(settings, apiKey ?? "", fetchFor(place.env)), middleware });
}

/** The key and the address are always given, or the provider would look them up in this process's environment. */
function hostedModel(settings: HostedSettings, apiKey: string, fetch: typeof globalThis.fetch) {
  const { name } = settings;
  if (settings.provider === "anthropic") {
    return createAnthropic({ apiKey, fetch, baseURL: versioned(settings.base_url ?? ANTHROPIC_URL) })(name);
  }
  const connection = { apiKey, fetch, baseURL: settings.base_url.replace(/\/chat\/completions\/*$/, "") };
  // These refuse `max_tokens`, which the compatible package sends.
  if (OPENAI_REASONING.test(name)) return createOpenAI(connection).chat(name);
  // The package stores Google's thought signatures under this name, and sends back only those under "google".
  return createOpenAICompatible({ ...connection, name: "google" })(name);
}

/** Anthropic's own tools take the address without `/v1`, and its examples give it whole. */
function versioned(address: string): string {
  return address.replace(/(?:\/v1(?:\/messages)?)?\/*$/, "/v1");
}
