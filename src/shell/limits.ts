import { UserError } from "../model/errors.js";

export const SHELL_SIZE_LIMIT = 1024 * 1024;
export const SHELL_DEPTH_LIMIT = 64;

/** A command that is too large or too deeply nested to be read. */
export class LimitError extends UserError {}

/** The time has run out. Unlike the other limits, that says nothing about the input. */
export class DeadlineError extends LimitError {}
