// Sets the page's clock `offset` ms from the real one. It runs on, and timers are left alone.
(offset) => {
  const KEY = Symbol.for("cujbench.clock");
  if (globalThis[KEY]) return void (globalThis[KEY].offset = offset);
  const clock = { offset };
  Object.defineProperty(globalThis, KEY, { value: clock });

  const [RealDate, realNow] = [Date, Date.now];
  const now = () => realNow() + clock.offset;
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, parts, derived) => Reflect.construct(target, parts.length ? parts : [now()], derived),
  });

  const wrap = (owner, name, part, wrapper) => {
    const descriptor = Object.getOwnPropertyDescriptor(owner, name);
    const real = descriptor[part];
    descriptor[part] = function (...values) {
      return wrapper(real.bind(this), ...values);
    };
    Object.defineProperty(owner, name, descriptor);
  };
  const formats = Intl.DateTimeFormat.prototype;
  wrap(Performance.prototype, "timeOrigin", "get", (real) => real() + clock.offset);
  wrap(formats, "format", "get", (real) => (date = now()) => real()(date));
  wrap(formats, "formatToParts", "value", (real, date = now()) => real(date));
  // The cookie jar keeps real time.
  wrap(Document.prototype, "cookie", "set", (real, cookie) =>
    real(
      String(cookie).replace(/(;\s*expires=)([^;]*)/i, (whole, name, date) => {
        const end = RealDate.parse(date);
        return Number.isNaN(end) ? whole : name + new RealDate(end - clock.offset).toUTCString();
      }),
    ),
  );
}
