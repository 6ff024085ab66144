// Voilà ends a page's kernel only if the lesson has finished loading, so this takes its place.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
addEventListener("pagehide", () => {
  const settings = document.getElementById("jupyter-config-data")?.textContent;
  if (!settings) return;
  const { baseUrl, kernelId } = JSON.parse(settings);
  const _xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
  const address = `${baseUrl}voila/api/shutdown/${kernelId}`;
  navigator.sendBeacon(address, new URLSearchParams({ _xsrf }));
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
