() => {
  const SMALLEST = 11, SLACK = 1; // pixels
  const faults = [], width = document.documentElement.clientWidth;
  document.querySelectorAll("details").forEach(own => (own.open = true));
  if (document.documentElement.scrollWidth > width + SLACK) faults.push("the page is wider than the window");

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode, element = node.parentElement, words = node.data.trim().slice(0, 40);
    const range = document.createRange();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    if (!words || !box.width) continue;

    const matrix = element.getScreenCTM?.(), scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * scale;
    if (size < SMALLEST - 0.01) faults.push(`${size.toFixed(1)} px: ${words}`);

    for (let outer = element; outer; outer = outer.parentElement) {
      const overflow = getComputedStyle(outer).overflowX, frame = outer.getBoundingClientRect();
      if (overflow === "visible") continue;
      const isBeside = box.left < frame.left - SLACK || box.right > frame.right + SLACK;
      const isAboveOrBelow = box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK;
      if (isBeside || (outer.tagName === "svg" && isAboveOrBelow)) faults.push(`cut off: ${words}`);
    }
  }
  for (const image of document.images) if (!image.naturalWidth) faults.push(`no picture: ${image.src.slice(0, 80)}`);
  for (const link of document.querySelectorAll("a[href^='#']")) {
    const target = decodeURIComponent(link.getAttribute("href").slice(1));
    if (target && !document.getElementById(target)) faults.push(`no such place: ${target}`);
  }
  return faults;
}
