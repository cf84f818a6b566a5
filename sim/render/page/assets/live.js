// The source that follows a running simrepl.

const RETRY_DELAY = 700; // milliseconds

/**
 * The page asks for each state when it is ready for one, so a slow tab only skips frames.
 * @param {(state: State) => Promise<void>} show resolves once the state before this one is on the screen
 * @param {(connected: boolean) => void} report
 * @returns {Source}
 */
export function connect(show, report) {
  let bodies = "", version = -1, waiting = new AbortController();
  /** @type {Command[]} */
  const outbox = [];

  async function follow() {
    for (;;) {
      waiting = new AbortController();
      const { signal } = waiting;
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
        version = -1;
      }
      if (signal.aborted) version = -1;
    }
  }

  // Commands go one at a time, to keep their order.
  async function deliver() {
    for (; outbox.length > 0; outbox.shift()) {
      await fetch("command", { method: "POST", body: JSON.stringify(outbox[0]) }).catch(() => report(false));
    }
  }

  follow();
  return {
    live: true,
    send(command) {
      if (outbox.length > 1 && command.do === "seek" && outbox.at(-1)?.do === "seek") outbox.pop();
      if (outbox.push(command) === 1) deliver();
    },
    inspect(selected) {
      bodies = selected.join();
      waiting.abort();
    },
  };
}
