// The gateway's REST API from a browser.
import { measure } from "./measure.js";

const BUSY_STATUSES = [429, 503];
const MOST_TRIES = 4;
const LONGEST_WAIT_SECONDS = 10;
const UPLOAD_LANES = 4; // a page of pictures should not fill the gateway's queue

/** A refusal, with the fields of its problem document: `status`, `code`, `field`, `fix` and `elements`. */
export class PageSightError extends Error {
  constructor({ detail, status, code, field, fix, elements }) {
    super(fix ? `${detail} ${fix}` : detail);
    Object.assign(this, { name: "PageSightError", status, code, field, fix, elements });
  }
}

function formOf(name, blob) {
  const form = new FormData();
  form.append(name, blob, name);
  return form;
}

export class PageSight {
  #url;
  #getToken;
  #token;
  #uploads = new Map();
  #lanes = Array.from({ length: UPLOAD_LANES }, () => Promise.resolve());

  /** `url` is by default where this module came from. `token` is one, or a function that fetches a fresh one. */
  constructor({ url = new URL(".", import.meta.url), token } = {}) {
    this.#url = new URL(String(url).replace(/\/?$/, "/"), document.baseURI);
    this.#getToken = async () => (typeof token === "function" ? token() : token);
  }

  /** As `measure`, and each picture is uploaded, once for the life of this client, and named in the design. */
  measure(target, options) {
    return measure(target, { store: (picture) => this.#store(picture), ...options });
  }

  /** The suggestions, best first. `options` are the fields of POST /v1/layouts, and `signal` to cancel. */
  async layouts(design, { signal, ...options } = {}) {
    return (await (await this.post("v1/layouts", { design, ...options }, { signal })).json()).layouts;
  }

  /** Where visitors will look. `options` are the query of POST /v1/analyses, and `signal` to cancel. */
  async analysis(design, { signal, ...query } = {}) {
    const form = formOf("design", new Blob([JSON.stringify(design)], { type: "application/json" }));
    return (await this.post(`v1/analyses?${new URLSearchParams(query)}`, form, { signal })).json();
  }

  /** Any call, with an object or FormData. Renews an expired token, waits out a busy server, and throws refusals. */
  async post(path, content, { signal } = {}) {
    const json = !(content instanceof FormData);
    const body = json ? JSON.stringify(content) : content;
    for (let tries = 1, renewed = false; ; tries++) {
      const asked = (this.#token ??= this.#getToken());
      const token = await asked.catch((error) => {
        this.#token = undefined;
        throw error;
      });
      const headers = {
        ...(json && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      };
      const response = await this.#send(path, { method: "POST", headers, body, signal });
      if (response.ok) return response;
      if (response.status === 401 && !renewed) {
        if (this.#token === asked) this.#token = undefined;
        renewed = true;
      } else if (BUSY_STATUSES.includes(response.status) && tries < MOST_TRIES) {
        const seconds = Math.min(LONGEST_WAIT_SECONDS, +response.headers.get("Retry-After") || 1);
        await new Promise((resume) => setTimeout(resume, 1000 * seconds));
      } else {
        const fallback = { status: response.status, detail: `The server answered ${response.status}.` };
        throw new PageSightError({ ...fallback, ...(await response.json().catch(() => ({}))) });
      }
    }
  }

  async #send(path, request) {
    try {
      return await fetch(new URL(`./${path.replace(/^\/+/, "")}`, this.#url), request);
    } catch (error) {
      if (request.signal?.aborted) throw error;
      const fix = `Check that it is running, and that PAGESIGHT_ORIGINS lists ${location.origin}.`;
      throw new PageSightError({ code: "unreachable", detail: `PageSight at ${this.#url} did not answer.`, fix });
    }
  }

  async #store({ key, encode }) {
    if (key && !this.#uploads.has(key)) this.#uploads.set(key, this.#upload(encode));
    const upload = this.#uploads.get(key) ?? this.#upload(encode);
    const asset = await upload.catch((error) => {
      this.#uploads.delete(key);
      throw error;
    });
    if (Date.parse(asset.expires_at) > Date.now() || !this.#uploads.delete(key)) return asset.id;
    return (await this.#upload(encode)).id;
  }

  #upload(encode) {
    const upload = this.#lanes
      .shift()
      .then(async () => (await this.post("v1/assets", formOf("file", await encode()))).json());
    this.#lanes.push(upload.catch(() => {})); // its own caller gets the error; the lane carries on
    return upload;
  }
}
