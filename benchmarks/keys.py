"""How soon the review page answers a key: python benchmarks/keys.py URL ID

It accepts and rejects links of the stored document ID, as the annotator `benchmark`.
"""

import shutil
import sys
import time
from statistics import median

from playwright.sync_api import expect, sync_playwright

# From the key until the frame that shows its effect has been painted.
PRESS = """async (key) => {
  const started = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - started;
}"""
NOTHING_UNSAVED = "() => !Object.keys(localStorage).some((key) => key.startsWith('unsaved '))"


def main(url: str, id_: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("sessionStorage.annotator = 'benchmark'")
        page.goto(f"{url}#review?id={id_}")
        expect(page.locator(".card .anaphor")).to_be_visible(timeout=60_000)
        shown, stored = [], []
        for key in "ar2" * 7:
            started = time.perf_counter()
            shown.append(page.evaluate(PRESS, key))
            page.wait_for_function(NOTHING_UNSAVED)
            stored.append(1000 * (time.perf_counter() - started))
    print(f"shown after {median(shown):.0f} ms (at most {max(shown):.0f})")
    print(f"stored after {median(stored):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
