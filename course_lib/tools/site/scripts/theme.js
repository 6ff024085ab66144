// Light or dark. This runs before anything is drawn, so that a dark page never flashes white.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const KEY = "course-theme";
  /** @type {string | null} */
  let chosen = null;
  try {
    chosen = localStorage.getItem(KEY);
  } catch {
    // A browser may forbid storage. The choice then lasts for this page.
  }

  const show = (theme = chosen ?? (system.matches ? "dark" : "light")) => {
    root.dataset.theme = theme;
    document.getElementById("dark")?.setAttribute("aria-pressed", String(theme === "dark"));
  };
  root.classList.add("scripted");
  show();
  system.addEventListener("change", () => show());
  addEventListener("beforeprint", () => show("light"));
  addEventListener("afterprint", () => show());
  addEventListener("DOMContentLoaded", () => {
    show();
    document.getElementById("dark")?.addEventListener("click", () => {
      chosen = root.dataset.theme === "dark" ? "light" : "dark";
      show();
      try {
        localStorage.setItem(KEY, chosen);
      } catch {
        // as above
      }
    });
  });
}
