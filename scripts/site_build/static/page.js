// On every page of the site: mark what scrolls sideways, and save the page for offline use.

const SCROLLABLE_SELECTOR =
  "article :is(.table-wrapper, .math, .hml-scroll, .text_html, pre, [style*=overflow-x])";
const OVERFLOW_DELAY_MS = 150;
const pageScript = /** @type {HTMLScriptElement} */ (document.currentScript);

function markOverflowingElements() {
  // An inline formula can't wrap, so one that is wider than its line gets a line of its own.
  const wideFormulas = [...document.querySelectorAll("span.math > mjx-container")].filter(
    (formula) => {
      const lineWidth = formula.closest("p, li, td, th")?.clientWidth ?? Infinity;
      return formula.getBoundingClientRect().width > lineWidth;
    },
  );
  for (const formula of wideFormulas) formula.parentElement?.setAttribute("data-wide", "");
  const elements = [...document.querySelectorAll(SCROLLABLE_SELECTOR)];
  const overflows = elements.map(
    (element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth,
  );
  for (const [index, element] of elements.entries()) {
    element.toggleAttribute("data-overflows", overflows[index]);
  }
}

let overflowTimer = 0;
function scheduleOverflowCheck() {
  clearTimeout(overflowTimer);
  overflowTimer = setTimeout(markOverflowingElements, OVERFLOW_DELAY_MS);
}
new ResizeObserver(scheduleOverflowCheck).observe(document.body);
new MutationObserver(scheduleOverflowCheck).observe(document.body, {
  childList: true,
  subtree: true,
});

/**
 * Ask the service worker to cache `urls`, and wait until it has. Return whether all were cached.
 * @param {string[]} urls
 */
async function cacheUrls(urls) {
  const { port1, port2 } = new MessageChannel();
  (await navigator.serviceWorker.ready).active?.postMessage(urls, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

// What has loaded is cached at once. The rest is large, so it waits for the first interaction.
async function saveForOfflineUse() {
  const rootUrl = new URL("..", pageScript.src);
  const interaction = new Promise((resolve) => {
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      addEventListener(type, resolve, { once: true, passive: true, capture: true });
    }
  });
  await navigator.serviceWorker.register(new URL("service_worker.js", rootUrl));
  new PerformanceObserver((list) => {
    cacheUrls(list.getEntries().map(({ name }) => name));
  }).observe({ type: "resource", buffered: true });
  await cacheUrls([location.href]);
  await interaction;
  const manifest = await (await fetch(new URL("_static/offline.json", rootUrl))).json();
  const paths = manifest[pageScript.dataset.page ?? ""] ?? [];
  const urls = [...document.images].map(({ src }) => src);
  const isSaved = await cacheUrls([...urls, ...paths.map((path) => new URL(path, rootUrl).href)]);
  document.documentElement.toggleAttribute("data-saved", isSaved);
}

// Service workers exist only under HTTPS and on localhost.
if (location.protocol !== "file:" && "serviceWorker" in navigator) {
  saveForOfflineUse().catch((error) =>
    console.warn("The page is not saved for offline use.", error),
  );
}
