// Reads the files that packing.py writes. A script is the one thing that a page on disk may load.

/** @type {(src: string) => Promise<Response>} */
async function unpack(src) {
  const script = Object.assign(document.createElement("script"), { src });
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { onload, onerror }));
  }).finally(() => script.remove());
  const packed = await fetch(`data:;base64,${script.dataset.packed}`);
  return new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
}

/** @type {(src: string) => Promise<any>} */
const unpackJson = async (src) => (await unpack(src)).json();
