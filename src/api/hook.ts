export type { Answer, HookEventName } from "../builtins/hooks/module/answers.js";
export { type CallEffects, defineHook, type HookDefinition, type HookEvent } from "../builtins/hooks/module/define.js";
export type { Effect, FileEffect, RunEffect } from "../model/effect.js";
export type { ToolAction, ToolCall } from "../model/tool-call.js";
