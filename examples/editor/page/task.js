import { $, button } from "./elements.js";

export async function post(path, draft, signal) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(draft), signal }).catch(() => {
    throw new Error("The editor's server does not answer. Start it again; your text is still here.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// A Task keeps one part of the page true. The part shows the answer for the latest text, or else
// its status line says that work is going on, was cancelled, or has failed.
export class Task {
  #running = new AbortController();

  // show is given each answer, and null when there is none. label and failure start the status line.
  constructor(id, label, failure, show) {
    Object.assign(this, { id, label, failure, show });
  }

  // start drops any earlier work. It waits for a pause of that many milliseconds before it asks.
  async start(ask, pause = 0) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const again = button("", "Try again", () => this.start(ask));
    this.#status("working", this.label, button("", "Cancel", () => this.clear("", "Cancelled.", again)));
    try {
      await new Promise((resolve) => setTimeout(resolve, pause));
      signal.throwIfAborted();
      const answer = await ask(signal);
      signal.throwIfAborted();
      this.#status("");
      this.show(answer);
    } catch (error) {
      if (!signal.aborted) this.clear("failed", `${this.failure} ${error.message}`, again);
    }
  }

  clear(state = "", ...message) {
    this.#running.abort();
    this.#status(state, ...message);
    this.show(null);
  }

  #status(state, ...message) {
    $(this.id).ariaBusy = state === "working";
    $(`${this.id}-status`).className = `status ${state}`;
    $(`${this.id}-status`).replaceChildren(...message);
  }
}
