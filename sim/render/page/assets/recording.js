// The source that plays the frames stored in an exported page.

/**
 * @param {string} packed gzip in base64
 * @returns {Promise<string>}
 */
export async function unpack(packed) {
  const zipped = await fetch(`data:;base64,${packed}`);
  return new Response(zipped.body?.pipeThrough(new DecompressionStream("gzip"))).text();
}

/**
 * @param {string} text lines of JSON: the frames, then the run with the frames' times
 * @param {(state: State) => void} show
 * @returns {Source}
 */
export function replay(text, show) {
  const frames = text.trimEnd().split("\n");
  /** @type {{run: Run, times: number[], speed: number}} */
  const recording = JSON.parse(frames.pop() ?? "");
  const { run, times } = recording;
  let { speed } = recording;
  let index = 0, playing = false, animation = 0;

  /** @param {number} time */
  const frameAt = (time) => Math.max(0, times.findLastIndex((t) => t <= time));
  const publish = () => show({ version: 0, playing, speed, error: "", worlds: [{ run, frame: JSON.parse(frames[index]) }] });

  function play() {
    let time = times[index], before = performance.now();
    animation = requestAnimationFrame(function advance(now) {
      time += (Math.min(Math.max(now - before, 0), 250) * speed) / 1000;
      before = now;
      const shown = index;
      index = frameAt(time);
      playing = index < times.length - 1;
      if (index !== shown || !playing) publish();
      if (playing) animation = requestAnimationFrame(advance);
    });
  }

  publish();
  return {
    live: false,
    inspect() {},
    send(command) {
      const last = times.length - 1;
      cancelAnimationFrame(animation);
      if (command.do === "speed") speed = command.value;
      else playing = command.do === "play";
      if (command.do === "play" && index === last) index = 0;
      if (command.do === "step") index = Math.min(index + 1, last);
      if (command.do === "back") index = Math.max(index - 1, 0);
      if (command.do === "seek") {
        // The frame at or after the time, so that an event between two frames has happened.
        index = frameAt(command.value);
        if (times[index] < command.value && index < last) index++;
      }
      publish();
      if (playing) play();
    },
  };
}
