import { shortened } from "../../model/shorten.js";
import { visible } from "../output.js";

const LONGEST_DETAIL = 200;

export function localTime(time: string): string {
  const date = new Date(time);
  const [month, day, ...clock] = [
    date.getMonth() + 1,
    date.getDate(),
    date.getHours(),
    date.getMinutes(),
    date.getSeconds(),
  ].map((part) => String(part).padStart(2, "0"));
  return `${month}-${day} ${clock.join(":")}`;
}

export function oneLine(text: string, longest = LONGEST_DETAIL): string {
  return shortened(visible(text.replace(/\s+/g, " ")), longest);
}
