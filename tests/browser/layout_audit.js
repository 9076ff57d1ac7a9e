// Return the layout defects of an explorer's element, each as a message.
(explorer, { minFontSize, minColumnGap, minContrast }) => {
  const defects = [];
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  /** Return the relative luminance of `colors`, painted in order. */
  function computeLuminance(colors) {
    for (const color of ["white", ...colors]) {
      context.fillStyle = color;
      context.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...context.getImageData(0, 0, 1, 1).data].map((value) =>
      value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function listBackgroundColors(element) {
    if (!element) return [];
    const color = getComputedStyle(element).backgroundColor;
    return [...listBackgroundColors(element.parentElement), color];
  }

  /** Return the fills of the shapes under the centre of an SVG text that has no halo. */
  function listShapeColors(element, box) {
    if (!element.matches("text:not(.hml-halo)")) return [];
    const center = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
    return [...element.closest(".hml-panel").querySelectorAll(".hml-scroll :is(rect, path)")]
      .filter((shape) => shape.isPointInFill(center.matrixTransform(shape.getScreenCTM().inverse())))
      .map((shape) => getComputedStyle(shape))
      .filter(({ fill }) => fill !== "none")
      .map(({ fill, fillOpacity }) => `rgb(from ${fill} r g b / ${fillOpacity})`);
  }

  const texts = [];
  const walker = document.createTreeWalker(explorer, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const content = walker.currentNode.data.trim();
    const isVisible = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!content || !isVisible || element.matches("details:not([open]), option")) continue;
    const range = new Range();
    range.selectNode(walker.currentNode);
    texts.push({ element, content, box: range.getBoundingClientRect() });
  }

  const bounds = explorer.getBoundingClientRect();
  for (const { element, content, box } of texts) {
    const style = getComputedStyle(element);
    const matrix = element.getScreenCTM?.();
    const fontSize = parseFloat(style.fontSize) * (matrix ? Math.hypot(matrix.a, matrix.b) : 1);
    if (fontSize < minFontSize) defects.push(`"${content}" is ${fontSize.toFixed(1)} px`);

    const clip = element.closest(".hml-scroll > svg")?.getBoundingClientRect() ?? bounds;
    // The space at the end of a wrapped line may hang outside its paragraph.
    const tolerance = style.whiteSpace === "pre-wrap" ? fontSize / 2 : 1;
    if (box.left < clip.left - 1 || box.right > clip.right + tolerance) {
      defects.push(`"${content}" is clipped`);
    }

    const backgrounds = [...listBackgroundColors(element), ...listShapeColors(element, box)];
    const luminances = [backgrounds, [...backgrounds, matrix ? style.fill : style.color]].map(
      (colors) => computeLuminance(colors) + 0.05,
    );
    const contrast = Math.max(...luminances) / Math.min(...luminances);
    if (contrast < minContrast && !element.closest(".widget-inline-hbox:has([disabled])")) {
      defects.push(`"${content}" has contrast ${contrast.toFixed(1)}`);
    }
  }

  // A text's box includes the line spacing, so a sixth of its thickness is blank on each side.
  const labels = texts.filter(({ element }) => element.matches("text"));
  for (const { element, box } of labels) {
    const [start, size] = element.getScreenCTM().b ? ["x", "width"] : ["y", "height"];
    box[start] += box[size] / 6;
    box[size] *= 2 / 3;
  }
  for (const [index, { content, box: a }] of labels.entries()) {
    for (const { content: otherContent, box: b } of labels.slice(0, index)) {
      const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (width > 0 && height > 0) defects.push(`"${content}" overlaps "${otherContent}"`);
    }
  }

  const cells = texts.filter(({ element }) => element.closest("td, th"));
  for (const [index, { element, content, box }] of cells.entries()) {
    const next = cells[index + 1];
    if (next?.element.closest("td, th") !== element.closest("td, th").nextElementSibling) continue;
    const gap = next.box.left - box.right;
    if (gap < minColumnGap) defects.push(`"${content}" is ${gap.toFixed(0)} px from its neighbour`);
  }

  for (const element of [explorer, ...explorer.querySelectorAll(":not(svg *)")]) {
    if (element.scrollWidth > element.clientWidth + 1 && element.clientWidth > 1) {
      const isClipped = getComputedStyle(element).overflowX !== "visible";
      if (isClipped) defects.push(`"${element.textContent.slice(0, 30)}" hides part of its width`);
    }
  }
  for (const button of explorer.querySelectorAll("button, [role=button], [data-handle]")) {
    if (!(button.ariaLabel ?? (button.ariaLabelledByElements?.[0] ?? button).textContent)) defects.push(`${button.outerHTML.slice(0, 40)} has no name`);
  }
  return defects;
};
