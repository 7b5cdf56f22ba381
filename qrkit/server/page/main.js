// Asking, and the map.
import { api, byId, element, remember } from "./common.js";
import { editor, notify, replaceTheory, showProblems, startEditor } from "./editor.js";
import { answerView, effectsView, explanationView, refusal } from "./results.js";

const EXAMPLE = "A toy car rolls farther on the kitchen floor than on the hall carpet. Which surface has more friction?";
const pushes = new Map();
let names = [];
let latest = 0; // a slow reply must not overwrite a newer one
let pause;

const about = () => ({ theory_text: editor.value, context: byId("context").value || null, draw: true });

function showMap(svg, pushable) {
  const focused = byId("map").contains(document.activeElement) && document.activeElement.id;
  if (!svg) return byId("map").replaceChildren(element("p", { className: "hint" }, "No map: it is too large, or Graphviz is missing."));
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  drawing.querySelectorAll("title").forEach((title) => title.remove());
  drawing.style.minWidth = `${0.7 * parseFloat(drawing.getAttribute("width"))}px`; // scroll, rather than shrink past reading
  for (const node of pushable ? drawing.querySelectorAll(".node") : []) {
    const name = names[Number(node.id.slice(1))];
    Object.entries({ tabindex: 0, role: "button", "aria-label": `Push ${name}` }).forEach((pair) => node.setAttribute(...pair));
    node.onclick = () => push(name);
    node.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        push(name);
      }
    };
  }
  byId("map").replaceChildren(drawing);
  if (focused) byId(focused)?.focus();
}

async function show(request, view, pushable = true) {
  const turn = ++latest;
  byId("result").setAttribute("aria-busy", "true");
  if (!byId("result").childElementCount) byId("result").replaceChildren(element("p", { className: "hint" }, "Working…"));
  const reply = await request.catch((error) => error);
  if (turn !== latest) return;
  byId("result").replaceChildren(...(reply instanceof Error ? [refusal(reply.message)] : view(reply)));
  byId("result").setAttribute("aria-busy", "false");
  if (!(reply instanceof Error)) showMap(reply.svg, pushable);
}

function push(name) {
  const next = { undefined: "more", more: "less" }[pushes.get(name)];
  if (next) pushes.set(name, next);
  else pushes.delete(name);
  const [more, less] = ["more", "less"].map((way) => [...pushes.keys()].filter((key) => pushes.get(key) === way));
  if (pushes.size) show(api("whatif", { ...about(), more, less }), (reply) => effectsView(reply, { more, less }));
  else show(api("check", about()), () => []);
}

function ask(event) {
  event.preventDefault();
  pushes.clear();
  const question = byId("question").value;
  const action = event.submitter?.id;
  if (action === "explain") {
    const request = api("explain", { passage: byId("passage").value, question, draw: true });
    show(request, (reply) => explanationView(reply, () => replaceTheory(reply)), false);
  } else if (action === "whatif") {
    show(api("whatif", { ...about(), question }), effectsView);
  } else {
    show(api("solve", { ...about(), question }), (reply) => answerView(reply, question));
  }
}

async function check(turn) {
  const text = editor.value;
  const reply = await api("check", { theory_text: text, draw: true }).catch((error) => error);
  if (text !== editor.value) return;
  if (reply instanceof Error) return showProblems([{ severity: "error", text: reply.message }]);
  showProblems(reply.problems.map(({ severity, source, message }) => ({ severity, text: `${source}: ${message}` })));
  names = reply.names;
  const chosen = byId("context").value;
  byId("context").replaceChildren(new Option("all", ""), ...reply.contexts.map((name) => new Option(name, name, false, name === chosen)));
  byId("context-label").hidden = !reply.contexts.length;
  if (turn === latest) showMap(reply.svg, true);
}

// A result belongs to the theory that gave it, so an edit clears it.
function edited() {
  const turn = ++latest;
  pushes.clear();
  byId("result").replaceChildren();
  byId("result").setAttribute("aria-busy", "false");
  clearTimeout(pause);
  pause = setTimeout(() => check(turn), 300);
}

byId("ask").onsubmit = ask;
byId("question").onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && byId("solve").click();
byId("draft").onclick = () => {
  const drafted = api("draft", { passage: byId("passage").value });
  show(drafted, () => []).then(() => drafted.then(replaceTheory, () => {}));
};
if (!remember(byId("question"))) byId("question").value = EXAMPLE;
remember(byId("passage"));
editor.addEventListener("input", edited);
startEditor().then(() => check(latest), (error) => notify(error.message));
