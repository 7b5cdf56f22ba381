export const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing that a user wrote is ever parsed as markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Resolves to the reply, or rejects with the server's reason.
export async function api(route, body) {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The server cannot be reached. Is `qrkit serve` still running?");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.reason);
  return reply;
}

// Keeps a field's text across reloads. Gives whether there was any to restore.
export function remember(field, onFailure) {
  const key = `qrkit.${field.id}`;
  const saved = localStorage.getItem(key);
  if (saved !== null) field.value = saved;
  field.addEventListener("input", () => {
    try {
      localStorage.setItem(key, field.value);
    } catch {
      onFailure?.();
    }
  });
  return saved !== null;
}
