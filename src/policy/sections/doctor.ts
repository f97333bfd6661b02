import * as v from "valibot";
import { optional } from "../fields.js";

export const doctorSection = () =>
  v.strictObject({
    ignore: optional(v.array(v.string()), "The ids of the rules that `hookline doctor` is silent about."),
  });
