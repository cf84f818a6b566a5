// The source that follows a running simrepl.

const RETRY_DELAY = 700; // milliseconds
const NO_VERSION = -1; // the server answers it at once

/**
 * The page asks for each state when it is ready for one, so a slow tab only skips frames.
 * @param {(state: State) => Promise<void>} show resolves once the state before this one is on the screen
 * @param {(connected: boolean) => void} report
 * @returns {Source}
 */
export function connect(show, report) {
  let bodies = "";
  let version = NO_VERSION;
  let request = new AbortController();
  /** @type {Command[]} */
  const outbox = [];

  async function follow() {
    for (;;) {
      request = new AbortController();
      const { signal } = request;
      try {
        const response = await fetch(`state?after=${version}&bodies=${bodies}`, { signal });
        if (!response.ok) throw new Error(response.statusText);
        /** @type {State} */
        const state = await response.json();
        version = state.version;
        report(true);
        await show(state);
      } catch {
        if (!signal.aborted) {
          report(false);
          await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
        }
        version = NO_VERSION;
      }
      if (signal.aborted) version = NO_VERSION;
    }
  }

  // Commands go one at a time, to keep their order.
  async function deliver() {
    while (outbox.length > 0) {
      await fetch("command", { method: "POST", body: JSON.stringify(outbox[0]) }).catch(() => report(false));
      outbox.shift();
    }
  }

  follow();
  return {
    live: true,
    send(command) {
      // A seek replaces one that is still waiting to be sent.
      if (outbox.length > 1 && command.do === "seek" && outbox.at(-1)?.do === "seek") outbox.pop();
      outbox.push(command);
      if (outbox.length === 1) deliver();
    },
    inspect(selected) {
      bodies = selected.join();
      request.abort();
    },
  };
}
