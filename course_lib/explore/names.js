// ipywidgets ties no label to a slider's handle, and does not say which toggle is pressed.
// This runs as a panel's stylesheet loads, and tells a screen reader both.
if (!window.courseLibNames) {
  const set = (node, name, value) => node.getAttribute(name) === value || node.setAttribute(name, value);
  const describe = (panel) => {
    // JupyterLab would take a menu's arrow keys, to move between cells.
    for (const menu of panel.querySelectorAll("select")) set(menu, "data-lm-suppress-shortcuts", "true");
    for (const control of panel.querySelectorAll(".widget-slider, .widget-toggle-buttons")) {
      const name = control.querySelector("label")?.textContent.trim() ?? "";
      const readout = control.querySelector(".widget-readout");
      if (readout) {
        set(readout, "role", "textbox");
        set(readout, "aria-label", `${name}, typed`);
      }
      for (const handle of control.querySelectorAll(".noUi-handle")) {
        set(handle, "aria-label", name);
        if (readout) set(handle, "aria-valuetext", readout.textContent);
      }
      for (const button of control.querySelectorAll("button")) {
        set(button, "aria-label", `${name}: ${button.textContent.trim()}`);
        set(button, "aria-pressed", String(button.classList.contains("mod-active")));
      }
    }
  };
  const watched = new WeakSet();
  window.courseLibNames = (panel) => {
    if (!panel || watched.has(panel)) return;
    watched.add(panel);
    new MutationObserver(() => describe(panel)).observe(panel, {
      subtree: true, childList: true, attributeFilter: ["class"],
    });
    describe(panel);
  };
}
window.courseLibNames(this.closest(".cl-panel"));
