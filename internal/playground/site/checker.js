// The page's link to package engine, which runs in a worker.

const patience = 1500; // ms that a request may hold up a newer one
const crashed = { status: 3, verdict: "Undecided: the checker stopped, perhaps for lack of memory or stack" };

async function compile() {
  const response = await fetch("generated/checker.wasm.gzip");
  if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}

// A Checker works on one request at a time, and keeps only the newest of those that wait.
export class Checker {
  #module;
  #worker;
  #running;
  #waiting;
  #impatient;

  static async load() {
    return new Checker(await compile());
  }

  constructor(module) {
    this.#module = module;
    this.#restart();
  }

  // ask returns the reply, or undefined if a newer request has taken its place.
  ask(request) {
    this.#running?.resolve();
    this.#waiting?.resolve();
    return new Promise((resolve) => {
      this.#waiting = { request, resolve };
      if (this.#running) this.#impatient ??= setTimeout(() => this.#restart(), patience);
      else this.#next();
    });
  }

  #next() {
    clearTimeout(this.#impatient);
    [this.#running, this.#waiting, this.#impatient] = [this.#waiting];
    if (this.#running) this.#worker.postMessage(this.#running.request);
  }

  #restart() {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.terminate();
    }
    this.#worker = new Worker("worker.js");
    this.#worker.postMessage(this.#module);
    this.#worker.onmessage = ({ data }) => {
      this.#running.resolve(data ?? crashed);
      if (data) this.#next();
      else this.#restart();
    };
    this.#next();
  }
}
