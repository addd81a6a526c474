// Calls to the gateway's public API.

/** A failure that the user can act on: a problem document from the API, or one of the studio's own. */
export class Problem extends Error {
  constructor({ detail, fix, code, elements = [] }) {
    super(detail);
    Object.assign(this, { fix, code, elements });
  }
}

/** Set by the session: the browser token, and how to get a new one. */
export const credentials = { token: null, renew: null };

/** The latest call of each kind, oldest first, for "Copy as curl". */
export const recentCalls = new Map();

// Relative to this file, so that the studio also works under a path prefix.
export const apiUrl = (path) => new URL(`../../../v1/${path}`, import.meta.url).href;

export const get = (path, options) => send({ method: "GET", url: apiUrl(path) }, options);
export const post = (path, json, options) => send({ method: "POST", url: apiUrl(path), json }, options);

/** Post designs as the multipart files that the attention calls take. */
export const postDesigns = (path, designs, options) => send({ method: "POST", url: apiUrl(path), designs }, options);

/** `name` tells calls to one path apart in `recentCalls`; null keeps a call out of it. */
async function send(call, { signal, accept, name = "", token = credentials.token } = {}) {
  if (name !== null) {
    const title = `${call.method} /v1/${call.url.split("/v1/").at(-1)}${name && ` (${name})`}`;
    recentCalls.delete(title);
    recentCalls.set(title, { ...call, accept });
  }
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(call.json && { "content-type": "application/json" }),
    ...(accept && { accept }),
  };
  const response = await fetch(call.url, { method: call.method, headers, body: bodyOf(call), signal }).catch(lost);
  if (response.ok) return response;
  const signingIn = call.url === apiUrl("tokens");
  if (response.status === 401 && !signingIn && (token !== credentials.token || (await credentials.renew()))) {
    return send(call, { signal, accept, name });
  }
  throw await problemOf(response);
}

function bodyOf({ json, designs }) {
  if (!designs) return json && JSON.stringify(json);
  const form = new FormData();
  for (const design of designs) form.append("design", new Blob([JSON.stringify(design)]), "design.json");
  return form;
}

function lost(error) {
  if (error.name === "AbortError") throw error;
  throw new Problem({
    detail: "The server cannot be reached.",
    fix: "Check that PageSight is still running. Your work is kept in this browser.",
  });
}

async function problemOf(response) {
  if (response.headers.get("content-type")?.includes("problem+json")) return new Problem(await response.json());
  return new Problem({
    detail: `The server answered with status ${response.status}.`,
    fix: "Try again in a moment. If it keeps happening, check the proxy in front of PageSight.",
  });
}

/** The JSON data of each server-sent event. An `error` event is thrown as a `Problem`. */
export async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk; !(chunk = await reader.read().catch(lost)).done;) {
    const blocks = (pending + chunk.value).split(/\r?\n\r?\n/);
    pending = blocks.pop();
    for (const lines of blocks.map((block) => block.split(/\r?\n/))) {
      const data = lines.filter((line) => line.startsWith("data:")).map((line) => line.slice("data:".length));
      if (lines.some((line) => /^event: ?error$/.test(line))) throw new Problem(JSON.parse(data.join("\n")));
      if (data.length) yield JSON.parse(data.join("\n"));
    }
  }
}

/**
 * A runner for work of which only the latest matters: each run cancels the one before it, and starts after a pause.
 * `work` gets an AbortSignal, and `failed` any Problem that it throws. A run with no work only cancels.
 */
export function latestOnly(pauseMs = 0) {
  let current;
  return async (work, failed) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    await new Promise((resume) => setTimeout(resume, pauseMs));
    try {
      if (!signal.aborted) await work?.(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) throw error;
      failed(error);
    }
  };
}
