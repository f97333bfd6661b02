import type { EventType } from "../../model/event.js";
import type { NotifySection } from "../../policy/sections/notify.js";
import type { Feature } from "../feature.js";

export type Occasion = NonNullable<NotifySection["on"]>[number];

const EVENTS: Readonly<Record<Occasion, readonly EventType[]>> = {
  turn: ["UserPromptSubmit", "Stop"],
  attention: ["Notification", "PermissionRequest"],
  end: ["SessionEnd"],
};

export const notify: Feature = {
  name: "notify",
  events: ({ notify }) => (notify ? (notify.on ?? ["turn", "attention"]).flatMap((occasion) => EVENTS[occasion]) : []),
  load: () => import("./notify.js"),
  seesRefusals: true,
};
