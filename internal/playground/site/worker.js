// Runs the checker off the page's thread. The first message is its compiled
// module, and each later one is a request.
importScripts("generated/wasm_exec.js");

let started;

async function start(module) {
  const go = new Go();
  go.run(await WebAssembly.instantiate(module, go.importObject));
}

onmessage = async ({ data }) => {
  if (!started) {
    started = start(data);
    return;
  }
  try {
    await started;
    postMessage(JSON.parse(answer(JSON.stringify(data))));
  } catch {
    postMessage(null); // the checker has crashed
  }
};
