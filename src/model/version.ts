/** The build fills this in from package.json. */
declare const HOOKLINE_VERSION: string | undefined;

export const VERSION: string = typeof HOOKLINE_VERSION === "string" ? HOOKLINE_VERSION : "0.0.0";
