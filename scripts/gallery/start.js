// @ts-check
/// <reference lib="dom" />

// Runs the page's example. `?backend=webgl2` chooses a back end, and the rest of the query is the
// example's flags, as in `?preset=manga&weather=night`. What follows a # is the settings of a shared link.

const notice = /** @type {HTMLElement} */ (document.getElementById("status"));
const message = /** @type {HTMLElement} */ (notice.querySelector("p"));
const progress = /** @type {HTMLProgressElement} */ (notice.querySelector("progress"));
const { name = "", sizes = "" } = document.body.dataset;
/** The bytes in the module of each back end that was built. */
const built = new URLSearchParams(sizes.replaceAll(" ", "&"));
const query = new URLSearchParams(location.search);

/** @type {Record<string, () => Promise<unknown> | unknown>} */
const probes = {
  webgpu: () => Reflect.get(navigator, "gpu")?.requestAdapter(),
  webgl2: () => document.createElement("canvas").getContext("webgl2"),
};

/** @returns {Promise<string>} */
async function chooseBackend() {
  const wanted = Object.keys(probes).filter((kind) =>
    built.has(kind) && kind === (query.get("backend") ?? kind)
  );
  for (const kind of wanted) {
    if (await probes[kind]()) return kind;
  }
  const names = wanted.map((kind) => kind.toUpperCase().replace("WEB", "Web")).join(" or ");
  throw new Error(
    `it needs ${names || "another back end"}, which this browser does not offer. ` +
      "Turn on hardware acceleration, or try another browser.",
  );
}

/**
 * @param {string} backend
 * @returns {Promise<Response>}
 */
async function download(backend) {
  const response = await fetch(`${backend}/gallery_bg.wasm`);
  if (!response.ok || !response.body) throw new Error(`its download failed, with status ${response.status}.`);
  progress.max = Number(built.get(backend));
  progress.value = 0;
  const counter = new TransformStream({
    transform(chunk, onward) {
      progress.value += chunk.byteLength;
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), {
    headers: { "Content-Type": "application/wasm" },
  });
}

/** @param {string} cause */
function fail(cause) {
  // Later errors only follow from the first.
  if (progress.hidden) return;
  message.textContent = cause.startsWith("error: ") ? cause : `This example cannot run here: ${cause}`;
  progress.hidden = true;
  notice.hidden = false;
}

/** @returns {Promise<number>} */
const nextFrame = () => new Promise(requestAnimationFrame);

try {
  const backend = await chooseBackend();
  const gallery = await import(`./${backend}/gallery.js`);
  await gallery.default({ module_or_path: download(backend) });
  message.textContent = "Compiling shaders…";
  progress.removeAttribute("value");
  await nextFrame();

  addEventListener("error", ({ error }) => {
    const said = String(error?.message);
    fail(said.startsWith("error: ") ? said : "it stopped. The browser's console says why.");
  });
  addEventListener("hashchange", () => location.reload());
  // Tab, F5 and the clipboard's keys stay the browser's. Bevy's option for that would also cost a phone its keyboard.
  addEventListener("keydown", (key) => key.preventDefault = () => {}, { capture: true });
  const [address] = location.href.split("#");
  query.set("address", address);
  if (location.hash) query.set("edits", location.hash.slice(1));
  const flags = [...new Map(query)].map(([flag, value]) => value ? `--${flag}=${value}` : `--${flag}`);
  gallery.run([name, ...flags]);
  // The first frames are those that wait for shaders.
  for (let frame = 0; frame < 12; frame++) await nextFrame();
  notice.hidden = !progress.hidden;
  document.querySelector("canvas")?.focus();
} catch (error) {
  fail(
    error instanceof WebAssembly.RuntimeError
      ? "it stopped as it began. The browser's console says why."
      : String(Reflect.get(Object(error), "message")),
  );
}
