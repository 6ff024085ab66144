// Changing only what differs saves the browser most of its layout, and keeps pictures decoded.

/** @type {(view: Element, html: string) => void} */
function patchView(view, html) {
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  patchChildren(view, parsed.content);
}

/** @type {(old: Node, fresh: Node) => void} */
function patchChildren(old, fresh) {
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  wanted.forEach((node, place) => (had[place] ? patch(had[place], node) : old.appendChild(node)));
  had.slice(wanted.length).forEach((node) => node.remove());
}

/** @type {(old: ChildNode, fresh: ChildNode) => void} */
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element))
    return void (old.nodeValue = fresh.nodeValue);
  // The view puts a picture's address, a box's tab stop and a slot's control in place afterwards.
  const kept = fresh.hasAttribute("data-picture") ? ["src", "href"] : ["tabindex"];
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !kept.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) setAttribute(old, name, value);
  if (!fresh.hasAttribute("data-slot")) patchChildren(old, fresh);
}
