// The source that plays the frames stored in an exported page.

const MAX_ELAPSED = 250; // milliseconds: a tab that was hidden goes on from where it was

/**
 * The recording is gzip in base64, of lines of JSON: the frames, then the run with the frames' times.
 * @type {(packed: string, show: (state: State) => void) => Promise<Source>}
 */
export async function replay(packed, show) {
  const zipped = await fetch(`data:;base64,${packed}`);
  const text = await new Response(zipped.body?.pipeThrough(new DecompressionStream("gzip"))).text();
  const frames = text.trimEnd().split("\n");
  /** @type {{run: Run, times: number[], speed: number}} */
  const { run, times, speed: firstSpeed } = JSON.parse(frames.pop() ?? "");
  let speed = firstSpeed;
  const last = times.length - 1;
  let index = 0;
  let playing = false;
  let animation = 0;

  function publish() {
    show({ version: 0, playing, speed, error: "", worlds: [{ run, frame: JSON.parse(frames[index]) }] });
  }

  function play() {
    let time = times[index];
    let before = performance.now();
    animation = requestAnimationFrame(function advance(now) {
      const elapsed = Math.min(Math.max(now - before, 0), MAX_ELAPSED);
      time += (elapsed * speed) / 1000;
      before = now;
      const shown = index;
      index = times.findLastIndex((frameTime) => frameTime <= time);
      playing = index < last;
      if (index !== shown || !playing) publish();
      if (playing) animation = requestAnimationFrame(advance);
    });
  }

  /** @param {Command} command */
  function send(command) {
    cancelAnimationFrame(animation);
    if (command.do === "speed") speed = command.value;
    else playing = command.do === "play";
    if (command.do === "play" && index === last) index = 0;
    if (command.do === "step") index = Math.min(index + 1, last);
    if (command.do === "back") index = Math.max(index - 1, 0);
    // The frame at or after the time, so that an event between two frames has happened.
    if (command.do === "seek") index = times.findIndex((frameTime, i) => frameTime >= command.value || i === last);
    publish();
    if (playing) play();
  }

  publish();
  return { live: false, send, inspect() {} };
}
