import { generateText } from "ai";
import { attempt, type Failure, failure, type Question } from "./request.js";

export interface Answer {
  readonly status: "answered";
  readonly text: string;
}

/** Asks for text in one turn. Never rejects. */
export function askModel(question: Question): Promise<Answer | Failure> {
  return attempt<Answer | Failure>(question, async (settings) => {
    const text = (await generateText({ ...settings, system: question.system, prompt: question.prompt })).text.trim();
    return text ? { status: "answered", text } : failure("nonsense", "the model's answer was empty");
  });
}
