// The theory's text: loading, saving, line numbers and problems.
import { api, byId, element, remember } from "./common.js";

export const editor = byId("theory");
const BEFORE = "qrkit.before";
const LARGEST_FILE = 1_400_000; // in base64 it must fit the server's limit on a request
let flagged = new Set();

export function notify(...messages) {
  byId("notices").replaceChildren(...messages.map((text) => element("li", { className: "refusal" }, text)));
}

export function replaceTheory({ theory_text, warnings = [] }) {
  notify(...warnings);
  if (editor.value && editor.value !== theory_text) localStorage.setItem(BEFORE, editor.value);
  byId("restore").hidden = !localStorage.getItem(BEFORE);
  editor.value = theory_text;
  editor.dispatchEvent(new Event("input"));
}

function numberLines() {
  const numbers = document.createDocumentFragment();
  editor.value.split("\n").forEach((_, index) => {
    numbers.append(flagged.has(index + 1) ? element("b", {}, `${index + 1}`) : `${index + 1}`, "\n");
  });
  byId("lines").replaceChildren(numbers);
  byId("lines").scrollTop = editor.scrollTop;
}

function goToLine(line) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  editor.scrollTop = (line - 4) * parseFloat(getComputedStyle(editor).lineHeight);
}

// Each problem is {severity, text}, and its text begins with its place.
export function showProblems(problems) {
  flagged = new Set();
  const items = problems.slice(0, 50).map(({ severity, text }) => {
    const [place, line] = text.match(/^<theory>:(\d+)(?::\d+)?: /) ?? [""];
    if (line) flagged.add(Number(line));
    const message = `${line ? `Line ${line}: ` : ""}${text.slice(place.length).split("\n")[0].replaceAll("<theory>:", "line ")}`;
    return element("li", {}, element("button", { className: severity, onclick: () => line && goToLine(Number(line)) }, message));
  });
  byId("problems").replaceChildren(...items);
  numberLines();
}

async function openFile(file) {
  if (file.size > LARGEST_FILE) throw new Error("The page opens files of up to 1.4 MB; the qrkit command takes larger ones.");
  const content = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  replaceTheory(await api("convert", { name: file.name, content, transpose: byId("transpose").checked }));
}

export async function startEditor() {
  const report = (error) => notify(error.message);
  editor.addEventListener("input", numberLines);
  editor.addEventListener("scroll", () => (byId("lines").scrollTop = editor.scrollTop));
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => openFile(target.files[0]).catch(report).finally(() => (target.value = ""));
  byId("bundled").onchange = ({ target }) => target.value && api(`theories/${target.value}`).then(replaceTheory, report);
  byId("restore").hidden = !localStorage.getItem(BEFORE);
  byId("restore").onclick = () => replaceTheory({ theory_text: localStorage.getItem(BEFORE) });
  byId("download").onclick = () => {
    const href = URL.createObjectURL(new Blob([editor.value], { type: "application/octet-stream" }));
    element("a", { href, download: "theory.qr" }).click();
  };
  const restored = remember(editor, () => notify("The browser cannot keep this theory. Download it before you leave."));
  byId("bundled").append(...(await api("theories")).map((name) => new Option(name)));
  if (!restored && !editor.value) replaceTheory(await api("theories/friction"));
}
