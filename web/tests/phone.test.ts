import { moves, square } from "./support/game";
import { button, expect, test } from "./support/test";

test.use({
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
  colorScheme: "dark",
});

test("every page fits a phone, and a game is played by touch", async ({ page }) => {
  const expectToFit = async (): Promise<void> =>
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const visit = (name: string) => page.getByRole("navigation").getByRole("link", { name }).tap();

  await page.goto("./");
  await square(page, "e2").tap();
  await square(page, "e4").tap();
  await expect(moves(page)).toHaveCount(2);
  await page.getByText("PGN and FEN").tap();
  await expectToFit();

  await visit("Period games");
  await expect(page.locator(".machine")).toBeVisible();
  await expectToFit();

  await visit("Vector laboratory");
  await button(page, "Next vector").tap();
  await page.getByText("Set up a position").tap();
  await expectToFit();

  await visit("Editor");
  await button(page, "Run").tap();
  await expect(page.getByRole("listbox")).toBeVisible();
  await expectToFit();

  await visit("Claims");
  await expect(page.getByRole("article")).toBeVisible();
  await expectToFit();
});

test("with storage turned off the site works, and says what it cannot keep", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.goto("./");
  await square(page, "d2").tap();
  await square(page, "d4").tap();
  await expect(moves(page)).toHaveCount(2);
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
});
