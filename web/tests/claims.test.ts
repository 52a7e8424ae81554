import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { MARKUP, button, expect, field, openFile, select, test } from "./support/test";

interface Findings {
  claims: { id: string; verdict: string; finding: string }[];
}

const claim = (page: Page, id: string) =>
  button(page.getByRole("group", { name: "Claims" }), new RegExp(`^${id} `));
const statement = (page: Page, id: string) =>
  page.getByRole("article", { name: `The finding on ${id}` }).locator("blockquote");
const own = (page: Page) => page.getByRole("region", { name: "A figure of your own" });

test.beforeEach(async ({ page }) => {
  await page.goto("claims.html");
});

test("every finding is the one that the command line publishes", async ({ page, ironmate }) => {
  const { claims } = ironmate.json(["claims", "--published"]) as Findings;
  expect(claims.length).toBeGreaterThan(10);
  for (const { id, verdict, finding } of claims) {
    await claim(page, id).click();
    await expect(statement(page, id).locator("p")).toHaveText(finding);
    await expect(statement(page, id).locator(".badge")).toHaveAttribute("data-verdict", verdict);
  }
});

test("the published findings are shown without the compiler", async ({ page, site }) => {
  await claim(page, "L1").click();
  await expect(statement(page, "L1")).toBeVisible();
  expect([...site.served.keys()].filter((file) => file.includes("laboratory"))).toEqual([]);
  expect([...site.served.values()].reduce((sum, bytes) => sum + bytes)).toBeLessThan(2_000_000);
});

test("a reading changes the verdict, and survives a reload", async ({ page }) => {
  const verdict = statement(page, "L1").locator(".badge");
  await expect(verdict).toHaveText("depends on the number of processors and what a node was");
  for (const [answer, word] of [
    ["4 CPUs", "attainable"],
    ["1 CPU", "depends on what a node was"],
    ["moves made as nodes", "consistent"],
    ["positions scored as nodes", "undecided"],
  ] as const) {
    await field(page, answer).click();
    await expect(verdict).toHaveText(word);
  }
  await page.reload();
  await expect(statement(page, "L1")).toContainText("1 CPU and positions scored as nodes");
});

test("a published search is made again with the same counts, and a rerun is stopped", async ({
  page,
}) => {
  await claim(page, "O1").click();
  await expect(statement(page, "O1")).toBeVisible();
  await button(page, "Rerun one search").click();
  await expect(page.getByRole("cell", { name: "the same" })).toHaveCount(1);

  await claim(page, "L1").click();
  await field(page, "4 CPUs").click();
  await expect(page.getByRole("region", { name: "Rerun" })).toContainText("--cpus 4");
  await button(page, /^Rerun all/).click();
  await expect(page.getByRole("cell", { name: "the same" }).first()).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped.")).toBeVisible();
  await expect(page.getByText("differs")).toHaveCount(0);
});

test("a figure of one's own is judged as the command line judges its file", async ({
  page,
  ironmate,
}) => {
  await field(own(page), "Nodes").fill("900,000");
  await field(own(page), "In so many seconds").fill("180");
  await field(own(page), "Where you read it").fill(MARKUP);
  await button(page, "Judge").click();
  await expect(statement(page, "Yours").locator(".badge")).toHaveText("implausible");
  await expect(own(page).getByRole("definition").filter({ hasText: MARKUP })).toBeVisible();

  const download = page.waitForEvent("download");
  await button(page, "Download as a claims file").click();
  const file = ironmate.write("mine.json", readFileSync(await (await download).path()));
  const { claims } = ironmate.json(["claims", "--published", "--claims", file]) as Findings;
  await expect(statement(page, "Yours").locator("p")).toHaveText(claims[0]?.finding ?? "");
  await page.reload();
  await expect(field(own(page), "Nodes")).toHaveValue("900,000");
});

test("a figure for another machine is measured here", async ({ page }) => {
  await select(own(page), "Machine").selectOption("nova2");
  await button(page, "Judge").click();
  await expect(
    own(page).getByRole("definition").filter({ hasText: "Ostrich 81 on nova2" }),
  ).toBeVisible();
});

test("a bad figure or file gets the command line's message", async ({ page, ironmate }) => {
  await field(own(page), "Nodes").fill("many");
  await button(page, "Judge").click();
  await expect(own(page).getByRole("alert")).toContainText("expected a number");

  await openFile(
    page,
    "Judge a claims file…",
    ironmate.write("bad.json", '{\n"schema": 1,\n"claims": [}'),
  );
  await expect(own(page).getByRole("alert")).toContainText("bad.json:3: ");
  expect(ironmate.run(["claims", "--claims", "bad.json"]).stderr).toContain(
    await own(page).getByRole("alert").innerText(),
  );
});
