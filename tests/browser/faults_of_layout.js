// Lists the texts within `root` that are cut off, or lie on top of another. For test_layout.py.
/** @param {HTMLElement} root */
window.faultsOfLayout = (root) => {
  const SLACK = 2; // pixels
  const EXCERPTS = ".passage, .excerpt, .file"; // a long text or a file's name is cut on purpose
  const [faults, boxes] = [[], []];
  const mayScroll = (box) => !root.matches(".slide") && !(box.matches(".track") && innerWidth > 640);

  // The part of a line that can be seen. Its letters take about the middle half of its height.
  function seen(line, element, words) {
    const inset = line.height / 4;
    let [left, top, right, bottom] = [line.left, line.top + inset, line.right, line.bottom - inset];
    for (let box = element; box; box = box === root ? null : box.parentElement) {
      const { overflowX, contain, display } = getComputedStyle(box);
      const clips = overflowX !== "visible" || contain === "strict";
      if (!clips || ["contents", "inline"].includes(display) && !box.matches("svg")) continue;
      const edge = box.getBoundingClientRect();
      const isOutSideways = left < edge.left - SLACK || right > edge.right + SLACK;
      const isOut = isOutSideways || top < edge.top - SLACK || bottom > edge.bottom + SLACK;
      const scrolls = overflowX === "auto" && mayScroll(box) && !(box === root && isOutSideways);
      if (isOut && !scrolls) faults.push(`cut off: ${words}`);
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
      if (right <= left || bottom <= top) break;
    }
    return { left, top, right, bottom, element, words };
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [element, words] = [walker.currentNode.parentElement, walker.currentNode.textContent.trim()];
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!words || !isShown || element.closest(`${EXCERPTS}, [href="#stMain"]`)) continue;
    if (element.closest(".label") && words.includes("…")) faults.push(`shortened: ${words}`);
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const isSlanted = /rotate\(-?[1-8]\d[.,]/.test(element.closest("text")?.getAttribute("transform") ?? "");
    for (const line of range.getClientRects()) {
      const box = line.width > SLACK && seen(line, element, words);
      if (box && !isSlanted) boxes.push(box); // a slanted text's box is mostly empty
    }
  }
  for (const [i, one] of boxes.entries())
    for (const other of boxes.slice(0, i)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across > SLACK && down > SLACK && one.element !== other.element) faults.push(`overlap: ${one.words} / ${other.words}`);
    }
  return [...new Set(faults)];
};

// A slide exists only while it is being turned into a picture, so it is looked at then.
const decode = HTMLImageElement.prototype.decode;
HTMLImageElement.prototype.decode = function () {
  const slide = document.querySelector(".slide");
  if (slide) window.faultsOfSlide = window.faultsOfLayout(slide);
  return decode.call(this);
};
