import { createHmac } from "node:crypto";
import { UserError } from "../../model/errors.js";
import type { Environment } from "../../model/roots.js";
import type { Notification } from "./notification.js";
import type { Post } from "./post.js";
import type { NotifySettings } from "./section.js";

type Settings<Name extends keyof NotifySettings> = NonNullable<NotifySettings[Name]>;

export function slackPost(notification: Notification, slack: Settings<"slack">, env: Environment): Post {
  return {
    url: address(env, slack.webhook_env ?? "SLACK_WEBHOOK_URL"),
    // Escaping keeps `<!channel>` and links from taking effect.
    body: { text: escapeMarkup(textOf(notification)), mrkdwn: false, unfurl_links: false, unfurl_media: false },
    // Slack answers "ok", and some servers that take its form answer in JSON.
    isReceipt: (_answer, text) => !text.trimStart().startsWith("<"),
  };
}

export function telegramPost(notification: Notification, telegram: Settings<"telegram">, env: Environment): Post {
  const server = (telegram.api_url ?? "https://api.telegram.org").replace(/\/$/, "");
  return {
    url: `${server}/bot${variable(env, telegram.token_env ?? "TELEGRAM_BOT_TOKEN")}/sendMessage`,
    // With no parse_mode, the text is shown as it is.
    body: { chat_id: telegram.chat_id, text: textOf(notification), link_preview_options: { is_disabled: true } },
    isReceipt: ({ ok }) => ok === true,
  };
}

/** Feishu signs nothing, with the time in seconds and the secret as the key. */
export function feishuPost(notification: Notification, feishu: Settings<"feishu">, env: Environment): Post {
  const secret = secretOf(env, feishu.secret_env, "FEISHU_WEBHOOK_SECRET");
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = secret && { timestamp, sign: sign(`${timestamp}\n${secret}`, "") };
  return {
    url: address(env, feishu.webhook_env ?? "FEISHU_WEBHOOK_URL"),
    body: { ...signature, msg_type: "text", content: { text: withoutTags(textOf(notification)) } },
    isReceipt: ({ code, StatusCode }) => (code ?? StatusCode) === 0,
  };
}

/** DingTalk signs the time in milliseconds and the secret, with the secret as the key, and takes both in the address. */
export function dingTalkPost(notification: Notification, dingtalk: Settings<"dingtalk">, env: Environment): Post {
  const url = address(env, dingtalk.webhook_env ?? "DINGTALK_WEBHOOK_URL");
  const secret = secretOf(env, dingtalk.secret_env, "DINGTALK_WEBHOOK_SECRET");
  const timestamp = String(Date.now());
  return {
    url: secret ? `${url}&${new URLSearchParams({ timestamp, sign: sign(secret, `${timestamp}\n${secret}`) })}` : url,
    body: { msgtype: "text", text: { content: textOf(notification) } },
    isReceipt: ({ errcode }) => errcode === 0,
  };
}

export function weComPost(notification: Notification, wecom: Settings<"wecom">, env: Environment): Post {
  return {
    url: address(env, wecom.webhook_env ?? "WECOM_WEBHOOK_URL"),
    body: { msgtype: "text", text: { content: withoutTags(textOf(notification)) } },
    isReceipt: ({ errcode }) => errcode === 0,
  };
}

export function webhookPost(notification: Notification, webhook: Settings<"webhook">, env: Environment): Post {
  return {
    url: webhook.url ?? address(env, webhook.url_env ?? ""),
    body: notification,
    headers: webhook.token_env ? { authorization: `Bearer ${variable(env, webhook.token_env)}` } : undefined,
  };
}

export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Feishu reads `<at …>` and `[text](link)` in plain text, and WeCom `<@…>`. Neither has an escape. */
function withoutTags(text: string): string {
  return text.replaceAll("<", "＜").replaceAll("](", "] (");
}

function textOf({ title, message }: Notification): string {
  return `${title}\n${message}`.trim();
}

function sign(key: string, text: string): string {
  return createHmac("sha256", key).update(text).digest("base64");
}

/** A bot need not ask for signatures, so only a variable that the policy names must be set. */
function secretOf(env: Environment, named: string | undefined, usual: string): string | undefined {
  return named ? variable(env, named) : env[usual]?.trim();
}

function address(env: Environment, name: string): string {
  const value = variable(env, name);
  if (!/^https?:\/\//i.test(value)) throw new UserError(`${name} must hold the whole address, from https:// on`);
  return value;
}

function variable(env: Environment, name: string): string {
  const value = env[name]?.trim();
  if (!value) throw new UserError(`${name} is not set in the agent's environment`);
  return value;
}
