// Runs before a page's own scripts and gives it a clock that moves only when told to.
// Entrances and loading screens play out at once, and nothing changes between two screenshots.
(() => {
  const FRAME_MS = 100; // scripted animations reach their end in few steps
  const AUTOPLAY_MS = 2500; // a longer wait is a carousel or a pop-up, and never ends
  const MOST_CALLS = 2000; // in one advance, against timers that set themselves again at once
  const RealDate = Date;
  const [epoch, realFrame] = [Date.now(), requestAnimationFrame.bind(window)];
  const timers = new Map();
  let [now, issued] = [0, 0];

  function schedule(callback, wait, args, repeats) {
    const delay = Math.max(+wait || 0, repeats ? FRAME_MS : 4);
    issued += 1;
    if (delay < AUTOPLAY_MS) timers.set(issued, { callback, args, delay, repeats, due: now + delay });
    return issued;
  }

  window.setTimeout = (callback, wait, ...args) => schedule(callback, wait, args, false);
  window.setInterval = (callback, wait, ...args) => schedule(callback, wait, args, true);
  window.requestAnimationFrame = (callback) => schedule(() => callback(now), FRAME_MS, [], false);
  window.webkitRequestAnimationFrame = window.requestAnimationFrame;
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = (id) => void timers.delete(id);
  performance.now = () => now;
  RealDate.now = () => epoch + now;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [epoch + now], kind),
  });

  function advance(milliseconds) {
    const end = now + milliseconds;
    for (let calls = 0; calls < MOST_CALLS; calls++) {
      let next = null;
      timers.forEach((timer, id) => {
        if (timer.due <= end && (!next || timer.due < next.timer.due)) next = { timer, id };
      });
      if (!next) break;
      const { timer, id } = next;
      now = Math.max(now, timer.due);
      if (timer.repeats) timer.due = now + timer.delay;
      else timers.delete(id);
      try {
        if (typeof timer.callback === "function") timer.callback.apply(window, timer.args);
      } catch (error) {
        reportError(error); // as the browser does for a page's own timers
      }
    }
    now = end;
  }

  Object.defineProperty(window, "pagesightClock", { value: { advance, frame: () => new Promise(realFrame) } });
})();
