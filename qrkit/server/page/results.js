// Replies as elements.
import { element } from "./common.js";

const MOST_EFFECTS = 100;
const WORDS = { no_effect: "no effect", unknown: "unknown (a link has no sign)" };

export const refusal = (reason) => element("p", { className: "refusal" }, reason);
const verdict = (text) => element("p", { className: "verdict" }, text);
const place = (source) => element("span", { className: "source" }, ` (${source.replace("<theory>:", "line ")})`);

function proof(steps) {
  const items = steps.map((step) => element("li", {}, step.text, step.cause && place(step.source)));
  return steps.length ? [element("h3", {}, "Proof"), element("ol", {}, ...items)] : [];
}

// The server counts characters as code points.
function marked(question, spans) {
  const characters = Array.from(question);
  const mentions = Object.entries(spans).flatMap(([world, places]) => places.map(([start, end]) => ({ world, start, end })));
  const parts = [];
  let done = 0;
  for (const { world, start, end } of mentions.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    parts.push(characters.slice(done, start).join(""));
    parts.push(element("mark", { className: world, title: world }, characters.slice(start, end).join("")));
    done = end;
  }
  return element("p", {}, ...parts, characters.slice(done).join(""));
}

export function answerView(reply, question) {
  const outcome = reply.status === "answered"
    ? [verdict(`Answer: ${reply.choice ? `(${reply.choice}) ` : ""}${reply.answer}`), element("p", {}, reply.sentence)]
    : [verdict("No answer"), refusal(reply.reason)];
  const reading = reply.lf
    ? [element("h3", {}, `How it was read (confidence ${reply.confidence.toFixed(2)})`), marked(question, reply.spans), element("code", { className: "source" }, reply.lf)]
    : [];
  return [...outcome, ...reading, ...proof(reply.proof)];
}

export function effectsView(reply, pushed) {
  if (reply.status !== "answered") return [verdict("No answer"), refusal(reply.reason)];
  const { more, less, on = [] } = reply.reading ?? pushed;
  const chain = (steps) => element("div", { className: "source" }, steps[0].from + steps.map((step) => ` →(${step.sign}) ${step.to}`).join(""));
  const shown = reply.effects.filter((effect) => on.length || effect.effect !== "no_effect");
  const items = shown.slice(0, MOST_EFFECTS).map((effect) =>
    element("li", {}, `${effect.property}: `, element("b", {}, WORDS[effect.effect] ?? effect.effect), ...effect.chains.map(chain)));
  return [
    verdict(`With ${[...more.map((name) => `more ${name}`), ...less.map((name) => `less ${name}`)].join(" and ")}`),
    shown.length ? element("ul", {}, ...items) : element("p", {}, "Nothing else changes."),
    shown.length > MOST_EFFECTS ? element("p", {}, `And ${shown.length - MOST_EFFECTS} more.`) : "",
  ];
}

export function explanationView(reply, edit) {
  const effect = reply.effect === "no_effect" ? "no effect on" : `${reply.effect} of`;
  return [verdict(`Answer: ${effect} “${reply.outcome}”`), ...proof(reply.proof), element("button", { onclick: edit }, "Edit this as a theory")];
}
